//! The series that a report draws, for the part of a log that is in view.

use super::measures::{Measures, confident_label};
use crate::reading::READING_S;
use crate::{Heard, Log, Reading};
use serde::Serialize;
use std::ops::Range;

/// A point of a curve is a mean over this many steps, and at least over as long as a gauge's.
const SMOOTHING_STEPS: f64 = 3.0;
const LEAST_SMOOTHING_S: f64 = 4.0;
/// A step of fewer readings would now and then hold none.
const LEAST_STEP_S: f64 = 2.0 * READING_S;

/// Each series has a value for every step. A curve has none in a step without speech.
#[derive(Debug, Default, Serialize)]
pub struct Lanes {
    /// When the first step begins, and how long each is, in seconds.
    pub start: f64,
    pub step: f64,
    /// Shares of the step, from 0 to 1.
    pub speech: Vec<f32>,
    pub noise: Vec<f32>,
    pub raised: Vec<f32>,
    /// One series of shares for each of the log's labels.
    pub confident: Vec<Vec<f32>>,
    pub pace: Vec<Option<f32>>,
    pub pitch: Vec<Option<f32>>,
    pub liveliness: Vec<Option<f32>>,
    /// Decibels over the mean level of the whole log.
    pub loudness: Vec<Option<f32>>,
    pub arousal: Vec<Option<f32>>,
}

impl Lanes {
    /// Covers `span` in about `most` steps or fewer. They are counted from the start of the log, so
    /// that a curve keeps its shape as it is panned.
    pub fn of(log: &Log, span: Range<f64>, most: usize) -> Self {
        let (from_s, to_s) = (span.start.max(0.0), span.end.min(log.seconds()));
        let step =
            LEAST_STEP_S * ((to_s - from_s) / most.max(1) as f64 / LEAST_STEP_S).ceil().max(1.0);
        let steps = (from_s / step) as u32..(to_s / step).ceil() as u32;
        let reach_s = (SMOOTHING_STEPS * step).max(LEAST_SMOOTHING_S) / 2.0;
        let usual_db = Measures::of(log.readings(0..log.len())).level_db();
        let confident = vec![Vec::new(); log.labels().len()];
        let mut lanes =
            Self { start: f64::from(steps.start) * step, step, confident, ..Self::default() };
        for start_s in steps.map(|index| f64::from(index) * step) {
            let readings: Vec<&Reading> = log.ending_in(start_s..start_s + step).collect();
            let share = |is: &dyn Fn(&Reading) -> bool| {
                readings.iter().filter(|reading| is(reading)).count() as f32
                    / readings.len().max(1) as f32
            };
            let middle_s = start_s + step / 2.0;
            let around = Measures::within(log, middle_s - reach_s..middle_s + reach_s);
            // Speech with no talk near it lies in a gap in the talk, so it is other sound.
            let heard = share(&Reading::is_speech);
            let speech = if around.talk_s() > 0.0 { heard } else { 0.0 };
            lanes.speech.push(speech);
            lanes.noise.push(share(&|reading| reading.heard == Heard::Noise) + heard - speech);
            lanes.raised.push(share(&|reading| reading.voice.raised));
            for (label, series) in log.labels().iter().zip(&mut lanes.confident) {
                series.push(share(&|reading| confident_label(reading) == Some(label)));
            }
            let around =
                if speech > 0.0 && around.is_enough() { around } else { Measures::default() };
            lanes.pace.push(around.pace());
            lanes.pitch.push(around.pitch_hz());
            lanes.liveliness.push(around.liveliness());
            lanes.loudness.push(around.level_db().zip(usual_db).map(|(db, usual)| db - usual));
            lanes.arousal.push(around.arousal());
        }
        lanes
    }
}
