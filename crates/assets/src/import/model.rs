//! A file as a level sees it: triangles in one space.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use glam::{DMat4, DVec3};

use crate::materials::MaterialFile;
use crate::{Error, Result};

/// What a file holds: its default scene, before any clean-up. It is in the file's own units and
/// axes, except that FBX declares those and so arrives in metres with +Y up.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Model {
    /// Every triangle, placed by its node or, if it is skinned, by its joints at rest.
    pub triangles: Vec<[DVec3; 3]>,
    /// What the triangles belong to. Each is in one section, and these are in their order.
    pub sections: Vec<Section>,
    /// How many nodes are joints of a skin or FBX bones, or how many joints a capture has.
    pub joints: usize,
    /// Its animations.
    pub clips: Vec<Clip>,
    /// What is odd about the file, though it could be read.
    pub warnings: Vec<String>,
    /// How many of the triangles move with a joint.
    pub(crate) rigged: usize,
    pub(crate) materials: Option<Arc<MaterialFile>>,
}

/// A run of triangles that have one object and one material. An object may have several.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Section {
    /// The name of their node, or of their OBJ object or group. It may be empty, or not unique.
    pub object: Arc<str>,
    /// The name of their material, which may be empty.
    pub material: Arc<str>,
    /// Their indices in [`Model::triangles`].
    pub triangles: Range<usize>,
}

/// An animation in a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Clip {
    /// Its name, which may be empty.
    pub name: String,
    /// How long it plays, in seconds.
    pub duration: f64,
}

impl Model {
    /// Its base colours and textures, with a coat for each of its triangles.
    #[doc(hidden)]
    pub fn materials(&self) -> Option<&Arc<MaterialFile>> {
        self.materials.as_ref()
    }

    /// Whether it is more a character than a level.
    #[doc(hidden)]
    pub fn is_rig(&self) -> bool {
        self.joints > 0 && 2 * self.rigged >= self.triangles.len()
    }

    #[doc(hidden)]
    pub fn check_is_level(&self, path: &Path) -> Result<()> {
        match self.triangles.is_empty() {
            true => Err(Error::new("the file has no triangles").in_source(path.display())),
            false => Ok(()),
        }
    }

    /// The least and greatest corner of a box round the triangles, if there are any.
    pub fn bounds(&self) -> Option<(DVec3, DVec3)> {
        bounds(self.triangles.iter().flatten().copied())
    }

    /// The section that holds the triangle with this index.
    pub fn section_of(&self, triangle: usize) -> Option<&Section> {
        self.sections.get(self.sections.partition_point(|it| it.triangles.end <= triangle))
    }

    /// Names the triangles that have been added since the last section.
    #[doc(hidden)]
    pub fn end_section(&mut self, object: &Arc<str>, material: &Arc<str>) {
        let start = self.sections.last().map_or(0, |last| last.triangles.end);
        let triangles = start..self.triangles.len();
        if !triangles.is_empty() {
            let object = object.clone();
            let material = material.clone();
            self.sections.push(Section { object, material, triangles });
        }
    }

    /// Adds a warning, up to as many as anyone would read.
    pub(super) fn warn(&mut self, warning: String) {
        if self.warnings.len() < 20 && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Adds a triangle. One that was mirrored is wound the other way, so that it still faces out.
    pub(super) fn add(&mut self, [a, b, c]: [DVec3; 3], is_mirrored: bool) {
        self.triangles.push(if is_mirrored { [a, c, b] } else { [a, b, c] });
    }
}

/// A vertex where its joints put it.
#[derive(Clone, Copy)]
pub(super) struct Posed {
    pub position: DVec3,
    pub is_mirrored: bool,
}

impl Posed {
    /// Each weight has its index into `world_from_mesh`. A vertex with none follows the first.
    pub fn new(position: DVec3, weights: &[(usize, f32)], world_from_mesh: &[DMat4]) -> Self {
        let mut blend = world_from_mesh[0];
        if !weights.is_empty() {
            let total: f64 = weights.iter().map(|&(_, weight)| f64::from(weight)).sum();
            blend = DMat4::ZERO;
            for &(joint, weight) in weights {
                blend += world_from_mesh[joint] * (f64::from(weight) / total);
            }
        }
        let position = (blend * position.extend(1.0)).truncate();
        Self { position, is_mirrored: blend.determinant() < 0.0 }
    }
}

#[doc(hidden)]
pub fn bounds(points: impl Iterator<Item = DVec3>) -> Option<(DVec3, DVec3)> {
    points.map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}
