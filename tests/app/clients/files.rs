//! What each client must do with a file, or in memory.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::game::{Game, Language, build, development_build};
use super::stream::{ACTOR, Frame, LINE, LOG, POINT, POP, PUSH, SECTION, STYLE, Stream, VALUE};
use super::table;
use crate::{program, succeeded};

fn output(arguments: &[&str]) -> String {
    succeeded(program(arguments).output().unwrap())
}

/// The first step of that label, at any depth.
fn step(file: &str, tick: usize, label: &str) -> Option<Value> {
    let explained = crate::json(&["explain", file, "--tick", &tick.to_string()]);
    let mut steps = explained["steps"].as_array().unwrap().clone();
    while let Some(step) = steps.pop() {
        if step["label"] == label {
            return Some(step);
        }
        steps.extend(step["children"].as_array().unwrap().iter().cloned());
    }
    None
}

pub fn the_script_opens_as_its_closed_form(language: Language) {
    let mut game = Game::start(language);
    game.obey(&["record a.qrec", "script", "close"]);
    let file = game.file("a.qrec");
    let take = table(&file);
    assert_eq!(take["tick"].len(), 120);
    for (tick, mode) in take["player.mode"].iter().enumerate() {
        let i = tick as f64;
        let number = |name: &str| take[name][tick].parse::<f64>().ok();
        let vector = |name: &str| ["x", "y", "z"].map(|axis| number(&format!("{name}.{axis}")));
        assert!((number("time").unwrap() - i / 60.0).abs() < 1e-6, "{tick}");
        assert_eq!(vector("player.position"), [0.25 * i, 1.0, -0.125 * i].map(Some));
        assert_eq!(vector("player.velocity"), [15.0, 0.0, -7.5].map(Some));
        assert_eq!(number("player.rope"), Some(0.5 * i));
        assert_eq!(number("player.speed"), Some(5.0));
        assert_eq!(mode, if tick < 60 { "ground" } else { "swing" });
        let drone =
            if (40..80).contains(&tick) { [0.0, 3.0, 0.5 * i].map(Some) } else { [None; 3] };
        assert_eq!(vector("drone.position"), drone, "{tick}");
    }
    assert_eq!(step(&file, 77, "Find anchor").unwrap()["values"]["distance"], 77.0);
    assert_eq!(step(&file, 30, "Log").unwrap()["summary"], "jumped");
    assert_eq!(step(&file, 31, "Log"), None);
    assert_eq!(step(&file, 80, "drone"), None);
    assert!(output(&["params", &file]).contains("walk.speed = 5"));

    let bytes = game.read("a.qrec");
    let line = Stream::whole(&bytes).frames[8].all(LINE).next().unwrap();
    assert_eq!([0, 4, 8, 12, 16, 20].map(|at| line.f32(at)), [2.0, 1.0, 0.0, 0.0, 5.0, 0.0]);
}

pub fn every_other_call_opens_in_unreals_axes(language: Language) {
    let mut game = Game::start(language);
    game.obey(&["record a.qrec", "everything", "close"]);
    assert_eq!(game.ask("dropped"), "0");
    let file = game.file("a.qrec");
    assert_eq!(table(&file)["hero.teleported"][2], "1");

    let values = &step(&file, 1, "hero").unwrap()["values"];
    assert_eq!(values["position"], json!([1.0, 3.0, 2.0]));
    assert_eq!(values["target"], json!([4.0, 6.0, 5.0]));
    let stage = step(&file, 1, "Look down").unwrap();
    assert_eq!(stage["summary"], "landed");
    assert_eq!(stage["values"], json!({"down": [0.0, -1.0, 0.0], "surface": "ice"}));
    let ground = &step(&file, 1, "Ground").unwrap()["values"];
    assert_eq!(ground["point"], json!([1.0, 0.0, 2.0]));
    assert_eq!(ground["normal"], json!([0.0, 1.0, 0.0]));
    assert_eq!(ground["surface"], "floor");
    let ceiling = &step(&file, 1, "Ceiling").unwrap()["values"];
    assert_eq!(ceiling["radius"], 0.25);
    assert_eq!(ceiling["point"], Value::Null);
    assert_eq!(step(&file, 1, "Warning").unwrap()["summary"], "low fuel");

    let sliders = output(&["params", &file]);
    for line in
        ["grip = 0.1  (0 to 0.7)", "More turns tighter.", "jumps = 2  (1 to 5)", "glide = true"]
    {
        assert!(sliders.contains(line), "{line} is not in {sliders}");
    }

    // No command prints a shape, so these are checked against the stream's page.
    let bytes = game.read("a.qrec");
    let stream = Stream::whole(&bytes);
    let frame = &stream.frames[1];
    let shapes: [(u8, &[f32]); 6] = [
        (19, &[0.0, 0.0, 1.0, 0.0]),
        (49, &[1.0, 2.0, 3.0]),
        (51, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]),
        (52, &[1.0, 2.0, 3.0, 4.0]),
        (53, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]),
        (54, &[1.0, 2.0, 3.0, 0.0, 0.0, 0.0, 1.0, 4.0, 5.0, 6.0]),
    ];
    for (tag, numbers) in shapes {
        let expected: Vec<u8> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
        assert_eq!(frame.all(tag).next().unwrap().body, expected, "tag {tag}");
    }
    assert_eq!(&frame.all(55).next().unwrap().body[12..], b"here");
    let mesh = frame.all(56).next().unwrap();
    assert_eq!([4, 20, 36, 40].map(|at| mesh.f32(at)), [2.0, 2.0, 2.0, -100.0]);
    assert_eq!(frame.all(STYLE).map(|style| style.body).collect::<Vec<_>>(), [[8, 0], [8, 1]]);
}

