//! Whisper's two convolutions and first layers, with block-causal attention over cached context.

use super::linear::Linear;
use super::operators::{LayerNorm, attend, gelu};
use super::{HIDDEN, LAYERS, MEL_BANDS, Segment, WIDTH, Weights};
use crate::vector::add_scaled;
use std::ops::Range;
use std::sync::OnceLock;

/// More than a segment can hold.
const MAX_TOKENS: usize = 256;

/// Whisper's sinusoids, for the tokens from the start of a segment.
pub fn positions(tokens: Range<usize>) -> &'static [f32] {
    static TABLE: OnceLock<Vec<f32>> = OnceLock::new();
    let value = |index: usize| {
        let (token, place, half) = (index / WIDTH, index % WIDTH, WIDTH / 2);
        let angle = token as f64 * 1e-4f64.powf((place % half) as f64 / (half - 1) as f64);
        (if place < half { angle.sin() } else { angle.cos() }) as f32
    };
    &TABLE.get_or_init(|| (0..MAX_TOKENS * WIDTH).map(value).collect())
        [tokens.start * WIDTH..tokens.end * WIDTH]
}

pub struct Encoder {
    convolutions: [Linear; 2],
    layers: Vec<Layer>,
}

struct Layer {
    attention_norm: LayerNorm,
    query: Linear,
    key: Linear,
    value: Linear,
    attention_out: Linear,
    feed_forward_norm: LayerNorm,
    widen: Linear,
    narrow: Linear,
}

/// What a segment's later blocks need of its earlier ones.
#[derive(Default)]
pub(super) struct Context {
    tokens: usize,
    keys_and_values: [(Vec<f32>, Vec<f32>); LAYERS],
}

/// What the network computed for some tokens.
#[derive(Default)]
pub struct Activations {
    /// The tokens before the first layer and after each, [`WIDTH`] values to a token.
    pub stream: Vec<Vec<f32>>,
    /// Each layer's hidden units, [`HIDDEN`] to a token.
    pub hidden: Vec<Vec<f32>>,
}

impl Encoder {
    /// From a pack's part.
    pub fn from_part(part: &[u8]) -> Option<Self> {
        Self::load(&crate::model::decode_part(part)?)
    }

    /// `None` if a tensor is missing or has the wrong shape.
    pub fn load(weights: &Weights) -> Option<Self> {
        let layer = |index: usize| {
            let linear = |name: &str, inputs, outputs| {
                Linear::load(weights, &format!("layers.{index}.{name}"), inputs, outputs)
            };
            let norm = |name: &str| LayerNorm::load(weights, &format!("layers.{index}.{name}"));
            Some(Layer {
                attention_norm: norm("self_attn_layer_norm")?,
                query: linear("self_attn.q_proj", WIDTH, WIDTH)?,
                key: linear("self_attn.k_proj", WIDTH, WIDTH)?,
                value: linear("self_attn.v_proj", WIDTH, WIDTH)?,
                attention_out: linear("self_attn.out_proj", WIDTH, WIDTH)?,
                feed_forward_norm: norm("final_layer_norm")?,
                widen: linear("fc1", WIDTH, HIDDEN)?,
                narrow: linear("fc2", HIDDEN, WIDTH)?,
            })
        };
        Some(Self {
            convolutions: [
                Linear::load(weights, "conv1", 3 * MEL_BANDS, WIDTH)?,
                Linear::load(weights, "conv2", 3 * WIDTH, WIDTH)?,
            ],
            layers: (0..LAYERS).map(layer).collect::<Option<_>>()?,
        })
    }

    /// Encodes a whole segment at once.
    pub fn encode(&self, segment: &Segment) -> Activations {
        self.encode_new(segment, &mut Context::default())
    }

    /// Encodes the tokens that `context` has not seen yet, and adds them to it.
    pub(super) fn encode_new(&self, segment: &Segment, context: &mut Context) -> Activations {
        let new = context.tokens..segment.block_ends.last().copied().unwrap_or(0);
        let mut activations = Activations::default();
        if new.is_empty() {
            return activations;
        }
        context.tokens = new.end;
        let mut tokens = self.embed(&segment.frames, new.clone());
        for (layer, (keys, values)) in self.layers.iter().zip(&mut context.keys_and_values) {
            activations.stream.push(tokens.clone());
            let normalised = layer.attention_norm.apply(&tokens);
            keys.extend(layer.key.apply(&normalised));
            values.extend(layer.value.apply(&normalised));
            let mut queries = layer.query.apply(&normalised);
            let mut start = new.start;
            for &end in &segment.block_ends {
                if end > start {
                    attend(
                        &mut queries[(start - new.start) * WIDTH..(end - new.start) * WIDTH],
                        &keys[..end * WIDTH],
                        &values[..end * WIDTH],
                    );
                    start = end;
                }
            }
            add_scaled(&mut tokens, 1.0, &layer.attention_out.apply(&queries));
            let hidden = gelu(layer.widen.apply(&layer.feed_forward_norm.apply(&tokens)));
            add_scaled(&mut tokens, 1.0, &layer.narrow.apply(&hidden));
            activations.hidden.push(hidden);
        }
        activations.stream.push(tokens);
        activations
    }

    /// Both convolutions have three taps, with zeros before the start; the second halves the rate.
    fn embed(&self, frames: &[f32], tokens: Range<usize>) -> Vec<f32> {
        let opening = tokens.start == 0;
        let padded = |values: &[f32], width: usize| {
            [&vec![0.0; if opening { width } else { 0 }], values].concat()
        };
        let frames = &frames
            [(2 * tokens.start).saturating_sub(2) * MEL_BANDS..(2 * tokens.end + 1) * MEL_BANDS];
        let first = gelu(self.convolutions[0].convolve(&padded(frames, MEL_BANDS), MEL_BANDS));
        let mut embedded = gelu(self.convolutions[1].convolve(&padded(&first, WIDTH), 2 * WIDTH));
        add_scaled(&mut embedded, 1.0, positions(tokens));
        embedded
    }
}
