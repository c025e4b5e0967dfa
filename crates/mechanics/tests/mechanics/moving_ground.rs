//! Ground that moves, under the walker and the platformer alike.

use glam::{Quat, Vec2, Vec3, vec3};
use quarterstep_mechanics::collision::{BodyId, BodyMotion, Mesh, Pose, World};
use quarterstep_mechanics::locomotion::{self, Mode};
use quarterstep_mechanics::{platformer, slide};
use rand::Rng;
use rand_pcg::Pcg64;

use crate::rig::{SKIN, assert_near, for_seeds, log_range};
use crate::shapes::*;

/// Either character, behind the same controls.
enum Character {
    Walker(Box<locomotion::State>, Box<locomotion::Params>),
    Platformer(platformer::State),
}

impl Character {
    /// One of each kind. The walker has a jump and no ledge guard, as the platformer does.
    fn each(feet: Vec3) -> [Self; 3] {
        let walker = |mode| {
            let mut params = locomotion::Params::default();
            params.ledge_guard.enabled = false;
            params.walk.jump_height = 1.0;
            let state = locomotion::State::new(feet, Vec3::Y, Vec3::NEG_Z, mode);
            Self::Walker(Box::new(state), Box::new(params))
        };
        [walker(Mode::Walk), Self::Platformer(platformer::State::new(feet)), walker(Mode::Magboots)]
    }

    fn step(&mut self, stick: Vec2, jump: bool, world: &World, dt: f32) {
        match self {
            Self::Walker(state, params) => {
                let mut input = locomotion::Input::new(stick.extend(0.0), Vec3::ZERO);
                input.buttons.jump = jump;
                locomotion::step(state, params, input, world, dt, &mut ());
            }
            Self::Platformer(state) => {
                let params = platformer::Params::default();
                let input = platformer::Input::new(stick, jump);
                let push = platformer::Push::default();
                state.step::<_, slide::Event>(&params, input, push, world, dt, &mut ());
            }
        }
    }

    fn feet(&self) -> Vec3 {
        match self {
            Self::Walker(state, _) => state.feet,
            Self::Platformer(state) => state.feet,
        }
    }

    fn is_grounded(&self) -> bool {
        match self {
            Self::Walker(state, _) => state.floor.is_some(),
            Self::Platformer(state) => state.floor.is_some(),
        }
    }
}

/// A level, and bodies that all move as one.
struct Stage<F> {
    level: Mesh,
    bodies: Vec<Mesh>,
    pose_at: F,
    dt: f32,
}

impl<F: Fn(f32) -> Pose> Stage<F> {
    fn new(level: Soup, bodies: Vec<Soup>, dt: f32, pose_at: F) -> Self {
        let bodies = bodies.into_iter().map(Mesh::new).collect();
        Self { level: Mesh::new(level), bodies, pose_at, dt }
    }

    /// Each tick's time at its end, and its world.
    fn ticks(&self, seconds: f32) -> impl Iterator<Item = (f32, World<'_>)> {
        (1..=(seconds / self.dt).round() as u32).map(|tick| {
            let time = tick as f32 * self.dt;
            let before = (self.pose_at)((tick - 1) as f32 * self.dt);
            let after = (self.pose_at)(time);
            let mut world = World::new(&self.level);
            for (mesh, id) in self.bodies.iter().zip(1..) {
                world.add_body(mesh, BodyMotion { body: BodyId(id), before, after });
            }
            (time, world)
        })
    }
}

fn at(position: Vec3) -> Pose {
    Pose { position, rotation: Quat::IDENTITY }
}

/// From 0 to 1 and back in `period`.
fn there_and_back(time: f32, period: f32) -> f32 {
    0.5 - 0.5 * libm::cosf(std::f32::consts::TAU * time / period)
}

fn level_direction(rng: &mut Pcg64) -> Vec3 {
    about(Vec3::Y, rng.random_range(0.0..360.0)) * Vec3::X
}

