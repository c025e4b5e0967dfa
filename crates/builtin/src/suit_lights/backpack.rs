//! The backpack's lights in 3D, and the values behind them in 2D.

use glam::{Vec2, Vec3, vec2, vec3};
use quarterstep_mechanics::skeleton::Transform;
use quarterstep_mechanics::suit_lights::{Params, Suit};

use super::MATERIAL;
use quarterstep_sdk::Layer;
use quarterstep_sdk::explain::{Diagram, Emphasis, Explanation, Glyph, Shape, Tone};

/// From the chest joint: the foot of the panel, and its height.
const FOOT: Vec3 = vec3(0.0, -0.115, 0.245);
const HEIGHT: f32 = 0.28;
const UNLIT: Tone = Tone::Shade(0.3);

pub(super) fn draw(suit: &Suit, params: &Params, chest: Transform, out: &mut Explanation) {
    let gauge = if suit.is_warning(params) { Tone::Red } else { Tone::Blue };
    // A strip of the panel: how far right, from what share of its height to what, and how proud.
    let mut strip = |x: f32, [from, to]: [f32; 2], [width, depth]: [f32; 2], tone, glow| {
        let center = chest.point(FOOT + vec3(x, 0.5 * (from + to) * HEIGHT, 0.0));
        let half = vec3(width, 0.5 * (to - from) * HEIGHT, depth) * chest.scale;
        out.draw(
            Layer::FIGURE.name,
            tone,
            Emphasis::Normal,
            Shape::Lamp(center, chest.rotation, half, glow),
        );
    };
    strip(0.0, [-0.06, 1.06], [0.112, 0.003], Tone::Dark, 0.0);
    strip(-0.055, [0.0, 1.0], [0.028, 0.005], UNLIT, 0.0);
    strip(-0.055, [0.0, suit.gauge], [0.029, 0.008], gauge, suit.gauge_glow());
    let (count, step) = (params.lights.count, 1.0 / params.lights.count as f32);
    for light in 0..count {
        let (foot, glow) = (light as f32 * step, suit.light(light));
        let tone = if glow > 0.0 { Tone::Yellow } else { UNLIT };
        strip(0.05, [foot + 0.14 * step, foot + 0.86 * step], [0.036, 0.007], tone, glow);
    }

    let mut glyphs = Vec::new();
    let story = if params.story.overrides { Tone::Pink } else { Tone::Shade(0.45) };
    let rows = [
        ("oxygen", suit.oxygen, Tone::Grey),
        ("story", params.story.oxygen, story),
        ("gauge", suit.gauge, gauge),
    ];
    let bar = |row: f32, [from, to]: [f32; 2], tone| {
        Glyph::Bar(
            vec2(48.0 + 110.0 * from, 17.0 * row + 3.0),
            vec2(110.0 * (to - from), 9.0),
            tone,
        )
    };
    for (row, (name, share, tone)) in (0_u8..).map(f32::from).zip(rows) {
        glyphs.extend([
            Glyph::Text(Vec2::Y * 17.0 * row, name.into(), tone),
            bar(row, [0.0, 1.0], Tone::Shade(0.15)),
            bar(row, [0.0, share], tone),
        ]);
        glyphs.push(Glyph::Text(vec2(164.0, 17.0 * row), format!("{:.0}%", 100.0 * share), tone));
    }
    glyphs.extend([
        Glyph::Text(Vec2::Y * 51.0, "lights".into(), Tone::Yellow),
        Glyph::Text(vec2(164.0, 51.0), format!("{:.1}", suit.lit), Tone::Yellow),
    ]);
    for light in 0..count {
        let from = light as f32 * step;
        glyphs.extend(
            [(0.85, Tone::Shade(0.15)), (0.85 * suit.light(light), Tone::Yellow)]
                .map(|(share, tone)| bar(3.0, [from, from + share * step], tone)),
        );
    }
    out.diagrams.push(Diagram::new("The material's inputs", MATERIAL, vec2(194.0, 68.0), glyphs));
}
