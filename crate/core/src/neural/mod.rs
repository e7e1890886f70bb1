//! The neural model: the first two layers of Whisper tiny's encoder, run block by block, with a
//! linear head on the statistics of what they compute.

mod encoder;
mod listen;
mod log_mel;
mod operators;
mod weights;

pub use encoder::{Encoder, positions};
pub use log_mel::{LogMel, MEL_BANDS, Segment};
pub use weights::Weights;

use crate::vector::{all_finite, dot, softmax};
use crate::{Extractor, Model};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub const LAYERS: usize = 2;
/// The values in a token, which stands for 20 ms.
pub const WIDTH: usize = 384;
pub const HEADS: usize = 6;
/// The units inside a layer's feed-forward part.
pub const HIDDEN: usize = 4 * WIDTH;
/// The values that are pooled from the tokens before and after each layer, and from the hidden units.
const STREAM_VALUES: usize = (LAYERS + 1) * WIDTH;
const HIDDEN_VALUES: usize = LAYERS * HIDDEN;
/// The stream's means, the hidden units' means, then the stream's deviations.
pub const FEATURES: usize = 2 * STREAM_VALUES + HIDDEN_VALUES;
/// Added to a variance before its root is taken, here and in layer normalisation.
pub const EPSILON: f32 = 1e-5;

/// Multinomial logistic regression.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Head {
    /// Subtracted from the features first, so that the sums stay small enough for an `f32`.
    pub means: Vec<f32>,
    /// A row for each label.
    pub weights: Vec<f32>,
    pub biases: Vec<f32>,
}

impl Head {
    pub fn probabilities(&self, features: &[f32]) -> Vec<f32> {
        let centred: Vec<f32> =
            features.iter().zip(&self.means).map(|(feature, mean)| feature - mean).collect();
        let mut scores: Vec<f32> = self
            .weights
            .chunks(centred.len())
            .zip(&self.biases)
            .map(|(row, bias)| dot(row, &centred) + bias)
            .collect();
        softmax(&mut scores);
        scores
    }

    pub(crate) fn is_sound(&self, labels: usize) -> bool {
        [(&self.means, FEATURES), (&self.weights, labels * FEATURES), (&self.biases, labels)]
            .iter()
            .all(|(values, length)| values.len() == *length && all_finite(values))
    }
}

pub(crate) struct Neural {
    pub encoder: Arc<Encoder>,
    pub head: Head,
}

impl Model for Neural {
    fn extractor(&self) -> Box<dyn Extractor> {
        self.encoder.clone().extractor()
    }

    fn probabilities(&self, features: &[f32]) -> Vec<f32> {
        self.head.probabilities(features)
    }
}
