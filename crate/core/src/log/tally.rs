//! How some time was spent.

use crate::{Heard, Reading};
use serde::Serialize;

/// In seconds, but for `alerts`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Tally {
    pub silence: f64,
    /// With sounds that were too short to tell.
    pub noise: f64,
    pub speech: f64,
    /// These three are parts of `speech`.
    pub raised: f64,
    pub unsure: f64,
    /// For each of the log's labels; it may stop short where the rest are zero.
    pub confident: Vec<f64>,
    /// When each was raised.
    pub alerts: Vec<f64>,
}

impl Tally {
    pub(super) fn add(&mut self, reading: &Reading, seconds: f32, labels: &[String]) {
        let seconds = f64::from(seconds);
        *match reading.heard {
            Heard::Silence => &mut self.silence,
            Heard::Noise | Heard::TooShort => &mut self.noise,
            Heard::Voice | Heard::Speech(_) => &mut self.speech,
        } += seconds;
        self.raised += if reading.voice.raised { seconds } else { 0.0 };
        self.alerts.extend(reading.alert.then_some(reading.end_s));
        match reading.verdict() {
            Some(verdict) if verdict.confident => {
                let emotion = verdict.fused.emotion();
                let label = labels.iter().position(|label| label == emotion);
                self.confident.resize(labels.len(), 0.0);
                self.confident[label.expect("the log knows every label")] += seconds;
            }
            Some(_) => self.unsure += seconds,
            None => {}
        }
    }
}
