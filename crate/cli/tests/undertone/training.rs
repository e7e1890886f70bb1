//! `undertone train` and `reproduce`, on a small part of EmoDB.

use crate::{complaint, corpus, evaluate, every, number, stdout};
use std::fs;
use std::path::Path;
use tempfile::TempDir;

/// Some speakers' angry and sad clips, in a folder for each of two labels of our own.
fn sorted(emodb: &Path, speakers: [&str; 2]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (letter, label) in [("W", "<loud>"), ("T", "soft")] {
        fs::create_dir(folder.path().join(label)).unwrap();
        let wanted = |name: &&str| speakers.contains(&&name[..2]) && &name[5..6] == letter;
        for (index, file) in every(1, emodb)
            .iter()
            .filter(|file| file.file_name().unwrap().to_str().filter(wanted).is_some())
            .enumerate()
        {
            fs::copy(file, folder.path().join(format!("{label}/{index}.wav"))).unwrap();
        }
    }
    folder
}

#[test]
fn a_trained_pack_knows_its_labels_in_other_voices_and_the_seed_repeats_it() {
    let Some(emodb) = corpus("emodb") else { return };
    let (training, test) = (sorted(&emodb, ["03", "08"]), sorted(&emodb, ["11", "14"]));
    let folder = tempfile::tempdir().unwrap();
    let (pack, cache) = (folder.path().join("a.pack"), folder.path().join("cache"));
    let train = || {
        stdout("train --copies=1 --out", &[&pack, &"--cache", &cache, &training.path()]);
        fs::read(&pack).unwrap()
    };
    assert!(train() == train(), "features from the cache gave another pack");
    let score = evaluate("--pack", &[&pack, &test.path()]);
    assert_eq!(score["models"].as_object().unwrap().len(), 4);
    assert!(
        score["models"].as_object().unwrap().values().all(|model| number(&model["ua"]) > 0.9),
        "{score}"
    );
    assert!(number(&score["confusion"]["<loud>"]["<loud>"]) > 20.0, "{score}");
}

#[test]
fn what_cannot_be_trained_on_is_refused_and_the_old_pack_stays() {
    let Some(emodb) = corpus("emodb") else { return };
    let folder = tempfile::tempdir().unwrap();
    let pack = folder.path().join("a.pack");
    let old = crate::contents("berlin").to_file();
    fs::write(&pack, &old).unwrap();
    for (options, cause) in [
        ("--labels=anger", "from 2 to 16 labels"),
        ("--labels=anger,envy", "no clip has the label \"envy\""),
        ("--where=speaker=03", "the label \"disgust\" has 1 clips"),
        ("--where=school=x", "no column \"school\""),
    ] {
        let message = complaint(&format!("train --no-cache {options} --out"), &[&pack, &emodb]);
        assert!(message.contains(cause), "{message}");
    }
    assert!(fs::read(&pack).unwrap() == old);
    assert!(
        complaint("evaluate --protocol=speakers --where=speaker=03", &[&emodb])
            .contains("one speaker")
    );
}

#[test]
#[ignore = "npm run test:slow runs it"]
fn each_reproduction_prints_the_papers_figures_and_writes_a_page_that_needs_nothing_else() {
    let Some(emodb) = corpus("emodb") else { return };
    let folder = tempfile::tempdir().unwrap();
    let report = folder.path().join("report.html");
    for (paper, expected) in
        [("cep --candidates=24", "82.24%"), ("knn", "91.71%"), ("bovw", "short-term features")]
    {
        let words = format!(
            "reproduce {paper} --runs=1 --no-cache --labels=anger,sadness --where=sex=male --out"
        );
        let printed = stdout(&words, &[&report, &emodb]);
        let page = fs::read_to_string(&report).unwrap();
        assert!(
            printed.contains(expected) && printed.contains("Budget") && !printed.contains("NaN"),
            "{printed}"
        );
        assert!(
            page.contains(expected) && page.contains("<polyline") && page.contains("--share: 100%"),
            "{paper}"
        );
        assert!(!page.contains("src=") && !page.contains("href="));
    }
}

