//! Passages of a long recording, and what helpers observe in them, as bytes to post between workers.

use js_sys::Uint8Array;
use undertone_core::{MAX_HELPERS, Passage, Spread, decode_part, encode_part};
use wasm_bindgen::prelude::*;

use crate::pack::Pack;

const OUR_OWN: &str = "this module wrote it";

#[wasm_bindgen(js_name = maxHelpers)]
pub fn max_helpers() -> usize {
    MAX_HELPERS
}

/// A helper's answer to a passage.
#[wasm_bindgen]
pub fn observe(pack: &Pack, passage: &[u8]) -> Vec<u8> {
    encode_part(&decode_part::<Passage>(passage).expect(OUR_OWN).observe(&pack.0))
}

/// Those that are ready. With no `progress` these are the last: the recording is over, or has broken off.
/// `None` as long as the recording needs no helpers.
pub fn passages(
    reader: &mut dyn Spread,
    progress: Option<f32>,
    is_whole: bool,
) -> Option<Vec<Uint8Array>> {
    let passages = match progress {
        Some(progress) => reader.passages(progress),
        None => reader.last_passages(is_whole),
    };
    let encoded = passages.iter().map(|passage| encode_part(&**passage)[..].into());
    reader.is_spread().then(|| encoded.collect())
}

pub fn answer(reader: &mut dyn Spread, observations: Option<Vec<u8>>) {
    reader.answer(observations.map(|bytes| decode_part(&bytes).expect(OUR_OWN)));
}
