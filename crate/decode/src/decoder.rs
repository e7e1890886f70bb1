use std::io::{Read, Seek};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::Error;
use crate::codec::Layout;
use crate::container::{Container, Event};
use crate::source::Monitor;
use crate::track::SoundTrack;

/// Reads the sound of one file, a block at a time.
pub struct Decoder {
    container: Container,
    track: SoundTrack,
    monitor: Monitor,
    layout: Layout,
    block: Vec<f32>,
    state: State,
    progress: f32,
}

enum State {
    HoldingFirstBlock,
    Reading,
    Ended,
}

impl Decoder {
    /// Finds the format from the content. The source is read from its start, and needs no buffering.
    pub fn open(source: impl Read + Seek + Send + Sync + 'static) -> Result<Self, Error> {
        let monitor = Monitor::default();
        guarded(&monitor, || {
            let mut container = Container::open(source, monitor.clone())?;
            let mut track = SoundTrack::choose(&container)?;
            // A container's header can be wrong about rate and channels; decoded sound cannot.
            let mut block = Vec::new();
            let layout =
                read_block(&mut container, &mut track, &mut block)?.ok_or(Error::NoSound)?;
            Ok(Self {
                container,
                track,
                monitor: monitor.clone(),
                layout,
                block,
                state: State::HoldingFirstBlock,
                progress: 0.0,
            })
        })
    }

    pub fn sample_rate_hz(&self) -> u32 {
        self.layout.sample_rate_hz
    }

    pub fn channels(&self) -> usize {
        self.layout.channels
    }

    /// One or more whole frames, interleaved, from -1 to 1. `None` at the end, and after an error.
    ///
    /// NaN and infinite samples in a float file are passed on for the caller to refuse.
    pub fn next_block(&mut self) -> Result<Option<&[f32]>, Error> {
        match std::mem::replace(&mut self.state, State::Ended) {
            State::Ended => return Ok(None),
            State::HoldingFirstBlock => {}
            State::Reading => {
                let read = || read_block(&mut self.container, &mut self.track, &mut self.block);
                let Some(layout) = guarded(&self.monitor, read)? else {
                    self.progress = 1.0;
                    return Ok(None);
                };
                if layout != self.layout {
                    return Err(Error::unsupported(
                        "a change of sample rate or channels within a file",
                    ));
                }
            }
        }
        self.state = State::Reading;
        self.progress = self.progress.max(self.monitor.fraction_read());
        for sample in &mut self.block {
            *sample = if sample.is_finite() { sample.clamp(-1.0, 1.0) } else { *sample };
        }
        Ok(Some(&self.block))
    }

    /// How much of the file has been read, from 0 to 1. It never goes back.
    pub fn progress(&self) -> f32 {
        self.progress
    }
}

fn read_block(
    container: &mut Container,
    track: &mut SoundTrack,
    block: &mut Vec<f32>,
) -> Result<Option<Layout>, Error> {
    loop {
        match container.next_event()? {
            Event::Packet(packet) if packet.track_id == track.id => {
                if let Some(layout) = track.decode(&packet, block)? {
                    return Ok(Some(layout));
                }
            }
            Event::Packet(_) => {}
            Event::NewTracks => *track = SoundTrack::choose(container)?,
            Event::End => return track.finish().map(|()| None),
        }
    }
}

/// Runs a step that enters the demuxers and codecs. Should one panic on a malformed file, that
/// costs the file and not the batch, on targets that unwind.
fn guarded<T>(monitor: &Monitor, step: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    let result = catch_unwind(AssertUnwindSafe(step))
        .unwrap_or(Err(Error::damaged("the decoder broke down on it")));
    monitor.take_failure().map_or(result, |failure| Err(Error::Unreadable(failure)))
}
