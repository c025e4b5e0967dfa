//! What a script declares, and what `cx` gives it.

use glam::DVec3;
use quarterstep_sim::explain::{Shape, Tone};
use quarterstep_sim::schema::Kind;
use quarterstep_sim::{ChannelKind, Document};

use crate::{Folder, assert_has, assert_is_pure, last, script_with, set, take_of};

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
}

#[test]
fn a_script_opens_by_itself_on_a_floor_and_its_state_is_its_channels() {
    let script = r#"return {
        params = { gravity = { default = 20, min = 0, max = 60, unit = "m/s^2", doc = "Heavier." } },
        inputs = { move = "axes", jump = "button" },
        init = function(cx)
            return { position = cx.start + vector.create(0, 9, 0), velocity = vector.zero, mode = "air",
                     arm = { angle = 3 }, trace = { 1, 2 }, never = math.huge, _own = 1 }
        end,
        step = function(state, params, input, cx)
            state.velocity -= vector.create(0, params.gravity * cx.dt, 0)
            local hit = cx:ray(state.position, vector.create(0, -1, 0), 20)
            cx:channel("height", if hit then hit.distance else 20)
            state.position += state.velocity * cx.dt
            state.pushed = input.move.y
        end }"#;
    let folder = Folder::new();
    let document = Document::open(&folder.write("Free Fall.luau", script)).unwrap();
    assert_eq!(document.scene().system().name, "free_fall");
    let take = take_of(&document);
    let mut names: Vec<_> = take.channels().iter().map(|channel| channel.name.as_str()).collect();
    names.sort_unstable();
    assert_eq!(names, ["arm.angle", "height", "mode", "never", "position", "pushed", "velocity"]);
    assert_eq!(take.channel("position").unwrap().kind, ChannelKind::Position);
    assert_eq!(take.channel("mode").unwrap().state_at(5), Some("air"));
    assert!(!take.channel("never").unwrap().has_value(5));
    // After n steps it has fallen g dt^2 n (n + 1) / 2, and the ray of the next step starts there.
    assert_near(take.column("height").unwrap().at(31), 9.0 - 20.0 / 3600.0 * 465.0);
    assert_eq!(take.column("pushed").unwrap().at(31), 1.0);
}

#[test]
fn every_kind_of_parameter_input_and_object_reaches_the_script_in_the_order_that_it_is_written() {
    let script = r#"return {
        params = {
            zeal = { default = 0.1, min = 0, max = 1 },
            air = { doc = "A group.", tries = { default = 3, min = 1, max = 8, whole = true },
                    drag = { default = vector.create(0.1, 0, 0), min = -1, max = 1 } },
            mode = { default = "slide", choices = { "slide", "bounce" } },
            bounce = { default = true, only_with = { mode = { "bounce" } } },
        },
        inputs = { lift = { kind = "axis", keys = { "Q", "E" } }, fly = "axes3", fire = "button" },
        setup = { fans = { list = { center = { default = vector.zero, role = "point" }, reach = { default = 2, role = "radius" } } } },
        init = function() return {} end,
        step = function(state, params, input, cx)
            state.sum = params.zeal + params.air.tries + params.air.drag.x
            state.mode, state.bounce = params.mode, params.bounce
            state.lift, state.fly, state.fire = input.lift, input.fly, input.fire
            state.position = cx.setup.fans[1].center + vector.create(0, cx.setup.fans[1].reach, 0)
        end }"#;
    // The far box moves the level's origin, which a script's places are relative to.
    let scene = "[params]\nair.tries = 5\n[[change]]\nat = 1\nmode = 'bounce'\nbounce = false\n\
        [[setup.fan]]\n[[input]]\nat = 0\nlift = -1\nfly = [0, 0.5, 1]\nfire = true\n";
    let folder = Folder::new();
    assert_has(&folder.script(script, scene).unwrap_err(), "did you mean `fans`");
    let scene = scene.replace("[[setup.fan]]", "[[setup.fans]]\ncenter = [5000.25, 1, 0]");
    let mut document = folder.script(script, &scene).unwrap();
    set(&mut document, "level.box.0.center=5000,-0.5,0");
    set(&mut document, "setup.position=5000,0,0");

    let system = document.scene().system();
    let keys: Vec<_> = system.params().leaves().into_iter().map(|(key, _)| key).collect();
    assert_eq!(keys, ["zeal", "air.tries", "air.drag", "mode", "bounce"]);
    assert!(
        matches!(document.scene().field("air.tries").unwrap().kind, Kind::Number(it) if it.whole)
    );
    assert_eq!(system.inputs.iter().map(|it| it.name).collect::<Vec<_>>(), ["lift", "fly", "fire"]);
    assert_eq!(system.inputs[0].controls[0].negative, Some("Q"));

    let take = take_of(&document);
    assert_ne!(take.level().origin().x, 0.0);
    assert_near(last(&take, "sum"), 5.2);
    assert_eq!(["lift", "fly.y", "fly.z", "fire"].map(|it| last(&take, it)), [-1.0, 0.5, 1.0, 1.0]);
    assert_eq!(
        [60, 61].map(|it| take.channel("mode").unwrap().state_at(it)),
        [Some("slide"), Some("bounce")]
    );
    assert_eq!(last(&take, "bounce"), 0.0);
    assert_eq!(take.channel("position").unwrap().vector_at(9), DVec3::new(5000.25, 3.0, 0.0));
    let handles = document.scene().handles(&take.explain(9));
    assert!(handles.iter().any(|handle| handle.key == "setup.fans.0.center"), "{handles:?}");
}

