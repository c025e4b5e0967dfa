//! A port's log beside the system's own take.

use glam::{DQuat, DVec3};
use quarterstep_sim::export::{Axes, Engine};
use quarterstep_sim::{Document, Take};

use crate::found;

fn walk() -> Take {
    let text = "format = 1\nsystem = 'locomotion'\nduration = 2\n\
        setup = { position = [4, 0.01, 8], forward = [-0.6, 0, -0.8] }\n\
        [[level.box]]\ncenter = [0, -0.5, 0]\nsize = [40, 1, 40]\n\
        [[input]]\nat = 0\nmove = [0, 1]\n";
    Take::simulate(Document::from_text("walk", text).unwrap().scene()).unwrap()
}

/// What a port would log, if `place` is where it is for our place on a tick.
fn trace(
    take: &Take,
    engine: Engine,
    axes: Axes,
    place: impl Fn(usize, DVec3) -> [f64; 3],
) -> Take {
    let mut text = "time,x,y,z\n".to_owned();
    for tick in 0..=take.ticks() {
        let [x, y, z] = place(tick, take.channel("pivot").unwrap().vector_at(tick));
        text += &format!("{},{x},{y},{z}\n", tick as f64 / 60.0);
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("log.csv"), text).unwrap();
    take.read_trace_in(&folder.path().join("log.csv"), engine, axes).unwrap()
}

#[test]
fn a_perfect_port_fits_in_its_own_axes_and_in_the_others_is_told_which_fit() {
    type Mapping = fn(DVec3) -> [f64; 3];
    let mappings: [(Engine, Axes, Mapping); 4] = [
        (Engine::Unreal, Axes::Level, |it| [it.x, it.z, it.y].map(|metres| 100.0 * metres)),
        (Engine::Unreal, Axes::Actor, |it| [-it.z, it.x, it.y].map(|metres| 100.0 * metres)),
        (Engine::Unity, Axes::Level, |it| [-it.x, it.y, it.z]),
        (Engine::Unity, Axes::Actor, |it| [it.x, it.y, -it.z]),
    ];
    let take = walk();
    for (engine, own, mapping) in mappings {
        for read_in in [Axes::Actor, Axes::Level] {
            let trace = trace(&take, engine, read_in, |_, place| mapping(place));
            let hint = format!("fits far better in the {}'s axes", own.name());
            assert_eq!(
                take.compare(&trace).widest_gap < 1e-5,
                read_in == own,
                "{engine:?} {own:?}"
            );
            assert_eq!(trace.caveats()[0].contains(&hint), read_in != own, "{:?}", trace.caveats());
        }
    }
    let astray = trace(&take, Engine::Unity, Axes::Actor, |_, it| [it.x + 3.0, it.y, -it.z]);
    assert!(!astray.caveats().concat().contains("far better"));
}

#[test]
fn an_export_in_the_levels_axes_turns_the_engines_forward_along_the_path_and_reads_back() {
    let take = walk();
    for (engine, forward) in [(Engine::Unreal, DVec3::X), (Engine::Unity, DVec3::Z)] {
        let folder = tempfile::tempdir().unwrap();
        let file = take.export_in(engine, Axes::Level, folder.path()).unwrap().pop().unwrap();
        let text = std::fs::read_to_string(&file).unwrap();
        let row = |line: usize| -> Vec<f64> {
            let cells = text.lines().nth(line).unwrap().split(',');
            cells.take(8).map(|cell| cell.parse().unwrap()).collect()
        };
        let way = DVec3::from_slice(&row(100)[1..]) - DVec3::from_slice(&row(90)[1..]);
        let facing = DQuat::from_slice(&row(100)[4..]) * forward;
        assert!(facing.distance(way.normalize()) < 0.01, "{engine:?}: {facing} along {way}");

        let back = take.read_trace_in(&file, engine, Axes::Level).unwrap();
        assert_eq!(take.compare(&back).paths_part, None);
        let [own, read] = [&take, &back].map(|it| it.explain(99).subject.rotation);
        assert!(own.angle_between(read) < 0.01, "{engine:?}");
    }
}

#[test]
fn a_trace_goes_through_the_detectors_that_can_read_it_and_names_them() {
    let take = walk();
    let sunk = |tick: usize, it: DVec3| [it.x, it.y - if tick >= 60 { 5.0 } else { 0.0 }, it.z];
    let trace = trace(&take, Engine::Godot, Axes::Actor, sunk);
    assert_eq!(found(&trace), [("tunnelling", 60), ("pop", 60)]);
    let expected = "A trace has no states or input, so it is checked only for: tunnelling, oscillation, pop, fell out.";
    assert_eq!(trace.caveats(), [expected]);
    let refusal = trace.measure("count(stuck)").unwrap_err().to_string();
    assert_eq!(refusal, "this take is not checked for `stuck`");
}
