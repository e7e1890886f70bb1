//! What the page tells of a voice: a log's findings and lanes, and the live gauges.

mod episodes;
mod gaps;
mod gauges;
mod lanes;
mod measures;
mod minutes;
#[cfg(test)]
mod tests;
mod usual;

pub use gauges::Gauges;
pub use lanes::Lanes;
pub use usual::USUAL_RANGES;

use crate::{Log, Mood};
use episodes::{Episodes, Span};
use gaps::{LONG_PAUSE_S, Parts};
use measures::{Measures, confident_label};
use minutes::Extremes;
use serde::Serialize;
use usual::Rated;

/// Less time than this without talk is only the reach for a button, or a cough.
const NOTABLE_GAP_S: f64 = 15.0;
/// Less talk than this has no pace or liveliness worth comparing.
const LEAST_RATED_S: f32 = 1.0;

/// What a report opens with. Whatever was not measured is `None` or empty.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Findings {
    /// From the first talk to the last.
    talk: Option<Span>,
    /// With its pauses of under [`LONG_PAUSE_S`]: a listener takes those for part of the talk.
    talk_seconds: f64,
    /// The time before the first talk and after the last, if it is notable.
    opening: Option<Span>,
    closing: Option<Span>,
    pace: Option<Rated>,
    liveliness: Option<Rated>,
    /// The quiet times between talk.
    pauses: Episodes,
    /// The times without talk that were not quiet, such as group work.
    other_sound: Episodes,
    /// With no gap of [`LONG_PAUSE_S`] in it.
    longest_talk: Option<Span>,
    /// The slowest and the fastest minute.
    pace_minutes: Option<Extremes>,
    /// The flattest and the liveliest minute.
    liveliness_minutes: Option<Extremes>,
    raised: Episodes,
    has_arousal: bool,
    /// Each label but the calm ones that was confidently heard, the commonest first.
    emotions: Vec<(String, Episodes)>,
}

impl Findings {
    pub fn of(log: &Log) -> Self {
        let readings = || log.readings(0..log.len());
        let delivery = log.delivery(0.0..log.seconds(), LONG_PAUSE_S);
        let pieces = || readings().flat_map(|reading| &reading.talk);
        let talk = (pieces().next().zip(pieces().last()))
            .map(|(first, last)| Span { start: first.start_s, end: last.end_s });
        let gaps =
            delivery.pauses.iter().map(|pause| Span { start: pause.start_s, end: pause.end_s });
        let is_notable = |gap: &Span| gap.seconds() >= NOTABLE_GAP_S;
        let opening = Span { start: 0.0, end: talk.map_or(log.seconds(), |talk| talk.start) };
        let closing = talk.map(|talk| Span { start: talk.end, end: log.seconds() });
        let gaps_s: f64 = gaps.clone().map(Span::seconds).sum();
        let whole = (delivery.talk_s >= LEAST_RATED_S).then(|| Measures::of(readings()));
        let parts = |gap| Parts::of(log, gap, delivery.level_db);
        let (quiet, unclear): (Vec<_>, Vec<_>) =
            gaps.map(parts).map(|parts| (parts.quiet, parts.unclear)).unzip();
        let ends = [opening].into_iter().chain(closing).map(|gap| parts(gap).unclear);
        let (pace_minutes, liveliness_minutes) =
            whole.as_ref().map_or((None, None), |whole| minutes::extremes(log, whole));
        Self {
            talk,
            talk_seconds: talk.map_or(0.0, |talk| talk.seconds() - gaps_s),
            opening: talk.and(Some(opening)).filter(is_notable),
            closing: closing.filter(is_notable),
            pace: whole.as_ref().and_then(Measures::pace).map(|pace| USUAL_RANGES.pace.rate(pace)),
            liveliness: (whole.as_ref().and_then(Measures::liveliness))
                .map(|liveliness| USUAL_RANGES.liveliness.rate(liveliness)),
            pauses: Episodes::of(quiet.into_iter().flatten()),
            other_sound: Episodes::of(ends.chain(unclear).flatten()),
            longest_talk: (delivery.longest_talk_start_s)
                .map(|start| Span { start, end: start + f64::from(delivery.longest_talk_s) }),
            pace_minutes,
            liveliness_minutes,
            raised: Episodes::among(readings().filter(|reading| reading.voice.raised)),
            has_arousal: readings().any(|reading| reading.affect().is_some()),
            emotions: emotions(log),
        }
    }
}

fn emotions(log: &Log) -> Vec<(String, Episodes)> {
    let mut emotions: Vec<(String, Episodes)> = Vec::new();
    for label in log.labels().iter().filter(|label| Mood::of(label) != Some(Mood::Neutral)) {
        let readings = log.readings(0..log.len());
        let episodes =
            Episodes::among(readings.filter(|reading| confident_label(reading) == Some(label)));
        if episodes.count > 0 {
            let rank = emotions.partition_point(|(_, other)| other.seconds >= episodes.seconds);
            emotions.insert(rank, (label.clone(), episodes));
        }
    }
    emotions
}
