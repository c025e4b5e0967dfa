//! The triangles and skin weights of one mesh.

use ufbx::{Mesh, Node, SkinDeformer};

use super::scene::vector;
use crate::import::limits::check_corner_count;
use crate::{Error, Result};

/// How many skin weights may be read in all. A small file can place one mesh over and over.
const MAX_WEIGHTS: usize = 50_000_000;

pub(super) struct Triangle {
    /// Indices into the mesh's lists of what each corner of each face has.
    pub corners: [usize; 3],
    /// An index into its node's materials.
    pub material: usize,
}

/// How many triangles these nodes place, known before any is given memory.
pub(super) fn triangle_count(nodes: &[&Node]) -> usize {
    let meshes = nodes.iter().filter_map(|node| node.mesh.as_ref());
    meshes.map(|mesh| mesh.num_triangles).sum()
}

/// Those of one material are together. Once this has succeeded, each corner of the mesh is known
/// to have a finite vertex.
pub(super) fn triangles(mesh: &Mesh) -> Result<Vec<Triangle>> {
    for &index in &mesh.vertex_indices {
        let Some(&position) = mesh.vertices.get(index as usize) else {
            return Err(Error::new("a face has a vertex that does not exist"));
        };
        if !vector(position).is_finite() {
            return Err(Error::new("a vertex is not a finite number"));
        }
    }
    let mut triangles = Vec::new();
    let mut corners = Vec::new();
    for (index, &face) in mesh.faces.iter().enumerate() {
        check_corner_count(face.num_indices)?;
        if face.num_indices < 3 {
            continue;
        }
        corners.resize(3 * (face.num_indices as usize - 2), 0);
        let count = ufbx::triangulate_face(&mut corners, mesh, face) as usize;
        let material = mesh.face_material.get(index).map_or(0, |&material| material as usize);
        for corners in corners.as_chunks::<3>().0.iter().take(count) {
            triangles.push(Triangle { corners: corners.map(|corner| corner as usize), material });
        }
    }
    triangles.sort_by_key(|triangle| triangle.material);
    Ok(triangles)
}

pub(super) fn skin(mesh: &Mesh) -> Option<&SkinDeformer> {
    mesh.skin_deformers.first().map(|skin| &**skin)
}

/// Reads skin weights, up to the limit.
#[derive(Default)]
pub(super) struct WeightReader {
    read: usize,
}

impl WeightReader {
    /// A vertex's weights. Index 0 stands for the mesh's own node, and its clusters count from 1.
    pub fn of(&mut self, mesh: &Mesh, vertex: usize) -> Result<Vec<(usize, f32)>> {
        let Some(skin) = skin(mesh) else { return Ok(Vec::new()) };
        let Some(range) = skin.vertices.get(vertex) else { return Ok(Vec::new()) };
        self.read += 1 + range.num_weights as usize;
        if self.read > MAX_WEIGHTS {
            return Err(Error::new(format!(
                "its skins are over the limit of {MAX_WEIGHTS} weights"
            )));
        }
        let listed = skin.weights.get(range.weight_begin as usize..).unwrap_or_default();
        let mut weights = Vec::new();
        for listed in listed.iter().take(range.num_weights as usize) {
            let cluster = listed.cluster_index as usize;
            let weight = listed.weight as f32;
            if weight > 0.0 && weight.is_finite() && cluster < skin.clusters.len() {
                weights.push((1 + cluster, weight));
            }
        }
        Ok(weights)
    }
}
