//! What each client must do over the live link.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::Stdio;
use std::thread;

use super::game::{Game, Language, wait_until};
use super::stream::{ACTOR, App, Frame, NUMBER, Stream, listener, set_record};
use super::table;
use crate::program;

pub fn listen_moves_a_slider(language: Language) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("live.qrec");
    let file = file.to_str().unwrap();
    let mut listen = program(&["listen", "--out", file, "--port", "0", "--set", "walk.speed=7"]);
    let mut listen = listen.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(listen.stdout.take().unwrap()).lines();
    let first = lines.next().unwrap().unwrap();
    let port = first.trim_matches(|character: char| !character.is_ascii_digit());

    let mut game = Game::start_on(language, port);
    game.obey(&["connect", "actor player"]);
    game.play_until("sliders", "7 2 true");
    game.obey(&["frames 3 0", "close"]);
    assert!(listen.wait().unwrap().success());

    let speeds = &table(file)["player.speed"];
    let before = speeds.len() - 4;
    assert_ne!(before, 0);
    assert_eq!(*speeds, [vec!["5"; before], vec!["7"; 4]].concat());
}

pub fn the_link_and_the_file_carry_the_same_frames(language: Language) {
    let (listener, port) = listener();
    let mut game = Game::start_on(language, port);
    let app = thread::spawn(move || App::accept(&listener).read_all());
    game.obey(&["record a.qrec", "connect", "script", "close"]);
    std::fs::write(game.file("b.qrec"), app.join().unwrap()).unwrap();
    assert_eq!(Stream::whole(&game.read("b.qrec")).frames.len(), 120);
    assert_eq!(table(&game.file("a.qrec")), table(&game.file("b.qrec")));
}

pub fn a_value_waits_for_the_next_frame_and_stays_in_range(language: Language) {
    let (listener, port) = listener();
    let mut game = Game::start_on(language, port);
    game.obey(&["connect", "frames 1 0"]);
    assert_eq!(game.ask("sliders"), "5 2 true");
    let mut app = App::accept(&listener);
    app.read_until(|stream| stream.sliders.len() == 3);

    // Records that mean nothing to it come first, and then a SET a byte at a time.
    app.send(&[200, 255, 0, 0, 1, 0]);
    app.send(&[128; 1 << 16]);
    app.send(&[128, 3, 1, 2, 3]);
    app.set("unknown", 1.0);
    for byte in set_record("walk.speed", 99.0) {
        app.send(&[byte]);
        thread::sleep(std::time::Duration::from_millis(3));
    }
    app.set("walk.speed", f64::NAN);
    app.set("jumps", 3.6);
    app.set("glide", 0.0);
    thread::sleep(std::time::Duration::from_millis(100));
    assert_eq!(game.ask("sliders"), "5 2 true");

    game.play_until("sliders", "10 4 false");
    game.obey(&["frames 2 0", "close"]);
    assert_eq!(game.ask("sliders"), "5 2 true");
    let received = app.read_all();
    let frames = Stream::whole(&received).frames;
    assert_eq!(frames.iter().flat_map(Frame::tuned).collect::<Vec<_>>(), [10.0, 4.0, 0.0]);
    let marked = frames.iter().position(|frame| frame.tuned().contains(&10.0));
    assert_eq!(marked, frames.iter().position(|frame| frame.speed() == 10.0));
}

pub fn the_app_may_come_late_and_go_and_come_back(language: Language) {
    // A connected socket holds the port for us, while nothing listens on it.
    let (first, port) = listener();
    let _holder = std::net::TcpStream::connect(("127.0.0.1", port)).unwrap();
    let _held = first.accept().unwrap();
    drop(first);

    let mut game = Game::start_on(language, port);
    game.obey(&["connect", "actor runner"]);
    game.play_until("listening", "false");

    let late = TcpListener::bind(("127.0.0.1", port)).unwrap();
    let mut app = App::accept(&late);
    app.read_until(|stream| stream.sliders.len() == 1);
    app.set("walk.speed", 7.0);
    game.play_until("sliders", "7 2 true");

    // It goes with frames unread, as if it were killed.
    game.obey(&["frames 10 10"]);
    drop(late);
    drop(app);
    game.play_until("listening", "false");
    assert_eq!(game.ask("sliders"), "7 2 true");

    let again = TcpListener::bind(("127.0.0.1", port)).unwrap();
    let app = App::accept(&again);
    game.play_until("listening", "true");
    game.obey(&["close"]);
    let received = app.read_all();
    let stream = Stream::whole(&received);
    assert_eq!(stream.name(stream.sliders[0]), "walk.speed");
    assert_eq!(stream.frames[0].tuned(), [7.0]);
    assert_eq!(stream.name(stream.frames[0].all(ACTOR).next().unwrap()), "runner");
}

pub fn an_app_that_stalls_costs_only_counted_frames(language: Language) {
    let (listener, port) = listener();
    let mut game = Game::start_on(language, port);
    game.obey(&["record all.qrec", "buffer 65536", "connect", "frames 1 0"]);
    let mut app = App::accept(&listener);
    app.set("walk.speed", 7.0);
    game.play_until("sliders", "7 2 true");

    // It is more than the system's own buffers hold, and nothing reads it yet.
    game.obey(&["frames 4000 200"]);
    let app = thread::spawn(move || app.read_all());
    game.obey(&["close"]);
    let dropped: u32 = game.ask("dropped").parse().unwrap();
    assert!(dropped > 1000, "{dropped}");

    let recorded = game.read("all.qrec");
    let played = Stream::whole(&recorded).counts();
    assert_eq!(played, (0..played.len() as u32).collect::<Vec<_>>(), "the file is not held up");

    let received = app.join().unwrap();
    let mut next = 0;
    let mut counted = 0;
    for frame in Stream::whole(&received).frames {
        next += frame.lost_frames();
        counted += frame.lost_frames();
        assert_eq!(frame.seconds, f64::from(next) / 60.0);
        next += 1;
        if frame.all(NUMBER).count() == 0 {
            assert_eq!(frame.lost_records(), 202, "only the last is left empty");
            counted += 1;
        } else if frame.lost_frames() > 0 {
            assert_eq!(frame.tuned(), [7.0]);
        }
    }
    assert_eq!(next as usize, played.len());
    assert_eq!(counted, dropped);
}

pub fn closing_gives_up_on_an_app_that_never_reads(language: Language) {
    let (_listener, port) = listener();
    let mut game = Game::start_on(language, port);
    game.obey(&["connect", "frames 4000 200", "close"]);
    game.quit();
}

pub fn a_killed_game_has_sent_its_finished_frames(language: Language) {
    let (listener, port) = listener();
    let mut game = Game::start_on(language, port);
    game.obey(&["record a.qrec", "connect", "frames 10 1"]);
    App::accept(&listener).read_until(|stream| stream.frames.len() == 9);
    wait_until("the file", || Stream::so_far(&game.read("a.qrec")).frames.len() == 9);
    game.kill();
    assert_eq!(table(&game.file("a.qrec"))["count"].len(), 9);
}

pub fn the_kept_seconds_know_a_slider_that_moved_before_them(language: Language) {
    let (listener, port) = listener();
    let mut game = Game::start_on(language, port);
    game.obey(&["keep 1", "connect", "frames 1 0"]);
    let mut app = App::accept(&listener);
    app.set("walk.speed", 7.0);
    game.play_until("sliders", "7 2 true");
    game.obey(&["frames 200 0", "save kept.qrec"]);
    assert_eq!(Stream::whole(&game.read("kept.qrec")).frames[0].tuned(), [7.0]);
}
