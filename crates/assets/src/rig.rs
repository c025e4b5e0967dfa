//! A character: the built-in mannequin, or one from a file.

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use quarterstep_mechanics::animation::Library;
use quarterstep_mechanics::skeleton::{Clip, Skeleton, Transform};

use crate::skin::{Part, Skin};
use crate::{Error, Result};

/// A skeleton with its clips and its skin. Its first joint is an origin, above all the others.
#[derive(Debug)]
pub struct Rig {
    /// Its skeleton, clips and blend spaces.
    pub library: Library,
    /// Where it faces at rest.
    pub forward: Vec3,
    pub(crate) parts: Vec<Arc<Part>>,
    /// Which joints are bones, and not meshes or groups.
    pub(crate) is_bone: Vec<bool>,
    pub(crate) is_mannequin: bool,
    pub(crate) warnings: Vec<String>,
    pub(crate) rest_size: OnceLock<Vec3>,
}

impl Rig {
    /// What is odd about its file, though it could be read.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The size at rest of a box round its skin or, if it has none, round its bones.
    pub fn rest_size(&self) -> Vec3 {
        *self.rest_size.get_or_init(|| {
            let world = self.rest_world();
            let skins = self.skins(&world);
            let corners = skins.iter().flat_map(Skin::triangles).flatten();
            let boxes = corners.map(|(position, _)| (position, position));
            let round_skin = boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
            let (least, greatest) = round_skin.unwrap_or_else(|| self.bounds(&world));
            greatest - least
        })
    }

    /// Its joints, and how they hang together.
    pub fn skeleton(&self) -> &Skeleton {
        self.library.skeleton()
    }

    /// Whether it is the built-in figure.
    pub fn is_mannequin(&self) -> bool {
        self.is_mannequin
    }

    /// Where each joint is at rest, from the rig's origin.
    pub fn rest_world(&self) -> Vec<Transform> {
        self.skeleton().world(&self.skeleton().rest(), Transform::IDENTITY)
    }

    /// The indices of the joints that are bones.
    pub fn bones(&self) -> impl Iterator<Item = usize> {
        (0..self.is_bone.len()).filter(|&joint| self.is_bone[joint])
    }

    /// The name of a joint.
    pub fn name(&self, joint: usize) -> &str {
        &self.skeleton().joints()[joint].name
    }

    /// The index of the joint with this name, or an error that lists the nearest.
    pub fn joint(&self, name: &str) -> Result<usize> {
        let known = || self.bones().map(|joint| self.name(joint));
        self.skeleton().find(name).ok_or_else(|| Error::unknown_among_many("joint", name, known()))
    }

    /// The clip with this name, or an error that lists the nearest.
    pub fn clip(&self, name: &str) -> Result<&Clip> {
        let known = || self.library.clips().iter().map(|clip| clip.name.as_str());
        let found = self.library.clips().iter().find(|clip| clip.name == name);
        found.ok_or_else(|| Error::unknown_among_many("clip", name, known()))
    }

    /// The bone that is named like a pelvis, or else the first at which the skeleton branches.
    pub fn pelvis(&self) -> usize {
        let is_named = |joint: &usize| {
            let name = self.name(*joint).to_lowercase();
            name.ends_with("hips") || name.ends_with("pelvis") || name == "hip"
        };
        let children = |joint| self.bones().filter(move |&it| self.parent(it) == Some(joint));
        let branches = || self.bones().find(|&joint| children(joint).count() > 1);
        self.bones().find(is_named).or_else(branches).or(self.bones().next()).unwrap_or(0)
    }

    /// The joint that a joint hangs from.
    pub fn parent(&self, joint: usize) -> Option<usize> {
        self.skeleton().joints()[joint].parent
    }

    /// The corners of a box round its bones.
    pub fn bounds(&self, world: &[Transform]) -> (Vec3, Vec3) {
        let points =
            self.bones().skip(usize::from(self.is_mannequin())).map(|it| world[it].position);
        let bounds = points.map(|it| (it, it)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        bounds.unwrap_or((world[0].position, world[0].position))
    }

    /// Each bone that hangs from another, and that other.
    pub fn links(&self) -> impl Iterator<Item = (usize, usize)> {
        let hanging = self.bones().filter_map(|joint| Some((joint, self.parent(joint)?)));
        hanging.filter(|&(_, parent)| parent > 0 && self.is_bone[parent])
    }

    /// How many bones a joint hangs below.
    pub fn depth(&self, joint: usize) -> usize {
        self.skeleton().lineage(joint).skip(1).filter(|&above| self.is_bone[above]).count()
    }

    /// The names of its file's nodes that have a mesh, each once. The mannequin has none.
    pub fn parts(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for part in &self.parts {
            if !part.name.is_empty() && !names.contains(&part.name.as_str()) {
                names.push(&part.name);
            }
        }
        names
    }

    /// The same rig with these [parts](Self::parts) left out of its skin, or an error that lists the
    /// nearest names. Its joints, clips and size stay as they are.
    pub fn without(self: &Arc<Self>, hidden: &[String]) -> Result<Arc<Self>> {
        if hidden.is_empty() {
            return Ok(self.clone());
        }
        let known = self.parts();
        if let Some(name) = hidden.iter().find(|name| !known.contains(&name.as_str())) {
            return Err(Error::unknown_among_many("part", name, known.into_iter()));
        }
        Ok(Arc::new(Self {
            library: self.library.clone(),
            forward: self.forward,
            parts: self.parts.iter().filter(|it| !hidden.contains(&it.name)).cloned().collect(),
            is_bone: self.is_bone.clone(),
            is_mannequin: self.is_mannequin,
            warnings: self.warnings.clone(),
            rest_size: self.rest_size().into(),
        }))
    }

    /// Its meshes, bent to joints that are at `world`. A capture has none.
    pub fn skins(&self, world: &[Transform]) -> Vec<Skin> {
        let world: Arc<[Transform]> = world.into();
        self.parts.iter().map(|part| Skin { part: part.clone(), world: world.clone() }).collect()
    }
}
