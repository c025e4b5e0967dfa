//! Splines, and what the companion does on them.

use glam::{Vec3, vec3};
use quarterstep_mechanics::companion::{
    Activity, Course, DropCause, Event, EventKind, EventSpec, LookAt, Params, Player, Route, State,
    Volume,
};

use crate::rig::{DT, assert_near};

fn along_x(xs: &[f32]) -> Vec<Vec3> {
    xs.iter().map(|&x| Vec3::X * x).collect()
}

fn ball(center: Vec3) -> Volume {
    Volume { center, radius: 0.5 }
}

#[test]
fn uneven_and_duplicate_points_never_run_backwards() {
    for xs in [[0.0, 10.0, 10.2, 20.0], [0.0, 5.0, 5.0, 10.0]] {
        let route = Route::new(&[along_x(&xs)]);
        assert!((route.length() - f64::from(xs[3])).abs() < 1e-6);
        assert!((0..=4000).map(|step| route.at(f64::from(step) * 0.005).x).is_sorted());
        assert!(
            route
                .nodes()
                .iter()
                .zip(xs)
                .all(|(node, x)| (node.distance - f64::from(x)).abs() < 1e-5)
        );
    }
}

#[test]
fn a_path_of_no_length_returns_its_point() {
    let route = Route::new(&[vec![Vec3::ONE; 4], Vec::new(), vec![Vec3::ONE]]);
    assert_eq!([-1.0, 0.0, 1.0].map(|distance| route.at(distance)), [Vec3::ONE; 3]);
    assert_eq!((route.nodes().len(), Route::new(&[]).at(1.0)), (5, Vec3::ZERO));
}

#[test]
fn points_on_a_circle_give_that_circle() {
    let on_circle =
        |step: u8| crate::shapes::about(Vec3::Y, 20.0 * f32::from(step)) * Vec3::X * 5.0;
    let route = Route::new(&[(0..18).map(on_circle).collect()]);
    let inner = route.nodes()[1].distance..route.nodes()[16].distance;
    assert!(((inner.end - inner.start) / (5.0 * 300_f64.to_radians()) - 1.0).abs() < 1e-3);
    assert!((20..270).all(|step| (route.at(f64::from(step) * 0.1).length() - 5.0).abs() < 0.005));
}

struct Rig {
    course: Course,
    params: Params,
    state: State,
    events: Vec<Event>,
}

impl Rig {
    fn new(splines: &[Vec<Vec3>], goal: usize) -> Self {
        let course = Course::new(Route::new(splines));
        Self {
            state: State::new(&course, goal),
            course,
            params: Params::default(),
            events: Vec::new(),
        }
    }

    /// Nodes every 4 m along X, so one a second.
    fn straight(goal: usize) -> Self {
        Self::new(&[along_x(&[0.0, 4.0, 8.0, 12.0, 16.0, 20.0, 24.0, 28.0, 32.0])], goal)
    }

    fn step(&mut self, player: Player, dt: f32) -> State {
        self.state.step(&self.params, &self.course, player, dt, &mut self.events);
        self.state.clone()
    }

    fn run(&mut self, player: Vec3, ticks: usize) -> Vec<State> {
        (0..ticks).map(|_| self.step(Player::new(player, false), DT)).collect()
    }

    fn add_event(&mut self, x: f32, kind: EventKind, tweak: impl Fn(&mut EventSpec)) {
        let mut spec = EventSpec::default();
        (spec.kind, spec.duration) = (kind, Some(2.0));
        tweak(&mut spec);
        self.course.add_event(ball(Vec3::X * x), spec);
    }
}

const FAR: Vec3 = vec3(0.0, 0.0, 50.0);

