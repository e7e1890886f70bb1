//! Runs a pack's models over the windows of one stream of sound.

use crate::{Explanation, Extractor, Heard, Pack, Window};

pub(crate) struct Listener {
    pub pack: Pack,
    extractors: Vec<Box<dyn Extractor>>,
    /// The stretch and last frame of the window behind `answers`. In a pause it does not move.
    answered: Option<(u64, u64)>,
    features: Vec<Vec<f32>>,
    answers: Vec<Vec<f32>>,
}

impl Listener {
    pub fn new(pack: &Pack) -> Self {
        Self {
            pack: pack.clone(),
            extractors: pack.models().map(|(_, model)| model.extractor()).collect(),
            answered: None,
            features: Vec::new(),
            answers: Vec::new(),
        }
    }

    /// Each model's own probabilities, in the pack's order.
    pub fn hear(&mut self, window: &Window) -> &[Vec<f32>] {
        let position = Some((window.stretch.id(), window.range().end));
        if self.answered != position {
            self.answered = position;
            self.features = self.extractors.iter_mut().map(|own| own.features(window)).collect();
            self.answers = (self.pack.models().zip(&self.features))
                .map(|((_, model), features)| model.probabilities(features))
                .collect();
        }
        &self.answers
    }

    /// For a live reading.
    pub fn judge(&mut self, window: &Window) -> Heard {
        let mut answers = self.hear(window).to_vec();
        for (((_, model), extractor), answer) in
            self.pack.models().zip(&self.extractors).zip(&mut answers)
        {
            if let Some(features) = extractor.latest(window) {
                *answer = model.probabilities(&features);
            }
        }
        self.pack.speech(&answers)
    }

    pub fn explain(&mut self, window: &Window) -> Explanation {
        self.hear(window);
        let mut explanation = Explanation::default();
        for ((_, model), features) in self.pack.models().zip(&self.features) {
            model.explain(window, features, self.pack.labels(), &mut explanation);
        }
        explanation
    }
}
