//! What the player's progress tells the companion: new goals, checkpoints and respawns.

use super::{Course, DropCause, Event, Player, Saved, State};
use crate::Observer;

impl State {
    pub(super) fn take_orders(
        &mut self,
        course: &Course,
        player: Player,
        observer: &mut impl Observer<Event>,
    ) {
        if player.respawned {
            self.respawn(course, observer);
        }
        for (index, trigger) in course.triggers.iter().enumerate() {
            if self.fired.contains(&index) || !trigger.volume.contains(player.position) {
                continue;
            }
            self.fired.push(index);
            let is_ahead = trigger.goal > self.goal;
            observer.observe(|| Event::Triggered(index, is_ahead));
            if is_ahead && self.reached <= self.goal {
                self.behind_until = Some(self.goal);
                observer.observe(|| Event::FellBehind(self.goal));
            }
            self.goal = self.goal.max(trigger.goal);
            if trigger.clears_events {
                self.drop_events(DropCause::Cleared, observer);
            }
        }

        let entered = course
            .checkpoints
            .iter()
            .position(|checkpoint| checkpoint.volume.contains(player.position));
        let current = self.checkpoint.map(|saved| saved.checkpoint);
        self.on_checkpoint &= entered == current;
        if let Some(checkpoint) = entered.filter(|_| entered != current) {
            self.save(checkpoint, observer);
        }
    }

    /// The checkpoint keeps up with the goal until the companion has passed it.
    pub(super) fn update_checkpoint(
        &mut self,
        course: &Course,
        observer: &mut impl Observer<Event>,
    ) {
        let Some(saved) = self.checkpoint.filter(|saved| saved.goal != self.goal) else { return };
        if course
            .checkpoints
            .get(saved.checkpoint)
            .is_some_and(|checkpoint| self.distance <= checkpoint.passed_at)
        {
            self.save(saved.checkpoint, observer);
        }
    }

    fn save(&mut self, checkpoint: usize, observer: &mut impl Observer<Event>) {
        let saved = Saved { checkpoint, goal: self.goal };
        self.checkpoint = Some(saved);
        observer.observe(|| Event::Saved(saved));
    }

    fn respawn(&mut self, course: &Course, observer: &mut impl Observer<Event>) {
        let Some((saved, checkpoint)) =
            self.checkpoint.and_then(|s| Some((s, course.checkpoints.get(s.checkpoint)?)))
        else {
            return;
        };
        self.drop_events(DropCause::Respawned, observer);
        let nodes = course.route.nodes();
        self.distance = nodes
            .get(saved.goal)
            .map_or(checkpoint.passed_at, |goal| goal.distance.min(checkpoint.passed_at));
        self.reached = nodes.partition_point(|node| node.distance <= self.distance);
        (self.position, self.goal, self.behind_until, self.on_checkpoint) =
            (checkpoint.perch, saved.goal, None, true);
        // The player will pass the later triggers again, and they must work again.
        self.fired.retain(|&index| {
            course.triggers.get(index).is_some_and(|trigger| trigger.goal <= saved.goal)
        });
        observer.observe(|| Event::Respawned(saved));
    }

    fn drop_events(&mut self, cause: DropCause, observer: &mut impl Observer<Event>) {
        for event in
            self.playing.take().map(|playing| playing.event).into_iter().chain(self.queue.drain(..))
        {
            observer.observe(|| Event::Dropped(event, cause));
        }
    }
}
