//! Keeps a stride's snap to the floor from being a jump.

use glam::Vec3;

use super::{Ground, Stance};
use crate::Observer;
use crate::collision::{Capsule, Collision};
use crate::locomotion::{Event, Floor};

/// A body steps down at up to this many times its own speed, ...
const SINK_RATIO: f32 = 1.4;
/// ... or at this many metres a second, if that is more.
const SINK_SPEED: f32 = 3.0;
/// Going backwards by less than this, in metres, is rounding.
const BACKWARDS: f32 = 2e-4;

impl<W: Collision + ?Sized, O: Observer<Event>> Ground<'_, W, O> {
    /// Limits the stride from `start`, on `floor`, that was meant to go by `wanted`.
    pub(super) fn settle(
        &mut self,
        start: Capsule,
        floor: Floor,
        snapped: Stance,
        wanted: Vec3,
        dt: f32,
    ) -> Stance {
        if snapped.floor.is_none() {
            return snapped;
        }
        let moved = snapped.capsule.a - start.a;
        let mut to = snapped;

        // A stride onto a steep face slips back off it. The next would climb it again, and the
        // body would shake there, so it stays.
        let is_thrown_back = moved.dot(wanted) < -BACKWARDS * wanted.length();
        if is_thrown_back && !snapped.is_shed {
            to = self.snap_to_floor(start, self.params.walk.step_height, floor);
        }

        // A step down is spread over time.
        let motion = to.capsule.a - start.a;
        let longest = (SINK_RATIO * wanted.length()).max(SINK_SPEED * dt);
        if motion.dot(self.up) < 0.0 && motion.length() > longest {
            let part = motion.clamp_length_max(longest);
            to.capsule = self.mover.slide::<Event>(start, part, &mut ()).capsule;
        }

        if to.capsule != snapped.capsule {
            let kept = to.capsule.a - start.a;
            self.observer.observe(|| Event::Settled { capsule: start, moved, kept });
        }
        to
    }
}
