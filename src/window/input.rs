//! Commands from keys and from dropped files.

use eframe::egui::{self, Event, Key};

use crate::model::{Command, Session, Source};

pub fn commands(ctx: &egui::Context, session: &Session, is_presenting: bool) -> Vec<Command> {
    let keys_are_taken = ctx.egui_wants_keyboard_input() || egui::Popup::is_any_open(ctx);
    let mut commands = Vec::new();
    ctx.input(|input| {
        if let Some(file) = input.raw.dropped_files.first() {
            commands.push(Command::Open(Source::File(file.path().to_owned())));
        }
        // The keys belong to the system while it is driven.
        if session.is_driving() {
            if input.key_pressed(Key::Escape) || !input.focused {
                commands.push(Command::ToggleDrive);
            }
            return;
        }
        if keys_are_taken {
            return;
        }
        for event in &input.events {
            if let Event::Paste(text) = event {
                commands.push(Command::Paste(text.clone()));
            }
            if let &Event::Key { key, modifiers, pressed: true, .. } = event
                && let Some(command) = Command::for_key(key, modifiers)
            {
                commands.push(if is_presenting { as_presented(command, session) } else { command });
            }
        }
    });
    commands
}

/// While presenting, the arrows step through the tour and Escape leaves.
fn as_presented(command: Command, session: &Session) -> Command {
    let has_tour = !session.scene().bookmarks().is_empty();
    match command {
        Command::Skip(by @ (1 | -1)) if has_tour => {
            Command::GoToStop(session.neighbouring_stop(by == 1))
        }
        Command::SelectStep(None) => Command::TogglePresent,
        _ => command,
    }
}
