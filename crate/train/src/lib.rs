//! Selection, fitting, calibration and scoring. It works on features alone, and knows no file.
//!
//! Everything is seeded: the same examples and options give the same model on any number of cores.

#[cfg(feature = "bovw")]
pub mod bovw;
pub mod cep;
pub mod examples;
pub mod folds;
pub mod fusion;
pub mod kmeans;
pub mod knn;
pub mod neural;
pub mod points;
mod progress;
pub mod score;
pub mod svm;
pub mod teach;

pub use examples::Example;
pub use progress::{Progress, Silent};

use rand::SeedableRng;

/// A generator whose sequence is the same on every target.
pub type Random = rand_pcg::Pcg64Mcg;

/// An independent generator for each `purpose` under one seed, so that parallel work needs no order.
pub fn random(seed: u64, purpose: &[u64]) -> Random {
    use rand::RngCore;
    let mixed =
        purpose.iter().fold(seed, |seed, part| Random::seed_from_u64(seed).next_u64() ^ part);
    Random::seed_from_u64(mixed)
}
