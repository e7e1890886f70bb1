//! Decides whether a stretch of sound is speech.

use super::Window;

/// The least share of voiced frames in speech.
const VOICED_SHARE: f32 = 0.03;

pub fn is_speech(window: &Window) -> bool {
    let frames = window.frames();
    let voiced = frames.iter().filter(|frame| frame.pitch_hz > 0.0).count();
    voiced as f32 >= VOICED_SHARE * frames.len() as f32
}
