//! What filled the times without talk: quiet, or sound in which somebody may have been speaking.

use super::episodes::Span;
use crate::delivery::is_pause;
use crate::reading::READING_S;
use crate::{Heard, Log, Reading};

/// The wait after a question at which pupils' answers grow longer (Rowe, 1972).
pub const LONG_PAUSE_S: f64 = 3.0;
/// Readings of sound this close together are one sound. A second and a half of them is more than a
/// cough, a door or a breath, none of which ends a pause.
const JOINING_S: f64 = 1.0;
const LEAST_READINGS: usize = 6;
/// A listener takes whatever is this far under the talk for quiet.
const UNDER_TALK_DB: f32 = 30.0;
/// A steady sound is the room's own, such as a fan, if it stays this near to the quietest moment in
/// the gap and in the talk on either side.
const OVER_ROOM_DB: f32 = 10.0;
const ROOM_REACH_S: f64 = 15.0;

/// The parts of a gap that last [`LONG_PAUSE_S`] or more.
pub struct Parts {
    pub quiet: Vec<Span>,
    pub unclear: Vec<Span>,
}

impl Parts {
    /// `talk_db` is the level of the log's talk, if it has any.
    pub fn of(log: &Log, gap: Span, talk_db: Option<f32>) -> Self {
        let sounds = sounds(log, gap, talk_db);
        let counts = |&span: &Span| is_pause(span.seconds(), LONG_PAUSE_S) && was_heard(log, span);
        let quiet: Vec<Span> = without(gap, &sounds).filter(counts).collect();
        Self { unclear: without(gap, &quiet).filter(counts).collect(), quiet }
    }
}

fn sounds(log: &Log, gap: Span, talk_db: Option<f32>) -> Vec<Span> {
    let around = log.ending_in(gap.start - ROOM_REACH_S..gap.end + ROOM_REACH_S);
    let room_db = around.map(|reading| reading.voice.level_db).fold(f32::INFINITY, f32::min);
    let is_sound = |reading: &&Reading| {
        let level_db = reading.voice.level_db;
        // Only the reading of a sound that rose out of the background reaches back over earlier ones.
        let has_risen = reading.end_s - reading.start_s > 1.5 * READING_S;
        reading.heard != Heard::Silence
            && talk_db.is_none_or(|talk_db| {
                level_db > talk_db - UNDER_TALK_DB
                    && (has_risen || level_db > room_db + OVER_ROOM_DB)
            })
    };
    let ends_s: Vec<f64> = (log.ending_in(gap.start + READING_S..gap.end).filter(is_sound))
        .map(|reading| reading.end_s)
        .collect();
    (ends_s.chunk_by(|earlier, later| later - earlier <= JOINING_S + READING_S))
        .filter(|run| run.len() >= LEAST_READINGS)
        .map(|run| Span { start: run[0] - READING_S, end: run[run.len() - 1] })
        .collect()
}

/// What is left of `whole` around `parts`, which lie in it in order.
fn without(whole: Span, parts: &[Span]) -> impl Iterator<Item = Span> {
    let starts = [whole.start].into_iter().chain(parts.iter().map(|part| part.end));
    let ends = parts.iter().map(|part| part.start).chain([whole.end]);
    starts.zip(ends).map(|(start, end)| Span { start, end })
}

/// A paused or muted microphone leaves a gap in the readings, and nobody knows what was said in it.
fn was_heard(log: &Log, span: Span) -> bool {
    log.ending_in(span.start..span.end).count() as f64 * READING_S >= span.seconds() / 2.0
}
