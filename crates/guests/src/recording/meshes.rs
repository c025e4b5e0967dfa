//! A stream's meshes, and the level that it builds from them.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3, Vec3};
use quarterstep_assets::import::{Model, check_triangle_count};

use super::axes::Axes;
use super::names::Texts;
use super::wire::Fields;

struct Mesh {
    points: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

struct Piece {
    mesh: u32,
    object: Arc<str>,
    game_from_mesh: DAffine3,
}

#[derive(Default)]
pub struct Meshes {
    by_id: HashMap<u32, Mesh>,
    pieces: Vec<Piece>,
    /// Of all the pieces.
    triangles: usize,
}

pub fn basis(fields: &mut Fields) -> DMat3 {
    DMat3::from_cols(fields.vec(), fields.vec(), fields.vec())
}

impl Meshes {
    /// From a `MESH` record.
    pub fn define(&mut self, mut fields: Fields) -> Result<(), String> {
        let id = fields.u32();
        let point_count = fields.u32();
        let triangle_count = fields.u32();
        if 12 * (u64::from(point_count) + u64::from(triangle_count)) > fields.0.len() as u64 {
            return Err(format!("the mesh {id} is shorter than it says"));
        }
        let points = (0..point_count).map(|_| fields.vec().as_vec3()).collect();
        let triangles: Vec<_> =
            (0..triangle_count).map(|_| [fields.u32(), fields.u32(), fields.u32()]).collect();
        if let Some(corner) = triangles.as_flattened().iter().find(|it| **it >= point_count) {
            return Err(format!("the mesh {id} has no point {corner}"));
        }
        self.by_id.entry(id).or_insert(Mesh { points, triangles });
        Ok(())
    }

    /// From a `LEVEL` record.
    pub fn add_to_level(&mut self, mut fields: Fields, texts: &Texts) -> Result<(), String> {
        let mesh = fields.u32();
        let object = texts.letters(texts.find(fields.u32())?).clone();
        let game_from_mesh = DAffine3::from_mat3_translation(basis(&mut fields), fields.wide_vec());
        let own = self.by_id.get(&mesh).ok_or_else(|| format!("no mesh has the id {mesh}"))?;
        self.triangles += own.triangles.len();
        check_triangle_count(self.triangles).map_err(|error| error.message)?;
        self.pieces.push(Piece { mesh, object, game_from_mesh });
        Ok(())
    }

    pub fn pieces(&self) -> usize {
        self.pieces.len()
    }

    /// A mesh's triangles in our axes, facing the same way. Any that is not finite is left out.
    pub fn placed(
        &self,
        id: u32,
        game_from_mesh: DAffine3,
        axes: Axes,
    ) -> impl Iterator<Item = [DVec3; 3]> {
        let is_mirrored = axes.is_mirror() != (game_from_mesh.matrix3.determinant() < 0.0);
        let triangles = self.by_id.get(&id).into_iter().flat_map(move |mesh| {
            mesh.triangles.iter().map(move |corners| {
                let [a, b, c] = corners.map(|corner| {
                    let point = mesh.points[corner as usize].as_dvec3();
                    axes.place(game_from_mesh.transform_point3(point))
                });
                if is_mirrored { [a, c, b] } else { [a, b, c] }
            })
        });
        triangles.filter(|corners| corners.iter().all(|corner| corner.is_finite()))
    }

    pub fn level(&self, axes: Axes) -> Model {
        let mut model = Model::default();
        for piece in &self.pieces {
            model.triangles.extend(self.placed(piece.mesh, piece.game_from_mesh, axes));
            model.end_section(&piece.object, &"".into());
        }
        model
    }
}
