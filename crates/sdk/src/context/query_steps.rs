//! Each kind of query as a step, with its numbers and its picture.

use glam::Vec3;
use quarterstep_mechanics::collision::{Capsule, Contact, Frustum, Hit, Triangle};
use quarterstep_mechanics::slide::Slide;

use crate::description::Layer;
use crate::explain::Emphasis::{Faint, Normal, Strong, Trace};
use crate::explain::{Explanation, Shape, StepBuilder, Tone};

const LAYER: &str = Layer::QUERIES.name;
const HIT: Tone = Tone::Green;
const MISS: Tone = Tone::Grey;
/// How long a normal is drawn, in metres.
const NORMAL_LENGTH: f32 = 0.35;
/// A cast that meets nothing is drawn no longer than this, in metres.
const LONGEST_MISS: f32 = 1000.0;

fn outline(capsule: Capsule) -> Shape {
    Shape::Capsule(capsule.a, capsule.b, capsule.radius)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A ray, or a sweep of a sphere or a capsule.
pub(super) fn cast(
    out: &mut Explanation,
    shape: Capsule,
    direction: Vec3,
    length: f32,
    hit: Option<Hit>,
) {
    let is_ray = shape.radius == 0.0 && shape.a == shape.b;
    let mut step = if is_ray {
        out.step("Ray")
    } else if shape.a == shape.b {
        out.step("Sphere sweep")
    } else {
        out.step("Capsule sweep")
    };
    let from = shape.a.midpoint(shape.b);
    step.point("from", from).vector("direction", direction).number("length", length, "m");
    let travel = direction * hit.map_or(length.min(LONGEST_MISS), |hit| hit.distance);
    let tone = if hit.is_some() { HIT } else { MISS };
    if !is_ray {
        step.number("radius", shape.radius, "m");
        step.detail(LAYER, MISS, outline(shape));
        step.detail(LAYER, tone, outline(shape.moved(travel)));
    }
    let Some(hit) = hit else {
        step.summary(MISS, format!("clear for {length:.2} m"));
        step.draw(LAYER, MISS, Faint, Shape::Line(from, from + travel));
        return;
    };
    step.summary(HIT, format!("hits at {:.2} m", hit.distance));
    step.number("distance", hit.distance, "m");
    step.point("point", hit.point).vector("normal", hit.normal);
    step.surface(hit.surface);
    step.draw(LAYER, HIT, Normal, Shape::Line(from, from + travel));
    step.draw(LAYER, HIT, Normal, Shape::Point(hit.point));
    step.draw(LAYER, HIT, Normal, Shape::Arrow(hit.point, hit.normal * NORMAL_LENGTH));
    step.detail(LAYER, HIT, Shape::Label(hit.point, format!("{:.2} m", hit.distance)));
}

pub(super) fn fan(
    out: &mut Explanation,
    sphere: Capsule,
    directions: &[Vec3],
    length: f32,
    hits: &[Option<Hit>],
) {
    let count = hits.iter().flatten().count();
    let tone = if count > 0 { HIT } else { MISS };
    out.open("Fan").summary(tone, format!("{count} of {} hit", hits.len()));
    for (&direction, &hit) in directions.iter().zip(hits) {
        cast(out, sphere, direction, length, hit);
    }
    out.close();
}

pub(super) fn overlap(out: &mut Explanation, capsule: Capsule, margin: f32, contacts: &[Contact]) {
    let mut step = out.step("Overlap");
    step.point("center", capsule.a.midpoint(capsule.b));
    step.number("radius", capsule.radius, "m").number("margin", margin, "m");
    let Some(nearest) = contacts.first() else {
        step.summary(MISS, "touches nothing").detail(LAYER, MISS, outline(capsule));
        return;
    };
    step.summary(HIT, counted(contacts.len(), "contact")).detail(LAYER, HIT, outline(capsule));
    step.number("least gap", nearest.gap, "m").surface(nearest.surface);
    for contact in contacts {
        step.draw(LAYER, HIT, Faint, Shape::Point(contact.point));
        step.detail(LAYER, HIT, Shape::Arrow(contact.point, contact.normal * NORMAL_LENGTH));
    }
}

pub(super) fn closest_point(
    out: &mut Explanation,
    point: Vec3,
    range: f32,
    contact: Option<Contact>,
) {
    let mut step = out.step("Closest point");
    step.point("from", point).number("range", range, "m");
    let Some(contact) = contact else {
        step.summary(MISS, format!("nothing within {range:.2} m"));
        step.detail(LAYER, MISS, Shape::Sphere(point, range.min(LONGEST_MISS)));
        return;
    };
    step.summary(HIT, format!("{:.2} m away", contact.gap));
    step.point("point", contact.point).vector("normal", contact.normal);
    step.surface(contact.surface);
    step.draw(LAYER, HIT, Normal, Shape::Line(point, contact.point));
    step.draw(LAYER, HIT, Normal, Shape::Point(contact.point));
}

pub(super) fn gather(out: &mut Explanation, center: Vec3, radius: f32, triangles: &[Triangle]) {
    let tone = if triangles.is_empty() { MISS } else { HIT };
    let mut step = out.step("Gather triangles");
    step.summary(tone, counted(triangles.len(), "triangle"));
    step.point("center", center).number("radius", radius, "m");
    step.draw(LAYER, tone, Trace, Shape::Sphere(center, radius));
    for triangle in triangles {
        step.detail(LAYER, HIT, Shape::Polygon(triangle.corners.to_vec()));
    }
}

pub(super) fn depth_image(out: &mut Explanation, view: &Frustum, depths: &[f32]) {
    let nearest = depths.iter().copied().fold(view.range, f32::min);
    let tone = if nearest < view.range { HIT } else { MISS };
    let mut step = out.step("Depth image");
    step.summary(tone, format!("{} by {}", view.columns, view.rows));
    step.point("from", view.pose.position).number("nearest", nearest, "m");
    for (slope, &depth) in view.slopes().zip(depths) {
        if depth < view.range {
            let point = view.pose.position + view.direction(slope) * depth;
            step.detail(LAYER, HIT, Shape::Point(point));
        }
    }
}

/// The stage that holds a slide's own sweeps.
pub(super) fn slide(stage: &mut StepBuilder, from: Capsule, wanted: Vec3, slide: &Slide) {
    let moved = slide.capsule.a - from.a;
    if slide.dropped {
        stage.summary(Tone::Red, "ran out of sweeps, and dropped the rest of the move");
    } else if slide.planes.is_empty() {
        stage.summary(MISS, format!("moves {:.3} m freely", moved.length()));
    } else {
        let surfaces = counted(slide.planes.len(), "surface");
        stage.summary(HIT, format!("moves {:.3} m along {surfaces}", moved.length()));
    }
    stage.vector("wanted", wanted).vector("moved", moved);
    stage.detail(LAYER, Tone::White, outline(slide.capsule));
    for plane in &slide.planes {
        stage.draw(LAYER, HIT, Strong, Shape::Arrow(plane.point, plane.normal * NORMAL_LENGTH));
    }
}

/// The stage that holds a snap's own casts.
pub(super) fn snap(stage: &mut StepBuilder, from: Capsule, landed: Option<(Capsule, Hit)>) {
    let Some((capsule, floor)) = landed else {
        stage.summary(MISS, "no floor");
        return;
    };
    let drop = from.a.distance(capsule.a);
    stage.summary(HIT, format!("on a floor, {drop:.3} m down"));
    stage.number("drop", drop, "m").vector("normal", floor.face_normal).surface(floor.surface);
}
