//! Trains the neural model's head: multinomial logistic regression on the encoder's features.

mod lbfgs;
pub mod relative;
mod rivals;

pub use rivals::Rivals;

use crate::examples::moments;
use crate::{Example, Progress};
use rayon::prelude::*;
use undertone_core::neural::Head;
use undertone_core::vector::{add_scaled, dot, softmax};

/// Keeps a unit that hardly ever fires from being blown up to the size of the others.
const VARIANCE_FLOOR: f32 = 1e-4;
/// On the squared weights, against the mean log loss, with features scaled to a length of about one.
const PENALTY: f32 = 5e-5;
/// With fewer examples than features, any labels can be fitted perfectly and most examples stop
/// counting. Smoothing the labels, by up to this much, keeps them all in play.
const MAX_SMOOTHING: f32 = 0.1;
const MAX_STEPS: usize = 150;
/// Examples summed together. It is fixed, so that the number of cores changes nothing.
const CHUNK: usize = 256;

pub fn train(examples: &[Example], labels: usize, progress: &dyn Progress) -> Head {
    let (means, variances) = moments(examples.iter(), examples[0].features.len());
    train_scaled(examples, labels, &means, &scales(&variances), progress)
}

/// Factors that give features an equal spread, and a length of about one together.
pub(crate) fn scales(variances: &[f64]) -> Vec<f32> {
    let width = variances.len() as f32;
    variances.iter().map(|&own| ((own as f32 + VARIANCE_FLOOR) * width).sqrt().recip()).collect()
}

/// The larger a feature's scale, the less its weight is held back.
pub(crate) fn train_scaled(
    examples: &[Example],
    labels: usize,
    means: &[f64],
    scales: &[f32],
    progress: &dyn Progress,
) -> Head {
    progress.begin("neural: fitting the head", 1);
    let width = means.len();
    let means: Vec<f32> = means.iter().map(|&mean| mean as f32).collect();
    let standardise = |example: &Example| {
        let values = example.features.iter().zip(&means).zip(scales);
        // The last value carries the bias.
        let features =
            values.map(|((value, mean), scale)| (value - mean) * scale).chain([1.0]).collect();
        Example { features, ..example.clone() }
    };
    let examples: Vec<Example> = examples.par_iter().map(standardise).collect();
    let rivals = Rivals::of(examples.iter().map(|e| (e.corpus, e.label)), labels);
    let smoothing = MAX_SMOOTHING * (1.0 - examples.len() as f32 / width as f32).max(0.0);
    let rows = lbfgs::minimise(labels * (width + 1), MAX_STEPS, |rows| {
        loss(rows, &examples, &rivals, smoothing)
    });
    progress.step();
    let rows = || rows.chunks(width + 1);
    Head {
        weights: rows()
            .flat_map(|row| row.iter().zip(scales).map(|(weight, scale)| weight * scale))
            .collect(),
        biases: rows().map(|row| row[width]).collect(),
        means,
    }
}

/// The penalised mean log loss of a row of weights for each label, and its gradient.
fn loss(rows: &[f32], examples: &[Example], rivals: &Rivals, smoothing: f32) -> (f32, Vec<f32>) {
    let (width, total) =
        (examples[0].features.len(), examples.iter().map(|e| e.weight).sum::<f32>());
    let of_chunk = |examples: &[Example]| {
        let (mut loss, mut gradient) = (0.0, vec![0.0; rows.len()]);
        for Example { features, label, weight, corpus, .. } in examples {
            let mut errors: Vec<f32> = rows.chunks(width).map(|row| dot(row, features)).collect();
            add_scaled(&mut errors, 1.0, rivals.handicaps(*corpus));
            softmax(&mut errors);
            for (error, target) in errors.iter_mut().zip(rivals.targets(*corpus, *label, smoothing))
            {
                loss -= weight * target * error.max(1e-30).ln();
                *error -= target;
            }
            for (row, error) in gradient.chunks_mut(width).zip(errors) {
                // Smaller errors change nothing, and would soon be slow denormal numbers.
                if error.abs() > 1e-6 {
                    add_scaled(row, weight * error, features);
                }
            }
        }
        (loss, gradient)
    };
    let mut loss = 0.5 * PENALTY * dot(rows, rows);
    let mut gradient: Vec<f32> = rows.iter().map(|weight| PENALTY * weight).collect();
    for (own_loss, own_gradient) in examples.par_chunks(CHUNK).map(of_chunk).collect::<Vec<_>>() {
        loss += own_loss / total;
        add_scaled(&mut gradient, total.recip(), &own_gradient);
    }
    (loss, gradient)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Silent;
    use crate::examples::synthetic;

    /// One example in five has the wrong signal, so the right answer is a probability of 0.8.
    #[test]
    fn the_head_finds_the_odds_whatever_the_features_scale() {
        let mut examples =
            synthetic(4000, 2, 3, 0, |label, values| values[0] = 500.0 + 40.0 * label as f32);
        examples.iter_mut().step_by(5).for_each(|example| example.label ^= 1);
        let head = train(&examples, 2, &Silent);
        for (signal, known) in [(500.0, 0.8), (540.0, 0.2)] {
            let ours = head.probabilities(&[signal, 0.0, 0.0])[0];
            assert!((ours - known).abs() < 0.01, "{ours} against {known}");
        }
    }

    #[test]
    fn a_label_that_a_corpus_lacks_is_not_ruled_out_there() {
        let of_corpus = |corpus: usize, labels| {
            let mut examples = synthetic(900, labels, 4, 0, |label, values| {
                values[label] += 2.0;
                values[3] = corpus as f32;
            });
            examples.iter_mut().for_each(|example| example.corpus = corpus);
            examples
        };
        let head = train(&[of_corpus(0, 3), of_corpus(1, 2)].concat(), 3, &Silent);
        let [first, second] =
            [0.0, 1.0].map(|corpus| head.probabilities(&[1.0, 1.0, 1.0, corpus])[2]);
        assert!(second > 0.3 * first, "{first} and {second}");
    }
}
