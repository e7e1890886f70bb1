//! How the source is read.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;

use undertone_decode::Decoder;

use crate::fixture;

/// A disk with a bad stretch.
struct FailingDisk {
    file: Cursor<Vec<u8>>,
    bad_bytes: Range<u64>,
}

impl Read for FailingDisk {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.bad_bytes.contains(&self.file.position()) {
            return Err(io::Error::other("bad sector"));
        }
        self.file.read(buffer)
    }
}

impl Seek for FailingDisk {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

fn long_wav() -> Vec<u8> {
    [fixture("ffmpeg-pipe.wav"), vec![0; 2_000_000]].concat()
}

#[test]
fn progress_follows_the_samples() {
    let mut decoder = Decoder::open(Cursor::new(long_wav())).unwrap();
    let mut samples = 0;
    while let Some(block) = decoder.next_block().unwrap() {
        samples += block.len();
        assert!((decoder.progress() - samples as f32 / 1e6).abs() < 0.05);
    }
    assert_eq!((samples, decoder.progress()), (1_000_400, 1.0));
    assert!(decoder.next_block().unwrap().is_none());
}

#[test]
fn a_failed_read_is_not_taken_for_the_end() {
    for file in [long_wav(), fixture("bare.mp3").repeat(200)] {
        let disk = FailingDisk { file: Cursor::new(file), bad_bytes: 200_000..300_000 };
        // Opening succeeds only because it reads no further than it must.
        let mut decoder = Decoder::open(disk).unwrap();
        let error = loop {
            match decoder.next_block() {
                Ok(block) => assert!(block.is_some()),
                Err(error) => break error,
            }
        };
        assert_eq!(error.code(), "unreadable");
        assert!(error.to_string().contains("bad sector"));
    }
}
