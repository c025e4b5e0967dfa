use glam::Vec3;

use super::tree::Tree;

/// Triangles in a bounding volume hierarchy.
#[derive(Clone, Debug)]
pub struct Mesh {
    triangles: Vec<[Vec3; 3]>,
    pub(super) tree: Tree,
}

impl Mesh {
    /// Builds the hierarchy. Triangles that have no area or are not finite are left out.
    pub fn new(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let triangles: Vec<_> = triangles.into_iter().filter(Self::keeps).collect();
        let boxes: Vec<_> =
            triangles.iter().map(|&[a, b, c]| [a.min(b).min(c), a.max(b).max(c)]).collect();
        Self { tree: Tree::new(&boxes), triangles }
    }

    /// Whether [`Self::new`] keeps a triangle.
    pub fn keeps(corners: &[Vec3; 3]) -> bool {
        let [a, b, c] = corners.map(|corner| corner.as_dvec3());
        let doubled = (b - a).cross(c - a).length();
        doubled.is_finite() && doubled > 1e-12
    }

    /// The triangles that were kept. A [`Surface`](super::Surface) indexes this list.
    pub fn triangles(&self) -> &[[Vec3; 3]] {
        &self.triangles
    }
}
