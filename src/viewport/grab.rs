//! Grabs a point of the trail, and turns the pointer into the place where it should be.

use eframe::egui::{self, Color32, PointerButton, Pos2, Response, Stroke, Ui};
use glam::Vec3;
use quarterstep_sim::explain::Tone;
use quarterstep_sim::lab::{Goal, Spot};

use super::camera::Lens;
use super::labels::Labels;
use super::picking::distance_to_segment;
use super::trail::Trail;
use crate::model::{Command, PullAction, Session};
use crate::theme;

/// A point that is within this many metres of the pointer is shown as having got there.
pub const NEAR_ENOUGH: f64 = 0.05;
/// How near, in points, the pointer must be to the trail, and to a peak or a landing on it.
const REACH: f32 = 5.0;
const LANDMARK_REACH: f32 = 11.0;

#[derive(Default)]
pub struct Grab {
    /// The point that the pointer was on when its button went down, from the level's origin.
    held: Option<(Spot, Vec3)>,
    is_pulling: bool,
    /// The goal that was last sent.
    goal: Option<Goal>,
}

/// The point of the trail that is under the pointer.
fn spot_at(session: &Session, lens: &Lens, pointer: Pos2) -> Option<(Spot, Vec3)> {
    // A drag that starts on the actor is meant to turn the view.
    let subject = session.explanation().subject;
    let radius = subject.radius / lens.metres_per_point(subject.center);
    if lens.project(subject.center).is_some_and(|center| center.distance(pointer) < radius) {
        return None;
    }
    let take = &session.shown().take;
    if session.of_focus(take.scene().system().trail, 0) != take.scene().system().trail {
        return None;
    }

    let trail = Trail::of(session, session.shown());
    let mut nearest = None;
    let mut least = REACH;
    for [from, to] in trail.segments() {
        let (Some(a), Some(b)) = (lens.project(from.1), lens.project(to.1)) else { continue };
        let distance = distance_to_segment(pointer, a, b);
        // Where the actor stands still, the last tick is meant: that is where it ends up.
        if distance <= least {
            least = distance;
            nearest = Some(if a.distance(pointer) < b.distance(pointer) { from } else { to });
        }
    }
    let (tick, place) = nearest?;

    let origin = take.level().origin();
    for (spot, _, place) in Spot::landmarks(take) {
        let place = (place - origin).as_vec3();
        if lens.project(place).is_some_and(|at| at.distance(pointer) <= LANDMARK_REACH) {
            return Some((spot, place));
        }
    }
    Some((Spot::Tick(tick), place))
}

#[allow(clippy::wildcard_enum_match_arm, reason = "any other point can be dragged as a tick is")]
fn name_of(spot: Spot) -> Option<&'static str> {
    match spot {
        Spot::Peak(_) => Some("Peak"),
        Spot::Landing(_) => Some("Landing"),
        _ => None,
    }
}

/// The pointer's line of sight, at the depth of the point that was grabbed.
fn goal_at(session: &Session, lens: &Lens, pointer: Pos2, grabbed: Vec3) -> Goal {
    let sight = lens.sight(pointer);
    let place = sight.at(sight.distance_to_plane(grabbed, lens.forward()));
    let origin = session.shown().take.level().origin();
    Goal::seen_along(origin + place.as_dvec3(), sight.direction.as_dvec3())
}

fn dot_ui(ui: &Ui, at: Pos2, color: Color32) {
    ui.painter().circle(at, 5.0, color, Stroke::new(1.5, theme::WELL));
}

impl Grab {
    pub fn is_pulling(&self) -> bool {
        self.is_pulling
    }

    /// Returns whether the trail has the pointer's drag, so that the camera should not.
    pub fn ui(
        &mut self,
        ui: &Ui,
        response: &Response,
        lens: &Lens,
        session: &Session,
        labels: &mut Labels,
        commands: &mut Vec<Command>,
    ) -> bool {
        let input = ui.input(|input| input.pointer.clone());
        let Some(pointer) = input.latest_pos() else { return self.is_pulling };
        let pans = ui.input(|input| input.modifiers.shift);
        let is_free = response.hovered() && self.held.is_none() && !response.dragged() && !pans;
        let hovered =
            if is_free && session.can_pull() { spot_at(session, lens, pointer) } else { None };
        if input.primary_pressed() {
            self.held = hovered;
        }
        if let Some((spot, place)) = hovered
            && let Some(at) = lens.project(place)
        {
            dot_ui(ui, at, theme::ACCENT);
            name_of(spot).inspect(|name| labels.add(place, name, theme::TEXT));
        }

        // A press that does not move is a click, which goes to that tick.
        if let Some((spot, grabbed)) = self.held
            && response.dragged_by(PointerButton::Primary)
        {
            if !std::mem::replace(&mut self.is_pulling, true) {
                commands.push(Command::Pull(PullAction::Grab(spot)));
            }
            let goal = goal_at(session, lens, pointer, grabbed);
            if self.goal.replace(goal) != Some(goal) {
                commands.push(Command::Pull(PullAction::MoveTo(goal)));
            }
            ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
            reached_ui(ui, lens, session, pointer, labels);
        }

        let had_pointer = self.is_pulling;
        if !input.primary_down() {
            self.let_go(commands);
        }
        had_pointer
    }

    pub fn let_go(&mut self, commands: &mut Vec<Command>) {
        if std::mem::take(self).is_pulling {
            commands.push(Command::Pull(PullAction::Release));
        }
    }
}

/// Where the point has got to and, if that is not the pointer, how far short it is.
fn reached_ui(ui: &Ui, lens: &Lens, session: &Session, pointer: Pos2, labels: &mut Labels) {
    let Some(pulled) = session.pulling.as_ref().and_then(|it| it.latest.as_ref()) else { return };
    let place = (pulled.place - session.shown().take.level().origin()).as_vec3();
    let Some(at) = lens.project(place) else { return };
    if pulled.miss <= NEAR_ENOUGH {
        return dot_ui(ui, at, theme::color(Tone::Green));
    }
    let color = theme::color(Tone::Orange);
    ui.painter().extend(egui::Shape::dashed_line(
        &[at, pointer],
        Stroke::new(1.5, color),
        5.0,
        4.0,
    ));
    dot_ui(ui, at, color);
    if pulled.is_settled {
        labels.add(place, &format!("Nearest: {:.2} m away", pulled.miss), color);
    }
}
