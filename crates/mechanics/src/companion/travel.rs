use super::{Course, DropCause, Event, Params, State};
use crate::Observer;

impl State {
    /// Spends the tick's time leg by leg, so that no distance is lost at a node or a join, and no
    /// node or trigger is skipped however long the step.
    pub(super) fn travel(
        &mut self,
        params: &Params,
        course: &Course,
        dt: f32,
        observer: &mut impl Observer<Event>,
    ) {
        let (nodes, mut time) = (course.route.nodes(), f64::from(dt));
        while let Some(next) = nodes.get(self.reached).filter(|_| self.reached <= self.goal) {
            let (from, boost) = (self.distance, self.boost(params));
            let speed = f64::from(params.travel.speed * boost);
            (self.distance, self.at_node) = (next.distance.min(from + speed * time), false);
            time = (time - (self.distance - from) / speed).max(0.0);
            observer.observe(|| Event::Travelled(from, self.distance, boost));
            self.cross_triggers(course, from, observer);
            if self.distance < next.distance {
                break;
            }

            observer.observe(|| Event::Reached(self.reached));
            if self.behind_until.take_if(|until| *until <= self.reached).is_some() {
                observer.observe(|| Event::CaughtUp);
            }
            (self.reached, self.at_node) = (self.reached + 1, true);
            let is_join = nodes.get(self.reached).is_some_and(|after| after.spline != next.spline);
            if !self.queue.is_empty() || is_join && !params.travel.carry_distance {
                break;
            }
        }
        self.position = course.route.at(self.distance);
    }

    fn cross_triggers(&mut self, course: &Course, from: f64, observer: &mut impl Observer<Event>) {
        // Each leg owns its end and not its start, but for the very first.
        let is_crossed =
            |at: &f64| *at <= self.distance && (*at > from || from == 0.0 && self.distance > 0.0);
        let entries = course.events.iter().enumerate();
        let mut crossed: Vec<_> = entries
            .filter_map(|(event, e)| Some((e.entered_at.filter(is_crossed)?, event)))
            .collect();
        crossed.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, event) in crossed {
            if self.behind_until.is_some() {
                observer.observe(|| Event::Dropped(event, DropCause::Behind));
            } else {
                self.queue.push(event);
                observer.observe(|| Event::Queued(event));
            }
        }
    }
}
