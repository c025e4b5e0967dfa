//! The steps of collision avoidance, and their shapes in the level.

use glam::{Vec2, Vec3, vec2};
use quarterstep_mechanics::flight::assist::{Advice, Path, Verdict};

use super::buffer::{self, Stages};
use crate::counted;
use crate::ship::steering;
use quarterstep_sdk::Layer;
use quarterstep_sdk::explain::Emphasis::{Faint, Normal, Strong};
use quarterstep_sdk::explain::{Explanation, Shape, Tone};

// The ids of the steps that a finding can open on.
pub(super) const NUDGE_STEP: &str = "nudge";

pub(super) const INTENT: Layer = Layer::shown(
    "intent",
    "Intent",
    Tone::Yellow,
    "Where the steering is taken to lead, as far as the look-ahead. A ball marks where it is blocked.",
);
pub(super) const SAFE: Layer = Layer::shown(
    "safe",
    "Safe path",
    Tone::Green,
    "To the deepest point that is nearest the intent.",
);
pub(super) const NUDGE: Layer =
    Layer::shown("nudge", "Nudge", Tone::Orange, "From the intent towards the safe point.");
pub(super) const AREAS: Layer = Layer::shown(
    "areas",
    "Areas on the level",
    Tone::Green,
    "Each flyable area, on what its pixels see. The chosen one is green.",
);
pub(super) const BUFFER: Layer = Layer::shown(
    "depth_buffer",
    "Depth buffer",
    Tone::Scale(1.0),
    "What the ship sees. Its tabs are the stages; point at a pixel for its values and its ray.",
);
pub(super) const FRUSTUM: Layer = Layer::hidden(
    "frustum",
    "Field of view",
    Tone::Grey,
    "The buffer's edges, out to the look-ahead.",
);

/// With more pixels than this in areas, only every second or third is drawn in the level.
const MOST_TILES: usize = 2500;

pub(super) fn area_tone(advice: &Advice, area: usize) -> Tone {
    const OTHERS: [Tone; 3] = [Tone::Pink, Tone::Blue, Tone::White];
    match advice.chosen {
        Some(chosen) if chosen == area => Tone::Green,
        chosen => OTHERS[(area - usize::from(chosen < Some(area) && area > 0)) % OTHERS.len()],
    }
}

fn along(advice: &Advice, slope: Vec2, distance: f32) -> Vec3 {
    advice.view.pose.position + advice.view.direction(slope) * distance
}

pub(super) fn explain(advice: &Advice, radius: f32, out: &mut Explanation) {
    let (view, eye) = (&advice.view, advice.view.pose.position);
    let (tone, summary) = match advice.verdict {
        Verdict::Clear => (Tone::Green, "the intended path is clear: no nudge".to_owned()),
        Verdict::Nudging => {
            (Tone::Orange, format!("nudges by {:.0}%", 100.0 * advice.nudge.length()))
        }
        Verdict::NoneSafe => {
            (Tone::Red, format!("no path is safe; nudges by {:.0}%", 100.0 * advice.nudge.length()))
        }
        _ => (Tone::Grey, String::new()),
    };
    out.open("Assist").summary(tone, summary.clone());
    intent(advice, radius, out);

    let mut step = out.step("Raw depth");
    step.summary(Tone::Blue, format!("{} x {} pixels", view.columns, view.rows)).number(
        "nearest",
        advice.raw.iter().copied().fold(view.range, f32::min),
        "m",
    );
    let corners = [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0)]
        .map(|side| along(advice, view.corner() * side, advice.look_ahead.max(5.0)));
    for (index, corner) in corners.into_iter().enumerate() {
        step.draw(FRUSTUM.name, FRUSTUM.tone, Faint, Shape::Line(eye, corner));
        step.draw(FRUSTUM.name, FRUSTUM.tone, Faint, Shape::Line(corner, corners[(index + 1) % 4]));
    }
    let raw = step.index();
    let grown = out
        .step("Grown depth")
        .summary(Tone::Blue, "how far the whole ship gets along each ray")
        .number("ship's radius", radius, "m")
        .number("deepest", advice.grown.iter().copied().fold(0.0, f32::max), "m")
        .index();
    let areas = areas(advice, out);

    let mut step = out.step("Chosen area");
    if let Some(chosen) = advice.chosen {
        let is_nearest = advice.gaps.iter().all(|&gap| gap >= advice.gaps[chosen]);
        let why = if is_nearest { "nearest the intent" } else { "kept: no other is enough nearer" };
        step.summary(Tone::Green, format!("area {}, {why}", chosen + 1));
    }
    let chosen = step.index();

    out.open("Safe point");
    for path in &advice.tried {
        let mut step = out.step("Cast");
        step.summary(if path.blocker.is_some() { Tone::Red } else { Tone::Green }, outcome(path))
            .detail(
                SAFE.name,
                SAFE.tone,
                Shape::Capsule(eye, along(advice, path.slope, path.free), radius),
            );
    }
    let mut nudge = chosen;
    if let Some(mut stage) = out.stage() {
        nudge = stage.index();
        if let Some(safe) = advice.safe {
            let emphasis = if advice.verdict == Verdict::Clear { Faint } else { Strong };
            let path = Shape::Arrow(eye, view.direction(safe.slope) * safe.free);
            stage.summary(Tone::Green, outcome(&safe)).draw(SAFE.name, SAFE.tone, emphasis, path);
        }
    }
    out.close();

    let mut step = out.step("Nudge");
    step.id(NUDGE_STEP);
    step.summary(tone, summary).text("nudge", steering(advice.nudge)).number(
        "faded in",
        advice.urgency,
        "",
    );
    if advice.nudge != Vec2::ZERO {
        let [from, to] = [advice.intent.slope, advice.nudged]
            .map(|slope| along(advice, slope, advice.intent.free.max(2.0 * radius)));
        let words = format!("nudge {:.0}%", 100.0 * advice.nudge.length());
        step.draw(NUDGE.name, NUDGE.tone, Strong, Shape::Arrow(from, to - from)).draw(
            NUDGE.name,
            NUDGE.tone,
            Normal,
            Shape::Label(to, words),
        );
    }
    out.close();
    out.diagrams.push(buffer::diagram(advice, Stages { raw, grown, areas, chosen, nudge }));
}

