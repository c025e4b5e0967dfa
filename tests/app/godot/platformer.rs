//! The example game, from a jump that falls short to one that lands.

use std::process::{Command, Stdio};
use std::time::Duration;

use super::{Game, assert_has, assert_near};
use crate::succeeded;

/// Presses what jump.toml does, with no help from the add-on.
const THUMBS: &str = "extends Node
var tick := 0
func _process(_delta):
\ttick += 1
\tif tick == 18: Input.action_press('move_forward')
\tif tick == 90: Input.action_press('jump')
\tif tick == 102: Input.action_release('jump')
\tif tick == 186: Input.action_release('move_forward')
\tif tick == 600:
\t\tprint('z=', get_node('../Level/Player').position.z)
\t\tget_tree().quit()
";

/// What a copy of the game prints that does not load the add-on.
fn play_plainly(game: &Game) -> String {
    let settings = game.read("project.godot");
    game.write("thumbs.gd", THUMBS);
    let own = "Quarterstep=\"*res://addons/quarterstep/quarterstep.gd\"";
    game.replace("project.godot", own, "Thumbs=\"*res://thumbs.gd\"");
    let printed = succeeded(game.plain().args(["--fixed-fps", "60"]).output().unwrap());
    game.write("project.godot", &settings);
    printed
}

#[test]
#[ignore = "needs Godot"]
fn a_jump_that_falls_short_is_tuned_and_written_back_and_the_plain_game_lands_it() {
    let game = Game::copy_of("examples/platformer").with_add_on();
    assert_has(&game.fail("check jump.toml", 1), "FAIL  jump.toml: Player.position");
    assert!(!play_plainly(&game).contains("You made it."));

    game.run("tune jump.toml --budget 24 --out tuned.toml");
    let tuned = game.columns("jump.toml --preset tuned.toml");
    let level = game.read("level.tscn");
    let player = game.read("player.tscn");
    assert_has(&game.run("apply jump.toml --preset tuned.toml"), "player.tscn: Player.jump_speed");
    assert_eq!(game.read("level.tscn"), level);
    let written = game.read("player.tscn");
    let others: Vec<_> = written.lines().filter(|it| !it.starts_with("jump_speed = ")).collect();
    assert_eq!(others, player.lines().collect::<Vec<_>>());

    game.run("check jump.toml");
    assert!(game.columns("jump.toml").0 == tuned.0, "the replay is not what was tuned");
    let printed = play_plainly(&game);
    assert_has(&printed, "You made it.");
    let z = printed.split_once("z=").unwrap().1.trim().parse().unwrap();
    assert_near(z, tuned.last("Player.position.z"), 1e-4);
}

#[test]
#[ignore = "needs Godot"]
fn a_hunt_finds_a_planted_hole_and_no_fall_without_it() {
    let game = Game::platformer();
    let hunt = "hunt jump.toml --runs 12 --out found";
    let printed = game.run(hunt);
    assert!(!printed.contains("fell_out"), "{printed}");

    let hole = "[node name=\"Hole\" type=\"CSGBox3D\" parent=\"FarLedge\"]\noperation = 2\n\
        position = Vector3(-2, 0, -2)\nsize = Vector3(1.5, 4, 1.5)\n\n[node name=\"Lift\"";
    game.replace("level.tscn", "[node name=\"Lift\"", hole);
    game.run(hunt);
    assert_has(&game.fail("check found/fell_out_001.toml", 1), "count(fell_out)");
    let take = game.columns("found/fell_out_001.toml");
    let below = (0..).find(|&tick| take.at("Player.position.y", tick) < -2.5).unwrap();
    assert_near(take.at("Player.position.x", below), -2.0, 0.75);
    assert_near(take.at("Player.position.z", below), -14.0, 0.75);
}

#[test]
#[ignore = "needs Godot"]
fn a_sweep_gives_the_heights_of_a_parabola_and_a_tick_has_its_steps() {
    let game = Game::platformer();
    let table =
        game.run("sweep jump.toml --vary Player.jump_speed=4:8:3 --metric max(Player.position.y)");
    assert_eq!(table.lines().count(), 4, "{table}");
    for row in table.lines().skip(1) {
        let cells: Vec<f64> = row.split(',').map(|cell| cell.parse().unwrap()).collect();
        let speed = cells[0];
        // Its first tick rises at the full speed.
        assert_near(cells[1], speed * speed / 40.0 + speed / 120.0, 0.01);
    }
    let steps = game.run("explain jump.toml --tick 30");
    for words in ["move_and_slide", "hit NearLedge at a slope of 0°", "GroundRay"] {
        assert_has(&steps, words);
    }
    let verdict = game.run("verify jump.toml");
    assert_has(&verdict, "same  played again");
    assert_eq!(verdict.matches("not checked").count(), 4, "{verdict}");
}

#[test]
#[ignore = "needs Godot, a display and xdotool"]
fn what_is_played_in_the_window_is_saved_and_replays() {
    let game = Game::platformer();
    // It tells the test how far it has got, and quits after one jump.
    let signs = "\tif DisplayServer.get_name() == 'headless': return\n\
        \tif is_on_floor(): FileAccess.open('res://began', FileAccess.WRITE)\n\
        \tif position.z < 1.5: FileAccess.open('res://ran', FileAccess.WRITE)\n\
        \tif jumps > 0 and velocity.y < 0: get_tree().quit()\n";
    game.write("player.gd", &(game.read("player.gd") + signs));
    game.replace(
        "project.godot",
        "[input]",
        "[display]\nwindow/size/viewport_width=160\nwindow/size/viewport_height=90\n[input]",
    );

    // Keys go to whichever window has the focus, so it has a display of its own.
    let mut server = Command::new("Xvfb");
    let server =
        server.args(["-displayfd", "1", "-screen", "0", "160x90x24"]).stdout(Stdio::piped());
    let mut server = Ended(server.spawn().unwrap());
    let mut number = String::new();
    let mut printed = std::io::BufReader::new(server.0.stdout.take().unwrap());
    std::io::BufRead::read_line(&mut printed, &mut number).unwrap();
    let display = format!(":{}", number.trim());

    let mut play = game.command("play project.godot --set Player.speed=2 --seconds 30");
    let play = play.env("DISPLAY", &display).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut play = play.spawn().unwrap();
    for (sign, key) in [("began", "w"), ("ran", "space")] {
        while !game.file(sign).exists() && play.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(20));
        }
        let mut press = Command::new("xdotool");
        press.args(["search", "--onlyvisible", "--name", "Gap", "windowfocus", "--sync"]);
        succeeded(press.args(["keydown", key]).env("DISPLAY", &display).output().unwrap());
    }
    assert_has(&succeeded(play.wait_with_output().unwrap()), "Its replay goes where you went.");
    assert_has(&game.read("played.toml"), "move_forward = true");
    let take = game.columns("played.toml");
    assert_eq!(take.last("Player.jumps"), 1.0);
    assert_near(take.last("Player.velocity.z"), -2.0, 1e-4);
}

struct Ended(std::process::Child);

impl Drop for Ended {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
