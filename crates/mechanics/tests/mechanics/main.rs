//! The mechanics against geometry and brute force.

mod camera;
mod casts;
mod collision;
mod flight;
mod gait;
mod magboots;
mod modes;
mod oracle;
mod rig;
mod rotation;
mod shapes;
mod slide;
mod thrusters;
mod walk;
