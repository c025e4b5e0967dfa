//! What of a level is drawn, which need not be what collides.

use std::sync::Arc;

use glam::Vec3;
use quarterstep_assets::import::Model;
use quarterstep_mechanics::collision::Mesh;

use super::Level;

/// Triangles of a level that are drawn alike.
#[derive(Debug)]
#[non_exhaustive]
pub struct Drawn {
    /// Relative to the level's origin or, if they move, to their body's centre.
    pub triangles: Vec<[Vec3; 3]>,
    /// The index in [`Level::bodies`] of what they move with.
    pub body: Option<usize>,
    /// Whether they are generated rock.
    pub is_rock: bool,
    /// The file that they came from, and the index of each among its triangles.
    pub source: Option<(Arc<Model>, Vec<usize>)>,
}

impl Level {
    /// All that is not hidden, in batches. They are put together on each call.
    pub fn drawn(&self) -> Vec<Drawn> {
        self.drawn_of(|_| true)
    }

    /// The same, of only the pieces whose keys are wanted.
    #[doc(hidden)]
    pub fn drawn_of(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Drawn> {
        let batch = |body, is_rock| Drawn { triangles: Vec::new(), body, is_rock, source: None };
        let mut built = batch(None, false);
        let mut rock = batch(None, true);
        let mut others = Vec::new();
        for part in self.parts.iter().filter(|part| is_wanted(&part.key)) {
            let body = (part.body as usize).checked_sub(1);
            if let Some(file) = &part.file {
                let corners = file.imported.shown(file.rotation);
                let corners =
                    corners.map(|(at, it)| (at, it.map(|it| (it + file.shift).as_vec3())));
                let (indices, triangles) = corners.filter(|(_, it)| Mesh::keeps(it)).unzip();
                let source = Some((file.imported.model.clone(), indices));
                others.push(Drawn { triangles, source, ..batch(body, false) });
            } else if let Some(index) = body {
                let triangles = self.bodies[index].triangles().to_vec();
                others.push(Drawn { triangles, ..batch(body, part.is_rock) });
            } else {
                let batch = if part.is_rock { &mut rock } else { &mut built };
                batch.triangles.extend(&self.triangles()[part.triangles.clone()]);
            }
        }
        let batches = [built, rock].into_iter().chain(others);
        batches.filter(|batch| !batch.triangles.is_empty()).collect()
    }
}
