//! What a file says that its triangles are covered with.

use std::sync::Arc;

use super::picture::Picture;

/// What a texture shows past its edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sampler {
    /// Across and down.
    pub wrap: [Wrap; 2],
    /// Whether its pixels stay square from close up.
    pub is_pixelated: bool,
}

/// One material. Its colour, its picture and a corner's tint are multiplied together.
#[derive(Clone, Debug)]
pub struct Finish {
    /// In sRGB, from 0 to 1.
    pub color: [f32; 3],
    pub picture: Option<Arc<Picture>>,
    pub sampler: Sampler,
    /// There is a hole where the picture's alpha is under this.
    pub cutoff: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    /// From the top left of the picture.
    pub uv: [f32; 2],
    /// The vertex colour, in sRGB.
    pub tint: [u8; 3],
}

impl Corner {
    pub const PLAIN: Self = Self { uv: [0.0; 2], tint: [u8::MAX; 3] };

    /// `color` is linear.
    pub(crate) fn new(uv: [f64; 2], color: [f64; 3]) -> Self {
        let tint = color.map(|linear| (255.0 * srgb(linear as f32)).round() as u8);
        Self { uv: uv.map(|it| it as f32), tint }
    }
}

/// How one triangle is covered.
#[derive(Clone, Copy, Debug)]
pub struct Coat {
    /// An index into [`Materials::finishes`], unless it has no material.
    pub finish: Option<usize>,
    pub corners: [Corner; 3],
}

#[derive(Default)]
pub struct Materials {
    /// One for each triangle of the model or the rig, or none if the file could not be read again.
    pub coats: Vec<Coat>,
    pub finishes: Vec<Finish>,
    /// Whether it has any material or vertex colour.
    pub has_any: bool,
    pub warnings: Vec<String>,
}

pub(super) fn srgb(linear: f32) -> f32 {
    if linear >= 1.0 || linear.is_nan() {
        1.0
    } else if linear <= 0.003_130_8 {
        12.92 * linear.max(0.0)
    } else {
        1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055
    }
}
