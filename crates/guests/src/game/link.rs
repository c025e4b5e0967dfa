//! A started game, and the socket to its add-on. See `replay/replay.gd` there for the other side.
//!
//! The game sends a stream, with a few records of its own among the usual ones. It is sent a job as
//! JSON, and then each tick's input as numbers.

use std::hash::{BuildHasher, RandomState};
use std::io::{ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use quarterstep_sdk::{Error, Result};
use serde_json::Value;

use super::process::Process;
use crate::library::in_words;
use crate::recording::Reel;
use crate::recording::wire::{self, Head};

/// Of the messages here.
pub const VERSION: u64 = 1;
const HELLO: u8 = 200;
const SURVEY: u8 = 201;
const HELD: u8 = 202;
const QUIT: u8 = 203;

/// Waits are counted in these, and not by the clock, which runs on while a laptop sleeps.
const POLL: Duration = Duration::from_millis(100);
const ACCEPT_POLL: Duration = Duration::from_millis(2);
/// For loading a scene, and for its `_ready`.
pub const START_PATIENCE: Duration = Duration::from_secs(120);
pub const TICK_PATIENCE: Duration = Duration::from_secs(10);

/// Holds a game's `user://`, so that a take neither reads nor changes the user's saved games.
struct Home(PathBuf);

impl Drop for Home {
    fn drop(&mut self) {
        _ = std::fs::remove_dir_all(&self.0);
    }
}

/// A process that loads its scene, and then waits for a job.
pub struct Started {
    process: Process,
    listener: TcpListener,
    password: String,
    _home: Home,
}

pub struct Link {
    started: Started,
    socket: TcpStream,
    /// What has come and is not a whole record yet.
    bytes: Vec<u8>,
}

pub enum Message {
    /// A frame has been added to the reel.
    Frame,
    Survey(Vec<u8>),
    /// What the player held during the frame that comes next.
    Held(Vec<f32>),
    Quit,
}

impl Started {
    /// `scratch` is a folder that it may fill.
    pub fn new(mut command: Command, scratch: &std::path::Path) -> Result<Self> {
        let no_socket = |error| Error::new(format!("there is no socket for the game: {error}"));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(no_socket)?;
        listener.set_nonblocking(true).map_err(no_socket)?;
        let port = listener.local_addr().map_err(no_socket)?.port();
        let password = format!("{:016x}", RandomState::new().hash_one(port));
        command.env("QUARTERSTEP_REPLAY", format!("{port}:{password}"));

        let home = Home(scratch.join(port.to_string()));
        _ = std::fs::create_dir(&home.0);
        match std::env::consts::OS {
            "windows" => command.env("APPDATA", &home.0),
            "macos" => command.env("HOME", &home.0),
            _ => command.env("XDG_DATA_HOME", &home.0),
        };
        Ok(Self { process: Process::start(command)?, listener, password, _home: home })
    }

    pub fn is_alive(&self) -> bool {
        self.process.is_alive()
    }

    /// Waits for the add-on to call. Also returns its version.
    pub fn connect(self) -> Result<(Link, u64)> {
        for _ in 0..START_PATIENCE.as_millis() / ACCEPT_POLL.as_millis() {
            if let Ok((mut socket, _)) = self.listener.accept()
                && let Some(version) = self.greeting(&mut socket)
            {
                return Ok((Link { started: self, socket, bytes: Vec::new() }, version));
            }
            if self.process.has_printed("addons/quarterstep") {
                let cause = "Godot cannot load the add-on, which needs Godot 4.5 or later";
                return Err(self.process.failure(cause));
            }
            if !self.is_alive() {
                return Err(self.process.failure("Godot ended before it ran the game"));
            }
            std::thread::sleep(ACCEPT_POLL);
        }
        Err(self.process.failure("the game's add-on did not answer"))
    }

    /// `None` if the caller is some other program.
    fn greeting(&self, socket: &mut TcpStream) -> Option<u64> {
        socket.set_nonblocking(false).ok()?;
        socket.set_nodelay(true).ok()?;
        socket.set_read_timeout(Some(TICK_PATIENCE)).ok()?;
        socket.set_write_timeout(Some(START_PATIENCE)).ok()?;
        let mut head = [0; 2];
        socket.read_exact(&mut head).ok()?;
        let mut body = vec![0; head[1].into()];
        socket.read_exact(&mut body).ok()?;
        socket.set_read_timeout(Some(POLL)).ok()?;
        let hello: Value = serde_json::from_slice(&body).ok()?;
        if head[0] != HELLO || hello["password"] != self.password {
            return None;
        }
        hello["version"].as_u64()
    }
}

impl Link {
    /// If the game has gone, the next `receive` tells why.
    pub fn send<'a>(&mut self, messages: impl IntoIterator<Item = &'a [u8]>) {
        let mut bytes = Vec::new();
        for message in messages {
            bytes.extend((message.len() as u32).to_le_bytes());
            bytes.extend(message);
        }
        _ = self.socket.write_all(&bytes);
    }

    /// Adds what comes to `reel`, up to the next message. `None` means that there is none yet.
    pub fn poll(&mut self, reel: &Reel) -> Result<Option<Message>> {
        loop {
            if let Some(message) = self.next_message(reel)? {
                return Ok(Some(message));
            }
            let mut chunk = [0; 1 << 14];
            match self.socket.read(&mut chunk).map_err(|error| error.kind()) {
                Ok(count @ 1..) => self.bytes.extend(&chunk[..count]),
                Err(ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) => {
                    return Ok(None);
                }
                _ => return Err(self.post_mortem()),
            }
        }
    }

    pub fn receive(&mut self, reel: &Reel, patience: Duration) -> Result<Message> {
        for _ in 0..patience.as_millis() / POLL.as_millis() {
            if let Some(message) = self.poll(reel)? {
                return Ok(message);
            }
        }
        let cause = format!("the game hung, and was stopped after {} seconds", patience.as_secs());
        Err(self.started.process.failure(&cause))
    }

    pub fn failure(&self, cause: &str) -> Error {
        self.started.process.failure(cause)
    }

    fn next_message(&mut self, reel: &Reel) -> Result<Option<Message>> {
        let mut used = 0;
        let mut message = None;
        while message.is_none()
            && let Some(head) = Head::of(&self.bytes[used..])
        {
            if head.length > wire::MOST_RECORD_BYTES {
                return Err(Error::new("the game sent a record that is over the limit"));
            }
            let Some(record) = self.bytes[used..].get(..head.body + head.length) else { break };
            let body = &record[head.body..];
            used += record.len();
            message = match head.tag {
                SURVEY => Some(Message::Survey(body.to_vec())),
                HELD => {
                    let numbers = body.as_chunks().0.iter().copied().map(f32::from_le_bytes);
                    Some(Message::Held(numbers.collect()))
                }
                QUIT => Some(Message::Quit),
                tag => {
                    reel.append(record)?;
                    if tag == wire::FRAME { Some(Message::Frame) } else { None }
                }
            };
        }
        self.bytes.drain(..used);
        Ok(message)
    }

    /// Why its socket has closed.
    fn post_mortem(&self) -> Error {
        let process = &self.started.process;
        // The socket closes a moment before the process has a status of its own.
        for _ in 0..250 {
            if process.is_alive() {
                std::thread::sleep(ACCEPT_POLL);
            }
        }
        process.failure(&process.end().map_or_else(|| "the game was lost".to_owned(), in_words))
    }
}
