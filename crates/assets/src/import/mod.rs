//! Reads OBJ, glTF, GLB, FBX and BVH files.

mod bvh;
mod fbx;
mod gltf;
mod limits;
mod model;
mod obj;
mod rig_file;

use std::collections::BTreeSet;
use std::path::Path;

use crate::materials::{Draft, MaterialFile};
use crate::{Error, Loading, Result};
#[doc(hidden)]
pub use limits::check_triangle_count;
#[doc(hidden)]
pub use model::bounds;
pub use model::{Clip, Model, Section};
use rig_file::RigFile;

/// About how much of opening a level is reading its file.
#[doc(hidden)]
pub const READ_SHARE: f32 = 0.6;

/// Reads a model, choosing the format by the file's extension.
pub fn load(path: &Path) -> Result<Model> {
    load_watched(path, &Loading::default())
}

#[doc(hidden)]
pub fn load_watched(path: &Path, loading: &Loading) -> Result<Model> {
    let doing = format!("Reading {}", path.file_name().unwrap_or_default().display());
    let report = |share: f32| loading.report(&doing, share * READ_SHARE);
    report(0.0);
    let materials =
        MaterialFile::new(path, |path, draft| read_model(path, |_| {}, draft).map(drop));
    let model = read_model(path, report, &mut None)?;
    Ok(Model { materials: Some(materials), ..model })
}

/// With a draft, it also gathers the materials.
fn read_model(path: &Path, report: impl Fn(f32), draft: &mut Option<Draft>) -> Result<Model> {
    let model = match extension(path).as_str() {
        "obj" => obj::load(path, report, draft),
        "gltf" | "glb" => gltf::model(path, draft),
        "fbx" => fbx::model(path, draft),
        "bvh" => bvh::model(path),
        other => Err(Error::new(format!(
            "`.{other}` files cannot be read. Export it as glTF, GLB, FBX or OBJ from where it was \
             made, or import it into Blender and use File > Export > glTF 2.0"
        ))),
    };
    let finite = |model: Model| {
        let is_finite = model.triangles.iter().flatten().all(|corner| corner.is_finite());
        if is_finite { Ok(model) } else { Err(Error::new("a vertex is not a finite number")) }
    };
    model.and_then(finite).map_err(|error| error.in_source(path.display()))
}

pub(crate) fn load_rig(path: &Path) -> Result<RigFile> {
    let materials = MaterialFile::new(path, |path, draft| read_rig(path, draft).map(drop));
    let mut rig = read_rig(path, &mut None)?;
    for part in &mut rig.parts {
        part.materials = Some(materials.clone());
    }
    Ok(rig)
}

fn read_rig(path: &Path, draft: &mut Option<Draft>) -> Result<RigFile> {
    let rig = match extension(path).as_str() {
        "gltf" | "glb" => gltf::rig(path, draft),
        "fbx" => fbx::rig(path, draft),
        "bvh" => bvh::load(path).map(|capture| capture.file),
        other => Err(Error::new(format!(
            "a rig cannot be read from a `.{other}` file. Export it as glTF, GLB, FBX or BVH"
        ))),
    };
    rig.map_err(|error| error.in_source(path.display()))
}

/// The other files that a model needs, relative to its own folder: its buffers, and those of its
/// MTL files and base colour textures that exist.
pub fn sidecars(path: &Path) -> Result<Vec<String>> {
    let mut names = match extension(path).as_str() {
        "gltf" | "glb" => gltf::sidecars(path).map_err(|error| error.in_source(path.display()))?,
        // These need nothing but materials, which they can do without.
        "obj" => obj::sidecars(path).unwrap_or_default(),
        "fbx" => fbx::sidecars(path).unwrap_or_default(),
        _ => Vec::new(),
    };
    let mut seen = BTreeSet::new();
    names.retain(|name| seen.insert(name.clone()));
    Ok(names)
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

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
