//! The platformer player, as the systems that have one share it.

use glam::{Vec3, vec3};
use quarterstep_mechanics::collision::{Capsule, World};
use quarterstep_mechanics::math::{facing, turn_about};
use quarterstep_mechanics::platformer::{self, Params, State};
use quarterstep_mechanics::skeleton::Transform;
use quarterstep_sdk::Description;
use schemars::JsonSchema;
use serde::Deserialize;

use super::penetration;
use quarterstep_sdk::Context;
use quarterstep_sdk::Control;
use quarterstep_sdk::Watched;
use quarterstep_sdk::character::Figure;
use quarterstep_sdk::character::mannequin;
use quarterstep_sdk::explain::{Dither, Explanation, Shot, Subject, Tone};
use quarterstep_sdk::findings::PENETRATION;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Input {
    /// The stick: along +X, and along -Z.
    r#move: [f32; 2],
    /// Jumps, when it becomes true on a floor.
    jump: bool,
}

impl Input {
    pub fn for_mechanic(&self) -> platformer::Input {
        platformer::Input::new(self.r#move.into(), self.jump)
    }
}

pub(super) fn bind_keys(it: &mut Description) {
    it.controls
        .insert("move", vec![Control::axis("right", "A", "D"), Control::axis("forward", "S", "W")]);
    it.controls.insert("jump", vec![Control::button("jump", "Space")]);
}

pub(super) fn body() -> Watched {
    Watched::at("player.position")
        .solid(0.1)
        .steered_by("move", "footing == grounded")
        .falls_when("footing == airborne")
        .rides_when("footing == grounded")
}

/// The player's capsule, standing on the origin.
pub(super) fn capsule(params: &Params) -> Capsule {
    State::new(Vec3::ZERO).capsule(params)
}

/// Distance covered in two steps by the mannequin's clips at a speed.
fn cycle_length(speed: f32) -> f32 {
    1.1 * speed.max(1.2).sqrt()
}

pub(super) fn record(player: &State, params: &Params, world: &World, cx: &mut Context) {
    let deepest = penetration(player.capsule(params), world);
    let is_airborne = player.floor.is_none() && player.velocity != Vec3::ZERO;
    cx.position("player.position", player.feet).doc("Where the player's feet are.");
    cx.channel("player.velocity", player.velocity).unit("m/s").doc("How the player is moving.");
    cx.channel("player.speed", player.velocity.length())
        .unit("m/s")
        .doc("The length of that velocity.");
    cx.state("footing", &["grounded", "airborne"], is_airborne.into())
        .doc("Whether the player stands on something.");
    cx.channel(PENETRATION, deepest).unit("m").doc("How deep the player is in a surface.");
}

/// Draws the player, makes it the subject, and puts a camera behind it for driving.
/// Returns where its joints are.
pub(super) fn draw(
    player: &State,
    params: &Params,
    suit: Tone,
    out: &mut Explanation,
) -> Vec<Transform> {
    let (center, rotation) = (player.center(params), facing(Vec3::Y, player.facing));
    let height = 2.0 * (center.y - player.feet.y);
    out.subject = Subject::new(center, rotation, 0.5 * height, player.feet);
    let (rig, scale) = (mannequin::rig(), Vec3::splat(height / mannequin::HEIGHT));
    let actor = Transform { position: player.feet, rotation, scale };
    let mut figure = Figure::new(rig, actor);
    figure.look.suit = suit;
    let is_airborne = player.floor.is_none() && player.velocity != Vec3::ZERO;
    let phase = (player.distance / cycle_length(params.speed)).fract();
    let motion = if is_airborne { "fall" } else { "speed" };
    let pose = figure.pose(motion, Vec3::Z * player.velocity.length(), phase);
    figure.draw(&pose, out);

    // The stick is fixed to the world, so the camera's heading is too.
    let rotation = turn_about(Vec3::X, -0.3);
    let (position, dither) = (
        center + rotation * vec3(0.0, 1.0, 8.0),
        Dither { radius: 2.5, softness: 0.4, strength: 1.0 },
    );
    out.shot = Some(Shot::new(position, rotation, 55.0, dither));
    figure.world(&pose)
}
