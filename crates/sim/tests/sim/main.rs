//! Scene files, editing, import and takes, through the public API.
#![allow(clippy::unwrap_used, reason = "a helper fails its test by panicking")]

mod biped;
mod body;
mod callouts;
mod captures;
mod corpus;
mod curves;
mod drones;
mod editing;
mod errors;
mod extremes;
mod findings;
mod flight;
mod format_1;
mod fuzz;
mod handing_back;
mod inertia;
mod knees;
mod lab;
mod levels;
mod limits;
mod mesh_objects;
mod objects;
#[path = "../../../mechanics/tests/mechanics/oracle.rs"]
mod oracle;
mod outputs;
mod own_rig;
mod pack_textures;
mod reach;
mod resuming;
mod rigs;
mod rock;
mod sharing;
mod stairs;
mod takes;
mod turning_clips;

use glam::DVec3;
use quarterstep_sim::{Document, Take};

const HEAD: &str = "format = 1\nsystem = \"locomotion\"\n";

fn document(body: &str) -> Document {
    Document::from_text("test.toml", &format!("{HEAD}{body}")).unwrap()
}

fn samples_folder() -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../sample_scenes")
}

fn sample(name: &str) -> Document {
    Document::open(&samples_folder().join(format!("{name}.toml"))).unwrap()
}

fn all_samples() -> Vec<Document> {
    let mut files: Vec<_> =
        samples_folder().read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|it| it == "toml"));
    files.sort();
    files.iter().map(|file| Document::open(file).unwrap()).collect()
}

/// How many random cases a test tries. `QUARTERSTEP_EFFORT` multiplies it, for a deeper search.
fn rounds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("QUARTERSTEP_EFFORT").map_or(1, |effort| effort.parse().unwrap())
}

fn values(take: &Take, column: &str) -> Vec<f64> {
    (0..=take.ticks()).map(|tick| take.column(column).unwrap().at(tick)).collect()
}

fn simulate(document: &Document) -> Take {
    Take::simulate(document.scene()).unwrap()
}

fn vector_at(take: &Take, channel: &str, tick: usize) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| take.channel(channel).unwrap().columns[axis].at(tick)))
}

/// Where each joint of the scene's rig is.
fn joints(take: &Take, tick: usize) -> std::collections::BTreeMap<String, DVec3> {
    take.explain(tick).joints.into_iter().map(|(name, at)| (name, at.as_dvec3())).collect()
}

/// The triangles of the figure, as they are drawn.
fn skin(take: &Take, tick: usize) -> Vec<oracle::Corners> {
    let marks = take.explain(tick).marks.into_iter().filter(|mark| mark.step.is_none());
    let triangles = marks.flat_map(|mark| match mark.shape {
        quarterstep_sim::explain::Shape::Skin(skin) => skin.triangles().collect(),
        _ => Vec::new(),
    });
    triangles.map(|corners| corners.map(|(position, _)| position.as_dvec3())).collect()
}

/// A scene of another system than locomotion, or why it cannot be simulated.
fn try_scene(system: &str, body: &str) -> quarterstep_sim::Result<Take> {
    let text = format!("format = 1\nsystem = '{system}'\n{body}");
    Take::simulate(Document::from_text("test.toml", &text)?.scene())
}
