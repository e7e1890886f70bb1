//! The product of rounded tokens and weights, on the best SIMD instructions that the machine has.
//!
//! A token is a row of 32-bit words, each of which holds two inputs of 16 bits or four of 7. The sums
//! are exact, and so the same with every instruction.

use bytemuck::{Pod, cast, cast_slice, cast_slice_mut};
use std::array::from_fn;
use wide::{i16x8, i32x4};

/// The registers of outputs and the most tokens that are summed together, in eight registers.
const PANEL_REGISTERS: usize = 2;
const TOKENS: usize = 4;
/// The tokens that go through a panel before the next one is read.
const BLOCK_TOKENS: usize = 8 * TOKENS;
/// The outputs in a panel of the widest registers.
pub const OUTPUT_MULTIPLE: usize = 32;
/// The largest input of 7 bits. Instructions for bytes differ between machines on any larger one.
pub const MAX_BYTE: i32 = 127;

pub trait Matrix: Send + Sync {
    /// 2 or 4.
    fn inputs_per_word(&self) -> usize;

    /// `sums` gets a row of outputs for each of the `tokens`.
    fn multiply(&self, tokens: &[i32], sums: &mut [i32]);
}

/// `rows` has `inputs` weights, a multiple of 4, for each of a multiple of [`OUTPUT_MULTIPLE`] outputs.
/// `fit_bytes` says that the inputs will be from 0 to [`MAX_BYTE`].
pub fn pack(rows: &[i8], inputs: usize, fit_bytes: bool) -> Box<dyn Matrix> {
    packers(fit_bytes).next().expect("one runs anywhere")(rows, inputs)
}

type Packer = fn(&[i8], usize) -> Box<dyn Matrix>;

/// Those that this machine can run, the quickest first.
fn packers(#[allow(unused_variables)] fit_bytes: bool) -> impl Iterator<Item = Packer> {
    let all: [(bool, Packer); _] = [
        #[cfg(target_arch = "x86_64")]
        (fit_bytes && is_x86_feature_detected!("avx512bw"), Panels::<x86::__m512i, 4>::boxed),
        #[cfg(target_arch = "x86_64")]
        (fit_bytes && is_x86_feature_detected!("avx2"), Panels::<x86::__m256i, 4>::boxed),
        #[cfg(target_arch = "x86_64")]
        (is_x86_feature_detected!("avx512vnni"), Panels::<x86::__m512i, 2>::boxed),
        #[cfg(target_arch = "x86_64")]
        (is_x86_feature_detected!("avx2"), Panels::<x86::__m256i, 2>::boxed),
        #[cfg(all(target_arch = "wasm32", feature = "relaxed-simd"))]
        (fit_bytes, Panels::<wasm::v128, 4>::boxed),
        (true, Panels::<i32x4, 2>::boxed),
    ];
    all.into_iter().filter_map(|(runs, packer)| runs.then_some(packer))
}

/// A register with 32 bits for each of several outputs, on words of `INPUTS` inputs. The products of
/// bytes gather in both halves of an output's 32 bits, and must be widened before those overflow.
trait Register<const INPUTS: usize>: Pod + Send + Sync {
    /// Adds for each output the product of `word` with its own `weights`.
    fn add_products(self, word: i32, weights: Self) -> Self;

    /// Adds what [`Self::add_products`] has gathered to sums of 32 bits.
    fn add_widened(self, gathered: Self) -> Self;

    /// [`Panels::tiles`], compiled for this register's instructions.
    fn tiles<const N: usize>(panels: &Panels<Self, INPUTS>, words: &[[i32; N]], sums: &mut [i32]);
}

type Panel<R> = [R; PANEL_REGISTERS];

struct Panels<R, const INPUTS: usize> {
    /// Panel by panel, the weights of one word of inputs for each of the panel's outputs.
    weights: Vec<Panel<R>>,
    /// For each panel, the lengths of the runs of words whose products can gather without overflow.
    runs: Vec<Vec<usize>>,
    words: usize,
}

impl<R: Register<INPUTS>, const INPUTS: usize> Panels<R, INPUTS> {
    const OUTPUTS: usize = size_of::<Panel<R>>() / size_of::<i32>();

    fn boxed(rows: &[i8], inputs: usize) -> Box<dyn Matrix> {
        let words = inputs / INPUTS;
        let mut weights = vec![[R::zeroed(); PANEL_REGISTERS]; rows.len() / INPUTS / Self::OUTPUTS];
        let places = cast_slice_mut::<_, i32>(&mut weights);
        for (output, row) in rows.chunks(inputs).enumerate() {
            let first = output / Self::OUTPUTS * Self::OUTPUTS * words + output % Self::OUTPUTS;
            let places = places[first..].iter_mut().step_by(Self::OUTPUTS);
            for (place, word) in places.zip(row.as_chunks::<INPUTS>().0) {
                *place = match word[..] {
                    [low, high] => cast([i16::from(low), i16::from(high)]),
                    _ => bytemuck::pod_read_unaligned(cast_slice(word)),
                };
            }
        }
        let runs = |panel: &[Panel<R>]| match INPUTS {
            2 => vec![words],
            _ => safe_runs(cast_slice(panel), 2 * Self::OUTPUTS),
        };
        Box::new(Self { runs: weights.chunks(words).map(runs).collect(), weights, words })
    }

