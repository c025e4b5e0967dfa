//! Chains and limits as a scene writes them.

use glam::{DVec3, Quat, Vec3};
use quarterstep_mechanics::ik::{Break, Chain, Limit};
use quarterstep_mechanics::locomotion::Mode;
use quarterstep_mechanics::math::turn_between;
use quarterstep_mechanics::skeleton::Transform;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::local;
use quarterstep_sdk::character::{Rig, mannequin};
use quarterstep_sdk::{Error, Result};

const MOST_CHAINS: usize = 32;
const MOST_LINKS: usize = 32;

/// The rig, and what is asked of it. Directions are as they are seen in its rest pose.
#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Setup {
    /// A glTF, GLB, FBX or BVH file. Without one, it is the mannequin.
    #[schemars(extend("role" = "rig"))]
    pub(super) rig: String,
    /// Metres in one of the file's units.
    #[default = 1.0]
    #[schemars(range(min = 0.0001, max = 10000.0), extend("role" = "scale"))]
    pub(super) rig_scale: f32,
    /// Parts of the rig that are not drawn, by the names of their mesh nodes.
    #[schemars(extend("role" = "hidden_parts"))]
    pub(super) hide: Vec<String>,
    /// Where the file's origin is.
    #[schemars(extend("unit" = "m", "role" = "point"))]
    pub(super) position: [f64; 3],
    /// A clip that loops under the IK. Without one, it starts from the rest pose.
    #[schemars(extend("role" = "motion"))]
    pub(super) clip: String,
    /// They are solved in this order, so put those nearest to the root first.
    chain: Vec<ChainSetup>,
    /// A joint with none is free, unless it is the mannequin's.
    limit: Vec<LimitSetup>,
}

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct ChainSetup {
    /// What its channels' names start with.
    name: String,
    /// The joints that turn, from base to tip. Any between them ride along.
    #[schemars(extend("role" = "joint"))]
    joints: Vec<String>,
    /// Where the last joint should be.
    #[default([0.3, 1.2, -0.3])]
    #[schemars(extend("unit" = "m", "role" = "target"))]
    target: [f64; 3],
    /// A point for the knee or the elbow to point at. It stays put as the target travels.
    #[schemars(extend("unit" = "m", "role" = "target"))]
    pole: Option<[f64; 3]>,
    /// How much of the way from the animation to the target it goes.
    #[default = 1.0]
    #[schemars(range(min = 0.0, max = 1.0))]
    weight: f32,
    /// The target eases this far and back.
    #[schemars(inner(range(min = -100.0, max = 100.0)), extend("unit" = "m"))]
    travel: [f32; 3],
    /// Time for one trip there and back.
    #[default = 4.0]
    #[schemars(range(min = 0.1, max = 600.0), extend("unit" = "s"))]
    period: f32,
    /// Lay the sole or the palm on a surface that the target is near.
    plant: bool,
    /// A planted joint keeps the animation's heading, as a foot should. Off, it turns the least.
    keep_heading: bool,
    /// Out of the sole. Without it, that is down, or out of the mannequin's palm.
    #[schemars(extend("role" = "bearing"))]
    sole: Option<[f32; 3]>,
    /// From the last joint to the sole. Without it, that is the mannequin's own, or nothing.
    #[schemars(range(min = 0.0, max = 1.0), extend("unit" = "m"))]
    thickness: Option<f32>,
    /// The locomotion modes whose set it is in. With none, it is in every set.
    modes: Vec<Mode>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    /// Any turn.
    Free,
    /// A turn about one axis.
    #[default]
    Hinge,
    /// A swing within a cone, and a twist about the bone.
    Socket,
}

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct LimitSetup {
    /// The joint that it limits.
    #[schemars(extend("role" = "joint"))]
    joint: String,
    /// What it allows.
    kind: Kind,
    /// A hinge's axis. Without it, a positive angle bends the joint further the way that it is
    /// bent at rest, or about +X if it is straight.
    #[schemars(extend("only_with" = {"kind": ["hinge"]}))]
    #[schemars(extend("role" = "axis"))]
    axis: Option<[f32; 3]>,
    /// A hinge's least and greatest angle from rest.
    #[default([0.0, 140.0])]
    #[schemars(inner(range(min = -360.0, max = 360.0)), extend("unit" = "deg"))]
    #[schemars(extend("only_with" = {"kind": ["hinge"]}))]
    range: [f32; 2],
    /// From the middle of a socket's cone to its rim.
    #[default = 60.0]
    #[schemars(range(min = 0.0, max = 175.0), extend("unit" = "deg"))]
    #[schemars(extend("only_with" = {"kind": ["socket"]}))]
    swing: f32,
    /// A socket's least and greatest twist.
    #[default([-45.0, 45.0])]
    #[schemars(inner(range(min = -180.0, max = 180.0)), extend("unit" = "deg"))]
    #[schemars(extend("only_with" = {"kind": ["socket"]}))]
    twist: [f32; 2],
    /// The middle of a socket's cone. Without it, that is where the bone points at rest.
    #[schemars(extend("only_with" = {"kind": ["socket"]}))]
    #[schemars(extend("role" = "bearing"))]
    toward: Option<[f32; 3]>,
}

