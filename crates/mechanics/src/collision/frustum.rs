//! The camera of a depth image.

use glam::{Vec2, Vec3, vec2};

use super::Pose;

/// A pinhole camera with square pixels, which are numbered row by row from the top left.
///
/// A *slope* is a point of its screen: metres right and up for each metre forward.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frustum {
    /// The eye. It looks along its -Z.
    pub pose: Pose,
    /// Pixels across.
    pub columns: usize,
    /// Pixels down.
    pub rows: usize,
    /// The width of one pixel, as a slope.
    pub pixel: f32,
    /// How far it sees along each ray.
    pub range: f32,
}

impl Frustum {
    /// `field_of_view` is horizontal, in degrees.
    pub fn new(pose: Pose, [columns, rows]: [usize; 2], field_of_view: f32, range: f32) -> Self {
        let (columns, rows) = (columns.max(1), rows.max(1));
        let pixel = 2.0 * libm::tanf(0.5 * field_of_view.to_radians()) / columns as f32;
        Self { pose, columns, rows, pixel, range }
    }

    /// The slope of the top right corner.
    pub fn corner(&self) -> Vec2 {
        vec2(self.columns as f32, self.rows as f32) * 0.5 * self.pixel
    }

    /// The slope at a place given in pixels from the top left corner.
    pub fn slope_at(&self, place: Vec2) -> Vec2 {
        (place * self.pixel - self.corner()) * vec2(1.0, -1.0)
    }

    /// The inverse of [`Self::slope_at`].
    pub fn place_of(&self, slope: Vec2) -> Vec2 {
        (slope * vec2(1.0, -1.0) + self.corner()) / self.pixel
    }

    /// The slope of the middle of a pixel.
    pub fn slope(&self, pixel: usize) -> Vec2 {
        self.slope_at(vec2((pixel % self.columns) as f32, (pixel / self.columns) as f32) + 0.5)
    }

    /// The slope of every pixel, in order.
    pub fn slopes(&self) -> impl Iterator<Item = Vec2> {
        let view = *self;
        (0..view.rows).flat_map(move |row| {
            (0..view.columns).map(move |x| view.slope_at(vec2(x as f32, row as f32) + 0.5))
        })
    }

    /// The unit vector through a point of the screen.
    pub fn direction(&self, slope: Vec2) -> Vec3 {
        self.pose.rotation * slope.extend(-1.0).normalize()
    }

    /// Where a direction meets the screen's plane, unless it points backwards.
    pub fn slope_of(&self, direction: Vec3) -> Option<Vec2> {
        let seen = self.pose.rotation.conjugate() * direction;
        (seen.z < 0.0).then(|| seen.truncate() / -seen.z)
    }
}
