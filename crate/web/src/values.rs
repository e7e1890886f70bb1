//! Plain data, to and from JavaScript.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

use crate::error::UndertoneError;

/// As JSON would have it, but for bytes, which become a `Uint8Array`.
pub fn to_js<T: JsCast>(value: &(impl Serialize + ?Sized)) -> T {
    let serializer = Serializer::json_compatible().serialize_bytes_as_arrays(false);
    value.serialize(&serializer).expect("every key is a string").unchecked_into()
}

pub fn from_js<T: DeserializeOwned>(value: JsValue, advice: &str) -> Result<T, UndertoneError> {
    serde_wasm_bindgen::from_value(value).map_err(|_| UndertoneError::new("bad-input", advice))
}

/// Saturates where JavaScript's own conversion would wrap a wrong rate into a plausible one.
pub fn whole_hz(sample_rate_hz: f64) -> u32 {
    sample_rate_hz.round() as u32
}
