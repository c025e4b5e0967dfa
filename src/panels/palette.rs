//! One box that finds any command, parameter or sample.

use eframe::egui::{self, Key, Modifiers, Ui};

use super::scenes::SceneBrowser;
use crate::model::{Command, Session, keys};
use crate::widgets::matches;

const MOST_ROWS: usize = 12;

#[derive(Default)]
pub struct Palette {
    query: String,
    /// The row that Enter takes.
    row: usize,
}

struct Found {
    name: String,
    /// Its key, or what kind of thing it is.
    remark: String,
    command: Command,
}

impl Palette {
    /// Those whose own name has the words come before those that only mention them.
    fn found(&self, ui: &Ui, session: &Session, browser: &SceneBrowser) -> Vec<Found> {
        let mut found = Vec::<Found>::new();
        let mut offer = |name: &str, about: &str, remark: &str, command: Command| {
            let is_new = found.iter().all(|it| it.command != command);
            if is_new && matches(&self.query, &[name, &name.replace(['_', '.'], " "), about]) {
                found.push(Found { name: name.to_owned(), remark: remark.to_owned(), command });
            }
        };
        for (command, name, shortcut) in keys::named() {
            offer(name, "", &ui.ctx().format_shortcut(shortcut), command.clone());
        }
        offer("Pack…", "share", "", Command::Pack);
        for (page, name, doc) in super::lab::PAGES {
            offer(name, doc, "lab", Command::ShowLab(page));
        }
        for (key, field) in session.scene().system().params().leaves() {
            offer(&key, &field.doc, "parameter", Command::RevealParameter(key.clone()));
        }
        for (sample, command) in browser.samples() {
            offer(&sample.title, sample.name, "sample", command);
        }
        found.sort_by_key(|it| {
            !matches(&self.query, &[&it.name, &it.name.replace(['_', '.'], " ")])
        });
        found.truncate(MOST_ROWS);
        found
    }

    pub fn ui(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        browser: &SceneBrowser,
    ) -> Option<Command> {
        ui.set_width(420.0);
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let [down, up, enter] = [Key::ArrowDown, Key::ArrowUp, Key::Enter].map(pressed);
        let field = egui::TextEdit::singleline(&mut self.query)
            .hint_text("A command, a parameter or a sample");
        let field = ui.add(field.desired_width(ui.available_width()));
        field.request_focus();
        if field.changed() {
            self.row = 0;
        }

        let found = self.found(ui, session, browser);
        self.row = (self.row + usize::from(down))
            .saturating_sub(up.into())
            .min(found.len().saturating_sub(1));
        // The box keeps its size, so that it does not jump about as one types.
        ui.set_min_height(22.0 * (MOST_ROWS + 1) as f32);
        if found.is_empty() {
            ui.weak("Nothing has those words.");
        }
        let mut chosen = None;
        for (row, Found { name, remark, command }) in found.into_iter().enumerate() {
            let button =
                egui::Button::selectable(row == self.row, name).shortcut_text(remark).truncate();
            let button = ui.add(button.min_size([ui.available_width(), 0.0].into()));
            if button.clicked() || enter && row == self.row {
                chosen = Some(command);
            }
        }
        chosen
    }
}
