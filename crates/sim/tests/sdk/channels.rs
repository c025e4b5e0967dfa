//! Channels are matched by name, may have gaps and may begin late.

use quarterstep_sdk::prelude::*;
use quarterstep_sim::lab::{Axis, Progress, Sweep};
use quarterstep_sim::{Edit, Recording, Take};

use crate::{assert_says, counter, scene, take};

#[derive(SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Params {
    /// The tick on which the rope first exists.
    #[default = 30]
    #[schemars(range(min = 0, max = 1000))]
    from: usize,
}

#[derive(Deserialize, JsonSchema)]
struct Input {
    hook: bool,
}

counter!("roper", Roper, params: Params, input: Input, step: |tick, params, input, cx| {
    if (params.from..params.from + 10).contains(&tick) || tick == params.from + 20 {
        cx.channel("rope", tick as f32).unit("m");
    }
    if input.hook {
        cx.channel("hooked", true);
    }
    cx.channel("mode", if input.hook { "swing" } else { "air" });
    // The order changes from tick to tick, too.
    for name in if tick % 2 == 0 { ["one", "two"] } else { ["two", "one"] } {
        cx.channel(name, 0.0);
        cx.channel(name, if name == "one" { 1.0 } else { 2.0 });
    }
});

#[test]
fn a_conditional_channel_has_gaps_and_shifts_no_other() {
    let take = take::<Roper>("");
    let rope = take.column("rope").unwrap();
    for tick in 1..=take.ticks() {
        assert_eq!(take.column("one").unwrap().at(tick), 1.0, "tick {tick}");
        assert_eq!(take.column("two").unwrap().at(tick), 2.0, "tick {tick}");
        let is_written = (30..40).contains(&tick) || tick == 50;
        assert_eq!(rope.text_at(tick), if is_written { tick.to_string() } else { String::new() });
        let stored: Vec<_> = take.columns().map(|column| column.at(tick)).collect();
        assert_eq!(take.replay(tick), stored, "tick {tick}");
    }
    assert_eq!(rope.gaps(), [0..30, 40..50, 51..121]);
    assert_eq!(take.channel("rope").unwrap().unit, "m");
    assert_eq!(take.plots(), ["two", "one"]);
    assert_eq!(take.bands(), ["mode"]);
}

#[test]
fn a_gap_is_no_value_to_a_metric_and_makes_no_condition_hold() {
    let take = take::<Roper>("");
    let written = || (30..40).chain([50]).map(f64::from);
    assert_eq!(take.measure("mean(rope)").unwrap(), written().sum::<f64>() / 11.0);
    assert_eq!(take.measure("min(rope)").unwrap(), 30.0);
    assert_eq!(take.measure("seconds(rope > 0)").unwrap(), 11.0 / 60.0);
    assert!(take.measure("final(rope)").unwrap().is_nan());
    assert_eq!(take.search("rope != 35").unwrap(), [30..=34, 36..=39, 50..=50]);
    assert_eq!(take.search("rope > 38 or tick == 7").unwrap(), [7..=7, 39..=39, 50..=50]);
}

#[test]
fn an_expectation_on_a_channel_that_was_never_written_fails_and_says_why() {
    let expecting = |metric: &str| {
        take::<Roper>(&format!("[[expect]]\nmetric = '{metric}'\nmax = 100"))
            .check()
            .unwrap()
            .remove(0)
    };
    assert!(expecting("max(rope)").passed);
    for (metric, words) in
        [("max(ropes)", "did you mean `rope`"), ("seconds(mode == swing)", "unknown state `swing`")]
    {
        let verdict = expecting(metric);
        assert!(!verdict.passed, "{metric}");
        assert_says(verdict.claim, words);
    }
}

#[test]
fn a_sweep_goes_on_through_cells_that_lack_a_channel_and_refuses_one_that_all_lack() {
    let scene = scene::<Roper>("");
    let sweep = |metric: &str| {
        let axes = vec![Axis::parse(&scene, "from=500,10").unwrap()];
        let sweep = Sweep::new(&scene, axes, vec![metric.to_owned()]).unwrap();
        sweep
            .run(&Progress::default())
            .map(|()| sweep.cells().iter().map(|it| it.unwrap().metrics[0]).collect::<Vec<_>>())
    };
    let cells = sweep("max(rope)").unwrap();
    assert!(cells[0].is_nan(), "{cells:?}");
    assert_eq!(cells[1], 30.0);
    assert_says(sweep("max(rpoe)").unwrap_err(), "unknown channel `rpoe`");
}

#[test]
fn driving_from_any_tick_forgets_later_channels_and_states() {
    let take = take::<Roper>("[[input]]\nat = 1\nhook = true");
    for (from, is_held) in [(0, true), (0, false), (20, false), (45, true), (100, false)] {
        let mut recording = Recording::begin(&take, from);
        while recording.take().ticks() < take.ticks() {
            assert!(recording.advance(&[f32::from(is_held)]));
        }
        let driven = recording.take().clone();
        let simulated = Take::simulate(&take.scene().with(recording.finish()).unwrap()).unwrap();
        assert_eq!(driven.hash(), simulated.hash(), "from {from}");
        assert_eq!(
            driven.channel("mode").unwrap().kind,
            simulated.channel("mode").unwrap().kind,
            "from {from}"
        );
    }
}

#[test]
fn takes_are_compared_by_the_names_of_their_states_and_by_their_gaps() {
    let late = take::<Roper>("[[input]]\nat = 1\nhook = true");
    // Both have state 0 on tick 1, and it is not the same state.
    let early = take::<Roper>("[[input]]\nat = 0\nhook = true");
    let never = take::<Roper>("");
    assert_eq!(never.compare(&early).first_divergence, Some(1));
    assert_eq!(never.compare(&late).first_divergence, Some(61));
    let shifted = Take::simulate(&never.scene().with(Edit::set("from", 31)).unwrap()).unwrap();
    assert_eq!(never.compare(&shifted).first_divergence, Some(30));
}

counter!("thrower", Thrower, describe: |it| it.watched.push(Watched::at("*.position")), step: |tick, _, _, cx| {
    // It reappears far away after a gap, which is no pop. Its jump on tick 90 is one.
    let x = if tick < 50 { 0.0 } else if tick < 90 { 20.0 } else { 25.0 };
    if (30..40).contains(&tick) || tick > 60 {
        cx.position("stone.position", vec3(x, 1.0, 0.0));
    }
});

#[test]
fn a_body_that_appears_late_is_watched_and_its_gaps_are_no_pops() {
    let take = take::<Thrower>("");
    let found: Vec<_> =
        take.findings().iter().map(|it| (it.kind, it.tick, it.channel.as_str())).collect();
    assert_eq!(found, [("pop", 90, "stone.position")]);
}
