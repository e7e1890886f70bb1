//! Stage: feature tables in, each model's parts out.

pub mod affect;
mod neural;
mod options;
mod papers;
mod task;
pub mod words;

pub use options::{NeuralOptions, Options};
pub use task::{Fitted, Streams, Task};

use crate::features::Featurizer;
use anyhow::{Result, bail, ensure};
use undertone_core::{MAX_LABELS, encode_part};
use undertone_train::{cep, knn};

/// With fewer, some split inside training would be left with none.
pub const MIN_CLIPS_PER_LABEL: usize = 4;

/// Trains the model of the task's table, with labels and corpora balanced.
pub fn fit(task: Task) -> Result<Fitted> {
    let Task { labels, options, .. } = task;
    let (seed, progress) = (task.run.seed, task.run.progress);
    match &task.table.featurizer {
        Featurizer::Cep => {
            let options = cep::Options { seed, ..options.cep.clone() };
            papers::fit(task, &options, |examples| {
                vec![encode_part(&cep::train(examples, labels, &options, progress))]
            })
        }
        Featurizer::Knn => {
            let options = knn::Options { seed, ..options.knn.clone() };
            papers::fit(task, &options, |examples| {
                vec![encode_part(&knn::train(examples, labels, &options, progress))]
            })
        }
        #[cfg(feature = "bovw")]
        Featurizer::Bovw(vocabulary, _) => papers::fit(task, &(), |examples| {
            use undertone_train::svm::one_against_rest::{Options, train};
            let options = Options { seed, ..Default::default() };
            vec![vocabulary.clone(), encode_part(&train(examples, labels, &options, progress))]
        }),
        Featurizer::Neural(encoder) => {
            Ok(Fitted { parts: neural::parts(task, encoder)?, typical_calm: None })
        }
    }
}

/// Fails unless there are labels enough, and clips enough of each, to train on.
pub fn check_labels(
    labels: &[String],
    of_clips: impl Iterator<Item = usize> + Clone,
) -> Result<()> {
    ensure!(
        (2..=MAX_LABELS).contains(&labels.len()),
        "a pack needs from 2 to {MAX_LABELS} labels, and these clips have {}: {}",
        labels.len(),
        labels.join(", ")
    );
    for (label, name) in labels.iter().enumerate() {
        let clips = of_clips.clone().filter(|&of_clip| of_clip == label).count();
        if clips < MIN_CLIPS_PER_LABEL {
            bail!(
                "the label \"{name}\" has {clips} clips of speech to train on, and needs {MIN_CLIPS_PER_LABEL}; add some, or leave it out with --labels"
            );
        }
    }
    Ok(())
}
