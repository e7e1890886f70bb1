//! Undertone in the browser. One module is instantiated twice: the main thread uses
//! [`microphone`], and the worker uses the rest. `pkg/` wires them together.
#![cfg(target_arch = "wasm32")]

mod analysis;
mod error;
mod microphone;
mod pack;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}