#[test]
fn queries_and_quaternions_agree_with_geometry() {
    let step = r#"local v = vector.create
        local down = v(0, -3, 0)
        state.ray = cx:ray(v(0, 2, 0), v(1, -1, 0), math.huge).distance
        state.sphere = cx:sweep_sphere(v(0, 2, 0), 0.5, down, 5).distance
        state.capsule = cx:sweep_capsule(v(0, 2, 0), v(1, 1.5, 0), 0.25, down, 5).distance
        local hits = cx:fan(v(0, 1, 0), 0, { v(0, 1, 0), v(0, -1, 1) }, 5)
        state.fan = v(#hits, hits[1].index, hits[1].distance)
        state.even = #cx:fan(v(0, 1, 0), 0, 100, 2)
        state.overlap = cx:overlap_sphere(v(3, 0.2, 1), 0.5)[1].distance
        state.apart = #cx:overlap_capsule(v(0, 1, 0), v(0, 2, 0), 0.5)
        state.closest = cx:closest(v(0, 0.7, 0), 1).distance
        local position, velocity, touched = cx:slide(v(0, 0.02, 0), v(6, -6, 0))
        state.slid, state.left, state.floor = position, velocity, touched.floor
        state.snapped = cx:snap(v(0, 0.3, 0), 0.5)
        state.too_high = select(2, cx:snap(v(0, 0.6, 0), 0.5)) == nil
        state.lift = cx:ray(v(20, 9, 0), down, 9).velocity.y
        local quarter = quat.axis_angle(v(0, 2, 0), math.pi / 2)
        state.turned = quat.identity:slerp(quarter * quarter:inverse() * quarter, 0.5) * v(1, 0, 0)
        state.look = quat.look(v(1, 0, 0)) * v(0, 0, -1)
        state.between = select(2, quat.between(v(1, 0, 0), v(1, 1, 0)):axis_angle())"#;
    let lift = "[[level.box]]\ncenter = [20, 1, 0]\nsize = [2, 1, 2]\nmotion = { travel = [0, 2, 0], period = 8 }";
    let take = take_of(&Folder::new().script(&script_with("", step), lift).unwrap());
    assert_eq!(take.stopped_by(), None);
    let root_half = 0.5_f64.sqrt();
    for (column, expected) in [
        ("ray", 8.0_f64.sqrt()),
        ("sphere", 1.5),
        ("capsule", 1.25),
        ("fan.x", 1.0),
        ("fan.y", 2.0),
        ("fan.z", 2.0_f64.sqrt()),
        // A quarter of a sphere's directions are more than 30 degrees below level.
        ("even", 25.0),
        ("overlap", -0.3),
        ("apart", 0.0),
        ("closest", 0.7),
        ("slid.x", 0.1),
        ("slid.y", 0.01),
        ("left.x", 6.0),
        ("left.y", 0.0),
        ("floor.y", 1.0),
        ("snapped.y", 0.01),
        ("too_high", 1.0),
        // Its height is 1 - cos(pi t / 4), which is steepest at 2 s.
        ("lift", std::f64::consts::FRAC_PI_4),
        ("turned.x", root_half),
        ("turned.z", -root_half),
        ("look.x", 1.0),
        ("between", std::f64::consts::FRAC_PI_4),
    ] {
        let found = last(&take, column);
        assert!((found - expected).abs() < 1e-4, "{column} is {found}, and not {expected}");
    }
}

#[test]
fn a_snap_takes_the_edge_of_a_step_for_a_floor_and_never_a_steep_slope() {
    let step = "local v = vector.create
        state.edge = select(2, cx:snap(v(-0.37, 3, 0), 1)) ~= nil
        state.steep = select(2, cx:snap(v(20, 4, 0), 3)) ~= nil
        state.allowed = select(2, cx:snap(v(20, 4, 0), 3, { max_slope = 65 })) ~= nil";
    let level = "[[level.box]]\ncenter = [1, 1.5, 0]\nsize = [2, 3, 2]\n\
        [[level.ramp]]\ncenter = [20, 2, 0]\nsize = [4, 4, 2]";
    let take = take_of(&Folder::new().script(&script_with("", step), level).unwrap());
    assert_eq!(["edge", "steep", "allowed"].map(|it| last(&take, it)), [1.0, 0.0, 1.0]);
}

#[test]
fn queries_prints_and_stages_are_steps_that_know_their_file_and_line() {
    let folder = Folder::new();
    folder.write("lib/probe.luau", "local down = require('../down')\nreturn function(cx)\n  return cx:ray(vector.one, down, 3)\nend");
    folder.write("down.luau", "return vector.create(0, -1, 0)");
    let step = "local hit = cx:stage('Outer', function()
        cx:value('speed', 2, 'm/s')
        return cx:stage('Inner', probe, cx)
    end)
    print('at', state.n, hit.distance)
    cx:finding('stuck', 'It is stuck.')";
    let take = take_of(
        &folder.script(&script_with("local probe = require('./lib/probe')", step), "").unwrap(),
    );
    let explanation = take.explain(7);
    let steps = explanation.steps.iter().enumerate();
    let found: Vec<_> = steps
        .map(|(index, it)| {
            format!("{} {} {}", explanation.depth(index), it.label, it.source.as_ref().unwrap())
        })
        .collect();
    let expected = [
        "0 Outer it.luau:5",
        "1 Inner it.luau:7",
        "2 Ray lib/probe.luau:3",
        "0 print it.luau:9",
        "0 Finding it.luau:10",
    ];
    assert_eq!(found, expected);
    assert_eq!(explanation.steps[0].values[0].1.to_string(), "2 m/s");
    assert_eq!(explanation.steps[3].summary, "at  7  1");
    assert_eq!((take.findings()[0].kind, take.findings()[0].last_tick), ("stuck", 120));
}

