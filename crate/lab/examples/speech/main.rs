//! Trains the network that tells speech from other sounds, and writes its weights into core.
//!
//!     cargo run --release --example speech -- CORPORA
//!
//! It is seeded, and gives the same weights on any number of cores.

mod breath;
mod disturb;
#[path = "../../../core/src/road/speech/features.rs"]
mod features;
mod fit;
mod gradient;
mod material;
#[path = "../../../core/src/road/speech/network.rs"]
mod network;
mod scene;
mod take;
mod weights;

use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use undertone_core::Frame;

const WEIGHTS: &str = "../core/src/road/speech/weights.bin";

fn main() -> Result<()> {
    let corpora = PathBuf::from(std::env::args_os().nth(1).context("usage: speech CORPORA")?);
    let [training, held_out] = material::load(&corpora)?.map(|material| scene::takes(&material));
    let bytes = weights::finish(fit::fit(&training?), &held_out?);
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(WEIGHTS);
    std::fs::write(&path, bytes).with_context(|| path.display().to_string())
}
