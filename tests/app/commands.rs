use serde_json::json;

use crate::{json, program, project, sample_names, succeeded};

fn refusal(arguments: &[&str]) -> String {
    let output = program(arguments).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(
        (output.status.code(), output.stdout.len()),
        (Some(2), 0),
        "{arguments:?}: {message}"
    );
    message
}

#[test]
fn list_and_params_have_their_promised_keys() {
    let room = json!({ "name": "magboots_room", "system": "locomotion", "title": "Magboots: a lap of a room" });
    assert!(json(&["list"]).as_array().unwrap().contains(&room));
    let params = json(&["params", "locomotion"]);
    let param =
        |key: &str| params.as_array().unwrap().iter().find(|param| param["key"] == key).unwrap();
    let radius = param("capsule.radius");
    assert_eq!(
        json!([radius["default"], radius["min"], radius["max"], radius["unit"]]),
        json!([0.4, 0.1, 1.0, "m"])
    );
    assert_eq!(
        param("magboots.estimator")["choices"],
        json!(["hip_local", "hip_world", "feet_shell", "enclosed"])
    );
}

#[test]
fn csv_has_a_row_for_the_start_and_each_tick() {
    let text = succeeded(program(&["run", "magboots_room", "--csv", "-"]).output().unwrap());
    let rows: Vec<Vec<_>> = text.lines().map(|line| line.split(',').collect()).collect();
    let cell = |row: usize, name| {
        rows[row + 1][rows[0].iter().position(|header| *header == name).unwrap()]
    };
    assert_eq!(rows.len(), 602);
    let start = [
        "tick",
        "feet.x",
        "up.y",
        "forward.z",
        "capsule.a.y",
        "capsule.b.y",
        "mode",
        "penetration",
    ];
    assert_eq!(
        start.map(|name| cell(0, name)),
        ["0", "0.5", "1", "-1", "0.4", "1.4", "magboots", "0"]
    );
    assert_eq!(cell(90, "time"), "1.500000");
}

#[test]
fn a_preset_and_set_are_the_same_override_and_set_wins() {
    let folder = tempfile::tempdir().unwrap();
    let preset = folder.path().join("slow.toml");
    std::fs::write(&preset, "format = 1\nsystem = 'locomotion'\n[params]\nwalk.speed = 1").unwrap();
    let hash =
        |overrides: &[&str]| json(&[&["run", "magboots_room"], overrides].concat())["hash"].clone();
    let preset = preset.to_str().unwrap();
    assert_eq!(hash(&["--preset", preset]), hash(&["--set", "walk.speed=1"]));
    assert_ne!(hash(&["--preset", preset]), hash(&[]));
    assert_eq!(hash(&["--set", "walk.speed=2.5", "--preset", preset]), hash(&[]));
}

#[test]
fn explain_gives_every_cast_a_weight_or_a_reason() {
    let tree = json(&["explain", "magboots_corner", "--tick", "130"]);
    let steps = tree["steps"][0]["children"].as_array().unwrap();
    let casts = steps.iter().filter(|step| step["label"].as_str().unwrap().starts_with("Cast"));
    assert_eq!(casts.clone().count(), 64);
    assert!(
        casts
            .clone()
            .all(|cast| cast["values"]["weight"].is_number() != cast["values"]["why"].is_string())
    );
    let total: f64 = casts.filter_map(|cast| cast["values"]["weight"].as_f64()).sum();
    assert!((total - steps[64]["values"]["total weight"].as_f64().unwrap()).abs() < 1e-5);
}

#[test]
fn inspect_reports_a_file_before_clean_up() {
    let folder = tempfile::tempdir().unwrap();
    let level = folder.path().join("a.obj");
    std::fs::write(&level, "v 0 0 0\nv 2 0 0\nv 0 3 1\nf 1 2 3\nf 1 1 2\n").unwrap();
    let expected = json!({ "triangles": 2, "min": [0.0, 0.0, 0.0], "max": [2.0, 3.0, 1.0], "joints": 0, "clips": [], "warnings": [] });
    assert_eq!(json(&["inspect", level.to_str().unwrap()]), expected);
}

#[test]
fn the_flaws_that_the_samples_describe_appear_only_with_their_variant() {
    let passes = |arguments: &[&str]| {
        program(&[&["check"], arguments].concat()).output().unwrap().status.code()
    };
    assert_eq!(passes(&["slide_funnel", "ledge_guard", "magboots_corner"]), Some(0));
    assert_eq!(passes(&["slide_funnel", "--set", "slide.solver=two_walls"]), Some(1));
    assert_eq!(passes(&["ledge_guard", "--set", "ledge_guard.enabled=false"]), Some(1));
    assert_eq!(passes(&["magboots_corner", "--set", "magboots.estimator=enclosed"]), Some(1));
    for (sample, variant) in [
        ("rotation_sweep", "rotation_sweep.enabled=false"),
        ("rotation_sweep_gap", "rotation_sweep.counts=automatic"),
        ("thrusters", "thrusters.method=direction_test"),
        ("wall_feedback", "change.0.root_motion.min_rate=0.05"),
        ("zero_g_launch", "zero_g.auto_land=false"),
        ("zero_g_schemes", "zero_g.scheme=straight_shot"),
        ("magnet_basic", "force.strength=0"),
        ("magnet_wall", "wall.forward=0"),
        ("magnet_diagonal", "diagonal.centering=0"),
        ("magnet_swing", "swing.bottom_pull=1"),
        ("magnet_slide_wall", "force.strength=0"),
        ("magnet_slide_launch", "slide_launch.up=0"),
        ("magnet_safety_net", "safety_net.enabled=false"),
        ("magnet_priority", "priority.enabled=false"),
        ("magnet_jump_repel", "jump_repel.enabled=false"),
        ("companion_catch_up", "travel.boost_per_node=0"),
    ] {
        assert_eq!(
            (passes(&[sample]), passes(&[sample, "--set", variant])),
            (Some(0), Some(1)),
            "{sample}"
        );
    }
    let findings =
        json(&["run", "slide_funnel", "--set", "slide.solver=two_walls"])["findings"].clone();
    assert!(findings[0]["kind"] == "iteration_cap" && findings[0]["tick"].is_u64());
}

