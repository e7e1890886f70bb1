//! Linear layers in whole numbers, which take most of the network's time.
//!
//! The weights are bytes already. Each token is rounded to 14 to 16 bits, so that one SIMD instruction
//! multiplies and adds eight pairs. The sums are exact, and so the same on every target.

use super::Weights;
use bytemuck::cast;
use std::array::from_fn;
use wide::{f32x4, i16x8, i32x4};

/// Added to a small number, this leaves it rounded in the low bits of the sum.
const ROUNDER: f32 = 12_582_912.0;
/// The outputs and the tokens that are summed together, in eight of the sixteen SIMD registers.
const PANEL: usize = 8;
const TOKENS: usize = 4;

/// Two neighbouring inputs' weights, for each output of a panel.
type Pairs = [i16x8; PANEL / 4];

pub struct Linear {
    /// Panel by panel.
    weights: Vec<Pairs>,
    steps: Vec<f32>,
    bias: Vec<f32>,
    inputs: usize,
}

impl Linear {
    /// `inputs` is a multiple of 8, and `outputs` of [`PANEL`].
    pub fn load(weights: &Weights, name: &str, inputs: usize, outputs: usize) -> Option<Self> {
        let (steps, bytes) = weights.matrix(&format!("{name}.weight"), outputs, inputs)?;
        let mut packed = Vec::with_capacity(bytes.len() / (2 * PANEL));
        for rows in bytes.chunks(PANEL * inputs) {
            packed.extend((0..inputs).step_by(2).map(|input| -> Pairs {
                cast::<[i16; 2 * PANEL], _>(from_fn(|i| {
                    rows[i / 2 * inputs + input + i % 2].into()
                }))
            }));
        }
        let bias = weights.vector(&format!("{name}.bias"), outputs);
        Some(Self {
            weights: packed,
            steps: steps.to_vec(),
            bias: bias.unwrap_or_else(|| vec![0.0; outputs]),
            inputs,
        })
    }

    pub fn apply(&self, input: &[f32]) -> Vec<f32> {
        self.convolve(input, self.inputs)
    }

    /// Applies it to tokens that start every `stride` values, and may overlap.
    pub fn convolve(&self, input: &[f32], stride: usize) -> Vec<f32> {
        let (outputs, pairs) = (self.steps.len(), self.inputs / 2);
        let tokens = input.windows(self.inputs).step_by(stride);
        let mut rounded = vec![0; tokens.len() * pairs];
        let scales: Vec<f32> =
            tokens.zip(rounded.chunks_mut(pairs)).map(|(token, into)| round(token, into)).collect();
        let mut output = vec![0.0; scales.len() * outputs];
        for (panel, weights) in self.weights.chunks(pairs).enumerate() {
            let of_panel = |values: &[f32]| -> [f32x4; PANEL / 4] {
                cast(values.as_chunks::<PANEL>().0[panel])
            };
            let (steps, bias) = (of_panel(&self.steps), of_panel(&self.bias));
            let mut store = |token: usize, sums: [i32x4; PANEL / 4]| {
                let values: [f32x4; PANEL / 4] =
                    from_fn(|i| f32x4::from_i32x4(sums[i]) * steps[i] * scales[token] + bias[i]);
                output[token * outputs..].as_chunks_mut::<PANEL>().0[panel] = cast(values);
            };
            let whole = scales.len() / TOKENS * TOKENS;
            for first in (0..whole).step_by(TOKENS) {
                let sums = multiply::<TOKENS>(&rounded[first * pairs..], weights);
                (first..).zip(sums).for_each(|(token, sums)| store(token, sums));
            }
            for token in whole..scales.len() {
                store(token, multiply::<1>(&rounded[token * pairs..], weights)[0]);
            }
        }
        output
    }
}

/// Rounds a token into pairs of 16-bit numbers, and gives the size of their unit.
fn round(token: &[f32], pairs: &mut [i32]) -> f32 {
    // As large as lets the token's products with bytes sum within an `i32`.
    let largest = (i32::MAX as usize / (128 * token.len())).min(i16::MAX as usize);
    // The bits of a number without its sign compare as its size does.
    let top = token.iter().fold(0, |top, value| top.max(value.abs().to_bits() as i32));
    let unit = f32::from_bits(top as u32).max(1e-20) / largest as f32;
    let per_unit = unit.recip();
    for (rounded, value) in bytemuck::cast_slice_mut::<_, i16>(pairs).iter_mut().zip(token) {
        *rounded = (value * per_unit + ROUNDER).to_bits() as i16;
    }
    unit
}

/// The sums of the first `N` tokens with one panel.
#[multiversion::multiversion(targets("x86_64+avx2"))]
#[inline(never)]
fn multiply<const N: usize>(tokens: &[i32], weights: &[Pairs]) -> [[i32x4; PANEL / 4]; N] {
    let tokens: [&[i32]; N] = from_fn(|token| &tokens[token * weights.len()..][..weights.len()]);
    let mut sums = [[i32x4::ZERO; PANEL / 4]; N];
    for (index, weights) in weights.iter().enumerate() {
        for (sums, token) in sums.iter_mut().zip(tokens) {
            let pair: i16x8 = cast(i32x4::splat(token[index]));
            sums.iter_mut().zip(weights).for_each(|(sum, weights)| *sum += pair.dot(*weights));
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_signals::noise;
    use crate::vector::dot;

    fn linear(rows: &[Vec<f32>]) -> Linear {
        let mut weights = Weights::default();
        weights.insert_matrix("w.weight", rows);
        weights.insert_vector("w.bias", vec![0.5; rows.len()]);
        Linear::load(&weights, "w", rows[0].len(), rows.len()).unwrap()
    }

    #[test]
    fn any_number_of_overlapping_tokens_gives_the_plain_products() {
        // Each row has a 127, so rounding it to bytes loses nothing.
        let row =
            |values: &[f32]| values[1..].iter().map(|own| own.round()).chain([127.0]).collect();
        let rows: Vec<Vec<f32>> = noise(100.0, 1.0).chunks(24).take(16).map(row).collect();
        for tokens in 1..=9 {
            let input = &noise(1.0, 1.0)[500..][..16 + 8 * tokens];
            let products = |token| rows.iter().map(move |row| dot(row, token) + 0.5);
            let known: Vec<f32> = input.windows(24).step_by(8).flat_map(products).collect();
            let ours = linear(&rows).convolve(input, 8);
            assert_eq!(ours.len(), 16 * tokens);
            assert!(ours.iter().zip(known).all(|(ours, known)| (ours - known).abs() < 0.05));
        }
    }

    #[test]
    fn the_largest_sum_does_not_overflow() {
        let width = crate::neural::HIDDEN;
        let sums = linear(&vec![vec![-1.0; width]; 8]).apply(&vec![-2.0; width]);
        assert!((sums[0] - 3072.5).abs() < 0.01, "{}", sums[0]);
    }
}
