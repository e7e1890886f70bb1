//! Trains the head that calibration brings in, on how clips differ from their speaker's calm speech.

use crate::examples::{balance, moments};
use crate::{Example, Progress, random};
use rand::seq::IndexedRandom;
use std::collections::{BTreeMap, BTreeSet};
use undertone_core::neural::RelativeHead;
use undertone_core::vector::add_scaled;

/// The calm clips that stand for a voice: about as much as someone reads to calibrate.
const CLIPS: usize = 3;
const LEAST_CLIPS: usize = 2;

/// The mean features of each speaker's calm clips, by speaker and clip.
pub struct CalmClips(BTreeMap<usize, BTreeMap<usize, Vec<f32>>>);

impl CalmClips {
    /// The weights of a clip's examples must sum to 1.
    pub fn of(examples: &[Example], calm_label: usize) -> Self {
        let mut speakers = BTreeMap::<usize, BTreeMap<usize, Vec<f32>>>::new();
        for example in examples.iter().filter(|example| example.label == calm_label) {
            let mean = speakers.entry(example.speaker).or_default().entry(example.clip);
            let mean = mean.or_insert_with(|| vec![0.0; example.features.len()]);
            add_scaled(mean, example.weight, &example.features);
        }
        Self(speakers)
    }

    /// A calibration for one clip, from a draw of its speaker's other calm clips.
    pub fn beside(&self, speaker: usize, clip: usize, seed: u64) -> Option<Vec<f32>> {
        let others: Vec<_> = self.0.get(&speaker)?.iter().filter(|own| *own.0 != clip).collect();
        let drawn = others.choose_multiple(&mut random(seed, &[21, clip as u64]), CLIPS);
        let count = Some(drawn.len()).filter(|&count| count >= LEAST_CLIPS)?;
        let mut mean = vec![0.0; others[0].1.len()];
        drawn.for_each(|(_, features)| add_scaled(&mut mean, (count as f32).recip(), features));
        Some(mean)
    }
}

/// `None` unless every label has clips by speakers who also have calm ones. `examples` are of clips
/// as they were recorded, since a varied copy no longer shares its speaker's voice and room.
pub fn train(
    examples: &[Example],
    labels: usize,
    calm_label: usize,
    seed: u64,
    progress: &dyn Progress,
) -> Option<RelativeHead> {
    let calm = CalmClips::of(examples, calm_label);
    let relative = |example: &Example| {
        let mut features = example.features.to_vec();
        add_scaled(&mut features, -1.0, &calm.beside(example.speaker, example.clip, seed)?);
        Some(Example { features: features.into(), ..example.clone() })
    };
    let mut differences: Vec<Example> = examples.iter().filter_map(relative).collect();
    if differences.iter().map(|example| example.label).collect::<BTreeSet<_>>().len() < labels {
        return None;
    }
    balance(&mut differences);
    let of_calm = examples.iter().filter(|example| example.label == calm_label);
    let (usual_calm, _) = moments(of_calm, examples[0].features.len());
    Some(RelativeHead {
        head: super::train(&differences, labels, progress),
        usual_calm: usual_calm.into_iter().map(|mean| mean as f32).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Silent;
    use crate::examples::synthetic;
    use undertone_core::vector::argmax;

    /// The second label lies 3 above the first, but voices lie 20 apart.
    fn voices() -> Vec<Example> {
        let mut examples = synthetic(280, 2, 4, 0, |label, values| values[0] += 3.0 * label as f32);
        for example in &mut examples {
            let offset = 20.0 * example.speaker as f32;
            example.features = example.features.iter().map(|value| value + offset).collect();
        }
        examples
    }

    #[test]
    fn it_learns_what_only_the_difference_from_calm_shows() {
        let head = train(&voices(), 2, 0, 0, &Silent).unwrap().head;
        let label = |rise: f32| argmax(&head.probabilities(&[rise, 0.0, 0.0, 0.0]));
        assert_eq!([label(0.0), label(3.0)], [0, 1]);
    }

    #[test]
    fn a_clip_is_never_part_of_its_own_calibration() {
        let mut examples = voices();
        examples[0].features = [1e6; 4].into();
        let calm = CalmClips::of(&examples, 0);
        assert!((0..100).all(|seed| calm.beside(0, 0, seed).unwrap()[0] < 2.0));
    }

    #[test]
    fn there_is_none_without_named_speakers() {
        let mut examples = voices();
        examples.iter_mut().for_each(|example| example.speaker = example.clip);
        assert!(train(&examples, 2, 0, 0, &Silent).is_none());
    }
}
