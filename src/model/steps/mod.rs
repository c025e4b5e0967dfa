//! Steps across ticks: which is the same step, what changed in it, and which meet a condition.

mod changes;
mod filter;
mod path;
mod tracing;

pub use changes::{Changes, StepChange};
pub use filter::Filter;
pub use path::StepPath;
pub use tracing::Tracing;

/// How the steps of a tick are listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StepView {
    #[default]
    Tree,
    /// Like steps, a row for each.
    Table,
    /// What differs from the tick before or, with its id, from a ghost.
    Changes(Option<u64>),
}

/// What can be done with the selected step.
#[derive(Clone, Debug, PartialEq)]
pub enum StepAction {
    Show(StepView),
    TogglePin,
    /// Plots its value of this name over the whole take.
    Plot(&'static str),
    /// Goes to the next tick on which it meets this condition.
    FindNext(String),
}
