//! The endless supply of freshly varied speech that fine-tuning learns from.

use crate::features::{Take, pooled_windows};
use crate::vary::Variety;
use anyhow::{Result, bail};
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand::seq::IndexedRandom;
use rand::{Rng, RngCore};
use undertone_core::Window;
use undertone_core::neural::{LogMel, MEL_BANDS, Segment};
use undertone_train::Random;
use undertone_train::examples::balancing_factors;

const VARIED_SHARE: f64 = 0.9;
/// SpecAugment (Park et al., 2019): this many runs of bands, each at most this wide, are hidden.
const HIDDEN_RUNS: usize = 2;
const HIDDEN_BANDS: usize = 10;
/// Draws in a row with no speech in them, after which there is none to be had.
const MAX_TRIES: usize = 200;

pub struct Lesson {
    pub segment: Segment,
    pub label: usize,
    pub corpus: usize,
}

pub struct Lessons<'a> {
    takes: Vec<Take<'a>>,
    /// Balances labels and corpora.
    chances: WeightedIndex<f32>,
    variety: Option<&'a Variety>,
}

impl<'a> Lessons<'a> {
    /// The recordings behind `takes`, varied if any of the takes is.
    pub fn new(takes: &[Take<'a>]) -> Result<Self> {
        let variety = takes.iter().find_map(|take| take.variation).map(|(variety, _)| variety);
        let takes: Vec<Take> =
            takes.iter().copied().filter(|take| take.variation.is_none()).collect();
        let items: Vec<_> =
            takes.iter().map(|take| (take.recording.label, take.recording.corpus, 1.0)).collect();
        Ok(Self { chances: WeightedIndex::new(balancing_factors(&items))?, takes, variety })
    }

    pub fn draw(&self, random: &mut Random) -> Result<Lesson> {
        let mut log_mel = LogMel::default();
        for _ in 0..MAX_TRIES {
            let variation = self
                .variety
                .filter(|_| random.random_bool(VARIED_SHARE))
                .map(|variety| (variety, random.next_u64()));
            let take = Take { variation, ..self.takes[self.chances.sample(random)] };
            let windows =
                pooled_windows(&take.samples()?, |window| first_segment(window, &mut log_mel))?;
            if let Ok((_, segment)) = windows.choose_weighted(random, |(weight, _)| *weight) {
                return Ok(Lesson {
                    segment: hide_bands(segment.clone(), random),
                    label: take.recording.label,
                    corpus: take.recording.corpus,
                });
            }
        }
        bail!("no speech was found in the recordings")
    }
}

pub fn first_segment(window: &Window, log_mel: &mut LogMel) -> Segment {
    let mut segment = Segment::default();
    for block in window.stretch.blocks() {
        if !segment.is_full() {
            segment.push(log_mel, window.stretch, block);
        }
    }
    segment
}

fn hide_bands(mut segment: Segment, random: &mut Random) -> Segment {
    for _ in 0..HIDDEN_RUNS {
        let width = random.random_range(0..=HIDDEN_BANDS);
        let first = random.random_range(0..=MEL_BANDS - width);
        // Each frame's own mean over the run keeps the loudness and hides the detail.
        for run in
            segment.frames.chunks_mut(MEL_BANDS).map(|frame| &mut frame[first..first + width])
        {
            run.fill(run.iter().sum::<f32>() / width as f32);
        }
    }
    segment
}
