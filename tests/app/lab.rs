//! The lab's commands.

use crate::{json, program, succeeded};

fn code(arguments: &[&str]) -> (Option<i32>, String) {
    let output = program(arguments).output().unwrap();
    (
        output.status.code(),
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
    )
}

#[test]
fn the_gap_fails_as_shipped_is_tuned_to_pass_and_then_has_a_window() {
    let folder = tempfile::tempdir().unwrap();
    let preset = folder.path().join("tuned.toml");
    let preset = preset.to_str().unwrap();
    let (status, text) = code(&["check", "magnet_gap"]);
    assert!(status == Some(1) && text.contains("a known failure"));

    let (status, text) =
        code(&["tune", "magnet_gap", "--vary", "force.strength=20:25", "--out", preset]);
    assert!(
        status == Some(1) && text.contains("Nothing passes") && !std::fs::exists(preset).unwrap()
    );
    assert_eq!(code(&["tune", "magnet_gap", "--out", preset]).0, Some(0));
    assert_eq!(code(&["check", "magnet_gap", "--preset", preset]).0, Some(0));

    let (_, text) =
        code(&["sweep", "magnet_gap", "--preset", preset, "--vary", "input.jump.at=0.7:1.5:49"]);
    assert!(text.contains("a window of") && !text.contains("at least"), "{text}");
    let passes: Vec<_> = text.lines().filter_map(|line| line.strip_suffix(",1")).collect();
    let check = |at: f64| {
        code(&["check", "magnet_gap", "--preset", preset, "--set", &format!("input.jump.at={at}")])
            .0
    };
    let (first, last) = (passes[0].parse().unwrap(), passes[passes.len() - 1].parse().unwrap());
    assert_eq!([first - 0.017, first, last, last + 0.017].map(check), [1, 0, 0, 1].map(Some));
}

#[test]
fn a_sweep_writes_a_row_for_each_cell_and_a_column_for_each_key_and_metric() {
    let arguments = [
        "sweep",
        "ledge_guard",
        "--vary",
        "walk.speed=1:2:3",
        "--vary",
        "ledge_guard.enabled",
        "--metric",
        "first(time >= 1)",
    ];
    let table = succeeded(program(&arguments).output().unwrap());
    assert!(table.starts_with("walk.speed,ledge_guard.enabled,first(time >= 1)\n1.0,false,1\n1.0,true,1\n1.5,false,1\n"), "{table}");
    assert_eq!(table.lines().count(), 7);
}

#[test]
fn compare_reports_overrides_and_stored_variants() {
    let faster = json(&["compare", "magboots_corner", "--set", "walk.speed=2"]);
    assert_eq!(
        (&faster["first_divergence"], &faster["differences"][0]["key"]),
        (&19.into(), &"walk.speed".into())
    );
    assert!(json(&["compare", "magboots_room"])["first_divergence"].is_null());
    let stored = json(&["compare", "magboots_variants", "--metric", "count(oscillation)"]);
    let shakes: Vec<_> = stored["takes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["metrics"][0]["other"].as_f64())
        .collect();
    assert_eq!(shakes, [Some(1.0), Some(0.0), Some(0.0)]);
}

#[test]
fn bad_requests_name_their_cause() {
    let cases: [(&[&str], &str); 10] = [
        (&["sweep", "modes", "--vary", "walk.sped=1:2:3"], "did you mean `walk.speed`"),
        (&["sweep", "modes", "--vary", "walk.speed=1:2"], "expected KEY=LO:HI:N"),
        (&["sweep", "modes", "--vary", "walk.speed=1:99:3"], "outside the range"),
        (
            &["sweep", "modes", "--vary", "walk.speed=1:2:900", "--vary", "seed=1:900:900"],
            "the limit is 100000",
        ),
        (
            &["sweep", "modes", "--vary", "seed=1,2", "--metric", "max(sped)"],
            "did you mean `speed`",
        ),
        (&["tune", "modes"], "nothing may vary"),
        (&["tune", "modes", "--vary", "setup.mode"], "not a number"),
        (&["tune", "modes", "magnet_gap"], "not a `locomotion` scene"),
        (&["compare", "modes", "magnet_gap"], "cannot be compared"),
        (&["hunt", "modes", "--runs", "0"], "from 1 to"),
    ];
    for (arguments, message) in cases {
        let (status, text) = code(arguments);
        assert!(status == Some(2) && text.contains(message), "{arguments:?}: {text}");
    }
}

#[test]
fn a_saved_test_holds_the_metric_that_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let test = folder.path().join("kept.toml");
    let test = test.to_str().unwrap();
    let save = ["run", "ledge_guard", "--save-test", test, "--metric", "max(speed)"];
    succeeded(program(&save).output().unwrap());
    let report = succeeded(program(&["check", test]).output().unwrap());
    assert!(report.contains("<= max(speed) <="), "{report}");

    let faster = program(&["check", test, "--set", "walk.speed=3.5"]).output().unwrap();
    let report = String::from_utf8(faster.stdout).unwrap();
    let pin = report.lines().find(|line| line.contains("max(speed)")).unwrap();
    assert!(pin.starts_with("FAIL"), "{report}");
}

#[test]
fn a_tune_with_no_checks_does_not_say_that_it_passes() {
    let script = crate::project().join("sample_scenes/jump.luau");
    let aim = ["--vary", "height", "--minimise", "max(position.y)", "--budget", "12"];
    let (exit, text) = code(&[&["tune", script.to_str().unwrap()], &aim[..]].concat());
    assert_eq!(exit, Some(0));
    assert!(text.starts_with("There are no checks to pass."), "{text}");
}