#[test]
fn a_recipe_trains_tunes_and_tests_on_the_corpora_that_it_names() {
    let Some(emodb) = corpus("emodb") else { return };
    let folder = tempfile::tempdir().unwrap();
    let entry = |purpose: &str, rest: &str| {
        format!("[[corpus]]\nfolder = 'emodb'\nuse = '{purpose}'\n{rest}\n")
    };
    let text = [
        "out = 'a.pack'\nmodels = ['knn']\nlabels = ['angry', 'sad']\ncopies.count = 0\n"
            .to_owned(),
        entry("train", "where = ['sex=male']\nexcept = ['speaker=03']"),
        entry("tune", "where = ['sex=female']"),
        entry("test", "name = 'third'\nwhere = ['speaker=03']\nmeasure = ['clips']"),
    ];
    let (recipe, corpora) = (folder.path().join("a.toml"), emodb.parent().unwrap());
    fs::write(&recipe, text.concat()).unwrap();
    assert!(
        stdout("train --no-cache --recipe", &[&recipe, &"--corpora", &corpora])
            .contains("held out")
    );
    // The men have 60 angry and 25 sad clips, and 14 and 7 of those are speaker 03's.
    let pack =
        undertone_core::PackContents::from_file(&fs::read(folder.path().join("a.pack")).unwrap());
    assert_eq!(
        pack.unwrap().manifest.learned_from.iter().map(|source| source.clips).collect::<Vec<_>>(),
        [64]
    );
    let report = evaluate("--recipe", &[&recipe, &"--corpora", &corpora]);
    assert!(
        number(&report["clips"]["third"]["clips"]) == 21.0
            && number(&report["clips"]["all"]["ua"]) > 0.8,
        "{report}"
    );

    fs::write(&recipe, text.concat().replace("except", "exept")).unwrap();
    assert!(complaint("train --recipe", &[&recipe]).contains("unknown field `exept`"));
}

#[test]
fn tuning_fits_again_only_the_head_whose_setting_changed() {
    let Some(emodb) = corpus("emodb") else { return };
    let folder = tempfile::tempdir().unwrap();
    let (recipe, cache) = (folder.path().join("a.toml"), folder.path().join("cache"));
    let general = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../models/general.json");
    let log_of = |setting: &str| {
        let text = format!(
            "out = 'a.pack'\nmodels = ['neural']\nlabels = ['anger', 'neutral']\ncopies.count = 0\n\
            encoder.pack = {general:?}\n[heads.neural]\n{setting}\n\
            [[corpus]]\nfolder = {emodb:?}\nuse = 'train'\nwhere = ['speaker=03']\n\
            [[corpus]]\nfolder = {emodb:?}\nuse = 'tune'\nwhere = ['speaker=08']\n"
        );
        fs::write(&recipe, text).unwrap();
        let output = crate::run("train --tune --recipe", &[&recipe, &"--cache", &cache]);
        String::from_utf8(output.stderr).unwrap()
    };
    for (setting, fits) in [("", 2), ("", 0), ("relative_penalty = 0.01", 1), ("pull = 0.5", 0)] {
        let log = log_of(setting);
        assert_eq!(log.matches("fitting the head").count(), fits, "{setting}: {log}");
        assert!(log.contains("measuring features"), "{log}");
    }
    assert!(log_of("pull = 2.0").contains("heads.neural.pull must be from 0 to 1"));
}

#[test]
fn evaluate_says_when_the_pack_has_learned_from_a_corpus() {
    let Some(emodb) = corpus("emodb") else { return };
    let output = crate::run("evaluate --model=knn --where=speaker=03", &[&emodb]);
    assert!(String::from_utf8(output.stderr).unwrap().contains("general learned from"));
}

#[test]
fn a_long_clip_is_learned_from_a_minute_that_is_spread_over_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("long.wav");
    let format = hound::WavSpec {
        channels: 1,
        sample_rate: 16_000,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::create(&file, format).unwrap();
    // Each sample holds the number of its second, of 230.
    (0..230 * 16_000).for_each(|n| writer.write_sample(100 * (n / 16_000) as i16).unwrap());
    writer.finalize().unwrap();
    let excerpts = undertone_lab::audio::read_excerpts(&file).unwrap();
    let starts_s: Vec<f32> =
        excerpts.chunks(80_000).map(|piece| (piece[0] * 327.68).round()).collect();
    assert_eq!(starts_s, (0..12u8).map(|piece| 20.0 * f32::from(piece)).collect::<Vec<_>>());
}
