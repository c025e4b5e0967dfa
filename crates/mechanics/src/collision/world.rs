use glam::Vec3;

use super::cast::Cast;
use super::closest::nearest_on_triangle;
use super::contacts::{self, MOST_DISTINCT, Search, nearest_first};
use super::fan::Fan;
use super::placed::Placed;
use super::raster::Raster;
use super::sweep::FirstHit;
use super::{
    BodyId, BodyMotion, Capsule, Collision, Contact, Filter, Frustum, Hit, Mesh, Triangle,
};
use crate::lanes::Instructions;

/// A static level and its moving bodies, during one tick. It only borrows, so it is cheap to make.
#[derive(Clone, Debug)]
pub struct World<'a> {
    level: &'a Mesh,
    meshes: Vec<&'a Mesh>,
    motions: Vec<BodyMotion>,
    /// The centre and the radius of a ball round each moving body.
    balls: Vec<(Vec3, f32)>,
    /// Whether each body's id is above the last one's, so that one can be looked up.
    is_in_order: bool,
    instructions: Instructions,
}

impl<'a> World<'a> {
    /// A world with nothing in it but `level`, which is [`BodyId::LEVEL`].
    pub fn new(level: &'a Mesh) -> Self {
        Self {
            level,
            meshes: Vec::new(),
            motions: Vec::new(),
            balls: Vec::new(),
            is_in_order: true,
            instructions: Instructions::new(),
        }
    }

    /// Adds a moving body. `mesh` is in the body's own coordinates.
    pub fn add_body(&mut self, mesh: &'a Mesh, motion: BodyMotion) {
        self.is_in_order &= self.motions.last().is_none_or(|last| last.body < motion.body);
        let center = motion.after.position;
        self.balls.push((center, 1.001 * mesh.radius + 1e-3 + 1e-5 * center.abs().max_element()));
        self.meshes.push(mesh);
        self.motions.push(motion);
    }

    /// The level's mesh and then each moving body's, for handing them to another physics engine.
    pub fn meshes(&self) -> impl Iterator<Item = (BodyId, &'a Mesh)> {
        let bodies = self.motions.iter().map(|motion| motion.body).zip(self.meshes.iter().copied());
        [(BodyId::LEVEL, self.level)].into_iter().chain(bodies)
    }

    /// Visits each mesh that the filter sees and that may come within `range` of a capsule.
    #[inline]
    fn near(
        &self,
        capsule: Capsule,
        range: f32,
        filter: Filter,
        mut visit: impl FnMut(&Placed<'a>),
    ) {
        let instructions = self.instructions;
        if filter.sees(BodyId::LEVEL) {
            visit(&Placed { mesh: self.level, body: BodyId::LEVEL, pose: None, instructions });
        }
        if self.motions.is_empty() {
            return;
        }
        let mut indices = 0..self.motions.len();
        if let Filter::Only(body) = filter
            && self.is_in_order
        {
            let Ok(index) = self.motions.binary_search_by_key(&body, |it| it.body) else { return };
            indices = index..index + 1;
        }
        let middle = capsule.a.midpoint(capsule.b);
        let reach = 1.001 * (middle.distance(capsule.a) + capsule.radius + range.max(0.0));
        for index in indices {
            let (center, radius) = self.balls[index];
            if center.distance_squared(middle) > (reach + radius) * (reach + radius) {
                continue;
            }
            let BodyMotion { body, after, .. } = self.motions[index];
            if filter.sees(body) {
                visit(&Placed { mesh: self.meshes[index], body, pose: Some(after), instructions });
            }
        }
    }

    fn first_hit(&self, cast: Cast, length: f32, filter: Filter) -> Option<Hit> {
        let mut first = FirstHit::within(length);
        self.near(cast.capsule, length, filter, |placed| cast.through(placed, &mut first));
        first.hit
    }

    /// Up to `most` distinct contacts with each mesh, all nearest first.
    fn search(&self, capsule: Capsule, margin: f32, filter: Filter, most: usize) -> Vec<Contact> {
        let mut all = Vec::new();
        self.near(capsule, margin, filter, |placed| {
            let own = Search { placed, capsule, margin }.run(most);
            if all.is_empty() {
                all = own;
            } else if !own.is_empty() {
                all.extend(own);
                all.sort_unstable_by(nearest_first);
            }
        });
        all
    }
}

/// Adds the triangles of a mesh that reach into a sphere, with stand-ins for its props.
fn gather(placed: &Placed, sphere: Capsule, tolerance: f32, found: &mut Vec<Triangle>) {
    let mesh = placed.mesh;
    let mut stand_ins = Vec::new();
    let mut enters = |prop| {
        let leaves = &mesh.tree.node(prop).leaves;
        let blocks = &mesh.blocks[leaves.start as usize..leaves.end as usize];
        let stand_in = mesh.props[&prop].stand_in(blocks, tolerance);
        stand_ins.extend(stand_in);
        stand_in.is_none()
    };
    // A stand-in may stick out of its prop's box.
    contacts::visit_near(placed, sphere, 2.0 * tolerance, &mut enters, &mut |block, lane| {
        let triangle = placed.triangle(block, lane);
        let has_corner_inside = triangle.corners[0].distance(sphere.a) < 0.999 * sphere.radius;
        if has_corner_inside
            || nearest_on_triangle(triangle.corners, sphere.a).length() <= sphere.radius.into()
        {
            found.push(triangle);
        }
    });
    for stand_in in stand_ins {
        let first = found.len();
        gather(&Placed { mesh: &stand_in.mesh, ..*placed }, sphere, 0.0, found);
        for triangle in &mut found[first..] {
            triangle.surface.triangle = stand_in.originals[triangle.surface.triangle as usize];
        }
    }
}

impl Collision for World<'_> {
    fn ray(&self, origin: Vec3, direction: Vec3, length: f32, filter: Filter) -> Option<Hit> {
        let capsule = Capsule::sphere(origin, 0.0);
        self.first_hit(Cast { capsule, direction, is_ray: true }, length, filter)
    }

