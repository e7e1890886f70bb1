//! Tells a file that was cut off from a live recording, which just stops. To the demuxers both
//! are an unexpected end.

use std::io::{self, Read, Seek};
use std::ops::Range;

use crate::source::read_at;

const OGG_HEADER_BYTES: usize = 27;
const OGG_MAX_PAGE_BYTES: usize = OGG_HEADER_BYTES + 255 + 255 * 255;
const MATROSKA_SEGMENT_ID: &[u8] = b"\x18\x53\x80\x67";

/// Whether the file ends where an Ogg page does. Voice notes often lack the end-of-stream flag.
pub fn ends_with_ogg_page(file: &mut (impl Read + Seek), file_bytes: u64) -> io::Result<bool> {
    let tail =
        read_at(file, file_bytes.saturating_sub(OGG_MAX_PAGE_BYTES as u64), OGG_MAX_PAGE_BYTES)?;
    Ok((0..tail.len())
        .rev()
        .any(|start| ogg_page_bytes(&tail[start..]) == Some(tail.len() - start)))
}

fn ogg_page_bytes(page: &[u8]) -> Option<usize> {
    if !page.starts_with(b"OggS") {
        return None;
    }
    let segments = usize::from(*page.get(OGG_HEADER_BYTES - 1)?);
    let segment_sizes = page.get(OGG_HEADER_BYTES..OGG_HEADER_BYTES + segments)?;
    Some(
        OGG_HEADER_BYTES
            + segments
            + segment_sizes.iter().map(|&size| usize::from(size)).sum::<usize>(),
    )
}

/// The length that a Matroska file claims. MediaRecorder's claims none.
pub fn matroska_bytes(head: &[u8]) -> Option<u64> {
    let size_at = head.windows(4).position(|id| id == MATROSKA_SEGMENT_ID)? + 4;
    // An EBML integer: leading zeros give its width, and all ones mean "unknown".
    let width = (head.get(size_at)?.leading_zeros() as usize + 1).min(8);
    let unknown = (1 << (7 * width)) - 1;
    let bytes = head.get(size_at..size_at + width)?;
    let size = big_endian(bytes) & unknown;
    (size != unknown).then_some((size_at + width) as u64 + size)
}

/// Whether the file holds the whole of each top-level MP4 box that matters.
pub fn mp4_is_whole(file: &mut (impl Read + Seek), extent: Range<u64>) -> io::Result<bool> {
    let mut offset = extent.start;
    loop {
        let header = read_at(file, offset, 16)?;
        let box_bytes = match header.get(..4).map(big_endian) {
            Some(1) if header.len() == 16 => big_endian(&header[8..]),
            Some(size @ 8..) if header.len() >= 8 => size,
            // The end, or a box that runs to the end.
            _ => return Ok(true),
        };
        offset = offset.saturating_add(box_bytes.max(8));
        if offset > extent.end {
            // Phones append data of their own, which is no box at all.
            return Ok(!matches!(&header[4..8], b"ftyp" | b"moov" | b"moof" | b"mdat"));
        }
    }
}

fn big_endian(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}
