//! One solve as steps: the seed, each iteration, and each joint's turn.

use glam::Vec3;
use quarterstep_mechanics::ik::{Bone, Chain, Event, Limit, Outcome, Turn};
use quarterstep_mechanics::math::project_on_plane;
use quarterstep_mechanics::skeleton::Transform;

use super::convergence::Trace;
use super::{CHAINS, LIMITS, length, limits, sector};
use crate::{circle, counted};
use quarterstep_sdk::Layer;
use quarterstep_sdk::character::Figure;
use quarterstep_sdk::explain::Emphasis::{Normal, Strong};
use quarterstep_sdk::explain::{Explanation, Shape, StepBuilder, Tone};

/// Beyond this many turns, only the iterations get steps.
const MOST_TURNS: usize = 600;

pub(crate) struct Solve<'a> {
    pub figure: Figure<'a>,
    pub name: &'a str,
    pub chain: &'a Chain,
    /// The pose that it began from.
    pub pose: &'a [Transform],
}

fn sticks(bones: &[Bone]) -> impl Iterator<Item = Shape> {
    let lines = bones.windows(2).map(|pair| Shape::Line(pair[0].pivot, pair[1].pivot));
    lines.chain(bones.iter().map(|bone| Shape::Point(bone.pivot)))
}

impl Solve<'_> {
    pub fn explain(&self, events: &[Event], out: &mut Explanation) -> Trace {
        let mut trace = Trace { name: self.name.to_owned(), points: Vec::new() };
        let (whole, mut is_iterating, mut latest) =
            (out.open(self.name).id(self.name).index(), false, &[][..]);
        for event in events {
            if matches!(event, Event::Turned { .. }) && !std::mem::replace(&mut is_iterating, true)
            {
                out.open("Iteration");
            }
            let (mut step, bones, residual) = match event {
                Event::Began { bones, target, .. } => {
                    let mut step = out.step("Start");
                    let residual = bones.last().map_or(0.0, |tip| tip.pivot.distance(*target));
                    step.summary(Tone::Grey, format!("{} to go", length(residual)))
                        .point("target", *target);
                    step.draw(CHAINS.name, Tone::Yellow, Strong, Shape::Sphere(*target, 0.03));
                    (step, bones, residual)
                }
                Event::Seeded { knee, bones, residual, .. } => {
                    let mut step = out.step("Seed");
                    let words = format!(
                        "{} by the law of cosines: {}",
                        self.joint(*knee),
                        length(*residual)
                    );
                    step.summary(Tone::Blue, words);
                    (step, bones, *residual)
                }
                Event::Restarted { attempt, bones, residual, .. } => {
                    let mut step = out.step(format!("Restart {attempt}"));
                    step.summary(Tone::Pink, "from another allowed pose");
                    (step, bones, *residual)
                }
                Event::Turned { link, turn, bones, residual, .. } => {
                    latest = bones;
                    if trace.points.len() >= MOST_TURNS {
                        continue;
                    }
                    (self.turn(*link, turn, &bones[*link], out), bones, *residual)
                }
                Event::Swivelled { knee, bones, pole, wanted, made, .. } => {
                    let mut step = swivelled(bones[*knee].pivot, *pole, [*wanted, *made], out);
                    self.show(&mut step, bones);
                    continue;
                }
                Event::Iterated { iteration, residual, .. } => {
                    if let Some(mut stage) =
                        out.stage().filter(|_| std::mem::take(&mut is_iterating))
                    {
                        self.show(
                            stage.summary(
                                Tone::Grey,
                                format!("{iteration}: {} left", length(*residual)),
                            ),
                            latest,
                        );
                        out.close();
                    }
                    continue;
                }
                Event::Planted { at, sole, plant, tilt, .. } => {
                    planted(*at, *sole, plant.normal, *tilt, out);
                    continue;
                }
                Event::Finished { bones, outcome, .. } => {
                    let (tone, words) = self.finished(bones, outcome, out);
                    out.amend(whole).summary(tone, words);
                    continue;
                }
                _ => continue,
            };
            self.show(step.number("residual", residual * 1e3, "mm"), bones);
            trace.points.push((step.index(), residual));
        }
        out.close();
        trace
    }

    fn joint(&self, link: usize) -> &str {
        self.figure.rig.name(self.chain.links()[link].0)
    }

    /// While the step is selected, the figure stands as it did then.
    fn show(&self, step: &mut StepBuilder, bones: &[Bone]) {
        let mut pose = self.pose.to_vec();
        self.chain.write(bones, self.figure.rig.skeleton(), &mut pose);
        step.stand_in(Layer::FIGURE.name, self.figure.shapes(&pose));
        sticks(bones).for_each(|shape| _ = step.detail(CHAINS.name, Tone::Green, shape));
    }

    fn turn<'a>(
        &self,
        link: usize,
        turn: &Turn,
        after: &Bone,
        out: &'a mut Explanation,
    ) -> StepBuilder<'a> {
        let [wanted, made] = [turn.wanted, turn.made].map(|it| it.length().to_degrees());
        let is_cut = (turn.wanted - turn.made).length() > 1e-3;
        let (tone, words) = match (is_cut, limits::is_against(after)) {
            (true, true) => (Tone::Orange, format!("wanted {wanted:.1}°, limited to {made:.1}°")),
            (true, false) => (Tone::Yellow, format!("wanted {wanted:.1}°, made {made:.1}°")),
            _ => (Tone::Green, format!("turned {made:.1}°")),
        };
        let kind = match turn.bone.limit {
            Limit::Hinge { .. } => "hinge",
            Limit::Socket { .. } => "socket",
            Limit::Free => "free",
            _ => "unknown",
        };
        let (mut step, pivot) = (out.step(self.joint(link)), turn.bone.pivot);
        step.summary(tone, words)
            .text("limit", kind)
            .number("wanted", wanted, "deg")
            .number("made", made, "deg");
        for (emphasis, shape) in limits::shapes(after) {
            if emphasis == Normal && !matches!(shape, Shape::Tile(_)) {
                step.detail(LIMITS.name, Tone::Blue, shape);
            }
        }
        for (tone, share, by) in [(Tone::Orange, 0.85, turn.wanted), (Tone::Green, 0.65, turn.made)]
        {
            let radius = project_on_plane(turn.to_tip, by.normalize_or_zero()) * share;
            step.detail(CHAINS.name, tone, sector(pivot, radius, by));
        }
        for (tone, name, vector) in [
            (Tone::White, "to the tip", turn.to_tip),
            (Tone::Yellow, "to the target", turn.to_target),
        ] {
            step.vector(name, vector).detail(CHAINS.name, tone, Shape::Arrow(pivot, vector));
            step.detail(CHAINS.name, tone, Shape::Label(pivot + vector, name.into()));
        }
        step
    }

    fn finished(&self, bones: &[Bone], outcome: &Outcome, out: &mut Explanation) -> (Tone, String) {
        let Outcome { tip, target, residual, reached, iterations, .. } = *outcome;
        let (tone, words) = match reached {
            true => {
                (Tone::Green, format!("reached in {}", counted(iterations as usize, "iteration")))
            }
            false => (Tone::Red, format!("not reached: {} short", length(residual))),
        };
        let mut step = out.step("Result");
        step.summary(tone, &words).number("residual", residual * 1e3, "mm").point("tip", tip);
        sticks(bones).for_each(|shape| _ = step.draw(CHAINS.name, Tone::Green, Strong, shape));
        if !reached {
            let label = format!("{}: {} short", self.name, length(residual));
            step.draw(CHAINS.name, tone, Strong, Shape::Line(tip, target));
            step.draw(CHAINS.name, tone, Strong, Shape::Label(target, label));
        }
        for bone in bones {
            let tone = if limits::is_against(bone) { Tone::Orange } else { Tone::Blue };
            limits::shapes(bone)
                .into_iter()
                .for_each(|(it, shape)| _ = step.draw(LIMITS.name, tone, it, shape));
        }
        (tone, words)
    }
}

