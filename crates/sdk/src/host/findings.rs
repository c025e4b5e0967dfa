//! The kinds of finding that every system has.

use crate::findings::{
    BLOCKED_BY_STEP, CRASH, FELL_OUT, ITERATION_CAP, JOINT_POP, NON_FINITE, NOT_GROUNDED,
    NOT_REACHED, OSCILLATION, PENETRATION, POP, SLIPPING, STUCK, TUNNELLING, WOBBLE,
};

/// No system may list one of these among its own.
pub const RESERVED_FINDINGS: [&str; 9] = [
    PENETRATION,
    TUNNELLING,
    OSCILLATION,
    POP,
    STUCK,
    ITERATION_CAP,
    NOT_REACHED,
    NON_FINITE,
    CRASH,
];
/// A system that lists one of these among its own keeps it to itself.
pub const UNRESERVED_FINDINGS: [&str; 6] =
    [FELL_OUT, BLOCKED_BY_STEP, NOT_GROUNDED, SLIPPING, JOINT_POP, WOBBLE];
