//! The drone system, through its scenes and in real levels.

use glam::DVec3;
use quarterstep_sim::{Document, Take, import};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::json;

use crate::oracle::{self, Corners};
use crate::{sample, simulate, values, vector_at};

fn drones(body: &str) -> quarterstep_sim::Result<Take> {
    let text = format!("format = 1\nsystem = 'drones'\n{body}");
    Take::simulate(Document::from_text("a.toml", &text)?.scene())
}

#[test]
fn a_tree_that_makes_no_sense_says_why_and_where() {
    let root = "[[setup.node]]\nname = 'root'\nkind = 'selector'\n[[setup.node]]\n";
    for (rest, cause) in [
        ("parent = 'rooot'", "`root`"),
        ("kind = 'chase'", "needs a `parent`"),
        ("parent = 'root'\nname = 'root'", "used twice"),
        ("parent = 'root'\nkind = 'move_to'", "needs a `point`"),
        ("parent = 'root'\nname = 'a'\n[[setup.node]]\nparent = 'a'", "only a selector"),
        ("name = 'a'\nparent = 'a'", "earlier node"),
    ] {
        let error = drones(&format!("{root}{rest}")).err().unwrap().to_string();
        assert!(error.contains(cause) && error.contains("a.toml:"), "{error}");
    }
}

#[test]
fn the_chase_goes_through_every_branch_of_its_tree() {
    let take = simulate(&sample("drones_chase"));
    let story = |drone: usize| {
        let action = take.channel(&format!("drone{drone}.action")).unwrap();
        let mut story: Vec<_> =
            (1..=take.ticks()).filter_map(|tick| action.state_at(tick)).collect();
        story.dedup();
        story
    };
    let whole = ["patrol", "chase", "shoot", "move_to"];
    assert!((0..3).any(|drone| story(drone).starts_with(&whole)), "{:?}", [0, 1, 2].map(story));
}

#[test]
fn each_drone_can_be_explained_and_a_direction_names_its_danger() {
    let take = simulate(&sample("drones_swarm"));
    for focus in [0, 57, 5000] {
        let explanation = take.explain_actor(170, focus);
        let name = &explanation.actors[explanation.focus].name;
        assert_eq!((explanation.actors.len(), name), (100, &format!("drone{}", focus.min(99))));
        let center = vector_at(&take, &format!("{name}.position"), 170);
        assert!(center.abs_diff_eq(explanation.subject.center.into(), 1e-6));

        let map = explanation.diagrams.iter().find_map(|it| it.map.as_ref()).unwrap();
        let slots = &explanation.steps[map.first_step.unwrap()..][..42];
        assert_eq!(slots.iter().filter(|it| it.summary.starts_with("won")).count(), 1);
        let culprits = slots.iter().filter_map(|it| it.summary.split_once(" from drone"));
        let apart =
            |(_, other)| vector_at(&take, &format!("drone{other}.position"), 170).distance(center);
        let distances: Vec<_> = culprits.map(apart).collect();
        assert!(!distances.is_empty() && distances.iter().all(|far| (0.6..8.2).contains(far)));
    }
}

/// A random walk from the level's own start: clear of it, and never more than 3 m over its floor.
fn wander(triangles: &[Corners], start: DVec3, legs: usize, rng: &mut Pcg64) -> Vec<DVec3> {
    let mut points = vec![start];
    while points.len() <= legs {
        let here = points[points.len() - 1];
        let reach = glam::dvec3(7.0, 2.0, 7.0);
        let next = here + reach * DVec3::from([(); 3].map(|()| rng.random_range(-1.0..1.0)));
        let leads_on = next.distance(start) > here.distance(start) || rng.random_bool(0.1);
        if leads_on
            && next.distance(here) > 3.0
            && oracle::crosses(triangles, next, next - DVec3::Y * 3.0)
            && oracle::distance(triangles, here, next, 0.7) >= 0.7
        {
            points.push(next);
        }
    }
    points
}

#[test]
#[ignore = "needs the corpus of real levels"]
fn drones_patrol_real_levels_for_a_minute_and_touch_nothing() {
    let runs = std::env::var("QUARTERSTEP_RUNS").map_or(4, |count| count.parse().unwrap());
    for (name, feet) in
        [("dungeon.obj", [-1.137, 10.008, -20.932]), ("zdm2.glb", [0.254, -2.006, 13.776])]
    {
        let path = crate::corpus::corpus().join("levels").join(name);
        let mut triangles = import::load(&path).unwrap().triangles;
        triangles.retain(|[a, b, c]| (b - a).cross(c - a).length() > 1e-9);
        let start = DVec3::from(feet) + DVec3::Y;
        let (mut tightest, mut fewest, mut blind) = (f64::MAX, f64::MAX, 0);
        let mut dead_ends = 0;
        for seed in 1..=runs {
            let (mut rng, mut entries) = (Pcg64::seed_from_u64(seed), String::new());
            let mut starts = Vec::<DVec3>::new();
            while starts.len() < 6 {
                let walk = wander(&triangles, start, 7, &mut rng);
                if starts.iter().any(|other| other.distance(walk[1]) < 1.0) {
                    continue;
                }
                // Only every third point is given, so walls stand between many of them.
                let route = [walk[4], walk[7], walk[1]];
                blind += (0..3)
                    .filter(|&leg| oracle::crosses(&triangles, route[leg], route[(leg + 1) % 3]))
                    .count();
                starts.push(walk[1]);
                entries += &format!(
                    "[[setup.drone]]\nposition = {}\npatrol = {}\n",
                    json!(walk[1]),
                    json!(route)
                );
            }
            let take = drones(&format!(
                "duration = 60\n[[level.mesh]]\npath = {}\n{entries}",
                json!(path)
            ))
            .unwrap();
            let at = |drone: usize, tick| vector_at(&take, &format!("drone{drone}.position"), tick);
            for (drone, tick) in (0..6).flat_map(|drone| (1..=3600).map(move |tick| (drone, tick)))
            {
                let here = at(drone, tick);
                let others = (0..drone).map(|other| at(other, tick).distance(here) - 0.3);
                let gap =
                    others.fold(oracle::distance(&triangles, here, here, 0.5), f64::min) - 0.3;
                assert!(
                    gap > 0.0 && here.distance(at(drone, tick - 1)) < 0.1,
                    "{name} {seed}: drone {drone}, tick {tick}"
                );
                tightest = tightest.min(gap);
            }
            fewest = fewest.min(values(&take, "laps")[3600]);
            assert!(fewest >= 1.0, "{name} {seed}: {fewest} laps\n{entries}");
            // A blind leg may lead into a dead end, which is reported and then left.
            for finding in take.findings() {
                assert_eq!(finding.kind, "stuck", "{name} {seed}: {finding:?}\n{entries}");
            }
            dead_ends += take.findings().len();
        }
        println!(
            "{name}: {blind} of {} legs are blind, least gap {tightest:.3} m, fewest laps {fewest:.2}, {dead_ends} dead ends",
            18 * runs
        );
        assert!(blind > 0);
    }
}
