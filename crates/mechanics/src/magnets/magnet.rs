use glam::{Quat, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Params;
use crate::collision::Pose;
use crate::math::turn_about;

/// How a magnet behaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// Attracts and repels along its summed normals.
    #[default]
    Basic,
    /// Attracts only, and carries the player one way along its forward.
    Wall,
    /// Centres a repelling player, and launches it up and forward.
    Diagonal,
    /// Swings an attracting player under it.
    Swing,
    /// Steers a slide sideways.
    SlideWall,
    /// Repels only, and launches from a slide.
    SlideLaunch,
}

/// What the player is doing. The player, the magnets and their particles all show this one state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Polarity {
    #[default]
    Neutral,
    Attract,
    Repel,
}

/// A box with six normals. Its forward is -Z.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Magnet {
    /// How it behaves.
    pub kind: Kind,
    /// Where it is.
    pub pose: Pose,
    /// Its full extent.
    pub size: Vec3,
    /// How far from its surface it is felt.
    pub range: f32,
    /// Multiplies its summed force.
    pub strength: f32,
    /// A shift and a turn for each normal, from where its kind puts it, in the order of [`Self::SIDES`].
    pub adjustments: [(Vec3, Quat); 6],
}

/// One of a magnet's normals, in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Face {
    /// Where it is measured from.
    pub position: Vec3,
    /// A unit vector.
    pub normal: Vec3,
}

impl Kind {
    /// Whether a magnet of this kind does anything for this polarity.
    pub fn responds_to(self, polarity: Polarity) -> bool {
        !matches!(
            (self, polarity),
            (_, Polarity::Neutral)
                | (Self::Wall, Polarity::Repel)
                | (Self::SlideLaunch, Polarity::Attract)
        )
    }
}

impl Magnet {
    /// The six faces, by name and outward direction.
    pub const SIDES: [(&str, Vec3); 6] = [
        ("right", Vec3::X),
        ("left", Vec3::NEG_X),
        ("top", Vec3::Y),
        ("bottom", Vec3::NEG_Y),
        ("back", Vec3::Z),
        ("front", Vec3::NEG_Z),
    ];

    /// A magnet of plain strength, with its normals where its kind puts them.
    pub fn new(kind: Kind, pose: Pose, size: Vec3, range: f32) -> Self {
        Self {
            kind,
            pose,
            size,
            range,
            strength: 1.0,
            adjustments: [(Vec3::ZERO, Quat::IDENTITY); 6],
        }
    }

    /// Its six normals.
    pub fn faces(&self, params: &Params) -> [Face; 6] {
        std::array::from_fn(|index| {
            let (mut normal, (shift, turn)) = (Self::SIDES[index].1, self.adjustments[index]);
            let mut position = normal * 0.5 * self.size;
            match self.kind {
                Kind::Diagonal if normal == Vec3::Y => {
                    normal = turn_about(Vec3::NEG_X, params.diagonal.tilt.to_radians()) * normal
                }
                Kind::Swing => {
                    position.y = if params.swing.swap_normals { -position.y } else { position.y }
                        - params.swing.drop
                }
                _ => {}
            }
            Face {
                position: self.pose.world_from_body(position + shift),
                normal: self.pose.rotation * turn * normal,
            }
        })
    }

    /// The point of its box that is nearest to `point`.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        self.pose.world_from_body(
            self.pose.body_from_world(point).min(0.5 * self.size).max(-0.5 * self.size),
        )
    }

    /// How far `point` is from its surface, which is what its range is measured from.
    pub fn distance(&self, point: Vec3) -> f32 {
        self.nearest(point).distance(point)
    }

    /// The centre and radius of a swing magnet's dead zone.
    pub fn dead_zone(&self, params: &Params) -> Option<(Vec3, f32)> {
        let center = self.pose.world_from_body(Vec3::NEG_Y * params.swing.drop);
        (self.kind == Kind::Swing).then_some((center, params.swing.dead_zone))
    }

    /// The least and greatest corner of a diagonal magnet's trigger volume, in its own coordinates.
    pub fn trigger_volume(&self, params: &Params) -> Option<(Vec3, Vec3)> {
        const HEIGHT: f32 = 2.5;
        let (half, margin) =
            (0.5 * self.size, Vec3::new(1.0, 0.0, 1.0) * params.diagonal.volume_margin);
        (self.kind == Kind::Diagonal).then_some((-half - margin, half + margin + Vec3::Y * HEIGHT))
    }
}
