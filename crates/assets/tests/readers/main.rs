//! Each reader against geometry, against a peer, and against damage.
#![allow(clippy::unwrap_used, reason = "a helper fails its test by panicking")]

mod damaged;
mod fbx;
mod fit;
mod gltf;
mod materials;
mod text;
mod twins;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DVec3, Vec3};
use quarterstep_assets::import::{self, Model};
use quarterstep_assets::{Result, Rig, Skin, load_rig};
use quarterstep_mechanics::skeleton::Transform;

fn corpus() -> PathBuf {
    let beside_checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    std::env::var_os("QUARTERSTEP_CORPUS").map_or(beside_checkout, PathBuf::from)
}

fn model(name: &str, bytes: impl AsRef<[u8]>) -> Result<Model> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    import::load(&folder.path().join(name))
}

fn rig(name: &str, bytes: impl AsRef<[u8]>) -> Result<Arc<Rig>> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    load_rig(folder.path(), name)
}

/// Where each joint is, this far into a clip.
fn posed(rig: &Rig, clip: usize, time: f32) -> Vec<Transform> {
    let mut pose = rig.skeleton().rest();
    rig.library.clips()[clip].sample(time, &mut pose);
    rig.skeleton().world(&pose, Transform::IDENTITY)
}

fn skin(rig: &Rig, world: &[Transform]) -> Vec<[DVec3; 3]> {
    let corners = |triangle: [(Vec3, Vec3); 3]| triangle.map(|(position, _)| position.as_dvec3());
    rig.skins(world).iter().flat_map(Skin::triangles).map(corners).collect()
}

/// The object and the material of each triangle.
fn names(model: &Model) -> Vec<(&str, &str)> {
    assert_eq!(model.section_of(model.triangles.len()), None);
    let sections = (0..model.triangles.len()).map(|index| model.section_of(index).unwrap());
    sections.map(|section| (&*section.object, &*section.material)).collect()
}

/// Their area, along the way that they face.
fn facing(triangles: &[[DVec3; 3]]) -> DVec3 {
    triangles.iter().map(|[a, b, c]| 0.5 * (b - a).cross(c - a)).sum()
}

#[track_caller]
fn assert_near(found: impl Into<DVec3>, expected: impl Into<DVec3>) {
    let found = found.into();
    let expected = expected.into();
    assert!(found.distance(expected) < 1e-4, "found {found}, expected {expected}");
}

/// The corners may come in any order.
#[track_caller]
fn assert_corners(found: [DVec3; 3], expected: [DVec3; 3]) {
    for corner in expected {
        let is_there = found.iter().any(|it| it.distance(corner) < 1e-4);
        assert!(is_there, "found {found:?}, expected {expected:?}");
    }
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, cause: &str) {
    let error = result.err().expect("it was accepted").to_string();
    assert!(error.contains(cause), "`{error}` does not say `{cause}`");
}
