//! Live sound: four readings a second, and what follows from them.

mod alert;
mod steady;
mod trend;

pub use alert::{Alerter, Alerts, Sensitivity};

use crate::listener::Listener;
use crate::pool::Pool;
use crate::{Error, Explanation, Heard, Moment, Pack, Reading, Road, Sound};
use serde::Serialize;
use steady::Steady;
use trend::Trend;

/// A turn that never pauses is summed up after this long.
const LONGEST_TURN_S: f64 = 60.0;

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", content = "detail", rename_all = "lowercase")]
pub enum Event {
    /// Over the last three seconds or less of a stretch of speech.
    Reading(Reading),
    /// The same, smoothed for a display.
    Steady(Reading),
    /// One for each spoken turn, when it is over.
    Utterance(Reading),
    Explanation(Explanation),
}

pub struct Stream {
    road: Road,
    reader: Reader,
}

/// All that outlasts a change of microphone.
struct Reader {
    listener: Listener,
    /// The time at which the road began.
    start_s: f64,
    trend: Trend,
    steady: Steady,
    alerter: Option<Alerter>,
    explaining: bool,
    turn: Option<Turn>,
}

struct Turn {
    start_s: f64,
    end_s: f64,
    pool: Pool,
}

impl Stream {
    pub fn new(pack: &Pack, sample_rate_hz: u32, channels: usize) -> Result<Self, Error> {
        let reader = Reader {
            listener: Listener::new(pack),
            start_s: 0.0,
            trend: Trend::default(),
            steady: Steady::default(),
            alerter: None,
            explaining: false,
            turn: None,
        };
        Ok(Self { road: Road::new(sample_rate_hz, channels)?, reader })
    }

    /// Calls `take` with each event that these samples complete.
    pub fn listen(
        &mut self,
        interleaved: &[f32],
        take: &mut dyn FnMut(Event),
    ) -> Result<(), Error> {
        self.road.push(interleaved, &mut |moment| self.reader.read(&moment, take))
    }

    /// The readings that these samples complete.
    pub fn push(&mut self, interleaved: &[f32]) -> Result<Vec<Reading>, Error> {
        let mut readings = Vec::new();
        self.listen(interleaved, &mut |event| keep_reading(event, &mut readings))?;
        Ok(readings)
    }

    /// Takes the sound in but runs no model, for a caller that has fallen behind. A turn that ends
    /// in it is still summed up.
    pub fn skip(&mut self, interleaved: &[f32], take: &mut dyn FnMut(Event)) -> Result<(), Error> {
        self.road.push(interleaved, &mut |moment| {
            if moment.closing {
                self.reader.follow_turn(&moment, take);
            }
        })
    }

    /// Ends the sound, and gives the readings that were still to come.
    pub fn finish(&mut self) -> Vec<Reading> {
        let mut readings = Vec::new();
        let take = &mut |event| keep_reading(event, &mut readings);
        self.road.finish(&mut |moment| self.reader.read(&moment, take));
        readings
    }

    /// Goes on with other sound, which begins `gap_s` after the last. An unfinished turn is dropped.
    pub fn resume(
        &mut self,
        sample_rate_hz: u32,
        channels: usize,
        gap_s: f64,
    ) -> Result<(), Error> {
        let ended = std::mem::replace(&mut self.road, Road::new(sample_rate_hz, channels)?);
        self.reader.start_s += ended.seconds() + gap_s;
        self.set_pack(&self.reader.listener.pack.clone());
        Ok(())
    }

    /// Changes the models without losing the sound heard so far.
    pub fn set_pack(&mut self, pack: &Pack) {
        let reader = &mut self.reader;
        (reader.listener, reader.steady, reader.turn) =
            (Listener::new(pack), Steady::default(), None);
    }

    /// Alerts are off until this switches them on. A change of settings keeps a quiet period going.
    pub fn set_alerts(&mut self, alerts: Option<Alerts>) {
        let earlier = self.reader.alerter.take();
        self.reader.alerter = alerts.map(|alerts| earlier.unwrap_or_default().with(alerts));
    }

    /// Whether each reading of speech is followed by an [`Event::Explanation`].
    pub fn set_explaining(&mut self, explaining: bool) {
        self.reader.explaining = explaining;
    }
}

fn keep_reading(event: Event, readings: &mut Vec<Reading>) {
    if let Event::Reading(reading) = event {
        readings.push(reading);
    }
}

impl Reader {
    fn read(&mut self, moment: &Moment, take: &mut dyn FnMut(Event)) {
        if moment.live {
            let mut reading = Reading {
                start_s: self.start_s + moment.start_s,
                end_s: self.start_s + moment.end_s,
                heard: match moment.sound {
                    Sound::Silence => Heard::Silence,
                    Sound::Noise => Heard::Noise,
                    Sound::TooShort => Heard::TooShort,
                    Sound::Speech(window) => self.listener.judge(&window),
                },
                voice: self.trend.next(moment),
                alert: false,
            };
            reading.alert = self.alerter.as_mut().is_some_and(|alerter| alerter.next(&reading));
            let steady = self.steady.next(&reading);
            take(Event::Reading(reading));
            take(Event::Steady(steady));
            if let (true, Sound::Speech(window)) = (self.explaining, moment.sound) {
                take(Event::Explanation(self.listener.explain(&window)));
            }
        }
        self.follow_turn(moment, take);
    }

    fn follow_turn(&mut self, moment: &Moment, take: &mut dyn FnMut(Event)) {
        if let Sound::Speech(window) = moment.sound {
            let start_s = self.start_s + moment.start_s;
            let end_s = self.start_s + moment.end_s - window.pause_s();
            self.turn.get_or_insert_with(|| Turn { start_s, end_s, pool: Pool::default() }).end_s =
                end_s;
        }
        let Some(turn) = &mut self.turn else { return };
        turn.pool.take(moment, &mut self.listener);
        let is_over = |turn: &mut Turn| {
            moment.closing || self.start_s + moment.end_s - turn.start_s > LONGEST_TURN_S
        };
        if let Some(Turn { start_s, end_s, pool }) = self.turn.take_if(is_over) {
            let reading = pool.reading(&self.listener.pack, start_s, end_s);
            if reading.is_speech() {
                take(Event::Utterance(reading));
            }
        }
    }
}
