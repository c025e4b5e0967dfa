//! An hour of a game at 60 frames a second, with 200 shapes on each frame.

#[path = "../../crates/sim/tests/recordings/writer.rs"]
mod writer;

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use quarterstep_sim::{Document, Take};

use crate::memory::held_by;
use crate::{median, report, timed};
use writer::Writer;

const FRAMES: u32 = 3600 * 60;

/// Four actors that go round, each with three channels and 50 lines in a stage.
fn write_an_hour(path: &Path) -> Result<()> {
    let mut file = std::fs::File::create(path)?;
    let mut writer = Writer::new();
    for frame in 0..FRAMES {
        let time = f64::from(frame) / 60.0;
        for (actor, radius) in [("player", 4.0), ("a", 5.0), ("b", 6.0), ("c", 7.0)] {
            let x = radius * time.cos();
            let z = radius * time.sin();
            writer.actor(actor, [x, 0.0, z]);
            writer.number("speed", x as f32);
            writer.state("mode", if z > 0.0 { "ground" } else { "air" });
            writer.named(32, "Probe", &[]);
            for line in 0..50 {
                writer.line([x as f32, 0.0, z as f32, line as f32, 1.0, 0.0]);
            }
            writer.add(33, &[]);
        }
        writer.end_frame(time);
        if writer.bytes.len() > 1 << 20 {
            file.write_all(&std::mem::take(&mut writer.bytes))?;
        }
    }
    Ok(file.write_all(&writer.bytes)?)
}

pub fn an_hour() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("hour.qrec");
    write_an_hour(&path)?;
    let open = || Ok(Take::simulate(Document::open(&path)?.scene())?);

    let (time, take): (_, Result<Take>) = timed(open);
    let take = take?;
    report("recording: open an hour, to its last finding", time, "ms", 3000.0);
    report("recording: memory for that", held_by(open)? / 1e6, "MB", 500.0);
    let seek = median(201, |run| Ok(take.explain(run * 104_729 % take.ticks())))?;
    report("recording: seek in it", seek, "ms", 8.0);
    Ok(())
}
