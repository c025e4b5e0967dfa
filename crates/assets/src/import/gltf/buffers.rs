//! A file's buffers. Each is read when it is first needed, so one that is not cannot refuse it.

use std::cell::{Cell, OnceCell};
use std::path::Path;

use base64::Engine;

use super::schema::{Buffer, item};
use crate::files::{MAX_FILE_BYTES, read_bytes};
use crate::{Error, Result};

pub(super) struct Buffers<'a> {
    listed: &'a [Buffer],
    /// The glTF file.
    path: &'a Path,
    /// The binary chunk of a GLB file.
    binary: &'a [u8],
    loaded: Vec<OnceCell<Result<Vec<u8>>>>,
    loaded_bytes: Cell<u64>,
}

impl<'a> Buffers<'a> {
    pub fn new(listed: &'a [Buffer], path: &'a Path, binary: &'a [u8]) -> Self {
        let loaded = vec![OnceCell::new(); listed.len()];
        Self { listed, path, binary, loaded, loaded_bytes: Cell::new(0) }
    }

    pub fn get(&self, index: usize) -> Result<&[u8]> {
        let Some(uri) = &item("buffer", self.listed, index)?.uri else {
            return Ok(self.binary);
        };
        self.loaded[index].get_or_init(|| self.load(uri)).as_deref().map_err(Error::clone)
    }

    fn load(&self, uri: &str) -> Result<Vec<u8>> {
        self.check_total()?;
        let bytes = match uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
            Some((_, data)) => {
                base64::engine::general_purpose::STANDARD.decode(data).map_err(|error| {
                    Error::new(format!("an embedded buffer is not base64: {error}"))
                })?
            }
            None => {
                let name = file_name(uri)?;
                read_bytes(&self.path.with_file_name(&name))
                    .map_err(|error| Error::new(format!("buffer `{name}`: {error}")))?
            }
        };
        self.loaded_bytes.set(self.loaded_bytes.get() + bytes.len() as u64);
        self.check_total()?;
        Ok(bytes)
    }

    fn check_total(&self) -> Result<()> {
        if self.loaded_bytes.get() > MAX_FILE_BYTES {
            let limit = MAX_FILE_BYTES >> 20;
            return Err(Error::new(format!("its buffers are over the limit of {limit} MiB")));
        }
        Ok(())
    }
}

/// The path that a URI names, relative to the glTF file.
pub(super) fn file_name(uri: &str) -> Result<String> {
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    if name.contains(':') || name.starts_with('/') {
        return Err(Error::new(format!("the buffer `{uri}` is not a path relative to the file")));
    }
    Ok(name)
}
