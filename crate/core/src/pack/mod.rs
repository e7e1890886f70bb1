//! A pack: trained models over one list of labels.

mod contents;
mod manifest;

pub use contents::PackContents;
pub use manifest::{FEATURE_VERSION, MAX_LABELS, Manifest, Source};

use crate::vector::argmax;
use crate::{Error, Model, ModelName, Opinion, Verdict, blend, load_model, log_probabilities};
use manifest::Part;
use std::sync::Arc;

/// The loaded models of a pack. Cloning it is cheap.
#[derive(Clone)]
pub struct Pack {
    labels: Arc<[String]>,
    members: Arc<[Member]>,
    biases: Arc<[f32]>,
    confident_above: f32,
}

struct Member {
    name: ModelName,
    model: Arc<dyn Model>,
    /// Its weight in the blend of all that are loaded, and in its own.
    weight: f32,
    weight_alone: f32,
    biases_alone: Vec<f32>,
}

impl Pack {
    /// Loads `models` from the files that [`Manifest::files`] names, which `part` looks up.
    pub fn from_parts<'a>(
        manifest: &Manifest,
        models: &[ModelName],
        part: impl Fn(&str) -> Option<&'a [u8]>,
    ) -> Result<Self, Error> {
        let checked = |model: ModelName, expected: &Part| {
            let file = expected.file(model);
            let fault = match part(&file) {
                None => "is missing",
                Some(bytes) if bytes.len() < expected.bytes => "is cut off",
                Some(bytes) if Part::of(bytes).sha256 != expected.sha256 => "was altered",
                Some(bytes) => return Ok(bytes),
            };
            Err(Error::DamagedPack(format!("its part {file} {fault}")))
        };
        let models =
            manifest.choose(&models.iter().map(|model| model.as_str()).collect::<Vec<_>>())?;
        let together = manifest.blend(&models)?;
        let member = |&name: &ModelName| {
            let parts: Vec<&[u8]> = manifest
                .parts(name)?
                .iter()
                .map(|part| checked(name, part))
                .collect::<Result<_, _>>()?;
            let alone = manifest.blend(&[name])?;
            Ok(Member {
                name,
                model: load_model(name, &parts, manifest.labels.len())?,
                weight: together.weights[&name],
                weight_alone: alone.weights[&name],
                biases_alone: alone.biases.clone(),
            })
        };
        Ok(Self {
            labels: manifest.labels.clone().into(),
            members: models.iter().map(member).collect::<Result<_, Error>>()?,
            biases: together.biases[..].into(),
            confident_above: together.confident_above,
        })
    }

    /// Loads the models that `names` ask for.
    pub fn from_contents(
        contents: &PackContents,
        names: &[impl AsRef<str>],
    ) -> Result<Self, Error> {
        let models = contents.manifest.choose(names)?;
        Self::from_parts(&contents.manifest, &models, |file| {
            contents.parts.get(file).map(Vec::as_slice)
        })
    }

    /// Loads the models that `names` ask for from a one-file pack.
    pub fn from_file(bytes: &[u8], names: &[impl AsRef<str>]) -> Result<Self, Error> {
        Self::from_contents(&PackContents::from_file(bytes)?, names)
    }

    /// The same models, but never confident: for while a better one is still on its way.
    pub fn provisional(&self) -> Self {
        Self { confident_above: f32::INFINITY, ..self.clone() }
    }

    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    pub fn models(&self) -> impl Iterator<Item = (ModelName, &dyn Model)> {
        self.members.iter().map(|member| (member.name, &*member.model))
    }

    /// Fuses each model's own probabilities, given in the order of [`Self::models`].
    pub fn verdict(&self, answers: &[Vec<f32>]) -> Verdict {
        let logs: Vec<Vec<f32>> = answers.iter().map(|answer| log_probabilities(answer)).collect();
        let members = || self.members.iter().zip(logs.iter().map(Vec::as_slice));
        let opinion = |probabilities| Opinion { labels: self.labels.clone(), probabilities };
        let fused =
            opinion(blend(&self.biases, members().map(|(member, logs)| (member.weight, logs))));
        let alone = |(member, logs): (&Member, &[f32])| {
            let tempered = blend(&member.biases_alone, [(member.weight_alone, logs)].into_iter());
            (member.name, opinion(tempered))
        };
        Verdict {
            confident: fused.probabilities[argmax(&fused.probabilities)] > self.confident_above,
            fused,
            models: members().map(alone).collect(),
        }
    }
}
