//! Reads an FBX file as a character: every node is a joint, and every mesh is a skin.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::{Affine3A, DQuat, Vec3};
use quarterstep_mechanics::skeleton::Transform;
use ufbx::{Mesh, Scene};

use super::clips;
use super::materials::Palette;
use super::mesh::{self, WeightReader};
use super::scene::{self, id, matrix, vector};
use crate::import::limits::{check_rig_node_count, check_rig_triangle_count};
use crate::import::rig_file::{NO_COLOR, Node, RigBuilder, RigFile};
use crate::materials::Draft;
use crate::skin::Vertex;
use crate::{Error, Result};

pub(super) fn read(scene: &Scene, draft: &mut Option<Draft>) -> Result<RigFile> {
    let tree = scene::nodes(scene);
    check_rig_node_count(tree.len())?;
    check_rig_triangle_count(mesh::triangle_count(&tree))?;
    let bones = scene::bones(scene);
    let mut nodes = Vec::new();
    for node in &tree {
        nodes.push(Node {
            id: id(node),
            parent: node.parent.as_ref().map(|parent| id(parent)),
            name: if node.is_scale_helper { "(scale)" } else { &node.element.name },
            rest: transform(&node.local_transform),
            is_bone: bones.contains(&id(node)),
            has_mesh: node.mesh.is_some(),
        });
    }

    let mut builder = RigBuilder::new(&nodes)?;
    let mut weights = WeightReader::default();
    let mut palette = Palette::new(scene);
    for node in tree {
        let Some(mesh) = &node.mesh else { continue };
        let named = |error| Error::new(format!("`{}`: {error}", node.element.name));
        add_mesh(node, mesh, &mut weights, &mut builder).map_err(named)?;
        if let Some(draft) = draft {
            // They come in the order of their materials, as the parts do.
            for triangle in mesh::triangles(mesh)? {
                palette.coat(draft, node, mesh, &triangle, false);
            }
        }
    }
    clips::bake_all(scene, &mut builder)?;
    builder.file.warnings.extend(scene::warnings(scene));
    Ok(builder.file)
}

/// ufbx has already folded the pivots, and the rotations before and after, into it.
fn transform(transform: &ufbx::Transform) -> Transform {
    let ufbx::Quat { x, y, z, w } = transform.rotation;
    Transform {
        position: vector(transform.translation).as_vec3(),
        rotation: DQuat::from_xyzw(x, y, z, w).as_quat(),
        scale: vector(transform.scale).as_vec3(),
    }
}

/// The triangles of one material, as they are gathered.
#[derive(Default)]
struct Surface {
    vertices: Vec<Vertex>,
    triangles: Vec<[usize; 3]>,
    /// FBX has a normal for each corner. Those with the same vertex and normal are made one.
    welded: BTreeMap<(usize, [u32; 3]), usize>,
}

impl Surface {
    fn vertex(&mut self, mesh: &Mesh, corner: usize, weights: &mut WeightReader) -> Result<usize> {
        let vertex = mesh.vertex_indices[corner] as usize;
        let normals = &mesh.vertex_normal;
        let normal = normals.indices.get(corner).and_then(|&at| normals.values.get(at as usize));
        let normal = normal.map_or(Vec3::ZERO, |&normal| vector(normal).as_vec3());
        match self.welded.entry((vertex, normal.to_array().map(f32::to_bits))) {
            Entry::Occupied(known) => Ok(*known.get()),
            Entry::Vacant(new) => {
                let position = vector(mesh.vertices[vertex]).as_vec3();
                self.vertices.push(Vertex { position, normal, weights: weights.of(mesh, vertex)? });
                Ok(*new.insert(self.vertices.len() - 1))
            }
        }
    }
}

fn add_mesh(
    node: &ufbx::Node,
    mesh: &Mesh,
    weights: &mut WeightReader,
    builder: &mut RigBuilder,
) -> Result<()> {
    // A vertex with no weights stays with the mesh's own node, so that comes first.
    let affine = |it: &ufbx::Matrix| Affine3A::from_mat4(matrix(it).as_mat4());
    let mut binds = vec![(id(node), affine(&node.geometry_to_node))];
    if let Some(skin) = mesh::skin(mesh) {
        for cluster in &skin.clusters {
            let bone = cluster.bone_node.as_deref().unwrap_or(node);
            binds.push((id(bone), affine(&cluster.geometry_to_bone)));
        }
    }

    let mut surfaces = BTreeMap::<usize, Surface>::new();
    for triangle in mesh::triangles(mesh)? {
        let surface = surfaces.entry(triangle.material).or_default();
        let mut corners = triangle.corners;
        for corner in &mut corners {
            *corner = surface.vertex(mesh, *corner, weights)?;
        }
        surface.triangles.push(corners);
    }
    for (material, surface) in surfaces {
        builder.add_part(
            id(node),
            color(node, material),
            surface.vertices,
            surface.triangles,
            &binds,
        )?;
    }
    Ok(())
}

fn color(node: &ufbx::Node, material: usize) -> [f32; 3] {
    match node.materials.get(material).map(|material| &material.pbr.base_color) {
        // Under a texture, Maya writes black.
        Some(color) if color.has_value && color.texture.is_none() => {
            let ufbx::Vec4 { x, y, z, .. } = color.value_vec4;
            [x as f32, y as f32, z as f32]
        }
        _ => NO_COLOR,
    }
}
