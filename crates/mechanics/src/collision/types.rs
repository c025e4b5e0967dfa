use glam::{DVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// All points within `radius` of the segment from `a` to `b`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    /// One end of the axis. On a character, the end at the feet.
    pub a: Vec3,
    /// The other end of the axis.
    pub b: Vec3,
    /// Distance from the axis to the surface.
    pub radius: f32,
}

impl Capsule {
    /// A capsule whose axis is one point.
    pub fn sphere(center: Vec3, radius: f32) -> Self {
        Self { a: center, b: center, radius }
    }

    /// The same capsule, `offset` away.
    #[must_use]
    pub fn moved(self, offset: Vec3) -> Self {
        Self { a: self.a + offset, b: self.b + offset, ..self }
    }

    pub(crate) fn nearest_on_axis(self, point: Vec3) -> Vec3 {
        let [a, b] = [self.a, self.b].map(|end| (end - point).as_dvec3());
        point + super::nearest_on_segment(a, b).as_vec3()
    }

    pub(super) fn axis(self) -> DVec3 {
        self.b.as_dvec3() - self.a.as_dvec3()
    }

    pub(crate) fn grown(self, margin: f32) -> Self {
        Self { radius: self.radius + margin, ..self }
    }
}

/// Names a body of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BodyId(pub u32);

impl BodyId {
    /// The static level.
    pub const LEVEL: Self = Self(0);
}

/// Names one triangle of one body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Surface {
    /// The body it belongs to.
    pub body: BodyId,
    /// Its index in that body's mesh.
    pub triangle: u32,
}

/// A triangle where it now is in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle {
    /// Its corners.
    pub corners: [Vec3; 3],
    /// Which triangle it is.
    pub surface: Surface,
}

/// Where a ray or a sweep stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// How far the shape travelled.
    pub distance: f32,
    /// The point touched, on the surface.
    pub point: Vec3,
    /// From `point` towards the shape. On an edge or a corner it differs from `face_normal`.
    pub normal: Vec3,
    /// The normal of the triangle, on the side of the shape. Where several triangles meet, it is
    /// that of the one nearest to `normal`.
    pub face_normal: Vec3,
    /// What was hit.
    pub surface: Surface,
}

impl Hit {
    /// A hit, for implementations of [`Collision`](super::Collision).
    pub fn new(distance: f32, point: Vec3, normal: Vec3, face: Vec3, surface: Surface) -> Self {
        Self { distance, point, normal, face_normal: face, surface }
    }
}

/// The nearest approach between a shape and one triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The space between them. Negative when they overlap.
    pub gap: f32,
    /// The nearest point of the triangle.
    pub point: Vec3,
    /// From `point` towards the shape.
    pub normal: Vec3,
    /// The normal of the triangle, on the side of the shape.
    pub face_normal: Vec3,
    /// Which triangle it is.
    pub surface: Surface,
}

impl Contact {
    /// A contact, for implementations of [`Collision`](super::Collision).
    pub fn new(gap: f32, point: Vec3, normal: Vec3, face: Vec3, surface: Surface) -> Self {
        Self { gap, point, normal, face_normal: face, surface }
    }
}

/// Which bodies a query sees.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub enum Filter<'a> {
    /// Every body.
    #[default]
    All,
    /// Every body but these.
    Ignore(&'a [BodyId]),
    /// This body alone.
    Only(BodyId),
}

impl Filter<'_> {
    /// Whether a query with this filter sees `body`.
    pub fn sees(self, body: BodyId) -> bool {
        match self {
            Self::All => true,
            Self::Ignore(ignored) => !ignored.contains(&body),
            Self::Only(only) => only == body,
        }
    }
}

/// Where a rigid body is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// Where its origin is.
    pub position: Vec3,
    /// How it is turned about that origin.
    pub rotation: Quat,
}

impl Pose {
    /// Where a point of the body is in the world.
    pub fn world_from_body(self, point: Vec3) -> Vec3 {
        self.position + self.rotation * point
    }

    /// Where a point of the world is in the body's own coordinates.
    pub fn body_from_world(self, point: Vec3) -> Vec3 {
        self.rotation.conjugate() * (point - self.position)
    }
}

/// One tick of a moving body's motion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyMotion {
    /// The body.
    pub body: BodyId,
    /// Its pose when the tick began.
    pub before: Pose,
    /// Its pose now.
    pub after: Pose,
}

impl BodyMotion {
    /// How far the motion takes a point that is fixed to the body.
    pub fn displacement(&self, point: Vec3) -> Vec3 {
        let on_body = self.before.body_from_world(point);
        self.after.world_from_body(on_body) - self.before.world_from_body(on_body)
    }
}
