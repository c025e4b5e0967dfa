use std::ops::RangeInclusive;

use eframe::egui::{Rangef, Rect};

const FEWEST_TICKS_IN_VIEW: f64 = 8.0;

/// Maps ticks to the screen, for every lane alike.
pub struct Axis {
    pub first: f64,
    pub span: f64,
    pub x: Rangef,
}

impl Axis {
    pub fn x_of(&self, tick: f64) -> f32 {
        self.x.min + ((tick - self.first) / self.span) as f32 * self.x.span()
    }

    pub fn tick_at(&self, x: f32) -> f64 {
        self.first + f64::from((x - self.x.min) / self.x.span().max(1.0)) * self.span
    }

    /// The ticks up to `last` that are in view, or just outside it.
    pub fn ticks(&self, last: usize) -> RangeInclusive<usize> {
        self.first.floor() as usize..=((self.first + self.span).ceil() as usize).min(last)
    }

    /// The part of a lane that is on the axis.
    pub fn track(&self, lane: Rect) -> Rect {
        Rect::from_x_y_ranges(self.x, lane.y_range())
    }

    /// The part of a lane between two ticks, at least wide enough to see.
    pub fn between(&self, lane: Rect, from: f64, to: f64) -> Rect {
        let (left, right) = (self.x_of(from), self.x_of(to));
        Rect::from_x_y_ranges(left..=right.max(left + 2.0), lane.y_range())
            .intersect(self.track(lane))
    }

    pub fn panned(&self, points: f32) -> (f64, f64) {
        let first = self.tick_at(self.x.min - points);
        (first, first + self.span)
    }

    pub fn zoomed(&self, about_x: f32, factor: f32) -> (f64, f64) {
        let (fixed, span) =
            (self.tick_at(about_x), (self.span * f64::from(factor)).max(FEWEST_TICKS_IN_VIEW));
        let first = fixed - (fixed - self.first) * span / self.span;
        (first, first + span)
    }
}
