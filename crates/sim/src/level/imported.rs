//! A level file as one of a scene's meshes has it: in metres, turned, and less what is left out.

use std::sync::Arc;

use glam::{DMat3, DVec3, dvec3};
use quarterstep_assets::import::{Model, Section};

use super::objects::{MeshObject, Objects};
use super::pieces::UpAxis;
use super::primitives::Soup;

#[derive(Clone, Debug)]
pub(crate) struct Imported {
    pub model: Arc<Model>,
    pub objects: Objects,
    /// Metres in one unit of the file.
    pub scale: f64,
    pub up: UpAxis,
}

impl Imported {
    fn in_metres(&self, corner: DVec3) -> DVec3 {
        match self.up {
            UpAxis::Y => corner * self.scale,
            UpAxis::Z => dvec3(corner.x, corner.z, -corner.y) * self.scale,
        }
    }

    /// The sections that queries meet, in the order of [`Self::solid`].
    pub(super) fn solid_sections(&self) -> impl Iterator<Item = (&Section, &MeshObject)> {
        self.objects.sections(&self.model).filter(|(_, object)| object.collides)
    }

    /// The triangles that queries meet.
    pub fn solid(&self) -> Soup {
        let indices = self.solid_sections().flat_map(|(section, _)| section.triangles.clone());
        indices.map(|index| self.model.triangles[index].map(|it| self.in_metres(it))).collect()
    }

    /// The triangles that are drawn, each with its index in the file.
    pub(super) fn shown(&self, rotation: DMat3) -> impl Iterator<Item = (usize, [DVec3; 3])> {
        let sections = self.objects.sections(&self.model).filter(|(_, object)| object.is_shown);
        sections.flat_map(|(section, _)| section.triangles.clone()).map(move |index| {
            (index, self.model.triangles[index].map(|corner| rotation * self.in_metres(corner)))
        })
    }
}
