//! Floors under the figures in the docs.

use crate::{corpus, evaluate, number};

#[test]
fn cep_and_knn_reach_their_figures_inside_emodb() {
    let Some(emodb) = corpus("emodb") else { return };
    let score = evaluate("--protocol=kfold --model=cep,knn --no-cache", &[&emodb]);
    assert_eq!(score["clips"], 535);
    assert!(number(&score["models"]["cep"]["accuracy"]) >= 0.7905, "{score}");
    assert!(number(&score["models"]["knn"]["accuracy"]) >= 0.65, "{score}");
}

#[test]
fn the_general_pack_is_right_about_strangers() {
    let Some(ravdess) = corpus("ravdess") else { return };
    let score = evaluate("--pack=general", &[&ravdess]);
    let best = score["models"]
        .as_object()
        .unwrap()
        .values()
        .map(|model| number(&model["ua"]))
        .fold(0.0, f64::max);
    assert!(number(&score["models"]["cep"]["ua"]) >= 0.35, "{score}");
    assert!(best >= 0.54 && number(&score["ua"]) >= best - 0.005, "{score}");
    assert!(number(&score["ece"]) <= 0.12, "{score}");
}

#[test]
fn children_who_read_calmly_are_neutral() {
    let Some(reading) = corpus("speechocean762") else { return };
    let score = evaluate("--where=test_fold=1 --where=age_group=child", &[&reading]);
    assert!(number(&score["accuracy"]) >= 0.9, "{score}");
}
