//! One voice, speaking calmly into one microphone: what calibrated readings are relative to.

use crate::vector::add_scaled;
use crate::{Error, ModelName, Sample, neural};

/// The speech that listening gathers for a calibration.
pub const CALIBRATION_S: f32 = 8.0;
/// Less says more about the words than about the voice.
pub const LEAST_CALIBRATION_S: f32 = 2.0;
/// The label of the speech that a pack learns to calibrate on.
pub const CALM_LABEL: &str = "neutral";

/// The mean of the neural model's features.
#[derive(Clone, Debug)]
pub struct Calibration(pub Vec<f32>);

impl Calibration {
    /// Refuses too little speech, or too much noise.
    pub fn of(samples: &[Sample]) -> Result<Self, Error> {
        Sample::check(samples, LEAST_CALIBRATION_S)?;
        Ok(Self::unchecked(samples))
    }

    /// Each sample counts by the length of its speech. At least one must have some.
    pub fn unchecked(samples: &[Sample]) -> Self {
        let total_s: f32 = samples.iter().map(|sample| sample.speech_s).sum();
        let mut mean = vec![0.0; neural::FEATURES];
        for sample in samples {
            for (weight, features) in sample.windows(ModelName::Neural) {
                add_scaled(&mut mean, weight * sample.speech_s / total_s, features);
            }
        }
        Self(mean)
    }
}
