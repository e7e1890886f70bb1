//! A recipe: one TOML file that says what a pack learns from, how, and what it is tested on.

use crate::copies::{CorpusShare, Sounds};
use crate::corpus::{Condition, Dataset};
use crate::encoder::Whisper;
use crate::{audio, confidence, encoder, heads, pack};
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use undertone_core::ModelName;

pub const MAX_COPIES: f32 = 100.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// The pack to write. One that ends in `.json` is split into a manifest and parts.
    pub out: PathBuf,
    /// The folder that holds the corpora, the noises and the rooms.
    #[serde(default)]
    pub corpora: PathBuf,
    #[serde(default)]
    pub seed: u64,
    /// With none, all that the training corpora have.
    #[serde(default)]
    pub labels: Vec<String>,
    models: Option<Vec<String>>,
    /// Whether readings are to have arousal and valence.
    #[serde(default)]
    affect: bool,
    #[serde(default)]
    copies: Copies,
    #[serde(default)]
    pub encoder: Encoder,
    #[serde(default)]
    heads: heads::Options,
    #[serde(default)]
    confidence: confidence::Options,
    #[serde(rename = "corpus")]
    pub entries: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Copies {
    count: f32,
    noises: Vec<PathBuf>,
    rooms: Vec<PathBuf>,
    /// Noises and rooms whose file names hold any of these are kept for testing.
    except: Vec<String>,
}

impl Default for Copies {
    fn default() -> Self {
        Self { count: 2.0, noises: Vec::new(), rooms: Vec::new(), except: Vec::new() }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Encoder {
    /// A pack whose encoder is shared.
    pub pack: Option<PathBuf>,
    whisper: Option<String>,
    steps: usize,
    size: encoder::Size,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    folder: String,
    /// What the figures call it, if not by its folder.
    name: Option<String>,
    #[serde(rename = "use")]
    pub purpose: Purpose,
    /// Each is `COLUMN=VALUE`. A clip must meet all of the first, and none of the second.
    #[serde(default, rename = "where")]
    conditions: Vec<String>,
    #[serde(default)]
    except: Vec<String>,
    copies: Option<f32>,
    weight: Option<f32>,
    /// Of a test: what to measure, the column whose values each make one stream, and where to play it.
    #[serde(default)]
    pub measure: Vec<Measure>,
    pub streams_by: Option<String>,
    pub room: Option<PathBuf>,
    pub noise: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    Train,
    Tune,
    Test,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    Ordinary,
    Alert,
    CalmStart,
    LastingAnger,
    NewSpeaker,
    Clips,
    Room,
    Whispered,
    Affect,
    Practice,
    PracticeAlone,
}

impl Entry {
    pub fn name(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.folder)
    }
}

impl Recipe {
    /// Its paths count from its own folder. `corpora` replaces the folder that it names.
    pub fn read(path: &Path, corpora: Option<&Path>) -> Result<Self> {
        let read = || -> Result<Self> {
            let mut recipe: Self = toml::from_str(&std::fs::read_to_string(path)?)?;
            let folder = path.parent().unwrap_or(path);
            recipe.out = folder.join(&recipe.out);
            recipe.corpora = corpora.map_or(folder.join(&recipe.corpora), Path::to_owned);
            recipe.encoder.pack = recipe.encoder.pack.map(|pack| folder.join(pack));
            recipe.check()?;
            Ok(recipe)
        };
        read().with_context(|| path.display().to_string())
    }

    fn check(&self) -> Result<()> {
        ensure!(
            self.encoder.pack.is_none() || self.encoder.steps == 0,
            "a shared encoder takes no steps"
        );
        self.heads.neural.check()?;
        for entry in &self.entries {
            let (name, CorpusShare { copies, weight }) = (entry.name(), self.share(entry));
            ensure!(
                (0.0..=MAX_COPIES).contains(&copies),
                "{name} must have from 0 to {MAX_COPIES} copies"
            );
            ensure!((0.01..=100.0).contains(&weight), "{name} must have a weight from 0.01 to 100");
            let is_test = entry.purpose == Purpose::Test;
            ensure!(
                is_test != entry.measure.is_empty(),
                "{name}: a test needs `measure`, and only a test takes it"
            );
        }
        Ok(())
    }

    fn share(&self, entry: &Entry) -> CorpusShare {
        CorpusShare {
            copies: entry.copies.unwrap_or(self.copies.count),
            weight: entry.weight.unwrap_or(1.0),
        }
    }

    /// The clips of some entries, each of which is a corpus of the dataset.
    pub fn load(&self, entries: &[&Entry]) -> Result<Dataset> {
        let folders: Vec<PathBuf> =
            entries.iter().map(|entry| self.corpora.join(&entry.folder)).collect();
        let mut dataset = Dataset::load(&folders, &[], &[])?;
        for (corpus, entry) in entries.iter().enumerate() {
            for (text, wanted) in (entry.conditions.iter().map(|text| (text, true)))
                .chain(entry.except.iter().map(|text| (text, false)))
            {
                let condition: Condition =
                    text.parse().with_context(|| format!("{}: {text}", entry.name()))?;
                let is_met = |clip: &_| condition.is_met_by(clip);
                let matches =
                    dataset.recordings.iter().any(|clip| clip.corpus == corpus && is_met(clip));
                ensure!(matches, "no clip of {} has {text}", entry.name());
                dataset.recordings.retain(|clip| clip.corpus != corpus || is_met(clip) == wanted);
            }
        }
        Ok(dataset)
    }

    /// The clips to train and tune on, and how. The caller sets a shared encoder.
    pub fn training(&self) -> Result<(Dataset, pack::Options)> {
        let entries: Vec<&Entry> =
            self.entries.iter().filter(|entry| entry.purpose != Purpose::Test).collect();
        let dataset = self.load(&entries)?;
        let mut labels: Vec<String> =
            self.labels.iter().map(|label| undertone_core::canonical_label(label)).collect();
        let trained = dataset.only(|clip| entries[clip.corpus].purpose == Purpose::Train);
        if labels.is_empty() {
            labels = trained.labels.clone();
        }
        let sounds = |paths: &[PathBuf]| -> Result<Vec<PathBuf>> {
            let mut files = Vec::new();
            for path in paths {
                files.extend(audio::find(&self.corpora.join(path))?);
            }
            let name = |file: &PathBuf| {
                file.file_name().unwrap_or_default().to_string_lossy().into_owned()
            };
            files.retain(|file| !self.copies.except.iter().any(|part| name(file).contains(part)));
            Ok(files)
        };
        let mut options = pack::Options {
            shares: entries.iter().map(|entry| self.share(entry)).enumerate().collect(),
            tuning_corpora: (0..entries.len())
                .filter(|&at| entries[at].purpose == Purpose::Tune)
                .collect(),
            sounds: Sounds {
                noises: sounds(&self.copies.noises)?,
                rooms: sounds(&self.copies.rooms)?,
            },
            is_for_listening: true,
            affect: self.affect.then_some(trained),
            heads: self.heads.clone(),
            confidence: self.confidence.clone(),
            ..pack::Options::default()
        };
        if let Some(names) = &self.models {
            options.models = ModelName::choose(names, ModelName::AVAILABLE)?;
        }
        options.encoder.whisper =
            self.encoder.whisper.as_deref().map(Whisper::new).unwrap_or_default();
        options.encoder.steps = self.encoder.steps;
        options.encoder.size = self.encoder.size;
        Ok((dataset.under_labels(&labels), options))
    }
}
