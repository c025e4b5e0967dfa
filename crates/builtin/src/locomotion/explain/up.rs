//! Turns the magboots' events into steps and shapes.

use glam::Vec3;
use quarterstep_mechanics::locomotion::magboots::{Event, Rejection, Vote};
use quarterstep_mechanics::math::angle_between;

use super::slide::{describe_hit, wire};
use crate::locomotion::layers::{MISSES, PROBE, REJECTED, SUM, VOTES, WALLS};
use crate::locomotion::step_ids;
use quarterstep_sdk::explain::Emphasis::{Faint, Normal, Strong, Trace};
use quarterstep_sdk::explain::{Explanation, Shape, StepBuilder, Tone};

/// How long the sum is drawn, in metres, if every normal agrees.
const SUM_LENGTH: f32 = 2.0;
/// With more triangles than this, each is no longer a step. Those that have no vote become one, ...
const MOST_PATCHES: usize = 24;
/// ... and so do those with less than this share of the weight.
const MINOR: f32 = 0.03;

/// Holds what drawing one vote needs to know of the whole tick.
#[derive(Default)]
pub(super) struct UpExplainer {
    center: Vec3,
    total_weight: f32,
    heaviest: f32,
    seen: usize,
    counted: usize,
    /// How many triangles the tick has.
    patches: usize,
    minor: Vec<Folded<Vote>>,
    rejected: Vec<Folded<Rejection>>,
}

/// A triangle that shares a step with others.
struct Folded<Outcome> {
    outcome: Outcome,
    area: f32,
    outlines: Vec<Vec<Vec3>>,
}

