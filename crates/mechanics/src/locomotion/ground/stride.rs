//! One move over the ground: along the slope, round the walls, and over a step if that helps.

use glam::Vec3;

use super::{Ground, Stance};
use crate::Observer;
use crate::collision::{Capsule, Collision, Contact};
use crate::locomotion::{Event, Floor, Mode, Stage};
use crate::math::across;

/// A step is worth taking when it gains at least this share of the move.
const WORTHWHILE: f32 = 0.02;

impl<W: Collision + ?Sized, O: Observer<Event>> Ground<'_, W, O> {
    /// Tilts `level` onto the floor without changing its heading.
    ///
    /// Where two floors touch, the one that rises more is the one ahead. That is what takes
    /// magboots out of an inner corner and up the wall.
    pub(super) fn along_floor(&self, capsule: Capsule, level: Vec3) -> Vec3 {
        // Boots roll round an edge. A walker keeps its pace over the face that the edge belongs to.
        let slope = |contact: &Contact| match self.mode {
            Mode::Walk if self.can_stand_on(contact.face_normal) => contact.face_normal,
            _ => contact.normal,
        };
        let rise = (self.mover.touching(capsule).iter())
            .filter(|contact| self.can_stand_on(contact.normal))
            .map(|contact| -level.dot(slope(contact)) / self.up.dot(slope(contact)))
            .reduce(f32::max);
        level + self.up * rise.unwrap_or(0.0)
    }

    pub(super) fn stride(&mut self, capsule: Capsule, floor: Floor, motion: Vec3) -> Stance {
        self.observer.observe(|| Event::Proposed { capsule, motion });
        let level = across(motion, self.up);
        let slope_tan = (1.0 - self.max_slope_cos * self.max_slope_cos).sqrt() / self.max_slope_cos;
        let step_height = self.params.walk.step_height;
        let snap_depth = step_height.max(motion.length() * slope_tan);

        let slide = self.slide_level(capsule, motion);
        let low = self.snap(slide.capsule, snap_depth, floor);

        let heading = level.normalize_or_zero();
        let progress = |stance: Stance| (stance.capsule.a - capsule.a).dot(heading);
        let worthwhile = WORTHWHILE * level.length();
        let step_top = floor.point.dot(self.up) + step_height;
        let low_obstacle = slide.planes.iter().any(|plane| {
            !self.can_stand_on(plane.normal)
                && plane.point.dot(self.up) <= step_top + capsule.radius
        });
        if step_height == 0.0 || !low_obstacle || level.length() - progress(low) < worthwhile {
            return low;
        }

        self.stage(Stage::StepUp, |ground| {
            let (lift, _) = ground.mover.advance(capsule, ground.up * step_height);
            ground.observer.observe(|| Event::Lifted { capsule, lift });
            // This slide is only a trial, so running out of sweeps in it drops nothing.
            let mover = ground.mover.climbing_up_to(ground.up, ground.max_slope);
            let over = mover.slide(capsule.moved(lift), level, ground.observer);
            let high = ground.snap(over.capsule, lift.length() + snap_depth, floor);

            let gain = progress(high) - progress(low);
            let in_reach = |landing: Floor| landing.point.dot(ground.up) <= step_top + 1e-3;
            let taken = gain >= worthwhile && high.floor.is_some_and(in_reach);
            ground.observer.observe(|| Event::StepChosen { gain, taken });
            if taken { high } else { low }
        })
    }
}