fn swivelled(
    knee: Vec3,
    pole: Option<Vec3>,
    radians: [f32; 2],
    out: &mut Explanation,
) -> StepBuilder<'_> {
    let [wanted, made] = radians.map(f32::to_degrees);
    let Some(pole) = pole else {
        let mut step = out.step("Keep the bend");
        step.summary(Tone::Orange, format!("swivelled {:.1}° back towards the last", made.abs()));
        return step;
    };
    let mut step = out.step("Pole");
    if (wanted - made).abs() < 0.1 {
        step.summary(Tone::Green, format!("swivelled {:.1}°", made.abs()));
    } else {
        step.summary(Tone::Orange, format!("wanted {wanted:.1}°, made {made:.1}°"));
    }
    step.point("pole", pole);
    step.draw(CHAINS.name, Tone::Pink, Normal, Shape::Line(knee, pole));
    step.draw(CHAINS.name, Tone::Pink, Normal, Shape::Label(pole, "pole".into()));
    step
}

fn planted(at: Vec3, sole: Vec3, normal: Vec3, tilt: f32, out: &mut Explanation) {
    let (tone, words) = match tilt {
        ..1.0 => (Tone::Green, "it lies as asked".to_owned()),
        _ => (Tone::Orange, format!("its limit leaves it {tilt:.1}° off")),
    };
    let (mut step, (x, y)) = (out.step("Plant"), normal.any_orthonormal_pair());
    step.summary(tone, words).vector("sole", sole).vector("normal", normal);
    step.detail(CHAINS.name, Tone::White, Shape::Arrow(at, sole * 0.25));
    step.detail(CHAINS.name, Tone::Blue, Shape::Arrow(at, normal * 0.25));
    circle(at, x * 0.12, y * 0.12).for_each(|line| _ = step.detail(CHAINS.name, Tone::Blue, line));
}
