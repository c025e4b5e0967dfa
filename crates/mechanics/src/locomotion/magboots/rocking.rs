//! Keeps the body from rocking where the estimate or the footing will not settle.
//!
//! On a spike or a broken edge, a move of a centimetre can throw the estimate the other way, or hand
//! the feet to another face. No filter on the estimate covers both, so the swing itself is watched.

use glam::{Quat, Vec3};

use crate::locomotion::data::state::Rocking;

/// After so many recent turns back, the body may not turn back again. ...
const ROCKING: f32 = 2.0;
/// ... So many of them are forgotten in a second.
const CALMING: f32 = 3.0;
/// A part of a swing that is slower than this, in radians a second, goes neither way.
const STILL: f32 = 0.02;

/// The two parts of a swing, in the body's frame: a roll takes the head sideways, and a pitch forwards.
const AXES: [Vec3; 2] = [Vec3::X, Vec3::NEG_Z];

impl Rocking {
    /// The directions in the world that the head may not swing against. Mostly there are none.
    pub(super) fn ways_to_keep(&self, world_from_body: Quat) -> Vec<Vec3> {
        let mut ways = Vec::new();
        if self.reversals < ROCKING {
            return ways;
        }
        for (axis, way) in AXES.into_iter().zip(self.ways) {
            ways.push(world_from_body * axis * way);
        }
        ways
    }

    /// Notes the swing that a body made from the pose `world_from_body`.
    pub(super) fn remember(&mut self, swing: Vec3, world_from_body: Quat, dt: f32) {
        let mut turned_back = false;
        for (axis, way) in AXES.into_iter().zip(&mut self.ways) {
            let speed = swing.dot(world_from_body * axis) / dt;
            if speed.abs() < STILL {
                continue;
            }
            if speed * *way < 0.0 {
                turned_back = true;
            }
            *way = speed.signum();
        }
        self.reversals = (self.reversals - CALMING * dt).max(0.0);
        if turned_back {
            self.reversals += 1.0;
        }
    }
}
