//! Turning to move, the animation's feedback, and the torch.

use glam::Vec3;
use quarterstep_mechanics::locomotion::{Event, State};

use crate::locomotion::channels::start_name;
use crate::locomotion::layers::{GAIT, TORCH};
use crate::locomotion::step_ids;
use quarterstep_sdk::explain::Emphasis::{Faint, Normal, Strong};
use quarterstep_sdk::explain::{Explanation, Shape, Tone};

/// How far along the aim the torch's tip is.
const TORCH_LENGTH: f32 = 0.6;

#[expect(
    clippy::wildcard_enum_match_arm,
    reason = "the caller lists every event, and hands on only these"
)]
pub(super) fn explain(event: &Event, state: &State, out: &mut Explanation) {
    let overhead = state.feet + state.up() * 2.0;
    match *event {
        Event::Faced { feet, wanted, forward, start, lean, .. } => {
            let words = match start {
                Some(start) => format!("start {}", start_name(start.direction)),
                None => format!("lean {:.0}°", lean.abs()),
            };
            let mut step = out.step("Face the travel");
            step.id(step_ids::FACE_TRAVEL);
            step.summary(Tone::Orange, &words)
                .vector("stick", wanted)
                .vector("facing", forward)
                .number("lean", lean, "deg");
            for (tone, direction, label) in
                [(Tone::Yellow, wanted * 1.5, "stick"), (Tone::Orange, forward * 1.1, "facing")]
            {
                step.draw(GAIT, tone, Strong, Shape::Arrow(feet, direction));
                step.draw(GAIT, tone, Normal, Shape::Label(feet + direction, label.into()));
            }
            step.draw(GAIT, Tone::Orange, Normal, Shape::Label(overhead, words));
        }
        Event::FedBack { wanted, moved, rate, stick, .. } => {
            let (tone, words) = if rate == 0.0 {
                (Tone::Red, "rate 0: stuck".into())
            } else {
                (Tone::Orange, format!("rate {rate:.2}"))
            };
            let mut step = out.step("Wall feedback");
            step.id(step_ids::WALL_FEEDBACK);
            step.summary(tone, &words)
                .number("root motion", wanted * 1e3, "mm")
                .number("moved", moved * 1e3, "mm")
                .number("new rate", rate, "");
            step.draw(GAIT, Tone::Yellow, Normal, Shape::Arrow(state.feet, stick * 1.2));
            step.draw(
                GAIT,
                Tone::Yellow,
                Normal,
                Shape::Label(state.feet + stick * 1.2, "stick".into()),
            );
            if rate < 1.0 {
                step.draw(
                    GAIT,
                    tone,
                    Strong,
                    Shape::Line(state.feet, state.feet + stick * 1.2 * rate),
                );
                step.draw(GAIT, tone, Normal, Shape::Label(overhead, format!("animation {words}")));
            }
        }
        Event::TorchRay { from, to, hit, .. } => {
            let mut step = out.step("Aim the torch");
            let tip = from + (to - from).clamp_length_max(TORCH_LENGTH);
            step.draw(TORCH, Tone::Blue, Faint, Shape::Line(tip, to));
            match hit {
                Some(hit) => {
                    step.summary(Tone::Yellow, format!("burning at {:.2} m", hit.distance))
                        .point("point", hit.point);
                    step.draw(TORCH, Tone::Blue, Normal, Shape::Plume(tip, to - tip, 0.04));
                    step.draw(TORCH, Tone::Yellow, Strong, Shape::Point(to)).draw(
                        TORCH,
                        Tone::Yellow,
                        Normal,
                        super::slide::disc(to, hit.normal, 0.12),
                    )
                }
                None => step
                    .summary(Tone::Grey, "nothing in reach")
                    .vector("aim", (to - from).normalize_or(Vec3::ZERO)),
            };
        }
        _ => {}
    }
}
