use eframe::egui::{self, Ui};
use quarterstep_sim::ChannelKind;

use crate::model::transport::SPEEDS;
use crate::model::{Command, Session};
use crate::widgets::{Icon, command_button, command_icon, refusable_button};

pub fn controls_ui(
    ui: &mut Ui,
    session: &Session,
    plotted: &mut Vec<String>,
    commands: &mut Vec<Command>,
) {
    let transport = &session.transport;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        command_icon(ui, Icon::First, Command::Seek(0), commands);
        command_icon(ui, Icon::Back, Command::Skip(-1), commands);
        command_icon(ui, if transport.playing { Icon::Pause } else { Icon::Play }, Command::TogglePlay, commands);
        command_icon(ui, Icon::Forward, Command::Skip(1), commands);
        command_icon(ui, Icon::Last, Command::Seek(usize::MAX), commands);
        ui.spacing_mut().item_spacing.x = 6.0;
        ui.add_space(5.0);

        speed_ui(ui, session, commands);
        command_button(ui, Command::ToggleLoop, transport.looping, "Start again at the end.", commands);

        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            plot_menu_ui(ui, session, plotted, commands);
            let doc = "Stores the present state as the scene's start and trims the input, so that tuning \
                       cannot steer the take away from this moment.";
            refusable_button(ui, Command::StartFromHere, false, doc, session.why_not_start_here(), commands);
            drive_ui(ui, session, commands);
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| clock_ui(ui, session));
        });
    });
}

fn drive_ui(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    if session.is_a_game() && session.why_no_input().is_none() {
        let button = egui::Button::new("Play in Godot").selected(session.is_played_elsewhere);
        let doc = "Opens the game in its own window. When you close that, what you pressed replaces the input.";
        if ui.add(button).on_hover_text(doc).clicked() {
            commands.push(Command::ToggleDrive);
        }
        return;
    }
    let doc = "Control the actor yourself. What you do replaces the input from the playhead on.";
    refusable_button(
        ui,
        Command::ToggleDrive,
        session.is_driving(),
        doc,
        session.why_no_input(),
        commands,
    );
}

fn clock_ui(ui: &mut Ui, session: &Session) {
    let (tick, last) = (session.tick(), session.last_tick());
    let (seconds, digits) = (session.take().scene().time_of(tick), last.to_string().len());
    let mut text = match ui.available_width() {
        ..190.0 => format!("tick {tick:>digits$}"),
        _ => format!(" tick {tick:>digits$} / {last}  {seconds:5.2} s"),
    };
    if session.is_simulating() {
        text += "  simulating…";
    }
    ui.add(egui::Label::new(egui::RichText::new(text).monospace()).truncate());
}

fn plot_menu_ui(
    ui: &mut Ui,
    session: &Session,
    plotted: &mut Vec<String>,
    commands: &mut Vec<Command>,
) {
    let config = egui::containers::menu::MenuConfig::new()
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    egui::containers::menu::MenuButton::new("Plots").config(config).ui(ui, |ui| {
        if ui.add_enabled(!plotted.is_empty(), egui::Button::new("Export as CSV…")).clicked() {
            commands.push(Command::ExportPlots(plotted.clone()));
            ui.close();
        }
        ui.separator();
        egui::ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
            for channel in session
                .take()
                .channels()
                .iter()
                .filter(|c| !matches!(c.kind, ChannelKind::State(_)))
            {
                let mut shown = plotted.contains(&channel.name);
                if ui.checkbox(&mut shown, &channel.name).on_hover_text(channel.doc).changed() {
                    plotted.retain(|name| *name != channel.name);
                    plotted.extend(shown.then(|| channel.name.clone()));
                }
            }
        });
    });
}

pub fn speed_ui(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    let transport = &session.transport;
    let speeds =
        egui::ComboBox::from_id_salt("speed").selected_text(format!("{}×", transport.speed));
    let speeds = speeds.width(62.0).show_ui(ui, |ui| {
        for speed in SPEEDS {
            if ui.selectable_label(speed == transport.speed, format!("{speed}×")).clicked() {
                commands.push(Command::SetSpeed(speed));
            }
        }
    });
    speeds
        .response
        .widget_info(|| egui::WidgetInfo::labeled(egui::Role::ComboBox, true, "Playback speed"));
}
