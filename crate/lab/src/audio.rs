//! Audio files: finding them, and taking them down the road.

use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::path::{Path, PathBuf};
use undertone_core::{Alerts, Clip, Input, Pack, Reading, SAMPLE_RATE_HZ, Sample, Sampler, Stream};
use undertone_decode::{Decoder, EXTENSIONS, Error};
use walkdir::{DirEntry, WalkDir};

/// Of a recording to train or test on, which is held in memory.
const MAX_WHOLE_MINUTES: usize = 30;

/// A file as it is named; or the audio files anywhere under a folder, in order, without hidden ones.
pub fn find(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    for entry in
        WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(shown)
    {
        let entry = entry?;
        let extension = entry.path().extension().unwrap_or_default();
        let named = EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
        if entry.file_type().is_file() && (named || seems_audio(entry.path())) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// Whether a file that is not named as audio holds some, even in a format that is refused.
fn seems_audio(path: &Path) -> bool {
    let Ok(file) = File::open(path) else { return false };
    matches!(Decoder::open(file), Ok(_) | Err(Error::Unsupported { .. } | Error::TooLong))
}

pub fn open(path: &Path) -> Result<Decoder> {
    Ok(Decoder::open(File::open(path)?)?)
}

/// A whole file as mono 16 kHz sound.
pub fn read(path: &Path) -> Result<Vec<f32>> {
    let read = || -> Result<Vec<f32>> {
        let (mut decoder, mut samples) = (open(path)?, Vec::new());
        let mut input = Input::new(decoder.sample_rate_hz(), decoder.channels())?;
        while let Some(block) = decoder.next_block()? {
            input.push(block, |mono| samples.extend_from_slice(mono))?;
            ensure!(
                samples.len() <= 60 * MAX_WHOLE_MINUTES * SAMPLE_RATE_HZ as usize,
                "it is over {MAX_WHOLE_MINUTES} minutes long; cut it into shorter clips"
            );
        }
        input.finish(|mono| samples.extend_from_slice(mono));
        Ok(samples)
    };
    read().with_context(|| path.display().to_string())
}

/// One reading for a file of any length.
pub fn classify_file(pack: &Pack, path: &Path) -> Result<Reading> {
    let mut decoder = open(path)?;
    let mut clip = Clip::new(pack, decoder.sample_rate_hz(), decoder.channels())?;
    while let Some(block) = decoder.next_block()? {
        clip.push(block)?;
    }
    Ok(clip.finish())
}

/// Gives `take` four readings a second, for as long as it answers true.
pub fn listen(
    pack: &Pack,
    alerts: Option<Alerts>,
    path: &Path,
    mut take: impl FnMut(Reading) -> bool,
) -> Result<()> {
    let mut decoder = open(path)?;
    let mut stream = Stream::new(pack, decoder.sample_rate_hz(), decoder.channels())?;
    stream.set_alerts(alerts);
    while let Some(block) = decoder.next_block()? {
        if !stream.push(block)?.into_iter().all(&mut take) {
            return Ok(());
        }
    }
    stream.finish().into_iter().all(take);
    Ok(())
}

/// The features of a file's speech, as much of it as a sample takes.
pub fn sample_file(pack: &Pack, path: &Path) -> Result<Sample> {
    let mut decoder = open(path)?;
    let mut sampler = Sampler::new(pack, decoder.sample_rate_hz(), decoder.channels())?;
    while !sampler.is_full()
        && let Some(block) = decoder.next_block()?
    {
        sampler.push(block)?;
    }
    Ok(sampler.finish())
}

/// One reading for mono 16 kHz sound.
pub fn classify(pack: &Pack, samples: &[f32]) -> Result<Reading> {
    let mut clip = Clip::new(pack, SAMPLE_RATE_HZ, 1)?;
    clip.push(samples)?;
    Ok(clip.finish())
}
