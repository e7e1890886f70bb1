//! The native side of training: corpora on disk, varied copies of their sound, whole training runs,
//! and the protocols that score them.

pub mod alerts;
pub mod audio;
#[cfg(feature = "bovw")]
mod bovw;
mod cache;
pub mod corpus;
pub mod evaluate;
pub mod features;
pub mod files;
mod held_out;
pub mod neural;
pub mod personal;
pub mod playback;
pub mod recipe;
pub mod reproduce;
pub mod training;
pub mod vary;
