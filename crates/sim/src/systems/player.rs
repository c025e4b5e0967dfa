//! The platformer player, as the systems that have one share it.

use glam::{Vec2, Vec3, vec3};
use quarterstep_mechanics::collision::{Pose, World};
use quarterstep_mechanics::math::{facing, turn_about};
use quarterstep_mechanics::platformer::{Input, Params, State};

use super::figure::Figure;
use super::penetration::{self, PENETRATION, TOO_DEEP};
use crate::explain::{Dither, Explanation, Shot, Subject, Tone};
use crate::take::Row;
use crate::{Control, InputInfo, InputKind};

pub(super) const MOVE: InputInfo = InputInfo {
    name: "move",
    doc: "The stick: along +X, and along -Z.",
    kind: InputKind::Axes,
    controls: &[Control::axis("right", "A", "D", None), Control::axis("forward", "S", "W", None)],
};
pub(super) const JUMP: InputInfo = InputInfo {
    name: "jump",
    doc: "Jumps, when it becomes true on a floor.",
    kind: InputKind::Button,
    controls: &[Control::button("jump", "Space", None)],
};

/// Distance covered in two steps.
const CYCLE_LENGTH: f32 = 2.6;

/// `controls` begins with those of [`MOVE`] and [`JUMP`].
pub(super) fn input(controls: &[f32]) -> Input {
    Input::new(Vec2::from_slice(controls), controls[2] > 0.0)
}

pub(super) fn record(player: &State, params: &Params, world: &World, row: &mut Row) {
    let deepest = penetration::depth(player.capsule(params), world);
    let is_airborne = player.floor.is_none() && player.velocity != Vec3::ZERO;
    row.position("player.position", "Where the player's feet are.", player.feet);
    row.vector("player.velocity", "m/s", "How the player is moving.", player.velocity);
    row.number("player.speed", "m/s", "The length of that velocity.", player.velocity.length());
    row.state(
        "footing",
        "Whether the player stands on something.",
        &["grounded", "airborne"],
        is_airborne.into(),
    );
    row.number(PENETRATION, "m", "How deep the player is in a surface.", deepest);
    if deepest > TOO_DEEP {
        row.finding(PENETRATION, "The player is more than 2 mm into a surface.");
    }
}

/// Draws the player, makes it the subject, and puts a camera behind it for driving.
pub(super) fn draw(player: &State, params: &Params, suit: Tone, out: &mut Explanation) {
    let (center, rotation) = (player.center(params), facing(Vec3::Y, player.facing));
    let (height, grounded) = (2.0 * (center.y - player.feet.y), player.floor.is_some());
    out.subject = Subject { center, rotation, radius: 0.5 * height, base: player.feet };
    let figure = Figure {
        pose: Pose { position: player.feet, rotation },
        height,
        phase: (player.distance / CYCLE_LENGTH).fract(),
        stride: Vec2::Y * if grounded { (player.velocity.length() / 3.0).min(1.2) } else { 0.0 },
        afloat: f32::from(!grounded && player.velocity != Vec3::ZERO),
        suit,
        ..Figure::default()
    };
    figure.draw(out);

    // The stick is fixed to the world, so the camera's heading is too.
    let rotation = turn_about(Vec3::X, -0.3);
    let (position, dither) = (
        center + rotation * vec3(0.0, 1.0, 8.0),
        Dither { radius: 2.5, softness: 0.4, strength: 1.0 },
    );
    out.shot = Some(Shot { position, rotation, field_of_view: 55.0, dither, layer: None });
}
