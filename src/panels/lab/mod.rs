//! The lab: findings, checks, comparison, and the jobs that run many takes.

mod chart;
mod checks;
mod compare;
mod findings;
mod hunt;
mod pickers;
mod progress;
mod rank;
mod sweep;
mod tune;

use eframe::egui::{self, RichText, Ui};
use quarterstep_sim::explain::Tone;

use crate::model::lab::{Lab, Page};
use crate::model::{Command, Session};
use crate::theme;

pub const PAGES: [(Page, &str, &str); 7] = [
    (Page::Findings, "Findings", "What went wrong, a search, and bookmarks"),
    (Page::Checks, "Checks", "What the scene expects of its take"),
    (Page::Compare, "Compare", "Other takes, played beside this one"),
    (Page::Sweep, "Sweep", "A take for each value of one or two things"),
    (Page::Rank, "Rank", "Which slider matters"),
    (Page::Tune, "Tune", "Search for values that pass the checks"),
    (Page::Hunt, "Hunt", "Random input, to find where it misbehaves"),
];

#[derive(Default)]
pub struct LabPanel {
    pub is_open: bool,
    page: Page,
    checks: checks::ChecksPage,
    sweep: sweep::SweepPage,
    rank: rank::RankPage,
    tune: tune::TunePage,
    hunt: hunt::HuntPage,
}

impl LabPanel {
    pub fn show(&mut self, page: Page) {
        self.is_open = true;
        self.page = page;
    }

    /// The hunt's page outlives a scene, as its catches do.
    pub fn leave_scene(&mut self) {
        let hunt = std::mem::take(&mut self.hunt);
        *self = Self { is_open: self.is_open, page: self.page, hunt, ..Self::default() };
    }

    pub fn ui(&mut self, ui: &mut Ui, session: &Session, lab: &Lab, commands: &mut Vec<Command>) {
        ui.horizontal_wrapped(|ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 4.0);
            for (page, name, doc) in PAGES {
                ui.selectable_value(&mut self.page, page, name).on_hover_text(doc);
            }
        });
        ui.separator();
        let needs_more_takes =
            matches!(self.page, Page::Sweep | Page::Rank | Page::Tune | Page::Hunt);
        if let Some(cause) = session.scene().system().why_not_rerun().filter(|_| needs_more_takes) {
            ui.label(format!("This needs many takes, and {cause}."));
            return;
        }
        egui::ScrollArea::vertical().id_salt(self.page).auto_shrink(false).show(
            ui,
            |ui| match self.page {
                Page::Findings => findings::findings_ui(ui, session, commands),
                Page::Checks => self.checks.ui(ui, session, lab, commands),
                Page::Compare => compare::compare_ui(ui, session, commands),
                Page::Sweep => self.sweep.ui(ui, session, lab, commands),
                Page::Rank => self.rank.ui(ui, session, lab, commands),
                Page::Tune => self.tune.ui(ui, session, lab, commands),
                Page::Hunt => self.hunt.ui(ui, session, lab, commands),
            },
        );
    }
}

/// The count of findings and of checks, which stay in view whatever is being dragged.
pub fn badges_ui(ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
    let findings = session.take().findings().len();
    let found = match findings {
        0 if session.caveats().is_empty() => (theme::dim_text(), "No findings".to_owned()),
        0 => (theme::ink(Tone::Yellow), "Partly checked".to_owned()),
        count => {
            (theme::ink(Tone::Red), format!("{count} finding{}", if count == 1 { "" } else { "s" }))
        }
    };
    let checked = checks::summary(session.verdicts());
    for (page, (color, text)) in [(Page::Findings, found), (Page::Checks, checked)] {
        if ui
            .button(RichText::new(text).color(color))
            .on_hover_text("Show them in the lab")
            .clicked()
        {
            commands.push(Command::ShowLab(page));
        }
    }
}

fn hint_ui(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).font(theme::small()).color(theme::dim_text()));
}

/// What was not checked.
fn caveats_ui(ui: &mut Ui, caveats: &[String]) {
    for caveat in caveats {
        ui.colored_label(theme::ink(Tone::Yellow), crate::figures::sentence(caveat));
    }
}

fn error_ui(ui: &mut Ui, error: impl ToString) {
    ui.colored_label(ui.visuals().error_fg_color, error.to_string());
}
