use std::borrow::Cow;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use base64::Engine;
use glam::{DMat4, DQuat, DVec3, Mat4, Quat, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Node, Root};

use super::accessor::Reader;
use super::{Clip, MAX_FILE_BYTES, Model, check_triangle_count, meshopt, read_bytes};
use crate::{Error, Result};

/// It hides the geometry from a reader that lacks it. Extensions about looks do not.
const DRACO: &str = "KHR_draco_mesh_compression";

pub(super) fn with_reader<T>(path: &Path, read: fn(&Reader) -> Result<T>) -> Result<T> {
    let bytes = read_bytes(path)?;
    let (json, embedded) =
        if bytes.starts_with(b"glTF") { split_glb(&bytes)? } else { (&bytes[..], None) };
    let root = Root::from_slice(json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json))
        .map_err(|error| Error::new(format!("not a valid glTF 2.0 file: {error}")))?;
    if root.extensions_required.iter().any(|name| name == DRACO) {
        return Err(Error::new(
            "the mesh is compressed with Draco, which cannot be read. Import it into Blender, and \
             export it as glTF without compression",
        ));
    }
    let (mut buffers, mut total) = (Vec::new(), 0);
    for buffer in &root.buffers {
        buffers.push(match &buffer.uri {
            _ if meshopt::is_fallback(buffer) => Cow::default(),
            None => embedded.unwrap_or_default().into(),
            Some(uri) => read_buffer(uri, path).inspect(|it| total += it.len() as u64)?.into(),
        });
        if total > MAX_FILE_BYTES {
            return Err(Error::new(format!(
                "its buffers are over the limit of {} MiB",
                MAX_FILE_BYTES >> 20
            )));
        }
    }
    read(&Reader::new(&root, buffers))
}

/// The JSON chunk and the binary chunk.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let length = u32::from_le_bytes(*bytes.first_chunk()?);
        bytes.get(8..)?.split_at_checked(length as usize)
    }
    let (json, rest) =
        bytes.get(12..).and_then(chunk).ok_or_else(|| Error::new("the GLB file is truncated"))?;
    Ok((json, chunk(rest).map(|(binary, _)| binary)))
}

pub(super) fn file_name(uri: &str) -> String {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/")
}

fn read_buffer(uri: &str, path: &Path) -> Result<Vec<u8>> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
        let decoded = base64::engine::general_purpose::STANDARD.decode(data);
        return decoded
            .map_err(|error| Error::new(format!("an embedded buffer is not base64: {error}")));
    }
    let name = file_name(uri);
    if name.contains(':') || name.starts_with('/') {
        return Err(Error::new(format!("the buffer `{uri}` is not a path relative to the file")));
    }
    read_bytes(&path.with_file_name(&name))
        .map_err(|error| Error::new(format!("buffer `{name}`: {error}")))
}

pub(super) fn missing(what: &str, index: usize) -> Error {
    Error::new(format!("{what} {index} does not exist"))
}

/// Each node of the default scene and its parent. A node is followed by its descendants.
pub(super) fn scene_nodes(root: &Root) -> Result<Vec<(usize, Option<usize>)>> {
    let roots: Vec<_> = match root.scenes.get(root.scene.map_or(0, |scene| scene.value())) {
        Some(scene) => scene.nodes.iter().map(|node| node.value()).collect(),
        None => {
            let children = root.nodes.iter().flat_map(|node| node.children.iter().flatten());
            let children: BTreeSet<_> = children.map(|child| child.value()).collect();
            (0..root.nodes.len()).filter(|index| !children.contains(index)).collect()
        }
    };
    let (mut nodes, mut visited) = (Vec::new(), BTreeSet::new());
    let mut pending: Vec<_> = roots.into_iter().rev().map(|index| (index, None)).collect();
    while let Some((index, parent)) = pending.pop() {
        let node = root.nodes.get(index).ok_or_else(|| missing("node", index))?;
        if !visited.insert(index) {
            return Err(Error::new(format!(
                "node {index} is its own ancestor, or has two parents"
            )));
        }
        let children = node.children.iter().flatten().rev();
        pending.extend(children.map(|child| (child.value(), Some(index))));
        nodes.push((index, parent));
    }
    Ok(nodes)
}

