use glam::{DMat3, DQuat, DVec3};

use crate::{Error, Result};

/// A game engine, with its unit of length and its axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Centimetres. X is forward, Y right and Z up.
    Unreal,
    /// Metres. X is right, Y up and Z forward.
    Unity,
    /// Metres, and Quarterstep's own axes.
    Godot,
    /// The same, for Bevy or any Rust game.
    Bevy,
}

/// Which of two ways an engine's axes are set against ours. They differ for Unreal and Unity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Axes {
    /// An actor's forward, right and up stay its forward, right and up.
    #[default]
    Actor,
    /// A place is where the engine puts it when it imports the same glTF level.
    Level,
}

impl Axes {
    /// As it is written after `--axes`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Actor => "actor",
            Self::Level => "level",
        }
    }
}

impl std::str::FromStr for Axes {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let all = [Self::Actor, Self::Level];
        let found = all.into_iter().find(|axes| axes.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::unknown("axes", name, all.map(Self::name)))
    }
}

impl std::str::FromStr for Engine {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.iter().find(|engine| engine.name().eq_ignore_ascii_case(name));
        found
            .copied()
            .ok_or_else(|| Error::unknown("engine", name, Self::ALL.iter().map(|it| it.name())))
    }
}

impl Engine {
    /// Every engine.
    pub const ALL: &[Self] = &[Self::Unreal, Self::Unity, Self::Godot, Self::Bevy];

    /// As it is written after `--engine`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unreal => "unreal",
            Self::Unity => "unity",
            Self::Godot => "godot",
            Self::Bevy => "bevy",
        }
    }

    /// What a number in one of our units is multiplied by.
    pub(super) fn scale(self, unit: &str) -> f64 {
        let (above, below) = unit.split_once('/').unwrap_or((unit, ""));
        // A newton has a length in it.
        let lengths =
            |units: &str| units.split(' ').filter(|it| ["m", "N"].contains(it)).count() as f64;
        if self == Self::Unreal { libm::pow(100.0, lengths(above) - lengths(below)) } else { 1.0 }
    }

    pub(super) fn unit(self, unit: &str) -> String {
        match unit {
            _ if self.scale(unit) == 1.0 => unit.to_owned(),
            "N" => "kg cm/s^2".to_owned(),
            _ => unit.replace('m', "cm"),
        }
    }

    /// Takes one of our vectors into its axes. Its transpose takes one back.
    pub(crate) fn axes(self, axes: Axes) -> DMat3 {
        match (self, axes) {
            (Self::Unreal, Axes::Actor) => DMat3::from_cols(DVec3::Y, DVec3::Z, DVec3::NEG_X),
            (Self::Unreal, Axes::Level) => DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::Y),
            (Self::Unity, Axes::Actor) => DMat3::from_cols(DVec3::X, DVec3::Y, DVec3::NEG_Z),
            (Self::Unity, Axes::Level) => DMat3::from_cols(DVec3::NEG_X, DVec3::Y, DVec3::Z),
            (Self::Godot | Self::Bevy, _) => DMat3::IDENTITY,
        }
    }

    /// An actor's rotation as the engine has it. It turns the engine's own forward to the actor's.
    pub(super) fn rotation_from_ours(self, rotation: DQuat, axes: Axes) -> DQuat {
        rotation_between(self.axes(axes), self.axes(Axes::Actor), rotation)
    }

    pub(super) fn rotation_to_ours(self, rotation: DQuat, axes: Axes) -> DQuat {
        rotation_between(self.axes(axes).transpose(), self.axes(Axes::Actor).transpose(), rotation)
    }
}

/// `world` takes places into the other axes, and `body` the actor's own directions.
fn rotation_between(world: DMat3, body: DMat3, rotation: DQuat) -> DQuat {
    let turned = in_axes(rotation, world);
    if world == body { turned } else { turned * DQuat::from_mat3(&(world * body.transpose())) }
}

/// The same rotation in other axes. In a mirror, it turns the other way about its axis.
fn in_axes(rotation: DQuat, axes: DMat3) -> DQuat {
    DQuat::from_vec4((axes * rotation.xyz() * axes.determinant()).extend(rotation.w))
}
