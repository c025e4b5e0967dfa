//! The built-in figure. It is 1.8 m tall, faces -Z, and rests with its limbs straight down.

mod actions;
mod body;
mod capture;
mod motions;
mod stance;
mod walks;

use std::sync::{Arc, LazyLock, OnceLock};

use glam::{Quat, Vec3, vec3};
use quarterstep_mechanics::ik::Limit;
use quarterstep_mechanics::math::turn_between;
use quarterstep_mechanics::skeleton::{Skeleton, Transform};

use crate::Rig;

/// From the soles to the crown.
pub const HEIGHT: f32 = 1.8;
/// From the sole up to the ankle.
pub const ANKLE_HEIGHT: f32 = 0.09;
/// From hip to ankle.
pub const LEG_LENGTH: f32 = 0.84;
/// The heel and the toe, from the ankle.
pub const SOLE: [Vec3; 2] = [vec3(0.0, -ANKLE_HEIGHT, 0.075), vec3(0.0, -ANKLE_HEIGHT, -0.185)];
/// From the wrist to the surface of the palm.
pub const PALM_DEPTH: f32 = 0.022;

/// The lean of the `turn_to_move` space at a control of 1, in degrees.
pub const FULL_LEAN: f32 = 30.0;

/// The index of the joint `pelvis`.
pub const PELVIS: usize = 1;
/// The index of the joint `spine`.
pub(crate) const SPINE: usize = 2;
/// The index of the joint `chest`.
pub const CHEST: usize = 3;
/// The index of the joint `neck`.
pub const NECK: usize = 4;
/// The index of the joint `head`.
pub const HEAD: usize = 5;

const TRUNK: [(&str, f32); 6] = [
    ("root", 0.0),
    ("pelvis", 0.98),
    ("spine", 1.1),
    ("chest", 1.27),
    ("neck", 1.5),
    ("head", 1.6),
];
/// Each joint of the right arm and leg, and where it is. The twist bones are the helpers.
const ARM: [(&str, Vec3); 7] = [
    ("clavicle", vec3(0.03, 1.44, 0.0)),
    ("shoulder", vec3(0.205, 1.44, 0.0)),
    ("upper_arm_twist", vec3(0.205, 1.29, 0.0)),
    ("elbow", vec3(0.205, 1.15, 0.0)),
    ("forearm_twist", vec3(0.205, 1.02, 0.0)),
    ("wrist", vec3(0.205, 0.89, 0.0)),
    ("fingers", vec3(0.205, 0.79, 0.0)),
];
const LEG: [(&str, Vec3); 6] = [
    ("hip", vec3(0.095, 0.93, 0.0)),
    ("thigh_twist", vec3(0.095, 0.72, 0.0)),
    ("knee", vec3(0.095, 0.51, 0.0)),
    ("calf_twist", vec3(0.095, 0.3, 0.0)),
    ("ankle", vec3(0.095, ANKLE_HEIGHT, 0.0)),
    ("toe", vec3(0.095, 0.03, -0.14)),
];

/// The joints of one half of the body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Side {
    /// -1 for the left, and 1 for the right.
    pub sign: f32,
    /// What its joints' names end in, after an underscore.
    pub suffix: &'static str,
    /// Shoulder, elbow and wrist.
    pub arm: [usize; 3],
    /// Hip, knee and ankle.
    pub leg: [usize; 3],
}

/// The left half, and the right.
pub const SIDES: [Side; 2] = [
    Side { sign: -1.0, suffix: "l", arm: [7, 9, 11], leg: [20, 22, 24] },
    Side { sign: 1.0, suffix: "r", arm: [14, 16, 18], leg: [26, 28, 30] },
];

impl Side {
    /// Out of the palm, in the wrist's frame.
    pub fn palm(self) -> Vec3 {
        Vec3::NEG_X * self.sign
    }
}

/// Its skeleton, skin and clips.
pub fn rig() -> &'static Arc<Rig> {
    static RIG: LazyLock<Arc<Rig>> = LazyLock::new(|| {
        let skeleton = skeleton();
        let (parts, is_bone) = (body::parts(&skeleton), vec![true; skeleton.joints().len()]);
        let library = motions::library(skeleton);
        Arc::new(Rig {
            library,
            forward: Vec3::NEG_Z,
            parts,
            is_bone,
            is_mannequin: true,
            warnings: Vec::new(),
            rest_size: OnceLock::new(),
        })
    });
    &RIG
}

fn skeleton() -> Skeleton {
    let (mut skeleton, mut places) = (Skeleton::default(), Vec::<Vec3>::new());
    let mut add = |name: &str, parent: Option<usize>, at: Vec3| {
        let offset = at - parent.map_or(Vec3::ZERO, |parent| places[parent]);
        places.push(at);
        skeleton.add(name, parent, Transform::new(offset, Quat::IDENTITY))
    };
    TRUNK.iter().fold(None, |parent, &(name, height)| Some(add(name, parent, Vec3::Y * height)));
    for (limb, base) in [(&ARM[..], CHEST), (&LEG, PELVIS)] {
        for Side { sign, suffix, .. } in SIDES {
            limb.iter().fold(base, |parent, &(name, at)| {
                add(&format!("{name}_{suffix}"), Some(parent), at.with_x(at.x * sign))
            });
        }
    }
    skeleton
}

/// What a joint allows, unless a scene says otherwise.
pub fn limit(joint: usize) -> Limit {
    let name = rig().name(joint);
    let (kind, sign) = match (name.strip_suffix("_l"), name.strip_suffix("_r")) {
        (Some(kind), _) => (kind, -1.0),
        (_, kind) => (kind.unwrap_or(name), 1.0),
    };
    let socket = |axis: Vec3, toward: Vec3, swing: f32, twist: f32| Limit::Socket {
        axis,
        middle: turn_between(axis, toward),
        swing: swing.to_radians(),
        twist: [-twist.to_radians(), twist.to_radians()],
    };
    let hinge = |axis| Limit::Hinge { axis, range: [0.0, 150_f32.to_radians()] };
    let (up, down) = (Vec3::Y, Vec3::NEG_Y);
    match kind {
        "spine" | "chest" => socket(up, up, 25.0, 25.0),
        "neck" | "head" => socket(up, up, 35.0, 45.0),
        "clavicle" => socket(Vec3::X * sign, Vec3::X * sign, 18.0, 5.0),
        "shoulder" => socket(down, vec3(0.55 * sign, -0.5, -0.65), 100.0, 95.0),
        "elbow" => hinge(Vec3::X),
        "wrist" => socket(down, down, 85.0, 120.0),
        "hip" => socket(down, vec3(0.2 * sign, -0.82, -0.55), 85.0, 55.0),
        "knee" => hinge(Vec3::NEG_X),
        "ankle" => socket(down, down, 60.0, 40.0),
        _ => Limit::Free,
    }
}

/// The way out of an end joint's sole or palm, in its own frame, and how far that surface is.
pub fn sole(joint: usize) -> Option<(Vec3, f32)> {
    SIDES.into_iter().find_map(|side| match joint {
        _ if joint == side.leg[2] => Some((Vec3::NEG_Y, ANKLE_HEIGHT)),
        _ if joint == side.arm[2] => Some((side.palm(), PALM_DEPTH)),
        _ => None,
    })
}

/// Where a point of the rest pose goes, if it follows `joint`.
pub fn carried(world: &[Transform], joint: usize, point: Vec3) -> Vec3 {
    static REST: LazyLock<Vec<Transform>> = LazyLock::new(|| rig().rest_world());
    world[joint].point(point - REST[joint].position)
}
