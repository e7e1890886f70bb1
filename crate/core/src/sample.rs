//! The features of the speech in a recording, for calibrating and teaching. No sound is kept.

use crate::reading::READING_S;
use crate::vector::add_scaled;
use crate::{
    Error, Extractor, ModelName, Moment, Pack, Road, Share, Sound, Verdict, pooling_weights,
};
use std::collections::BTreeMap;

/// A sample takes no more speech than this.
pub const MAX_SAMPLE_S: f32 = 60.0;
/// Speech must rise this far over the pauses in it, or the features describe the room.
const LEAST_CLARITY_DB: f32 = 13.0;
/// The share of a window's frames that is taken for its pauses.
const PAUSE_QUANTILE: f32 = 0.05;

#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// How much each window counts. They sum to 1, unless there is no speech.
    pub weights: Vec<f32>,
    /// For each model, each window's features.
    pub features: BTreeMap<ModelName, Vec<Vec<f32>>>,
    pub speech_s: f32,
    /// Of sound that was not speech.
    pub noise_s: f32,
    /// How far the speech rises over its pauses.
    pub clarity_db: f32,
}

impl Sample {
    /// Fails unless `samples` hold `least_s` of speech between them, clear of noise.
    pub fn check(samples: &[Self], least_s: f32) -> Result<(), Error> {
        let total = |of: fn(&Self) -> f32| samples.iter().map(of).sum::<f32>();
        let speech_s = total(|sample| sample.speech_s);
        if speech_s < least_s {
            return Err(match total(|sample| sample.noise_s) > least_s.max(1.0) {
                true => Error::TooNoisy,
                false => Error::TooLittleSpeech { heard_s: speech_s.abs(), least_s },
            });
        }
        let clarity_db = total(|sample| sample.speech_s * sample.clarity_db) / speech_s;
        if clarity_db < LEAST_CLARITY_DB { Err(Error::TooNoisy) } else { Ok(()) }
    }

    /// Each window's weight, and its features for one of the models that it was taken for.
    pub fn windows(&self, model: ModelName) -> impl Iterator<Item = (f32, &[f32])> {
        let features = self.features.get(&model).into_iter().flatten();
        self.weights.iter().copied().zip(features.map(Vec::as_slice))
    }

    /// What `classify` would make of the recording, with a pack that measures as this sample's did.
    pub fn verdict(&self, pack: &Pack) -> Option<Verdict> {
        let answer = |(name, model): (ModelName, &dyn crate::Model)| {
            let mut mean = vec![0.0; pack.labels().len()];
            for (weight, features) in self.windows(name) {
                add_scaled(&mut mean, weight, &model.probabilities(features));
            }
            mean
        };
        (!self.weights.is_empty())
            .then(|| pack.verdict(&pack.models().map(answer).collect::<Vec<_>>()))
    }
}

/// Takes a [`Sample`] of a recording or of live sound, for each of a pack's models.
pub struct Sampler {
    road: Road,
    gathered: Gathered,
}

#[derive(Default)]
struct Gathered {
    extractors: Vec<(ModelName, Box<dyn Extractor>)>,
    windows: Vec<(Share, f32, Vec<Vec<f32>>)>,
    /// Of speech that no window has covered yet.
    pending_s: f32,
    speech_s: f32,
    noise_s: f32,
    turns: usize,
}

impl Sampler {
    pub fn new(pack: &Pack, sample_rate_hz: u32, channels: usize) -> Result<Self, Error> {
        let extractors = pack.models().map(|(name, model)| (name, model.extractor())).collect();
        Ok(Self {
            road: Road::new(sample_rate_hz, channels)?,
            gathered: Gathered { extractors, ..Default::default() },
        })
    }

    pub fn push(&mut self, interleaved: &[f32]) -> Result<(), Error> {
        self.road.push(interleaved, &mut |moment| self.gathered.take(&moment))
    }

    /// All the sound so far.
    pub fn seconds(&self) -> f64 {
        self.road.seconds()
    }

    /// The speech heard so far.
    pub fn speech_s(&self) -> f32 {
        self.gathered.speech_s + self.gathered.pending_s
    }

    /// The stretches of speech that have ended.
    pub fn turns(&self) -> usize {
        self.gathered.turns
    }

    /// Whether further sound is ignored.
    pub fn is_full(&self) -> bool {
        self.gathered.speech_s > MAX_SAMPLE_S
    }

    pub fn finish(mut self) -> Sample {
        self.road.finish(&mut |moment| self.gathered.take(&moment));
        let Gathered { extractors, windows, speech_s, noise_s, .. } = self.gathered;
        let weights = pooling_weights(&windows.iter().map(|window| window.0).collect::<Vec<_>>());
        let mut sample = Sample { speech_s, noise_s, ..Default::default() };
        for (weight, (_, clarity_db, features)) in weights.into_iter().zip(windows) {
            if weight > 0.0 {
                sample.weights.push(weight);
                sample.clarity_db += weight * clarity_db;
                for ((name, _), features) in extractors.iter().zip(features) {
                    sample.features.entry(*name).or_default().push(features);
                }
            }
        }
        sample
    }
}

impl Gathered {
    fn take(&mut self, moment: &Moment) {
        if self.speech_s > MAX_SAMPLE_S {
            return;
        }
        match moment.sound {
            Sound::Speech(_) if moment.live => self.pending_s += READING_S as f32,
            Sound::Noise if moment.live => self.noise_s += READING_S as f32,
            _ => {}
        }
        if moment.pooled_frames > 0 {
            self.pending_s = 0.0;
        }
        if let Some((window, share)) = Share::of(moment) {
            self.speech_s += share.seconds();
            let pause_power = crate::contours::power_quantile(window.frames(), PAUSE_QUANTILE);
            let clarity_db = 10.0 * (window.power() / pause_power).log10().min(6.0);
            let features = self.extractors.iter_mut().map(|(_, e)| e.features(&window)).collect();
            self.windows.push((share, clarity_db, features));
        }
        self.turns += usize::from(moment.closing && !self.windows.is_empty());
    }
}
