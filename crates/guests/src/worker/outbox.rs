//! Replies on their way to the app. Each tick's are sent when it ends, so a crash loses no earlier one.

use std::fs::File;
use std::io::Write;

use quarterstep_sdk::Error;

use super::system;
use crate::protocol::{self, MOST_STATE_BYTES, Reply};

pub struct Outbox {
    pipe: File,
    bytes: Vec<u8>,
}

impl Outbox {
    pub fn new(pipe: File) -> Self {
        Self { pipe, bytes: Vec::new() }
    }

    pub fn add(&mut self, reply: &Reply) {
        protocol::encode(reply, &mut self.bytes);
        if self.bytes.len() > 2 * MOST_STATE_BYTES {
            self.bytes.clear();
            self.fail(&Error::new("it writes channels without end; is this an endless loop?"));
        }
    }

    pub fn send(&mut self) {
        if self.pipe.write_all(&self.bytes).is_err() {
            system::exit();
        }
        self.bytes.clear();
    }

    pub fn end(&mut self) {
        system::flush_prints();
        self.add(&Reply::End);
        self.send();
    }

    /// Reports a mistake of the library's, and ends the worker.
    pub fn fail(&mut self, error: &Error) -> ! {
        system::flush_prints();
        self.add(&Reply::Failed(error.to_string()));
        self.send();
        system::exit()
    }
}
