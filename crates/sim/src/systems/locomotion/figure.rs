//! Poses the figure from the character's state.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, vec3};
use quarterstep_mechanics::collision::Pose;
use quarterstep_mechanics::locomotion::{Mode, State};
use quarterstep_mechanics::math::turn_by;

use super::Params;
use super::layers::{CAPSULE, LOOK};
use crate::explain::{Emphasis, Explanation, Shape, Subject, Tone};
use crate::systems::figure::Figure;

/// Where the figure is. It leans about the pivot, and the capsule does not.
pub(super) fn pose(state: &State, params: &Params) -> Pose {
    let lean = state.gait.lean * 1_f32.to_radians();
    let rotation = state.rotation * turn_by(vec3(-lean.y, 0.0, -lean.x));
    let pivot = Vec3::Y * 0.5 * params.character.capsule.height * state.pivot;
    Pose { position: state.feet + state.rotation * pivot - rotation * pivot, rotation }
}

pub(super) fn draw(state: &State, params: &Params, out: &mut Explanation) {
    let (capsule, pose) = (state.capsule(&params.character.capsule), pose(state, params));
    let (height, center) =
        (capsule.a.distance(capsule.b) + 2.0 * capsule.radius, capsule.a.midpoint(capsule.b));
    out.subject =
        Subject { center, rotation: state.rotation, radius: height * 0.5, base: state.feet };
    out.draw(
        CAPSULE,
        Tone::Blue,
        Emphasis::Normal,
        Shape::Capsule(capsule.a, capsule.b, capsule.radius),
    );

    let has_torch = state.mode == Mode::Blowtorch;
    if state.look != Vec2::ZERO && !has_torch {
        let (eyes, look) =
            (pose.world_from_body(Vec3::Y * 0.9 * height), state.look_direction() * 1.4);
        out.draw(LOOK, Tone::White, Emphasis::Normal, Shape::Arrow(eyes, look));
        out.draw(LOOK, Tone::White, Emphasis::Normal, Shape::Label(eyes + look, "look".into()));
    }
    let launch = state.transition.filter(|transition| transition.landing.is_none());
    let figure = Figure {
        pose,
        height,
        // The legs follow the animation and not the ground, so they can be seen to walk on the spot.
        phase: state.gait.phase,
        stride: state.gait.stride * state.gait.rate.sqrt(),
        crouch: launch.map_or(0.0, |launch| libm::sinf(PI * launch.progress * launch.progress)),
        afloat: if state.mode == Mode::ZeroG { state.pivot } else { 0.0 },
        nod: state.look.y,
        aim: has_torch.then(|| state.rotation.conjugate() * state.look_direction()),
        boots: if has_torch || state.mode == Mode::Magboots { Tone::Blue } else { Tone::Grey },
        suit: Tone::White,
    };
    figure.draw(out);
}
