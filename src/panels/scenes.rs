//! The samples, as a list and as a gallery, and what the open scene says about itself.

use std::cell::OnceCell;

use eframe::egui::{self, Align2, Rect, Sense, Stroke, TextureHandle, Ui, Vec2, vec2};
use quarterstep_sim::SystemInfo;

use crate::model::{Command, Session, Source};
use crate::samples::{self, Heading};
use crate::theme;
use crate::widgets::{clipped_text, heading, matches, search_box};

const ROW_PICTURE: Vec2 = vec2(53.0, 30.0);
const CARD_PICTURE: Vec2 = vec2(192.0, 108.0);

struct Entry {
    index: usize,
    heading: Heading,
    /// Decoded when it first comes into view.
    thumbnail: OnceCell<Option<TextureHandle>>,
}

pub struct SceneBrowser {
    entries: Vec<Entry>,
    query: String,
    /// The scene that the list has already scrolled to.
    revealed: String,
}

/// The program's own systems are what it was built to show.
pub fn own_systems_first() -> impl Iterator<Item = &'static SystemInfo> {
    let mut systems: Vec<_> = quarterstep_sim::systems().iter().collect();
    systems.sort_by_key(|system| system.is_built_in());
    systems.into_iter()
}

/// Stands in for a thumbnail: the initials of the system, over a floor.
fn monogram_ui(ui: &Ui, rect: Rect, title: &str) {
    let painter = ui.painter_at(rect);
    let at = |x: f32, y: f32| rect.lerp_inside(vec2(x, y));
    let line = Stroke::new(1.0, theme::LEVEL.gamma_multiply(0.55));
    for y in [0.68, 0.77, 0.9] {
        painter.line_segment([at(0.0, y), at(1.0, y)], line);
    }
    for x in [-0.45, -0.3, -0.15, 0.0, 0.15, 0.3, 0.45] {
        painter.line_segment([at(0.5 + x, 0.68), at(0.5 + 2.2 * x, 1.0)], line);
    }
    let words = title.split_whitespace().take(2);
    let initials: String = words.filter_map(|word| word.chars().next()).collect();
    let font = egui::FontId::proportional((0.5 * rect.height()).round());
    painter.text(
        at(0.5, 0.36),
        Align2::CENTER_CENTER,
        initials.to_uppercase(),
        font,
        theme::ACCENT,
    );
}

fn decode(bytes: &[u8]) -> Option<egui::ColorImage> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    let frame =
        reader.next_frame(&mut pixels).ok().filter(|it| it.color_type == png::ColorType::Rgb)?;
    Some(egui::ColorImage::from_rgb([frame.width as usize, frame.height as usize], &pixels))
}

impl Entry {
    fn thumbnail_ui(&self, ui: &Ui, rect: Rect) {
        let load = || {
            let options =
                egui::TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear));
            Some(ui.ctx().load_texture(
                self.heading.name,
                decode(samples::all()[self.index].thumbnail)?,
                options,
            ))
        };
        ui.painter().rect_filled(rect, 3.0, theme::SKY);
        if !ui.is_rect_visible(rect) {
            return;
        }
        match self.thumbnail.get_or_init(load) {
            Some(texture) => egui::Image::new(texture).corner_radius(3.0).paint_at(ui, rect),
            None => monogram_ui(ui, rect, self.heading.system_title()),
        }
    }

    /// The room for it, lit if it is open or pointed at.
    fn button_ui(&self, ui: &mut Ui, size: Vec2, is_open: bool) -> egui::Response {
        let (rect, response) = ui.allocate_exact_size(size, Sense::click());
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Button, true, self.heading.title.as_str())
        });
        if is_open || response.hovered() {
            ui.painter().rect_filled(
                rect,
                3.0,
                if is_open { theme::selected() } else { theme::rule() },
            );
        }
        response
    }

    fn row_ui(&self, ui: &mut Ui, is_open: bool) -> egui::Response {
        let response = self.button_ui(ui, vec2(ui.available_width(), ROW_PICTURE.y + 4.0), is_open);
        if !ui.is_rect_visible(response.rect) {
            return response;
        }
        let picture =
            Align2::LEFT_CENTER.align_size_within_rect(ROW_PICTURE, response.rect.shrink(2.0));
        self.thumbnail_ui(ui, picture);
        let room = response.rect.with_min_x(picture.right() + 6.0);
        let mut job = egui::text::LayoutJob::simple(
            self.heading.title.clone(),
            theme::body(),
            theme::text(),
            room.width() - 6.0,
        );
        job.wrap.max_rows = 2;
        let title = ui.painter().layout_job(job);
        ui.painter().galley(
            Align2::LEFT_CENTER.align_size_within_rect(title.size(), room).min,
            title,
            theme::text(),
        );
        response.on_hover_ui(|ui| {
            let (_, picture) = ui.allocate_space(CARD_PICTURE * 4.0 / 3.0);
            self.thumbnail_ui(ui, picture);
            ui.monospace(self.heading.name);
        })
    }

    fn card_ui(&self, ui: &mut Ui, caption: &str, width: f32, is_open: bool) -> egui::Response {
        let size = CARD_PICTURE * width / CARD_PICTURE.x;
        let response = self.button_ui(ui, size + vec2(8.0, 26.0), is_open);
        let picture = Rect::from_min_size(response.rect.min + Vec2::splat(4.0), size);
        self.thumbnail_ui(ui, picture);
        let at = picture.left_bottom() + vec2(0.0, 3.0);
        clipped_text(ui, at, Align2::LEFT_TOP, caption, theme::small(), theme::text(), width);
        response.on_hover_text(self.heading.about.split("\n\n").next().unwrap_or_default())
    }

    fn opening(&self) -> Command {
        Command::Open(Source::Sample(self.index))
    }
}

