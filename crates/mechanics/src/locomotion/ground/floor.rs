//! Sweeping down to the floor, and judging what is found.

use super::{Ground, Stance};
use crate::Observer;
use crate::collision::{Capsule, Collision, Filter, Hit};
use crate::locomotion::{Event, Floor, Footing};
use crate::math::across;

/// How far past a step's edge its tread is looked for, and how far above and below.
const TREAD_MARGIN: f32 = 0.005;

impl<W: Collision + ?Sized, O: Observer<Event>> Ground<'_, W, O> {
    /// Puts the capsule on a floor within `depth` below it, or leaves it where it is.
    pub(super) fn snap(&mut self, capsule: Capsule, depth: f32, last: Floor) -> Stance {
        let landed = self.descend(capsule, depth + 2.0 * self.params.slide.skin, Some(last));
        if landed.floor.is_some() { landed } else { Stance { capsule, floor: None } }
    }

    /// Moves down by `depth`, stopping on a floor and sliding off anything steeper.
    pub(super) fn descend(&mut self, capsule: Capsule, depth: f32, last: Option<Floor>) -> Stance {
        // The sweep always reaches a floor that is being touched, however slow the fall.
        let just_below = 2.0 * self.params.slide.skin;
        let (landed, footing) = self.sweep_down(capsule, depth.max(just_below), last);
        match footing {
            Footing::Floor | Footing::Step => landed,
            Footing::Nothing => Stance { capsule: capsule.moved(-self.up * depth), floor: None },
            Footing::TooSteep => {
                let slide = self.mover.slide(capsule, -self.up * depth, self.observer);
                self.report.count(&slide);
                let (landed, _) = self.sweep_down(slide.capsule, just_below, last);
                if landed.floor.is_some() {
                    landed
                } else {
                    Stance { capsule: slide.capsule, floor: None }
                }
            }
        }
    }

    fn sweep_down(
        &mut self,
        capsule: Capsule,
        depth: f32,
        last: Option<Floor>,
    ) -> (Stance, Footing) {
        let reach = -self.up * depth;
        let (moved, hit) = self.mover.advance(capsule, reach);
        let footing = match hit {
            None => Footing::Nothing,
            Some(hit) if self.can_stand_on(hit.normal) => Footing::Floor,
            Some(hit) if last.is_some_and(|last| self.has_tread(hit, last)) => Footing::Step,
            Some(_) => Footing::TooSteep,
        };
        self.observer.observe(|| Event::FloorSweep { capsule, reach, moved, hit, footing });
        let floor = hit.filter(|_| footing != Footing::TooSteep).map(|hit| Floor {
            point: hit.point,
            normal: hit.normal,
            body: hit.surface.body,
        });
        (Stance { capsule: capsule.moved(moved), floor }, footing)
    }

    /// Whether a steep contact is the nose or the sloping riser of a step. A round foot touches a
    /// step at a steep angle long before it is over the tread, so the normal alone cannot tell.
    fn has_tread(&mut self, contact: Hit, last: Floor) -> bool {
        let headroom = self.params.walk.step_height - (contact.point - last.point).dot(self.up);
        let (rise, sideways) = (contact.normal.dot(self.up), across(contact.normal, self.up));
        if headroom < -1e-3 || rise <= 0.0 {
            return false;
        }
        let on_riser = contact.normal.dot(contact.face_normal) > 1.0 - 1e-6;
        let run = if on_riser { headroom * rise / sideways.length() } else { 0.0 };
        let beyond = contact.point - sideways.normalize_or_zero() * (run + TREAD_MARGIN);
        let from = beyond + self.up * (headroom + 2.0 * TREAD_MARGIN);
        let length = headroom + 4.0 * TREAD_MARGIN;
        let hit = self.world.ray(from, -self.up, length, Filter::All);
        let found = hit.is_some_and(|hit| self.can_stand_on(hit.face_normal));
        self.observer.observe(|| Event::TreadRay { from, to: from - self.up * length, hit, found });
        found
    }
}
