//! What one magnet does to the player.

use glam::Vec3;

use super::{Face, Kind, Magnet, Params, Polarity, Reading};
use crate::math::smooth_step;

/// The player, as a magnet sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Probe {
    /// The body's middle.
    pub position: Vec3,
    /// Its velocity.
    pub velocity: Vec3,
    /// Whether it stands on something.
    pub grounded: bool,
    /// What it is doing.
    pub polarity: Polarity,
}

/// One magnet's effect, and the working that leads to it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Influence {
    /// From its surface to the player.
    pub distance: f32,
    /// Each normal, and how much of it goes into the sum.
    pub terms: [(Face, f32); 6],
    /// The sum, which gives only the direction.
    pub sum: Vec3,
    /// How much of the strength is left at this distance.
    pub falloff: f32,
    /// What its kind or the safety net multiplies that by.
    pub shaping: f32,
    /// The force along the summed direction.
    pub summed: Vec3,
    /// The forces that it applies directly.
    pub direct: Vec<(Direct, Vec3)>,
}

/// A force that does not come from the sum of normals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Direct {
    Down,
    Toward,
    Forward,
    Centering,
    Launch,
}

impl Influence {
    /// The summed force and the direct ones together.
    pub fn total(&self) -> Vec3 {
        self.direct.iter().fold(self.summed, |total, (_, force)| total + force)
    }
}

impl Magnet {
    /// Its effect on `probe`. It is always finite, and fades to zero at the edge of the range.
    pub fn influence(&self, params: &Params, probe: Probe) -> Influence {
        let terms = self.faces(params).map(|face| {
            let ahead = face.normal.dot(probe.position - face.position);
            (face, if params.force.reading == Reading::Clamped { ahead.max(0.0) } else { ahead })
        });
        let sum: Vec3 = terms.iter().map(|(face, amount)| face.normal * amount).sum();
        let to_surface = self.nearest(probe.position) - probe.position;
        let distance = to_surface.length();
        let mut influence =
            Influence { distance, terms, sum, shaping: 1.0, ..Influence::default() };
        if distance >= self.range || !self.kind.responds_to(probe.polarity) {
            return influence;
        }

        let (reach, attracts) = (distance / self.range, probe.polarity == Polarity::Attract);
        let window = 1.0 - (reach * reach) * (reach * reach);
        let weakening = 1.0 + params.force.falloff * distance;
        influence.falloff = window / (weakening * weakening);
        // 1 straight below the magnet, and 0 level with it or above.
        let below = to_surface.normalize_or_zero().y.max(0.0);
        let (forward, up) = (self.pose.rotation * Vec3::NEG_Z, self.pose.rotation * Vec3::Y);

        match self.kind {
            Kind::Basic if attracts && params.safety_net.enabled => {
                let net = &params.safety_net;
                influence.shaping += below
                    * (net.near + (net.rim - net.near) * smooth_step((reach - 0.35) / 0.55) - 1.0);
            }
            Kind::Wall => {
                let (wall, toward) = (&params.wall, to_surface.normalize_or_zero());
                let forces = [
                    (Direct::Down, Vec3::NEG_Y * wall.down),
                    (Direct::Toward, toward * wall.toward),
                    (Direct::Forward, forward * wall.forward),
                ];
                (influence.shaping, influence.direct) =
                    (0.0, forces.map(|(cause, force)| (cause, force * window)).to_vec());
            }
            Kind::Diagonal => {
                let centering = self.centering(params, probe);
                influence.shaping =
                    params.diagonal.strength * centering.map_or(1.0, |(_, release)| release);
                influence
                    .direct
                    .extend(centering.map(|(force, _)| (Direct::Centering, force * window)));
            }
            Kind::Swing if attracts => {
                let outside = self.dead_zone(params).map_or(1.0, |(center, radius)| {
                    smooth_step(
                        (probe.position.distance(center) - radius) / (0.5 * radius).max(1e-6),
                    )
                });
                influence.shaping =
                    outside * (1.0 + (params.swing.bottom_pull - 1.0) * below * smooth_step(reach));
            }
            Kind::SlideWall if attracts && params.slide_wall.grows_with_distance => {
                // It must still end at zero, so it peaks just inside the range.
                influence.falloff = reach * smooth_step((1.0 - reach) / 0.15);
            }
            Kind::SlideLaunch => {
                let launch = forward * params.slide_launch.forward + up * params.slide_launch.up;
                influence.direct.push((Direct::Launch, launch * window));
            }
            _ => {}
        }

        influence.falloff *= params.force.falloff_shape.at(reach);
        let strength =
            params.force.strength * self.strength * influence.falloff * influence.shaping;
        influence.summed = sum.normalize_or_zero() * if attracts { -strength } else { strength };
        let stays_level = match self.kind {
            Kind::SlideWall => params.slide_wall.remove_upward,
            Kind::SlideLaunch => params.slide_launch.remove_upward,
            _ => false,
        };
        if stays_level {
            influence.summed.y = influence.summed.y.min(0.0);
        }
        influence
    }

    /// A damped spring to the centre line for a repelling player in the trigger volume, and how much
    /// of the launch to let through. On the ground, the launch waits until the player is there.
    fn centering(&self, params: &Params, probe: Probe) -> Option<(Vec3, f32)> {
        const CENTERED: f32 = 0.25;
        const SETTLED: f32 = 0.4;
        let (least, greatest) = self.trigger_volume(params)?;
        let (local, stiffness) =
            (self.pose.body_from_world(probe.position), params.diagonal.centering);
        let is_inside = local.cmpge(least).all() && local.cmple(greatest).all();
        if !is_inside || probe.polarity != Polarity::Repel || stiffness == 0.0 {
            return None;
        }
        // Once airborne it is only kept from drifting sideways, which leaves the launch alone.
        let axes = if probe.grounded { Vec3::new(1.0, 0.0, 1.0) } else { Vec3::X };
        let (offset, drift) =
            (local * axes, self.pose.rotation.conjugate() * probe.velocity * axes);
        let force = self.pose.rotation * (-offset * stiffness - drift * 2.0 * stiffness.sqrt());
        Some((
            force,
            f32::from(!probe.grounded || offset.length() < CENTERED && drift.length() < SETTLED),
        ))
    }
}
