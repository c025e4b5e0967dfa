//! Every system, with any legal values and in any legal place.

use std::sync::Arc;

use glam::DVec3;
use quarterstep_sim::schema::{Field, Kind, Range, Role, Value};
use quarterstep_sim::{Document, Edit, InputKind, Scene, Take};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;
use serde_json::json;

use crate::{all_samples, rounds};

/// An end of the range, or else anything in it.
fn number(range: Range, rng: &mut Pcg64, ends: f64) -> Value {
    let number = match rng.random_bool(ends) {
        true => [range.min, range.max][rng.random_range(0..2)],
        false => rng.random_range(range.min..=range.max),
    };
    if range.whole { (number.round() as i64).into() } else { number.into() }
}

fn legal(field: &Field, rng: &mut Pcg64, ends: f64) -> Option<Value> {
    Some(match &field.kind {
        Kind::Number(range) => number(*range, rng, ends),
        Kind::Vector { len, range, .. } => (0..*len).map(|_| number(*range, rng, ends)).collect(),
        Kind::Choice(choices) => choices.choose(rng)?.name.as_str().into(),
        Kind::Curve(range) => [0.0, 0.4, 1.0].map(|x| json!([x, number(*range, rng, ends)])).into(),
        Kind::Flag => rng.random_bool(0.5).into(),
        _ => return None,
    })
}

/// Replaces the input with wild changes of every control.
fn wild_input(scene: &Scene, rng: &mut Pcg64) -> Edit {
    let mut entry = |index: u8| {
        let mut entry = json!({ "at": 0.15 * f64::from(index) });
        for input in scene.system().inputs {
            let mut axis = || [-1.0, 0.0, 0.3, 1.0][rng.random_range(0..4)];
            entry[input.name] = match input.kind {
                InputKind::Button => (axis() > 0.5).into(),
                InputKind::Axis => axis().into(),
                _ => input.controls.iter().map(|_| axis()).collect(),
            };
        }
        entry
    };
    Edit::all([Edit::remove("input"), Edit::append("input", (0..8).map(&mut entry))])
}

fn shortened(document: &Document, ticks: u32, tick_rate: u32) -> Arc<Scene> {
    let edits = ["expect", "variant", "tune", "change", "view.plots"].map(Edit::remove).into_iter();
    let clock = [
        Edit::set("tick_rate", tick_rate),
        Edit::set("duration", f64::from(ticks) / f64::from(tick_rate)),
    ];
    document.scene().with(Edit::all(edits.chain(clock))).unwrap()
}

/// What a take may do, short of running to its end.
#[derive(Clone, Copy, PartialEq)]
enum Leeway {
    None,
    /// It may stop at a number that is not finite.
    Overflow,
    /// It may also be refused, with an error that names a key of the setup.
    RefusedSetup,
}

/// What is wrong with a take.
fn fault(scene: &Arc<Scene>, leeway: Leeway) -> Option<String> {
    let take = match Take::simulate(scene) {
        Err(error)
            if leeway == Leeway::RefusedSetup
                && error.key.as_ref().is_some_and(|key| key.starts_with("setup")) =>
        {
            return None;
        }
        Err(error) => return Some(error.to_string()),
        Ok(take) => take,
    };
    let sound = 0..take.ticks() + usize::from(take.stopped_by().is_none());
    let is_finite = take.columns().all(|it| sound.clone().all(|tick| it.at(tick).is_finite()));
    let stop = take.stopped_by().filter(|stop| leeway == Leeway::None || stop.kind != "non_finite");
    let steps = [0, 1, take.ticks() / 2, take.ticks()].map(|tick| take.explain(tick).steps);
    let crash = steps.into_iter().flatten().find(|step| step.id == "crash");
    (stop.map(|stop| format!("tick {}: {}", stop.tick, stop.message)))
        .or(crash.map(|step| step.summary))
        .or((!is_finite).then(|| "a number is not finite, and the take went on".into()))
}

