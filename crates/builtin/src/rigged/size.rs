//! A guess at the unit of a rig's file.

use glam::Vec3;
use quarterstep_sdk::character::Rig;

/// The heights in metres that a person may have.
const HUMAN: std::ops::Range<f32> = 0.8..2.5;

/// Metres in one unit of a rig. One of no human size in a common unit is made 1.7 m tall.
pub(crate) fn scale(rig: &Rig) -> f32 {
    let size = rig.rest_size().max(Vec3::splat(1e-3));
    // Outstretched arms do not make a figure taller, but one that lies down is as tall as it is long.
    let is_standing = size.y > 0.5 * size.max_element();
    let height = if is_standing { size.y } else { size.max_element() };
    for unit in [1.0, 0.01, 0.001] {
        if HUMAN.contains(&(height * unit)) {
            return unit;
        }
    }
    (1.7 / height).max(1e-4)
}
