//! One open scene: its document, its latest take, the playhead and what is explained there.

mod driving;
mod pulls;
mod recorded;
mod steps;
mod versions;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quarterstep_sim::code::Kind;
use quarterstep_sim::explain::Explanation;
use quarterstep_sim::{Bookmark, Document, Error, Recording, Result, Scene, Take, Verdict, View};
use serde_json::Value;

use super::coding::Coding;
use super::explainer::Moment;
use super::ghosts::Ghosts;
use super::inspection::{Inspection, Move};
use super::pulling::Pulling;
use super::review::{Review, Search};
use super::selection::Selection;
use super::simulation::Simulation;
use super::steps::{StepView, Tracing};
use super::task::Wake;
use super::tour::{self, Tour};
use super::transport::Transport;

/// How long opening waits for the first explanation, so that a scene appears with its actor.
const FIRST_EXPLANATION: Duration = Duration::from_secs(1);

pub struct Session {
    pub document: Document,
    pub transport: Transport,
    pub ghosts: Ghosts,
    pub coding: Coding,
    pub selected: Selection,
    /// Whether the live link is open.
    pub is_listening: bool,
    /// Whether its game is open in a window of its own, to record input.
    pub is_played_elsewhere: bool,
    /// The keys of the drive in progress, in words.
    pub driving_help: String,
    pub pulling: Option<Pulling>,
    pub tracing: Tracing,
    simulation: Simulation,
    review: Review,
    inspection: Inspection,
    tour: Tour,
    visited_finding: Option<usize>,
    /// The step whose file the code pane has been turned to.
    followed_step: Option<usize>,
    recording: Option<Recording>,
    /// What sliders have been set to in this drive, and the take has not yet been given.
    retuning: BTreeMap<String, Value>,
    /// A copy of the recording's take as it stands, for the explainer's thread.
    driven: OnceCell<Arc<Take>>,
}

impl Session {
    /// Blocks until the level is loaded and there is something to show.
    pub fn open(document: Document, tick: Option<usize>, wake: Wake) -> Result<Self> {
        let scene = document.scene();
        let tick = tick.or(scene.view().tick.map(|tick| tick.min(scene.ticks())));
        let transport = Transport::new(tick);
        let simulation = Simulation::begin(scene, transport.tick, &wake)?;
        let mut session = Self {
            coding: Coding::new(&document, wake.clone()),
            document,
            followed_step: None,
            ghosts: Ghosts::new(wake.clone()),
            selected: Selection::default(),
            is_listening: false,
            pulling: None,
            tracing: Tracing::new(wake.clone()),
            is_played_elsewhere: false,
            review: Review::of(&simulation.take),
            inspection: Inspection::new(simulation.take.clone(), transport.tick, wake),
            transport,
            simulation,
            tour: Tour::default(),
            visited_finding: None,
            recording: None,
            retuning: BTreeMap::new(),
            driving_help: String::new(),
            driven: OnceCell::new(),
        };
        session.wait_for_explanation(FIRST_EXPLANATION);
        Ok(session)
    }

    /// Opens a document even if it cannot be simulated, so that it can be mended.
    pub fn recover(document: Document, wake: Wake) -> Result<Self> {
        Self::open(document.clone(), Some(0), wake.clone()).or_else(|_| {
            let own = document.scene().system();
            let system = if own.guest().is_some() { &quarterstep_sim::systems()[0] } else { own };
            let coding = Coding::new(&document, wake.clone());
            Ok(Self { document, coding, ..Self::open(Document::starter(system)?, Some(0), wake)? })
        })
    }

    /// Simulates again, with the meshes and rigs as they now are on disk.
    pub fn reread_files(&mut self) {
        self.scene().forget_files();
        self.ghosts.restart();
        self.simulation.restart(self.transport.tick);
    }

