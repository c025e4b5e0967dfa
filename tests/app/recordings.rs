//! The commands on a recording.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{json, program, project, succeeded};

fn refusal(arguments: &[&str]) -> String {
    let output = program(arguments).output().unwrap();
    assert_eq!(output.status.code(), Some(2), "{arguments:?}");
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[test]
fn the_sample_is_what_its_game_records() {
    let folder = tempfile::tempdir().unwrap();
    let mut compiler = Command::new("cc");
    compiler.args(["-std=c99", "-pthread", "-ffp-contract=off", "-o", "vault", "-I"]);
    compiler.arg(project().join("clients/c")).arg(project().join("examples/vault.c"));
    succeeded(compiler.current_dir(&folder).output().unwrap());
    let file = folder.path().join("run.qrec");
    succeeded(Command::new(folder.path().join("vault")).arg(&file).output().unwrap());

    let sample = project().join("sample_scenes/recorded_vault.qrec");
    let [sample, file] = [&sample, &file].map(|path| path.to_str().unwrap());
    assert!(json(&["compare", sample, file])["first_divergence"].is_null());
    // 14 m/s for 125 ms.
    let long_frame = json(&["find", "recorded_vault", "delta(player.position) > 1.749"]);
    assert_eq!(long_frame[0]["tick"], json(&["run", "recorded_vault"])["findings"][0]["tick"]);
}

#[test]
fn the_sample_is_saved_and_packed_with_its_recording() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let hash = json(&["run", "recorded_vault", "--save-test", &path("test.toml")])["hash"].clone();
    succeeded(program(&["pack", "recorded_vault", "--out", &path("a.qstep")]).output().unwrap());
    for name in ["test.toml", "a.qstep"] {
        assert_eq!(json(&["run", &path(name)])["hash"], hash, "{name}");
    }
    let refused = refusal(&["run", "magboots_room", "--csv", &path("recorded_vault.qrec")]);
    assert!(refused.contains("would replace a recording"), "{refused}");
}

#[test]
fn what_needs_another_run_is_refused_with_that_reason() {
    for arguments in [
        &["run", "recorded_vault", "--set", "dash.speed=5"][..],
        &["sweep", "recorded_vault", "--vary", "dash.speed=5:9:3"],
        &["sensitivity", "recorded_vault", "--metric", "max(frame_time)"],
        &["tune", "recorded_vault", "--vary", "dash.speed=5:9"],
        &["hunt", "recorded_vault", "--runs", "2"],
        &["verify", "recorded_vault"],
    ] {
        let refused = refusal(arguments);
        assert!(refused.contains("a recording cannot be run again"), "{arguments:?}: {refused}");
    }
}

#[test]
fn listen_refuses_a_bad_file_or_value_before_it_listens() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    fs::write(path("scene.toml"), "mine").unwrap();
    for (out, set, cause) in [
        ("scene.toml", "a=1", "ends in .qrec"),
        ("no/folder.qrec", "a=1", "cannot write"),
        ("run.qrec", "a=fast", "expected KEY=VALUE"),
    ] {
        let refused = refusal(&["listen", "--port", "0", "--out", &path(out), "--set", set]);
        assert!(refused.contains(cause), "{refused}");
    }
    assert_eq!(fs::read_to_string(path("scene.toml")).unwrap(), "mine");
    assert!(!Path::new(&path("run.qrec")).exists());
}
