use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::gait::Gait;
use super::magboots_event::Estimate;
use super::modes::Mode;
use super::modes::{Decision, Flight, Landing, Transition};
use super::params::CapsuleParams;
use crate::collision::{BodyId, Capsule, Hit};
use crate::math::{axis_angle, facing, turn_by};
use crate::rotation_sweep::Swept;
use crate::slide::Ride;
use crate::thrusters::Motion;

/// All that the character remembers from one tick to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct State {
    /// How it gets about.
    pub mode: Mode,
    /// The lowest point of the capsule. At rest it is one skin above the floor.
    pub feet: Vec3,
    /// Turns +Y to the body's up and -Z to its forward.
    pub rotation: Quat,
    /// Where the body turns about: 0 is the centre of the foot sphere, and 1 the capsule's middle.
    pub pivot: f32,
    /// How far right and up of the body's forward the player looks, in radians, on the ground.
    pub look: Vec2,
    /// How the pivot's point of the body moved in the last tick, per second.
    pub velocity: Vec3,
    /// How fast it is falling, against its up. Negative on the way up from a jump.
    pub fall_speed: f32,
    /// How the boots or a landing turned it in the last tick, in the world, in radians a second.
    pub turn_velocity: Vec3,
    /// What moving bodies are doing to it.
    pub ride: Ride,
    /// The buttons that were down in the last tick.
    pub held: Buttons,
    /// What the animation is doing.
    pub gait: Gait,
    /// Its motion in zero-G.
    pub flight: Flight,
    /// What it stands on.
    pub floor: Option<Floor>,
    /// The launch or landing that is under way.
    pub transition: Option<Transition>,
    pub(in crate::locomotion) last_move: LastMove,
    pub(in crate::locomotion) rocking: Rocking,
}

impl State {
    /// A character at rest. On the ground, it finds its floor in the first tick.
    pub fn new(feet: Vec3, up: Vec3, forward: Vec3, mode: Mode) -> Self {
        let pivot = f32::from(mode == Mode::ZeroG);
        Self { mode, feet, rotation: facing(up, forward), pivot, ..Self::default() }
    }

    /// From the feet to the head.
    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    /// Where the body faces.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// Turns -Z to where the player looks.
    pub fn look_rotation(&self) -> Quat {
        let offset = axis_angle(Vec3::Y, -self.look.x) * axis_angle(Vec3::X, self.look.y);
        self.rotation * offset * turn_by(self.flight.pending_turn)
    }

    /// Where the player looks.
    pub fn look_direction(&self) -> Vec3 {
        self.look_rotation() * Vec3::NEG_Z
    }

    /// The collision shape in the world. `a` is the centre of the sphere round the feet.
    pub fn capsule(&self, shape: &CapsuleParams) -> Capsule {
        let a = self.feet + self.up() * shape.radius;
        let b = a + self.up() * (shape.height - 2.0 * shape.radius).max(0.0);
        Capsule { a, b, radius: shape.radius }
    }

    /// The point of `capsule` that the body turns about.
    pub fn pivot_of(&self, capsule: Capsule) -> Vec3 {
        capsule.a.lerp(capsule.b, 0.5 * self.pivot)
    }

    /// Makes the free part of a turn.
    pub(in crate::locomotion) fn make_turn(&mut self, swept: &Swept) {
        let turn = axis_angle(swept.wanted.axis, swept.angle);
        let up_before = self.up();
        let lever = self.feet.distance(swept.wanted.pivot);
        self.rotation = (turn * self.rotation).normalize();
        self.feet += (up_before - self.up()) * lever;
    }
}

/// The last move that was made over the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(in crate::locomotion) struct LastMove {
    pub moved: Vec3,
    /// The way that the stick then pointed.
    pub heading: Vec3,
    /// Seconds for which it still counts.
    pub left: f32,
    /// How often it has lately turned back by itself.
    pub reversals: f32,
}

/// How the boots have lately swung the body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(in crate::locomotion) struct Rocking {
    /// The sign of the last roll to the right, and of the last pitch forwards.
    pub ways: [f32; 2],
    /// How often either has lately changed.
    pub reversals: f32,
}

/// The surface under the character.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Floor {
    /// Where the capsule touches it. In a valley, where it would touch one slope with this normal.
    pub point: Vec3,
    /// The contact normal there.
    pub normal: Vec3,
    /// The body it belongs to.
    pub body: BodyId,
    /// How far `point` is above the tread that the next step is measured from. Zero except on the
    /// side of a step.
    #[serde(default)]
    pub above_tread: f32,
}

impl Floor {
    pub(in crate::locomotion) fn new(point: Vec3, normal: Vec3, body: BodyId) -> Self {
        Self { point, normal, body, above_tread: 0.0 }
    }
}

/// One tick of the player's controls. Each number is from -1 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// Right, forward and up.
    pub movement: Vec3,
    /// Rates of yaw to the right, pitch upwards and roll to the right.
    pub turn: Vec3,
    /// The buttons that are down.
    pub buttons: Buttons,
}

impl Input {
    /// These sticks, and no buttons.
    pub fn new(movement: Vec3, turn: Vec3) -> Self {
        Self { movement, turn, buttons: Buttons::default() }
    }

    pub(in crate::locomotion) fn clamped(self) -> Self {
        let turn = self.turn.clamp(Vec3::NEG_ONE, Vec3::ONE);
        Self { movement: self.movement.clamp(Vec3::NEG_ONE, Vec3::ONE), turn, ..self }
    }
}

/// Each acts once, when it goes down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Buttons {
    /// Leave the surface. In point-and-click flight, fly to what is looked at.
    pub launch: bool,
    /// Take hold of a surface that is near.
    pub land: bool,
    /// Light or put out the blowtorch.
    pub torch: bool,
    /// Jump, in walk mode, if `walk.jump_height` allows it.
    pub jump: bool,
}

impl Buttons {
    pub(in crate::locomotion) fn pressed_since(self, before: Self) -> Self {
        Self {
            launch: self.launch && !before.launch,
            land: self.land && !before.land,
            torch: self.torch && !before.torch,
            jump: self.jump && !before.jump,
        }
    }
}

/// A summary of one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The last change of mode that was taken or refused.
    pub decision: Option<Decision>,
    /// What the magboots took for up.
    pub estimate: Option<Estimate>,
    /// The turn that was checked against the level.
    pub turn: Option<Swept>,
    /// Whether something was in the way of the turn.
    pub turn_blocked: bool,
    /// How many distinct surfaces that it cannot stand on the capsule touches at the end.
    pub walls: u32,
    /// The most rounds that any one slide used.
    pub slide_iterations: u32,
    /// Whether a slide ran out of sweeps and gave up part of its move.
    pub dropped_motion: bool,
    /// Whether the ledge guard turned or refused the move.
    pub at_ledge: bool,
    /// Whether the stick is pushed but the animation's rate is zero, so that nothing can move.
    pub stuck: bool,
    /// The motion for thrusters to explain, in free flight.
    pub flight: Option<Motion>,
    /// Where the present course would land.
    pub landing: Option<Landing>,
    /// What the blowtorch is burning.
    pub torch: Option<Hit>,
}

impl Report {
    pub(in crate::locomotion) fn count(&mut self, slide: &crate::slide::Slide) {
        self.slide_iterations = self.slide_iterations.max(slide.iterations);
        self.dropped_motion |= slide.dropped;
    }
}
