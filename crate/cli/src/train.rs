use crate::arguments::{Corpora, Models, Training};
use crate::progress::Bar;
use anyhow::Result;
use std::path::PathBuf;
use undertone_lab::{files, training};

const DEFAULT_COPIES: f32 = 2.0;

/// Trains a pack from labelled recordings
#[derive(clap::Args)]
pub struct Train {
    #[command(flatten)]
    models: Models,
    /// The pack to write: one file that holds all it needs
    #[arg(long, value_name = "PACK")]
    out: PathBuf,
    /// Write a JSON manifest with its parts beside it instead, so that a page can fetch only some
    #[arg(long)]
    split: bool,
    #[command(flatten)]
    corpora: Corpora,
    #[command(flatten)]
    training: Training,
}

impl Train {
    pub fn run(&self) -> Result<()> {
        let options = self.training.options(&self.models, DEFAULT_COPIES)?;
        files::check_writable(&self.out)?;
        let trained = training::train(&self.corpora.load()?, &options, &Bar::new())?;
        if self.split {
            files::write_split_pack(&self.out, &trained.contents)?;
        } else {
            files::write_whole(&self.out, &trained.contents.to_file())?;
        }
        for path in &trained.without_speech {
            eprintln!("left out, since no speech was found in it: {}", path.display());
        }
        let manifest = &trained.contents.manifest;
        let clips: usize = manifest.learned_from.iter().map(|source| source.clips).sum();
        let bytes: usize = trained.contents.parts.values().map(Vec::len).sum();
        eprintln!(
            "wrote {} ({} kB): {} from {clips} clips",
            self.out.display(),
            bytes.div_ceil(1000),
            manifest.labels.join(", ")
        );
        Ok(())
    }
}
