//! The mechanics against geometry and brute force.

mod casts;
mod collision;
mod magboots;
mod oracle;
mod rig;
mod shapes;
mod slide;
mod walk;