fn outcome(path: &Path) -> String {
    format!(
        "{} {:.1} m",
        if path.blocker.is_some() { "blocked after" } else { "clear for" },
        path.free
    )
}

fn intent(advice: &Advice, radius: f32, out: &mut Explanation) {
    let (path, eye) = (advice.intent, advice.view.pose.position);
    let end = along(advice, path.slope, path.free);
    let mut step = out.step("Intent");
    step.summary(INTENT.tone, outcome(&path))
        .number("look-ahead", advice.look_ahead, "m")
        .draw(INTENT.name, INTENT.tone, Strong, Shape::Arrow(eye, end - eye))
        .detail(INTENT.name, INTENT.tone, Shape::Capsule(eye, end, radius));
    if let Some(blocker) = path.blocker {
        step.draw(INTENT.name, INTENT.tone, Faint, Shape::Sphere(end, radius))
            .draw(INTENT.name, Tone::Red, Strong, Shape::Point(blocker))
            .draw(INTENT.name, INTENT.tone, Normal, Shape::Label(blocker, "intent blocked".into()));
    }
}

fn areas(advice: &Advice, out: &mut Explanation) -> usize {
    let view = &advice.view;
    let summary =
        format!("{} at least {:.1} m deep", counted(advice.areas.len(), "area"), advice.threshold);
    let stage = out.open("Areas").summary(Tone::Green, summary).index();
    let pixels = advice.labels.iter().flatten().count();
    let stride = (pixels.div_ceil(MOST_TILES) as f32).sqrt().ceil().max(1.0) as usize;
    let mut tiles = vec![Vec::new(); advice.areas.len()];
    for (pixel, label) in advice.labels.iter().enumerate() {
        let is_drawn = (pixel % view.columns).is_multiple_of(stride)
            && (pixel / view.columns).is_multiple_of(stride);
        if let Some(area) = label.filter(|_| is_drawn) {
            let (middle, half) = (view.slope(pixel), 0.5 * view.pixel * stride as f32);
            let corners = [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0)];
            let tile = corners.map(|side| along(advice, middle + side * half, advice.raw[pixel]));
            tiles[usize::from(area)].push(Shape::Tile(tile));
        }
    }
    for (index, (area, tiles)) in advice.areas.iter().zip(tiles).enumerate() {
        let tone = area_tone(advice, index);
        let mut step = out.step(format!("Area {}", index + 1));
        step.summary(
            tone,
            format!("{}, {:.1} m deep", counted(area.pixels, "pixel"), area.deepest),
        )
        .number("from the intent", advice.gaps[index], "of full steering")
        .text("held the last choice", if advice.previous == Some(index) { "yes" } else { "no" });
        tiles.into_iter().for_each(|tile| _ = step.draw(AREAS.name, tone, Normal, tile));
    }
    out.close();
    stage
}
