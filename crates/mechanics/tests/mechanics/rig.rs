//! A character in a level, stepped at 60 ticks a second.

use glam::{Vec2, Vec3};
use quarterstep_mechanics::collision::{Mesh, World};
use quarterstep_mechanics::locomotion::{self, Input, Mode, Params, Report, State};

use crate::shapes::{Soup, gap};

pub const DT: f32 = 1.0 / 60.0;
pub const SKIN: f32 = 0.01;

pub struct Rig {
    pub mesh: Mesh,
    pub params: Params,
    pub state: State,
}

impl Rig {
    /// Upright and facing -Z.
    pub fn new(level: Soup, feet: Vec3, mode: Mode) -> Self {
        let state = State::new(feet, Vec3::Y, Vec3::NEG_Z, mode);
        Self { mesh: Mesh::new(level), params: Params::default(), state }
    }

    pub fn step(&mut self, stick: Vec2) -> Report {
        self.control(Input::new(stick.extend(0.0), Vec3::ZERO))
    }

    pub fn control(&mut self, input: Input) -> Report {
        locomotion::step(&mut self.state, &self.params, input, &World::new(&self.mesh), DT, &mut ())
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
