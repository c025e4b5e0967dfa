//! Replays a tick on another thread. A user's system may be slow or sit at a breakpoint, so the
//! window asks, and goes on showing the last answer until the next arrives.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use quarterstep_sim::explain::{Explanation, Tone};
use quarterstep_sim::{Scene, Take};

use super::steps::Changes;
use super::task::{Wake, contain};

const MOST_POSES: usize = 16;

/// The actor at each of the times in its scene's `view.poses`.
pub type Poses = Arc<[Moment]>;

/// One tick of one take.
#[derive(Clone)]
pub struct Place {
    pub take: Arc<Take>,
    pub tick: usize,
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.take, &other.take) && self.tick == other.tick
    }
}

/// An explanation, with the take and the tick that it is of. What is drawn from one agrees with
/// itself, however far the playhead has gone on.
pub struct Moment {
    pub take: Arc<Take>,
    pub tick: usize,
    pub explanation: Explanation,
    /// Its solid shapes as triangles, once it has been drawn as a ghost.
    pub solids: OnceLock<Arc<Solids>>,
}

/// Three vertices to a triangle.
pub struct Solids {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
}

#[derive(Clone, PartialEq)]
pub struct Question {
    pub place: Place,
    /// The actor to explain.
    pub focus: usize,
    /// What to set its steps against.
    pub against: Option<Place>,
    /// The ghosts to draw, each with its id.
    pub ghosts: Vec<(u64, Place)>,
    /// Whether the scene's other poses are wanted.
    pub with_poses: bool,
}

pub struct Answer {
    pub moment: Moment,
    pub changes: Option<Changes>,
    pub figures: Vec<(u64, Moment)>,
    pub poses: Poses,
    /// Whether the system saves its state. Finding out runs its code too.
    pub can_start_from: bool,
}

pub struct Explainer {
    questions: Sender<Question>,
    answers: Receiver<(Question, Answer)>,
    asked: Option<Question>,
    answered: Option<Question>,
    /// When the wait for the next answer began.
    since: Instant,
}

impl Explainer {
    pub fn new(wake: Wake) -> Self {
        let (questions, inbox) = channel();
        let (outbox, answers) = channel();
        std::thread::spawn(move || work(&inbox, &outbox, &wake));
        Self { questions, answers, asked: None, answered: None, since: Instant::now() }
    }

    /// It replaces any question that the thread has not begun on.
    pub fn ask(&mut self, question: Question) {
        if self.asked.as_ref() == Some(&question) {
            return;
        }
        if !self.is_busy() {
            self.since = Instant::now();
        }
        self.asked = Some(question.clone());
        if self.is_busy() {
            // The thread ends only when this is dropped.
            _ = self.questions.send(question);
        }
    }

    /// Whether the newest question has no answer yet.
    pub fn is_busy(&self) -> bool {
        self.asked != self.answered
    }

    /// How long it has been busy with no answer at all.
    pub fn waited(&self) -> Option<Duration> {
        if self.is_busy() { Some(self.since.elapsed()) } else { None }
    }

    /// Whether the last answer has the steps that the newest question asks for. A longer part of the
    /// same take, or another ghost, does not change them.
    pub fn has_the_steps(&self) -> bool {
        let (Some(asked), Some(answered)) = (&self.asked, &self.answered) else { return false };
        asked.place.tick == answered.place.tick
            && asked.focus == answered.focus
            && Arc::ptr_eq(asked.place.take.scene(), answered.place.take.scene())
    }

    /// The newest answer since the last call. It may be to an older question: during playback a slow
    /// system never catches up, and would otherwise show nothing.
    pub fn receive(&mut self, patience: Duration) -> Option<Answer> {
        if !self.is_busy() {
            // The playhead has come back to what is on screen, so any answer is out of date.
            self.answers.try_iter().for_each(drop);
            return None;
        }
        let first = self.answers.recv_timeout(patience).ok()?;
        let (question, answer) = self.answers.try_iter().last().unwrap_or(first);
        self.answered = Some(question);
        self.since = Instant::now();
        Some(answer)
    }
}

fn work(inbox: &Receiver<Question>, outbox: &Sender<(Question, Answer)>, wake: &Wake) {
    // Saving a state can be slow, so it is tried once for each scene.
    let mut tried: Option<Arc<Scene>> = None;
    let mut can_start_from = false;
    let mut known_poses = Poses::default();
    while let Ok(first) = inbox.recv() {
        let question = inbox.try_iter().last().unwrap_or(first);
        let take = &question.place.take;
        if !tried.as_ref().is_some_and(|scene| Arc::ptr_eq(scene, take.scene())) {
            can_start_from = contain(|| Ok(take.can_start_from())).unwrap_or(false);
            tried = Some(take.scene().clone());
        }
        let explain = |place| replay(place, |take, tick| take.explain_actor(tick, question.focus));
        let moment = explain(&question.place);
        let before = question.against.as_ref().map(|place| explain(place).explanation);
        let changes = before.map(|before| Changes::between(before, &moment.explanation));
        let figures =
            question.ghosts.iter().map(|(id, place)| (*id, replay(place, Take::figure))).collect();
        let wants_poses = question.with_poses && take.is_finished();
        if wants_poses && known_poses.first().is_none_or(|it| !Arc::ptr_eq(&it.take, take)) {
            known_poses = poses_of(take);
        }
        let poses = if wants_poses { known_poses.clone() } else { Poses::default() };
        if outbox
            .send((question, Answer { moment, changes, figures, poses, can_start_from }))
            .is_err()
        {
            return;
        }
        wake();
    }
}

fn poses_of(take: &Arc<Take>) -> Poses {
    let scene = take.scene();
    let ticks = scene.view().poses.iter().map(|&time| scene.tick_at(time));
    let ticks = ticks.filter(|&tick| tick <= take.ticks()).take(MOST_POSES);
    ticks.map(|tick| replay(&Place { take: take.clone(), tick }, Take::figure)).collect()
}

/// A take reports its system's crashes itself. One of ours must not end the thread either.
fn replay(place: &Place, explain: impl FnOnce(&Take, usize) -> Explanation) -> Moment {
    let explanation = contain(|| Ok(explain(&place.take, place.tick))).unwrap_or_else(|error| {
        let mut explanation = Explanation::default();
        explanation.step("Crash").summary(Tone::Red, error.to_string());
        explanation
    });
    Moment { take: place.take.clone(), tick: place.tick, explanation, solids: OnceLock::new() }
}
