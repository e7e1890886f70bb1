//! The neural model: the first two layers of Whisper tiny's encoder, run block by block, with a
//! linear head on the statistics of what they compute.

mod encoder;
mod head;
mod linear;
mod listen;
mod log_mel;
mod operators;
mod weights;

pub use encoder::{Encoder, positions};
pub use head::{Head, RelativeHead};
pub use log_mel::{LogMel, MEL_BANDS, Segment};
pub(crate) use operators::known_answers;
pub use weights::Weights;

use crate::model::decode_part;
use crate::{Calibration, Extractor, Model};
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

pub(crate) struct Neural {
    encoder: Arc<Encoder>,
    head: Head,
    relative: Option<RelativeHead>,
}

impl Neural {
    /// From the encoder, the head and perhaps a relative head, if they can be run over `labels` labels.
    pub fn from_parts(parts: &[&[u8]], labels: usize) -> Option<Self> {
        let (encoder, head, relative) = match parts {
            [encoder, head] => (encoder, head, None),
            [encoder, head, relative] => {
                let is_sound = |relative: &RelativeHead| relative.is_sound(labels);
                (encoder, head, Some(decode_part(relative).filter(is_sound)?))
            }
            _ => return None,
        };
        let head = Head::from_part(head).filter(|head| head.is_sound(labels))?;
        Some(Self { encoder: Arc::new(Encoder::from_part(encoder)?), head, relative })
    }
}

impl Model for Neural {
    fn extractor(&self) -> Box<dyn Extractor> {
        self.encoder.clone().extractor()
    }

    fn probabilities(&self, features: &[f32]) -> Vec<f32> {
        self.head.probabilities(features)
    }

    fn calibrated(&self, calibration: &Calibration) -> Option<Arc<dyn Model>> {
        let head = self.relative.as_ref()?.for_voice(&self.head, &calibration.0);
        Some(Arc::new(Self { encoder: self.encoder.clone(), head, relative: None }))
    }
}
