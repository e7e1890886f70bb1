//! Gives symphonia a WAV header that it accepts. It refuses RF64, malformed tags, and the
//! placeholder lengths that a recorder leaves when it writes to a pipe or is killed.

use std::io::{Read, Seek};
use std::ops::Range;

use crate::Error;
use crate::source::read_at;

const UNKNOWN_LENGTH: [u8; 4] = [0xff; 4];
const MAX_FORMAT_BYTES: u64 = 1024;
/// Bounds the walk through a file of zeros, which reads as empty chunks without end.
const MAX_CHUNKS: usize = 1024;

/// A header with only the format and no length, and where in the file the samples lie.
pub fn plain_header(
    file: &mut (impl Read + Seek),
    extent: Range<u64>,
) -> Result<(Vec<u8>, Range<u64>), Error> {
    let (_, riff) = chunk_at(file, extent.start)?;
    let mut offset = extent.start + 12;
    let mut format = None;
    let mut rf64_data_bytes = None;
    for _ in 0..MAX_CHUNKS {
        let (name, body) = chunk_at(file, offset)?;
        let body_bytes = body.end - body.start;
        match &name {
            b"fmt " if body_bytes <= MAX_FORMAT_BYTES => {
                format = Some(read_at(file, offset, 8 + body_bytes as usize)?);
            }
            b"ds64" => rf64_data_bytes = Some(u64::from_le_bytes(bytes_at(file, body.start + 8)?)),
            b"data" => {
                let format = format.ok_or(Error::damaged("the header gives no sample format"))?;
                check_format(&format[8..])?;
                let claimed_bytes = rf64_data_bytes.unwrap_or(body_bytes);
                let end = match body.start.saturating_add(claimed_bytes) {
                    // A finished file with no samples may still have tags after them.
                    _ if claimed_bytes == 0 && riff.end != extent.end => extent.end,
                    end if end <= extent.end => end,
                    _ if is_placeholder(claimed_bytes) => extent.end,
                    _ => return Err(Error::CutOff),
                };
                let bytes_per_second = format.get(16..20).and_then(|own| own.try_into().ok());
                let bytes_per_second = bytes_per_second.map_or(0, u32::from_le_bytes);
                // Some writers get this field wrong, but no true one is under 1,000.
                if bytes_per_second >= 1000
                    && end.saturating_sub(body.start) / u64::from(bytes_per_second)
                        > 3600 * crate::MAX_HOURS
                {
                    return Err(Error::TooLong);
                }
                let padding = &[0][..format.len() % 2];
                let header = [
                    b"RIFF",
                    &UNKNOWN_LENGTH,
                    b"WAVE",
                    &format[..],
                    padding,
                    b"data",
                    &UNKNOWN_LENGTH,
                ];
                return Ok((header.concat(), body.start..end));
            }
            _ => {}
        }
        offset = body.end + body_bytes % 2;
    }
    Err(Error::damaged("the header leads to no samples"))
}

/// Writers that cannot go back put about the largest signed or unsigned length: sox 0x7ffff000,
/// arecord 0x80000000, ffmpeg 0xffffffff.
fn is_placeholder(length_bytes: u64) -> bool {
    matches!(length_bytes, 0x7fff_0000..=0x8000_0000 | 0xffff_0000..=0xffff_ffff)
}

/// Names the codecs that symphonia refuses without a name. The tags are those of RFC 2361.
fn check_format(format: &[u8]) -> Result<(), Error> {
    let [low, high, channels_low, channels_high, a, b, c, d, ..] = *format else {
        return Err(Error::damaged("the header gives no sample format"));
    };
    if [a, b, c, d] == [0; 4] {
        return Err(Error::damaged("the header gives a sample rate of zero"));
    }
    if [channels_low, channels_high] == [0; 2] {
        return Err(Error::damaged("the header gives no channels"));
    }
    let codec = match u16::from_le_bytes([low, high]) {
        0x01 | 0x02 | 0x03 | 0x06 | 0x07 | 0x11 | 0xfffe => return Ok(()),
        0x31 => "GSM 6.10".into(),
        0x45 | 0x64 => "G.726".into(),
        0x50 => "MP2".into(),
        0x55 => "MP3".into(),
        0x65 | 0x28f => "G.722".into(),
        tag => format!("codec {tag:#06x}"),
    };
    Err(Error::unsupported(format!("{codec} in a WAV file")))
}

/// A chunk's name, and where it says that its body lies.
fn chunk_at(file: &mut (impl Read + Seek), offset: u64) -> Result<([u8; 4], Range<u64>), Error> {
    let [name @ .., a, b, c, d]: [u8; 8] = bytes_at(file, offset)?;
    let start = offset + 8;
    Ok((name, start..start + u64::from(u32::from_le_bytes([a, b, c, d]))))
}

fn bytes_at<const N: usize>(file: &mut (impl Read + Seek), offset: u64) -> Result<[u8; N], Error> {
    read_at(file, offset, N)?.try_into().map_err(|_| Error::CutOff)
}
