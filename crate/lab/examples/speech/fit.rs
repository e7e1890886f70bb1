//! AdamW (Loshchilov and Hutter, 2019) over freshly disturbed windows, mostly of the takes
//! that are still hard.

use crate::disturb;
use crate::gradient::Backward;
use crate::network::{CONVOLUTIONS, HIDDEN, Network, OUTPUT_ROW, WIDTH};
use crate::take::Take;
use rand::Rng;
use rand::seq::SliceRandom;
use std::f32::consts::PI;
use undertone_train::{Random, random};

const EPOCHS: usize = 200;
/// A take whose recent loss is under this is heard less often, down to `LEAST_CHANCE` an epoch.
const HARD_LOSS: f32 = 0.12;
const LEAST_CHANCE: f32 = 0.2;
const BATCH: usize = 32;
const LEARNING_RATE: f32 = 2.5e-3;
const WARM_UP_STEPS: f32 = 300.0;
const WEIGHT_DECAY: f32 = 0.06;
const MEAN_MEMORY: f32 = 0.9;
const SQUARE_MEMORY: f32 = 0.995;

pub fn fit(takes: &[Take]) -> Network {
    let random = &mut random(2, &[]);
    let mut network = untrained(random);
    let mut moments = vec![(0.0f32, 0.0f32); network.rows.len() * WIDTH];
    let mut losses = vec![HARD_LOSS; takes.len()];
    let mut step = 0.0;
    for epoch in 0..EPOCHS {
        let due =
            |&take: &usize| random.random::<f32>() < LEAST_CHANCE.max(losses[take] / HARD_LOSS);
        let mut order: Vec<usize> = (0..takes.len()).filter(due).collect();
        order.shuffle(random);
        for batch in order.chunks(BATCH) {
            let mut gradient = vec![[0.0; WIDTH]; network.rows.len()];
            let backward = Backward::new(&network);
            for &take in batch {
                let features = disturb::window(&takes[take], random);
                let loss = backward.add(&mut gradient, &features, takes[take].is_speech(), random);
                losses[take] += 0.4 * (loss - losses[take]);
            }
            step += 1.0;
            let schedule = (step / WARM_UP_STEPS).min(1.0)
                * (0.5 + 0.5 * (PI * epoch as f32 / EPOCHS as f32).cos());
            let (rate, unbias) = (LEARNING_RATE * schedule, 1.0 - SQUARE_MEMORY.powf(step));
            let weights = network.rows.as_flattened_mut().iter_mut();
            for ((weight, (mean, square)), slope) in
                weights.zip(&mut moments).zip(gradient.as_flattened())
            {
                // Without the offset, the moments of an idle unit would decay into slow denormals.
                let slope = slope + 1e-12;
                *mean += (1.0 - MEAN_MEMORY) * (slope - *mean);
                *square += (1.0 - SQUARE_MEMORY) * (slope * slope - *square);
                *weight -=
                    rate * (*mean / ((*square / unbias).sqrt() + 1e-6) + WEIGHT_DECAY * *weight);
            }
        }
        let loss = losses.iter().sum::<f32>() / takes.len() as f32;
        eprintln!("epoch {} of {EPOCHS}: {} takes, loss {loss:.4}", epoch + 1, order.len());
    }
    network
}

fn untrained(random: &mut Random) -> Network {
    let mut rows = vec![[0.0; WIDTH]; OUTPUT_ROW + 1];
    let layers = CONVOLUTIONS.iter().chain([&HIDDEN]).map(|layer| layer.weight_rows());
    for range in layers {
        let bound = (4.0 / range.len() as f32).sqrt();
        rows[range].as_flattened_mut().fill_with(|| random.random_range(-bound..bound));
    }
    rows[OUTPUT_ROW].fill_with(|| random.random_range(-0.1..0.1));
    Network { rows, threshold: 0.0 }
}
