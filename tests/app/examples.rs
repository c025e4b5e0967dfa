//! The programs in `examples/`, which have every command with no code of their own for it.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use serde_json::Value;

use crate::{PROGRAM, succeeded};

/// Running one test target does not build the examples, and would find stale ones.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--examples", "--offline"]).current_dir(crate::project());
    cargo.args((!cfg!(debug_assertions)).then_some("--release"));
    // Cargo sets these for a test, and build scripts that watch them would run again.
    for (name, _) in std::env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|it| name.to_string_lossy().starts_with(it))
        {
            cargo.env_remove(name);
        }
    }
    succeeded(cargo.output().unwrap());
    Path::new(PROGRAM).with_file_name("examples")
});

/// It runs in its own folder, where a file has the name of its sample.
fn example(name: &str, arguments: &[&str]) -> Output {
    let mut command = Command::new(FOLDER.join(name));
    command
        .args(arguments)
        .current_dir(&*FOLDER)
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY");
    command.env("QUARTERSTEP_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("home"));
    command.output().unwrap()
}

fn json(name: &str, arguments: &[&str]) -> Value {
    serde_json::from_str(&succeeded(example(name, &[arguments, &["--json"]].concat()))).unwrap()
}

/// The numbers of one column of a take.
fn column(name: &str, arguments: &[&str], column: &str) -> Vec<Option<f64>> {
    let text = succeeded(example(name, &[&["run", "--csv", "-"], arguments].concat()));
    let mut rows = text.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let index = rows.next().unwrap().iter().position(|name| *name == column).unwrap();
    rows.map(|row| row[index].parse().ok()).collect()
}

#[test]
fn each_example_lists_its_own_sample_first_and_has_no_hidden_state() {
    for (name, sample) in
        [("follower", "follower"), ("grapple", "chasm"), ("rapier_walk", "beside_rapier")]
    {
        assert_eq!(json(name, &["list"])[0]["name"], sample);
        assert_eq!(json(name, &["verify", sample])["passed"], true);
    }
    assert_eq!(
        json("rapier_walk", &["verify", "rapier_walk"])["not_checked"],
        Value::Array(Vec::new())
    );
}

#[test]
fn the_follower_lags_as_a_damped_spring_does() {
    // At a steady 4 m/s the spring balances the damping, so the lag is 4 c / k.
    let lag =
        column("follower", &["follower", "--set", "damping=10", "--set", "stiffness=40"], "lag");
    assert_eq!(lag[0], None);
    assert!((lag[148].unwrap() - 1.0).abs() < 0.001, "{:?}", lag[148]);
}

#[test]
fn the_follower_has_steps_findings_and_the_whole_lab() {
    let steps = &json("follower", &["explain", "follower", "--tick", "60"])["steps"];
    assert_eq!(steps[1]["children"][1]["label"], "Sphere sweep");
    assert_eq!(json("follower", &["run", "follower"])["findings"][0]["kind"], "not_reached");

    let swept = succeeded(example(
        "follower",
        &["sweep", "follower", "--vary", "damping=0:12:7", "--metric", "max(lag)"],
    ));
    assert_eq!(swept.lines().count(), 8);
    succeeded(example(
        "follower",
        &["tune", "follower", "--vary", "stiffness", "--minimise", "mean(lag)"],
    ));

    let folder = tempfile::tempdir().unwrap();
    let hunted = json(
        "follower",
        &["hunt", "follower", "--runs", "20", "--out", folder.path().to_str().unwrap()],
    );
    let catch = hunted["catches"][0]["file"].as_str().unwrap();
    assert_eq!(example("follower", &["check", catch]).status.code(), Some(1));
}

#[test]
fn the_grapple_clears_its_chasm_only_by_reeling_and_tune_finds_that() {
    succeeded(example("grapple", &["check", "chasm"]));
    assert_eq!(
        example("grapple", &["check", "chasm", "--set", "reel_speed=0"]).status.code(),
        Some(1)
    );
    let folder = tempfile::tempdir().unwrap();
    let preset = folder.path().join("tuned.toml");
    let preset = preset.to_str().unwrap();
    succeeded(example("grapple", &["tune", "chasm", "--set", "reel_speed=0", "--out", preset]));
    succeeded(example("grapple", &["check", "chasm", "--preset", preset]));

    // The hook is held from 1.5 s to 2.45 s, and there is a rope for just those ticks.
    let rope = column("grapple", &["chasm"], "rope");
    let with_rope: Vec<_> = (0..rope.len()).filter(|&tick| rope[tick].is_some()).collect();
    assert_eq!(with_rope, Vec::from_iter(91..=147));
}

#[test]
fn rapiers_controller_follows_our_walk_and_our_sliders() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slow.toml");
    let scene =
        std::fs::read_to_string(crate::project().join("examples/rapier_walk.toml")).unwrap();
    std::fs::write(&path, scene + "[params]\nwalk.speed = 1.5\n").unwrap();
    for (scene, speed) in [("beside_rapier", 3.0), (path.to_str().unwrap(), 1.5)] {
        let text = succeeded(example(
            "rapier_walk",
            &["compare", scene, "--json", "--metric", "final(feet.z)", "--metric", "max(feet.y)"],
        ));
        let comparison: Value = serde_json::from_str(&text).unwrap();
        // It is six seconds of walking. Ours keeps its pace on the stairs, and Rapier's loses up to 1.2 m.
        let gap = comparison["widest_gap"].as_f64().unwrap();
        assert!(gap > 0.001, "{text}");
        assert!(gap < 0.15 * 6.0 * speed, "{text}");
    }
}

#[test]
fn a_level_with_no_scene_is_played_by_the_programs_own_system() {
    let folder = tempfile::tempdir().unwrap();
    let level = folder.path().join("floor.obj");
    std::fs::write(&level, "v -9 7 9\nv 9 7 9\nv 9 7 -9\nv -9 7 -9\nf 1 2 3 4\n").unwrap();
    let height =
        column("grapple", &[level.to_str().unwrap()], "position.y").pop().unwrap().unwrap();
    assert!((height - 7.0).abs() < 0.02, "{height}");
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn each_example_renders_a_gif() {
    let folder = tempfile::tempdir().unwrap();
    for (name, sample) in
        [("follower", "follower"), ("grapple", "chasm"), ("rapier_walk", "beside_rapier")]
    {
        let path = folder.path().join(name).with_extension("gif");
        succeeded(example(
            name,
            &["render", sample, "--size", "320x180", "--fps", "5", "--out", path.to_str().unwrap()],
        ));
        let mut decoder = gif::Decoder::new(std::fs::File::open(&path).unwrap()).unwrap();
        let frames = std::iter::from_fn(|| decoder.read_next_frame().unwrap().map(|_| ())).count();
        assert!(frames >= 15, "{name} has {frames} frames");
    }
}
