//! Scripts and libraries on the command line.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{json, program, project, succeeded};

fn run(arguments: &[&str]) -> String {
    succeeded(program(arguments).output().unwrap())
}

/// A new mechanic called `hop`, and its scene.
fn new(folder: &Path, language: &str) -> String {
    let files = run(&["new", folder.join("hop").to_str().unwrap(), "--lang", language]);
    files.lines().next().unwrap().to_owned()
}

#[test]
fn every_command_works_on_a_script_and_on_a_library() {
    for language in ["luau", "cpp"] {
        let folder = tempfile::tempdir().unwrap();
        let scene = new(folder.path(), language);
        let out = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
        let on_scene =
            |command: &str, more: &[&str]| run(&[&[command, &scene, "--trust"], more].concat());

        assert!(on_scene("params", &[]).contains("gravity = 20"));
        assert!(on_scene("schema", &[]).contains("jump_speed"));
        assert!(on_scene("verify", &[]).contains("No hidden state"));
        assert!(on_scene("find", &["position.y > 1.5"]).contains("1.4"));
        assert!(on_scene("explain", &["--tick", "70"]).contains(&format!("hop.{language}:")));
        assert!(on_scene("compare", &["--set", "gravity=30"]).contains("gravity"));
        assert!(on_scene("sensitivity", &["--metric", "max(position.y)"]).contains("jump_speed"));
        let table = on_scene("sweep", &["--vary", "gravity=20:60:2", "--metric", "passed"]);
        assert_eq!(table.lines().skip(1).collect::<Vec<_>>(), ["20.0,1", "60.0,0"], "{table}");

        // Too weak a jump is tuned until it clears the gap, and the preset then mends the scene.
        on_scene(
            "tune",
            &["--set", "jump_speed=2", "--vary", "jump_speed=1:12", "--out", &out("tuned.toml")],
        );
        on_scene("check", &["--preset", &out("tuned.toml")]);
        on_scene("run", &["--save-test", &out("hop/test.toml"), "--csv", &out("take.csv")]);
        run(&["check", &out("hop/test.toml"), "--trust"]);
        assert!(on_scene("export", &["--engine", "godot", "--out", &out("godot")]).contains("hop"));
        on_scene(
            "hunt",
            &["--runs", "3", "--set", "detect.pop_distance=0.001", "--out", &out("hunt")],
        );
        let caught = fs::read_dir(out("hunt")).unwrap().next().unwrap().unwrap().path();
        assert!(run(&["run", caught.to_str().unwrap(), "--trust"]).contains("pop"));
    }
}

