use std::cell::Cell;
use std::ops::ControlFlow::{self, Break, Continue};

use glam::{DVec3, Vec3};

use super::closest::LocalTriangle;
use super::corridor::{Corridor, SweptBox};
use super::raster::Raster;
use super::sweep::{self, FirstHit, Touch};
use super::tree::Boxes;
use super::{
    BodyId, BodyMotion, Capsule, Collision, Contact, Filter, Frustum, Hit, Mesh, Pose, Surface,
    Triangle, fan,
};

/// About how many triangles a fan can take in for the time of one cast by itself.
const TRIANGLES_FOR_A_CAST: usize = 6;

/// A static level and its moving bodies, during one tick. It only borrows, so it is cheap to make.
#[derive(Clone, Debug)]
pub struct World<'a> {
    level: &'a Mesh,
    meshes: Vec<&'a Mesh>,
    motions: Vec<BodyMotion>,
}

impl<'a> World<'a> {
    /// A world with nothing in it but `level`, which is [`BodyId::LEVEL`].
    pub fn new(level: &'a Mesh) -> Self {
        Self { level, meshes: Vec::new(), motions: Vec::new() }
    }

    /// Adds a moving body. `mesh` is in the body's own coordinates.
    pub fn add_body(&mut self, mesh: &'a Mesh, motion: BodyMotion) {
        self.meshes.push(mesh);
        self.motions.push(motion);
    }

    /// The level's mesh and then each moving body's, for handing them to another physics engine.
    pub fn meshes(&self) -> impl Iterator<Item = (BodyId, &'a Mesh)> {
        self.seen(Filter::All).map(|placed| (placed.body, placed.mesh))
    }

    /// Each mesh that a query sees, and its pose unless it is the level.
    fn seen(&self, filter: Filter) -> impl Iterator<Item = Placed<'a>> {
        let bodies = self.meshes.iter().zip(&self.motions);
        let bodies = bodies.map(|(mesh, motion)| Placed {
            mesh,
            body: motion.body,
            pose: Some(motion.after),
        });
        let level = Placed { mesh: self.level, body: BodyId::LEVEL, pose: None };
        [level].into_iter().chain(bodies).filter(move |placed| filter.sees(placed.body))
    }

    /// Visits the triangles that could reach into `capsule`, until the visitor breaks off.
    fn visit_near(
        &self,
        capsule: Capsule,
        filter: Filter,
        mut visitor: impl FnMut(Triangle) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for placed in self.seen(filter) {
            let Capsule { a, b, radius } = placed.padded_in_body(capsule);
            let least = a.min(b);
            let greatest = a.max(b);
            let is_near = |boxes: &Boxes| boxes.within(least, greatest, radius);
            placed.mesh.tree.try_visit(is_near, |index| visitor(placed.triangle(index)))?;
        }
        Continue(())
    }

    fn first_hit(
        &self,
        capsule: Capsule,
        direction: Vec3,
        length: f32,
        filter: Filter,
        touch: impl Fn(&LocalTriangle, f64) -> Option<Touch>,
    ) -> Option<Hit> {
        let (mut first, reach) = (FirstHit::within(length), Cell::new(length));
        let corridor = Corridor::new(capsule, direction);
        for placed in self.seen(filter) {
            let heading =
                placed.pose.map_or(direction, |pose| pose.rotation.conjugate() * direction);
            let path = SweptBox::new(placed.padded_in_body(capsule), heading);
            placed.mesh.tree.visit_in_order(
                |boxes| path.distances(boxes),
                &reach,
                |index| {
                    let triangle = placed.triangle(index);
                    if !corridor.may_meet(triangle.corners, reach.get()) {
                        return;
                    }
                    let local = LocalTriangle::new(triangle.corners, capsule.a);
                    if let Some(touch) = touch(&local, reach.get().into()) {
                        first.offer(touch, &local, capsule.a, triangle.surface);
                        reach.set(first.reach());
                    }
                },
            );
        }
        first.hit
    }
}

struct Placed<'a> {
    mesh: &'a Mesh,
    body: BodyId,
    pose: Option<Pose>,
}

impl Placed<'_> {
    #[inline]
    fn triangle(&self, index: u32) -> Triangle {
        let mut corners = self.mesh.triangles()[index as usize];
        if let Some(pose) = &self.pose {
            corners = moved(corners, pose);
        }
        Triangle { corners, surface: Surface { body: self.body, triangle: index } }
    }

    /// A capsule in the mesh's own coordinates, grown past the rounding of `f32`.
    fn padded_in_body(&self, capsule: Capsule) -> Capsule {
        let size = capsule.a.abs().max_element() + capsule.radius;
        let Some(pose) = self.pose else { return capsule.grown(1e-4 + 1e-6 * size) };
        let (a, b) = (pose.body_from_world(capsule.a), pose.body_from_world(capsule.b));
        Capsule { a, b, ..capsule.grown(1e-4 + 2e-6 * (size + pose.position.abs().max_element())) }
    }
}

