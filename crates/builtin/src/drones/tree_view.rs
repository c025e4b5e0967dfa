//! The 2D view of the behaviour tree: the root at the left, and priorities from top to bottom.

use glam::{Vec2, vec2};
use quarterstep_mechanics::behaviour::{Role, Status};
use quarterstep_mechanics::drones::Drone;

use super::Layout;
use super::layers::TREE;
use quarterstep_sdk::explain::{Diagram, Glyph, Tone};

const ROW: f32 = 18.0;
const GAP: f32 = 12.0;
/// About how wide a letter is, in points.
const LETTER: f32 = 5.9;
const MOST_LETTERS: usize = 16;

pub(super) fn status(status: Status) -> (Option<Tone>, &'static str) {
    match status {
        Status::Running => (Some(Tone::Yellow), "running"),
        Status::Success => (Some(Tone::Green), "success"),
        Status::Failure => (Some(Tone::Red), "failure"),
        Status::Halted => (Some(Tone::Pink), "halted"),
        Status::Idle => (None, "not reached"),
        _ => (None, "unknown"),
    }
}

fn caption(layout: &Layout, node: usize) -> String {
    let title: String = layout.titles[node].chars().take(MOST_LETTERS).collect();
    match layout.brain.tasks()[node].role() {
        Role::Selector => format!("{title}: any"),
        Role::Sequence => format!("{title}: all"),
        Role::Parallel => format!("{title}: at once"),
        Role::Action => title,
        Role::Condition | Role::Trigger => format!("{title}?"),
        _ => title.to_owned(),
    }
}

/// Gives each leaf a row of its own, and each parent that of its first child.
fn place(
    layout: &Layout,
    node: usize,
    depth: usize,
    rows: &mut usize,
    places: &mut [(usize, usize)],
) {
    places[node] = (depth, *rows);
    let children = layout.brain.tree().children(node);
    *rows += usize::from(children.is_empty());
    children.iter().for_each(|&child| place(layout, child, depth + 1, rows, places));
}

pub(super) fn diagram(layout: &Layout, drone: &Drone, name: &str) -> Diagram {
    let (mut rows, mut places) = (0, vec![(0, 0); layout.titles.len()]);
    place(layout, 0, 0, &mut rows, &mut places);
    let mut widths = vec![0.0_f32; 1 + places.iter().map(|place| place.0).max().unwrap_or(0)];
    for (node, &(depth, _)) in places.iter().enumerate() {
        widths[depth] =
            widths[depth].max(LETTER * caption(layout, node).chars().count() as f32 + 6.0);
    }
    let left = |depth: usize| widths[..depth].iter().map(|width| width + GAP).sum::<f32>();
    let port = |node: usize| vec2(left(places[node].0), (places[node].1 as f32 + 0.5) * ROW);

    let mut glyphs = Vec::new();
    for (node, &(depth, _)) in places.iter().enumerate() {
        let size = vec2(widths[depth], ROW - 3.0);
        let exit = port(node) + Vec2::X * size.x;
        // Last first, so that a lit line is drawn over the dark ones that share its trunk.
        for &child in layout.brain.tree().children(node).iter().rev() {
            let is_running = drone.memory.status(child) == Status::Running;
            let tone = if is_running { Tone::Yellow } else { Tone::Shade(0.6) };
            let bends =
                [exit, exit + Vec2::X * 0.5 * GAP, port(child) - Vec2::X * 0.5 * GAP, port(child)];
            glyphs.extend(bends.windows(2).map(|ends| Glyph::Line(ends[0], ends[1], tone)));
        }
        let lit = status(drone.memory.status(node)).0;
        glyphs.push(Glyph::Node(port(node).midpoint(exit), size, caption(layout, node), lit));
    }
    let key = [Status::Running, Status::Success, Status::Failure, Status::Halted].map(status);
    let bottom = rows as f32 * ROW + 3.0;
    glyphs.extend(key.into_iter().zip(0_u8..).map(|((tone, word), index)| {
        Glyph::Text(vec2(48.0 * f32::from(index), bottom), word.into(), tone.unwrap_or(Tone::Grey))
    }));
    let size = vec2((left(widths.len()) - GAP).max(184.0), bottom + 13.0);
    Diagram::new(format!("Behaviour of {name}"), TREE, size, glyphs)
}