#[test]
fn speed_is_constant_over_sixty_unevenly_spaced_points() {
    let point = |index: u8| {
        vec3(
            f32::from(index / 2) * 11.0 + f32::from(index % 2),
            f32::from(index % 2) * 0.45,
            f32::from(index % 3) * 0.2,
        )
    };
    let mut rig = Rig::new(&[(0..60).map(point).collect()], 59);
    for state in rig.run(FAR, 4500) {
        assert!((state.status.speed / 4.0 - 1.0).abs() < 0.01, "{state:?}");
    }
}

#[test]
fn no_distance_is_lost_and_no_node_skipped_at_any_tick_rate() {
    for rate in [10.0, 60.0, 240.0] {
        let mut rig =
            Rig::new(&[along_x(&[0.0, 1.0]), along_x(&[1.0, 1.05]), along_x(&[1.05, 2.05])], 5);
        rig.params.travel.speed = 12.0;
        for tick in 1..=60_u8 {
            let distance = rig.step(Player::new(FAR, false), 1.0 / rate).distance;
            assert!((distance - f64::from((12.0 * f32::from(tick) / rate).min(2.05))).abs() < 1e-5);
        }
        let reached = rig
            .events
            .iter()
            .filter_map(|event| if let Event::Reached(node) = event { Some(*node) } else { None });
        assert_eq!(reached.collect::<Vec<_>>(), [1, 2, 3, 4, 5]);
    }
}

#[test]
fn without_carrying_distance_each_join_is_a_hitch() {
    let mut rig = Rig::new(&[along_x(&[0.0, 1.01]), along_x(&[1.01, 9.0])], 3);
    rig.params.travel.carry_distance = false;
    assert!(rig.run(FAR, 30).iter().any(|state| state.status.speed < 1.0));
}

#[test]
fn a_long_step_does_not_jump_the_events_at_two_close_joins() {
    let mut rig =
        Rig::new(&[along_x(&[0.0, 1.0]), along_x(&[1.0, 1.05]), along_x(&[1.05, 2.05])], 5);
    rig.params.travel.speed = 12.0;
    for x in [1.0, 1.05] {
        let mut spec = EventSpec::default();
        spec.duration = Some(0.0);
        rig.course.add_event(Volume { center: Vec3::X * x, radius: 0.01 }, spec);
    }
    (0..20).for_each(|_| _ = rig.step(Player::new(FAR, false), 0.1));
    rig.events.retain(|event| matches!(event, Event::Started(_)));
    assert_eq!(
        (&rig.events[..], rig.state.reached),
        (&[Event::Started(0), Event::Started(1)][..], 6)
    );
}

#[test]
fn each_kind_of_event_plays_at_the_next_node_and_returns_to_it() {
    let targets = vec![vec3(4.0, 1.0, 1.0), vec3(5.0, 1.0, 2.0), vec3(3.0, 1.0, 2.0)];
    for (kind, activity) in [
        (EventKind::Wander, Activity::Wander),
        (EventKind::Perch, Activity::Perch),
        (EventKind::Hover, Activity::Hover),
    ] {
        let mut rig = Rig::straight(2);
        rig.add_event(2.0, kind, |spec| {
            (spec.targets, spec.start_time, spec.duration) = (targets.clone(), 0.5, Some(3.0))
        });
        let states = rig.run(FAR, 420);
        let playing: Vec<_> =
            states.iter().filter(|state| state.status.activity == activity).collect();
        assert_eq!((&states[30].queue[..], states[75].status.activity), (&[0][..], Activity::Wait));
        assert!(playing.len().abs_diff(180) <= 2, "each end rounds to a tick");
        assert!(playing.iter().all(|state| state.distance == 4.0 && state.status.facing.z > 0.99));
        let visits =
            |point: &Vec3| playing.iter().any(|state| state.position.distance(*point) < 0.03);
        match kind {
            EventKind::Wander => assert!(targets.iter().all(visits)),
            EventKind::Perch => {
                assert!(playing[60..].iter().all(|state| state.position == targets[0]))
            }
            _ => assert!(
                playing[60..]
                    .iter()
                    .all(|state| (0.59..0.63).contains(&state.position.distance(Vec3::X * 4.0)))
            ),
        }
        assert!(states.iter().all(|state| state.status.speed < 4.01));
        assert_near(rig.state.position, Vec3::X * 8.0, 1e-5);
    }
}

