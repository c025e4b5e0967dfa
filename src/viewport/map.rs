//! A diagram's map: its tabs, its picture, its colour key, and what is under the pointer.

use eframe::egui::{self, Align2, Color32, Mesh, Pos2, Rect, Sense, Ui, pos2, vec2};
use quarterstep_sim::explain::{Key, Map, Page, Tone};

use crate::model::{Command, Session};
use crate::theme;

pub const TABS_HEIGHT: f32 = 19.0;
pub const KEY_HEIGHT: f32 = 18.0;

/// Draws the map in `picture`, with its tabs above and its key below. Returns the page in view,
/// and the cell under the pointer.
pub fn map_ui<'a>(
    ui: &Ui,
    picture: Rect,
    map: &'a Map,
    session: &Session,
    commands: &mut Vec<Command>,
) -> Option<(&'a Page, Option<usize>)> {
    let page = map.page(session.step())?;
    let tabs =
        Rect::from_min_size(picture.min - vec2(0.0, TABS_HEIGHT), vec2(picture.width(), 16.0));
    tabs_ui(ui, tabs, map, page, commands);
    key_ui(ui, picture.left_bottom() + vec2(0.0, 0.6 * KEY_HEIGHT), picture.width(), &page.key);

    let response = ui.interact(picture, ui.scope_id().with(("map", page.name)), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Map"));
    let size = vec2(map.columns as f32, (map.pixels.len() / map.columns.max(1)) as f32);
    let hovered = response.hover_pos().and_then(|pointer| {
        let at = ((pointer - picture.min) / picture.size() * size).min(size - vec2(0.5, 0.5));
        map.pixels.get(at.y as usize * map.columns + at.x as usize).map(|&cell| cell as usize)
    });
    let selected =
        session.step().zip(map.first_step).and_then(|(step, first)| step.checked_sub(first));
    picture_ui(ui, picture, map, |cell| {
        let color = page.tones.get(cell).map_or(theme::WELL, |&tone| theme::color(tone));
        let is_lit = hovered == Some(cell) || selected == Some(cell);
        color.lerp_to_gamma(Color32::WHITE, if is_lit { 0.7 } else { 0.0 })
    });
    if let Some(cell) = hovered {
        let step = map.first_step.map(|first| first + cell);
        if response.clicked() && step.is_some() {
            commands.push(Command::SelectStep(step));
        }
        let title = step.map(|step| super::status::step_title(session, step));
        let lines: Vec<_> = title.into_iter().chain(readings(map, cell)).collect();
        // Above the plate, where it hides neither the pixel nor its neighbours.
        let above = ui.max_rect().with_max_x(picture.right() + 8.0).with_max_y(tabs.top() - 30.0);
        let plate =
            super::overlay::banner(ui, above, Align2::RIGHT_BOTTOM, &lines.join("\n"), theme::TEXT);
        ui.interact(plate, ui.scope_id().with("readout"), Sense::hover())
            .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Status, true, lines.join("\n")));
    }
    Some((page, hovered))
}

fn readings(map: &Map, cell: usize) -> Option<String> {
    let words = map.readouts.iter().filter_map(|readout| {
        let value = readout.values.get(cell).filter(|value| value.is_finite())?;
        let rounded = (value * 100.0).round() / 100.0;
        Some(format!("{} {rounded} {}", readout.name, readout.unit).trim_end().to_owned())
    });
    words.reduce(|all, next| format!("{all}  ·  {next}"))
}

fn tabs_ui(ui: &Ui, row: Rect, map: &Map, shown: &Page, commands: &mut Vec<Command>) {
    let room = |page: &Page| page.name.len() as f32 + 1.5;
    let (unit, mut left) = (row.width() / map.pages.iter().map(room).sum::<f32>(), row.left());
    for page in &map.pages {
        let tab = Rect::from_x_y_ranges(left..=left + unit * room(page) - 1.0, row.y_range());
        left += unit * room(page);
        let is_shown = page.step == shown.step;
        let response = ui.interact(tab, ui.scope_id().with(("tab", page.name)), Sense::click());
        response
            .widget_info(|| egui::WidgetInfo::selected(egui::Role::Tab, true, is_shown, page.name));
        let rest = if response.hovered() { theme::RULE } else { theme::PANEL };
        ui.painter().rect_filled(tab, 3.0, if is_shown { theme::SELECTED } else { rest });
        ui.painter().text(
            tab.center(),
            Align2::CENTER_CENTER,
            page.name,
            theme::small(),
            theme::TEXT,
        );
        if response.clicked() {
            commands.push(Command::SelectStep(Some(page.step)));
        }
    }
}

fn picture_ui(ui: &Ui, picture: Rect, map: &Map, color: impl Fn(usize) -> Color32) {
    let rows: Vec<_> = map.pixels.chunks(map.columns.max(1)).collect();
    let pixel = picture.size() / vec2(map.columns as f32, rows.len() as f32);
    // Cells larger than a pixel get a border, or two of one colour would read as one.
    let has_borders = map.ends.len() < map.pixels.len();
    let (mut mesh, mut borders) = (Mesh::default(), Mesh::default());
    for (y, row) in rows.iter().enumerate() {
        for (x, &cell) in row.iter().enumerate() {
            let rect = Rect::from_min_size(picture.min + vec2(x as f32, y as f32) * pixel, pixel);
            mesh.add_colored_rect(rect, color(cell as usize));
            let others = [row.get(x + 1), rows.get(y + 1).and_then(|below| below.get(x))];
            let edges = [rect.with_min_x(rect.right() - 1.0), rect.with_min_y(rect.bottom() - 1.0)];
            for (other, edge) in others.into_iter().zip(edges) {
                if has_borders && other.is_some_and(|&other| other != cell) {
                    borders.add_colored_rect(edge, Color32::from_black_alpha(120));
                }
            }
        }
    }
    ui.painter().extend([mesh.into(), borders.into()]);
}

fn key_ui(ui: &Ui, start: Pos2, width: f32, key: &Key) {
    let painter = ui.painter();
    let words = |x: f32, align, text: &str| {
        painter.text(pos2(x, start.y), align, text, theme::small(), theme::TEXT)
    };
    let patch = |from: f32, to: f32, tone| {
        let rect = Rect::from_x_y_ranges(from..=to, start.y - 4.0..=start.y + 4.0);
        painter.add(egui::Shape::mesh({
            let mut mesh = Mesh::default();
            mesh.add_colored_rect(rect, theme::color(tone));
            mesh
        }));
    };
    match key {
        Key::Scale(least, most) => {
            const BANDS: u8 = 32;
            let left = words(start.x, Align2::LEFT_CENTER, least).right() + 5.0;
            let right = words(start.x + width, Align2::RIGHT_CENTER, most).left() - 5.0;
            let at = |band: u8| egui::lerp(left..=right, f32::from(band) / f32::from(BANDS));
            for band in 0..BANDS {
                patch(at(band), at(band + 1), Tone::Scale(f32::from(band) / f32::from(BANDS - 1)));
            }
        }
        Key::Swatches(swatches) => {
            swatches.iter().fold(start.x, |left, (tone, meaning)| {
                patch(left, left + 10.0, *tone);
                words(left + 13.0, Align2::LEFT_CENTER, meaning).right() + 8.0
            });
        }
        _ => {}
    }
}
