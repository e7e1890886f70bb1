//! Backpropagation through the network, with the same kernel that runs it. At this size a tensor
//! library would spend its time between the operations.

use crate::features::FEATURES;
use crate::network::{
    CONVOLUTIONS, HIDDEN, Layer, Network, OUTPUT_ROW, Row, STRIDE, WIDTH, add_rows, padded, pool,
};
use rand::Rng;
use undertone_core::vector::add_scaled;
use undertone_train::Random;

const DROPOUT: f64 = 0.15;
/// Targets stop this far short of 0 and 1, since some labels are wrong.
const SMOOTHING: f32 = 0.005;

pub struct Backward<'a> {
    network: &'a Network,
    /// For each layer after the first, each step of its span, and each unit: its weights by channel.
    transposed: Vec<Vec<[Row; WIDTH]>>,
}

impl<'a> Backward<'a> {
    pub fn new(network: &'a Network) -> Self {
        let transpose = |rows: &[Row]| {
            std::array::from_fn(|unit| std::array::from_fn(|channel| rows[channel][unit]))
        };
        let of_layer = |layer: &Layer| {
            network.rows[layer.weight_rows()].chunks(WIDTH).map(transpose).collect()
        };
        Self {
            network,
            transposed: CONVOLUTIONS[1..].iter().chain([&HIDDEN]).map(of_layer).collect(),
        }
    }

    /// Adds the gradient of one window's cross-entropy to `gradient`, and returns the cross-entropy.
    pub fn add(
        &self,
        gradient: &mut [Row],
        features: &[[f32; FEATURES]],
        speech: bool,
        random: &mut Random,
    ) -> f32 {
        let (mut inputs, mut outputs) = (vec![padded(features)], Vec::new());
        for (depth, layer) in CONVOLUTIONS.into_iter().enumerate() {
            outputs.push(self.network.convolve(layer, &inputs[depth]));
            inputs.push(padded(&outputs[depth]));
        }
        let last = &outputs[CONVOLUTIONS.len() - 1];
        let [mean, maximum] = pool(last);
        let kept: Row = std::array::from_fn(|_| {
            if random.random_bool(DROPOUT) { 0.0 } else { 1.0 / (1.0 - DROPOUT as f32) }
        });
        let pooled =
            [mean, maximum].map(|row| -> Row { std::array::from_fn(|i| row[i] * kept[i]) });
        let hidden = self.network.units(HIDDEN, pooled.as_flattened());
        let probability = 1.0 / (1.0 + (-self.network.output(&hidden)).exp());

        let error = probability - if speech { 1.0 - SMOOTHING } else { SMOOTHING };
        add_scaled(&mut gradient[OUTPUT_ROW], error, &hidden);
        let mut errors = vec![self.network.rows[OUTPUT_ROW].map(|weight| error * weight)];
        through_units(gradient, HIDDEN, pooled.as_flattened(), &[hidden], &mut errors);
        let by_pool = self.input_errors(CONVOLUTIONS.len(), &errors, 2);
        let unpool = |step: &Row| {
            std::array::from_fn(|i| {
                let as_maximum = if step[i] == maximum[i] { by_pool[1][i] } else { 0.0 };
                kept[i] * (by_pool[0][i] / last.len() as f32 + as_maximum)
            })
        };
        errors = last.iter().map(unpool).collect();
        for (depth, layer) in CONVOLUTIONS.into_iter().enumerate().rev() {
            through_units(gradient, layer, &inputs[depth], &outputs[depth], &mut errors);
            if depth > 0 {
                let with_padding = self.input_errors(depth, &errors, inputs[depth].len() / WIDTH);
                errors = with_padding[1..][..outputs[depth - 1].len()].to_vec();
            }
        }
        -(if speech { probability } else { 1.0 - probability }).max(1e-7).ln()
    }

    /// Carries the errors of the layer at `depth` back to the `steps` of its input.
    fn input_errors(&self, depth: usize, errors: &[Row], steps: usize) -> Vec<Row> {
        let mut sums = vec![[0.0; WIDTH]; steps];
        for (step, error) in errors.iter().enumerate() {
            for (sum, weights) in sums[STRIDE * step..].iter_mut().zip(&self.transposed[depth - 1])
            {
                *sum = add_rows(sum, error, 1, weights);
            }
        }
        sums
    }
}

/// Stops the errors of units that were off, and adds the gradient of the layer's own weights.
fn through_units(
    gradient: &mut [Row],
    layer: Layer,
    inputs: &[f32],
    outputs: &[Row],
    errors: &mut [Row],
) {
    for (error, output) in errors.as_flattened_mut().iter_mut().zip(outputs.as_flattened()) {
        *error = if *output > 0.0 { *error } else { 0.0 };
    }
    for (input, row) in gradient[layer.weight_rows()].iter_mut().enumerate() {
        *row = add_rows(row, &inputs[input..], STRIDE * layer.channels, errors);
    }
    let biases = &mut gradient[layer.bias_row()];
    *biases = add_rows(biases, &[1.0], 0, errors);
}
