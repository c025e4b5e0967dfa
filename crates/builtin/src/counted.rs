use std::cell::Cell;

use glam::Vec3;
use quarterstep_mechanics::collision::{
    BodyMotion, Capsule, Collision, Contact, Filter, Frustum, Hit, Triangle,
};

/// Passes queries on to a world, and counts them.
pub(super) struct Counted<'a, W> {
    world: &'a W,
    counts: Cell<QueryCounts>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct QueryCounts {
    /// Rays and sweeps, with each direction of a fan as one.
    pub casts: usize,
    /// Overlaps and gathers of triangles.
    pub overlaps: usize,
}

impl<'a, W> Counted<'a, W> {
    pub fn new(world: &'a W) -> Self {
        Self { world, counts: Cell::default() }
    }

    pub fn counts(&self) -> QueryCounts {
        self.counts.get()
    }

    fn after(&self, casts: usize, overlaps: usize) -> &W {
        self.counts.update(|sum| QueryCounts {
            casts: sum.casts + casts,
            overlaps: sum.overlaps + overlaps,
        });
        self.world
    }
}

impl<W: Collision> Collision for Counted<'_, W> {
    fn ray(&self, origin: Vec3, direction: Vec3, length: f32, filter: Filter) -> Option<Hit> {
        self.after(1, 0).ray(origin, direction, length, filter)
    }

    fn sweep(&self, capsule: Capsule, direction: Vec3, length: f32, filter: Filter) -> Option<Hit> {
        self.after(1, 0).sweep(capsule, direction, length, filter)
    }

    fn overlap(&self, capsule: Capsule, margin: f32, filter: Filter) -> Vec<Contact> {
        self.after(0, 1).overlap(capsule, margin, filter)
    }

    fn triangles_in_sphere(&self, center: Vec3, radius: f32, filter: Filter) -> Vec<Triangle> {
        self.after(0, 1).triangles_in_sphere(center, radius, filter)
    }

    fn shape_in_sphere(
        &self,
        center: Vec3,
        radius: f32,
        tolerance: f32,
        filter: Filter,
    ) -> Vec<Triangle> {
        self.after(0, 1).shape_in_sphere(center, radius, tolerance, filter)
    }

    fn distinct_contacts(&self, capsule: Capsule, margin: f32, filter: Filter) -> Vec<Contact> {
        self.after(0, 1).distinct_contacts(capsule, margin, filter)
    }

    fn closest_point(&self, point: Vec3, range: f32, filter: Filter) -> Option<Contact> {
        self.after(0, 1).closest_point(point, range, filter)
    }

    fn fan(
        &self,
        origin: Vec3,
        radius: f32,
        directions: &[Vec3],
        length: f32,
        filter: Filter,
    ) -> Vec<Option<Hit>> {
        self.after(directions.len(), 0).fan(origin, radius, directions, length, filter)
    }

    fn depth_image(&self, view: &Frustum, filter: Filter) -> Vec<f32> {
        self.after(view.columns * view.rows, 0).depth_image(view, filter)
    }

    fn moving_bodies(&self) -> &[BodyMotion] {
        self.world.moving_bodies()
    }
}
