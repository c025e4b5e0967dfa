use std::collections::HashMap;

use glam::Vec3;
use three_d::{Context, VertexBuffer};

/// Faces that meet at more than about 25 degrees get a line along their edge.
const CREASE_COS: f32 = 0.9;
/// Finding creases in a larger mesh would hold the window up, and they would be too fine to see.
const MAX_CREASED_TRIANGLES: usize = 200_000;

/// The vertices of the level shader.
pub struct LevelMesh {
    pub positions: VertexBuffer<[f32; 3]>,
    pub normals: VertexBuffer<[f32; 3]>,
    pub creases: VertexBuffer<[f32; 3]>,
}

impl LevelMesh {
    pub fn new(context: &Context, triangles: &[[Vec3; 3]]) -> Self {
        let normal = |corners: &[Vec3; 3]| {
            let [a, b, c] = corners.map(|corner| corner.as_dvec3());
            (b - a).cross(c - a).normalize_or_zero().as_vec3()
        };
        let normals: Vec<_> = triangles.iter().map(normal).collect();
        let creases = creases(triangles, &normals).into_iter().flat_map(|is_crease| {
            // A barycentric coordinate falls to zero on the opposite edge; one that stays at 1 never does.
            [0, 1, 2]
                .map(|corner| [0, 1, 2].map(|edge| f32::from(edge == corner || !is_crease[edge])))
        });
        let buffer = |data: Vec<[f32; 3]>| VertexBuffer::new_with_data(context, &data);
        Self {
            positions: buffer(triangles.iter().flatten().map(Vec3::to_array).collect()),
            normals: buffer(normals.iter().flat_map(|normal| [normal.to_array(); 3]).collect()),
            creases: buffer(creases.collect()),
        }
    }
}

/// For each triangle, whether the edge opposite each corner has no smooth neighbour.
fn creases(triangles: &[[Vec3; 3]], normals: &[Vec3]) -> Vec<[bool; 3]> {
    if triangles.len() > MAX_CREASED_TRIANGLES {
        return vec![[false; 3]; triangles.len()];
    }
    let mut creases = vec![[true; 3]; triangles.len()];
    let mut sharing = HashMap::<_, Vec<(usize, usize)>>::new();
    for (triangle, corners) in triangles.iter().enumerate() {
        for edge in 0..3 {
            let mut ends =
                [1, 2].map(|next| (corners[(edge + next) % 3] * 1e3).round().as_ivec3().to_array());
            ends.sort_unstable();
            let others = sharing.entry(ends).or_default();
            for &(other, other_edge) in others.iter().take(8) {
                if normals[other].dot(normals[triangle]).abs() > CREASE_COS {
                    (creases[other][other_edge], creases[triangle][edge]) = (false, false);
                }
            }
            others.push((triangle, edge));
        }
    }
    creases
}
