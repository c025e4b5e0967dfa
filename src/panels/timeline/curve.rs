//! A column as lines to draw: thinned to the width of its plot, and broken at its gaps.

use std::convert::identity;
use std::ops::RangeInclusive;

use quarterstep_sim::Column;

/// Unbroken lines of points, each a tick of the timeline and a value.
pub type Curve = Vec<Vec<[f64; 2]>>;

/// The arguments are those of [`envelope`].
pub fn curve(
    column: &Column,
    ticks: RangeInclusive<usize>,
    buckets: usize,
    (to_column, from_column): (impl Fn(usize) -> usize, impl Fn(usize) -> usize),
) -> Curve {
    let first = to_column(*ticks.start());
    let end = to_column(*ticks.end()) + 1;
    let bucket = end.saturating_sub(first).div_ceil(buckets.max(1)).max(1);

    let gaps = column.gaps();
    let gaps = &gaps[gaps.partition_point(|gap| gap.end <= first)..];
    let gaps = &gaps[..gaps.partition_point(|gap| gap.start < end)];
    // With more gaps than the plot has room for, those too narrow to see are drawn over.
    let narrowest = if gaps.len() > buckets { bucket } else { 1 };

    let mut lines = Vec::new();
    let mut add_line = |from: usize, to: usize| {
        if from < to {
            let share = (to - from).div_ceil(bucket);
            lines.push(envelope(column, from..=to - 1, share, (identity, &from_column)));
        }
    };
    let mut start = first;
    for gap in gaps.iter().filter(|gap| gap.len() >= narrowest) {
        add_line(start, gap.start);
        start = gap.end;
    }
    add_line(start, end);
    lines
}

/// At most two points for each of `buckets`: its lowest and its highest, in order. However far the
/// view is zoomed out, a spike of one tick keeps its full height.
///
/// `to_column` and `from_column` turn the timeline's ticks into the column's and back.
fn envelope(
    column: &Column,
    ticks: RangeInclusive<usize>,
    buckets: usize,
    (to_column, from_column): (impl Fn(usize) -> usize, impl Fn(usize) -> usize),
) -> Vec<[f64; 2]> {
    let (first, last) = (to_column(*ticks.start()), to_column(*ticks.end()));
    let size = (last + 1).saturating_sub(first).div_ceil(buckets.max(1)).max(1);
    let mut points = Vec::with_capacity(2 * buckets);
    for start in (first..=last).step_by(size) {
        let [low, high] = column.extremes(start..=last.min(start + size - 1));
        let ends = [low.min(high), low.max(high)];
        for &tick in &ends[usize::from(low == high)..] {
            let point = [from_column(tick) as f64, column.at(tick)];
            points.extend(point[1].is_finite().then_some(point));
        }
    }
    points
}

#[cfg(test)]
mod tests {
    use std::convert::identity;

    use quarterstep_sim::{Document, Result, Take};

    use super::{curve, envelope};
    use crate::test_systems::{Kite, scene_text};

    #[test]
    fn a_curve_breaks_at_a_gap_at_any_zoom() -> Result<()> {
        let take = Take::simulate(Document::from_text("kite", &scene_text("kite", ""))?.scene())?;
        let column = take.column("height").unwrap();
        for buckets in [10, 100, 1000] {
            let lines = curve(column, 0..=240, buckets, (identity, identity));
            let ends =
                |line: &Vec<[f64; 2]>| line[0][0] as usize..line[line.len() - 1][0] as usize + 1;
            let drawn: Vec<_> = lines.iter().map(ends).collect();
            assert_eq!(drawn, [1..Kite::HIDDEN.start, Kite::HIDDEN.end..241], "{buckets}");
        }
        assert_eq!(curve(column, 70..=90, 100, (identity, identity)).len(), 0);
        Ok(())
    }

    #[test]
    fn extremes_survive_any_zoom_and_a_close_view_has_every_tick() -> Result<()> {
        let take = Take::simulate(crate::samples::all()[0].open()?.scene())?;
        for column in take.columns() {
            let every: Vec<_> = (0..=take.ticks()).map(|it| [it as f64, column.at(it)]).collect();
            let drawn = |buckets| envelope(column, 0..=take.ticks(), buckets, (identity, identity));
            let range = |points: &[[f64; 2]]| {
                points
                    .iter()
                    .fold((f64::MAX, f64::MIN), |all, it| (all.0.min(it[1]), all.1.max(it[1])))
            };
            for (buckets, points) in [1, 7, 100].map(|buckets| (buckets, drawn(buckets))) {
                assert!(points.len() <= 2 * buckets && points.is_sorted_by_key(|point| point[0]));
                assert_eq!(range(&points), range(&every));
            }
            assert_eq!(drawn(10_000), every);
        }
        Ok(())
    }
}
