//! Tells a raised voice by the effort in it. A nearer microphone makes a voice louder, but only
//! effort also raises its pitch and brightens it (Traunmüller and Eriksson, 2000).

use crate::vector::median;
use crate::voice::decibels;
use crate::{Frame, Window};
use std::collections::VecDeque;
use std::ops::Range;

/// Five minutes of speech set what is usual, and nothing is raised before three seconds of it.
const USUAL_SAMPLES: usize = 600;
const LEAST_SAMPLES: usize = 6;
/// The usual level is that of the last six seconds that were not raised, so it soon follows the microphone.
const LEVEL_SAMPLES: usize = 12;
/// Every second reading is remembered, but only every eighth raised one: shouting must not soon
/// become usual, though a new speaker's voice must in the end.
const CALM_CREDIT: u32 = 4;
const SAMPLE_CREDIT: u32 = 8;
/// Mel bands from 1 to 4 kHz, and from 100 to 500 Hz.
const HIGH_BANDS: Range<usize> = 9..20;
const LOW_BANDS: Range<usize> = 1..5;
/// Frames 10 dB under the window's level are not the vowels that carry the effort.
const LOUD_RATIO: f32 = 0.1;
const LEAST_FRAMES: usize = 4;
/// A rumble or a murmur can pass for speech. If it became usual, the next plain voice would seem raised.
const LEAST_SYLLABLES: u32 = 2;
/// A raised voice is this much louder, and has risen this far in pitch, where 2 dB of brightness count
/// as a semitone.
const RAISED_DB: f32 = 8.0;
const RAISED_SEMITONES: f32 = 6.0;
/// Another microphone can be much brighter, so brightness counts for no more than this.
const BRIGHTNESS_SEMITONES: f32 = 4.0;
const DB_PER_NEPER: f32 = 10.0 / std::f32::consts::LN_10;

/// Of the loud, voiced frames of a window.
#[derive(Clone, Copy, Debug)]
struct Effort {
    level_db: f32,
    pitch_semitones: f32,
    /// The high bands over the low ones.
    brightness_db: f32,
}

impl Effort {
    fn of(window: &Window) -> Option<Self> {
        let least_power = LOUD_RATIO * window.power();
        let is_vowel = |frame: &&Frame| frame.pitch_hz > 0.0 && frame.power > least_power;
        let vowels: Vec<&Frame> = window.frames().iter().filter(is_vowel).collect();
        let mean = |of: fn(&Frame) -> f32| {
            vowels.iter().map(|frame| of(frame)).sum::<f32>() / vowels.len() as f32
        };
        let pitch_hz = median(&mut vowels.iter().map(|frame| frame.pitch_hz).collect::<Vec<_>>())?;
        (vowels.len() >= LEAST_FRAMES).then(|| Self {
            level_db: decibels(mean(|frame| frame.power)),
            pitch_semitones: 12.0 * pitch_hz.log2(),
            brightness_db: DB_PER_NEPER * mean(brightness),
        })
    }

    /// Whether it is well over `usual`. Loudness helps, but never suffices.
    fn is_raised(self, usual: Self) -> bool {
        let louder_db = self.level_db - usual.level_db;
        let higher = self.pitch_semitones - usual.pitch_semitones;
        let brighter_db = self.brightness_db - usual.brightness_db;
        let risen = higher + (brighter_db / 2.0).min(BRIGHTNESS_SEMITONES);
        louder_db > RAISED_DB && risen > RAISED_SEMITONES
    }
}

fn brightness(frame: &Frame) -> f32 {
    let mean =
        |bands: Range<usize>| frame.bands[bands.clone()].iter().sum::<f32>() / bands.len() as f32;
    mean(HIGH_BANDS) - mean(LOW_BANDS)
}

#[derive(Default)]
pub struct UsualEffort {
    samples: VecDeque<Effort>,
    levels_db: VecDeque<f32>,
    usual: Option<Effort>,
    credit: u32,
}

impl UsualEffort {
    /// Whether the voice in a live window is raised. It learns from the window too.
    pub fn next(&mut self, window: &Window, syllables: u32) -> bool {
        let Some(effort) = Effort::of(window) else { return false };
        let is_raised = self.usual.is_some_and(|usual| effort.is_raised(usual));
        if syllables < LEAST_SYLLABLES {
            return is_raised;
        }
        self.credit += if is_raised { 1 } else { CALM_CREDIT };
        if self.credit >= SAMPLE_CREDIT {
            self.credit = 0;
            self.samples.push_front(effort);
            self.samples.truncate(USUAL_SAMPLES);
            if !is_raised {
                self.levels_db.push_front(effort.level_db);
                self.levels_db.truncate(LEVEL_SAMPLES);
            }
            self.usual = self.medians().filter(|_| self.samples.len() >= LEAST_SAMPLES);
        }
        is_raised
    }

    fn medians(&self) -> Option<Effort> {
        let middle =
            |of: fn(&Effort) -> f32| median(&mut self.samples.iter().map(of).collect::<Vec<_>>());
        Some(Effort {
            level_db: median(&mut Vec::from(self.levels_db.clone()))?,
            pitch_semitones: middle(|effort| effort.pitch_semitones)?,
            brightness_db: middle(|effort| effort.brightness_db)?,
        })
    }
}
