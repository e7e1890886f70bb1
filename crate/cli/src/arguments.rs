//! Arguments that several commands share.

use crate::methods::{CepBudget, Forms};
use anyhow::{Result, ensure};
use clap::Args;
use clap::builder::RangedU64ValueParser;
use std::path::PathBuf;
use undertone_core::ModelName;
use undertone_lab::corpus::{Condition, Dataset};
use undertone_lab::neural::{self, Whisper};
use undertone_lab::training::Options;
use undertone_lab::vary::Sounds;

pub const DEFAULT_COPIES: f32 = 2.0;

pub fn at_least(least: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..)
}

#[derive(Args)]
pub struct Models {
    /// The models to use, by name; "fused" is all of them together
    #[arg(long = "model", value_name = "M", value_delimiter = ',', default_value = "fused")]
    pub names: Vec<String>,
}

#[derive(Args)]
pub struct Corpora {
    /// Use only the clips with these labels
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    labels: Vec<String>,
    /// Use only the clips with this value in labels.csv; CORPUS:COLUMN=VALUE for one corpus alone
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    conditions: Vec<Condition>,
    /// A folder with a labels.csv, or a subfolder for each label, or a known corpus's file names
    #[arg(value_name = "CORPUS", required = true)]
    folders: Vec<PathBuf>,
}

impl Corpora {
    pub fn load(&self) -> Result<Dataset> {
        Dataset::load(&self.folders, &self.labels, &self.conditions)
    }
}

#[derive(Args)]
pub struct Repeatable {
    /// The same seed gives the same result
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// Where features are kept between runs [default: "undertone" in the user's cache folder]
    #[arg(long, value_name = "FOLDER")]
    cache: Option<PathBuf>,
    /// Keep nothing between runs
    #[arg(long, conflicts_with = "cache")]
    no_cache: bool,
}

impl Repeatable {
    pub fn cache(&self) -> Option<PathBuf> {
        let user_cache = || dirs::cache_dir().map(|folder| folder.join("undertone"));
        self.cache.clone().or_else(user_cache).filter(|_| !self.no_cache)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Training")]
pub struct Training {
    #[command(flatten)]
    pub repeatable: Repeatable,
    /// Varied copies of each clip, on average [default: 2; to evaluate a paper's model, 0]
    #[arg(long, value_name = "N")]
    copies: Option<f32>,
    /// Noise or music to mix into the copies: a file or a folder
    #[arg(long = "noise", value_name = "PATH")]
    noises: Vec<PathBuf>,
    /// A room's impulse response for the copies: a file or a folder
    #[arg(long = "room", value_name = "PATH")]
    rooms: Vec<PathBuf>,
    /// Neural: start from Whisper's weights, by name on Hugging Face or from a folder [default: openai/whisper-tiny]
    #[arg(long, value_name = "NAME|FOLDER")]
    whisper: Option<String>,
    /// Neural: steps of fine-tuning from Whisper's weights, of 16 clips each; an interrupted run resumes
    #[arg(long, value_name = "N", default_value_t = 0)]
    steps: usize,
    #[command(flatten)]
    cep: CepBudget,
    #[command(flatten)]
    forms: Forms,
}

impl Training {
    pub fn options(
        &self,
        models: &Models,
        default_copies: impl Fn(&[ModelName]) -> f32,
    ) -> Result<Options> {
        let models = ModelName::choose(&models.names, ModelName::AVAILABLE)?;
        let copies = self.copies.unwrap_or(default_copies(&models));
        ensure!((0.0..=100.0).contains(&copies), "--copies must be from 0 to 100");
        Ok(Options {
            models,
            seed: self.repeatable.seed,
            copies,
            sounds: Sounds { noises: self.noises.clone(), rooms: self.rooms.clone() },
            calibration: false,
            cache: self.repeatable.cache(),
            cep: self.cep.over(Default::default())?,
            knn: self.forms.knn(),
            #[cfg(feature = "bovw")]
            bovw: self.forms.bovw(),
            neural: neural::Options {
                encoder: None,
                whisper: self
                    .whisper
                    .as_deref()
                    .map(Whisper::new)
                    .or_else(|| (self.steps > 0).then(Whisper::default)),
                steps: self.steps,
            },
        })
    }
}
