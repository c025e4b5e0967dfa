//! One stride: along the floor, round the walls, up a step and down to the floor again.

use glam::Vec3;

use super::step::MOST_RISE;
use super::{Ground, Stance};
use crate::Observer;
use crate::collision::{Capsule, Collision, Contact};
use crate::locomotion::{Event, Floor, Mode, Stage};
use crate::math::project_on_plane;
use crate::slide::{Slide, clip_velocity, support_normal};

/// A move that loses less than this share of its length was not blocked.
const BLOCKED: f32 = 0.002;
/// A move along a crease that makes less than this share of its length gets nowhere.
const DEAD_END: f32 = 0.03;
/// A floor that rises by this much more in a metre is another floor.
const STEEPER: f32 = 1.0;
/// A move that has less than this share of its length along a crease goes across it.
const ACROSS: f32 = 0.5;

impl<W: Collision + ?Sized, O: Observer<Event>> Ground<'_, W, O> {
    /// Shortens a level move so that it has its full length once it is laid on the slope.
    pub(super) fn keep_pace(&self, capsule: Capsule, wanted: Vec3) -> Vec3 {
        let mut contacts = self.mover.touching(capsule);
        // Boots roll round an edge. A walker keeps the pace of the face that the edge belongs to.
        if self.mode == Mode::Walk {
            for contact in &mut contacts {
                if self.is_walkable(contact.normal) && self.is_walkable(contact.face_normal) {
                    contact.normal = contact.face_normal;
                }
            }
        }
        let rise = self.rise_over(self.floor_ahead(&contacts, wanted), wanted);
        wanted * (wanted.length() / (wanted + self.up * rise).length())
    }

    /// Moves from `floor` by `level`, which is at right angles to up.
    pub(super) fn stride(&mut self, capsule: Capsule, floor: Floor, level: Vec3) -> Stance {
        // Tilt the move onto the floor without changing its heading.
        let contacts = self.mover.touching(capsule);
        let mut slope = self.floor_ahead(&contacts, level);
        let is_crease = slope != self.up && contacts.iter().all(|contact| contact.normal != slope);
        let is_shed = is_crease && self.is_shed(&contacts, slope, level);
        if is_shed {
            slope = self.up;
        }
        let motion = level + self.up * self.rise_over(slope, level);
        self.observer.observe(|| Event::Proposed { capsule, motion });

        // In this slide, all that is steep is a wall.
        let mut slide = self.slide_along(slope, capsule, motion);

        // A crease may lead nowhere, as in a pit of three faces. A level move follows one face
        // out of it, and the snap finds the next crease.
        let is_dead_end = slide.capsule.a.distance(capsule.a) < DEAD_END * level.length();
        if is_crease && is_dead_end && !is_shed {
            slide = self.slide_along(self.up, capsule, level);
        }

        // A floor that is met on the way may rise more than the one that the move was laid on. The
        // crease between the two can lead backwards, so the move is laid on the new floor.
        let progress = (slide.capsule.a - capsule.a).dot(level) / level.length_squared();
        if progress < DEAD_END && !is_crease {
            let met = self.floor_ahead(&self.mover.touching(slide.capsule), level);
            let rise = self.rise_over(met, level);
            if rise > self.rise_over(slope, level) + STEEPER * level.length() {
                let uphill = (level + self.up * rise).clamp_length_max(motion.length());
                slide = self.slide_along(met, capsule, uphill);
            }
        }

        // One of those walls may be a step.
        let moved = slide.capsule.a - capsule.a;
        let blocked = level - project_on_plane(moved, self.up);
        let is_blocked = blocked.length() > BLOCKED * level.length();
        if is_blocked && self.params.walk.step_height > 0.0 {
            let most_rise = (MOST_RISE * level.length() - moved.dot(self.up)).max(0.0);
            if let Some(climbed) = self.try_step_up(slide.capsule, floor, blocked, most_rise) {
                return climbed;
            }
        }

        if is_blocked && self.is_rattle(slope, capsule, slide.capsule, motion) {
            slide.capsule = capsule;
        }

        // The snap reaches a step down, or as far as the steepest floor drops in this move.
        let max_slope_tan = libm::tanf(self.max_slope.to_radians());
        let depth = self.params.walk.step_height.max(motion.length() * max_slope_tan);
        Stance { is_shed, ..self.snap_to_floor(slide.capsule, depth, floor) }
    }

    /// Whether a move across a sloping `crease` gets further along the face that it presses on.
    ///
    /// It then follows that face, as it would a wall, and the snap takes it down the crease.
    /// Otherwise the top of a crease would hold a walker that is steered to either side.
    fn is_shed(&self, contacts: &[Contact], crease: Vec3, level: Vec3) -> bool {
        let level_part = |normal: Vec3| project_on_plane(normal, self.up).normalize_or_zero();
        let downhill = level_part(crease);
        let along_crease = level.dot(downhill).abs();
        if along_crease > ACROSS * level.length() {
            return false;
        }
        let steep = contacts.iter().filter(|contact| !self.is_walkable(contact.normal));
        let along_face = clip_velocity(level, steep.map(|contact| level_part(contact.normal)));
        let gain = along_face.length() - along_crease;
        along_face.dot(downhill) > 0.0 && gain > DEAD_END * level.length()
    }

    fn try_step_up(
        &mut self,
        capsule: Capsule,
        floor: Floor,
        blocked: Vec3,
        most_rise: f32,
    ) -> Option<Stance> {
        // A slide round the corner of a step ends clear of it, so close up to it again.
        let contacts = self.mover.touching(capsule);
        let is_in_the_way = |contact: &Contact| {
            !self.is_walkable(contact.normal) && contact.normal.dot(blocked) < 0.0
        };
        let mut closed = Vec3::ZERO;
        if !contacts.iter().any(is_in_the_way) {
            closed = self.mover.advance(capsule, blocked).0;
        }

        let at_step = capsule.moved(closed);
        let normal = self.step_in_the_way(at_step, floor, blocked - closed)?;
        self.begin(Stage::StepUp);
        let climbed = self.climb(at_step, floor, normal, blocked - closed, most_rise);
        let gain = (climbed.capsule.a - capsule.a).dot(blocked.normalize_or_zero());
        let taken = climbed.floor.is_some() && gain > -1e-5;
        self.observer.observe(|| Event::StepChosen { gain, taken });
        self.end();
        if !taken {
            return None;
        }
        Some(climbed)
    }

    /// Slides a move along the floor with this normal, without climbing what is too steep.
    pub(super) fn slide_along(
        &mut self,
        floor_normal: Vec3,
        capsule: Capsule,
        motion: Vec3,
    ) -> Slide {
        let mover = self.mover.on_floor(self.up, self.max_slope, floor_normal);
        let slide = mover.slide(capsule, motion, self.observer);
        self.report.count(&slide);
        slide
    }

    /// The normal of the floor that a level move is about to follow.
    ///
    /// Where several floors touch, it is the one that rises most. That is what takes magboots out
    /// of an inner corner and up the wall.
    fn floor_ahead(&self, contacts: &[Contact], level: Vec3) -> Vec3 {
        let mut floors = Vec::new();
        for (index, contact) in contacts.iter().enumerate() {
            if self.is_walkable(contact.normal) {
                floors.push(contact.normal);
                continue;
            }
            // The crease between two steep faces is a floor, if it is flat enough itself.
            for other in &contacts[index + 1..] {
                let crease = support_normal(self.up, [contact.normal, other.normal]);
                if !self.is_walkable(other.normal) && self.is_walkable(crease) {
                    floors.push(crease);
                }
            }
        }
        let rise = |normal: &Vec3| self.rise_over(*normal, level);
        floors.into_iter().max_by(|a, b| rise(a).total_cmp(&rise(b))).unwrap_or(self.up)
    }

    /// How far a floor with this normal rises along a level move.
    fn rise_over(&self, normal: Vec3, level: Vec3) -> f32 {
        -level.dot(normal) / self.up.dot(normal)
    }
}
