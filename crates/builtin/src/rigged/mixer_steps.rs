//! The mixer as steps and as bars.

use glam::vec2;
use quarterstep_mechanics::animation::{Library, Mixer, Params, Playing};

use super::{MASK, WEIGHTS, blend_view};
use crate::counted;
use quarterstep_sdk::Layer;
use quarterstep_sdk::character::Figure;
use quarterstep_sdk::explain::{Diagram, Emphasis, Explanation, Glyph, Shape, Tone};

const WIDTH: f32 = 176.0;
const ROW: f32 = 16.0;

fn kind(slot: &Playing) -> (Tone, String) {
    match slot.mask.as_str() {
        "" => (Tone::Orange, "one-off".to_owned()),
        joint => (Tone::Pink, format!("overlay from {joint}")),
    }
}

/// Selecting a motion or a clip poses the figure with that alone.
pub(crate) fn explain(
    figure: Figure,
    library: &Library,
    (mixer, params): (&Mixer, &Params),
    out: &mut Explanation,
) {
    let motion = |playing: &Playing, tone, words: String, out: &mut Explanation| {
        let shares = library.shares(&playing.motion, playing.control);
        let part = |index: usize| (shares[index].clip, playing.phase, shares[index].weight);
        out.open(&playing.motion)
            .id(&playing.motion)
            .summary(tone, words)
            .vector("control", playing.control)
            .number("phase", playing.phase, "")
            .number("fade", playing.fade, "")
            .stand_in(
                Layer::FIGURE.name,
                figure.shapes(&library.mean_pose((0..shares.len()).map(part))),
            );
        for share in shares.iter().filter(|_| shares.len() > 1) {
            let (clip, alone) = (&library.clips()[share.clip], [(share.clip, playing.phase, 1.0)]);
            out.step(&clip.name)
                .id(&clip.name)
                .summary(Tone::Yellow, format!("{:.0}% of the blend", 100.0 * share.weight))
                .number("time", playing.phase * clip.duration, "s")
                .stand_in(Layer::FIGURE.name, figure.shapes(&library.mean_pose(alone)));
        }
        out.close();
    };
    let mut queue = mixer.clone();
    queue.slots.clear();
    out.open("Queue")
        .summary(Tone::Green, counted(mixer.queue.len(), "motion"))
        .stand_in(Layer::FIGURE.name, figure.shapes(&queue.pose(library, params)));
    for (playing, weight) in mixer.queue.iter().zip(mixer.weights()) {
        motion(playing, Tone::Green, format!("{:.0}%", 100.0 * weight), out);
    }
    out.close();
    for slot in &mixer.slots {
        let (tone, kind) = kind(slot);
        motion(slot, tone, format!("{kind}: {:.0}%", 100.0 * slot.cover()), out);
    }
}

pub(crate) fn draw(
    figure: Figure,
    library: &Library,
    (mixer, params): (&Mixer, &Params),
    out: &mut Explanation,
) {
    let world = figure.world(&mixer.pose(library, params));
    for slot in mixer.slots.iter().filter(|slot| !slot.mask.is_empty()) {
        let weights = slot.mask_weights(library, params);
        for (joint, parent) in figure.rig.links().filter(|&(_, parent)| weights[parent] > 0.0) {
            let emphasis = if weights[parent] < 1.0 { Emphasis::Normal } else { Emphasis::Strong };
            out.draw(
                MASK.name,
                Tone::Pink,
                emphasis,
                Shape::Line(world[parent].position, world[joint].position),
            );
        }
    }
    let queued = mixer
        .queue
        .iter()
        .zip(mixer.weights())
        .map(|(it, weight)| (it, weight, Tone::Green, "queue"));
    let slotted = mixer.slots.iter().map(|slot| {
        (slot, slot.cover(), kind(slot).0, if slot.mask.is_empty() { "one-off" } else { "overlay" })
    });
    let rows: Vec<_> = queued.chain(slotted).collect();
    let mut glyphs = Vec::new();
    for (row, (playing, weight, tone, kind)) in rows.iter().rev().take(10).enumerate() {
        // An FBX take is named `Armature|Walk`, and only the end tells it from the others.
        let name = playing.motion.rsplit('|').next().unwrap_or_default();
        let (top, name) = (ROW * row as f32, name.chars().take(14).collect());
        let bar = |share: f32, tone| {
            Glyph::Bar(vec2(WIDTH - 46.0, top + 3.0), vec2(46.0 * share, 9.0), tone)
        };
        glyphs.extend([
            Glyph::Text(vec2(0.0, top), (*kind).into(), *tone),
            Glyph::Text(vec2(45.0, top), name, Tone::White),
        ]);
        glyphs.extend([bar(1.0, Tone::Shade(0.2)), bar(*weight, *tone)]);
    }
    let is_a_space = |playing: &&Playing| {
        let layers = library.motion(&playing.motion).map_or(&[][..], |blend| blend.layers());
        layers.iter().map(|layer| layer.samples.len()).sum::<usize>() > 1
    };
    let space = mixer.queue.iter().rfind(is_a_space).or(mixer.slots.iter().rfind(is_a_space));
    out.diagrams.extend(space.and_then(|playing| blend_view::diagram(library, playing)));
    let size = vec2(WIDTH, ROW * rows.len().clamp(3, 10) as f32);
    out.diagrams.push(Diagram::new("Playing, top first", WEIGHTS.name, size, glyphs));
}
