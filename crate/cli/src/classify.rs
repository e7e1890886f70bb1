use crate::arguments::Models;
use crate::packs;
use crate::readings::{Format, Printer};
use anyhow::{Context, Result, anyhow};
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use undertone_core::{Calibration, Pack, Reading, Stream};
use undertone_lab::audio;

/// Files classified side by side before their lines are printed, in order.
const BATCH: usize = 64;

/// Estimates the emotion in recordings
#[derive(clap::Args)]
pub struct Classify {
    #[command(flatten)]
    models: Models,
    /// A bundled pack or a pack file
    #[arg(long, value_name = "P", default_value = packs::DEFAULT)]
    pack: PathBuf,
    /// Four readings a second, instead of one for each file
    #[arg(long)]
    timeline: bool,
    /// Calm speech by the same voice and microphone, a file or a folder: readings are relative to it
    #[arg(long, value_name = "CALM")]
    calibrate: Option<PathBuf>,
    #[arg(long, default_value = "table")]
    format: Format,
    /// An audio file, or a folder of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

impl Classify {
    pub fn run(&self) -> Result<ExitCode> {
        let mut pack = packs::load(&self.pack, &self.models.names)?;
        if let Some(calm) = &self.calibrate {
            pack = calibrated(&pack, calm)
                .with_context(|| format!("cannot calibrate on {}", calm.display()))?;
        }
        let mut printer = Printer::new(self.format, pack.labels(), std::io::stdout().lock())?;
        let mut files = Vec::new();
        for path in &self.paths {
            match audio::find(path) {
                Ok(found) if found.is_empty() => {
                    printer.failure(path, &anyhow!("the folder holds no audio files"))?
                }
                Ok(found) => files.extend(found),
                Err(error) => printer.failure(path, &error)?,
            }
        }
        if self.timeline {
            files.iter().try_for_each(|file| print_timeline(&pack, file, &mut printer))?;
        } else {
            for batch in files.chunks(BATCH) {
                let readings: Vec<_> =
                    batch.par_iter().map(|file| audio::classify_file(&pack, file)).collect();
                for (file, reading) in batch.iter().zip(readings) {
                    match reading {
                        Ok(reading) => printer.reading(file, &reading)?,
                        Err(error) => printer.failure(file, &error)?,
                    }
                }
            }
        }
        Ok(if printer.any_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

fn calibrated(pack: &Pack, calm: &Path) -> Result<Pack> {
    let calibrator = pack.calibrator()?;
    let sample = |file: &PathBuf| {
        audio::sample_file(&calibrator, file).with_context(|| file.display().to_string())
    };
    let samples: Vec<_> = audio::find(calm)?.par_iter().map(sample).collect::<Result<_>>()?;
    Ok(pack.calibrated(&Calibration::of(&samples)?)?)
}

/// Prints readings as they come. Only a failure to print is an error here: the file's own is a line.
fn print_timeline(pack: &Pack, file: &Path, printer: &mut Printer) -> std::io::Result<()> {
    let mut printed = Ok(());
    let mut print = |readings: Vec<Reading>| {
        printed = readings.iter().try_for_each(|reading| printer.reading(file, reading));
        printed.is_ok()
    };
    let mut listen = || -> Result<()> {
        let mut decoder = audio::open(file)?;
        let mut stream = Stream::new(pack, decoder.sample_rate_hz(), decoder.channels())?;
        while let Some(block) = decoder.next_block()? {
            if !print(stream.push(block)?) {
                return Ok(());
            }
        }
        print(stream.finish());
        Ok(())
    };
    listen().or_else(|error| printer.failure(file, &error)).and(printed)
}
