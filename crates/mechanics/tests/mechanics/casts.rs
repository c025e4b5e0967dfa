//! Ways that shape casts fail in engines.

use glam::{Vec3, vec3};
use quarterstep_mechanics::collision::{Collision, Filter, Mesh, World};
use quarterstep_mechanics::slide::{Event, Mover, Params};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::oracle;
use crate::rig::{SKIN, assert_near};
use crate::shapes::*;

/// `degrees` below the horizon, on a random heading.
fn downwards(rng: &mut Pcg64, degrees: f32) -> Vec3 {
    about(Vec3::Y, rng.random_range(0.0..360.0)) * about(Vec3::Z, -degrees) * Vec3::X
}

fn spot(rng: &mut Pcg64, half: f32, height: f32) -> Vec3 {
    random_point(rng, half).with_y(height)
}

#[test]
fn cast_error_does_not_grow_with_collider_size() {
    let mut rng = Pcg64::seed_from_u64(1);
    for half in [2.0, 10.0, 50.0, 500.0] {
        let mesh = Mesh::new(floor(half));
        for _ in 0..20_000 {
            let (height, slope) = (rng.random_range(0.05..0.5), rng.random_range(20.0..90.0));
            let (feet, direction) =
                (spot(&mut rng, half - 1.5, height), downwards(&mut rng, slope));
            let hit = World::new(&mesh).sweep(upright(feet), direction, 2.0, Filter::All).unwrap();
            assert!((height + direction.y * hit.distance).abs() < 1e-6);
            assert_near(hit.normal, Vec3::Y, 1e-6);
        }
    }
}

#[test]
fn a_certain_grazing_hit_is_never_a_miss() {
    let mut rng = Pcg64::seed_from_u64(2);
    let (mesh, params) = (Mesh::new(floor(500.0)), Params::default());
    let (world, triangles) = (World::new(&mesh), exact(&mesh));
    for _ in 0..20_000 {
        let (height, slope) = (rng.random_range(0.01..0.02), rng.random_range(1.0..5.0));
        let (start, direction) =
            (upright(spot(&mut rng, 490.0, height)), downwards(&mut rng, slope));
        let length = 2.0 * height / -direction.y;
        assert!(world.sweep(start, direction, length, Filter::All).is_some());
        let end =
            Mover::new(&world, &params).slide::<Event>(start, direction * length, &mut ()).capsule;
        assert!(gap(&mesh, end) > 0.9 * SKIN);
        assert!(!oracle::crosses(&triangles, start.a.as_dvec3(), end.a.as_dvec3()));
    }
}

#[test]
fn a_tangent_move_at_the_skin_distance_is_not_caught_by_a_slab_or_its_seams() {
    let tiles = tiled(5, 1.0, |x, z| {
        quad(
            vec3(x, 0.0, z),
            vec3(x + 1.0, 0.0, z),
            vec3(x + 1.0, 0.0, z + 1.0),
            vec3(x, 0.0, z + 1.0),
        )
    });
    let mut rng = Pcg64::seed_from_u64(3);
    for level in [floor(5.0), tiles] {
        // Tilted too, so that the tiles are coplanar only to within rounding.
        for tilt in [about(Vec3::X, 0.0), about(vec3(1.0, 0.2, 0.5), 25.0)] {
            let (mesh, params) = (Mesh::new(turned(&level, tilt)), Params::default());
            let world = World::new(&mesh);
            for _ in 0..5000 {
                let mut start = upright(spot(&mut rng, 4.0, SKIN));
                (start.a, start.b) = (tilt * start.a, tilt * start.b);
                let wanted = tilt * downwards(&mut rng, 0.0) * 0.5;
                let end =
                    Mover::new(&world, &params).slide::<Event>(start, wanted, &mut ()).capsule;
                assert!((end.a - start.a).dot(wanted.normalize()) >= 0.999 * 0.5);
                assert!((end.a - start.a).dot(tilt * Vec3::Y) < 1e-4);
            }
        }
    }
}

#[test]
fn the_path_along_flush_boxes_is_the_path_along_one_wall() {
    let boxes =
        (0..10).flat_map(|z| block([1.0, 0.0, z as f32], [2.0, 3.0, z as f32 + 1.0])).collect();
    let tiles = tiled(10, 1.0, |x, z| block([x, -1.0, z], [x + 1.0, 0.0, z + 1.0]));
    let path = |level: Soup| {
        let (mesh, params) = (Mesh::new(level), Params::default());
        let (world, mut capsule) = (World::new(&mesh), upright(vec3(0.0, SKIN, 0.5)));
        let advance = |_| {
            let wanted = vec3(0.05, -0.003, 0.05);
            capsule = Mover::new(&world, &params).slide::<Event>(capsule, wanted, &mut ()).capsule;
            capsule.a
        };
        (0..170).map(advance).collect::<Vec<_>>()
    };
    let whole = path([floor(10.0), block([1.0, 0.0, 0.0], [2.0, 3.0, 10.0])].concat());
    assert_near(whole[169], vec3(0.59, 0.41, 9.0), 1e-3);
    for (tiled, whole) in path([tiles, boxes].concat()).into_iter().zip(whole) {
        assert_near(tiled, whole, 1e-3);
    }
}
