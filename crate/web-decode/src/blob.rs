use std::io::{self, Read, Seek, SeekFrom};

use js_sys::Uint8Array;
use web_sys::{Blob, FileReaderSync};

/// Each read of a blob is a round trip to the browser's own process, of several milliseconds.
const CHUNK_BYTES: u64 = 2 * 1024 * 1024;

/// A `Blob` as a file. `FileReaderSync` exists only in workers.
///
/// It keeps its last chunk through a seek, which a `BufReader` would not.
pub struct BlobReader {
    blob: Blob,
    position: u64,
    chunk: Option<(u64, Uint8Array)>,
}

impl BlobReader {
    pub fn new(blob: Blob) -> Self {
        Self { blob, position: 0, chunk: None }
    }

    fn chunk_at(&mut self, start: u64) -> Result<&Uint8Array, wasm_bindgen::JsValue> {
        let kept = self.chunk.take().filter(|(kept_start, _)| *kept_start == start);
        let bytes = match kept {
            Some((_, bytes)) => bytes,
            None => {
                // `slice` clamps both ends to the blob's size.
                let end = start as f64 + CHUNK_BYTES as f64;
                let slice = self.blob.slice_with_f64_and_f64(start as f64, end)?;
                Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&slice)?.into())
            }
        };
        Ok(&self.chunk.insert((start, bytes)).1)
    }
}

impl Read for BlobReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let offset = self.position % CHUNK_BYTES;
        let chunk = (self.chunk_at(self.position - offset))
            .map_err(|_| io::Error::other("it may have been moved or changed"))?;
        let bytes = chunk.subarray(offset as u32, offset as u32 + buffer.len() as u32);
        let count = bytes.length() as usize;
        bytes.copy_to(&mut buffer[..count]);
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for BlobReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => (self.blob.size() as u64).checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