    /// The sums of tiles of `N` tokens each, whose words lie side by side. A panel goes through every
    /// tile in turn, so that it stays in the nearest cache, and the ends of its runs can be predicted.
    #[inline(always)]
    fn tiles<const N: usize>(&self, tiles: &[[i32; N]], sums: &mut [i32]) {
        let (outputs, zeros) = (self.outputs(), [[R::zeroed(); PANEL_REGISTERS]; N]);
        for (index, (panel, runs)) in self.weights.chunks(self.words).zip(&self.runs).enumerate() {
            for (words, sums) in tiles.chunks(self.words).zip(sums.chunks_mut(N * outputs)) {
                let (mut totals, mut first) = (zeros, 0);
                for &run in runs {
                    let mut gathered = zeros;
                    for (weights, words) in panel[first..][..run].iter().zip(&words[first..][..run])
                    {
                        for (gathered, &word) in gathered.iter_mut().zip(words) {
                            *gathered = from_fn(|at| gathered[at].add_products(word, weights[at]));
                        }
                    }
                    for (totals, gathered) in totals.iter_mut().zip(gathered) {
                        *totals = from_fn(|at| totals[at].add_widened(gathered[at]));
                    }
                    first += run;
                }
                for (token, totals) in totals.iter().enumerate() {
                    sums[token * outputs + index * Self::OUTPUTS..][..Self::OUTPUTS]
                        .copy_from_slice(cast_slice(totals));
                }
            }
        }
    }

    fn outputs(&self) -> usize {
        self.runs.len() * Self::OUTPUTS
    }

    /// There is a multiple of `N` tokens.
    fn multiply_tiles<const N: usize>(&self, tokens: &[i32], sums: &mut [i32]) {
        let mut tiles = Vec::with_capacity(tokens.len() / N);
        for tile in tokens.chunks(N * self.words) {
            let tokens: [&[i32]; N] = from_fn(|token| &tile[token * self.words..][..self.words]);
            tiles.extend((0..self.words).map(|word| tokens.map(|token| token[word])));
        }
        R::tiles(self, &tiles, sums);
    }
}

impl<R: Register<INPUTS>, const INPUTS: usize> Matrix for Panels<R, INPUTS> {
    fn inputs_per_word(&self) -> usize {
        INPUTS
    }

    fn multiply(&self, tokens: &[i32], sums: &mut [i32]) {
        let blocks = sums.chunks_mut(BLOCK_TOKENS * self.outputs());
        for (tokens, sums) in tokens.chunks(BLOCK_TOKENS * self.words).zip(blocks) {
            let count = tokens.len() / self.words;
            let tiled = count - count % TOKENS;
            let (tokens, rest) = tokens.split_at(tiled * self.words);
            let (sums, rest_sums) = sums.split_at_mut(tiled * self.outputs());
            self.multiply_tiles::<TOKENS>(tokens, sums);
            match count % TOKENS {
                1 => self.multiply_tiles::<1>(rest, rest_sums),
                2 => self.multiply_tiles::<2>(rest, rest_sums),
                3 => self.multiply_tiles::<3>(rest, rest_sums),
                _ => {}
            }
        }
    }
}

/// Cuts a panel into runs in which no 16-bit sum can overflow, whatever the inputs. Each word of the
/// panel adds a pair of weights to each of so many `sums`. Small weights make long runs.
fn safe_runs(panel: &[[i8; 2]], sums: usize) -> Vec<usize> {
    const LIMIT: i16 = i16::MAX / MAX_BYTE as i16;
    // How far each sum's weights reach above and below zero.
    let mut reaches = [[0i16; 2 * OUTPUT_MULTIPLE]; 2];
    let mut runs = vec![0];
    for pairs in panel.chunks(sums) {
        loop {
            let (mut furthest, [above, below]) = (0, &mut reaches);
            for ((above, below), pair) in above.iter_mut().zip(below).zip(pairs) {
                let [first, second] = pair.map(i16::from);
                *above += first.max(0) + second.max(0);
                *below -= first.min(0) + second.min(0);
                furthest = furthest.max(*above).max(*below);
            }
            // One pair alone is always within the limit.
            if furthest <= LIMIT {
                break;
            }
            reaches = [[0; _]; 2];
            runs.push(0);
        }
        *runs.last_mut().expect("there is a first") += 1;
    }
    runs
}

