//! The samples, and the built program as a script would use it.
#![allow(clippy::unwrap_used, reason = "a helper fails its test by panicking")]

mod clients;
mod commands;
mod designers_copy;
mod examples;
mod godot;
mod guests;
mod lab;
mod materials;
mod outputs;
mod pictures;
mod recordings;
mod samples;
mod shards;

use std::path::Path;
use std::process::{Command, Output};

const PROGRAM: &str = env!("CARGO_BIN_EXE_quarterstep");

fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The program, with no display.
fn program(arguments: &[&str]) -> Command {
    let mut command = Command::new(PROGRAM);
    command.args(arguments).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command.env("QUARTERSTEP_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("home"));
    command
}

fn succeeded(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn json(arguments: &[&str]) -> serde_json::Value {
    serde_json::from_str(&succeeded(program(arguments).arg("--json").output().unwrap())).unwrap()
}

fn sample_names() -> Vec<String> {
    let listed = json(&["list"]);
    let names =
        listed.as_array().into_iter().flatten().filter_map(|sample| sample["name"].as_str());
    names.map(str::to_owned).collect()
}
