//! What is drawn of the character besides its body.

use glam::{Vec2, Vec3};
use quarterstep_mechanics::locomotion::{Mode, State};

use super::Params;
use super::layers::{CAPSULE, LOOK};
use quarterstep_sdk::explain::{Emphasis, Explanation, Shape, Subject, Tone};

pub(super) fn draw(state: &State, params: &Params, out: &mut Explanation) {
    let capsule = state.capsule(&params.character.capsule);
    let (height, center) =
        (capsule.a.distance(capsule.b) + 2.0 * capsule.radius, capsule.a.midpoint(capsule.b));
    out.subject = Subject::new(center, state.rotation, height * 0.5, state.feet);
    let shape = Shape::Capsule(capsule.a, capsule.b, capsule.radius);
    out.draw(CAPSULE, Tone::Blue, Emphasis::Normal, shape);

    if state.look != Vec2::ZERO && state.mode != Mode::Blowtorch {
        let eyes = state.feet + state.rotation * Vec3::Y * 0.92 * height;
        let look = state.look_direction() * 1.4;
        out.draw(LOOK, Tone::White, Emphasis::Normal, Shape::Arrow(eyes, look));
        out.draw(LOOK, Tone::White, Emphasis::Normal, Shape::Label(eyes + look, "look".into()));
    }
}
