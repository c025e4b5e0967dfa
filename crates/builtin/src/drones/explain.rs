//! One drone's tick: its tree, then its maps stage by stage, then its move.

use std::collections::BTreeMap;

use glam::Vec3;
use quarterstep_mechanics::behaviour;
use quarterstep_mechanics::collision::World;
use quarterstep_mechanics::drones::{
    Drone, Event, Manoeuvre, Maps, Orders, Params, Slot, Source, Surroundings,
};
use quarterstep_mechanics::math::angle_between;

use super::channels::drone_name;
use super::layers::{GOAL, HEADING, MASKED, OPEN};
use super::nodes::ACTIONS;
use super::unwrapped::{Sphere, Stage};
use super::{Layout, tree_view};
use quarterstep_sdk::explain::Emphasis::{Faint, Normal, Strong};
use quarterstep_sdk::explain::{Explanation, Shape, Tone};

// The ids of the steps that a finding can open on.
pub(super) const PROGRESS: &str = "progress";
pub(super) const INTERPOLATE: &str = "interpolate";
pub(super) const MOVE: &str = "move";

/// The length of a spike whose value is 1, in radii of the body.
const SPIKE: f32 = 4.5;

pub(super) struct Focus<'a> {
    /// After its tick.
    pub drone: &'a Drone,
    pub params: &'a Params,
    pub layout: &'a Layout,
    pub around: &'a Surroundings<'a, World<'a>>,
}

fn source_name(source: Option<Source>) -> String {
    match source {
        None => "nothing".into(),
        Some(Source::Level) => "the level".into(),
        Some(Source::Drone(index)) => drone_name(index),
        Some(Source::Ship) => "the ship".into(),
        Some(Source::Neighbours) => "the blur".into(),
        Some(_) => "an earlier tick".into(),
    }
}

fn manoeuvre_words(manoeuvre: Option<Manoeuvre>) -> String {
    match manoeuvre {
        Some(Manoeuvre::Settling) => "coming to rest at the goal".into(),
        Some(Manoeuvre::Threading) => "straight down a narrow way".into(),
        Some(Manoeuvre::Passing(index)) => format!("squeezing past {}", drone_name(index)),
        _ => String::new(),
    }
}

