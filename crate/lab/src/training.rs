//! A whole training run: from labelled recordings to the contents of a pack.

use crate::corpus::Dataset;
use crate::features::{Described, Take, describe, examples};
use crate::recipe::{self, Front};
use crate::vary::{Sounds, Variety};
use anyhow::{Result, bail, ensure};
use rand::{Rng, RngCore};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use undertone_core::{MAX_LABELS, ModelName, PackContents, Source, load_model};
use undertone_train::examples::balancing_factors;
use undertone_train::fusion::{HeldOut, fit_blends};
use undertone_train::{Example, Progress, folds, random};

/// With fewer, some split inside training would be left with none.
pub const MIN_CLIPS_PER_LABEL: usize = 4;
/// Where there is one corpus, its speakers are left out in this many groups.
const SPEAKER_GROUPS: usize = 3;
/// However rare its label, a recording is not varied more than this many times the average.
const MAX_COPIES_RATIO: f32 = 4.0;

#[derive(Clone)]
pub struct Options {
    pub models: Vec<ModelName>,
    pub seed: u64,
    /// Varied copies of each recording, on average. Small corpora and rare labels get more.
    pub copies: f32,
    pub sounds: Sounds,
    pub cache: Option<PathBuf>,
    pub cep: undertone_train::cep::Options,
    pub knn: undertone_train::knn::Options,
    #[cfg(feature = "bovw")]
    pub bovw: undertone_train::bovw::Options,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            models: ModelName::AVAILABLE.to_vec(),
            seed: 0,
            copies: 0.0,
            sounds: Sounds::default(),
            cache: None,
            cep: Default::default(),
            knn: Default::default(),
            #[cfg(feature = "bovw")]
            bovw: Default::default(),
        }
    }
}

pub struct Trained {
    pub contents: PackContents,
    /// The recordings that taught nothing, because no speech was found in them.
    pub without_speech: Vec<PathBuf>,
}

pub fn train(dataset: &Dataset, options: &Options, progress: &dyn Progress) -> Result<Trained> {
    let labels = &dataset.labels;
    ensure!(
        (2..=MAX_LABELS).contains(&labels.len()),
        "a pack needs from 2 to {MAX_LABELS} labels, and these clips have {}: {}",
        labels.len(),
        labels.join(", ")
    );
    check_counts(labels, dataset.recordings.iter().map(|recording| recording.label))?;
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
    check_counts(labels, heard.iter().map(|(take, _)| take.recording.label))?;

    let run = Run { takes: &takes, labels: labels.len(), progress };
    let mut cases = Vec::new();
    for (train, test) in hold_outs(&takes, &described[0], options.seed) {
        let answers: Vec<_> = (0..fronts.len())
            .map(|i| {
                run.answer_held_out(options.models[i], fronts[i], &described[i], &train, &test)
            })
            .collect::<Result<_>>()?;
        cases.extend(test.iter().enumerate().filter_map(|(place, &take)| {
            let answers =
                answers.iter().map(|answers| answers[place].clone()).collect::<Option<_>>()?;
            Some(HeldOut {
                label: takes[take].recording.label,
                corpus: takes[take].recording.corpus,
                answers,
            })
        }));
    }
    let everything: Vec<usize> = (0..takes.len()).collect();
    let parts = (0..fronts.len())
        .map(|i| (options.models[i], run.fit(fronts[i], &described[i], &everything)))
        .collect();

    let source = |(corpus, name): (usize, &String)| Source {
        corpus: name.clone(),
        clips: heard.iter().filter(|(take, _)| take.recording.corpus == corpus).count(),
    };
    let sources =
        dataset.corpora.iter().enumerate().map(source).filter(|source| source.clips > 0).collect();
    Ok(Trained {
        contents: PackContents::new(
            labels.clone(),
            sources,
            parts,
            fit_blends(&options.models, &cases),
        ),
        without_speech: unheard.iter().map(|(take, _)| take.recording.path.clone()).collect(),
    })
}

fn check_counts(labels: &[String], of_clips: impl Iterator<Item = usize> + Clone) -> Result<()> {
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

/// The takes to train on and to test on, so that the tested voices are as strange as can be: one
/// corpus at a time, or else groups of speakers. A corpus is never left out if it has one label
/// only, or if the others lack one of the labels.
fn hold_outs(takes: &[Take], described: &[Described], seed: u64) -> Vec<(Vec<usize>, Vec<usize>)> {
    let heard = |&position: &usize| {
        takes[position].variation.is_none() && !described[position].0.is_empty()
    };
    let label_counts =
        |positions: &[usize]| {
            let mut counts = BTreeMap::<usize, usize>::new();
            positions.iter().copied().filter(heard).for_each(|position| {
                *counts.entry(takes[position].recording.label).or_default() += 1
            });
            counts
        };
    let labels = takes.iter().map(|take| take.recording.label).collect::<BTreeSet<_>>().len();
    let teaches_all = |train: &[usize]| {
        label_counts(train).values().filter(|&&clips| clips >= 2).count() == labels
    };
    let splits = |fold_of: Vec<usize>| -> Vec<_> {
        let groups: BTreeSet<usize> = fold_of.iter().copied().collect();
        let splits = groups.into_iter().map(|group| folds::split(&fold_of, group));
        splits.filter(|(train, test)| teaches_all(train) && label_counts(test).len() > 1).collect()
    };
    let by_corpus = splits(takes.iter().map(|take| take.recording.corpus).collect());
    if !by_corpus.is_empty() {
        return by_corpus;
    }
    let stand_in = |take: &Take| Example {
        features: [].into(),
        label: take.recording.label,
        weight: 1.0,
        clip: take.clip,
        speaker: take.recording.speaker,
        corpus: take.recording.corpus,
    };
    splits(folds::of_examples(
        &takes.iter().map(stand_in).collect::<Vec<_>>(),
        SPEAKER_GROUPS,
        &mut random(seed, &[3]),
    ))
}

struct Run<'a> {
    takes: &'a [Take<'a>],
    labels: usize,
    progress: &'a dyn Progress,
}

impl Run<'_> {
    fn fit(&self, front: &dyn Front, described: &[Described], train: &[usize]) -> Vec<Vec<u8>> {
        let mut examples =
            examples(train.iter().map(|&take| (&self.takes[take], &described[take])));
        undertone_train::examples::balance(&mut examples);
        front.fit(&examples, self.labels, self.progress)
    }

    fn answer_held_out(
        &self,
        name: ModelName,
        front: &dyn Front,
        described: &[Described],
        train: &[usize],
        test: &[usize],
    ) -> Result<Vec<Option<Vec<f32>>>> {
        let parts = self.fit(front, described, train);
        let model =
            load_model(name, &parts.iter().map(Vec::as_slice).collect::<Vec<_>>(), self.labels)?;
        Ok(test.par_iter().map(|&take| described[take].answer(&*model, self.labels)).collect())
    }
}
