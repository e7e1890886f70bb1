//! Feeds a reader its moments, with their talk: at once, or for a long recording when other threads
//! have run the models.
//!
//! Finding speech and learning the voice must go in order, and are cheap. What the models observe of
//! a window depends on neither, so that is what is spread, and every reading stays the same to the bit.

mod backlog;
mod passage;

pub use passage::{Observations, Passage};

use crate::error::Error;
use crate::neural::Segmenter;
use crate::pack::Pack;
use crate::pipeline::{Moment, Pipeline};
use crate::prosody::Prosody;
use backlog::{Backlog, Handover, Read};
use passage::Request;
use std::sync::Arc;

/// With more helpers than this, the thread that finds the speech could not keep them busy.
pub const MAX_HELPERS: usize = 4;
/// Where a passage begins in mid-speech, the network hears about 6 s twice. Longer ones need more memory.
const PASSAGE_S: f64 = 60.0;
/// Less says too little about a recording's length.
const LEAST_HEARD_S: f64 = 5.0;
/// For less than this still to come, starting helpers would take as long as they save.
const LEAST_LEFT_S: f64 = 150.0;

pub struct Feed {
    pub(crate) pipeline: Pipeline,
    router: Router,
    has_ended: bool,
}

struct Router {
    prosody: Prosody,
    /// Whether the reader gives four readings a second.
    is_live: bool,
    /// Follows the windows that the reader asks about, as the neural model's own does.
    segmenter: Segmenter,
    backlog: Option<Backlog>,
}

/// A reader of recordings whose models other threads can run.
///
/// Between pushes, give each of [`Self::passages`] to a helper, which calls [`Passage::observe`]
/// with the same pack. The readings of a passage come with the first push after its [`Self::answer`].
pub trait Spread {
    fn parts(&mut self) -> (&mut Feed, &Pack);

    /// From now on, cuts the recording into passages of about this length, however long it is.
    fn spread(&mut self, passage_s: f64) {
        let (feed, pack) = self.parts();
        feed.router.backlog.get_or_insert_with(|| Backlog::new(pack, passage_s));
    }

    /// Whether passages are to come.
    fn is_spread(&mut self) -> bool {
        self.parts().0.router.backlog.is_some()
    }

    /// Those that are ready, if the recording is long enough to be worth it. `progress` is the share
    /// of it that has been pushed.
    fn passages(&mut self, progress: f32) -> Vec<Arc<Passage>> {
        let (feed, pack) = self.parts();
        let heard_s = feed.pipeline.seconds();
        let left_s = heard_s / f64::from(progress) - heard_s;
        if heard_s >= LEAST_HEARD_S && left_s >= LEAST_LEFT_S && pack.models().next().is_some() {
            self.spread(PASSAGE_S);
        }
        self.parts().0.router.backlog.as_mut().map(Backlog::hand_out).unwrap_or_default()
    }

    /// The rest, when no more sound will come. `is_whole` is false for a recording that broke off.
    fn last_passages(&mut self, is_whole: bool) -> Vec<Arc<Passage>> {
        let Feed { pipeline, router, has_ended } = self.parts().0;
        if is_whole && !*has_ended && router.backlog.as_ref().is_some_and(Backlog::is_holding) {
            pipeline.finish(&mut |moment| {
                router.route(&moment, &mut |_, _| unreachable!("it is held"))
            });
            *has_ended = true;
        }
        let Some(backlog) = &mut router.backlog else { return Vec::new() };
        backlog.close(Passage::default());
        backlog.hand_out()
    }

    /// Answers come in the order of the passages. `None` is from a helper that failed: the work is then done here.
    fn answer(&mut self, observations: Option<Observations>) {
        if let Some(backlog) = &mut self.parts().0.router.backlog {
            backlog.answer(observations);
        }
    }
}

impl Feed {
    /// `is_live` is whether the reader gives four readings a second, and not only pools.
    pub(crate) fn new(sample_rate_hz: u32, channels: usize, is_live: bool) -> Result<Self, Error> {
        let router = Router {
            prosody: Prosody::default(),
            is_live,
            segmenter: Segmenter::default(),
            backlog: None,
        };
        Ok(Self { pipeline: Pipeline::new(sample_rate_hz, channels)?, router, has_ended: false })
    }

    pub(crate) fn push(&mut self, interleaved: &[f32], read: Read) -> Result<(), Error> {
        // A refused block releases nothing, because its caller gets the error and no readings.
        self.pipeline.push(interleaved, &mut |moment| self.router.route(&moment, read))?;
        if let Some(backlog) = &mut self.router.backlog {
            backlog.release(read);
        }
        Ok(())
    }

    /// Ends the sound, and gives all the moments that were still to come.
    pub(crate) fn finish(&mut self, read: Read) {
        if !self.has_ended {
            self.pipeline.finish(&mut |moment| self.router.route(&moment, read));
        }
        if let Some(backlog) = &mut self.router.backlog {
            backlog.close(Passage::default());
            while backlog.answer(None) {}
            backlog.release(read);
        }
    }
}

impl Router {
    fn route(&mut self, moment: &Moment, read: Read) {
        let measured = self.prosody.next(moment);
        let request = Request::of(&measured.moment, self.is_live);
        let handover = match &moment.judged {
            Some(window) if !self.segmenter.continues(window) => Handover::Free,
            Some(window) if request.is_some() => Handover::From(self.segmenter.follow(window)),
            None if self.segmenter.is_idle() => Handover::Free,
            _ => Handover::Impossible,
        };
        if let (Some(window), Some(_), Handover::Free) = (&moment.judged, request, handover) {
            self.segmenter.follow(window);
        }
        if moment.closing {
            self.segmenter = Segmenter::default();
        }
        let at_once = match &mut self.backlog {
            Some(backlog) => backlog.hold(measured, request, handover),
            None => Some(measured),
        };
        if let Some(measured) = at_once {
            read(measured, None);
        }
    }
}
