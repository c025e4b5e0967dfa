//! Comparing, sweeping, ranking, tuning and hunting, against arithmetic and against single runs.

use std::sync::Arc;

use quarterstep_sim::lab::{Axis, Hunt, Progress, Sweep, Tune, sensitivity};
use quarterstep_sim::{Document, Edit, Freedom, Scene, Take};

use crate::corpus::corpus;
use crate::{document, sample, simulate};

/// It walks along +X at `walk.speed`, from one second to the third.
fn walk(extra: &str) -> Arc<Scene> {
    let text = format!(
        "duration = 3\n{extra}\n[[level.box]]\ncenter = [0, -0.5, 0]\nsize = [200, 1, 200]\n[[input]]\nname = 'go'\nat = 1\nmove = [1]\n"
    );
    document(&text).scene().clone()
}

fn run(scene: &Scene, edit: Edit) -> Take {
    Take::simulate(&scene.with(edit).unwrap()).unwrap()
}

fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}

#[test]
fn takes_part_on_the_first_tick_that_a_change_can_touch() {
    let (scene, baseline) = (walk(""), run(&walk(""), Edit::all([])));
    let faster = run(&scene, Edit::set("walk.speed", 4));
    let comparison = baseline.compare(&faster);
    assert_eq!((comparison.first_divergence, comparison.paths_part), (Some(61), Some(61)));
    assert!((comparison.widest_gap - 2.0).abs() < 1e-3);
    let differences = scene.differences(faster.scene());
    assert_eq!(
        differences.iter().map(|it| [&*it.key, &it.ours, &it.theirs]).collect::<Vec<_>>(),
        [["walk.speed", "3.0", "4"]]
    );

    let same = run(&scene, Edit::all([Edit::set("walk.speed", 3), Edit::set("title", "Another")]));
    assert!(scene.differences(same.scene()).is_empty());
    assert_eq!(baseline.compare(&run(&scene, Edit::set("launch.speed", 9))).first_divergence, None);
    assert_eq!(
        baseline.compare(&run(&scene, Edit::set("duration", 2))).first_divergence,
        Some(121)
    );
    assert!(baseline.compare(&run(&scene, Edit::set("tick_rate", 120))).widest_gap < 0.02);
}

#[test]
fn a_cell_is_the_single_run_with_its_values_on_any_number_of_threads() {
    let scene = sample("magboots_corner").scene().with(Edit::set("duration", 3)).unwrap();
    let sweep = |threads| {
        let axes = ["magboots.estimator", "walk.speed=0.5:2:3", "tick_rate=30,60"]
            .map(|it| Axis::parse(&scene, it).unwrap());
        let sweep = Sweep::new(&scene, axes.into(), vec!["max(up_turn_rate)".into()]).unwrap();
        on_threads(threads, || sweep.run(&Progress::default())).unwrap();
        sweep
    };
    let (one, many) = (sweep(1), sweep(5));
    assert_eq!(one.cells(), many.cells());
    let mut cells = one.cells().into_iter().flatten();
    for estimator in ["hip_local", "hip_world", "feet_shell", "enclosed"] {
        for (speed, rate) in
            [0.5, 1.25, 2.0].into_iter().flat_map(|speed| [(speed, 30), (speed, 60)])
        {
            let edits = [
                Edit::set("magboots.estimator", estimator),
                Edit::set("walk.speed", speed),
                Edit::set("tick_rate", rate),
            ];
            let (take, cell) = (run(&scene, Edit::all(edits)), cells.next().unwrap());
            assert_eq!(
                (cell.hash, cell.metrics[0]),
                (take.hash(), take.measure("max(up_turn_rate)").unwrap())
            );
        }
    }
}

