//! The JSON that describes a pack and names its parts.

use crate::{Blend, Error, ModelName};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;

/// Goes up when the manifest, the one-file form or a part's layout changes.
pub const FORMAT_VERSION: u32 = 1;
/// Goes up when the same sound gives other features, so that trained weights no longer fit.
pub const FEATURE_VERSION: u32 = 1;
/// Elimination weighs every set of labels that can be left, and their number doubles with each.
pub const MAX_LABELS: usize = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    pub format_version: u32,
    pub feature_version: u32,
    pub labels: Vec<String>,
    pub learned_from: Vec<Source>,
    pub models: BTreeMap<ModelName, Vec<Part>>,
    pub blends: Vec<Blend>,
    /// Those for calibrated readings. A pack without them cannot be calibrated.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calibrated_blends: Vec<Blend>,
}

/// A corpus that a pack learned from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    pub corpus: String,
    pub clips: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub bytes: usize,
    pub sha256: String,
}

impl Part {
    pub(super) fn of(bytes: &[u8]) -> Self {
        Self { bytes: bytes.len(), sha256: hex::encode(Sha256::digest(bytes)) }
    }

    /// The name follows from the contents, so packs share equal parts and caches never go stale.
    pub fn file(&self, model: ModelName) -> String {
        format!("{model}-{}.bin", &self.sha256[..12])
    }
}

impl Manifest {
    pub fn parse(json: &[u8]) -> Result<Self, Error> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Versions {
            format_version: u32,
            feature_version: u32,
        }
        // The versions come first: a newer manifest may differ in everything else.
        let versions: Versions = serde_json::from_slice(json).map_err(|_| Error::NotAPack)?;
        for (what, given, expected) in [
            ("format", versions.format_version, FORMAT_VERSION),
            ("feature", versions.feature_version, FEATURE_VERSION),
        ] {
            if given != expected {
                return Err(Error::PackVersion { what, given, expected });
            }
        }
        let manifest: Self =
            serde_json::from_slice(json).map_err(|error| Error::DamagedPack(error.to_string()))?;
        manifest.check()?;
        Ok(manifest)
    }

    fn check(&self) -> Result<(), Error> {
        let labels = &self.labels;
        if !(2..=MAX_LABELS).contains(&labels.len())
            || (1..labels.len()).any(|i| labels[..i].contains(&labels[i]))
        {
            return Err(Error::DamagedPack(format!(
                "it must have from 2 to {MAX_LABELS} different labels"
            )));
        }
        let is_hash = |part: &Part| hex::decode(&part.sha256).is_ok_and(|hash| hash.len() == 32);
        if !self.models.values().flatten().all(is_hash) {
            return Err(Error::DamagedPack("a part's hash is not a SHA-256".into()));
        }
        let is_sound = |blend: &Blend| {
            blend.weights.values().all(|weight| (0.0..=100.0).contains(weight))
                && blend.biases.len() == labels.len()
                && blend.biases.iter().all(|bias| bias.abs() <= 100.0)
        };
        if !self.blends.iter().chain(&self.calibrated_blends).all(is_sound) {
            return Err(Error::DamagedPack("a weight or a bias is missing or out of range".into()));
        }
        Ok(())
    }

    /// The pack's models that `names` ask for. "fused" asks for all that this build can run.
    pub fn choose(&self, names: &[impl AsRef<str>]) -> Result<Vec<ModelName>, Error> {
        let offered: Vec<ModelName> = self
            .models
            .keys()
            .copied()
            .filter(|name| ModelName::AVAILABLE.contains(name))
            .collect();
        ModelName::choose(names, &offered)
    }

    /// The files, beside the manifest, that these models need.
    pub fn files(&self, models: &[ModelName]) -> Result<Vec<String>, Error> {
        let mut files = Vec::new();
        for &model in models {
            files.extend(self.parts(model)?.iter().map(|part| part.file(model)));
        }
        Ok(files)
    }

    pub(super) fn parts(&self, model: ModelName) -> Result<&[Part], Error> {
        self.choose(&[model.as_str()]).map(|_| &self.models[&model][..])
    }
}
