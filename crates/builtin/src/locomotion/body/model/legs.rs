//! A rig's legs and soles.

use glam::Vec3;
use quarterstep_mechanics::ik::{Chain, Limit};
use quarterstep_mechanics::skeleton::{Clip, Transform};

use crate::rigged::clips::{key_shares, pose_at};
use crate::rigged::legs::guess_leg;
use quarterstep_sdk::character::{Rig, mannequin};
use quarterstep_sdk::{Error, Result};

/// Without a skin, the heel and the toe are at least these shares of the leg from the ankle.
const HEEL: f32 = 0.07;
const TOE: f32 = 0.15;

pub(in crate::locomotion) struct Leg {
    /// The hip, the knee and the ankle.
    pub joints: [usize; 3],
    /// It is `None` only if those make no chain.
    pub chain: Option<Chain>,
    /// A foot that does not hang from the ankle, and must be moved after it.
    pub loose_foot: Option<usize>,
    /// The heel and the toe: the joint that each follows, and where it is in that joint's frame.
    sole: [(usize, Vec3); 2],
    /// From hip to ankle when it is straight.
    pub length: f32,
    /// From the sole up to the ankle.
    pub ankle_height: f32,
}

impl Leg {
    pub fn of_mannequin(side: mannequin::Side) -> Self {
        let links = side.leg.map(|joint| (joint, mannequin::limit(joint)));
        Self {
            joints: side.leg,
            chain: Chain::new(mannequin::rig().skeleton(), links.into()).ok(),
            loose_foot: None,
            sole: mannequin::SOLE.map(|end| (side.leg[2], end)),
            length: mannequin::LEG_LENGTH,
            ankle_height: mannequin::ANKLE_HEIGHT,
        }
    }

    /// The heel and the toe, for joints that are at `world`.
    pub fn ends(&self, world: &[Transform]) -> [Vec3; 2] {
        self.sole.map(|(joint, offset)| world[joint].point(offset))
    }
}

/// The left leg and the right. `named` are the scene's own. A rig with no skin has its soles
/// measured in `clip`.
pub(super) fn find(rig: &Rig, named: [&[String]; 2], clip: Option<&Clip>) -> Result<[Leg; 2]> {
    let rest = rig.rest_world();
    let skins = rig.skins(&rest);
    let corners = skins.iter().flat_map(|skin| skin.triangles()).flatten();
    let skin: Vec<Vec3> = corners.map(|(position, _)| position).collect();

    let leg = |side: usize| -> Result<Leg> {
        let key = ["setup.left_leg", "setup.right_leg"][side];
        let joints = match named[side] {
            // A rig faces +Z, so its left is +X.
            [] => guess_leg(rig, &rest, [1.0, -1.0][side]).ok_or_else(|| {
                Error::new("no such leg was found in the rig; name its hip, knee and ankle here")
            }),
            [hip, knee, ankle] => joints_named(rig, [hip, knee, ankle]),
            _ => Err(Error::new("a leg is three joints: the hip, the knee and the ankle")),
        };
        let joints = joints.map_err(|error| error.at_key(key))?;
        build(rig, &rest, joints, &skin, clip).map_err(|error| error.at_key(key))
    };
    let legs = [leg(0)?, leg(1)?];
    if legs[0].joints.iter().any(|joint| legs[1].joints.contains(joint)) {
        return Err(Error::new("the two legs share a joint").at_key("setup.right_leg"));
    }
    Ok(legs)
}

fn joints_named(rig: &Rig, [hip, knee, ankle]: [&String; 3]) -> Result<[usize; 3]> {
    Ok([rig.joint(hip)?, rig.joint(knee)?, rig.joint(ankle)?])
}

