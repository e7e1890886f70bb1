//! The "not speech" decision on recordings that it never learned from.

use rayon::prelude::*;
use std::path::{Path, PathBuf};
use undertone_lab::features::pooled_windows;
use undertone_lab::{audio, vary};
use undertone_train::random;

fn corpora() -> Option<PathBuf> {
    let folder = std::env::var_os("UNDERTONE_CORPORA").filter(|folder| !folder.is_empty());
    if folder.is_none() {
        let required = std::env::var_os("UNDERTONE_REQUIRE_CORPORA").is_some();
        assert!(!required, "UNDERTONE_REQUIRE_CORPORA is set, but UNDERTONE_CORPORA is not");
        // The test harness would swallow `eprintln!`.
        let note = b"skipped: set UNDERTONE_CORPORA to the folder of corpora\n";
        std::io::Write::write_all(&mut std::io::stderr(), note).unwrap();
    }
    folder.map(PathBuf::from)
}

fn every(step: usize, folder: &Path) -> Vec<PathBuf> {
    audio::find(folder).unwrap().into_iter().step_by(step).collect()
}

/// The share of `files` that would get an emotion, after `change`.
fn share_heard(files: &[PathBuf], change: impl Fn(usize, Vec<f32>) -> Vec<f32> + Sync) -> f32 {
    assert!(files.len() > 50, "only {} recordings were found", files.len());
    let heard = |(index, file): &(usize, &PathBuf)| {
        !pooled_windows(&change(*index, audio::read(file).unwrap()), |_| ()).unwrap().is_empty()
    };
    files.par_iter().enumerate().filter(heard).count() as f32 / files.len() as f32
}

#[test]
fn the_noises_kept_for_testing_get_no_emotion() {
    let Some(corpora) = corpora() else { return };
    let mut files = every(1, &corpora.join("noise"));
    files.retain(|file| {
        let name = file.file_name().unwrap().to_string_lossy();
        name.contains("_4-") || name.contains("coffee-shop")
    });
    let share = share_heard(&files, |_, sound| sound);
    assert!(share <= 0.05, "{share}");
}

#[test]
fn strangers_are_heard_even_in_single_words() {
    let Some(corpora) = corpora() else { return };
    for (corpus, step, least) in [("ravdess", 7, 0.99), ("nemo", 7, 0.99), ("mesd", 1, 0.98)] {
        let share = share_heard(&every(step, &corpora.join(corpus)), |_, sound| sound);
        assert!(share >= least, "{corpus}: {share}");
    }
}

#[test]
fn one_voice_is_heard_above_babble_in_a_classroom() {
    let Some(corpora) = corpora() else { return };
    let room = audio::read(&corpora.join("rooms/h027_classroom.wav")).unwrap();
    let babble = audio::read(&corpora.join("noise/babble_coffee-shop.wav")).unwrap();
    let share = share_heard(&every(5, &corpora.join("ravdess")), |index, sound| {
        let mut sound = vary::convolve(&sound, &room);
        let background = vary::anywhere(&babble, sound.len(), &mut random(index as u64, &[]));
        vary::mix(&mut sound, &background, 10.0);
        sound
    });
    assert!(share >= 0.97, "{share}");
}