    /// Sends any edit and the playhead to the other threads, and collects their results.
    pub fn refresh(&mut self) {
        self.keep_take_before_slider();
        if self.simulation.follow(self.document.scene(), self.transport.tick) {
            self.review_new_take();
        }
        self.ghosts.follow(self.document.scene(), self.tick());
        let take = self.shared_take();
        self.ghosts.set_against(&take);
        let is_settled = !self.is_simulating() && !self.is_driving() && !self.is_arriving();
        self.tracing.follow(&take, is_settled);
        self.inspection.follow(&take, &mut self.transport, &mut self.ghosts);
        if std::mem::replace(&mut self.followed_step, self.inspection.step) != self.inspection.step
            && let Some(source) = self.step_source().cloned()
        {
            self.coding.open_named(&self.document, &source.file);
        }
    }

    fn review_new_take(&mut self) {
        self.review.update(&self.simulation.take);
        self.ghosts.forget_reports();
        // After a crash the playhead waits where it was, for the code to be mended.
        if !self.is_simulating() && !self.is_driving() && self.take().stopped_by().is_none() {
            self.transport.tick = self.tick();
        }
    }

    /// Blocks until the take and its ghosts are whole, and the playhead's tick is explained. The
    /// window's own thread never calls it.
    pub fn wait_for_take(&mut self) -> Result<()> {
        self.refresh();
        if self.simulation.wait() {
            self.review_new_take();
        }
        self.ghosts.wait();
        self.wait_for_explanation(Duration::MAX);
        self.failure().cloned().map_or(Ok(()), Err)
    }

    /// Returns whether the playhead's tick was explained in time.
    pub fn wait_for_explanation(&mut self, patience: Duration) -> bool {
        let start = Instant::now();
        self.refresh();
        while self.inspection.explainer.is_busy() {
            let Some(left) = patience.checked_sub(start.elapsed()) else { return false };
            self.inspection.receive(left, &mut self.ghosts);
            self.refresh();
        }
        true
    }

    /// Whether its system is a script or a library.
    pub fn has_code(&self) -> bool {
        self.scene().system().guest().is_some_and(Kind::is_code)
    }

    pub fn is_a_game(&self) -> bool {
        self.scene().system().guest() == Some(Kind::Game)
    }

    // The take.

    /// The document's scene, which the take may not have caught up with.
    pub fn scene(&self) -> &Arc<Scene> {
        self.document.scene()
    }

    pub fn take(&self) -> &Take {
        self.recording.as_ref().map_or(&self.simulation.take, Recording::take)
    }

    /// The same, to hand to another thread.
    pub fn shared_take(&self) -> Arc<Take> {
        match &self.recording {
            Some(recording) => {
                self.driven.get_or_init(|| Arc::new(recording.take().clone())).clone()
            }
            None => self.simulation.take.clone(),
        }
    }

    /// Why the take is not of the document as it stands.
    pub fn failure(&self) -> Option<&Error> {
        self.simulation.failure.as_ref()
    }

    pub fn is_simulating(&self) -> bool {
        self.simulation.is_busy()
    }

    /// Whether the take is of the document as it stands, so that an edit may be based on it.
    pub fn is_current(&self) -> bool {
        Arc::ptr_eq(self.simulation.take.scene(), self.scene())
    }

    pub fn verdicts(&self) -> &[Verdict] {
        &self.review.verdicts
    }

    /// The take's telling metrics, and their values.
    pub fn metrics_to_pin(&self) -> &[String] {
        self.review.metrics_to_pin(&self.simulation.take)
    }

    pub fn metrics(&self) -> &[(String, f64)] {
        self.review.metrics(&self.simulation.take)
    }

    /// The take's, once it is whole and of the document.
    pub fn hash(&self) -> Option<u64> {
        let is_final = self.is_current() && !self.is_simulating() && !self.is_driving();
        is_final.then(|| self.review.hash(self.take()))
    }

    /// What was not checked, or was left out.
    pub fn caveats(&self) -> &[String] {
        &self.review.caveats
    }

