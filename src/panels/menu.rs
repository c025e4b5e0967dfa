use eframe::egui::{self, Ui};
use quarterstep_sim::export::{Axes, Engine};
use quarterstep_sim::link::Listener;
use quarterstep_sim::{Edit, Loading};

use crate::home::Settings;
use crate::model::{Command, Session, Source};
use crate::theme::{self, Theme};
use crate::widgets::in_words;

#[derive(Clone, Copy)]
pub struct Status<'a> {
    pub notice: Option<&'a Result<String, String>>,
    pub settings: &'a Settings,
    pub opening: Option<&'a Loading>,
    pub link: Option<&'a Listener>,
}

pub fn menu_ui(ui: &mut Ui, session: &Session, status: Status, commands: &mut Vec<Command>) {
    egui::MenuBar::new().ui(ui, |ui| {
        menus_ui(ui, session, status.settings, commands);
        ui.separator();
        // The findings and the checks of the last good take say nothing of the scene as it stands.
        if session.coding.broken.is_some() || session.failure().is_some() {
            ui.colored_label(ui.visuals().error_fg_color, "Not checked: this is an earlier take");
        } else {
            super::lab::badges_ui(ui, session, commands);
        }
        if let Some(link) = status.link {
            super::link::link_ui(ui, session, link, commands);
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            crate::widgets::command_button(
                ui,
                Command::TogglePresent,
                false,
                "Only the picture, its caption and a few sliders.",
                commands,
            );
            let edited = if session.document.is_dirty() { " (edited)" } else { "" };
            ui.weak(format!("{}{edited}", session.scene().name()));
            loading_ui(ui, session, status.opening);
            if let Some(notice) = status.notice {
                let (Ok(text) | Err(text)) = notice;
                let color =
                    if notice.is_ok() { theme::text() } else { ui.visuals().error_fg_color };
                ui.add(egui::Label::new(egui::RichText::new(text).color(color)).truncate());
            }
        });
    });
}

/// How far the file that is being opened has got, or else the open scene's own level.
fn loading_ui(ui: &mut Ui, session: &Session, opening: Option<&Loading>) {
    let stage = opening.unwrap_or(session.scene().loading()).stage();
    // Small levels are sorted between two frames, and must not make the bar blink.
    let is_slow =
        ui.ctx().animate_bool_with_time(ui.scope_id().with("loading"), stage.is_some(), 0.2) > 0.9;
    if let Some((doing, share)) = stage.filter(|_| is_slow) {
        // The rest of the bar is greyed out meanwhile.
        let opacity = ui.opacity();
        ui.set_opacity(1.0);
        ui.add(egui::ProgressBar::new(share).desired_width(120.0).desired_height(8.0));
        ui.label(doing + "…");
        ui.set_opacity(opacity);
    } else if opening.is_some() {
        ui.label("Opening…");
    }
    if opening.is_some() || session.is_simulating() {
        ui.ctx().request_repaint_after_secs(0.05);
    }
}

