//! From a game's units and axes to ours.

use glam::{DMat3, DQuat, DVec3, Quat};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axes {
    ours_from_game: DMat3,
    /// The way that an actor faces when it is not turned, in the game's axes.
    forward: DVec3,
    /// In one of the game's units.
    pub metres: f64,
}

/// What `setup.axes` may say besides [`AS_RECORDED`]. The first two are those of an exported trace,
/// which keep an actor's forward. The others undo what the engine does to a glTF level.
const NAMED: [(&str, [i8; 4], f64); 4] = [
    ("unreal", [2, 3, -1, 1], 0.01),
    ("unity", [1, 2, -3, 3], 1.0),
    ("unreal_level", [1, 3, 2, 1], 0.01),
    ("unity_level", [-1, 2, 3, 3], 1.0),
];
pub const AS_RECORDED: &str = "as_recorded";

impl Default for Axes {
    fn default() -> Self {
        Self { ours_from_game: DMat3::IDENTITY, forward: DVec3::NEG_Z, metres: 1.0 }
    }
}

/// 1, 2 and 3 are X, Y and Z, and a minus reverses one.
fn axis(number: i8) -> Option<DVec3> {
    let index = usize::from(number.unsigned_abs()).checked_sub(1)?;
    Some(*DVec3::AXES.get(index)? * f64::from(number.signum()))
}

impl Axes {
    /// From the numbers of a `GAME` record. `None` if they make no sense.
    pub(super) fn new([x, y, z, forward]: [i8; 4], metres: f64) -> Option<Self> {
        let ours_from_game = DMat3::from_cols(axis(x)?, axis(y)?, axis(z)?).transpose();
        if ours_from_game.determinant() == 0.0 || !(1e-9..=1e9).contains(&metres) {
            return None;
        }
        Some(Self { ours_from_game, forward: axis(forward)?, metres })
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        let (_, numbers, metres) = NAMED.into_iter().find(|(own, ..)| *own == name)?;
        Self::new(numbers, metres)
    }

    pub(super) fn names() -> impl Iterator<Item = &'static str> {
        [AS_RECORDED].into_iter().chain(NAMED.map(|(name, ..)| name))
    }

    /// Turned, and not scaled.
    pub fn direction(&self, vector: DVec3) -> DVec3 {
        self.ours_from_game * vector
    }

    /// Turned, and in metres.
    pub fn place(&self, point: DVec3) -> DVec3 {
        self.direction(point) * self.metres
    }

    /// The same rotation in our axes. In a mirror, it turns the other way about its axis.
    pub fn rotation(&self, rotation: Quat) -> Quat {
        let rotation = rotation.as_dquat();
        let axis = self.direction(rotation.xyz()) * self.ours_from_game.determinant();
        DQuat::from_vec4(axis.extend(rotation.w).normalize_or(glam::DVec4::W)).as_quat()
    }

    /// The way that an actor faces when it is not turned, in our axes.
    pub fn forward(&self) -> DVec3 {
        self.direction(self.forward)
    }

    pub fn is_mirror(&self) -> bool {
        self.ours_from_game.determinant() < 0.0
    }
}
