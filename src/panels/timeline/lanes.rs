//! The ruler with its markers, the bands of states, and the input.

use eframe::egui::{self, Align2, Color32, Rect, Sense, Stroke, Ui, pos2, vec2};
use quarterstep_sim::code::EventKind;
use quarterstep_sim::explain::Tone;
use quarterstep_sim::{Channel, Control, Take};

use super::axis::Axis;
use crate::figures::{NO_VALUE, sentence};
use crate::model::{Command, Session};
use crate::panels::params::timed_changes;
use crate::theme;
use crate::widgets::clipped_text;

const STATE_TONES: [Tone; 6] =
    [Tone::Grey, Tone::Blue, Tone::Orange, Tone::Green, Tone::Pink, Tone::Yellow];
const LEAST_LABEL_SPACING: f64 = 64.0;
const LEAST_EVENT_SPACING: f64 = 4.0;
/// So many ticks of one state are passed over at a time.
const STRETCH: usize = 512;

/// The least of 1, 2, 5, 10, 20, … times a power of ten that is at least `wanted`.
fn round_step(wanted: f64) -> f64 {
    let decade = 10_f64.powf(wanted.log10().floor());
    [1.0, 2.0, 5.0, 10.0]
        .map(|factor| factor * decade)
        .into_iter()
        .find(|&step| step >= wanted)
        .unwrap_or(wanted)
}

fn name_ui(ui: &Ui, lane: Rect, name: &str) -> Rect {
    clipped_text(
        ui,
        lane.left_center(),
        Align2::LEFT_CENTER,
        name,
        theme::small(),
        theme::dim_text(),
        90.0,
    )
}

pub fn ruler_ui(ui: &Ui, lane: Rect, axis: &Axis, session: &Session) {
    let (track, rate) = (axis.track(lane), f64::from(session.take().scene().tick_rate()));
    let painter = ui.painter().with_clip_rect(track);
    painter.rect_filled(track, 2.0, theme::well());
    // Seconds, until the view is so close that ticks are the useful unit.
    let ticks_apart = axis.span * LEAST_LABEL_SPACING / f64::from(track.width().max(1.0));
    let in_ticks = ticks_apart < rate / 6.0;
    let scene = session.take().scene();
    // A recording's frames are evenly spaced, so its seconds are not.
    let is_uneven = scene.reel().is_some() && !in_ticks;
    let per_unit = if in_ticks { 1.0 } else { rate };
    let mut first = axis.first / per_unit;
    let mut last = (axis.first + axis.span) / per_unit;
    if is_uneven {
        first = scene.seconds_at(axis.first as usize);
        last = scene.seconds_at((axis.first + axis.span).ceil() as usize);
    }
    let apart = (last - first) * ticks_apart / axis.span;
    let step = round_step(if in_ticks { apart.max(1.0) } else { apart });
    name_ui(ui, lane, if in_ticks { "ticks" } else { "seconds" });

    let parts = if in_ticks { step.min(5.0) } else { 5.0 };
    let minor = step / parts;
    let mut free_from = f32::NEG_INFINITY;
    for index in (first / minor) as i64..=(last / minor) as i64 {
        let number = index as f64 * minor;
        let is_major = index % parts as i64 == 0;
        let tick = if is_uneven { scene.tick_at(number) as f64 } else { number * per_unit };
        let (x, length) = (axis.x_of(tick), if is_major { 9.0 } else { 4.0 });
        painter.vline(
            x,
            track.bottom() - length..=track.bottom(),
            Stroke::new(1.0, theme::dim_text().gamma_multiply(0.6)),
        );
        if is_major && (free_from..track.right() - 24.0).contains(&x) {
            free_from = x + 0.5 * LEAST_LABEL_SPACING as f32;
            let text = ((number * 1e3).round() / 1e3).to_string();
            painter.text(
                pos2(x + 4.0, track.top() + 3.0),
                Align2::LEFT_TOP,
                text,
                theme::small(),
                theme::dim_text(),
            );
        }
    }
    if session.take().ticks() < session.last_tick() {
        let pending = axis.between(lane, session.take().ticks() as f64, session.last_tick() as f64);
        painter.rect_filled(pending, 0.0, theme::rule().gamma_multiply(0.7));
    }
}

