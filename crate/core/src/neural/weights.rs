//! The encoder's weights as a pack stores them, under the names that Whisper gives them.

use crate::vector::all_finite;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Default, Serialize, Deserialize)]
pub struct Weights {
    /// Whose work they derive from, and under what licence.
    pub credit: String,
    vectors: BTreeMap<String, Vec<f32>>,
    /// A step for each row, and the values in units of it.
    matrices: BTreeMap<String, (Vec<f32>, Vec<i8>)>,
}

impl Weights {
    pub fn new(credit: String) -> Self {
        Self { credit, ..Self::default() }
    }

    pub fn insert_vector(&mut self, name: &str, values: Vec<f32>) {
        self.vectors.insert(name.to_owned(), values);
    }

    /// Rounds each value to a byte. A row is one output; a convolution's holds its taps one after another.
    pub fn insert_matrix(&mut self, name: &str, rows: &[Vec<f32>]) {
        let steps: Vec<f32> = rows
            .iter()
            .map(|row| row.iter().fold(1e-12, |top: f32, value| top.max(value.abs())) / 127.0)
            .collect();
        let bytes = rows
            .iter()
            .zip(&steps)
            .flat_map(|(row, step)| row.iter().map(move |value| (value / step).round() as i8))
            .collect();
        self.matrices.insert(name.to_owned(), (steps, bytes));
    }

    pub(super) fn vector(&self, name: &str, length: usize) -> Option<Vec<f32>> {
        self.vectors
            .get(name)
            .filter(|values| values.len() == length && all_finite(values))
            .cloned()
    }

    /// Each row's step, and the rows.
    pub(super) fn matrix(
        &self,
        name: &str,
        rows: usize,
        columns: usize,
    ) -> Option<(&[f32], &[i8])> {
        let (steps, bytes) = self.matrices.get(name)?;
        (steps.len() == rows && bytes.len() == rows * columns && all_finite(steps))
            .then_some((steps, bytes))
    }
}
