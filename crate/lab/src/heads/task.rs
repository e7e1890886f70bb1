//! What a head is to learn, and the examples that it learns from.

use super::options::Options;
use crate::cache::{self, Kind};
use crate::copies::Augmented;
use crate::corpus::Recording;
use crate::features::FeatureTable;
use crate::run::Run;
use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use undertone_core::neural::Head;
use undertone_train::Example;
use undertone_train::examples::balance;

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub table: &'a FeatureTable,
    /// Those that the table was made from, and the places of the ones to learn from.
    pub copies: &'a [Augmented<'a>],
    pub rows: &'a [usize],
    pub labels: usize,
    /// The label that baselines are made of, if the models are to answer relative to one.
    pub calm_label: Option<usize>,
    /// With it, the neural model also learns what streams and speaking practice need.
    pub streams: Option<Streams<'a>>,
    pub options: &'a Options,
    pub run: Run<'a>,
}

#[derive(Clone, Copy)]
pub struct Streams<'a> {
    /// From [`super::words::fit`].
    pub words: &'a Head,
    /// Those of the task's rows that are not ordinary speech.
    pub acted_rows: &'a [usize],
}

/// One model, trained.
#[derive(Clone, Serialize, Deserialize)]
pub struct Fitted {
    /// As a pack holds them.
    pub parts: Vec<Vec<u8>>,
    /// Of a paper's model: its mean log probabilities for calm speech.
    pub typical_calm: Option<Vec<f32>>,
}

impl Task<'_> {
    /// The pooled windows of each copy, and a live one where the model has it. A clip's copies
    /// together count `copy_weight` times as much as the clip.
    pub(super) fn examples(&self, copy_weight: f32) -> Vec<Example> {
        let mut examples = Vec::new();
        for &row in self.rows {
            let (features, copy) = (&self.table.clips[row], &self.copies[row]);
            let weight = copy.weight(copy_weight) / if features.live.is_some() { 2.0 } else { 1.0 };
            examples.extend(features.examples(copy, weight));
            examples.extend(features.live_example(copy, weight));
        }
        examples
    }

    pub(super) fn balanced_examples(&self, copy_weight: f32) -> Vec<Example> {
        let mut examples = self.examples(copy_weight);
        balance(&mut examples);
        examples
    }

    /// One head, from the cache if it was fitted to this task before. `settings` must tell it from
    /// the model's other heads, and hold each option that `fit` reads.
    pub(super) fn memo<T: Serialize + DeserializeOwned>(
        &self,
        settings: impl Serialize,
        fit: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let facts = |&row: &usize| {
            let copy = &self.copies[row];
            let Recording { label, speaker, corpus, .. } = *copy.recording;
            (copy.key(), copy.weight(1.0), label, speaker, corpus)
        };
        let examples = (self.table.featurizer.key(), Vec::from_iter(self.rows.iter().map(facts)));
        let (labels, seed) = ((self.labels, self.calm_label), self.run.seed);
        let key = cache::key(&(env!("HEADS_CODE"), examples, labels, seed, settings));
        self.run.cache.memo(Kind::Heads, &key, fit)
    }
}
