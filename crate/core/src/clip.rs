use crate::listener::Listener;
use crate::pool::Pool;
use crate::{Error, Pack, Reading, Road};

/// Pools all the speech of a recording into one reading.
pub struct Clip {
    road: Road,
    listener: Listener,
    pool: Pool,
}

impl Clip {
    pub fn new(pack: &Pack, sample_rate_hz: u32, channels: usize) -> Result<Self, Error> {
        let road = Road::new(sample_rate_hz, channels)?;
        Ok(Self { road, listener: Listener::new(pack), pool: Pool::default() })
    }

    pub fn push(&mut self, interleaved: &[f32]) -> Result<(), Error> {
        self.road.push(interleaved, &mut |moment| self.pool.take(&moment, &mut self.listener))
    }

    pub fn finish(mut self) -> Reading {
        self.road.finish(&mut |moment| self.pool.take(&moment, &mut self.listener));
        self.pool.reading(&self.listener.pack, 0.0, self.road.seconds())
    }
}
