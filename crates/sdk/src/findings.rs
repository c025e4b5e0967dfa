//! The kinds of finding that every system has. Others go in [`Description::findings`](crate::Description::findings).

/// A body is inside a surface. A channel of this name, in metres, is watched for it.
pub const PENETRATION: &str = "penetration";
/// A solid body passed through a surface.
pub const TUNNELLING: &str = "tunnelling";
/// A position or a direction shakes to and fro.
pub const OSCILLATION: &str = "oscillation";
/// A position or a direction jumps in one tick.
pub const POP: &str = "pop";
/// A body is steered, and does not move.
pub const STUCK: &str = "stuck";
/// A solver ran out of iterations.
pub const ITERATION_CAP: &str = "iteration_cap";
/// A solver fell short of its target.
pub const NOT_REACHED: &str = "not_reached";
/// A channel was given a number that is not finite, which ends the take.
pub const NON_FINITE: &str = "non_finite";
/// The system panicked or misused its context, which ends the take.
pub const CRASH: &str = "crash";
/// A body falls past the last of the level.
pub const FELL_OUT: &str = "fell_out";
/// A walker is held back by a step that is under its step height.
pub const BLOCKED_BY_STEP: &str = "blocked_by_step";
/// A body rests on something, and counts as in the air.
pub const NOT_GROUNDED: &str = "not_grounded";
/// A body that stands still on a moving piece slides over it.
pub const SLIPPING: &str = "slipping";
/// A joint jumps in one tick, and its body does not.
pub const JOINT_POP: &str = "joint_pop";
/// Up rocks to and fro, more slowly than an oscillation, on a level path.
pub const WOBBLE: &str = "wobble";
