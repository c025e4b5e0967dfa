//! An input that carries something about: along +X, along -Z and up.

use glam::Vec3;
use quarterstep_sdk::Control;

pub(super) fn keys([sideways, away, up]: [&'static str; 3]) -> Vec<Control> {
    vec![
        Control::axis(sideways, "A", "D"),
        Control::axis(away, "S", "W"),
        Control::axis(up, "Q", "E"),
    ]
}

pub(super) fn direction([sideways, away, up]: [f32; 3]) -> Vec3 {
    Vec3::new(sideways, up, -away)
}
