//! One ray or sweep through one mesh.

use glam::Vec3;

use super::closest::LocalTriangle;
use super::placed::Placed;
use super::sieve::SweptSieve;
use super::sweep::{self, FirstHit};
use super::tree::Walk;
use super::{Capsule, Triangle};
use crate::lanes::*;

#[derive(Clone, Copy)]
pub(super) struct Cast {
    pub capsule: Capsule,
    pub direction: Vec3,
    /// A ray hits a triangle that it starts on, whichever way it goes. A sphere of no size does not.
    pub is_ray: bool,
}

impl Cast {
    /// Offers `first` each hit on the mesh that could come before those that it has.
    pub fn through(&self, placed: &Placed, first: &mut FirstHit) {
        dispatch!(placed.instructions, simd => self.search(simd, placed, first));
    }

    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, placed: &Placed, first: &mut FirstHit) {
        let direction = placed.direction_in_body(self.direction);
        let sieve = SweptSieve::new(simd, placed.padded_in_body(self.capsule), direction);
        let mut walk = Walk::new(&placed.mesh.tree);
        let mut reach = first.reach().min(f32::MAX);
        while let Some((leaf, after)) = walk.next_by_rank(
            simd,
            reach,
            #[inline(always)]
            |node| sieve.box_distances(node),
        ) {
            let block = &placed.mesh.blocks[leaf];
            let (mut left, distances) = sieve.triangle_distances(block, after, reach);

            // The likeliest first, since its hit rules out most of the others.
            while left != 0 {
                let lane = lowest(simd, distances, left);
                self.test(placed.triangle(block, lane), distances[lane] > 0.0, first);
                reach = reach.min(first.reach());
                left &= bits(distances.simd_le(reach)) & !(1 << lane);
            }
        }
    }

    #[inline(never)]
    fn test(&self, triangle: Triangle, starts_clear: bool, first: &mut FirstHit) {
        let capsule = self.capsule;
        let local = LocalTriangle::new(triangle.corners, capsule.a);
        let direction = self.direction.as_dvec3();
        let reach = f64::from(first.reach());
        let touch = if self.is_ray {
            sweep::ray(&local, direction, reach)
        } else {
            sweep::capsule(
                &local,
                capsule.axis(),
                capsule.radius.into(),
                direction,
                reach,
                starts_clear,
            )
        };
        if let Some(touch) = touch {
            first.offer(touch, &local, capsule.a, triangle.surface);
        }
    }
}
