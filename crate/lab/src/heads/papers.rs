//! What the three papers' models share in training.

use super::options::COPY_WEIGHT;
use super::task::{Fitted, Task};
use anyhow::{Context, Result};
use serde::Serialize;
use undertone_core::vector::weighted_sum;
use undertone_core::{load_model, log_probability};
use undertone_train::examples::draw;
use undertone_train::{Draw, Example, random};

/// The most calm examples that a model's typical answer is measured on.
const TYPICAL_EXAMPLES: usize = 1000;

/// `train` gives the model's parts, under its `settings`.
pub fn fit(
    task: Task,
    settings: &impl Serialize,
    train: impl FnOnce(&[Example]) -> Vec<Vec<u8>>,
) -> Result<Fitted> {
    task.memo(settings, || {
        let examples = task.balanced_examples(COPY_WEIGHT);
        let parts = train(&examples);
        let typical = task.calm_label.map(|calm| typical_calm(task, &parts, examples, calm));
        Ok(Fitted { typical_calm: typical.transpose()?, parts })
    })
}

fn typical_calm(
    Task { table, labels, run, .. }: Task,
    parts: &[Vec<u8>],
    mut examples: Vec<Example>,
    calm_label: usize,
) -> Result<Vec<f32>> {
    let parts = Vec::from_iter(parts.iter().map(Vec::as_slice));
    let model = load_model(table.featurizer.model(), &parts, labels)?;
    examples.retain(|example| example.label == calm_label);
    let drawn = draw(&examples, TYPICAL_EXAMPLES, &mut random(run.seed, Draw::HeadExamples, &[]));
    let term = |example: &Example| {
        let logs = model.probabilities(example.values()).into_iter().map(log_probability);
        (example.weight / drawn.len() as f32, logs.collect::<Vec<_>>())
    };
    weighted_sum(drawn.iter().map(term)).context("no calm clip holds speech")
}
