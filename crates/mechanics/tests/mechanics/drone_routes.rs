//! Drones that stop, turn and pass each other, over many sizes, speeds, angles and tick rates.

use glam::{Quat, Vec3, vec3};
use quarterstep_mechanics::collision::{Mesh, World};
use quarterstep_mechanics::drones::{Brain, Crowd, Drone, Params, Slots, Surroundings, Task};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::oracle;
use crate::shapes::{Soup, about, block, exact, random_direction, random_point, tube, turned};

struct Fleet {
    params: Params,
    dt: f32,
    level: Mesh,
    brain: Brain,
    slots: Slots,
    drones: Vec<Drone>,
    routes: Vec<Vec<Vec3>>,
    /// What was drawn at random, for a failure's message.
    case: String,
}

/// `QUARTERSTEP_EFFORT` multiplies the number of cases, for a deeper search.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("QUARTERSTEP_EFFORT").map_or(1, |effort| effort.parse().unwrap())
}

impl Fleet {
    fn random(seed: u64) -> (Self, Pcg64) {
        let mut rng = Pcg64::seed_from_u64(seed);
        let mut params = Params::default();
        params.body.radius = rng.random_range(0.1..0.8);
        params.body.speed = rng.random_range(1.0..16.0);
        params.body.acceleration = libm::expf(rng.random_range(0.7..4.0));
        params.body.arrival = rng.random_range(0.2..1.5);
        params.steering.margin = rng.random_range(0.1..0.4);
        let rate = [30, 60, 144, 240, rng.random_range(30..=240)][rng.random_range(0..5)];
        let fleet = Self {
            case: format!(
                "seed {seed}, {rate} Hz, {:?}, margin {}",
                params.body, params.steering.margin
            ),
            params,
            dt: 1.0 / rate as f32,
            level: Mesh::new([]),
            brain: Brain::new(&[(Task::Patrol, None)]),
            slots: Slots::new(42),
            drones: Vec::new(),
            routes: Vec::new(),
        };
        (fleet, rng)
    }

    fn add(&mut self, start: Vec3, route: Vec<Vec3>) {
        self.drones.push(Drone::new(start));
        self.routes.push(route);
    }

    /// Calls `check` after each tick, in which no drone may report a dead end or touch another.
    fn fly(&mut self, seconds: f32, mut check: impl FnMut(&Self)) {
        for tick in 0..(seconds / self.dt) as u32 {
            let world = World::new(&self.level);
            let crowd = Crowd::new(self.drones.iter().map(|drone| drone.ball(&self.params)));
            let mut around = Surroundings::new(&world, &self.brain, &self.slots, self.dt);
            around.drones = Some(&crowd);
            for (index, drone) in self.drones.iter_mut().enumerate() {
                drone.step(&self.params, index, &self.routes[index], &around, &mut ());
                assert_eq!(
                    drone.stuck_on, None,
                    "tick {tick} at {}: {}",
                    drone.position, self.case
                );
            }
            for (index, drone) in self.drones.iter().enumerate() {
                for other in &self.drones[..index] {
                    let gap =
                        drone.position.distance(other.position) - 2.0 * self.params.body.radius;
                    assert!(gap > 0.0, "a gap of {gap} on tick {tick}: {}", self.case);
                }
            }
            check(self);
        }
    }

    /// The least time in which its thrust gets it this far, from rest to rest.
    fn best_time(&self, distance: f32) -> f32 {
        let body = &self.params.body;
        let peak = (body.acceleration * distance).sqrt().min(body.speed);
        distance / peak + peak / body.acceleration
    }

    fn assert_all_stay_at_rest(&mut self) {
        self.fly(1.0, |fleet| {
            for drone in &fleet.drones {
                assert_eq!(drone.velocity, Vec3::ZERO, "at {}: {}", drone.position, fleet.case);
            }
        });
    }
}

#[test]
fn it_comes_to_rest_on_its_goal_without_passing_it() {
    for seed in seeds(60) {
        let (mut fleet, mut rng) = Fleet::random(seed);
        let way = random_direction(&mut rng);
        let distance = rng.random_range(0.1..40.0);
        let goal = way * distance;
        fleet.add(Vec3::ZERO, vec![goal]);
        fleet.fly(1.3 * fleet.best_time(distance) + 1.5, |fleet| {
            let past = fleet.drones[0].position.dot(way) - distance;
            assert!(past < 0.005, "{past} m past: {}", fleet.case);
        });
        let off = fleet.drones[0].position.distance(goal);
        assert!(off < 0.002, "{off} m off: {}", fleet.case);
        fleet.assert_all_stay_at_rest();
    }
}

#[test]
fn it_rests_short_of_a_goal_that_a_wall_or_another_drone_has_taken() {
    for seed in seeds(30) {
        let (mut fleet, mut rng) = Fleet::random(seed);
        let room = fleet.params.body.radius + fleet.params.steering.margin;
        fleet.params.body.arrival += 2.0 * room;
        let start = random_direction(&mut rng).abs() * 9.0 + Vec3::Y * 2.0 * room;
        let goal = Vec3::Y * rng.random_range(0.0..room);
        fleet.add(start, vec![goal]);
        if seed % 2 == 0 {
            fleet.level = Mesh::new(block([-30.0, -1.0, -30.0], [30.0, 0.0, 30.0]));
        } else {
            fleet.add(random_direction(&mut rng).abs() * -rng.random_range(4.0..9.0), vec![goal]);
        }
        fleet.fly(2.0 * fleet.best_time(12.0) + 4.0, |_| {});
        fleet.assert_all_stay_at_rest();
    }
}

