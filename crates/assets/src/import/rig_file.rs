//! A file as a character: joints, clips and skins, put together in one way for every format.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec4};
use quarterstep_mechanics::skeleton::{Clip, Interpolation, Property, Skeleton, Track, Transform};

use super::limits::check_rig_triangle_count;
use crate::skin::{Material, Part, Vertex};
use crate::{Error, Result};

/// The colour of a part that has no material.
pub(super) const NO_COLOR: [f32; 3] = [0.8; 3];

/// A character as its file has it. The skeleton's first joint is the file's origin.
#[derive(Default)]
pub(crate) struct RigFile {
    pub skeleton: Skeleton,
    pub clips: Vec<Clip>,
    pub parts: Vec<Part>,
    pub is_bone: Vec<bool>,
    pub warnings: Vec<String>,
}

/// Keeps names apart, since scenes pick joints and clips by them.
#[derive(Default)]
pub(super) struct Names(BTreeMap<String, usize>);

impl Names {
    pub fn with_origin() -> (Self, Skeleton) {
        let mut names = Self::default();
        let mut skeleton = Skeleton::default();
        skeleton.add(&names.unique("(origin)"), None, Transform::IDENTITY);
        (names, skeleton)
    }

    pub fn unique(&mut self, name: &str) -> String {
        loop {
            let uses = self.0.entry(name.to_owned()).and_modify(|uses| *uses += 1).or_insert(1);
            let numbered = format!("{name} ({uses})");
            if *uses == 1 {
                return name.to_owned();
            } else if !self.0.contains_key(&numbered) {
                self.0.insert(numbered.clone(), 1);
                return numbered;
            }
        }
    }
}

/// A node of the file's scene. Every one becomes a joint.
pub(super) struct Node<'a> {
    /// The file's number for it.
    pub id: usize,
    pub parent: Option<usize>,
    pub name: &'a str,
    pub rest: Transform,
    /// Whether the file says that it is a bone.
    pub is_bone: bool,
    pub has_mesh: bool,
}

/// The way from a node's frame to that of a joint which is not mirrored.
///
/// A `Transform` multiplies scales axis by axis, which a mirror defeats. But any mirror is a half
/// turn and a negation of all three axes, and the negation commutes with everything. So the half
/// turn joins the joint's rotation, and the negation is handed down until it ends in the skin.
#[derive(Clone, Copy)]
struct Unmirror {
    /// The signs of the node's own scale.
    signs: Vec3,
    /// -1 if the nodes above it are mirrored.
    above: f32,
}

impl Unmirror {
    /// -1 if the node's frame is mirrored in the world.
    fn handedness(self) -> f32 {
        self.above * self.signs.element_product()
    }

    fn position(self, position: Vec3) -> Vec3 {
        position * self.above
    }

    fn rotation(self, rotation: Quat) -> Quat {
        let half_turn = self.signs * self.signs.element_product();
        if half_turn == Vec3::ONE {
            return rotation;
        }
        let axis = half_turn.max(Vec3::ZERO);
        rotation * Quat::from_vec4(axis.extend(0.0))
    }

    fn scale(self, scale: Vec3) -> Vec3 {
        scale * self.signs
    }
}

/// Takes everything in the file's own terms, with nodes named by their ids.
pub(super) struct RigBuilder {
    pub file: RigFile,
    /// For each node's id, its joint.
    joints: BTreeMap<usize, (usize, Unmirror)>,
    /// For each node that has a mesh, what scenes call that.
    part_names: BTreeMap<usize, String>,
    clip_names: Names,
    triangles: usize,
}

impl RigBuilder {
    /// A node must be followed by its descendants.
    pub fn new(nodes: &[Node]) -> Result<Self> {
        // A mesh often shares its bone's name, and the bone is the one that users mean.
        let (mut names, mut skeleton) = Names::with_origin();
        let mut bones_first: Vec<_> = nodes.iter().collect();
        bones_first.sort_by_key(|node| !node.is_bone);
        let mut unique_names = BTreeMap::new();
        for node in bones_first {
            let name = match node.name {
                "" => names.unique(&format!("node {}", node.id)),
                name => names.unique(name),
            };
            unique_names.insert(node.id, name);
        }

        let has_bones = nodes.iter().any(|node| node.is_bone);
        let mut joints = BTreeMap::<usize, (usize, Unmirror)>::new();
        let mut is_bone = vec![false];
        let mut part_names = BTreeMap::new();
        for node in nodes {
            let name = &unique_names[&node.id];
            if node.has_mesh {
                // Parts are only ever hidden, so they need not give way to a bone of the same name.
                let part_name = if node.name.is_empty() { name.as_str() } else { node.name };
                part_names.insert(node.id, part_name.to_owned());
            }
            let above = node.parent.and_then(|parent| joints.get(&parent));
            let parent = above.map_or(0, |(joint, _)| *joint);
            let unmirror = Unmirror {
                signs: node.rest.scale.map(|scale| if scale < 0.0 { -1.0 } else { 1.0 }),
                above: above.map_or(1.0, |(_, unmirror)| unmirror.handedness()),
            };
            let rest = Transform {
                position: unmirror.position(node.rest.position),
                rotation: unmirror.rotation(node.rest.rotation.normalize()),
                scale: unmirror.scale(node.rest.scale),
            };
            if !rest.rotation.is_finite() || !rest.point(Vec3::ONE).is_finite() {
                return Err(Error::new(format!("the transform of `{name}` is not finite")));
            }
            joints.insert(node.id, (skeleton.add(name, Some(parent), rest), unmirror));
            let is_end = is_bone[parent] && !node.has_mesh;
            is_bone.push(!has_bones || node.is_bone || is_end);
        }
        let warnings = shear_warning(&skeleton).into_iter().collect();
        let file = RigFile { skeleton, is_bone, warnings, ..RigFile::default() };
        Ok(Self { file, joints, part_names, clip_names: Names::default(), triangles: 0 })
    }