impl SceneBrowser {
    pub fn new() -> Self {
        let entry = |(index, sample): (usize, &samples::Sample)| Entry {
            index,
            heading: sample.heading(),
            thumbnail: OnceCell::new(),
        };
        let entries = samples::all().iter().enumerate().map(entry).collect();
        Self { entries, query: String::new(), revealed: String::new() }
    }

    /// Each, with the command that opens it.
    pub fn samples(&self) -> impl Iterator<Item = (&Heading, Command)> {
        self.entries.iter().map(|entry| (&entry.heading, entry.opening()))
    }

    /// Those that the search finds, under each topic that has any.
    fn found(&self) -> Vec<(&'static str, Vec<&Entry>)> {
        let own = self.entries.iter().filter(|entry| entry.index < samples::own_count());
        let mut groups = vec![("This program's", own.collect::<Vec<_>>())];
        for (title, names) in &samples::GALLERY.topics {
            groups.push((title, names.iter().filter_map(|name| self.named(name)).collect()));
        }
        for (topic, entries) in &mut groups {
            entries.retain(|Entry { heading, .. }| {
                matches(&self.query, &[topic, heading.name, &heading.title, &heading.about])
            });
        }
        groups.retain(|(_, found)| !found.is_empty());
        groups
    }

    fn named(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.heading.name == name)
    }

    /// A sample's picture, `width` wide, over a caption.
    pub fn card_ui(
        &self,
        ui: &mut Ui,
        name: &str,
        caption: &str,
        width: f32,
        session: &Session,
    ) -> Option<Command> {
        let entry = self.named(name)?;
        let is_open = session.scene().name() == name;
        entry.card_ui(ui, caption, width - 8.0, is_open).clicked().then(|| entry.opening())
    }

    pub fn ui(&mut self, ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
        ui.allocate_ui_with_layout(
            vec2(ui.available_width(), 20.0),
            egui::Layout::right_to_left(egui::Align::Center),
            |ui| {
                commands.extend(ui.button("Gallery").clicked().then_some(Command::ShowGallery));
                search_box(ui, &mut self.query, "Search the samples");
            },
        );
        let open = session.scene().name();
        let is_new = std::mem::replace(&mut self.revealed, open.to_owned()) != open;
        let list = egui::ScrollArea::vertical()
            .id_salt("samples")
            .max_height(0.45 * ui.available_height());
        list.auto_shrink([false, true]).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (title, entries) in self.found() {
                ui.add_space(4.0);
                heading(ui, title);
                for entry in entries {
                    let response = entry.row_ui(ui, entry.heading.name == open);
                    if is_new && entry.heading.name == open {
                        response.scroll_to_me_animation(None, egui::style::ScrollAnimation::none());
                    }
                    commands.extend(response.clicked().then(|| entry.opening()));
                }
            }
        });
        ui.separator();
    }

    /// Returns the command that opens the one that was clicked.
    pub fn gallery_ui(&mut self, ui: &mut Ui) -> Option<Command> {
        let (screen, mut chosen) = (ui.ctx().content_rect().size(), None);
        let card = CARD_PICTURE.x + 8.0 + ui.spacing().item_spacing.x;
        ui.set_width(((screen.x - 100.0) / card).floor().clamp(1.0, 7.0) * card + 10.0);
        search_box(ui, &mut self.query, "Search");
        let height = screen.y - 190.0;
        egui::ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .auto_shrink(false)
            .show(ui, |ui| {
                for (title, entries) in self.found() {
                    heading(ui, title);
                    ui.horizontal_wrapped(|ui| {
                        let clicked = entries.iter().filter(|entry| {
                            entry.card_ui(ui, &entry.heading.title, CARD_PICTURE.x, false).clicked()
                        });
                        clicked.for_each(|entry| chosen = Some(entry.opening()));
                    });
                }
            });
        chosen
    }
}

pub fn about_ui(ui: &mut Ui, session: &Session) {
    egui::ScrollArea::vertical()
        .id_salt(("about", session.scene().name()))
        .auto_shrink(false)
        .show(ui, |ui| {
            ui.label(
                egui::RichText::new(session.scene().title()).heading().color(theme::strong_text()),
            );
            if session.scene().about().is_empty() {
                ui.weak("Build the level on the Scene tab, or import one from the File menu.");
                if session.why_no_input().is_none() {
                    ui.weak("Then press Drive to record some input.");
                }
            }
            for paragraph in session.scene().about().split("\n\n") {
                ui.label(paragraph);
                ui.add_space(3.0);
            }
        });
}
