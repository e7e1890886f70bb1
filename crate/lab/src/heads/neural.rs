//! The neural model's heads. Each is cached on its own, so a changed setting fits only those that
//! read it.

use super::options::{COPY_WEIGHT, NeuralOptions};
use super::task::{Streams, Task};
use crate::encoder::EncoderFile;
use anyhow::Result;
use undertone_core::encode_part;
use undertone_core::neural::{Head, RelativeHead, StreamHeads};
use undertone_train::examples::draw;
use undertone_train::neural::relative::CalmClips;
use undertone_train::{Draw, Example, neural, random};

/// How much a clip's copies count together to the actors' head.
const ACTED_COPY_WEIGHT: f32 = 1.0;

/// The encoder and the general head. Then, as far as the task and the clips allow, the relative
/// head, the stream's heads and the actors' head.
pub fn parts(task: Task, encoder: &EncoderFile) -> Result<Vec<Vec<u8>>> {
    let NeuralOptions { penalty, acted_penalty, copy_weight, .. } = task.options.neural;
    let general = classifier(task, penalty, copy_weight)?;
    let mut parts = vec![encoder.part.to_vec(), encode_part(&general)];

    let Some(calm_label) = task.calm_label else { return Ok(parts) };
    let originals = task.rows.iter().copied().filter(|&row| task.copies[row].is_original());
    let as_recorded = Task { rows: &Vec::from_iter(originals), ..task };
    let pooled = |&row: &usize| task.table.clips[row].examples(&task.copies[row], 1.0);
    let calm = CalmClips::of(as_recorded.rows.iter().flat_map(pooled), calm_label, task.run.seed);
    let Some(relative) = relative(task, &calm)? else { return Ok(parts) };
    parts.push(encode_part(&relative));

    let Some(Streams { words, acted_rows }) = task.streams else { return Ok(parts) };
    let Some(familiarity) = familiarity(as_recorded, &calm)? else { return Ok(parts) };
    parts.push(encode_part(&StreamHeads { familiarity, words: words.clone() }));
    let acted = classifier(Task { rows: acted_rows, ..task }, acted_penalty, ACTED_COPY_WEIGHT)?;
    parts.push(encode_part(&acted));
    Ok(parts)
}

fn classifier(task: Task, penalty: f32, copy_weight: f32) -> Result<Head> {
    task.memo(("classifier", penalty, copy_weight, task.options.neural.max_examples), || {
        Ok(neural::train(&drawn(task, copy_weight), task.labels, penalty, task.run.progress))
    })
}

fn relative(task: Task, calm: &CalmClips) -> Result<Option<RelativeHead>> {
    let NeuralOptions { relative_penalty: penalty, max_examples, .. } = task.options.neural;
    task.memo(("relative", penalty, max_examples), || {
        let examples = drawn(task, COPY_WEIGHT);
        Ok(neural::relative::train(&examples, calm, task.labels, penalty, task.run.progress))
    })
}

fn familiarity(task: Task, calm: &CalmClips) -> Result<Option<Head>> {
    task.memo("familiarity", || {
        Ok(neural::familiarity::train(&task.examples(0.0), calm, task.run.progress))
    })
}

fn drawn(task: Task, copy_weight: f32) -> Vec<Example> {
    let random = &mut random(task.run.seed, Draw::HeadExamples, &[]);
    draw(&task.balanced_examples(copy_weight), task.options.neural.max_examples, random)
}
