//! All that the companion does off its route.

use std::f32::consts::TAU;

use glam::Vec3;

use super::{
    Activity, Course, Event, EventKind, EventTrigger, LookAt, Params, Player, Playing, State,
};
use crate::Observer;

impl State {
    /// Returns what it is doing and what it is watching, or `None` if it is free to travel.
    pub(super) fn act(
        &mut self,
        params: &Params,
        course: &Course,
        player: Player,
        dt: f32,
        observer: &mut impl Observer<Event>,
    ) -> Option<(Activity, Option<Vec3>)> {
        if self.on_checkpoint {
            return Some((Activity::Checkpoint, Some(player.position)));
        }
        if self.playing.is_none() && self.at_node && !self.queue.is_empty() {
            let event = self.queue.remove(0);
            self.playing = Some(Playing { event, elapsed: 0.0, lap_distance: 0.0 });
            observer.observe(|| Event::Started(event));
        }

        let (node, from) = (course.route.at(self.distance), self.position);
        let playing = self
            .playing
            .take()
            .and_then(|playing| Some((playing, course.events.get(playing.event)?)));
        let (activity, aim, watching) = match playing {
            None if self.position == node => return None,
            None => (Activity::Return, node, None),
            Some((mut playing, trigger)) => {
                let (activity, aim) = self.perform(params, trigger, &mut playing, node, dt);
                let is_over = trigger
                    .spec
                    .duration
                    .is_some_and(|duration| playing.elapsed >= trigger.spec.start_time + duration);
                self.playing = (!is_over).then_some(playing);
                if is_over {
                    observer.observe(|| Event::Finished(playing.event));
                }
                let target =
                    trigger.spec.targets.last().filter(|_| trigger.spec.look_at == LookAt::Target);
                (activity, aim, Some(target.copied().unwrap_or(player.position)))
            }
        };
        let speed = (params.travel.speed * self.boost(params)).max(params.events.wander_speed);
        self.position = self.position.move_towards(aim, speed * dt);
        observer.observe(|| Event::Flew(from, self.position));
        Some((activity, watching))
    }

    /// Advances an event, and returns where it wants the companion.
    fn perform(
        &self,
        params: &Params,
        trigger: &EventTrigger,
        playing: &mut Playing,
        node: Vec3,
        dt: f32,
    ) -> (Activity, Vec3) {
        playing.elapsed += dt;
        let (spec, time) = (&trigger.spec, playing.elapsed - trigger.spec.start_time);
        match spec.kind {
            _ if time <= 0.0 => (Activity::Wait, self.position),
            EventKind::Perch => (Activity::Perch, spec.targets.first().copied().unwrap_or(node)),
            EventKind::Wander if spec.targets.is_empty() => (Activity::Wander, node),
            EventKind::Wander => {
                // The lap waits until the companion is on it.
                if self.position.distance(trigger.lap.at(playing.lap_distance.into())) < 1e-3 {
                    let length = (trigger.lap.length() as f32).max(1e-6);
                    playing.lap_distance =
                        (playing.lap_distance + params.events.wander_speed * dt) % length;
                }
                (Activity::Wander, trigger.lap.at(playing.lap_distance.into()))
            }
            EventKind::Hover => {
                let (sin, cos) = libm::sincosf(TAU * (time / params.events.hover_period).fract());
                (
                    Activity::Hover,
                    node + Vec3::new(sin, 0.5 * sin * cos, cos)
                        * params.events.hover_radius
                        * time.min(1.0),
                )
            }
        }
    }
}
