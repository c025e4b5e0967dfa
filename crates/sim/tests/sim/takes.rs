//! Input, timed changes, driving, restarting and background simulation.

use std::sync::Arc;

use glam::dvec3;
use quarterstep_sim::schema::{Kind, Value};
use quarterstep_sim::{Document, Edit, Recording, Simulator, Take};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::{document, simulate, vector_at};

const FLOOR: &str = "[[level.box]]\ncenter = [0, -0.5, 0]\nsize = [90, 1, 90]\n";

/// Far from the origin, with a moving body, unsorted input and changes.
const BUSY: &str = "duration = 6
[[level.room]]\ncenter = [5000, 2, 0]\nsize = [6, 4, 6]
[[level.box]]\ncenter = [5000, 0, 0]\nsize = [3, 0.4, 3]\nmotion.spin = [0, 20, 0]\nmotion.travel = [0.5, 0, 0]
[setup]\nposition = [5000, 0.2, 0]\nmode = 'magboots'
[[input]]\nat = 3\nturn = [0]\nmove = [0.5, 0.5]
[[input]]\nat = 0.2\nmove = [0, 1]
[[input]]\nat = 1\nturn = [0.1]
[[input]]\nat = 1.65\nturn = [0.1, 0.5]\nlaunch = true
[[input]]\nat = 2\nturn = [0.1, 0, 0.3]\nlaunch = false
[[change]]\nat = 1\nwalk.speed = 2
[[change]]\nat = 4\nmagboots.estimator = 'feet_shell'
[[expect]]\nmetric = 'max(speed)'\nmin = 0\nto = 1
[[expect]]\nmetric = 'max(speed)'\nmin = 0\nfrom = 5
";

#[test]
fn input_and_changes_take_effect_at_their_time_and_hold() {
    let mut document = document(&format!(
        "duration = 3\n{FLOOR}[[input]]\nat = 0.5\nmove = [1]\n[[input]]\nat = 1\nturn = [0]"
    ));
    document.apply(Edit::change_from(document.scene(), 120, "walk.speed", 9)).unwrap();
    document.apply(Edit::change_from(document.scene(), 120, "walk.speed", 1)).unwrap();
    assert!(document.text().ends_with("[[change]]\nat = 2.0\nwalk.speed = 1\n"));
    let take = simulate(&document);
    for (tick, x) in [(0, 0.0), (30, 0.0), (31, 0.05), (120, 4.5), (180, 5.5)] {
        assert!((vector_at(&take, "feet", tick).x - x).abs() < 1e-4, "tick {tick}");
    }
}

#[test]
fn a_level_far_from_the_origin_loses_no_precision() {
    let at = |x: f64| {
        let scene = format!(
            "[[level.room]]\ncenter = [{x}, 2, 0]\nsize = [6, 4, 6]\n[setup]\nposition = [{x}, 0, 0]\nmode = 'magboots'\n[[input]]\nat = 0\nmove = [0.3, 1]"
        );
        vector_at(&simulate(&document(&scene)), "feet", 600) - dvec3(x, 0.0, 0.0)
    };
    assert!(at(0.0).distance(at(512_000.0)) < 1e-6);
}

#[test]
fn what_is_driven_is_what_is_saved() {
    let mut rng = Pcg64::seed_from_u64(1);
    for (from, rate) in [(0, 60), (100, 60), (333, 997)] {
        let mut document = document(&format!("tick_rate = {rate}\n{BUSY}"));
        let original = simulate(&document);
        let mut recording = Recording::begin(&original, from);
        for _ in 0..100 {
            let controls = [(); 9]
                .map(|()| if rng.random_bool(0.5) { rng.random_range(-1.2..1.2) } else { 0.0 });
            (0..4).for_each(|_| assert!(recording.advance(&controls)));
        }
        let driven = recording.take().clone();
        document.apply(recording.finish()).unwrap();
        let saved = simulate(&document);
        assert!(saved.ticks() >= from + 400);
        assert_same_from(&driven, 0, &saved, 0, driven.ticks());
        assert_same_from(&original, 0, &saved, 0, from);
        document.undo();
        assert_eq!(simulate(&document).hash(), original.hash());
    }
}

