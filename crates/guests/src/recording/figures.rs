//! What stands for each actor of a frame, and which of them the camera follows.

use std::collections::HashMap;

use glam::{Quat, Vec3};
use quarterstep_mechanics::math::facing;
use quarterstep_sdk::Layer;
use quarterstep_sdk::explain::{Actor, Emphasis, Explanation, Shape, Subject, Tone};

use super::index::Index;
use super::names::Text;
use super::player::Space;

pub const NAMES: Layer = Layer::shown(
    "names",
    "Names",
    Tone::Grey,
    "The names of the actors, and of the places that they record besides their own.",
);

/// Of the ball that stands for an actor that draws no figure, in metres.
const BALL_RADIUS: f32 = 0.22;
/// With more actors or places than this, their names would hide them.
const MOST_NAMES: usize = 12;
/// Further from the origin than this many metres, nothing can be drawn.
const FURTHEST: f32 = 1e7;

#[derive(Default)]
pub struct Figure {
    pub position: Option<Vec3>,
    pub rotation: Option<Quat>,
    /// The least and the greatest corner of a box round the solids that the game drew for it.
    bounds: Option<[Vec3; 2]>,
}

#[derive(Default)]
pub struct Figures {
    /// In the order that the frame has them.
    all: Vec<(Text, Figure)>,
    by_actor: HashMap<Text, usize>,
    /// The places that are no actor's own.
    pub landmarks: Vec<(Text, Vec3)>,
}

fn is_drawable(place: Vec3) -> bool {
    place.abs().cmple(Vec3::splat(FURTHEST)).all()
}

impl Figure {
    pub fn include(&mut self, solid: &Shape) {
        match solid {
            Shape::Limb(a, b, radius) => {
                [a, b].into_iter().for_each(|end| self.grow(*end, *radius))
            }
            Shape::Block(center, rotation, half) => {
                let reach = glam::Mat3::from_quat(*rotation).abs() * *half;
                self.grow(*center - reach, 0.0);
                self.grow(*center + reach, 0.0);
            }
            Shape::Mesh(triangles) => triangles.iter().flatten().for_each(|it| self.grow(*it, 0.0)),
            _ => {}
        }
    }

    fn grow(&mut self, center: Vec3, radius: f32) {
        let [least, greatest] = self.bounds.unwrap_or([center; 2]);
        if is_drawable(center) {
            self.bounds = Some([least.min(center - radius), greatest.max(center + radius)]);
        }
    }

    /// `None` if it is nowhere on this frame.
    fn subject(&self, space: Space) -> Option<Subject> {
        let position = self.position.filter(|place| is_drawable(*place))?;
        let mut rotation = Quat::IDENTITY;
        if let Some(own) = self.rotation {
            let forward = space.axes.forward().as_vec3().with_y(0.0).normalize_or(Vec3::NEG_Z);
            rotation = own * facing(Vec3::Y, forward);
        }
        let Some([least, greatest]) = self.bounds else {
            return Some(Subject::new(position, rotation, 4.0 * BALL_RADIUS, position));
        };
        let center = least.midpoint(greatest);
        let radius = (greatest - center).max_element().max(BALL_RADIUS);
        Some(Subject::new(center, rotation, radius, center.with_y(least.y)))
    }
}

impl Figures {
    pub fn of(&mut self, actor: Text) -> &mut Figure {
        let index = *self.by_actor.entry(actor).or_insert(self.all.len());
        if index == self.all.len() {
            self.all.push((actor, Figure::default()));
        }
        &mut self.all[index].1
    }

    pub fn draw(&self, index: &Index, space: Space, out: &mut Explanation) {
        let subject_of = |actor: Text| self.all[*self.by_actor.get(&actor)?].1.subject(space);

        // Every actor of the whole stream is listed, so that the one in focus keeps its number.
        let placed = &index.roster.placed;
        out.focus = out.focus.min(placed.len().saturating_sub(1));
        let in_focus = placed.get(out.focus).map(|(actor, _)| *actor);
        out.subject = in_focus.and_then(subject_of).unwrap_or_default();
        for &(actor, _) in placed.iter().filter(|_| placed.len() > 1) {
            let name = index.roster.actor_name(actor);
            out.actors.push(match subject_of(actor) {
                Some(subject) => Actor::new(name, subject.center, subject.radius),
                None => Actor::absent(name),
            });
        }

        for (actor, figure) in &self.all {
            let Some(subject) = figure.subject(space) else { continue };
            let is_in_focus = in_focus == Some(*actor);
            let mut top = subject.center + (subject.center - subject.base);
            if figure.bounds.is_none() {
                let tone = if is_in_focus { Tone::White } else { Tone::Blue };
                draw_ball(subject, figure.rotation.is_some(), tone, out);
                top = subject.center + Vec3::Y * BALL_RADIUS;
            }
            let is_named = is_in_focus || self.all.len() <= MOST_NAMES;
            if is_named && placed.len() > 1 && *actor != Text::default() {
                let label = Shape::Label(top, index.texts.letters(*actor).to_string());
                out.draw(NAMES.name, NAMES.tone, Emphasis::Normal, label);
            }
        }

        for &(name, place) in self.landmarks.iter().filter(|(_, place)| is_drawable(*place)) {
            out.draw(Layer::SHAPES.name, Tone::Yellow, Emphasis::Normal, Shape::Point(place));
            if self.landmarks.len() <= MOST_NAMES {
                let label = Shape::Label(place, index.texts.letters(name).to_string());
                out.draw(NAMES.name, NAMES.tone, Emphasis::Normal, label);
            }
        }
    }
}

/// A ball and, if the actor has a rotation, a body along its up and a nose along its forward.
fn draw_ball(subject: Subject, is_turned: bool, tone: Tone, out: &mut Explanation) {
    let mut limb = |along: Vec3, radius: f32| {
        let shape = Shape::Limb(subject.center, subject.center + subject.rotation * along, radius);
        out.draw(Layer::FIGURE.name, tone, Emphasis::Normal, shape);
    };
    limb(Vec3::ZERO, BALL_RADIUS);
    if is_turned {
        limb(Vec3::Y, 0.09);
        limb(Vec3::NEG_Z * 0.6, 0.05);
    }
}
