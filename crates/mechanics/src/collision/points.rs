//! Points that can be looked up by place.

use glam::Vec3;

use super::Capsule;
use super::sieve::Sieve;
use super::tree::{Tree, Walk};
use crate::lanes::*;

#[derive(Clone, Debug)]
pub(crate) struct Points {
    tree: Tree,
    /// Those of each leaf.
    packed: Vec<Packed>,
    count: usize,
}

impl Points {
    pub fn new(points: &[Vec3]) -> Self {
        let tree = Tree::new(points.iter().map(|&point| [point, point]));
        let mut packed = vec![Packed::default(); tree.leaves.len()];
        for (packed, leaf) in packed.iter_mut().zip(&tree.leaves) {
            for (lane, &index) in leaf.iter().enumerate() {
                set_lane(packed, lane, points[index as usize]);
            }
        }
        Self { tree, packed, count: points.len() }
    }

    /// In order, the index of each that is within `range` of `center`.
    pub fn within(&self, center: Vec3, range: f32) -> Vec<usize> {
        // A bit for each point puts them in order with no sorting.
        let mut flags = smallvec::SmallVec::<[u64; 16]>::from_elem(0, self.count.div_ceil(64));
        dispatch!(Instructions::new(), simd => {
            let sieve = Sieve::new(simd, Capsule::sphere(center, range));
            let mut walk = Walk::new(&self.tree);
            while let Some(leaf) = walk.next(simd, #[inline(always)] |_, node| bits(sieve.box_gaps(node).simd_le(0.0))) {
                let offsets = Vectors::load(simd, &self.packed[leaf]) - Vectors::splat(simd, center);
                let near = bits(offsets.dot(offsets).simd_le(range * range));
                for (lane, &index) in self.tree.leaves[leaf].iter().enumerate() {
                    flags[index as usize / 64] |= u64::from(near >> lane & 1) << (index % 64);
                }
            }
        });
        let mut found =
            Vec::with_capacity(flags.iter().map(|word| word.count_ones() as usize).sum());
        for (place, mut word) in flags.into_iter().enumerate() {
            while word != 0 {
                found.push(64 * place + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
        found
    }
}