#[test]
fn a_deck_carries_from_the_first_tick_and_across_its_joins() {
    for_seeds(40, |rng, dt| {
        let velocity = random_direction(rng) * log_range(rng, 0.3, 15.0);
        let quarters = tiled(1, 3.0, |x, z| block([x, -0.2, z], [x + 3.0, 0.0, z + 3.0]));
        let quarters = quarters.chunks(12).map(<[_]>::to_vec).collect();
        let stage = Stage::new(Vec::new(), quarters, dt, |time| at(velocity * time));
        let start = random_point(rng, 0.3).with_y(0.0);
        for mut rider in Character::each(start) {
            for (time, world) in stage.ticks(1.5) {
                rider.step(Vec2::ZERO, false, &world, dt);
                assert!(rider.is_grounded(), "at {time} s, with {velocity}");
                assert_near(rider.feet(), start + velocity * time + Vec3::Y * SKIN, 2e-3);
            }
        }
    });
}

#[test]
fn magboots_hold_on_to_a_deck_that_turns_away_under_them() {
    for_seeds(24, |rng, dt| {
        let start = Vec3::Z * rng.random_range(2.0..20.0);
        let spin = rng.random_range(-25.0..25.0);
        let pose_at = |time| Pose { position: Vec3::ZERO, rotation: about(Vec3::X, spin * time) };
        let stage = Stage::new(Vec::new(), vec![floor(24.0)], dt, pose_at);
        let [.., mut rider] = Character::each(start);
        for (time, world) in stage.ticks(2.0) {
            rider.step(Vec2::ZERO, false, &world, dt);
            assert!(rider.is_grounded(), "at {time} s");
            // Up lags the deck, so the feet are a little way round the foot sphere.
            assert_near(pose_at(time).body_from_world(rider.feet()), start, 0.025);
        }
    });
}

#[test]
fn the_speed_of_a_train_is_kept_in_a_jump_and_in_a_drop() {
    for_seeds(40, |rng, dt| {
        let climb = Vec3::Y * rng.random_range(-2.0..2.0);
        let velocity = level_direction(rng) * log_range(rng, 1.0, 20.0) + climb;
        let height = rng.random_range(0.8..3.0);
        let deck = block([-20.0, -height - 1.0, -20.0], [20.0, -height, 20.0]);
        let wagon = block([-1.0, -height, -3.0], [1.0, 0.0, 3.0]);
        let stage = Stage::new(Vec::new(), vec![deck, wagon], dt, |time| at(velocity * time));
        let [walker, platformer, _] = Character::each(Vec3::ZERO);
        for mut rider in [walker, platformer] {
            let mut airborne = 0.0;
            let mut on_train = Vec3::ZERO;
            for (time, world) in stage.ticks(4.0) {
                // It jumps on the spot, and then walks off the side.
                let stick = if (1.5..2.3).contains(&time) { Vec2::X } else { Vec2::ZERO };
                rider.step(stick, time > 0.1, &world, dt);
                airborne += if rider.is_grounded() { 0.0 } else { dt };
                on_train = rider.feet() - velocity * time;
                assert!(on_train.z.abs() < 0.01, "{on_train} at {time} s, with {velocity}");
                assert!(time >= 1.5 || on_train.x.abs() < 0.01, "{on_train} at {time} s");
            }
            assert!(airborne > 0.9, "{airborne} s in the air");
            assert!((on_train.y + height - SKIN).abs() < 2e-3, "{on_train}, not {height} down");
        }
    });
}

