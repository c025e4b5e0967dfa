//! Drives the real window's widgets, with no GPU.

mod author;
mod code;
mod controls;
mod files;
mod game;
mod keeping;
mod lab;
mod live;
mod materials;
mod own_system;
mod present;
mod pull;
mod rigs;
mod steps;
mod viewport;
mod waiting;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, Role, vec2};
use egui_kittest::kittest::Queryable;
use quarterstep_sim::explain::Shape;
use quarterstep_sim::{Document, Take};

use super::MainWindow;
use crate::home::Home;
use crate::model::{Command, Session};
use crate::{samples, test_systems};

/// With the folder that it keeps its settings in.
struct Window(egui_kittest::Harness<'static, MainWindow>, Arc<tempfile::TempDir>);

impl Window {
    /// Paused at `tick`, or playing. Each frame is a tenth of a second.
    fn open(scene: impl AsRef<Path>, tick: Option<usize>) -> Self {
        Self::at_home(scene, tick, Arc::new(tempfile::tempdir().unwrap()))
    }

    fn at_home(scene: impl AsRef<Path>, tick: Option<usize>, home: Arc<tempfile::TempDir>) -> Self {
        let document = samples::open_file_or_sample(scene.as_ref(), &Default::default()).unwrap();
        let session = Session::open(document, tick, Arc::new(|| ())).unwrap();
        let builder = egui_kittest::Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.1);
        let own = Home::at(home.path().into());
        let mut window = Self(
            builder.build_eframe(|creation| MainWindow::new(&creation.egui_ctx, session, own)),
            home,
        );
        window.0.state_mut().gamepad = Box::new(controls::FakePad::default());
        window.settle();
        window
    }

    /// Four seconds of one of [`test_systems`] on a floor, with `more` lines in its scene.
    fn of_own_system(system: &str, more: &str, tick: usize) -> Self {
        let home = Arc::new(tempfile::tempdir().unwrap());
        let path = home.path().join("own.toml");
        std::fs::write(&path, test_systems::scene_text(system, more)).unwrap();
        Self::at_home(path, Some(tick), home)
    }

    fn session(&self) -> &Session {
        &self.0.state().session
    }

    fn number(&self, key: &str) -> f64 {
        self.session().scene().value(key).as_f64().unwrap()
    }

    fn step_label(&self) -> Option<&str> {
        self.session().step().map(|step| self.session().explanation().steps[step].label.as_str())
    }

    /// Runs the queued input, and waits for whatever it set going on other threads.
    fn settle(&mut self) {
        self.0.step();
        let is_busy = |window: &MainWindow| {
            window.opening.is_some()
                || window.importing.as_ref().is_some_and(|it| it.is_busy())
                || window.replays.is_busy()
                || window.exporter.is_busy()
        };
        while is_busy(self.0.state()) {
            std::thread::yield_now();
            self.0.step();
        }
        self.0.state_mut().session.wait_for_take().unwrap();
        self.0.run_steps(2);
    }

    /// Carries out a command, and waits for nothing.
    fn run(&mut self, command: Command) {
        let ctx = self.0.ctx.clone();
        self.0.state_mut().run(&ctx, vec![command]);
    }

    fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.settle();
    }

    fn menu(&mut self, menu: &str, item: &str) {
        self.click(menu);
        self.0.get_all_by_label_contains(item).last().unwrap().click();
        self.settle();
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn button(&mut self, pos: Pos2, pressed: bool) {
        self.move_to(pos);
        self.0.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
        self.settle();
    }

    fn move_to(&mut self, pos: Pos2) {
        self.0.hover_at(pos);
        self.settle();
    }

    fn click_at(&mut self, pos: Pos2) {
        self.button(pos, true);
        self.button(pos, false);
    }

    fn on_slider(&self, name: &str, share: f32) -> Pos2 {
        self.0.get_by_role_and_label(Role::Slider, name).rect().lerp_inside(vec2(share, 0.5))
    }

    fn on_screen(&self, point: glam::Vec3) -> Pos2 {
        self.0.state().layout.viewport.on_screen(point).unwrap()
    }

    fn drop_file(&mut self, path: PathBuf) {
        #[derive(Debug)]
        struct Dropped(PathBuf);
        impl egui::DroppedFile for Dropped {
            fn path(&self) -> &Path {
                &self.0
            }
            fn bytes(&self) -> Result<Vec<u8>, String> {
                std::fs::read(&self.0).map_err(|error| error.to_string())
            }
        }
        self.0.input_mut().dropped_files.push(Arc::new(Dropped(path)));
        self.settle();
    }
}

