use std::cell::RefCell;

use glam::Vec3;
use quarterstep_mechanics::collision::{
    BodyMotion, Capsule, Collision, Contact, Filter, Frustum, Hit, Triangle, World,
};

use super::query_steps;
use crate::explain::{Explanation, Tone};

/// Past this many steps in a tick, queries add no more.
const MOST_STEPS: usize = 10_000;
const LEFT_OUT: &str = "queries_left_out";

/// The level, as a [`Collision`] whose every query is a step of the tick that is being explained.
pub struct Queries<'a, 'tick> {
    world: &'tick World<'tick>,
    explanation: Option<&'a RefCell<&'tick mut Explanation>>,
}

impl<'a, 'tick> Queries<'a, 'tick> {
    pub(super) fn new(
        world: &'tick World<'tick>,
        explanation: Option<&'a RefCell<&'tick mut Explanation>>,
    ) -> Self {
        Self { world, explanation }
    }

    fn explain(&self, add_steps: impl FnOnce(&mut Explanation)) {
        let Some(explanation) = self.explanation else { return };
        let out = &mut **explanation.borrow_mut();
        if out.steps.len() < MOST_STEPS {
            add_steps(out);
        } else if out.steps[MOST_STEPS..].iter().all(|step| step.id != LEFT_OUT) {
            let words = format!("are left out, since this tick has {MOST_STEPS} steps");
            out.step("Further queries").id(LEFT_OUT).summary(Tone::Orange, words);
        }
    }
}

impl Collision for Queries<'_, '_> {
    fn ray(&self, origin: Vec3, direction: Vec3, length: f32, filter: Filter) -> Option<Hit> {
        let hit = self.world.ray(origin, direction, length, filter);
        let point = Capsule::sphere(origin, 0.0);
        self.explain(|out| query_steps::cast(out, point, direction, length, hit));
        hit
    }

    fn sweep(&self, capsule: Capsule, direction: Vec3, length: f32, filter: Filter) -> Option<Hit> {
        let hit = self.world.sweep(capsule, direction, length, filter);
        self.explain(|out| query_steps::cast(out, capsule, direction, length, hit));
        hit
    }

    fn overlap(&self, capsule: Capsule, margin: f32, filter: Filter) -> Vec<Contact> {
        let contacts = self.world.overlap(capsule, margin, filter);
        self.explain(|out| query_steps::overlap(out, capsule, margin, &contacts));
        contacts
    }

    fn triangles_in_sphere(&self, center: Vec3, radius: f32, filter: Filter) -> Vec<Triangle> {
        let triangles = self.world.triangles_in_sphere(center, radius, filter);
        self.explain(|out| query_steps::gather(out, center, radius, &triangles));
        triangles
    }

    fn shape_in_sphere(
        &self,
        center: Vec3,
        radius: f32,
        tolerance: f32,
        filter: Filter,
    ) -> Vec<Triangle> {
        let triangles = self.world.shape_in_sphere(center, radius, tolerance, filter);
        self.explain(|out| query_steps::gather(out, center, radius, &triangles));
        triangles
    }

    fn distinct_contacts(&self, capsule: Capsule, margin: f32, filter: Filter) -> Vec<Contact> {
        let contacts = self.world.distinct_contacts(capsule, margin, filter);
        self.explain(|out| query_steps::overlap(out, capsule, margin, &contacts));
        contacts
    }

    fn fan(
        &self,
        origin: Vec3,
        radius: f32,
        directions: &[Vec3],
        length: f32,
        filter: Filter,
    ) -> Vec<Option<Hit>> {
        let hits = self.world.fan(origin, radius, directions, length, filter);
        let sphere = Capsule::sphere(origin, radius);
        self.explain(|out| {
            let shown = directions.len().min(MOST_STEPS);
            query_steps::fan(out, sphere, &directions[..shown], length, &hits);
        });
        hits
    }

    fn depth_image(&self, view: &Frustum, filter: Filter) -> Vec<f32> {
        let depths = self.world.depth_image(view, filter);
        self.explain(|out| query_steps::depth_image(out, view, &depths));
        depths
    }

    fn closest_point(&self, point: Vec3, range: f32, filter: Filter) -> Option<Contact> {
        let contact = self.world.closest_point(point, range, filter);
        self.explain(|out| query_steps::closest_point(out, point, range, contact));
        contact
    }

    fn moving_bodies(&self) -> &[BodyMotion] {
        self.world.moving_bodies()
    }
}
