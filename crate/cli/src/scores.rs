//! Prints the scores of an evaluation.

use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::io::Write;
use undertone_core::{Alerts, ModelName};
use undertone_lab::alerts::{Curve, THRESHOLDS_S};
use undertone_lab::evaluate::Evaluation;
use undertone_lab::reproduce::{Table, percent};
use undertone_train::score::Score;

pub fn as_json(evaluation: &Evaluation, models: &[ModelName], method: &str) -> Value {
    let labels = &evaluation.labels;
    let figures = |score: &Score| json!({ "accuracy": score.accuracy, "ua": score.ua, "macroF1": score.macro_f1, "ece": score.ece });
    let by_label = |values: Vec<Value>| {
        Map::from_iter(labels.iter().cloned().chain([Table::NO_ANSWER.to_owned()]).zip(values))
    };
    let score = evaluation.score(None);
    let mut json = figures(&score);
    json["protocol"] = method.into();
    json["clips"] = (score.clips / evaluation.draws).into();
    json["draws"] = evaluation.draws.into();
    json["confident"] =
        json!({ "share": score.confident_share, "accuracy": score.confident_accuracy });
    json["recall"] = by_label(score.recalls.iter().map(|&recall| recall.into()).collect()).into();
    json["confusion"] = by_label(
        score
            .confusion
            .iter()
            .map(|row| by_label(row.iter().map(|&clips| clips.into()).collect()).into())
            .collect(),
    )
    .into();
    json["models"] = models
        .iter()
        .map(|&model| (model.as_str(), figures(&evaluation.score(Some(model)))))
        .collect();
    json
}

pub fn write_table(
    out: &mut impl Write,
    evaluation: &Evaluation,
    models: &[ModelName],
    method: &str,
) -> std::io::Result<()> {
    let mut figures = Table::new(["", "accuracy", "UA", "macro F1", "ECE"]);
    let fused = (models.len() > 1).then_some(None);
    for model in fused.into_iter().chain(models.iter().copied().map(Some)) {
        let Score { accuracy, ua, macro_f1, ece, .. } = evaluation.score(model);
        let cells = [percent(accuracy), percent(ua), format!("{macro_f1:.3}"), format!("{ece:.3}")];
        figures.push(model.map_or("fused", ModelName::as_str), cells);
    }
    let score = evaluation.score(None);
    let right = score
        .confident_accuracy
        .map(|share| format!(", and right about {} of those", percent(share)));
    writeln!(out, "{} clips; {method}\n\n{figures}", score.clips / evaluation.draws)?;
    writeln!(
        out,
        "confident about {} of clips{}\n",
        percent(score.confident_share),
        right.unwrap_or_default()
    )?;
    write!(out, "{}", Table::confusion(&evaluation.labels, &score))
}

pub fn curves_as_json(curves: &BTreeMap<String, Curve>) -> Value {
    json!({ "thresholds": THRESHOLDS_S, "default": Alerts::default().distress_s, "labels": curves })
}

pub fn curves_as_table(curves: &BTreeMap<String, Curve>) -> Table {
    let heading = |(label, curve): (&String, &Curve)| match curve.distress {
        true => format!("{label}: of {} runs", curve.streams),
        false => format!("{label}: in {:.1} min", curve.seconds / 60.0),
    };
    let mut table =
        Table::new(["alerts after".to_owned()].into_iter().chain(curves.iter().map(heading)));
    for (point, seconds) in THRESHOLDS_S.into_iter().enumerate() {
        let default = if seconds == Alerts::default().distress_s { " (default)" } else { "" };
        let alerts = curves.values().map(|curve| curve.alerts[point].to_string());
        table.push(format!("{seconds} s{default}"), alerts);
    }
    table
}
