use crate::arguments::{Corpora, DEFAULT_COPIES, Models, Training, at_least};
use crate::packs;
use crate::progress::Bar;
use anyhow::Result;
use clap::ValueEnum;
use serde_json::{Map, Value, json};
use std::io::Write;
use std::path::PathBuf;
use undertone_core::ModelName;
use undertone_lab::evaluate::{self, Evaluation, Protocol};
use undertone_lab::playback::Playback;
use undertone_lab::reproduce::{Table, percent};
use undertone_train::score::Score;

/// Scores a pack on labelled recordings, or trains and tests inside them
#[derive(clap::Args)]
pub struct Evaluate {
    #[command(flatten)]
    models: Models,
    /// A bundled pack or a pack file
    #[arg(long, value_name = "P", default_value = packs::DEFAULT, conflicts_with = "protocol")]
    pack: PathBuf,
    /// Train and test inside the corpus, instead of scoring a pack
    #[arg(long, value_name = "P")]
    protocol: Option<ProtocolName>,
    /// [default: 4 for kfold; for speakers, one each up to 10]
    #[arg(long, value_name = "N", value_parser = at_least(2), requires = "protocol")]
    folds: Option<usize>,
    /// Play the test clips in the room that has this impulse response
    #[arg(long, value_name = "FILE")]
    test_room: Option<PathBuf>,
    /// Mix this into the test clips
    #[arg(long, value_name = "FILE")]
    test_noise: Option<PathBuf>,
    /// How far --test-noise lies under the speech
    #[arg(
        long,
        value_name = "DB",
        default_value_t = 10,
        allow_negative_numbers = true,
        requires = "test_noise"
    )]
    snr: i8,
    /// Play the test clips one after another through the live path, and average each one's readings
    #[arg(long)]
    live: bool,
    /// Silence between those clips
    #[arg(long, value_name = "MS", default_value_t = 0, requires = "live")]
    gap: u16,
    #[arg(long, default_value = "table")]
    format: Format,
    #[command(flatten)]
    corpora: Corpora,
    #[command(flatten)]
    training: Training,
}

#[derive(Clone, Copy, ValueEnum)]
enum ProtocolName {
    /// Random folds of clips; a speaker may be on both sides
    Kfold,
    /// Each speaker is held out
    Speakers,
    /// The test_fold column of labels.csv
    Given,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Json,
}

impl Evaluate {
    pub fn run(&self) -> Result<()> {
        let dataset = self.corpora.load()?;
        let noise = self.test_noise.clone().map(|noise| (noise, self.snr.into()));
        let playback = Playback::new(
            self.test_room.clone(),
            noise,
            self.live.then(|| f32::from(self.gap) / 1000.0),
        )?;
        let (evaluation, models, method) = match self.protocol {
            None => {
                let pack = packs::load(&self.pack, &self.models.names)?;
                let evaluation = evaluate::of_pack(&pack, &dataset, &playback, &Bar::new())?;
                (
                    evaluation,
                    pack.models().map(|(name, _)| name).collect(),
                    format!("the pack {} as it is", self.pack.display()),
                )
            }
            Some(name) => {
                let (protocol, method) = match name {
                    ProtocolName::Kfold => {
                        (Protocol::KFold(self.folds.unwrap_or(4)), "random folds of clips")
                    }
                    ProtocolName::Speakers => {
                        (Protocol::Speakers(self.folds.unwrap_or(10)), "speakers held out")
                    }
                    ProtocolName::Given => (Protocol::Given, "the corpus's own folds"),
                };
                // The papers train on the clips as they were recorded.
                let copies = |models: &[ModelName]| {
                    if models == [ModelName::Neural] { DEFAULT_COPIES } else { 0.0 }
                };
                let mut options = self.training.options(&self.models, copies)?;
                options.neural.whisper.get_or_insert_default();
                (
                    evaluate::inside_corpus(&dataset, protocol, &options, &playback, &Bar::new())?,
                    options.models,
                    method.to_owned(),
                )
            }
        };
        let unknown: Vec<&str> = dataset
            .labels
            .iter()
            .filter(|label| !evaluation.labels.contains(label))
            .map(String::as_str)
            .collect();
        if !unknown.is_empty() {
            let clips = dataset.recordings.len() - evaluation.clips.len();
            eprintln!(
                "left out {clips} clips with labels that the pack does not know: {}",
                unknown.join(", ")
            );
        }
        let out = &mut std::io::stdout().lock();
        match self.format {
            Format::Json => writeln!(out, "{}", as_json(&evaluation, &models, &method))?,
            Format::Table => write_table(out, &evaluation, &models, &method)?,
        }
        Ok(())
    }
}

fn as_json(evaluation: &Evaluation, models: &[ModelName], method: &str) -> Value {
    let labels = &evaluation.labels;
    let figures = |score: &Score| json!({ "accuracy": score.accuracy, "ua": score.ua, "macroF1": score.macro_f1, "ece": score.ece });
    let by_label = |values: Vec<Value>| {
        Map::from_iter(labels.iter().cloned().chain([Table::NO_ANSWER.to_owned()]).zip(values))
    };
    let score = evaluation.score(None);
    let mut json = figures(&score);
    json["protocol"] = method.into();
    json["clips"] = score.clips.into();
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

fn write_table(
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
    writeln!(out, "{} clips; {method}\n\n{figures}", score.clips)?;
    writeln!(
        out,
        "confident about {} of clips{}\n",
        percent(score.confident_share),
        right.unwrap_or_default()
    )?;
    write!(out, "{}", Table::confusion(&evaluation.labels, &score))
}
