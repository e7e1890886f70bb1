use crate::arguments::{Corpora, DEFAULT_COPIES, Models, Training};
use crate::packs;
use crate::progress::Bar;
use anyhow::{Context, Result};
use std::path::PathBuf;
use undertone_core::ModelName;
use undertone_lab::{files, training};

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
    /// Neural: share this pack's encoder [default: general, without --whisper or --steps]
    #[arg(long, value_name = "P", conflicts_with = "steps")]
    encoder: Option<PathBuf>,
    /// Shift every clip whose age_group is not "child" to a child's pitch and formants
    #[arg(long)]
    as_children: bool,
    /// Also write the packs that were trained with a corpus or some speakers left out
    #[arg(long, value_name = "FOLDER")]
    held_out: Option<PathBuf>,
    #[command(flatten)]
    corpora: Corpora,
    #[command(flatten)]
    training: Training,
}

impl Train {
    pub fn run(&self) -> Result<()> {
        let mut options = self.training.options(&self.models, |_| DEFAULT_COPIES)?;
        let bundled = options.neural.whisper.is_none().then(|| packs::DEFAULT.into());
        let shared = self
            .encoder
            .clone()
            .or(bundled)
            .filter(|_| options.models.contains(&ModelName::Neural));
        options.neural.encoder =
            shared.map(|pack| packs::neural(&pack)).transpose()?.map(|(encoder, _)| encoder.into());
        options.calibration = true;
        files::check_writable(&self.out)?;
        if let Some(folder) = &self.held_out {
            std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
        }
        let mut dataset = self.corpora.load()?;
        for recording in &mut dataset.recordings {
            recording.made_child = self.as_children && !recording.is_child();
        }
        let trained = training::train(&dataset, &options, &Bar::new())?;
        if self.split {
            files::write_split_pack(&self.out, &trained.contents)?;
        } else {
            files::write_whole(&self.out, &trained.contents.to_file())?;
        }
        if let Some(folder) = &self.held_out {
            for (round, (corpus, pack)) in (1..).zip(&trained.held_out) {
                files::write_whole(
                    &folder.join(format!("{round}-{corpus}.pack")),
                    &pack.to_file(),
                )?;
            }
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
