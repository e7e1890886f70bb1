//! The neural model's front: an encoder that is Whisper's, fine-tuned from it, or taken from a pack.

mod adam;
mod fine_tune;
mod gelu;
mod graph;
mod lessons;
#[cfg(test)]
mod tests;
mod whisper;

pub use whisper::Whisper;

use crate::cache;
use crate::features::{Take, describe, examples};
use crate::recipe::Front;
use crate::training;
use anyhow::{Context, Result, ensure};
use rand::seq::IndexedRandom;
use std::sync::Arc;
use undertone_core::neural::Encoder;
use undertone_core::{Extractor, encode_part};
use undertone_train::examples::balance;
use undertone_train::{Example, Progress, random};

/// An encoder that only answers for held-out voices gets this share of the steps.
const HOLD_OUT_STEPS_SHARE: f32 = 0.2;

/// The most takes that the head for fine-tuning is fitted to.
const FIRST_HEAD_TAKES: usize = 6000;

#[derive(Clone, Default)]
pub struct Options {
    /// The encoder part of another pack, which the new one then shares.
    pub encoder: Option<Arc<[u8]>>,
    /// Where any other encoder starts from. With none, `encoder` answers for held-out voices too.
    pub whisper: Option<Whisper>,
    /// Of fine-tuning from `whisper`.
    pub steps: usize,
}

pub struct NeuralFront {
    part: Vec<u8>,
    encoder: Arc<Encoder>,
}

impl NeuralFront {
    pub fn learn(
        takes: &[Take],
        options: &training::Options,
        progress: &dyn Progress,
    ) -> Result<Self> {
        match &options.neural.encoder {
            Some(part) => Self::of_part(part.to_vec()),
            None => Self::from_whisper(takes, options.neural.steps, options, progress),
        }
    }

    /// An encoder that has heard nothing but `takes`; `None` if the pack's own will do.
    pub fn learn_again(
        takes: &[Take],
        options: &training::Options,
        progress: &dyn Progress,
    ) -> Result<Option<Self>> {
        let Options { encoder, whisper, steps } = &options.neural;
        let needed = whisper.is_some() && (*steps > 0 || encoder.is_some());
        let steps = (*steps as f32 * HOLD_OUT_STEPS_SHARE).ceil() as usize;
        needed.then(|| Self::from_whisper(takes, steps, options, progress)).transpose()
    }

    fn from_whisper(
        takes: &[Take],
        steps: usize,
        options: &training::Options,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let whisper = options.neural.whisper.clone().unwrap_or_default();
        let tensors = whisper.tensors(options.cache.as_deref())?;
        let start = Self::of_part(encode_part(&whisper.quantise(&tensors)?))?;
        if steps == 0 {
            return Ok(start);
        }
        let (cache, seed) = (options.cache.as_deref(), options.seed);
        let drawn: Vec<Take> =
            takes.choose_multiple(&mut random(seed, &[19]), FIRST_HEAD_TAKES).copied().collect();
        let mut examples =
            examples(drawn.iter().zip(&describe(&drawn, &[&start], cache, progress)?[0]));
        ensure!(!examples.is_empty(), "no speech was found in the clips");
        balance(&mut examples);
        let labels = 1 + takes.iter().map(|take| take.recording.label).max().unwrap_or(0);
        let head = undertone_train::neural::train(&examples, labels, progress);

        let lessons =
            takes.iter().map(|take| Ok((take.key()?, take.recording.label, take.recording.corpus)));
        let run = cache::key(&(
            fine_tune::VERSION,
            &start.part,
            &head,
            lessons.collect::<Result<Vec<_>>>()?,
            steps,
            seed,
        ));
        let checkpoint = cache.map(|folder| cache::checkpoint(folder, run)).transpose()?;
        let tensors = fine_tune::fine_tune(
            tensors,
            &head,
            takes,
            steps,
            seed,
            checkpoint.as_deref(),
            progress,
        )?;
        Self::of_part(encode_part(&whisper.quantise(&tensors)?))
    }

    fn of_part(part: Vec<u8>) -> Result<Self> {
        let encoder = Encoder::from_part(&part).context("the encoder cannot be read")?;
        Ok(Self { encoder: Arc::new(encoder), part })
    }
}

impl Front for NeuralFront {
    fn identity(&self) -> Vec<u8> {
        self.part.clone()
    }

    fn extractor(&self) -> Box<dyn Extractor> {
        self.encoder.clone().extractor()
    }

    fn fit(&self, examples: &[Example], labels: usize, progress: &dyn Progress) -> Vec<Vec<u8>> {
        vec![
            self.part.clone(),
            encode_part(&undertone_train::neural::train(examples, labels, progress)),
        ]
    }
}
