//! A sweep as a curve or, with two axes, as a heat map.

use eframe::egui::{self, Align2, Color32, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};
use quarterstep_sim::Scene;
use quarterstep_sim::explain::Tone;
use quarterstep_sim::lab::Sweep;
use serde_json::Value;

use crate::figures::{figure, plain};
use crate::theme;
use crate::widgets::clipped_text;

const HEIGHT: f32 = 190.0;
const GUTTER: f32 = 46.0;

fn short(value: &Value) -> String {
    value.as_f64().map_or_else(|| plain(value), figure)
}

/// Returns the cell that was clicked. The one whose values `scene` has is outlined.
pub fn chart_ui(ui: &mut Ui, sweep: &Sweep, scene: &Scene) -> Option<usize> {
    let (axes, cells, metric) = (sweep.axes(), sweep.cells(), &sweep.metrics()[0]);
    let (columns, rows) = (axes[0].values.len(), axes.get(1).map_or(1, |axis| axis.values.len()));
    let (whole, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT + 54.0), Sense::hover());
    let area = Rect::from_min_size(
        whole.min + vec2(GUTTER, 18.0),
        vec2(whole.width() - GUTTER - 2.0, HEIGHT),
    );
    let size = area.size() / vec2(columns as f32, rows as f32);
    let place = |cell: usize| {
        Rect::from_min_size(
            area.min + size * vec2((cell / rows) as f32, (rows - 1 - cell % rows) as f32),
            size,
        )
    };
    let numbers = cells.iter().flatten().map(|cell| cell.metrics[0]).filter(|it| it.is_finite());
    let (low, high) =
        numbers.map(|it| (it, it)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    let share = |number: f64| if high > low { ((number - low) / (high - low)) as f32 } else { 0.5 };

    let (painter, has_checks) = (ui.painter(), !sweep.scene().written("expect").is_null());
    painter.rect_filled(area, 2.0, theme::well());
    let mut curve = Vec::new();
    for (index, cell) in
        cells.iter().enumerate().filter_map(|(index, cell)| Some((index, (*cell)?)))
    {
        let (rect, number, verdict) =
            (place(index), cell.metrics[0], theme::ink(theme::verdict(cell.passed).0));
        if axes.len() == 1 {
            painter.rect_filled(
                rect,
                0.0,
                if has_checks { verdict.gamma_multiply(0.22) } else { Color32::TRANSPARENT },
            );
            curve.extend(number.is_finite().then(|| {
                pos2(rect.center().x, area.bottom() - 8.0 - (HEIGHT - 16.0) * share(number))
            }));
        } else if metric == "passed" {
            painter.rect_filled(
                rect.shrink(0.3),
                0.0,
                verdict.gamma_multiply(if cell.passed { 0.9 } else { 0.4 }),
            );
        } else {
            let tone =
                if number.is_finite() { Tone::Scale(share(number)) } else { Tone::Shade(0.3) };
            painter.rect_filled(rect, 0.0, theme::ink(tone));
            if has_checks && cell.passed {
                painter.circle(
                    rect.center(),
                    (0.25 * size.min_elem()).min(3.0),
                    theme::strong_text(),
                    Stroke::new(0.7, theme::well()),
                );
            }
        }
    }
    painter.line(curve.clone(), Stroke::new(1.4, theme::ink(Tone::Orange)));
    curve.iter().for_each(|&point| {
        _ = painter.circle_filled(point, (0.4 * size.x).min(2.5), theme::ink(Tone::Orange))
    });
    let now: Vec<_> = axes.iter().map(|axis| short(scene.value(&axis.key))).collect();
    let own = axes
        .iter()
        .zip(&now)
        .map(|(axis, now)| axis.values.iter().position(|value| short(value) == *now));
    if let Some(own) = own.collect::<Option<Vec<_>>>() {
        painter.rect_stroke(
            place(own[0] * rows + own.get(1).unwrap_or(&0)),
            0.0,
            Stroke::new(1.5, theme::strong_text()),
            StrokeKind::Inside,
        );
    }
    labels_ui(ui, sweep, area, [low, high], has_checks);

    let response = ui.interact(area, ui.scope_id().with("cells"), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Sweep cells"));
    let pointer = response.hover_pos().or(response.interact_pointer_pos())?;
    let index = (0..cells.len()).find(|&cell| place(cell).contains(pointer))?;
    let lines = axes
        .iter()
        .zip(sweep.values(index))
        .map(|(axis, value)| format!("{} = {}", axis.key, short(value)));
    let result = cells[index].map(|cell| format!("{metric} = {}", figure(cell.metrics[0])));
    let clicked = response.clicked();
    response.on_hover_text_at_pointer(lines.chain(result).collect::<Vec<_>>().join("\n"));
    clicked.then_some(index)
}

fn labels_ui(ui: &Ui, sweep: &Sweep, area: Rect, [low, high]: [f64; 2], has_checks: bool) {
    let (axes, metric) = (sweep.axes(), &sweep.metrics()[0]);
    let text = |at, align, text: &str, width| {
        _ = clipped_text(ui, at, align, text, theme::small(), theme::dim_text(), width)
    };
    let ends = |axis: usize| {
        [axes[axis].values.first(), axes[axis].values.last()]
            .map(|it| it.map(short).unwrap_or_default())
    };
    let (upwards, [bottom, top]) =
        axes.get(1).map_or((metric, [low, high].map(figure)), |axis| (&axis.key, ends(1)));
    text(area.left_top() - vec2(GUTTER, 3.0), Align2::LEFT_BOTTOM, upwards, area.width() + GUTTER);
    text(area.left_top() - vec2(4.0, 0.0), Align2::RIGHT_TOP, &top, GUTTER - 4.0);
    text(area.left_bottom() - vec2(4.0, 0.0), Align2::RIGHT_BOTTOM, &bottom, GUTTER - 4.0);
    text(area.left_bottom(), Align2::LEFT_TOP, &ends(0)[0], 0.24 * area.width());
    text(area.right_bottom(), Align2::RIGHT_TOP, &ends(0)[1], 0.24 * area.width());
    text(area.center_bottom(), Align2::CENTER_TOP, &axes[0].key, 0.52 * area.width());

    let corner = area.left_bottom() + vec2(-GUTTER, 19.0);
    if axes.len() == 1 || metric == "passed" {
        return text(
            corner,
            Align2::LEFT_TOP,
            if has_checks { "Green passes every check, and red does not." } else { "" },
            area.width() + GUTTER,
        );
    }
    for step in (0..20_u8).map(f32::from) {
        let slice = Rect::from_min_size(corner + vec2(2.0 * step, 3.0), vec2(2.0, 9.0));
        ui.painter().rect_filled(slice, 0.0, theme::ink(Tone::Scale(step / 19.0)));
    }
    let key = format!(
        "{} to {}{}",
        figure(low),
        figure(high),
        if has_checks { "; a dot passes every check" } else { "" }
    );
    text(corner + vec2(GUTTER, 0.0), Align2::LEFT_TOP, &key, area.width());
}
