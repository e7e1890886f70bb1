//! Readings as the rows of a spreadsheet, for the command and the page alike.

use crate::{Mood, Reading};

/// The columns before the labels' probabilities.
const COLUMNS: [&str; 14] = [
    "status",
    "start",
    "end",
    "emotion",
    "confident",
    "mood",
    "distress",
    "alert",
    "levelDb",
    "pitchHz",
    "clipping",
    "pitchVariation",
    "raised",
    "speechShare",
];

/// A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first.
pub fn text(cell: &str) -> String {
    let formula =
        cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']);
    format!("{}{cell}", if formula { "'" } else { "" })
}

pub fn header(labels: &[String]) -> Vec<String> {
    COLUMNS.into_iter().chain(labels.iter().map(String::as_str)).map(text).collect()
}

/// A cell for each of [`header`]'s.
pub fn cells(reading: &Reading, labels: &[String]) -> Vec<String> {
    let (verdict, voice) = (reading.verdict(), reading.voice);
    let number = |value: Option<f32>, digits: usize| {
        value.map_or(String::new(), |value| format!("{value:.digits$}"))
    };
    let fixed: [String; COLUMNS.len()] = [
        reading.status().to_owned(),
        format!("{:.2}", reading.start_s),
        format!("{:.2}", reading.end_s),
        text(verdict.map_or("", |verdict| verdict.fused.emotion())),
        verdict.is_some_and(|verdict| verdict.confident).to_string(),
        verdict.and_then(|verdict| verdict.mood()).map_or("", Mood::as_str).to_owned(),
        number(verdict.and_then(|verdict| verdict.distress()), 4),
        reading.alert.to_string(),
        number(Some(voice.level_db), 1),
        number(voice.pitch_hz, 1),
        voice.clipping.to_string(),
        number(voice.pitch_variation, 2),
        voice.raised.to_string(),
        number(Some(voice.speech_share), 2),
    ];
    let probability = |label: &String| {
        let own = verdict.and_then(|verdict| verdict.fused.by_label().find(|own| own.0 == label));
        number(own.map(|(_, probability)| probability), 4)
    };
    fixed.into_iter().chain(labels.iter().map(probability)).collect()
}

pub fn line(cells: impl IntoIterator<Item = String>) -> String {
    let mut writer = ::csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    writer.write_record(cells).expect("memory takes any row");
    String::from_utf8(writer.into_inner().expect("memory takes any row")).expect("cells are text")
}
