//! Combines the models' probabilities: a weighted sum of their logarithms, and a bias for each label.

use crate::ModelName;
use crate::vector::{add_scaled, softmax};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// No model may rule a label out alone.
const PROBABILITY_FLOOR: f32 = 1e-4;

/// How to combine one set of models. A pack has a blend for every subset of its models; that of a
/// single model tempers it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Blend {
    pub weights: BTreeMap<ModelName, f32>,
    /// Added to each label's score.
    pub biases: Vec<f32>,
    /// A reading is confident when its top probability is above this.
    pub confident_above: f32,
}

pub fn log_probabilities(probabilities: &[f32]) -> Vec<f32> {
    // Weights that overflow must not make a reading NaN.
    let sound = |p: &f32| if (0.0..=2.0).contains(p) { *p } else { 0.0 };
    probabilities.iter().map(|p| (sound(p) + PROBABILITY_FLOOR).ln()).collect()
}

/// The probabilities that follow from each model's weight and [`log_probabilities`].
pub fn blend<'a>(biases: &[f32], models: impl Iterator<Item = (f32, &'a [f32])>) -> Vec<f32> {
    let mut scores = biases.to_vec();
    for (weight, logs) in models {
        add_scaled(&mut scores, weight, logs);
    }
    softmax(&mut scores);
    scores
}