#[test]
fn a_library_is_refused_without_trust_and_no_output_replaces_a_source() {
    let folder = tempfile::tempdir().unwrap();
    let scene = new(folder.path(), "c");
    let refusal = |arguments: &[&str]| {
        let output = program(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{arguments:?}");
        String::from_utf8(output.stderr).unwrap()
    };
    for command in ["run", "check", "verify", "params", "hunt"] {
        assert!(refusal(&[command, &scene]).contains("--trust"), "{command}");
    }
    refusal(&[&scene]);
    assert_eq!(fs::read_dir(folder.path().join("hop")).unwrap().count(), 3, "something was built");

    let source = folder.path().join("hop/hop.c");
    assert!(
        refusal(&["run", &scene, "--trust", "--csv", source.to_str().unwrap()])
            .contains("being read")
    );
    assert!(
        refusal(&["new", folder.path().join("hop").to_str().unwrap()]).contains("there already")
    );
}

#[test]
fn a_sweep_measures_the_jumps_window_as_its_two_timers_give_it() {
    // The last tick at which a press still makes the first jump, for each coyote time.
    let latest_press = |coyote_time: f64| {
        let set = format!("coyote_time={coyote_time}");
        let vary = "input.late.at=0.9:1.4:31";
        let table = run(&[
            "sweep",
            "script_jump",
            "--set",
            &set,
            "--set",
            "duration=1.7",
            "--vary",
            vary,
            "--metric",
            "max(position.y)",
        ]);
        let rows = table.lines().skip(1).map(|row| row.split_once(',').unwrap());
        let jumps = rows.filter(|(_, peak)| peak.parse::<f64>().unwrap() > 0.5);
        jumps.map(|(at, _)| at.parse::<f64>().unwrap()).fold(0.0, f64::max)
    };
    let without = latest_press(0.0);
    for coyote_time in [0.05, 0.12, 0.2] {
        let gained = latest_press(coyote_time) - without;
        assert!((gained - coyote_time).abs() < 1.0 / 60.0, "{coyote_time} s gains {gained} s");
    }
}

#[test]
fn each_script_samples_ghosts_fail_its_checks_and_its_take_is_pure() {
    for name in ["script_jump", "script_hook", "script_camera", "script_wall_walker"] {
        assert_eq!(json(&["verify", name])["not_checked"], serde_json::json!([]), "{name}");
        let document =
            quarterstep_sim::Document::open(&project().join(format!("sample_scenes/{name}.toml")))
                .unwrap();
        assert!(document.scene().bookmarks().len() >= 2, "{name}");
        for variant in document.scene().variants() {
            let ghost = quarterstep_sim::Take::simulate(&document.scene().varied(variant).unwrap())
                .unwrap();
            assert_eq!(ghost.measure("passed").unwrap(), 0.0, "{name}: {}", variant.name);
        }
    }
    let lines = fs::read_to_string(project().join("sample_scenes/wall_walker.luau"))
        .unwrap()
        .lines()
        .count();
    assert!(lines < 80, "the wall walker has {lines} lines");
}

/// The first block of code on a page of the manual.
fn example(page: &str, folder: &Path, name: &str) -> PathBuf {
    let text = fs::read_to_string(project().join("docs").join(page)).unwrap();
    let language = name.rsplit('.').next().unwrap();
    let block =
        text.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap();
    fs::write(folder.join(name), block).unwrap();
    folder.join(name)
}

#[test]
fn the_manuals_first_examples_run() {
    let folder = tempfile::tempdir().unwrap();
    let script = example("scripts.md", folder.path(), "hover.luau");
    let scene = new(folder.path(), "c");
    example("libraries.md", &folder.path().join("hop"), "hop.c");
    let text = fs::read_to_string(&scene).unwrap();
    fs::write(
        &scene,
        format!(
            "{}[[level.box]]\ncenter = [0, -0.5, 0]\nsize = [9, 1, 9]\n",
            text.split("[view]").next().unwrap()
        ),
    )
    .unwrap();
    for file in [script.to_str().unwrap(), &scene] {
        // At rest the spring holds gravity: 2 - 20 / 40 metres up.
        let ranges = json(&[
            "find",
            file,
            "--trust",
            "--set",
            "duration=3",
            "tick == 180 and abs(height - 1.5) < 0.02",
        ]);
        assert_eq!(ranges[0]["tick"], 180, "{file}");
    }
}

#[cfg(target_os = "linux")]
mod processes {
    use std::io::{BufRead, BufReader};
    use std::process::{Child, ChildStdout, Command, Stdio};
    use std::time::{Duration, Instant};

    use super::*;

    /// The program once its worker waits for a debugger, and that worker's id.
    fn waiting(scene: &str, tick: &str) -> (Child, BufReader<ChildStdout>, String) {
        let mut command = program(&["debug", scene, "--trust", "--tick", tick]);
        let mut child = command
            .env("TMPDIR", Path::new(scene).parent().unwrap())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut out = BufReader::new(child.stdout.take().unwrap());
        let mut line = String::new();
        out.read_line(&mut line).unwrap();
        (child, out, line.split(' ').nth(1).unwrap().to_owned())
    }

    fn assert_ends(process: &str) {
        let started = Instant::now();
        // One that has ended stays listed, as Z, until somebody waits for it.
        while fs::read_to_string(format!("/proc/{process}/stat"))
            .is_ok_and(|it| !it.contains(") Z "))
        {
            assert!(started.elapsed() < Duration::from_secs(60), "process {process} lives on");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    #[test]
    fn a_worker_ends_with_the_app_even_if_that_is_killed_while_the_library_loops() {
        let folder = tempfile::tempdir().unwrap();
        let scene = new(folder.path(), "c");
        let (mut app, _out, worker) = waiting(&scene, "5");
        app.kill().unwrap();
        app.wait().unwrap();
        assert_ends(&worker);

        let source = folder.path().join("hop/hop.c");
        let stuck = "fprintf(stderr, \"%d\\n\", (int)getpid()); for (;;) {} float rise";
        let text = fs::read_to_string(&source).unwrap().replace("float rise", stuck);
        fs::write(&source, format!("#include <unistd.h>\n{text}")).unwrap();
        let mut app = program(&["run", &scene, "--trust"])
            .env("TMPDIR", folder.path())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let worker = BufReader::new(app.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        assert!(worker.parse::<u32>().is_ok(), "{worker}");
        app.kill().unwrap();
        app.wait().unwrap();
        assert_ends(&worker);
    }

    #[test]
    #[ignore = "needs gdb"]
    fn a_breakpoint_in_gdb_is_hit_once_on_exactly_the_tick_asked_for() {
        let folder = tempfile::tempdir().unwrap();
        let scene = new(folder.path(), "c");
        let (mut app, out, worker) = waiting(&scene, "90");
        // It stays at the breakpoint for longer than a tick may take without a debugger.
        let script = [
            "break hop.c:step",
            "continue",
            "printf \"time %.4f, z %.3f\\n\", cx->time, ((Runner *)state)->position.z",
            "shell sleep 3",
            "continue",
        ];
        let mut gdb = Command::new("gdb");
        gdb.args(["-batch", "-nx", "-p", &worker])
            .args(script.iter().flat_map(|line| ["-ex", line]));
        let said = String::from_utf8(gdb.output().unwrap().stdout).unwrap();

        // Tick 90 ends at 1.5 s, and begins after 77 ticks of running at 5 m/s.
        assert!(said.contains("time 1.5000, z -6.417"), "{said}");
        assert_eq!(said.matches("Breakpoint 1, step").count(), 1, "{said}");
        assert_eq!(out.lines().last().unwrap().unwrap(), "Tick 90 has been made.");
        assert!(app.wait().unwrap().success());
    }
}

#[test]
#[ignore = "needs an OpenGL driver"]
fn a_movie_of_edits_shows_each_version() {
    let folder = tempfile::tempdir().unwrap();
    let scene = new(folder.path(), "luau");
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let text = fs::read_to_string(path("hop/hop.luau")).unwrap();
    fs::write(
        path("higher.luau"),
        text.replace("rise = params.jump_speed", "rise = 1.3 * params.jump_speed"),
    )
    .unwrap();
    run(&[
        "render",
        &scene,
        "--edit",
        &path("higher.luau"),
        "--size",
        "640x360",
        "--out",
        &path("edit.png"),
    ]);
    assert_ne!(fs::read(path("edit_1.png")).unwrap(), fs::read(path("edit_2.png")).unwrap());
    assert_eq!(fs::read_to_string(path("hop/hop.luau")).unwrap(), text);

    fs::write(path("higher.luau"), "return {").unwrap();
    let output =
        program(&["render", &scene, "--edit", &path("higher.luau"), "--out", &path("broken.gif")])
            .output()
            .unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("edit 1 does not load"));
}
