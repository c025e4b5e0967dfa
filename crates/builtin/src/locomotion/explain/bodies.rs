//! What moving bodies did to the character.

use quarterstep_mechanics::locomotion::Event;

use super::slide::{MoveStyle, describe_hit, disc, millimetres, wire};
use crate::locomotion::layers::{MOVE, WALLS};
use crate::locomotion::step_ids;
use quarterstep_sdk::explain::Emphasis::{Normal, Strong};
use quarterstep_sdk::explain::{Explanation, Shape, Tone};

#[expect(
    clippy::wildcard_enum_match_arm,
    reason = "the caller lists every event, and hands on only these"
)]
pub(super) fn explain(event: &Event, style: MoveStyle, out: &mut Explanation) {
    match *event {
        Event::Carried { capsule, motion, .. } => {
            let mut step = out.step("Keep the ground's speed");
            step.summary(Tone::Green, millimetres(motion)).vector("move", motion);
            step.detail(MOVE, Tone::Grey, wire(capsule));
            step.draw(MOVE, Tone::Green, Strong, style.arrow(capsule, motion));
        }
        Event::Shoved { hit, motion, .. } => {
            let mut step = out.step("Make way");
            step.summary(Tone::Pink, millimetres(motion)).vector("move", motion);
            describe_hit(&mut step, hit);
            step.draw(WALLS, Tone::Pink, Normal, disc(hit.point, hit.normal, 0.32));
            step.draw(WALLS, Tone::Pink, Strong, Shape::Arrow(hit.point, hit.normal * 0.4));
        }
        Event::Crushed { capsule, .. } => {
            let mut step = out.step("Crushed");
            step.id(step_ids::PUSH);
            step.summary(Tone::Red, "no room, so it stays");
            step.draw(WALLS, Tone::Red, Strong, wire(capsule));
            step.draw(WALLS, Tone::Red, Strong, Shape::Label(capsule.b, "crushed".into()));
        }
        _ => {}
    }
}
