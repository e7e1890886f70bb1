//! What the models make of voices that they were not trained on. Fusion is fitted to those answers.

use crate::corpus::Recording;
use crate::features::{Described, Take, describe};
use crate::recipe::{self, Front, fit};
use crate::training::Options;
use anyhow::Result;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use undertone_core::load_model;
use undertone_train::folds::{self, pick};
use undertone_train::fusion::HeldOut;
use undertone_train::{Example, Progress, random};

/// Where there is one corpus, its speakers are left out in this many groups.
const SPEAKER_GROUPS: usize = 3;
/// The most takes that are answered for in each hold-out.
const TEST_TAKES: usize = 1500;
/// The most that a classifier is fitted to, behind a front that has to measure them afresh.
const TRAINING_TAKES: usize = 4000;

/// A training run, with its features measured.
pub struct Run<'a> {
    pub takes: &'a [Take<'a>],
    /// For each of the options' models, its front and what that made of each take.
    pub fronts: &'a [&'a dyn Front],
    pub described: &'a [Vec<Described>],
    pub labels: usize,
    pub options: &'a Options,
    pub progress: &'a dyn Progress,
}

pub fn answers(run: &Run) -> Result<Vec<HeldOut>> {
    let mut cases = Vec::new();
    let hold_outs = hold_outs(run.takes, &run.described[0], run.options.seed);
    for (group, HoldOut { train, test, everyday }) in hold_outs.into_iter().enumerate() {
        let test = [&everyday[..], &run.some_of(&test, TEST_TAKES)].concat();
        let answers: Vec<_> = (0..run.fronts.len())
            .map(|model| run.answer(model, &train, &test))
            .collect::<Result<_>>()?;
        cases.extend(test.iter().enumerate().filter_map(|(place, &take)| {
            let answers =
                answers.iter().map(|answers| answers[place].clone()).collect::<Option<_>>()?;
            let recording = run.takes[take].recording;
            Some(HeldOut {
                label: recording.label,
                corpus: recording.corpus,
                group,
                everyday: place < everyday.len(),
                answers,
            })
        }));
    }
    Ok(cases)
}

impl Run<'_> {
    fn some_of(&self, positions: &[usize], count: usize) -> Vec<usize> {
        positions.choose_multiple(&mut random(self.options.seed, &[12]), count).copied().collect()
    }

    /// What a model trained on the takes at `train` makes of those at `test`.
    fn answer(
        &self,
        model: usize,
        train: &[usize],
        test: &[usize],
    ) -> Result<Vec<Option<Vec<f32>>>> {
        let Self { takes, labels, options, progress, .. } = *self;
        let name = options.models[model];
        let answer = |front: &dyn Front, train: &[Take], described: &[Described]| {
            let parts = fit(front, train.iter().zip(described), labels, progress);
            let model =
                load_model(name, &parts.iter().map(Vec::as_slice).collect::<Vec<_>>(), labels)?;
            Ok(described[train.len()..]
                .par_iter()
                .map(|take| take.answer(&*model, labels))
                .collect())
        };
        match recipe::front_again(name, &pick(takes, train), options, progress)? {
            None => answer(
                self.fronts[model],
                &pick(takes, train),
                &pick(&self.described[model], &[train, test].concat()),
            ),
            Some(front) => {
                let train = self.some_of(train, TRAINING_TAKES);
                let both = pick(takes, &[&train, test].concat());
                let described = describe(&both, &[&*front], options.cache.as_deref(), progress)?;
                answer(&*front, &both[..train.len()], &described[0])
            }
        }
    }
}

/// Positions of takes.
struct HoldOut {
    train: Vec<usize>,
    test: Vec<usize>,
    /// As recorded, by some of the speakers of the corpora that have one label only.
    everyday: Vec<usize>,
}

/// The tested voices are as strange as can be: one corpus at a time, or else groups of speakers. A
/// corpus is never left out whole if it has one label only, or if the others lack one of the labels.
fn hold_outs(takes: &[Take], described: &[Described], seed: u64) -> Vec<HoldOut> {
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
        let of_corpus = |corpus| {
            (0..takes.len())
                .filter(|&take| takes[take].recording.corpus == corpus)
                .collect::<Vec<_>>()
        };
        let mut one_label: BTreeSet<usize> =
            takes.iter().map(|take| take.recording.corpus).collect();
        one_label.retain(|&corpus| label_counts(&of_corpus(corpus)).len() == 1);
        let count = by_corpus.len();
        let hold_out = |(index, (train, test)): (usize, (Vec<usize>, _))| {
            let rests = |&take: &usize| {
                let Recording { corpus, speaker, .. } = takes[take].recording;
                one_label.contains(corpus) && speaker % count == index
            };
            let (everyday, rest): (Vec<usize>, Vec<usize>) = train.iter().copied().partition(rests);
            match teaches_all(&rest) {
                true => HoldOut {
                    train: rest,
                    test,
                    everyday: everyday.into_iter().filter(heard).collect(),
                },
                false => HoldOut { train, test, everyday: Vec::new() },
            }
        };
        return by_corpus.into_iter().enumerate().map(hold_out).collect();
    }
    let stand_in = |take: &Take| Example {
        features: [].into(),
        label: take.recording.label,
        weight: 1.0,
        clip: take.clip,
        speaker: take.recording.speaker,
        corpus: take.recording.corpus,
    };
    let by_speaker = splits(folds::of_examples(
        &takes.iter().map(stand_in).collect::<Vec<_>>(),
        SPEAKER_GROUPS,
        &mut random(seed, &[3]),
    ));
    by_speaker
        .into_iter()
        .map(|(train, test)| HoldOut { train, test, everyday: Vec::new() })
        .collect()
}
