//! What is wrong with the code, and where.

use eframe::egui::{self, Ui};
use quarterstep_sdk::findings::CRASH;
use quarterstep_sim::code::line_named_in;
use quarterstep_sim::explain::{SourceLine, Tone};

use crate::model::{Broken, CodeAction, Command, Session};
use crate::{listing, theme};

const MOST_HEIGHT: f32 = 150.0;

pub struct Problem {
    title: String,
    message: String,
    pub place: Option<SourceLine>,
    /// Whether it ends a take, on a tick that can be gone to.
    has_a_tick: bool,
}

impl Problem {
    pub fn of(session: &Session) -> Option<Self> {
        let stays = "The last good take stays.";
        // The take on screen may be of an earlier version, which stopped for reasons of its own.
        let fails_to_start = session.failure().is_some() && session.take().stopped_by().is_some();
        let mut has_a_tick = false;
        let (title, message) = if let Some(broken) = &session.coding.broken {
            (format!("Not loaded. {stays}"), broken.error.to_string())
        } else if let Some(stop) = session.stop_of_newest().filter(|_| !fails_to_start) {
            has_a_tick = true;
            let remark = if session.failure().is_some() { stays } else { "" };
            (format!("It stops on tick {}. {remark}", stop.tick), stop.message.clone())
        } else if let Some(error) = session.failure() {
            (format!("It does not start. {stays}"), error.to_string())
        } else {
            // An error in a shape or in `draw` ends no take, and shows only on the tick in view.
            let crash = session.explanation().steps.iter().rfind(|step| step.id == CRASH)?;
            (format!("Tick {} cannot be drawn.", session.shown().tick), crash.summary.clone())
        };
        let place = line_named_in(&message, &session.coding.sources(&session.document));
        Some(Self { title, message, place, has_a_tick })
    }

    pub fn ui(&self, ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| {
            ui.colored_label(theme::ink(Tone::Red), &self.title);
            if self.has_a_tick && ui.button("Go there").clicked() {
                commands.push(Command::Code(CodeAction::GoToCrash));
            }
            if let Some(Broken { misfits: Some(keys), .. }) = &session.coding.broken {
                let label = match &keys[..] {
                    [key] => format!("Remove {key} from the scene"),
                    _ => format!("Remove {} values from the scene", keys.len()),
                };
                if ui.button(label).on_hover_text(keys.join("\n")).clicked() {
                    commands.push(Command::Code(CodeAction::RemoveMisfits));
                }
            }
        });
        let text = egui::RichText::new(&self.message).font(listing::font());
        // The panel is as high as it was, so the room for the text is asked for outright.
        let galley = egui::WidgetText::from(text).into_galley(
            ui,
            None,
            ui.available_width() - 12.0,
            listing::font(),
        );
        let height = galley.size().y.min(MOST_HEIGHT);
        let area = egui::ScrollArea::vertical().id_salt("problem").auto_shrink([false, true]);
        area.min_scrolled_height(height).max_height(height).show(ui, |ui| {
            ui.add(egui::Label::new(galley).selectable(true));
        });
        ui.add_space(4.0);
    }
}
