//! Reads a glTF file as a character: every node is a joint, and every mesh is a skin.

use std::sync::Arc;

use glam::{Affine3A, DVec3, DVec4, Vec3, Vec4};
use quarterstep_mechanics::skeleton::{Clip, Interpolation, Property, Transform};
use serde_json::Value;

use super::geometry::Geometry;
use super::materials::Palette;
use super::nodes::{binds, joints, parent_from_node, scene_nodes, transform};
use super::reader::Reader;
use super::schema::{self, Animation, Target, item, parse};
use crate::import::limits::check_rig_node_count;
use crate::import::rig_file::{NO_COLOR, Node, RigBuilder, RigFile};
use crate::materials::Draft;
use crate::skin::Vertex;
use crate::{Error, Result};

pub(super) fn read(reader: &Reader, draft: &mut Option<Draft>) -> Result<RigFile> {
    let root = reader.root;
    let tree = scene_nodes(root)?;
    check_rig_node_count(tree.len())?;
    let joints = joints(root);
    let mut nodes = Vec::new();
    for (id, parent) in tree {
        let node = &root.nodes[id];
        nodes.push(Node {
            id,
            parent,
            name: schema::name(&node.name),
            rest: rest(node).ok_or_else(|| Error::new(format!("node {id} has no size")))?,
            is_bone: joints.contains(&id),
            has_mesh: node.mesh.is_some(),
        });
    }

    let mut builder = RigBuilder::new(&nodes)?;
    let mut palette = Palette::default();
    for node in &nodes {
        add_mesh(reader, node.id, &mut builder, &mut palette, draft)?;
    }
    for animation in &root.animations {
        let name = builder.name_clip(schema::name(&animation["name"]));
        let named = |error: Error| Error::new(format!("clip `{name}`: {}", error.message));
        let clip = clip(reader, &name, animation, &builder).map_err(named)?;
        builder.file.clips.push(clip);
    }
    Ok(builder.file)
}

fn rest(node: &schema::Node) -> Option<Transform> {
    if node.matrix.is_none() {
        return Some(transform(node));
    }
    let matrix = parent_from_node(node);
    if matrix.determinant() == 0.0 {
        return None;
    }
    let (scale, rotation, position) = matrix.as_mat4().to_scale_rotation_translation();
    Some(Transform { position, rotation, scale })
}

fn add_mesh(
    reader: &Reader,
    id: usize,
    builder: &mut RigBuilder,
    palette: &mut Palette,
    draft: &mut Option<Draft>,
) -> Result<()> {
    let node = &reader.root.nodes[id];
    let Some(mesh) = node.mesh else { return Ok(()) };

    // A skinned mesh follows its joints alone, and any other its own node.
    let mut followed = vec![(id, Affine3A::IDENTITY)];
    if let Some(skin) = node.skin {
        followed.clear();
        for (joint, joint_from_mesh) in binds(reader, skin.0, |node| builder.has_node(node))? {
            followed.push((joint, Affine3A::from_mat4(joint_from_mesh.as_mat4())));
        }
    }

    for primitive in &item("mesh", &reader.root.meshes, mesh.0)?.primitives {
        let Some(geometry) = Geometry::of(reader, primitive)? else { continue };
        let mut vertices = vertices(&geometry)?;
        if node.skin.is_some() {
            let weights = geometry.weights(vertices.len(), followed.len())?;
            for (vertex, weights) in vertices.iter_mut().zip(weights) {
                vertex.weights = weights;
            }
        }
        let triangles = geometry.triangles(vertices.len())?;
        let material = primitive.material().and_then(|index| reader.root.materials.get(index));
        if let Some(draft) = draft {
            let covering = palette.covering(reader, primitive, &geometry, draft);
            for &corners in &triangles {
                covering.coat(draft, corners, false);
            }
        }
        builder.add_part(id, material.map_or(NO_COLOR, color), vertices, triangles, &followed)?;
    }
    Ok(())
}

fn vertices(geometry: &Geometry) -> Result<Vec<Vertex>> {
    let normals = geometry.attribute::<3>("NORMAL")?;
    let mut vertices = Vec::new();
    for (index, position) in geometry.attribute::<3>("POSITION")?.into_iter().enumerate() {
        vertices.push(Vertex {
            position: DVec3::from(position).as_vec3(),
            normal: normals.get(index).map_or(Vec3::ZERO, |&it| DVec3::from(it).as_vec3()),
            weights: Vec::new(),
        });
    }
    Ok(vertices)
}

fn color(material: &Value) -> [f32; 3] {
    let factor = &material["pbrMetallicRoughness"]["baseColorFactor"];
    [0, 1, 2].map(|channel| factor[channel].as_f64().unwrap_or(1.0) as f32)
}

/// The node and the property that a channel moves, if it moves a node at all.
fn moved_by(target: &Target) -> Option<(usize, Property)> {
    let (node, path) = match target.extensions["KHR_animation_pointer"]["pointer"].as_str() {
        Some(pointer) => {
            let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
            (node.parse().ok()?, path)
        }
        None => (target.node?.0, target.path.as_str()),
    };
    match path {
        "translation" => Some((node, Property::Position)),
        "rotation" => Some((node, Property::Rotation)),
        "scale" => Some((node, Property::Scale)),
        _ => None,
    }
}

fn clip(reader: &Reader, name: &str, json: &Value, builder: &RigBuilder) -> Result<Clip> {
    let animation: Animation = parse("it", json)?;
    let mut tracks = Vec::new();
    let mut duration = 0.0_f32;
    for channel in &animation.channels {
        let index = channel.sampler.0;
        let sampler = item("sampler", &animation.samplers, index)?;
        let times = reader.read::<1>(sampler.input.0)?;
        let times: Arc<[f32]> = times.into_iter().map(|[time]| time as f32).collect();
        duration = times.iter().copied().fold(duration, f32::max);

        let Some((node, property)) = moved_by(&channel.target) else { continue };
        if !builder.has_node(node) {
            continue;
        }
        let values = keys(reader, sampler.output.0, property)?;
        let interpolation = match sampler.interpolation.as_str() {
            "STEP" => Interpolation::Step,
            "CUBICSPLINE" => Interpolation::Cubic,
            _ => Interpolation::Linear,
        };
        let Some(track) = builder.track(node, property, interpolation, times, values) else {
            return Err(Error::new(format!(
                "sampler {index} needs keys in order of time, each with finite values"
            )));
        };
        tracks.push(track);
    }
    Ok(Clip::new(name, duration, tracks))
}

fn keys(reader: &Reader, accessor: usize, property: Property) -> Result<Vec<Vec4>> {
    if property == Property::Rotation {
        let keys = reader.read::<4>(accessor)?;
        return Ok(keys.into_iter().map(|key| DVec4::from(key).as_vec4()).collect());
    }
    let keys = reader.read::<3>(accessor)?;
    Ok(keys.into_iter().map(|key| DVec3::from(key).as_vec3().extend(0.0)).collect())
}
