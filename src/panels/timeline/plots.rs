//! One channel over time, with its limit and the same channel of each ghost.

use std::convert::identity;

use eframe::egui::{self, Align2, Color32, Rect, Sense, Ui, pos2, vec2};
use egui_plot::{Line, LineStyle, Plot, PlotBounds, PlotUi, Points};
use quarterstep_sim::explain::Tone;
use quarterstep_sim::{Channel, ChannelKind};

use super::axis::Axis;
use super::curve::{Curve, curve};
use crate::figures::NO_VALUE;
use crate::model::Session;
use crate::theme;
use crate::widgets::{Icon, clipped_text, icon_button};

/// A range smaller than this is rounding, which must not be stretched to fill the plot.
const LEAST_RANGE: f64 = 0.01;

fn column_color(channel: &Channel, index: usize) -> Color32 {
    theme::ink(if channel.columns.len() == 1 { Tone::Orange } else { theme::AXES[index % 3] })
}

fn short(value: f64) -> String {
    let decimals = if value.abs() >= 100.0 {
        0
    } else if value.abs() >= 0.1 || value.abs() < 5e-5 {
        2
    } else {
        4
    };
    format!("{:.decimals$}", if value.abs() < 5e-5 { 0.0 } else { value })
}

/// A curve, and how it is drawn.
struct Trace {
    curve: Curve,
    color: Color32,
    width: f32,
    style: LineStyle,
}

impl Trace {
    fn draw(self, plot: &mut PlotUi) {
        for points in self.curve {
            // A value between two gaps has no neighbour to make a line with.
            if points.len() == 1 {
                plot.points(
                    Points::new("", points).color(self.color).radius(self.width).allow_hover(false),
                );
            } else {
                let line = Line::new("", points).color(self.color).width(self.width);
                plot.line(line.style(self.style).allow_hover(false));
            }
        }
    }
}

/// In the order of drawing: the limit, the ghosts, and the take's own.
fn traces(name: &str, axis: &Axis, buckets: usize, session: &Session) -> Vec<Trace> {
    let own = session.take();
    let channel = session.channel(name);
    let own_curve = |column| curve(column, axis.ticks(own.ticks()), buckets, (identity, identity));
    let mut traces = Vec::new();

    if let Some(limit) = channel.and_then(|channel| own.column(channel.limit.as_ref()?)) {
        let color = theme::ink(Tone::Blue);
        traces.push(Trace {
            curve: own_curve(limit),
            color,
            width: 1.5,
            style: LineStyle::dashed_dense(),
        });
    }
    for (ghost, take) in session.ghosts.visible() {
        // A ghost of another system may lack the channel, or mean a state by the same name.
        let Some(theirs) = take.channel(name) else { continue };
        if is_state(theirs) != channel.is_some_and(is_state) {
            continue;
        }
        let ticks = axis.ticks(own.tick_beside(take, take.ticks()));
        let clocks = (|tick| take.tick_beside(own, tick), |tick| own.tick_beside(take, tick));
        let color = theme::ink(ghost.tone).gamma_multiply(0.8);
        for column in &theirs.columns {
            let curve = curve(column, ticks.clone(), buckets, clocks);
            traces.push(Trace { curve, color, width: 1.0, style: LineStyle::Solid });
        }
    }
    if let Some(channel) = channel {
        for (index, column) in channel.columns.iter().enumerate() {
            let color = column_color(channel, index);
            traces.push(Trace {
                curve: own_curve(column),
                color,
                width: 1.4,
                style: LineStyle::Solid,
            });
        }
    }
    traces
}

fn is_state(channel: &Channel) -> bool {
    matches!(channel.kind, ChannelKind::State(_))
}

