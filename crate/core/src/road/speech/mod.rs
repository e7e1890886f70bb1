//! Decides whether a window of sound is one person speaking, with a small network of its own.
//!
//! `weights.bin` is made by `cargo run --release --example speech -- CORPORA`. That trainer compiles
//! `features.rs` and `network.rs` too, so they use nothing private to this crate.

mod features;
mod network;

use super::Window;
use network::Network;
use std::sync::LazyLock;

static NETWORK: LazyLock<Network> =
    LazyLock::new(|| Network::decode(include_bytes!("weights.bin")));

pub fn is_speech(window: &Window) -> bool {
    NETWORK.score(&features::of(window.frames())) > NETWORK.threshold
}

#[cfg(test)]
mod tests;
