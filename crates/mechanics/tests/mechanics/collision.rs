//! Seeded property tests of every query against brute force.

use glam::{DVec3, Vec3, vec3};
use quarterstep_mechanics::collision::{
    BodyId, BodyMotion, Capsule, Collision, Filter, Mesh, Pose, World,
};
use quarterstep_mechanics::math::sphere_directions;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::oracle::{self, Corners};
use crate::rig::assert_near;
use crate::shapes::*;

/// Random triangles, from slivers to ones far larger than the query.
fn clutter(rng: &mut Pcg64, count: usize) -> Soup {
    (0..count)
        .map(|_| {
            let (center, size) =
                (random_point(rng, 3.0), [0.1, 1.0, 1.0, 8.0][rng.random_range(0..4)]);
            let [a, b, c] = [(); 3].map(|()| center + random_point(rng, size));
            if rng.random_bool(0.1) { [a, b, a.lerp(b, 0.4).lerp(c, 0.001)] } else { [a, b, c] }
        })
        .collect()
}

/// Conservative advancement: the capsule can always move as far as its gap.
fn marched(triangles: &[Corners], capsule: Capsule, direction: Vec3, length: f32) -> Option<f64> {
    let (radius, mut travelled) = (f64::from(capsule.radius), 0.0);
    while travelled <= f64::from(length) {
        let offset = direction.as_dvec3() * travelled;
        let (a, b) = (capsule.a.as_dvec3() + offset, capsule.b.as_dvec3() + offset);
        let gap = oracle::distance(triangles, a, b, radius + 0.5) - radius;
        if gap < 1e-7 {
            return Some(travelled);
        }
        travelled += gap;
    }
    None
}

fn check_sweeps(seed: u64, shape: impl Fn(&mut Pcg64) -> Capsule) {
    let mut rng = Pcg64::seed_from_u64(seed);
    let (mut hits, mut misses, mut on_edges) = (0, 0, 0);
    for _ in 0..60 {
        let mesh = Mesh::new(clutter(&mut rng, 10));
        let (world, triangles) = (World::new(&mesh), exact(&mesh));
        for _ in 0..50 {
            let (capsule, direction) = (shape(&mut rng), random_direction(&mut rng));
            if gap(&mesh, capsule) < 1e-4 {
                continue;
            }
            let hit = match capsule.radius {
                0.0 => world.ray(capsule.a, direction, 3.0, Filter::All),
                _ => world.sweep(capsule, direction, 3.0, Filter::All),
            };
            let expected = marched(&triangles, capsule, direction, 3.0);
            assert_eq!(hit.is_some(), expected.is_some(), "{capsule:?} along {direction}");
            let (Some(hit), Some(expected)) = (hit, expected) else {
                misses += 1;
                continue;
            };
            hits += 1;
            assert!(
                (f64::from(hit.distance) - expected).abs() < 1e-4,
                "{hit:?} against {expected}"
            );

            let touched = triangles[hit.surface.triangle as usize];
            assert!(oracle::point_distance(touched, hit.point.as_dvec3()) < 1e-5);
            let [a, b, c] = touched;
            let face = (b - a).cross(c - a).normalize().as_vec3();
            assert!(
                face.cross(hit.face_normal).length() < 1e-5
                    && hit.face_normal.dot(hit.normal) >= 0.0
            );
            // Only the true normal leads from the contact back to the axis in one radius.
            let (at_hit, back) =
                (capsule.moved(direction * hit.distance), hit.point + hit.normal * capsule.radius);
            let off_axis =
                oracle::minimum(|t| at_hit.a.lerp(at_hit.b, t as f32).distance(back).into());
            assert!(off_axis < 1e-4, "{hit:?}");
            on_edges += usize::from(hit.normal.dot(hit.face_normal) < 0.99);
        }
    }
    assert!(hits > 200 && misses > 200, "{hits} hits, {misses} misses");
    assert!(on_edges > 50 || shape(&mut rng).radius == 0.0, "{on_edges} edge hits");
}

fn random_capsule(rng: &mut Pcg64) -> Capsule {
    let a = random_point(rng, 3.0);
    Capsule { a, b: a + random_point(rng, 1.0), radius: rng.random_range(0.05..0.6) }
}

#[test]
fn rays_match_brute_force() {
    check_sweeps(1, |rng| Capsule::sphere(random_point(rng, 3.0), 0.0));
}

#[test]
fn sphere_sweeps_match_brute_force() {
    check_sweeps(2, |rng| Capsule::sphere(random_point(rng, 3.0), rng.random_range(0.05..0.6)));
}

#[test]
fn capsule_sweeps_match_brute_force() {
    check_sweeps(3, random_capsule);
}

#[test]
fn overlaps_and_closest_points_match_brute_force() {
    let mut rng = Pcg64::seed_from_u64(4);
    let mesh = Mesh::new(clutter(&mut rng, 60));
    let (world, triangles) = (World::new(&mesh), exact(&mesh));
    for _ in 0..500 {
        let capsule = random_capsule(&mut rng);
        let (a, b, radius) =
            (capsule.a.as_dvec3(), capsule.b.as_dvec3(), f64::from(capsule.radius));
        let contacts = world.overlap(capsule, 0.3, Filter::All);
        let enclosed = world.triangles_in_sphere(capsule.a, 1.0, Filter::All);
        assert!(contacts.is_sorted_by_key(|contact| contact.gap));
        for (index, &triangle) in triangles.iter().enumerate() {
            let gap = oracle::segment_distance(triangle, a, b) - radius;
            let contact = contacts.iter().find(|contact| contact.surface.triangle == index as u32);
            assert_eq!(contact.is_some(), gap <= 0.3);
            // A pierced triangle reports more than one radius of depth; the oracle stops there.
            assert!(contact.is_none_or(|c| (f64::from(c.gap).max(-radius) - gap).abs() < 1e-5));
            let listed = enclosed.iter().any(|found| found.surface.triangle == index as u32);
            assert_eq!(listed, oracle::point_distance(triangle, a) <= 1.0);
        }
        let closest = world.closest_point(capsule.a, 10.0, Filter::All).unwrap();
        let expected = oracle::distance(&triangles, a, a, 10.0);
        assert!((f64::from(closest.gap) - expected).abs() < 1e-5);
        assert!((closest.point.as_dvec3().distance(a) - expected).abs() < 1e-5);
    }
}

