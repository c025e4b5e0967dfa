//! What the header gives a library, and how one is built.

use std::collections::BTreeSet;

use quarterstep_sim::explain::{Shape, Tone};
use quarterstep_sim::lab::{Axis, Progress, Sweep};
use quarterstep_sim::{Document, Recording};

use crate::{
    Folder, LIBRARY, assert_has, assert_is_pure, last, library_with, reload, set, take_of,
};

#[test]
fn every_call_of_the_header_works_from_c99_and_from_cpp() {
    let source = include_str!("everything.c");
    let scene = "[params]\ntries = 5\n[setup]\nanchor = [4, 5, 6]\n[[change]]\nat = 1\nway = 'slide'\n\
        [[input]]\nat = 1.5\nlift = -1\nmove = [0, 0.25]\nfly = [0, 0, 0.5]\nfire = true";
    for file in ["it.c", "it.cpp"] {
        let folder = Folder::new();
        let document = folder.library(file, source, scene).unwrap();
        let system = document.scene().system();
        let keys: Vec<_> = system.params().leaves().into_iter().map(|(key, _)| key).collect();
        assert_eq!(keys, ["air.amount", "air.wind", "tries", "is_on", "way"]);
        assert_eq!((system.name, system.title), ("it", "All of it"));
        assert_is_pure(&document);

        let take = take_of(&document);
        for (column, expected) in [
            ("ray", 2.0),
            ("sphere", 1.5),
            ("capsule", 1.25),
            ("even", 25.0),
            ("index", 1.0),
            ("overlap", -0.3),
            ("normal.y", 1.0),
            ("floor.y", 1.0),
            ("left.x", 6.0),
            ("left.y", 0.0),
            ("snapped.y", 0.01),
            ("position.z", 6.0),
            ("sum", 125.1),
            ("held.x", -0.75),
            ("held.y", 0.5),
            ("held.z", 1.0),
        ] {
            let found = last(&take, column);
            assert!((found - expected).abs() < 1e-4, "{column} is {found}, and not {expected}");
        }
        assert_eq!(
            [60, 61].map(|it| take.channel("way").unwrap().state_at(it)),
            [Some("bounce"), Some("slide")]
        );
        let finding = &take.findings()[0];
        assert_eq!((finding.kind, finding.tick, finding.last_tick), ("misfire", 91, 120));

        assert!(matches!(&take.explain(0).marks[0].shape, Shape::Label(_, text) if text == "Born"));
        let explanation = take.explain(30);
        let line_of = |call: &str| source.lines().position(|line| line.contains(call)).unwrap() + 1;
        let step = |label: &str| explanation.steps.iter().find(|step| step.label == label).unwrap();
        for (label, call) in [
            ("Ask", "qsm_push"),
            ("Ray", "qsm_ray"),
            ("Slide", "qsm_slide"),
            ("print", "qsm_print"),
        ] {
            assert_eq!(
                step(label).source.as_ref().unwrap().to_string(),
                format!("{file}:{}", line_of(call))
            );
        }
        assert_eq!([&step("Ask").summary, &step("print").summary], ["asked", "at 0.50 s"]);
        assert_eq!([step("Ray").parent, step("print").parent], [Some(0), None]);
        assert_eq!(step("Ask").values[1].1.to_string(), "(0, 0, 20)");
        let drawn: Vec<_> = explanation.marks.iter().filter(|mark| mark.step.is_none()).collect();
        let mut kinds: Vec<_> =
            drawn.iter().map(|mark| std::mem::discriminant(&mark.shape)).collect();
        kinds.dedup();
        assert_eq!(kinds.len(), 10);
        assert_eq!([drawn[0].tone, drawn[1].tone], [Tone::Pink, Tone::Yellow]);
        assert_eq!([drawn[1].layer, drawn[2].layer], ["rope", "shapes"]);
        assert_eq!(explanation.shot.unwrap().field_of_view, 50.0);
        assert_eq!(explanation.diagrams[0].title, "Heat");
    }
}

