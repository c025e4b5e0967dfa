//! The mechanics against geometry and brute force.
#![allow(clippy::unwrap_used, reason = "a helper fails its test by panicking")]

mod animation;
mod assist;
mod behaviour;
mod camera;
mod casts;
mod collision;
mod companion;
mod curve;
mod dense;
mod depth;
mod drone_routes;
mod drones;
mod flight;
mod forcefield;
mod gait;
mod ik;
mod magboots;
mod magnets;
mod modes;
mod moving_ground;
mod oracle;
mod props;
mod rig;
mod root_transition;
mod rotation;
mod shapes;
mod slide;
mod steady_boots;
mod steps;
mod thrusters;
mod tight_places;
mod turret;
mod walk;
