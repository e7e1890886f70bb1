use crate::listener::Listener;
use crate::vector::add_scaled;
use crate::voice::VoiceMeter;
use crate::{
    Error, HOP_SAMPLES, Heard, Moment, Pack, Reading, Road, SAMPLE_RATE_HZ, Sound, Window,
};

/// A window 20 dB under the clip's speech as a whole is someone in the background.
const BACKGROUND_RATIO: f32 = 0.01;
/// No sound this short can be judged, whatever it is.
const MIN_SECONDS: f64 = 0.2;

/// What one window brings to a clip.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    frames: f32,
    power: f32,
}

impl Share {
    pub fn seconds(&self) -> f32 {
        self.frames * HOP_SAMPLES as f32 / SAMPLE_RATE_HZ as f32
    }

    /// The moment's window and its share, if a clip pools it.
    pub fn of<'a>(moment: &Moment<'a>) -> Option<(Window<'a>, Self)> {
        let Sound::Speech(window) = moment.sound else { return None };
        let frames = moment.pooled_frames as f32;
        (frames > 0.0).then(|| (window, Self { frames, power: window.power() }))
    }
}

/// How much each of a clip's windows counts. The weights sum to 1.
pub fn pooling_weights(shares: &[Share]) -> Vec<f32> {
    let frames: f32 = shares.iter().map(|share| share.frames).sum();
    let power = shares.iter().map(|share| share.frames * share.power).sum::<f32>() / frames;
    let weight =
        |share: &Share| if share.power > BACKGROUND_RATIO * power { share.frames } else { 0.0 };
    let mut weights: Vec<f32> = shares.iter().map(weight).collect();
    crate::vector::normalise(&mut weights);
    weights
}

/// Pools all the speech of a recording into one reading.
pub struct Clip {
    road: Road,
    pool: Pool,
    samples: u64,
    samples_per_second: f64,
}

struct Pool {
    listener: Listener,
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

impl Clip {
    pub fn new(pack: &Pack, sample_rate_hz: u32, channels: usize) -> Result<Self, Error> {
        Ok(Self {
            road: Road::new(sample_rate_hz, channels)?,
            pool: Pool {
                listener: Listener::new(pack),
                shares: Vec::new(),
                answers: Vec::new(),
                speech: VoiceMeter::default(),
                everything: VoiceMeter::default(),
                noisy_stretch: false,
                short_stretch: false,
                noisy_background: false,
            },
            samples: 0,
            samples_per_second: f64::from(sample_rate_hz) * channels as f64,
        })
    }

    pub fn push(&mut self, interleaved: &[f32]) -> Result<(), Error> {
        self.road.push(interleaved, &mut |moment| self.pool.take(&moment))?;
        self.samples += interleaved.len() as u64;
        Ok(())
    }

    pub fn finish(mut self) -> Reading {
        let pool = &mut self.pool;
        self.road.finish(&mut |moment| pool.take(&moment));
        let end_s = self.samples as f64 / self.samples_per_second;
        let (heard, meter) = if !pool.shares.is_empty() {
            (Heard::Speech(pool.listener.pack.verdict(&pool.mean_answers())), &mut pool.speech)
        } else if end_s < MIN_SECONDS || (pool.short_stretch && !pool.noisy_stretch) {
            (Heard::TooShort, &mut pool.everything)
        } else if pool.noisy_stretch || pool.noisy_background {
            (Heard::Noise, &mut pool.everything)
        } else {
            (Heard::Silence, &mut pool.everything)
        };
        Reading { start_s: 0.0, end_s, heard, voice: meter.voice() }
    }
}

impl Pool {
    fn take(&mut self, moment: &Moment) {
        if let Some((window, share)) = Share::of(moment) {
            self.shares.push(share);
            self.answers.extend(self.listener.hear(&window).iter().flatten());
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

    fn mean_answers(&self) -> Vec<Vec<f32>> {
        let width = self.answers.len() / self.shares.len();
        let mut mean = vec![0.0; width];
        for (weight, answers) in
            pooling_weights(&self.shares).into_iter().zip(self.answers.chunks(width))
        {
            add_scaled(&mut mean, weight, answers);
        }
        mean.chunks(self.listener.pack.labels().len()).map(<[f32]>::to_vec).collect()
    }
}