fn welcome_text() -> &'static str {
    samples::all().iter().find(|sample| sample.name == samples::WELCOME).unwrap().text
}

#[test]
fn it_starts_playing_and_the_transport_moves_the_playhead() {
    let mut window = Window::open(samples::WELCOME, None);
    let before = window.session().tick();
    window.0.run_steps(10);
    assert_eq!(window.session().tick(), before + 60);

    window.click("Play or pause");
    let paused = window.session().tick();
    window.0.run_steps(10);
    assert_eq!(window.session().tick(), paused);
    for (button, tick) in
        [("Next tick", paused + 1), ("Last tick", 600), ("Previous tick", 599), ("First tick", 0)]
    {
        window.click(button);
        assert_eq!(window.session().tick(), tick, "{button}");
    }
    window.press(Modifiers::SHIFT, Key::ArrowRight);
    assert_eq!(window.session().tick(), 10);
}

#[test]
fn speed_and_loop_govern_playback() {
    let mut window = Window::open(samples::WELCOME, Some(0));
    for (speed, ticks_in_a_second) in [("0.05×", 3), ("8×", 480)] {
        window.click("Playback speed");
        window.click(speed);
        window.press(Modifiers::NONE, Key::Space);
        let before = window.session().tick();
        window.0.run_steps(10);
        assert_eq!((window.session().tick() + 601 - before) % 601, ticks_in_a_second);
        window.click("First tick");
    }
    window.click("Loop");
    window.click("Play or pause");
    window.0.run_steps(20);
    assert_eq!((window.session().tick(), window.session().transport.playing), (600, false));
}

#[test]
fn dragging_on_the_timeline_scrubs() {
    let mut window = Window::open(samples::WELCOME, None);
    let track = window.0.get_by_label("Timeline").rect();
    window.button(track.lerp_inside(vec2(0.25, 0.1)), true);
    assert_eq!((window.session().tick(), window.session().transport.playing), (150, false));
    window.move_to(track.lerp_inside(vec2(0.75, 0.9)));
    assert_eq!(window.session().tick(), 450);
}

#[test]
fn stepping_goes_through_a_tick_and_on_into_the_next() {
    let mut window = Window::open(samples::WELCOME, Some(125));
    let steps = window.session().explanation().steps.len();
    window.click("Next step");
    assert_eq!(window.step_label(), Some("Find up"));
    (0..steps).for_each(|_| window.press(Modifiers::NONE, Key::ArrowDown));
    assert_eq!((window.session().tick(), window.session().step()), (126, Some(0)));
    window.click("Previous step");
    assert_eq!((window.session().tick(), window.session().step()), (125, Some(steps - 1)));

    while window.step_label() != Some("Camera") {
        window.press(Modifiers::NONE, Key::ArrowUp);
    }
    window.click("Slide 1");
    assert_eq!(window.step_label(), Some("Slide 1"));
    assert!(window.0.query_by_label("allowed").is_some());
    window.press(Modifiers::NONE, Key::Escape);
    assert_eq!(window.step_label(), None);
}

