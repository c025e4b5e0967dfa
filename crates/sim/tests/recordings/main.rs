//! Recordings, CSV logs, traces and the live link.
#![allow(clippy::unwrap_used, reason = "a helper fails its test by panicking")]

mod damage;
mod detectors;
mod link;
mod logs;
mod takes;
mod traces;
mod writer;

use std::path::Path;

use quarterstep_sim::{Document, Result, Take};

const UNTURNED: [f32; 9] = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0];

/// The take of a file with this name and these bytes, by itself or in a scene with `more` in it.
fn open(name: &str, bytes: impl AsRef<[u8]>, more: Option<&str>) -> Result<Take> {
    let folder = tempfile::tempdir().unwrap();
    let mut path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    if let Some(more) = more {
        path.set_file_name("scene.toml");
        std::fs::write(&path, format!("format = 1\nsystem = '{name}'\n{more}")).unwrap();
    }
    Take::simulate(Document::open(&path)?.scene())
}

fn take_of(writer: &writer::Writer) -> Take {
    open("run.qrec", &writer.bytes, None).unwrap()
}

fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> String {
    open(name, bytes, None).err().unwrap().to_string()
}

/// Each finding's kind and first tick.
fn found(take: &Take) -> Vec<(&'static str, usize)> {
    take.findings().iter().map(|finding| (finding.kind, finding.tick)).collect()
}

/// A column, with `None` in its gaps.
fn values(take: &Take, name: &str) -> Vec<Option<f64>> {
    let column = take.column(name).unwrap_or_else(|| panic!("there is no column {name}"));
    (0..=take.ticks()).map(|tick| column.has_value(tick).then(|| column.at(tick))).collect()
}

fn fixture() -> Vec<u8> {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    std::fs::read(tests.join("stream_1/every_record.qrec")).unwrap()
}
