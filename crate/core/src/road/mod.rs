//! The front of the road, shared by training, the command and the browser: any sound in, windows of
//! speech out. It is causal, and the size of the blocks pushed into it changes nothing.

mod background;
mod gate;
mod input;
mod speech;
mod stretch;

pub use input::Input;
pub(crate) use input::{CHANNELS, RATES_HZ};
pub(crate) use stretch::WINDOW_FRAMES;
pub use stretch::{Block, Stretch, Window};

use crate::contours::Framer;
use crate::{Error, Voice};
use gate::Gate;

/// What the road hears.
#[derive(Clone, Copy)]
pub enum Sound<'a> {
    Silence,
    Noise,
    /// Under 0.2 s.
    TooShort,
    Speech(Window<'a>),
}

/// Comes four times a second, and at the end of each stretch.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub start_s: f64,
    pub end_s: f64,
    pub sound: Sound<'a>,
    /// The window that was judged, whether or not it was found to be speech.
    pub judged: Option<Window<'a>>,
    /// Since the last live moment.
    pub voice: Voice,
    /// Whether it is one of the four a second.
    pub live: bool,
    /// Whether a stretch ends with it.
    pub closing: bool,
    /// The frames that it stands for when a clip is pooled; 0 if a later moment will cover them.
    pub pooled_frames: u32,
}

pub struct Road {
    input: Input,
    framer: Framer,
    gate: Gate,
}

impl Road {
    pub fn new(sample_rate_hz: u32, channels: usize) -> Result<Self, Error> {
        Ok(Self {
            input: Input::new(sample_rate_hz, channels)?,
            framer: Framer::new(),
            gate: Gate::new(),
        })
    }

    /// Calls `take` with each moment that these samples complete.
    pub fn push(&mut self, interleaved: &[f32], take: &mut dyn FnMut(Moment)) -> Result<(), Error> {
        let Self { input, framer, gate } = self;
        input.push(interleaved, |mono| {
            framer.push(mono, |frame, samples| gate.push(frame, samples, take))
        })
    }

    /// The length of all that was pushed.
    pub fn seconds(&self) -> f64 {
        self.input.seconds()
    }

    /// Ends the sound, and gives the moments that were still to come.
    pub fn finish(&mut self, take: &mut dyn FnMut(Moment)) {
        let Self { input, framer, gate } = self;
        input.finish(|mono| framer.push(mono, |frame, samples| gate.push(frame, samples, take)));
        gate.finish(take);
    }
}
