//! Utterances in the command: their rule, the voice meter, label files and `undertone features`.

use crate::classify::{lines, readings, write_wav};
use crate::{complaint, corpus, number, run, stdout};
use serde_json::Value;
use std::path::{Path, PathBuf};
use undertone_lab::{audio, copies};

/// Where the three sentences of [`lesson`] begin.
const STARTS_S: [f64; 3] = [1.0, 5.0, 11.0];

/// Three sentences of about two seconds, in fifteen of a quiet room. The last is angry.
fn lesson(folder: &Path) -> Option<PathBuf> {
    let emodb = corpus("emodb")?;
    let fan = copies::fan(240_000, &mut undertone_train::seeded(0));
    let mut sound: Vec<f32> = fan.iter().map(|sample| 3e-4 * sample).collect();
    for (name, start_s) in ["16a01Nc", "16a04Nc", "16a01Wb"].into_iter().zip(STARTS_S) {
        let clip = audio::read(&emodb.join(format!("{name}.wav"))).unwrap();
        undertone_core::vector::add_scaled(&mut sound[16_000 * start_s as usize..], 0.5, &clip);
    }
    Some(write_wav(folder.join("lesson.wav"), &sound, 1))
}

fn spans(readings: &[Value]) -> Vec<(f64, f64)> {
    readings.iter().map(|reading| (number(&reading["start"]), number(&reading["end"]))).collect()
}

#[test]
fn utterances_follow_the_rule_and_share_out_the_syllables() {
    let folder = tempfile::tempdir().unwrap();
    let Some(file) = lesson(folder.path()) else { return };
    let turns = readings(" --utterances", &file);
    assert_eq!((turns.len(), &turns[2]["emotion"]), (3, &"anger".into()));
    for ((start_s, end_s), known_s) in spans(&turns).into_iter().zip(STARTS_S) {
        assert!((start_s - known_s).abs() < 0.25 && end_s - start_s > 1.3, "{start_s}..{end_s}");
    }
    let syllables = |readings: &[Value]| -> f64 {
        readings.iter().map(|reading| number(&reading["voice"]["syllables"])).sum()
    };
    assert!((syllables(&turns) - syllables(&readings("", &file))).abs() <= 2.0);

    let meter = |rule: &str| readings(&format!(" --model=none --utterances{rule}"), &file);
    assert_eq!(spans(&meter("")), spans(&turns));
    let joined = meter(" --min-pause=3");
    assert!(joined.len() == 2 && joined[0]["delivery"]["pauses"].as_array().unwrap().len() == 1);
    let cut = spans(&meter(" --max-seconds=1"));
    assert!(cut.len() >= 6 && cut.iter().all(|(start_s, end_s)| end_s - start_s <= 1.0), "{cut:?}");
}

#[test]
fn a_voice_meter_says_nothing_of_emotion_in_any_format() {
    let folder = tempfile::tempdir().unwrap();
    let Some(file) = lesson(folder.path()) else { return };
    for format in ["table", "csv", "textgrid", "audacity", "vtt"] {
        let print =
            |model| stdout(&format!("classify --format={format} --model={model}"), &[&file]);
        let (meter, neural) = (print("none"), print("neural"));
        assert!(meter.contains("syl") && neural.contains("anger"), "{meter}{neural}");
        assert!(neural.contains("arousal") && neural.contains("valence"), "{neural}");
        for word in ["anger", "emotion", "unsure", "arousal", "valence"] {
            assert!(!meter.contains(word), "{meter}");
        }
    }
    let reading = readings(" --model=none", &file).remove(0);
    assert!(["emotion", "arousal", "valence"].iter().all(|key| reading[key].is_null()));
    assert!(number(&reading["voice"]["snrDb"]) > 35.0, "{reading}");
}

#[test]
fn options_that_cannot_work_are_refused_with_the_remedy() {
    for (words, remedy) in [
        ("classify --min-pause=1 a.wav", "need --utterances"),
        ("classify --utterances --min-pause=-1 a.wav", "from 0.1 to 60 s"),
        ("features --set=cep --utterances --max-seconds=NaN a.wav", "at least 1 s"),
        ("classify --model=none,cep a.wav", "with other models"),
        ("classify --model=none --timeline --alerts a.wav", "need a model"),
        ("classify --format=vtt a.wav b.wav", "--out-dir"),
    ] {
        assert!(complaint(words, &[]).contains(remedy), "{words}");
    }
}

#[test]
fn a_folder_of_label_files_mirrors_the_recordings_and_keeps_corrections() {
    let (recordings, out) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    std::fs::create_dir(recordings.path().join("class")).unwrap();
    for name in ["a.wav", "a.wave.wav", "class/a.wav", "b.wav", "b.flac", "b.wav.ogg"] {
        write_wav(recordings.path().join(name), &[0.0; 8000], 1);
    }
    let write = |option: &str| {
        let words = format!("classify --model=none --format=vtt{option} --out-dir");
        run(&words, &[&out.path(), &recordings.path()]).status.code()
    };
    let read = |name: &str| std::fs::read_to_string(out.path().join(name)).unwrap();
    assert_eq!((write(""), write("")), (Some(0), Some(0)));
    for name in ["a.vtt", "a.wave.vtt", "class/a.vtt", "b.wav.vtt", "b.flac.vtt", "b.wav.ogg.vtt"] {
        assert_eq!(read(name), "WEBVTT\n");
    }
    std::fs::write(out.path().join("a.vtt"), "corrected").unwrap();
    assert_eq!((write(""), read("a.vtt")), (Some(1), "corrected".into()));
    assert_eq!((write(" --overwrite"), read("a.vtt")), (Some(0), "WEBVTT\n".into()));
}

#[test]
fn features_have_the_papers_names_and_an_utterance_has_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let Some(file) = lesson(folder.path()) else { return };
    let table = stdout("features --set=cep", &[&file, &folder.path()]);
    let rows: Vec<Vec<&str>> = table.lines().map(|row| row.split(',').collect()).collect();
    assert!(rows.len() == 3 && rows.iter().all(|row| row.len() == 4 + 384) && rows[1] == rows[2]);
    assert_eq!([rows[0][3], rows[0][386]], ["F1_energy_maximum", "F384_delta_pitch_kurtosis"]);

    let turns = readings(" --model=none --utterances", &file);
    for (set, columns) in [("knn", 25..26), ("neural", 1000..10_000)] {
        let words = format!("features --set={set} --utterances --format=json");
        let rows = lines(&stdout(&words, &[&file]));
        assert!(spans(&rows) == spans(&turns) && rows[0]["features"] != rows[1]["features"]);
        assert!(columns.contains(&rows[0]["features"].as_object().unwrap().len()));
    }
    let silence = write_wav(file, &[0.0; 8000], 1);
    assert!(
        lines(&stdout("features --set=knn --format=json", &[&silence]))[0]["features"].is_null()
    );
}
