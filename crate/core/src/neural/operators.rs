//! The network's other operators, on rten's kernels. Every matrix has a row for each token.

use super::linear::Linear;
use super::{EPSILON, HEADS, WIDTH, Weights};
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

const HEAD_WIDTH: usize = WIDTH / HEADS;

/// `rows` rows of `columns` values, which start `stride` apart and may overlap.
fn view(values: &[f32], rows: usize, columns: usize, stride: usize) -> Matrix<'_> {
    Matrix::from_slice_with_strides([rows, columns], values, [stride, 1])
        .expect("the values reach the last row")
}

fn multiply(output: &mut [f32], left: Matrix, right: Matrix, alpha: f32) {
    let options = GemmOptions { alpha, ..Default::default() };
    GemmExecutor::<f32, f32, f32>::new()
        .gemm(output, GemmInputA::Unpacked(left), GemmInputB::Unpacked(right), options)
        .expect("the shapes were checked on loading");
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
        let asking = view(&queries[head..], query_count, HEAD_WIDTH, WIDTH);
        multiply(&mut scores, asking, keys.transposed(), (HEAD_WIDTH as f32).sqrt().recip());
        for row in scores.chunks_mut(key_count) {
            Softmax::new_mut(row).dispatch();
            // Denormal weights would make the next product many times slower.
            row.iter_mut().for_each(|weight| *weight = if *weight < 1e-20 { 0.0 } else { *weight });
        }
        multiply(&mut mixed, view(&scores, query_count, key_count, key_count), values, 1.0);
        for (token, mixed) in queries.chunks_mut(WIDTH).zip(mixed.chunks(HEAD_WIDTH)) {
            token[head..head + HEAD_WIDTH].copy_from_slice(mixed);
        }
    }
}

/// What the operators give here, each beside the value worked by hand.
pub(crate) fn known_answers() -> [(f32, f32); 3] {
    let mut weights = Weights::default();
    weights.insert_matrix("w.weight", &vec![[127.0, -1.0].repeat(8); 16]);
    let linear = Linear::load(&weights, "w", 16, 16).expect("it has that shape");
    let product = linear.apply(&[-2.0, 3.0].repeat(8));
    // Equal keys share the attention equally.
    let mut queries = vec![1.0; WIDTH];
    attend(&mut queries, &[0.5; 2 * WIDTH], [[1.0; WIDTH], [4.0; WIDTH]].as_flattened());
    [(product[15], -2056.0), (gelu(vec![-1.0; 8])[3], -0.158_66), (queries[WIDTH - 1], 2.5)]
}
