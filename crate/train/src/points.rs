//! Sets of points, as matrices with one column for each, and the distances between them.

use crate::Example;
use nalgebra::DMatrix;
use wide::f32x8;

pub type Matrix = DMatrix<f32>;

/// The examples' values of the chosen features.
pub fn of_examples(examples: &[Example], features: &[usize]) -> Matrix {
    Matrix::from_fn(features.len(), examples.len(), |row, column| {
        examples[column].features[features[row]]
    })
}

/// The examples' values of every feature.
pub fn of_all_features(examples: &[Example]) -> Matrix {
    let values = examples.iter().flat_map(|example| example.features.iter().copied());
    Matrix::from_iterator(examples[0].features.len(), examples.len(), values)
}

pub fn column(matrix: &Matrix, index: usize) -> &[f32] {
    &matrix.as_slice()[index * matrix.nrows()..][..matrix.nrows()]
}

/// A row for each point of `a`, and a column for each point of `b`.
pub fn squared_distances(a: &Matrix, b: &Matrix) -> Matrix {
    let norms = |points: &Matrix| {
        points.column_iter().map(|point| point.norm_squared()).collect::<Vec<_>>()
    };
    let (a_norms, mut distances) = (norms(a), a.transpose() * b);
    for (column, b_norm) in distances.as_mut_slice().chunks_mut(a.ncols().max(1)).zip(norms(b)) {
        for (value, a_norm) in column.iter_mut().zip(&a_norms) {
            *value = (a_norm + b_norm - 2.0 * *value).max(0.0);
        }
    }
    distances
}

/// `exp(-gamma * distance)` of each squared distance.
pub fn gaussian_kernel(mut squared_distances: Matrix, gamma: f32) -> Matrix {
    let (lanes, tail) = squared_distances.as_mut_slice().as_chunks_mut::<8>();
    // Beyond -60 the kernel is as good as zero, and soon a slow denormal number.
    lanes.iter_mut().for_each(|lanes| {
        *lanes = (f32x8::from(*lanes) * -gamma).fast_max(f32x8::splat(-60.0)).exp().to_array()
    });
    tail.iter_mut().for_each(|value| *value = (*value * -gamma).max(-60.0).exp());
    squared_distances
}
