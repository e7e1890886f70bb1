//! Samples in, readings out. This crate knows no browser, file, thread or clock.
//!
//! [`Stream`] gives four [`Reading`]s a second and [`Clip`] gives one for a whole recording. Both
//! take the sound down the same road and through the models of a [`Pack`]. The models' own modules
//! are public for the trainer, which fills their structs.

#[cfg(feature = "bovw")]
pub mod bovw;
mod calibration;
pub mod cep;
mod clip;
mod contours;
pub mod csv;
mod error;
mod explanation;
mod fusion;
pub mod knn;
mod labels;
mod listener;
mod log;
mod model;
pub mod neural;
mod pack;
mod pool;
mod reading;
mod road;
mod sample;
mod self_check;
pub mod spectrum;
mod stream;
pub mod svm;
#[cfg(test)]
mod test_signals;
pub mod vector;
mod voice;

pub use calibration::{CALIBRATION_S, CALM_LABEL, Calibration, LEAST_CALIBRATION_S};
pub use clip::Clip;
pub use contours::{Frame, HOP_SAMPLES, WINDOW_SAMPLES, contours};
pub use error::Error;
pub use explanation::Explanation;
pub use fusion::{Blend, blend, log_probabilities};
pub use labels::{canonical_label, is_emotion};
pub use log::{Log, Tally};
pub use model::{Extractor, Model, ModelName, encode_part, load_model};
pub use pack::{FEATURE_VERSION, MAX_LABELS, MAX_PACK_BYTES, Manifest, Pack, PackContents, Source};
pub use pool::{Share, pooling_weights};
pub use reading::{Heard, Mood, Opinion, Reading, Verdict, is_distress};
pub use road::{Block, Input, Moment, Road, Sound, Stretch, Window};
pub use sample::{MAX_SAMPLE_S, Sample, Sampler};
pub use self_check::self_check;
pub use stream::{Alerter, Alerts, Event, Sensitivity, Stream};
pub use voice::Voice;

/// The rate of all sound past the first step of the road.
pub const SAMPLE_RATE_HZ: u32 = 16_000;
