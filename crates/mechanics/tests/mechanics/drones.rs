//! Context steering, against geometry.

use glam::{Vec3, vec3};
use quarterstep_mechanics::collision::{Mesh, World};
use quarterstep_mechanics::drones::{
    Ball, Brain, Crowd, Drone, Event, Maps, Params, Slots, Source, Surroundings, Task,
};
use quarterstep_mechanics::math::{angle_between, sphere_directions};
use rand::SeedableRng;
use rand_pcg::Pcg64;

use crate::oracle;
use crate::shapes::{Soup, about, block, exact, quad, random_direction, random_point, turned};

const DT: f32 = 1.0 / 60.0;

struct Flight {
    params: Params,
    level: Mesh,
    brain: Brain,
    slots: Slots,
    drone: Drone,
    goal: Vec3,
    ship: Option<Ball>,
}

impl Flight {
    fn new(level: Soup, goal: Vec3) -> Self {
        let (brain, slots) = (Brain::new(&[(Task::Patrol, None)]), Slots::new(42));
        let (params, level, drone) = (Params::default(), Mesh::new(level), Drone::new(Vec3::ZERO));
        Self { params, level, brain, slots, drone, goal, ship: None }
    }

    /// One tick, in which the drone must touch nothing.
    fn step(&mut self) -> Maps {
        let (world, from, mut events) = (World::new(&self.level), self.drone.position, Vec::new());
        let mut around = Surroundings::new(&world, &self.brain, &self.slots, DT);
        around.ship = self.ship;
        self.drone.step(&self.params, 0, &[self.goal], &around, &mut events);
        assert!(self.gap(from, self.drone.position) > 0.0, "it touches at {from}");
        let maps = |event| if let Event::Steered(maps) = event { Some(maps) } else { None };
        events.into_iter().find_map(maps).unwrap()
    }

    fn gap(&self, from: Vec3, to: Vec3) -> f32 {
        oracle::distance(&exact(&self.level), from.into(), to.into(), 0.6) as f32 - 0.3
    }

    fn has_arrived(&self) -> bool {
        self.drone.position.distance(self.goal) < self.params.body.arrival
    }
}

fn ball(center: Vec3, radius: f32) -> Soup {
    let at = |ring: i32, side: i32| {
        center
            + about(Vec3::Z, 22.5 * side as f32)
                * about(Vec3::X, 15.0 * ring as f32)
                * Vec3::Z
                * radius
    };
    let cells = (0..12).flat_map(|ring| (0..16).map(move |side| (ring, side)));
    cells.flat_map(|(r, s)| quad(at(r, s), at(r, s + 1), at(r + 1, s + 1), at(r + 1, s))).collect()
}

/// Six metres each way, and open towards +Z.
fn cup() -> Soup {
    let mut walls = block([-3.0, -3.0, -9.0], [3.0, 3.0, -3.0]);
    walls.retain(|corners| corners.iter().any(|corner| corner.z < -3.0));
    walls
}

#[test]
fn it_commits_to_one_side_of_a_ball_that_is_dead_ahead() {
    let mut rng = Pcg64::seed_from_u64(1);
    for forward in sphere_directions(24).into_iter().chain([Vec3::NEG_Z]) {
        let mut flight = Flight::new(ball(forward * 5.0, 2.0), forward * 10.0);
        let mut sides = Vec::new();
        let ticks = (0..600).position(|_| {
            flight.drone.position += random_point(&mut rng, 0.001);
            flight.step();
            let aside = flight.drone.position.reject_from(forward);
            sides.extend((aside.length() > 1.0).then_some(aside));
            flight.has_arrived()
        });
        assert!(ticks.unwrap() as f32 * DT <= 2.0 * 10.0 / flight.params.body.speed, "{ticks:?}");
        assert!(sides.iter().all(|side| side.dot(sides[0]) > 0.0), "{forward}");
    }
}

#[test]
fn in_the_open_it_heads_between_slots_to_within_two_degrees() {
    let worst = |interpolate: bool| {
        let error = |to: Vec3| {
            let mut flight = Flight::new(Vec::new(), to * 1000.0);
            flight.params.steering.interpolate = interpolate;
            (0..40)
                .map(|_| angle_between(flight.step().heading, to).to_degrees())
                .fold(0.0, f32::max)
        };
        sphere_directions(500).into_iter().map(error).fold(0.0, f32::max)
    };
    let (between, on_slots) = (worst(true), worst(false));
    println!("{between} and {on_slots} degrees");
    assert!(between < 2.0 && on_slots > 15.0);
}

#[test]
fn a_pole_between_two_clear_slots_is_caught_by_the_last_cast() {
    let (mut rng, mut fallbacks) = (Pcg64::seed_from_u64(2), 0);
    for _ in 0..200 {
        let to = random_direction(&mut rng);
        let pole = block([-0.05, -0.05, -1.75], [0.05, 0.05, -1.65]);
        let mut flight =
            Flight::new(turned(&pole, glam::Quat::from_rotation_arc(Vec3::NEG_Z, to)), to * 9.0);
        flight.params.steering.margin = 0.05;
        let maps = flight.step();
        // The heading is clear as far as a danger at the threshold would be.
        let free = flight.params.steering.look_ahead * (1.0 - maps.threshold);
        assert!(flight.gap(Vec3::ZERO, maps.heading * free) > 0.049, "{to}");
        if maps.fell_back {
            assert_eq!(maps.heading, flight.slots.directions()[maps.best.unwrap()]);
            assert!(flight.gap(Vec3::ZERO, maps.interpolated * free) < 0.051);
            fallbacks += 1;
        }
    }
    assert!(fallbacks > 20, "{fallbacks}");
}

