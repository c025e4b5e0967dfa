//! Real levels and format samples. `QUARTERSTEP_CORPUS` names their folder.

use std::path::{Path, PathBuf};

use glam::DVec3;
use quarterstep_sim::{Document, Edit, Take, import};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::json;

use crate::oracle::{self, Corners};
use crate::{simulate, vector_at};

const RADIUS: f64 = 0.4;

fn corpus() -> PathBuf {
    let beside_checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
    std::env::var_os("QUARTERSTEP_CORPUS").map_or(beside_checkout, PathBuf::from)
}

fn random_minute(level: &Path, mode: &str, seed: u64) -> Take {
    let mut rng = Pcg64::seed_from_u64(seed);
    let (mut at, mut entries) = (0.0, Vec::new());
    while at < 60.0 {
        let stick = [rng.random_range(-1.0..1.0), rng.random_range(-0.4..1.6_f64).min(1.0)];
        let turn = if rng.random_bool(0.4) { rng.random_range(-0.6..0.6) } else { 0.0 };
        entries.push(json!({ "at": at, "move": stick, "turn": [turn] }));
        at += rng.random_range(0.2..2.5);
    }
    let mut document = Document::open(level).unwrap();
    let setup = [Edit::set("setup.mode", mode), Edit::set("duration", 60), Edit::remove("input")];
    document.apply(Edit::all(setup.into_iter().chain([Edit::append("input", entries)]))).unwrap();
    simulate(&document)
}

#[derive(Debug, Default)]
struct Audit {
    deepest: f64,
    covered: f64,
    ticks_at_walls: usize,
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
        assert_ne!(
            take.channel("footing").unwrap().state_at(tick),
            Some("airborne"),
            "tick {tick}"
        );
        audit.covered += a.distance(last_a);
        audit.ticks_at_walls += usize::from(oracle::distance(&walls, a, b, 0.5) < RADIUS + 0.015);
    }
    audit
}

#[test]
#[ignore = "needs the corpus of real levels"]
fn a_random_minute_stays_out_of_every_level() {
    let wanted_runs = std::env::var("QUARTERSTEP_RUNS").map_or(4, |count| count.parse().unwrap());
    let levels: Vec<_> =
        std::fs::read_dir(corpus().join("levels")).unwrap().map(|e| e.unwrap().path()).collect();
    assert!(levels.len() >= 5);
    for level in levels {
        let mut triangles = import::load(&level).unwrap().triangles;
        triangles.retain(|[a, b, c]| (b - a).cross(c - a).length() > 1e-9);
        for mode in ["walk", "magboots"] {
            // On open ground a run may meet no wall. It must still be sound, but it does not count.
            let runs_with_walls = (1..=5 * wanted_runs).filter(|&seed| {
                let take = random_minute(&level, mode, seed as u64);
                let audit = audit(&take, &triangles);
                let run =
                    format!("{:?} {mode} seed {seed}: {audit:.4?}", level.file_name().unwrap());
                println!("{run}, {} findings", take.findings().len());
                assert!(audit.deepest <= 0.002 && audit.covered >= 30.0, "{run}");
                audit.ticks_at_walls > 0
            });
            assert_eq!(runs_with_walls.take(wanted_runs).count(), wanted_runs);
        }
    }
}

#[test]
#[ignore = "needs the corpus of real levels"]
fn every_model_agrees_with_the_manifest_or_names_its_compression() {
    let manifest = std::fs::read_to_string(corpus().join("MANIFEST.tsv")).unwrap();
    let rows: Vec<Vec<_>> = manifest.lines().map(|line| line.split('\t').collect()).collect();
    let models =
        rows.iter().filter(|row| [".obj", ".gltf", ".glb"].iter().any(|end| row[0].ends_with(end)));
    assert!(models.clone().count() > 20);
    for row in models {
        let cell = |name: &str| row[rows[0].iter().position(|header| *header == name).unwrap()];
        let model = import::load(&corpus().join(row[0]));
        if row[0].contains("Draco") || row[0].contains("Meshopt") {
            assert!(model.unwrap_err().message.contains("without compression"));
            continue;
        }
        let model = model.unwrap();
        if cell("triangles").is_empty() {
            assert_eq!(model.joints.to_string(), cell("joints"), "{}", row[0]);
            assert_eq!(model.clips.len(), cell("clips_seconds").split("; ").count(), "{}", row[0]);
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
