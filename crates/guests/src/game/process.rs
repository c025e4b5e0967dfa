//! One Godot process. It ends when this is dropped, or with the app.

use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::process::{ChildStderr, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use quarterstep_sdk::{Error, Result};

use crate::library::Leash;

/// Names the executable.
const VARIABLE: &str = "QUARTERSTEP_GODOT";
const KEPT_ERRORS: usize = 2;
const LONGEST_LINE: u64 = 400;

pub struct Process {
    leash: Leash,
    /// The last errors that it printed.
    errors: Arc<Mutex<Vec<String>>>,
    /// It is disconnected once all that was printed has been read.
    reader: Receiver<std::io::Result<std::process::Child>>,
}

pub fn godot() -> Command {
    let named = std::env::var_os(VARIABLE).filter(|name| !name.is_empty());
    Command::new(named.unwrap_or_else(|| "godot".into()))
}

fn keep_errors(pipe: ChildStderr, errors: &Mutex<Vec<String>>) {
    let mut pipe = BufReader::new(pipe);
    let mut line = Vec::new();
    while let Ok(1..) = pipe.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line) {
        let text = String::from_utf8_lossy(&line).replace(char::is_control, "");
        if let Some((_, words)) = text.split_once("ERROR: ") {
            let mut errors = errors.lock().unwrap_or_else(PoisonError::into_inner);
            errors.push(words.to_owned());
            if errors.len() > KEPT_ERRORS {
                errors.remove(0);
            }
        }
        line.clear();
    }
}

/// The add-on ends its process when the standard input closes, but only once it has been loaded.
#[cfg(target_os = "linux")]
fn end_with_this_thread(command: &mut Command) {
    #[expect(unsafe_code, reason = "the standard library has no such call")]
    // SAFETY: `prctl` takes no pointer here, and may be called between a fork and an exec.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
}

impl Process {
    pub fn start(mut command: Command) -> Result<Self> {
        let program = command.get_program().display().to_string();
        // What the game prints reaches a take as log lines, through the add-on.
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(target_os = "linux")]
        end_with_this_thread(&mut command);

        // The thread that starts it lives for as long as it does.
        let errors = Arc::new(Mutex::default());
        let own_errors = errors.clone();
        let (sender, reader) = sync_channel(1);
        std::thread::spawn(move || {
            let mut spawned = command.spawn();
            let pipe = spawned.as_mut().ok().and_then(|child| child.stderr.take());
            _ = sender.send(spawned);
            if let Some(pipe) = pipe {
                keep_errors(pipe, &own_errors);
            }
        });
        match reader.recv().unwrap_or_else(|_| Err(ErrorKind::Other.into())) {
            Ok(child) => Ok(Self { leash: Leash::new(child), errors, reader }),
            Err(error) => Err(Error::new(format!(
                "Godot cannot be started as `{program}`: {error}; set {VARIABLE} to its executable"
            ))),
        }
    }

    pub fn is_alive(&self) -> bool {
        self.leash.is_alive()
    }

    pub fn has_printed(&self, words: &str) -> bool {
        let errors = self.errors.lock().unwrap_or_else(PoisonError::into_inner);
        errors.iter().any(|error| error.contains(words))
    }

    /// If it has ended already, this tells how.
    pub fn end(&self) -> Option<ExitStatus> {
        self.leash.end()
    }

    /// Ends it, and adds its last errors to `cause`.
    pub fn failure(&self, cause: &str) -> Error {
        self.end();
        _ = self.reader.recv_timeout(Duration::from_millis(500));
        let errors = self.errors.lock().unwrap_or_else(PoisonError::into_inner);
        if errors.is_empty() {
            return Error::new(cause);
        }
        Error::new(format!("{cause}. Godot printed: {}", errors.join(" ").trim_end_matches('.')))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.leash.end();
    }
}
