//! What a game is given in a take, what is made of it, and how it can go wrong.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec3;
use quarterstep_sim::{Document, Edit, Recording, Scene, Take};

use super::{Game, assert_has, assert_near};

fn open(game: &Game, name: &str) -> Arc<Scene> {
    quarterstep_sim::trust(game.0.path());
    Document::open(&game.file(name)).unwrap().scene().clone()
}

/// How far along the ray a triangle is, and how squarely its front faces the ray.
fn meet(from: DVec3, along: DVec3, [a, b, c]: [DVec3; 3]) -> Option<(f64, f64)> {
    let front = (b - a).cross(c - a).try_normalize()?;
    let distance = (a - from).dot(front) / along.dot(front);
    let point = from + along * distance;
    let is_within = |(p, q): (DVec3, DVec3)| (q - p).cross(point - p).dot(front) >= -1e-9;
    let is_hit = distance > 0.0 && [(a, b), (b, c), (c, a)].into_iter().all(is_within);
    if is_hit { Some((distance, -along.dot(front))) } else { None }
}

#[test]
#[ignore = "needs Godot"]
fn the_level_is_where_godots_own_rays_hit_and_faces_them() {
    for engine in ["GodotPhysics3D", "Jolt Physics"] {
        let game =
            Game::of_script("shapes.gd", &format!("[physics]\n3d/physics_engine=\"{engine}\"\n"));
        game.write("scene.toml", "format = 1\nsystem = \"project.godot\"\nduration = 20\n");
        let take = Take::simulate(&open(&game, "scene.toml")).unwrap();
        assert_eq!(take.findings(), []);
        let level = take.level();
        let triangles =
            level.triangles().iter().map(|it| it.map(|it| it.as_dvec3() + level.origin()));
        let triangles: Vec<_> = triangles.collect();

        let mut objects = BTreeSet::new();
        let mut grazes = 0;
        for tick in 5..=take.ticks() {
            let from = take.channel("from").unwrap().vector_at(tick);
            let hit = take.channel("hit").unwrap().vector_at(tick);
            let object = take.channel("object").unwrap().state_at(tick).unwrap();
            objects.insert(object);
            let along = (hit - from).normalize();
            let met = triangles.iter().filter_map(|triangle| meet(from, along, *triangle));
            let (distance, facing) = met.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            assert!(facing > 0.0, "{engine}: {object} faces away on tick {tick}");

            // The six round shapes have facets, which a ray may just miss.
            let is_round = (3..=8).contains(&object[5..].parse().unwrap());
            let gap = (distance - from.distance(hit)).abs() * facing;
            if is_round && gap > 0.015 {
                grazes += 1;
                continue;
            }
            assert!(is_round || gap < 1e-3, "{engine}: {object} is {gap} m off on tick {tick}");
        }
        assert!(grazes <= 4, "{engine}: {grazes} rays miss a round shape");
        assert_eq!(objects.len(), 19, "{engine}: {objects:?}");
    }
}

#[test]
#[ignore = "needs Godot"]
fn input_and_changes_reach_the_game_on_their_ticks() {
    let game = Game::probe(
        "[params]\nPlayer.speed = 2\nPlayer.stats.power = 5\n\
         [[input]]\nat = 0\ngo_on = true\n[[input]]\nat = 0.05\ngo_on = false\n\
         [[input]]\nat = 0.5\ngo_on = 0.25\nkey_shift = true\nmouse = [0.1, 0.2]\n\
         [[input]]\nat = 0.55\ngo_on = 0\nkey_shift = false\nmouse = [0, 0]\n\
         [[change]]\nat = 0.5\nPlayer.speed = 1\n",
    );
    let take = game.columns("scene.toml");
    assert_eq!(take.ticks_with("Player.is_just_pressed"), [1, 31]);
    assert_eq!(take.ticks_with("Player.is_just_pressed_in_process"), [1, 31]);
    assert_eq!(take.ticks_with("Player.strength"), [1, 2, 3, 31, 32, 33]);
    assert_eq!(take.at("Player.strength", 31), 0.25);
    assert_eq!([0, 1, 30, 31].map(|tick| take.at("Player.events", tick)), [0.0, 1.0, 1.0, 2.0]);
    assert_eq!(take.ticks_with("Player.is_key_down"), [31, 32, 33]);
    assert_near(take.last("Player.look.x"), 30.0, 1e-3);
    assert_near(take.last("Player.look.y"), -60.0, 1e-3);

    assert_eq!(take.at("Player.speed_at_ready", 0), 2.0);
    assert_eq!([30, 31].map(|tick| take.at("Player.velocity.x", tick)), [2.0, 1.0]);
    assert_near(take.last("Player.position.x"), 1.5, 1e-4);
    assert_eq!(take.last("Player.power"), 5.0);
    assert_eq!(take.texts("Player.mood")[..2], ["CALM", "ANGRY"]);
    assert_eq!(take.ticks_with("Ball.velocity.y"), [21, 22, 23, 24]);
    assert_eq!(take.last("Player.ticks"), 60.0);

    let steps = game.run("explain scene.toml --tick 40");
    assert_has(&steps, "on tick 40");
    assert_has(&steps, "hit Wall after 1.9");

    let other =
        game.columns("scene.toml --set seed=5 --set tick_rate=120 --set setup.position=1,2,3");
    assert_ne!(other.at("Player.random", 0), take.at("Player.random", 0));
    assert_eq!(other.last("Player.ticks"), 120.0);
    assert_near(other.last("Player.position.x"), 2.5, 1e-4);
    assert_near(other.last("Player.position.y"), 2.5, 1e-4);
}