impl Collision for World<'_> {
    fn ray(&self, origin: Vec3, direction: Vec3, length: f32, filter: Filter) -> Option<Hit> {
        self.first_hit(
            Capsule::sphere(origin, 0.0),
            direction,
            length,
            filter,
            |triangle, reach| sweep::ray(triangle, direction.as_dvec3(), reach),
        )
    }

    fn sweep(&self, capsule: Capsule, direction: Vec3, length: f32, filter: Filter) -> Option<Hit> {
        let (axis, radius) = (axis_of(capsule), f64::from(capsule.radius));
        self.first_hit(capsule, direction, length, filter, |triangle, reach| {
            sweep::capsule(triangle, axis, radius, direction.as_dvec3(), reach)
        })
    }

    fn overlap(&self, capsule: Capsule, margin: f32, filter: Filter) -> Vec<Contact> {
        let (axis, radius) = (axis_of(capsule), f64::from(capsule.radius));
        let range = radius + f64::from(margin);
        let mut contacts = Vec::new();
        _ = self.visit_near(capsule.grown(margin), filter, |triangle| {
            let local = LocalTriangle::if_in_range(triangle.corners, capsule.a, axis, range);
            let Some(local) = local else { return Continue(()) };
            let approach = local.approach(axis);
            if approach.distance <= range {
                contacts.push(Contact {
                    gap: (approach.distance - radius) as f32,
                    point: (capsule.a.as_dvec3() + approach.point).as_vec3(),
                    normal: approach.normal.as_vec3(),
                    face_normal: local.normal_towards(approach.normal).as_vec3(),
                    surface: triangle.surface,
                });
            }
            Continue(())
        });
        let skew = |contact: &Contact| contact.normal.distance_squared(contact.face_normal);
        contacts.sort_unstable_by(|a, b| {
            (a.gap.total_cmp(&b.gap))
                .then(skew(a).total_cmp(&skew(b)))
                .then(a.surface.cmp(&b.surface))
        });
        contacts
    }

    fn triangles_in_sphere(&self, center: Vec3, radius: f32, filter: Filter) -> Vec<Triangle> {
        let mut found = Vec::new();
        _ = self.visit_near(Capsule::sphere(center, radius), filter, |triangle| {
            if LocalTriangle::new(triangle.corners, center).nearest().length() <= radius.into() {
                found.push(triangle);
            }
            Continue(())
        });
        found.sort_unstable_by_key(|triangle| triangle.surface);
        found
    }

    fn fan(
        &self,
        origin: Vec3,
        radius: f32,
        directions: &[Vec3],
        length: f32,
        filter: Filter,
    ) -> Vec<Option<Hit>> {
        // Each triangle in reach costs the fan something, even one that is hidden. A cast by itself
        // stops at the first surface, so among very many triangles the loop is quicker. Both give the same.
        let range = length + radius;
        let most = TRIANGLES_FOR_A_CAST * directions.len();
        let mut near = Vec::with_capacity(most.min(128));
        let gathering = self.visit_near(Capsule::sphere(origin, range), filter, |triangle| {
            near.push(triangle);
            if near.len() > most { Break(()) } else { Continue(()) }
        });
        if gathering.is_break() {
            let sphere = Capsule::sphere(origin, radius);
            return directions.iter().map(|&it| self.sweep(sphere, it, length, filter)).collect();
        }
        let mut candidates = Vec::with_capacity(near.len());
        for triangle in near {
            candidates.extend(fan::Candidate::within(triangle, origin, range));
        }
        fan::cast(&candidates, origin, radius, directions, length)
    }

    fn closest_point(&self, point: Vec3, range: f32, filter: Filter) -> Option<Contact> {
        // A search that shrinks as it goes narrows the range, so that few contacts are built.
        let (mut bound, squared) = (range, Cell::new(range * range));
        if filter.sees(BodyId::LEVEL) {
            self.level.tree.visit_in_order(
                |boxes| boxes.gaps_squared(point, point),
                &squared,
                |index| {
                    let corners = self.level.triangles()[index as usize];
                    let distance = LocalTriangle::new(corners, point).nearest().length() as f32;
                    bound = bound.min(1.0001 * distance + 1e-5);
                    squared.set(bound * bound);
                },
            );
        }
        self.overlap(Capsule::sphere(point, 0.0), bound, filter).first().copied()
    }

    fn depth_image(&self, view: &Frustum, filter: Filter) -> Vec<f32> {
        let mut raster = Raster::new(*view);
        for placed in self.seen(filter) {
            let in_body = |body: Pose| Pose {
                position: body.body_from_world(view.pose.position),
                rotation: body.rotation.conjugate() * view.pose.rotation,
            };
            let own = Frustum { pose: placed.pose.map_or(view.pose, in_body), ..*view };
            placed
                .mesh
                .tree
                .visit(own.may_see(), |index| raster.add(placed.triangle(index).corners));
        }
        raster.distances()
    }

    fn moving_bodies(&self) -> &[BodyMotion] {
        &self.motions
    }
}

/// It is kept out of line, so that the level's own triangles do not pay for it.
#[inline(never)]
fn moved(corners: [Vec3; 3], pose: &Pose) -> [Vec3; 3] {
    corners.map(|corner| pose.world_from_body(corner))
}

fn axis_of(capsule: Capsule) -> DVec3 {
    capsule.b.as_dvec3() - capsule.a.as_dvec3()
}
