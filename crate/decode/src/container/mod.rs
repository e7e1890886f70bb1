//! A file to packets.

mod ending;
mod sniff;
mod wav;

use std::io::{Read, Seek, SeekFrom};

use symphonia::core::errors::Error as SymphoniaError;
use symphonia::core::formats::probe::{Hint, Probe, ProbeOptions};
use symphonia::core::formats::{FormatOptions, FormatReader, Track};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;
use symphonia::default::formats::{
    AdtsReader, AiffReader, FlacReader, IsoMp4Reader, MkvReader, MpaReader, OggReader, WavReader,
};

use crate::Error;
use crate::source::{Monitor, Source};
pub use sniff::Kind;

/// How much junk may come before the first MP3 or AAC frame. Searching deeper finds frames by
/// chance in pictures and archives.
const MAX_JUNK_BYTES: u32 = 16 * 1024;

pub enum Event {
    Packet(Packet),
    /// One Ogg stream follows another, with tracks of its own.
    NewTracks,
    End,
}

pub struct Container {
    reader: Box<dyn FormatReader>,
    kind: Kind,
    /// Running out of bytes is this file's proper end.
    open_ended: bool,
}

impl Container {
    pub fn open(
        mut file: impl Read + Seek + Send + Sync + 'static,
        monitor: Monitor,
    ) -> Result<Self, Error> {
        let (start, head) = sniff::head(&mut file)?;
        if head.is_empty() {
            return Err(if start == 0 { Error::Empty } else { Error::CutOff });
        }
        let kind = sniff::kind(&head)?;
        let end = file.seek(SeekFrom::End(0))?.max(start);
        if end > crate::MAX_GIGABYTES * 1_000_000_000 {
            return Err(Error::TooLarge);
        }
        let (header, body) = match kind {
            Kind::Wav => wav::plain_header(&mut file, start..end)?,
            Kind::Flac | Kind::BareFrames => {
                (Vec::new(), sniff::without_id3v1(&mut file, start..end)?)
            }
            _ => (Vec::new(), start..end),
        };
        let open_ended = match kind {
            Kind::Wav | Kind::Flac | Kind::BareFrames => true,
            Kind::Mp4 if !ending::mp4_is_whole(&mut file, start..end)? => {
                return Err(Error::CutOff);
            }
            Kind::Aiff | Kind::Mp4 => false,
            Kind::Ogg => ending::ends_with_ogg_page(&mut file, end)?,
            Kind::Matroska => match ending::matroska_bytes(&head) {
                Some(claimed_bytes) if claimed_bytes > end - start => return Err(Error::CutOff),
                _ => true,
            },
        };
        // The others would seek only to load indexes that we don't use, or to guess an MP3's length.
        let seekable = matches!(kind, Kind::Mp4 | Kind::Aiff);
        let source = Source::new(file, header, body, seekable, monitor);
        let stream = MediaSourceStream::new(Box::new(source), Default::default());
        let reader = demuxer(kind, stream).map_err(|error| match (kind, error) {
            (Kind::BareFrames, SymphoniaError::Unsupported(_)) if start == 0 => Error::NotAudio,
            (Kind::BareFrames, SymphoniaError::Unsupported(_)) => {
                Error::damaged("no audio follows its tags")
            }
            // Recorders write the index last.
            (Kind::Mp4, SymphoniaError::Unsupported("isomp4: missing moov atom")) => Error::CutOff,
            (_, error) => Error::from_symphonia(error),
        })?;
        Ok(Self { reader, kind, open_ended })
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn tracks(&self) -> &[Track] {
        self.reader.tracks()
    }

    pub fn next_event(&mut self) -> Result<Event, Error> {
        match self.reader.next_packet() {
            Ok(Some(packet)) => Ok(Event::Packet(packet)),
            Ok(None) => Ok(Event::End),
            Err(SymphoniaError::ResetRequired) => Ok(Event::NewTracks),
            Err(error) => match Error::from_symphonia(error) {
                Error::CutOff if self.open_ended => Ok(Event::End),
                error => Err(error),
            },
        }
    }
}

fn demuxer(
    kind: Kind,
    stream: MediaSourceStream<'static>,
) -> Result<Box<dyn FormatReader>, SymphoniaError> {
    let options = FormatOptions::default();
    Ok(match kind {
        Kind::Wav => Box::new(WavReader::try_new(stream, options)?),
        Kind::Aiff => Box::new(AiffReader::try_new(stream, options)?),
        Kind::Flac => Box::new(FlacReader::try_new(stream, options)?),
        Kind::Ogg => Box::new(OggReader::try_new(stream, options)?),
        Kind::Mp4 => Box::new(IsoMp4Reader::try_new(stream, options)?),
        Kind::Matroska => Box::new(MkvReader::try_new(stream, options)?),
        Kind::BareFrames => {
            let mut probe = Probe::new_with_options(&ProbeOptions {
                max_probe_depth: MAX_JUNK_BYTES,
                ..Default::default()
            });
            probe.register_format::<MpaReader<'_>>();
            probe.register_format::<AdtsReader<'_>>();
            probe.probe(&Hint::new(), stream, options, Default::default())?
        }
    })
}
