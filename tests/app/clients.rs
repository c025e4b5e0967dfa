//! The C, C# and Rust clients, each in a small game.

mod files;
mod game;
mod link;
mod stream;

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use game::{Game, Language};

use crate::{program, project, succeeded};

/// Each scenario is a test for each client.
macro_rules! for_each_client {
    ($($file:ident::$scenario:ident,)*) => {
        mod c {
            $(#[test]
            fn $scenario() {
                super::$file::$scenario(super::Language::C);
            })*
        }
        mod csharp {
            $(#[test]
            #[ignore = "needs Mono"]
            fn $scenario() {
                super::$file::$scenario(super::Language::Csharp);
            })*
        }
        mod rust {
            $(#[test]
            fn $scenario() {
                super::$file::$scenario(super::Language::Rust);
            })*
        }
    };
}

for_each_client! {
    files::the_script_opens_as_its_closed_form,
    files::every_other_call_opens_in_unreals_axes,
    files::awkward_arguments_leave_a_sound_stream,
    files::a_closed_client_does_nothing_and_opens_afresh,
    files::a_file_that_cannot_be_written_is_reported,
    files::a_fast_game_drops_nothing,
    files::what_is_past_a_limit_is_counted,
    files::threads_keep_their_own_actors_colours_and_stages,
    files::threads_may_race_with_frames_and_closing,
    files::only_the_last_seconds_are_kept,
    files::a_shipping_build_has_nothing,
    link::listen_moves_a_slider,
    link::the_link_and_the_file_carry_the_same_frames,
    link::a_value_waits_for_the_next_frame_and_stays_in_range,
    link::the_app_may_come_late_and_go_and_come_back,
    link::an_app_that_stalls_costs_only_counted_frames,
    link::closing_gives_up_on_an_app_that_never_reads,
    link::a_killed_game_has_sent_its_finished_frames,
    link::the_kept_seconds_know_a_slider_that_moved_before_them,
}

/// A take's columns, by name. A whole number has no `.0`, and a zero no sign.
fn table(file: &str) -> BTreeMap<String, Vec<String>> {
    let text = succeeded(program(&["run", file, "--csv", "-"]).output().unwrap());
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let names = reader.headers().unwrap().clone();
    let mut columns = BTreeMap::<String, Vec<String>>::new();
    for row in reader.records() {
        for (name, cell) in names.iter().zip(&row.unwrap()) {
            let plain =
                cell.parse().map_or(cell.to_owned(), |value: f64| (value + 0.0).to_string());
            columns.entry(name.to_owned()).or_default().push(plain);
        }
    }
    columns
}

/// Byte for byte. They are saved, since in a recording a thread's timing decides where among the
/// frames a name falls.
fn agrees_with_c(language: Language) {
    for scenario in ["script", "everything", "awkward"] {
        let files = [Language::C, language].map(|language| {
            let mut game = Game::start(language);
            game.obey(&["keep 10", scenario, "save a.qrec"]);
            game.read("a.qrec")
        });
        assert_eq!(files[0], files[1], "{scenario}");
    }
}

#[test]
fn rust_agrees_with_c() {
    agrees_with_c(Language::Rust);
}

#[test]
#[ignore = "needs Mono"]
fn csharp_agrees_with_c() {
    agrees_with_c(Language::Csharp);
}

#[test]
#[ignore = "needs Mono"]
fn csharp_makes_no_garbage() {
    let mut game = Game::start(Language::Csharp);
    game.obey(&["record a.qrec", "keep 1"]);
    assert_eq!(game.ask("garbage"), "0");
}

#[test]
#[ignore = "needs Mono"]
fn csharp_finishes_its_file_when_scripts_reload_or_the_game_ends() {
    let (_listener, port) = stream::listener();
    let mut game = Game::start_on(Language::Csharp, port);
    game.obey(&["reload a.qrec", "reload b.qrec", "record c.qrec", "script"]);
    game.quit();
    for name in ["a.qrec", "b.qrec", "c.qrec"] {
        assert_eq!(stream::Stream::whole(&game.read(name)).frames.len(), 120, "{name}");
    }
}

#[test]
fn three_calls_in_plain_c99_give_a_take() {
    let folder = tempfile::tempdir().unwrap();
    let run = |command: &mut Command| succeeded(command.current_dir(&folder).output().unwrap());
    run(&mut program(&["client", "c", "--out", "."]));
    fs::copy(project().join("tests/clients/first.c"), folder.path().join("game.c")).unwrap();
    run(Command::new("cc").args(["-std=c99", "game.c", "-pthread"]));
    run(&mut Command::new(folder.path().join("a.out")));
    let take = table(folder.path().join("run.qrec").to_str().unwrap());
    let expected: Vec<_> = (0..60).map(|i| (0.125 * f64::from(i)).to_string()).collect();
    assert_eq!(take["position.x"], expected);
}

#[test]
fn a_client_replaces_only_its_own_files() {
    for (language, name) in
        [("c", "quarterstep_link.h"), ("csharp", "Quarterstep.cs"), ("rust", "src/wire.rs")]
    {
        let folder = tempfile::tempdir().unwrap();
        let write = || program(&["client", language, "--out", "to"]).current_dir(&folder).output();
        let listed = succeeded(write().unwrap());
        let path = folder.path().join("to").join(name);
        let ours = fs::read_to_string(&path).unwrap();

        // An older one, as a Windows editor saves it.
        fs::write(&path, format!("\u{feff}{}\r\nolder", ours.lines().next().unwrap())).unwrap();
        assert_eq!(succeeded(write().unwrap()), listed);
        assert_eq!(fs::read_to_string(&path).unwrap(), ours);

        for file in listed.lines() {
            fs::remove_file(folder.path().join(file)).unwrap();
        }
        fs::write(&path, "mine").unwrap();
        let refusal = write().unwrap();
        assert_eq!(refusal.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&refusal.stderr).contains(name));
        assert_eq!(fs::read_to_string(&path).unwrap(), "mine");
        assert_eq!(listed.lines().filter(|file| folder.path().join(file).exists()).count(), 1);
    }
}
