//! Stand-ins for a mesh's dense parts, with the same shape in far fewer triangles.
//!
//! Each is made when a query first needs it, by collapsing edges. It depends only on the part and the
//! tolerance, so a result does not depend on which query came first.

use std::sync::OnceLock;

use glam::Vec3;
use optimesh::indexgenerator::generate_position_remap;
use optimesh::simplifier::{
    AttributesMut, SIMPLIFY_ERROR_ABSOLUTE, SIMPLIFY_PRUNE, SimplifyTarget, VertexDataMut,
    simplify_with_update,
};

use super::Mesh;
use super::mesh::Block;
use crate::lanes::lanes_of;

/// In metres. A query gets the largest that is within its own.
const TOLERANCES: [f32; 6] = [0.000_75, 0.001_5, 0.003, 0.006, 0.012, 0.024];
const BYTES_PER_CORNER: usize = size_of::<[f32; 3]>();

/// A dense part of a mesh.
#[derive(Clone, Debug, Default)]
pub(super) struct Prop([OnceLock<StandIn>; TOLERANCES.len()]);

#[derive(Clone, Debug)]
pub(super) struct StandIn {
    pub mesh: Mesh,
    /// For each of its triangles, one of the prop's own that has a corner there.
    pub originals: Vec<u32>,
}

impl Prop {
    /// There is none if the tolerance is too fine. `blocks` are the prop's own.
    pub fn stand_in(&self, blocks: &[Block], tolerance: f32) -> Option<&StandIn> {
        let level = TOLERANCES.iter().rposition(|&it| it <= tolerance)?;
        Some(self.0[level].get_or_init(|| simplify(blocks, TOLERANCES[level])))
    }
}

fn simplify(blocks: &[Block], tolerance: f32) -> StandIn {
    // In the order of their file, each triangle has three corners of its own, ...
    let mut own = Vec::new();
    for block in blocks {
        own.extend(lanes_of(block.used).map(|lane| (block.indices[lane], block.triangle(lane))));
    }
    own.sort_unstable_by_key(|(index, _)| *index);
    let corners: Vec<_> =
        own.iter().flat_map(|(_, it)| it.map(|corner| corner.to_array())).collect();

    // ... and those in one place are welded into one vertex.
    let mut firsts = vec![0; corners.len()];
    generate_position_remap(&mut firsts, corners.as_flattened(), corners.len(), BYTES_PER_CORNER);
    let mut vertices = Vec::new();
    let mut vertex_owners = Vec::new();
    let mut indices = Vec::with_capacity(corners.len());
    for (corner, &first) in firsts.iter().enumerate() {
        if first as usize == corner {
            indices.push(vertices.len() as u32);
            vertices.push(corners[corner]);
            vertex_owners.push(own[corner / 3].0);
        } else {
            indices.push(indices[first as usize]);
        }
    }
    let mut indices = without_twins(&indices);

    // The vertices that are left are moved to fit the surface. Left on it, they would shrink a ball.
    let count = vertices.len();
    let positions = vertices.as_flattened_mut();
    let options = SIMPLIFY_ERROR_ABSOLUTE | SIMPLIFY_PRUNE;
    let (kept, _) = simplify_with_update(
        &mut indices,
        &mut VertexDataMut { positions, count, stride: BYTES_PER_CORNER },
        &mut AttributesMut { data: &mut [], stride: 0, weights: &[], count: 0 },
        None,
        &SimplifyTarget { target_index_count: 0, target_error: tolerance, options },
    );

    let mut triangles = Vec::new();
    let mut originals = Vec::new();
    for triangle in indices[..kept].as_chunks::<3>().0 {
        let corners = triangle.map(|vertex| Vec3::from(vertices[vertex as usize]));
        if Mesh::keeps(&corners) {
            triangles.push(corners);
            originals.push(vertex_owners[triangle[0] as usize]);
        }
    }
    StandIn { mesh: Mesh::new(triangles), originals }
}

/// A two-sided mesh often has each triangle twice, and no edge of such a pair could collapse. The one
/// that is kept is the earlier, as a rule from the same side as its neighbours.
fn without_twins(indices: &[u32]) -> Vec<u32> {
    let mut seen = std::collections::HashSet::new();
    let mut kept = Vec::with_capacity(indices.len());
    for triangle in indices.as_chunks::<3>().0 {
        let mut sorted = *triangle;
        sorted.sort_unstable();
        if seen.insert(sorted) {
            kept.extend(triangle);
        }
    }
    kept
}