#[test]
fn what_init_does_is_tick_0s_explanation() {
    let script = "return { step = function() end, init = function(cx)\nprint('born') cx:channel('age', 7) return {} end }";
    let take = take_of(&Folder::new().script(script, "").unwrap());
    let step = take.explain(0).steps.remove(0);
    assert_eq!(format!("{} {}", step.summary, step.source.unwrap()), "born it.luau:2");
    assert_eq!(take.column("age").unwrap().at(0), 7.0);
    assert_eq!(take.explain(1).steps, []);
}

#[test]
fn a_script_draws_every_shape_a_map_a_camera_and_the_mannequin() {
    let script = r#"local a, b = vector.zero, vector.one
    return { layers = { rope = { color = "yellow" } }, init = function() return {} end, step = function() end,
    draw = function(state, params, cx)
        cx:point(a) cx:line(a, b, { layer = "rope" }) cx:arrow(a, b, 0.5) cx:sphere(a, 1, "red") cx:capsule(a, b, 1)
        cx:polygon({ a, b, -b }) cx:tile({ a, b, b, a }) cx:plume(a, b, 1) cx:label(a, "Here") cx:limb(a, b, 1)
        cx:block(a, b) cx:lamp(a, b, quat.identity, 1) cx:membrane(3, { a, a, a, b, b, b })
        cx:mannequin(b, { motion = "float" })
        cx:camera(b * 5, a)
        cx:map("Heat", 2, { 0, 1, 0 / 0, 4 }, { unit = "m" })
        cx:line(a, vector.normalize(a))
    end }"#;
    let explanation = take_of(&Folder::new().script(script, "").unwrap()).explain(3);
    let mut kinds: Vec<_> =
        explanation.marks.iter().map(|it| std::mem::discriminant(&it.shape)).collect();
    kinds.dedup();
    assert_eq!(kinds.len(), 14, "{:?}", explanation.steps);
    assert_eq!((explanation.marks[1].layer, explanation.marks[1].tone), ("rope", Tone::Yellow));
    assert!(matches!(explanation.marks[13].shape, Shape::Skin(_)));
    let sight = explanation.shot.unwrap().rotation * glam::Vec3::NEG_Z;
    assert!(sight.abs_diff_eq(-glam::Vec3::ONE.normalize(), 1e-5), "{sight}");
    let tones = &explanation.diagrams[0].map.as_ref().unwrap().pages[0].tones;
    assert_eq!(tones[..], [Tone::Scale(0.0), Tone::Scale(0.25), Tone::Dark, Tone::Scale(1.0)]);
    assert_eq!(explanation.steps.last().unwrap().label, "Shape left out");
}

