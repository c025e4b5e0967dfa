//! A scene's bookmarks, in order of time, and the one that is being shown.

use quarterstep_sim::{Bookmark, Scene, View};

use super::transport::Transport;

#[derive(Default)]
pub struct Tour {
    index: Option<usize>,
}

/// A bookmark's first and last tick, within a take that ends on `last`.
pub fn ticks_of(scene: &Scene, stop: &Bookmark, last: usize) -> (usize, usize) {
    let from = scene.tick_at(stop.at).min(last);
    let to = scene.tick_at(stop.to.unwrap_or(stop.at).max(stop.at)).min(last);
    (from, to)
}

impl Tour {
    /// The stop that is being shown, and its place in the tour.
    pub fn stop<'a>(&self, scene: &'a Scene) -> Option<(usize, &'a Bookmark)> {
        let index = self.index?;
        Some((index, *scene.tour().get(index)?))
    }

    /// The stop's view, or else the scene's.
    pub fn view(&self, scene: &Scene) -> View {
        match self.stop(scene) {
            Some((_, stop)) => scene.view_at(stop),
            None => scene.view().clone(),
        }
    }

    /// It pauses at a moment, and plays a range over and over. With no stop, the whole take plays.
    pub fn go_to(
        &mut self,
        index: Option<usize>,
        scene: &Scene,
        last: usize,
        transport: &mut Transport,
    ) {
        self.index = index;
        let Some((_, stop)) = self.stop(scene) else {
            transport.range = None;
            transport.speed = 1.0;
            transport.playing = true;
            return;
        };
        let (from, to) = ticks_of(scene, stop, last);
        transport.range = if from < to { Some((from, to)) } else { None };
        transport.speed = stop.speed.unwrap_or(1.0);
        transport.tick = from;
        transport.playing = from < to;
    }

    /// The stop after this one, or before it. Past either end is the whole take.
    pub fn neighbour(&self, scene: &Scene, forwards: bool) -> Option<usize> {
        let count = scene.bookmarks().len();
        if !forwards {
            return self.index.unwrap_or(count).checked_sub(1);
        }
        let next = self.index.map_or(0, |index| index + 1);
        if next < count { Some(next) } else { None }
    }
}
