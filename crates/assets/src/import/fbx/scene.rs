//! Loads a file, and walks its tree of nodes.

use std::collections::BTreeSet;
use std::path::Path;

use glam::{DMat4, DVec3};
use ufbx::{ErrorType, Node, Scene, SceneRoot};

use crate::files::{read_bytes, to_utf8};
use crate::import::limits::MAX_JOINTS;
use crate::{Error, Result};

/// Its arrays are deflated, so a small file can ask for a great deal. Any file may have the least
/// memory, and more in proportion to its size.
const LEAST_MEMORY: usize = 256 << 20;
const MEMORY_PER_BYTE: usize = 256;
const MOST_MEMORY: usize = u32::MAX as usize;

/// How much of a file is read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content {
    Names,
    WithoutImages,
    WithImages,
}

pub(super) fn load(
    path: &Path,
    inheritance: ufbx::InheritModeHandling,
    content: Content,
) -> Result<SceneRoot> {
    let bytes = to_utf8(read_bytes(path)?);
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let memory = bytes.len().saturating_mul(MEMORY_PER_BYTE).clamp(LEAST_MEMORY, MOST_MEMORY);
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(memory),
        result_allocator: allocator(memory),
        file_format: ufbx::FileFormat::Fbx,
        node_depth_limit: MAX_JOINTS as u32,
        ignore_embedded: content != Content::WithImages,
        ignore_all_content: content == Content::Names,
        skip_mesh_parts: true,
        clean_skin_weights: true,
        // A bad index of a vertex is refused later. One of a texture coordinate does no harm.
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::AdjustTransforms,
        handedness_conversion_axis: ufbx::MirrorAxis::X,
        inherit_mode_handling: inheritance,
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options).map_err(|error| refusal(&error))?;

    // The text form has no mark at either end, so a file that stops between sections still parses.
    if scene.connections_src.is_empty() {
        return Err(Error::new("not a valid FBX file: its scene is empty, or it is truncated"));
    }
    Ok(scene)
}

pub(super) fn allocator(memory_limit: usize) -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit, ..Default::default() }
}

pub(super) fn refusal(error: &ufbx::Error) -> Error {
    Error::new(match error.type_ {
        ErrorType::MemoryLimit => "its data is over the limit on memory once unpacked".to_owned(),
        ErrorType::NodeDepthLimit => format!("its nodes are over the limit of {MAX_JOINTS} deep"),
        ErrorType::Unknown => "not a valid FBX file: it is damaged or truncated".to_owned(),
        _ => format!("not a valid FBX file: {}", error.description.to_lowercase()),
    })
}

/// What is odd about a file that loaded.
pub(super) fn warnings(scene: &Scene) -> Vec<String> {
    let mut warnings = Vec::new();
    if !scene.nurbs_surfaces.is_empty() {
        warnings.push("its NURBS surfaces are left out; convert them to polygons".to_owned());
    }
    if scene.metadata.has_warning[ufbx::WarningType::UnsupportedVersion as usize] {
        let version = scene.metadata.version;
        warnings.push(format!("FBX version {version} is not known, and may be misread"));
    }
    warnings
}

pub(super) fn id(node: &Node) -> usize {
    node.element.typed_id as usize
}

/// Every node but the root, each followed by its descendants. Of the levels of detail in a group,
/// only the finest is kept.
pub(super) fn nodes(scene: &Scene) -> Vec<&Node> {
    let mut nodes = Vec::new();
    let mut pending: Vec<&Node> = vec![&scene.root_node];
    while let Some(node) = pending.pop() {
        let mut children: &[ufbx::Ref<Node>] = &node.children;
        if node.attrib_type == ufbx::ElementType::LodGroup {
            children = &children[..children.len().min(1)];
        }
        pending.extend(children.iter().rev().map(|child| &**child));
        if !node.is_root {
            nodes.push(node);
        }
    }
    nodes
}

/// The ids of the nodes that are marked as bones, or that a skin follows.
pub(super) fn bones(scene: &Scene) -> BTreeSet<usize> {
    let marked = scene.nodes.iter().filter(|node| node.bone.is_some());
    let followed = scene.skin_clusters.iter().filter_map(|cluster| cluster.bone_node.as_ref());
    marked.chain(followed).map(|node| id(node)).collect()
}

pub(super) fn vector(vector: ufbx::Vec3) -> DVec3 {
    DVec3::new(vector.x, vector.y, vector.z)
}

pub(super) fn matrix(m: &ufbx::Matrix) -> DMat4 {
    DMat4::from_cols_array_2d(&[
        [m.m00, m.m10, m.m20, 0.0],
        [m.m01, m.m11, m.m21, 0.0],
        [m.m02, m.m12, m.m22, 0.0],
        [m.m03, m.m13, m.m23, 1.0],
    ])
}