impl UpExplainer {
    pub fn new<'a>(events: impl Iterator<Item = &'a Event>) -> Self {
        let mut explainer = Self { heaviest: f32::MIN_POSITIVE, ..Self::default() };
        for event in events {
            explainer.patches += usize::from(matches!(event, Event::Patch { .. }));
            match event {
                Event::Probe { center, .. } => explainer.center = *center,
                Event::Averaged { weight, .. } => {
                    explainer.total_weight = weight.max(f32::MIN_POSITIVE)
                }
                Event::Cast { outcome: Ok(vote), .. } | Event::Patch { outcome: Ok(vote), .. } => {
                    explainer.heaviest = explainer.heaviest.max(vote.weight);
                }
                Event::Cast { .. }
                | Event::Patch { .. }
                | Event::FanBuried { .. }
                | Event::FloorVoted { .. }
                | Event::Turned { .. } => {}
                _ => {}
            }
        }
        explainer
    }

    pub fn explain(&mut self, event: &Event, out: &mut Explanation) {
        match *event {
            Event::Probe { center, range, .. } => {
                if let Some(mut stage) = out.stage() {
                    stage.point("probe", center).number("range", range, "m");
                    stage.draw(PROBE, Tone::Grey, Faint, Shape::Sphere(center, range));
                }
            }
            Event::Cast { .. } => self.cast(event, out),
            Event::Patch { .. } => self.patch(event, out),
            Event::FanBuried { origin, hit, .. } => {
                let mut step = out.step("Fan");
                step.summary(Tone::Red, "rejected: behind a surface").point("origin", origin);
                describe_hit(&mut step, hit);
                step.draw(REJECTED, Tone::Red, Normal, Shape::Line(self.center, origin));
                step.draw(REJECTED, Tone::Red, Normal, Shape::Point(origin));
            }
            Event::Averaged { sum, weight, estimate, .. } => {
                self.minor_patches(out);
                self.rejected_patches(out);
                if let Some(mut stage) = out.stage() {
                    stage.summary(Tone::Orange, format!("{} of {} count", self.counted, self.seen));
                }
                let mut step = out.step("Average");
                step.id(step_ids::AVERAGE);
                let (tone, verdict) = if estimate.held {
                    (Tone::Red, "too low: up is held")
                } else {
                    (Tone::Orange, "")
                };
                step.summary(
                    tone,
                    format!("confidence {:.2} {verdict}", estimate.confidence).trim_end(),
                );
                step.vector("sum", sum)
                    .number("total weight", weight, "")
                    .vector("estimate", estimate.up);
                step.draw(SUM, tone, Strong, Shape::Arrow(self.center, self.drawn(sum)));
                let label = if estimate.held { "no agreement: up is held" } else { "new up" };
                step.draw(
                    SUM,
                    tone,
                    Strong,
                    Shape::Label(self.center + self.drawn(sum), label.into()),
                );
            }
            Event::FloorVoted { feet, normal, share, .. } => {
                let mut step = out.step("Floor under the feet");
                step.summary(
                    Tone::Green,
                    format!("adds {:.0}%, since the rest disagree", 100.0 * share),
                );
                step.vector("normal", normal).number("share", share, "");

                // At the length of its share, the arrow would be lost in the figure.
                let arrow = normal * SUM_LENGTH;
                let label = format!("floor's normal, {:.0}%", 100.0 * share);
                step.draw(SUM, Tone::Green, Strong, Shape::Arrow(feet, arrow));
                step.draw(SUM, Tone::Green, Strong, Shape::Label(feet + arrow, label));
            }
            Event::Turned {
                capsule, from, target, to, rate_limited, blocked_by, steadied, ..
            } => {
                let turned = angle_between(from, to).to_degrees();
                let mut step = out.step("Turn towards it");
                if blocked_by.is_some() {
                    step.summary(Tone::Pink, format!("{turned:.2}°, head blocked"));
                } else if steadied {
                    step.summary(Tone::Yellow, format!("{turned:.2}°, kept from rocking back"));
                } else if rate_limited {
                    step.summary(Tone::Yellow, format!("{turned:.2}°, at the rate limit"));
                } else {
                    step.summary(Tone::White, format!("{turned:.2}°"));
                }
                step.vector("up before", from).vector("up after", to);
                step.number("still to turn", angle_between(to, target).to_degrees(), "deg");
                step.detail(SUM, Tone::Grey, wire(capsule));
                for (tone, up, label) in [(Tone::Grey, from, "before"), (Tone::White, to, "after")]
                {
                    step.detail(SUM, tone, Shape::Arrow(capsule.a, up * 1.7));
                    step.detail(SUM, tone, Shape::Label(capsule.a + up * 1.7, label.into()));
                }
                if let Some(contact) = blocked_by {
                    step.draw(
                        WALLS,
                        Tone::Pink,
                        Normal,
                        Shape::Arrow(contact.point, contact.normal * 0.3),
                    );
                }
            }
            _ => {}
        }
    }

    fn cast(&mut self, event: &Event, out: &mut Explanation) {
        let Event::Cast {
            origin,
            direction,
            length,
            radius,
            hit,
            nearness,
            alignment,
            outcome,
            ..
        } = *event
        else {
            return;
        };
        self.seen += 1;
        let mut step = out.step(format!("Cast {}", self.seen));
        let end = origin + direction * hit.map_or(length, |hit| hit.distance);
        let (layer, tone) = match outcome {
            Ok(vote) => (VOTES, self.vote(&mut step, vote, hit.map_or(end, |hit| hit.point))),
            Err(reason) => reject(&mut step, reason),
        };
        step.vector("direction", direction);
        if outcome == Err(Rejection::PointsInward) {
            step.draw(layer, tone, Trace, Shape::Line(origin, origin + direction * 0.04));
            return;
        }
        let emphasis = if hit.is_some() { Faint } else { Trace };
        step.draw(layer, tone, emphasis, Shape::Line(origin, end)).detail(
            layer,
            tone,
            Shape::Sphere(end, radius),
        );
        if let Some(hit) = hit {
            step.number("nearness", nearness, "").number("alignment", alignment, "");
            describe_hit(&mut step, hit);
            step.draw(layer, tone, Faint, Shape::Line(end, hit.point));
            step.draw(layer, tone, Normal, Shape::Point(hit.point));
        }
    }

    fn patch(&mut self, event: &Event, out: &mut Explanation) {
        let Event::Patch { surface, outlines, area, outcome, .. } = event else { return };
        self.seen += 1;
        if self.patches > MOST_PATCHES {
            let area = *area;
            match *outcome {
                Err(outcome) => {
                    return self.rejected.push(Folded {
                        outcome,
                        area,
                        outlines: outlines.clone(),
                    });
                }
                Ok(outcome) if outcome.weight < MINOR * self.total_weight => {
                    return self.minor.push(Folded { outcome, area, outlines: outlines.clone() });
                }
                Ok(_) => {}
            }
        }
        let label = match out.object_of(*surface) {
            Some(object) => format!("{object}, triangle {}", surface.triangle),
            None => format!("Triangle {}", surface.triangle),
        };
        let mut step = out.step(label);
        let (layer, tone, emphasis) = match *outcome {
            Ok(vote) => {
                (VOTES, self.vote(&mut step, vote, middle(outlines).unwrap_or(self.center)), Normal)
            }
            Err(reason) => (REJECTED, reject(&mut step, reason).1, Faint),
        };
        step.number("area that counts", *area, "m²");
        for outline in outlines {
            step.draw(layer, tone, emphasis, Shape::Polygon(outline.clone()));
        }
    }

    /// Each is in the colour of its own weight, and one arrow is their sum.
    fn minor_patches(&mut self, out: &mut Explanation) {
        let minor = std::mem::take(&mut self.minor);
        if minor.is_empty() {
            return;
        }
        self.counted += minor.len();
        let mut step = out.step("Small faces");
        let mut weight = 0.0;
        let mut sum = Vec3::ZERO;
        let mut moment = Vec3::ZERO;
        for Folded { outcome: vote, outlines, .. } in &minor {
            weight += vote.weight;
            sum += vote.normal * vote.weight;
            moment += middle(outlines).unwrap_or(self.center) * vote.weight;
            let tone = Tone::Scale(vote.weight / self.heaviest);
            for outline in outlines {
                step.draw(VOTES, tone, Faint, Shape::Polygon(outline.clone()));
            }
            self.draw_link(&mut step, *vote, tone);
        }
        let share = 100.0 * weight / self.total_weight;
        let tone = Tone::Scale((weight / self.heaviest).min(1.0));
        step.summary(tone, format!("{} faces, weight {share:.1}%", minor.len()));
        step.number("weight", weight, "").vector("sum of normals", sum);
        step.number("area that counts", minor.iter().map(|it| it.area).sum::<f32>(), "m²");
        if weight > 0.0 {
            let arrow = sum.normalize_or_zero() * (0.25 + 0.004 * share);
            step.draw(VOTES, tone, Normal, Shape::Arrow(moment / weight, arrow));
        }
    }

    fn rejected_patches(&mut self, out: &mut Explanation) {
        let rejected = std::mem::take(&mut self.rejected);
        for reason in [Rejection::Hidden, Rejection::EdgeOn, Rejection::OutOfRange] {
            let own: Vec<_> = rejected.iter().filter(|it| it.outcome == reason).collect();
            if own.is_empty() {
                continue;
            }
            let mut step = out.step("Other faces");
            let (layer, tone) = reject(&mut step, reason);
            step.number("faces", own.len() as f32, "");
            for outline in own.iter().flat_map(|it| &it.outlines) {
                step.draw(layer, tone, Faint, Shape::Polygon(outline.clone()));
            }
        }
    }

    /// A vote's part of the chain that adds up to the sum.
    fn draw_link(&self, step: &mut StepBuilder, vote: Vote, tone: Tone) {
        let tip = self.center + self.drawn(vote.sum);
        step.draw(SUM, tone, Strong, Shape::Line(tip - self.drawn(vote.normal * vote.weight), tip));
    }

    /// Draws a normal where it was found, and again as the next link of the sum.
    fn vote(&mut self, step: &mut StepBuilder, vote: Vote, found_at: Vec3) -> Tone {
        self.counted += 1;
        let (relative, share) =
            (vote.weight / self.heaviest, 100.0 * vote.weight / self.total_weight);
        let tone = Tone::Scale(relative);
        step.summary(tone, format!("weight {share:.1}%"));
        step.number("weight", vote.weight, "")
            .vector("normal", vote.normal)
            .vector("sum so far", vote.sum);
        step.draw(
            VOTES,
            tone,
            Normal,
            Shape::Arrow(found_at, vote.normal * (0.1 + 0.3 * relative + 0.004 * share)),
        );

        self.draw_link(step, vote, tone);
        let tip = self.center + self.drawn(vote.sum);
        step.detail(SUM, Tone::Orange, Shape::Arrow(self.center, self.drawn(vote.sum)));
        step.detail(SUM, Tone::Orange, Shape::Label(tip, "sum so far".into()));
        tone
    }

    fn drawn(&self, sum: Vec3) -> Vec3 {
        sum / self.total_weight * SUM_LENGTH
    }
}

