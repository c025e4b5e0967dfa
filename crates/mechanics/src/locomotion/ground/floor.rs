//! Lowering the capsule to the floor, and judging what it comes to rest on.

use super::{Ground, Stance};
use crate::Observer;
use crate::collision::{Capsule, Collision, Contact, Hit};
use crate::locomotion::{Event, Floor, Footing};
use crate::slide::{UPRIGHT, clip_velocity, support_normal};

/// How many steep faces one snap may slide down on its way to the floor.
const MAX_FACES: usize = 3;

impl<W: Collision + ?Sized, O: Observer<Event>> Ground<'_, W, O> {
    /// Puts the capsule on a floor within `depth` below it, or leaves it where it is.
    pub(super) fn snap_to_floor(&mut self, start: Capsule, depth: f32, last: Floor) -> Stance {
        let just_below = 2.0 * self.params.slide.skin;
        let mut capsule = start;
        for _ in 0..=MAX_FACES {
            let sunk = (start.a - capsule.a).dot(self.up);
            let left = (depth - sunk).max(0.0);
            let landed = self.sweep_down(capsule, left + just_below, Some(last));
            if landed.floor.is_some() {
                return landed;
            }
            if landed.footing == Footing::Nothing {
                break;
            }
            let sunk = (start.a - landed.capsule.a).dot(self.up);
            capsule = self.slip_down(landed.capsule, (depth - sunk).max(just_below));
        }
        Stance::in_the_air(start)
    }

    /// Follows the steep faces that the capsule touches down by `depth`, or to the next surface.
    fn slip_down(&self, capsule: Capsule, depth: f32) -> Capsule {
        let contacts = self.mover.touching(capsule);
        let downhill = clip_velocity(-self.up, contacts.iter().map(|contact| contact.normal));
        let Some(downhill) = downhill.try_normalize() else { return capsule };
        let length = depth / (-downhill.dot(self.up)).max(0.5);
        let (distance, _) = self.mover.sink(capsule, downhill, length);
        capsule.moved(downhill * distance)
    }

    /// Lowers the capsule straight down. `last` is the floor that it came from, unless it is falling.
    pub(super) fn sweep_down(
        &mut self,
        capsule: Capsule,
        depth: f32,
        last: Option<Floor>,
    ) -> Stance {
        let (distance, hit) = self.mover.sink(capsule, -self.up, depth);
        let moved = -self.up * distance;
        let stance = match hit {
            Some(hit) => self.stand(capsule.moved(moved), hit, last),
            None => Stance::in_the_air(capsule.moved(moved)),
        };
        let reach = -self.up * depth;
        let footing = stance.footing;
        self.observer.observe(|| Event::FloorSweep { capsule, reach, moved, hit, footing });
        stance
    }

    /// Whether a capsule that has come down on `hit` can stand there.
    fn stand(&mut self, capsule: Capsule, hit: Hit, last: Option<Floor>) -> Stance {
        if self.is_walkable(hit.normal) {
            return Stance::on(Floor::new(hit.point, hit.normal, hit.surface.body), capsule);
        }

        // The sweep names one surface, but the capsule may rest on several.
        let contacts = self.mover.touching(capsule);
        for contact in &contacts {
            if self.is_walkable(contact.normal) {
                let floor = Floor::new(contact.point, contact.normal, contact.surface.body);
                return Stance::on(floor, capsule);
            }
        }

        // A round foot touches a step at a steep angle long before it is over the tread.
        for contact in &contacts {
            if let Some(floor) = self.stand_on_step(capsule, contact, last) {
                return Stance { footing: Footing::Step, ..Stance::on(floor, capsule) };
            }
        }

        // Faces that are each too steep can hold the body up between them.
        let normal = support_normal(self.up, contacts.iter().map(|contact| contact.normal));
        if self.is_walkable(normal) {
            let point = capsule.a - normal * (capsule.radius + self.params.slide.skin);
            let floor = Floor::new(point, normal, hit.surface.body);
            return Stance { footing: Footing::Valley, ..Stance::on(floor, capsule) };
        }
        Stance { footing: Footing::TooSteep, ..Stance::in_the_air(capsule) }
    }

    fn stand_on_step(
        &mut self,
        capsule: Capsule,
        contact: &Contact,
        last: Option<Floor>,
    ) -> Option<Floor> {
        if contact.normal.dot(self.up) < UPRIGHT {
            return None;
        }
        if let Some(last) = last {
            return self.find_step(capsule, contact, last);
        }
        // A fall may end on the nose of a stair, but not hang on the edge of a cliff.
        if !self.has_steps_below(capsule, contact.point) {
            return None;
        }
        let here = Floor::new(contact.point, contact.normal, contact.surface.body);
        self.find_step(capsule, contact, here)
    }
}
