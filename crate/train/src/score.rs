//! Scores answers against the truth.

use undertone_core::vector::argmax;

/// Equal bands of top probability, for the expected calibration error.
const CALIBRATION_BINS: usize = 10;

/// What was made of one clip. With no answer it counts as wrong.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub label: usize,
    pub answer: Option<Answer>,
}

#[derive(Clone, Copy, Debug)]
pub struct Answer {
    pub label: usize,
    pub probability: f32,
    pub confident: bool,
}

impl Answer {
    /// From a rule that gives no probabilities.
    pub fn certain(label: usize) -> Self {
        Self { label, probability: 1.0, confident: true }
    }

    pub fn of(probabilities: &[f32], confident: bool) -> Self {
        let label = argmax(probabilities);
        Self { label, probability: probabilities[label], confident }
    }
}

/// All shares are from 0 to 1. Means over labels take those that have clips.
#[derive(Clone, Debug)]
pub struct Score {
    pub clips: usize,
    pub accuracy: f64,
    /// The mean of the labels' recalls.
    pub ua: f64,
    pub macro_f1: f64,
    /// Over the clips that got an answer.
    pub ece: f64,
    pub confident_share: f64,
    pub confident_accuracy: Option<f64>,
    pub recalls: Vec<Option<f64>>,
    /// A row for each true label; a column for each answer, and a last one for no answer.
    pub confusion: Vec<Vec<usize>>,
}

fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

impl Score {
    pub fn of(outcomes: &[Outcome], labels: usize) -> Self {
        let mut confusion = vec![vec![0; labels + 1]; labels];
        let mut overconfidence = [0.0; CALIBRATION_BINS];
        let (mut answered, mut confident, mut confident_right) = (0, 0, 0);
        for Outcome { label, answer } in outcomes {
            confusion[*label][answer.map_or(labels, |answer| answer.label)] += 1;
            let Some(answer) = answer else { continue };
            let right = answer.label == *label;
            let bin =
                ((answer.probability * CALIBRATION_BINS as f32) as usize).min(CALIBRATION_BINS - 1);
            overconfidence[bin] += f64::from(answer.probability) - f64::from(u8::from(right));
            answered += 1;
            confident += usize::from(answer.confident);
            confident_right += usize::from(answer.confident && right);
        }
        let truly = |label: usize| confusion[label].iter().sum::<usize>();
        let called = |label: usize| confusion.iter().map(|row| row[label]).sum::<usize>();
        let present: Vec<usize> = (0..labels).filter(|&label| truly(label) > 0).collect();
        let mean = |of: &dyn Fn(usize) -> Option<f64>| {
            present.iter().filter_map(|&label| of(label)).sum::<f64>() / present.len().max(1) as f64
        };
        let recall = |label: usize| share(confusion[label][label], truly(label));
        Self {
            clips: outcomes.len(),
            accuracy: share((0..labels).map(|label| confusion[label][label]).sum(), outcomes.len())
                .unwrap_or(0.0),
            ua: mean(&recall),
            macro_f1: mean(&|label| {
                share(2 * confusion[label][label], truly(label) + called(label))
            }),
            ece: overconfidence.iter().map(|gap: &f64| gap.abs()).sum::<f64>()
                / f64::from(answered.max(1)),
            confident_share: share(confident, outcomes.len()).unwrap_or(0.0),
            confident_accuracy: share(confident_right, confident),
            recalls: (0..labels).map(recall).collect(),
            confusion,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_a_case_worked_by_hand() {
        let outcome = |label, answer: Option<(usize, f32)>| Outcome {
            label,
            answer: answer.map(|(label, probability)| Answer {
                label,
                probability,
                confident: probability > 0.8,
            }),
        };
        let outcomes = [
            outcome(0, Some((0, 0.95))),
            outcome(0, Some((0, 0.55))),
            outcome(0, Some((1, 0.95))),
            outcome(0, None),
            outcome(1, Some((1, 0.55))),
        ];
        let score = Score::of(&outcomes, 3);
        assert_eq!(score.confusion, [[2, 1, 0, 1], [0, 1, 0, 0], [0, 0, 0, 0]]);
        assert_eq!(score.recalls, [Some(0.5), Some(1.0), None]);
        let ours = [
            score.accuracy,
            score.ua,
            score.macro_f1,
            score.ece,
            score.confident_share,
            score.confident_accuracy.unwrap(),
        ];
        for (ours, known) in ours.iter().zip([0.6, 0.75, 2.0 / 3.0, 0.45, 0.4, 0.5]) {
            assert!((ours - known).abs() < 1e-6, "{ours} against {known}");
        }
    }
}
