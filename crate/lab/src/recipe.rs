//! How each model is trained: first whatever turns sound into features, then what turns features
//! into probabilities.

use crate::features::Take;
use crate::training::Options;
use anyhow::Result;
use undertone_core::{Extractor, ModelName, cep, encode_part};
use undertone_train::{Example, Progress};

/// A model's way of measuring sound, ready to have a classifier fitted behind it.
pub trait Front: Sync {
    /// Bytes that differ whenever the features would, for the cache.
    fn identity(&self) -> Vec<u8>;
    fn extractor(&self) -> Box<dyn Extractor>;
    /// The whole model, as the parts of a pack.
    fn fit(&self, examples: &[Example], labels: usize, progress: &dyn Progress) -> Vec<Vec<u8>>;
}

/// Whatever the front itself has to learn, it learns from `takes` alone.
pub fn front(
    model: ModelName,
    _takes: &[Take],
    options: &Options,
    _progress: &dyn Progress,
) -> Result<Box<dyn Front>> {
    Ok(match model {
        ModelName::Cep => Box::new(CepFront(undertone_train::cep::Options {
            seed: options.seed,
            ..options.cep.clone()
        })),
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
