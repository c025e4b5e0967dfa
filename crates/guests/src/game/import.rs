//! A game cannot run until Godot has imported it. An open editor sees to that; otherwise we do.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use quarterstep_sdk::{Error, Result};

use super::process::{Process, godot};
use super::project::{MODELS, has_extension};

const POLL: Duration = Duration::from_millis(20);
/// Half an hour.
const MOST_POLLS: u32 = 90_000;
/// It is locked during our import, and written after it.
const STAMP: &str = "quarterstep_import";

fn written(file: &Path) -> Option<SystemTime> {
    file.metadata().ok()?.modified().ok()
}

/// Whether a script names a class that Godot has not listed.
fn has_new_class(script: &Path, listed: &str) -> bool {
    let source = fs::read_to_string(script).unwrap_or_default();
    let declared = source.lines().find_map(|line| line.strip_prefix("class_name "));
    let name = declared.and_then(|rest| rest.split([' ', '\t', ',', ':', ';', '#']).next());
    name.is_some_and(|name| !listed.contains(&format!("\"{name}\"")))
}

fn is_needed(cache: &Path, files: &[PathBuf]) -> bool {
    let Ok(classes) = fs::read_to_string(cache.join("global_script_class_cache.cfg")) else {
        return true;
    };
    let stamp = cache.join(STAMP);
    let ours = written(&stamp).filter(|_| stamp.metadata().is_ok_and(|it| it.len() > 0));
    let last_import = ours.max(written(&cache.join("imported")));
    files.iter().any(|file| {
        if has_extension(file, &["gd"]) {
            return written(file) > ours && has_new_class(file, &classes);
        }
        has_extension(file, &MODELS) && written(file) > last_import
    })
}

pub fn if_needed(folder: &Path, files: &[PathBuf]) -> Result<()> {
    let cache = folder.join(".godot");
    if !is_needed(&cache, files) {
        return Ok(());
    }
    let unwritable = |error| Error::new(format!("Godot cannot import the game there: {error}"));
    fs::create_dir_all(&cache).map_err(unwritable)?;
    let stamp = File::options().create(true).append(true).open(cache.join(STAMP));
    let mut stamp = stamp.map_err(unwritable)?;
    // Another Quarterstep may be importing it now.
    stamp.lock().map_err(unwritable)?;
    if !is_needed(&cache, files) {
        return Ok(());
    }

    let mut command = godot();
    command.args(["--headless", "--import", "--path"]).arg(folder);
    let process = Process::start(command)?;
    for _ in 0..MOST_POLLS {
        if !process.is_alive() {
            // An import that fails in part may still leave a game that runs.
            return std::io::Write::write_all(&mut stamp, b"\n").map_err(unwritable);
        }
        std::thread::sleep(POLL);
    }
    Err(process.failure("Godot did not finish importing the game"))
}
