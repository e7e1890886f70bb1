//! Takes recordings down the road, as they are or varied, and gathers the features of their windows.

use crate::cache::{self, Cache};
use crate::corpus::Recording;
use crate::recipe::Front;
use crate::vary::{Variety, as_child};
use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::Arc;
use undertone_core::vector::add_scaled;
use undertone_core::{Model, Moment, Road, SAMPLE_RATE_HZ, Share, Sound, Window, pooling_weights};
use undertone_train::{Example, Progress, random};

/// One hearing of a recording.
#[derive(Clone, Copy)]
pub struct Take<'a> {
    pub recording: &'a Recording,
    /// The same for all takes of a recording.
    pub clip: usize,
    /// `None` for the sound as it was recorded.
    pub variation: Option<(&'a Variety, u64)>,
}

impl<'a> Take<'a> {
    /// Each recording once, as it was recorded.
    pub fn plain(recordings: &'a [Recording]) -> Vec<Self> {
        recordings
            .iter()
            .enumerate()
            .map(|(clip, recording)| Self { recording, clip, variation: None })
            .collect()
    }

    /// Mono, at 16 kHz.
    pub fn samples(&self) -> Result<Vec<f32>> {
        let mut samples = crate::audio::read(&self.recording.path)?;
        if self.recording.made_child {
            samples = as_child(&samples, self.recording, &mut random(self.clip as u64, &[20]));
        }
        Ok(match self.variation {
            Some((variety, seed)) => variety.vary(samples, self.recording, seed),
            None => samples,
        })
    }

    pub(crate) fn key(&self) -> Result<cache::Key> {
        let variation = self.variation.map(|(variety, seed)| (variety.key(self.recording), seed));
        let mut key = cache::key(&(cache::file_key(&self.recording.path)?, variation));
        if self.recording.made_child {
            key = cache::key(&(key, self.clip, self.recording.column("sex")));
        }
        Ok(key)
    }
}

/// What `describe` makes of each window that `classify` would pool, with the window's weight.
pub fn pooled_windows<T>(
    samples: &[f32],
    describe: impl FnMut(&Window) -> T,
) -> Result<Vec<(f32, T)>> {
    windows(samples, false, describe)
}

/// As [`pooled_windows`]; with `all_is_speech`, the not-speech network has no say.
pub fn windows<T>(
    samples: &[f32],
    all_is_speech: bool,
    mut describe: impl FnMut(&Window) -> T,
) -> Result<Vec<(f32, T)>> {
    let (mut shares, mut described) = (Vec::new(), Vec::new());
    let mut take = |mut moment: Moment| {
        if let Some(window) = moment.judged.filter(|_| all_is_speech) {
            moment.sound = Sound::Speech(window);
        }
        if let Some((window, share)) = Share::of(&moment) {
            shares.push(share);
            described.push(describe(&window));
        }
    };
    let mut road = Road::new(SAMPLE_RATE_HZ, 1)?;
    road.push(samples, &mut take)?;
    road.finish(&mut take);
    Ok(pooling_weights(&shares)
        .into_iter()
        .zip(described)
        .filter(|(weight, _)| *weight > 0.0)
        .collect())
}

/// The weight and the features of each window of a take. It is empty if no speech was found.
#[derive(Clone, Serialize, Deserialize)]
pub struct Described(pub Vec<(f32, Arc<[f32]>)>);

impl Described {
    /// The model's probabilities, pooled as `classify` pools them.
    pub fn answer(&self, model: &dyn Model, labels: usize) -> Option<Vec<f32>> {
        let mut mean = vec![0.0; labels];
        for (weight, features) in &self.0 {
            add_scaled(&mut mean, *weight, &model.probabilities(features));
        }
        (!self.0.is_empty()).then_some(mean)
    }
}

/// One example for each window. Those of a take weigh 1 together.
pub fn examples<'a>(
    takes: impl IntoIterator<Item = (&'a Take<'a>, &'a Described)>,
) -> Vec<Example> {
    let of_take = |(take, described): (&'a Take, &'a Described)| {
        let Recording { label, speaker, corpus, .. } = *take.recording;
        (described.0.iter()).map(move |(weight, features)| Example {
            features: features.clone(),
            label,
            weight: *weight,
            clip: take.clip,
            speaker,
            corpus,
        })
    };
    takes.into_iter().flat_map(of_take).collect()
}

/// For each front, each take's features. The sound is read and varied once for all of them.
pub fn describe(
    takes: &[Take],
    fronts: &[&dyn Front],
    cache_folder: Option<&Path>,
    progress: &dyn Progress,
) -> Result<Vec<Vec<Described>>> {
    let mut caches: Vec<Cache> = fronts
        .iter()
        .map(|front| Cache::open(cache_folder, cache::key(&front.identity())))
        .collect();
    let keys: Vec<cache::Key> = takes.par_iter().map(Take::key).collect::<Result<_>>()?;
    progress.begin("measuring features", takes.len());
    let measure = |(take, key): (&Take, &cache::Key)| -> Result<Vec<(usize, Described)>> {
        progress.step();
        let missing: Vec<usize> =
            (0..fronts.len()).filter(|&front| caches[front].get(key).is_none()).collect();
        if missing.is_empty() {
            return Ok(Vec::new());
        }
        let mut extractors: Vec<_> =
            missing.iter().map(|&front| fronts[front].extractor()).collect();
        let windows = pooled_windows(&take.samples()?, |window| {
            extractors.iter_mut().map(|e| e.features(window)).collect::<Vec<_>>()
        })?;
        let of_front = |place: usize| {
            Described(
                windows
                    .iter()
                    .map(|(weight, features)| (*weight, features[place][..].into()))
                    .collect(),
            )
        };
        Ok(missing.iter().enumerate().map(|(place, &front)| (front, of_front(place))).collect())
    };
    let measured: Vec<_> = takes.par_iter().zip(&keys).map(measure).collect::<Result<_>>()?;
    for (key, fresh) in keys.iter().zip(measured) {
        fresh.into_iter().for_each(|(front, described)| caches[front].insert(*key, described));
    }
    let collect = |cache: &Cache| {
        cache.save()?;
        Ok(keys.iter().map(|key| cache.get(key).expect("it was just measured").clone()).collect())
    };
    caches.iter().map(collect).collect()
}
