//! The settings of every head.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use undertone_train::{cep, knn, neural};

/// How much a clip's copies count together, against the clip itself. Augmenting a voice also blurs
/// its emotion.
pub(super) const COPY_WEIGHT: f32 = 2.0 / 3.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub cep: cep::Options,
    pub knn: knn::Options,
    #[cfg(feature = "bovw")]
    pub bovw: undertone_train::bovw::Options,
    pub neural: NeuralOptions,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NeuralOptions {
    /// On the squared weights of the general head, the relative one and the actors'.
    pub penalty: f32,
    pub relative_penalty: f32,
    pub acted_penalty: f32,
    /// See [`undertone_core::RelativeRule`].
    pub general_share: f32,
    pub pull: f32,
    /// For the general head. A copy no longer shares its speaker's voice and room, so to the
    /// relative head copies count as they do to the papers' models.
    pub copy_weight: f32,
    /// The most examples that a head is fitted to.
    pub max_examples: usize,
}

impl NeuralOptions {
    pub fn check(&self) -> Result<()> {
        for (name, value, range) in [
            ("penalty", self.penalty, 1e-9..=1.0),
            ("relative_penalty", self.relative_penalty, 1e-9..=1.0),
            ("acted_penalty", self.acted_penalty, 1e-9..=1.0),
            ("general_share", self.general_share, 0.0..=1.0),
            ("pull", self.pull, 0.0..=1.0),
            ("copy_weight", self.copy_weight, 0.0..=100.0),
        ] {
            let (least, most) = (range.start(), range.end());
            ensure!(range.contains(&value), "heads.neural.{name} must be from {least} to {most}");
        }
        ensure!(self.max_examples >= 100, "heads.neural.max_examples must be at least 100");
        Ok(())
    }
}

impl Default for NeuralOptions {
    fn default() -> Self {
        Self {
            penalty: neural::PENALTY,
            relative_penalty: 3.0 * neural::PENALTY,
            acted_penalty: 3.0 * neural::PENALTY,
            general_share: 0.35,
            pull: 1.0,
            copy_weight: COPY_WEIGHT,
            max_examples: 40_000,
        }
    }
}