#[test]
fn sweeping_an_inputs_time_gives_its_window() {
    // Setting off at t ends at 3 (3 - t) m, which is in bounds from t = 0.9 to 1.2.
    let scene = walk("expect = [{ metric = 'final(feet.x)', min = 5.39, max = 6.31 }]");
    let sweep =
        Sweep::new(&scene, vec![Axis::parse(&scene, "input.go.at=0.5:1.5:61").unwrap()], vec![])
            .unwrap();
    sweep.run(&Progress::default()).unwrap();
    assert_eq!(sweep.windows(), ["passes from 0.9 to 1.2: a window of 317 ms"]);
}

#[test]
fn a_cancelled_job_stops_inside_a_long_take() {
    let (scene, progress) =
        (walk("").with(Edit::set("duration", 3600)).unwrap(), Progress::default());
    let sweep =
        Sweep::new(&scene, vec![Axis::parse(&scene, "seed=1:900:900").unwrap()], vec![]).unwrap();
    std::thread::scope(|scope| {
        let job = scope.spawn(|| sweep.run(&progress));
        while progress.count().1 == 0 {
            std::thread::yield_now();
        }
        progress.cancel();
        assert!(job.join().unwrap().unwrap_err().message.contains("cancelled"));
    });
    assert!(sweep.cells().iter().all(Option::is_none));
}

#[test]
fn the_ranking_has_the_slider_that_matters_on_top() {
    let (now, ranking) = sensitivity(&walk(""), "final(feet.x)", &Progress::default()).unwrap();
    assert_eq!((ranking[0].key.as_str(), ranking[0].values), ("walk.speed", [2.7, 3.3]));
    assert!(
        (now - 6.0).abs() < 1e-3
            && (ranking[0].changes[0] + 0.6).abs() < 1e-3
            && ranking[1].size() < 1e-3
    );
}

fn tuning(scenes: &[&str]) -> Tune {
    let mut tune = Tune::new(
        scenes
            .iter()
            .map(|bounds| walk(&format!("expect = [{{ metric = 'final(feet.x)', {bounds} }}]")))
            .collect(),
    );
    tune.freedoms =
        vec![Freedom::new("walk.speed", 0.0, 10.0), Freedom::new("launch.speed", 0.0, 10.0)];
    tune
}

fn speed_of(tune: &Tune) -> (bool, f64) {
    let tuned = tune.run(&Progress::default()).unwrap();
    assert_eq!(tuned.values[1].1, 3.5, "a parameter that does not matter stays");
    (tuned.passed, tuned.values[0].1.as_f64().unwrap())
}

#[test]
fn tuning_finds_the_nearest_speed_that_passes_every_scene() {
    let is_near = |(passed, speed): (bool, f64), wanted: (bool, f64)| {
        passed == wanted.0 && (speed - wanted.1).abs() < 0.03
    };
    assert!(is_near(speed_of(&tuning(&["min = 10"])), (true, 5.0)));
    assert!(is_near(speed_of(&tuning(&["min = 10", "min = 15, max = 15.2"])), (true, 7.5)));
    assert!(is_near(speed_of(&tuning(&["min = 50"])), (false, 10.0)));
    assert_eq!(speed_of(&tuning(&["min = 2"])), (true, 3.0));
    let mut slowest = tuning(&["min = 2"]);
    slowest.minimise = Some("max(speed)".into());
    assert!(is_near(speed_of(&slowest), (true, 1.0)));
    let [one, many] =
        [1, 5].map(|threads| on_threads(threads, || speed_of(&tuning(&["min = 10"]))));
    assert_eq!(one, many);
}

#[test]
fn a_saved_test_fails_while_the_fault_is_there_and_then_guards_the_fix() {
    let passes = |scene: &Scene, edit| run(scene, edit).measure("passed").unwrap() == 1.0;
    let as_test = |take: Take| take.scene().with(take.as_test().unwrap()).unwrap();
    let (corner, fix) =
        (sample("magboots_corner").scene().clone(), || Edit::remove("magboots.estimator"));
    let failing = as_test(run(&corner, Edit::all([])));
    assert!(!passes(&failing, Edit::all([])));
    let guard = as_test(run(&corner, fix()));
    assert!(
        passes(&guard, Edit::all([]))
            && run(&failing, fix()).measure("expect.no oscillation") == Ok(0.0)
    );
    assert!(
        !passes(&guard, Edit::set("magboots.estimator", "hip_local"))
            && !passes(&guard, Edit::set("walk.speed", 1.1))
    );
}

