//! The network's operators, on rten's kernels. Every matrix has a row for each token.

use super::{EPSILON, HEADS, WIDTH, Weights};
use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

const HEAD_WIDTH: usize = WIDTH / HEADS;

/// `rows` rows of `columns` values, which start `stride` apart and may overlap.
fn view(values: &[f32], rows: usize, columns: usize, stride: usize) -> Matrix<'_> {
    Matrix::from_slice_with_strides([rows, columns], values, [stride, 1])
        .expect("the values reach the last row")
}

fn multiply(
    output: &mut [f32],
    left: Matrix,
    right: GemmInputB<f32>,
    options: GemmOptions<f32, f32, f32>,
) {
    GemmExecutor::new()
        .gemm(output, GemmInputA::Unpacked(left), right, options)
        .expect("the shapes were checked on loading");
}

pub struct Linear {
    weights: PackedBMatrix<f32>,
    bias: Option<Vec<f32>>,
    inputs: usize,
    outputs: usize,
}

impl Linear {
    pub fn load(weights: &Weights, name: &str, inputs: usize, outputs: usize) -> Option<Self> {
        let matrix = weights.matrix(&format!("{name}.weight"), outputs, inputs)?;
        let packed = GemmExecutor::<f32, f32, f32>::new()
            .prepack_b(view(&matrix, outputs, inputs, inputs).transposed());
        Some(Self {
            weights: packed,
            bias: weights.vector(&format!("{name}.bias"), outputs),
            inputs,
            outputs,
        })
    }

    pub fn apply(&self, input: &[f32]) -> Vec<f32> {
        self.convolve(input, self.inputs)
    }

    /// Applies it to rows that start every `stride` values.
    pub fn convolve(&self, input: &[f32], stride: usize) -> Vec<f32> {
        let rows = (input.len() - self.inputs) / stride + 1;
        let mut output = vec![0.0; rows * self.outputs];
        let options =
            GemmOptions { bias: self.bias.as_deref().map(BiasVector::Row), ..Default::default() };
        multiply(
            &mut output,
            view(input, rows, self.inputs, stride),
            GemmInputB::Packed(&self.weights),
            options,
        );
        output
    }
}

pub struct LayerNorm {
    scale: Vec<f32>,
    bias: Vec<f32>,
}

impl LayerNorm {
    pub fn load(weights: &Weights, name: &str) -> Option<Self> {
        Some(Self {
            scale: weights.vector(&format!("{name}.weight"), WIDTH)?,
            bias: weights.vector(&format!("{name}.bias"), WIDTH)?,
        })
    }

    pub fn apply(&self, tokens: &[f32]) -> Vec<f32> {
        let mut output = tokens.to_vec();
        for token in output.chunks_mut(WIDTH) {
            let mean = Sum::new(token).dispatch() / WIDTH as f32;
            let variance = SumSquareSub::new(token, mean).dispatch() / WIDTH as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + EPSILON).sqrt().recip(),
                element_scale: Some(&self.scale),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(token, options).dispatch();
        }
        output
    }
}

pub fn gelu(mut values: Vec<f32>) -> Vec<f32> {
    Gelu {}.map_mut(&mut values);
    values
}

/// Each query attends to every key. The result replaces the queries.
pub fn attend(queries: &mut [f32], keys: &[f32], values: &[f32]) {
    let (query_count, key_count) = (queries.len() / WIDTH, keys.len() / WIDTH);
    let (mut scores, mut mixed) =
        (vec![0.0; query_count * key_count], vec![0.0; query_count * HEAD_WIDTH]);
    for head in (0..WIDTH).step_by(HEAD_WIDTH) {
        let [keys, values] =
            [keys, values].map(|tokens| view(&tokens[head..], key_count, HEAD_WIDTH, WIDTH));
        let scaled =
            GemmOptions { alpha: (HEAD_WIDTH as f32).sqrt().recip(), ..Default::default() };
        multiply(
            &mut scores,
            view(&queries[head..], query_count, HEAD_WIDTH, WIDTH),
            GemmInputB::Unpacked(keys.transposed()),
            scaled,
        );
        for row in scores.chunks_mut(key_count) {
            Softmax::new_mut(row).dispatch();
            // Denormal weights would make the next product many times slower.
            row.iter_mut().for_each(|weight| *weight = if *weight < 1e-20 { 0.0 } else { *weight });
        }
        multiply(
            &mut mixed,
            view(&scores, query_count, key_count, key_count),
            GemmInputB::Unpacked(values),
            GemmOptions::default(),
        );
        for (token, mixed) in queries.chunks_mut(WIDTH).zip(mixed.chunks(HEAD_WIDTH)) {
            token[head..head + HEAD_WIDTH].copy_from_slice(mixed);
        }
    }
}
