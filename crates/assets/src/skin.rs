//! Meshes that follow a skeleton.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use quarterstep_mechanics::skeleton::Transform;

use crate::materials::{Corner, Finish, MaterialFile};

/// What a part is made of. The mannequin's are coloured by whoever draws it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Material {
    Suit,
    Trim,
    Badge,
    Boots,
    Helmet,
    Visor,
    Pack,
    Face,
    Eyes,
    Hair,
    Paint([u8; 3]),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Vertex {
    pub position: Vec3,
    /// Zero to take it from the triangles.
    pub normal: Vec3,
    /// Indices into the part's binds. With none, it follows the first.
    pub weights: Vec<(usize, f32)>,
}

/// The triangles of one material.
#[derive(Debug, PartialEq)]
pub(crate) struct Part {
    pub material: Material,
    /// The name of its node. The mannequin's parts have none.
    pub name: String,
    pub materials: Option<Arc<MaterialFile>>,
    /// Where its triangles start among the coats of `materials`.
    pub first_triangle: usize,
    /// For each triangle, whether its corners are in the other order than the file's.
    is_rewound: Vec<bool>,
    vertices: Vec<Vertex>,
    triangles: Vec<[usize; 3]>,
    /// Each joint that it follows, and the way from the mesh into that joint's frame.
    binds: Vec<(usize, Affine3A)>,
}

impl Part {
    /// Every index must be in range.
    pub fn new(
        material: Material,
        mut vertices: Vec<Vertex>,
        mut triangles: Vec<[usize; 3]>,
        binds: Vec<(usize, Affine3A)>,
    ) -> Self {
        let mut normals = vec![Vec3::ZERO; vertices.len()];
        for corners in &triangles {
            let [a, b, c] = corners.map(|corner| vertices[corner].position);
            corners.iter().for_each(|&corner| normals[corner] += (b - a).cross(c - a));
        }
        for (vertex, normal) in vertices.iter_mut().zip(normals) {
            vertex.normal = vertex.normal.normalize_or(normal.normalize_or(Vec3::Y));
            if vertex.weights.is_empty() && !binds.is_empty() {
                vertex.weights.push((0, 1.0));
            }
            let total: f32 = vertex.weights.iter().map(|(_, weight)| weight).sum();
            vertex.weights.iter_mut().for_each(|(_, weight)| *weight /= total);
        }
        // A triangle that its joint mirrors is wound the other way, so that it still faces out.
        let mut is_rewound = Vec::new();
        for corners in &mut triangles {
            let weight = vertices[corners[0]].weights.first();
            let is_mirrored =
                weight.is_some_and(|&(bind, _)| binds[bind].1.matrix3.determinant() < 0.0);
            if is_mirrored {
                corners.swap(1, 2);
            }
            is_rewound.push(is_mirrored);
        }
        Self {
            material,
            name: String::new(),
            materials: None,
            first_triangle: 0,
            is_rewound,
            vertices,
            triangles,
            binds,
        }
    }
}

/// A mesh and a pose. Many can be made cheaply, since it is bent only when it is asked for.
#[derive(Clone, Debug, PartialEq)]
pub struct Skin {
    pub(crate) part: Arc<Part>,
    pub(crate) world: Arc<[Transform]>,
}

impl Skin {
    #[doc(hidden)]
    pub fn material(&self) -> Material {
        self.part.material
    }

    #[doc(hidden)]
    pub fn materials(&self) -> Option<&Arc<MaterialFile>> {
        self.part.materials.as_ref()
    }

    /// Once its file's materials have been read: its own, if it has one, and what each corner of
    /// each of its triangles has.
    #[doc(hidden)]
    pub fn covering(&self) -> Option<(Option<&Finish>, impl Iterator<Item = [Corner; 3]>)> {
        let part = &*self.part;
        let materials = part.materials.as_ref()?.get()?;
        let coats = materials.coats.get(part.first_triangle..)?.get(..part.triangles.len())?;
        let finish = coats.first()?.finish.map(|index| &materials.finishes[index]);
        let corners = coats.iter().zip(&part.is_rewound).map(|(coat, &is_rewound)| {
            let [a, b, c] = coat.corners;
            if is_rewound { [a, c, b] } else { [a, b, c] }
        });
        Some((finish, corners))
    }

    /// Its triangles, with a position and a normal for each corner.
    pub fn triangles(&self) -> impl Iterator<Item = [(Vec3, Vec3); 3]> {
        let matrix = |&(joint, bind): &(usize, Affine3A)| {
            let Transform { position, rotation, scale } = self.world[joint];
            Affine3A::from_scale_rotation_translation(scale, rotation, position) * bind
        };
        let matrices: Vec<_> = self.part.binds.iter().map(matrix).collect();
        let bent = |vertex: &Vertex| {
            let (mut position, mut normal) = (Vec3::ZERO, Vec3::ZERO);
            for &(bind, weight) in &vertex.weights {
                position += matrices[bind].transform_point3(vertex.position) * weight;
                normal += matrices[bind].transform_vector3(vertex.normal) * weight;
            }
            (position, normal.normalize_or(Vec3::Y))
        };
        let vertices: Vec<_> = self.part.vertices.iter().map(bent).collect();
        self.part.triangles.iter().map(move |corners| corners.map(|corner| vertices[corner]))
    }
}
