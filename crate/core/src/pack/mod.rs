//! A pack: trained models over one list of labels.

mod contents;
mod manifest;

pub use contents::{MAX_PACK_BYTES, PackContents};
pub use manifest::{FEATURE_VERSION, MAX_LABELS, Manifest, Source};

use crate::vector::argmax;
use crate::{
    Blend, Calibration, Error, Heard, Model, ModelName, Opinion, Verdict, blend, load_model,
    log_probabilities,
};
use manifest::Part;
use std::sync::Arc;

/// The loaded models of a pack. Cloning it is cheap. The default has none, and infers no emotion.
#[derive(Clone, Default)]
pub struct Pack {
    labels: Arc<[String]>,
    models: Arc<[(ModelName, Arc<dyn Model>)]>,
    blends: Arc<[Blend]>,
    calibrated_blends: Arc<[Blend]>,
    provisional: bool,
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
        let names =
            manifest.choose(&models.iter().map(|model| model.as_str()).collect::<Vec<_>>())?;
        let load = |&name: &ModelName| {
            let parts = manifest.parts(name)?.iter().map(|part| checked(name, part));
            let parts: Vec<&[u8]> = parts.collect::<Result<_, _>>()?;
            Ok((name, load_model(name, &parts, manifest.labels.len())?))
        };
        let pack = Self {
            labels: manifest.labels.clone().into(),
            models: names.iter().map(load).collect::<Result<_, Error>>()?,
            blends: manifest.blends.clone().into(),
            calibrated_blends: manifest.calibrated_blends.clone().into(),
            provisional: false,
        };
        let lack = || Error::DamagedPack("it has no weights for these models together".into());
        pack.has_its_blends().then_some(pack).ok_or_else(lack)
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
        Self { provisional: true, ..self.clone() }
    }

    /// The model that measures a voice for [`Self::calibrated`], as a pack of its own.
    pub fn calibrator(&self) -> Result<Self, Error> {
        let neural = self.models.iter().filter(|(name, _)| *name == ModelName::Neural);
        let alone = Self { models: neural.cloned().collect(), ..self.clone() };
        if alone.models.is_empty() || self.calibrated_blends.is_empty() {
            return Err(Error::CannotCalibrate);
        }
        Ok(alone)
    }

    /// The same models, with readings that are relative to one voice.
    pub fn calibrated(&self, calibration: &Calibration) -> Result<Self, Error> {
        self.calibrator()?;
        let relative = |(name, model): &(ModelName, Arc<dyn Model>)| match name {
            ModelName::Neural => Some((*name, model.calibrated(calibration)?)),
            _ => Some((*name, model.clone())),
        };
        let models = self.models.iter().map(relative).collect::<Option<_>>();
        let pack = Self {
            models: models.ok_or(Error::CannotCalibrate)?,
            blends: self.calibrated_blends.clone(),
            calibrated_blends: Arc::default(),
            ..self.clone()
        };
        pack.has_its_blends().then_some(pack).ok_or(Error::CannotCalibrate)
    }

    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    pub fn models(&self) -> impl Iterator<Item = (ModelName, &dyn Model)> + Clone {
        self.models.iter().map(|(name, model)| (*name, &**model))
    }

    fn blend_of(&self, models: impl Iterator<Item = ModelName> + Clone) -> Option<&Blend> {
        self.blends.iter().find(|blend| blend.weights.keys().copied().eq(models.clone()))
    }

    fn has_its_blends(&self) -> bool {
        let names = self.models().map(|(name, _)| name);
        self.blend_of(names.clone()).is_some()
            && names.into_iter().all(|name| self.blend_of([name].into_iter()).is_some())
    }

    /// Speech, with the [`Self::verdict`] on it if there is any model.
    pub(crate) fn speech(&self, answers: &[Vec<f32>]) -> Heard {
        if self.models.is_empty() { Heard::Voice } else { Heard::Speech(self.verdict(answers)) }
    }

    /// Fuses each model's own probabilities, given in the order of [`Self::models`].
    pub fn verdict(&self, answers: &[Vec<f32>]) -> Verdict {
        let logs: Vec<(ModelName, Vec<f32>)> = (self.models().zip(answers))
            .map(|((name, _), answer)| (name, log_probabilities(answer)))
            .collect();
        let opinion = |logs: &[(ModelName, Vec<f32>)]| {
            let Blend { weights, biases, confident_above } =
                self.blend_of(logs.iter().map(|(name, _)| *name)).expect("checked on loading");
            let probabilities =
                blend(biases, logs.iter().map(|(name, logs)| (weights[name], &logs[..])));
            let confident = probabilities[argmax(&probabilities)] > *confident_above;
            (Opinion { labels: self.labels.clone(), probabilities }, confident)
        };
        let (fused, confident) = opinion(&logs);
        Verdict {
            fused,
            confident: confident && !self.provisional,
            models: logs.chunks(1).map(|alone| (alone[0].0, opinion(alone).0)).collect(),
        }
    }
}