#[test]
fn a_saved_test_pins_a_metric_that_the_end_point_does_not_show() {
    // However fast it walks, it ends against the same wall.
    let room =
        "[[level.room]]\ncenter = [0, 2, 0]\nsize = [6, 4, 6]\n[[input]]\nat = 0\nmove = [0, 1]\n";
    let walk = crate::document(&format!("duration = 2\n{room}")).scene().clone();
    let take = run(&walk, Edit::all([]));
    let failures_at = |speed: f64, test: &Scene| {
        let verdicts = run(test, Edit::set("walk.speed", speed)).check().unwrap();
        verdicts.iter().filter(|verdict| !verdict.passed).count()
    };
    let test_of = |metrics: &[&str]| {
        let metrics: Vec<_> = metrics.iter().map(|it| it.to_string()).collect();
        take.as_test_of(&metrics).map(|edit| walk.with(edit).unwrap())
    };
    assert_eq!(failures_at(3.5, &test_of(&[]).unwrap()), 0);
    let pinned = test_of(&["max(speed)", "first(feet.z < -2)", "max(speed)"]).unwrap();
    assert_eq!([2.5, 3.0, 3.03, 3.5].map(|speed| failures_at(speed, &pinned)), [2, 0, 0, 2]);

    // Saving it again adds nothing.
    let again =
        pinned.with(run(&pinned, Edit::all([])).as_test_of(&["max(speed)".into()]).unwrap());
    assert_eq!(run(&again.unwrap(), Edit::all([])).check().unwrap().len(), 4);

    // With no metric named, it takes those of the scene's own checks, over their own spans.
    let loose = serde_json::json!({ "metric": "mean(speed)", "to": 0.5, "min": 1 });
    let checked = run(&walk, Edit::append("expect", [loose]));
    let own = checked.scene().with(checked.as_test().unwrap()).unwrap();
    assert_eq!([3.0, 3.5].map(|speed| failures_at(speed, &own)), [0, 1]);

    for (metric, cause) in [("max(sped)", "`speed`"), ("first(speed > 9)", "has no value")] {
        let error = test_of(&[metric]).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn an_entry_that_needs_a_finding_shows_a_flaw_unless_it_says_otherwise() {
    let entries = [
        "metric = 'count(pop)'\nmin = 1",
        "metric = 'count(pop)'\nmax = 0",
        "metric = 'count(pop)'\nmin = 1\nflaw = false",
        "metric = 'max(speed)'\nmin = 1",
        "metric = 'max(speed)'\nmin = 1\nflaw = true",
    ];
    let text: String = entries.iter().map(|entry| format!("[[expect]]\n{entry}\n")).collect();
    let verdicts =
        crate::simulate(&crate::document(&format!("duration = 0\n{text}"))).check().unwrap();
    let flaws: Vec<_> = verdicts.iter().map(|verdict| verdict.shows_flaw).collect();
    assert_eq!(flaws, [true, false, false, false, true]);
}

/// Returns the kinds that it caught, having checked that each saved scene shows its own.
fn hunt(scene: &Arc<Scene>, runs: usize, seed: u64) -> Vec<&'static str> {
    let (mut hunt, folder) = (Hunt::new(scene, runs), tempfile::tempdir().unwrap());
    hunt.seed = seed;
    let catches = hunt.run(&Progress::default()).unwrap();
    for catch in &catches {
        let take =
            Take::simulate(Document::open(&catch.save_in(folder.path()).unwrap()).unwrap().scene())
                .unwrap();
        // In the short scene, a shake may be under way before it comes to the place.
        let passes_the_place = (catch.finding.tick..=catch.finding.last_tick).any(|tick| {
            let mut then = catch.finding.clone();
            then.tick = tick;
            take.place_of(&then).distance(catch.place) < 0.01
        });
        assert!(
            take.findings().contains(&catch.finding)
                && passes_the_place
                && take.measure("passed").unwrap() == 0.0,
            "{catch:?}"
        );
        assert!(take.ticks() <= 180);
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), catches.len());
    catches.iter().map(|catch| catch.finding.kind).collect()
}

