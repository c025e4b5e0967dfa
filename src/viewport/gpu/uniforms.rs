//! Our values as three-d's.

use eframe::egui::Color32;
use glam::Mat4;

use crate::viewport::camera::Lens;

macro_rules! program {
    ($context:expr, $name:literal) => {
        program!($context, $name, $name)
    };
    ($context:expr, $vertex:literal, $fragment:literal) => {
        three_d::Program::from_source(
            $context,
            include_str!(concat!("../../../shaders/", $vertex, ".vert")),
            include_str!(concat!("../../../shaders/", $fragment, ".frag")),
        )
    };
}
pub(super) use program;

pub fn rgb(color: Color32) -> three_d::Vec3 {
    let [r, g, b, _] = color.to_normalized_gamma_f32();
    three_d::vec3(r, g, b)
}

pub fn vector(vector: glam::Vec3) -> three_d::Vec3 {
    vector.to_array().into()
}

pub fn matrix(matrix: Mat4) -> three_d::Mat4 {
    matrix.to_cols_array_2d().into()
}

/// As a homogeneous point, an orthographic view's eye is a direction.
pub fn eye_of(lens: &Lens) -> three_d::Vec4 {
    match lens.flat_depth {
        Some(_) => vector(lens.towards_eye(glam::Vec3::ZERO)).extend(0.0),
        None => vector(lens.eye).extend(1.0),
    }
}
