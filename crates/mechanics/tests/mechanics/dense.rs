//! Props of tens of thousands of triangles.

use std::f32::consts::{PI, TAU};

use glam::{DVec3, Quat, Vec3, vec3};
use quarterstep_mechanics::collision::{
    Capsule, Collision, Contact, Filter, Frustum, Mesh, Pose, World,
};
use quarterstep_mechanics::locomotion::magboots;
use quarterstep_mechanics::math::{angle_between, sphere_directions};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::oracle;
use crate::shapes::*;

const MIDDLE: Vec3 = vec3(0.7, 0.25, 0.0);

/// A surface of `sides` by half as many quads, from its points at two shares from 0 to 1.
fn surface(sides: u16, point: impl Fn(f32, f32) -> Vec3) -> Soup {
    let corner = |u: u16, v: u16| {
        point(f32::from(u % sides) / f32::from(sides), f32::from(v) / f32::from(sides / 2))
    };
    let cells = (0..sides).flat_map(|u| (0..sides / 2).map(move |v| (u, v)));
    cells
        .flat_map(|(u, v)| {
            quad(corner(u, v), corner(u + 1, v), corner(u + 1, v + 1), corner(u, v + 1))
        })
        .collect()
}

/// On a floor. `bumps` is the height of its lumps, as a share of its radius.
fn ball(sides: u16, radius: f32, bumps: f32) -> Mesh {
    let point = |u: f32, v: f32| {
        let (sin, cos) = libm::sincosf(TAU * u);
        let ring = if v == 1.0 { 0.0 } else { libm::sinf(PI * v) };
        let way = vec3(ring * sin, -libm::cosf(PI * v), ring * cos);
        let lump =
            libm::sinf(7.0 * way.x) * libm::sinf(6.0 * way.y + 1.0) * libm::cosf(8.0 * way.z);
        MIDDLE.with_y(radius) + way * radius * (1.0 + bumps * lump)
    };
    Mesh::new([floor(10.0), surface(sides, point)].concat())
}

/// A leaning ring that is sunk into the floor, and so hides parts of both itself and the floor.
fn ring() -> Mesh {
    let point = |u: f32, v: f32| {
        let (sin, cos) = libm::sincosf(TAU * v.fract());
        let section = vec3(0.4 + 0.12 * cos, 0.12 * sin, 0.0);
        MIDDLE + about(Vec3::Z, 50.0) * about(Vec3::Y, 360.0 * u) * section
    };
    Mesh::new([floor(10.0), surface(220, point)].concat())
}

/// A foot sphere that has come to rest on the prop or on the floor beside it.
fn foot_near(world: &World, rng: &mut Pcg64) -> Vec3 {
    let from = MIDDLE + random_direction(rng).with_y(rng.random_range(0.1..1.0)).normalize() * 3.0;
    let way = (MIDDLE + random_point(rng, 0.3) - from).normalize();
    let hit = world.sweep(Capsule::sphere(from, 0.41), way, 20.0, Filter::All).unwrap();
    from + way * hit.distance
}

/// Area times alignment over distance squared is solid angle, so dense rays give the integral.
#[test]
fn up_beside_a_dense_prop_is_close_to_the_exact_integral() {
    let directions = sphere_directions(60_000);
    let params = magboots::Params::default();
    let mut rng = Pcg64::seed_from_u64(1);
    // The more of the weight that a prop has, the more its stand-in's error counts.
    let props = [
        ("ball", ball(256, 0.25, 0.0), 0.5),
        ("boulder", ball(256, 0.6, 0.12), 1.0),
        ("ring", ring(), 1.0),
    ];
    for (name, mesh, most) in props {
        let world = World::new(&mesh);
        let mut worst = 0.0_f32;
        for _ in 0..25 {
            let a = foot_near(&world, &mut rng);
            let range = 0.4 + params.reach;
            let hits = directions.iter().filter_map(|&way| world.ray(a, way, range, Filter::All));
            let weight = |distance: f32| {
                (1.0 - distance / range) * (1.0 - distance / range) * distance * distance
            };
            let exact: DVec3 = hits.map(|hit| (hit.normal * weight(hit.distance)).as_dvec3()).sum();
            let capsule = Capsule { a, b: a + Vec3::Y, radius: 0.4 };
            let estimate =
                magboots::average_normals(capsule, Quat::IDENTITY, &params, &world, &mut ());
            worst = worst.max(angle_between(estimate.up, exact.as_vec3()).to_degrees());
        }
        println!("{name}: {worst} degrees at worst");
        assert!(worst < most, "{name}: {worst} degrees");
    }
}

