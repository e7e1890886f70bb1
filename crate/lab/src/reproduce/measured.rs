//! A corpus with one model's features measured, to be split again and again.

use super::Setting;
use crate::corpus::Dataset;
use crate::evaluate::{Protocol, splits};
use crate::features::{Described, Take, describe, examples};
use crate::recipe::Front;
use crate::training::check_labels;
use anyhow::Result;
use undertone_train::Example;
use undertone_train::score::{Answer, Outcome, Score};

pub struct Measured {
    pub dataset: Dataset,
    described: Vec<Described>,
}

/// Names the label of a clip that holds speech, or declines to.
pub type Judge = Box<dyn Fn(&Described) -> Option<usize>>;

impl Measured {
    pub fn new(dataset: Dataset, front: &dyn Front, setting: Setting) -> Result<Self> {
        let takes = Take::plain(&dataset.recordings);
        let described = describe(&takes, &[front], setting.cache, setting.progress)?.remove(0);
        Ok(Self { dataset, described })
    }

    pub fn everything(&self) -> Vec<usize> {
        (0..self.described.len()).collect()
    }

    /// Those to train on. It fails if they are too few.
    pub fn examples(&self, clips: &[usize]) -> Result<Vec<Example>> {
        let heard = clips.iter().filter(|&&clip| !self.described[clip].0.is_empty());
        check_labels(&self.dataset.labels, heard.map(|&clip| self.dataset.recordings[clip].label))?;
        let takes = Take::plain(&self.dataset.recordings);
        Ok(examples(clips.iter().map(|&clip| (&takes[clip], &self.described[clip]))))
    }

    pub fn outcomes(&self, clips: &[usize], judge: &Judge) -> Vec<Outcome> {
        let outcome = |&clip: &usize| {
            let heard = Some(&self.described[clip]).filter(|described| !described.0.is_empty());
            Outcome {
                label: self.dataset.recordings[clip].label,
                answer: heard.and_then(judge).map(Answer::certain),
            }
        };
        clips.iter().map(outcome).collect()
    }

    /// The score of each judge that `train` makes, over all the folds of a protocol.
    pub fn cross_validate(
        &self,
        protocol: Protocol,
        seed: u64,
        train: impl Fn(&[Example]) -> Vec<Judge>,
    ) -> Result<Vec<Score>> {
        let mut outcomes: Vec<Vec<Outcome>> = Vec::new();
        for (training, test) in splits(&self.dataset, protocol, seed)? {
            let judges = train(&self.examples(&training)?);
            outcomes.resize(judges.len(), Vec::new());
            for (outcomes, judge) in outcomes.iter_mut().zip(&judges) {
                outcomes.extend(self.outcomes(&test, judge));
            }
        }
        Ok(outcomes.iter().map(|outcomes| Score::of(outcomes, self.dataset.labels.len())).collect())
    }

    /// Random folds, and held-out speakers if the corpus names enough of them.
    pub fn protocols(&self) -> Vec<(&'static str, Protocol)> {
        let mut protocols = vec![("4 folds", Protocol::KFold(4))];
        let usable = |folds: Vec<(Vec<usize>, _)>| {
            folds.iter().all(|(training, _)| self.examples(training).is_ok())
        };
        if splits(&self.dataset, Protocol::Speakers(10), 0).is_ok_and(usable) {
            protocols.push(("speakers held out", Protocol::Speakers(10)));
        }
        protocols
    }
}
