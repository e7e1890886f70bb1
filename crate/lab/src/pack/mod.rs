//! Stage: a labelled dataset in, a pack out. It runs all the others, in order.

mod options;

pub use options::Options;

use crate::confidence::{self, ClipAnswers, Facts, HeldOutClips, HeldOutStreams, HoldOut};
use crate::copies::{self, Augmented, Augmenter};
use crate::corpus::Dataset;
use crate::features::{self, FeatureTable, Featurizer};
use crate::heads::{self, NeuralOptions, Streams, Task, check_labels};
use crate::run::Run;
use crate::{cache, encoder};
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::path::PathBuf;
use undertone_core::{CALM_LABEL, Manifest, ModelName, Pack, PackContents, RelativeRule, Source};
use undertone_train::folds::pick;
use undertone_train::fusion::{self, unfitted_blends};
use undertone_train::live;

/// How the heads did on the voices that they had not heard.
pub struct Tuning {
    /// For each corpus by name, the score of all the models together and of each.
    pub alone: BTreeMap<String, fusion::Recalls>,
    pub calibrated: BTreeMap<String, fusion::Recalls>,
    /// If there was ordinary speech to fit live rules to.
    pub live: Option<live::Figures>,
}

pub struct Trained {
    pub contents: PackContents,
    /// The packs that answered for voices that were left out, each with the corpus of those.
    pub held_out: Vec<(String, PackContents)>,
    pub tuning: Tuning,
    /// The recordings that taught nothing, because no speech was found in them.
    pub without_speech: Vec<PathBuf>,
}

pub fn train(dataset: &Dataset, options: &Options, run: Run) -> Result<Trained> {
    with_features(dataset, options, run, |training| {
        let (mut held_out, answers) = training.held_out()?;
        let mut contents = training.fit(&training.tables, &training.rows)?;
        confidence::fit_to_clips(&mut contents.manifest, &answers, &options.confidence);
        let mut tuning = training.tuning(&contents.manifest, &answers);
        tuning.live = training.fit_to_streams(&mut contents.manifest, &mut held_out)?;
        contents.manifest.learned_from = training.sources();
        if let Some(dataset) = &options.affect {
            training.add_affect(&mut contents, dataset)?;
        }

        let name = |hold_out: &HoldOut| dataset.corpora[training.corpus(hold_out.acted[0])].clone();
        let unheard = training
            .rows
            .iter()
            .filter(|&&row| training.copies[row].is_original() && !training.is_heard(row));
        Ok(Trained {
            held_out: held_out
                .into_iter()
                .map(|(hold_out, pack)| (name(&hold_out), pack))
                .collect(),
            without_speech: unheard
                .map(|&row| training.copies[row].recording.path.clone())
                .collect(),
            contents,
            tuning,
        })
    })
}

/// Only as much of [`train`] as gives the figures on held-out clips.
pub fn tune(dataset: &Dataset, options: &Options, run: Run) -> Result<Tuning> {
    with_features(dataset, options, run, |training| {
        let training = Training { is_whole: false, ..training };
        let (mut held_out, answers) = training.held_out()?;
        let (_, pack) = held_out.first_mut().ok_or(anyhow::anyhow!("no voice can be held out"))?;
        confidence::fit_to_clips(&mut pack.manifest, &answers, &options.confidence);
        Ok(training.tuning(&pack.manifest, &answers))
    })
}

/// Runs the stages up to the features, and hands what they made to `finish`.
fn with_features<T>(
    dataset: &Dataset,
    options: &Options,
    run: Run,
    finish: impl FnOnce(Training) -> Result<T>,
) -> Result<T> {
    let is_trained = |corpus: usize| !options.tuning_corpora.contains(&corpus);
    let trained: Vec<_> =
        dataset.recordings.iter().filter(|clip| is_trained(clip.corpus)).cloned().collect();
    check_labels(&dataset.labels, trained.iter().map(|recording| recording.label))?;

    let augmenter = Augmenter::new(&options.sounds, &trained)?;
    let shares: Vec<_> = (0..dataset.corpora.len()).map(|corpus| options.share(corpus)).collect();
    let copies = copies::plan(&dataset.recordings, &shares, &augmenter, run.seed)?;
    let rows: Vec<usize> =
        (0..copies.len()).filter(|&row| is_trained(copies[row].recording.corpus)).collect();

    let learning = pick(&copies, &rows);
    let featurizer = |model: &ModelName| match model {
        ModelName::Cep => Ok(Featurizer::Cep),
        ModelName::Knn => Ok(Featurizer::Knn),
        #[cfg(feature = "bovw")]
        ModelName::Bovw => features::vocabulary::learn(&learning, &options.heads.bovw, run),
        #[cfg(not(feature = "bovw"))]
        ModelName::Bovw => anyhow::bail!("this build leaves out the bovw model"),
        ModelName::Neural => encoder::learn(&learning, &dataset.corpora, &options.encoder, run)
            .map(Featurizer::Neural),
    };
    let featurizers: Vec<_> = options.models.iter().map(featurizer).collect::<Result<_>>()?;
    let tables = features::extract(&copies, &featurizers, run)?;

    let training = Training {
        dataset,
        options,
        run,
        augmenter: &augmenter,
        copies: &copies,
        rows,
        tables,
        is_whole: true,
    };
    let heard = training.rows.iter().filter(|&&row| training.is_heard(row));
    check_labels(&dataset.labels, heard.map(|&row| copies[row].recording.label))?;
    finish(training)
}