fn assert_same_from(a: &Take, a_start: usize, b: &Take, b_start: usize, ticks: usize) {
    for (a, b) in a.columns().zip(b.columns()) {
        for tick in 0..=ticks {
            assert_eq!(a.at(a_start + tick), b.at(b_start + tick), "{} at tick {tick}", a.name());
        }
    }
}

#[test]
fn starting_from_a_tick_keeps_the_rest_of_the_take_bit_for_bit() {
    let mut document = document(BUSY);
    let (original, mut skipped) = (simulate(&document), 0);
    for tick in [17, 90, 15, 30, 10, 85] {
        document.apply(simulate(&document).start_from(tick)).unwrap();
        skipped += tick;
        let rest = simulate(&Document::from_text("saved", document.text()).unwrap());
        assert_eq!(rest.ticks(), 360 - skipped);
        assert_same_from(&original, skipped + 1, &rest, 1, rest.ticks() - 1);
    }
    let claims: Vec<_> =
        simulate(&document).check().unwrap().into_iter().map(|verdict| verdict.claim).collect();
    assert_eq!(claims, ["max(speed) >= 0 from 0.8833 s"]);
    assert_eq!(document.scene().entries_by_tick("input"), [(0, 0)]);
}

#[test]
fn the_busy_scene_passes_through_a_launch_a_flight_and_a_landing() {
    let take = simulate(&document(BUSY));
    let footing = |tick| take.channel("footing").unwrap().state_at(tick).unwrap();
    assert_eq!([107, 122, 152, 247].map(footing), ["launching", "flying", "landing", "grounded"]);
}

#[test]
fn nozzles_come_from_the_scene() {
    let scene =
        "setup.mode = 'zero_g'\nparams.zero_g.acceleration = 2\n[[input]]\nat = 0\nmove = [1]\n";
    let nozzle = "[[setup.nozzle]]\nposition = [-0.3, 0.9, 0]\nexhaust = [-5, 0, 0]\n";
    let firing = |scene: &str| {
        ["nozzles_firing", "throttle"]
            .map(|name| simulate(&document(scene)).column(name).unwrap().at(9))
    };
    let ([standard, _], [own, throttle]) = (firing(scene), firing(&format!("{scene}{nozzle}")));
    // 100 kg at 2 m/s² is half of one 400 N nozzle.
    assert!(standard > 1.0 && own == 1.0 && (throttle - 0.5).abs() < 1e-3);
}

#[test]
fn metrics_measure_what_they_name() {
    let metrics = [
        "min(feet.x)",
        "max(feet.x)",
        "mean(feet.x)",
        "final(feet.x)",
        "rms(speed)",
        "count(penetration)",
    ];
    let entries = metrics
        .map(|metric| format!("[[expect]]\nmetric = '{metric}'\nmax = 4.6\nfrom = 1\nto = 2\n"));
    let take =
        simulate(&document(&format!("{FLOOR}[[input]]\nat = 0\nmove = [1]\n{}", entries.concat())));
    for (verdict, expected) in take.check().unwrap().iter().zip([3.0, 6.0, 4.5, 6.0, 3.0, 0.0]) {
        assert!(
            (verdict.value - expected).abs() < 1e-3 && verdict.passed == (expected < 4.6),
            "{verdict:?}"
        );
    }
}

#[test]
fn each_finding_is_reported_when_it_happens_and_not_otherwise() {
    let kinds = |scene: &str| {
        simulate(&document(scene)).findings().iter().map(|f| f.kind).collect::<Vec<_>>()
    };
    let wall = "[[level.box]]\ncenter = [3.02, 0, 0]\nsize = [2, 9, 90]\n[[input]]\nat = 0\nmove = [1, 1]\n";
    assert_eq!(kinds(&format!("{FLOOR}{wall}")), [""; 0]);
    assert_eq!(
        kinds(&format!("params.slide.max_iterations = 1\n{FLOOR}{wall}")),
        ["iteration_cap"]
    );
    assert_eq!(kinds("[[level.room]]\ncenter = [0, 1, 0]\nsize = [0.5, 9, 9]"), ["penetration"]);
    assert_eq!(kinds("setup.mode = 'magboots'"), ["up_held"]);
}

