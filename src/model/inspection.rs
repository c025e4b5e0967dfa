//! The tick on screen: its explanation, the actor in focus and the selected step.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use quarterstep_sim::explain::Explanation;
use quarterstep_sim::{Finding, Take};

use super::explainer::{Explainer, Moment, Place, Poses, Question};
use super::ghosts::Ghosts;
use super::steps::{Changes, StepPath, StepView};
use super::task::Wake;
use super::transport::Transport;

/// A move that needs the steps of the playhead's tick, and so waits for them.
pub enum Move {
    /// To the next step or the one before, and past the ends into the next tick.
    Step { forwards: bool },
    /// To the first step of a tick that was stepped into, or to its last.
    Enter { forwards: bool },
    /// To a finding's actor, and its guilty step.
    Blame(Finding),
}

pub struct Inspection {
    pub shown: Moment,
    pub poses: Poses,
    /// False once the system is known not to save its state.
    pub can_start_from: bool,
    /// The actor to explain.
    pub focus: usize,
    /// An index into the steps that are shown.
    pub step: Option<usize>,
    /// The step that is selected on every tick that has it.
    pub pinned: Option<StepPath>,
    pub view: StepView,
    /// Those of the steps that are shown, while they are asked for.
    pub changes: Option<Changes>,
    /// In the order that they were asked for, so that no key press is lost.
    pub moves: VecDeque<Move>,
    pub explainer: Explainer,
}

impl Inspection {
    /// It shows no shapes until the first answer.
    pub fn new(take: Arc<Take>, tick: usize, wake: Wake) -> Self {
        Self {
            focus: take.scene().view().focus,
            shown: Moment {
                tick: tick.min(take.ticks()),
                take,
                explanation: Explanation::default(),
                solids: Default::default(),
            },
            poses: Poses::default(),
            can_start_from: true,
            step: None,
            pinned: None,
            view: StepView::Tree,
            changes: None,
            moves: VecDeque::new(),
            explainer: Explainer::new(wake),
        }
    }

    /// Asks about the playhead's tick, takes any answer, and makes the moves that waited for it.
    pub fn follow(&mut self, take: &Arc<Take>, transport: &mut Transport, ghosts: &mut Ghosts) {
        loop {
            let tick = transport.tick.min(take.ticks());
            let beside = ghosts.places_beside(take, tick);
            let against = self.against(take, tick, &beside);
            self.explainer.ask(Question {
                place: Place { take: take.clone(), tick },
                focus: self.focus,
                against,
                ghosts: beside,
                with_poses: !transport.playing,
            });
            self.receive(Duration::ZERO, ghosts);
            if !self.explainer.has_the_steps() {
                return;
            }
            let Some(next) = self.moves.pop_front() else { return };
            self.make(next, take, transport);
        }
    }

    fn against(&mut self, take: &Arc<Take>, tick: usize, ghosts: &[(u64, Place)]) -> Option<Place> {
        let StepView::Changes(ghost) = self.view else { return None };
        if let Some((_, place)) = ghosts.iter().find(|(id, _)| Some(*id) == ghost) {
            return Some(place.clone());
        }
        self.view = StepView::Changes(None);
        Some(Place { take: take.clone(), tick: tick.checked_sub(1)? })
    }

    /// A pin moves to the new step.
    pub fn select(&mut self, step: Option<usize>) {
        self.step = step;
        if self.pinned.is_some() {
            self.pinned = step.map(|step| StepPath::of(&self.shown.explanation, step));
        }
    }

    pub fn receive(&mut self, patience: Duration, ghosts: &mut Ghosts) {
        let Some(answer) = self.explainer.receive(patience) else { return };
        // The selection follows a step from tick to tick until one lacks it. A pin outlasts that.
        let selected = || Some(StepPath::of(&self.shown.explanation, self.step?));
        let path = self.pinned.clone().or_else(selected);
        self.step = path.and_then(|path| path.find(&answer.moment.explanation));
        self.changes = answer.changes;
        self.shown = answer.moment;
        self.poses = answer.poses;
        self.can_start_from = answer.can_start_from;
        ghosts.show_figures(answer.figures);
    }

    fn make(&mut self, next: Move, take: &Take, transport: &mut Transport) {
        let explanation = &self.shown.explanation;
        let count = explanation.steps.len();
        match next {
            Move::Step { forwards } => {
                let neighbour = if forwards {
                    Some(self.step.map_or(0, |step| step + 1))
                } else {
                    self.step.unwrap_or(count).checked_sub(1)
                };
                if neighbour.is_some_and(|step| step < count) {
                    return self.select(neighbour);
                }
                let tick = self.shown.tick;
                transport.tick =
                    if forwards { take.ticks().min(tick + 1) } else { tick.saturating_sub(1) };
                if transport.tick != tick {
                    self.moves.push_front(Move::Enter { forwards });
                }
            }
            Move::Enter { .. } if count == 0 => self.step = None,
            Move::Enter { forwards } => self.select(Some(if forwards { 0 } else { count - 1 })),
            Move::Blame(finding) => match finding.actor(explanation) {
                // The guilty step is among that actor's, which have to be asked for.
                Some(actor) if actor != self.focus => {
                    self.focus = actor;
                    self.moves.push_front(Move::Blame(finding));
                }
                _ => self.select(finding.guilty_step(take.scene().system(), explanation)),
            },
        }
    }
}
