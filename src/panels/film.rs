//! Asks what to render, and shows how far it has got.

use eframe::egui::{self, Ui};

use crate::model::Session;
use crate::model::order::{Format, Order, Part};
use crate::widgets::modal;

const SIZES: [[u32; 2]; 5] = [[640, 360], [800, 450], [1280, 720], [1920, 1080], [3840, 2160]];

pub struct FilmForm {
    pub order: Order,
    has_ffmpeg: bool,
}

impl FilmForm {
    pub fn new(session: &Session, has_ffmpeg: bool) -> Self {
        let part = Part::Range(0, session.last_tick());
        let order = Order {
            format: Format::Gif,
            part,
            size: SIZES[1],
            fps: None,
            speed: 1.0,
            versions: Vec::new(),
        };
        Self { order, has_ffmpeg }
    }

    pub fn ui(&mut self, ui: &mut Ui, session: &Session) {
        let (order, last) = (&mut self.order, session.last_tick());
        egui::Grid::new("film").spacing([14.0, 8.0]).show(ui, |ui| {
            row_ui(ui, "Format", |ui| {
                for format in Format::ALL {
                    ui.add_enabled_ui(format != Format::Mp4 || self.has_ffmpeg, |ui| {
                        ui.selectable_value(
                            &mut order.format,
                            format,
                            format.extension().to_uppercase(),
                        )
                    });
                }
            });
            if order.format != Format::Png && order.part == Part::Playhead {
                order.part = Part::Range(0, last);
            }
            row_ui(ui, "Of", |ui| {
                let range = if let Part::Range(..) = order.part {
                    order.part
                } else {
                    Part::Range(0, last)
                };
                for (part, name, enabled) in [
                    (Part::Playhead, "This tick", order.format == Format::Png),
                    (range, "A range", true),
                    (Part::Tour, "The tour", !session.scene().bookmarks().is_empty()),
                ] {
                    ui.add_enabled_ui(enabled, |ui| {
                        ui.selectable_value(&mut order.part, part, name)
                    });
                }
            });
            if let Part::Range(from, to) = &mut order.part {
                row_ui(ui, "Ticks", |ui| {
                    ui.add(egui::DragValue::new(from).range(0..=*to));
                    ui.label("to");
                    ui.add(egui::DragValue::new(to).range(*from..=last));
                });
            }
            if order.part != Part::Playhead {
                row_ui(ui, "Speed", |ui| {
                    ui.add(
                        egui::Slider::new(&mut order.speed, 0.05..=8.0)
                            .logarithmic(true)
                            .suffix("×"),
                    );
                });
            }
            row_ui(ui, "Size", |ui| {
                for size in SIZES {
                    ui.selectable_value(&mut order.size, size, format!("{}×{}", size[0], size[1]));
                }
            });
        });
        ui.add_space(4.0);
        ui.weak(match (order.format, order.part) {
            (Format::Png, Part::Range(..)) => {
                "A numbered file for each frame, with the viewport's camera and layers."
            }
            (Format::Png, Part::Tour) => "A numbered file for each stop, with its caption.",
            (_, Part::Tour) => "Each stop with its own camera, layers and caption.",
            _ => "With the viewport's camera, layers, ghosts and 2D views.",
        });
        if !self.has_ffmpeg {
            ui.label("An MP4 needs ffmpeg, which is not installed. A GIF needs nothing.");
        }
    }
}

fn row_ui(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    ui.label(name);
    ui.horizontal(contents);
    ui.end_row();
}

/// Returns whether the user stopped it.
pub fn progress_ui(ctx: &egui::Context, (done, total): (usize, usize)) -> bool {
    let modal = modal(ctx).show(ctx, |ui| {
        ui.set_width(320.0);
        ui.heading("Rendering");
        let bar = egui::ProgressBar::new(done as f32 / total.max(1) as f32);
        ui.add(bar.text(format!("{done} of {total} frames")));
        ui.button("Stop").clicked()
    });
    modal.inner
}