#[test]
fn every_parameter_is_documented_and_survives_its_extremes() {
    let mut rng = Pcg64::seed_from_u64(2);
    let leaves = document("").scene().system().params().leaves();
    for round in 0..120 {
        let mut document = document(BUSY);
        let edits = leaves.iter().map(|(key, field)| {
            assert!(field.doc.len() > 20 && !field.default.is_null(), "{key}");
            let value: Value = match &field.kind {
                _ if rng.random_bool(0.4) => field.default.clone(),
                Kind::Number(range) => {
                    (if rng.random_bool(0.5) { range.min } else { range.max }).into()
                }
                Kind::Choice(choices) => {
                    choices[rng.random_range(0..choices.len())].name.as_str().into()
                }
                Kind::Curve(range) => {
                    let mut end = || if rng.random_bool(0.5) { range.min } else { range.max };
                    serde_json::json!([[0.0, end()], [0.001, end()], [1.0, end()]])
                }
                _ => rng.random_bool(0.5).into(),
            };
            Edit::set(key, value)
        });
        let setup = [
            Edit::set("setup.mode", ["walk", "magboots", "zero_g", "blowtorch"][round % 4]),
            Edit::set("tick_rate", 10),
        ];
        document.apply(Edit::all(edits.chain(setup))).unwrap();
        let take = simulate(&document);
        assert_eq!(take.stopped_by(), None, "{}", document.text());
        let steps = take.explain(30).steps;
        assert!(!steps.is_empty(), "{}", document.text());
        assert_eq!(steps.iter().find(|step| step.id == "crash"), None, "{}", document.text());
    }
}

#[test]
fn the_newest_request_cancels_an_older_one() {
    let long = document(&format!(
        "duration = 3600\ntick_rate = 240\nsetup.mode = 'magboots'\nparams.magboots.estimator = 'feet_shell'\n{FLOOR}"
    ));
    let short = document(FLOOR);
    let mut simulator = Simulator::new(|| ());
    simulator.request(long.scene(), 0);
    let mut last = simulator.wait().unwrap().unwrap();
    assert!(simulator.is_busy() && last.ticks() < long.scene().ticks());

    simulator.request(short.scene(), 0);
    while let Some(take) = simulator.wait() {
        last = take.unwrap();
        assert!(last.ticks() < long.scene().ticks());
    }
    assert!(Arc::ptr_eq(last.scene(), short.scene()));
    assert_eq!(last.hash(), simulate(&short).hash());
}

#[test]
fn a_change_in_the_middle_of_a_drive_is_kept_and_replays_the_same() {
    let mut document =
        document("duration = 1\n[[level.box]]\ncenter = [0, -0.5, 0]\nsize = [90, 1, 90]\n");
    let mut drive = quarterstep_sim::Recording::begin(&simulate(&document), 0);
    for speed in [1.0, 4.0, 2.0] {
        drive.change("walk.speed", 9.into()).unwrap();
        drive.change("walk.speed", speed.into()).unwrap();
        (0..60).for_each(|_| assert!(drive.advance(&[0.0, 1.0])));
    }
    assert!(drive.change("walk.speed", 999.into()).is_err());
    assert!(drive.change("level.box.0.size", 1.into()).is_err());
    let driven = drive.take().clone();
    let travelled = -crate::vector_at(&driven, "feet", 180).z;
    assert!((travelled - 7.0).abs() < 0.01, "{travelled}");
    document.apply(drive.finish()).unwrap();
    assert_eq!(simulate(&document).hash(), driven.hash());
}
