//! Reads OBJ, glTF, GLB and BVH files.

mod accessor;
mod bvh;
mod gltf;
mod gltf_rig;
mod meshopt;
mod obj;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use glam::DVec3;
use quarterstep_mechanics::skeleton::{self, Skeleton, Transform};

use crate::files::{MAX_FILE_BYTES, read_bytes, to_utf8};
use crate::skin::Part;
use crate::{Error, Loading, Result};

const MAX_TRIANGLES: usize = 20_000_000;
/// About how much of opening a level is reading its file.
#[doc(hidden)]
pub const READ_SHARE: f32 = 0.6;
/// A rig is bent on the CPU for each frame.
const MAX_RIG_TRIANGLES: usize = 1_000_000;
const MAX_JOINTS: usize = 4000;

/// What a file holds: its default scene, in its own units, before any clean-up.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Model {
    /// Every triangle, placed by its node.
    pub triangles: Vec<[DVec3; 3]>,
    /// How many nodes are joints of a skin, or how many joints a capture has.
    pub joints: usize,
    /// Its animations.
    pub clips: Vec<Clip>,
    /// How many of the triangles move with a joint.
    pub(crate) rigged: usize,
}

/// An animation in a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Clip {
    /// Its name, which may be empty.
    pub name: String,
    /// The time of its last key, in seconds.
    pub duration: f64,
}

/// A character as its file has it. The skeleton's first joint is the file's origin.
pub(crate) struct RigFile {
    pub skeleton: Skeleton,
    pub clips: Vec<skeleton::Clip>,
    pub parts: Vec<Arc<Part>>,
    pub is_bone: Vec<bool>,
    /// As for [`Model::joints`].
    pub joints: usize,
}

/// Keeps names apart, since scenes pick joints and clips by them.
#[derive(Default)]
struct Names(BTreeMap<String, usize>);

impl Names {
    fn with_origin() -> (Self, Skeleton) {
        let (mut names, mut skeleton) = (Self::default(), Skeleton::default());
        skeleton.add(&names.unique("(origin)"), None, Transform::IDENTITY);
        (names, skeleton)
    }

    fn unique(&mut self, name: &str) -> String {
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

impl Model {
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
}

/// Reads a model, choosing the format by the file's extension.
pub fn load(path: &Path) -> Result<Model> {
    load_watched(path, &Loading::default())
}

#[doc(hidden)]
pub fn load_watched(path: &Path, loading: &Loading) -> Result<Model> {
    let doing = format!("Reading {}", path.file_name().unwrap_or_default().display());
    let report = |share: f32| loading.report(&doing, share * READ_SHARE);
    report(0.0);
    let model = match extension(path).as_str() {
        "obj" => obj::load(path, report),
        "gltf" | "glb" => gltf::with_reader(path, gltf::model),
        "bvh" => bvh::load(path).map(|file| {
            let clip = |clip: &skeleton::Clip| Clip {
                name: clip.name.clone(),
                duration: clip.duration.into(),
            };
            Model {
                joints: file.joints,
                clips: file.clips.iter().map(clip).collect(),
                ..Model::default()
            }
        }),
        other => Err(Error::new(format!(
            "`.{other}` files cannot be read. Export it as glTF, GLB or OBJ from where it was made, \
             or import it into Blender and use File > Export > glTF 2.0"
        ))),
    };
    let finite = |model: Model| {
        let is_finite = model.triangles.iter().flatten().all(|corner| corner.is_finite());
        if is_finite { Ok(model) } else { Err(Error::new("a vertex is not a finite number")) }
    };
    model.and_then(finite).map_err(|error| error.in_source(path.display()))
}

pub(crate) fn load_rig(path: &Path) -> Result<RigFile> {
    let rig = match extension(path).as_str() {
        "gltf" | "glb" => gltf::with_reader(path, gltf_rig::read),
        "bvh" => bvh::load(path),
        other => Err(Error::new(format!(
            "a rig cannot be read from a `.{other}` file. Export it as glTF, GLB or BVH"
        ))),
    };
    rig.map_err(|error| error.in_source(path.display()))
}

#[doc(hidden)]
pub fn check_triangle_count(count: usize) -> Result<()> {
    match count > MAX_TRIANGLES {
        true => {
            Err(Error::new(format!("it has over {MAX_TRIANGLES} triangles, which is the limit")))
        }
        false => Ok(()),
    }
}

/// The other files that a model needs, relative to its own folder.
pub fn sidecars(path: &Path) -> Result<Vec<String>> {
    if !["gltf", "glb"].contains(&extension(path).as_str()) {
        return Ok(Vec::new());
    }
    let names = gltf::with_reader(path, |reader| {
        Ok(reader
            .root
            .buffers
            .iter()
            .filter(|buffer| !meshopt::is_fallback(buffer))
            .filter_map(|buffer| buffer.uri.as_deref())
            .filter(|uri| !uri.starts_with("data:"))
            .map(gltf::file_name)
            .collect())
    });
    names.map_err(|error| error.in_source(path.display()))
}

/// Whether the file is named like a 3D model, readable or not.
#[doc(hidden)]
pub fn is_model(path: &Path) -> bool {
    let known = [
        "obj", "gltf", "glb", "bvh", "fbx", "dae", "blend", "stl", "ply", "usd", "usda", "usdc",
        "usdz", "3ds", "abc", "drc", "max", "ma", "mb", "uasset", "umap",
    ];
    known.contains(&extension(path).as_str())
}

#[doc(hidden)]
pub fn bounds(points: impl Iterator<Item = DVec3>) -> Option<(DVec3, DVec3)> {
    points.map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