/// A run whose features are measured.
struct Training<'a> {
    dataset: &'a Dataset,
    options: &'a Options,
    run: Run<'a>,
    augmenter: &'a Augmenter,
    copies: &'a [Augmented<'a>],
    /// The places of the copies that the pack learns from.
    rows: Vec<usize>,
    tables: Vec<FeatureTable>,
    /// False where only the figures on clips are wanted, which need none of the stream's heads.
    is_whole: bool,
}

impl Training<'_> {
    fn corpus(&self, row: usize) -> usize {
        self.copies[row].recording.corpus
    }

    /// Whether a copy is as recorded, and holds speech.
    fn is_heard(&self, row: usize) -> bool {
        self.copies[row].is_original() && self.tables[0].clips[row].has_speech()
    }

    fn calm_label(&self) -> Option<usize> {
        let wanted =
            self.options.is_for_listening && self.options.models.contains(&ModelName::Neural);
        self.dataset.labels.iter().position(|label| wanted && label == CALM_LABEL)
    }

    fn facts(&self) -> Vec<Facts> {
        let facts = |(row, copy): (usize, &Augmented)| {
            Facts::of(
                copy,
                self.is_heard(row),
                self.options.tuning_corpora.contains(&self.corpus(row)),
            )
        };
        self.copies.iter().enumerate().map(facts).collect()
    }

    /// Every model, trained on the copies at `rows`, in a pack whose blends are not fitted yet.
    fn fit(&self, tables: &[FeatureTable], rows: &[usize]) -> Result<PackContents> {
        let Self { dataset, options, run, copies, .. } = *self;
        let (calm_label, facts) = (self.calm_label(), self.facts());
        let is_ordinary = confidence::is_ordinary(&pick(&facts, &self.rows));
        let acted_rows =
            &Vec::from_iter(rows.iter().copied().filter(|&row| !is_ordinary(&facts[row])));
        // Heads that know only a few actors would take every stranger for a laugh or a new voice.
        let adapts = self.is_whole
            && calm_label.is_some()
            && self.rows.iter().any(|&row| is_ordinary(&facts[row]));
        let (mut parts, mut typical_calm) = (BTreeMap::new(), BTreeMap::new());
        for table in tables {
            let words = match &table.featurizer {
                Featurizer::Neural(encoder) if adapts => Some(heads::words::fit(
                    &pick(copies, &self.rows),
                    self.augmenter,
                    encoder,
                    run,
                )?),
                _ => None,
            };
            let fitted = heads::fit(Task {
                table,
                copies,
                rows,
                labels: dataset.labels.len(),
                calm_label,
                streams: words.as_ref().map(|words| Streams { words, acted_rows }),
                options: &options.heads,
                run,
            })?;
            let model = table.featurizer.model();
            parts.insert(model, fitted.parts);
            typical_calm.extend(fitted.typical_calm.map(|logs| (model, logs)));
        }
        let blends = unfitted_blends(&options.models, dataset.labels.len());
        let mut contents =
            PackContents::new(dataset.labels.clone(), Vec::new(), parts, blends.clone());
        contents.manifest.calibrated_blends = blends;
        let NeuralOptions { general_share, pull, .. } = options.heads.neural;
        contents.manifest.relative = RelativeRule { general_share, pull, typical_calm };
        Ok(contents)
    }

    /// The head for arousal and valence, which is the neural model's last part.
    fn add_affect(&self, contents: &mut PackContents, dataset: &Dataset) -> Result<()> {
        let adapts = Pack::from_contents(contents, &["fused"])?.can_adapt();
        let encoder = self.tables.iter().find_map(|table| match &table.featurizer {
            Featurizer::Neural(encoder) if adapts => Some(encoder),
            _ => None,
        });
        let encoder = encoder.context(
            "arousal and valence need the neural model, a corpus of ordinary speech, and named speakers",
        )?;
        let head = heads::affect::fit(dataset, self.augmenter, encoder, self.run)?;
        contents.add_part(ModelName::Neural, undertone_core::encode_part(&head));
        Ok(())
    }

    /// A pack for each hold-out, and what those packs make of the clips that they did not learn from.
    fn held_out(&self) -> Result<(Vec<(HoldOut, PackContents)>, ClipAnswers)> {
        let Self { copies, run, .. } = *self;
        let (mut packs, mut answers) = (Vec::new(), ClipAnswers::default());
        let hold_outs =
            self.options.fits_confidence.then(|| confidence::hold_outs(&self.facts(), run.seed));
        for (group, hold_out) in hold_outs.into_iter().flatten().enumerate() {
            let tables = &self.tables_without(&hold_out)?;
            let contents = self.fit(tables, &hold_out.train)?;
            let pack = Pack::from_contents(&contents, &["fused"])?;
            let clips = HeldOutClips { copies, tables, hold_out: &hold_out, group, seed: run.seed };
            answers.alone.extend(clips.alone(&pack)?);
            if self.options.is_for_listening && self.is_whole {
                answers.as_recorded.extend(clips.as_recorded(&pack)?);
            }
            if let Some(calm_label) = self.calm_label().filter(|_| pack.check_calibration().is_ok())
            {
                answers.calibrated.extend(clips.calibrated(&pack, calm_label)?);
            }
            packs.push((hold_out, contents));
        }
        Ok((packs, answers))
    }

    /// The tables, with the neural one measured again if its encoder has learned from held-out voices.
    fn tables_without(&self, hold_out: &HoldOut) -> Result<Vec<FeatureTable>> {
        let corpora = &self.dataset.corpora;
        let mut unheard: Vec<String> = hold_out
            .acted
            .iter()
            .chain(&hold_out.ordinary)
            .map(|&row| corpora[self.corpus(row)].clone())
            .collect();
        unheard.dedup();
        let table = |table: &FeatureTable| {
            let Featurizer::Neural(encoder) = &table.featurizer else { return Ok(table.clone()) };
            let learning = pick(self.copies, &hold_out.train);
            Ok(
                match encoder::learn_without(
                    encoder,
                    &unheard,
                    &learning,
                    corpora,
                    &self.options.encoder,
                    self.run,
                )? {
                    Some(other) => {
                        features::extract(self.copies, &[Featurizer::Neural(other)], self.run)?
                            .remove(0)
                    }
                    None => table.clone(),
                },
            )
        };
        self.tables.iter().map(table).collect()
    }

    /// Plays held-out voices to the held-out packs, which end up with the `manifest`'s confidence too.
    fn fit_to_streams(
        &self,
        manifest: &mut Manifest,
        held_out: &mut [(HoldOut, PackContents)],
    ) -> Result<Option<live::Figures>> {
        let Self { dataset, copies, augmenter, .. } = *self;
        let is_wanted = self.options.is_for_listening
            && held_out.iter().any(|(hold_out, _)| !hold_out.ordinary.is_empty());
        let (mut streams, mut adapts) = (Vec::new(), true);
        for (hold_out, contents) in held_out.iter_mut().filter(|_| is_wanted) {
            contents.manifest.take_confidence(manifest);
            let pack = Pack::from_contents(contents, &["fused"])?;
            adapts &= pack.can_adapt();
            let key = cache::key(&contents.manifest_json());
            streams.extend(
                HeldOutStreams { dataset, copies, augmenter, hold_out }
                    .listen(&pack, key, self.run)?,
            );
        }
        let figures =
            confidence::fit_to_streams(manifest, &streams, adapts, &self.options.confidence);
        held_out.iter_mut().for_each(|(_, contents)| contents.manifest.take_confidence(manifest));
        Ok(figures)
    }

    fn tuning(&self, manifest: &Manifest, answers: &ClipAnswers) -> Tuning {
        let named = |blends: &[_], cases: &[_]| {
            let by_corpus = fusion::recalls(&self.options.models, blends, cases).into_iter();
            by_corpus
                .map(|(corpus, recalls)| (self.dataset.corpora[corpus].clone(), recalls))
                .collect()
        };
        Tuning {
            alone: named(&manifest.blends, &answers.alone),
            calibrated: named(&manifest.calibrated_blends, &answers.calibrated),
            live: None,
        }
    }

    fn sources(&self) -> Vec<Source> {
        let source = |(corpus, name): (usize, &String)| Source {
            corpus: name.clone(),
            clips: self
                .rows
                .iter()
                .filter(|&&row| self.corpus(row) == corpus && self.is_heard(row))
                .count(),
        };
        self.dataset
            .corpora
            .iter()
            .enumerate()
            .map(source)
            .filter(|source| source.clips > 0)
            .collect()
    }
}