#[test]
fn a_fan_equals_its_casts_made_one_by_one() {
    let mut rng = Pcg64::seed_from_u64(5);
    let tiles = tiled(6, 0.5, |x, z| block([x, -0.5, z], [x + 0.5, 0.0, z + 0.5]));
    for level in [clutter(&mut rng, 150), tiles, tube(2.0, 24)] {
        let mesh = Mesh::new(level);
        let world = World::new(&mesh);
        for round in 0..400 {
            let mut directions = sphere_directions(rng.random_range(1..80));
            directions.extend([Vec3::NEG_Y, Vec3::X]);
            let origin = random_point(&mut rng, 2.5);
            let origin = if round % 4 == 0 { (origin * 4.0).round() / 4.0 } else { origin };
            let radius = if round % 5 == 0 { 0.0 } else { rng.random_range(0.01..0.5) };
            let length = rng.random_range(0.0..3.0);
            let sweep =
                |&d: &Vec3| world.sweep(Capsule::sphere(origin, radius), d, length, Filter::All);
            let singly: Vec<_> = directions.iter().map(sweep).collect();
            assert_eq!(world.fan(origin, radius, &directions, length, Filter::All), singly);
        }
    }
}

#[test]
fn a_posed_body_answers_like_the_same_triangles_placed_there() {
    let mut rng = Pcg64::seed_from_u64(6);
    let pose = Pose { position: vec3(1.0, -0.5, 0.7), rotation: about(vec3(1.0, 2.0, 3.0), 70.0) };
    let (empty, body) = (Mesh::new([]), Mesh::new(clutter(&mut rng, 20)));
    let placed =
        Mesh::new(body.triangles().iter().map(|t| t.map(|c| pose.position + pose.rotation * c)));
    let mut world = World::new(&empty);
    world.add_body(&body, BodyMotion { body: BodyId(7), before: pose, after: pose });

    let mut hits = 0;
    for _ in 0..1000 {
        let (capsule, direction) = (random_capsule(&mut rng), random_direction(&mut rng));
        let sweep = |world: &World, filter| world.sweep(capsule, direction, 2.0, filter);
        let hit = sweep(&world, Filter::All);
        let expected = sweep(&World::new(&placed), Filter::All);
        assert_eq!(hit.map(|h| (h.distance, h.normal)), expected.map(|h| (h.distance, h.normal)));
        assert!(hit.is_none_or(|hit| hit.surface.body == BodyId(7)));
        assert_eq!(sweep(&world, Filter::Only(BodyId(7))), hit);
        assert_eq!(sweep(&world, Filter::Ignore(&[BodyId(7)])), None);
        hits += usize::from(hit.is_some());
    }
    assert!(hits > 200);
}

#[test]
fn an_edge_hit_has_a_contact_normal_and_the_face_that_best_describes_it() {
    let mesh = Mesh::new(floor(1.0));
    let sphere = Capsule::sphere(vec3(1.3, 2.0, 0.0), 0.5);
    let hit = World::new(&mesh).sweep(sphere, Vec3::NEG_Y, 5.0, Filter::All).unwrap();
    assert_near(hit.normal, vec3(0.6, 0.8, 0.0), 1e-5);
    assert_near(hit.face_normal, Vec3::Y, 1e-6);
    assert!((hit.distance - 1.6).abs() < 1e-5);
}

#[test]
fn a_start_overlap_blocks_going_deeper_and_lets_go_otherwise() {
    let mesh = Mesh::new(plane(Vec3::ZERO, Vec3::Y));
    let sweep = |d| World::new(&mesh).sweep(upright(vec3(3.0, -0.1, -8.0)), d, 1.0, Filter::All);
    assert_eq!(sweep(Vec3::NEG_Y).map(|hit| (hit.distance, hit.normal)), Some((0.0, Vec3::Y)));
    assert_eq!((sweep(Vec3::Y), sweep(Vec3::X)), (None, None));
}

#[test]
fn no_ray_slips_through_a_shared_edge_or_corner() {
    let mesh = Mesh::new(turned(&tube(2.0, 24), about(vec3(1.0, 1.0, 0.3), 33.0)));
    let world = World::new(&mesh);
    for [a, b, c] in exact(&mesh) {
        for target in [a.lerp(b, 0.5), b.lerp(c, 0.25), c.lerp(a, 0.5)] {
            let on_open_rim = target.length() > 5.0;
            let direction = (target - DVec3::ZERO).normalize().as_vec3();
            assert!(on_open_rim || world.ray(Vec3::ZERO, direction, 10.0, Filter::All).is_some());
        }
    }
}

#[test]
fn triangles_without_area_or_with_nan_are_left_out() {
    let [a, b, c] = [Vec3::X, Vec3::Y, Vec3::Z];
    let mesh = Mesh::new([[a, a, b], [a, b, Vec3::NAN], [a, a * 2.0, a * 3.0], [a, b, c]]);
    assert_eq!(mesh.triangles(), [[a, b, c]]);
}
