//! Quarterstep client: a bounded queue of whole frames, which counts those that do not fit.
// SPDX-License-Identifier: MIT OR Apache-2.0

use std::collections::VecDeque;
use std::io;

use crate::book;
use crate::wire::{self, Tag};

/// The longest start of a frame. A sink saves this much for a last frame that only counts drops.
const HEAD_BYTES: usize = 24;

/// What the lanes held.
#[derive(Default)]
pub struct Frame {
    pub seconds: f64,
    pub body: Vec<u8>,
    pub records: u32,
    pub lost: u32,
}

#[derive(Default)]
pub struct Sink {
    pub accepting: bool,
    /// All the bytes that it has ever queued.
    pub queued: u64,
    /// How many of them have been written or given up.
    pub gone: u64,
    pub failure: Option<io::ErrorKind>,
    /// If there is one, old frames make way for new ones.
    pub keep_seconds: Option<f64>,
    ring: VecDeque<u8>,
    size: usize,
    lost_frames: u32,
    /// Whether the next frame must repeat the sliders that are off their defaults.
    restate: bool,
    /// The last value that it was given of each slider.
    told: Vec<f64>,
    tuned: Vec<u8>,
    head: Vec<u8>,
    /// The two clocks count only time that went forward, since a game's may start again.
    oldest_clock: f64,
    newest_clock: f64,
    newest_seconds: f64,
}

impl Sink {
    pub fn new(size: usize) -> io::Result<Self> {
        let mut ring = VecDeque::new();
        ring.try_reserve_exact(size).map_err(|_| io::ErrorKind::OutOfMemory)?;
        Ok(Self { accepting: true, ring, size, ..Self::default() })
    }

    /// Starts its stream afresh, or with false, ends it.
    pub fn accept(&mut self, accepting: bool) {
        self.accepting = accepting;
        self.lost_frames = 0;
        self.gone = self.queued;
        self.ring.clear();
        self.told.clear();
    }

    pub fn waiting(&self) -> usize {
        self.ring.len()
    }

    /// Moves its oldest bytes to `piece`: at least one, and at most `most`.
    pub fn take(&mut self, most: usize, piece: &mut Vec<u8>) {
        let oldest = self.ring.as_slices().0;
        piece.clear();
        piece.extend_from_slice(&oldest[..most.min(oldest.len())]);
        self.ring.drain(..piece.len());
    }

    /// Fills `tuned` with the values that it has yet to hear.
    fn list_tuned(&mut self) {
        // Any kept frame may become the first, so each of them says them all.
        let restate = self.restate || self.keep_seconds.is_some();
        self.tuned.clear();
        for (index, slider) in book::lock().sliders.iter().enumerate() {
            let told = self.told.get(index).copied().unwrap_or(slider.initial);
            if slider.value != told || (restate && slider.value != slider.initial) {
                let parts = [&slider.key.to_le_bytes()[..], &slider.value.to_le_bytes()];
                wire::record(&mut self.tuned, Tag::Tuned, &parts);
            }
        }
    }

    /// Fills `head` with the start of a frame that has `rest` more bytes.
    fn make_head(&mut self, rest: usize, seconds: f64, lost_records: u32) {
        let lossy = self.lost_frames > 0 || lost_records > 0;
        let length = rest + if lossy { 18 } else { 8 };
        self.head.clear();
        self.head.extend_from_slice(&[Tag::Frame as u8, 255]);
        self.head.extend_from_slice(&(length as u32).to_le_bytes());
        self.head.extend_from_slice(&seconds.to_le_bytes());
        if lossy {
            let counts = [&self.lost_frames.to_le_bytes()[..], &lost_records.to_le_bytes()];
            wire::record(&mut self.head, Tag::Dropped, &counts);
        }
    }

    /// Takes the frame, or counts it as lost and gives false.
    pub fn deliver(&mut self, frame: &Frame, last: bool) -> bool {
        self.list_tuned();
        let rest = self.tuned.len() + frame.body.len();
        let needed = 2 * HEAD_BYTES + rest;
        if needed <= self.size {
            self.forget_old(frame.seconds, needed);
        }

        let before = self.ring.len();
        let fits = before + needed <= self.size;
        if fits {
            self.make_head(rest, frame.seconds, frame.lost);
            for part in [&self.head, &self.tuned, &frame.body] {
                self.ring.extend(part);
            }
            self.lost_frames = 0;
            if !self.tuned.is_empty() {
                self.told.clear();
                self.told.extend(book::lock().sliders.iter().map(|slider| slider.value));
            }
        } else if last {
            // No later frame will come to carry the count.
            self.make_head(0, frame.seconds, frame.records.saturating_add(frame.lost));
            self.ring.extend(&self.head);
        } else {
            self.lost_frames = self.lost_frames.saturating_add(1);
        }
        self.restate = !fits;
        self.queued += (self.ring.len() - before) as u64;
        fits
    }

    fn peek<const N: usize>(&self, start: usize) -> [u8; N] {
        std::array::from_fn(|index| self.ring[start + index])
    }

    /// Forgets the kept frames that are too old, or in the way of a new one.
    fn forget_old(&mut self, seconds: f64, needed: usize) {
        let Some(keep_seconds) = self.keep_seconds else { return };
        self.newest_clock += (seconds - self.newest_seconds).max(0.0);
        self.newest_seconds = seconds;
        while !self.ring.is_empty() {
            let age = self.newest_clock - self.oldest_clock;
            if age <= keep_seconds + 1e-6 && self.ring.len() + needed <= self.size {
                return;
            }
            let length = u32::from_le_bytes(self.peek(2));
            let gone = f64::from_le_bytes(self.peek(6));
            self.ring.drain(..6 + length as usize);
            if !self.ring.is_empty() {
                self.oldest_clock += (f64::from_le_bytes(self.peek(6)) - gone).max(0.0);
            }
        }
        self.oldest_clock = 0.0;
        self.newest_clock = 0.0;
    }

    pub fn copy_with(&mut self, open: &Frame) -> Vec<u8> {
        self.list_tuned();
        self.make_head(self.tuned.len() + open.body.len(), open.seconds, open.lost);
        let (older, newer) = self.ring.as_slices();
        [older, newer, &self.head, &self.tuned, &open.body].concat()
    }
}
