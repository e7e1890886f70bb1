//! Samples to readings. [`Stream`] and [`Clip`] share one shape, so the worker drives both alike.

use js_sys::{Array, Float32Array};
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use undertone_core::Reading;
use wasm_bindgen::prelude::*;

use crate::{error::UndertoneError, pack::Pack};

/// Four readings a second.
#[wasm_bindgen]
pub struct Stream(undertone_core::Stream);

#[wasm_bindgen]
impl Stream {
    #[wasm_bindgen(constructor)]
    pub fn new(pack: &Pack, sample_rate_hz: f64, channels: usize) -> Result<Self, UndertoneError> {
        Ok(Self(undertone_core::Stream::new(&pack.0, whole_hz(sample_rate_hz), channels)?))
    }

    pub fn push(&mut self, interleaved: &[f32]) -> Result<Array, UndertoneError> {
        Ok(to_js(&self.0.push(interleaved)?))
    }

    /// Takes the sound in, but runs no model and gives no reading.
    pub fn skip(&mut self, interleaved: &[f32]) -> Result<(), UndertoneError> {
        Ok(self.0.skip(interleaved)?)
    }

    #[wasm_bindgen(js_name = setPack)]
    pub fn set_pack(&mut self, pack: &Pack) {
        self.0.set_pack(&pack.0);
    }

    pub fn finish(mut self) -> Array {
        to_js(&self.0.finish())
    }
}

/// One reading, at the end.
#[wasm_bindgen]
pub struct Clip(undertone_core::Clip);

#[wasm_bindgen]
impl Clip {
    #[wasm_bindgen(constructor)]
    pub fn new(pack: &Pack, sample_rate_hz: f64, channels: usize) -> Result<Self, UndertoneError> {
        Ok(Self(undertone_core::Clip::new(&pack.0, whole_hz(sample_rate_hz), channels)?))
    }

    pub fn push(&mut self, interleaved: &[f32]) -> Result<Array, UndertoneError> {
        self.0.push(interleaved)?;
        Ok(Array::new())
    }

    pub fn finish(self) -> Array {
        to_js(&[self.0.finish()])
    }
}

/// Web Audio keeps channels apart, each of the same length. Core takes them interleaved.
#[wasm_bindgen]
pub fn interleave(channels: Vec<Float32Array>) -> Vec<f32> {
    let channels: Vec<Vec<f32>> = channels.iter().map(Float32Array::to_vec).collect();
    let frames = channels.first().map_or(0, Vec::len);
    (0..frames).flat_map(|frame| channels.iter().map(move |channel| channel[frame])).collect()
}

/// Saturates where JavaScript's own conversion would wrap a wrong rate into a plausible one.
fn whole_hz(sample_rate_hz: f64) -> u32 {
    sample_rate_hz.round() as u32
}

fn to_js(readings: &[Reading]) -> Array {
    let array = readings.serialize(&Serializer::json_compatible());
    array.expect("a reading's keys are all strings").unchecked_into()
}
