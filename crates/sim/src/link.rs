//! The live link: a running game sends its stream, and takes sliders back.
//!
//! The window and `listen` use this. It is not part of the public API.
#![allow(missing_docs, reason = "it is hidden from the manual's pages")]

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use quarterstep_guests::recording::{Reel, wire};

use crate::{Error, Result};

const USUAL_PORT: u16 = 47611;
const PORT_VARIABLE: &str = "QUARTERSTEP_PORT";
/// A connection that sends no opening for so long is not a game's, and must not keep one waiting.
const GREETING: Duration = Duration::from_secs(3);
/// A game that reads nothing for so long, as at a breakpoint, gets its sliders with its next frame.
const SENDING: Duration = Duration::from_millis(50);

/// One run of a game: all that it sent on one connection.
#[derive(Clone)]
pub struct Run {
    /// Where its stream is being written.
    pub file: PathBuf,
    pub reel: Arc<Reel>,
}

impl std::fmt::Debug for Run {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Run").field("file", &self.file).finish_non_exhaustive()
    }
}

/// Listens on loopback until it is dropped, to one game at a time.
pub struct Listener {
    port: u16,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    is_closed: AtomicBool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    runs: Vec<Run>,
    game: Option<TcpStream>,
    /// Why the last connection was refused or cut off.
    trouble: Option<Error>,
    /// The values that a game should have, by their keys in a scene.
    wanted: BTreeMap<String, f64>,
    /// Those that this game has been sent, or is about to be.
    sent: BTreeMap<String, f64>,
    unsent: Vec<u8>,
}

/// The port to listen on where none is asked for.
pub fn usual_port() -> Result<u16> {
    let Some(text) = std::env::var_os(PORT_VARIABLE) else { return Ok(USUAL_PORT) };
    let text = text.to_string_lossy();
    let cause = || format!("{PORT_VARIABLE} must be a port from 1 to 65535, and is `{text}`");
    text.trim().parse().map_err(|_| Error::new(cause()))
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    /// Sends each wanted value that the game has a slider for, and does not have yet.
    fn send_changes(&mut self) {
        let (Some(game), Some(run)) = (&mut self.game, self.runs.last()) else { return };
        if self.sent != self.wanted {
            for slider in run.reel.sliders() {
                // A slider that is no longer set goes back to its default.
                let wanted = self.wanted.get(&slider.key).copied();
                if wanted == self.sent.get(&slider.key).copied() {
                    continue;
                }
                let value = wanted.unwrap_or(slider.default).to_le_bytes();
                wire::write(&mut self.unsent, wire::SET, &[&value, slider.name.as_bytes()]);
                match wanted {
                    Some(value) => self.sent.insert(slider.key, value),
                    None => self.sent.remove(&slider.key),
                };
            }
        }
        if !self.unsent.is_empty() {
            let written = game.write(&self.unsent).unwrap_or(0);
            self.unsent.drain(..written);
        }
    }
}

impl Listener {
    /// Port 0 is any free one. `file_for` names the file of each run, counted from 0, or gives `None`
    /// to take no more. `wake` is called from another thread whenever there is something new.
    pub fn start(
        port: u16,
        file_for: impl Fn(usize) -> Option<PathBuf> + Send + 'static,
        wake: impl Fn() + Send + 'static,
    ) -> Result<Self> {
        let refused = |error: std::io::Error| {
            let mut cause = format!("cannot listen on port {port}: {error}");
            if error.kind() == ErrorKind::AddrInUse {
                cause += &format!("; another Quarterstep may be listening, or set {PORT_VARIABLE}");
            }
            Error::new(cause)
        };
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refused)?;
        let port = socket.local_addr().map_err(refused)?.port();
        let shared = Arc::new(Shared::default());
        let own = shared.clone();
        std::thread::spawn(move || {
            for game in socket.incoming().flatten() {
                let runs = own.state().runs.len();
                let file = file_for(runs).filter(|_| !own.is_closed.load(Ordering::Relaxed));
                let Some(file) = file else { return };
                let trouble = receive(game, &file, &own, &wake).err();
                let mut state = own.state();
                state.game = None;
                state.trouble = trouble;
                state.runs.iter().for_each(|run| run.reel.finish());
                drop(state);
                wake();
            }
        });
        Ok(Self { port, shared })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// The newest run that has a frame.
    pub fn run(&self) -> Option<Run> {
        self.shared.state().runs.iter().rfind(|run| run.reel.frames() > 0).cloned()
    }

    pub fn is_connected(&self) -> bool {
        self.shared.state().game.is_some()
    }

    /// Whether a game has come and gone.
    pub fn has_had_a_game(&self) -> bool {
        let state = self.shared.state();
        state.game.is_none() && !state.runs.is_empty()
    }

    /// Why the last connection was refused or cut off, if it was.
    pub fn trouble(&self) -> Option<Error> {
        self.shared.state().trouble.clone()
    }

    /// The sliders to set, by their keys in a scene, in this game and in each that connects later.
    pub fn set(&self, values: BTreeMap<String, f64>) {
        let mut state = self.shared.state();
        if state.wanted != values {
            state.wanted = values;
            state.send_changes();
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.shared.is_closed.store(true, Ordering::Relaxed);
        if let Some(game) = &self.shared.state().game {
            _ = game.shutdown(Shutdown::Both);
        }
        // The thread is waiting for a connection, and sees that it is closed once it has one.
        _ = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port));
    }
}

/// Writes a game's stream to a file as it comes, until the game goes.
fn receive(mut game: TcpStream, file: &Path, shared: &Shared, wake: &dyn Fn()) -> Result<()> {
    // No file is made or replaced for something that is not a game.
    let mut opening = [0; wire::OPENING_BYTES];
    let greeted =
        game.set_read_timeout(Some(GREETING)).and_then(|()| game.read_exact(&mut opening));
    if greeted.is_err() {
        return Ok(());
    }
    Reel::in_memory().append(&opening).map_err(|error| error.in_source("the live link"))?;

    let unwritten = |error| Error::new(format!("cannot write: {error}")).in_source(file.display());
    let options = File::options().read(true).write(true).create(true).truncate(true).clone();
    let reel = Arc::new(Reel::in_file(options.open(file).map_err(unwritten)?));
    reel.append(&opening)?;

    let lost = |error| Error::new(format!("the live link failed: {error}"));
    game.set_read_timeout(None).map_err(lost)?;
    game.set_write_timeout(Some(SENDING)).map_err(lost)?;
    game.set_nodelay(true).map_err(lost)?;
    let mut state = shared.state();
    state.game = Some(game.try_clone().map_err(lost)?);
    state.trouble = None;
    state.sent.clear();
    state.unsent.clear();
    state.runs.push(Run { file: file.to_owned(), reel: reel.clone() });
    drop(state);

    let mut bytes = vec![0; 256 << 10];
    while !shared.is_closed.load(Ordering::Relaxed) {
        match game.read(&mut bytes) {
            Ok(count) if count > 0 => reel.append(&bytes[..count])?,
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            // A game that is killed resets its connection, which is only another way to end.
            _ => break,
        }
        shared.state().send_changes();
        wake();
    }
    Ok(())
}