#[test]
fn a_press_leaves_a_crushed_body_where_it_is() {
    for_seeds(40, |rng, dt| {
        let thickness = log_range(rng, 0.05, 4.0);
        let travel = rng.random_range(1.2..2.5);
        let period = log_range(rng, 0.5, 6.0);
        let press = block([-3.0, 2.5, -3.0], [3.0, 2.5 + thickness, 3.0]);
        let pose_at = |time| at(Vec3::NEG_Y * travel * there_and_back(time, period));
        let stage = Stage::new(floor(20.0), vec![press], dt, pose_at);
        let start = random_point(rng, 1.0).with_y(0.0);
        println!("{thickness} m thick, {travel} m in {period} s");
        for mut body in Character::each(start) {
            for (_, world) in stage.ticks(period) {
                body.step(Vec2::ZERO, false, &world, dt);
                assert_near(body.feet(), start, 0.02);
            }
            // Once the press has gone, it walks on.
            for (_, world) in stage.ticks(0.1) {
                body.step(Vec2::X, false, &world, dt);
            }
            assert!(body.feet().x > start.x + 0.1, "{} from {start}", body.feet());
        }
    });
}

#[test]
fn a_piston_does_not_push_a_body_through_a_wall() {
    for_seeds(40, |rng, dt| {
        let turn = about(Vec3::Y, rng.random_range(0.0..360.0));
        let thickness = log_range(rng, 0.05, 3.0);
        let travel = rng.random_range(2.4..4.0);
        let period = log_range(rng, 0.4, 5.0);
        let wall = turned(&block([2.0, 0.0, -9.0], [2.02, 4.0, 9.0]), turn);
        let piston = turned(&block([-1.0 - thickness, -0.5, -3.0], [-1.0, 3.0, 3.0]), turn);
        let pose_at = |time| at(turn * Vec3::X * travel * there_and_back(time, period));
        let stage = Stage::new([floor(20.0), wall].concat(), vec![piston], dt, pose_at);
        let [walker, platformer, _] = Character::each(Vec3::ZERO);
        for mut body in [walker, platformer] {
            let mut furthest = 0.0_f32;
            for (time, world) in stage.ticks(period) {
                body.step(Vec2::ZERO, false, &world, dt);
                let feet = turn.conjugate() * body.feet();
                assert!(feet.x < 2.0 - 0.349, "{feet} at {time} s");
                assert!(feet.y.abs() < 0.02, "{feet} at {time} s");
                furthest = furthest.max(feet.x);
            }
            assert!(furthest > 0.5, "pushed only to {furthest}");
        }
    });
}

#[test]
fn a_lift_does_not_push_its_rider_through_the_ceiling() {
    for_seeds(24, |rng, dt| {
        let speed = log_range(rng, 0.5, 15.0);
        let halves = [-3.0, 0.0].map(|x| block([x, -0.2, -3.0], [x + 3.0, 0.0, 3.0]));
        let ceiling = block([-9.0, 3.0, -9.0], [9.0, 3.05, 9.0]);
        let stage = Stage::new(ceiling, halves.to_vec(), dt, |time| at(Vec3::Y * speed * time));
        for mut rider in Character::each(vec3(rng.random_range(-0.5..0.5), 0.0, 0.0)) {
            let mut highest = 0.0_f32;
            for (_, world) in stage.ticks(6.0 / speed) {
                rider.step(Vec2::ZERO, false, &world, dt);
                highest = highest.max(rider.feet().y);
            }
            // The shorter of the two is 1.5 m tall.
            assert!((0.6..=1.501).contains(&highest), "{highest} at {speed} m/s");
        }
    });
}

#[test]
fn a_launch_from_a_deck_keeps_its_speed() {
    for_seeds(12, |rng, dt| {
        let velocity = level_direction(rng) * rng.random_range(1.0..10.0);
        let stage = Stage::new(Vec::new(), vec![floor(20.0)], dt, |time| at(velocity * time));
        let params = locomotion::Params::default();
        let mut state = locomotion::State::new(Vec3::ZERO, Vec3::Y, Vec3::NEG_Z, Mode::Magboots);
        state.look.y = 1.0;
        let look = state.look_direction();
        for (_, world) in stage.ticks(1.0) {
            locomotion::step(&mut state, &params, crate::modes::launch(), &world, dt, &mut ());
        }
        assert_near(state.velocity, velocity + look * params.launch.speed, 0.01);
    });
}
