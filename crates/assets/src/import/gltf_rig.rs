//! Reads a glTF file as a character: every node is a joint, and every mesh is a skin.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Affine3A, DMat4, DVec3, DVec4, Quat, Vec3};
use gltf::json::animation::{self, Channel};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Animation, Node};
use quarterstep_mechanics::skeleton::{Clip, Interpolation, Property, Track, Transform};

use super::accessor::Reader;
use super::gltf::{missing, parent_from_node, primitive_corners, scene_nodes};
use super::{MAX_JOINTS, MAX_RIG_TRIANGLES, Names, RigFile};
use crate::skin::{Material, Part, Vertex};
use crate::{Error, Result};

/// The skeleton's index for each node.
type Places = BTreeMap<usize, usize>;

pub(super) fn read(reader: &Reader) -> Result<RigFile> {
    let (root, nodes) = (reader.root, scene_nodes(reader.root)?);
    if nodes.len() > MAX_JOINTS {
        return Err(Error::new(format!("the file has over {MAX_JOINTS} nodes")));
    }
    let joints: BTreeSet<_> =
        root.skins.iter().flat_map(|skin| &skin.joints).map(|joint| joint.value()).collect();
    // A mesh often shares its bone's name, and the bone is the one that users mean.
    let (mut names, mut skeleton) = Names::with_origin();
    let mut by_rank: Vec<_> = nodes.iter().map(|&(node, _)| node).collect();
    by_rank.sort_by_key(|node| !joints.contains(node));
    let mut name = |node: usize| match root.nodes[node].name.as_deref() {
        None | Some("") => (node, names.unique(&format!("node {node}"))),
        Some(name) => (node, names.unique(name)),
    };
    let names: BTreeMap<_, _> = by_rank.into_iter().map(&mut name).collect();

    let (mut places, mut is_bone) = (Places::new(), vec![false]);
    for &(index, parent) in &nodes {
        let (node, parent) = (&root.nodes[index], parent.map_or(0, |parent| places[&parent]));
        let rest = rest(node).ok_or_else(|| Error::new(format!("node {index} has no size")))?;
        places.insert(index, skeleton.add(&names[&index], Some(parent), rest));
        let is_end = is_bone[parent] && node.mesh.is_none();
        is_bone.push(joints.is_empty() || joints.contains(&index) || is_end);
    }

    let (mut parts, mut triangles) = (Vec::new(), 0);
    for &(index, _) in &nodes {
        let Some(mesh) = root.nodes[index].mesh else { continue };
        let binds = binds(reader, index, &places)?;
        for primitive in &root.get(mesh).ok_or_else(|| missing("mesh", mesh.value()))?.primitives {
            let is_skinned = root.nodes[index].skin.is_some();
            let part = part(reader, primitive, binds.clone(), is_skinned)?;
            triangles += part.triangles();
            if triangles > MAX_RIG_TRIANGLES {
                return Err(Error::new(format!("the rig has over {MAX_RIG_TRIANGLES} triangles")));
            }
            parts.push(Arc::new(part));
        }
    }
    let mut names = Names::default();
    let clips = root.animations.iter().enumerate().map(|(index, animation)| {
        let given = animation.name.clone().filter(|name| !name.is_empty());
        let name = names.unique(&given.unwrap_or_else(|| format!("clip {index}")));
        let named = |error: Error| Error::new(format!("clip `{name}`: {}", error.message));
        clip(reader, &name, animation, &places).map_err(named)
    });
    let clips = clips.collect::<Result<_>>()?;
    Ok(RigFile { skeleton, clips, parts, is_bone, joints: joints.len() })
}

fn rest(node: &Node) -> Option<Transform> {
    let rest = if node.matrix.is_some() {
        let matrix = Some(parent_from_node(node)).filter(|matrix| matrix.determinant() != 0.0)?;
        let (scale, rotation, position) = matrix.as_mat4().to_scale_rotation_translation();
        Transform { position, rotation, scale }
    } else {
        Transform {
            position: node.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: node.rotation.map_or(Quat::IDENTITY, |it| Quat::from_array(it.0)),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        }
    };
    let rotation = rest.rotation.normalize();
    (rotation.is_finite() && rest.point(Vec3::ONE).is_finite())
        .then_some(Transform { rotation, ..rest })
}