#[test]
fn a_state_that_owns_memory_is_saved_loaded_and_freed() {
    let source = r#"#include <new>
        #include <vector>
        #include "quarterstep.h"
        typedef std::vector<int> Crumbs;
        static int alive;
        QSM_MECHANIC(it) {
            it->state_size = sizeof(Crumbs);
            it->init = [](void *state, qsm_context *) { new (state) Crumbs(); alive++; };
            it->step = [](void *state, qsm_context *cx) {
                Crumbs &crumbs = *static_cast<Crumbs *>(state);
                crumbs.push_back(crumbs.empty() ? 1 : crumbs[crumbs.size() / 2] + 1);
                qsm_channel(cx, "count", float(crumbs.size()), nullptr);
                qsm_channel(cx, "newest", float(crumbs.back()), nullptr);
                qsm_channel(cx, "alive", float(alive), nullptr);
            };
            it->save = [](void *state, qsm_context *cx) {
                for (int crumb : *static_cast<Crumbs *>(state)) qsm_keep(cx, &crumb, sizeof crumb);
            };
            it->load = [](void *state, const void *bytes, size_t count) {
                const int *first = static_cast<const int *>(bytes);
                new (state) Crumbs(first, first + count / sizeof(int));
                alive++;
            };
            it->destroy = [](void *state) { static_cast<Crumbs *>(state)->~Crumbs(); alive--; };
        }"#;
    let folder = Folder::new();
    let document = folder.library("it.cpp", source, "").unwrap();
    assert_is_pure(&document);
    let take = take_of(&document);
    assert_eq!([last(&take, "count"), take.measure("max(alive)").unwrap()], [120.0, 1.0]);
}

#[test]
fn the_build_runs_when_a_source_changes_and_only_then() {
    let folder = Folder::new();
    folder.write("src/amount.h", "#define AMOUNT 1\n");
    let source =
        library_with("\n#include \"src/amount.h\"", "qsm_channel(cx, \"x\", AMOUNT, NULL);");
    let mut document = folder.library("it.c", &source, "").unwrap();
    let built = || folder.path(LIBRARY).metadata().unwrap().modified().unwrap();
    let first = built();
    set(&mut document, "gain=2");
    reload(&mut document).unwrap();
    Document::open(&folder.path("scene.toml")).unwrap();
    assert_eq!(built(), first);

    let earlier = take_of(&document);
    folder.write("src/amount.h", "#define AMOUNT 22\n");
    reload(&mut document).unwrap();
    assert_eq!(["x", "n"].map(|it| last(&take_of(&document), it)), [22.0, 240.0]);
    assert_eq!(earlier.replay(9).last(), Some(&1.0), "an earlier take keeps its own build");

    folder.write("src/amount.h", "\n#error out of cheese\n");
    let error = reload(&mut document).unwrap_err().to_string();
    assert_has(&error, "out of cheese");
    let place = quarterstep_sim::code::line_named_in(&error, &document.scene().code().files());
    assert_eq!(place.unwrap().to_string(), "src/amount.h:2");
    assert_eq!(last(&take_of(&document), "x"), 22.0);

    // A scene that is saved elsewhere still builds where its sources are.
    folder.write("src/amount.h", "#define AMOUNT 333\n");
    std::fs::create_dir(folder.path("tests")).unwrap();
    document.save_as(&folder.path("tests/moved.toml")).unwrap();
    assert_eq!(
        last(&take_of(&Document::open(&folder.path("tests/moved.toml")).unwrap()), "x"),
        333.0
    );
}

#[test]
fn a_library_can_be_driven_and_a_saved_state_of_another_layout_is_refused() {
    let folder = Folder::new();
    let source = library_with("", "");
    let mut document = folder.library("it.c", &source, "").unwrap();
    let mut recording = Recording::begin(&take_of(&document), 37);
    assert!((0..5).all(|_| recording.advance(&[])));
    assert_eq!(last(recording.take(), "n"), 42.0);

    document.apply(take_of(&document).start_from(37)).unwrap();
    assert_eq!(take_of(&document).column("n").unwrap().at(1), 38.0);
    folder.write("it.c", source.replace("it->init", "it->state_version = 1; it->init"));
    reload(&mut document).unwrap();
    assert_has(
        &quarterstep_sim::Take::simulate(document.scene()).err().unwrap(),
        "`state_version`",
    );
}

#[test]
fn a_sweep_has_a_worker_for_each_thread() {
    let step = "qsm_channel(cx, \"worker\", (float)getpid(), NULL); if (s->n == 1) sleep(1);";
    let folder = Folder::new();
    let document = folder.library("it.c", &library_with("", step), "").unwrap();
    let axis = Axis::between(document.scene(), "gain", [1.0, 6.0], 6).unwrap();
    let metrics = ["final(n)", "final(worker)"].map(str::to_owned).to_vec();
    let sweep = Sweep::new(document.scene(), vec![axis], metrics).unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    pool.install(|| sweep.run(&Progress::default())).unwrap();
    let cells: Vec<_> = sweep.cells().into_iter().flatten().collect();
    let finals: Vec<_> = cells.iter().map(|cell| cell.metrics[0]).collect();
    assert_eq!(finals, [120.0, 240.0, 360.0, 480.0, 600.0, 720.0]);
    let workers: BTreeSet<_> = cells.iter().map(|cell| cell.metrics[1] as u32).collect();
    assert_eq!(workers.len(), 3);
    assert!(!workers.contains(&std::process::id()));
}
