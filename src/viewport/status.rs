//! The line of words at the bottom of the viewport.

use std::time::Duration;

use eframe::egui::{self, Align2, Rect, Sense, Ui, vec2};
use quarterstep_sim::explain::Tone;

use super::gpu;
use super::overlay::banner;
use crate::figures::{plain, sentence};
use crate::model::Session;
use crate::theme;

/// An explanation that comes sooner than this needs no remark.
const STALL: Duration = Duration::from_millis(400);

/// Whether the system has kept the picture waiting for long enough to say so.
pub fn is_stalled(ui: &Ui, session: &Session) -> bool {
    let Some(waited) = session.waited() else { return false };
    if waited < STALL {
        // If it never answers, nothing else would bring the frame that says so.
        ui.ctx().request_repaint_after(STALL - waited);
    }
    waited >= STALL
}

pub fn step_title(session: &Session, step: usize) -> String {
    let step = &session.explanation().steps[step];
    format!("{}: {}", step.label, step.summary).trim_end_matches([':', ' ']).to_owned()
}

/// One line at the bottom: the most pressing thing to know about what is shown.
/// Returns what it covers.
pub fn status_ui(ui: &Ui, rect: Rect, session: &Session) -> Option<Rect> {
    let red = theme::color(Tone::Red);
    let finding =
        session.take().findings().iter().find(|f| (f.tick..=f.last_tick).contains(&session.tick()));
    let (text, color) = if let Some(error) = gpu::failure() {
        (format!("The 3D view needs OpenGL 3.3: {error}"), red)
    } else if let Some(broken) = &session.coding.broken {
        (format!("{}\nThis is the last take that worked.", broken.headline()), red)
    } else if let Some(error) = session.failure() {
        (format!("{error}\nThis is the last take that worked."), red)
    } else if is_stalled(ui, session) {
        let system = session.scene().system().title;
        let words = format!("Waiting for {system} to explain tick {}…", session.tick());
        (words, theme::color(Tone::Yellow))
    } else if let Some(pulling) = &session.pulling {
        let values = pulling.latest.iter().flat_map(|pulled| &pulled.values);
        let change = |(key, value): &(String, _)| {
            format!("{key}: {} to {}", plain(pulling.base.value(key)), plain(value))
        };
        let words = values.map(change).collect::<Vec<_>>().join("\n");
        (
            if words.is_empty() { "Finding what moves this point…".to_owned() } else { words },
            theme::TEXT,
        )
    } else if session.is_played_elsewhere {
        let words = "Recording your input in Godot. Close its window to see the take.";
        (words.to_owned(), theme::color(Tone::Orange))
    } else if session.is_driving() {
        (format!("Recording  ·  {}", session.driving_help), theme::color(Tone::Orange))
    } else if let Some(finding) = session.current_finding().map(|at| &session.take().findings()[at])
    {
        let step = session.step().map(|step| format!("\n{}", step_title(session, step)));
        (sentence(&finding.message) + &step.unwrap_or_default(), red)
    } else if let Some(step) = session.step() {
        (step_title(session, step), theme::TEXT)
    } else if let Some(finding) = finding {
        // Its words are of its first tick, and the picture may be of a later one.
        let began = session.take().scene().time_of(finding.tick);
        let when = if finding.tick < session.tick() {
            format!("At {began:.2} s: ")
        } else {
            String::new()
        };
        (when + &sentence(&finding.message), red)
    } else {
        return None;
    };
    Some(say(ui, rect, &text, color))
}

pub fn say(ui: &Ui, rect: Rect, text: &str, color: egui::Color32) -> Rect {
    // The compass has the corner.
    let plate = banner(
        ui,
        rect.with_min_x(rect.left() + 64.0).shrink2(vec2(4.0, 10.0)),
        Align2::CENTER_BOTTOM,
        text,
        color,
    );
    ui.interact(plate, ui.scope_id().with("status"), Sense::hover())
        .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Status, true, text));
    plate
}
