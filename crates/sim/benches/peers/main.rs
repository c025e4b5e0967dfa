//! Our collision queries and our walk against parry's and Rapier's, side by side on one thread.
//!
//! The level is the file that `QUARTERSTEP_BENCH_LEVEL` names. Without it, each large level of the
//! corpus is measured in turn or, if there is no corpus, a generated one.

mod casts;
mod common;
mod walk;

use anyhow::{Result, ensure};
use parry3d::shape::TriMesh;
use quarterstep_mechanics::collision::Mesh;

/// Both sides get the level centred on the origin, where `f32` is most precise.
fn load(path: &std::path::Path) -> Result<Mesh> {
    let model = quarterstep_sim::import::load(path)?;
    let middle =
        model.bounds().map(|(least, greatest)| least.midpoint(greatest)).unwrap_or_default();
    Ok(Mesh::new(model.triangles.iter().map(|corners| corners.map(|c| (c - middle).as_vec3()))))
}

fn measure(name: &str, mesh: &Mesh) -> Result<()> {
    ensure!(!mesh.triangles().is_empty(), "{name} has no triangles");
    eprintln!("{name}: {} triangles", mesh.triangles().len());
    let indices = (0..mesh.triangles().len() as u32).map(|t| [3 * t, 3 * t + 1, 3 * t + 2]);
    let peer = TriMesh::new(mesh.triangles().as_flattened().to_vec(), indices.collect())?;
    println!("fan_vs_parry {:.2}", casts::fans(mesh, &peer)?);
    println!("sphere_vs_parry {:.2}", casts::sweeps(mesh, &peer, 0.0)?);
    println!("capsule_vs_parry {:.2}", casts::sweeps(mesh, &peer, 1.0)?);
    println!("depth_vs_parry {:.2}", casts::depth(mesh, &peer)?);
    println!("walk_vs_rapier {:.2}", walk::race(mesh)?);
    Ok(())
}

fn main() -> Result<()> {
    let levels = common::levels();
    if levels.is_empty() {
        return measure("generated", &Mesh::new(common::rough_ground(35)));
    }
    levels.iter().try_for_each(|path| {
        measure(&path.file_name().unwrap_or_default().to_string_lossy(), &load(path)?)
    })
}