    pub fn search(&self) -> &Search {
        &self.review.search
    }

    pub fn search_for(&mut self, condition: String) {
        self.review.search = Search::of(&self.simulation.take, condition);
    }

    /// The key of the selected object or input key.
    pub fn selection(&self) -> Option<&str> {
        self.selected.key(self.scene())
    }

    /// The same, if it is an item of a list.
    pub fn selected_item(&self) -> Option<&str> {
        self.selected.item(self.scene())
    }

    // The playhead.

    pub fn tick(&self) -> usize {
        self.transport.tick.min(self.take().ticks())
    }

    /// The last tick of the timeline, simulated yet or not.
    pub fn last_tick(&self) -> usize {
        self.take().ticks().max(self.take().scene().ticks())
    }

    pub fn play_for(&mut self, seconds: f64) {
        self.transport.is_live &= self.transport.playing;
        if self.transport.playing && self.take().scene().reel().is_some() {
            self.play_recording_for(seconds);
        } else if self.transport.playing && !self.is_driving() {
            let take = &self.simulation.take;
            let ticks = self.transport.ticks_due(seconds, take.scene().tick_rate());
            let end = if take.is_finished() { take.ticks() } else { self.last_tick() };
            self.transport.play(ticks, take.ticks(), end);
        }
    }

    pub fn toggle_play(&mut self) {
        self.transport.playing ^= true;
        if self.transport.playing {
            if !self.is_pinned() {
                self.select_step(None);
            }
            if !self.is_arriving() {
                self.transport.tick %= self.last_tick().max(1);
            }
        }
    }

    pub fn seek(&mut self, tick: usize) {
        self.transport.tick = tick.min(self.take().ticks());
        self.transport.playing = false;
        self.inspection.moves.clear();
    }

    // What is explained.

    /// The newest explanation, with its take and its tick. It is behind the playhead for as long as
    /// the system takes to replay a tick.
    pub fn shown(&self) -> &Moment {
        &self.inspection.shown
    }

    pub fn poses(&self) -> &[Moment] {
        &self.inspection.poses
    }

    pub fn explanation(&self) -> &Explanation {
        &self.shown().explanation
    }

    /// For a benchmark, which adds shapes to it.
    pub fn explanation_mut(&mut self) -> &mut Explanation {
        &mut self.inspection.shown.explanation
    }

    /// How long the system has given no explanation, if one is wanted.
    pub fn waited(&self) -> Option<Duration> {
        self.inspection.explainer.waited()
    }

    pub fn step(&self) -> Option<usize> {
        self.inspection.step
    }

    /// The step is one of those on screen, so the playhead comes back to their tick.
    pub fn select_step(&mut self, step: Option<usize>) {
        self.inspection.moves.clear();
        self.inspection.select(step.filter(|&step| step < self.explanation().steps.len()));
        if self.step().is_some() {
            self.seek(self.shown().tick);
        }
    }

    /// Moves through the steps of this tick, and on into the next or the previous tick.
    pub fn step_inside(&mut self, forwards: bool) {
        self.transport.playing = false;
        self.inspection.moves.push_back(Move::Step { forwards });
    }

    pub fn set_focus(&mut self, actor: usize) {
        self.inspection.moves.clear();
        self.inspection.focus = actor;
    }

    /// Goes round at the ends.
    pub fn next_actor(&mut self, forwards: bool) {
        let actors = &self.explanation().actors;
        let count = actors.len().max(1);
        let focus = self.inspection.focus.min(count - 1);
        let by = if forwards { 1 } else { count - 1 };
        let mut others = (1..count).map(|turns| (focus + turns * by) % count);
        self.set_focus(others.find(|&actor| actors[actor].is_present).unwrap_or(focus));
    }