#[test]
fn its_mathematics_is_libms_to_the_last_bit() {
    type Reference = fn(f64, f64) -> f64;
    let functions: [(&str, Reference); 9] = [
        ("x ^ y", libm::pow),
        ("math.pow(x, y)", libm::pow),
        ("math.atan2(x, y)", libm::atan2),
        ("math.sin(x)", |x, _| libm::sin(x)),
        ("cos(x)", |x, _| libm::cos(x)),
        ("math.tan(x)", |x, _| libm::tan(x)),
        ("math.exp(x)", |x, _| libm::exp(x)),
        ("math.log(x)", |x, _| libm::log(x)),
        ("math.tanh(y)", |_, y| libm::tanh(y)),
    ];
    for (expression, reference) in functions {
        // A channel is an `f32`, so the script compares. Other libraries differ on some of so many.
        let expected: Vec<_> =
            (1..=3000).map(f64::from).map(|n| reference(n / 97.0, n / 1013.0)).collect();
        let table = format!(
            "local cos, expected = math.cos, {{{}}}",
            format!("{expected:?}").trim_matches(['[', ']'])
        );
        let step = format!(
            "state.wrong = 0 for n, it in expected do local x, y = n / 97, n / 1013 \
             if {expression} ~= it then state.wrong += 1 end end"
        );
        let script = format!("--!optimize 2\n{}", script_with(&table, &step));
        let mut document = Folder::new().script(&script, "").unwrap();
        set(&mut document, "duration=0.05");
        assert_eq!(last(&take_of(&document), "wrong"), 0.0, "{expression}");
    }
}

#[test]
fn random_numbers_follow_the_seed_and_are_even() {
    let step = "state.die = math.random(6) state.share = math.random() state.other = cx:random()";
    let folder = Folder::new();
    let mut document = folder.script(&script_with("", step), "tick_rate = 1000").unwrap();
    assert_is_pure(&document);
    let take = take_of(&document);
    assert_eq!(["min(die)", "max(die)"].map(|it| take.measure(it).unwrap()), [1.0, 6.0]);
    for (metric, expected) in
        [("mean(die) ", 3.5), ("mean(6 * share)", 3.0), ("mean(12 * share * other)", 3.0)]
    {
        let found = take.measure(metric).unwrap();
        assert!((found - expected).abs() < 0.2, "{metric} is {found}");
    }
    set(&mut document, "seed=2");
    assert_ne!(take_of(&document).hash(), take.hash());
}

#[test]
fn a_curve_is_a_function_that_the_scene_can_reshape() {
    let script = |default: &str| {
        format!(
            "return {{ params = {{ lift = {{ default = {default}, min = 0, max = 4 }} }},\n\
             init = function(cx) return {{ position = cx.start, y = 0 }} end,\n\
             step = function(state, params) state.y = params.lift(0.25) end }}"
        )
    };
    let folder = Folder::new();
    let mut document = folder.script(&script("{ { 0, 4 }, { 1, 0 } }"), "").unwrap();
    assert_eq!(last(&take_of(&document), "y"), 3.0);
    crate::set(&mut document, "lift=[[0, 0], [0.25, 0.5], [1, 4]]");
    assert_eq!(last(&take_of(&document), "y"), 0.5);
    crate::assert_is_pure(&document);

    for (default, cause) in [
        ("{ 0, 4 }", "write a curve's default as"),
        ("{ { 0, 9 }, { 1, 0 } }", "outside the range"),
    ] {
        crate::assert_has(&folder.script(&script(default), "").err().unwrap(), cause);
    }
}
