//! Reads a glTF file as a level: every triangle of its default scene, in one space.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use glam::{DMat4, DQuat, DVec3};
use serde_json::Value;

use super::geometry::Geometry;
use super::materials::Palette;
use super::nodes::{binds, joints, parent_from_node, scene_nodes};
use super::reader::Reader;
use super::schema::{Animation, Node, Whole, item, name, parse};
use crate::Result;
use crate::import::limits::check_triangle_count;
use crate::import::model::{Clip, Model, Posed};
use crate::materials::Draft;

/// Where a node of the scene is.
#[derive(Clone, Copy, Default)]
struct Place {
    world_from_node: DMat4,
    follows_joint: bool,
}

type Places = BTreeMap<usize, Place>;

pub(super) fn read(reader: &Reader, draft: &mut Option<Draft>) -> Result<Model> {
    let root = reader.root;
    let joints = joints(root);
    let mut model = Model { joints: joints.len(), ..Model::default() };

    // Every node is placed first, since a skin may come before its joints.
    let nodes = scene_nodes(root)?;
    let mut places = Places::new();
    for &(index, parent) in &nodes {
        let above = parent.map_or(Place::default(), |parent| places[&parent]);
        let world_from_node = above.world_from_node * parent_from_node(&root.nodes[index]);
        let follows_joint = above.follows_joint || joints.contains(&index);
        places.insert(index, Place { world_from_node, follows_joint });
    }

    let listed = root.materials.as_array().into_iter().flatten();
    let materials: Vec<Arc<str>> = listed.map(|it| name(&it["name"]).into()).collect();
    let no_material = Arc::default();

    let mut palette = Palette::default();
    // Many primitives may share their positions.
    let mut known_positions = BTreeMap::new();
    for &(index, _) in &nodes {
        let node = &root.nodes[index];
        let Some(mesh) = node.mesh else { continue };
        let instances = instances(reader, node)?;
        let object: Arc<str> = name(&node.name).into();
        let first = model.triangles.len();
        for primitive in &item("mesh", &root.meshes, mesh.0)?.primitives {
            let Some(geometry) = Geometry::of(reader, primitive)? else { continue };
            let positions = match known_positions.entry(geometry.positions_key()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(geometry.attribute::<3>("POSITION")?),
            };
            let triangles = geometry.triangles(positions.len())?;
            check_triangle_count(model.triangles.len() + triangles.len() * instances.len())?;

            // A skinned mesh is placed by its joints alone, and never by its own node.
            let mut posed = None;
            if let Some(skin) = node.skin {
                match pose(reader, skin.0, &places, &geometry, positions) {
                    Ok(vertices) => posed = Some(vertices),
                    Err(error) => model.warn(format!("a skin is ignored: {error}")),
                }
            }
            let mut covered = draft
                .as_mut()
                .map(|draft| (palette.covering(reader, primitive, &geometry, draft), draft));
            let mut add = |corners: [usize; 3], triangle: [DVec3; 3], is_mirrored: bool| {
                if let Some((covering, draft)) = &mut covered {
                    covering.coat(draft, corners, is_mirrored);
                }
                model.add(triangle, is_mirrored);
            };
            if let Some(posed) = posed {
                for corners in triangles {
                    let is_mirrored = posed[corners[0]].is_mirrored;
                    add(corners, corners.map(|corner| posed[corner].position), is_mirrored);
                }
            } else if !triangles.is_empty() {
                for instance in &instances {
                    let world_from_mesh = places[&index].world_from_node * *instance;
                    add_rigid(&mut add, world_from_mesh, positions, &triangles);
                }
            }
            let material = primitive.material().and_then(|index| materials.get(index));
            model.end_section(&object, material.unwrap_or(&no_material));
        }
        if node.skin.is_some() || places[&index].follows_joint {
            model.rigged += model.triangles.len() - first;
        }
    }

    for (index, animation) in root.animations.iter().enumerate() {
        match clip(reader, animation) {
            Ok(clip) => model.clips.push(clip),
            Err(error) => model.warn(format!("clip {index} is ignored: {error}")),
        }
    }
    Ok(model)
}

fn add_rigid(
    add: &mut impl FnMut([usize; 3], [DVec3; 3], bool),
    world_from_mesh: DMat4,
    positions: &[[f64; 3]],
    triangles: &[[usize; 3]],
) {
    let is_mirrored = world_from_mesh.determinant() < 0.0;
    let place = |corner: usize| world_from_mesh.transform_point3(positions[corner].into());
    for corners in triangles {
        add(*corners, corners.map(place), is_mirrored);
    }
}

/// Each vertex, where the skin's joints at rest put it.
fn pose(
    reader: &Reader,
    skin: usize,
    places: &Places,
    geometry: &Geometry,
    positions: &[[f64; 3]],
) -> Result<Vec<Posed>> {
    let mut world_from_mesh = Vec::new();
    for (joint, joint_from_mesh) in binds(reader, skin, |node| places.contains_key(&node))? {
        world_from_mesh.push(places[&joint].world_from_node * joint_from_mesh);
    }
    let weights = geometry.weights(positions.len(), world_from_mesh.len())?;
    let mut posed = Vec::new();
    for (&position, weights) in positions.iter().zip(weights) {
        posed.push(Posed::new(position.into(), &weights, &world_from_mesh));
    }
    Ok(posed)
}

/// The copies that `EXT_mesh_gpu_instancing` asks for, or else one.
fn instances(reader: &Reader, node: &Node) -> Result<Vec<DMat4>> {
    fn attribute<const N: usize>(reader: &Reader, accessor: &Value) -> Result<Vec<[f64; N]>> {
        match parse::<Option<Whole>>("an instance's attribute", accessor)? {
            Some(accessor) => reader.read(accessor.0),
            None => Ok(Vec::new()),
        }
    }
    let attributes = &node.extensions["EXT_mesh_gpu_instancing"]["attributes"];
    let translations = attribute::<3>(reader, &attributes["TRANSLATION"])?;
    let rotations = attribute::<4>(reader, &attributes["ROTATION"])?;
    let scales = attribute::<3>(reader, &attributes["SCALE"])?;
    let instance = |index: usize| {
        DMat4::from_scale_rotation_translation(
            scales.get(index).map_or(DVec3::ONE, |&scale| scale.into()),
            rotations.get(index).map_or(DQuat::IDENTITY, |&rotation| DQuat::from_array(rotation)),
            translations.get(index).map_or(DVec3::ZERO, |&translation| translation.into()),
        )
    };
    let count = translations.len().max(scales.len()).max(rotations.len()).max(1);
    Ok((0..count).map(instance).collect())
}

fn clip(reader: &Reader, json: &Value) -> Result<Clip> {
    let animation: Animation = parse("it", json)?;
    let mut duration = 0.0_f64;
    for sampler in &animation.samplers {
        for [time] in reader.read(sampler.input.0)? {
            duration = duration.max(time);
        }
    }
    Ok(Clip { name: name(&json["name"]).to_owned(), duration })
}
