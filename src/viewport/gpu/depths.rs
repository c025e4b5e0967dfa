//! The two depth pictures that shadows come from: the sun's, and the camera's own for dark corners.

use glam::camera::rh::proj::opengl::orthographic;
use glam::{Mat4, Quat, Vec3};
use three_d::{Context, DepthTexture2D, Wrapping};

use super::Frame;

/// Towards the sun. It is off every axis, so that no wall is lit exactly edge on.
pub const SUN: Vec3 = Vec3::new(0.36, 0.86, 0.361_663);
const SUN_SIDE: u32 = 1536;
/// The camera's picture has one pixel for this many each way.
const COARSENESS: u32 = 2;

pub struct Depths {
    pub from_sun: DepthTexture2D,
    pub from_eye: DepthTexture2D,
}

impl Depths {
    /// For a view of this many pixels.
    pub fn new(context: &Context, width: u32, height: u32) -> Self {
        let wrap = Wrapping::ClampToEdge;
        let texture =
            |width, height| DepthTexture2D::new::<f32>(context, width, height, wrap, wrap);
        Self {
            from_sun: texture(SUN_SIDE, SUN_SIDE),
            from_eye: texture(width.div_ceil(COARSENESS), height.div_ceil(COARSENESS)),
        }
    }
}

/// The sun's view of what the camera is looking at, and how many metres one of its pixels covers.
pub fn sun_view(frame: &Frame) -> (Mat4, f32) {
    let lens = &frame.sketch.lens;
    let (least, greatest) = frame.level.bounds();
    let level_radius = 0.5 * least.distance(greatest) + 4.0 * frame.subject.radius + 1.0;
    let mut center = lens.eye + lens.forward() * lens.focus;
    // The size goes in steps and the centre by whole pixels, or the shadows' edges would crawl.
    let mut radius = (0.5 * (2.0 * (1.6 * lens.focus + 2.0).log2()).ceil()).exp2();
    if level_radius < radius {
        center = least.midpoint(greatest);
        radius = level_radius;
    }
    let pixel = 2.0 * radius / SUN_SIDE as f32;
    let sun_from_world = Quat::from_rotation_arc(SUN, Vec3::Z);
    let middle = (sun_from_world * center / pixel).round() * pixel;
    let depth = 3.0 * radius;
    let projection = orthographic(-radius, radius, -radius, radius, -depth, depth);
    (projection * Mat4::from_rotation_translation(sun_from_world, -middle), pixel)
}
