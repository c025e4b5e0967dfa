//! Real levels and format samples. `QUARTERSTEP_CORPUS` names their folder.

use std::path::{Path, PathBuf};

use glam::DVec3;
use quarterstep_sim::{Document, Edit, Take, import};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value, json};

use crate::oracle::{self, Corners};
use crate::{simulate, vector_at};

const RADIUS: f64 = 0.4;

pub fn corpus() -> PathBuf {
    let beside_checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    std::env::var_os("QUARTERSTEP_CORPUS").map_or(beside_checkout, PathBuf::from)
}

fn on_foot(rng: &mut Pcg64) -> Value {
    let stick = [rng.random_range(-1.0..1.0), rng.random_range(-0.4..1.6_f64).min(1.0)];
    let turn = if rng.random_bool(0.4) { rng.random_range(-0.6..0.6) } else { 0.0 };
    json!({ "move": stick, "turn": [turn] })
}

fn on_six_axes(rng: &mut Pcg64) -> Value {
    let [stick, turn] = [(); 2].map(|()| [(); 3].map(|()| rng.random_range(-1.0..1.0)));
    json!({ "move": stick, "turn": turn, "launch": rng.random_bool(0.5), "land": rng.random_bool(0.3) })
}

fn random_minute(level: &Path, setup: Edit, controls: fn(&mut Pcg64) -> Value, seed: u64) -> Take {
    let mut rng = Pcg64::seed_from_u64(seed);
    let (mut at, mut entries) = (0.0, Vec::new());
    while at < 60.0 {
        let mut entry = controls(&mut rng);
        entry["at"] = at.into();
        entries.push(entry);
        at += rng.random_range(0.2..2.5);
    }
    let mut document = Document::open(level).unwrap();
    let edits =
        [setup, Edit::set("duration", 60), Edit::remove("input"), Edit::append("input", entries)];
    document.apply(Edit::all(edits)).unwrap();
    simulate(&document)
}

#[derive(Debug, Default)]
struct Audit {
    deepest: f64,
    covered: f64,
    ticks_at_walls: usize,
    launches: usize,
    landings: usize,
}

/// Judges a take from its channels and the file's own triangles.
fn audit(take: &Take, triangles: &[Corners]) -> Audit {
    assert!(
        take.columns().all(|column| (0..=take.ticks()).all(|tick| column.at(tick).is_finite()))
    );
    let is_wall = |[a, b, c]: &Corners| {
        (b - a).cross(c - a).normalize().y.abs() < libm::cos(46_f64.to_radians())
    };
    let (mut audit, mut gathered_at, mut near, mut walls) =
        (Audit::default(), DVec3::MAX, Vec::new(), Vec::new());
    let mut airborne_for = 0;
    for tick in 1..=take.ticks() {
        let axis = |tick| (vector_at(take, "capsule.a", tick), vector_at(take, "capsule.b", tick));
        let ((a, b), (last_a, last_b)) = (axis(tick), axis(tick - 1));
        if a.distance(gathered_at) > 2.0 {
            gathered_at = a;
            near =
                triangles.iter().copied().filter(|&t| oracle::point_distance(t, a) < 5.0).collect();
            walls = near.iter().copied().filter(is_wall).collect();
        }
        audit.deepest = audit.deepest.max(RADIUS - oracle::distance(&near, a, b, RADIUS));
        for along in [0.0, 0.5, 1.0] {
            assert!(
                !oracle::crosses(&near, last_a.lerp(last_b, along), a.lerp(b, along)),
                "tick {tick}"
            );
        }
        // The guard never lets a walker fall. Boots can drop to the bottom of a narrow crevice.
        let is_airborne = take.channel("footing").unwrap().state_at(tick) == Some("airborne");
        airborne_for = if is_airborne { airborne_for + 1 } else { 0 };
        let is_walking = take.channel("mode").unwrap().state_at(tick) == Some("walk");
        assert!(airborne_for <= if is_walking { 0 } else { 30 }, "tick {tick}");
        let modes =
            [tick - 1, tick].map(|tick| take.channel("mode").unwrap().state_at(tick).unwrap());
        audit.launches += usize::from(modes == ["magboots", "zero_g"]);
        audit.landings += usize::from(modes == ["zero_g", "magboots"]);
        audit.covered += a.distance(last_a);
        audit.ticks_at_walls += usize::from(oracle::distance(&walls, a, b, 0.5) < RADIUS + 0.015);
    }
    audit
}