#[test]
fn clicking_a_shape_selects_its_step_unless_its_layer_is_hidden() {
    let mut window = Window::open("magboots_corner", Some(130));
    let hits = window.session().explanation().marks.iter().filter(|mark| mark.layer == "normals");
    let mut hits = hits.filter_map(|mark| {
        if let Shape::Point(at) = mark.shape { Some((at, mark.step)) } else { None }
    });
    let (at, step) = hits.next_back().unwrap();
    window.click_at(window.on_screen(at));
    assert_eq!(window.session().step(), step);
    let label = window.step_label().unwrap().to_owned();
    assert!(label.starts_with("Cast") && window.0.query_by_label(&label).is_some());

    window.press(Modifiers::NONE, Key::Escape);
    window.click("Normals by weight");
    window.click_at(window.on_screen(at));
    assert_ne!(window.session().step(), step);
}

#[test]
fn a_held_slider_resimulates_keeps_the_playhead_and_is_one_undo_step() {
    let mut window = Window::open(samples::WELCOME, Some(200));
    let mut hashes = vec![window.session().take().hash()];
    window.button(window.on_slider("Walk speed", 0.3), true);
    for share in [0.4, 0.5, 0.6] {
        window.move_to(window.on_slider("Walk speed", share));
        assert!(
            !hashes.contains(&window.session().take().hash()) && window.session().tick() == 200
        );
        hashes.push(window.session().take().hash());
    }
    window.button(window.on_slider("Walk speed", 0.6), false);
    assert!((window.number("walk.speed") - 12.0).abs() < 1.0);
    window.click_at(window.on_slider("Walk speed", 0.9));

    window.menu("Edit", "Undo");
    assert_eq!(window.session().take().hash(), hashes[3]);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(
        (window.session().take().hash(), window.session().document.text()),
        (hashes[0], welcome_text())
    );
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(window.session().take().hash(), hashes[3]);
}

#[test]
fn a_change_from_the_playhead_leaves_the_past_alone() {
    let mut window = Window::open(samples::WELCOME, Some(200));
    let before = window.session().take().clone();
    window.click("Change from the playhead on");
    window.button(window.on_slider("Walk speed", 0.3), true);
    window.button(window.on_slider("Walk speed", 0.5), false);
    let after = window.session().take();
    assert_eq!(window.session().scene().entries_by_tick("change"), [(200, 0)]);
    assert!(before.replay(200) == after.replay(200) && before.replay(201) != after.replay(201));
}

#[test]
fn saving_changes_one_line_of_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) =
        (folder.path().join("mine.toml"), format!("# My notes.\n{}", welcome_text()));
    std::fs::write(&path, &text).unwrap();
    let mut window = Window::open(&path, Some(0));
    window.click_at(window.on_slider("Walk speed", 0.5));
    assert!(window.0.query_by_label("mine.toml (edited)").is_some());
    window.press(Modifiers::COMMAND, Key::S);

    let speed = format!("walk.speed = {:?}", window.number("walk.speed"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), text.replace("walk.speed = 2.5", &speed));
    assert!(!speed.ends_with("2.5") && window.0.query_by_label("mine.toml").is_some());
    assert_eq!(
        Take::simulate(Document::open(&path).unwrap().scene()).unwrap().hash(),
        window.session().take().hash()
    );
}

#[test]
fn a_bad_file_is_explained_and_leaves_the_open_scene_alone() {
    let folder = tempfile::tempdir().unwrap();
    let [bad, level] = ["bad.toml", "floor.obj"].map(|name| folder.path().join(name));
    std::fs::write(&bad, welcome_text().replace("walk.speed =", "walk.sped =")).unwrap();
    std::fs::write(&level, "v -9 0 9\nv 9 0 9\nv 0 0 -9\nf 1 2 3\n").unwrap();
    let mut window = Window::open(samples::WELCOME, Some(77));
    window.drop_file(bad);
    assert!(window.0.query_by_label_contains("did you mean `speed`?").is_some());
    window.click("Close");
    assert_eq!((window.session().document.text(), window.session().tick()), (welcome_text(), 77));
    window.drop_file(level);
    assert_eq!(window.session().scene().title(), "floor.obj");
}

