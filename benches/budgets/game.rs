//! A Godot game, in the real engine. It is `godot` on the path, or what QUARTERSTEP_GODOT names.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use quarterstep_sim::{Document, Edit, Take};

use crate::{report, timed};

/// Between two edits, in which the next process gets ready.
const PAUSE: Duration = Duration::from_secs(2);

pub fn slider() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/platformer");
    for entry in example.read_dir()?.flatten().filter(|it| it.path().is_file()) {
        std::fs::copy(entry.path(), folder.path().join(entry.file_name()))?;
    }
    let mut install = Command::new(env!("CARGO_BIN_EXE_quarterstep"));
    let installed = install.args(["client", "godot", "--out"]).arg(folder.path()).output()?;
    ensure!(installed.status.success(), "the add-on could not be installed");
    quarterstep_sim::trust(folder.path());
    let document = Document::open(&folder.path().join("jump.toml"))?;
    Take::simulate(document.scene())?;

    for (name, pause) in [("after a pause", PAUSE), ("straight after another", Duration::ZERO)] {
        let mut slowest = 0.0_f64;
        for speed in 7..12 {
            std::thread::sleep(pause);
            let scene = document.scene().with(Edit::set("Player.jump_speed", speed))?;
            let (time, take) = timed(|| Take::simulate(&scene));
            ensure!(take?.ticks() == 600, "it stops early");
            slowest = slowest.max(time);
        }
        report(&format!("game: slider, {name}"), slowest, "ms", 1000.0);
    }
    Ok(())
}
