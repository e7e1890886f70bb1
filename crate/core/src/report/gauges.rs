//! The live voice meter: the last few seconds of speech beside the usual ranges.

use super::measures::{Mean, Measures};
use super::usual::{Rated, USUAL_RANGES};
use crate::Reading;
use serde::Serialize;
use std::collections::VecDeque;

/// Four seconds of speech: long enough to hold a phrase, so that no word flickers.
const RECENT_READINGS: usize = 16;
/// What came before a pause this long says nothing of the voice now.
const STALE_S: f64 = 5.0;
/// The voice's own level forgets with a time constant of five minutes of talk.
const LEVEL_MEMORY_S: f64 = 300.0;

#[derive(Default)]
pub struct Gauges {
    recent: VecDeque<Reading>,
    own_level_db: Mean,
}

/// Each is `None` until there is enough speech.
#[derive(Debug, Default, Serialize)]
pub struct Needles {
    pub pace: Option<Rated>,
    pub loudness: Option<Rated>,
    pub liveliness: Option<Rated>,
}

impl Gauges {
    /// Takes each live reading. The needles stay where they are through a short pause.
    pub fn next(&mut self, reading: Reading) -> Needles {
        if self.recent.back().is_some_and(|last| reading.end_s - last.end_s > STALE_S) {
            self.recent.clear();
        }
        for piece in &reading.talk {
            let seconds = piece.end_s - piece.start_s;
            self.own_level_db.fade(1.0 - seconds / LEVEL_MEMORY_S);
            self.own_level_db.add(Some(piece.level_db), seconds);
        }
        if reading.is_speech() || !reading.talk.is_empty() {
            if self.recent.len() == RECENT_READINGS {
                self.recent.pop_front();
            }
            self.recent.push_back(reading);
        }
        let recent = Measures::of(self.recent.iter());
        if !recent.is_enough() {
            return Needles::default();
        }
        let levels = recent.level_db().zip(self.own_level_db.value());
        Needles {
            pace: recent.pace().map(|pace| USUAL_RANGES.pace.rate(pace)),
            loudness: levels.map(|(now, own)| USUAL_RANGES.loudness.rate(now - own)),
            liveliness: recent.liveliness().map(|value| USUAL_RANGES.liveliness.rate(value)),
        }
    }
}