pub(super) fn model(reader: &Reader) -> Result<Model> {
    let root = reader.root;
    let joints: BTreeSet<_> =
        root.skins.iter().flat_map(|skin| &skin.joints).map(|joint| joint.value()).collect();
    let mut model = Model { joints: joints.len(), clips: clips(reader)?, ..Model::default() };
    // Each node's place in the world, and whether a joint moves it.
    let mut placed = vec![(DMat4::IDENTITY, false); root.nodes.len()];
    let mut vertices = BTreeMap::new();
    for (index, parent) in scene_nodes(root)? {
        let (node, above) = (&root.nodes[index], parent.map_or(placed[index], |it| placed[it]));
        placed[index] = (above.0 * parent_from_node(node), above.1 || joints.contains(&index));
        let Some(mesh) = node.mesh else { continue };
        let (instances, before) = (instances(reader, node)?, model.triangles.len());
        for primitive in &root.get(mesh).ok_or_else(|| missing("mesh", mesh.value()))?.primitives {
            let local = primitive_triangles(reader, primitive, &mut vertices)?;
            check_triangle_count(model.triangles.len() + local.len() * instances.len())?;
            for matrix in instances.iter().map(|instance| placed[index].0 * *instance) {
                let mirrored = matrix.determinant() < 0.0;
                let wound =
                    local.iter().map(|&[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] });
                model.triangles.extend(wound.map(|it| it.map(|c| matrix.transform_point3(c))));
            }
        }
        if node.skin.is_some() || placed[index].1 {
            model.rigged += model.triangles.len() - before;
        }
    }
    Ok(model)
}

pub(super) fn parent_from_node(node: &Node) -> DMat4 {
    match node.matrix {
        Some(matrix) => Mat4::from_cols_array(&matrix).as_dmat4(),
        None => DMat4::from_scale_rotation_translation(
            node.scale.map_or(Vec3::ONE, Vec3::from).as_dvec3(),
            node.rotation
                .map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0))
                .as_dquat(),
            node.translation.map_or(Vec3::ZERO, Vec3::from).as_dvec3(),
        ),
    }
}

/// The copies that `EXT_mesh_gpu_instancing` asks for, or else one.
fn instances(reader: &Reader, node: &Node) -> Result<Vec<DMat4>> {
    let extension =
        node.extensions.as_ref().and_then(|all| all.others.get("EXT_mesh_gpu_instancing"));
    let accessor = |name: &str| Some(extension?["attributes"][name].as_u64()? as usize);
    let vectors = |name| accessor(name).map_or(Ok(Vec::new()), |index| reader.read::<3>(index));
    let (translations, scales) = (vectors("TRANSLATION")?, vectors("SCALE")?);
    let rotations = accessor("ROTATION").map_or(Ok(Vec::new()), |index| reader.read::<4>(index))?;
    let instance = |index: usize| {
        DMat4::from_scale_rotation_translation(
            scales.get(index).map_or(DVec3::ONE, |&scale| scale.into()),
            rotations.get(index).map_or(DQuat::IDENTITY, |&rotation| DQuat::from_array(rotation)),
            translations.get(index).map_or(DVec3::ZERO, |&translation| translation.into()),
        )
    };
    Ok((0..translations.len().max(scales.len()).max(rotations.len()).max(1))
        .map(instance)
        .collect())
}

/// `vertices` keeps each accessor that has been read, since many primitives may share one.
fn primitive_triangles(
    reader: &Reader,
    primitive: &Primitive,
    vertices: &mut BTreeMap<usize, Vec<[f64; 3]>>,
) -> Result<Vec<[DVec3; 3]>> {
    let Some(positions) = primitive.attributes.get(&Checked::Valid(Semantic::Positions)) else {
        return Ok(Vec::new());
    };
    let positions = match vertices.entry(positions.value()) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => new.insert(reader.read(positions.value())?),
    };
    let corners = primitive_corners(reader, primitive, positions.len())?;
    Ok(corners.into_iter().map(|it| it.map(|corner| DVec3::from(positions[corner]))).collect())
}

/// The vertex at each corner of each triangle, of a primitive with `count` vertices.
pub(super) fn primitive_corners(
    reader: &Reader,
    primitive: &Primitive,
    count: usize,
) -> Result<Vec<[usize; 3]>> {
    let corners: Vec<usize> = match primitive.indices.filter(|_| count > 0) {
        None => (0..count).collect(),
        Some(indices) => {
            let corner = |[index]: [f64; 1]| match index as usize {
                index if index < count => Ok(index),
                index => Err(missing("vertex", index)),
            };
            reader.read::<1>(indices.value())?.into_iter().map(corner).collect::<Result<_>>()?
        }
    };
    let runs = corners.windows(3);
    Ok(match primitive.mode {
        Checked::Valid(Mode::Triangles) => corners.as_chunks().0.to_vec(),
        Checked::Valid(Mode::TriangleStrip) => {
            runs.enumerate().map(|(i, w)| [w[0], w[1 + i % 2], w[2 - i % 2]]).collect()
        }
        Checked::Valid(Mode::TriangleFan) => runs.map(|w| [corners[0], w[1], w[2]]).collect(),
        _ => Vec::new(),
    })
}

fn clips(reader: &Reader) -> Result<Vec<Clip>> {
    let clip = |animation: &gltf::json::Animation| {
        let mut duration = 0.0;
        for sampler in &animation.samplers {
            duration = reader
                .read::<1>(sampler.input.value())?
                .into_iter()
                .flatten()
                .fold(duration, f64::max);
        }
        Ok(Clip { name: animation.name.clone().unwrap_or_default(), duration })
    };
    reader.root.animations.iter().map(clip).collect()
}