fn menus_ui(ui: &mut Ui, session: &Session, settings: &Settings, commands: &mut Vec<Command>) {
    ui.menu_button("File", |ui| {
        for command in [Command::AskWhatIsNew, Command::PickFile, Command::ShowGallery] {
            item_ui(ui, command, true, commands);
        }
        ui.add_enabled_ui(!settings.recent.is_empty(), |ui| {
            ui.menu_button("Recent", |ui| {
                for path in &settings.recent {
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    if ui.button(name).on_hover_text(path.display().to_string()).clicked() {
                        commands.push(Command::Open(Source::File(path.clone())));
                    }
                }
            })
        });
        for command in [Command::ImportLevel, Command::ToggleListen, Command::Save, Command::SaveAs]
        {
            item_ui(ui, command, true, commands);
        }
        ui.separator();
        item_ui(ui, Command::AskWhatToFilm, true, commands);
        let pack = ui
            .button("Pack…")
            .on_hover_text("One file that opens anywhere, at this tick and camera");
        commands.extend(pack.clicked().then_some(Command::Pack));
        let app = ui.button("Pack for a designer…").on_hover_text(
            "A folder that presents this scene on a double-click, with nothing installed",
        );
        commands.extend(app.clicked().then_some(Command::PackApp));
        for (title, command) in [
            ("Export for", Command::Export as fn(_, _) -> _),
            ("Load a trace from", Command::LoadTrace),
        ] {
            ui.menu_button(title, |ui| engines_ui(ui, command, commands));
        }
        ui.separator();
        item_ui(ui, Command::Quit, true, commands);
    });
    ui.menu_button("Edit", |ui| {
        item_ui(ui, Command::Undo, session.document.can_undo(), commands);
        item_ui(ui, Command::Redo, session.document.can_redo(), commands);
        ui.separator();
        for command in [Command::Duplicate, Command::Delete] {
            item_ui(ui, command, session.selected_item().is_some(), commands);
        }
        ui.separator();
        refusable_item_ui(ui, Command::AddInputKey(None), session.why_no_input(), commands);
        refusable_item_ui(ui, Command::ShowControls, session.why_no_input(), commands);
        refusable_item_ui(ui, Command::StartFromHere, session.why_not_start_here(), commands);
        if ui.button("Clear the input").clicked() {
            commands.push(Command::Edit(Edit::remove("input")));
        }
    });
    ui.menu_button("View", |ui| {
        for command in
            [Command::FrameActor, Command::FrameLevel, Command::ResetView, Command::ToggleFollow]
        {
            item_ui(ui, command, true, commands);
        }
        ui.menu_button("Camera", |ui| {
            let others = [Command::ToggleOrthographic, Command::ToggleGameCamera];
            for command in [2, 0, 1].map(Command::LookAlong).into_iter().chain(others) {
                item_ui(ui, command, true, commands);
            }
        });
        ui.menu_button("Show", |ui| {
            for command in [
                Command::ToggleCutaway,
                Command::ToggleSection,
                Command::ToggleMaterials,
                Command::ToggleShadows,
                Command::ToggleFan,
                Command::TogglePad,
                Command::Hide,
                Command::Isolate,
                Command::ShowHidden,
            ] {
                item_ui(ui, command, true, commands);
            }
        });
        ui.menu_button("In the picture", |ui| {
            super::picture_menu::picture_ui(ui, session, commands)
        });
        item_ui(ui, Command::ToggleRuler, true, commands);
        item_ui(ui, Command::ToggleSecondView, true, commands);
        ui.separator();
        if ui.button("Store this view in the scene").clicked() {
            commands.push(Command::StoreView(None));
        }
        item_ui(ui, Command::ToggleCode, session.has_code(), commands);
        item_ui(ui, Command::TogglePresent, true, commands);
        ui.menu_button("Theme", |ui| {
            for (theme, name) in
                [(Theme::Dark, "Dark"), (Theme::Light, "Light"), (Theme::System, "As the desktop")]
            {
                commands.extend(
                    ui.radio(settings.theme == theme, name)
                        .clicked()
                        .then_some(Command::SetTheme(theme)),
                );
            }
        });
    });
    ui.menu_button("Analyse", |ui| {
        use Command::{AddBookmark, NextFinding, Pin, PreviousFinding, ToggleLab};
        for command in [ToggleLab, NextFinding, PreviousFinding, Pin, AddBookmark] {
            item_ui(ui, command, true, commands);
        }
    });
    ui.menu_button("Help", |ui| {
        item_ui(ui, Command::ShowPalette, true, commands);
        item_ui(ui, Command::ShowHelp, true, commands);
    });
}

fn engines_ui(ui: &mut Ui, command: fn(Engine, Axes) -> Command, commands: &mut Vec<Command>) {
    for &engine in Engine::ALL {
        if ui.button(in_words(engine.name()) + "…").clicked() {
            commands.push(command(engine, Axes::Actor));
        }
    }
    ui.separator();
    for engine in [Engine::Unreal, Engine::Unity] {
        let button = ui.button(in_words(engine.name()) + ", in the level's axes…");
        if button.on_hover_text("For a game that has imported the same glTF level").clicked() {
            commands.push(command(engine, Axes::Level));
        }
    }
}

fn item_ui(ui: &mut Ui, command: Command, enabled: bool, commands: &mut Vec<Command>) {
    ui.add_enabled_ui(enabled, |ui| refusable_item_ui(ui, command, None, commands));
}

/// With a refusal it is greyed out, and pointing at it gives the reason.
fn refusable_item_ui(
    ui: &mut Ui,
    command: Command,
    refusal: Option<&str>,
    commands: &mut Vec<Command>,
) {
    let Some((name, shortcut)) = command.describe() else { return };
    let button = egui::Button::new(name).shortcut_text(ui.ctx().format_shortcut(shortcut));
    if let Some(reason) = refusal {
        ui.add_enabled(false, button).on_disabled_hover_text(reason);
    } else if ui.add(button).clicked() {
        commands.push(command);
    }
}