    fn sweep(&self, capsule: Capsule, direction: Vec3, length: f32, filter: Filter) -> Option<Hit> {
        self.first_hit(Cast { capsule, direction, is_ray: false }, length, filter)
    }

    fn overlap(&self, capsule: Capsule, margin: f32, filter: Filter) -> Vec<Contact> {
        let mut found = Vec::new();
        self.near(capsule, margin, filter, |placed| {
            // An axis that pierces a triangle is in it by more than the radius.
            let padding = margin.max(-capsule.radius);
            contacts::visit_near(placed, capsule, padding, &mut |_| true, &mut |block, lane| {
                found.extend(contacts::contact(placed.triangle(block, lane), capsule, margin));
            });
        });
        found.sort_unstable_by(nearest_first);
        found
    }

    fn distinct_contacts(&self, capsule: Capsule, margin: f32, filter: Filter) -> Vec<Contact> {
        let found = self.search(capsule, margin, filter, MOST_DISTINCT);
        if self.motions.is_empty() { found } else { contacts::distinct(found) }
    }

    fn closest_point(&self, point: Vec3, range: f32, filter: Filter) -> Option<Contact> {
        self.search(Capsule::sphere(point, 0.0), range, filter, 1).first().copied()
    }

    fn triangles_in_sphere(&self, center: Vec3, radius: f32, filter: Filter) -> Vec<Triangle> {
        self.shape_in_sphere(center, radius, 0.0, filter)
    }

    fn shape_in_sphere(
        &self,
        center: Vec3,
        radius: f32,
        tolerance: f32,
        filter: Filter,
    ) -> Vec<Triangle> {
        let sphere = Capsule::sphere(center, radius);
        let mut found = Vec::new();
        self.near(sphere, tolerance, filter, |placed| {
            gather(placed, sphere, tolerance, &mut found)
        });
        found.sort_by_key(|triangle| triangle.surface);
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
        let sphere = Capsule::sphere(origin, radius);
        let mut fan = Fan::new(sphere, directions, length);
        self.near(sphere, length, filter, |placed| fan.through(placed));
        fan.hits()
    }

    fn depth_image(&self, view: &Frustum, filter: Filter) -> Vec<f32> {
        let mut raster = Raster::new(*view);
        let eye = Capsule::sphere(view.pose.position, 0.0);
        self.near(eye, view.range, filter, |placed| raster.draw(placed));
        raster.distances(self.instructions)
    }

    fn moving_bodies(&self) -> &[BodyMotion] {
        &self.motions
    }
}

#[cfg(test)]
mod tests {
    use glam::{Quat, vec3};

    use super::*;
    use crate::collision::Pose;
    use crate::math::sphere_directions;

    #[test]
    fn the_oldest_instructions_give_the_same_bits_as_the_widest() {
        let points = sphere_directions(3000);
        let triangle = |at: usize| {
            [0, 21, 34].map(|on| points[(at + on) % 3000] * (1.0 + (at % 7) as f32 * 0.4))
        };
        let mesh = Mesh::new((0..3000).map(triangle));
        let directions = sphere_directions(50);
        let answers = |instructions| {
            let world = World { instructions, ..World::new(&mesh) };
            let mut answers = String::new();
            for (&way, steps) in directions.iter().zip(0_u8..) {
                let a = way * f32::from(steps) * 0.08;
                let capsule = Capsule { a, b: a + vec3(0.1, 0.3, 0.0), radius: 0.1 };
                let view = Frustum::new(
                    Pose { position: a, rotation: Quat::IDENTITY },
                    [20, 12],
                    90.0,
                    9.0,
                );
                answers += &format!(
                    "{:?} {:?} {:?} {:?}",
                    world.sweep(capsule, -way, 2.0, Filter::All),
                    world.fan(a, 0.05, &directions, 0.5, Filter::All),
                    world.distinct_contacts(capsule, 0.2, Filter::All),
                    world.depth_image(&view, Filter::All),
                );
            }
            answers
        };
        let widest = answers(Instructions::new());
        assert!(widest.contains("Hit") && widest.contains("Contact"));
        assert!(widest == answers(Instructions::baseline()));
    }
}
