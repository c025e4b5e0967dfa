use std::collections::BTreeMap;

use glam::Vec3;

use super::simplify::Prop;
use super::tree::{Child, Tree};
use crate::lanes::{LANES, Packed, first_lanes, get_lane, set_lane};

/// Triangles in a bounding volume hierarchy.
#[derive(Clone, Debug)]
pub struct Mesh {
    triangles: Vec<[Vec3; 3]>,
    pub(super) tree: Tree,
    /// One for each leaf of the tree.
    pub(super) blocks: Vec<Block>,
    /// By the node of each.
    pub(super) props: BTreeMap<Child, Prop>,
    /// How far it reaches from its origin.
    pub(super) radius: f32,
}

/// The triangles of one leaf, each in a lane.
#[derive(Clone, Debug, Default)]
#[repr(C, align(32))]
pub(super) struct Block {
    pub corners: [Packed; 3],
    /// Their places in the mesh's list.
    pub indices: [u32; LANES],
    /// A bit for each lane that has one.
    pub used: u32,
}

impl Block {
    fn new(indices: &[u32], triangles: &[[Vec3; 3]]) -> Self {
        let mut block = Self { used: first_lanes(indices.len()), ..Self::default() };
        for lane in 0..LANES {
            // Spare lanes repeat a triangle, so that no arithmetic on them is slow.
            let index = indices[lane.min(indices.len() - 1)];
            block.indices[lane] = index;
            for (packed, corner) in block.corners.iter_mut().zip(triangles[index as usize]) {
                set_lane(packed, lane, corner);
            }
        }
        block
    }

    #[inline(always)]
    pub fn triangle(&self, lane: usize) -> [Vec3; 3] {
        let [a, b, c] = &self.corners;
        [get_lane(a, lane), get_lane(b, lane), get_lane(c, lane)]
    }
}

impl Mesh {
    /// Builds the hierarchy. Triangles that have no area or are not finite are left out.
    pub fn new(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let triangles: Vec<_> = triangles.into_iter().filter(Self::keeps).collect();
        let mut tree =
            Tree::new(triangles.iter().map(|&[a, b, c]| [a.min(b).min(c), a.max(b).max(c)]));
        let leaves = std::mem::take(&mut tree.leaves);
        let blocks = leaves.iter().map(|leaf| Block::new(leaf, &triangles)).collect();
        let props = tree.props().map(|node| (node, Prop::default())).collect();
        let furthest = triangles.iter().flatten().map(|it| it.length_squared()).fold(0.0, f32::max);
        Self { triangles, tree, blocks, props, radius: furthest.sqrt() }
    }

    /// Whether [`Self::new`] keeps a triangle.
    pub fn keeps(corners: &[Vec3; 3]) -> bool {
        let [a, b, c] = corners.map(|corner| corner.as_dvec3());
        let doubled = (b - a).cross(c - a).length();
        doubled.is_finite() && doubled > 1e-12
    }

    /// The triangles that were kept. A [`Surface`](super::Surface) indexes this list.
    pub fn triangles(&self) -> &[[Vec3; 3]] {
        &self.triangles
    }
}
