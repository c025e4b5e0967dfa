//! A curve: a thumbnail in its row, and an editor that opens from that.

use eframe::egui::{self, Align2, Pos2, Rect, Response, Sense, Stroke, Ui, Vec2, pos2, vec2};
use quarterstep_sdk::mechanics::curve::Curve;
use quarterstep_sim::explain::Tone;
use quarterstep_sim::schema::MOST_CURVE_KEYS;

use crate::figures::figure;
use crate::theme;

const EDITOR_SIZE: Vec2 = vec2(280.0, 170.0);
/// The least distance in x between two keys that the editor makes.
const GAP: f32 = 0.005;
const REACH: f32 = 9.0;

/// Between a curve's numbers and the screen.
#[derive(Clone, Copy)]
struct Graph {
    rect: Rect,
    /// The least and the greatest value.
    range: [f32; 2],
}

impl Graph {
    fn place(self, [x, y]: [f32; 2]) -> Pos2 {
        let [least, greatest] = self.range;
        self.rect.lerp_inside(vec2(x, 1.0 - (y - least) / (greatest - least)))
    }

    /// Rounded to about a thousandth of each range, so that a drag leaves short numbers.
    fn key(self, at: Pos2) -> [f32; 2] {
        let [least, greatest] = self.range;
        let share = ((at - self.rect.min) / self.rect.size()).clamp(Vec2::ZERO, Vec2::splat(1.0));
        let steps = 10_f32.powf(3.0 - (greatest - least).log10().round());
        let y = (egui::lerp(greatest..=least, share.y) * steps).round() / steps;
        [(share.x * 1e3).round() / 1e3, y.clamp(least, greatest)]
    }

    fn line_ui(self, ui: &Ui, curve: &Curve, width: f32) {
        let count = (0.5 * self.rect.width()).max(2.0) as u16;
        let xs = (0..=count).map(|index| f32::from(index) / f32::from(count));
        let points = xs.map(|x| self.place([x, curve.at(x)]));
        ui.painter().line(points.collect(), Stroke::new(width, theme::ink(Tone::Blue)));
    }
}

/// A button that shows the curve, and opens its editor. Returns the curve if it was changed.
pub fn curve_ui(
    ui: &mut Ui,
    curve: &Curve,
    range: [f32; 2],
    width: f32,
    name: &str,
) -> Option<Curve> {
    let (rect, button) = ui.allocate_exact_size(vec2(width, 18.0), Sense::click());
    button.widget_info(|| {
        egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Edit the curve {name}"))
    });
    ui.painter().rect_filled(
        rect,
        3.0,
        if button.hovered() { theme::rule() } else { theme::well() },
    );
    Graph { rect: rect.shrink2(vec2(4.0, 2.5)), range }.line_ui(ui, curve, 1.5);
    let popup = egui::Popup::from_toggle_button_response(&button)
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    popup.show(|ui| editor_ui(ui, curve, range)).and_then(|shown| shown.inner)
}

/// Returns the curve if it was changed.
pub fn editor_ui(ui: &mut Ui, curve: &Curve, range: [f32; 2]) -> Option<Curve> {
    let (frame, _) = ui.allocate_exact_size(EDITOR_SIZE, Sense::hover());
    let rect = Rect::from_min_max(frame.min + vec2(36.0, 8.0), frame.max - vec2(10.0, 20.0));
    let graph = Graph { rect, range };
    let response =
        ui.interact(rect.expand(REACH), ui.scope_id().with("curve"), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Curve"));
    axes_ui(ui, graph);
    graph.line_ui(ui, curve, 2.0);

    let mut keys = curve.keys().to_vec();
    let active = edit(ui, &response, graph, &mut keys);
    for (index, &key) in keys.iter().enumerate() {
        let color = if active == Some(index) { theme::SELECTION } else { theme::strong_text() };
        ui.painter().circle(graph.place(key), 4.0, color, Stroke::new(1.0, theme::well()));
    }
    let words = match active.and_then(|index| keys.get(index)) {
        Some([x, y]) => format!("At {x}: {y}. Right-click removes it."),
        None => "Drag a key. Drag elsewhere to add one.".to_owned(),
    };
    ui.label(egui::RichText::new(words).font(theme::small()).color(theme::dim_text()));
    if keys == curve.keys() { None } else { Some(Curve::new(keys)) }
}

/// Applies the pointer to the keys. Returns the one that it is on.
fn edit(ui: &Ui, response: &Response, graph: Graph, keys: &mut Vec<[f32; 2]>) -> Option<usize> {
    let pointer = response.interact_pointer_pos().or(response.hover_pos())?;
    let distance = |index: &usize| graph.place(keys[*index]).distance(pointer);
    let nearest = (0..keys.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let mut pointed = nearest.filter(|index| distance(index) <= REACH);
    let [x, y] = graph.key(pointer);

    if response.secondary_clicked() {
        if let Some(index) = pointed.filter(|_| keys.len() > 2) {
            keys.remove(index);
        }
        return None;
    }
    if response.hovered() && ui.input(|input| input.pointer.primary_pressed()) {
        let has_room =
            keys.len() < MOST_CURVE_KEYS && keys.iter().all(|key| (key[0] - x).abs() >= GAP);
        if pointed.is_none() && has_room {
            let index = keys.partition_point(|key| key[0] < x);
            keys.insert(index, [x, y]);
            pointed = Some(index);
        }
        ui.data_mut(|data| data.insert_temp(response.id, pointed));
    }
    if !response.dragged_by(egui::PointerButton::Primary) {
        return pointed;
    }

    // A key stays between its neighbours, so the one that is held keeps its index.
    let held = ui
        .data(|data| data.get_temp::<Option<usize>>(response.id))?
        .filter(|&it| it < keys.len())?;
    let is_after = held == 0 || x - keys[held - 1][0] >= GAP;
    let is_before = keys.get(held + 1).is_none_or(|next| next[0] - x >= GAP);
    keys[held] = [if is_after && is_before { x } else { keys[held][0] }, y];
    Some(held)
}

fn axes_ui(ui: &Ui, graph: Graph) {
    let Graph { rect, range: [least, greatest] } = graph;
    let painter = ui.painter();
    painter.rect_filled(rect, 2.0, theme::well());
    let words = |at: Pos2, align: Align2, number: f32| {
        painter.text(at, align, figure(number.into()), theme::small(), theme::dim_text());
    };
    for share in [0.0, 0.5, 1.0] {
        let value = egui::lerp(least..=greatest, share);
        let at = graph.place([share, value]);
        painter.vline(at.x, rect.y_range(), Stroke::new(1.0, theme::rule()));
        painter.hline(rect.x_range(), at.y, Stroke::new(1.0, theme::rule()));
        words(pos2(at.x, rect.bottom() + 6.0), Align2::CENTER_TOP, share);
        words(pos2(rect.left() - 8.0, at.y), Align2::RIGHT_CENTER, value);
    }
}
