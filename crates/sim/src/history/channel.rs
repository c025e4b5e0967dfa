use glam::DVec3;

use super::column::Column;

/// A named quantity over the whole take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Channel {
    /// Such as `feet`.
    pub name: String,
    /// Such as `m/s`; empty if it has none.
    pub unit: &'static str,
    /// What it measures.
    pub doc: &'static str,
    /// What its numbers mean.
    pub kind: ChannelKind,
    /// One column, or three for a vector or a position.
    pub columns: Vec<Column>,
    /// The channel that it should stay under, which its plot shows too.
    pub limit: Option<String>,
    /// The tick on which the system first named it.
    pub(super) first_tick: usize,
    /// For states that are listed as they come: the tick on which each did. Otherwise `None`.
    pub(super) states_since: Option<Vec<usize>>,
}

/// What a channel's numbers mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChannelKind {
    /// A quantity.
    Number,
    /// A vector.
    Vector,
    /// A place in the level.
    Position,
    /// An index into these names.
    State(&'static [&'static str]),
}

impl Channel {
    /// One that no system wrote. It has a number or a gap for each tick, and at least one tick.
    #[doc(hidden)]
    pub fn of_numbers(name: &str, numbers: &[Option<f64>]) -> Self {
        let mut column = Column::new(name, 0.0, 0);
        for number in numbers {
            column.push(number.map(|it| it as f32).filter(|it| it.is_finite()));
        }
        Self {
            name: name.to_owned(),
            unit: "",
            doc: "",
            kind: ChannelKind::Number,
            columns: vec![column],
            limit: None,
            first_tick: 0,
            states_since: None,
        }
    }

    /// The value of a vector or a position at a tick. Any other channel gives its number as x.
    #[inline]
    pub fn vector_at(&self, tick: usize) -> DVec3 {
        let along = |axis: usize| self.columns.get(axis).map_or(0.0, |it| it.at(tick));
        DVec3::new(along(0), along(1), along(2))
    }

    /// Whether the system wrote a value on a tick. See [`Column`] for what a gap holds.
    #[inline]
    pub fn has_value(&self, tick: usize) -> bool {
        self.columns[0].has_value(tick)
    }

    /// The name of the state at a tick, if this is a channel of states and has a value there.
    pub fn state_at(&self, tick: usize) -> Option<&'static str> {
        let ChannelKind::State(names) = self.kind else { return None };
        if !self.has_value(tick) {
            return None;
        }
        names.get(self.columns[0].at(tick) as usize).copied()
    }
}
