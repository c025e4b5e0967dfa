//! The actor's path through the whole take: solid behind the playhead, dashed ahead of it.

use std::ops::Range;

use glam::Vec3;
use quarterstep_sim::explain::Shape;

use super::sketch::{Pen, Sketch};
use super::trail_colors::TrailColors;
use crate::model::{Moment, Session};

const MAX_POINTS: usize = 3000;
const DASH_SECONDS: f64 = 0.05;
/// In m/s. Anything faster is a jump to a new place, such as a respawn, and breaks the line.
const TELEPORT_SPEED: f32 = 200.0;
/// The times between the dots on a trail. It gets the shortest that makes no more than [`MOST_DOTS`].
const BEATS: [f64; 7] = [0.1, 0.25, 0.5, 1.0, 5.0, 30.0, 120.0];
const MOST_DOTS: f64 = 50.0;
/// How many ticks each side of the playhead are never thinned.
const DETAILED_TICKS: usize = 120;

#[derive(Default)]
pub struct Trail<'a> {
    /// With their ticks, and from the origin of the session's level.
    pub points: Vec<(usize, Vec3)>,
    /// The ticks on which the actor has no position.
    gaps: &'a [Range<usize>],
}

impl<'a> Trail<'a> {
    /// `moment` is the session's or a ghost's. A long take is thinned, but not at the playhead.
    pub fn of(session: &Session, moment: &'a Moment) -> Self {
        let take = &moment.take;
        let Some(channel) = take.channel(&session.of_focus(take.scene().system().trail, 0)) else {
            return Self::default();
        };
        let stride = take.ticks().div_ceil(MAX_POINTS).max(1);
        let first_near = moment.tick.saturating_sub(DETAILED_TICKS).min(take.ticks());
        let near = first_near..(moment.tick + DETAILED_TICKS).min(take.ticks() + 1);
        let after = near.end.next_multiple_of(stride)..=take.ticks();
        let ticks = (0..near.start).step_by(stride).chain(near).chain(after.step_by(stride));

        let origin = session.shown().take.level().origin();
        let points = ticks
            .filter(|&tick| channel.has_value(tick))
            .map(|tick| (tick, (channel.vector_at(tick) - origin).as_vec3()));
        Self { points: points.collect(), gaps: channel.columns[0].gaps() }
    }

    fn has_gap_between(&self, tick: usize, next: usize) -> bool {
        let following = self.gaps.partition_point(|gap| gap.end <= tick);
        self.gaps.get(following).is_some_and(|gap| gap.start < next)
    }

    /// Each two neighbouring points with no gap between them.
    pub fn segments(&self) -> impl Iterator<Item = [(usize, Vec3); 2]> {
        let pairs = self.points.windows(2).map(|pair| [pair[0], pair[1]]);
        pairs.filter(|[from, to]| !self.has_gap_between(from.0, to.0))
    }

    /// The seconds between its dots. Where they are far apart, the actor is fast.
    pub fn beat(moment: &Moment) -> f64 {
        let scene = moment.take.scene();
        let seconds = scene.seconds_at(scene.ticks());
        BEATS.into_iter().find(|beat| seconds / beat <= MOST_DOTS).unwrap_or(seconds)
    }

    pub fn moved(mut self, offset: Vec3) -> Self {
        self.points.iter_mut().for_each(|(_, point)| *point += offset);
        self
    }

    pub fn draw_dots(&self, sketch: &mut Sketch, moment: &Moment, colors: &TrailColors) {
        let beat = Self::beat(moment);
        let beats_at = |tick: usize| (moment.take.scene().seconds_at(tick) / beat + 1e-6).floor();
        for [(tick, _), (next, at)] in self.segments() {
            if beats_at(tick) != beats_at(next) {
                sketch.shape(&Shape::Point(at), Pen::new(colors.at(next), 0.85, 1.2));
            }
        }
    }

    pub fn draw(&self, sketch: &mut Sketch, moment: &Moment, colors: &TrailColors) {
        let take = &moment.take;
        let dash = take.scene().tick_at(DASH_SECONDS).max(take.ticks().div_ceil(MAX_POINTS)).max(1);
        for [(tick, from), (next, to)] in self.segments() {
            let is_past = tick < moment.tick;
            if from.distance_squared(to) <= 1e-10 || !is_past && !(tick / dash).is_multiple_of(2) {
                continue;
            }
            let seconds = (take.scene().seconds_at(next) - take.scene().seconds_at(tick)) as f32;
            if from.distance(to) <= TELEPORT_SPEED * seconds {
                let (alpha, width) = if is_past { (0.9, 2.0) } else { (0.7, 1.6) };
                sketch.line(from, to, Pen::new(colors.at(next), alpha, width));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use quarterstep_sim::{Document, Result};

    use super::{Session, Trail};
    use crate::test_systems::{Kite, scene_text};

    #[test]
    fn no_segment_enters_or_crosses_a_gap() -> Result<()> {
        let document = Document::from_text("kite", &scene_text("kite", ""))?;
        let mut session = Session::open(document, Some(120), Arc::new(|| ()))?;
        session.wait_for_take()?;
        let trail = Trail::of(&session, session.shown());
        let drawn: Vec<_> = trail.segments().map(|[from, to]| (from.0, to.0)).collect();
        let starts = (1..Kite::HIDDEN.start - 1).chain(Kite::HIDDEN.end..240);
        assert_eq!(drawn, Vec::from_iter(starts.map(|tick| (tick, tick + 1))));
        Ok(())
    }
}
