mod build;
mod cache;
mod conventions;
mod drawn;
mod imported;
mod objects;
mod picking;
mod pieces;
mod primitives;
mod rock;
mod spawn;
mod surface_net;

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};
use quarterstep_mechanics::collision::{BodyId, BodyMotion, Mesh, Pose, Surface, World};
use quarterstep_mechanics::math::turn_about;
use quarterstep_sdk::host::Named;

pub(crate) use build::{Given, MAX_EXTENT, Recipe};
pub(crate) use cache::LevelCache;
pub use drawn::Drawn;
pub(crate) use imported::Imported;
pub(crate) use objects::Objects;
pub use objects::{MeshObject, ObjectSwitch};
use pieces::Motion;
pub(crate) use pieces::{Pieces, UpAxis};

/// A scene's geometry, ready for collision and drawing.
///
/// Its triangles, like all shapes of an explanation, are relative to [`Self::origin`], because
/// `f32` has half-millimetre steps at 5 km.
#[derive(Debug)]
pub struct Level {
    /// No two levels have the same. A worker process knows the one that it holds by this.
    pub(crate) number: u64,
    origin: DVec3,
    fixed: Mesh,
    /// How many of its last triangles are rock.
    rock: usize,
    bodies: Vec<Body>,
    bounds: (Vec3, Vec3),
    parts: Vec<picking::Part>,
    names: Arc<[Named]>,
}

/// A moving piece of a level.
#[derive(Debug)]
pub struct Body {
    mesh: Mesh,
    center: Vec3,
    motion: Motion,
    is_rock: bool,
}

impl Level {
    /// The point, in file coordinates, that the simulation measures from.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// The triangles that collide and do not move.
    pub fn triangles(&self) -> &[[Vec3; 3]] {
        self.fixed.triangles()
    }

    /// Those triangles in two parts: what is built, and what is generated rock.
    pub fn built_and_rock(&self) -> (&[[Vec3; 3]], &[[Vec3; 3]]) {
        self.triangles().split_at(self.triangles().len() - self.rock)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.triangles().is_empty() && self.bodies.is_empty()
    }

    /// The pieces that move.
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    /// The least and greatest corner of a box round all that collides, at time zero.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.bounds
    }

    /// The objects of the mesh with this key, such as `level.mesh.0`, in the order of their names.
    pub fn objects(&self, key: &str) -> &[MeshObject] {
        let file = self.parts.iter().find(|part| part.key == key).and_then(|it| it.file.as_ref());
        file.map_or(&[], |file| &file.imported.objects.0)
    }

    /// What its files call its triangles.
    pub(crate) fn names(&self) -> Arc<[Named]> {
        self.names.clone()
    }

    /// The side of a triangle that its winding calls the front.
    fn front(&self, surface: Surface, time: f64) -> Vec3 {
        let body = (surface.body.0 as usize).checked_sub(1).map(|index| &self.bodies[index]);
        let [a, b, c] = body.map_or(self.triangles(), Body::triangles)[surface.triangle as usize];
        body.map_or(Quat::IDENTITY, |body| body.pose(time).1) * (b - a).cross(c - a)
    }

    /// The world during the tick from time `before` to time `after`.
    pub(crate) fn world(&self, before: f64, after: f64) -> World<'_> {
        let mut world = World::new(&self.fixed);
        for (body, id) in self.bodies.iter().zip(1..) {
            let pose = |time| {
                let (position, rotation) = body.pose(time);
                Pose { position, rotation }
            };
            world.add_body(
                &body.mesh,
                BodyMotion { body: BodyId(id), before: pose(before), after: pose(after) },
            );
        }
        world
    }
}

impl Body {
    /// Its triangles, round its own centre.
    pub fn triangles(&self) -> &[[Vec3; 3]] {
        self.mesh.triangles()
    }

    /// Whether it is generated rock.
    pub fn is_rock(&self) -> bool {
        self.is_rock
    }

    /// Its position and rotation at a time given by [`Take::level_time`](crate::Take::level_time).
    pub fn pose(&self, time: f64) -> (Vec3, Quat) {
        let along = 0.5 - 0.5 * libm::cos(TAU * time / self.motion.period);
        let spin = DVec3::from(self.motion.spin);
        let angle = (spin.length() * time).to_radians() % TAU;
        let position = self.center + (DVec3::from(self.motion.travel) * along).as_vec3();
        (position, turn_about(spin.normalize_or(DVec3::Y).as_vec3(), angle as f32))
    }
}
