//! Reads a whole file, up to a limit.

use std::path::Path;

use crate::{Error, Result};

pub(crate) const MAX_FILE_BYTES: u64 = 2 << 30;
/// For a scene, a preset or a trace.
const MAX_TEXT_BYTES: u64 = 256 << 20;

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    read_at_most(path, MAX_FILE_BYTES)
}

pub(crate) fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let unreadable = |error: std::io::Error| Error::new(format!("cannot read the file: {error}"));
    let metadata = std::fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(Error::new("this is not a file"));
    }
    if metadata.len() > limit {
        return Err(Error::new(format!("the file is over the limit of {} MiB", limit >> 20)));
    }
    std::fs::read(path).map_err(unreadable)
}

/// Decodes UTF-16 if the bytes begin with its mark, as some Windows tools write it.
pub(crate) fn to_utf8(bytes: Vec<u8>) -> Vec<u8> {
    let decode = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<_> = rest.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        String::from_utf16_lossy(&units).into_bytes()
    };
    match &bytes[..] {
        [0xff, 0xfe, rest @ ..] => decode(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => decode(rest, u16::from_be_bytes),
        _ => bytes,
    }
}

pub fn read_text(path: &Path) -> Result<String> {
    String::from_utf8(to_utf8(read_at_most(path, MAX_TEXT_BYTES)?)).map_err(|error| {
        let readable =
            String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
        Error::new("this is not UTF-8 text; save the file as UTF-8")
            .at_offset(&readable, readable.len())
    })
}
