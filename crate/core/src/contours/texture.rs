//! The fine structure of the spectrum, which mel bands smooth away. A voice's harmonics are sharp
//! and always on the move; an instrument's stay put, and a crowd's fill each other's gaps.

use crate::vector::dot;
use std::ops::Range;
use wide::f32x4;

pub const REGIONS: usize = 4;
/// From 125 Hz, above hum, to 4.1 kHz.
const FIRST_BIN: usize = 4;
const BINS: usize = 128;
const REGION_BINS: [Range<usize>; REGIONS] = [0..16, 16..32, 32..64, 64..128];
/// Ripple is measured from the mean of each 500 Hz, so that the envelope counts for little.
const GROUP_BINS: usize = 16;
/// The nearest frame that shares no samples with this one.
const LAG_FRAMES: usize = 3;
/// 70 dB under the frame's total. A fixed floor would depend on gain.
const RELATIVE_FLOOR: f32 = 1e-7;

pub struct Texture {
    ripples: [[f32; BINS]; LAG_FRAMES],
    oldest: usize,
}

impl Texture {
    pub fn new() -> Self {
        Self { ripples: [[0.0; BINS]; LAG_FRAMES], oldest: 0 }
    }

    /// The peakiness and the steadiness of each region, from the next frame's power spectrum.
    pub fn next(&mut self, power: &[f32]) -> ([f32; REGIONS], [f32; REGIONS]) {
        let sum = |values: &[f32]| dot(values, &[1.0; BINS][..values.len()]);
        let mean = |values: &[f32]| sum(values) / values.len() as f32;
        let power = &power[FIRST_BIN..][..BINS];
        let scale = sum(power).max(1e-30).recip();
        let shares: [f32; BINS] = std::array::from_fn(|bin| power[bin] * scale + RELATIVE_FLOOR);
        let mut ripple = shares;
        for lanes in ripple.as_chunks_mut::<4>().0 {
            *lanes = f32x4::from(*lanes).ln().to_array();
        }
        let peakiness =
            REGION_BINS.map(|bins| mean(&shares[bins.clone()]).ln() - mean(&ripple[bins]));

        for group in ripple.as_chunks_mut::<GROUP_BINS>().0 {
            let level = mean(group);
            group.iter_mut().for_each(|value| *value -= level);
        }
        let earlier = std::mem::replace(&mut self.ripples[self.oldest], ripple);
        self.oldest = (self.oldest + 1) % LAG_FRAMES;
        let steadiness = REGION_BINS.map(|bins| {
            let (now, then) = (&ripple[bins.clone()], &earlier[bins]);
            dot(now, then) / (dot(now, now) * dot(then, then) + 1.0).sqrt()
        });
        (peakiness, steadiness)
    }
}

#[cfg(test)]
mod tests {
    use crate::contours::Framer;
    use crate::test_signals::{harmonics, noise};

    /// Peakiness and steadiness from 1.1 to 2.1 kHz.
    fn means(samples: &[f32]) -> (f32, f32) {
        let mut frames = Vec::new();
        Framer::new().push(samples, |frame, _| frames.push(frame));
        let (settled, count) = (&frames[5..], frames.len() as f32 - 5.0);
        let peakiness: f32 = settled.iter().map(|frame| frame.peakiness[2]).sum();
        let steadiness: f32 = settled.iter().map(|frame| frame.steadiness[2]).sum();
        (peakiness / count, steadiness / count)
    }

    #[test]
    fn a_held_note_is_peaky_and_steady() {
        let (peakiness, steadiness) = means(&harmonics(300.0, 1, 0.5));
        assert!(peakiness > 2.0 && steadiness > 0.9, "{peakiness}, {steadiness}");
    }

    /// The power in a bin of noise is exponential, so its log mean less its mean log is Euler's constant.
    #[test]
    fn noise_is_neither() {
        let (peakiness, steadiness) = means(&noise(0.3, 2.0));
        assert!((peakiness - 0.577).abs() < 0.07, "{peakiness}");
        assert!(steadiness.abs() < 0.07, "{steadiness}");
    }
}
