//! What the user has taken out of the picture: hidden pieces, and one side of a section plane.
//! It still collides.

use std::collections::BTreeSet;

use eframe::egui::{self, Pos2, Ui};
use glam::{Vec3, Vec4};
use quarterstep_sim::{Error, Result, View};

use super::camera::Lens;
use crate::model::{Command, Session};

/// How far a line of sight is followed.
const SIGHT: f32 = 1e5;

/// The keys of the level's pieces that are not drawn.
pub type Hidden = BTreeSet<String>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section {
    pub axis: usize,
    /// In file coordinates.
    pub at: f64,
}

#[derive(Clone, Default)]
pub struct Veil {
    pub section: Option<Section>,
    pub hidden: Hidden,
    /// How many pieces the level had when those were hidden.
    pieces: usize,
}

fn pieces_of(session: &Session) -> Vec<String> {
    let objects = session.scene().objects().into_iter();
    objects.map(|it| it.key).filter(|key| key.starts_with("level.")).collect()
}

/// Just over the actor's head, or through its middle.
fn section_at_actor(session: &Session, axis: usize) -> Section {
    let subject = session.explanation().subject;
    let place = subject.center + Vec3::Y * 1.2 * subject.radius;
    let at = session.shown().take.level().origin()[axis] + f64::from(place[axis]);
    Section { axis, at: (at * 20.0).ceil() / 20.0 }
}

impl Veil {
    pub fn of(view: &View) -> Self {
        let section = view.section.map(|at| Section { axis: view.section_axis, at });
        Self { section, ..Self::default() }
    }

    pub fn toggle_section(&mut self, session: &Session) {
        self.section = match self.section {
            Some(_) => None,
            None => Some(section_at_actor(session, 1)),
        };
    }

    /// Hides the selected piece or, to isolate it, all the others.
    pub fn hide(&mut self, session: &Session, isolates: bool) -> Result<()> {
        let pieces = pieces_of(session);
        let selected = session.selection().filter(|key| pieces.iter().any(|piece| piece == key));
        let Some(selected) = selected else {
            return Err(Error::new("Select a piece of the level first, on the Scene tab."));
        };
        self.pieces = pieces.len();
        if isolates {
            self.hidden = pieces.into_iter().filter(|piece| piece != selected).collect();
        } else {
            self.hidden.insert(selected.to_owned());
        }
        Ok(())
    }

    /// Removing a piece gives its key to the next, which was never hidden.
    pub fn follow(&mut self, session: &Session) {
        if self.hidden.is_empty() {
            return;
        }
        let pieces = pieces_of(session).len();
        if pieces < self.pieces {
            self.hidden.clear();
        }
        self.pieces = pieces;
    }

    /// The section's normal, which points at what is cut away, and its distance from the level's
    /// origin. That side is the top, or else the camera's.
    pub fn plane(&self, session: &Session, lens: &Lens) -> Option<Vec4> {
        let Section { axis, at } = self.section?;
        let side = if axis == 1 || lens.forward()[axis] <= 0.0 { 1.0 } else { -1.0 };
        let distance = (at - session.shown().take.level().origin()[axis]) as f32;
        Some(Vec3::AXES[axis].extend(distance) * side)
    }

    /// The key of the piece that is seen under the pointer, but for `ignored`, and the point of it.
    pub fn piece_at<'a>(
        &self,
        session: &'a Session,
        lens: &Lens,
        pointer: Pos2,
        ignored: &str,
    ) -> Option<(&'a str, Vec3)> {
        let sight = lens.sight(pointer);
        let mut start = 0.0;
        let mut end = SIGHT;
        if let Some(plane) = self.plane(session, lens) {
            let normal = plane.truncate();
            let crossing = sight.distance_to_plane(normal * plane.w, normal);
            if normal.dot(sight.direction) < 0.0 {
                start = crossing.max(start);
            } else {
                end = crossing.min(end);
            }
        }
        if start >= end {
            return None;
        }
        let take = &session.shown().take;
        let time = take.level_time(session.shown().tick);
        let is_wanted = |key: &str| key != ignored && !self.hidden.contains(key);
        take.level().pick_among(sight.at(start), sight.at(end), time, is_wanted)
    }

    /// A row of the toolbar for each thing that is in force, so that nothing is missing unexplained.
    pub fn ui(&mut self, ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
        if let Some(section) = &mut self.section {
            ui.horizontal(|ui| section_ui(ui, section, session, commands));
        }
        if !self.hidden.is_empty()
            && ui.button(format!("Show {} hidden", self.hidden.len())).clicked()
        {
            commands.push(Command::ShowHidden);
        }
    }
}

fn section_ui(ui: &mut Ui, section: &mut Section, session: &Session, commands: &mut Vec<Command>) {
    let doc = "Cuts the level open. What is cut away still collides.";
    crate::widgets::command_button(ui, Command::ToggleSection, true, doc, commands);
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        let button = ui.add(egui::Button::new(name).selected(section.axis == axis));
        if button.on_hover_text(format!("Cut across {name}")).clicked() {
            *section = section_at_actor(session, axis);
        }
    }
    let level = session.shown().take.level();
    let (least, greatest) = level.bounds();
    let [low, high] =
        [least, greatest].map(|it| level.origin()[section.axis] + f64::from(it[section.axis]));
    let slider =
        egui::Slider::new(&mut section.at, low..=high).clamping(egui::SliderClamping::Never);
    let slider = ui.add(slider.fixed_decimals(2).suffix(" m"));
    slider.widget_info(|| egui::WidgetInfo::slider(true, section.at, "Place of the section"));
    if !section.at.is_finite() {
        section.at = high;
    }
}