/// A chain, ready to solve.
pub(super) struct Limb {
    pub name: String,
    pub chain: Chain,
    pub target: Vec3,
    pub pole: Option<Vec3>,
    pub weight: f32,
    pub travel: Vec3,
    pub period: f32,
    /// The sole in the last joint's frame, and its thickness.
    pub plant: Option<(Vec3, f32)>,
    pub keeps_heading: bool,
    pub modes: Vec<Mode>,
}

fn direction(given: Option<[f32; 3]>, key: &str) -> Result<Option<Vec3>> {
    let zero = || Error::new("a direction cannot be zero").at_key(key);
    given.map(|it| Vec3::from(it).try_normalize().ok_or_else(zero)).transpose()
}

impl Setup {
    pub(super) fn limbs(&self, rig: &Rig, origin: DVec3) -> Result<Vec<Limb>> {
        if self.chain.len() > MOST_CHAINS {
            return Err(
                Error::new(format!("the limit is {MOST_CHAINS} chains")).at_key("setup.chain")
            );
        }
        let limited = self.limit.iter().enumerate().map(|(index, limit)| {
            rig.joint(&limit.joint)
                .map_err(|error| error.at_key(format!("setup.limit.{index}.joint")))
        });
        let (limited, rest) = (limited.collect::<Result<Vec<_>>>()?, rig.rest_world());
        let limb = |(index, given): (usize, &ChainSetup)| {
            let key = |name: &str| format!("setup.chain.{index}.{name}");
            let joints =
                given.joints.iter().map(|name| rig.joint(name)).collect::<Result<Vec<_>>>();
            let joints = joints.map_err(|error| error.at_key(key("joints")))?;
            let link =
                |(at, &joint): (usize, &usize)| match limited.iter().rposition(|&it| it == joint) {
                    Some(entry) => {
                        let parent = rig.parent(joint).unwrap_or(joint);
                        let before = at.checked_sub(1).map_or(parent, |at| joints[at]);
                        let child = || rig.links().find(|link| link.1 == joint).map(|link| link.0);
                        let next = joints.get(at + 1).copied().or_else(child).unwrap_or(joint);
                        Ok((
                            joint,
                            self.limit[entry]
                                .build([before, joint, next].map(|it| rest[it]), entry)?,
                        ))
                    }
                    None if rig.is_mannequin() => Ok((joint, mannequin::limit(joint))),
                    None => Ok((joint, Limit::Free)),
                };
            let links = joints.iter().enumerate().map(link).collect::<Result<_>>()?;
            let chain =
                chain(rig, links, &given.joints).map_err(|error| error.at_key(key("joints")))?;
            let tip = joints[joints.len() - 1];
            let chain = chain.bending_towards(rig.skeleton(), knee_side(rig, &rest, tip));
            if given.pole.is_some() && joints.len() < 3 {
                let message = "a pole needs a joint between the chain's base and its tip";
                return Err(Error::new(message).at_key(key("pole")));
            }
            let (own, back) = (
                mannequin::sole(tip).filter(|_| rig.is_mannequin()),
                rest[tip].rotation.conjugate(),
            );
            let sole =
                direction(given.sole, &key("sole"))?.or(own.map(|it| it.0)).unwrap_or(Vec3::NEG_Y);
            let thickness = given.thickness.or(own.map(|it| it.1 * self.rig_scale)).unwrap_or(0.0);
            Ok(Limb {
                name: if given.name.is_empty() {
                    format!("chain{index}")
                } else {
                    given.name.clone()
                },
                chain,
                target: local(given.target, origin),
                pole: given.pole.map(|pole| local(pole, origin)),
                weight: given.weight,
                travel: given.travel.into(),
                period: given.period,
                plant: given.plant.then_some(((back * sole).normalize(), thickness)),
                keeps_heading: given.keep_heading,
                modes: given.modes.clone(),
            })
        };
        self.chain.iter().enumerate().map(limb).collect()
    }
}