/// Runs each case of each sample, and reports every one that fails.
fn for_every_sample(cases: impl Fn(&Document) -> Vec<(Arc<Scene>, Leeway)> + Sync) {
    let faults_of = |document: &Document| {
        let found = cases(document).into_iter().filter_map(|(scene, leeway)| {
            let fault = fault(&scene, leeway)?;
            let changes = document.scene().differences(&scene).into_iter();
            let changes: Vec<_> = changes.map(|it| format!("{}={}", it.key, it.theirs)).collect();
            Some(format!("{}: {fault}\n  {}", scene.name(), changes.join(" ")))
        });
        found.collect::<Vec<_>>()
    };
    let faults: Vec<_> = all_samples().par_iter().flat_map(faults_of).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_parameter_alone_is_sound_at_both_its_ends() {
    let samples = all_samples();
    for_every_sample(|document| {
        // The samples of a system share its parameters out between them.
        let system = document.scene().system();
        let peers: Vec<_> =
            samples.iter().filter(|it| it.scene().system().name == system.name).collect();
        let place = peers.iter().position(|it| it.text() == document.text()).unwrap();
        let (scene, leaves) = (shortened(document, 20, 10), system.params().leaves());
        let edits = leaves.iter().skip(place).step_by(peers.len()).flat_map(|(key, field)| {
            assert!(field.doc.len() > 10, "{key}");
            let values: Vec<Value> = match &field.kind {
                Kind::Number(range) => vec![range.min.into(), range.max.into()],
                Kind::Vector { len, range, .. } => {
                    vec![vec![range.min; *len].into(), vec![range.max; *len].into()]
                }
                Kind::Choice(choices) => choices.iter().map(|it| it.name.as_str().into()).collect(),
                Kind::Curve(range) => {
                    [range.min, range.max].map(|y| json!([[0, y], [1, y]])).into()
                }
                Kind::Flag => vec![true.into(), false.into()],
                _ => Vec::new(),
            };
            values.into_iter().map(move |value| Edit::set(&format!("params.{key}"), value))
        });
        edits.map(|edit| (scene.with(edit).unwrap(), Leeway::None)).collect()
    });
}

#[test]
fn all_parameters_together_are_sound_at_their_ends_and_between() {
    for_every_sample(|document| {
        let case = |round: u64| {
            let rng = &mut Pcg64::seed_from_u64(round << 32 | document.text().len() as u64);
            let (share, ends) = [(1.0, 1.0), (0.3, 1.0), (1.0, 0.0)][round as usize % 3];
            let is_dear = ["drones", "flight"].contains(&document.scene().system().name);
            let rate = [10, 10, 60, 1000][rng.random_range(0..4)];
            let scene = shortened(document, if is_dear { 6 } else { 30 }, rate);
            let mut edits = vec![wild_input(&scene, rng)];
            for (key, field) in scene.system().params().leaves() {
                let value = legal(field, rng, ends).filter(|_| rng.random_bool(share));
                edits.extend(value.map(|value| Edit::set(&format!("params.{key}"), value)));
            }
            (scene.with(Edit::all(edits)).unwrap(), Leeway::Overflow)
        };
        rounds(3).map(case).collect()
    });
}

#[test]
fn actors_may_start_inside_walls_and_in_empty_levels() {
    for_every_sample(|document| {
        let (scene, rng) = (shortened(document, 20, 20), &mut Pcg64::seed_from_u64(5));
        let mut starts: Vec<_> =
            ["setup.position", "setup.drone.0.position", "setup.ship.position"]
                .iter()
                .filter_map(|key| serde_json::from_value::<DVec3>(scene.value(key).clone()).ok())
                .collect();
        starts.push(DVec3::ZERO);
        // Buried, pierced by a sheet through its very middle, and held in a cell too small for it.
        let walls = [("box", [3.0; 3]), ("box", [4.0, 4.0, 0.01]), ("room", [0.3; 3])].map(
            |(kind, size)| {
                let pieces = starts.iter().map(|start| json!({ "center": start, "size": size }));
                Edit::append(&format!("level.{kind}"), pieces)
            },
        );
        let places = walls.into_iter().chain([Edit::remove("level")]);
        let edits = places.map(|place| Edit::all([place, wild_input(&scene, rng)]));
        edits.map(|edit| (scene.with(edit).unwrap(), Leeway::None)).collect()
    });
}

/// The key of each single value under `key`, in lists too.
fn settable<'a>(scene: &Scene, key: &str, field: &'a Field, found: &mut Vec<(String, &'a Field)>) {
    match &field.kind {
        Kind::Table(fields) => {
            fields.iter().for_each(|it| settable(scene, &format!("{key}.{}", it.name), it, found))
        }
        Kind::List(item) => (0..scene.value(key).as_array().map_or(0, Vec::len))
            .for_each(|index| settable(scene, &format!("{key}.{index}"), item, found)),
        _ => found.push((key.to_owned(), field)),
    }
}

#[test]
fn a_setup_with_values_at_their_ends_or_on_one_spot_is_run_or_refused() {
    for_every_sample(|document| {
        let (scene, mut keys) = (shortened(document, 10, 10), Vec::new());
        settable(&scene, "setup", scene.field("setup").unwrap(), &mut keys);
        // Thousands of drones on one spot are only slow.
        keys.retain(|(key, _)| !key.ends_with(".count"));
        let case = |round: u64| {
            let rng = &mut Pcg64::seed_from_u64(round << 32 | document.text().len() as u64);
            let chosen: Vec<_> = keys.choose_multiple(rng, 3).collect();
            let edits = chosen.into_iter().filter_map(|(key, field)| {
                let is_place =
                    matches!(field.role, Some(Role::Point | Role::Offset | Role::Target));
                let value = if is_place && round.is_multiple_of(2) {
                    json!([0, 0, 0])
                } else {
                    legal(field, rng, 0.8)?
                };
                Some(Edit::set(key, value))
            });
            Some((scene.with(Edit::all(edits)).ok()?, Leeway::RefusedSetup))
        };
        rounds(4).filter_map(case).collect()
    });
}
