//! The add-on as a client: recording to a file, and the live link.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::{Game, assert_has, assert_near, text};
use crate::{program, succeeded};

/// Runs the game with `listen` as its other side, and leaves live.qrec.
fn listen(game: &Game, assignment: &str, arguments: &[&str]) {
    let file = game.file("live.qrec");
    let mut listener =
        program(&["listen", "--out", text(&file), "--port", "0", "--set", assignment]);
    let mut listener = listener.stdout(Stdio::piped()).spawn().unwrap();
    let mut printed = BufReader::new(listener.stdout.take().unwrap());
    let mut line = String::new();
    printed.read_line(&mut line).unwrap();
    let port = line.trim().trim_start_matches("Listening on port ").trim_end_matches('.');
    succeeded(game.plain().args(arguments).env("QUARTERSTEP_PORT", port).output().unwrap());
    assert!(listener.wait().unwrap().success());
}

#[test]
#[ignore = "needs Godot"]
fn it_records_the_frames_that_every_client_does() {
    let game = Game::of_script("agreement.gd", "");
    succeeded(game.plain().args(["--", text(&game.file("run.qrec"))]).output().unwrap());
    let take = game.columns("run.qrec");
    assert_eq!(take.texts("time").len(), 120);
    for tick in 0..120 {
        let i = tick as f64;
        assert_near(take.at("time", tick), i / 60.0, 1e-6);
        let expected = [
            ("position.x", 0.25 * i),
            ("position.y", 1.0),
            ("position.z", -0.125 * i),
            ("rope", 0.5 * i),
            ("speed", 5.0),
            ("velocity.x", 15.0),
            ("velocity.y", 0.0),
            ("velocity.z", -7.5),
        ];
        for (column, value) in expected {
            assert_eq!(take.at(&format!("player.{column}"), tick), value, "{column} on {tick}");
        }
        assert_eq!(take.texts("player.mode")[tick], if tick < 60 { "ground" } else { "swing" });
    }
    assert_eq!(take.ticks_with("drone.position.y"), Vec::from_iter(40..80));
    assert_eq!(take.at("drone.position.z", 50), 25.0);
    assert_eq!(take.ticks_with("log"), [30]);
    let steps = game.run("explain run.qrec --tick 30");
    for words in ["Find anchor", "distance", "jumped"] {
        assert_has(&steps, words);
    }
}

#[test]
#[ignore = "needs Godot"]
fn it_receives_a_slider_change() {
    let game = Game::of_script("tuned.gd", "");
    listen(&game, "walk.speed=7", &[]);
    let take = game.columns("live.qrec");
    assert_eq!(take.at("player.speed", 0), 5.0);
    assert_eq!(take.last("player.speed"), 7.0);
    assert_eq!(take.last("tune.walk.speed"), 7.0);
}

#[test]
#[ignore = "needs Godot"]
fn an_unchanged_game_shows_its_bodies_level_and_sliders_over_the_link() {
    let game = Game::platformer();
    listen(&game, "Lift.rise=0", &["--max-fps", "60", "--quit-after", "120"]);
    let take = game.columns("live.qrec");
    assert_eq!(take.texts("Player.contact").last().unwrap(), "floor");
    assert_near(take.last("Lift.position.y"), -2.1, 1e-5);
    assert_has(&game.run("params live.qrec"), "jump_speed = 6");
    let recording = quarterstep_sim::Document::open(&game.file("live.qrec")).unwrap();
    let take = quarterstep_sim::Take::simulate(recording.scene()).unwrap();
    assert_eq!(take.level().triangles().len(), 7 * 12);
}

#[test]
#[ignore = "needs Godot"]
fn threads_keep_their_own_actors_and_drops_are_counted() {
    let game = Game::of_script("crowded.gd", "");
    succeeded(game.plain().args(["--", text(&game.file("last.qrec"))]).output().unwrap());
    let take = game.columns("last.qrec");
    let frames = take.texts("time").len();
    assert!((60..=61).contains(&frames), "{frames}");
    for worker in 0..4 {
        for tick in 0..frames {
            let expected = 1000 * worker + 299 - frames + tick;
            assert_eq!(take.at(&format!("worker_{worker}.n19"), tick), expected as f64);
        }
    }
    // A line is 26 bytes, and a thread has 4 MiB in a frame.
    let lost = 200_000 - (4_usize << 20).div_ceil(26);
    assert_has(&game.run("run last.qrec"), &format!("{lost} of this frame's records"));
}