#[test]
fn a_hunt_finds_where_the_hip_estimator_shakes_and_repeats_itself() {
    let scene = sample("magboots_corner").scene().clone();
    let [one, many] = [1, 5].map(|threads| on_threads(threads, || hunt(&scene, 24, 1)));
    assert!(one.contains(&"oscillation") && one == many, "{one:?}");
}

#[test]
fn a_hunt_on_open_ground_finds_no_pop_of_the_pelvis_at_thirty_ticks_a_second() {
    let text = "tick_rate = 30\nsetup.mode = 'magboots'\nduration = 1\n\
        [[level.box]]\ncenter = [0, -0.5, 0]\nsize = [200, 1, 200]";
    assert_eq!(hunt(document(text).scene(), 200, 1), [""; 0]);
}

#[test]
#[ignore = "needs the corpus"]
fn a_hunt_in_the_dungeon_catches_the_hip_estimator_and_nothing_on_defaults() {
    let dungeon = Document::open(&corpus().join("levels/dungeon.obj")).unwrap().scene().clone();
    let caught = hunt(&dungeon.with(Edit::set("magboots.estimator", "hip_local")).unwrap(), 60, 1);
    println!("{} catches with hip_local", caught.len());
    assert!(caught.contains(&"oscillation"));
    assert_eq!(hunt(&dungeon, 600, 2), [""; 0]);
    assert_eq!(hunt(&dungeon.with(Edit::set("setup.mode", "walk")).unwrap(), 600, 1), [""; 0]);
}

/// Each is a scene that a hunt saved, and names its level by the file's name alone.
#[test]
#[ignore = "needs the corpus"]
fn what_hunts_caught_on_real_levels_stays_mended() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/catches");
    let levels = format!("path = \"{}/", corpus().join("levels").display());
    let mut count = 0;
    for file in std::fs::read_dir(folder).unwrap() {
        let path = file.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap().replace("path = \"", &levels);
        let take = simulate(&Document::from_text("catch", &text).unwrap());
        assert_eq!(take.findings(), [], "{path:?}");
        count += 1;
    }
    assert!(count > 0);
}

#[test]
#[ignore = "needs the corpus"]
fn the_dungeons_worst_corners_neither_hold_a_walker_nor_shake_it() {
    let corners = [
        // Creeping along a ledge.
        "feet = [16.320486, 17.231579, -75.48003]\nrotation = [0, -0.4851913, 0, 0.8744081]
        floor = { point = [16.27229, 17.320671, -75.74292], normal = [0.11900279, 0.751324, 0.64911526], body = 0 }
        [[input]]\nat = 0.6667\nmove = [0.04, -1]\n[[input]]\nat = 1.7167\nmove = [-1, -1]",
        // Perched on a sliver of slope between steeper ones.
        "feet = [-15.407945, 5.0678554, -10.880841]\nrotation = [0, -0.5466134, 0, 0.8373851]
        floor = { point = [-15.130195, 5.1715336, -10.824518], normal = [-0.68580204, 0.71437734, -0.13907024], body = 0 }
        [[input]]\nat = 0\nmove = [1, -0.81]\n[[input]]\nat = 1.1\nmove = [-0.72, 0.89]
        [[input]]\nat = 1.45\nmove = [-1, 0.57]",
    ];
    let level = corpus().join("levels/dungeon.obj");
    for corner in corners {
        let take = simulate(&document(&format!(
            "duration = 3\n[[level.mesh]]\npath = {level:?}\n[start]\norigin = [0, 0, 0]
            [start.state.character]\nmode = 'walk'\n{corner}"
        )));
        assert_eq!(take.findings(), [], "{corner}");
    }
}
