//! The ids of the steps that a finding can open on.

pub(super) const AVERAGE: &str = "average";
pub(super) const DENSE_REFERENCE: &str = "dense_reference";
pub(super) const FACE_TRAVEL: &str = "face_travel";
pub(super) const FALL: &str = "fall";
pub(super) const FIND_UP: &str = "find_up";
pub(super) const FLY: &str = "fly";
pub(super) const LEDGE_GUARD: &str = "ledge_guard";
pub(super) const MOVE: &str = "move";
pub(super) const PLACE_FEET: &str = "place_feet";
pub(super) const PUSH: &str = "push";
pub(super) const ROTATION_SWEEP: &str = "rotation_sweep";
pub(super) const SLIDE: &str = "slide";
pub(super) const STEER: &str = "steer";
pub(super) const STEP_UP: &str = "step_up";
pub(super) const WALL_FEEDBACK: &str = "wall_feedback";
