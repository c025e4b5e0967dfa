//! Gameplay mechanics as plain functions of parameters, state and input.
//!
//! Nothing here reads a clock, a file or a global, and nothing draws. A mechanic reaches the level
//! through [`collision::Collision`] and tells an [`Observer`] what it did.
//!
//! Units are metres, seconds and (in parameters) degrees. +Y is up and -Z is forward.
//!
//! ```
//! use quarterstep_mechanics::collision::{Mesh, World};
//! use quarterstep_mechanics::glam::{Vec3, vec3};
//! use quarterstep_mechanics::locomotion::{self, Input, Mode, Params, State};
//!
//! let floor = Mesh::new([[vec3(-50., 0., 50.), vec3(50., 0., 50.), vec3(0., 0., -50.)]]);
//! let world = World::new(&floor);
//! let params = Params::default();
//! let mut state = State::new(Vec3::ZERO, Vec3::Y, Vec3::NEG_Z, Mode::Magboots);
//! for _ in 0..60 {
//!     let forward = Input::new(Vec3::Y, Vec3::ZERO);
//!     locomotion::step(&mut state, &params, forward, &world, 1.0 / 60.0, &mut ());
//! }
//! assert!((state.feet.z + params.walk.speed).abs() < 0.001);
//! ```

pub mod animation;
pub mod behaviour;
pub mod camera;
pub mod collision;
pub mod companion;
pub mod curve;
pub mod debris;
pub mod drones;
pub mod flight;
pub mod hair;
pub mod ik;
mod lanes;
pub mod locomotion;
pub mod magnets;
pub mod math;
pub mod noise;
mod observer;
pub mod platformer;
mod polygon;
pub mod puzzle_box;
pub mod root_transition;
pub mod rotation_sweep;
pub mod skeleton;
pub mod slide;
pub mod suit_lights;
pub mod thrusters;
pub mod turret;

pub use glam;
pub use observer::Observer;
