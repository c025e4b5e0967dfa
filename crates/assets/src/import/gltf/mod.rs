//! Reads glTF 2.0, as JSON or as GLB.

mod buffers;
mod draco;
mod geometry;
mod level;
mod materials;
mod meshopt;
mod nodes;
mod reader;
mod rig;
mod schema;

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::model::Model;
use super::rig_file::RigFile;
use crate::files::read_bytes;
use crate::materials::Draft;
use crate::{Error, Result};
use buffers::Buffers;
use reader::Reader;
use schema::Root;

pub(super) fn model(path: &Path, draft: &mut Option<Draft>) -> Result<Model> {
    with_reader(path, |reader| level::read(reader, draft))
}

pub(super) fn rig(path: &Path, draft: &mut Option<Draft>) -> Result<RigFile> {
    with_reader(path, |reader| rig::read(reader, draft))
}

pub(super) fn sidecars(path: &Path) -> Result<Vec<String>> {
    with_reader(path, |reader| {
        let mut names = Vec::new();
        for buffer in &reader.root.buffers {
            if let Some(uri) = &buffer.uri
                && !uri.starts_with("data:")
                && !meshopt::is_fallback(buffer)
            {
                names.push(buffers::file_name(uri)?);
            }
        }
        names.extend(materials::sidecars(reader.root, path));
        Ok(names)
    })
}

fn with_reader<T>(path: &Path, read: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
    let bytes = read_bytes(path)?;
    let (json, binary) =
        if bytes.starts_with(b"glTF") { split_glb(&bytes)? } else { (&bytes[..], &[][..]) };
    let root = parse_root(String::from_utf8_lossy(json).trim_start_matches('\u{feff}'))?;
    read(&Reader::new(&root, Buffers::new(&root.buffers, path, binary)))
}

fn parse_root(json: &str) -> Result<Root> {
    #[derive(Deserialize)]
    struct Header {
        asset: Value,
    }
    let invalid = |error| Error::new(format!("not a valid glTF 2.0 file: {error}"));

    // Version 1 is another format, whose JSON would fail with a message that hides the cause.
    let header: Header = serde_json::from_str(json).map_err(invalid)?;
    let version = header.asset["version"].to_string();
    if version.trim_matches('"').split('.').next() == Some("1") {
        return Err(version_1());
    }
    serde_json::from_str(json).map_err(invalid)
}

fn version_1() -> Error {
    Error::new("this is glTF version 1, and only version 2 can be read. Export it as glTF 2.0")
}

/// The JSON chunk, and the binary chunk if there is one.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], &[u8])> {
    fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let length = u32::from_le_bytes(*bytes.first_chunk()?);
        bytes.get(8..)?.split_at_checked(length as usize)
    }
    if bytes.get(4..8) == Some(&1_u32.to_le_bytes()) {
        return Err(version_1());
    }
    let (json, rest) =
        bytes.get(12..).and_then(chunk).ok_or_else(|| Error::new("the GLB file is truncated"))?;
    Ok((json, chunk(rest).map_or(&[], |(binary, _)| binary)))
}
