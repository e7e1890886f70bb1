//! Holds core's encoder to the reference implementation, and candle's graph to core's.

use super::whisper::{Tensors, Whisper};
use super::{NeuralFront, graph};
use crate::recipe::Front;
use candle_core::{Device, Tensor};
use std::collections::HashMap;
use undertone_core::encode_part;
use undertone_core::neural::{Encoder, HIDDEN, LogMel, MEL_BANDS, Segment, WIDTH};

/// Printed by `tests/reference/whisper.py` from Hugging Face's transformers, on the same made-up
/// weights and sound: the log-mel frames, and the tokens before the first layer and after each.
const REFERENCE: &str = include_str!("../../tests/reference/whisper.txt");
/// The reference keeps every this many values.
const STRIDE: usize = 97;

/// Whole numbers from -127 to 127.
fn numbers(seed: usize, count: usize) -> Vec<f32> {
    (0..count as u64)
        .map(|n| ((n * n * 7919 + n * 104_729 + seed as u64) % 1_000_003 % 255) as f32 - 127.0)
        .collect()
}

/// Read from a folder as Whisper's are. Each row holds a 127, so rounding it to bytes loses nothing.
fn made_up_tensors() -> Tensors {
    let mut shapes = vec![
        ("conv1".to_owned(), vec![WIDTH, MEL_BANDS, 3]),
        ("conv2".to_owned(), vec![WIDTH, WIDTH, 3]),
    ];
    for layer in 0..2 {
        let square = ["q", "k", "v", "out"]
            .map(|role| (format!("self_attn.{role}_proj"), vec![WIDTH, WIDTH]));
        let rest = [
            ("fc1", vec![HIDDEN, WIDTH]),
            ("fc2", vec![WIDTH, HIDDEN]),
            ("self_attn_layer_norm", vec![WIDTH]),
            ("final_layer_norm", vec![WIDTH]),
        ];
        shapes.extend(
            square
                .into_iter()
                .chain(rest.map(|(name, shape)| (name.to_owned(), shape)))
                .map(|(name, shape)| (format!("layers.{layer}.{name}"), shape)),
        );
    }
    let biases: Vec<_> = shapes
        .iter()
        .filter(|(name, _)| !name.ends_with("k_proj"))
        .map(|(name, shape)| (format!("{name}.bias"), vec![shape[0]]))
        .collect();
    let tensor = |(name, shape): (String, Vec<usize>)| {
        let row = shape[1..].iter().product::<usize>();
        let mut values = numbers(name.bytes().map(usize::from).sum(), shape[0] * row);
        values.iter_mut().step_by(row).filter(|_| row > 1).for_each(|first| *first = 127.0);
        let tensor =
            Tensor::from_vec(values, shape, &Device::Cpu).unwrap() / (64.0 * (row as f64).sqrt());
        (format!("model.encoder.{name}"), tensor.unwrap())
    };
    let all: HashMap<String, Tensor> = shapes
        .into_iter()
        .map(|(name, shape)| (format!("{name}.weight"), shape))
        .chain(biases)
        .map(tensor)
        .collect();
    let folder = tempfile::tempdir().unwrap();
    candle_core::safetensors::save(&all, folder.path().join("model.safetensors")).unwrap();
    Whisper::new(folder.path().to_str().unwrap()).tensors(None).unwrap()
}

fn part(tensors: &Tensors) -> Vec<u8> {
    encode_part(&Whisper::default().quantise(tensors).unwrap())
}

fn assert_close(ours: &[f32], known: &[f32]) {
    assert_eq!(ours.len(), known.len());
    for (ours, known) in ours.iter().zip(known) {
        assert!((ours - known).abs() < 1e-3 * (1.0 + known.abs()), "{ours} against {known}");
    }
}

#[test]
fn log_mel_and_each_layer_match_the_reference() {
    let sound: Vec<f32> = numbers(1, 16_000)
        .iter()
        .zip(0..)
        .map(|(noise, n)| noise / 2000.0 + 0.2 * (2e-5 * f64::from(n * n)).sin() as f32)
        .collect();
    let mut frames = Vec::new();
    // The reference centres its frames, so its third begins at sample 120.
    LogMel::default().extend(&sound[120..], 1.0, &mut frames);
    frames.truncate(80 * MEL_BANDS);
    // One block sees everything, as Whisper does; and Whisper pads with a frame of zeros.
    let segment =
        Segment { frames: [&frames[..], &[0.0; MEL_BANDS]].concat(), block_ends: vec![40] };
    let stream = Encoder::from_part(&part(&made_up_tensors())).unwrap().encode(&segment).stream;
    assert_eq!(REFERENCE.lines().count(), 1 + stream.len());
    for (ours, line) in [frames].iter().chain(&stream).zip(REFERENCE.lines()) {
        let known: Vec<f32> = line.split(' ').map(|value| value.parse().unwrap()).collect();
        assert_close(&ours.iter().copied().step_by(STRIDE).collect::<Vec<_>>(), &known);
    }
}

#[test]
fn block_by_block_gives_the_features_that_fine_tuning_sees() {
    let tensors = made_up_tensors();
    let front = NeuralFront::of_part(part(&tensors)).unwrap();
    let (mut live, mut last) = (front.extractor(), None);
    let mut take = |moment: undertone_core::Moment| {
        if let Some(window) = moment.judged {
            last = Some((
                live.features(&window),
                super::lessons::first_segment(&window, &mut LogMel::default()),
            ));
        }
    };
    let sound = [vec![0.0; 4000], crate::vary::notes(32_000, &mut undertone_train::random(3, &[]))]
        .concat();
    undertone_core::Road::new(16_000, 1).unwrap().push(&sound, &mut take).unwrap();
    let (ours, segment) = last.unwrap();
    assert!(segment.block_ends.len() > 3);
    // Beside another segment, which must not leak into it.
    let other = Segment {
        frames: numbers(2, 21 * MEL_BANDS).iter().map(|value| value / 127.0).collect(),
        block_ends: vec![4, 10],
    };
    assert_close(
        &ours,
        &graph::features(&tensors, &[&other, &segment]).unwrap().to_vec2().unwrap()[1],
    );
}
