//! The pace, pitch, liveliness, level and arousal of some readings: the one definition of each that
//! the findings, the lanes and the gauges share.

use crate::delivery::Amount;
use crate::{Log, Reading};
use std::ops::Range;

/// A pitch that varies by more semitones than this in three seconds has been tracked wrongly, or is
/// two people's.
const MOST_VARIATION: f32 = 6.0;

/// A syllable or two have no pace, and no pitch or level to speak of.
const LEAST_TALK_S: f64 = 0.5;

#[derive(Clone, Copy, Default)]
pub struct Mean {
    sum: f64,
    weight: f64,
}

impl Mean {
    pub fn add(&mut self, value: Option<f32>, weight: f64) {
        if let Some(value) = value {
            self.sum += f64::from(value) * weight;
            self.weight += weight;
        }
    }

    /// Makes all that has been added count for less.
    pub fn fade(&mut self, factor: f64) {
        (self.sum, self.weight) = (self.sum * factor, self.weight * factor);
    }

    pub fn value(self) -> Option<f32> {
        (self.weight > 0.0).then(|| (self.sum / self.weight) as f32)
    }
}

#[derive(Default)]
pub struct Measures {
    talk: Amount,
    level_db: Mean,
    octaves: Mean,
    variation: Mean,
    arousal: Mean,
}

impl Measures {
    pub fn of<'a>(readings: impl Iterator<Item = &'a Reading>) -> Self {
        let mut measures = Self::default();
        for reading in readings {
            for piece in &reading.talk {
                measures.talk.add(piece, &Amount::ALL_TIME);
                measures.level_db.add(Some(piece.level_db), piece.end_s - piece.start_s);
            }
            if reading.is_speech() {
                let variation = reading.voice.pitch_variation;
                measures.variation.add(variation.map(|value| value.min(MOST_VARIATION)), 1.0);
                measures.octaves.add(reading.voice.pitch_hz.map(f32::log2), 1.0);
                measures.arousal.add(reading.affect().map(|affect| affect.arousal), 1.0);
            }
        }
        measures
    }

    pub fn within(log: &Log, span: Range<f64>) -> Self {
        Self::of(log.ending_in(span))
    }

    pub fn talk_s(&self) -> f64 {
        self.level_db.weight
    }

    /// Whether there is enough talk to show any measure of it.
    pub fn is_enough(&self) -> bool {
        self.talk_s() >= LEAST_TALK_S
    }

    /// Syllables for each second of talk.
    pub fn pace(&self) -> Option<f32> {
        self.talk.syllables_per_second()
    }

    /// The mean of each reading's own variation of pitch, in semitones. The range of the whole span
    /// would call a man and a woman lively, however flat each was.
    pub fn liveliness(&self) -> Option<f32> {
        self.variation.value()
    }

    pub fn pitch_hz(&self) -> Option<f32> {
        self.octaves.value().map(f32::exp2)
    }

    /// A mean of decibels, so that one bang does not make all else seem soft.
    pub fn level_db(&self) -> Option<f32> {
        self.level_db.value()
    }

    pub fn arousal(&self) -> Option<f32> {
        self.arousal.value()
    }
}

pub fn confident_label(reading: &Reading) -> Option<&str> {
    reading.verdict().filter(|verdict| verdict.confident).map(|verdict| verdict.fused.emotion())
}
