//! The head for arousal and valence. No corpus has ratings of those, so it learns each emotion's usual
//! place, from every emotion that has one, whether or not the pack names it.

use crate::cache::{self, Kind};
use crate::copies::{self, Augmented, Augmenter, CorpusShare};
use crate::corpus::{Dataset, Recording};
use crate::encoder::EncoderFile;
use crate::features::{self, Featurizer};
use crate::run::Run;
use anyhow::{Context, Result};
use ndarray::Array2;
use undertone_core::neural::Head;
use undertone_core::{Affect, CALM_LABEL};
use undertone_train::examples::{balancing_factors, draw, moments};
use undertone_train::{Draw, Example, neural, random};

const PENALTY: f32 = 1e-3;
const MAX_EXAMPLES: usize = 20_000;
/// Of all the weight. Nearly all speech is ordinary, and it must sit still at the centre.
const CALM_SHARE: f32 = 0.25;
/// CREMA-D's file names end in how strongly a line was acted.
const INTENSITIES: [(&str, f32); 3] = [("_LO", 0.5), ("_MD", 0.85), ("_HI", 1.2)];

pub fn fit(
    dataset: &Dataset,
    augmenter: &Augmenter,
    encoder: &EncoderFile,
    run: Run,
) -> Result<Head> {
    let has_place = |label: &&String| Affect::of_label(label).is_some();
    let dataset =
        dataset.under_labels(&Vec::from_iter(dataset.labels.iter().filter(has_place).cloned()));
    let calm = dataset.labels.iter().position(|label| label == CALM_LABEL);
    let calm = calm.context("arousal and valence need neutral clips")?;
    let shares = vec![CorpusShare { copies: 1.0, weight: 1.0 }; dataset.corpora.len()];
    let copies = copies::plan(&dataset.recordings, &shares, augmenter, run.seed)?;
    let places: Vec<[f32; 2]> =
        dataset.recordings.iter().map(|clip| place(clip, &dataset.labels)).collect();

    let facts = |copy: &Augmented| (copy.key(), copy.recording.label, copy.recording.corpus);
    let (facts, featurizer) =
        (Vec::from_iter(copies.iter().map(facts)), Featurizer::Neural(encoder.clone()));
    let key =
        cache::key(&("affect", env!("HEADS_CODE"), featurizer.key(), facts, &places, run.seed));
    run.cache.memo(Kind::Heads, &key, || {
        let table = features::extract(&copies, &[featurizer], run)?.remove(0);
        let clips = table.clips.iter().zip(&copies);
        let mut examples: Vec<Example> =
            clips.flat_map(|(clip, copy)| clip.examples(copy, 1.0)).collect();
        weigh(&mut examples, calm, dataset.labels.len());
        let examples =
            draw(&examples, MAX_EXAMPLES, &mut random(run.seed, Draw::HeadExamples, &[]));
        let target = |(row, scale): (usize, usize)| places[examples[row].clip][scale];
        let targets = Array2::from_shape_fn((examples.len(), 2), target);
        run.progress.begin("neural: fitting arousal and valence", 1);
        let mut head = neural::ridge::train(&examples, targets.view(), PENALTY);
        // A regression draws every answer towards the mean of all, but 0 is to be ordinary speech.
        let (calm_means, _) =
            moments(examples.iter().filter(|example| example.label == calm), head.means.len());
        head.means = calm_means.into_iter().map(|mean| mean as f32).collect();
        head.biases.fill(0.0);
        run.progress.step();
        Ok(head)
    })
}

/// Calm speech gets its share, and the emotions the rest. Within those, each emotion of each corpus
/// counts by the root of its size.
fn weigh(examples: &mut [Example], calm: usize, labels: usize) {
    let item = |&Example { label, corpus, weight, .. }: &Example| {
        (usize::from(label == calm), corpus * labels + label, weight)
    };
    let factors = balancing_factors(&Vec::from_iter(examples.iter().map(item)));
    for (example, factor) in examples.iter_mut().zip(factors) {
        example.weight *= factor;
        example.weight *= if example.label == calm { CALM_SHARE } else { 1.0 - CALM_SHARE };
    }
}

fn place(recording: &Recording, labels: &[String]) -> [f32; 2] {
    let name = recording.path.file_stem().unwrap_or_default().to_string_lossy();
    let intensity = INTENSITIES.iter().find(|(ending, _)| name.ends_with(ending));
    let usual = Affect::of_label(&labels[recording.label]).unwrap_or_default();
    let Affect { arousal, valence } = usual * intensity.map_or(1.0, |(_, factor)| *factor);
    [arousal, valence]
}