    pub fn has_node(&self, id: usize) -> bool {
        self.joints.contains_key(&id)
    }

    /// Adds the triangles of one of a node's materials, whose `color` is linear.
    ///
    /// A weight's index is into
    /// `binds`: a node, and the way from the mesh into its frame. With no weights, a vertex follows
    /// the first of them. Every index must be in range.
    pub fn add_part(
        &mut self,
        node: usize,
        color: [f32; 3],
        mut vertices: Vec<Vertex>,
        triangles: Vec<[usize; 3]>,
        binds: &[(usize, Affine3A)],
    ) -> Result<()> {
        let first_triangle = self.triangles;
        self.triangles += triangles.len();
        check_rig_triangle_count(self.triangles)?;

        // A part keeps only the binds that it uses, since each costs a matrix in every frame.
        let mut kept = Vec::new();
        let mut places = BTreeMap::new();
        for vertex in &mut vertices {
            if !vertex.position.is_finite() {
                return Err(Error::new("a vertex is not a finite number"));
            }
            if vertex.weights.is_empty() {
                vertex.weights.push((0, 1.0));
            }
            for (bind, _) in &mut vertex.weights {
                *bind = *places.entry(*bind).or_insert_with(|| {
                    kept.push(binds[*bind]);
                    kept.len() - 1
                });
            }
        }
        for (target, joint_from_mesh) in &mut kept {
            let outside = || Error::new(format!("the joint node {target} is not in the scene"));
            let &(joint, unmirror) = self.joints.get(target).ok_or_else(outside)?;
            if !joint_from_mesh.is_finite() {
                return Err(Error::new("a bind matrix is not finite"));
            }
            if unmirror.handedness() < 0.0 {
                *joint_from_mesh = Affine3A::from_scale(Vec3::NEG_ONE) * *joint_from_mesh;
            }
            *target = joint;
        }
        let paint = color.map(|linear| (255.0 * libm::powf(linear, 1.0 / 2.2)) as u8);
        let mut part = Part::new(Material::Paint(paint), vertices, triangles, kept);
        part.name = self.part_names.get(&node).cloned().unwrap_or_default();
        part.first_triangle = first_triangle;
        self.file.parts.push(part);
        Ok(())
    }

    /// `None` if the node is not in the scene, or [`Track::new`] refuses the keys.
    pub fn track(
        &self,
        node: usize,
        property: Property,
        interpolation: Interpolation,
        times: Arc<[f32]>,
        mut values: Vec<Vec4>,
    ) -> Option<Track> {
        let &(joint, unmirror) = self.joints.get(&node)?;
        // Each of these is linear, so it also serves for the slopes of a spline.
        for value in &mut values {
            *value = match property {
                Property::Position => unmirror.position(value.truncate()).extend(0.0),
                Property::Rotation => unmirror.rotation(Quat::from_vec4(*value)).into(),
                _ => unmirror.scale(value.truncate()).extend(0.0),
            };
        }
        Track::new(joint, property, interpolation, times, values)
    }

    /// What scenes will call the next clip, given its name in the file.
    pub fn name_clip(&mut self, name: &str) -> String {
        match name {
            "" => self.clip_names.unique(&format!("clip {}", self.file.clips.len())),
            name => self.clip_names.unique(name),
        }
    }
}

/// Matrices would shear a joint that is turned under an uneven scale, and a `Transform` cannot.
fn shear_warning(skeleton: &Skeleton) -> Option<String> {
    let world = skeleton.world(&skeleton.rest(), Transform::IDENTITY);
    for joint in skeleton.joints() {
        let Some(parent) = joint.parent else { continue };
        let scale = world[parent].scale;
        for axis in Vec3::AXES {
            let by_matrices = scale * (joint.rest.rotation * axis);
            let by_transforms = joint.rest.rotation * (scale * axis);
            if by_matrices.distance(by_transforms) > 0.01 * scale.max_element() {
                let name = &joint.name;
                return Some(format!(
                    "`{name}` is turned under an uneven scale, and is not sheared"
                ));
            }
        }
    }
    None
}
