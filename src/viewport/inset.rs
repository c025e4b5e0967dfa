//! A small plot of one channel, as one more 2D view.

use glam::{Vec2, vec2};
use quarterstep_sim::explain::{Diagram, Glyph, Tone};
use quarterstep_sim::{Column, Take};

use super::trail_colors::magnitude;
use crate::figures::{figure, with_unit};
use crate::model::Session;
use crate::theme;
use crate::widgets::in_words;

const SIZE: Vec2 = vec2(290.0, 104.0);
/// The room to the left of the plot and under it, for numbers.
const GUTTER: Vec2 = vec2(34.0, 15.0);
const SLICES: usize = 128;

/// For each slice of the scene's time that has a value, its middle from 0 to 1, and its least and greatest.
fn slices(take: &Take, name: &str, seconds: f64) -> Vec<(f32, [f64; 2])> {
    let channel = take.channel(name);
    let column: Option<&Column> = take.column(name).or(channel.map(|it| &it.columns[0]));
    let Some(column) = column else { return Vec::new() };
    let value = |tick: usize| channel.map_or(column.at(tick), |channel| magnitude(channel, tick));
    let tick_at = |slice: usize| take.scene().tick_at(seconds * slice as f64 / SLICES as f64);
    let slice = |index: usize| {
        let ticks = tick_at(index)
            ..=tick_at(index + 1).saturating_sub(1).max(tick_at(index)).min(take.ticks());
        let values =
            ticks.filter(|&tick| column.has_value(tick)).map(value).filter(|it| it.is_finite());
        let ends = values.map(|it| [it, it]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        Some(((index as f32 + 0.5) / SLICES as f32, ends))
    };
    (0..SLICES).filter_map(slice).collect()
}

/// Of the channel that the scene's `view.inset` names.
pub fn inset(session: &Session) -> Option<Diagram> {
    let name = session.of_focus(session.scene().view().inset.as_deref()?, 0);
    let shown = session.shown();
    let scene = shown.take.scene();
    let seconds = scene.seconds_at(session.last_tick()).max(1e-6);
    let ghosts =
        session.ghosts.visible().map(|(ghost, take)| (ghost.tone, slices(take, &name, seconds)));
    let [r, g, b, _] = theme::TRAIL.to_array();
    let lines: Vec<_> =
        ghosts.chain([(Tone::Paint([r, g, b]), slices(&shown.take, &name, seconds))]).collect();
    let values = || lines.iter().flat_map(|(_, slices)| slices).flat_map(|(_, ends)| *ends);
    let least = values().fold(0.0, f64::min);
    let greatest = values().fold(least + 1e-3, f64::max);

    let plot = SIZE - GUTTER;
    let at = |x: f32, value: f64| {
        vec2(GUTTER.x + x * plot.x, plot.y * ((greatest - value) / (greatest - least)) as f32)
    };
    let short = |number: f64| figure(format!("{number:.1e}").parse().unwrap_or(number));
    let now = (scene.seconds_at(shown.tick) / seconds) as f32;
    let mut glyphs = vec![
        Glyph::Line(at(0.0, 0.0), at(1.0, 0.0), Tone::Shade(0.5)),
        Glyph::Line(at(now, least), at(now, greatest), Tone::Grey),
        Glyph::Text(vec2(0.0, -4.0), short(greatest), Tone::Grey),
        Glyph::Text(vec2(0.0, plot.y - 10.0), short(least), Tone::Grey),
        Glyph::Text(vec2(GUTTER.x, plot.y + 2.0), "0 s".to_owned(), Tone::Grey),
        Glyph::Text(vec2(SIZE.x - 30.0, plot.y + 2.0), format!("{} s", short(seconds)), Tone::Grey),
    ];
    if values().next().is_none() {
        glyphs.push(Glyph::Text(
            vec2(GUTTER.x + 8.0, 30.0),
            "The take has no such channel.".to_owned(),
            Tone::Red,
        ));
    }
    for (tone, slices) in &lines {
        let mut last: Option<Vec2> = None;
        for &(x, [low, high]) in slices {
            // It goes to the nearer end first, so that a smooth line stays smooth.
            let mut ends = [at(x, low), at(x, high)];
            if last.is_some_and(|last| last.distance(ends[1]) < last.distance(ends[0])) {
                ends.reverse();
            }
            let before = last.filter(|last| ends[0].x - last.x < 1.5 * plot.x / SLICES as f32);
            glyphs.extend(before.map(|before| Glyph::Line(before, ends[0], *tone)));
            glyphs.push(Glyph::Line(ends[0], ends[1], *tone));
            last = Some(ends[1]);
        }
    }
    let own = shown
        .take
        .channels()
        .iter()
        .find(|it| it.name == name || it.columns.iter().any(|it| it.name() == name));
    let unit = with_unit("in", own.map_or("", |it| it.unit)).replace("in°", "in °");
    let title = if unit == "in" { in_words(&name) } else { format!("{}, {unit}", in_words(&name)) };
    Some(Diagram::new(title, "inset", SIZE, glyphs))
}