    /// The name that a channel of the actor `owner` has for the actor in focus.
    pub fn of_focus(&self, channel: &str, owner: usize) -> String {
        let Explanation { actors, focus, .. } = self.explanation();
        if let Some((prefix, rest)) = channel.split_once('.')
            && actors.get(owner).is_some_and(|actor| actor.name == prefix)
            && let Some(actor) = actors.get(*focus)
        {
            return format!("{}.{rest}", actor.name);
        }
        channel.to_owned()
    }

    // Findings.

    /// Lands on its first tick, with its actor explained and its guilty step selected.
    pub fn go_to_finding(&mut self, index: usize) {
        let Some(finding) = self.take().findings().get(index).cloned() else { return };
        self.seek(finding.tick);
        // What stops a take has one step to blame, and is not explained by how the others changed.
        if self.take().stopped_by() == Some(&finding) {
            self.inspection.view = StepView::Tree;
        } else if self.inspection.view == StepView::Tree && finding.tick > 1 {
            self.inspection.view = StepView::Changes(None);
        }
        self.inspection.moves.push_back(Move::Blame(finding));
        self.visited_finding = Some(index);
    }

    /// The finding that was last gone to, while the playhead is still there.
    pub fn current_finding(&self) -> Option<usize> {
        let finding = self.take().findings().get(self.visited_finding?)?;
        if finding.tick == self.tick() { self.visited_finding } else { None }
    }

    /// Goes round at the ends.
    pub fn next_finding(&mut self, forwards: bool) -> Result<()> {
        if self.simulation.held_back.is_some() {
            self.go_to_stop_of_newest();
            return Ok(());
        }
        let findings = self.take().findings();
        let count = findings.len();
        if count == 0 {
            return Err(Error::new("This take has no findings."));
        }
        let ahead = findings.partition_point(|finding| finding.tick < self.tick());
        let next = match (self.current_finding(), forwards) {
            (Some(current), true) => current + 1,
            (None, true) => ahead,
            (current, false) => current.unwrap_or(ahead) + count - 1,
        };
        self.go_to_finding(next % count);
        Ok(())
    }

    // The tour.

    /// The stop of the tour that is being shown, and its place in the tour.
    pub fn stop(&self) -> Option<(usize, &Bookmark)> {
        self.tour.stop(self.scene())
    }

    /// The stop's view, or else the scene's.
    pub fn view(&self) -> View {
        self.tour.view(self.scene())
    }

    /// A bookmark's first and last tick, within the take.
    pub fn ticks_of(&self, stop: &Bookmark) -> (usize, usize) {
        tour::ticks_of(self.scene(), stop, self.last_tick())
    }

    pub fn neighbouring_stop(&self, forwards: bool) -> Option<usize> {
        self.tour.neighbour(self.scene(), forwards)
    }

    pub fn go_to_stop(&mut self, stop: Option<usize>) {
        let last = self.last_tick();
        self.tour.go_to(stop, self.document.scene(), last, &mut self.transport);
        self.select_step(None);
        self.set_focus(self.view().focus);
    }

    /// The playhead stays as it is.
    pub fn leave_tour(&mut self) {
        let is_playing = self.transport.playing;
        self.tour.go_to(None, self.document.scene(), 0, &mut self.transport);
        self.transport.playing = is_playing;
    }

    // Starting over.

    /// Why "Start from here" cannot be used now.
    pub fn why_not_start_here(&self) -> Option<&'static str> {
        if !self.inspection.can_start_from {
            if self.scene().system().guest().is_some_and(|kind| !kind.is_code()) {
                return Some(
                    "A game's state cannot be saved, so its take starts where the game does.",
                );
            }
            if self.scene().system().guest().is_some() {
                return Some(
                    "This mechanic's state cannot be saved; `quarterstep verify` says why.",
                );
            }
            return Some(
                "This system does not save its state. Implement System::save to use this.",
            );
        }
        if self.tick() == 0 {
            return Some("The playhead is at the start already.");
        }
        None
    }
}
