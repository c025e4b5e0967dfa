use std::ops::Mul;

use glam::{Quat, Vec3};

use crate::math::turn_towards;

/// A scale, then a rotation, then a move. Scales multiply axis by axis, so a bone never shears.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Where the origin goes.
    pub position: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// Along its own axes.
    pub scale: Vec3,
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self::new(Vec3::ZERO, Quat::IDENTITY);

    /// One with no scale.
    pub const fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation, scale: Vec3::ONE }
    }

    /// Where it takes a point.
    #[inline]
    pub fn point(self, point: Vec3) -> Vec3 {
        self.position + self.rotation * (self.scale * point)
    }

    /// The transform that undoes it, if its scale is the same on every axis.
    #[must_use]
    pub fn inverse(self) -> Self {
        let (rotation, scale) = (self.rotation.conjugate(), self.scale.recip());
        Self { position: rotation * -self.position * scale, rotation, scale }
    }

    /// This share of the way to `other`.
    #[must_use]
    pub fn towards(self, other: Self, share: f32) -> Self {
        Self {
            position: self.position + (other.position - self.position) * share,
            rotation: turn_towards(self.rotation, other.rotation, share),
            scale: self.scale + (other.scale - self.scale) * share,
        }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul for Transform {
    type Output = Self;

    #[inline]
    fn mul(self, child: Self) -> Self {
        Self {
            position: self.point(child.position),
            rotation: self.rotation * child.rotation,
            scale: self.scale * child.scale,
        }
    }
}