#[test]
#[ignore = "needs Godot"]
fn every_kind_of_variable_is_a_parameter_and_is_written_back() {
    let game = Game::probe("");
    let listed = game.run("params scene.toml");
    for words in ["How fast it goes.", "0 to 4", "m/s", "lives = 4", "level_2.reach", "Node_3"] {
        assert_has(&listed, words);
    }
    assert_eq!(listed.matches("How fast it goes.").count(), 1, "{listed}");
    let values = "--set Player.lives=7 --set Player.is_heavy=true --set Player.wind.y=0.25 \
        --set Player.size.y=3 --set Player.gait=run --set Player.fault=clock \
        --set Player.stats.power=0.1 --set Enemy_2_Gun.reach=20 --set Node_3.reach=1";
    let before = game.read("probe.tscn");
    game.run(&format!("apply scene.toml --dry-run {values}"));
    assert_eq!(game.read("probe.tscn"), before);

    let enemy = game.read("enemy.tscn");
    assert_eq!(game.run(&format!("apply scene.toml {values}")).lines().count(), 9);
    assert_eq!(game.read("enemy.tscn"), enemy, "its other instance would have changed");
    assert_has(&game.run(&format!("apply scene.toml {values}")), "has these values already");
    let scene = open(&game, "scene.toml");
    assert_eq!(scene.value("Enemy_1_Gun.reach"), 12.0);
    assert_eq!(scene.value("Enemy_2_Gun.reach"), 20.0);
    assert_eq!(*scene.value("Player.wind"), serde_json::json!([0.1, 0.25, 0.0]));
}

#[test]
#[ignore = "needs Godot"]
fn verify_catches_a_game_that_reads_the_clock_and_passes_one_that_draws_random_numbers() {
    let game = Game::probe("");
    game.run("verify scene.toml");
    let verdict = game.fail("verify scene.toml --set Player.fault=clock", 1);
    assert_has(&verdict, "first differs on tick 30, in `Player.clock`");
}

#[test]
#[ignore = "needs Godot"]
fn a_crash_a_quit_a_hang_and_a_script_error_are_findings_on_their_ticks() {
    let game = Game::probe("");
    let scene = open(&game, "scene.toml");
    // A game that quits still finishes its frame.
    let faults = [
        ("crash", "crash", 30, "on purpose"),
        ("quit", "crash", 31, "the game quit"),
        ("hang", "crash", 30, "hung"),
        ("error", "logged_error", 30, "probe.gd:"),
    ];
    for (fault, kind, tick, words) in faults {
        let faulty = scene.with(Edit::set("Player.fault", fault)).unwrap();
        let take = Take::simulate(&faulty).unwrap();
        let [finding] = take.findings() else { panic!("{fault}: {:?}", take.findings()) };
        assert_eq!((finding.kind, finding.tick), (kind, tick), "{fault}");
        assert_has(&finding.message, words);
    }
}

