//! The linear heads: the one for any voice, and the one that a calibration brings in.

use super::FEATURES;
use crate::vector::{add_scaled, all_finite, dot, softmax};
use serde::{Deserialize, Serialize};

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
    /// One for each label, before the softmax.
    pub fn scores(&self, features: &[f32]) -> Vec<f32> {
        let mut centred = features.to_vec();
        add_scaled(&mut centred, -1.0, &self.means);
        let rows = self.weights.chunks(centred.len()).zip(&self.biases);
        rows.map(|(row, bias)| dot(row, &centred) + bias).collect()
    }

    pub fn probabilities(&self, features: &[f32]) -> Vec<f32> {
        let mut scores = self.scores(features);
        softmax(&mut scores);
        scores
    }

    /// From a pack's part, over any number of labels.
    pub fn from_part(part: &[u8]) -> Option<Self> {
        crate::model::decode_part(part).filter(|head: &Self| head.is_sound(head.biases.len()))
    }

    pub(crate) fn is_sound(&self, labels: usize) -> bool {
        [(&self.means, FEATURES), (&self.weights, labels * FEATURES), (&self.biases, labels)]
            .iter()
            .all(|(values, length)| values.len() == *length && all_finite(values))
    }
}

/// A head that learned from how each clip differs from its speaker's calm speech.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RelativeHead {
    pub head: Head,
    /// The mean features of the calm speech in training.
    pub usual_calm: Vec<f32>,
}

impl RelativeHead {
    /// The head for a voice whose calm speech has the features `calm`. A few sentences measure a
    /// voice only roughly, so it is the mean of this head and of the `general` one, which hears the
    /// voice moved halfway to the usual calm.
    pub fn for_voice(&self, general: &Head, calm: &[f32]) -> Head {
        let mean = |a: &[f32], b: &[f32]| -> Vec<f32> {
            a.iter().zip(b).map(|(a, b)| 0.5 * (a + b)).collect()
        };
        Head {
            means: calm.to_vec(),
            weights: mean(&self.head.weights, &general.weights),
            biases: mean(
                &self.head.scores(&vec![0.0; calm.len()]),
                &general.scores(&mean(calm, &self.usual_calm)),
            ),
        }
    }

    pub(crate) fn is_sound(&self, labels: usize) -> bool {
        self.head.is_sound(labels)
            && self.usual_calm.len() == FEATURES
            && all_finite(&self.usual_calm)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_voice_gets_the_mean_of_both_heads() {
        let head = |mean, weight, bias| Head {
            means: vec![mean],
            weights: vec![weight],
            biases: vec![bias],
        };
        let relative = RelativeHead { head: head(1.0, 2.0, 3.0), usual_calm: vec![4.0] };
        // 13 is 3 over the calm voice: 2 * (3 - 1) + 3. Moved halfway from 10 to 4: 5 * (10 - 6) + 7.
        let scores = relative.for_voice(&head(6.0, 5.0, 7.0), &[10.0]).scores(&[13.0]);
        assert_eq!(scores, [(7.0 + 27.0) / 2.0]);
    }
}
