//! One worker, as the app sees it. It ends when this is dropped.

use std::io::{BufReader, ErrorKind, Write};
use std::process::{ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::Duration;

use quarterstep_mechanics::collision::World;
use quarterstep_sdk::{Error, Result};

use super::Place;
use super::printed::Printed;
use super::watchdog::{Leash, Watchdog};
use crate::declaration::Declaration;
use crate::protocol::{self, MOST_STATE_BYTES, Reply, Request, WORKER_VARIABLE};

/// For one call of the library's.
pub const TICK_PATIENCE: Duration = Duration::from_secs(2);
const LOAD_PATIENCE: Duration = Duration::from_secs(10);
/// Sorting a level's triangles is our own work, and a large level takes seconds.
const LEVEL_PATIENCE: Duration = Duration::from_secs(300);

/// The variable in which the system looks for a library's own libraries.
const SEARCH_PATH: &str = match std::env::consts::DLL_EXTENSION.as_bytes() {
    b"dll" => "PATH",
    b"dylib" => "DYLD_LIBRARY_PATH",
    _ => "LD_LIBRARY_PATH",
};

pub struct Process {
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
    bytes: Vec<u8>,
    /// The number of the level that it holds.
    level: Option<u64>,
    printed: Printed,
    watchdog: Watchdog,
    pub leash: Arc<Leash>,
}

fn command_for(place: &Place) -> std::io::Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.env(WORKER_VARIABLE, &place.copy);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());

    // The copy is far from whatever the original has beside it.
    if let Some(folder) = std::path::absolute(&place.original)?.parent() {
        let usual = std::env::var_os(SEARCH_PATH).unwrap_or_default();
        let usual = std::env::split_paths(&usual).filter(|it| !it.as_os_str().is_empty());
        if let Ok(longer) = std::env::join_paths(usual.chain([folder.to_owned()])) {
            command.env(SEARCH_PATH, longer);
        }
        command.current_dir(folder);
    }
    // A group of its own can be ended together with anything that the library starts.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    Ok(command)
}

impl Process {
    /// Also returns what the library declares, and its state's size and version.
    pub fn start(place: &Place) -> Result<(Self, Declaration, (usize, u32))> {
        let failed = |cause: &dyn std::fmt::Display| {
            Error::new(format!("its worker process cannot be started: {cause}"))
        };
        let spawned = command_for(place).and_then(|mut command| command.spawn());
        let mut child = spawned.map_err(|error| failed(&error))?;
        let (Some(requests), Some(replies), Some(prints)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(failed(&"it has no pipes"));
        };
        let leash = Arc::new(Leash::new(child));
        let mut process = Self {
            requests,
            replies: BufReader::with_capacity(1 << 16, replies),
            bytes: Vec::new(),
            level: None,
            printed: Printed::follow(prints),
            watchdog: Watchdog::new(leash.clone()),
            leash,
        };
        let mut declared = None;
        process.receive(Some(LOAD_PATIENCE), |reply| {
            if let Reply::Declared(declaration, size, version) = reply {
                declared = Some((*declaration, (size, version)));
            }
            Ok(())
        })?;
        let (declaration, layout) = declared.ok_or_else(|| failed(&"it declared nothing"))?;
        Ok((process, declaration, layout))
    }

    pub fn is_alive(&self) -> bool {
        self.leash.is_alive()
    }

    pub fn holds(&self, level: u64) -> bool {
        self.level == Some(level)
    }

    pub fn hold(&mut self, level: u64, world: &World) -> Result<()> {
        if !self.holds(level) {
            let triangles = world.meshes().map(|(_, mesh)| mesh.triangles().to_vec());
            self.send(&Request::Level(triangles.collect()))?;
            self.receive(Some(LEVEL_PATIENCE), |_| Ok(()))?;
            self.level = Some(level);
        }
        Ok(())
    }

    pub fn send(&mut self, request: &Request) -> Result<()> {
        self.bytes.clear();
        protocol::encode(request, &mut self.bytes);
        self.printed.forget();
        self.watchdog.arm(Some(LOAD_PATIENCE));
        let written = self.requests.write_all(&self.bytes);
        self.watchdog.arm(None);
        written.map_err(|_| self.post_mortem(Some(LOAD_PATIENCE)))
    }

    /// Hands over each reply up to the next [`Reply::End`]. After an error the worker is of no more use.
    pub fn receive(
        &mut self,
        patience: Option<Duration>,
        mut handle: impl FnMut(Reply) -> Result<()>,
    ) -> Result<()> {
        let garbled = || Error::new("it wrote over its worker's memory, or into its worker's pipe");
        self.watchdog.arm(patience);
        let result = loop {
            match protocol::read(&mut self.replies, &mut self.bytes, 2 * MOST_STATE_BYTES) {
                Ok(()) => {}
                Err(error) if error.kind() == ErrorKind::InvalidData => break Err(garbled()),
                Err(_) => break Err(self.post_mortem(patience)),
            }
            let handled = match postcard::from_bytes(&self.bytes) {
                Ok(Reply::End) => break Ok(()),
                Ok(Reply::Failed(cause)) => Err(Error::new(cause)),
                Ok(reply) => handle(reply),
                Err(_) => Err(garbled()),
            };
            if handled.is_err() {
                break handled;
            }
        };
        self.watchdog.arm(None);
        result
    }

    /// Why it has stopped answering.
    fn post_mortem(&mut self, patience: Option<Duration>) -> Error {
        let status = self.leash.end();
        let mut cause = match (status, patience) {
            (_, Some(patience)) if self.watchdog.has_bitten() => {
                format!("it hung, and was stopped after {} seconds", patience.as_secs())
            }
            (Some(status), _) => in_words(status),
            (None, _) => "its worker process was lost".to_owned(),
        };
        let last_words = self.printed.last_lines();
        if !last_words.is_empty() {
            cause += &format!(". It printed: {last_words}");
        }
        Error::new(cause.trim_end_matches('.'))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.leash.end();
    }
}

pub fn in_words(status: ExitStatus) -> String {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        let name = match signal {
            libc::SIGSEGV => "SIGSEGV, a bad memory access or a stack overflow",
            libc::SIGABRT => "SIGABRT, an abort or a failed assertion",
            libc::SIGFPE => "SIGFPE, such as a whole number divided by zero",
            libc::SIGBUS => "SIGBUS, a bad memory access",
            libc::SIGILL => "SIGILL, an illegal instruction",
            libc::SIGTRAP => "SIGTRAP, a breakpoint with no debugger",
            libc::SIGKILL => "SIGKILL, from outside or for want of memory",
            _ => return format!("it was ended by {status}"),
        };
        return format!("it crashed with signal {signal} ({name})");
    }
    match status.code() {
        // Windows reports a crash as a code with its top bits set.
        Some(code) if code < 0 => format!("it crashed with exception {code:#X}"),
        Some(code) => format!("it ended its process, with exit code {code}"),
        None => format!("it ended its process: {status}"),
    }
}
