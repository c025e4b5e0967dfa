//! Where a lifted foot will land, and how high it must be on the way.

use glam::Vec3;

use super::foot::Foot;
use super::probe::{Plane, Probe};
use super::{Event, Floor, Footfall, Leg, Params};
use crate::Observer;
use crate::collision::Collision;
use crate::math::project_on_plane;

/// The distance between the rays along a swing, in metres, and the most that there are.
const SPACING: f32 = 0.12;
const MOST_RAYS: f32 = 16.0;
/// How many seconds before it lands a foot begins to keep to its choice of step.
const RESOLVE_TIME: f32 = 0.12;

/// The rest of a foot's way through the air.
pub(super) struct Swing {
    /// The shift with which it lands on one step.
    pub foothold: Vec3,
    /// The ground there, under the ankle.
    pub landing: Plane,
    pub seconds: f32,
    /// The ground on the way.
    obstacles: Vec<Plane>,
    /// How far ahead of the ankle the foot could meet something that the rays passed over.
    lead: f32,
}

impl Swing {
    pub fn plan<W: Collision + ?Sized, O: Observer<Event>>(
        foot: &Foot,
        leg: &Leg,
        footfall: Footfall,
        params: &Params,
        probe: &mut Probe<W, O>,
    ) -> Self {
        let floor = probe.floor;
        let way = project_on_plane(footfall.ankle - leg.ankle - foot.shift, floor.up);
        let direction = way.normalize_or_zero();
        let ahead = |end: Vec3| (end - footfall.ankle).dot(direction);
        let front = ahead(footfall.ends[0]).max(ahead(footfall.ends[1])).max(0.0);

        // Each ray starts from the height that the one before found, so they follow a staircase.
        let count = (way.length() / SPACING).ceil().clamp(1.0, MOST_RAYS);
        let start = leg.ankle + foot.shift + direction * front;
        let mut expected = floor.height(foot.ground);
        let mut obstacles = Vec::new();
        for index in 1..=count as u8 {
            let point = start + way * f32::from(index) / count;
            let mut hit = probe.cast(point, expected);
            if hit.is_none() {
                hit = probe.cast(point, 0.0);
            }
            expected = hit.map_or(0.0, |hit| floor.height(hit.point));
            obstacles.extend(hit);
        }

        // It takes the nearest foothold until it is about to land, and then keeps to its choice.
        let resolve = (1.0 - footfall.seconds / RESOLVE_TIME).max(0.0);
        let foothold = probe.foothold(footfall.ends, expected, foot.shift * resolve);
        let foothold = foothold.clamp_length_max(params.hold);
        let footfall = footfall.moved(foothold);
        let landing = probe.under_sole(footfall.ankle, footfall.ends, expected);
        let leg = probe.leg;
        let ends = footfall.ends.map(|end| end + floor.up * landing.above(end, floor.up));
        probe.observer.observe(|| Event::Foothold { leg, ends, shift: foothold });

        obstacles.retain(|hit| (hit.point - footfall.ankle).dot(direction) <= front);
        Self { foothold, landing, seconds: footfall.seconds, obstacles, lead: front + SPACING }
    }

    /// The height to be at now, for a foot that was at `last`. Its path is a string that is pulled
    /// tight from there, over the obstacles, to the landing.
    pub fn height(&self, last: Vec3, ankle: Vec3, lift: f32, floor: Floor, dt: f32) -> f32 {
        let last_height = floor.height(last);
        let way = project_on_plane(self.landing.point - last, floor.up);
        let direction = way.normalize_or_zero();
        let length = way.length().max(1e-6);

        // A foot that is lowered on the spot must get there too, so time counts as progress.
        let share = ((ankle - last).dot(direction) / length).max(dt / self.seconds).min(1.0);
        let mut height = last_height + (floor.height(self.landing.point) - last_height) * share;

        for obstacle in &self.obstacles {
            let distance = (obstacle.point - last).dot(direction) - self.lead;
            let met_at = (distance / length).max(share).min(1.0);
            let place = floor.project(last + way * met_at);
            let needed = obstacle.above(place, floor.up) - lift * (1.0 - met_at);
            if needed > last_height {
                height = height.max(last_height + (needed - last_height) * share / met_at);
            }
        }
        height
    }
}
