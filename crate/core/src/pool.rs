//! Pools the moments of a recording, or of one spoken turn, into one reading.

use crate::listener::Listener;
use crate::vector::add_scaled;
use crate::voice::VoiceMeter;
use crate::{HOP_SAMPLES, Heard, Moment, Pack, Reading, SAMPLE_RATE_HZ, Sound, Voice, Window};

/// A window 20 dB under the speech as a whole is someone in the background.
const BACKGROUND_RATIO: f32 = 0.01;
/// No sound this short can be judged, whatever it is.
const MIN_SECONDS: f64 = 0.2;

/// What one window brings to a pool.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    frames: f32,
    power: f32,
}

impl Share {
    /// The moment's window and its share, if it is pooled.
    pub fn of<'a>(moment: &Moment<'a>) -> Option<(Window<'a>, Self)> {
        let Sound::Speech(window) = moment.sound else { return None };
        let frames = moment.pooled_frames as f32;
        (frames > 0.0).then(|| (window, Self { frames, power: window.power() }))
    }

    pub fn seconds(&self) -> f32 {
        self.frames * HOP_SAMPLES as f32 / SAMPLE_RATE_HZ as f32
    }
}

/// How much each window counts. The weights sum to 1.
pub fn pooling_weights(shares: &[Share]) -> Vec<f32> {
    let frames: f32 = shares.iter().map(|share| share.frames).sum();
    let power = shares.iter().map(|share| share.frames * share.power).sum::<f32>() / frames;
    let weight =
        |share: &Share| if share.power > BACKGROUND_RATIO * power { share.frames } else { 0.0 };
    let mut weights: Vec<f32> = shares.iter().map(weight).collect();
    crate::vector::normalise(&mut weights);
    weights
}

#[derive(Default)]
pub(crate) struct Pool {
    shares: Vec<Share>,
    /// For each window in turn, each model's probabilities.
    answers: Vec<f32>,
    speech: VoiceMeter,
    everything: VoiceMeter,
    /// Whether a window was not speech, or a whole stretch too short to tell; and whether the background was loud.
    noisy_stretch: bool,
    short_stretch: bool,
    noisy_background: bool,
}

impl Pool {
    pub fn take(&mut self, moment: &Moment, listener: &mut Listener) {
        if let Some((window, share)) = Share::of(moment) {
            self.shares.push(share);
            self.answers.extend(listener.hear(&window).iter().flatten());
        }
        if moment.live {
            self.everything.push_voice(&moment.voice);
        }
        match (moment.sound, moment.pooled_frames > 0) {
            (Sound::Speech(_), _) if moment.live || self.speech.is_empty() => {
                self.speech.push_voice(&moment.voice)
            }
            (Sound::Noise, _) if moment.judged.is_some() => self.noisy_stretch = true,
            (Sound::Noise, _) => self.noisy_background = true,
            (Sound::TooShort, true) => self.short_stretch = true,
            _ => {}
        }
    }

    pub fn reading(mut self, pack: &Pack, start_s: f64, end_s: f64) -> Reading {
        let length_s = end_s - start_s;
        let (heard, meter) = if !self.shares.is_empty() {
            (pack.speech(&self.mean_answers(pack.labels().len())), &mut self.speech)
        } else if length_s < MIN_SECONDS || (self.short_stretch && !self.noisy_stretch) {
            (Heard::TooShort, &mut self.everything)
        } else if self.noisy_stretch || self.noisy_background {
            (Heard::Noise, &mut self.everything)
        } else {
            (Heard::Silence, &mut self.everything)
        };
        let speech_s: f32 = self.shares.iter().map(Share::seconds).sum();
        let speech_share = (speech_s.abs() / length_s.max(MIN_SECONDS) as f32).min(1.0);
        let voice = Voice { speech_share, ..meter.voice() };
        Reading { start_s, end_s, heard, voice, alert: false }
    }

    fn mean_answers(&self, labels: usize) -> Vec<Vec<f32>> {
        let width = self.answers.len() / self.shares.len();
        let mut mean = vec![0.0; width];
        let weights = pooling_weights(&self.shares);
        for (weight, answers) in weights.into_iter().zip(self.answers.chunks(width.max(1))) {
            add_scaled(&mut mean, weight, answers);
        }
        mean.chunks(labels.max(1)).map(<[f32]>::to_vec).collect()
    }
}
