//! One number for each tick, in pieces that copies of a take share.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use glam::Vec4;

/// Ticks in a piece.
const PIECE: usize = 256;

/// Most columns hold still for most of a take, which then costs next to nothing.
#[derive(Clone, Debug)]
enum Piece {
    Constant(f32),
    Varied(Arc<[f32; PIECE]>),
}

/// One number for each tick, from tick 0.
///
/// A tick on which the system wrote no value is a *gap*. A gap holds the last value before it or,
/// at the start, the first one after it. [`Self::has_value`] tells them apart.
#[derive(Clone, Debug)]
pub struct Column {
    name: Arc<str>,
    /// The level's origin, for a position. Adding it in `f64` keeps far levels precise.
    offset: f64,
    pieces: Vec<Piece>,
    /// What follows the whole pieces. It holds at least the last value.
    tail: Vec<f32>,
    varies: bool,
    /// In order, and never touching.
    gaps: Vec<Range<usize>>,
}

impl Column {
    /// It has a gap for each of the `ticks` that came before it. It must be pushed to before it is read.
    pub(super) fn new(name: &str, offset: f64, ticks: usize) -> Self {
        let mut column = Self {
            name: name.into(),
            offset,
            pieces: Vec::new(),
            tail: Vec::new(),
            varies: false,
            gaps: Vec::new(),
        };
        column.fill(ticks, 0.0);
        if ticks > 0 {
            column.gaps.push(0..ticks);
        }
        column
    }

    /// Such as `speed` or `feet.x`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The value at a tick, in file coordinates. Past the end, the last value.
    #[inline]
    pub fn at(&self, tick: usize) -> f64 {
        self.offset + f64::from(self.stored(tick))
    }

    /// Whether the system wrote a value on a tick. Past the end, whether it did on the last.
    #[inline]
    pub fn has_value(&self, tick: usize) -> bool {
        if self.gaps.is_empty() {
            return true;
        }
        let tick = tick.min(self.len() - 1);
        let next = self.gaps.partition_point(|gap| gap.end <= tick);
        self.gaps.get(next).is_none_or(|gap| gap.start > tick)
    }

    /// Each run of ticks on which it did not, in order.
    pub fn gaps(&self) -> &[Range<usize>] {
        &self.gaps
    }

    /// The first tick at which it is lowest and the first at which it is highest, of those of
    /// `ticks` at which it is a number.
    pub fn extremes(&self, ticks: RangeInclusive<usize>) -> [usize; 2] {
        let (mut tick, last) = (*ticks.start(), (*ticks.end()).min(self.len() - 1));
        let (mut low, mut high) = ((tick, f32::INFINITY), (tick, f32::NEG_INFINITY));
        while tick <= last {
            let end = (tick | (PIECE - 1)).min(last);
            let values = match self.pieces.get(tick / PIECE) {
                Some(Piece::Constant(value)) => std::slice::from_ref(value),
                Some(Piece::Varied(values)) => &values[tick % PIECE..=end % PIECE],
                None => &self.tail[tick % PIECE..=end % PIECE],
            };
            // Finding the value first and its place second is faster, as the first vectorises.
            let place = |value: f32| tick + values.iter().position(|it| *it == value).unwrap_or(0);
            let (lowest, highest) = range(values);
            low = if lowest < low.1 { (place(lowest), lowest) } else { low };
            high = if highest > high.1 { (place(highest), highest) } else { high };
            tick = end + 1;
        }
        [low.0, high.0]
    }

    /// Whether it has ever had a second value.
    pub fn varies(&self) -> bool {
        self.varies
    }

    /// The value at a tick, with no more digits than it has. In a gap it is empty.
    pub fn text_at(&self, tick: usize) -> String {
        if !self.has_value(tick) {
            return String::new();
        }
        self.text_of(self.stored(tick))
    }

