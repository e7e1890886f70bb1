//! What the voice meter needs more than one moment for.

use super::effort::UsualEffort;
use crate::voice::pitch_variation;
use crate::{Moment, Sound, Voice};
use std::collections::VecDeque;

/// A minute of readings.
const SHARE_READINGS: usize = 240;

#[derive(Default)]
pub struct Trend {
    was_speech: VecDeque<bool>,
    effort: UsualEffort,
}

impl Trend {
    pub fn forget_voice(&mut self) {
        self.effort = UsualEffort::default();
    }

    pub fn next(&mut self, moment: &Moment) -> Voice {
        let mut voice = Voice { pitch_variation: None, ..moment.voice };
        if let Sound::Speech(window) = moment.sound {
            let pitches = window.frames().iter().map(|frame| frame.pitch_hz).filter(|&hz| hz > 0.0);
            voice.pitch_variation = pitch_variation(&mut pitches.collect::<Vec<_>>());
            voice.raised = self.effort.next(&window, voice.syllables);
        }
        self.was_speech.push_front(matches!(moment.sound, Sound::Speech(_)));
        self.was_speech.truncate(SHARE_READINGS);
        let speech = self.was_speech.iter().filter(|&&was| was).count();
        Voice { speech_share: speech as f32 / self.was_speech.len() as f32, ..voice }
    }
}
