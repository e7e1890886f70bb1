//! Decodes a `Blob` in the worker, a piece at a time, so that a long file never sits in memory.
#![cfg(target_arch = "wasm32")]

mod blob;

use std::io::Cursor;

use wasm_bindgen::prelude::*;
use web_sys::Blob;

use crate::blob::BlobReader;

#[wasm_bindgen(raw_module = "../errors.js")]
extern "C" {
    pub type UndertoneError;

    #[wasm_bindgen(constructor)]
    fn new(code: &str, message: &str) -> UndertoneError;
}

impl From<undertone_decode::Error> for UndertoneError {
    fn from(error: undertone_decode::Error) -> Self {
        Self::new(error.code(), &error.to_string())
    }
}

#[wasm_bindgen]
pub struct Decoder(undertone_decode::Decoder);

#[wasm_bindgen]
impl Decoder {
    #[wasm_bindgen(constructor)]
    pub fn new(blob: Blob) -> Result<Self, UndertoneError> {
        console_error_panic_hook::set_once();
        Ok(Self(undertone_decode::Decoder::open(BlobReader::new(blob))?))
    }

    /// For Node, which cannot read a blob without waiting.
    #[wasm_bindgen(js_name = fromBytes)]
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, UndertoneError> {
        Ok(Self(undertone_decode::Decoder::open(Cursor::new(bytes))?))
    }

    #[wasm_bindgen(getter = sampleRate)]
    pub fn sample_rate_hz(&self) -> u32 {
        self.0.sample_rate_hz()
    }

    #[wasm_bindgen(getter)]
    pub fn channels(&self) -> usize {
        self.0.channels()
    }

    /// From 0 to 1.
    #[wasm_bindgen(getter)]
    pub fn progress(&self) -> f32 {
        self.0.progress()
    }

    /// The next second or so, interleaved. `None` at the end.
    pub fn read(&mut self) -> Result<Option<Vec<f32>>, UndertoneError> {
        let second = self.sample_rate_hz() as usize * self.channels();
        let mut samples = Vec::new();
        while samples.len() < second
            && let Some(block) = self.0.next_block()?
        {
            samples.extend_from_slice(block);
        }
        Ok((!samples.is_empty()).then_some(samples))
    }
}