impl Focus<'_> {
    pub fn explain(&self, events: &[Event], out: &mut Explanation) {
        let mut goal = None;
        for event in events {
            match event {
                Event::Ordered(orders) => {
                    goal = orders.goal.map(|goal| goal.point);
                    self.tree(events, orders, out);
                }
                Event::Steered(maps) => self.steering(maps, goal, out),
                &Event::Moved { wanted, velocity, stopped_by, .. } => {
                    let (tone, summary) = match stopped_by {
                        None => (Tone::White, format!("{:.2} m/s", velocity.length())),
                        source => {
                            (Tone::Orange, format!("safety stop for {}", source_name(source)))
                        }
                    };
                    out.step("Move")
                        .id(MOVE)
                        .summary(tone, summary)
                        .vector("wanted", wanted)
                        .vector("velocity", velocity);
                }
                // These are told with the orders.
                Event::Tree(_) => {}
                _ => {}
            }
        }
        let watch = self.drone.watch;
        let mut step = out.step("Progress");
        step.id(PROGRESS);
        if self.drone.stuck_on.is_some() {
            step.summary(Tone::Red, "stuck: reported to the tree");
        } else {
            let (waited, patience) = (watch.waited, self.params.stuck.patience);
            let words = format!("no progress for {waited:.1} of {patience:.1} s");
            step.summary(Tone::Grey, format!("{:.2} m gained in {waited:.2} s", watch.gained));
            if waited > 0.3 * patience {
                let above = self.drone.position + Vec3::Y * SPIKE * self.params.body.radius;
                step.draw(GOAL, Tone::Orange, Normal, Shape::Label(above, words));
            }
        }
    }

    fn tree(&self, events: &[Event], orders: &Orders, out: &mut Explanation) {
        let from = self.drone.position;
        let mut stage = out.step("Behaviour tree");
        stage.summary(Tone::Yellow, ACTIONS[self.layout.action(self.drone)].replace('_', " "));
        if let Some(goal) = orders.goal {
            stage.point("goal", goal.point).draw(
                GOAL,
                Tone::Blue,
                Normal,
                Shape::Line(from, goal.point),
            );
            stage.draw(GOAL, Tone::Blue, Strong, Shape::Point(goal.point));
            if goal.must_arrive && self.drone.detour.is_empty() {
                stage.draw(GOAL, Tone::Blue, Normal, Shape::Label(goal.point, "goal".into()));
            }
        }
        orders.facing.map(|facing| stage.vector("facing", facing));
        // The leaves are values and not steps, so that the steps after them keep their places.
        let mut outcomes = BTreeMap::<_, String>::new();
        for event in events {
            let Event::Tree(event) = event else { continue };
            let (outcome, node) = match *event {
                behaviour::Event::Started(node) => ("started", node),
                behaviour::Event::Ticked(node, how) => (tree_view::status(how).1, node),
                _ => continue,
            };
            let title = &self.layout.titles[node];
            outcomes
                .entry(outcome)
                .and_modify(|all| *all = format!("{all}, {title}"))
                .or_insert(title.clone());
        }
        outcomes.into_iter().for_each(|(outcome, nodes)| _ = stage.text(outcome, nodes));
    }

    fn spike(&self, maps: &Maps, direction: Vec3, value: f32) -> Shape {
        let radius = self.params.body.radius;
        let root = maps.center + direction * radius;
        Shape::Line(root, root + direction * value * SPIKE * radius)
    }

    fn steering(&self, maps: &Maps, goal: Option<Vec3>, out: &mut Explanation) {
        let directions = self.around.slots.directions();
        let to_goal = goal.and_then(|goal| (goal - maps.center).try_normalize());
        let (tone, summary) = match (maps.best, to_goal) {
            _ if maps.manoeuvre.is_some() => (Tone::Blue, manoeuvre_words(maps.manoeuvre)),
            (None, _) => (Tone::Red, "every direction is masked: braking".to_owned()),
            (_, None) => (Tone::Grey, "no goal".to_owned()),
            (_, Some(goal)) => (
                Tone::Green,
                format!("{:.0}° off the goal", angle_between(goal, maps.heading).to_degrees()),
            ),
        };
        out.open("Context steering").summary(tone, summary);

        let count = |test: fn(&Slot) -> bool| maps.slots.iter().filter(|slot| test(slot)).count();
        let mut stage = |label, tone, summary: String, value: fn(&Slot) -> Option<f32>| {
            let mut step = out.step(label);
            step.summary(tone, summary);
            for (slot, &direction) in maps.slots.iter().zip(directions) {
                if let Some(value) = value(slot).filter(|&value| value > 0.0) {
                    step.detail(OPEN, Tone::Scale(value), self.spike(maps, direction, value));
                }
            }
            (step.index(), value)
        };
        let page = |tab, meaning, (step, value)| Stage { tab, meaning, step, value };
        let (level, traffic) = (count(|it| it.level > 0.0), count(|it| it.traffic > 0.0));
        let (raised, held) =
            (count(|it| it.blurred > it.merged), count(|it| it.danger > it.blurred));
        let masked =
            format!("{} over {:.2} are out", count(|it| it.score.is_none()), maps.threshold);
        let stages = [
            page(
                "interest",
                "interest",
                stage("Interest", Tone::Green, "most towards the goal".into(), |it| {
                    Some(it.interest)
                }),
            ),
            page(
                "level",
                "danger",
                stage("Danger from the level", Tone::Red, format!("in {level} directions"), |it| {
                    Some(it.level)
                }),
            ),
            page(
                "traffic",
                "danger",
                stage("Danger from traffic", Tone::Red, format!("in {traffic} directions"), |it| {
                    Some(it.traffic)
                }),
            ),
            page(
                "merge",
                "danger",
                stage("Merge", Tone::Red, "the greater of the two".into(), |it| Some(it.merged)),
            ),
            page(
                "blur",
                "danger",
                stage("Blur", Tone::Red, format!("raised {raised}"), |it| Some(it.blurred)),
            ),
            page(
                "hold",
                "danger",
                stage("Hysteresis", Tone::Red, format!("{held} keep an older danger"), |it| {
                    Some(it.danger)
                }),
            ),
            page("mask", "score", stage("Mask", Tone::Green, masked, |it| it.score)),
        ];

        let mut stage = out.open("Directions");
        let first_step = stage.summary(Tone::Grey, "why each won or lost").index() + 1;
        // These stay while one direction is selected, when those after it are not drawn yet.
        for (slot, &direction) in maps.slots.iter().zip(directions) {
            let (layer, tone) = slot.score.map_or((MASKED, Tone::Red), |_| (OPEN, Tone::Green));
            stage.draw(
                layer,
                tone,
                Faint,
                self.spike(maps, direction, slot.score.unwrap_or(slot.danger)),
            );
        }
        (0..maps.slots.len()).for_each(|index| self.direction(maps, index, out));
        out.close();
        self.heading(maps, out);
        out.close();
        let reach = self.params.steering.look_ahead;
        out.diagrams.push(Sphere { maps, directions, to_goal, reach, first_step }.diagram(&stages));
    }

    fn direction(&self, maps: &Maps, index: usize, out: &mut Explanation) {
        let (slot, direction) = (maps.slots[index], self.around.slots.directions()[index]);
        let (best, writer) = (maps.slots[maps.best.unwrap_or(index)], source_name(slot.source));
        let (tone, why) = match slot.score {
            None => (Tone::Red, format!("masked: danger {:.2} from {writer}", slot.danger)),
            Some(score) if maps.best == Some(index) => {
                (Tone::Yellow, format!("won with {score:.2}"))
            }
            Some(_) if slot.keenness >= best.keenness => {
                (Tone::Green, format!("lost to its danger of {:.2} from {writer}", slot.danger))
            }
            Some(_) if slot.interest >= best.interest => {
                (Tone::Green, "lost by being further from the last heading".into())
            }
            Some(_) => (Tone::Green, "lost by being further from the goal".into()),
        };
        let layer = if slot.score.is_some() { OPEN } else { MASKED };
        let spike = self.spike(maps, direction, slot.score.unwrap_or(slot.danger));
        let mut step = out.step(format!("Direction {index}"));
        step.summary(tone, why)
            .text("danger written by", writer.clone())
            .number("danger", slot.danger, "")
            .number("masked above", maps.threshold, "")
            .number("interest", slot.interest, "")
            .number("nearness to the last heading", slot.continuity, "")
            .number("blend of the two", slot.keenness, "");
        slot.score.map(|score| step.number("score", score, ""));
        best.score.map(|score| step.number("best score", score, ""));
        if let Shape::Line(_, tip) = spike {
            step.draw(layer, tone, Normal, Shape::Point(tip));
        }
        step.draw(layer, tone, Normal, spike);
        let culprit = match slot.source {
            Some(Source::Level) => slot.wall,
            Some(Source::Drone(other)) => {
                self.around.drones.and_then(|it| it.balls().get(other)).map(|it| it.position)
            }
            Some(Source::Ship) => self.around.ship.map(|ship| ship.position),
            _ => None,
        };
        if let Some(at) = culprit {
            step.detail(MASKED, Tone::Red, Shape::Line(maps.center, at)).detail(
                MASKED,
                Tone::Red,
                Shape::Label(at, writer),
            );
        }
    }

    fn heading(&self, maps: &Maps, out: &mut Explanation) {
        let slot = maps.best.map_or(Vec3::ZERO, |best| self.around.slots.directions()[best]);
        let (radius, steering) = (self.params.body.radius, &self.params.steering);
        let arrow = |direction: Vec3| Shape::Arrow(maps.center, direction * (SPIKE + 2.5) * radius);
        let turn = angle_between(slot, maps.interpolated).to_degrees();
        out.step("Interpolate")
            .id(INTERPOLATE)
            .summary(Tone::Yellow, format!("{turn:.1}° from the winning slot"))
            .detail(HEADING, Tone::White, arrow(slot))
            .detail(HEADING, Tone::Yellow, arrow(maps.interpolated));
        let (tone, summary) = match (steering.safety_cast, maps.fell_back) {
            (false, _) => (Tone::Grey, "off"),
            (_, true) => (Tone::Orange, "too dangerous: back to the slot"),
            _ => (Tone::Green, "passed"),
        };
        let end = maps.center + maps.interpolated * steering.look_ahead;
        let mut step = out.step("Safety cast");
        step.summary(tone, summary).detail(
            HEADING,
            tone,
            Shape::Capsule(maps.center, end, radius + steering.margin),
        );
        maps.blocker.map(|point| step.detail(HEADING, Tone::Red, Shape::Point(point)));

        // The heading is drawn by the step that had the last word on it.
        if maps.manoeuvre.is_some() {
            step = out.step("Close quarters");
            step.summary(Tone::Blue, manoeuvre_words(maps.manoeuvre));
        }
        let emphasis = if maps.speed > 0.0 { Strong } else { Faint };
        step.number("speed", maps.speed, "m/s").draw(
            HEADING,
            Tone::Yellow,
            emphasis,
            arrow(maps.heading),
        );
    }
}
