//! The flight system, through its scenes.

use quarterstep_sim::{Document, Edit, Take};

use crate::{sample, simulate, values, vector_at};

#[derive(Debug, Default)]
struct Totals {
    contacts: f64,
    ticks: f64,
    nudge: f64,
}

/// The defaults were tuned on seeds 1 to 20.
fn fly_the_tunnel(assisted: bool) -> Totals {
    let (mut document, mut totals) = (sample("assist_forked_tunnel"), Totals::default());
    for seed in 1001..=1050 {
        document
            .apply(Edit::all([Edit::set("seed", seed), Edit::set("assist.enabled", assisted)]))
            .unwrap();
        let take = simulate(&document);
        let finish = values(&take, "pilot.progress").iter().position(|&done| done == 1.0).unwrap();
        totals.contacts += values(&take, "contacts")[finish];
        totals.ticks += finish as f64;
        totals.nudge += values(&take, "assist.share")[..finish].iter().sum::<f64>();
    }
    totals
}

#[test]
fn the_assist_removes_most_contacts_of_fifty_new_pilots_without_taking_over() {
    let alone = std::thread::spawn(|| fly_the_tunnel(false));
    let (helped, alone) = (fly_the_tunnel(true), alone.join().unwrap());
    let (nudge, time) = (helped.nudge / helped.ticks, helped.ticks / alone.ticks);
    println!(
        "contacts {} -> {}, mean nudge {nudge:.3}, time {time:.3}",
        alone.contacts, helped.contacts
    );
    // The README's two figures, as it rounds them.
    let removed = 1.0 - helped.contacts / alone.contacts;
    assert!(alone.contacts >= 100.0, "{}", alone.contacts);
    assert_eq!((100.0 * removed).round(), 93.0);
    assert_eq!((100.0 * nudge).round(), 7.0);
    assert!(time <= 1.0, "{time}");
}

fn flight(body: &str) -> Take {
    simulate(
        &Document::from_text("a.toml", &format!("format = 1\nsystem = 'flight'\n{body}")).unwrap(),
    )
}

#[test]
fn no_strength_flies_as_no_assist_does() {
    let path = |edit: Edit| {
        let mut document = sample("assist_deliberate_crash");
        document.apply(edit).unwrap();
        values(&simulate(&document), "ship.position.x")
    };
    let off = path(Edit::set("assist.enabled", false));
    assert!(path(Edit::set("assist.strength", 0)) == off && path(Edit::set("seed", 2)) != off);
}

#[test]
fn steering_is_right_and_up_and_the_throttle_is_a_plain_number() {
    let take = flight(
        "duration = 2\n[[input]]\nat = 0\nthrottle = 0.5\n[[input]]\nat = 1\nsteer = [0.5, 0.3]",
    );
    assert!(vector_at(&take, "ship.velocity", 60).abs_diff_eq(glam::dvec3(0.0, 0.0, -10.0), 1e-4));
    let velocity = vector_at(&take, "ship.velocity", 120);
    assert!(velocity.x > 2.0 && velocity.y > 1.0, "{velocity}");
}

#[test]
fn any_input_takes_the_ship_from_the_pilot_for_good() {
    let take = flight(
        "duration = 3\nsetup.waypoints = [[300, 0, -300]]\n\
         [[input]]\nat = 1\nthrottle = 1\n[[input]]\nat = 1.5\nthrottle = 0",
    );
    let steer = values(&take, "steer.x");
    assert!(steer[50] > 0.1 && steer[61..].iter().all(|&steer| steer == 0.0));
}

#[test]
fn the_accelerations_are_those_of_the_path_and_carry_their_limits() {
    let take = simulate(&sample("forcefield_shots"));
    let (felt, comfort) = (values(&take, "ship.acceleration"), values(&take, "comfort"));
    for tick in 1..=take.ticks() {
        let change =
            vector_at(&take, "ship.velocity", tick) - vector_at(&take, "ship.velocity", tick - 1);
        assert!((change.length() * 60.0 - felt[tick]).abs() < 1e-3);
        assert!(felt[tick] <= 40.0 || comfort[tick] == 1.0);
    }
    assert!(felt.iter().any(|&felt| felt > 40.0) && comfort.contains(&0.0));
    assert_eq!(
        take.channel("ship.acceleration").unwrap().limit.as_deref(),
        Some("comfort.linear_limit")
    );
}

#[test]
fn the_samples_do_what_their_suggestions_say() {
    let after = |name: &str, edits: &[(&str, serde_json::Value)]| {
        let mut document = sample(name);
        document
            .apply(Edit::all(edits.iter().map(|(key, value)| Edit::set(key, value.clone()))))
            .unwrap();
        simulate(&document)
    };
    let most = |take: &Take, column| values(take, column).into_iter().fold(f64::MIN, f64::max);
    let force = ("forcefield.prototype", "force".into());
    let through = after("forcefield_prototypes", std::slice::from_ref(&force));
    assert!(
        through.findings()[0].kind == "hull_contact"
            && vector_at(&through, "ship.position", 72).z < -13.0
    );
    let fired = after("forcefield_prototypes", &[force, ("forcefield.stiffness", 2000.into())]);
    assert!(fired.findings().is_empty() && most(&fired, "ship.velocity.z") > 19.0);

    let bare = after("forcefield_rough_wall", &[("forcefield.shell_offset", false.into())]);
    assert!(most(&bare, "forcefield.clipping") > 0.05);
    let taken = after(
        "assist_deliberate_crash",
        &[("assist.max_nudge", 1.into()), ("assist.strength", 2.into())],
    );
    assert_eq!(most(&taken, "contacts"), 0.0);
    let [helped, alone] =
        [0.9, 0.0].map(|it| after("assist_forked_tunnel", &[("assist.strength", it.into())]));
    assert!(most(&helped, "contacts") == 0.0 && most(&alone, "contacts") >= 3.0);
}
