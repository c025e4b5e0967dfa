//! Which way a limb's knee points. Reaching a target leaves that open: the limb can still *swivel*
//! about the line from its hip to its tip.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::limb::{Limb, angle_about};
use super::{Event, Goal, Limit};
use crate::Observer;
use crate::math::{axis_angle, project_on_plane};
use crate::skeleton::{Skeleton, Transform};

/// A limb that is bent by less than this sine at rest is straight.
const STRAIGHT: f32 = 0.01;
/// From this sine on, a pose alone says which way its knee bends.
const CLEARLY_BENT: f32 = 0.25;
/// A smaller swivel, in radians, is not worth making.
const LEAST_SWIVEL: f32 = 1e-4;
/// How often the way to a socket's limit is halved.
const HALVINGS: u8 = 12;

/// How a solve left a limb bent, in the world. It is all zero for a limb with no knee.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Bend {
    /// What the knee turns about. Unlike `side`, a straight limb has it too.
    pub axis: Vec3,
    /// Where the knee points, or last did if the limb is straight.
    pub side: Vec3,
}

/// For each joint of a chain, the axis that it would bend about as the knee, in its own frame.
/// Where the rest pose is straight, the knee goes towards `side`.
pub(super) fn rest_axes(skeleton: &Skeleton, links: &[(usize, Limit)], side: Vec3) -> Vec<Vec3> {
    let rest = skeleton.world(&skeleton.rest(), Transform::IDENTITY);
    let tip = rest[links[links.len() - 1].0].position;
    let mut axes = vec![Vec3::X];
    for pair in links.windows(2) {
        let hip = rest[pair[0].0];
        let knee = rest[pair[1].0];
        let thigh = (knee.position - hip.position).normalize_or(Vec3::NEG_Y);
        let shin = (tip - knee.position).normalize_or(thigh);
        let mut axis = shin.cross(thigh);
        if axis.length() < STRAIGHT {
            axis = thigh.cross(side);
        }
        let axis = axis.normalize_or(thigh.any_orthonormal_vector());
        axes.push(knee.rotation.conjugate() * axis);
    }
    axes
}

impl Limb {
    /// What the knee turns about, in the world.
    pub fn bend_axis(&self, knee: usize) -> Vec3 {
        let bone = self.bones[knee];
        if let Limit::Hinge { axis, .. } = bone.limit {
            return bone.frame * axis;
        }
        let thigh = (bone.pivot - self.bones[knee - 1].pivot).normalize_or_zero();
        let shin = (self.tip() - bone.pivot).normalize_or_zero();
        let posed = shin.cross(thigh);

        // The plane of a nearly straight limb is noise, so the rest pose's takes over gradually.
        let at_rest = bone.frame * bone.rest_axis;
        let doubt = (CLEARLY_BENT - posed.length()).max(0.0);
        let is_folded = thigh.dot(shin) < 0.0;
        let axis = if is_folded { posed } else { posed + at_rest * doubt };
        axis.normalize_or(at_rest)
    }

    /// From the hip to the tip, as a unit vector.
    fn line(&self, knee: usize) -> Vec3 {
        (self.tip() - self.bones[knee - 1].pivot).normalize_or(Vec3::NEG_Y)
    }

    /// Where the knee points, or `None` if the limb is straight.
    pub fn knee_side(&self, knee: usize) -> Option<Vec3> {
        let thigh = self.bones[knee].pivot - self.bones[knee - 1].pivot;
        let offset = project_on_plane(thigh, self.line(knee));
        if offset.length() <= 0.5 * STRAIGHT * thigh.length() {
            return None;
        }
        Some(offset.normalize())
    }

    /// Where the knee of a straight limb would go as it began to bend.
    fn first_side(&self, knee: usize) -> Vec3 {
        let side = self.bend_axis(knee).cross(self.line(knee));
        match self.bones[knee].limit {
            Limit::Hinge { range, .. } if range[1] > -range[0] => -side,
            _ => side,
        }
    }

    /// How it is bent now. `last` is how the solve before left it.
    pub fn bend(&self, last: Bend) -> Bend {
        let Some(knee) = self.knee() else { return Bend::default() };
        Bend { axis: self.bend_axis(knee), side: self.knee_side(knee).unwrap_or(last.side) }
    }
}

/// Swivels the limb so that its knee points at the goal's pole, but no further from the last bend
/// than the goal allows. The tip stays where it is.
pub(super) fn swivel(limb: &mut Limb, goal: &Goal, observer: &mut impl Observer<Event>) {
    let Some(knee) = limb.knee() else { return };
    let hip = knee - 1;
    if let Limit::Hinge { .. } = limb.bones[hip].limit {
        return;
    }
    let line = limb.line(knee);

    let mut wanted = 0.0;
    if let Some(pole) = goal.pole {
        let side = limb.knee_side(knee).unwrap_or(limb.first_side(knee));
        let to_pole = pole - limb.bones[hip].pivot;
        wanted = angle_about(line, side, to_pole) * goal.weight.clamp(0.0, 1.0);
    }

    // Any rule for the knee has a place where its answer flips. This spreads the flip over time.
    let mut angle = wanted;
    if goal.last_bend.axis != Vec3::ZERO {
        let since_last = angle_about(line, goal.last_bend.axis, limb.bend_axis(knee)) + wanted;
        let since_last = (since_last + PI).rem_euclid(TAU) - PI;
        let allowed = since_last.max(-goal.max_swivel).min(goal.max_swivel);
        angle += allowed - since_last;
    }
    let angle = (angle + PI).rem_euclid(TAU) - PI;
    if goal.pole.is_none() && angle.abs() < LEAST_SWIVEL {
        return;
    }

    let made = within_limit(limb, hip, line, angle);
    limb.rotate(hip, line, made);
    observer.observe(|| Event::Swivelled {
        knee,
        bones: limb.bones.clone(),
        pole: goal.pole,
        wanted,
        made,
    });
}

/// As much of a swivel as the hip allows. Clamping it afterwards would move the tip.
fn within_limit(limb: &Limb, hip: usize, line: Vec3, angle: f32) -> f32 {
    let bone = limb.bones[hip];
    let local_line = bone.frame.conjugate() * line;
    let is_allowed =
        |angle: f32| bone.limit.excess(axis_angle(local_line, angle) * bone.turn) <= 0.0;
    if is_allowed(angle) {
        return angle;
    }
    let mut inside = 0.0;
    let mut outside = angle;
    for _ in 0..HALVINGS {
        let middle = 0.5 * (inside + outside);
        if is_allowed(middle) {
            inside = middle;
        } else {
            outside = middle;
        }
    }
    inside
}
