//! Rays, sweeps, overlaps and closest points against triangles.
//!
//! Mechanics see only the [`Collision`] trait, which a game can implement on its own physics.
//! [`World`] is the built-in implementation. Triangles are two-sided, so winding does not matter.

mod cast;
mod closest;
mod contacts;
mod fan;
mod frustum;
mod mesh;
mod placed;
mod points;
mod raster;
mod sieve;
mod simplify;
mod solids;
mod split;
mod sweep;
mod tree;
mod types;
mod world;

use glam::Vec3;

pub(crate) use closest::{nearest_on_segment, nearest_on_triangle};
pub use frustum::Frustum;
pub use mesh::Mesh;
pub(crate) use points::Points;
pub use solids::{box_triangles, prism_triangles};
pub use types::{BodyId, BodyMotion, Capsule, Contact, Filter, Hit, Pose, Surface, Triangle};
pub use world::World;

/// The queries that mechanics make of a level. Every `direction` is a unit vector.
pub trait Collision {
    /// The first surface on the ray within `length`.
    fn ray(&self, origin: Vec3, direction: Vec3, length: f32, filter: Filter) -> Option<Hit>;

    /// The first surface that `capsule` meets when moved up to `length` along `direction`.
    ///
    /// A triangle that it overlaps already is a hit at distance zero if the move goes deeper, and
    /// is ignored otherwise.
    fn sweep(&self, capsule: Capsule, direction: Vec3, length: f32, filter: Filter) -> Option<Hit>;

    /// One contact for each triangle within `margin` of `capsule`, nearest first.
    fn overlap(&self, capsule: Capsule, margin: f32, filter: Filter) -> Vec<Contact>;

    /// The triangles that reach into a sphere, ordered by [`Surface`].
    fn triangles_in_sphere(&self, center: Vec3, radius: f32, filter: Filter) -> Vec<Triangle>;

    /// The same, but where the triangles are dense it may give fewer, which follow their shape to about
    /// `tolerance`. Each of those has the [`Surface`] of a real triangle near it.
    fn shape_in_sphere(
        &self,
        center: Vec3,
        radius: f32,
        tolerance: f32,
        filter: Filter,
    ) -> Vec<Triangle> {
        _ = tolerance;
        self.triangles_in_sphere(center, radius, filter)
    }

    /// One contact for each distinct surface within `margin` of `capsule`, nearest first, up to 16.
    ///
    /// The edge of a neighbouring floor tile is near too, with a tilted normal that would act as a
    /// bump. Such a point lies on or behind a nearer contact's plane, which is how it is told from
    /// a real second wall. This needs no mesh connectivity, so it works across separate pieces.
    fn distinct_contacts(&self, capsule: Capsule, margin: f32, filter: Filter) -> Vec<Contact> {
        contacts::distinct(self.overlap(capsule, margin, filter))
    }

    /// Sweeps one sphere along each of `directions`, and answers in the same order.
    fn fan(
        &self,
        origin: Vec3,
        radius: f32,
        directions: &[Vec3],
        length: f32,
        filter: Filter,
    ) -> Vec<Option<Hit>> {
        let sphere = Capsule::sphere(origin, radius);
        directions.iter().map(|&direction| self.sweep(sphere, direction, length, filter)).collect()
    }

    /// The distance along each pixel's ray to the first surface, or the view's range.
    fn depth_image(&self, view: &Frustum, filter: Filter) -> Vec<f32> {
        let ray = |slope| self.ray(view.pose.position, view.direction(slope), view.range, filter);
        view.slopes().map(|slope| ray(slope).map_or(view.range, |hit| hit.distance)).collect()
    }

    /// The nearest surface point within `range` of `point`.
    fn closest_point(&self, point: Vec3, range: f32, filter: Filter) -> Option<Contact> {
        self.overlap(Capsule::sphere(point, 0.0), range, filter).first().copied()
    }

    /// How each moving body moved in the tick that is being stepped. Queries see its new pose.
    fn moving_bodies(&self) -> &[BodyMotion] {
        &[]
    }
}
