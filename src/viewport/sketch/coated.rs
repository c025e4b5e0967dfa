//! Skins in their own materials.

use std::sync::Arc;

use quarterstep_sim::explain::Skin;
use quarterstep_sim::import::materials::Finish;

use super::{Pen, Sketch, Triangles};

/// The vertices of the solid shader that have one material.
pub struct Coated {
    pub triangles: Triangles,
    pub uvs: Vec<[f32; 2]>,
    pub finish: Option<Finish>,
}

impl PartialEq for Coated {
    fn eq(&self, other: &Self) -> bool {
        let picture = |it: &Self| it.finish.as_ref()?.picture.as_ref().map(Arc::as_ptr);
        self.triangles == other.triangles
            && self.uvs == other.uvs
            && picture(self) == picture(other)
    }
}

impl Sketch {
    /// Until its materials have been read, it is in the pen's colour.
    pub fn coated_skin(&mut self, skin: &Skin, pen: Pen) {
        let Some((finish, corners)) = skin.covering() else {
            return skin.triangles().for_each(|it| self.solids.add(it, pen.color));
        };
        let [r, g, b, alpha] = pen.color;
        let color = finish.map_or([r, g, b], |finish| finish.color);
        let mut triangles = Triangles::default();
        let mut uvs = Vec::new();
        for (vertex, corner) in skin.triangles().flatten().zip(corners.flatten()) {
            let [r, g, b] = [0, 1, 2].map(|at| color[at] * f32::from(corner.tint[at]) / 255.0);
            triangles.add([vertex], [r, g, b, alpha]);
            uvs.push(corner.uv);
        }
        self.coated.push(Coated { triangles, uvs, finish: finish.cloned() });
    }
}
