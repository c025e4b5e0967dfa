//! What the app and a worker say to each other. Both are the same program, so it has no version.
//!
//! A job carries the state that it starts from. So a worker keeps nothing of a take but its level, and
//! any worker can do any job.

use std::io::{self, Read};

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::declaration::Declaration;
use crate::toolkit::{Note, Query};

/// It names the library that this process is to be the worker of.
pub const WORKER_VARIABLE: &str = "QUARTERSTEP_WORKER_OF";
pub const MOST_STATE_BYTES: usize = 64 << 20;

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// The triangles of the level, and then of each moving body.
    Level(Vec<Vec<[Vec3; 3]>>),
    Job(Job),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Work {
    Init,
    /// Only writes the channels of the state that it is given.
    Record,
    Step,
    Draw,
}

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub work: Work,
    pub state: Vec<u8>,
    pub start: Vec3,
    pub rate: u32,
    pub seed: u32,
    /// What the clock read at tick 0, in ticks.
    pub head_start: usize,
    /// The work is done once for each, and answered up to a [`Reply::End`].
    pub frames: Vec<Frame>,
    pub is_recorded: bool,
    pub is_explained: bool,
    pub waits_for_debugger: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Frame {
    pub tick: usize,
    /// One for each parameter and then each part of the setup, or none if they are as before.
    pub settings: Vec<Vec3>,
    /// One for each control, or none if there is no input.
    pub input: Vec<f32>,
    /// Each moving body's pose before and after.
    pub poses: Vec<[(Vec3, Quat); 2]>,
}

#[derive(Serialize, Deserialize)]
pub enum Reply<'a> {
    /// The library has loaded. The numbers are its `state_size` and `state_version`.
    Declared(Box<Declaration>, usize, u32),
    Channel {
        name: &'a str,
        unit: &'a str,
        value: Written<'a>,
    },
    Finding {
        kind: &'a str,
        channel: &'a str,
        message: &'a str,
    },
    /// The file and the line of the calls that follow.
    At(&'a str, usize),
    Query(Query),
    Note(Note),
    State(&'a [u8]),
    /// A debugger may attach now.
    Waiting,
    End,
    /// It is the worker's last.
    Failed(String),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Written<'a> {
    Number(f32),
    Vector(Vec3),
    Position(Vec3),
    Word(&'a str),
}

/// Adds a message to `bytes`, behind its length.
pub fn encode(message: &impl Serialize, bytes: &mut Vec<u8>) {
    let start = bytes.len();
    bytes.extend([0; 4]);
    // Writing to a vector cannot fail. A message that did would be refused by its reader.
    _ = postcard::to_io(message, &mut *bytes);
    let length = (bytes.len() - start - 4) as u32;
    bytes[start..start + 4].copy_from_slice(&length.to_le_bytes());
}

/// Replaces `bytes` with the next message's.
pub fn read(from: &mut impl Read, bytes: &mut Vec<u8>, most: usize) -> io::Result<()> {
    let mut length = [0; 4];
    from.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length) as usize;
    if length > most {
        return Err(io::ErrorKind::InvalidData.into());
    }
    bytes.resize(length, 0);
    from.read_exact(bytes)
}