/// Returns whether the user closed the plot.
pub fn plot_ui(ui: &mut Ui, lane: Rect, axis: &Axis, name: &str, session: &Session) -> bool {
    let track = axis.track(lane);
    // The line is nearly two pixels wide, so it could show no more.
    let traces = traces(name, axis, track.width() as usize / 2, session);
    let points = traces.iter().flat_map(|trace| &trace.curve).flatten();
    let values = points.map(|point| (point[1], point[1]));
    let (low, high) = values.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    let margin = 0.12 * (high - low) + (LEAST_RANGE - (high - low)).max(0.0) / 2.0;

    ui.painter().rect_filled(track, 2.0, theme::well());
    let plot = Plot::new(("plot", name))
        .width(track.width())
        .height(track.height())
        .min_size(vec2(1.0, 1.0));
    let plot =
        plot.show_axes(false).show_grid(false).show_background(false).show_x(false).show_y(false);
    let plot = plot
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_drag(false)
        .allow_boxed_zoom(false)
        .sense(Sense::hover());
    plot.show(&mut ui.new_child(egui::UiBuilder::new().max_rect(track)), |plot| {
        plot.set_plot_bounds(PlotBounds::from_min_max(
            [axis.first, low - margin],
            [axis.first + axis.span, high + margin],
        ));
        for trace in traces {
            trace.draw(plot);
        }
    });
    if track.height() >= 30.0 {
        let ends = [
            (track.right_top(), Align2::RIGHT_TOP, high),
            (track.right_bottom(), Align2::RIGHT_BOTTOM, low),
        ];
        for (corner, align, value) in ends.into_iter().filter(|_| short(low) != short(high)) {
            let galley = ui.painter().layout_no_wrap(
                short(value),
                egui::FontId::proportional(10.5),
                theme::dim_text(),
            );
            let rect = align.anchor_size(corner - vec2(3.0, 0.0), galley.size());
            ui.painter().rect_filled(
                rect.expand2(vec2(2.0, 0.0)),
                2.0,
                theme::well().gamma_multiply(0.85),
            );
            ui.painter().galley(rect.min, galley, theme::dim_text());
        }
    }
    let channel = session.channel(name);
    if channel.is_none() {
        absence_ui(ui, track, name, session);
    }
    gutter_ui(ui, lane.with_max_x(track.left() - 6.0), name, channel, session.tick())
}

fn absence_ui(ui: &Ui, track: Rect, name: &str, session: &Session) {
    let words = if session.tracing.names().any(|own| own == name) {
        "Following the step through the take…".to_owned()
    } else if session.is_driving() || !session.take().is_finished() {
        format!("This take has not written \"{name}\" yet.")
    } else {
        format!("This take never wrote \"{name}\".")
    };
    let at = track.left_center() + vec2(8.0, 0.0);
    let width = track.width() - 16.0;
    let rect =
        clipped_text(ui, at, Align2::LEFT_CENTER, &words, theme::small(), theme::dim_text(), width);
    ui.interact(rect, ui.scope_id().with(("absent", name)), Sense::hover())
        .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &words));
}

/// The channel's name and its values at the playhead, in the colours of their lines.
fn gutter_ui(
    ui: &mut Ui,
    gutter: Rect,
    name: &str,
    channel: Option<&Channel>,
    tick: usize,
) -> bool {
    let first_line = pos2(gutter.left(), gutter.center().y - 7.0);
    let title = match channel.map_or("", |channel| channel.unit) {
        "" => name.to_owned(),
        unit => format!("{name} ({})", unit.replace("^2", "²")),
    };
    clipped_text(
        ui,
        first_line,
        Align2::LEFT_CENTER,
        &title,
        theme::small(),
        theme::text(),
        gutter.width() - 18.0,
    );
    let readings = readings(channel, tick);
    let width = gutter.width() / readings.len() as f32;
    for (index, (text, color)) in readings.iter().enumerate() {
        let at = first_line + vec2(width * index as f32, 14.0);
        clipped_text(ui, at, Align2::LEFT_CENTER, text, theme::small(), *color, width);
    }
    let response = ui.interact(gutter, ui.scope_id().with(name), Sense::hover());
    response.widget_info(|| {
        let texts: Vec<_> = readings.iter().map(|(text, _)| text.as_str()).collect();
        egui::WidgetInfo::labeled(egui::Role::Label, true, format!("{title}: {}", texts.join(", ")))
    });
    if let Some(channel) = channel.filter(|channel| !channel.doc.is_empty()) {
        response.on_hover_text(channel.doc);
    }
    let corner = Rect::from_center_size(pos2(gutter.right() - 9.0, first_line.y), vec2(18.0, 18.0));
    let mut corner = ui.new_child(egui::UiBuilder::new().id_salt(name).max_rect(corner));
    ui.rect_contains_pointer(gutter)
        && icon_button(&mut corner, Icon::Remove, "Close this plot").clicked()
}

/// One for each column, or a dash where the channel has no value.
fn readings(channel: Option<&Channel>, tick: usize) -> Vec<(String, Color32)> {
    let Some(channel) = channel.filter(|channel| channel.has_value(tick)) else {
        return vec![(NO_VALUE.to_owned(), theme::dim_text())];
    };
    let mut readings = Vec::new();
    for (index, column) in channel.columns.iter().enumerate() {
        let axis = column.name().strip_prefix(&channel.name).unwrap_or_default();
        // Three share the gutter, which has no room for a fourth decimal.
        let value = column.at(tick);
        let is_tight = channel.columns.len() > 1 && (5e-4..0.1).contains(&value.abs());
        let is_nothing = channel.columns.len() > 1 && value.abs() < 5e-4;
        let number = if is_tight {
            format!("{value:.3}")
        } else {
            short(if is_nothing { 0.0 } else { value })
        };
        let text = format!("{} {number}", axis.trim_start_matches('.'));
        readings.push((text.trim().to_owned(), column_color(channel, index)));
    }
    readings
}
