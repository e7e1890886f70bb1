//! Runs a pack's models over the windows of one stream of sound.

use crate::{Extractor, Pack, Window};

pub(crate) struct Listener {
    pub pack: Pack,
    extractors: Vec<Box<dyn Extractor>>,
    /// The stretch and last frame of the window behind `answers`. In a pause it does not move.
    answered: Option<(u64, u64)>,
    answers: Vec<Vec<f32>>,
}

impl Listener {
    pub fn new(pack: &Pack) -> Self {
        Self {
            pack: pack.clone(),
            extractors: pack.models().map(|(_, model)| model.extractor()).collect(),
            answered: None,
            answers: Vec::new(),
        }
    }

    /// Each model's own probabilities, in the pack's order.
    pub fn hear(&mut self, window: &Window) -> &[Vec<f32>] {
        let position = Some((window.stretch.id(), window.range().end));
        if self.answered != position {
            self.answered = position;
            self.answers = (self.pack.models().zip(&mut self.extractors))
                .map(|((_, model), extractor)| model.probabilities(&extractor.features(window)))
                .collect();
        }
        &self.answers
    }
}