#[test]
#[ignore = "needs Godot"]
fn driving_from_the_middle_of_a_take_runs_the_game_on_the_new_input() {
    let game = Game::probe("");
    let take = Take::simulate(&open(&game, "scene.toml")).unwrap();
    let mut driven = Recording::begin(&take, 40);
    let inputs = take.scene().system().inputs;
    let held: Vec<f32> = inputs.iter().map(|input| f32::from(input.name == "go_on")).collect();
    for _ in 0..5 {
        assert!(driven.advance(&held));
    }
    let events = |take: &Take, tick| take.column("Player.events").unwrap().at(tick);
    assert_eq!([40, 41, 45].map(|tick| events(driven.take(), tick)), [0.0, 1.0, 1.0]);
    assert_eq!(events(&take, 45), 0.0);
}

#[test]
#[ignore = "needs Godot"]
fn a_level_and_a_player_that_come_late_are_found_and_a_moved_piece_is_an_actor() {
    let game = Game::of_script("late.gd", "");
    game.write("unused.gd", "func broken(:\n\trandomize()\n");
    game.write("scene.toml", "format = 1\nsystem = \"project.godot\"\nduration = 2\n");
    let scene = open(&game, "scene.toml").with(Edit::set("Player.speed", 3)).unwrap();
    let take = Take::simulate(&scene).unwrap();
    assert_eq!(take.findings(), []);
    assert_eq!(take.level().triangles().len(), 12);
    let speed = take.column("Player.velocity.x").unwrap();
    assert!(!speed.has_value(20));
    assert_eq!(speed.at(120), 3.0);
    assert_eq!(take.column("Wall.position.y").unwrap().at(120), 5.0);
}

#[test]
#[ignore = "needs Godot"]
fn a_change_to_its_files_makes_a_new_version() {
    let game = Game::probe("");
    let scene = open(&game, "scene.toml");
    assert!(scene.code().files().iter().any(|file| file.ends_with("probe.gd")));
    assert!(scene.reread_code(&Default::default()).is_same(scene.code()));

    game.replace("probe.gd", "Vector3(speed, 0, 0)", "Vector3(3 * speed, 0, 0)");
    let newer = scene.with_code(&scene.reread_code(&Default::default())).unwrap();
    let take = Take::simulate(&newer).unwrap();
    assert_eq!(take.column("Player.velocity.x").unwrap().at(1), 3.0);
}

#[test]
#[ignore = "needs Godot"]
fn a_menu_is_passed_over_and_a_2d_game_a_broken_file_and_an_old_add_on_are_named() {
    let game = Game::probe("player = \"Plaier\"\n");
    assert_has(&game.fail("run scene.toml", 2), "did you mean `Player`?");
    game.replace("gun.gd", "10.0", "10.0 +");
    assert_has(&game.fail("run project.godot", 2), "gun.gd:3");
    game.write("main.tscn", "[gd_scene format=3]\n[node name=\"Main\" type=\"Node2D\"]\n");
    game.replace("gun.gd", "10.0 +", "10.0");
    assert_eq!(open(&game, "project.godot").value("setup.scene"), "res://probe.tscn");
    std::fs::remove_file(game.file("probe.tscn")).unwrap();
    assert_has(&game.fail("run project.godot", 2), "a 2D game cannot be shown");
    game.write("main.tscn", "[gd_scene");
    assert_has(&game.fail("run project.godot", 2), "main.tscn");
    game.replace("addons/quarterstep/replay/host.gd", "VERSION: int = 1", "VERSION: int = 0");
    assert_has(&game.fail("run project.godot", 2), "out of date");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Godot"]
fn no_process_outlives_the_app_or_its_take() {
    let game = Game::probe("");
    let running = || {
        let processes = std::fs::read_dir("/proc").unwrap().flatten();
        let commands =
            processes.filter_map(|it| std::fs::read_to_string(it.path().join("cmdline")).ok());
        commands.filter(|command| command.contains(super::text(game.0.path()))).count()
    };
    let wait_until = |is_done: &dyn Fn() -> bool| {
        for _ in 0..3000 {
            if is_done() {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        panic!("{} are running", running());
    };
    let mut app = game.command("run scene.toml --set Player.fault=hang").spawn().unwrap();
    wait_until(&|| game.file("hanging").exists());
    assert_eq!(running(), 2, "one hangs, and one is kept ready");
    app.kill().unwrap();
    app.wait().unwrap();
    wait_until(&|| running() == 0);

    let take = Take::simulate(&open(&game, "scene.toml")).unwrap();
    wait_until(&|| running() <= 1);
    drop(take);
    wait_until(&|| running() == 0);
}
