//! Reads an FBX file as a level: every triangle, in one space.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use ufbx::{Mesh, Node, Scene};

use super::clips;
use super::materials::Palette;
use super::mesh::{self, WeightReader};
use super::scene::{self, id, matrix, vector};
use crate::import::limits::check_triangle_count;
use crate::import::model::{Clip, Model, Posed};
use crate::materials::Draft;
use crate::{Error, Result};

pub(super) fn read(scene: &Scene, draft: &mut Option<Draft>) -> Result<Model> {
    let nodes = scene::nodes(scene);
    check_triangle_count(mesh::triangle_count(&nodes))?;
    let bones = scene::bones(scene);
    let warnings = scene::warnings(scene);
    let mut model = Model { joints: bones.len(), warnings, ..Model::default() };

    let materials: Vec<Arc<str>> =
        scene.materials.iter().map(|it| Arc::from(&*it.element.name)).collect();
    let no_material = Arc::default();
    let mut following_bones = BTreeSet::new();
    let mut weights = WeightReader::default();
    let mut palette = Palette::new(scene);
    // Many nodes may place one mesh.
    let mut known_triangles = BTreeMap::new();
    for node in nodes {
        let parent_follows =
            node.parent.as_ref().is_some_and(|it| following_bones.contains(&id(it)));
        if parent_follows || bones.contains(&id(node)) {
            following_bones.insert(id(node));
        }
        let Some(mesh) = &node.mesh else { continue };
        let named = |error| Error::new(format!("`{}`: {error}", node.element.name));
        let triangles = match known_triangles.entry(mesh.element.typed_id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(mesh::triangles(mesh).map_err(named)?),
        };

        let world_from_mesh = world_from_mesh(node, mesh);
        let object: Arc<str> = Arc::from(&*node.element.name);
        for run in triangles.chunk_by(|a, b| a.material == b.material) {
            for triangle in run {
                let mut pose = |corner: usize| -> Result<Posed> {
                    let vertex = mesh.vertex_indices[triangle.corners[corner]] as usize;
                    let weights = weights.of(mesh, vertex)?;
                    Ok(Posed::new(vector(mesh.vertices[vertex]), &weights, &world_from_mesh))
                };
                let corners = [pose(0)?, pose(1)?, pose(2)?];
                model.add(corners.map(|corner| corner.position), corners[0].is_mirrored);
                if let Some(draft) = draft {
                    palette.coat(draft, node, mesh, triangle, corners[0].is_mirrored);
                }
            }
            let material = node.materials.get(run[0].material);
            let material = material.and_then(|it| materials.get(it.element.typed_id as usize));
            model.end_section(&object, material.unwrap_or(&no_material));
        }
        if mesh::skin(mesh).is_some() || following_bones.contains(&id(node)) {
            model.rigged += triangles.len();
        }
    }

    for take in clips::takes(scene) {
        model.clips.push(Clip { name: take.name().to_owned(), duration: take.duration });
    }
    Ok(model)
}

/// By way of its own node, and then by way of each bone of its skin.
fn world_from_mesh(node: &Node, mesh: &Mesh) -> Vec<glam::DMat4> {
    let mut matrices = vec![matrix(&node.geometry_to_world)];
    if let Some(skin) = mesh::skin(mesh) {
        matrices.extend(skin.clusters.iter().map(|cluster| matrix(&cluster.geometry_to_world)));
    }
    matrices
}
