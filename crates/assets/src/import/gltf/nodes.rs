//! The tree of nodes, and the skins that hang on it.

use std::collections::BTreeSet;

use glam::{DMat4, Mat4, Quat, Vec3};
use quarterstep_mechanics::skeleton::Transform;

use super::reader::Reader;
use super::schema::{Node, Root, Skin, item, parse};
use crate::{Error, Result};

/// Each node of the default scene and its parent. A node is followed by its descendants.
pub(super) fn scene_nodes(root: &Root) -> Result<Vec<(usize, Option<usize>)>> {
    let scene = match root.scene {
        Some(index) => root.scenes.get(index.0),
        None => root.scenes.iter().find(|scene| !scene.nodes.is_empty()),
    };
    let roots: Vec<_> = match scene {
        Some(scene) => scene.nodes.iter().map(|node| node.0).collect(),
        None => {
            let children = root.nodes.iter().flat_map(|node| node.children.iter().flatten());
            let children: BTreeSet<_> = children.map(|child| child.0).collect();
            (0..root.nodes.len()).filter(|index| !children.contains(index)).collect()
        }
    };
    let mut nodes = Vec::new();
    let mut visited = BTreeSet::new();
    let mut pending: Vec<_> = roots.into_iter().rev().map(|index| (index, None)).collect();
    while let Some((index, parent)) = pending.pop() {
        let node = item("node", &root.nodes, index)?;
        if !visited.insert(index) {
            let message = format!("node {index} is its own ancestor, or has two parents");
            return Err(Error::new(message));
        }
        let children = node.children.iter().flatten().rev();
        pending.extend(children.map(|child| (child.0, Some(index))));
        nodes.push((index, parent));
    }
    Ok(nodes)
}

/// What a node has if it has no matrix.
pub(super) fn transform(node: &Node) -> Transform {
    Transform {
        position: node.translation.map_or(Vec3::ZERO, Vec3::from),
        rotation: node.rotation.map_or(Quat::IDENTITY, Quat::from_array),
        scale: node.scale.map_or(Vec3::ONE, Vec3::from),
    }
}

pub(super) fn parent_from_node(node: &Node) -> DMat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix).as_dmat4();
    }
    let Transform { position, rotation, scale } = transform(node);
    DMat4::from_scale_rotation_translation(
        scale.as_dvec3(),
        rotation.as_dquat(),
        position.as_dvec3(),
    )
}

/// The nodes that are joints of some skin.
pub(super) fn joints(root: &Root) -> BTreeSet<usize> {
    let skins = root.skins.iter().filter_map(|skin| parse::<Skin>("a skin", skin).ok());
    skins.flat_map(|skin| skin.joints).map(|joint| joint.0).collect()
}

/// Each node that a skin follows, with the way from the mesh into its frame. There is at least one.
pub(super) fn binds(
    reader: &Reader,
    skin: usize,
    is_in_scene: impl Fn(usize) -> bool,
) -> Result<Vec<(usize, DMat4)>> {
    let name = format!("skin {skin}");
    let skin: Skin = parse(&name, item("skin", &reader.root.skins, skin)?)?;
    if skin.joints.is_empty() {
        return Err(Error::new(format!("{name} has no joints")));
    }
    reader.spend(16 * skin.joints.len())?;
    let matrices = match skin.inverse_bind_matrices {
        Some(accessor) => reader.read::<16>(accessor.0)?,
        None => vec![DMat4::IDENTITY.to_cols_array(); skin.joints.len()],
    };
    let mut binds = Vec::new();
    for (index, joint) in skin.joints.iter().enumerate() {
        let matrix = item("inverse bind matrix", &matrices, index)?;
        if !is_in_scene(joint.0) {
            return Err(Error::new(format!("the joint node {} is not in the scene", joint.0)));
        }
        binds.push((joint.0, DMat4::from_cols_array(matrix)));
    }
    Ok(binds)
}
