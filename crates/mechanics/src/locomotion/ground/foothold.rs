//! What there is to stand on round the feet, for the ledge guard.

use glam::{DVec3, Vec3};

use super::Ground;
use super::step::TREAD_DEPTH;
use crate::Observer;
use crate::collision::{Capsule, Collision, Filter, nearest_on_segment};
use crate::locomotion::Event;
use crate::math::project_on_plane;
use crate::polygon::{HalfSpace, edges};
use crate::slide::support_normal;

/// The most rays that follow a flight of steps down.
const MAX_RAYS: u32 = 24;
/// A dense prop's shape is followed to this many metres.
const TOLERANCE: f32 = 0.003;

/// A convex part of a triangle, relative to the feet.
type Patch = Vec<DVec3>;

impl<W: Collision + ?Sized, O: Observer<Event>> Ground<'_, W, O> {
    /// The parts of the triangles within `search` that are flat enough and no more than a step down.
    pub(super) fn standable_patches(&self, capsule: Capsule, search: f32) -> Vec<Patch> {
        // On a slope, a round foot stands this far above the floor that is straight below it.
        let skin = self.params.slide.skin;
        let hover = (capsule.radius + skin) * (1.0 / self.max_slope_cos - 1.0);
        let depth = self.params.walk.step_height.max(hover.min(capsule.radius)) + 2.0 * skin;

        // The sides of a box round the feet.
        let up = self.up.as_dvec3();
        let (right, ahead) = up.normalize().any_orthonormal_pair();
        let side = |normal, distance: f32| HalfSpace { normal, offset: -f64::from(distance) };
        let sides = [
            side(up, depth),
            side(-up, capsule.radius),
            side(right, search),
            side(-right, search),
            side(ahead, search),
            side(-ahead, search),
        ];

        let feet = capsule.a - self.up * capsule.radius;
        let range = Vec3::new(search, search, depth.max(capsule.radius)).length();
        let mut patches = Vec::new();
        for triangle in self.world.shape_in_sphere(feet, range, TOLERANCE, Filter::All) {
            let [a, b, c] = triangle.corners.map(|corner| corner.as_dvec3() - feet.as_dvec3());
            let normal = (b - a).cross(c - a).normalize_or_zero().as_vec3();
            if !self.is_walkable(normal) && !self.is_walkable(-normal) {
                continue;
            }
            let mut patch = vec![a, b, c];
            for side in sides {
                side.clip(&mut patch);
            }
            if !patch.is_empty() {
                patches.push(patch);
            }
        }
        patches
    }

    pub(super) fn observe_foothold(
        &mut self,
        capsule: Capsule,
        patches: &[Patch],
        inwards: Option<Vec3>,
    ) {
        let up = self.up;
        let feet = capsule.a - up * capsule.radius;
        let in_world = |patch: &Patch| patch.iter().map(|corner| feet + corner.as_vec3()).collect();
        self.observer.observe(|| Event::Foothold {
            feet,
            up,
            patches: patches.iter().map(in_world).collect(),
            inwards,
        });
    }

    /// Whether the capsule can go on down from the `edge` that it rests on, with no long drop.
    pub(super) fn has_way_down(&self, capsule: Capsule, edge: Vec3) -> bool {
        self.has_steps_below(capsule, edge) || self.has_valley_below(capsule, edge)
    }

    /// Whether the ground goes down in steps, from `edge` to a tread under the feet or beyond them.
    ///
    /// On steep stairs the round foot rests on a nose, and is several treads above the one below it.
    pub(super) fn has_steps_below(&self, capsule: Capsule, edge: Vec3) -> bool {
        let skin = self.params.slide.skin;
        let to_feet = project_on_plane(capsule.a - edge, self.up);
        let outwards = to_feet.normalize_or_zero();
        let length = self.params.walk.step_height + 2.0 * skin;

        // Each ray starts level with the last tread, and passes over a sloping riser.
        let mut tread = edge;
        for ray in 1..=MAX_RAYS {
            tread += outwards * TREAD_DEPTH;
            let from = tread + self.up * skin;
            let Some(hit) = self.world.ray(from, -self.up, length, Filter::All) else {
                return false;
            };
            if !self.is_walkable(hit.normal) {
                continue;
            }
            if ray as f32 * TREAD_DEPTH >= to_feet.length() {
                return true;
            }
            tread = hit.point;
        }
        false
    }

    /// Whether the capsule, rolled clear of `edge`, would come to rest between steep faces.
    fn has_valley_below(&self, capsule: Capsule, edge: Vec3) -> bool {
        let skin = self.params.slide.skin;
        let to_feet = project_on_plane(capsule.a - edge, self.up);
        let outwards = to_feet.normalize_or_zero();
        let to_clear = capsule.radius + 2.0 * skin - to_feet.length();
        let (moved, wall) = self.mover.advance(capsule, outwards * to_clear);
        if wall.is_some() {
            return false;
        }

        let lowest = edge - self.up * (self.params.walk.step_height - capsule.radius);
        let drop = self.up * (lowest - capsule.a).dot(self.up).min(0.0);
        let slide = self.mover.slide::<Event>(capsule.moved(moved), drop, &mut ());
        if slide.planes.iter().any(|plane| self.is_walkable(plane.normal)) {
            return false;
        }
        // Rolling back against the edge is being wedged in a gap.
        let is_clear = (slide.capsule.a - edge).dot(outwards) > capsule.radius + 1.5 * skin;
        let support = support_normal(self.up, slide.planes.iter().map(|plane| plane.normal));
        is_clear && self.is_walkable(support)
    }
}

/// The shortest level vector from the feet to a point straight above or below a patch.
///
/// With a `heading`, only points that are beside the feet or behind them count.
pub(super) fn nearest_from_above(
    patches: &[Patch],
    up: Vec3,
    heading: Option<Vec3>,
) -> Option<Vec3> {
    let up = up.as_dvec3();
    let flatten = |point: DVec3| point - up * point.dot(up);
    let heading = heading.map_or(Vec3::ZERO, Vec3::normalize_or_zero);
    let mut nearest: Option<Vec3> = None;
    for patch in patches {
        if is_under_feet(patch, up) {
            return Some(Vec3::ZERO);
        }
        for (from, to) in edges(patch) {
            let offset = nearest_on_segment(flatten(from), flatten(to)).as_vec3();
            if offset.dot(heading) > 0.01 * offset.length() {
                continue;
            }
            if nearest.is_none_or(|nearest| offset.length() < nearest.length()) {
                nearest = Some(offset);
            }
        }
    }
    nearest
}

/// The feet are over a convex patch if they are on the same side of all its edges.
fn is_under_feet(patch: &Patch, up: DVec3) -> bool {
    let side = |(from, to): (DVec3, DVec3)| from.cross(to).dot(up);
    edges(patch).all(|edge| side(edge) > 0.0) || edges(patch).all(|edge| side(edge) < 0.0)
}
