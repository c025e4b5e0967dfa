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