/// Gives a register its two operations, and compiles its tiles with a `feature` if it needs one.
macro_rules! register {
    ($register:ty, $inputs:literal, $($feature:literal)?,
     |$sum:ident, $word:ident, $weights:ident| $products:expr,
     |$total:ident, $gathered:ident| $widened:expr) => {
        #[allow(unused_unsafe)]
        impl Register<$inputs> for $register {
            #[inline(always)]
            fn add_products(self, $word: i32, $weights: Self) -> Self {
                let $sum = self;
                // SAFETY: `packers` alone makes panels of this register, once it has found the feature.
                unsafe { $products }
            }

            #[inline(always)]
            fn add_widened(self, $gathered: Self) -> Self {
                let $total = self;
                // SAFETY: as above.
                unsafe { $widened }
            }

            fn tiles<const N: usize>(panels: &Panels<Self, $inputs>, words: &[[i32; N]], sums: &mut [i32]) {
                $(#[target_feature(enable = $feature)])?
                #[inline(never)]
                fn compiled<const N: usize>(
                    panels: &Panels<$register, $inputs>,
                    words: &[[i32; N]],
                    sums: &mut [i32],
                ) {
                    panels.tiles(words, sums)
                }
                // SAFETY: as above.
                unsafe { compiled(panels, words, sums) }
            }
        }
    };
}

register!(i32x4, 2, ,
    |sum, word, weights| sum + cast::<_, i16x8>(Self::splat(word)).dot(cast(weights)),
    |total, gathered| total + gathered);

#[cfg(all(target_arch = "wasm32", feature = "relaxed-simd"))]
mod wasm {
    use super::{Panels, Register};
    pub use std::arch::wasm32::*;

    register!(
        v128,
        4,
        "relaxed-simd",
        |sum, word, weights| i16x8_add(
            sum,
            i16x8_relaxed_dot_i8x16_i7x16(weights, i32x4_splat(word))
        ),
        |total, gathered| i32x4_add(total, i32x4_extadd_pairwise_i16x8(gathered))
    );
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::{Panels, Register};
    pub use std::arch::x86_64::*;

    register!(
        __m256i,
        2,
        "avx2",
        |sum, word, weights| _mm256_add_epi32(
            sum,
            _mm256_madd_epi16(_mm256_set1_epi32(word), weights)
        ),
        |total, gathered| _mm256_add_epi32(total, gathered)
    );
    register!(
        __m256i,
        4,
        "avx2",
        |sum, word, weights| _mm256_add_epi16(
            sum,
            _mm256_maddubs_epi16(_mm256_set1_epi32(word), weights)
        ),
        |total, gathered| _mm256_add_epi32(
            total,
            _mm256_madd_epi16(gathered, _mm256_set1_epi16(1))
        )
    );
    register!(
        __m512i,
        2,
        "avx512vnni",
        |sum, word, weights| _mm512_dpwssd_epi32(sum, _mm512_set1_epi32(word), weights),
        |total, gathered| _mm512_add_epi32(total, gathered)
    );
    register!(
        __m512i,
        4,
        "avx512bw",
        |sum, word, weights| _mm512_add_epi16(
            sum,
            _mm512_maddubs_epi16(_mm512_set1_epi32(word), weights)
        ),
        |total, gathered| _mm512_add_epi32(
            total,
            _mm512_madd_epi16(gathered, _mm512_set1_epi16(1))
        )
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_gives_the_plain_sums_even_of_the_largest_numbers() {
        let (inputs, outputs) = (72, 2 * OUTPUT_MULTIPLE);
        let weights: [fn(usize) -> i8; _] =
            [|n| (n * 37) as i8, |n| (n * 37) as i8 / 8, |_| 31, |_| -128];
        let values: [fn(usize) -> i16; _] =
            [|n| (n * 7919) as i16, |n| (n * 59 % 128) as i16, |_| 127];
        for (weight, value) in weights.iter().flat_map(|weight| values.map(|value| (weight, value)))
        {
            for tokens in (1..=2 * TOKENS + 1).chain([BLOCK_TOKENS + 5]) {
                let rows: Vec<i8> = (0..inputs * outputs).map(weight).collect();
                let values: Vec<i16> = (0..inputs * tokens).map(value).collect();
                let product = |token: &[i16], row: &[i8]| -> i32 {
                    token.iter().zip(row).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum()
                };
                let known: Vec<i32> = (values.chunks(inputs))
                    .flat_map(|token| rows.chunks(inputs).map(|row| product(token, row)))
                    .collect();
                for packer in packers(values.iter().all(|value| (0..=127).contains(value))) {
                    let matrix = packer(&rows, inputs);
                    let word = |inputs: &[i16]| match *inputs {
                        [low, high] => cast([low, high]),
                        _ => cast(from_fn::<u8, 4, _>(|at| inputs[at] as u8)),
                    };
                    let words: Vec<i32> =
                        values.chunks(matrix.inputs_per_word()).map(word).collect();
                    let mut sums = vec![0; known.len()];
                    matrix.multiply(&words, &mut sums);
                    assert_eq!(sums, known);
                }
            }
        }
    }
}
