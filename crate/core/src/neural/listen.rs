//! Encodes each block of a stretch once, and pools the blocks under a window into its features.

use super::encoder::{Activations, Context};
use super::{
    EPSILON, Encoder, FEATURES, HIDDEN, HIDDEN_VALUES, LogMel, STREAM_VALUES, Segment, WIDTH,
};
use crate::road::WINDOW_FRAMES;
use crate::vector::{add_scaled, larger};
use crate::{Block, Extractor, Window};
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

impl Encoder {
    pub fn extractor(self: Arc<Self>) -> Box<dyn Extractor> {
        Box::new(Listening {
            encoder: self,
            log_mel: LogMel::default(),
            heard_to: None,
            segment: Default::default(),
            blocks: VecDeque::new(),
        })
    }
}

struct Listening {
    encoder: Arc<Encoder>,
    log_mel: LogMel,
    /// The stretch, and the frame up to which it is encoded.
    heard_to: Option<(u64, u64)>,
    segment: (Segment, Context),
    blocks: VecDeque<BlockSums>,
}

/// Sums over a block's tokens, laid out as the features are, with squares where deviations will be.
struct BlockSums {
    frames: Range<u64>,
    tokens: usize,
    sums: Vec<f32>,
}

impl BlockSums {
    fn of(block: &Block, activations: &Activations, tokens: Range<usize>) -> Self {
        let mut sums = vec![0.0; FEATURES];
        let (stream, rest) = sums.split_at_mut(STREAM_VALUES);
        let (hidden, squares) = rest.split_at_mut(HIDDEN_VALUES);
        for token in tokens.clone() {
            for ((sums, squares), values) in
                stream.chunks_mut(WIDTH).zip(squares.chunks_mut(WIDTH)).zip(&activations.stream)
            {
                let values = &values[token * WIDTH..][..WIDTH];
                add_scaled(sums, 1.0, values);
                squares.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * value);
            }
            for (sums, values) in hidden.chunks_mut(HIDDEN).zip(&activations.hidden) {
                add_scaled(sums, 1.0, &values[token * HIDDEN..][..HIDDEN]);
            }
        }
        Self { frames: block.frames.clone(), tokens: tokens.len(), sums }
    }
}

impl Listening {
    fn catch_up(&mut self, window: &Window) {
        let (stretch, blocks) = (window.stretch, window.stretch.blocks());
        let known =
            blocks.iter().position(|block| self.heard_to == Some((stretch.id(), block.frames.end)));
        if known.is_none() {
            self.segment = Default::default();
            self.blocks.clear();
        }
        let mut waiting = &blocks[known.map_or(0, |last| last + 1)..];
        while !waiting.is_empty() {
            if self.segment.0.is_full() {
                self.segment = Default::default();
            }
            // Blocks that wait together are encoded together: the same result, in larger products.
            let (segment, context) = &mut self.segment;
            let (old_blocks, old_tokens) =
                (segment.block_ends.len(), segment.block_ends.last().copied().unwrap_or(0));
            let mut batch = Vec::new();
            while !segment.is_full()
                && let Some(block) = waiting.split_off_first()
            {
                segment.push(&mut self.log_mel, stretch, block);
                batch.push(block);
            }
            let activations = self.encoder.encode_new(segment, context);
            let mut start = 0;
            for (block, end) in batch.into_iter().zip(&segment.block_ends[old_blocks..]) {
                self.blocks.push_back(BlockSums::of(block, &activations, start..end - old_tokens));
                start = end - old_tokens;
            }
        }
        self.heard_to = Some((stretch.id(), window.range().end));
    }

    /// `weight` is that of the block that ends at a frame.
    fn pool(&self, window: &Window, weight: impl Fn(u64) -> f32) -> Vec<f32> {
        let start = window.range().start;
        let (mut features, mut tokens) = (vec![0.0; FEATURES], 0.0);
        for BlockSums { frames, tokens: count, sums } in &self.blocks {
            let inside =
                (frames.end - frames.start.max(start)) as f32 / (frames.end - frames.start) as f32;
            let share = inside * weight(frames.end);
            add_scaled(&mut features, share, sums);
            tokens += share * *count as f32;
        }
        features.iter_mut().for_each(|sum| *sum /= tokens);
        let (means, squares) = features.split_at_mut(STREAM_VALUES + HIDDEN_VALUES);
        for (square, mean) in squares.iter_mut().zip(means) {
            *square = (larger(0.0, *square - *mean * *mean) + EPSILON).sqrt();
        }
        features
    }
}

impl Extractor for Listening {
    fn features(&mut self, window: &Window) -> Vec<f32> {
        self.catch_up(window);
        self.blocks.retain(|block| block.frames.end > window.range().start);
        self.pool(window, |_| 1.0)
    }

    fn latest(&self, window: &Window) -> Option<Vec<f32>> {
        let end = window.range().end;
        Some(self.pool(window, |block_end| 1.0 - (end - block_end) as f32 / WINDOW_FRAMES as f32))
    }
}
