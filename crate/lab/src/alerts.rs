//! Scores the distress alert on streams that are joined from one speaker's clips of one label.

use crate::corpus::Dataset;
use crate::playback::Playback;
use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use std::collections::BTreeMap;
use undertone_core::{Alerter, Alerts, Pack, Reading, SAMPLE_RATE_HZ, Stream, is_distress};
use undertone_train::Progress;

/// Distress is cut into runs of this length, and each is played to a new stream.
const RUN_SAMPLES: usize = 10 * SAMPLE_RATE_HZ as usize;
/// The points of the trade-off curve: the seconds of distress that raise an alert.
pub const THRESHOLDS_S: [f64; 10] = [0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0, 4.0, 6.0];

/// Of one label.
#[derive(Default, Serialize)]
pub struct Curve {
    /// Whether an alert is wanted. If so the streams are runs, and each has one alert at most.
    pub distress: bool,
    pub streams: usize,
    pub seconds: f64,
    /// At each of [`THRESHOLDS_S`], with the default quiet period.
    pub alerts: [usize; THRESHOLDS_S.len()],
}

pub fn curves(
    pack: &Pack,
    dataset: &Dataset,
    playback: &Playback,
    progress: &dyn Progress,
) -> Result<BTreeMap<String, Curve>> {
    dataset.require_speakers()?;
    let mut groups = BTreeMap::<(&String, usize), Vec<usize>>::new();
    for (clip, recording) in dataset.recordings.iter().enumerate() {
        groups.entry((&dataset.labels[recording.label], recording.speaker)).or_default().push(clip);
    }
    progress.begin("listening", groups.len());
    let listen = |sound: &[f32]| -> Result<Vec<Reading>> {
        let mut stream = Stream::new(pack, SAMPLE_RATE_HZ, 1)?;
        Ok([stream.push(sound)?, stream.finish()].concat())
    };
    let play = |(&(label, _), clips): (&(&String, usize), &Vec<usize>)| {
        let sounds = clips.iter().map(|&clip| playback.sound(&dataset.recordings, clip));
        let sound = sounds.collect::<Result<Vec<_>>>()?.concat();
        let length = if is_distress(label) { RUN_SAMPLES } else { sound.len().max(1) };
        let streams = sound.chunks_exact(length).map(listen).collect::<Result<Vec<_>>>()?;
        progress.step();
        Ok((label.clone(), length, streams))
    };
    let mut curves = BTreeMap::<String, Curve>::new();
    for (label, samples, streams) in groups.par_iter().map(play).collect::<Result<Vec<_>>>()? {
        let distress = is_distress(&label);
        let curve = curves.entry(label).or_insert_with(|| Curve { distress, ..Curve::default() });
        for readings in streams {
            curve.streams += 1;
            curve.seconds += samples as f64 / f64::from(SAMPLE_RATE_HZ);
            for (alerts, distress_s) in curve.alerts.iter_mut().zip(THRESHOLDS_S) {
                let mut alerter =
                    Alerter::default().with(Alerts { distress_s, ..Alerts::default() });
                *alerts += readings.iter().filter(|reading| alerter.next(reading)).count();
            }
        }
    }
    Ok(curves)
}
