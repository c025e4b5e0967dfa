//! The game's camera: what the viewport needs to look through it, and its picture from outside.

use glam::vec3;
use quarterstep_mechanics::camera;
use quarterstep_mechanics::math::{angle_between, rotation_vector};

use crate::locomotion::layers::CAMERA;
use crate::locomotion::{Params, State, camera_target};
use quarterstep_sdk::explain::Emphasis::{Faint, Normal};
use quarterstep_sdk::explain::{Dither, Explanation, Shape, Shot, Tone};

/// How far in front of the lens its frame is drawn.
const FRAME_DISTANCE: f32 = 0.7;

pub(in crate::locomotion) fn shot(state: &camera::State, params: &camera::Params) -> Shot {
    let camera::Shot { position, rotation, .. } = state.shot(params);
    let dither = Dither {
        radius: params.dither_radius,
        softness: params.dither_softness,
        strength: params.dither_strength,
    };
    let mut shot = Shot::new(position, rotation, params.field_of_view, dither);
    shot.layer = Some(CAMERA);
    shot
}

pub(super) fn explain(state: &State, params: &Params, out: &mut Explanation) {
    let (camera, target) = (&state.camera, camera_target(&state.character, params));
    let shot = camera.shot(&params.camera);
    let mut step = out.step("Camera");
    match camera.shakes.last() {
        Some(shake) => step.summary(
            Tone::Yellow,
            format!("{:?} shake, {:.0}%", shake.cue, 100.0 * shake.progress).to_lowercase(),
        ),
        None => step.summary(Tone::Grey, "following"),
    };
    let lag = rotation_vector(target.look * camera.rotation.conjugate()).length();
    step.point("position", shot.position).number(
        "distance lag",
        camera.anchor.distance(target.center),
        "m",
    );
    step.number("turn lag", lag.to_degrees(), "deg").vector("shake, deg", shot.shake);
    step.number(
        "tilt from body",
        angle_between(shot.rotation * glam::Vec3::Y, state.character.up()).to_degrees(),
        "deg",
    );

    let half = FRAME_DISTANCE * libm::tanf(0.5 * params.camera.field_of_view.to_radians());
    let on_frame = |x: f32, y: f32| {
        shot.position + shot.rotation * vec3(x * half * 16.0 / 9.0, y * half, -FRAME_DISTANCE)
    };
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| on_frame(x, y));
    for corner in corners {
        step.draw(CAMERA, Tone::Yellow, Normal, Shape::Line(shot.position, corner));
    }
    let top = vec![on_frame(-0.3, 1.1), on_frame(0.3, 1.1), on_frame(0.0, 1.6)];
    step.draw(CAMERA, Tone::Yellow, Normal, Shape::Polygon(corners.to_vec())).draw(
        CAMERA,
        Tone::Yellow,
        Normal,
        Shape::Polygon(top),
    );
    step.draw(CAMERA, Tone::Yellow, Faint, Shape::Line(camera.anchor, shot.position));
    step.draw(CAMERA, Tone::Yellow, Normal, Shape::Label(shot.position, "game camera".into()));
}