fn reject(step: &mut StepBuilder, reason: Rejection) -> (&'static str, Tone) {
    let (layer, summary, why) = match reason {
        Rejection::Missed => (MISSES, "missed", "It met nothing within its length."),
        Rejection::PointsInward => (
            MISSES,
            "filtered: points inward",
            "It points back through the shell, where another fan covers it, so it was not cast.",
        ),
        Rejection::OutOfRange => {
            (REJECTED, "rejected: out of reach", "It lies outside the boots' reach.")
        }
        Rejection::EdgeOn => {
            (REJECTED, "rejected: edge-on", "The surface does not face the probe.")
        }
        Rejection::Hidden => {
            (REJECTED, "rejected: hidden", "Other triangles stand between it and the feet.")
        }
        _ => (REJECTED, "rejected", ""),
    };
    let tone = if layer == MISSES { Tone::Grey } else { Tone::Red };
    step.summary(tone, summary).text("why", why);
    (layer, tone)
}

/// The centre of area of the largest outline.
fn middle(outlines: &[Vec<Vec3>]) -> Option<Vec3> {
    let area_and_moment = |outline: &Vec<Vec3>| {
        let fan = outline.windows(2).map(|edge| (edge[0] - outline[0], edge[1] - outline[0]));
        let (area, moment) = fan.fold((0.0, Vec3::ZERO), |(area, moment), (a, b)| {
            (area + a.cross(b).length(), moment + (a + b) / 3.0 * a.cross(b).length())
        });
        (area, outline[0] + moment / f32::max(area, 1e-12))
    };
    outlines
        .iter()
        .map(area_and_moment)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, middle)| middle)
}
