//! The 2D view of the depth buffer.

use glam::{Vec2, vec2};
use quarterstep_mechanics::flight::assist::Advice;

use super::assist::{BUFFER, INTENT, NUDGE, area_tone};
use quarterstep_sdk::explain::{Diagram, Glyph, Key, Map, Page, Readout, Tone};

const TOO_NEAR: Tone = Tone::Shade(0.3);
const LARGEST: Vec2 = vec2(256.0, 160.0);

/// The step of each page.
pub(super) struct Stages {
    pub raw: usize,
    pub grown: usize,
    pub areas: usize,
    pub chosen: usize,
    pub nudge: usize,
}

pub(super) fn diagram(advice: &Advice, stages: Stages) -> Diagram {
    let view = &advice.view;
    let pixels = vec2(view.columns as f32, view.rows as f32);
    let size = vec2(LARGEST.x, (LARGEST.x * pixels.y / pixels.x).clamp(60.0, LARGEST.y));
    let at = |slope: Vec2| (view.place_of(slope) / pixels).clamp(Vec2::ZERO, Vec2::ONE) * size;

    let scale = Key::Scale("0 m".into(), format!("{:.0} m", view.range));
    let depths =
        |distances: &[f32]| distances.iter().map(|it| Tone::Scale(it / view.range)).collect();
    let by_area = |tone: &dyn Fn(usize) -> Tone| {
        advice.labels.iter().map(|label| label.map_or(TOO_NEAR, |area| tone(area.into()))).collect()
    };
    let is_chosen = |area: usize| advice.chosen == Some(area);
    let numbers = advice.areas.iter().enumerate().take(8).map(|(index, area)| {
        Glyph::Node(at(area.middle), Vec2::splat(15.0), (index + 1).to_string(), None)
    });
    let too_near = (TOO_NEAR, format!("under {:.0} m", advice.threshold));
    let swatches = (0..advice.areas.len().min(3))
        .map(|area| (area_tone(advice, area), format!("area {}", area + 1)));

    let intent = Glyph::Marker(at(advice.intent.slope), "intent", INTENT.tone);
    let mut result: Vec<_> =
        advice.safe.iter().map(|safe| Glyph::Marker(at(safe.slope), "safe", Tone::White)).collect();
    result.push(intent.clone());
    if advice.nudge != Vec2::ZERO {
        result.push(Glyph::Arrow(at(advice.intent.slope), at(advice.nudged), NUDGE.tone));
    }
    // The result is shown on the raw picture, which is what a person can recognise.
    let overlay = advice.raw.iter().zip(&advice.labels).map(|(distance, label)| match label {
        Some(area) => area_tone(advice, usize::from(*area)),
        None => Tone::Shade(1.3 * distance / view.range),
    });
    let page = |name, step, tones, key, glyphs| {
        let mut page = Page::new(name, step, tones, key);
        page.glyphs = glyphs;
        page
    };
    let chosen_key = |other: (Tone, &str)| {
        Key::Swatches(vec![
            (Tone::Green, "chosen".into()),
            (other.0, other.1.into()),
            too_near.clone(),
        ])
    };
    let pages = vec![
        page("raw", stages.raw, depths(&advice.raw), scale.clone(), Vec::new()),
        page("grown", stages.grown, depths(&advice.grown), scale, Vec::new()),
        page(
            "areas",
            stages.areas,
            by_area(&|area| area_tone(advice, area)),
            Key::Swatches(swatches.chain([too_near.clone()]).collect()),
            numbers.collect(),
        ),
        page(
            "chosen",
            stages.chosen,
            by_area(&|area| if is_chosen(area) { Tone::Green } else { Tone::Shade(1.0) }),
            chosen_key((Tone::Shade(1.0), "passed over")),
            vec![intent],
        ),
        page(
            "nudge",
            stages.nudge,
            overlay.collect(),
            chosen_key((Tone::Pink, "other area")),
            result,
        ),
    ];
    let areas =
        advice.labels.iter().map(|label| label.map_or(f32::NAN, |area| f32::from(area) + 1.0));
    let rays = view.slopes().zip(&advice.raw);
    let mut map = Map::new(
        view.columns,
        (0..advice.raw.len() as u32).collect(),
        view.pose.position,
        rays.map(|(slope, &far)| view.pose.position + view.direction(slope) * far).collect(),
    );
    map.readouts = vec![
        Readout::new("distance", "m", advice.raw.clone()),
        Readout::new("grown", "m", advice.grown.clone()),
        Readout::new("area", "", areas.collect()),
    ];
    map.pages = pages;
    let mut diagram = Diagram::new(BUFFER.title, BUFFER.name, size, Vec::new());
    diagram.map = Some(map);
    diagram
}
