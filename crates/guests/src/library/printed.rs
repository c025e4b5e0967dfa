//! What a library prints. It goes on to the app's standard error, and its end is kept for a crash.

use std::io::{Read, Write};
use std::process::ChildStderr;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// From each worker. A line on every tick of every take would otherwise flood the terminal.
const MOST_PASSED_ON: usize = 64 << 10;
const KEPT_BYTES: usize = 600;
const KEPT_LINES: usize = 3;

#[derive(Default)]
struct Tail {
    bytes: Vec<u8>,
    has_ended: bool,
}

#[derive(Clone, Default)]
pub struct Printed(Arc<(Mutex<Tail>, Condvar)>);

impl Printed {
    pub fn follow(pipe: ChildStderr) -> Self {
        let printed = Self::default();
        let own = printed.clone();
        std::thread::spawn(move || own.drain(pipe));
        printed
    }

    fn tail(&self) -> MutexGuard<'_, Tail> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn drain(&self, mut pipe: ChildStderr) {
        let mut chunk = [0; 8192];
        let mut total = 0_usize;
        while let Ok(count @ 1..) = pipe.read(&mut chunk) {
            {
                let bytes = &mut self.tail().bytes;
                bytes.extend(&chunk[..count]);
                bytes.drain(..bytes.len().saturating_sub(KEPT_BYTES));
            }
            if total < MOST_PASSED_ON {
                _ = std::io::stderr().write_all(&chunk[..count]);
                total += count;
                if total >= MOST_PASSED_ON {
                    _ = writeln!(
                        std::io::stderr(),
                        "\n(The rest of what the library prints is left out.)"
                    );
                }
            }
        }
        self.tail().has_ended = true;
        self.0.1.notify_all();
    }

    pub fn forget(&self) {
        self.tail().bytes.clear();
    }

    /// Call it once the worker has ended. A failed assertion's text is among these.
    pub fn last_lines(&self) -> String {
        let patience = Duration::from_millis(500);
        let waited = self.0.1.wait_timeout_while(self.tail(), patience, |tail| !tail.has_ended);
        let (tail, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let text = String::from_utf8_lossy(&tail.bytes);
        let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        lines[lines.len().saturating_sub(KEPT_LINES)..].join(" ").replace(char::is_control, " ")
    }
}
