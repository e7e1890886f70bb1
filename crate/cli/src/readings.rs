//! Prints readings, one to a line.

use serde::Serialize;
use std::io::{self, StdoutLock, Write};
use std::path::Path;
use undertone_core::Reading;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Table,
    Json,
    Csv,
}

/// The CSV's columns before the labels' probabilities. The last column is `error`.
const COLUMNS: [&str; 11] = [
    "file",
    "status",
    "start",
    "end",
    "emotion",
    "confident",
    "mood",
    "distress",
    "levelDb",
    "pitchHz",
    "clipping",
];

pub struct Printer<'a> {
    format: Format,
    labels: &'a [String],
    out: StdoutLock<'static>,
    pub any_failed: bool,
}

/// A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first.
fn as_text(cell: &str) -> String {
    let formula =
        cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']);
    format!("{}{cell}", if formula { "'" } else { "" })
}

impl<'a> Printer<'a> {
    /// Prints the heading, if the format has one.
    pub fn new(format: Format, labels: &'a [String], out: StdoutLock<'static>) -> io::Result<Self> {
        let mut printer = Self { format, labels, out, any_failed: false };
        match format {
            Format::Json => {}
            Format::Csv => printer.csv_row(
                COLUMNS
                    .into_iter()
                    .chain(labels.iter().map(String::as_str))
                    .chain(["error"])
                    .map(as_text),
            )?,
            Format::Table => {
                printer.table_row("seconds", "heard", labels.iter().cloned(), "file")?
            }
        }
        Ok(printer)
    }

    pub fn reading(&mut self, file: &Path, reading: &Reading) -> io::Result<()> {
        let (file, verdict) = (&*file.to_string_lossy(), reading.verdict());
        let probabilities = (0..self.labels.len())
            .map(|label| verdict.map(|verdict| verdict.fused.probabilities[label]));
        match self.format {
            Format::Json => {
                #[derive(Serialize)]
                struct Line<'a> {
                    file: &'a str,
                    #[serde(flatten)]
                    reading: &'a Reading,
                }
                writeln!(self.out, "{}", serde_json::to_string(&Line { file, reading })?)
            }
            Format::Csv => {
                let number = |value: Option<f32>, digits: usize| {
                    value.map_or(String::new(), |value| format!("{value:.digits$}"))
                };
                let cells: [String; COLUMNS.len()] = [
                    as_text(file),
                    reading.status().to_owned(),
                    format!("{:.2}", reading.start_s),
                    format!("{:.2}", reading.end_s),
                    as_text(verdict.map_or("", |verdict| verdict.fused.emotion())),
                    verdict.is_some_and(|verdict| verdict.confident).to_string(),
                    verdict
                        .and_then(|verdict| verdict.mood())
                        .map_or(String::new(), |mood| format!("{mood:?}").to_lowercase()),
                    number(verdict.and_then(|verdict| verdict.distress()), 4),
                    number(Some(reading.voice.level_db), 1),
                    number(reading.voice.pitch_hz, 1),
                    reading.voice.clipping.to_string(),
                ];
                self.csv_row(
                    cells
                        .into_iter()
                        .chain(probabilities.map(|p| number(p, 4)))
                        .chain([String::new()]),
                )
            }
            Format::Table => {
                let heard = verdict.map_or(reading.status().to_owned(), |verdict| {
                    format!(
                        "{}{}",
                        verdict.fused.emotion(),
                        if verdict.confident { "" } else { " (unsure)" }
                    )
                });
                let percents = probabilities
                    .map(|p| p.map_or(String::new(), |p| format!("{:.0}%", 100.0 * p)));
                self.table_row(
                    &format!("{:.2}-{:.2}", reading.start_s, reading.end_s),
                    &heard,
                    percents,
                    file,
                )
            }
        }
    }

    pub fn failure(&mut self, file: &Path, error: &anyhow::Error) -> io::Result<()> {
        self.any_failed = true;
        let (file, error) = (file.to_string_lossy(), format!("{error:#}"));
        match self.format {
            Format::Json => {
                writeln!(self.out, "{}", serde_json::json!({ "file": file, "error": error }))
            }
            Format::Csv => {
                let blanks = vec![String::new(); COLUMNS.len() - 1 + self.labels.len()];
                self.csv_row([as_text(&file)].into_iter().chain(blanks).chain([as_text(&error)]))
            }
            Format::Table => writeln!(io::stderr(), "undertone: {file}: {error}"),
        }
    }

    fn csv_row(&mut self, cells: impl Iterator<Item = String>) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(cells)?;
        self.out.write_all(&writer.into_inner().map_err(|error| error.into_error())?)
    }

    fn table_row(
        &mut self,
        time: &str,
        heard: &str,
        cells: impl Iterator<Item = String>,
        file: &str,
    ) -> io::Result<()> {
        write!(self.out, "{time:>15}  {heard:18}")?;
        for (cell, label) in cells.zip(self.labels) {
            write!(self.out, "  {cell:>0$}", label.chars().count().max(4))?;
        }
        writeln!(self.out, "  {file}")
    }
}
