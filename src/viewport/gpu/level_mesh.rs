use std::collections::{BTreeMap, HashMap};

use glam::Vec3;
use quarterstep_sim::Drawn;
use quarterstep_sim::import::materials::{Corner, Finish, Materials};
use three_d::{Context, VertexBuffer};

use crate::theme;

/// Faces that meet at more than about 25 degrees get a line along their edge.
const CREASE_COS: f32 = 0.9;
/// Finding creases in a larger mesh would hold the window up, and they would be too fine to see.
const MAX_CREASED_TRIANGLES: usize = 200_000;

/// The vertices of the level shader that move together and have one material.
pub struct LevelMesh {
    pub body: Option<usize>,
    pub is_rock: bool,
    pub positions: VertexBuffer<[f32; 3]>,
    pub normals: VertexBuffer<[f32; 3]>,
    pub creases: VertexBuffer<[f32; 3]>,
    pub albedos: VertexBuffer<[f32; 3]>,
    /// Without it, the mesh is in the level's plain colour.
    pub covering: Option<Covering>,
}

pub struct Covering {
    pub finish: Option<Finish>,
    pub uvs: VertexBuffer<[f32; 2]>,
    pub tints: VertexBuffer<[f32; 3]>,
}

impl LevelMesh {
    /// One mesh or, with materials that have been read, one for each of them.
    pub fn all(context: &Context, batch: &Drawn, with_materials: bool) -> Vec<Self> {
        let normal = |corners: &[Vec3; 3]| {
            let [a, b, c] = corners.map(|corner| corner.as_dvec3());
            (b - a).cross(c - a).normalize_or_zero().as_vec3()
        };
        // Creases are found in the whole batch, so that a change of material is not one.
        let normals: Vec<_> = batch.triangles.iter().map(normal).collect();
        let creases = creases(&batch.triangles, &normals);
        let is_plain = batch.body.is_none()
            && !batch.is_rock
            && batch.triangles.len() <= MAX_CREASED_TRIANGLES;
        let props = if is_plain { super::props::find(&batch.triangles) } else { Vec::new() };
        let albedo = |at: usize| {
            let color = match batch.body {
                Some(_) => theme::MOVING_BODY,
                None if batch.is_rock => theme::ROCK,
                None if props.get(at) == Some(&true) => theme::PROP,
                None => theme::LEVEL,
            };
            let [r, g, b, _] = color.to_normalized_gamma_f32();
            [[r, g, b]; 3]
        };
        let mesh = |triangles: &[usize], covering| {
            let buffer = |corners: &dyn Fn(usize) -> [[f32; 3]; 3]| {
                let data: Vec<_> = triangles.iter().map(|&at| corners(at)).collect();
                VertexBuffer::new_with_data(context, data.as_flattened())
            };
            Self {
                body: batch.body,
                is_rock: batch.is_rock,
                positions: buffer(&|at| batch.triangles[at].map(|corner| corner.to_array())),
                normals: buffer(&|at| [normals[at].to_array(); 3]),
                creases: buffer(&|at| crease_coordinates(creases[at])),
                albedos: buffer(&albedo),
                covering,
            }
        };

        let source = if with_materials { materials_of(batch) } else { None };
        let Some((materials, indices)) = source else {
            return vec![mesh(&Vec::from_iter(0..batch.triangles.len()), None)];
        };
        let coat = |triangle: usize| &materials.coats[indices[triangle]];
        let mut by_finish = BTreeMap::<_, Vec<usize>>::new();
        for triangle in 0..batch.triangles.len() {
            by_finish.entry(coat(triangle).finish).or_default().push(triangle);
        }
        let mut meshes = Vec::new();
        for (finish, triangles) in by_finish {
            let finish = finish.map(|index| materials.finishes[index].clone());
            let corners: Vec<_> = triangles.iter().flat_map(|&at| coat(at).corners).collect();
            meshes.push(mesh(&triangles, Covering::new(context, finish, &corners)));
        }
        meshes
    }
}

impl Covering {
    /// `None` if there is neither a material nor a vertex colour.
    fn new(context: &Context, finish: Option<Finish>, corners: &[Corner]) -> Option<Self> {
        if finish.is_none() && corners.iter().all(|it| it.tint == Corner::PLAIN.tint) {
            return None;
        }
        let color = finish.as_ref().map_or([1.0; 3], |finish| finish.color);
        let tint = |it: &Corner| [0, 1, 2].map(|at| color[at] * f32::from(it.tint[at]) / 255.0);
        let uvs: Vec<_> = corners.iter().map(|corner| corner.uv).collect();
        let tints: Vec<_> = corners.iter().map(tint).collect();
        Some(Self {
            finish,
            uvs: VertexBuffer::new_with_data(context, &uvs),
            tints: VertexBuffer::new_with_data(context, &tints),
        })
    }
}

/// The materials of a batch's file, and each of its triangles' index among their coats.
fn materials_of(batch: &Drawn) -> Option<(&Materials, &[usize])> {
    let (model, indices) = batch.source.as_ref()?;
    let materials = model.materials()?.get()?;
    if materials.coats.len() != model.triangles.len() {
        return None;
    }
    Some((materials, indices))
}

/// A barycentric coordinate falls to zero on the opposite edge; one that stays at 1 never does.
fn crease_coordinates(is_crease: [bool; 3]) -> [[f32; 3]; 3] {
    [0, 1, 2].map(|corner| [0, 1, 2].map(|edge| f32::from(edge == corner || !is_crease[edge])))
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