pub fn awkward_arguments_leave_a_sound_stream(language: Language) {
    let mut game = Game::start(language);
    game.obey(&["record a.qrec", "awkward", "close"]);
    let bytes = game.read("a.qrec");
    let stream = Stream::whole(&bytes);
    let frame = &stream.frames[1];
    assert_eq!(frame.seconds, 1.0);
    assert_eq!(frame.lost_records(), 3, "the broken mesh, and its two uses");
    assert_eq!(stream.name(frame.all(ACTOR).last().unwrap()), "é".repeat(127));
    assert_eq!(&frame.all(LOG).last().unwrap().body[1..], "é".repeat(2000).as_bytes());
    assert_eq!(stream.sliders.len(), 1);
    assert_eq!([9, 17, 25].map(|at| stream.sliders[0].f64(at)), [9.0, -2.0, 9.0]);
    assert!(output(&["run", &game.file("a.qrec")]).contains("1 finding"));
}

pub fn a_closed_client_does_nothing_and_opens_afresh(language: Language) {
    let mut game = Game::start(language);
    game.obey(&["script", "awkward", "flush", "close"]);
    assert_eq!(game.ask("save a.qrec"), "false");
    assert_eq!(game.ask("connect"), "false", "QUARTERSTEP_PORT is not a port");
    assert_eq!(game.ask("listening"), "false");
    assert_eq!(fs::read_dir(game.file("")).unwrap().count(), 0);

    game.obey(&["record a.qrec", "script", "close", "frames 5 1", "close"]);
    game.obey(&["record b.qrec", "frames 2 0", "close"]);
    assert_eq!(Stream::whole(&game.read("a.qrec")).frames.len(), 120);
    let bytes = game.read("b.qrec");
    let second = Stream::whole(&bytes);
    assert_eq!(second.counts(), [5, 6]);
    assert_eq!(second.texts, ["", "count", "walk.speed", "speed"]);

    // A second file takes over from the first, with the frame that is open.
    game.obey(&["rewind", "record c.qrec", "frames 3 0", "record dé.qrec", "frames 2 0", "close"]);
    assert_eq!(Stream::whole(&game.read("c.qrec")).counts(), [0, 1]);
    assert_eq!(Stream::whole(&game.read("dé.qrec")).counts(), [2, 3, 4]);
}

pub fn a_file_that_cannot_be_written_is_reported(language: Language) {
    let mut game = Game::start(language);
    assert_eq!(game.ask("record missing/a.qrec"), "false");
    game.obey(&["keep 1", "frames 2 0"]);
    assert_eq!(game.ask("save missing/a.qrec"), "false");
    if cfg!(target_os = "linux") {
        game.obey(&["record /dev/full", "frames 100 10"]);
        assert_eq!(game.ask("save /dev/full"), "false");
        assert_eq!(game.ask("close"), "false");
    }
}

/// It is 52 MB, which the usual buffer holds even if the disk takes none of it.
pub fn a_fast_game_drops_nothing(language: Language) {
    let mut game = Game::start(language);
    game.obey(&["record a.qrec", "frames 10000 200", "flush"]);
    assert_eq!(Stream::whole(&game.read("a.qrec")).counts(), (0..9999).collect::<Vec<_>>());
    assert_eq!(game.ask("dropped"), "0");
}

