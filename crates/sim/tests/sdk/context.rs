//! What a system is given: input, time, random numbers, and queries that explain themselves.

use quarterstep_sdk::explain::Reading;
use quarterstep_sdk::mechanics::collision::{Collision, Filter};
use quarterstep_sdk::prelude::*;
use quarterstep_sim::{Edit, Take, register};

use crate::{assert_says, counter, take};

#[derive(Deserialize, JsonSchema)]
struct Pad {
    jump: bool,
    lean: f32,
    /// Walks.
    walk: [f32; 2],
    fly: [f32; 3],
    duck: bool,
}

counter!("echo", Echo, input: Pad, describe: |it| {
    it.controls.insert("duck", vec![Control::button("get down", "Space")]);
}, step: |_, _, input, cx| {
    cx.channel("jump", input.jump);
    cx.channel("lean", input.lean);
    cx.channel("walk", Vec2::from(input.walk).extend(0.0));
    cx.channel("fly", Vec3::from(input.fly));
    cx.channel("duck", input.duck);
});

#[test]
fn each_input_arrives_in_the_field_of_its_name() {
    let take = take::<Echo>(
        "[[input]]\nat = 1\nduck = true\nfly = [0.25, 0.5, -1]\nlean = -0.5\nwalk = [0.75]",
    );
    let at = |tick: usize| take.columns().skip(3).map(|column| column.at(tick)).collect::<Vec<_>>();
    assert_eq!(at(60), [0.0; 9]);
    assert_eq!(at(61), [0.0, -0.5, 0.75, 0.0, 0.0, 0.25, 0.5, -1.0, 1.0]);
}

#[test]
fn inputs_that_name_no_keys_are_given_free_ones() {
    let inputs = register::<Echo>().unwrap().inputs;
    let keys = |index: usize| {
        let controls = inputs[index].controls.iter();
        controls.flat_map(|it| [it.negative, it.positive]).flatten().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        [0, 1, 2, 3, 4].map(keys),
        ["F", "Q E", "A D S W", "Left Right Down Up Z X", "Space"]
    );
    assert_eq!(inputs[2].doc, "Walks.");
}

counter!("caster", Caster, step: |_, _, _, cx| {
    let eye = vec3(0.0, 3.0, 0.0);
    let floor = cx.stage("Look", |cx| {
        cx.ray(eye, Vec3::Y, 5.0);
        cx.ray(eye, vec3(0.0, -4.0, 3.0), 10.0)
    });
    cx.channel("floor", floor.map(|hit| hit.distance));
    cx.sweep(Capsule::sphere(eye, 0.5), Vec3::NEG_Y, 10.0);
    cx.overlap(Capsule::sphere(vec3(1.0, 0.25, 3.0), 0.5), 0.0);
    cx.collision().fan(eye, 0.25, &[Vec3::NEG_Y, Vec3::X], 10.0, Filter::All);
    cx.slide(Capsule::sphere(eye, 0.5), vec3(1.0, -5.0, 0.0));
    cx.tick().world.ray(eye, Vec3::NEG_Y, 10.0, Filter::All);
});

#[test]
fn queries_are_steps_with_the_numbers_of_geometry() {
    let take = take::<Caster>("");
    let explanation = take.explain(5);
    let steps = &explanation.steps;
    let top: Vec<_> =
        steps.iter().filter(|it| it.parent.is_none()).map(|it| it.label.as_str()).collect();
    assert_eq!(top, ["Look", "Sphere sweep", "Overlap", "Fan", "Slide"]);
    let number = |step: usize, name: &str| match steps[step].values.iter().find(|it| it.0 == name) {
        Some((_, Reading::Number(number, _))) => Some((number * 1e4).round() / 1e4),
        _ => None,
    };
    // A 3-4-5 triangle, 3 m high, and spheres that stop a radius short.
    assert_eq!(
        [1, 2, 3, 6, 7].map(|step| number(step, "distance")),
        [None, Some(3.75), Some(2.5), Some(2.75), None]
    );
    assert_eq!(number(4, "least gap"), Some(-0.25));
    assert_eq!([1, 2, 6].map(|step| steps[step].parent), [Some(0), Some(0), Some(5)]);
    assert!((take.column("floor").unwrap().at(5) - 3.75).abs() < 1e-5);
    for (index, step) in steps.iter().enumerate().take(5).skip(1) {
        assert!(explanation.marks.iter().any(|mark| mark.step == Some(index)), "{step:?}");
    }
    assert_says(&steps[8].summary, "along 1 surface");
}

