//! The plot of the residual over one tick's solves.

use glam::{Vec2, vec2};

use super::{CONVERGENCE, TONES};
use quarterstep_sdk::explain::{Diagram, Glyph, Tone};

const SIZE: Vec2 = vec2(224.0, 92.0);
const LEFT: f32 = 44.0;
/// The powers of ten of a metre at the top and the bottom.
const DECADES: [f32; 2] = [0.0, -4.0];
const ROW: f32 = 13.0;

pub(crate) struct Trace {
    pub name: String,
    /// Each step, and the residual after it.
    pub points: Vec<(usize, f32)>,
}

pub(crate) fn diagram(traces: &[Trace], tolerance: f32) -> Diagram {
    let height = |metres: f32| {
        let down = (libm::log10f(metres) - DECADES[0]) / (DECADES[1] - DECADES[0]);
        6.0 + down.clamp(0.0, 1.0) * (SIZE.y - 12.0)
    };
    let rule = |at: f32, tone| Glyph::Line(vec2(LEFT, height(at)), vec2(SIZE.x, height(at)), tone);
    let mut glyphs = Vec::new();
    for (at, name) in
        [(1.0, "1 m"), (0.1, "10 cm"), (0.01, "1 cm"), (1e-3, "1 mm"), (1e-4, "0.1 mm")]
    {
        glyphs.extend([
            rule(at, Tone::Shade(0.2)),
            Glyph::Text(vec2(0.0, height(at) - 7.0), name.into(), Tone::Grey),
        ]);
    }
    glyphs.push(rule(tolerance, Tone::Shade(0.8)));
    let spans = traces.iter().map(|trace| trace.points.len()).max().unwrap_or(0).max(5) - 1;
    let shown = &traces[..traces.len().min(9)];
    for (index, trace) in shown.iter().enumerate() {
        let (tone, spacing) = (TONES[index % TONES.len()], (SIZE.x - LEFT - 10.0) / spans as f32);
        let at =
            |point: usize| vec2(LEFT + 5.0 + spacing * point as f32, height(trace.points[point].1));
        glyphs.extend(
            (1..trace.points.len()).map(|point| Glyph::Line(at(point - 1), at(point), tone)),
        );
        for (point, &(step, _)) in trace.points.iter().enumerate() {
            glyphs.extend([
                Glyph::Dot(at(point), (0.4 * spacing).min(2.2), tone),
                Glyph::Step(at(point), step),
            ]);
        }
        let corner =
            vec2((index % 3) as f32 * SIZE.x / 3.0, SIZE.y + 2.0 + ROW * (index / 3) as f32);
        glyphs.push(Glyph::Text(corner, trace.name.chars().take(12).collect(), tone));
    }
    let size = SIZE + Vec2::Y * (2.0 + ROW * shown.len().div_ceil(3) as f32);
    Diagram::new("Residual, turn by turn", CONVERGENCE.name, size, glyphs)
}
