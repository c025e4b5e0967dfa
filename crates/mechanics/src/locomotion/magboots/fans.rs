//! The estimators that feel for surfaces with fans of sphere casts.

use glam::Vec3;

use super::{Estimator, Event, NormalSource, Params, Rejection, Tally};
use crate::Observer;
use crate::collision::{Collision, Filter, Hit};
use crate::locomotion::{self, Stage, State};
use crate::math::sphere_directions;

/// One fan from the hip. The hip swings when the body turns, so each turn changes the next estimate.
pub(super) fn from_hip<W: Collision + ?Sized>(
    state: &State,
    params: &locomotion::Params,
    world: &W,
    observer: &mut impl Observer<locomotion::Event>,
) -> Tally {
    let boots = &params.magboots;
    let hip_height = boots.hip_height.min(params.capsule.height);
    let center = state.feet + state.up() * hip_height;
    let mut poll = Poll::new(center, hip_height + boots.reach, boots, observer);

    let mut directions = sphere_directions(boots.fan_size);
    if boots.estimator == Estimator::HipLocal {
        directions.iter_mut().for_each(|direction| *direction = state.rotation * *direction);
    }
    let hits = world.fan(center, boots.cast_radius, &directions, poll.length, Filter::All);
    for (direction, hit) in directions.into_iter().zip(hits) {
        poll.count(center, direction, hit.ok_or(Rejection::Missed), observer);
    }
    poll.tally
}

/// World-fixed fans from world-fixed points round the feet, so the body's rotation plays no part.
pub(super) fn from_shell<W: Collision + ?Sized>(
    center: Vec3,
    range: f32,
    boots: &Params,
    world: &W,
    observer: &mut impl Observer<locomotion::Event>,
) -> Tally {
    let mut poll = Poll::new(center, range, boots, observer);
    let directions = sphere_directions(boots.fan_size);
    for outward in sphere_directions(boots.shell_points) {
        let origin = center + outward * boots.shell_radius;
        if let Some(hit) = world.ray(center, outward, boots.shell_radius, Filter::All) {
            observer.observe(|| Event::FanBuried { origin, hit }.into());
            continue;
        }
        observer.observe(|| locomotion::Event::Begin(Stage::Fan(origin)));
        let is_useful = |direction: &Vec3| direction.dot(outward) > 0.0;
        let useful: Vec<_> = directions.iter().copied().filter(is_useful).collect();
        let mut hits =
            world.fan(origin, boots.cast_radius, &useful, poll.length, Filter::All).into_iter();
        for direction in &directions {
            let result = if is_useful(direction) {
                hits.next().flatten().ok_or(Rejection::Missed)
            } else {
                Err(Rejection::PointsInward)
            };
            poll.count(origin, *direction, result, observer);
        }
        observer.observe(|| locomotion::Event::End);
    }
    poll.tally
}

/// Turns hits into votes.
struct Poll<'a> {
    center: Vec3,
    range: f32,
    /// How far a sphere travels for its front to reach `range`.
    length: f32,
    boots: &'a Params,
    tally: Tally,
}

impl<'a> Poll<'a> {
    fn new(
        center: Vec3,
        range: f32,
        boots: &'a Params,
        observer: &mut impl Observer<locomotion::Event>,
    ) -> Self {
        observer.observe(|| Event::Probe { center, range }.into());
        let length = (range - boots.cast_radius).max(0.0);
        Self { center, range, length, boots, tally: Tally::default() }
    }

    fn count(
        &mut self,
        origin: Vec3,
        direction: Vec3,
        result: Result<Hit, Rejection>,
        observer: &mut impl Observer<locomotion::Event>,
    ) {
        let (mut nearness, mut alignment) = (0.0, 0.0);
        let outcome = result.and_then(|hit| {
            let (normal, surface_normal) = match self.boots.normal_source {
                NormalSource::Face => (hit.face_normal, hit.face_normal),
                NormalSource::Contact => (hit.normal, hit.normal),
                NormalSource::ReversedCast => (-direction, hit.normal),
            };
            nearness = (1.0 - hit.point.distance(self.center) / self.range).max(0.0);
            alignment = (-direction.dot(surface_normal)).max(0.0);
            if nearness == 0.0 {
                Err(Rejection::OutOfRange)
            } else if alignment == 0.0 {
                Err(Rejection::EdgeOn)
            } else {
                Ok(self
                    .tally
                    .add(normal, self.boots.weight(nearness.into(), alignment.into()) as f32))
            }
        });
        observer.observe(|| {
            let (length, radius, hit) = (self.length, self.boots.cast_radius, result.ok());
            Event::Cast { origin, direction, length, radius, hit, nearness, alignment, outcome }
                .into()
        });
    }
}
