//! How large a hole the level needs for the actor to be seen. The level shader cuts it.

use glam::Vec3;
use quarterstep_sim::Level;
use quarterstep_sim::explain::{Dither, Subject};

use super::camera::Lens;

/// The radius of the hole when it is fully open, in radii of the actor.
const FULL_RADII: f32 = 2.2;
/// Lines of sight to points up the actor's middle.
const SIGHT_LINES: u8 = 16;

/// The hole opens as more of the actor is hidden, so a wall that is merely near stays whole.
pub fn hole(level: &Level, time: f64, subject: Subject, lens: &Lens) -> Dither {
    let eye = subject.center + lens.towards_eye(subject.center);
    let up = subject.rotation * Vec3::Y * subject.radius;
    let height = |line: u8| 0.92 * (2.0 * f32::from(line) / f32::from(SIGHT_LINES - 1) - 1.0);
    let hidden =
        (0..SIGHT_LINES).filter(|&line| level.hides(eye, subject.center + up * height(line), time));
    let opening = (2.5 * hidden.count() as f32 / f32::from(SIGHT_LINES)).min(1.0).cbrt();
    Dither { radius: FULL_RADII * subject.radius * opening, softness: 0.0, strength: 1.0 }
}
