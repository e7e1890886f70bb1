use crate::road::{CHANNELS, RATES_HZ};

/// Why sound or a pack was refused.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "the sample rate is {0} Hz, and must be from {min} to {max} Hz",
        min = RATES_HZ.start(), max = RATES_HZ.end()
    )]
    SampleRate(u32),
    #[error("the sound has {0} channels, and must have from 1 to {max}", max = CHANNELS.end())]
    Channels(usize),
    #[error("a sample is {0}; samples must be finite numbers, normally from -1 to 1")]
    Sample(f32),
    #[error("this is not an Undertone pack; choose a file written by `undertone train`")]
    NotAPack,
    #[error("the pack is damaged: {0}; fetch or train it again")]
    DamagedPack(String),
    #[error(
        "the pack has {what} version {given}, and this Undertone reads version {expected}; {advice}",
        advice = if given > expected { "update Undertone" } else { "train the pack again" }
    )]
    PackVersion { what: &'static str, given: u32, expected: u32 },
    #[error("there is no model \"{given}\" here; choose from {available}")]
    UnknownModel { given: String, available: String },
}

impl Error {
    /// A stable name for the kind of failure, for programs.
    pub fn code(&self) -> &'static str {
        match self {
            Self::SampleRate(_) => "bad-sample-rate",
            Self::Channels(_) => "bad-channels",
            Self::Sample(_) => "bad-samples",
            Self::NotAPack => "not-a-pack",
            Self::DamagedPack(_) => "damaged-pack",
            Self::PackVersion { .. } => "pack-version",
            Self::UnknownModel { .. } => "unknown-model",
        }
    }
}
