//! Keeps the part of a take that an edit cannot have changed, so that only the rest is made again.

use std::sync::Arc;

use quarterstep_guests::Kind;

use super::Take;
use super::conditions::Conditions;

/// The keys of a scene on which no tick depends, and those that are compared tick by tick.
const NOT_OF_THE_START: [&str; 11] = [
    "title", "about", "view", "expect", "bookmark", "callout", "variant", "tune", "duration",
    "input", "change",
];

impl Take {
    /// Gives a take that has only just begun all that it shares with an `older` one.
    pub(super) fn resume_from(&mut self, older: &Self) {
        let Some(shared) = last_shared_tick(&older.conditions, &self.conditions) else { return };
        let mut tick = shared.min(older.run.last_sound_tick()).min(self.scene().ticks());

        // A finding may be dated back or lengthened later on, so the cut must not go through one.
        loop {
            tick = older.run.keyframes.before(tick).0;
            if tick <= self.ticks() {
                return;
            }
            let across =
                older.findings().iter().find(|it| (it.tick..=it.last_tick).contains(&tick));
            let Some(across) = across else { break };
            tick = across.tick.saturating_sub(1);
        }

        let mut run = older.run.clone();
        run.keyframes.truncate(tick);
        if older.scene().params_by_tick() != self.scene().params_by_tick() {
            let (_, start) = self.run.keyframes.before(0);
            if self.scene().system().guard(|| run.keyframes.take_params_of(start)) != Ok(true) {
                return;
            }
        }
        if let Ok(head) = self.conditions.fork(run.keyframes.before(tick).1) {
            run.rewind(tick, head);
            self.run = run;
        }
    }
}

/// The last tick up to which the two are sure to give one take.
fn last_shared_tick(old: &Conditions, new: &Conditions) -> Option<usize> {
    // A game's state is a running process, and a recording is not simulated.
    let has_states = new.scene.system().guest().is_none_or(Kind::is_code);
    let is_same_code = std::ptr::eq(old.scene.system(), new.scene.system())
        && old.scene.code.is_same(&new.scene.code);
    let is_same_place = Arc::ptr_eq(&old.level, &new.level) && old.scene.folder == new.scene.folder;
    if !has_states || !is_same_code || !is_same_place {
        return None;
    }
    let mut keys = old.scene.values.as_object()?.keys().chain(new.scene.values.as_object()?.keys());
    if keys.any(|key| {
        !NOT_OF_THE_START.contains(&key.as_str()) && old.scene.values[key] != new.scene.values[key]
    }) {
        return None;
    }

    // Input at a tick drives the step after it. Parameters hold for that tick's own record too.
    let input = first_difference(old.input.frames(), new.input.frames());
    let params = first_difference(&old.scene.params_by_tick(), &new.scene.params_by_tick());
    input.min(params).checked_sub(1)
}

/// The first tick on which two lists, of values and the ticks that they hold from, may differ.
fn first_difference<T: PartialEq>(a: &[(usize, T)], b: &[(usize, T)]) -> usize {
    let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let next = |list: &[(usize, T)]| list.get(shared).map_or(usize::MAX, |(tick, _)| *tick);
    next(a).min(next(b))
}
