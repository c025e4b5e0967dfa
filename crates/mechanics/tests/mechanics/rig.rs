//! A character in a level, stepped at 60 ticks a second unless a test says otherwise.

use glam::{Vec2, Vec3};
use quarterstep_mechanics::collision::{Mesh, World};
use quarterstep_mechanics::locomotion::{self, Input, Mode, Params, Report, State};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::shapes::{Soup, gap};

pub const DT: f32 = 1.0 / 60.0;
pub const SKIN: f32 = 0.01;

pub struct Rig {
    pub mesh: Mesh,
    pub params: Params,
    pub state: State,
    pub dt: f32,
}

impl Rig {
    /// Upright and facing -Z.
    pub fn new(level: Soup, feet: Vec3, mode: Mode) -> Self {
        let state = State::new(feet, Vec3::Y, Vec3::NEG_Z, mode);
        Self { mesh: Mesh::new(level), params: Params::default(), state, dt: DT }
    }

    pub fn step(&mut self, stick: Vec2) -> Report {
        self.control(Input::new(stick.extend(0.0), Vec3::ZERO))
    }

    pub fn control(&mut self, input: Input) -> Report {
        let world = World::new(&self.mesh);
        locomotion::step(&mut self.state, &self.params, input, &world, self.dt, &mut ())
    }

    /// Holds the stick for so many seconds. The oracle, which is slow, checks some forty ticks.
    pub fn run_for(&mut self, stick: Vec2, seconds: f32) -> Vec<State> {
        let ticks = (seconds / self.dt).ceil() as usize;
        let mut states = Vec::new();
        for tick in 0..ticks {
            if tick % (1 + ticks / 40) == 0 {
                self.run(stick, 1);
            } else {
                self.step(stick);
            }
            states.push(self.state.clone());
        }
        states
    }

    pub fn run(&mut self, stick: Vec2, ticks: usize) -> Vec<State> {
        self.hold(Input::new(stick.extend(0.0), Vec3::ZERO), ticks)
    }

    /// Holds the controls, checking with the oracle that no tick ends in a surface.
    pub fn hold(&mut self, input: Input, ticks: usize) -> Vec<State> {
        (0..ticks)
            .map(|tick| {
                self.control(input);
                let gap = gap(&self.mesh, self.state.capsule(&self.params.capsule));
                assert!(gap > 0.0, "tick {tick} ends {gap} m from a surface: {:?}", self.state);
                self.state.clone()
            })
            .collect()
    }
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: Vec3, tolerance: f32) {
    assert!(
        actual.distance(expected) <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}

/// Runs `case` on so many seeds, times `QUARTERSTEP_EFFORT`, each with a tick from 1/240 to 1/30 s.
pub fn for_seeds(count: u64, mut case: impl FnMut(&mut Pcg64, f32)) {
    let effort = std::env::var("QUARTERSTEP_EFFORT").map_or(1, |text| text.parse().unwrap());
    for seed in 0..count * effort {
        let mut rng = Pcg64::seed_from_u64(seed);
        let rate = match seed % 4 {
            0 => 30,
            1 => 240,
            _ => rng.random_range(30..=240),
        };
        println!("seed {seed}, {rate} ticks a second");
        case(&mut rng, 1.0 / rate as f32);
    }
}

/// A number whose logarithm is evenly spread.
pub fn log_range(rng: &mut Pcg64, least: f32, most: f32) -> f32 {
    least * libm::powf(most / least, rng.random())
}
