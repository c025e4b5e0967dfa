//! The rotation sweep, and the dense reference beside it.

use quarterstep_mechanics::rotation_sweep::{Event, Reference, Swept};

use super::slide::{describe_hit, wire};
use crate::locomotion::layers::{MISSED, REFERENCE, SWEEP, WALLS};
use crate::locomotion::step_ids;
use quarterstep_sdk::explain::Emphasis::{Faint, Normal, Strong, Trace};
use quarterstep_sdk::explain::{Explanation, Shape, Tone};

/// The reference tests far more poses than could be told apart, so one is drawn for each of these.
const DEGREES_PER_DRAWN_POSE: f32 = 6.0;
const FEW_SPHERES: u32 = 7;

pub(super) struct SweepExplainer {
    reference: Option<Reference>,
    steps: u32,
    spheres: u32,
    substep: u32,
    sphere: u32,
}

impl SweepExplainer {
    pub fn new(reference: Option<Reference>) -> Self {
        Self { reference, steps: 0, spheres: 0, substep: 0, sphere: 0 }
    }

    pub fn explain(&mut self, event: &Event, out: &mut Explanation) {
        match *event {
            Event::Planned { turn, steps, spheres, gap_error, arc_error, .. } => {
                (self.steps, self.spheres, self.substep) = (steps, spheres, 0);
                let mut stage = out.open("Rotation sweep");
                stage.id(step_ids::ROTATION_SWEEP);
                stage
                    .number("wanted", turn.angle.to_degrees(), "deg")
                    .vector("axis", turn.axis)
                    .point("pivot", turn.pivot);
                stage.number("steps", steps as f32, "").number("spheres", spheres as f32, "");
                stage.number("gap error", gap_error * 1e3, "mm").number(
                    "arc error",
                    arc_error * 1e3,
                    "mm",
                );
                stage.detail(SWEEP, Tone::Grey, wire(turn.capsule));
            }
            Event::Step { to, .. } => {
                self.close_substep(out);
                (self.substep, self.sphere) = (self.substep + 1, 0);
                out.open(format!("Substep {}", self.substep)).detail(SWEEP, Tone::White, wire(to));
            }
            Event::Cast { from, to, radius, hit, .. } => {
                self.sphere += 1;
                let (tone, reached) =
                    hit.map_or((Tone::Yellow, to), |(_, free)| (Tone::Pink, from.lerp(to, free)));
                let mut step = out.step(format!("Sphere {}", self.sphere));
                step.summary(
                    tone,
                    hit.map_or("clear".into(), |(_, free)| format!("hit at {:.0}%", 100.0 * free)),
                );
                step.point("from", from).point("to", to);
                // Every sphere of every step would hide the body, so earlier steps keep only their ends.
                let is_end = self.sphere == 1 || self.sphere == self.spheres;
                let sphere = Shape::Sphere(reached, radius);
                match (hit.is_some(), self.substep == self.steps, is_end) {
                    (true, ..) => step.draw(SWEEP, tone, Strong, sphere),
                    (_, true, _) => step.draw(
                        SWEEP,
                        tone,
                        if self.spheres <= FEW_SPHERES { Normal } else { Faint },
                        sphere,
                    ),
                    (.., true) => step.draw(SWEEP, tone, Faint, sphere),
                    _ => step.detail(SWEEP, tone, sphere),
                };
                step.draw(SWEEP, tone, Strong, Shape::Point(reached));
                step.draw(SWEEP, tone, Strong, Shape::Line(from, reached)).detail(
                    SWEEP,
                    tone,
                    Shape::Arrow(from, to - from),
                );
                if let Some((hit, _)) = hit {
                    describe_hit(&mut step, hit);
                    step.draw(WALLS, Tone::Pink, Strong, Shape::Point(hit.point));
                }
            }
            Event::Finished(swept) => {
                self.close_substep(out);
                if let Some(mut stage) = out.stage() {
                    let (angle, Swept { steps, spheres, .. }) = (swept.angle.to_degrees(), swept);
                    match swept.hit {
                        _ if steps == 0 => stage.summary(Tone::Grey, "off"),
                        Some(_) => stage.summary(Tone::Pink, format!("stopped after {angle:.1}°")),
                        None => stage.summary(
                            Tone::Yellow,
                            format!("{angle:.1}° in {steps} × {spheres} casts"),
                        ),
                    };
                }
                self.reference
                    .into_iter()
                    .for_each(|reference| explain_reference(swept, reference, out));
                out.close();
            }
            _ => {}
        }
    }

    fn close_substep(&self, out: &mut Explanation) {
        if self.substep > 0 {
            out.close();
        }
    }
}

fn explain_reference(swept: Swept, reference: Reference, out: &mut Explanation) {
    let mut step = out.step("Dense reference");
    step.id(step_ids::DENSE_REFERENCE);
    step.summary(Tone::Blue, "the true capsule stays clear").number(
        "poses tested",
        reference.poses as f32,
        "",
    );
    let drawn = (swept.angle.to_degrees() / DEGREES_PER_DRAWN_POSE).ceil().max(1.0);
    for pose in 0..=drawn as u8 {
        let emphasis = if f32::from(pose) == drawn { Strong } else { Trace };
        step.draw(
            REFERENCE,
            Tone::Blue,
            emphasis,
            wire(swept.wanted.capsule_at(swept.angle * f32::from(pose) / drawn)),
        );
    }
    if let (Some(angle), Some(contact)) = (reference.first_overlap, reference.deepest) {
        let words = format!("missed contact, {:.0} mm deep", -contact.gap * 1e3);
        step.summary(Tone::Red, &words)
            .number("first at", angle.to_degrees(), "deg")
            .point("point", contact.point);
        step.draw(MISSED, Tone::Red, Strong, Shape::Point(contact.point));
        step.draw(
            MISSED,
            Tone::Red,
            Strong,
            Shape::Line(contact.point, contact.point + contact.normal * contact.gap),
        );
        step.draw(MISSED, Tone::Red, Strong, Shape::Label(contact.point, words));
    }
}
