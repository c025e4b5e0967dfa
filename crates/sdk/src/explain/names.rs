//! What a level's file calls its triangles.

use std::ops::Range;
use std::sync::Arc;

use quarterstep_mechanics::collision::Surface;

use super::Explanation;

/// Triangles of one body that are of one object and one material.
#[derive(Clone, Debug, PartialEq)]
pub struct Named {
    /// 0 is the part of the level that does not move.
    pub body: u32,
    /// As a [`Surface`] numbers them.
    pub triangles: Range<u32>,
    /// The object's name, which may be empty.
    pub object: Arc<str>,
    /// The material's name, which may be empty.
    pub material: Arc<str>,
    /// Whether the scene hides it.
    pub is_hidden: bool,
}

impl Named {
    /// Which of these, in the order of their bodies and triangles, holds a surface.
    pub fn holding(names: &[Self], surface: Surface) -> Option<&Self> {
        let wanted = (surface.body.0, surface.triangle);
        let index = names.partition_point(|it| (it.body, it.triangles.end) <= wanted);
        names.get(index).filter(|it| it.body == wanted.0 && it.triangles.contains(&wanted.1))
    }
}

impl Explanation {
    /// The name of the object that a surface is part of, if it is of a level file that has names.
    pub fn object_of(&self, surface: Surface) -> Option<&str> {
        let named = Named::holding(&self.names, surface)?;
        Some(&*named.object).filter(|name| !name.is_empty())
    }

    /// The name of a surface's material, if it is of a level file that has names.
    pub fn material_of(&self, surface: Surface) -> Option<&str> {
        let named = Named::holding(&self.names, surface)?;
        Some(&*named.material).filter(|name| !name.is_empty())
    }
}
