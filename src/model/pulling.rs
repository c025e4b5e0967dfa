//! A point of the trail that is being dragged. Another thread solves, and each answer is an edit.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

use quarterstep_sim::lab::{Goal, Pull, Pulled, Spot};
use quarterstep_sim::{Document, Edit, Result, Scene};

use super::task::{Wake, contain};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PullAction {
    Grab(Spot),
    MoveTo(Goal),
    Release,
}

pub struct Pulling {
    /// The scene as it was when the point was grabbed.
    pub base: Arc<Scene>,
    pub latest: Option<Pulled>,
    /// Dropping it lets the thread settle on the last goal, and end.
    goals: Option<Sender<Goal>>,
    answers: Receiver<Result<Pulled>>,
    /// The scene that the last answer made. If the document has another, the user has gone on.
    applied: Arc<Scene>,
}

impl Pulling {
    pub fn grab(document: &mut Document, spot: Spot, wake: &Wake) -> Self {
        let (goals, inbox) = channel();
        let (outbox, answers) = channel();
        let base = document.scene().clone();
        let scene = base.clone();
        let wake = wake.clone();
        std::thread::spawn(move || {
            let publish = |answer| {
                let is_wanted = outbox.send(answer).is_ok();
                wake();
                is_wanted
            };
            if let Err(error) = contain(|| solve(&scene, spot, &inbox, &publish)) {
                publish(Err(error));
            }
            drop(outbox);
            wake();
        });
        document.end_gesture();
        Self { applied: base.clone(), base, latest: None, goals: Some(goals), answers }
    }

    pub fn move_to(&self, goal: Goal) {
        if let Some(goals) = &self.goals {
            _ = goals.send(goal);
        }
    }

    pub fn release(&mut self) {
        self.goals = None;
    }

    /// Applies the newest answer, in the one undo step. Returns whether more may come.
    pub fn poll(&mut self, document: &mut Document) -> Result<bool> {
        if !Arc::ptr_eq(&self.applied, document.scene()) {
            return Ok(false);
        }
        let mut newest = None;
        let goes_on = loop {
            match self.answers.try_recv() {
                Ok(answer) => newest = Some(answer?),
                Err(error) => break error == TryRecvError::Empty,
            }
        };
        if let Some(pulled) = newest {
            // A value that the last answer changed, and this one does not, goes back.
            let mut edits = Vec::new();
            for (key, _) in self.latest.iter().flat_map(|latest| &latest.values) {
                if pulled.values.iter().all(|(own, _)| own != key) {
                    edits.push(self.restoration(key));
                }
            }
            document.apply_in_gesture(Edit::all(edits.into_iter().chain([pulled.edit()])))?;
            self.applied = document.scene().clone();
            self.latest = Some(pulled);
        }
        if !goes_on {
            document.end_gesture();
        }
        Ok(goes_on)
    }

    fn restoration(&self, key: &str) -> Edit {
        let is_parameter = self.base.field(&format!("params.{key}")).is_ok();
        if is_parameter && self.base.written(key).is_null() {
            return Edit::remove(key);
        }
        Edit::set(key, self.base.value(key).clone())
    }
}

/// `publish` returns false once nobody is waiting.
fn solve(
    scene: &Arc<Scene>,
    spot: Spot,
    goals: &Receiver<Goal>,
    publish: &dyn Fn(Result<Pulled>) -> bool,
) -> Result<()> {
    let mut pull = Pull::grab(scene, spot)?;
    while let Ok(mut goal) = goals.recv() {
        loop {
            goal = goals.try_iter().last().unwrap_or(goal);
            let pulled = pull.round(goal);
            let is_settled = pulled.is_settled;
            if !publish(Ok(pulled)) {
                return Ok(());
            }
            if is_settled {
                break;
            }
        }
    }
    Ok(())
}
