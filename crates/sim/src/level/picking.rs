//! Which piece of a level is where, for selecting and outlining it.

use std::ops::Range;

use glam::{DMat3, DVec3, Quat, Vec3};
use quarterstep_mechanics::collision::{Collision, Filter, Hit, Surface};
use quarterstep_sdk::host::Named;

use super::{Imported, Level};

/// How many surfaces a line of sight is followed through.
const MOST_SURFACES: usize = 16;

/// Where one piece of the scene ended up.
#[derive(Debug)]
pub(super) struct Part {
    pub key: String,
    /// 0 is the fixed mesh, and the moving bodies follow.
    pub body: u32,
    pub triangles: Range<usize>,
    pub center: Vec3,
    /// The corners of a box round it, from its centre. Bit 0, 1 and 2 of an index pick the side.
    pub corners: [Vec3; 8],
    pub is_rock: bool,
    pub file: Option<PlacedFile>,
}

/// A mesh's file, with the turn and then the shift that put its triangles in place.
#[derive(Debug)]
pub(super) struct PlacedFile {
    pub imported: Imported,
    pub rotation: DMat3,
    pub shift: DVec3,
}

impl Level {
    /// The surfaces on a line that are not hidden, in order, at a time given by `Take::level_time`.
    fn pierce(&self, from: Vec3, to: Vec3, time: f64) -> Vec<Hit> {
        let (world, direction) = (self.world(time, time), (to - from).normalize_or(Vec3::Y));
        let next =
            |start: Vec3| world.ray(start, direction, (to - start).dot(direction), Filter::All);
        let hits = std::iter::successors(next(from), |hit| next(hit.point + direction * 1e-3));
        let is_hidden =
            |hit: &Hit| Named::holding(&self.names, hit.surface).is_some_and(|it| it.is_hidden);
        hits.take(MOST_SURFACES).filter(|hit| !is_hidden(hit)).collect()
    }

    /// Whether the front of a triangle lies between two points, at a time given by
    /// [`Take::level_time`](crate::Take::level_time). Triangles seen from behind do not count.
    pub fn hides(&self, from: Vec3, to: Vec3, time: f64) -> bool {
        self.pierce(from, to, time)
            .iter()
            .any(|hit| self.front(hit.surface, time).dot(to - from) < 0.0)
    }

    /// The key of the first piece on a line of sight but for `ignored`, and the point met. The
    /// backs of triangles are not drawn, so they count only if there is nothing else.
    pub fn pick(&self, from: Vec3, to: Vec3, time: f64, ignored: &str) -> Option<(&str, Vec3)> {
        self.pick_among(from, to, time, |key| key != ignored)
    }

    /// The same, among the pieces whose keys are wanted.
    #[doc(hidden)]
    pub fn pick_among(
        &self,
        from: Vec3,
        to: Vec3,
        time: f64,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Option<(&str, Vec3)> {
        let key_of = |Surface { body, triangle }: Surface| {
            let holds =
                |part: &&Part| part.body == body.0 && part.triangles.contains(&(triangle as usize));
            self.parts.iter().find(holds).map(|part| part.key.as_str())
        };
        let hits = self.pierce(from, to, time);
        let hits = hits.iter().filter_map(|hit| Some((key_of(hit.surface)?, hit)));
        let is_back = |hit: &Hit| self.front(hit.surface, time).dot(to - from) >= 0.0;
        let first = hits.filter(|(key, _)| is_wanted(key)).min_by_key(|(_, hit)| is_back(hit));
        first.map(|(key, hit)| (key, hit.point))
    }

    /// The twelve edges of a box round the piece with this key.
    pub fn outline(&self, key: &str, time: f64) -> Vec<[Vec3; 2]> {
        let Some(part) = self.parts.iter().find(|part| part.key == key) else { return Vec::new() };
        let body = (part.body as usize).checked_sub(1).map(|index| &self.bodies[index]);
        let (center, turn) = body.map_or((part.center, Quat::IDENTITY), |body| body.pose(time));
        let edges = (0..8).flat_map(|from| [1, 2, 4].map(|bit| [from, from | bit]));
        let edges = edges.filter(|[from, to]| from != to);
        edges.map(|ends| ends.map(|end| center + turn * part.corners[end])).collect()
    }
}
