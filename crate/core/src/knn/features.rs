//! The paper's 14 features. In the paper each is one number, but for the MFCCs. Ours adds to some
//! of them how they move over the window.

use super::entropies::entropies;
use super::formants::{FORMANTS, FormantFinder};
use crate::vector::{larger, median};
use crate::{Extractor, Frame, Window};
use std::collections::BTreeMap;
use std::ops::Range;

/// Formants move slowly, and finding them is the dearest step.
const FORMANT_EVERY_FRAMES: u64 = 3;
const MFCCS: usize = 12;
/// The numbers that [`movement`] gives.
const MOVEMENT: usize = 8;
/// Stands in for a window without a voiced frame.
const USUAL_PITCH_HZ: f32 = 180.0;
/// Frames 30 dB under the window's level are pauses, however quiet the room is.
const PAUSE_POWER: f32 = 1e-3;

/// One of the 14.
pub struct Feature {
    pub name: &'static str,
    /// How many values the paper gives it, and how many follow those in our form.
    paper_values: usize,
    added_values: usize,
}

const fn feature(name: &'static str, paper_values: usize, added_values: usize) -> Feature {
    Feature { name, paper_values, added_values }
}

/// In the order of their values.
pub const FEATURES: [Feature; 14] = [
    feature("formant 1", 1, 1),
    feature("formant 2", 1, 1),
    feature("formant 3", 1, 1),
    feature("formant 4", 1, 1),
    feature("formant 5", 1, 1),
    feature("pitch", 1, 2 * MOVEMENT + 3),
    feature("Shannon entropy", 1, 0),
    feature("threshold entropy", 1, 0),
    feature("SURE entropy", 1, 0),
    feature("norm entropy", 1, 0),
    feature("log energy entropy", 1, 0),
    feature("median", 1, 0),
    feature("MFCC", MFCCS, 3 * MFCCS),
    feature("variance", 1, MOVEMENT),
];

/// Where a feature's values lie among those of a window: the paper's alone, or with ours.
pub fn values_of(feature: usize, with_movement: bool) -> Range<usize> {
    let start = FEATURES[..feature].iter().map(|f| f.paper_values + f.added_values).sum();
    let Feature { paper_values, added_values, .. } = FEATURES[feature];
    start..start + paper_values + if with_movement { added_values } else { 0 }
}

/// The number of values of a window.
pub fn values() -> usize {
    values_of(FEATURES.len() - 1, true).end
}

pub struct Features {
    finder: FormantFinder,
    /// By stretch and frame.
    formants: BTreeMap<(u64, u64), [Option<f32>; FORMANTS]>,
}

impl Default for Features {
    fn default() -> Self {
        Self { finder: FormantFinder::new(), formants: BTreeMap::new() }
    }
}

impl Extractor for Features {
    fn features(&mut self, window: &Window) -> Vec<f32> {
        let (frames, samples, power) = (window.frames(), window.samples(), window.power());
        // The paper normalises the sound to a peak of one.
        let gain = samples.iter().fold(f32::MIN_POSITIVE, |peak, s| larger(peak, s.abs())).recip();
        let mut values = self.formants(window);
        values.extend(pitch(frames));
        values.extend(entropies(samples, gain));
        values.push(median(&mut samples.to_vec()).unwrap_or(0.0) * gain);
        values.extend(mfcc(frames, power));
        values.push(power * gain * gain);
        let level = |frame: &Frame| (frame.power / power + PAUSE_POWER).ln();
        values.extend(movement(&frames.iter().map(level).collect::<Vec<_>>()));
        values
    }
}

impl Features {
    /// The mean and the deviation of each formant over the voiced frames.
    fn formants(&mut self, window: &Window) -> Vec<f32> {
        let (stretch, range) = (window.stretch, window.range());
        self.formants.retain(|&(id, frame), _| id == stretch.id() && range.contains(&frame));
        for (number, frame) in range.zip(window.frames()) {
            if frame.pitch_hz > 0.0 && number.is_multiple_of(FORMANT_EVERY_FRAMES) {
                self.formants
                    .entry((stretch.id(), number))
                    .or_insert_with(|| self.finder.of(stretch.samples(number..number + 1)));
            }
        }
        let of_formant = |formant: usize| {
            let track = self.formants.values().filter_map(|found| Some((found[formant]?, 1.0)));
            // Where none was found, the resonance of a plain tube stands in.
            spread(track).unwrap_or([500.0 + 1000.0 * formant as f32, 0.0])
        };
        (0..FORMANTS).flat_map(of_formant).collect()
    }
}

