//! Godot games, in the real engine. It is `godot` on the path, or what QUARTERSTEP_GODOT names.

mod client;
mod exports;
mod platformer;
mod replay;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{program, project, succeeded};

/// A project in a temporary folder.
struct Game(tempfile::TempDir);

/// A take's columns, with a text for each tick.
struct Columns(HashMap<String, Vec<String>>);

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

impl Game {
    /// With no add-on, and never imported.
    fn copy_of(folder: &str) -> Self {
        let game = Self(tempfile::Builder::new().prefix("a game").tempdir().unwrap());
        for entry in project().join(folder).read_dir().unwrap().flatten() {
            if entry.path().is_file() {
                fs::copy(entry.path(), game.0.path().join(entry.file_name())).unwrap();
            }
        }
        game
    }

    fn with_add_on(self) -> Self {
        succeeded(program(&["client", "godot", "--out", text(self.0.path())]).output().unwrap());
        self
    }

    /// It has nothing to import, and finding that out takes Godot seconds.
    fn with_import_skipped(self) -> Self {
        fs::create_dir(self.file(".godot")).unwrap();
        self.write(".godot/global_script_class_cache.cfg", "list=[]\n");
        self
    }

    fn platformer() -> Self {
        Self::copy_of("examples/platformer").with_add_on().with_import_skipped()
    }

    /// The files of tests/godot. Its main scene is one node with this script.
    fn of_script(script: &str, settings: &str) -> Self {
        let game = Self::copy_of("tests/godot");
        let main = "[application]\nrun/main_scene=\"res://main.tscn\"\n";
        let input = "[input]\n\"go on\"={\"deadzone\": 0.2, \"events\": []}\n";
        game.write("project.godot", &format!("config_version=5\n{main}{input}{settings}"));
        game.write(
            "main.tscn",
            &format!(
                "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://{script}\" id=\"1\"]\n\
                 [node name=\"Main\" type=\"Node3D\"]\nscript = ExtResource(\"1\")\n"
            ),
        );
        game.with_add_on().with_import_skipped()
    }

    /// `scene.toml` runs probe.tscn for a second, and ends with `more`.
    fn probe(more: &str) -> Self {
        let game = Self::of_script("gun.gd", "");
        let head = "format = 1\nsystem = \"project.godot\"\nduration = 1\n";
        game.write("scene.toml", &format!("{head}[setup]\nscene = \"probe.tscn\"\n{more}"));
        game
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.file(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.file(name), text).unwrap();
    }

    fn replace(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{name} has no {old}");
        self.write(name, &self.read(name).replacen(old, new, 1));
    }

    /// The program, in its folder and trusting it. The arguments are parted by spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = program(&arguments.split(' ').collect::<Vec<_>>());
        command.arg("--trust").current_dir(self.0.path());
        command
    }

    fn run(&self, arguments: &str) -> String {
        succeeded(self.command(arguments).output().unwrap())
    }

    /// All that it prints, when it exits with `code`.
    fn fail(&self, arguments: &str, code: i32) -> String {
        let output = self.command(arguments).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "{printed}");
        printed
    }

    fn columns(&self, scene: &str) -> Columns {
        let table = self.run(&format!("run {scene} --csv -"));
        let mut reader = csv::Reader::from_reader(table.as_bytes());
        let names = reader.headers().unwrap().clone();
        let mut columns = HashMap::<String, Vec<String>>::new();
        for row in reader.records() {
            for (name, cell) in names.iter().zip(&row.unwrap()) {
                columns.entry(name.to_owned()).or_default().push(cell.to_owned());
            }
        }
        Columns(columns)
    }

    /// Godot itself, with no window and no Quarterstep.
    fn plain(&self) -> Command {
        let mut command =
            Command::new(std::env::var("QUARTERSTEP_GODOT").unwrap_or("godot".into()));
        command.args(["--headless", "--path", text(self.0.path())]);
        command.env("XDG_DATA_HOME", self.file(".data")).env_remove("QUARTERSTEP_PORT");
        command
    }
}