    /// The same for a number that the system wrote.
    pub(crate) fn text_of(&self, value: f32) -> String {
        if self.offset == 0.0 { value.to_string() } else { format!("{:.7}", self.in_file(value)) }
    }

    #[inline]
    pub(crate) fn stored(&self, tick: usize) -> f32 {
        match self.pieces.get(tick / PIECE) {
            Some(Piece::Constant(value)) => *value,
            Some(Piece::Varied(values)) => values[tick % PIECE],
            None => self.tail[(tick - self.pieces.len() * PIECE).min(self.tail.len() - 1)],
        }
    }

    fn len(&self) -> usize {
        self.pieces.len() * PIECE + self.tail.len()
    }

    /// What a system's own number would be in file coordinates.
    pub(crate) fn in_file(&self, value: f32) -> f64 {
        self.offset + f64::from(value + 0.0)
    }

    /// Makes it `ticks` long, with one value throughout.
    fn fill(&mut self, ticks: usize, value: f32) {
        let whole = ticks.saturating_sub(1) / PIECE;
        self.pieces = vec![Piece::Constant(value); whole];
        self.tail = vec![value; ticks - whole * PIECE];
    }

    /// Adds a tick. `None` is a gap.
    #[inline]
    pub(super) fn push(&mut self, value: Option<f32>) {
        if let (Some(value), Some(&first)) = (value, self.tail.first())
            && self.gaps.is_empty()
            && self.tail.len() < PIECE
        {
            self.varies |= first != value;
            return self.tail.push(value + 0.0);
        }
        self.push_at_an_edge(value);
    }

    /// Where a piece or a gap may begin or end.
    fn push_at_an_edge(&mut self, value: Option<f32>) {
        let tick = self.len();
        let Some(value) = value else {
            match self.gaps.last_mut() {
                Some(gap) if gap.end == tick => gap.end += 1,
                _ => self.gaps.push(tick..tick + 1),
            }
            return self.store(self.tail.last().copied().unwrap_or(0.0));
        };
        // The first value reaches back over the opening gap, or a trail would start at the origin.
        if self.gaps.first() == Some(&(0..tick)) {
            self.fill(tick, value + 0.0);
        }
        self.store(value);
    }

    fn store(&mut self, value: f32) {
        self.varies |= self.tail.first().is_some_and(|&first| first != value);
        if let Ok(values) = <&[f32; PIECE]>::try_from(&self.tail[..]) {
            let is_constant = values.iter().all(|it| it.to_bits() == values[0].to_bits());
            self.pieces.push(match is_constant {
                true => Piece::Constant(values[0]),
                false => Piece::Varied(Arc::new(*values)),
            });
            self.tail.clear();
        }
        // Adding zero makes -0 and 0 one value, for the hash and for the eye.
        self.tail.push(value + 0.0);
    }

    pub(super) fn repeat_last(&mut self) {
        self.push(self.has_value(usize::MAX).then(|| self.stored(usize::MAX)));
    }

    pub(super) fn truncate(&mut self, last_tick: usize) {
        let last_tick = last_tick.min(self.len() - 1);
        self.tail = (last_tick / PIECE * PIECE..=last_tick).map(|tick| self.stored(tick)).collect();
        self.pieces.truncate(last_tick / PIECE);
        self.gaps.retain(|gap| gap.start <= last_tick);
        if let Some(gap) = self.gaps.last_mut() {
            gap.end = gap.end.min(last_tick + 1);
        }

        // Nothing is left of the values that came later.
        if self.gaps.first() == Some(&(0..last_tick + 1)) {
            self.fill(last_tick + 1, 0.0);
        }
        self.varies =
            self.varies && (1..=last_tick).any(|tick| self.stored(tick) != self.stored(0));
    }

