//! One sound track: its packets decoded, and trimmed to what was recorded.

use symphonia::core::formats::{Track, TrackFlags};
use symphonia::core::packet::Packet;

use crate::Error;
use crate::codec::{Codec, Layout};
use crate::container::{Container, Kind};

/// Packets that may fail to decode before a file counts as damaged: this many, and 1% of the rest.
const FORGIVEN_PACKETS: u64 = 4;

pub struct SoundTrack {
    pub id: u32,
    codec: Codec,
    delay_left_frames: usize,
    /// The length in the header, for containers whose demuxer doesn't notice a missing end.
    claimed_frames: Option<u64>,
    /// Where an MP3's padding ends. Packets from there on belong to another MP3 joined to it.
    padding_end_frames: Option<u64>,
    /// The length that the header gives, or else 0.
    header_frames: u64,
    given_frames: u64,
    good_packets: u64,
    bad_packets: u64,
    /// The layout and sample count of the last good packet.
    last_good: Option<(Layout, usize)>,
    last_failure: Option<Error>,
}

impl SoundTrack {
    /// The first track that we can decode, preferring those marked as the default.
    pub fn choose(container: &Container) -> Result<Self, Error> {
        let mut tracks: Vec<&Track> = container.tracks().iter().collect();
        tracks.sort_by_key(|track| !track.flags.contains(TrackFlags::DEFAULT));
        let mut first_failure = None;
        for track in tracks {
            let Some(parameters) = track.codec_params.as_ref().and_then(|codec| codec.audio())
            else {
                continue;
            };
            match Codec::new(parameters, container.kind()) {
                Ok(codec) => return Ok(Self::new(track, codec, container.kind())),
                Err(error) => first_failure = first_failure.or(Some(error)),
            }
        }
        Err(first_failure.unwrap_or(Error::NoSound))
    }

    fn new(track: &Track, codec: Codec, container: Kind) -> Self {
        let padded_frames = |frames: u64| frames.saturating_add(track.padding.unwrap_or(0).into());
        // WAV's is our own placeholder, and a live recorder's MP4 has all ones.
        let is_a_length = |&frames: &u64| match container {
            Kind::Wav => false,
            Kind::Mp4 => ![u32::MAX.into(), u64::MAX].contains(&frames),
            _ => true,
        };
        Self {
            id: track.id,
            delay_left_frames: codec.delay_frames(),
            codec,
            claimed_frames: track
                .num_frames
                .filter(|_| matches!(container, Kind::Flac | Kind::Aiff | Kind::BareFrames)),
            padding_end_frames: track
                .num_frames
                .filter(|_| container == Kind::BareFrames)
                .map(padded_frames),
            header_frames: track.num_frames.filter(is_a_length).unwrap_or(0),
            given_frames: 0,
            good_packets: 0,
            bad_packets: 0,
            last_good: None,
            last_failure: None,
        }
    }

    /// Replaces `samples` with the packet's. `None` when it has nothing to give.
    pub fn decode(
        &mut self,
        packet: &Packet,
        samples: &mut Vec<f32>,
    ) -> Result<Option<Layout>, Error> {
        let layout = match self.codec.decode(packet, samples) {
            Ok(layout) => {
                self.good_packets += 1;
                self.last_good = Some((layout, samples.len()));
                layout
            }
            Err(error) => {
                self.bad_packets += 1;
                if self.bad_packets > FORGIVEN_PACKETS + self.good_packets / 100 {
                    return Err(error);
                }
                self.last_failure = Some(error);
                let Some((layout, sample_count)) = self.last_good else {
                    return Ok(None);
                };
                // Silence in its place keeps later timestamps true.
                samples.clear();
                samples.resize(sample_count, 0.0);
                layout
            }
        };
        if layout.sample_rate_hz == 0 || layout.channels == 0 {
            return Err(Error::damaged("the header gives a sample rate of zero, or no channels"));
        }
        let most_frames = 3600 * crate::MAX_HOURS * u64::from(layout.sample_rate_hz);
        if self.given_frames.max(self.header_frames) > most_frames {
            return Err(Error::TooLong);
        }
        if self.good_packets == 1 && self.codec.first_packet_is_priming() {
            return Ok(None);
        }
        self.trim(packet, samples, layout.channels);
        Ok((!samples.is_empty()).then_some(layout))
    }

    fn trim(&mut self, packet: &Packet, samples: &mut Vec<f32>, channels: usize) {
        let frames = samples.len() / channels;
        let within_packet = |count: u64| count.min(frames as u64) as usize;
        let delay_frames = self.delay_left_frames.min(frames);
        self.delay_left_frames -= delay_frames;
        let start = delay_frames.max(within_packet(packet.trim_start.get()));
        let joined_on =
            self.padding_end_frames.is_some_and(|end| packet.pts.get() >= end.cast_signed());
        let padding_frames = if joined_on { 0 } else { within_packet(packet.trim_end.get()) };
        let end = (frames - padding_frames).max(start);
        samples.truncate(end * channels);
        samples.drain(..start * channels);
        self.given_frames += (end - start) as u64;
    }

    /// Checks, after the last packet, that the track was all there.
    pub fn finish(&mut self) -> Result<(), Error> {
        if let Some(error) =
            self.last_failure.take().filter(|_| self.bad_packets >= self.good_packets)
        {
            return Err(error);
        }
        // Some MP3 encoders count the frame that holds their header.
        let slack_frames = match (self.padding_end_frames, self.last_good) {
            (Some(_), Some((layout, sample_count))) => (sample_count / layout.channels) as u64,
            _ => 0,
        };
        match self.claimed_frames {
            Some(claimed) if self.given_frames + slack_frames < claimed => Err(Error::CutOff),
            _ => Ok(()),
        }
    }
}
