//! Quarterstep client: the open frame, and the sinks that it goes to.
// SPDX-License-Identifier: MIT OR Apache-2.0

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};

use crate::book;
use crate::pen::{GRANTED, Lane};
use crate::sink::{Frame, Sink};
use crate::wire::{self, Tag, hold};

pub const TO_FILE: usize = 0;
pub const TO_LINK: usize = 1;
pub const TO_MEMORY: usize = 2;
const MOST_LANES: usize = 256;

/// Counts the openings, and is 0 while closed.
pub static OPEN: AtomicU32 = AtomicU32::new(0);
/// Whether this frame goes anywhere.
pub static CAPTURING: AtomicBool = AtomicBool::new(false);
pub static DROPPED: AtomicU64 = AtomicU64::new(0);
static SESSION: LazyLock<Mutex<Session>> = LazyLock::new(Mutex::default);

#[derive(Default)]
pub struct Session {
    pub sinks: [Sink; 3],
    lanes: Vec<Arc<Mutex<Lane>>>,
    frame: Frame,
}

pub fn lock() -> MutexGuard<'static, Session> {
    hold(&SESSION)
}

impl Session {
    pub fn join(&mut self, lane: &Arc<Mutex<Lane>>) -> bool {
        if !CAPTURING.load(Relaxed) {
            return false;
        }
        if self.lanes.len() == MOST_LANES {
            book::lock().lose();
            return false;
        }
        self.lanes.push(Arc::clone(lane));
        true
    }

    fn gather(&mut self, finishing: bool) {
        let frame = &mut self.frame;
        frame.body.clear();
        frame.records = 0;
        frame.lost = 0;
        for (index, lane) in self.lanes.iter().enumerate() {
            let mut lane = hold(lane);
            if index > 0 {
                wire::head(&mut frame.body, Tag::Section, 0);
            }
            frame.body.extend_from_slice(&lane.bytes);
            frame.records += lane.records;
            frame.lost = frame.lost.saturating_add(lane.lost);
            if finishing {
                lane.leave();
            }
        }
        book::lock().tell_game();
    }

    pub fn finish_frame(&mut self, last: bool) {
        if !CAPTURING.load(Relaxed) {
            return;
        }
        self.gather(true);
        self.lanes.clear();
        GRANTED.store(0, Relaxed);
        self.frame.lost = self.frame.lost.saturating_add(std::mem::take(&mut book::lock().lost));

        let mut whole = self.frame.lost == 0;
        for sink in &mut self.sinks {
            if sink.accepting {
                whole &= sink.deliver(&self.frame, last);
            }
        }
        if !whole {
            DROPPED.fetch_add(1, Relaxed);
        }
    }

    pub fn start_frame(&mut self, seconds: f64) {
        if OPEN.load(Relaxed) == 0 {
            return;
        }
        self.finish_frame(false);
        if seconds.is_finite() {
            self.frame.seconds = seconds;
        }
        book::lock().move_sliders();
        CAPTURING.store(self.sinks.iter().any(|sink| sink.accepting), Relaxed);
    }

    /// The kept frames and the open one, copied so that the game can go on while they are written.
    pub fn copy_kept(&mut self) -> Option<Vec<u8>> {
        if !self.sinks[TO_MEMORY].accepting {
            return None;
        }
        if !CAPTURING.load(Relaxed) {
            return Some(Vec::new());
        }
        self.gather(false);
        Some(self.sinks[TO_MEMORY].copy_with(&self.frame))
    }
}