/// A recording's log lines and changes of sliders that are in view, thinned so that each can be seen.
fn events(session: &Session, axis: &Axis) -> Vec<(usize, usize, Tone, String)> {
    let Some(reel) = session.take().scene().reel() else { return Vec::new() };
    let in_view = axis.ticks(session.take().ticks());
    let ticks_apart = axis.span * LEAST_EVENT_SPACING / f64::from(axis.x.span().max(1.0));
    let mut marks = Vec::new();
    reel.with_events(|events| {
        let kinds = [
            (EventKind::Note, Tone::Grey),
            (EventKind::Warning, Tone::Orange),
            (EventKind::Tuned, Tone::Yellow),
        ];
        for (kind, tone) in kinds {
            let mut free_from = 0.0;
            for event in events.iter().filter(|it| it.kind == kind && in_view.contains(&it.frame)) {
                if event.frame as f64 >= free_from {
                    free_from = event.frame as f64 + ticks_apart;
                    marks.push((event.frame, event.frame, tone, event.text.clone()));
                }
            }
        }
    });
    marks
}

/// Findings, log lines, parameter changes, search results and bookmarks. Pointing at one describes it, and a
/// click goes there.
pub fn markers_ui(
    ui: &Ui,
    lane: Rect,
    axis: &Axis,
    session: &Session,
    commands: &mut Vec<Command>,
) {
    let (scene, search) = (session.scene(), session.search());
    let findings = session.take().findings().iter().enumerate().map(|(index, it)| {
        (it.tick, it.last_tick, Tone::Red, sentence(&it.message), Command::GoToFinding(index))
    });
    let changes = timed_changes(scene)
        .into_iter()
        .map(|it| (it.tick, it.tick, Tone::Yellow, format!("{} becomes {}", it.key, it.value)));
    let found = search
        .found
        .iter()
        .flatten()
        .map(|run| (*run.start(), *run.end(), Tone::Blue, search.condition.clone()));
    let bookmarks = scene.bookmarks().iter().map(|it| {
        let text = format!("{}\n{}", it.title, it.note).trim_end().to_owned();
        (scene.tick_at(it.at), scene.tick_at(it.to.unwrap_or(it.at)), Tone::Pink, text)
    });
    let others = bookmarks
        .chain(found)
        .chain(events(session, axis))
        .chain(changes)
        .map(|(tick, last, tone, text)| (tick, last, tone, text, Command::Seek(tick)));
    for (index, (tick, last, tone, text, command)) in others.chain(findings).enumerate() {
        // What the user marked runs along the top, so that it never hides a finding.
        let is_users = matches!(tone, Tone::Pink | Tone::Blue);
        let heights = if is_users {
            lane.top()..=lane.top() + 4.0
        } else {
            lane.bottom() - 7.0..=lane.bottom()
        };
        let rect =
            axis.between(Rect::from_x_y_ranges(lane.x_range(), heights), tick as f64, last as f64);
        if rect.is_positive() {
            ui.painter().rect_filled(rect.expand2(vec2(1.0, 0.0)), 1.5, theme::ink(tone));
            if tone == Tone::Pink {
                // Ranges overlap, so each shows where it starts.
                ui.painter().circle(
                    rect.left_center(),
                    3.5,
                    theme::ink(tone),
                    Stroke::new(1.0, theme::well()),
                );
            }
            let response = ui.interact(
                rect.expand(3.0),
                ui.scope_id().with(("marker", index)),
                Sense::click(),
            );
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &text));
            if response.on_hover_text(format!("Tick {tick}: {text}")).clicked() {
                commands.push(command);
            }
        }
    }
}

