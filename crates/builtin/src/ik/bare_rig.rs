//! A first scene for a user's rig: each leg is a chain, with a hinge for its knee.

use glam::Vec3;
use quarterstep_sdk::character::Rig;

use crate::rigged::legs::guess_leg;
use crate::rigged::size::scale;

const ABOUT: &str = "Your rig, with a chain for each leg that was found and a hinge for each knee. \
Drag a target.\n\nUnder Scene, add chains and limits. Under Skeleton, click to pick their joints.";
/// The first foot is lifted by this share of its leg's length, and goes forward by half as much.
const LIFT: f32 = 0.3;
/// The furthest that a knee bends from straight, in degrees.
const KNEE_BEND: f32 = 150.0;

fn quoted(text: &str) -> String {
    toml_edit::Value::from(text).to_string()
}

fn listed(vector: Vec3) -> String {
    let [x, y, z] = vector.to_array();
    format!("[{x:.4}, {y:.4}, {z:.4}]")
}

/// A scene beside the rig in the file `name`.
pub(super) fn scene(name: &str, rig: &Rig) -> String {
    let scale = scale(rig);
    let rest = rig.rest_world();
    // A capture rests with its hips on the origin.
    let offset = Vec3::Y * (-rig.bounds(&rest).0.y * scale).max(0.0);
    let leftwards = Vec3::Y.cross(rig.forward);
    let title = quoted(if name.is_empty() { "The mannequin's legs" } else { name });
    let yaw = if rig.forward.z > 0.0 { 60 } else { -120 };
    let mut text = format!(
        "title = {title}\nabout = {}\n\n[view]\nyaw = {yaw}\npitch = 10\ndistance = 3.8\n\n\
         [[level.box]]\nname = \"floor\"\ncenter = [0, -0.5, 0]\nsize = [6, 1, 6]\n\n\
         [setup]\nrig = {}\nrig_scale = {scale:.4}\nposition = {}\n",
        quoted(ABOUT),
        quoted(name),
        listed(offset),
    );
    for (leg, side) in [("left_leg", 1.0), ("right_leg", -1.0)] {
        let Some(joints) = guess_leg(rig, &rest, side * leftwards.x) else { continue };
        let [hip, knee, ankle] = joints.map(|joint| offset + rest[joint].position * scale);
        let length = hip.distance(knee) + knee.distance(ankle);
        let lift = (Vec3::Y + 0.5 * rig.forward) * LIFT * length;
        let target = if side > 0.0 { ankle + lift } else { ankle };
        let names = joints.map(|joint| quoted(rig.name(joint)));
        text += &format!(
            "\n[[setup.chain]]\nname = \"{leg}\"\njoints = [{}]\ntarget = {}\n",
            names.join(", "),
            listed(target),
        );

        // A hinge's angles are from rest, so a knee that rests bent can straighten by as much.
        let thigh = (knee - hip).normalize_or(Vec3::NEG_Y);
        let shin = (ankle - knee).normalize_or(Vec3::NEG_Y);
        let axis = leftwards.reject_from_normalized(thigh).normalize_or(leftwards);
        let bent = libm::atan2f(thigh.cross(shin).dot(axis), thigh.dot(shin)).to_degrees().max(0.0);
        text += &format!(
            "\n[[setup.limit]]\njoint = {}\nkind = \"hinge\"\naxis = {}\nrange = [{:.1}, {:.1}]\n",
            names[1],
            listed(axis),
            0.0 - bent,
            KNEE_BEND - bent,
        );
    }
    text
}
