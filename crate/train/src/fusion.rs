//! Fits how models are combined, and when they are confident, to their answers on held-out voices.

use crate::examples::balancing_factors;
use nalgebra::{DMatrix, DVector};
use undertone_core::vector::argmax;
use undertone_core::{Blend, ModelName, blend, log_probabilities};

/// The share of confident readings that are right, on the held-out voices.
const CONFIDENT_ACCURACY: f32 = 0.8;
/// However good a model is on held-out voices, less than even odds is not confidence.
const LEAST_CONFIDENT: f32 = 0.5;
/// A weight above zero keeps a lone model's order of labels, even if it did no better than chance.
const WEIGHTS: (f32, f32) = (0.01, 4.0);
const NEWTON_SWEEPS: usize = 12;

/// What models that never heard a voice made of it.
pub struct HeldOut {
    pub label: usize,
    pub corpus: usize,
    /// Each model's probabilities.
    pub answers: Vec<Vec<f32>>,
}

/// A blend for every subset of `models`.
pub fn fit_blends(models: &[ModelName], cases: &[HeldOut]) -> Vec<Blend> {
    let importance = balancing_factors(
        &cases.iter().map(|case| (case.label, case.corpus, 1.0)).collect::<Vec<_>>(),
    );
    let fit_subset = |subset: usize| {
        let members: Vec<usize> =
            (0..models.len()).filter(|model| subset & 1 << model != 0).collect();
        let case = |(case, &importance): (&HeldOut, _)| Case {
            logs: members.iter().map(|&model| log_probabilities(&case.answers[model])).collect(),
            label: case.label,
            importance,
        };
        let cases: Vec<Case> = cases.iter().zip(&importance).map(case).collect();
        let weights = fit_weights(&cases, members.len());
        Blend {
            confident_above: fit_threshold(&cases, &weights),
            weights: members.iter().map(|&model| models[model]).zip(weights).collect(),
        }
    };
    (1..1 << models.len()).map(fit_subset).collect()
}

struct Case {
    logs: Vec<Vec<f32>>,
    label: usize,
    importance: f32,
}

impl Case {
    fn blended(&self, weights: &[f32]) -> Vec<f32> {
        blend(self.logs[0].len(), weights.iter().copied().zip(self.logs.iter().map(Vec::as_slice)))
    }
}

/// Minimises the log loss, which is convex in the weights, by Newton's method within their bounds.
fn fit_weights(cases: &[Case], models: usize) -> Vec<f32> {
    let mut weights = vec![WEIGHTS.0; models];
    for _ in 0..NEWTON_SWEEPS {
        let (mut gradient, mut hessian) =
            (DVector::<f32>::zeros(models), DMatrix::<f32>::identity(models, models));
        for case in cases {
            let p = DVector::from_vec(case.blended(&weights));
            let logs = DMatrix::from_fn(models, p.len(), |model, label| case.logs[model][label]);
            let expected = &logs * &p;
            gradient += (&expected - logs.column(case.label)) * case.importance;
            for (logs, p) in logs.column_iter().zip(&p) {
                let off = logs - &expected;
                hessian.ger(case.importance * p, &off, &off, 1.0);
            }
        }
        // The bounded minimum of the quadratic model, one weight at a time.
        let mut step = DVector::<f32>::zeros(models);
        for model in (0..models).cycle().take(100 * models) {
            let slope = gradient[model] + hessian.column(model).dot(&step);
            step[model] = (weights[model] + step[model] - slope / hessian[(model, model)])
                .clamp(WEIGHTS.0, WEIGHTS.1)
                - weights[model];
        }
        weights.iter_mut().zip(&step).for_each(|(weight, step)| *weight += step);
    }
    weights
}

/// The lowest top probability above which [`CONFIDENT_ACCURACY`] holds; 1 if there is none.
fn fit_threshold(cases: &[Case], weights: &[f32]) -> f32 {
    let outcome = |case: &Case| {
        let p = case.blended(weights);
        (p[argmax(&p)], argmax(&p) == case.label, case.importance)
    };
    let mut outcomes: Vec<_> = cases.iter().map(outcome).collect();
    outcomes.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut right, mut all, mut threshold) = (0.0, 0.0, 1.0f32);
    for (top, is_right, importance) in outcomes {
        all += importance;
        right += if is_right { importance } else { 0.0 };
        // Two wrong answers are counted in advance, so that a few lucky ones set no threshold.
        if right >= CONFIDENT_ACCURACY * (all + 2.0) {
            threshold = top;
        }
    }
    threshold.max(LEAST_CONFIDENT)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::Rng;
    use undertone_core::vector::softmax;

    /// Labels are drawn from known odds. One model gives those odds squared, the other gives noise.
    fn cases() -> Vec<Case> {
        let mut random = crate::random(0, &[]);
        let case = |_| {
            let [score, noise] = [(); 2].map(|()| random.random_range(-2.0..2.0));
            let logs = |score: f32| {
                let mut p = [score, 0.0];
                softmax(&mut p);
                log_probabilities(&p)
            };
            let label = usize::from(random.random::<f32>() > logs(score)[0].exp());
            Case { logs: vec![logs(2.0 * score), logs(noise)], label, importance: 1.0 }
        };
        (0..20_000).map(case).collect()
    }

    #[test]
    fn an_overconfident_model_is_tempered_and_a_useless_one_ignored() {
        let weights = fit_weights(&cases(), 2);
        assert!((weights[0] - 0.5).abs() < 0.03 && weights[1] < 0.04, "{weights:?}");
    }

    /// With scores even over 0 to 2, the mean of the sigmoid above 0.85 (odds of 0.70) is 0.8.
    #[test]
    fn the_threshold_is_where_four_in_five_are_right() {
        assert!((fit_threshold(&cases(), &[0.5, 0.0]) - 0.70).abs() < 0.03);
        assert_eq!(fit_threshold(&cases(), &[0.0, 1.0]), 1.0);
    }
}