#[test]
fn it_keeps_to_its_route_by_its_thrust_alone() {
    for seed in seeds(60) {
        let (mut fleet, mut rng) = Fleet::random(seed);
        let size = rng.random_range(4.0..20.0);
        let mut route = vec![Vec3::ZERO];
        for _ in 0..rng.random_range(1..6) {
            route.insert(0, random_point(&mut rng, size));
        }
        let legs: Vec<_> =
            (0..route.len()).map(|at| [route[at], route[(at + 1) % route.len()]]).collect();
        let lap_with_stops: f32 =
            legs.iter().map(|[from, to]| fleet.best_time(from.distance(*to))).sum();
        fleet.add(Vec3::ZERO, route.clone());

        let mut before = Vec3::ZERO;
        fleet.fly(2.0 * 1.2 * lap_with_stops, |fleet| {
            let body = &fleet.params.body;
            let drone = &fleet.drones[0];
            let thrust = drone.velocity.distance(before) / fleet.dt;
            assert!(thrust < 1.01 * body.acceleration, "a thrust of {thrust}: {}", fleet.case);
            before = drone.velocity;

            let off_leg = |[from, to]: &[Vec3; 2]| {
                let share = (drone.position - from).dot(to - from) / from.distance_squared(*to);
                drone.position.distance(from.lerp(*to, share.clamp(0.0, 1.0)))
            };
            let off = legs.iter().map(off_leg).fold(f32::MAX, f32::min);
            assert!(off < 2.0 * body.arrival + 0.3, "{off} m off its route: {}", fleet.case);
        });
        let laps = fleet.drones[0].reached as f32 / route.len() as f32;
        assert!(laps >= 2.0, "{laps} laps: {}", fleet.case);
    }
}

#[test]
fn it_brakes_in_time_for_a_wall_beyond_its_look_ahead() {
    for seed in seeds(20) {
        let (mut fleet, mut rng) = Fleet::random(seed);
        let rotation = about(random_direction(&mut rng), rng.random_range(0.0..180.0));
        fleet.level =
            Mesh::new(turned(&block([40.0, -200.0, -200.0], [41.0, 200.0, 200.0]), rotation));
        fleet.params.stuck.patience = 1e3;
        fleet.add(Vec3::ZERO, vec![rotation * Vec3::X * 300.0]);
        fleet.fly(1.5 * fleet.best_time(40.0), |fleet| {
            assert!(!fleet.drones[0].was_stopped, "it needed the safety stop: {}", fleet.case);
        });
    }
}

/// Along X and 40 m long, with room for two drones side by side and all their margins.
fn narrow_way(params: &Params, rng: &mut Pcg64) -> Soup {
    let room = params.body.radius + params.steering.margin;
    let needed = 2.0 * params.body.radius + 1.5 * params.steering.margin;
    let half = needed * rng.random_range(1.03..2.0);
    let mut walls = match rng.random_range(0..4) {
        0 => block([-5.0, -half, -half], [5.0, half, half]),
        // Only one above the other.
        1 => block([-5.0, -half, -1.3 * room], [5.0, half, 1.3 * room]),
        _ => tube(half, 32),
    };
    for corner in walls.iter_mut().flatten() {
        corner.x *= 4.0;
    }
    walls
}

#[test]
fn two_pass_each_other_where_there_is_room_for_both() {
    for seed in seeds(60) {
        let (mut fleet, mut rng) = Fleet::random(seed);
        let mut rotation = about(random_direction(&mut rng), rng.random_range(0.0..180.0));
        let mut off_axis = random_point(&mut rng, 0.1 * fleet.params.body.radius);
        // Exactly head on, nothing tells them which side to take.
        if seed % 3 == 0 {
            rotation = Quat::IDENTITY;
            off_axis = Vec3::ZERO;
        }
        fleet.level = Mesh::new(turned(&narrow_way(&fleet.params, &mut rng), rotation));
        let end = rotation * vec3(rng.random_range(5.0..10.0), 0.0, 0.0);
        fleet.add(end + off_axis, vec![-end]);
        fleet.add(-end, vec![end]);

        let walls = exact(&fleet.level);
        fleet.fly(2.0 * fleet.best_time(2.0 * end.length()) + 6.0, |fleet| {
            let radius = f64::from(fleet.params.body.radius);
            for drone in &fleet.drones {
                let center = drone.position.as_dvec3();
                let gap = oracle::distance(&walls, center, center, radius + 0.01) - radius;
                assert!(gap > 0.0, "{gap} m from the wall: {}", fleet.case);
            }
        });
        for (drone, route) in fleet.drones.iter().zip(&fleet.routes) {
            let off = drone.position.distance(route[0]);
            assert!(off < fleet.params.body.arrival, "{off} m from its goal: {}", fleet.case);
        }
        fleet.assert_all_stay_at_rest();
    }
}

#[test]
fn alone_it_flies_down_a_pipe_that_is_barely_wider_than_its_margin() {
    for seed in seeds(30) {
        let (mut fleet, mut rng) = Fleet::random(seed);
        let room = fleet.params.body.radius + fleet.params.steering.margin;
        let mut pipe = tube(room * rng.random_range(1.1..3.0), 16);
        for corner in pipe.iter_mut().flatten() {
            corner.x *= 4.0;
        }
        let rotation = about(random_direction(&mut rng), rng.random_range(0.0..180.0));
        fleet.level = Mesh::new(turned(&pipe, rotation));
        let end = rotation * Vec3::X * 8.0;
        fleet.add(-end, vec![end]);
        fleet.fly(2.0 * fleet.best_time(16.0) + 1.0, |_| {});
        let off = fleet.drones[0].position.distance(end);
        assert!(off < 0.01, "{off} m from its goal: {}", fleet.case);
    }
}
