//! The readings of a session or a recording: their summary, their timeline and their export.

mod tally;
mod utterances;

pub use tally::Tally;

use crate::csv::{Columns, Dialect, Row};
use crate::delivery::{Amount, ROUNDING_S};
use crate::reading::READING_S;
use crate::{Delivery, Reading, Talk, TurnRule, csv};
use std::ops::Range;

/// A reading may bring talk from as far back as its window reaches, and a little further.
const TALK_LAG_S: f64 = 6.0;

#[derive(Default)]
pub struct Log {
    /// With times that only rise, and the time that each stands for.
    readings: Vec<(Reading, f32)>,
    /// All that have appeared.
    labels: Vec<String>,
    /// Added to new readings, whose clock starts again when listening does.
    offset_s: f64,
    total: Tally,
    talk: Amount,
    /// The time spent unsure, up to each reading.
    unsure_s: Vec<f32>,
    from_meter: bool,
}

impl Log {
    /// For a voice meter's readings.
    pub fn of_meter() -> Self {
        Self { from_meter: true, ..Self::default() }
    }

    /// Whether its exports say nothing of emotions. A meter's log that is given one keeps it.
    pub fn is_meter(&self) -> bool {
        self.from_meter && self.labels.is_empty()
    }

    /// The next reading begins another spell of listening, whose time `from_s` follows on from the last.
    pub fn resume(&mut self, from_s: f64) {
        self.offset_s = self.seconds() - from_s;
    }

    pub fn add(&mut self, mut reading: Reading) {
        reading.shift(self.offset_s);
        // What was skipped or paused counts as nothing.
        let mut longest_s = 2.0 * READING_S;
        if let Some(delivery) = &reading.delivery {
            (longest_s, reading.talk) = (reading.end_s - reading.start_s, delivery.as_talk());
        }
        let seconds = (reading.end_s - self.seconds()).min(longest_s).max(0.0) as f32;
        reading.talk.retain(|piece| self.count(piece));
        for label in reading.verdict().iter().flat_map(|verdict| verdict.fused.labels.iter()) {
            if !self.labels.contains(label) {
                self.labels.push(label.clone());
            }
        }
        self.total.add(&reading, seconds, &self.labels);
        self.unsure_s.push(self.total.unsure as f32);
        self.readings.push((reading, seconds));
    }

    /// Adds a piece to the talk, unless that time has been counted or the piece is not sound.
    fn count(&mut self, piece: &Talk) -> bool {
        let is_new = piece.start_s + ROUNDING_S >= self.talk.end_s().unwrap_or(0.0)
            && piece.end_s.is_finite()
            && (piece.syllables + piece.level_db).is_finite();
        if is_new {
            self.talk.add(piece, &Amount::ALL_TIME);
        }
        is_new
    }

    pub fn len(&self) -> usize {
        self.readings.len()
    }

    pub fn is_empty(&self) -> bool {
        self.readings.is_empty()
    }

    pub fn seconds(&self) -> f64 {
        self.readings.last().map_or(0.0, |(reading, _)| reading.end_s)
    }

    /// In the order of [`Tally::confident`].
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    pub fn summary(&self) -> &Tally {
        &self.total
    }

    /// A tally for each of at most `most` equal spans of the whole time, none shorter than a second.
    pub fn timeline(&self, most: usize) -> Vec<Tally> {
        let count = self.spans(most);
        let (mut spans, per_second) =
            (vec![Tally::default(); count], count as f64 / self.seconds());
        for (reading, seconds) in &self.readings {
            let span = ((reading.end_s - f64::from(seconds / 2.0)) * per_second) as usize;
            spans[span.min(count - 1)].add(reading, *seconds, &self.labels);
        }
        spans
    }

    fn spans(&self, most: usize) -> usize {
        (self.seconds() as usize).clamp(1, most.max(1))
    }

    /// How `span` was spoken. Only gaps of `min_pause_s` or more count as pauses.
    pub fn delivery(&self, span: Range<f64>, min_pause_s: f64) -> Delivery {
        let before =
            |time_s: f64| self.readings.partition_point(|(reading, _)| reading.end_s <= time_s);
        let readings = self.readings(before(span.start)..before(span.end + TALK_LAG_S) + 1);
        Delivery::of(readings.flat_map(|reading| &reading.talk), span, min_pause_s, &self.talk)
    }

    /// One for each span of [`Self::timeline`].
    pub fn deliveries(&self, most: usize) -> Vec<Delivery> {
        let count = self.spans(most);
        let start_s = |span: usize| self.seconds() * span as f64 / count as f64;
        (0..count)
            .map(|span| self.delivery(start_s(span)..start_s(span + 1), Delivery::MIN_PAUSE_S))
            .collect()
    }

    /// The utterances that it was given as such; or else its talk, cut by `rule`.
    pub fn utterances(&self, rule: TurnRule) -> Vec<Reading> {
        let all = || self.readings(0..self.len());
        let given: Vec<_> = all().filter(|reading| reading.delivery.is_some()).cloned().collect();
        let delivery = |span| self.delivery(span, Delivery::MIN_PAUSE_S);
        if given.is_empty() { utterances::cut(all(), rule, delivery) } else { given }
    }

