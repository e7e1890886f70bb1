//! The bytes that a demuxer sees.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use symphonia::core::io::MediaSource;

/// Up to `count` bytes from `offset`; fewer where the file ends.
pub fn read_at(file: &mut (impl Read + Seek), offset: u64, count: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(count);
    file.seek(SeekFrom::Start(offset))?;
    file.take(count as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A window on a [`Source`] that stays open after the demuxer has taken it.
#[derive(Clone, Default)]
pub struct Monitor(Arc<Mutex<Observed>>);

#[derive(Default)]
struct Observed {
    fraction_read: f32,
    failure: Option<io::Error>,
}

impl Monitor {
    pub fn fraction_read(&self) -> f32 {
        self.lock().fraction_read
    }

    /// Demuxers mistake some failed reads for the end of the file or for bad data.
    pub fn take_failure(&self) -> Option<io::Error> {
        self.lock().failure.take()
    }

    fn lock(&self) -> MutexGuard<'_, Observed> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A header of our own, which may be empty, followed by a range of the file.
pub struct Source<R> {
    file: R,
    header: Vec<u8>,
    body: Range<u64>,
    position: u64,
    seekable: bool,
    monitor: Monitor,
}

impl<R: Read + Seek> Source<R> {
    pub fn new(
        file: R,
        header: Vec<u8>,
        body: Range<u64>,
        seekable: bool,
        monitor: Monitor,
    ) -> Self {
        Self { file, header, body, position: 0, seekable, monitor }
    }

    fn len(&self) -> u64 {
        self.header.len() as u64 + (self.body.end - self.body.start)
    }

    fn read_body(&mut self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let start = self.body.start.saturating_add(offset).min(self.body.end);
        self.file.seek(SeekFrom::Start(start))?;
        loop {
            match self.file.by_ref().take(self.body.end - start).read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => return result,
            }
        }
    }
}

impl<R: Read + Seek> Read for Source<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match self.position.checked_sub(self.header.len() as u64) {
            None => (&self.header[self.position as usize..]).read(buffer)?,
            Some(offset) => self.read_body(offset, buffer).map_err(|error| {
                let kind = error.kind();
                self.monitor.lock().failure = Some(error);
                kind
            })?,
        };
        self.position += count as u64;
        self.monitor.lock().fraction_read = (self.position as f32 / self.len() as f32).min(1.0);
        Ok(count)
    }
}

impl<R: Read + Seek> Seek for Source<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
            SeekFrom::End(step) => self.len().checked_add_signed(step),
        }
        .ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(self.position)
    }
}

impl<R: Read + Seek + Send + Sync> MediaSource for Source<R> {
    fn is_seekable(&self) -> bool {
        self.seekable
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.len())
    }
}