#[test]
fn an_event_until_cleared_holds_and_watches_its_target_until_a_trigger_clears_it() {
    let mut rig = Rig::straight(1);
    rig.add_event(2.0, EventKind::Perch, |spec| {
        (spec.duration, spec.look_at, spec.targets) =
            (None, LookAt::Target, vec![Vec3::X * 4.0, vec3(4.0, 9.0, 0.0)])
    });
    rig.course.add_trigger(ball(Vec3::Z), 2, false);
    rig.course.add_trigger(ball(Vec3::Y), 3, true);
    rig.run(FAR, 120);
    let held = rig.run(Vec3::Z, 600)[599].status;
    assert_eq!((held.activity, held.facing), (Activity::Perch, Vec3::Y));
    assert_near(rig.run(Vec3::Y, 150)[149].position, Vec3::X * 12.0, 1e-5);
    assert!(rig.events.contains(&Event::Dropped(0, DropCause::Cleared)));
}

#[test]
fn a_trigger_fires_once_and_the_goal_never_moves_backwards() {
    let mut rig = Rig::straight(0);
    rig.course.add_trigger(ball(Vec3::Y), 3, false);
    rig.course.add_trigger(ball(Vec3::Z), 1, false);
    for player in [Vec3::Y, FAR, Vec3::Y, Vec3::Z] {
        rig.run(player, 5);
    }
    rig.events.retain(|event| matches!(event, Event::Triggered(..) | Event::FellBehind(_)));
    assert_eq!(
        (&rig.events[..], rig.state.goal),
        (&[Event::Triggered(0, true), Event::Triggered(1, false)][..], 3)
    );
}

#[test]
fn while_behind_it_drops_events_and_speeds_up_by_its_lag_until_the_old_goal() {
    let mut rig = Rig::straight(4);
    rig.course.add_trigger(ball(Vec3::Y), 8, false);
    rig.add_event(6.0, EventKind::Hover, |_| ());
    rig.add_event(18.0, EventKind::Hover, |_| ());
    let states = rig.run(Vec3::Y, 300);
    for (x, speed) in [(2.0, 10.4), (6.0, 8.8), (10.0, 7.2), (14.0, 5.6), (17.0, 4.0)] {
        let state = states.iter().find(|state| state.position.x > x).unwrap();
        assert!(
            (state.status.speed - speed).abs() < 1e-3
                && (state.status.activity == Activity::CatchUp) == (x < 16.0)
        );
    }
    assert!(
        rig.events.contains(&Event::Dropped(0, DropCause::Behind))
            && rig.events.contains(&Event::Started(1))
    );
}

#[test]
fn a_checkpoint_keeps_the_last_goal_from_before_it_was_passed_and_resumes_it() {
    let (mut rig, spot, perch) = (Rig::straight(1), vec3(10.0, -2.0, 0.0), vec3(10.0, 0.0, 1.0));
    rig.course.add_checkpoint(ball(spot), perch);
    rig.course.add_trigger(ball(Vec3::Y), 4, false);
    rig.course.add_trigger(ball(Vec3::Z), 7, false);
    for (player, stored) in [(spot, 1), (Vec3::Y, 4), (Vec3::Z, 4)] {
        assert_eq!(rig.run(player, 300)[299].checkpoint.unwrap().goal, stored);
    }
    rig.step(Player::new(spot, true), DT);
    assert!(
        rig.run(spot, 120)
            .iter()
            .all(|state| (state.position, state.status.activity) == (perch, Activity::Checkpoint))
    );
    assert_near(rig.run(FAR, 300)[299].position, Vec3::X * 16.0, 1e-5);
    assert_near(rig.run(Vec3::Z, 300)[299].position, Vec3::X * 28.0, 1e-5);
}
