//! Prints readings, one to a line.

use serde::Serialize;
use std::io::{self, StdoutLock, Write};
use std::path::Path;
use undertone_core::{Reading, csv};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Table,
    Json,
    Csv,
}

pub struct Printer<'a> {
    format: Format,
    labels: &'a [String],
    out: StdoutLock<'static>,
    pub any_failed: bool,
}

impl<'a> Printer<'a> {
    /// Prints the heading, if the format has one.
    pub fn new(format: Format, labels: &'a [String], out: StdoutLock<'static>) -> io::Result<Self> {
        let mut printer = Self { format, labels, out, any_failed: false };
        match format {
            Format::Json => {}
            Format::Csv => printer.csv_row("file", csv::header(labels), "error")?,
            Format::Table => {
                printer.table_row("seconds", "heard", labels.iter().cloned(), "file")?
            }
        }
        Ok(printer)
    }

    pub fn result(&mut self, file: &Path, result: anyhow::Result<Reading>) -> io::Result<()> {
        match result {
            Ok(reading) => self.reading(file, &reading),
            Err(error) => self.failure(file, &error),
        }
    }

    fn reading(&mut self, file: &Path, reading: &Reading) -> io::Result<()> {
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
            Format::Csv => self.csv_row(file, csv::cells(reading, self.labels), ""),
            Format::Table => {
                let heard = verdict.map_or(reading.status().to_owned(), |verdict| {
                    format!(
                        "{}{}{}",
                        verdict.fused.emotion(),
                        if verdict.confident { "" } else { " (unsure)" },
                        if reading.alert { ": ALERT" } else { "" }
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
                self.csv_row(&file, vec![String::new(); csv::header(self.labels).len()], &error)
            }
            Format::Table => writeln!(io::stderr(), "undertone: {file}: {error}"),
        }
    }

    fn csv_row(&mut self, file: &str, cells: Vec<String>, error: &str) -> io::Result<()> {
        let row = [csv::text(file)].into_iter().chain(cells).chain([csv::text(error)]);
        self.out.write_all(csv::line(row).as_bytes())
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