pub fn what_is_past_a_limit_is_counted(language: Language) {
    let mut game = Game::start(language);
    game.obey(&[
        "record a.qrec",
        "frames 1 700000",
        "frames 1 0",
        "names 70000",
        "frames 1 5",
        "close",
    ]);
    assert_eq!(game.ask("dropped"), "2");
    let bytes = game.read("a.qrec");
    let stream = Stream::whole(&bytes);
    let frames = &stream.frames;
    assert_ne!(frames[0].lost_records(), 0);
    assert_eq!(frames[0].all(LINE).count() + frames[0].lost_records() as usize, 700_000);

    assert_eq!(stream.texts.len(), 1 + 65536);
    assert_eq!(frames[1].all(VALUE).count() + frames[1].lost_records() as usize, 70_000);
    for value in frames[1].all(VALUE) {
        assert_eq!(stream.name(value), format!("n{}", value.f32(4)));
    }
    assert_eq!(frames[2].count(), 2, "the names that it has still work");
    assert_eq!(frames[2].lost_records(), 0);
}

/// Checks that each point is under its own thread's actor and colour, and gives how many are in
/// each stage.
fn points_by_stage(stream: &Stream, frame: &Frame) -> Vec<usize> {
    let mut stages = Vec::new();
    for section in frame.records.split(|record| record.tag == SECTION) {
        let mut actor = "";
        let mut colour = 0;
        let mut points = 0;
        for &record in section {
            match record.tag {
                ACTOR => actor = stream.name(record),
                STYLE => colour = record.body[0],
                PUSH => points = 0,
                POP => stages.push(points),
                POINT => {
                    assert_eq!(actor, format!("worker{}", record.f32(0)));
                    assert_eq!(f32::from(colour), record.f32(0) + 1.0);
                    points += 1;
                }
                _ => {}
            }
        }
    }
    stages
}

/// There are more threads in all than there are lanes.
pub fn threads_keep_their_own_actors_colours_and_stages(language: Language) {
    let mut game = Game::start(language);
    game.obey(&["record a.qrec", "threads 50", "close"]);
    assert_eq!(game.ask("dropped"), "0");
    let bytes = game.read("a.qrec");
    let stream = Stream::whole(&bytes);
    assert_eq!(stream.frames.len(), 50);
    for frame in &stream.frames {
        assert_eq!(points_by_stage(&stream, frame), [500; 8]);
    }
}

pub fn threads_may_race_with_frames_and_closing(language: Language) {
    let mut game = Game::start(language);
    game.obey(&["keep 1", "storm a.qrec", "close"]);
    let bytes = game.read("a.qrec");
    let stream = Stream::whole(&bytes);
    assert_eq!(stream.frames.len(), 25);
    for frame in &stream.frames {
        assert!(points_by_stage(&stream, frame).iter().all(|&points| points <= 500));
    }
}

pub fn only_the_last_seconds_are_kept(language: Language) {
    let mut game = Game::start(language);
    let saved = |game: &mut Game| {
        game.obey(&["save a.qrec"]);
        Stream::whole(&game.read("a.qrec")).counts()
    };
    // Two seconds of finished frames, from end to end, and the open one.
    game.obey(&["keep 2", "actor runner", "frames 1000 3"]);
    assert_eq!(saved(&mut game), (878..1000).collect::<Vec<_>>());
    assert_eq!(table(&game.file("a.qrec"))["runner.count"][0], "878");

    // Saving changes nothing, and a clock that starts again takes no time.
    game.obey(&["rewind", "frames 61 3"]);
    assert_eq!(saved(&mut game), (938..1000).chain(0..61).collect::<Vec<_>>());

    // A small buffer keeps less.
    game.obey(&["close", "rewind", "buffer 10000", "keep 2", "frames 1000 10"]);
    let counts = saved(&mut game);
    assert!((30..36).contains(&counts.len()), "{counts:?}");
    assert_eq!(counts, (counts[0]..1000).collect::<Vec<_>>());
    assert_eq!(game.ask("dropped"), "0");
}

/// As C and Rust store text, or as C# does.
fn mentions(built: &Path, text: &str) -> bool {
    let bytes = fs::read(built).unwrap();
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [text.as_bytes(), &wide].iter().any(|text| bytes.windows(text.len()).any(|part| part == *text))
}

pub fn a_shipping_build_has_nothing(language: Language) {
    let built = build(language, true);
    let mut game = Game::run(&built, "none");
    game.ask("record a.qrec");
    game.obey(&["script", "everything", "close"]);
    assert_eq!(game.ask("sliders"), "5 2 true");
    assert_eq!(game.ask("listening"), "false");
    assert_eq!(fs::read_dir(game.file("")).unwrap().count(), 0);
    for text in ["QUARTERSTEP_PORT", "Find anchor", "Look down"] {
        assert!(mentions(development_build(language), text), "{text} cannot be found");
        assert!(!mentions(&built, text), "{text} is shipped");
    }
}