/// The joints that a node's mesh follows, each with the way from the mesh into its frame.
fn binds(reader: &Reader, node: usize, places: &Places) -> Result<Vec<(usize, Affine3A)>> {
    let Some(skin) = reader.root.nodes[node].skin else {
        return Ok(vec![(places[&node], Affine3A::IDENTITY)]);
    };
    let skin = reader.root.get(skin).ok_or_else(|| missing("skin", skin.value()))?;
    let matrices = match skin.inverse_bind_matrices {
        Some(accessor) => reader.read::<16>(accessor.value())?,
        None => vec![DMat4::IDENTITY.to_cols_array(); skin.joints.len()],
    };
    let bind = |(index, joint): (usize, &gltf::json::Index<Node>)| {
        let outside = || Error::new(format!("the joint node {joint} is not in the scene"));
        let matrix = matrices.get(index).ok_or_else(|| missing("inverse bind matrix", index))?;
        let matrix = Affine3A::from_mat4(DMat4::from_cols_array(matrix).as_mat4());
        Ok((*places.get(&joint.value()).ok_or_else(outside)?, matrix))
    };
    skin.joints.iter().enumerate().map(bind).collect()
}

fn part(
    reader: &Reader,
    primitive: &Primitive,
    binds: Vec<(usize, Affine3A)>,
    is_skinned: bool,
) -> Result<Part> {
    let accessor = |semantic| primitive.attributes.get(&Valid(semantic)).map(|it| it.value());
    let vectors = |semantic| accessor(semantic).map_or(Ok(Vec::new()), |it| reader.read::<3>(it));
    let (positions, normals) = (vectors(Semantic::Positions)?, vectors(Semantic::Normals)?);
    let vertex = |(index, &position): (usize, &[f64; 3])| Vertex {
        position: DVec3::from(position).as_vec3(),
        normal: normals.get(index).map_or(Vec3::ZERO, |&it| DVec3::from(it).as_vec3()),
        weights: Vec::new(),
    };
    let mut vertices: Vec<_> = positions.iter().enumerate().map(vertex).collect();
    if !vertices.iter().all(|vertex| vertex.position.is_finite()) {
        return Err(Error::new("a vertex is not a finite number"));
    }
    let sets = (0..)
        .map_while(|set| accessor(Semantic::Joints(set)).zip(accessor(Semantic::Weights(set))));
    for (joints, weights) in sets.filter(|_| is_skinned) {
        let pairs = reader.read::<4>(joints)?.into_iter().zip(reader.read::<4>(weights)?);
        for (vertex, (joints, weights)) in vertices.iter_mut().zip(pairs) {
            for (bind, weight) in joints.into_iter().zip(weights).filter(|it| it.1 > 0.0) {
                binds.get(bind as usize).ok_or_else(|| missing("skin joint", bind as usize))?;
                vertex.weights.push((bind as usize, weight as f32));
            }
        }
    }
    let material = primitive.material.and_then(|material| reader.root.get(material));
    let color = material.map_or([0.8; 4], |it| it.pbr_metallic_roughness.base_color_factor.0);
    let paint = [0, 1, 2].map(|at| (255.0 * libm::powf(color[at], 1.0 / 2.2)) as u8);
    let triangles = primitive_corners(reader, primitive, vertices.len())?;
    Ok(Part::new(Material::Paint(paint), vertices, triangles, binds))
}

fn clip(reader: &Reader, name: &str, animation: &Animation, places: &Places) -> Result<Clip> {
    let (mut tracks, mut duration) = (Vec::new(), 0.0_f32);
    for Channel { sampler, target, .. } in &animation.channels {
        let index = sampler.value();
        let sampler = animation.samplers.get(index).ok_or_else(|| missing("sampler", index))?;
        let times = reader.read::<1>(sampler.input.value())?;
        let times: Arc<[f32]> = times.into_iter().map(|[time]| time as f32).collect();
        duration = times.iter().copied().fold(duration, f32::max);
        let property = match target.path {
            Valid(animation::Property::Translation) => Property::Position,
            Valid(animation::Property::Rotation) => Property::Rotation,
            Valid(animation::Property::Scale) => Property::Scale,
            _ => continue,
        };
        let Some(&joint) = places.get(&target.node.value()) else { continue };
        let output = sampler.output.value();
        let values: Vec<DVec4> = match property {
            Property::Rotation => reader.read::<4>(output)?.into_iter().map(DVec4::from).collect(),
            _ => reader
                .read(output)?
                .into_iter()
                .map(|it| DVec3::from_array(it).extend(0.0))
                .collect(),
        };
        let interpolation = match sampler.interpolation {
            Valid(animation::Interpolation::Step) => Interpolation::Step,
            Valid(animation::Interpolation::CubicSpline) => Interpolation::Cubic,
            _ => Interpolation::Linear,
        };
        let values = values.into_iter().map(DVec4::as_vec4).collect();
        let broken =
            format!("sampler {index} needs keys in order of time, each with finite values");
        tracks.push(
            Track::new(joint, property, interpolation, times, values).ok_or(Error::new(broken))?,
        );
    }
    Ok(Clip::new(name, duration, tracks))
}
