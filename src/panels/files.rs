//! A file dialog of our own, for a desktop that has none.

use std::path::{Path, PathBuf};

use eframe::egui::{self, Key, Ui};

use crate::widgets::modal;

const ROW_HEIGHT: f32 = 18.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    File,
    Files,
    Folder,
    /// A file or a folder to write, which need not exist.
    New,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub wanted: Wanted,
    pub title: String,
    /// With none, any file will do.
    pub extensions: Vec<String>,
    pub folder: Option<PathBuf>,
    pub suggested: String,
}

pub enum Outcome {
    Chosen(PathBuf),
    Cancelled,
}

pub struct FileDialog {
    request: Request,
    folder: PathBuf,
    /// Each name in it and whether that is a folder, or why it cannot be listed.
    entries: Result<Vec<(String, bool)>, String>,
    /// A name in the folder, or any path.
    typed: String,
    problem: Option<String>,
    /// The file that the user has been warned will be replaced.
    doomed: Option<PathBuf>,
}

fn list(folder: &Path, request: &Request) -> std::io::Result<Vec<(String, bool)>> {
    let mut entries = Vec::new();
    for entry in folder.read_dir()?.flatten() {
        let Ok(name) = entry.file_name().into_string() else { continue };
        let is_folder = entry.path().is_dir();
        let lower = name.to_lowercase();
        let fits = request.extensions.iter().any(|it| lower.ends_with(&format!(".{it}")));
        if !name.starts_with('.') && (is_folder || fits) {
            entries.push((name, is_folder));
        }
    }
    entries.sort_by_key(|(name, is_folder)| (!is_folder, name.to_lowercase()));
    Ok(entries)
}

impl FileDialog {
    pub fn new(request: Request) -> Self {
        let folder = request.folder.clone().or(std::env::current_dir().ok()).unwrap_or_default();
        let typed = request.suggested.clone();
        let mut dialog = Self {
            request,
            folder: PathBuf::new(),
            entries: Ok(Vec::new()),
            typed,
            problem: None,
            doomed: None,
        };
        dialog.enter(folder);
        dialog
    }

    fn enter(&mut self, folder: PathBuf) {
        self.entries = list(&folder, &self.request).map_err(|error| error.to_string());
        self.folder = folder;
        self.problem = None;
    }

    pub fn ui(&mut self, ctx: &egui::Context) -> Option<Outcome> {
        // It can open in the frame in which another dialog closes.
        let modal = modal(ctx).area(egui::Modal::default_area(egui::Id::unique("files")));
        let shown = modal.show(ctx, |ui| {
            ui.set_width(480.0);
            ui.heading(&self.request.title);
            self.folder_ui(ui);
            let mut accepts = self.entries_ui(ui);
            ui.horizontal(|ui| {
                let label = ui.label("Name or path");
                let field =
                    egui::TextEdit::singleline(&mut self.typed).desired_width(f32::INFINITY);
                let field = ui.add(field).labelled_by(label.id);
                accepts |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
                if ui.memory(|memory| memory.focused().is_none()) {
                    field.request_focus();
                }
            });
            ui.colored_label(ui.visuals().error_fg_color, self.problem.as_deref().unwrap_or(" "));
            let buttons = |ui: &mut Ui| {
                let verb = if self.doomed == Some(self.path()) { "Replace it" } else { "Choose" };
                accepts |= ui.button(verb).clicked();
                ui.button("Cancel").clicked()
            };
            if ui.horizontal(buttons).inner {
                return Some(Outcome::Cancelled);
            }
            if accepts { self.accept().map(Outcome::Chosen) } else { None }
        });
        if shown.should_close() { Some(Outcome::Cancelled) } else { shown.inner }
    }

    fn folder_ui(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let parent = self.folder.parent().map(Path::to_owned);
            for (name, folder) in [("Up", parent), ("Home", dirs::home_dir())] {
                if ui.add_enabled(folder.is_some(), egui::Button::new(name)).clicked() {
                    self.enter(folder.unwrap_or_default());
                }
            }
            ui.add(egui::Label::new(self.folder.display().to_string()).truncate());
        });
    }

    /// Returns whether a file was double-clicked.
    fn entries_ui(&mut self, ui: &mut Ui) -> bool {
        let height = (ui.ctx().content_rect().height() - 240.0).clamp(80.0, 320.0);
        let entries = match &self.entries {
            Ok(entries) => entries,
            Err(cause) => {
                ui.add_sized([ui.available_width(), height], egui::Label::new(cause));
                return false;
            }
        };
        let mut clicked = None;
        let list = egui::ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false);
        list.max_height(height).min_scrolled_height(height).show_rows(
            ui,
            ROW_HEIGHT,
            entries.len(),
            |ui, rows| {
                for (name, is_folder) in &entries[rows] {
                    let title = if *is_folder { format!("{name}/") } else { name.clone() };
                    let button = egui::Button::selectable(*name == self.typed, title)
                        .right_text("")
                        .truncate();
                    let response =
                        ui.add(button.min_size([ui.available_width(), ROW_HEIGHT].into()));
                    if response.clicked() {
                        clicked = Some((name.clone(), *is_folder, response.double_clicked()));
                    }
                }
            },
        );
        let Some((name, is_folder, is_double)) = clicked else { return false };
        if is_folder {
            self.enter(self.folder.join(name));
            return false;
        }
        self.typed = name;
        is_double
    }

    fn path(&self) -> PathBuf {
        let typed = self.typed.trim();
        let in_home = typed.strip_prefix("~/").zip(dirs::home_dir());
        let path = in_home.map_or_else(|| self.folder.join(typed), |(rest, home)| home.join(rest));
        match self.request.extensions.first() {
            Some(extension)
                if self.request.wanted == Wanted::New
                    && path.extension().is_none()
                    && !path.is_dir() =>
            {
                path.with_extension(extension)
            }
            _ => path,
        }
    }

    fn accept(&mut self) -> Option<PathBuf> {
        let path = self.path();
        let wanted = self.request.wanted;
        if path.is_dir() && wanted != Wanted::Folder {
            self.typed.clone_from(&self.request.suggested);
            self.enter(path);
            return None;
        }
        let name = path.display();
        self.problem = Some(match wanted {
            Wanted::File | Wanted::Files if !path.is_file() => format!("There is no file {name}."),
            Wanted::Folder if path.is_file() => format!("{name} is a file, and not a folder."),
            Wanted::New if path.exists() && self.doomed.as_ref() != Some(&path) => {
                self.doomed = Some(path.clone());
                format!("{name} is there already.")
            }
            Wanted::File | Wanted::Files | Wanted::Folder | Wanted::New => return Some(path),
        });
        None
    }
}
