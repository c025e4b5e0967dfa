//! Works out which nozzles of a suit to show firing, from motion that was not caused by them.
//!
//! All vectors here are in the body's frame, unless they say otherwise.

mod least_squares;

use glam::{Quat, Vec3, vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::math::rotation_vector;

/// A throttle below this is rounding, and is shown as off.
const IDLE: f32 = 0.005;
/// Less acceleration or spin than this, in m/s² or rad/s, is rounding too.
const STILL: f32 = 0.01;

/// How nozzles are chosen.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "ThrusterParams")]
#[non_exhaustive]
pub struct Params {
    /// How the firing is inferred from the motion.
    pub method: Method,
    /// The force of one nozzle. Too little saturates them and leaves a residual; too much barely
    /// shows a plume.
    #[default = 400.0]
    #[schemars(range(min = 10.0, max = 2000.0), extend("unit" = "N"))]
    pub thrust: f32,
    /// The mass of body and suit. More needs longer plumes for the same motion.
    #[default = 100.0]
    #[schemars(range(min = 10.0, max = 500.0), extend("unit" = "kg"))]
    pub mass: f32,
    /// How far a nozzle may point from the ideal and still fire. Too little leaves diagonal moves
    /// dark; too much lights half the suit.
    #[default = 60.0]
    #[schemars(range(min = 5.0, max = 90.0), extend("unit" = "deg", "only_with" = {"method": ["direction_test"]}))]
    pub match_angle: f32,
}

/// A way to infer the firing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Method {
    /// The throttles whose total force and torque best explain the linear and angular acceleration.
    #[default]
    LeastSquares,
    /// Each nozzle on its own: does it push along the change in velocity, or the way that its spot
    /// is turning? It reads the turn and not its change, so it fires while coasting.
    DirectionTest,
}

/// One thruster.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nozzle {
    /// Where it is, from any origin that [`Suit::center_of_mass`] shares.
    pub position: Vec3,
    /// The unit vector that the gas leaves along. The force is the other way.
    pub exhaust: Vec3,
}

/// What carries the nozzles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Suit<'a> {
    /// Its thrusters.
    pub nozzles: &'a [Nozzle],
    /// What lever arms are measured from.
    pub center_of_mass: Vec3,
    /// Radius and height of the solid cylinder that stands in for its inertia.
    pub size: (f32, f32),
}

/// One tick of motion, in the world's frame, as it would be if nothing were in the way.
///
/// A collision is not thrust: the "after" values are from before collision response, and the
/// "before" values are from after the previous tick's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    /// The body's rotation before and after.
    pub rotations: [Quat; 2],
    /// Its velocity before and after.
    pub velocities: [Vec3; 2],
    /// Its angular velocity before, in radians a second.
    pub spin_before: Vec3,
    /// The length of the tick.
    pub dt: f32,
}

/// A force and a torque.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wrench {
    /// In newtons.
    pub force: Vec3,
    /// In newton metres, about the centre of mass.
    pub torque: Vec3,
}

/// Which nozzles fire, and how well that explains the motion.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Firing {
    /// For each nozzle, from 0 to 1.
    pub throttles: Vec<f32>,
    /// What each would give at full throttle.
    pub effects: Vec<Wrench>,
    /// What it would take to cause the motion.
    pub wanted: Wrench,
    /// What is wanted and not given.
    pub residual: Wrench,
}

impl Suit<'_> {
    /// Four pods, at the shoulders and the thighs of a 1.8 m figure whose feet are at the origin.
    /// Each fires forwards, backwards, outwards, and away from the waist.
    pub fn standard_nozzles() -> Vec<Nozzle> {
        let pods =
            [(1.4, 1.0), (0.55, -1.0)].into_iter().flat_map(|level| [(level, -1.0), (level, 1.0)]);
        let pod = |((height, away), side): ((f32, f32), f32)| {
            [Vec3::NEG_Z, Vec3::Z, Vec3::X * side, Vec3::Y * away].map(|exhaust| Nozzle {
                position: vec3(0.27 * side, height, 0.0) + exhaust * 0.08,
                exhaust,
            })
        };
        pods.flat_map(pod).collect()
    }

    /// Infers the firing for one tick.
    pub fn fire(&self, params: &Params, motion: &Motion) -> Firing {
        let [before, after] = motion.rotations;
        let body_from_world = after.conjugate();
        let spin = body_from_world * rotation_vector(after * before.conjugate()) / motion.dt;
        let angular_acceleration = (spin - body_from_world * motion.spin_before) / motion.dt;
        let acceleration =
            body_from_world * (motion.velocities[1] - motion.velocities[0]) / motion.dt;

        let (radius, height) = self.size;
        let tumbling = (3.0 * radius * radius + height * height) / 12.0;
        let inertia = vec3(tumbling, 0.5 * radius * radius, tumbling) * params.mass;
        let wanted =
            Wrench { force: acceleration * params.mass, torque: angular_acceleration * inertia };

        let arm = |nozzle: &Nozzle| nozzle.position - self.center_of_mass;
        let effect = |nozzle: &Nozzle| {
            let force = -nozzle.exhaust * params.thrust;
            Wrench { force, torque: arm(nozzle).cross(force) }
        };
        let effects: Vec<_> = self.nozzles.iter().map(effect).collect();
        let mut throttles = match params.method {
            Method::LeastSquares => {
                least_squares::allocate(&effects, wanted, params.thrust, tumbling.sqrt())
            }
            Method::DirectionTest => {
                let least = libm::cosf(params.match_angle.to_radians());
                let test = |nozzle: &Nozzle| {
                    let ideals = [(acceleration, acceleration), (spin, spin.cross(arm(nozzle)))];
                    let moving = ideals.into_iter().filter(|(cause, _)| cause.length() > STILL);
                    let matches =
                        moving.map(|(_, ideal)| -nozzle.exhaust.dot(ideal.normalize_or_zero()));
                    matches.filter(|&matching| matching > least).fold(0.0, f32::max).min(1.0)
                };
                self.nozzles.iter().map(test).collect()
            }
        };

        let mut residual = wanted;
        for (throttle, effect) in throttles.iter_mut().zip(&effects) {
            *throttle = if *throttle < IDLE { 0.0 } else { *throttle };
            residual.force -= effect.force * *throttle;
            residual.torque -= effect.torque * *throttle;
        }
        Firing { throttles, effects, wanted, residual }
    }
}
