//! The estimators that feel for surfaces with fans of sphere casts.

use glam::{Quat, Vec3};

use super::{Event, NormalSource, NormalSum, Params, Probe, Rejection};
use crate::Observer;
use crate::collision::{Collision, Filter, Hit};
use crate::locomotion::{self, Stage};
use crate::math::sphere_directions;

/// One fan from the middle of the probe.
pub(super) fn one_fan<W: Collision + ?Sized>(
    probe: Probe,
    world_from_fan: Quat,
    params: &Params,
    world: &W,
    observer: &mut impl Observer<locomotion::Event>,
) -> NormalSum {
    let mut casts = Casts::new(probe, params, observer);
    let mut directions = sphere_directions(params.fan_size);
    for direction in &mut directions {
        *direction = world_from_fan * *direction;
    }
    let hits = world.fan(probe.center, params.cast_radius, &directions, casts.length, Filter::All);
    for (direction, hit) in directions.into_iter().zip(hits) {
        casts.add(probe.center, direction, hit.ok_or(Rejection::Missed), observer);
    }
    casts.normals
}

/// World-fixed fans from world-fixed points round the probe, so the body's rotation plays no part.
pub(super) fn shell_of_fans<W: Collision + ?Sized>(
    probe: Probe,
    params: &Params,
    world: &W,
    observer: &mut impl Observer<locomotion::Event>,
) -> NormalSum {
    let mut casts = Casts::new(probe, params, observer);
    let directions = sphere_directions(params.fan_size);
    for outward in sphere_directions(params.shell_points) {
        // A fan that is behind a surface would see that surface's other side.
        let origin = probe.center + outward * params.shell_radius;
        if let Some(hit) = world.ray(probe.center, outward, params.shell_radius, Filter::All) {
            observer.observe(|| Event::FanBuried { origin, hit }.into());
            continue;
        }

        // Only the outward half is cast. Other fans cover the rest.
        observer.observe(|| locomotion::Event::Begin(Stage::Fan(origin)));
        let is_outward = |direction: &Vec3| direction.dot(outward) > 0.0;
        let half: Vec<_> = directions.iter().copied().filter(is_outward).collect();
        let hits = world.fan(origin, params.cast_radius, &half, casts.length, Filter::All);
        let mut hits = hits.into_iter();
        for direction in &directions {
            let mut result = Err(Rejection::PointsInward);
            if is_outward(direction) {
                result = hits.next().flatten().ok_or(Rejection::Missed);
            }
            casts.add(origin, *direction, result, observer);
        }
        observer.observe(|| locomotion::Event::End);
    }
    casts.normals
}

/// Weighs each cast's hit, and sums the normals.
struct Casts<'a> {
    probe: Probe,
    /// How far a sphere travels for its front to reach the probe's range.
    length: f32,
    params: &'a Params,
    normals: NormalSum,
}

impl<'a> Casts<'a> {
    fn new(
        probe: Probe,
        params: &'a Params,
        observer: &mut impl Observer<locomotion::Event>,
    ) -> Self {
        observer.observe(|| Event::Probe { center: probe.center, range: probe.range }.into());
        let length = (probe.range - params.cast_radius).max(0.0);
        Self { probe, length, params, normals: NormalSum::default() }
    }

    fn add(
        &mut self,
        origin: Vec3,
        direction: Vec3,
        result: Result<Hit, Rejection>,
        observer: &mut impl Observer<locomotion::Event>,
    ) {
        let source = self.params.normal_source;
        let mut nearness = 0.0;
        let mut alignment = 0.0;
        if let Ok(hit) = result {
            let facing = if source == NormalSource::Face { hit.face_normal } else { hit.normal };
            nearness = (1.0 - hit.point.distance(self.probe.center) / self.probe.range).max(0.0);
            alignment = (-direction.dot(facing)).max(0.0);
        }

        let outcome = match result {
            Err(rejection) => Err(rejection),
            Ok(_) if nearness == 0.0 => Err(Rejection::OutOfRange),
            Ok(_) if alignment == 0.0 => Err(Rejection::EdgeOn),
            Ok(hit) => {
                let normal = match source {
                    NormalSource::Face => hit.face_normal,
                    NormalSource::Contact => hit.normal,
                    NormalSource::ReversedCast => -direction,
                };
                let [weight] = self.params.weights([nearness.into()], [alignment.into()]);
                Ok(self.normals.add(normal, weight as f32))
            }
        };
        let length = self.length;
        let radius = self.params.cast_radius;
        let hit = result.ok();
        observer.observe(|| {
            Event::Cast { origin, direction, length, radius, hit, nearness, alignment, outcome }
                .into()
        });
    }
}
