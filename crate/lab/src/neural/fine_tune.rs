//! Fine-tunes the encoder's matrices on varied speech, behind a head that is then thrown away.

use super::adam::Adam;
use super::graph;
use super::lessons::{Lesson, Lessons};
use super::whisper::Tensors;
use crate::features::Take;
use crate::files::write_whole;
use anyhow::{Context, Result};
use candle_core::backprop::GradStore;
use candle_core::{D, DType, Device, Tensor};
use rand::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::Path;
use undertone_core::encode_part;
use undertone_core::neural::FEATURES;
use undertone_train::neural::VARIANCE_FLOOR;
use undertone_train::{Progress, Random, random};

/// Goes up when the same clips and seed give another encoder, so that old checkpoints are not resumed.
pub const VERSION: u32 = 1;
const CPU: &Device = &Device::Cpu;
const HEAD: &str = "head";
/// A step has this many groups of clips. Each group is one graph, on one core.
const GROUPS: usize = 4;
const GROUP_CLIPS: usize = 4;
const PEAK_RATE: f32 = 2e-4;
const WARM_UP_SHARE: f32 = 0.08;
const DROPOUT: f32 = 0.3;
const LABEL_SMOOTHING: f32 = 0.1;
/// The features' means and variances follow the encoder as it changes, at these rates a step.
const TRACKING: (f32, f32) = (0.1, 0.02);
const CHECKPOINT_STEPS: usize = 50;

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    adam: Adam,
    means: Vec<f32>,
    variances: Vec<f32>,
}

/// Takes `steps` steps of 16 clips, going on from `checkpoint` if that file exists.
pub fn fine_tune(
    mut tensors: Tensors,
    takes: &[Take],
    steps: usize,
    seed: u64,
    checkpoint: Option<&Path>,
    progress: &dyn Progress,
) -> Result<Tensors> {
    let lessons = Lessons::new(takes)?;
    let taught: BTreeSet<(usize, usize)> =
        takes.iter().map(|take| (take.recording.corpus, take.recording.label)).collect();
    let labels = 1 + taught.iter().map(|(_, label)| label).max().context("there are no clips")?;
    tensors.insert(HEAD.into(), Tensor::zeros((labels, FEATURES), DType::F32, CPU)?);
    let mut state =
        match checkpoint.and_then(|path| postcard::from_bytes(&std::fs::read(path).ok()?).ok()) {
            Some(state) => state,
            None => Checkpoint {
                adam: Adam::new(tensors.iter().filter(|(_, tensor)| tensor.rank() == 2))?,
                means: vec![0.0; FEATURES],
                variances: vec![0.0; FEATURES],
            },
        };

    progress.begin("neural: fine-tuning", steps - state.adam.steps);
    for step in state.adam.steps..steps {
        tensors.extend(state.adam.variables()?);
        let forward = |group: usize| {
            let mut random = random(seed, &[5, step as u64, group as u64]);
            let lessons: Vec<Lesson> =
                (0..GROUP_CLIPS).map(|_| lessons.draw(&mut random)).collect::<Result<_>>()?;
            let features = graph::features(
                &tensors,
                &lessons.iter().map(|lesson| &lesson.segment).collect::<Vec<_>>(),
            )?;
            Ok((features, lessons, random))
        };
        let groups: Vec<(Tensor, Vec<Lesson>, Random)> =
            (0..GROUPS).into_par_iter().with_max_len(1).map(forward).collect::<Result<_>>()?;
        state.track(
            &Tensor::cat(&groups.iter().map(|(features, ..)| features).collect::<Vec<_>>(), 0)?
                .to_vec2()?,
        );

        let backward = |(features, lessons, mut random): (Tensor, Vec<Lesson>, Random)| {
            let scores = state.standardise(&features, &mut random)?.matmul(&tensors[HEAD].t()?)?;
            Ok(loss(&scores, &lessons, &taught)?.backward()?)
        };
        let gradients: Vec<GradStore> =
            groups.into_par_iter().with_max_len(1).map(backward).collect::<Result<_>>()?;
        let done = (step as f32 + 0.5) / steps as f32;
        state.adam.step(
            PEAK_RATE * (done / WARM_UP_SHARE).min((1.0 - done) / (1.0 - WARM_UP_SHARE)),
            |name| {
                let mut parts = gradients
                    .iter()
                    .map(|store| store.get(&tensors[name]).expect("every matrix is in the graph"));
                let first = parts.next().expect("there are groups").clone();
                Ok(parts.try_fold(first, |sum, part| sum + part)?)
            },
        )?;

        progress.step();
        if let Some(path) =
            checkpoint.filter(|_| (step + 1) % CHECKPOINT_STEPS == 0 || step + 1 == steps)
        {
            write_whole(path, &encode_part(&state))?;
        }
    }
    tensors.extend(state.adam.variables()?);
    tensors.remove(HEAD);
    Ok(tensors)
}

impl Checkpoint {
    fn track(&mut self, rows: &[Vec<f32>]) {
        let [mean_rate, variance_rate] =
            [TRACKING.0, TRACKING.1].map(|rate| rate.max(1.0 / (self.adam.steps + 1) as f32));
        for (index, (mean, variance)) in self.means.iter_mut().zip(&mut self.variances).enumerate()
        {
            let average = |term: &dyn Fn(f32) -> f32| {
                rows.iter().map(|row| term(row[index])).sum::<f32>() / rows.len() as f32
            };
            *mean += mean_rate * (average(&|value| value) - *mean);
            *variance += variance_rate * (average(&|value| (value - *mean).powi(2)) - *variance);
        }
    }

    /// With dropout.
    fn standardise(&self, features: &Tensor, random: &mut Random) -> Result<Tensor> {
        let scale = |variance: &f32| {
            if random.random::<f32>() < DROPOUT {
                0.0
            } else {
                (variance + VARIANCE_FLOOR).sqrt().recip() / (1.0 - DROPOUT)
            }
        };
        let scales = self.variances.iter().cycle().take(features.elem_count()).map(scale).collect();
        Ok(features.broadcast_sub(&Tensor::new(&self.means[..], CPU)?)?.mul(&Tensor::from_vec(
            scales,
            features.shape(),
            CPU,
        )?)?)
    }
}

/// Cross-entropy. A label that a clip's corpus lacks is left out of the contest, or the network
/// would learn to rule it out by recognising the corpus. A corpus of one label has no contest without them.
fn loss(scores: &Tensor, lessons: &[Lesson], taught: &BTreeSet<(usize, usize)>) -> Result<Tensor> {
    let labels = scores.dim(1)?;
    let (mut handicaps, mut targets) = (Vec::new(), Vec::new());
    for lesson in lessons {
        let mut rivals: Vec<usize> =
            (0..labels).filter(|&label| taught.contains(&(lesson.corpus, label))).collect();
        if rivals.len() == 1 {
            rivals = (0..labels).collect();
        }
        for label in 0..labels {
            let (handicap, share) = if rivals.contains(&label) {
                (0.0, LABEL_SMOOTHING / rivals.len() as f32)
            } else {
                (-1e4f32, 0.0)
            };
            handicaps.push(handicap);
            targets.push(share + if label == lesson.label { 1.0 - LABEL_SMOOTHING } else { 0.0 });
        }
    }
    let [handicaps, targets] =
        [handicaps, targets].map(|values| Tensor::from_vec(values, scores.shape(), CPU));
    Ok(candle_nn::ops::log_softmax(&(scores + handicaps?)?, D::Minus1)?
        .mul(&targets?)?
        .sum_all()?
        .neg()?)
}
