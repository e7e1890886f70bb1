//! Trains the neural model's head: multinomial logistic regression on the encoder's features.

mod lbfgs;

use crate::examples::moments;
use crate::{Example, Progress};
use rayon::prelude::*;
use undertone_core::neural::Head;
use undertone_core::vector::{add_scaled, dot, softmax};

/// Keeps a unit that hardly ever fires from being blown up to the size of the others.
pub const VARIANCE_FLOOR: f32 = 1e-4;
/// On the squared weights, against the mean log loss, with features scaled to a length of about one.
const PENALTY: f32 = 1e-4;
const MAX_STEPS: usize = 150;
/// Examples summed together. It is fixed, so that the number of cores changes nothing.
const CHUNK: usize = 256;

pub fn train(examples: &[Example], labels: usize, progress: &dyn Progress) -> Head {
    progress.begin("neural: fitting the head", 1);
    let width = examples[0].features.len();
    let (means, variances) = moments(examples.iter(), width);
    let means: Vec<f32> = means.iter().map(|&mean| mean as f32).collect();
    let scale =
        |&variance: &f64| ((variance as f32 + VARIANCE_FLOOR) * width as f32).sqrt().recip();
    let scales: Vec<f32> = variances.iter().map(scale).collect();
    let standardise = |example: &Example| {
        let values = example.features.iter().zip(&means).zip(&scales);
        // The last value carries the bias.
        let features =
            values.map(|((value, mean), scale)| (value - mean) * scale).chain([1.0]).collect();
        Example { features, ..example.clone() }
    };
    let examples: Vec<Example> = examples.par_iter().map(standardise).collect();
    let rows = lbfgs::minimise(labels * (width + 1), MAX_STEPS, |rows| loss(rows, &examples));
    progress.step();
    let rows = || rows.chunks(width + 1);
    Head {
        weights: rows()
            .flat_map(|row| row.iter().zip(&scales).map(|(weight, scale)| weight * scale))
            .collect(),
        biases: rows().map(|row| row[width]).collect(),
        means,
    }
}

/// The penalised mean log loss of a row of weights for each label, and its gradient.
fn loss(rows: &[f32], examples: &[Example]) -> (f32, Vec<f32>) {
    let (width, total) =
        (examples[0].features.len(), examples.iter().map(|e| e.weight).sum::<f32>());
    let of_chunk = |examples: &[Example]| {
        let (mut loss, mut gradient) = (0.0, vec![0.0; rows.len()]);
        for Example { features, label, weight, .. } in examples {
            let mut errors: Vec<f32> = rows.chunks(width).map(|row| dot(row, features)).collect();
            softmax(&mut errors);
            loss -= weight * errors[*label].max(1e-30).ln();
            errors[*label] -= 1.0;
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
