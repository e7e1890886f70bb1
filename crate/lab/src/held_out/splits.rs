//! Which voices to leave out, so that the tested ones are as strange as can be.

use std::collections::{BTreeMap, BTreeSet};
use undertone_train::{Example, folds, random};

/// Where there is one corpus, its speakers are left out in this many groups.
const SPEAKER_GROUPS: usize = 3;

/// What the splits need to know of a take.
#[derive(Clone, Copy)]
pub struct Facts {
    pub label: usize,
    pub clip: usize,
    pub speaker: usize,
    pub corpus: usize,
    /// Whether it is as recorded, and has speech.
    pub heard: bool,
}

/// Positions of takes.
pub struct HoldOut {
    pub train: Vec<usize>,
    pub test: Vec<usize>,
    /// As recorded, by some of the speakers of the corpora that have one label only.
    pub everyday: Vec<usize>,
}

/// One corpus at a time, or else groups of speakers. A corpus is never left out whole if it has one
/// label only, or if the others lack one of the labels.
pub fn hold_outs(takes: &[Facts], seed: u64) -> Vec<HoldOut> {
    let mut by_corpus = usable(takes, &takes.iter().map(|take| take.corpus).collect::<Vec<_>>());
    if by_corpus.is_empty() {
        return usable(takes, &speaker_groups(takes, seed));
    }
    let count = by_corpus.len();
    for (index, hold_out) in by_corpus.iter_mut().enumerate() {
        rest_everyday_speakers(takes, hold_out, |speaker| speaker % count == index);
    }
    by_corpus
}

/// The clips with speech under each label.
fn label_counts(takes: &[Facts], positions: &[usize]) -> BTreeMap<usize, usize> {
    let mut counts = BTreeMap::new();
    for take in positions.iter().map(|&position| takes[position]).filter(|take| take.heard) {
        *counts.entry(take.label).or_default() += 1;
    }
    counts
}

fn teaches_all(takes: &[Facts], train: &[usize]) -> bool {
    let labels: BTreeSet<usize> = takes.iter().map(|take| take.label).collect();
    label_counts(takes, train).values().filter(|&&clips| clips >= 2).count() == labels.len()
}

/// Leaves out each group that has several labels, and that training can do without.
fn usable(takes: &[Facts], group_of: &[usize]) -> Vec<HoldOut> {
    let groups: BTreeSet<usize> = group_of.iter().copied().collect();
    (groups.into_iter().map(|group| folds::split(group_of, group)))
        .filter(|(train, test)| teaches_all(takes, train) && label_counts(takes, test).len() > 1)
        .map(|(train, test)| HoldOut { train, test, everyday: Vec::new() })
        .collect()
}

fn speaker_groups(takes: &[Facts], seed: u64) -> Vec<usize> {
    let stand_in = |&Facts { label, clip, speaker, corpus, .. }: &Facts| Example {
        features: [].into(),
        label,
        weight: 1.0,
        clip,
        speaker,
        corpus,
    };
    let examples: Vec<Example> = takes.iter().map(stand_in).collect();
    folds::of_examples(&examples, SPEAKER_GROUPS, &mut random(seed, &[3]))
}

/// Moves some speakers of the one-label corpora out of training, if it can do without them.
fn rest_everyday_speakers(takes: &[Facts], hold_out: &mut HoldOut, rests: impl Fn(usize) -> bool) {
    let mut labels = BTreeMap::<usize, BTreeSet<usize>>::new();
    for take in takes.iter().filter(|take| take.heard) {
        labels.entry(take.corpus).or_default().insert(take.label);
    }
    let (mut everyday, train): (Vec<usize>, Vec<usize>) = hold_out.train.iter().partition(|&&at| {
        labels.get(&takes[at].corpus).is_some_and(|own| own.len() == 1) && rests(takes[at].speaker)
    });
    if teaches_all(takes, &train) {
        everyday.retain(|&position| takes[position].heard);
        (hold_out.train, hold_out.everyday) = (train, everyday);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Four speakers for each corpus, with two clips of each of its labels.
    fn takes(labels_of_corpora: &[usize]) -> Vec<Facts> {
        let mut takes = Vec::new();
        for (corpus, &labels) in labels_of_corpora.iter().enumerate() {
            for index in 0..8 * labels {
                let (label, speaker) = (index / 8, 4 * corpus + index % 4);
                takes.push(Facts { label, clip: takes.len(), speaker, corpus, heard: true });
            }
        }
        takes
    }

    #[test]
    fn no_tested_speaker_is_trained_on() {
        for (corpora, rounds, everyday_clips) in [(&[2, 2, 1][..], 2, 4), (&[2], 3, 0)] {
            let takes = takes(corpora);
            let hold_outs = hold_outs(&takes, 0);
            assert_eq!(hold_outs.len(), rounds);
            for HoldOut { train, test, everyday } in hold_outs {
                assert_eq!(everyday.len(), everyday_clips);
                let trained = |speaker| train.iter().any(|&at| takes[at].speaker == speaker);
                assert!(!test.iter().chain(&everyday).any(|&at| trained(takes[at].speaker)));
            }
        }
    }
}