/// Every run must be sound. On open ground a run may meet no wall, or fly off for good, so seeds
/// are tried in order until enough runs have done what `counts` asks.
fn audit_every_level(setup: &Edit, controls: fn(&mut Pcg64) -> Value, counts: fn(&Audit) -> bool) {
    let wanted = std::env::var("QUARTERSTEP_RUNS").map_or(4, |count| count.parse().unwrap());
    let levels: Vec<_> =
        std::fs::read_dir(corpus().join("levels")).unwrap().map(|e| e.unwrap().path()).collect();
    assert!(levels.len() >= 5);
    for level in levels {
        let mut triangles = import::load(&level).unwrap().triangles;
        triangles.retain(|[a, b, c]| (b - a).cross(c - a).length() > 1e-9);
        let runs = (1..=100 * wanted as u64).filter(|&seed| {
            let take = random_minute(&level, setup.clone(), controls, seed);
            let audit = audit(&take, &triangles);
            let run = format!(
                "{:?} seed {seed}: {audit:.4?} {:?}",
                level.file_name().unwrap(),
                take.findings().first()
            );
            println!("{run}");
            assert!(audit.deepest <= 0.002 && audit.covered >= 30.0, "{run}");
            audit.ticks_at_walls > 0 && counts(&audit)
        });
        assert_eq!(runs.take(wanted).count(), wanted, "{}", level.display());
    }
}

#[test]
#[ignore = "needs the corpus of real levels"]
fn a_random_minute_on_foot_stays_out_of_every_level() {
    for mode in ["walk", "magboots"] {
        audit_every_level(&Edit::set("setup.mode", mode), on_foot, |_| true);
    }
}

#[test]
#[ignore = "needs the corpus of real levels"]
fn a_random_minute_of_launches_and_landings_stays_out_of_every_level() {
    for auto_land in [true, false] {
        let setup = Edit::set("zero_g.auto_land", auto_land);
        audit_every_level(&setup, on_six_axes, |audit| audit.launches > 0 && audit.landings > 0);
    }
}

#[test]
#[ignore = "needs the corpus of real levels"]
fn every_model_agrees_with_the_manifest() {
    let manifest = std::fs::read_to_string(corpus().join("MANIFEST.tsv")).unwrap();
    let rows: Vec<Vec<_>> = manifest.lines().map(|line| line.split('\t').collect()).collect();
    let models = rows
        .iter()
        .filter(|row| [".obj", ".gltf", ".glb", ".bvh"].iter().any(|end| row[0].ends_with(end)));
    assert!(models.clone().count() > 20);
    for row in models {
        let cell = |name: &str| row[rows[0].iter().position(|header| *header == name).unwrap()];
        let model = import::load(&corpus().join(row[0]));
        let model = model.unwrap();
        if cell("triangles").is_empty() {
            assert_eq!(model.joints.to_string(), cell("joints"), "{}", row[0]);
            let clips = cell("clips_seconds");
            let listed: Vec<_> = match clips.split_once(" s (") {
                Some((seconds, _)) => vec![(&*model.clips[0].name, seconds)],
                None => clips.split("; ").map(|clip| clip.split_once('=').unwrap()).collect(),
            };
            assert_eq!(model.clips.len(), listed.len(), "{}", row[0]);
            for (clip, (name, seconds)) in model.clips.iter().zip(listed) {
                assert!(clip.name == name || clip.name.is_empty() && name.starts_with("(unnamed"));
                assert!((clip.duration - seconds.parse::<f64>().unwrap()).abs() < 1e-4, "{name}");
            }
            continue;
        }
        assert_eq!(model.triangles.len().to_string(), cell("triangles"), "{}", row[0]);
        let (least, greatest) = model.bounds().unwrap();
        for (found, name) in [(least, "bbox_min"), (greatest, "bbox_max")] {
            let expected: Vec<f64> =
                cell(name).split(' ').map(|number| number.parse().unwrap()).collect();
            let expected = DVec3::from_slice(&expected);
            assert!(
                found.distance(expected) < 1e-5 + 1e-6 * expected.length(),
                "{}: {found}",
                row[0]
            );
        }
    }
}