fn build(
    rig: &Rig,
    rest: &[Transform],
    joints: [usize; 3],
    skin: &[Vec3],
    clip: Option<&Clip>,
) -> Result<Leg> {
    let skeleton = rig.skeleton();
    let chain = Chain::new(skeleton, joints.map(|joint| (joint, Limit::Free)).into());
    let chain = chain.map_err(|_| {
        Error::new("each joint must be below the one before; list the hip, the knee and the ankle")
    })?;
    let [hip, knee, ankle] = joints.map(|joint| rest[joint].position);
    let length = hip.distance(knee) + knee.distance(ankle);
    if length <= 0.0 {
        return Err(Error::new("this leg has no length"));
    }

    let loose_foot = loose_foot(rig, rest, joints, length);
    let foot = loose_foot.unwrap_or(joints[2]);
    let toe = toe_joint(rig, rest, foot);

    // A skin rests on its soles. A capture's rest pose may be anything, so a frame is used.
    let mut flat = rest.to_vec();
    let mut ends = sole_of_skin(skin, ankle, ankle.x - rest[rig.pelvis()].position.x, length);
    if ends.is_none() {
        if let Some(clip) = clip {
            flat = flattest_frame(rig, clip, [foot, toe]);
        }
        ends = Some(sole_of_joints(flat[joints[2]].position, flat[toe].position, length));
    }
    let [heel, tip] = ends.unwrap_or_default();
    Ok(Leg {
        joints,
        chain: Some(chain.bending_towards(skeleton, rig.forward)),
        loose_foot,
        sole: [(foot, flat[foot].inverse().point(heel)), (toe, flat[toe].inverse().point(tip))],
        length,
        ankle_height: flat[joints[2]].position.y - heel.y,
    })
}

/// Where a leg ends at its ankle, its foot may be an animator's control that lies on that spot.
fn loose_foot(rig: &Rig, rest: &[Transform], joints: [usize; 3], length: f32) -> Option<usize> {
    let [hip, _, ankle] = joints;
    if rig.links().any(|(_, parent)| parent == ankle) {
        return None;
    }
    rig.bones().find(|&joint| {
        let is_on_ankle = rest[joint].position.distance(rest[ankle].position) < 0.02 * length;
        is_on_ankle && rig.skeleton().lineage(joint).all(|above| above != hip)
    })
}

/// The bone below `foot` that is furthest forward, or `foot` itself.
fn toe_joint(rig: &Rig, rest: &[Transform], foot: usize) -> usize {
    let below = rig.bones().filter(|&joint| rig.skeleton().lineage(joint).any(|it| it == foot));
    below.max_by(|&a, &b| rest[a].position.z.total_cmp(&rest[b].position.z)).unwrap_or(foot)
}

/// The back and the front of the underside of the skin round an ankle that is `out` from the middle.
fn sole_of_skin(skin: &[Vec3], ankle: Vec3, out: f32, length: f32) -> Option<[Vec3; 2]> {
    let is_of_foot = |corner: &&Vec3| {
        let offset = **corner - ankle;
        offset.x.abs() < out.abs() && offset.y < 0.05 * length && offset.length() < 0.6 * length
    };
    let bottom = skin.iter().filter(is_of_foot).map(|corner| corner.y).reduce(f32::min)?;
    let underside = skin.iter().filter(is_of_foot).filter(|it| it.y < bottom + 0.03 * length);
    let back = underside.clone().map(|corner| corner.z).fold(ankle.z, f32::min);
    let front = underside.map(|corner| corner.z).fold(ankle.z, f32::max);
    Some([Vec3::new(ankle.x, bottom, back), Vec3::new(ankle.x, bottom, front)])
}

fn sole_of_joints(ankle: Vec3, toe: Vec3, length: f32) -> [Vec3; 2] {
    let under = ankle.with_y(ankle.y.min(toe.y));
    let along = (toe - under).with_y(0.0);
    let forward = along.normalize_or(Vec3::Z);
    [under - forward * HEEL * length, under + forward * along.length().max(TOE * length)]
}

/// Where the joints are in the frame that has both ends of a foot lowest.
fn flattest_frame(rig: &Rig, clip: &Clip, [foot, toe]: [usize; 2]) -> Vec<Transform> {
    let frames = key_shares(clip.duration).into_iter().map(|share| {
        rig.skeleton().world(&pose_at(rig, clip, share * clip.duration), Transform::IDENTITY)
    });
    let height = |world: &[Transform]| world[foot].position.y + world[toe].position.y;
    frames.min_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or_else(|| rig.rest_world())
}
