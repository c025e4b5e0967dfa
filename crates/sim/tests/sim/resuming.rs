//! A take that is resumed from an older one, or led on another core, is the take of its scene.

use std::sync::Arc;

use quarterstep_sim::{Edit, Scene, Simulator, Take};
use serde_json::json;

use crate::{all_samples, sample};

fn through(simulator: &mut Simulator, scene: &Arc<Scene>) -> Take {
    simulator.request(scene, 0);
    std::iter::from_fn(|| simulator.wait()).last().unwrap().unwrap()
}

#[track_caller]
fn assert_same(take: &Take, fresh: &Take) {
    let name = take.scene().name();
    assert_eq!(take.ticks(), fresh.ticks(), "{name}");
    assert_eq!(take.hash(), fresh.hash(), "{name}");
    assert_eq!(take.findings(), fresh.findings(), "{name}");
    let varying = |take: &Take| Vec::from_iter(take.columns().map(|column| column.varies()));
    assert_eq!(varying(take), varying(fresh), "{name}");
    for tick in [take.ticks() / 3, take.ticks()] {
        // As text, since an empty pixel of an image is NaN.
        let explained = |take: &Take| format!("{:?}", take.explain(tick));
        assert!(explained(take) == explained(fresh), "{name}, tick {tick}");
    }
}

#[test]
fn each_sample_is_resumed_exactly_when_its_last_input_or_its_end_moves() {
    for document in all_samples().iter().filter(|it| it.scene().reel().is_none()) {
        let mut simulator = Simulator::new(|| ());
        let mut scene = document.scene().clone();
        through(&mut simulator, &scene);
        let mut edits = vec![Edit::set("duration", scene.time_of(scene.ticks() * 3 / 4))];
        if let Some(&(tick, index)) = scene.entries_by_tick("input").last() {
            edits.insert(0, Edit::set(&format!("input.{index}.at"), scene.time_of(tick + 9)));
        }
        for edit in edits {
            scene = scene.with(edit).unwrap();
            assert_same(&through(&mut simulator, &scene), &Take::simulate(&scene).unwrap());
        }
    }
}

#[test]
fn a_change_before_in_or_after_a_finding_is_resumed_exactly() {
    let shaking = sample("magboots_corner")
        .scene()
        .with(Edit::set("magboots.estimator", "hip_local"))
        .unwrap();
    let mut simulator = Simulator::new(|| ());
    let finding = through(&mut simulator, &shaking).findings()[0].clone();
    for tick in [finding.last_tick + 5, finding.tick + 70, finding.tick + 3, finding.tick - 20, 0] {
        let change = json!({ "at": shaking.time_of(tick), "magboots": { "half_life": 0.4 } });
        for scene in [shaking.with(Edit::append("change", [change])).unwrap(), shaking.clone()] {
            assert_same(&through(&mut simulator, &scene), &Take::simulate(&scene).unwrap());
        }
    }
}

/// In a pool of threads, no leader runs.
#[test]
fn a_leader_changes_no_take() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for name in
        ["modes", "moving_bodies", "derelict", "assist_deliberate_crash", "forcefield_shots"]
    {
        let scene = sample(name).scene().clone();
        assert_same(
            &Take::simulate(&scene).unwrap(),
            &pool.install(|| Take::simulate(&scene)).unwrap(),
        );
    }
}