#[test]
fn the_seven_schemes_fly_seven_ways() {
    let params = json(&["params", "locomotion"]);
    let scheme =
        params.as_array().unwrap().iter().find(|param| param["key"] == "zero_g.scheme").unwrap();
    let hash = |choice: &serde_json::Value| {
        json(&["run", "zero_g_schemes", "--set", &format!("zero_g.scheme={choice}")])["hash"]
            .to_string()
    };
    let hashes: std::collections::BTreeSet<_> =
        scheme["choices"].as_array().unwrap().iter().map(hash).collect();
    assert_eq!((hashes.len(), &scheme["default"]), (7, &json!("six_dof")));
}

#[test]
fn bad_usage_exits_with_2_and_names_the_cause() {
    for (arguments, expected) in [
        (&["run", "magboot_room"][..], "did you mean `magboots_room`?"),
        (&["run", "gone.toml"], "gone.toml: cannot read the file"),
        (
            &["run", "magboots_room", "--set", "walk.sped=1"],
            "--set walk.sped=1: unknown key `walk.sped`; did you mean `walk.speed`?",
        ),
        (&["run", "magboots_room", "--csv", "no/such/folder.csv"], "cannot write"),
        (&["params", "locomoton"], "did you mean `locomotion`?"),
        (&["explain", "magboots_room", "--tick", "601"], "the last tick is 600"),
        (&["render", "magboots_room", "--out", "a.jpg"], "only .png, .gif and .mp4"),
        (&["render", "magboots_room", "--out", "a.png", "--size", "0x9"], "from 16 to 8192"),
        (&["render", "magboots_room", "--out", "a.png", "--step", "999"], "steps"),
    ] {
        let message = refusal(arguments);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_display_gets_a_sentence_that_points_to_the_commands() {
    let message = refusal(&[]);
    assert!(
        message.contains("no display")
            && message.contains("Every command works without one")
            && !message.contains("panicked")
    );
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    for arguments in [
        &["run", "magboots_room", "--set", "duration=60", "--csv", "-"][..],
        &["sweep", "turret_offset", "--vary", "seed=1:2:2"],
        &["explain", "magboots_room", "--tick", "9", "--json"],
        &["completions", "zsh"],
        &["schema"],
        &["--help"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = program(arguments).stdout(writer).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        // A sweep alone has progress to print.
        let is_quiet = message.is_empty() || arguments[0] == "sweep" && !message.contains("error");
        assert!(output.status.success() && is_quiet, "{arguments:?}: {message}");
    }
}

#[test]
fn completions_name_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = succeeded(program(&["completions", shell]).output().unwrap());
        assert!(script.contains("sensitivity") && script.contains("save-test"), "{shell}");
    }
}

#[test]
fn the_schema_accepts_every_sample_and_refuses_slips() {
    let schema = succeeded(program(&["schema"]).output().unwrap());
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:scene", serde_json::from_str(&schema).unwrap()).unwrap();
    let index = compiler.compile("urn:scene", &mut schemas).unwrap();
    let is_valid = |text: &str| schemas.validate(&toml::from_str(text).unwrap(), index).is_ok();
    for name in sample_names() {
        let path = project().join(format!("sample_scenes/{name}.toml"));
        assert!(is_valid(&std::fs::read_to_string(path).unwrap()), "{name}");
    }
    let head = "format = 1\nsystem = 'locomotion'\n";
    assert!(is_valid(head) && !is_valid("format = 2\nsystem = 'ik'"));
    for slip in [
        "params.walk.sped = 1",
        "params.walk.speed = 99",
        "setup.mode = 'fly'",
        "[[input]]",
        "setup.drone = []",
    ] {
        assert!(!is_valid(&format!("{head}{slip}")), "{slip}");
    }
}

#[test]
fn a_swarm_comes_out_the_same_on_any_number_of_threads() {
    let run = |threads| {
        let mut command = program(&["run", "drones_swarm", "--set", "duration=3"]);
        succeeded(command.env("RAYON_NUM_THREADS", threads).output().unwrap())
    };
    assert_eq!(run("1"), run("5"));
}

#[test]
fn the_course_cannot_be_finished_without_any_one_of_its_six_kinds() {
    assert!(program(&["check", "magnet_course"]).output().unwrap().status.success());
    for magnet in ["overhead", "swing", "wall", "diagonal", "slide wall", "slide launch"] {
        let moved_away = format!("setup.magnet.{magnet}.center=[100, 0, 0]");
        let output = program(&["check", "magnet_course", "--set", &moved_away]).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{magnet}");
    }
}

#[test]
fn a_goal_that_is_not_on_the_route_is_refused_with_the_node_count() {
    let message = refusal(&["run", "companion_events", "--set", "setup.goal=[1, 9]"]);
    assert!(
        message.contains("setup.goal") && message.contains("spline 1 has 3 nodes"),
        "{message}"
    );
}
