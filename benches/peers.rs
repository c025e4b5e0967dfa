//! Our collision queries against parry's, side by side on one thread.
//!
//! The level is the file that `QUARTERSTEP_BENCH_LEVEL` names, or else a generated one.

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Result, ensure};
use glam::{Vec3, vec3};
use parry3d::math::Pose;
use parry3d::query::{ShapeCastOptions, cast_shapes};
use parry3d::shape::{Ball, TriMesh};
use quarterstep_mechanics::collision::{Collision, Filter, Mesh, World};
use quarterstep_mechanics::math::sphere_directions;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

const FANS: usize = 2000;
const FAN_SIZE: u32 = 64;
const RADIUS: f32 = 0.15;
const LENGTH: f32 = 1.5;
const ROUNDS: usize = 5;

/// Both sides get the level centred on the origin, where `f32` is most precise.
fn load_level() -> Result<Mesh> {
    let Some(path) = std::env::var_os("QUARTERSTEP_BENCH_LEVEL") else { return Ok(rough_ground()) };
    let model = quarterstep_sim::import::load(path.as_ref())?;
    let middle =
        model.bounds().map(|(least, greatest)| least.midpoint(greatest)).unwrap_or_default();
    Ok(Mesh::new(model.triangles.iter().map(|corners| corners.map(|c| (c - middle).as_vec3()))))
}

fn rough_ground() -> Mesh {
    let corner = |x: i8, z: i8| {
        let (x, z) = (f32::from(x) * 0.7, f32::from(z) * 0.7);
        vec3(x, (0.6 * x).sin() * (0.9 * z).cos() * 1.5 + 0.2 * (x * z).sin(), z)
    };
    let cells = (-35..35).flat_map(|x| (-35..35).map(move |z| (x, z)));
    Mesh::new(cells.flat_map(|(x, z)| {
        let [a, b, c, d] = [corner(x, z), corner(x, z + 1), corner(x + 1, z + 1), corner(x + 1, z)];
        [[a, b, c], [a, c, d]]
    }))
}

/// Points 0.4 to 1 m in front of random triangles, where a sphere starts clear of the level.
fn fan_origins(mesh: &Mesh) -> Vec<Vec3> {
    let mut rng = Pcg64::seed_from_u64(1);
    let candidates = (0..100 * FANS).map(|_| {
        let [a, b, c] = mesh.triangles()[rng.random_range(0..mesh.triangles().len())];
        let on_triangle = a.lerp(b.lerp(c, rng.random()), rng.random::<f32>().sqrt());
        on_triangle + (b - a).cross(c - a).normalize_or(Vec3::Y) * rng.random_range(0.4..1.0)
    });
    let is_clear =
        |point: &Vec3| World::new(mesh).closest_point(*point, RADIUS + 0.01, Filter::All).is_none();
    candidates.filter(is_clear).take(FANS).collect()
}

fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = black_box(work());
    (start.elapsed().as_secs_f64(), result)
}

fn main() -> Result<()> {
    let mesh = load_level()?;
    ensure!(!mesh.triangles().is_empty(), "the level has no triangles");
    let (world, origins, directions) =
        (World::new(&mesh), fan_origins(&mesh), sphere_directions(FAN_SIZE));
    let indices = (0..mesh.triangles().len() as u32).map(|t| [3 * t, 3 * t + 1, 3 * t + 2]);
    let peer = TriMesh::new(mesh.triangles().as_flattened().to_vec(), indices.collect())?;

    let ours = || -> Vec<_> {
        let hits = origins
            .iter()
            .flat_map(|&origin| world.fan(origin, RADIUS, &directions, LENGTH, Filter::All));
        hits.map(|hit| hit.map(|hit| hit.distance)).collect()
    };
    let parrys = || -> Vec<_> {
        let cast = |origin: Vec3, direction: Vec3| {
            let (ball, options) =
                (Ball::new(RADIUS), ShapeCastOptions::with_max_time_of_impact(LENGTH));
            let start = Pose::from_translation(origin);
            cast_shapes(&Pose::IDENTITY, Vec3::ZERO, &peer, &start, direction, &ball, options)
                .ok()
                .flatten()
        };
        let casts = origins.iter().flat_map(|&origin| directions.iter().map(move |&d| (origin, d)));
        casts
            .map(|(origin, direction)| cast(origin, direction).map(|hit| hit.time_of_impact))
            .collect()
    };

    let (mut our_time, mut parry_time, mut answers) = (f64::MAX, f64::MAX, Vec::new());
    for _ in 0..ROUNDS {
        let ((our_round, our_hits), (parry_round, parry_hits)) = (timed(ours), timed(parrys));
        (our_time, parry_time) = (our_time.min(our_round), parry_time.min(parry_round));
        answers = our_hits.into_iter().zip(parry_hits).collect();
    }

    // A ratio means nothing unless both did the same work.
    let share = |count: usize| 100.0 * count as f64 / answers.len() as f64;
    let agree = |(a, b): &&(Option<f32>, Option<f32>)| {
        (a.unwrap_or(LENGTH) - b.unwrap_or(LENGTH)).abs() < 0.01
    };
    let agreeing = share(answers.iter().filter(agree).count());
    let per_cast = |seconds: f64| seconds * 1e9 / answers.len() as f64;
    eprintln!(
        "{} triangles, {} casts, {:.0}% hit, {agreeing:.2}% agree within 1 cm: {:.0} ns a cast, parry {:.0} ns",
        mesh.triangles().len(),
        answers.len(),
        share(answers.iter().filter(|(hit, _)| hit.is_some()).count()),
        per_cast(our_time),
        per_cast(parry_time),
    );
    ensure!(agreeing > 99.0, "the two disagree on too many casts");
    println!("fan_vs_parry {:.2}", parry_time / our_time);
    Ok(())
}
