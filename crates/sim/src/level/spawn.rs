//! Finds somewhere to stand in a level that came without a scene.

use glam::Vec3;
use quarterstep_mechanics::collision::{Capsule, Collision, Filter, Hit, World};
use quarterstep_mechanics::math::turn_about;

use super::Level;

const CANDIDATES: usize = 300;
const BEARINGS: u8 = 16;
/// Free floor beyond this distance makes a spot no better.
const ROOMY: f32 = 4.0;
const SIGHT: f32 = 40.0;
/// Anything higher may be the lid of a sky box.
const HIGHEST_CEILING: f32 = 15.0;
/// The share of a level's spots that must be under a ceiling for the start to be one of them.
const MUCH_INDOORS: f32 = 0.2;

pub(crate) struct Spawn {
    pub feet: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
    has_ceiling: bool,
}

fn area_vector([a, b, c]: &[Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

fn middle([a, b, c]: &[Vec3; 3]) -> Vec3 {
    (a + b + c) / 3.0
}

impl Level {
    /// The roomiest spot on a floor, indoors if the level has much indoors, facing its longest clear
    /// walk. A level with no floor gets the middle of its largest triangle.
    pub(crate) fn spawn(&self, body: Capsule) -> Spawn {
        // A roof is roomier than the corridors under it, so room alone would choose the roof.
        let mut spots = self.scored_spots(body);
        let is_indoors = |(score, spot): &(f32, Spawn)| *score > 0.0 && spot.has_ceiling;
        let indoors = spots.iter().filter(|it| is_indoors(it)).count();
        if indoors as f32 >= MUCH_INDOORS * spots.len() as f32 {
            spots.retain(is_indoors);
        }
        if let Some((_, spawn)) = spots.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
            return spawn;
        }
        let by_area = |a: &&[Vec3; 3], b: &&[Vec3; 3]| {
            area_vector(a).length().total_cmp(&area_vector(b).length())
        };
        let largest = self.triangles().iter().max_by(by_area);
        let up = largest.map_or(Vec3::Y, |triangle| area_vector(triangle).normalize_or(Vec3::Y));
        let feet = largest.map_or(Vec3::ZERO, middle);
        Spawn { feet, up, forward: up.any_orthonormal_vector(), has_ceiling: false }
    }

    /// Spots spread over the floors, but for those that look like a roof or the inside of a solid.
    pub(crate) fn spots(&self, body: Capsule) -> Vec<Spawn> {
        let scored = self.scored_spots(body);
        let best = scored.iter().map(|(score, _)| *score).fold(0.0, f32::max);
        scored.into_iter().filter(|(score, _)| *score >= 0.6 * best).map(|(_, spot)| spot).collect()
    }

    fn scored_spots(&self, body: Capsule) -> Vec<(f32, Spawn)> {
        let world = self.world(0.0, 0.0);
        let with_winding = |winding: f32| -> Vec<_> {
            let is_floor = |t: &&[Vec3; 3]| winding * area_vector(t).normalize_or_zero().y > 0.9;
            let floors: Vec<_> = self.triangles().iter().filter(is_floor).collect();
            let step =
                floors.iter().map(|t| area_vector(t).length()).sum::<f32>() / CANDIDATES as f32;
            let mut owed = step;
            let spread = floors.into_iter().filter(|triangle| {
                owed += area_vector(triangle).length();
                let due = owed >= step;
                owed %= step;
                due
            });
            spread
                .filter_map(|triangle| self.score(&world, body, middle(triangle), winding))
                .collect()
        };
        // Winding tells floors from ceilings. Only if it finds none is it taken to be flipped.
        [1.0, -1.0]
            .into_iter()
            .map(with_winding)
            .find(|spots| !spots.is_empty())
            .unwrap_or_default()
    }

    fn score(
        &self,
        world: &World,
        body: Capsule,
        spot: Vec3,
        winding: f32,
    ) -> Option<(f32, Spawn)> {
        const LIFT: f32 = 0.2;
        let lifted = body.moved(spot + Vec3::Y * LIFT);
        if !world.distinct_contacts(lifted, 0.05, Filter::All).is_empty() {
            return None;
        }
        let feet = spot
            + Vec3::Y
                * (LIFT + 0.01 - world.sweep(lifted, Vec3::NEG_Y, 1.0, Filter::All)?.distance);
        let from_behind = |hit: Hit| winding * self.front(hit.surface, 0.0).dot(hit.normal) < 0.0;

        let (mut score, mut longest, mut forward) = (0.0, 0.0, Vec3::NEG_Z);
        for bearing in 0..BEARINGS {
            let angle = std::f32::consts::TAU * f32::from(bearing) / f32::from(BEARINGS);
            let direction = turn_about(Vec3::Y, angle) * Vec3::NEG_Z;
            let wall = world.ray(lifted.b, direction, SIGHT, Filter::All);
            let clear = world
                .sweep(lifted, direction, 3.0 * ROOMY, Filter::All)
                .map_or(3.0 * ROOMY, |hit| hit.distance);
            let has_floor = |metres: &f32| {
                world.ray(lifted.a + direction * *metres, Vec3::NEG_Y, 1.5, Filter::All).is_some()
            };
            let walk = (1..=clear as u8).map(f32::from).take_while(has_floor).last().unwrap_or(0.0);
            // Walls in sight mean a room and not its roof; their backs mean the inside of a solid.
            score +=
                walk.min(ROOMY) + wall.map_or(0.0, |hit| if from_behind(hit) { -8.0 } else { 2.0 });
            if walk > longest {
                (longest, forward) = (walk, direction);
            }
        }
        let overhead = world.ray(lifted.b, Vec3::Y, HIGHEST_CEILING, Filter::All);
        let has_ceiling = overhead.is_some_and(|hit| !from_behind(hit));
        Some((score, Spawn { feet, up: Vec3::Y, forward, has_ceiling }))
    }
}