impl Columns {
    fn texts(&self, name: &str) -> &[String] {
        self.0.get(name).unwrap_or_else(|| panic!("no {name} in {:?}", self.0.keys()))
    }

    fn at(&self, name: &str, tick: usize) -> f64 {
        self.texts(name)[tick].parse().unwrap()
    }

    fn last(&self, name: &str) -> f64 {
        self.at(name, self.texts(name).len() - 1)
    }

    /// The ticks on which it has a value other than 0.
    fn ticks_with(&self, name: &str) -> Vec<usize> {
        let texts = self.texts(name);
        (0..texts.len())
            .filter(|&tick| texts[tick].parse().is_ok_and(|it: f64| it != 0.0))
            .collect()
    }
}

#[track_caller]
fn assert_has(printed: &str, words: &str) {
    assert!(printed.contains(words), "no `{words}` in:\n{printed}");
}

#[track_caller]
fn assert_near(value: f64, expected: f64, within: f64) {
    assert!((value - expected).abs() <= within, "{value} is not within {within} of {expected}");
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn the_whole_add_on_is_installed_as_the_first_autoload_and_only_once() {
    let game = Game::copy_of("examples/platformer");
    game.write(
        "project.godot",
        "config_version=5\r\n\r\n[autoload]\r\n\r\nMusic=\"*res://m.gd\"\r\n",
    );
    let game = game.with_add_on();
    let settings = game.read("project.godot");
    assert!(
        settings.find("Quarterstep=").unwrap() < settings.find("Music=").unwrap(),
        "{settings}"
    );
    assert_eq!(settings.matches('\n').count(), settings.matches("\r\n").count());

    let source = project().join("clients/godot");
    for file in files_under(&source.join("addons")) {
        let name = text(file.strip_prefix(&source).unwrap());
        assert_eq!(game.read(name), fs::read_to_string(&file).unwrap(), "{name}");
    }
    assert_eq!(game.with_add_on().read("project.godot"), settings);
}

#[test]
fn a_game_that_cannot_run_is_told_why() {
    let game = Game::copy_of("examples/platformer");
    assert_has(&game.fail("run jump.toml", 2), "quarterstep client godot --out");

    let game = game.with_add_on().with_import_skipped();
    let missing =
        game.command("run jump.toml").env("QUARTERSTEP_GODOT", game.file("none")).output();
    assert_has(&String::from_utf8_lossy(&missing.unwrap().stderr), "set QUARTERSTEP_GODOT");

    game.replace("jump.toml", "[view]", "[setup]\nscene = \"none.tscn\"\n[view]");
    assert_has(&game.fail("run jump.toml", 2), "jump.toml:9: setup.scene");
    game.replace("project.godot", "config_version=5", "config_version=4");
    assert_has(&game.fail("run project.godot", 2), "Godot 3");
}

#[test]
#[cfg(unix)]
fn an_untrusted_folder_starts_nothing() {
    use std::os::unix::fs::PermissionsExt;
    let game = Game::copy_of("examples/platformer").with_add_on();
    game.write("engine", "#!/bin/sh\ntouch \"$0.ran\"\n");
    fs::set_permissions(game.file("engine"), fs::Permissions::from_mode(0o755)).unwrap();
    let run = |arguments: &[&str]| {
        let output = program(arguments).env("QUARTERSTEP_GODOT", game.file("engine")).output();
        String::from_utf8(output.unwrap().stderr).unwrap()
    };
    for file in [game.file("project.godot"), game.file("jump.toml")] {
        for command in ["run", "check", "verify", "params", "hunt", "play", "apply"] {
            assert_has(&run(&[command, text(&file)]), "--trust");
        }
    }
    assert!(!game.file("engine.ran").exists());
    assert!(!game.file(".godot").exists());

    run(&["run", text(&game.file("jump.toml")), "--trust"]);
    assert!(game.file("engine.ran").exists());
}
