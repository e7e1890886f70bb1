//! Known signals at 16 kHz for the unit tests.

use std::f64::consts::TAU;

fn sampled(seconds: f32, at: impl Fn(f64) -> f64) -> Vec<f32> {
    (0..(seconds * 16_000.0) as usize).map(|n| at(n as f64 / 16_000.0) as f32).collect()
}

pub fn sine(hz: f32, amplitude: f32, seconds: f32) -> Vec<f32> {
    sampled(seconds, |t| f64::from(amplitude) * (TAU * f64::from(hz) * t).sin())
}

/// The multiples of `hz` from `first` up to 7 kHz, falling by 6 dB an octave.
pub fn harmonics(hz: f32, first: u32, seconds: f32) -> Vec<f32> {
    let partial =
        |k: u32, t: f64| 0.2 * (TAU * f64::from(hz) * f64::from(k) * t).sin() / f64::from(k);
    sampled(seconds, |t| (first..(7000.0 / hz) as u32).map(|k| partial(k, t)).sum())
}

/// Uniform white noise, always the same.
pub fn noise(amplitude: f32, seconds: f32) -> Vec<f32> {
    let mut state = 1u32;
    let next = |_| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        amplitude * (state as i32 as f32 / i32::MAX as f32)
    };
    (0..(seconds * 16_000.0) as usize).map(next).collect()
}