/// The weighted mean and deviation of `(value, weight)` items.
fn spread(items: impl Iterator<Item = (f32, f32)> + Clone) -> Option<[f32; 2]> {
    let total: f32 = items.clone().map(|(_, weight)| weight).sum();
    let mean = items.clone().map(|(value, weight)| weight * value).sum::<f32>() / total;
    let squares: f32 = items.map(|(value, weight)| weight * (value - mean) * (value - mean)).sum();
    (total > 0.0).then(|| [mean, (squares / total).sqrt()])
}

/// A contour's low, middle and high values and its deviation; how far it rises from its first half
/// to its second, and into its last fifth; and how fast it moves over one frame and over five.
fn movement(contour: &[f32]) -> [f32; MOVEMENT] {
    let length = contour.len();
    let of = |part: &[f32]| spread(part.iter().map(|&value| (value, 1.0))).unwrap_or_default();
    let mut sorted = contour.to_vec();
    sorted.sort_by(f32::total_cmp);
    let [mean, deviation] = of(contour);
    let rise_from = |start: usize| of(&contour[start..])[0] - mean;
    // The root keeps a few jumps, such as a pitch tracker's, from outweighing the rest.
    let speed = |lag: usize| {
        let steps = contour.iter().zip(contour.iter().skip(lag));
        steps.map(|(a, b)| ((a - b).abs() + 1e-3).sqrt()).sum::<f32>() / length as f32
    };
    let [low, middle, high] = [1, 5, 9].map(|tenths| sorted[length * tenths / 10]);
    let (rise, ending) = (rise_from(length / 2), rise_from(length * 4 / 5));
    [low, middle, high, deviation, rise, ending, speed(1), speed(5)]
}

/// The mean pitch; then how its logarithm and the voicing move, and how much is voiced, how often.
fn pitch(frames: &[Frame]) -> Vec<f32> {
    let mut pitches: Vec<f32> = frames.iter().map(|f| f.pitch_hz).filter(|&hz| hz > 0.0).collect();
    let share = |count: usize| count as f32 / frames.len() as f32;
    let voiced = share(pitches.len());
    if pitches.is_empty() {
        pitches.push(USUAL_PITCH_HZ);
    }
    let mean_hz = pitches.iter().sum::<f32>() / pitches.len() as f32;
    let onsets = frames.windows(2).filter(|pair| pair[0].pitch_hz == 0.0 && pair[1].pitch_hz > 0.0);
    let clearness = spread(frames.iter().map(|frame| (frame.voicing, frame.power)));
    [
        &[mean_hz][..],
        &movement(&pitches.iter().map(|hz| hz.ln()).collect::<Vec<_>>()),
        &movement(&frames.iter().map(|frame| frame.voicing).collect::<Vec<_>>()),
        &[voiced, share(onsets.count()), clearness.unwrap_or_default()[0]],
    ]
    .concat()
}

/// Each coefficient's mean; then, where it is loud, its mean, its deviation and that of its change.
fn mfcc(frames: &[Frame], power: f32) -> Vec<f32> {
    let weights: Vec<f32> = frames.iter().map(|f| f.power / (f.power + 0.1 * power)).collect();
    let of_order = |order: usize| {
        let track = frames.iter().map(|frame| frame.mfcc[order]);
        let changes = track.clone().zip(track.clone().skip(2)).map(|(a, b)| b - a);
        let weights = weights.iter().copied();
        let [mean, deviation] = spread(track.clone().zip(weights.clone())).unwrap_or_default();
        let change = spread(changes.zip(weights.skip(1))).unwrap_or_default()[1];
        [track.sum::<f32>() / frames.len() as f32, mean, deviation, change]
    };
    let by_order: [[f32; 4]; MFCCS] = std::array::from_fn(of_order);
    (0..4).flat_map(|statistic| by_order.map(|values| values[statistic])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_signals::{assert_depends_on_the_window_alone, over_windows, syllables};

    #[test]
    fn each_feature_lies_where_it_is_said_to() {
        let windows = over_windows(&syllables(2.0), |window| Features::default().features(window));
        let last = windows.last().unwrap();
        assert_eq!(last.len(), values());
        let pitch = FEATURES.iter().position(|feature| feature.name == "pitch").unwrap();
        assert!((last[values_of(pitch, false)][0] - 150.0).abs() < 15.0, "{last:?}");
    }

    #[test]
    fn neither_gain_nor_earlier_readings_change_anything() {
        assert_depends_on_the_window_alone(|| Box::new(Features::default()));
    }
}
