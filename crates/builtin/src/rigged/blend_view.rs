//! A blend space from above or, if it has layers, as a stack of plates.

use glam::{Vec2, vec2};
use quarterstep_mechanics::animation::{Layer, Library, Playing};

use super::BLEND;
use quarterstep_sdk::explain::{Diagram, Glyph, Tone};

/// The size of the picture, which has the list of clips to its right.
const PICTURE: Vec2 = vec2(150.0, 150.0);
const LIST_WIDTH: f32 = 130.0;
const ROW: f32 = 14.0;

pub(super) fn diagram(library: &Library, playing: &Playing) -> Option<Diagram> {
    let blend = library.motion(&playing.motion)?;
    let (layers, shares) = (blend.layers(), blend.shares(playing.control));
    let points = layers.iter().flat_map(|layer| &layer.samples).map(|&(_, at)| (at, at));
    let (least, greatest) = points.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    let (is_stack, is_flat) = (layers.len() > 1, layers.iter().all(|it| it.triangles.is_empty()));
    let band = PICTURE.y / layers.len() as f32;
    // `level` counts layers from the bottom, and may fall between two.
    let place = |point: Vec2, level: f32| {
        let unit = ((point - least.midpoint(greatest)) / (greatest - least).max(Vec2::splat(1e-6)))
            .clamp(Vec2::splat(-0.53), Vec2::splat(0.53));
        let middle = vec2(0.5 * PICTURE.x, PICTURE.y - band * (level + 0.5));
        match is_stack {
            true => middle + vec2(8.0 + 116.0 * unit.x + 30.0 * unit.y, -0.74 * band * unit.y),
            false => middle + unit * vec2(134.0, -134.0),
        }
    };

    let mut glyphs = Vec::new();
    for (index, layer) in layers.iter().enumerate() {
        let at = |sample: usize| place(layer.samples[sample].1, index as f32);
        let is_used = |sample| shares.iter().any(|it| (it.layer, it.sample) == (index, sample));
        for &[a, b] in &layer.edges {
            let tone = if is_used(a) && is_used(b) { Tone::Yellow } else { Tone::Shade(0.4) };
            glyphs.push(Glyph::Line(at(a), at(b), tone));
        }
        glyphs
            .extend((0..layer.samples.len()).map(|sample| Glyph::Dot(at(sample), 2.0, Tone::Grey)));
        if is_stack {
            let corner = vec2(0.0, PICTURE.y - band * (index as f32 + 0.5) - 17.0);
            glyphs.push(Glyph::Text(corner, format!("z {}", layer.height), Tone::Grey));
        }
    }
    let mut by_weight = shares.clone();
    by_weight.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    for (row, share) in by_weight.iter().enumerate() {
        let at = place(layers[share.layer].samples[share.sample].1, share.layer as f32);
        let name: String = library.clips()[share.clip].name.chars().take(18).collect();
        let corner = vec2(PICTURE.x + 8.0, ROW * (row as f32 + 2.4));
        glyphs.push(Glyph::Dot(at, 2.0 + 7.0 * share.weight.sqrt(), Tone::Yellow));
        glyphs.push(Glyph::Text(
            corner,
            format!("{:.0}% {name}", 100.0 * share.weight),
            Tone::Yellow,
        ));
    }
    let (control, level) = (playing.control, level(layers, playing.control.z));
    let through = |level: f32| place(control.truncate(), level);
    glyphs.push(Glyph::Line(through(level.floor()), through(level.ceil()), Tone::White));
    glyphs.push(Glyph::Marker(through(level), "", Tone::White));
    let numbers = format!("{:.2}, {:.2}, {:.2}", control.x, control.y, control.z);
    for (row, words) in [(0.0, "control x, y, z".to_owned()), (1.0, numbers)] {
        glyphs.push(Glyph::Text(vec2(PICTURE.x + 8.0, ROW * row), words, Tone::White));
    }
    let kind = match (is_stack, is_flat, layers.iter().all(|it| it.samples.len() == 1)) {
        (false, true, _) | (true, _, true) => "1D blend space",
        (true, false, _) => "layer cake",
        _ => "2D blend space",
    };
    let (title, size) = (format!("{}: {kind}", playing.motion), PICTURE + Vec2::X * LIST_WIDTH);
    Some(Diagram::new(title, BLEND.name, size, glyphs))
}

fn level(layers: &[Layer], z: f32) -> f32 {
    let passed =
        |pair: &[Layer]| ((z - pair[0].height) / (pair[1].height - pair[0].height)).clamp(0.0, 1.0);
    layers.windows(2).map(passed).sum()
}
