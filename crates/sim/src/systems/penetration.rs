//! The check that every system with a capsule makes of it.

use quarterstep_mechanics::collision::{Capsule, Collision, Filter, World};

/// The name of the channel, and the kind of the finding.
pub(super) const PENETRATION: &str = "penetration";
/// Deeper than this, in metres, is a finding.
pub(super) const TOO_DEEP: f32 = 0.002;

pub(super) fn depth(capsule: Capsule, world: &World) -> f32 {
    world.overlap(capsule, 0.0, Filter::All).first().map_or(0.0, |contact| -contact.gap)
}
