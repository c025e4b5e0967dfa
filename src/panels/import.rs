//! Asks for the unit and the up axis of a level, while the viewport shows the answer.

use eframe::egui::{self, Align2, Rect, Stroke, Ui, pos2, vec2};
use glam::DVec3;
use quarterstep_sim::explain::Tone;
use quarterstep_sim::{Error, Fit};

use super::dialogs::Answer;
use crate::theme;

const UNITS: [(&str, f64); 5] =
    [("m", 1.0), ("cm", 0.01), ("mm", 0.001), ("feet", 0.3048), ("inches", 0.0254)];
const FIGURE_HEIGHT: f32 = 1.8;

#[derive(Clone, Copy, PartialEq)]
pub struct ImportChoice {
    pub fit: Fit,
    pub replaces: bool,
    /// How many of its objects have names that mean something to an engine.
    pub marked: usize,
}

/// `loaded` is the choice and the size that it gives, once the file has been read.
pub fn import_ui(
    ctx: &egui::Context,
    name: &str,
    loaded: Option<(&mut ImportChoice, DVec3)>,
    status: Result<bool, &Error>,
) -> Option<Answer> {
    let window = egui::Window::new(format!("Import {name}")).id(egui::Id::unique("import"));
    let window = window
        .default_width(296.0)
        .collapsible(false)
        .resizable(false)
        .anchor(Align2::RIGHT_TOP, [-8.0, 34.0]);
    let answer = window.show(ctx, |ui| {
        ui.set_width(296.0);
        if let Some((choice, size)) = loaded {
            choice_ui(ui, choice);
            scale_ui(ui, size.as_vec3());
            ui.label(format!(
                "{:.1} m wide, {:.1} m high and {:.1} m deep",
                size.x, size.y, size.z
            ));
        }
        if let Err(error) = status {
            ui.colored_label(ui.visuals().error_fg_color, error.to_string());
        }
        let buttons = |ui: &mut Ui| {
            let import = ui.add_enabled(status == Ok(true), egui::Button::new("Import")).clicked();
            let cancel =
                ui.button("Cancel").clicked() || ui.input(|it| it.key_pressed(egui::Key::Escape));
            if status == Ok(false) {
                ui.spinner();
            }
            import.then_some(Answer::Yes).or(cancel.then_some(Answer::Close))
        };
        ui.horizontal(buttons).inner
    });
    answer?.inner?
}

fn choice_ui(ui: &mut Ui, ImportChoice { fit, replaces, marked }: &mut ImportChoice) {
    egui::Grid::new("fit").show(ui, |ui| {
        ui.label("Unit");
        ui.horizontal(|ui| {
            UNITS
                .iter()
                .for_each(|&(name, scale)| _ = ui.selectable_value(&mut fit.scale, scale, name))
        });
        ui.end_row();
        ui.label("");
        let speed = 0.01 * fit.scale;
        ui.add(
            egui::DragValue::new(&mut fit.scale)
                .range(1e-5..=1e4)
                .speed(speed)
                .prefix("one unit is ")
                .suffix(" m"),
        );
        ui.end_row();
        ui.label("Up");
        ui.horizontal(|ui| {
            ui.selectable_value(&mut fit.z_is_up, false, "+Y")
                .on_hover_text("glTF, Godot, Unity and Maya");
            ui.selectable_value(&mut fit.z_is_up, true, "+Z")
                .on_hover_text("Unreal, Blender and 3ds Max");
        });
        ui.end_row();
    });
    if *marked > 0 {
        let words = format!("Follow engines' naming conventions ({marked} named)");
        ui.checkbox(&mut fit.conventions, words).on_hover_text(
            "-colonly and UCX_ objects only collide. -noimp, -navmesh and _LOD1 are left out.",
        );
    }
    ui.checkbox(replaces, "Replace the level, and start on its floor");
}

/// The level's box from the side, and a person beside it.
fn scale_ui(ui: &mut Ui, size: glam::Vec3) {
    let (_, well) = ui.allocate_space(vec2(ui.available_width(), 96.0));
    let (painter, room) = (ui.painter_at(well), well.shrink2(vec2(8.0, 16.0)));
    painter.rect_filled(well, 3.0, theme::well());
    let width = size.x.max(size.z);
    let scale =
        ((room.width() - 50.0) / width.max(1e-6)).min(room.height() / size.y.max(FIGURE_HEIGHT));
    let level = Rect::from_min_size(
        pos2(room.left() + 50.0, room.bottom() - size.y * scale),
        vec2(width, size.y) * scale,
    );
    painter.rect_filled(level.expand(0.5), 0.0, theme::LEVEL);

    let (tall, color) = ((FIGURE_HEIGHT * scale).max(1.5), theme::ink(Tone::Orange));
    let at = |x: f32, y: f32| room.left_bottom() + vec2(22.0 + x * tall, -y * tall);
    let limbs = [
        [0.0, 0.85, 0.0, 0.47],
        [0.0, 0.47, -0.09, 0.0],
        [0.0, 0.47, 0.09, 0.0],
        [0.0, 0.8, -0.16, 0.5],
        [0.0, 0.8, 0.16, 0.5],
    ];
    for [x, y, to_x, to_y] in limbs {
        painter
            .line_segment([at(x, y), at(to_x, to_y)], Stroke::new((0.06 * tall).max(1.0), color));
    }
    painter.circle_filled(at(0.0, 0.93), 0.07 * tall, color);
    painter.text(
        at(0.0, 0.0),
        Align2::CENTER_TOP,
        format!("{FIGURE_HEIGHT} m"),
        theme::small(),
        color,
    );
    let words = format!("{:.1} people high", size.y / FIGURE_HEIGHT);
    painter.text(level.left_bottom(), Align2::LEFT_TOP, words, theme::small(), theme::dim_text());
}
