//! The 16 contours alone, for `npm run bench`.
#![cfg(target_arch = "wasm32")]

use wasm_bindgen::prelude::*;

/// Sixteen values for each hundredth of a second.
#[wasm_bindgen]
pub fn contours(samples_16khz: &[f32]) -> Vec<f32> {
    undertone_core::contours(samples_16khz).into_flattened()
}