counter!("flood", Flood, step: |tick, _, _, cx| {
    for _ in 0..if tick == 1 { 30_000 } else { 0 } {
        cx.ray(Vec3::Y, Vec3::Y, 1.0);
    }
});

#[test]
fn a_flood_of_queries_says_that_it_was_cut_short() {
    let steps = take::<Flood>("").explain(1).steps;
    assert_eq!(steps.len(), 10_001);
    assert_says(&steps[10_000].summary, "left out");
}

counter!("dice", Dice, step: |_, _, _, cx| {
    let first = cx.random();
    let second = cx.random();
    let time = cx.time();
    cx.channel("first", first);
    cx.channel("second", second);
    cx.channel("clock", time);
});

#[test]
fn random_numbers_are_even_unrelated_and_follow_the_seed() {
    let short = take::<Dice>("");
    let with = |seed: u32| {
        let edit = Edit::all([Edit::set("duration", 200), Edit::set("seed", seed)]);
        Take::simulate(&short.scene().with(edit).unwrap()).unwrap()
    };
    for seed in [1, 2, 4_000_000_000] {
        let take = with(seed);
        // Those of a uniform distribution, to within four standard errors of 12,000 draws.
        for (metric, expected) in
            [("mean(first)", 0.5), ("mean(second < 0.1)", 0.1), ("mean(first * second)", 0.25)]
        {
            let value = take.measure(metric).unwrap();
            assert!((value - expected).abs() < 0.011, "seed {seed}: {metric} is {value}");
        }
        assert_eq!(take.search("first < 0 or first >= 1").unwrap(), []);
    }
    assert_eq!(with(1).hash(), with(1).hash());
    assert_ne!(with(1).hash(), with(2).hash());
    assert_eq!(short.column("clock").unwrap().at(90), 1.5);
}

counter!("blamed", Blamed, describe: |it| {
    it.findings.push("slipped");
    it.suspects.push(("stuck", vec!["grip"]));
}, step: |tick, _, _, cx| {
    cx.step("grip, but only by its label");
    cx.step("Any label at all").id("grip");
    if tick == 7 {
        cx.stage("Footing", |cx| cx.finding("slipped", "position", "It slipped."));
    }
});

#[test]
fn blame_goes_by_id_and_a_reported_finding_opens_where_it_was_reported() {
    let take = take::<Blamed>("");
    let system = take.scene().system();
    let mut finding = take.findings()[0].clone();
    assert_eq!((finding.kind, finding.tick), ("slipped", 7));
    let explanation = take.explain(7);
    let guilty = finding.guilty_step(system, &explanation).unwrap();
    assert_eq!(explanation.steps[explanation.steps[guilty].parent.unwrap()].label, "Footing");
    finding.kind = "stuck";
    assert_eq!(finding.guilty_step(system, &explanation), Some(1));
}

#[test]
fn a_system_that_draws_nothing_has_a_marker_on_its_trail() {
    let take = take::<Dice>("");
    for (tick, x) in [(0, 0.01), (100, 1.0)] {
        let figure = take.figure(tick);
        assert_eq!(figure.marks.len(), 1);
        assert!(figure.subject.center.abs_diff_eq(vec3(x, 1.0, 0.0), 1e-6), "{:?}", figure.subject);
    }
}
