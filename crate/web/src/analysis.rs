//! Samples to readings. [`Stream`] and [`Clip`] share one shape, so the worker drives both alike.

use js_sys::{Array, Float32Array, Uint8Array};
use serde::Deserialize;
use undertone_core::{Alerts, Event, Sensitivity, TurnRule};
use wasm_bindgen::prelude::*;

use crate::values::{from_js, to_js, whole_hz};
use crate::{error::UndertoneError, pack::Pack, passages};

/// Four readings a second, or one for each utterance.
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

    /// Every event, and not only the readings. Sound that is `late` gives no reading.
    pub fn listen(&mut self, interleaved: &[f32], late: bool) -> Result<Array, UndertoneError> {
        let mut events = Vec::<Event>::new();
        let take = &mut |event| events.push(event);
        if late { self.0.skip(interleaved, take) } else { self.0.listen(interleaved, take) }?;
        Ok(to_js(&events))
    }

    pub fn resume(
        &mut self,
        sample_rate_hz: f64,
        channels: usize,
        gap_s: f64,
    ) -> Result<(), UndertoneError> {
        Ok(self.0.resume(whole_hz(sample_rate_hz), channels, gap_s)?)
    }

    #[wasm_bindgen(js_name = setPack)]
    pub fn set_pack(&mut self, pack: &Pack) {
        self.0.set_pack(&pack.0);
    }

    #[wasm_bindgen(js_name = setAdapting)]
    pub fn set_adapting(&mut self, adapting: bool) {
        self.0.set_adapting(adapting);
    }

    #[wasm_bindgen(js_name = forgetVoice)]
    pub fn forget_voice(&mut self) {
        self.0.forget_voice();
    }

    #[wasm_bindgen(js_name = setAlerts)]
    pub fn set_alerts(&mut self, options: JsValue) -> Result<(), UndertoneError> {
        self.0.set_alerts(alerts(options)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = setTurnRule)]
    pub fn set_turn_rule(&mut self, options: JsValue) -> Result<(), UndertoneError> {
        self.0.set_turn_rule(turn_rule(options)?);
        Ok(())
    }

    /// Has `push` and `finish` give utterances.
    #[wasm_bindgen(js_name = byUtterance)]
    pub fn by_utterance(&mut self) {
        self.0.by_utterance();
    }

    #[wasm_bindgen(js_name = setExplaining)]
    pub fn set_explaining(&mut self, explaining: bool) {
        self.0.set_explaining(explaining);
    }

    /// As `finish`, with every event.
    pub fn end(&mut self) -> Array {
        let mut events = Vec::<Event>::new();
        self.0.end(&mut |event| events.push(event));
        to_js(&events)
    }

    pub fn passages(&mut self, progress: Option<f32>, is_whole: bool) -> Option<Vec<Uint8Array>> {
        passages::passages(&mut self.0, progress, is_whole)
    }

    pub fn answer(&mut self, observations: Option<Vec<u8>>) {
        passages::answer(&mut self.0, observations);
    }

    pub fn finish(mut self) -> Array {
        to_js(&self.0.finish())
    }
}

/// Fails if [`Stream::set_alerts`] would.
#[wasm_bindgen(js_name = checkAlerts)]
pub fn check_alerts(options: JsValue) -> Result<(), UndertoneError> {
    alerts(options).map(drop)
}

fn alerts(options: JsValue) -> Result<Option<Alerts>, UndertoneError> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Options {
        sensitivity: Option<Sensitivity>,
        quiet_seconds: Option<f64>,
    }
    if let Some(on) = options.as_bool() {
        return Ok(on.then(Alerts::default));
    }
    let advice = "Give `alerts` as true, false, or { sensitivity, quietSeconds } with \"low\", \
                  \"medium\" or \"high\", and 0 or more seconds.";
    let Options { sensitivity, quiet_seconds } = from_js(options, advice)?;
    let quiet_s = quiet_seconds.unwrap_or(Alerts::default().quiet_s);
    let alerts = Alerts { sensitivity: sensitivity.unwrap_or_default(), quiet_s };
    if quiet_s >= 0.0 { Ok(Some(alerts)) } else { Err(UndertoneError::new("bad-input", advice)) }
}

/// Fails if [`Stream::set_turn_rule`] would.
#[wasm_bindgen(js_name = checkTurnRule)]
pub fn check_turn_rule(options: JsValue) -> Result<(), UndertoneError> {
    turn_rule(options).map(drop)
}

pub(crate) fn turn_rule(options: JsValue) -> Result<TurnRule, UndertoneError> {
    #[derive(Deserialize, Default)]
    #[serde(rename_all = "camelCase")]
    struct Options {
        min_pause: Option<f64>,
        max_seconds: Option<f64>,
    }
    let advice = "Give `minPause` and `maxSeconds` as numbers of seconds.";
    let Options { min_pause, max_seconds } =
        from_js::<Option<_>>(options, advice)?.unwrap_or_default();
    Ok(TurnRule::new(min_pause, max_seconds)?)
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

    pub fn passages(&mut self, progress: Option<f32>, is_whole: bool) -> Option<Vec<Uint8Array>> {
        passages::passages(&mut self.0, progress, is_whole)
    }

    pub fn answer(&mut self, observations: Option<Vec<u8>>) {
        passages::answer(&mut self.0, observations);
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
