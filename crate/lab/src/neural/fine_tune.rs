//! Fine-tunes the encoder's matrices on varied speech, behind a head that was fitted first and stays
//! fixed. A head that starts from nothing would bend the encoder out of shape (Kumar et al., 2022).

use super::adam::Adam;
use super::graph;
use super::lessons::{Lesson, Lessons};
use super::whisper::Tensors;
use crate::features::Take;
use crate::files::write_whole;
use anyhow::Result;
use candle_core::backprop::GradStore;
use candle_core::{D, Device, Tensor};
use rayon::prelude::*;
use std::path::Path;
use undertone_core::encode_part;
use undertone_core::neural::{FEATURES, Head};
use undertone_train::neural::Rivals;
use undertone_train::{Progress, random};

/// Goes up when the same clips and seed give another encoder, so that old checkpoints are not resumed.
pub const VERSION: u32 = 1;
const CPU: &Device = &Device::Cpu;
/// A step has this many groups of clips. Each group is one graph, on one core.
const GROUPS: usize = 4;
const GROUP_CLIPS: usize = 4;
const PEAK_RATE: f32 = 3e-5;
const WARM_UP_SHARE: f32 = 0.08;
const LABEL_SMOOTHING: f32 = 0.1;
const CHECKPOINT_STEPS: usize = 50;

/// Takes `steps` steps of 16 clips, going on from `checkpoint` if that file exists.
pub fn fine_tune(
    mut tensors: Tensors,
    head: &Head,
    takes: &[Take],
    steps: usize,
    seed: u64,
    checkpoint: Option<&Path>,
    progress: &dyn Progress,
) -> Result<Tensors> {
    let lessons = Lessons::new(takes)?;
    let rivals = Rivals::of(
        takes.iter().map(|take| (take.recording.corpus, take.recording.label)),
        head.biases.len(),
    );
    let mut adam =
        match checkpoint.and_then(|path| postcard::from_bytes(&std::fs::read(path).ok()?).ok()) {
            Some(adam) => adam,
            None => Adam::new(tensors.iter().filter(|(_, tensor)| tensor.rank() == 2))?,
        };
    progress.begin("neural: fine-tuning", steps - adam.steps);
    for step in adam.steps..steps {
        tensors.extend(adam.variables()?);
        let learn = |group: usize| {
            let random = &mut random(seed, &[5, step as u64, group as u64]);
            let lessons: Vec<Lesson> =
                (0..GROUP_CLIPS).map(|_| lessons.draw(random)).collect::<Result<_>>()?;
            let features = graph::features(
                &tensors,
                &lessons.iter().map(|lesson| &lesson.segment).collect::<Vec<_>>(),
            )?;
            Ok(loss(&scores(&features, head)?, &lessons, &rivals)?.backward()?)
        };
        let gradients: Vec<GradStore> =
            (0..GROUPS).into_par_iter().with_max_len(1).map(learn).collect::<Result<_>>()?;
        let done = (step as f32 + 0.5) / steps as f32;
        adam.step(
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
            write_whole(path, &encode_part(&adam))?;
        }
    }
    tensors.extend(adam.variables()?);
    Ok(tensors)
}

fn scores(features: &Tensor, head: &Head) -> Result<Tensor> {
    let centred = features.broadcast_sub(&Tensor::new(&head.means[..], CPU)?)?;
    let weights = Tensor::from_slice(&head.weights, (head.biases.len(), FEATURES), CPU)?;
    Ok(centred.matmul(&weights.t()?)?.broadcast_add(&Tensor::new(&head.biases[..], CPU)?)?)
}

/// Cross-entropy among each clip's rivals.
fn loss(scores: &Tensor, lessons: &[Lesson], rivals: &Rivals) -> Result<Tensor> {
    let (mut handicaps, mut targets) = (Vec::<f32>::new(), Vec::new());
    for lesson in lessons {
        handicaps.extend(rivals.handicaps(lesson.corpus));
        targets.extend(rivals.targets(lesson.corpus, lesson.label, LABEL_SMOOTHING));
    }
    let [handicaps, targets] =
        [handicaps, targets].map(|values| Tensor::from_vec(values, scores.shape(), CPU));
    Ok(candle_nn::ops::log_softmax(&(scores + handicaps?)?, D::Minus1)?
        .mul(&targets?)?
        .sum_all()?
        .neg()?)
}
