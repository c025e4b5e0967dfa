//! Recordings in the window, and the live link with a socket for a game.

#[path = "../../../crates/sim/tests/recordings/writer.rs"]
mod writer;

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use eframe::egui::{Key, Modifiers, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use quarterstep_sim::Document;

use super::Window;
use crate::model::Command;
use crate::model::lab::Page;
use writer::Writer;

const PATIENCE: Duration = Duration::from_secs(60);

struct Game {
    socket: TcpStream,
    writer: Writer,
    speed: f64,
    x: f64,
}

impl Game {
    fn connect(window: &Window) -> Self {
        let port = window.0.state().live.as_ref().unwrap().listener().port();
        let socket = TcpStream::connect(("127.0.0.1", port)).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        Self { socket, writer: Writer::new(), speed: 5.0, x: 0.0 }
    }

    fn declare(&mut self) {
        self.writer.slider("run.pace", 0, [5.0, 0.0, 10.0]);
    }

    /// Plays on to this tick, and waits for the window to have it.
    fn play_to(&mut self, tick: usize, window: &mut Window) {
        for frame in self.writer.ends.len()..=tick {
            self.x += self.speed / 60.0;
            self.writer.actor("player", [self.x, 0.0, 0.0]);
            self.writer.end_frame(frame as f64 / 60.0);
        }
        self.socket.write_all(&std::mem::take(&mut self.writer.bytes)).unwrap();
        window.settle_until(|window| {
            window.session().is_arriving() && window.session().take().ticks() == tick
        });
    }

    fn take_up_slider(&mut self) {
        let mut record = [0; 18];
        self.socket.read_exact(&mut record).unwrap();
        assert_eq!(&record[10..], b"run.pace");
        self.speed = f64::from_le_bytes(record[2..10].try_into().unwrap());
        self.writer.tuned("run.pace", self.speed);
    }
}

impl Window {
    pub(super) fn settle_until(&mut self, is_so: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_so(self) {
            assert!(start.elapsed() < PATIENCE, "it never happened");
            self.settle();
        }
        self.settle();
    }

    fn listen(&mut self) {
        self.0.state_mut().listen_on(0).unwrap();
        self.settle();
    }
}

#[test]
fn a_running_game_is_followed_scrubbed_and_tuned_and_its_next_run_gets_the_same_values() {
    let mut window = Window::open("ledge_guard", Some(0));
    window.listen();
    window.0.get_by_label("Waiting for a game");
    let mut game = Game::connect(&window);
    game.declare();
    game.play_to(30, &mut window);
    assert_eq!(
        (window.session().tick(), window.session().take().level().triangles().len()),
        (30, 0)
    );

    // It is recorded while the playhead stays behind.
    window.press(Modifiers::NONE, Key::ArrowLeft);
    game.play_to(60, &mut window);
    assert_eq!(window.session().tick(), 29);
    window.click("Go live");
    assert_eq!(window.session().tick(), 60);

    window.click_at(window.on_slider("Pace", 0.8));
    let tuned = window.number("run.pace");
    game.take_up_slider();
    assert!(tuned > 7.0 && game.speed == tuned, "{tuned} against {}", game.speed);
    game.play_to(90, &mut window);
    window.0.get_by_label_contains("run.pace = ").click();
    window.settle();
    assert_eq!(window.session().tick(), 61);

    // The next run declares its slider only later.
    drop(game);
    window.settle_until(|window| !window.session().is_arriving());
    assert_eq!(window.session().take().ticks(), 90);
    let mut game = Game::connect(&window);
    game.play_to(10, &mut window);
    game.declare();
    game.play_to(20, &mut window);
    game.take_up_slider();
    assert_eq!(game.speed, tuned);
    window.settle_until(|window| window.session().scene().value("run.pace") == tuned);
    let (ghost, earlier) = window.session().ghosts.visible().next().unwrap();
    assert_eq!((&*ghost.variant.name, earlier.ticks()), ("Last run", 90));

    // Both runs are on disk, and the scene is saved with the second.
    drop(game);
    let path = window.1.path().join("kept.toml");
    window.0.state_mut().session.document.save_as(&path).unwrap();
    let kept = Document::open(&path).unwrap();
    assert_eq!((kept.scene().ticks(), kept.scene().value("run.pace").as_f64()), (20, Some(tuned)));
    assert_eq!(window.1.path().join("recordings").read_dir().unwrap().count(), 2);
}

#[test]
fn a_game_that_connects_is_shown_on_the_level_that_the_user_has_open() {
    let folder = tempfile::tempdir().unwrap();
    let level = folder.path().join("yard.obj");
    std::fs::write(&level, "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n").unwrap();
    let mut window = Window::open(&level, Some(0));
    window.listen();
    Game::connect(&window).play_to(10, &mut window);
    assert_eq!(window.session().take().level().triangles().len(), 2);
    window.0.get_by_label("No findings");
}

#[test]
fn a_recording_says_what_it_cannot_do_and_is_read_again_when_its_game_has_rewritten_it() {
    let recording = |frames: u32| {
        let mut writer = Writer::new();
        writer.slider("run.pace", 0, [5.0, 0.0, 10.0]);
        for frame in 0..frames {
            writer.actor("player", [f64::from(frame * frames) * 1e-3, 0.0, 0.0]);
            writer.end_frame(f64::from(frame) / 60.0);
        }
        writer.bytes
    };
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.qrec");
    std::fs::write(&file, recording(20)).unwrap();
    let mut window = Window::open(&file, Some(5));
    assert!(window.0.get_by_role_and_label(Role::Slider, "Pace").accesskit_node().is_disabled());
    assert!(window.0.query_by_label("Code").is_none());
    window.click("Partly checked");
    window.0.get_by_label_contains("there is no level");
    window.run(Command::ShowLab(Page::Hunt));
    window.settle();
    window.0.get_by_label_contains("a recording cannot be run again");

    std::fs::write(&file, recording(30)).unwrap();
    window.settle_until(|window| window.session().take().ticks() == 29);
    assert_eq!(window.session().ghosts.visible().next().unwrap().1.ticks(), 19);
}