#[test]
fn leaving_an_edited_scene_asks_first() {
    let mut window = Window::open(samples::WELCOME, Some(0));
    window.click_at(window.on_slider("Walk speed", 0.5));
    for (answer, name) in [("Cancel", samples::WELCOME), ("Discard", "magboots_corner")] {
        window.click("Magboots: shaking at corners");
        window.click(answer);
        assert_eq!(window.session().scene().name(), name);
    }
}

#[test]
fn driving_records_from_the_playhead_on() {
    let mut window = Window::open(samples::WELCOME, Some(60));
    let before = window.session().take().clone();
    window.click("Drive");
    window.0.key_down(Key::A);
    window.0.run_steps(5);
    window.0.key_up(Key::A);
    window.0.event(Event::MouseMoved(vec2(60.0, 0.0)));
    window.0.run_steps(3);
    let (tick, live) = (window.session().tick(), window.session().take().clone());
    window.press(Modifiers::NONE, Key::Escape);

    let saved = window.session().take();
    assert!(!window.session().is_driving() && window.session().is_current());
    assert!(saved.replay(60) == before.replay(60) && saved.replay(tick) == live.replay(tick));
    let change = |name| saved.column(name).unwrap().at(tick) - saved.column(name).unwrap().at(60);
    assert!(change("feet.x") < -1.0 && change("forward.x") > 0.2);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.session().take().hash(), before.hash());
}

#[test]
fn a_tap_between_two_ticks_still_launches() {
    let mut window = Window::open(samples::WELCOME, Some(10));
    window.click("Playback speed");
    window.click("0.05×");
    window.click("Drive");
    window.0.key_press(Key::F);
    window.0.run_steps(12);
    let footing = window.session().take().channel("footing").unwrap();
    assert_eq!(footing.state_at(window.session().tick()), Some("launching"));
}

#[test]
fn the_viewport_can_look_through_the_game_camera() {
    let mut window = Window::open(samples::WELCOME, Some(250));
    let shot = window.session().explanation().shot.unwrap();
    let (ahead, middle) = (
        shot.position + shot.rotation * glam::Vec3::NEG_Z,
        window.0.get_by_label("Viewport").rect().center(),
    );
    assert!(window.on_screen(ahead).distance(middle) > 20.0);
    window.click("Game camera");
    assert!(window.on_screen(ahead).distance(middle) < 0.1);
}

#[test]
fn start_from_here_makes_the_playhead_tick_zero() {
    let mut window = Window::open(samples::WELCOME, Some(200));
    let next = window.session().take().replay(201);
    window.click("Start from here");
    assert_eq!((window.session().tick(), window.session().last_tick()), (0, 400));
    assert_eq!(window.session().take().replay(1), next);
}

#[test]
fn a_handle_follows_the_pointer_and_pieces_come_and_go() {
    let mut window = Window::open("moving_bodies", Some(0));
    window.click("Scene");
    let (from, to) = (glam::vec3(-2.8, 0.0, 0.6), glam::vec3(-2.0, 0.0, 2.5));
    window.button(window.on_screen(from), true);
    window.move_to(window.on_screen(from.midpoint(to)));
    window.button(window.on_screen(to), false);
    let position =
        ["x", "y", "z"].map(|axis| window.number(&format!("setup.position.{axis}")) as f32);
    assert!(glam::Vec3::from(position).distance(to) < 0.01, "{position:?}");
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(!window.session().document.is_dirty());

    let triangles = |window: &Window| window.session().take().level().triangles().len();
    let before = triangles(&window);
    window.menu("Add…", "Room");
    assert_eq!(triangles(&window), before + 12);
    window.click("Delete");
    assert!(triangles(&window) == before && !window.session().document.is_dirty());
}

#[test]
fn a_paused_window_asks_for_no_more_frames() {
    let mut window = Window::open(samples::WELCOME, Some(100));
    assert!(window.0.try_run().is_ok());
    window.click("Play or pause");
    assert!(window.0.try_run().is_err());
}

