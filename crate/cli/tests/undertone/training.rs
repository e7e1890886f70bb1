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
    fs::write(&pack, "old").unwrap();
    for (options, cause) in [
        ("--labels=anger", "from 2 to 16 labels"),
        ("--labels=anger,envy", "no clip has the label \"envy\""),
        ("--where=speaker=03", "the label \"disgust\" has 1 clips"),
        ("--where=school=x", "no column \"school\""),
    ] {
        let message = complaint(&format!("train --no-cache {options} --out"), &[&pack, &emodb]);
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(fs::read(&pack).unwrap(), b"old");
    assert!(
        complaint("evaluate --protocol=speakers --where=speaker=03", &[&emodb])
            .contains("one speaker")
    );
}

#[test]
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
