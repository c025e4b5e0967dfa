//! Collision avoidance: reads what the player means from the steering, and if that path is
//! blocked, nudges towards the nearest deep part of the ship's depth buffer.
//!
//! Points of the screen are slopes, as in [`Frustum`].

mod areas;
mod image;
mod params;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::Ship;
use crate::collision::{Capsule, Collision, Filter, Frustum};
use crate::math::least;
pub use areas::Area;
use areas::Areas;
pub use params::Params;

/// The buffer can miss what is thinner than a pixel, so this many points may be tried by a cast.
const MOST_CASTS: usize = 6;
/// Where nothing is as deep as the look-ahead, areas are cut at this share of the deepest pixel.
const SHALLOW_SHARE: f32 = 0.85;
/// A way that is not safe must be this many times as long as the intended one to be worth a nudge.
/// The corners of a flat wall are not.
const WORTH_IT: f32 = 1.75;

/// What the assist made of a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The intended path is clear, so there is no nudge.
    #[default]
    Clear,
    /// It is blocked, and the path through the safe point is clear for the look-ahead.
    Nudging,
    /// No path that was tried is clear. There is a nudge only if one is far longer.
    NoneSafe,
}

/// A sphere cast along a point of the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// The point.
    pub slope: Vec2,
    /// How far the ship would get, up to the look-ahead.
    pub free: f32,
    /// What it would touch.
    pub blocker: Option<Vec3>,
}

/// Everything that the assist computed in one tick. Images have one value for each pixel.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// The ship's camera.
    pub view: Frustum,
    /// How far a path must be clear, in metres.
    pub look_ahead: f32,
    /// What the steering is taken to mean.
    pub intent: Path,
    /// The distance along each ray.
    pub raw: Vec<f32>,
    /// How far the whole ship could go along it.
    pub grown: Vec<f32>,
    /// The least grown distance of an area: the look-ahead, unless nothing is so deep.
    pub threshold: f32,
    /// The flyable areas.
    pub areas: Vec<Area>,
    /// The index of each pixel's area.
    pub labels: Vec<Option<u16>>,
    /// How far each area is from the intent, in steering.
    pub gaps: Vec<f32>,
    /// The area that holds the last tick's choice.
    pub previous: Option<usize>,
    /// The area that is chosen.
    pub chosen: Option<usize>,
    /// The points of it that were cast, in order.
    pub tried: Vec<Path>,
    /// The best of those.
    pub safe: Option<Path>,
    /// How much of the nudge has faded in, from 0 to 1.
    pub urgency: f32,
    /// What to add to the steering.
    pub nudge: Vec2,
    /// The point of the screen that the nudged steering means.
    pub nudged: Vec2,
    /// Why.
    pub verdict: Verdict,
}

/// The assist's whole state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Assist {
    /// Towards the last safe point. It is a direction in the level, as the screen turns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heading: Option<Vec3>,
}

impl Assist {
    /// Advises a ship whose outermost part is `radius` from its centre.
    pub fn step(
        &mut self,
        params: &Params,
        ship: &Ship,
        radius: f32,
        steer: Vec2,
        world: &impl Collision,
    ) -> Advice {
        let size = [params.columns as usize, params.rows as usize];
        let view = Frustum::new(ship.pose(), size, params.field_of_view, params.range);
        let look_ahead = (ship.velocity.dot(ship.forward()) * params.look_ahead).max(0.0);
        let look_ahead = look_ahead.min(params.range);
        let cast = |slope: Vec2, radius: f32| {
            let ball = Capsule::sphere(ship.position, radius);
            let hit = world.sweep(ball, view.direction(slope), look_ahead, Filter::All);
            let free = hit.map_or(look_ahead, |hit| hit.distance);
            Path { slope, free, blocker: hit.filter(|_| free < look_ahead).map(|hit| hit.point) }
        };
        let full_steer = libm::tanf(params.intent_angle.to_radians());
        let intent = cast(steer * full_steer, radius + params.margin);

        let raw = world.depth_image(&view, Filter::All);
        let grown = image::grow(&view, &raw, radius + params.margin);
        let deepest = grown.iter().fold(0.0, |most, &it| if it > most { it } else { most });
        let threshold = if deepest >= look_ahead { look_ahead } else { SHALLOW_SHARE * deepest };
        let areas = Areas::find(&view, &grown, threshold);

        let gaps = areas.gaps(intent.slope, full_steer);
        let remembered = self.heading.and_then(|heading| view.slope_of(heading));
        let previous =
            remembered.and_then(|slope| least(areas.gaps(slope, full_steer).into_iter()));
        let bonus = |area: usize| if previous == Some(area) { params.stickiness } else { 0.0 };
        let chosen = least(gaps.iter().enumerate().map(|(area, gap)| gap - bonus(area)));

        let mut tried = Vec::<Path>::new();
        if let Some(area) = chosen {
            let deep = params.depth_share.min(1.0) * areas.all[area].deepest;
            let mut points = areas.deep_points(area, &grown, deep);
            while tried.len() < MOST_CASTS && tried.last().is_none_or(|path| path.blocker.is_some())
            {
                let gaps = points.iter().map(|point| point.distance_squared(intent.slope));
                let Some(nearest) = least(gaps) else { break };
                let path = cast(points[nearest], radius);
                tried.push(path);
                if let Some(blocker) = path.blocker {
                    let blocker = blocker - ship.position;
                    let misses = |slope| blocker.cross(view.direction(slope)).length() > radius;
                    points.retain(|&slope| slope != path.slope && misses(slope));
                }
            }
        }
        let safe = least(tried.iter().map(|path| -path.free)).map(|best| tried[best]);
        self.heading = safe.map(|path| view.direction(path.slope));

        let verdict = match (intent.blocker, safe) {
            (None, _) => Verdict::Clear,
            (_, Some(Path { blocker: None, .. })) => Verdict::Nudging,
            _ => Verdict::NoneSafe,
        };
        let blocked = intent.blocker.map_or(0.0, |_| 1.0 - intent.free / look_ahead);
        let urgency = (blocked / params.fade_in.max(1e-6)).min(1.0);
        let helps = |path: &Path| path.blocker.is_none() || path.free > WORTH_IT * intent.free;
        let difference = safe.filter(helps).map_or(Vec2::ZERO, |path| path.slope - intent.slope);
        let nudge = (difference / full_steer * params.strength * urgency)
            .clamp_length_max(params.max_nudge.max(0.0));
        Advice {
            view,
            look_ahead,
            intent,
            raw,
            grown,
            threshold,
            labels: areas.labels(),
            areas: areas.all,
            gaps,
            previous,
            chosen,
            tried,
            safe,
            urgency,
            nudge,
            nudged: intent.slope + nudge * full_steer,
            verdict,
        }
    }
}
