//! The signal in the fixtures.

use std::f64::consts::TAU;

use crate::Sound;

fn sweep(channel: usize, seconds: f64) -> f64 {
    0.5 * (TAU * (300.0 + 100.0 * channel as f64 + 1000.0 * seconds) * seconds).sin()
}

/// Signal-to-noise ratio of `frames` frames against the sweep, which begins after `lead_frames`.
pub fn snr_db(sound: &Sound, lead_frames: usize, frames: usize) -> f64 {
    let (mut signal, mut noise) = (0.0, 0.0);
    for (index, frame) in
        sound.samples.chunks(sound.channels).skip(lead_frames).take(frames).enumerate()
    {
        for (channel, &sample) in frame.iter().enumerate() {
            let expected = sweep(channel, index as f64 / f64::from(sound.sample_rate_hz));
            signal += expected.powi(2);
            noise += (f64::from(sample) - expected).powi(2);
        }
    }
    10.0 * (signal / noise).log10()
}
