//! What the models make of voices that they were not trained on. Fusion is fitted to those answers.

mod splits;

use crate::features::{Described, Take, describe, examples};
use crate::recipe::{self, Front, fit};
use crate::training::Options;
use anyhow::Result;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use splits::{Facts, HoldOut};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use undertone_core::{Calibration, Model, ModelName, encode_part, load_model};
use undertone_train::folds::pick;
use undertone_train::fusion::HeldOut;
use undertone_train::neural::relative::{self, CalmClips};
use undertone_train::{Example, Progress, random};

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
    /// The label to calibrate on, if the pack is to be calibrated.
    pub calm_label: Option<usize>,
    pub options: &'a Options,
    pub progress: &'a dyn Progress,
}

/// Models trained without some voices, and their answers for those.
pub struct Round {
    /// The corpus of the first voice that was left out.
    pub corpus: usize,
    pub parts: BTreeMap<ModelName, Vec<Vec<u8>>>,
    pub cases: Vec<HeldOut>,
    /// For clips as they were recorded, each calibrated on other clips of its speaker.
    pub calibrated_cases: Vec<HeldOut>,
}

/// One model of a round.
struct Fitted {
    name: ModelName,
    parts: Vec<Vec<u8>>,
    model: Arc<dyn Model>,
    /// By take; only those that the round needs.
    described: BTreeMap<usize, Described>,
}

impl Run<'_> {
    pub fn rounds(&self) -> Result<Vec<Round>> {
        let facts = |(take, described): (&Take, &Described)| Facts {
            label: take.recording.label,
            clip: take.clip,
            speaker: take.recording.speaker,
            corpus: take.recording.corpus,
            heard: take.variation.is_none() && !described.0.is_empty(),
        };
        let facts: Vec<Facts> = self.takes.iter().zip(&self.described[0]).map(facts).collect();
        let hold_outs = splits::hold_outs(&facts, self.options.seed);
        hold_outs.iter().enumerate().map(|(group, own)| self.round(group, own)).collect()
    }

    /// The part with the head for calibration, from the takes at `positions`.
    pub fn relative_part<'b>(
        &self,
        positions: impl Iterator<Item = usize>,
        described: impl Fn(usize) -> &'b Described,
    ) -> Option<Vec<u8>> {
        let calm_label = self.calm_label?;
        let examples = self.plain_examples(positions, described);
        relative::train(&examples, self.labels, calm_label, self.options.seed, self.progress)
            .map(|head| encode_part(&head))
    }

    fn plain_examples<'b>(
        &self,
        positions: impl Iterator<Item = usize>,
        described: impl Fn(usize) -> &'b Described,
    ) -> Vec<Example> {
        let plain = self.plain(positions).into_iter();
        plain.flat_map(|at| examples([(&self.takes[at], described(at))])).collect()
    }

    fn plain(&self, positions: impl Iterator<Item = usize>) -> Vec<usize> {
        positions.filter(|&at| self.takes[at].variation.is_none()).collect()
    }

    fn some_of(&self, positions: &[usize], count: usize) -> Vec<usize> {
        positions.choose_multiple(&mut random(self.options.seed, &[12]), count).copied().collect()
    }

    fn round(&self, group: usize, hold_out: &HoldOut) -> Result<Round> {
        let HoldOut { train, test, everyday } = hold_out;
        let tested = |among: &[usize]| [&everyday[..], &self.some_of(among, TEST_TAKES)].concat();
        let fit = |model| self.fit(model, train, &tested(test));
        let fitted: Vec<Fitted> = (0..self.fronts.len()).map(fit).collect::<Result<_>>()?;

        type Adapt<'a> = &'a (dyn Fn(&Fitted, &Take) -> Option<Arc<dyn Model>> + Sync);
        let cases = |positions: Vec<usize>, adapt: Adapt| {
            let case = |(place, &at): (usize, &usize)| {
                let take = &self.takes[at];
                let answer =
                    |own: &Fitted| own.described[&at].answer(&*adapt(own, take)?, self.labels);
                Some(HeldOut {
                    label: take.recording.label,
                    corpus: take.recording.corpus,
                    group,
                    everyday: place < everyday.len(),
                    answers: fitted.iter().map(answer).collect::<Option<_>>()?,
                })
            };
            positions.par_iter().enumerate().filter_map(case).collect()
        };

        let neural = fitted.iter().find(|own| own.name == ModelName::Neural);
        let calibrated_cases = neural.zip(self.calm_label).map(|(neural, calm_label)| {
            let left_out = test.iter().chain(everyday).copied();
            let examples = self.plain_examples(left_out, |at| &neural.described[&at]);
            let (calm, seed) = (CalmClips::of(&examples, calm_label), self.options.seed);
            cases(tested(&self.plain(test.iter().copied())), &|own, take| match own.name {
                ModelName::Neural => own.model.calibrated(&Calibration(calm.beside(
                    take.recording.speaker,
                    take.clip,
                    seed,
                )?)),
                _ => Some(own.model.clone()),
            })
        });
        Ok(Round {
            corpus: self.takes[test[0]].recording.corpus,
            cases: cases(tested(test), &|own, _| Some(own.model.clone())),
            calibrated_cases: calibrated_cases.unwrap_or_default(),
            parts: fitted.into_iter().map(|own| (own.name, own.parts)).collect(),
        })
    }

    /// A model that is trained on the takes at `train`, and ready to answer for those at `test`.
    fn fit(&self, model: usize, train: &[usize], test: &[usize]) -> Result<Fitted> {
        let Self { takes, labels, options, progress, .. } = *self;
        let name = options.models[model];
        let again = recipe::front_again(name, &pick(takes, train), options, progress)?;
        let (front, taught, described): (_, _, BTreeMap<usize, Described>) = match &again {
            None => {
                let described = self.described[model].iter().cloned().enumerate().collect();
                (self.fronts[model], train.to_vec(), described)
            }
            Some(front) => {
                let taught = self.some_of(train, TRAINING_TAKES);
                let plain = self.plain((0..takes.len()).filter(|_| self.calm_label.is_some()));
                let needed = BTreeSet::from_iter([&taught, test, &plain].concat());
                let needed = Vec::from_iter(needed);
                let cache = options.cache.as_deref();
                let described = describe(&pick(takes, &needed), &[&**front], cache, progress)?;
                (&**front, taught, needed.into_iter().zip(described.concat()).collect())
            }
        };
        let pairs = taught.iter().map(|&at| (&takes[at], &described[&at]));
        let mut parts = fit(front, pairs, labels, progress);
        if name == ModelName::Neural {
            parts.extend(self.relative_part(train.iter().copied(), |at| &described[&at]));
        }
        let model = load_model(name, &parts.iter().map(Vec::as_slice).collect::<Vec<_>>(), labels)?;
        Ok(Fitted { name, parts, model, described })
    }
}