    /// The readings that end after the start of `span`, and no later than its end.
    pub(crate) fn ending_in(&self, span: Range<f64>) -> impl Iterator<Item = &Reading> {
        let before = |time_s| self.readings.partition_point(|(reading, _)| reading.end_s <= time_s);
        self.readings(before(span.start)..before(span.end))
    }

    pub fn readings(&self, range: Range<usize>) -> impl Iterator<Item = &Reading> {
        self.readings.iter().take(range.end).skip(range.start).map(|(reading, _)| reading)
    }

    /// Some of the rows, with columns for the first `labels` labels. The header and `note` come
    /// with the first.
    pub fn csv(&self, range: Range<usize>, labels: usize, note: &str, dialect: Dialect) -> String {
        let labels = &self.labels[..labels.min(self.labels.len())];
        let is_meter = self.from_meter && labels.is_empty();
        let has_delivery = self.readings.iter().any(|(reading, _)| reading.delivery.is_some());
        let columns = Columns { labels, has_emotions: !is_meter, has_delivery };
        let line = |mut first: Vec<String>, unsure: String, note: String, last: Vec<String>| {
            first.extend((!is_meter).then_some(unsure));
            dialect.line(first.into_iter().chain([note]).chain(last))
        };
        let mut text = String::new();
        if range.start == 0 {
            let Row { first, last } = columns.header();
            text += &line(first, "unsureSeconds".into(), "note".into(), last);
        }
        for (row, reading) in range.clone().zip(self.readings(range)) {
            let Row { first, last } = columns.cells(reading, dialect);
            let unsure = dialect.number(Some(self.unsure_s[row].into()), 2);
            text += &line(first, unsure, csv::text(if row == 0 { note } else { "" }), last);
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::csv::Dialect::{DecimalComma, DecimalPoint};
    use crate::test_signals::readings;

    fn log(spells: &[&str]) -> Log {
        let mut log = Log::default();
        for spell in spells {
            log.resume(0.0);
            readings(spell).into_iter().for_each(|reading| log.add(reading));
        }
        log
    }

    #[test]
    fn spells_follow_on_and_every_moment_is_counted_once() {
        let log = log(&["..AA", "AA?N", "~???"]);
        let Tally { silence, noise, speech, unsure, confident, .. } = log.summary().clone();
        assert_eq!((log.seconds(), silence, noise, speech, unsure), (3.0, 0.5, 0.25, 2.25, 1.0));
        assert_eq!(confident, [1.0, 0.25]);
        let unsure: Vec<f64> = log.timeline(100).iter().map(|span| span.unsure).collect();
        assert_eq!(unsure, [0.0, 0.25, 0.75]);
    }

    #[test]
    fn a_meter_has_no_emotion_columns_unless_it_is_given_an_emotion() {
        let mut log = Log::of_meter();
        readings("~").into_iter().for_each(|reading| log.add(reading));
        let csv = log.csv(0..1, 0, "a note", DecimalPoint);
        assert!(csv.starts_with("status,start,end,levelDb,"), "{csv}");
        assert!(
            csv.contains(",note,syllables,syllablesPerSecond,snrDb\nnoise,0.00,0.25,0.0,"),
            "{csv}"
        );

        readings("A").into_iter().for_each(|reading| log.add(reading));
        assert!(
            !log.is_meter()
                && log.csv(0..2, 2, "", DecimalPoint).starts_with("status,start,end,emotion,")
        );
    }

    #[test]
    fn an_utterance_brings_its_delivery_into_the_csv() {
        let mut log = log(&["A"]);
        let cell = |log: &Log, name: &str| {
            let csv = log.csv(0..log.len(), 2, "", DecimalPoint);
            let column = csv.lines().next()?.split(',').position(|cell| cell == name)?;
            csv.lines().last()?.split(',').nth(column)?.parse::<f32>().ok()
        };
        assert_eq!(cell(&log, "talkSeconds"), None);
        let delivery = Delivery { start_s: 1.0, end_s: 2.5, talk_s: 1.5, ..Delivery::default() };
        let turn = Reading { start_s: 1.0, end_s: 2.5, ..readings("A").remove(0) };
        log.add(Reading { delivery: Some(delivery.into()), ..turn });
        assert_eq!(cell(&log, "talkSeconds"), Some(1.5));
    }

    #[test]
    fn decimal_commas_come_with_semicolons_and_leave_text_alone() {
        let csv = log(&["A"]).csv(0..1, 2, "One. Two; three", DecimalComma);
        assert!(csv.starts_with("status;start;end;") && csv.contains("\nspeech;0,00;0,25;anger;"));
        assert!(csv.ends_with(";0,00;\"One. Two; three\";;;0;;\n"), "{csv}");
    }

    #[test]
    fn the_rows_are_the_same_in_pieces() {
        let log = log(&["A??."]);
        let whole = log.csv(0..4, 2, "=a; \"b\"", DecimalPoint);
        assert_eq!(
            whole,
            log.csv(0..1, 2, "=a; \"b\"", DecimalPoint) + &log.csv(1..9, 2, "other", DecimalPoint)
        );
        let rows: Vec<&str> = whole.lines().collect();
        assert!(rows[0].contains("anger,neutral,unsureSeconds,note,arousal,valence,"), "{whole}");
        assert!(rows[1].contains(",0.00,\"'=a; \"\"b\"\"\"") && rows[4].contains(",,,0.50,"));
    }
}
