//! Which labels a clip's own has to beat.

use std::collections::{BTreeMap, BTreeSet};

/// Takes a label's score out of the contest.
const OUT: f32 = -1e4;

/// A label that a clip's corpus lacks is no rival, or the model would learn to rule it out by
/// recognising the corpus. A corpus of one label has no contest without them, so there all are.
pub struct Rivals(BTreeMap<usize, Vec<f32>>);

impl Rivals {
    /// From the corpus and the label of each clip.
    pub fn of(clips: impl Iterator<Item = (usize, usize)>, labels: usize) -> Self {
        let mut taught = BTreeMap::<usize, BTreeSet<usize>>::new();
        for (corpus, label) in clips {
            taught.entry(corpus).or_default().insert(label);
        }
        let handicaps = |own: BTreeSet<usize>| {
            (0..labels)
                .map(|label| if own.len() == 1 || own.contains(&label) { 0.0 } else { OUT })
                .collect()
        };
        Self(taught.into_iter().map(|(corpus, own)| (corpus, handicaps(own))).collect())
    }

    /// To be added to the labels' scores: 0 for a rival.
    pub fn handicaps(&self, corpus: usize) -> &[f32] {
        &self.0[&corpus]
    }

    /// The probabilities to aim for: `smoothing` is shared among the rivals, and `label` has the rest.
    pub fn targets(&self, corpus: usize, label: usize, smoothing: f32) -> Vec<f32> {
        let rivals = || self.handicaps(corpus).iter().map(|&handicap| f32::from(handicap == 0.0));
        let share = smoothing / rivals().sum::<f32>();
        let target = |(other, is_rival): (usize, f32)| {
            share * is_rival + (1.0 - smoothing) * f32::from(other == label)
        };
        rivals().enumerate().map(target).collect()
    }
}