    pub(super) fn hash(&self, hasher: &mut impl std::hash::Hasher) {
        hasher.write(&self.offset.to_le_bytes());
        for tick in 0..self.len() {
            // No system's number is this NaN, short of writing its bits.
            let bits = if self.has_value(tick) { self.stored(tick).to_bits() } else { u32::MAX };
            hasher.write(&bits.to_le_bytes());
        }
    }
}

/// The least and the greatest of those that are numbers.
fn range(values: &[f32]) -> (f32, f32) {
    // Four at a time, which compiles to vector instructions.
    let mut lows = [f32::INFINITY; 4];
    let mut highs = [f32::NEG_INFINITY; 4];
    let mut include = |four: [f32; 4]| {
        for at in 0..4 {
            lows[at] = if four[at] < lows[at] { four[at] } else { lows[at] };
            highs[at] = if four[at] > highs[at] { four[at] } else { highs[at] };
        }
    };
    let (fours, rest) = values.as_chunks();
    fours.iter().for_each(|four| include(*four));
    rest.iter().for_each(|one| include([*one; 4]));
    (Vec4::from(lows).min_element(), Vec4::from(highs).max_element())
}

#[cfg(test)]
mod tests {
    use super::{Column, PIECE};

    #[test]
    fn it_reads_back_like_a_plain_list_wherever_it_is_cut() {
        let value = |tick: usize| if (tick / 600).is_multiple_of(2) { 7.0 } else { tick as f32 };
        let mut whole = Column::new("x", 0.0, 0);
        (0..2000).for_each(|tick| whole.push(Some(value(tick))));
        for last in [0, 1, PIECE - 1, PIECE, PIECE + 1, 3 * PIECE - 1, 1999] {
            let mut column = whole.clone();
            column.truncate(last);
            (0..300).for_each(|_| column.push(Some(-1.0)));
            let plain: Vec<_> = (0..=last).map(value).chain([-1.0; 400]).collect();
            assert!(plain.iter().enumerate().all(|(tick, it)| column.at(tick) == f64::from(*it)));
        }
        assert!((0..2000).all(|tick| whole.at(tick) == f64::from(value(tick))));
    }

    #[test]
    fn gaps_read_back_like_a_list_of_options_wherever_it_begins_or_is_cut() {
        let value = |tick: usize| (tick % 7 > 2).then_some(tick as f32);
        for first in [0, 1, PIECE - 1, PIECE, PIECE + 1, 700] {
            for last in [first, first + 1, first + 4, first + 300] {
                let mut column = Column::new("x", 0.0, first);
                (first..1200).for_each(|tick| column.push(value(tick)));
                column.truncate(last);
                (last + 1..1200).for_each(|tick| column.push(value(tick + 1)));

                let plain = |tick: usize| {
                    if tick < first { None } else { value(tick + usize::from(tick > last)) }
                };
                let mut held = (0..1200).find_map(plain).unwrap();
                for tick in 0..1200 {
                    held = plain(tick).unwrap_or(held);
                    assert_eq!(
                        column.has_value(tick),
                        plain(tick).is_some(),
                        "{first} {last} {tick}"
                    );
                    assert_eq!(column.at(tick), f64::from(held), "{first} {last} {tick}");
                }
            }
        }
    }

    #[test]
    fn a_spike_of_one_tick_is_the_extreme_of_every_range_that_has_it() {
        let mut column = Column::new("x", 0.0, 0);
        for tick in 0..1000 {
            let spike = [(511, 9.0), (990, -4.0)].into_iter().find(|it| it.0 == tick);
            column.push(Some(spike.map_or(0.0, |it| it.1)));
        }
        for (first, last) in
            (0..1000).step_by(73).flat_map(|it| [0, 1, 300, 2000].map(|more| (it, it + more)))
        {
            let values = || (first..=last).map(|tick| column.at(tick));
            let expected = [values().fold(99.0, f64::min), values().fold(-99.0, f64::max)];
            assert_eq!(column.extremes(first..=last).map(|it| column.at(it)), expected);
        }
    }
}
