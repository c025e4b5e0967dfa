use std::convert::identity;
use std::ops::RangeInclusive;

use eframe::egui::{self, Align2, Color32, Rect, Sense, Ui, pos2, vec2};
use egui_plot::{Line, LineStyle, Plot, PlotBounds};
use quarterstep_sim::explain::Tone;
use quarterstep_sim::{Channel, Column};

use super::axis::Axis;
use crate::app::Session;
use crate::panels::widgets::{Icon, clipped_text, icon_button};
use crate::theme;

/// A range smaller than this is rounding, which must not be stretched to fill the plot.
const LEAST_RANGE: f64 = 0.01;

/// At most two points for each of `buckets`: its lowest and its highest, in order. However far the
/// view is zoomed out, a spike of one tick keeps its full height.
///
/// `to_column` and `from_column` turn the timeline's ticks into the column's and back.
fn envelope(
    column: &Column,
    ticks: RangeInclusive<usize>,
    buckets: usize,
    (to_column, from_column): (impl Fn(usize) -> usize, impl Fn(usize) -> usize),
) -> Vec<[f64; 2]> {
    let (first, last) = (to_column(*ticks.start()), to_column(*ticks.end()));
    let size = (last + 1).saturating_sub(first).div_ceil(buckets.max(1)).max(1);
    let mut points = Vec::with_capacity(2 * buckets);
    for start in (first..=last).step_by(size) {
        let [low, high] = column.extremes(start..=last.min(start + size - 1));
        let ends = [low.min(high), low.max(high)];
        for &tick in &ends[usize::from(low == high)..] {
            let point = [from_column(tick) as f64, column.at(tick)];
            points.extend(point[1].is_finite().then_some(point));
        }
    }
    points
}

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

/// Returns whether the user closed the plot.
pub fn plot_ui(ui: &mut Ui, lane: Rect, axis: &Axis, channel: &Channel, session: &Session) -> bool {
    let track = axis.track(lane);
    let ticks = axis.ticks(session.take().ticks());
    // The line is nearly two pixels wide, so it could show no more.
    let buckets = track.width() as usize / 2;
    let line = |column| envelope(column, ticks.clone(), buckets, (identity, identity));
    let lines: Vec<_> = channel.columns.iter().map(line).collect();
    let limit = channel.limit.as_ref().and_then(|name| session.take().column(name)).map(line);
    let mut ghosts = Vec::new();
    for (ghost, take) in session.ghosts.visible() {
        let (own, columns) =
            (session.take(), take.channel(&channel.name).map_or(&[][..], |it| &it.columns));
        let ticks = axis.ticks(own.tick_beside(take, take.ticks()));
        let clocks = (|tick| take.tick_beside(own, tick), |tick| own.tick_beside(take, tick));
        let line = |column| envelope(column, ticks.clone(), buckets, clocks);
        ghosts.extend(columns.iter().map(|column| (line(column), theme::ink(ghost.tone))));
    }
    let others = ghosts.iter().map(|(points, _)| points);
    let values =
        lines.iter().chain(&limit).chain(others).flatten().map(|point| (point[1], point[1]));
    let (low, high) = values.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    let margin = 0.12 * (high - low) + (LEAST_RANGE - (high - low)).max(0.0) / 2.0;

    ui.painter().rect_filled(track, 2.0, theme::well());
    let plot = Plot::new(("plot", &channel.name))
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
        if let Some(points) = limit {
            let line = Line::new("limit", points).style(LineStyle::dashed_dense());
            plot.line(line.color(theme::ink(Tone::Blue)).allow_hover(false));
        }
        for (points, color) in ghosts {
            plot.line(
                Line::new("ghost", points)
                    .color(color.gamma_multiply(0.8))
                    .width(1.0)
                    .allow_hover(false),
            );
        }
        for (index, (points, column)) in lines.into_iter().zip(&channel.columns).enumerate() {
            plot.line(
                Line::new(column.name(), points)
                    .color(column_color(channel, index))
                    .width(1.4)
                    .allow_hover(false),
            );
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
    gutter_ui(ui, lane.with_max_x(track.left() - 6.0), channel, session.tick())
}

/// The channel's name and its values at the playhead, in the colours of their lines.
fn gutter_ui(ui: &mut Ui, gutter: Rect, channel: &Channel, tick: usize) -> bool {
    let unit = if channel.unit.is_empty() { String::new() } else { format!(" ({})", channel.unit) };
    let first_line = pos2(gutter.left(), gutter.center().y - 7.0);
    let title = format!("{}{unit}", channel.name);
    clipped_text(
        ui,
        first_line,
        Align2::LEFT_CENTER,
        &title,
        theme::small(),
        theme::text(),
        gutter.width() - 18.0,
    );
    let width = gutter.width() / channel.columns.len() as f32;
    for (index, column) in channel.columns.iter().enumerate() {
        let axis =
            column.name().strip_prefix(&channel.name).unwrap_or_default().trim_start_matches('.');
        let text = format!("{axis} {}", short(column.at(tick)));
        let at = first_line + vec2(width * index as f32, 14.0);
        clipped_text(
            ui,
            at,
            Align2::LEFT_CENTER,
            text.trim(),
            theme::small(),
            column_color(channel, index),
            width,
        );
    }
    ui.interact(gutter, ui.scope_id().with(&channel.name), Sense::hover())
        .on_hover_text(channel.doc);
    let corner = Rect::from_center_size(pos2(gutter.right() - 9.0, first_line.y), vec2(18.0, 18.0));
    let mut corner = ui.new_child(egui::UiBuilder::new().id_salt(&channel.name).max_rect(corner));
    ui.rect_contains_pointer(gutter)
        && icon_button(&mut corner, Icon::Remove, "Close this plot").clicked()
}

#[cfg(test)]
mod tests {
    use std::convert::identity;

    use quarterstep_sim::{Result, Take};

    use super::envelope;

    #[test]
    fn extremes_survive_any_zoom_and_a_close_view_has_every_tick() -> Result<()> {
        let take = Take::simulate(crate::samples::all()[0].open()?.scene())?;
        for column in take.columns() {
            let every: Vec<_> = (0..=take.ticks()).map(|it| [it as f64, column.at(it)]).collect();
            let drawn = |buckets| envelope(column, 0..=take.ticks(), buckets, (identity, identity));
            let range = |points: &[[f64; 2]]| {
                points
                    .iter()
                    .fold((f64::MAX, f64::MIN), |all, it| (all.0.min(it[1]), all.1.max(it[1])))
            };
            for (buckets, points) in [1, 7, 100].map(|buckets| (buckets, drawn(buckets))) {
                assert!(points.len() <= 2 * buckets && points.is_sorted_by_key(|point| point[0]));
                assert_eq!(range(&points), range(&every));
            }
            assert_eq!(drawn(10_000), every);
        }
        Ok(())
    }
}
