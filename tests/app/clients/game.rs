//! Builds and drives the small games in `tests/clients`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::{Duration, Instant};

use crate::{program, project, succeeded};

/// Only so that a hang fails. No test depends on speed.
pub const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Csharp,
    Rust,
}

/// Builds the game against what `quarterstep client` writes, as a user would.
pub fn build(language: Language, shipping: bool) -> PathBuf {
    let name = format!("{language:?}").to_lowercase();
    let folder = format!("clients/{name}-{}", if shipping { "shipping" } else { "development" });
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(folder);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    succeeded(
        program(&["client", &name, "--out", "client"]).current_dir(&folder).output().unwrap(),
    );

    let sources = project().join("tests/clients");
    let mut command;
    let built;
    match language {
        Language::C => {
            command = Command::new("cc");
            command.args(["-std=c99", "-pthread", "-o", "game", "-Iclient", "-I"]);
            command.arg(project().join("crates/guests/kit/c")).arg(sources.join("game.c"));
            command.args(shipping.then_some("-DQS_DISABLED"));
            built = "game";
        }
        Language::Csharp => {
            command = Command::new("mcs");
            command.args(["-checked", "-out:game.exe", "client/Quarterstep.cs"]);
            command.arg(sources.join("Game.cs"));
            command.arg(if shipping { "-define:SHIPPING" } else { "-define:QUARTERSTEP" });
            built = "game.exe";
        }
        Language::Rust => {
            let manifest = "[package]\nname = 'game'\nedition = '2024'\n[workspace]\n\
                            [dependencies]\nquarterstep-link = { path = 'client' }\n";
            fs::write(folder.join("Cargo.toml"), manifest).unwrap();
            fs::create_dir(folder.join("src")).unwrap();
            fs::copy(sources.join("game.rs"), folder.join("src/main.rs")).unwrap();
            command = Command::new(env!("CARGO"));
            command.args(["build", "--offline", "--target-dir", "target"]);
            if shipping {
                command.args(["--release", "--features", "quarterstep-link/disabled"]);
            }
            built = if shipping { "target/release/game" } else { "target/debug/game" };
        }
    }
    succeeded(command.current_dir(&folder).output().unwrap());
    folder.join(built)
}

pub fn development_build(language: Language) -> &'static Path {
    static BUILT: [OnceLock<PathBuf>; 3] = [const { OnceLock::new() }; 3];
    BUILT[language as usize].get_or_init(|| build(language, false))
}

/// A running game, which is killed when this is dropped.
pub struct Game {
    process: Child,
    answers: Receiver<String>,
    folder: tempfile::TempDir,
}

impl Game {
    /// With a `QUARTERSTEP_PORT` that is no port, so it cannot connect to anything.
    pub fn start(language: Language) -> Self {
        Self::start_on(language, "none")
    }

    pub fn start_on(language: Language, port: impl ToString) -> Self {
        Self::run(development_build(language), port)
    }

    pub fn run(built: &Path, port: impl ToString) -> Self {
        let mut command = Command::new(built);
        if built.ends_with("game.exe") {
            command = Command::new("mono");
            command.arg(built);
        }
        let folder = tempfile::tempdir().unwrap();
        command.current_dir(&folder).env("QUARTERSTEP_PORT", port.to_string());
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let (sender, answers) = channel();
        thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { process, answers, folder }
    }

    #[track_caller]
    pub fn ask(&mut self, command: &str) -> String {
        writeln!(self.process.stdin.as_ref().unwrap(), "{command}").unwrap();
        self.answers.recv_timeout(PATIENCE).unwrap_or_else(|error| panic!("{command}: {error}"))
    }

    /// Each must succeed.
    #[track_caller]
    pub fn obey(&mut self, commands: &[&str]) {
        for command in commands {
            assert_eq!(self.ask(command), "true", "{command}");
        }
    }

    /// Plays frames until the question gets that answer.
    #[track_caller]
    pub fn play_until(&mut self, question: &str, answer: &str) {
        wait_until(&format!("{question} = {answer}"), || {
            self.obey(&["frames 1 0"]);
            self.ask(question) == answer
        });
    }

    pub fn kill(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }

    /// Lets its `main` return.
    pub fn quit(&mut self) {
        self.process.stdin = None;
        wait_until("the game to quit", || self.process.try_wait().unwrap().is_some());
        assert!(self.process.wait().unwrap().success());
    }

    /// The path of a file in its folder.
    pub fn file(&self, name: &str) -> String {
        self.folder.path().join(name).to_str().unwrap().to_owned()
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.file(name)).unwrap()
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        self.kill();
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(5));
    }
}