/// Where a limb that rests straight bends to: a leg's knee forward, and an arm's elbow back.
fn knee_side(rig: &Rig, rest: &[Transform], tip: usize) -> Vec3 {
    let (least, greatest) = rig.bounds(rest);
    let is_leg = rest[tip].position.y - least.y < 0.25 * (greatest.y - least.y);
    if is_leg { rig.forward } else { -rig.forward }
}

fn chain(rig: &Rig, links: Vec<(usize, Limit)>, names: &[String]) -> Result<Chain> {
    if links.len() > MOST_LINKS {
        return Err(Error::new(format!("the limit is {MOST_LINKS} joints in a chain")));
    }
    Chain::new(rig.skeleton(), links).map_err(|fault| match fault {
        Break::NotBelow(at) => Error::new(format!(
            "`{}` is not below `{}`; list a chain's joints from its base to its tip",
            names[at],
            names[at - 1]
        )),
        Break::TooShort => {
            Error::new("a chain needs at least two joints: one that turns, and its tip")
        }
        _ => Error::new("these joints make no chain"),
    })
}

impl LimitSetup {
    /// Takes the joint before, the joint itself and the next, as they are at rest.
    fn build(&self, [before, joint, next]: [Transform; 3], index: usize) -> Result<Limit> {
        let key = |name: &str| format!("setup.limit.{index}.{name}");
        let own = |vector: Vec3| (joint.rotation.conjugate() * vector).normalize_or(Vec3::Y);
        let upper = (joint.position - before.position).normalize_or(Vec3::Y);
        let lower = (next.position - joint.position).normalize_or(upper);
        let ordered = |range: [f32; 2], name| match range[0] <= range[1] {
            true => Ok(range.map(f32::to_radians)),
            false => Err(Error::new("the lesser angle comes first").at_key(key(name))),
        };
        Ok(match self.kind {
            Kind::Free => Limit::Free,
            Kind::Hinge => {
                let bend = Some(upper.cross(lower)).filter(|bend| bend.length() > 0.01);
                let axis = direction(self.axis, &key("axis"))?.or(bend).unwrap_or(Vec3::X);
                Limit::Hinge { axis: own(axis), range: ordered(self.range, "range")? }
            }
            Kind::Socket => Limit::Socket {
                axis: own(lower),
                middle: direction(self.toward, &key("toward"))?
                    .map_or(Quat::IDENTITY, |toward| turn_between(own(lower), own(toward))),
                swing: self.swing.to_radians(),
                twist: ordered(self.twist, "twist")?,
            },
        })
    }
}
