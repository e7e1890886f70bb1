//! BoVW's front: a vocabulary learned from a draw of the training takes.

use crate::features::{Take, pooled_windows};
use crate::recipe::Front;
use crate::training::Options;
use anyhow::{Result, ensure};
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use undertone_core::bovw::{Describer, GridColumn, Lexicon};
use undertone_core::{Extractor, encode_part};
use undertone_train::svm::one_against_rest;
use undertone_train::{Example, Progress, bovw, random};

/// Each gives several hundred descriptors.
const VOCABULARY_TAKES: usize = 300;

pub struct BovwFront {
    vocabulary_part: Vec<u8>,
    lexicon: Lexicon,
    seed: u64,
}

impl BovwFront {
    pub fn learn(takes: &[Take], options: &Options, progress: &dyn Progress) -> Result<Self> {
        let Options { seed, .. } = *options;
        let drawn: Vec<&Take> =
            takes.choose_multiple(&mut random(seed, &[11]), VOCABULARY_TAKES).collect();
        progress.begin("bovw: learning the vocabulary", drawn.len());
        let describe = |take: &&Take| {
            progress.step();
            let mut describer = Describer::new(options.bovw.form);
            pooled_windows(&take.samples()?, |window| describer.describe(window))
        };
        let described: Vec<_> = drawn.par_iter().map(describe).collect::<Result<_>>()?;
        let columns: Vec<&GridColumn> =
            described.iter().flatten().flat_map(|(_, columns)| columns).collect();
        ensure!(
            !columns.is_empty(),
            "no speech was found in the clips; check that they hold a voice"
        );
        let vocabulary =
            bovw::vocabulary(&columns, &bovw::Options { seed, ..options.bovw.clone() });
        Ok(Self {
            vocabulary_part: encode_part(&vocabulary),
            lexicon: Lexicon::new(&vocabulary),
            seed,
        })
    }
}

impl Front for BovwFront {
    fn identity(&self) -> Vec<u8> {
        self.vocabulary_part.clone()
    }

    fn extractor(&self) -> Box<dyn Extractor> {
        self.lexicon.extractor()
    }

    fn fit(&self, examples: &[Example], labels: usize, progress: &dyn Progress) -> Vec<Vec<u8>> {
        let options = one_against_rest::Options { seed: self.seed, ..Default::default() };
        let classifier = one_against_rest::train(examples, labels, &options, progress);
        vec![self.vocabulary_part.clone(), encode_part(&classifier)]
    }
}
