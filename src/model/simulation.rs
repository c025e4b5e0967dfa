//! The latest take of a scene that is being edited.

use std::sync::Arc;

use quarterstep_sim::{Error, Result, Scene, Simulator, Take};

use super::task::Wake;

/// How many of a running game's frames are taken in at once, on the window's own thread.
const MOST_NEW_FRAMES: usize = 200;

pub struct Simulation {
    pub take: Arc<Take>,
    /// Why the take is not of the scene as it stands.
    pub failure: Option<Error>,
    /// The take of new code that crashes before the playhead. It is shown only when that is asked for.
    pub held_back: Option<Take>,
    playhead: usize,
    simulator: Simulator,
    requested: Arc<Scene>,
    wake: Wake,
}

pub fn simulator(wake: &Wake) -> Simulator {
    let wake = wake.clone();
    Simulator::new(move || wake())
}

impl Simulation {
    /// Blocks until the level is loaded and the take has reached the playhead.
    pub fn begin(scene: &Arc<Scene>, playhead: usize, wake: &Wake) -> Result<Self> {
        let mut simulator = simulator(wake);
        simulator.request(scene, playhead);
        let take = simulator.wait().ok_or_else(|| Error::new("the simulation did not start"))??;
        Ok(Self {
            take: Arc::new(take),
            failure: None,
            held_back: None,
            playhead,
            simulator,
            requested: scene.clone(),
            wake: wake.clone(),
        })
    }

    /// Simulates again, though the scene is the same.
    pub fn restart(&mut self, playhead: usize) {
        self.simulator = simulator(&self.wake);
        self.simulator.request(&self.requested, playhead);
    }

    pub fn is_busy(&self) -> bool {
        self.simulator.is_busy()
    }

    /// Sends any edit to the simulator. Returns whether there is a new take.
    pub fn follow(&mut self, scene: &Arc<Scene>, playhead: usize) -> bool {
        self.playhead = playhead;
        if !Arc::ptr_eq(&self.requested, scene) {
            self.requested = scene.clone();
            if self.catch_up() {
                return true;
            }
            self.simulator.request(scene, playhead);
        }
        let is_new = self.simulator.poll().is_some_and(|result| self.accept(result));
        !self.take.is_finished() && self.catch_up() || is_new
    }

    /// A recording's take is not made again for a slider or for new frames, only lengthened.
    fn catch_up(&mut self) -> bool {
        if self.is_busy() || self.failure.is_some() || self.requested.reel().is_none() {
            return false;
        }
        let Some(take) = self.take.continued(&self.requested, MOST_NEW_FRAMES) else {
            return false;
        };
        if !take.is_finished() {
            (self.wake)();
        }
        self.take = Arc::new(take);
        true
    }

    /// Blocks until the simulator is done. Returns whether there is a new take.
    pub fn wait(&mut self) -> bool {
        let mut is_new = false;
        while let Some(result) = self.simulator.wait() {
            is_new |= self.accept(result);
        }
        is_new
    }

    /// A slip in half-written code must not take away the tick that its author is looking at.
    fn would_lose_the_place(&self, take: &Take) -> bool {
        let stops_too_soon = take.stopped_by().is_some_and(|stop| stop.tick < self.playhead);
        let is_new_code = || !take.scene().code().is_same(self.take.scene().code());
        stops_too_soon && self.take.stopped_by().is_none() && is_new_code()
    }

    /// Returns whether there was a take that was held back.
    pub fn show_held_back(&mut self) -> bool {
        let Some(take) = self.held_back.take() else { return false };
        self.take = Arc::new(take);
        self.failure = None;
        true
    }

    fn accept(&mut self, result: Result<Take>) -> bool {
        self.held_back = None;
        match result {
            Ok(take) if self.would_lose_the_place(&take) => {
                self.failure = take.stopped_by().map(|stop| Error::new(&stop.message));
                self.held_back = Some(take);
            }
            Ok(take) => {
                self.take = Arc::new(take);
                self.failure = None;
            }
            Err(error) => self.failure = Some(error),
        }
        self.failure.is_none()
    }
}
