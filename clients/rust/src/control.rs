//! Quarterstep client: opening and closing.
// SPDX-License-Identifier: MIT OR Apache-2.0

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::book::{self, Book};
use crate::outlet::{self, STOPPING};
use crate::session::{self, CAPTURING, DROPPED, OPEN, Session, TO_FILE, TO_LINK, TO_MEMORY};
use crate::sink::Sink;
use crate::wire::{OPENING, hold};

pub static BUFFER_BYTES: AtomicUsize = AtomicUsize::new(64 << 20);
static CONTROL: Mutex<Control> = Mutex::new(Control { openings: 0, threads: [None, None] });

struct Control {
    openings: u32,
    /// Of the file and the link.
    threads: [Option<JoinHandle<()>>; 2],
}

fn outcome(sink: &Sink) -> io::Result<()> {
    match sink.failure {
        Some(kind) => Err(kind.into()),
        None => Ok(()),
    }
}

impl Control {
    fn open_sink(&mut self, to: usize, keep_seconds: Option<f64>) -> io::Result<()> {
        let mut sink = Sink::new(BUFFER_BYTES.load(Relaxed))?;
        sink.keep_seconds = keep_seconds;
        if OPEN.load(Relaxed) == 0 {
            // A call that raced with the last `close` may have left something in it.
            *book::lock() = Book::default();
            self.openings += 1;
            DROPPED.store(0, Relaxed);
            OPEN.store(self.openings, Relaxed);
        }
        session::lock().sinks[to] = sink;
        Ok(())
    }

    fn start(&mut self, to: usize, run: impl FnOnce() + Send + 'static) -> io::Result<()> {
        self.open_sink(to, None)?;
        STOPPING[to].store(false, SeqCst);
        let started = thread::Builder::new().name("Quarterstep".to_owned()).spawn(run);
        if started.is_err() {
            self.stop(to)?;
        }
        self.threads[to] = Some(started?);
        Ok(())
    }

    /// Lets its thread send what it holds.
    fn stop(&mut self, to: usize) -> io::Result<()> {
        session::lock().sinks[to].accepting = false;
        STOPPING[to].store(true, SeqCst);
        if let Some(thread) = self.threads[to].take() {
            let _ = thread.join();
        }
        let sink = std::mem::take(&mut session::lock().sinks[to]);
        outcome(&sink)
    }
}

pub fn record(path: &Path) -> io::Result<()> {
    let mut control = hold(&CONTROL);
    let _ = control.stop(TO_FILE);
    let file = File::create(path)?;
    control.start(TO_FILE, move || outlet::run_file(file))
}

fn port() -> io::Result<u16> {
    let setting = std::env::var_os("QUARTERSTEP_PORT").unwrap_or_default();
    if setting.is_empty() {
        return Ok(47611);
    }
    match setting.to_string_lossy().trim().parse() {
        Ok(port @ 1..) => Ok(port),
        _ => Err(io::Error::new(ErrorKind::InvalidInput, "QUARTERSTEP_PORT is not a port")),
    }
}

pub fn connect() -> io::Result<()> {
    let mut control = hold(&CONTROL);
    if control.threads[TO_LINK].is_some() {
        return Ok(());
    }
    let port = port()?;
    control.start(TO_LINK, move || outlet::run_link(port))
}

pub fn keep_last(seconds: f64) -> io::Result<()> {
    if seconds.is_nan() || seconds <= 0.0 {
        return Err(io::Error::new(ErrorKind::InvalidInput, "the seconds to keep must be over 0"));
    }
    let mut control = hold(&CONTROL);
    if let Some(kept) = &mut session::lock().sinks[TO_MEMORY].keep_seconds {
        *kept = seconds;
        return Ok(());
    }
    control.open_sink(TO_MEMORY, Some(seconds))
}

pub fn save(path: &Path) -> io::Result<()> {
    let _control = hold(&CONTROL);
    let Some(frames) = session::lock().copy_kept() else {
        return Err(io::Error::other("there is nothing to save before keep_last is called"));
    };
    let mut file = File::create(path)?;
    file.write_all(OPENING)?;
    outlet::send_book(&mut file, &mut 0, &mut Vec::new())?;
    file.write_all(&frames)
}

pub fn flush() -> io::Result<()> {
    let _control = hold(&CONTROL);
    let goal = session::lock().sinks[TO_FILE].queued;
    while session::lock().sinks[TO_FILE].gone < goal {
        thread::sleep(Duration::from_millis(1));
    }
    outcome(&session::lock().sinks[TO_FILE])
}

pub fn close() -> io::Result<()> {
    let mut control = hold(&CONTROL);
    {
        let mut session = session::lock();
        session.finish_frame(true);
        CAPTURING.store(false, Relaxed);
        OPEN.store(0, Relaxed);
    }
    let written = control.stop(TO_FILE);
    let _ = control.stop(TO_LINK);
    *session::lock() = Session::default();
    *book::lock() = Book::default();
    written
}
