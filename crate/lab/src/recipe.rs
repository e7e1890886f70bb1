//! How each model is trained: first whatever turns sound into features, then what turns features
//! into probabilities.

use crate::features::{Described, Take, examples};
use crate::neural::NeuralFront;
use crate::training::Options;
use anyhow::Result;
use undertone_core::{Extractor, ModelName, cep, encode_part, knn};
use undertone_train::{Example, Progress};

/// Against the clip as it was recorded. Varying a voice also blurs its emotion.
const COPY_WEIGHT: f32 = 1.0 / 3.0;

/// A model's way of measuring sound, ready to have a classifier fitted behind it.
pub trait Front: Sync {
    /// Bytes that differ whenever the features would, for the cache.
    fn identity(&self) -> Vec<u8>;
    fn extractor(&self) -> Box<dyn Extractor>;
    /// The whole model, as the parts of a pack.
    fn fit(&self, examples: &[Example], labels: usize, progress: &dyn Progress) -> Vec<Vec<u8>>;
}

/// The whole model, fitted to some takes with labels and corpora balanced.
pub fn fit<'a>(
    front: &dyn Front,
    takes: impl IntoIterator<Item = (&'a Take<'a>, &'a Described)>,
    labels: usize,
    progress: &dyn Progress,
) -> Vec<Vec<u8>> {
    let weighed = |(take, described): (&'a Take, &'a Described)| {
        let factor = if take.variation.is_some() { COPY_WEIGHT } else { 1.0 };
        examples([(take, described)])
            .into_iter()
            .map(move |e| Example { weight: factor * e.weight, ..e })
    };
    let mut examples: Vec<Example> = takes.into_iter().flat_map(weighed).collect();
    undertone_train::examples::balance(&mut examples);
    front.fit(&examples, labels, progress)
}

/// Whatever the front itself has to learn, it learns from `takes` alone.
pub fn front(
    model: ModelName,
    takes: &[Take],
    options: &Options,
    progress: &dyn Progress,
) -> Result<Box<dyn Front>> {
    Ok(match model {
        ModelName::Cep => Box::new(CepFront(undertone_train::cep::Options {
            seed: options.seed,
            ..options.cep.clone()
        })),
        ModelName::Knn => Box::new(KnnFront(undertone_train::knn::Options {
            seed: options.seed,
            ..options.knn.clone()
        })),
        #[cfg(feature = "bovw")]
        ModelName::Bovw => Box::new(crate::bovw::BovwFront::learn(takes, options, progress)?),
        #[cfg(not(feature = "bovw"))]
        ModelName::Bovw => anyhow::bail!("this build leaves out the bovw model"),
        ModelName::Neural => Box::new(NeuralFront::learn(takes, options, progress)?),
    })
}

/// A front that has learned from labels cannot answer for voices that are held out. This is one that
/// learned from `takes` alone, or `None` where the pack's own will do.
pub fn front_again(
    model: ModelName,
    takes: &[Take],
    options: &Options,
    progress: &dyn Progress,
) -> Result<Option<Box<dyn Front>>> {
    Ok(match model {
        ModelName::Neural => {
            NeuralFront::learn_again(takes, options, progress)?.map(|front| Box::new(front) as _)
        }
        _ => None,
    })
}

pub struct CepFront(pub undertone_train::cep::Options);

impl Front for CepFront {
    fn identity(&self) -> Vec<u8> {
        b"cep".to_vec()
    }

    fn extractor(&self) -> Box<dyn Extractor> {
        Box::new(cep::Features)
    }

    fn fit(&self, examples: &[Example], labels: usize, progress: &dyn Progress) -> Vec<Vec<u8>> {
        vec![encode_part(&undertone_train::cep::train(examples, labels, &self.0, progress))]
    }
}

pub struct KnnFront(pub undertone_train::knn::Options);

impl Front for KnnFront {
    fn identity(&self) -> Vec<u8> {
        b"knn".to_vec()
    }

    fn extractor(&self) -> Box<dyn Extractor> {
        Box::new(knn::Features::default())
    }

    fn fit(&self, examples: &[Example], labels: usize, progress: &dyn Progress) -> Vec<Vec<u8>> {
        vec![encode_part(&undertone_train::knn::train(examples, labels, &self.0, progress))]
    }
}
