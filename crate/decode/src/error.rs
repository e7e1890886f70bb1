use std::io;

use symphonia::core::errors::Error as SymphoniaError;

use crate::{MAX_GIGABYTES, MAX_HOURS};

/// Why a file gave no samples. Messages leave the file's name to the caller.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("the file is empty; record or copy it again")]
    Empty,
    #[error("this is not an audio file; choose a WAV, FLAC, MP3, Ogg, M4A, MP4, WebM or AIFF file")]
    NotAudio,
    #[error("the file holds no sound; choose a recording, or a video with a sound track")]
    NoSound,
    #[error(
        "{format} is not supported; convert the file to WAV, for example with `ffmpeg -i FILE out.wav`"
    )]
    Unsupported { format: String },
    #[error(
        "the file is cut off; copy it again, or save what is left with `ffmpeg -i FILE out.wav`"
    )]
    CutOff,
    #[error(
        "the audio is damaged ({reason}); copy it again, or try to repair it with `ffmpeg -i FILE out.wav`"
    )]
    Damaged { reason: &'static str },
    #[error("the recording is over {MAX_HOURS} hours long; cut it into shorter ones")]
    TooLong,
    #[error(
        "the file is over {MAX_GIGABYTES} GB; save its sound alone with `ffmpeg -i FILE out.flac`"
    )]
    TooLarge,
    #[error("the file could not be read ({0}); check that it is a file and that you may read it")]
    Unreadable(#[source] io::Error),
}

impl Error {
    /// A stable name for the kind of failure.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Empty | Self::NotAudio | Self::NoSound => "not-audio",
            Self::Unsupported { .. } => "unsupported-format",
            Self::CutOff | Self::Damaged { .. } => "damaged-audio",
            Self::TooLong | Self::TooLarge => "too-large",
            Self::Unreadable(_) => "unreadable",
        }
    }

    pub(crate) fn unsupported(format: impl Into<String>) -> Self {
        Self::Unsupported { format: format.into() }
    }

    pub(crate) fn damaged(reason: &'static str) -> Self {
        Self::Damaged { reason }
    }

    /// Not a `From`, which would make symphonia part of the public interface.
    pub(crate) fn from_symphonia(error: SymphoniaError) -> Self {
        match error {
            SymphoniaError::IoError(error) => error.into(),
            SymphoniaError::Unsupported(feature) => {
                Self::unsupported(format!("this variant of the format ({feature})"))
            }
            SymphoniaError::DecodeError(reason) | SymphoniaError::LimitError(reason) => {
                Self::damaged(reason)
            }
            _ => Self::damaged("its parts are out of order"),
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::CutOff,
            _ => Self::Unreadable(error),
        }
    }
}
