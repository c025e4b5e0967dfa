//! Checks a sweep's answer with the true capsule at closely spaced poses. It is for tools and
//! tests: far slower than the sweep, and it never affects the motion.

use super::Swept;
use crate::collision::{Collision, Contact, Filter};

/// How far the capsule's end moves from one pose to the next.
const SPACING: f32 = 0.004;
const MAX_POSES: f32 = 1000.0;

/// What the true capsule meets during the part of a turn that a sweep accepted.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reference {
    /// How many poses were tested.
    pub poses: u32,
    /// The first angle at which the capsule is in the level, if it ever is.
    pub first_overlap: Option<f32>,
    /// The deepest overlap, which the sweep missed.
    pub deepest: Option<Contact>,
}

impl Swept {
    /// Tests the accepted part of the turn.
    pub fn reference<W: Collision + ?Sized>(&self, world: &W) -> Reference {
        let poses = (self.angle * self.wanted.arm() / SPACING).ceil().clamp(1.0, MAX_POSES);
        let mut reference = Reference { poses: poses as u32, first_overlap: None, deepest: None };

        // Poses that are nearer to a clear one than it is to the level are clear too.
        let spacing = self.angle * self.wanted.arm() / poses;
        let mut known_clear = 0;
        for pose in 1..=reference.poses {
            if pose <= known_clear {
                continue;
            }
            let angle = self.angle * pose as f32 / poses;
            let margin = spacing * (reference.poses - pose) as f32;
            let contacts =
                world.distinct_contacts(self.wanted.capsule_at(angle), margin, Filter::All);
            let Some(&contact) = contacts.first() else { break };
            known_clear = pose.saturating_add((contact.gap / spacing) as u32);

            // Resting exactly on a surface is not being in it.
            if contact.gap <= -1e-4 {
                reference.first_overlap.get_or_insert(angle);
                reference.deepest = reference
                    .deepest
                    .filter(|deepest| deepest.gap <= contact.gap)
                    .or(Some(contact));
            }
        }
        reference
    }
}
