use crate::listener::Listener;
use crate::{Error, Heard, Moment, Pack, Reading, Road, Sound};

/// Four readings a second, each over the last three seconds or less of a stretch of speech.
pub struct Stream {
    road: Road,
    listener: Listener,
}

impl Stream {
    pub fn new(pack: &Pack, sample_rate_hz: u32, channels: usize) -> Result<Self, Error> {
        Ok(Self { road: Road::new(sample_rate_hz, channels)?, listener: Listener::new(pack) })
    }

    /// The readings that these samples complete.
    pub fn push(&mut self, interleaved: &[f32]) -> Result<Vec<Reading>, Error> {
        let mut readings = Vec::new();
        self.road
            .push(interleaved, &mut |moment| readings.extend(read(&mut self.listener, moment)))?;
        Ok(readings)
    }

    /// Takes the sound in but runs no model, for a caller that has fallen behind.
    pub fn skip(&mut self, interleaved: &[f32]) -> Result<(), Error> {
        self.road.push(interleaved, &mut |_| ())
    }

    /// Changes the models without losing the sound heard so far.
    pub fn set_pack(&mut self, pack: &Pack) {
        self.listener = Listener::new(pack);
    }

    /// Ends the sound, and gives the readings that were still to come.
    pub fn finish(&mut self) -> Vec<Reading> {
        let mut readings = Vec::new();
        self.road.finish(&mut |moment| readings.extend(read(&mut self.listener, moment)));
        readings
    }
}

fn read(listener: &mut Listener, moment: Moment) -> Option<Reading> {
    moment.live.then(|| Reading {
        start_s: moment.start_s,
        end_s: moment.end_s,
        heard: match moment.sound {
            Sound::Silence => Heard::Silence,
            Sound::Noise => Heard::Noise,
            Sound::TooShort => Heard::TooShort,
            Sound::Speech(window) => {
                Heard::Speech(listener.pack.clone().verdict(listener.hear(&window)))
            }
        },
        voice: moment.voice,
    })
}