#[test]
fn up_turns_smoothly_past_a_dense_prop() {
    let mesh = ball(256, 0.25, 0.0);
    let world = World::new(&mesh);
    let up_at = |millimetres: i16| {
        let a = vec3(0.05, 0.41, f32::from(millimetres) * 1e-3);
        let capsule = Capsule { a, b: a + Vec3::Y, radius: 0.4 };
        magboots::average_normals(capsule, Quat::IDENTITY, &Default::default(), &world, &mut ()).up
    };
    let ups: Vec<_> = (-1200..1200).step_by(4).map(up_at).collect();
    assert!(ups.iter().any(|up| up.y < 0.9995), "it never feels the ball");
    for three in ups.windows(3) {
        let kink = (three[0] - 2.0 * three[1] + three[2]).length().to_degrees();
        assert!(kink < 0.01, "{kink} degrees");
    }
}

#[test]
fn a_stand_in_follows_the_shape_and_not_the_tessellation() {
    for sides in [64, 128, 256] {
        let mesh = ball(sides, 0.25, 0.0);
        let world = World::new(&mesh);
        let shape = world.shape_in_sphere(MIDDLE, 0.3, 0.012, Filter::All);
        assert!((50..300).contains(&shape.len()), "{} triangles of {sides} sides", shape.len());
        for triangle in shape.iter().filter(|it| it.corners[0].distance(MIDDLE) < 1.0) {
            let [a, b, c] = triangle.corners;
            for point in [a, a.midpoint(b), (a + b + c) / 3.0] {
                assert!((point.distance(MIDDLE) - 0.25).abs() < 0.012, "{point} of {sides} sides");
            }
            let real = mesh.triangles()[triangle.surface.triangle as usize];
            assert!(real[0].distance(a) < 0.1, "{real:?} stands for {a}");
        }
        let all = world.triangles_in_sphere(MIDDLE, 0.3, Filter::All);
        assert!(all.len() >= mesh.triangles().len() - floor(10.0).len());
    }
}

#[test]
fn distinct_contacts_are_those_of_an_overlap_that_no_nearer_one_shields() {
    let mut rng = Pcg64::seed_from_u64(2);
    let mut several = 0;
    for mesh in [ball(96, 0.6, 0.12), ring(), Mesh::new(tube(1.0, 90))] {
        let world = World::new(&mesh);
        for _ in 0..300 {
            let a = MIDDLE + random_point(&mut rng, 0.8);
            let capsule = Capsule {
                a,
                b: a + random_point(&mut rng, 0.7),
                radius: rng.random_range(0.0..0.4),
            };
            let margin = rng.random_range(0.0..0.2);
            let mut expected = Vec::<Contact>::new();
            for contact in world.overlap(capsule, margin, Filter::All) {
                let is_in_front =
                    |near: &Contact| (contact.point - near.point).dot(near.normal) > 1e-4;
                if expected.len() < 16 && expected.iter().all(is_in_front) {
                    expected.push(contact);
                }
            }
            several += usize::from(expected.len() > 1);
            assert_eq!(
                world.distinct_contacts(capsule, margin, Filter::All),
                expected,
                "{capsule:?}"
            );
        }
    }
    assert!(several > 100, "{several}");
}

#[test]
fn a_sweep_at_a_dense_prop_stops_where_it_touches_and_no_later() {
    let mut rng = Pcg64::seed_from_u64(3);
    let mesh = ball(64, 0.6, 0.12);
    let world = World::new(&mesh);
    let triangles = exact(&mesh);
    for _ in 0..60 {
        let a = MIDDLE + random_direction(&mut rng).with_y(0.6).normalize() * 3.0;
        let capsule =
            Capsule { a, b: a + random_point(&mut rng, 0.5), radius: rng.random_range(0.02..0.4) };
        let way = (MIDDLE + random_point(&mut rng, 0.5) - a).normalize();
        let end =
            capsule.moved(way * world.sweep(capsule, way, 20.0, Filter::All).unwrap().distance);
        let gap = oracle::distance(&triangles, end.a.as_dvec3(), end.b.as_dvec3(), 0.5)
            - f64::from(end.radius);
        assert!(gap.abs() < 1e-5, "{gap} m");
    }
}

#[test]
fn a_depth_image_of_a_dense_prop_is_what_rays_find() {
    let mut rng = Pcg64::seed_from_u64(4);
    let mesh = ring();
    let world = World::new(&mesh);
    for distance in [0.8, 2.0, 6.0, 15.0] {
        let rotation = about(Vec3::Y, rng.random_range(0.0..360.0)) * about(Vec3::X, -25.0);
        let pose = Pose { position: MIDDLE + rotation * Vec3::Z * distance, rotation };
        let view = Frustum::new(pose, [61, 35], 60.0, 30.0);
        let depths = world.depth_image(&view, Filter::All);
        let differs = |(slope, depth): &(_, f32)| {
            let hit = world.ray(pose.position, view.direction(*slope), view.range, Filter::All);
            (hit.map_or(view.range, |hit| hit.distance) - depth).abs() > 0.002
        };
        // A pixel that lies on an outline may fall either way.
        let wrong = view.slopes().zip(depths).filter(differs).count();
        assert!(wrong <= 1, "{wrong} pixels from {distance} m");
    }
}