#[test]
fn the_depth_buffer_turns_its_pages_and_marks_the_ray_of_a_pixel() {
    let mut window = Window::open("assist_deliberate_crash", Some(100));
    window.0.get_by_role_and_label(Role::Tab, "grown").click();
    window.settle();
    assert_eq!(window.step_label(), Some("Grown depth"));

    window.move_to(window.0.get_by_label("Map").rect().lerp_inside(vec2(0.98, 0.5)));
    let (from, to) = window.0.state().layout.viewport.marked_ray().unwrap();
    // It ends on the wall to the ship's right, and its length is what the readout gives.
    let level = window.session().take().level();
    let [short, long] = [0.99, 1.01].map(|share| level.hides(from, from.lerp(to, share), 0.0));
    assert!(!short && long && to.x > from.x);
    let distance = (from.distance(to) * 100.0).round() / 100.0;
    window.0.get_by_label_contains(&format!("distance {distance} m"));
    window.move_to(Pos2::ZERO);
    assert_eq!(window.0.state().layout.viewport.marked_ray(), None);
}

#[test]
fn a_click_picks_a_drone_and_then_one_of_its_directions() {
    let mut window = Window::open("drones_obstacles", Some(70));
    // The goal is in the middle of the map, and the boulder is in its way.
    window.click_at(window.0.get_by_label("Map").rect().center());
    let explanation = window.session().explanation();
    assert!(
        explanation.steps[window.session().step().unwrap()].summary.ends_with("from the level")
    );

    window.press(Modifiers::SHIFT, Key::F);
    let (hash, third) =
        (window.session().take().hash(), window.session().explanation().actors[2].center);
    window.click_at(window.0.state().layout.viewport.on_screen(third).unwrap());
    assert_eq!(window.session().explanation().subject.center, third);
    assert_eq!(window.session().of_focus("drone0.speed", 0), "drone2.speed");
    window.press(Modifiers::NONE, Key::N);
    assert_eq!((window.session().explanation().focus, window.session().take().hash()), (0, hash));
}

#[test]
fn a_target_is_dragged_without_opening_the_scene_tab() {
    let mut window = Window::open("ik_planting", Some(0));
    let tip = |window: &Window| window.session().take().column("left_arm.tip.y").unwrap().at(0);
    let (before, grab) = (tip(&window), window.on_screen(glam::vec3(-0.25, 1.5, -0.42)));
    window.button(grab, true);
    [10.0, 30.0].into_iter().for_each(|down| window.move_to(grab + vec2(0.0, down)));
    window.button(grab + vec2(0.0, 30.0), false);
    let target = window.number("setup.chain.left_arm.target.y");
    assert!(target < 1.4 && (tip(&window) - before - (target - 1.5)).abs() < 0.03, "{target}");
}

#[test]
fn the_skeleton_tree_puts_a_joint_into_a_chain_in_order() {
    let mut window = Window::open("ik_limits", Some(10));
    window.click("Skeleton");
    window.click("chest");
    let joints = |window: &Window| window.session().scene().value("setup.chain.arm.joints").clone();
    assert_eq!(joints(&window), serde_json::json!(["chest", "shoulder_r", "elbow_r", "wrist_r"]));
    assert_eq!(window.0.state().layout.inspector.pointed_joint(), Some("chest"));
    assert!(window.session().explanation().steps.iter().any(|step| step.label == "chest"));
    window.click("chest");
    assert_eq!(joints(&window)[0], "shoulder_r");
}

#[test]
fn a_click_on_the_convergence_plot_selects_that_turn() {
    let mut window = Window::open("ik_limits", Some(10));
    let plot = window.0.get_by_label("Residual, turn by turn").rect();
    window.click_at(plot.lerp_inside(vec2(0.3, 0.3)));
    assert!(window.step_label().is_some_and(|label| label.ends_with("_r")));
}
