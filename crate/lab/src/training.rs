//! A whole training run: from labelled recordings to the contents of a pack.

use crate::corpus::Dataset;
use crate::features::{Take, describe};
use crate::held_out::{Round, Run};
use crate::recipe::{self, Front, fit};
use crate::vary::{Sounds, Variety};
use anyhow::{Result, bail, ensure};
use rand::{Rng, RngCore};
use std::collections::BTreeMap;
use std::path::PathBuf;
use undertone_core::{Blend, CALM_LABEL, MAX_LABELS, ModelName, PackContents, Source};
use undertone_train::examples::balancing_factors;
use undertone_train::fusion::{HeldOut, fit_blends};
use undertone_train::{Progress, random};

/// With fewer, some split inside training would be left with none.
pub const MIN_CLIPS_PER_LABEL: usize = 4;
/// However rare its label, a recording is not varied more than this many times the average.
const MAX_COPIES_RATIO: f32 = 4.0;
/// The share of calm reading by held-out speakers that is to keep its label. Whoever calibrates has
/// just shown how they sound when calm, and is owed a little more.
const EVERYDAY_RECALL: f32 = 0.9;
const CALIBRATED_EVERYDAY_RECALL: f32 = 0.92;

#[derive(Clone)]
pub struct Options {
    pub models: Vec<ModelName>,
    pub seed: u64,
    /// Varied copies of each recording, on average. Small corpora and rare labels get more.
    pub copies: f32,
    pub sounds: Sounds,
    /// Whether to train for calibration too, where the clips allow it.
    pub calibration: bool,
    pub cache: Option<PathBuf>,
    pub cep: undertone_train::cep::Options,
    pub knn: undertone_train::knn::Options,
    #[cfg(feature = "bovw")]
    pub bovw: undertone_train::bovw::Options,
    pub neural: crate::neural::Options,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            models: ModelName::AVAILABLE.to_vec(),
            seed: 0,
            copies: 0.0,
            sounds: Sounds::default(),
            calibration: false,
            cache: None,
            cep: Default::default(),
            knn: Default::default(),
            #[cfg(feature = "bovw")]
            bovw: Default::default(),
            neural: Default::default(),
        }
    }
}

pub struct Trained {
    pub contents: PackContents,
    /// The packs that answered for voices that were left out, each with the corpus of those.
    pub held_out: Vec<(String, PackContents)>,
    /// The recordings that taught nothing, because no speech was found in them.
    pub without_speech: Vec<PathBuf>,
}

pub fn train(dataset: &Dataset, options: &Options, progress: &dyn Progress) -> Result<Trained> {
    let labels = &dataset.labels;
    check_labels(labels, dataset.recordings.iter().map(|recording| recording.label))?;
    let variety = Variety::new(&options.sounds, &dataset.recordings)?;
    let takes = plan_takes(dataset, &variety, options);

    let fronts: Vec<Box<dyn Front>> = options
        .models
        .iter()
        .map(|&model| recipe::front(model, &takes, options, progress))
        .collect::<Result<_>>()?;
    let fronts: Vec<&dyn Front> = fronts.iter().map(AsRef::as_ref).collect();
    let described = describe(&takes, &fronts, options.cache.as_deref(), progress)?;
    let (heard, unheard): (Vec<_>, Vec<_>) = takes
        .iter()
        .zip(&described[0])
        .filter(|(take, _)| take.variation.is_none())
        .partition(|(_, windows)| !windows.0.is_empty());
    check_labels(labels, heard.iter().map(|(take, _)| take.recording.label))?;

    let calibrates = options.calibration && options.models.contains(&ModelName::Neural);
    let run = Run {
        takes: &takes,
        fronts: &fronts,
        described: &described,
        labels: labels.len(),
        calm_label: labels.iter().position(|label| calibrates && label == CALM_LABEL),
        options,
        progress,
    };
    let rounds = run.rounds()?;
    let blends = |of: fn(&Round) -> &Vec<HeldOut>, everyday_recall| {
        let cases: Vec<&HeldOut> = rounds.iter().flat_map(of).collect();
        (fit_blends(&options.models, labels.len(), &cases, everyday_recall), !cases.is_empty())
    };
    let (plain_blends, _) = blends(|round| &round.cases, EVERYDAY_RECALL);
    let (mut calibrated_blends, calibrated) =
        blends(|round| &round.calibrated_cases, CALIBRATED_EVERYDAY_RECALL);

    let mut parts = BTreeMap::new();
    for ((&model, &front), described) in options.models.iter().zip(&fronts).zip(&described) {
        let mut own = fit(front, takes.iter().zip(described), labels.len(), progress);
        if model == ModelName::Neural && calibrated {
            own.extend(run.relative_part(0..takes.len(), |at| &described[at]));
        }
        parts.insert(model, own);
    }
    // Only sets with the neural model are calibrated, and each model is also shown alone.
    calibrated_blends.retain(|Blend { weights, .. }| {
        calibrated && (weights.len() == 1 || weights.contains_key(&ModelName::Neural))
    });

    let source = |(corpus, name): (usize, &String)| Source {
        corpus: name.clone(),
        clips: heard.iter().filter(|(take, _)| take.recording.corpus == corpus).count(),
    };
    let sources =
        dataset.corpora.iter().enumerate().map(source).filter(|source| source.clips > 0).collect();
    let mut contents = PackContents::new(labels.clone(), sources, parts, plain_blends.clone());
    contents.manifest.calibrated_blends = calibrated_blends;
    let held_out = |Round { corpus, parts, .. }| {
        let pack = PackContents::new(labels.clone(), Vec::new(), parts, plain_blends.clone());
        (dataset.corpora[corpus].clone(), pack)
    };
    Ok(Trained {
        contents,
        held_out: rounds.into_iter().map(held_out).collect(),
        without_speech: unheard.iter().map(|(take, _)| take.recording.path.clone()).collect(),
    })
}

/// Fails unless there are labels enough, and clips enough of each, to train on.
pub(crate) fn check_labels(
    labels: &[String],
    of_clips: impl Iterator<Item = usize> + Clone,
) -> Result<()> {
    ensure!(
        (2..=MAX_LABELS).contains(&labels.len()),
        "a pack needs from 2 to {MAX_LABELS} labels, and these clips have {}: {}",
        labels.len(),
        labels.join(", ")
    );
    for (label, name) in labels.iter().enumerate() {
        let clips = of_clips.clone().filter(|&of_clip| of_clip == label).count();
        if clips < MIN_CLIPS_PER_LABEL {
            bail!(
                "the label \"{name}\" has {clips} clips of speech to train on, and needs {MIN_CLIPS_PER_LABEL}; add some, or leave it out with --labels"
            );
        }
    }
    Ok(())
}

/// Every recording as it is, and varied copies in proportion to its weight.
fn plan_takes<'a>(dataset: &'a Dataset, variety: &'a Variety, options: &Options) -> Vec<Take<'a>> {
    let items: Vec<_> = dataset
        .recordings
        .iter()
        .map(|recording| (recording.label, recording.corpus, 1.0))
        .collect();
    let mut takes = Vec::new();
    for (take, weight) in
        Take::plain(&dataset.recordings).into_iter().zip(balancing_factors(&items))
    {
        let mut random = random(options.seed, &[2, take.clip as u64]);
        let copies =
            (options.copies * weight.min(MAX_COPIES_RATIO) + random.random::<f32>()) as usize;
        takes.push(take);
        takes.extend(
            (0..copies).map(|_| Take { variation: Some((variety, random.next_u64())), ..take }),
        );
    }
    takes
}