fn segment_ui(ui: &Ui, rect: Rect, color: Color32, text: impl FnOnce() -> String) {
    if rect.is_positive() {
        let rounding = if rect.width() > 6.0 { 2.0 } else { 0.0 };
        ui.painter().rect_filled(rect, rounding, theme::well().lerp_to_gamma(color, 0.36));
    }
    if rect.width() > 34.0 {
        let at = rect.left_center() + vec2(8.0, 0.0);
        clipped_text(
            ui,
            at,
            Align2::LEFT_CENTER,
            &text(),
            theme::small(),
            theme::text(),
            rect.width() - 14.0,
        );
    }
}

pub fn band_ui(ui: &Ui, lane: Rect, axis: &Axis, channel: &Channel, session: &Session) {
    name_ui(ui, lane, &channel.name);
    let now = channel.state_at(session.tick()).unwrap_or(NO_VALUE);
    let at = pos2(axis.x.min - 8.0, lane.center().y);
    clipped_text(ui, at, Align2::RIGHT_CENTER, now, theme::small(), theme::text(), 84.0);
    let id = ui.scope_id().with(("band", &channel.name));
    ui.interact(lane.with_max_x(axis.x.min), id, Sense::hover()).widget_info(|| {
        egui::WidgetInfo::labeled(egui::Role::Label, true, format!("{}: {now}", channel.name))
    });

    let (column, ticks) = (&channel.columns[0], axis.ticks(session.take().ticks()));
    // No run is drawn narrower than a pixel, which bounds how many there are.
    let least = (axis.span / f64::from(axis.track(lane).width().max(1.0))).max(1.0) as usize;
    let mut start = *ticks.start();
    let last = *ticks.end();
    let state_at = |tick: usize| column.has_value(tick).then(|| column.at(tick) as usize);
    while start <= last {
        let state = state_at(start);

        // Most of a long take is in long runs, which are passed over a stretch at a time.
        let mut from = start + least;
        while column.gaps().is_empty() && from + STRETCH <= last && state_at(from) == state {
            let extremes = column.extremes(from..=from + STRETCH);
            if extremes.map(state_at) != [state; 2] {
                break;
            }
            from += STRETCH;
        }
        let end = (from..=last).find(|&tick| state_at(tick) != state).unwrap_or(last + 1);
        if let Some(state) = state {
            let color = theme::ink(STATE_TONES[state % STATE_TONES.len()]);
            let rect = axis.between(lane, start as f64 - 0.5, end as f64 - 0.5);
            segment_ui(ui, rect, color, || channel.state_at(start).unwrap_or_default().to_owned());
        }
        start = end;
    }
}

pub fn input_ui(ui: &Ui, lane: Rect, axis: &Axis, take: &Take) {
    name_ui(ui, lane, "input");
    ui.painter().rect_filled(axis.track(lane), 2.0, theme::well());
    let ends = take.input().iter().skip(1).map(|(tick, _)| *tick).chain([usize::MAX]);
    for ((start, frame), end) in take.input().iter().zip(ends) {
        let controls = take.scene().system().inputs.iter().flat_map(|input| input.controls);
        let mut held = controls.zip(frame).filter(|(_, value)| **value != 0.0).peekable();
        if held.peek().is_some() && *start < take.ticks() {
            let rect = axis.between(lane, *start as f64, end.min(take.ticks()) as f64);
            let rect = if rect.width() > 6.0 { rect.with_max_x(rect.right() - 1.0) } else { rect };
            segment_ui(ui, rect, theme::ink(Tone::Green), || {
                let words = |(control, value): (&Control, &f32)| match control.negative {
                    Some(_) => format!("{} {value}", control.label),
                    None => control.label.to_owned(),
                };
                held.map(words).collect::<Vec<_>>().join(", ")
            });
        }
    }
}