#[test]
fn a_cup_is_reported_three_seconds_after_the_last_progress() {
    let mut flight = Flight::new(cup(), vec3(0.0, 0.0, -14.0));
    let mut distances = Vec::new();
    while flight.drone.stuck_on.is_none() && distances.len() < 600 {
        flight.step();
        distances.push(flight.drone.position.distance(flight.goal));
    }
    let gained_since = |ticks: usize| {
        let since = &distances[distances.len() - ticks..];
        since[0] - since.iter().copied().fold(f32::MAX, f32::min)
    };
    assert!(
        flight.drone.stuck_on == Some(flight.goal)
            && gained_since(180) < 0.5
            && gained_since(270) > 0.5
    );
}

#[test]
fn told_of_the_cup_the_tree_finds_a_way_out() {
    let mut flight = Flight::new(cup(), vec3(0.0, 0.0, -14.0));
    flight.brain = Brain::new(&[
        (Task::Selector, None),
        (Task::Sequence, Some(0)),
        (Task::IsStuck, Some(1)),
        (Task::FindWay, Some(1)),
        (Task::Patrol, Some(0)),
    ]);
    (0..900).for_each(|_| _ = flight.step());
    assert!(flight.has_arrived(), "{:?}", flight.drone.position);
}

#[test]
fn in_a_closed_box_it_brakes_and_reports() {
    let mut flight = Flight::new(block([-0.45; 3], [0.45; 3]), vec3(0.0, 0.0, -9.0));
    flight.drone.velocity = vec3(1.0, 0.5, -1.0);
    let reports = (0..400).filter(|_| {
        let maps = flight.step();
        assert!(maps.best.is_none() && maps.speed == 0.0 && maps.heading == Vec3::ZERO);
        flight.drone.stuck_on.is_some()
    });
    assert_eq!(reports.count(), 2);
    assert!(flight.drone.velocity == Vec3::ZERO && flight.drone.facing.is_normalized());
}

#[test]
fn at_rest_it_gets_out_of_the_way_of_the_ship() {
    let (mut flight, mut blamed) = (Flight::new(Vec::new(), Vec3::ZERO), false);
    flight.brain = Brain::new(&[(Task::Wait(60.0), None)]);
    for tick in 0..240 {
        let position = Vec3::X * (12.0 - 6.0 * DT * tick as f32);
        flight.ship = Some(Ball { position, velocity: Vec3::NEG_X * 6.0, radius: 1.0 });
        blamed |= flight.step().slots.iter().any(|slot| slot.source == Some(Source::Ship));
        assert!(flight.drone.position.distance(position) > 1.3, "tick {tick}");
    }
    assert!(blamed);
}

#[test]
fn a_crowd_that_swaps_places_never_touches() {
    let (params, nothing, slots) = (Params::default(), Mesh::new([]), Slots::new(42));
    let (world, brain) = (World::new(&nothing), Brain::new(&[(Task::Patrol, None)]));
    let swap = |starts: &[Vec3]| {
        let mut drones: Vec<_> = starts.iter().map(|&start| Drone::new(start * 5.0)).collect();
        for _ in 0..600 {
            let balls: Vec<_> = drones.iter().map(|drone| drone.ball(&params)).collect();
            let crowd = Crowd::new(balls.iter().copied());
            let mut around = Surroundings::new(&world, &brain, &slots, DT);
            around.drones = Some(&crowd);
            for (index, drone) in drones.iter_mut().enumerate() {
                drone.step(&params, index, &[starts[index] * -5.0], &around, &mut ());
                assert!(
                    balls[..index]
                        .iter()
                        .all(|it| it.position.distance(balls[index].position) > 0.6)
                );
            }
        }
        assert!(drones.iter().all(|drone| drone.reached == 1));
    };
    swap(&[Vec3::X, Vec3::NEG_X]);
    swap(&sphere_directions(40));
}

#[test]
fn a_crowd_finds_all_that_a_search_of_every_ball_does() {
    let mut rng = Pcg64::seed_from_u64(3);
    for count in [0, 1, 2, 5, 700] {
        let ball = |_| {
            let (position, velocity) = (random_point(&mut rng, 20.0), random_point(&mut rng, 3.0));
            Ball { position, velocity, radius: 0.4 }
        };
        let crowd = Crowd::new((0..count).map(ball));
        for me in crowd.balls() {
            let found = crowd.near(me.position, 2.0, 0.5);
            assert!(found.is_sorted() && found.len() < 60);
            for (index, other) in crowd.balls().iter().enumerate() {
                let gap = other.position.distance(me.position) - other.radius;
                assert!(gap > 2.0 + 0.5 * other.velocity.length() || found.contains(&index));
            }
        }
    }
}
