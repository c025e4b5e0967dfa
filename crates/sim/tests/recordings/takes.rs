//! What a recording holds comes out as its take.

use glam::{DVec3, Quat, Vec3, dvec3, vec3};
use quarterstep_sim::explain::{Reading, Shape, Tone};
use quarterstep_sim::lab::{Hunt, Progress};
use quarterstep_sim::{Document, Edit, Take};

use crate::writer::{UNITY, UNREAL, Writer, doubles, floats};
use crate::{UNTURNED, fixture, found, open, take_of, values};

fn assert_near(actual: Vec3, expected: Vec3) {
    assert!(actual.distance(expected) < 1e-5, "{actual} is not {expected}");
}

/// The fixture is in Unreal's axes, so its (x, y, z) centimetres are our (x, z, y) / 100.
#[test]
fn the_first_recording_opens_whole() {
    let take = open("first.qrec", fixture(), None).unwrap();
    let scene = take.scene();
    assert_eq!((scene.title(), take.ticks(), scene.tick_rate()), ("Every record", 10, 50));
    assert_eq!(found(&take), [("logged_error", 5), ("dropped", 8)]);
    assert_eq!(take.caveats(), ["Records of unknown kinds are skipped: 2 of them."]);

    assert_eq!(take.channel("Player.position").unwrap().vector_at(4), dvec3(0.25, 1.0, 2.0));
    assert_eq!(take.channel("Player.anchor").unwrap().vector_at(4), dvec3(0.0, 5.0, 0.0));
    assert_eq!(take.channel("Player.velocity").unwrap().vector_at(4), dvec3(1.0, 3.0, 2.0));
    assert_eq!(take.channel("Player.rope").unwrap().unit, "cm");
    assert_eq!(take.channel("Player.mode").unwrap().state_at(6), Some("swing"));
    assert_eq!(take.search("Drone.position.y > 0").unwrap(), [2..=6]);
    assert_eq!(values(&take, "tune.walk.speed")[2..4], [Some(5.0), Some(7.5)]);
    let sliders = ["walk.speed", "walk.jumps", "fly"].map(|key| scene.value(key).to_string());
    assert_eq!(sliders, ["7.5", "2", "false"]);
    assert_eq!(take.level().triangles().len(), 2);

    let explained = take.explain(5);
    let steps: Vec<_> =
        explained.steps.iter().map(|it| (&*it.label, &*it.summary, it.parent)).collect();
    let expected = [
        ("Player", "swing", None),
        ("Find anchor", "found", Some(0)),
        ("Probe", "hits Floor at 1.00 m", Some(1)),
        ("Error", "rope broke", Some(0)),
        ("Drone", "", None),
    ];
    assert_eq!(steps, expected);
    let readings = [
        ("distance", Reading::Number(5.0, "")),
        ("toward", Reading::Vector(DVec3::Y)),
        ("why", Reading::Text("nearest".to_owned())),
    ];
    assert_eq!(explained.steps[1].values, readings);
    let shapes: Vec<_> = explained.marks.iter().map(|mark| (mark.tone, &mark.shape)).collect();
    for shape in [
        Shape::Point(Vec3::X),
        Shape::Line(Vec3::ZERO, Vec3::Y),
        Shape::Arrow(Vec3::X, Vec3::Z),
        Shape::Sphere(Vec3::Y, 0.5),
        Shape::Capsule(Vec3::ZERO, Vec3::Y, 0.25),
        Shape::Label(Vec3::Y, "here".to_owned()),
    ] {
        assert!(shapes.contains(&(Tone::Blue, &shape)), "{shape:?}");
    }
    let figure = take.figure(5).marks;
    assert_eq!(figure[0].shape, Shape::Block(Vec3::Y, Quat::IDENTITY, vec3(0.25, 1.0, 0.5)));
    assert!(matches!(&figure[1].shape, Shape::Mesh(triangles) if triangles.len() == 2));
}

#[test]
fn every_uneven_frame_is_a_tick_and_keeps_its_own_time() {
    let lengths = [0.016, 0.004, 0.25, 0.033, 0.016, 0.007];
    let mut times = vec![0.0];
    for frame in 0..299 {
        times.push(times[frame] + lengths[frame % lengths.len()]);
    }
    let mut writer = Writer::new();
    for (frame, time) in times.iter().enumerate() {
        writer.number("frame", frame as f32);
        writer.end_frame(5000.0 + time);
    }
    let take = take_of(&writer);
    assert_eq!(values(&take, "frame"), Vec::from_iter((0..300).map(|it| Some(f64::from(it)))));
    for (tick, time) in times.iter().enumerate() {
        assert!((take.scene().seconds_at(tick) - time).abs() < 1e-9, "{tick}");
        assert_eq!(take.scene().tick_at(take.scene().time_of(tick)), tick);
    }
    let first_after = times.iter().position(|time| *time > 10.0).unwrap();
    assert_eq!(take.search("time > 10").unwrap(), [first_after..=299]);
    assert!((take.measure("first(frame == 77)").unwrap() - times[77]).abs() < 1e-9);
    assert!(
        (take.measure("seconds(frame > 100)").unwrap() - (times[299] - times[100])).abs() < 1e-9
    );
    assert!((take.measure("max(frame_time)").unwrap() - 250.0).abs() < 1e-3);

    let cut_short = open("run.qrec", &writer.bytes, Some(&format!("duration = {}", times[50])));
    assert_eq!(cut_short.unwrap().ticks(), 50);
}

#[test]
fn actors_that_come_and_go_keep_their_places_and_the_player_leaves_the_trail() {
    let mut writer = Writer::new();
    for frame in 0..40_u32 {
        for bullet in (0..30).filter(|bullet| (*bullet..bullet + 6).contains(&frame)) {
            writer.actor(
                &format!("bullet #{bullet}"),
                [f64::from(bullet), 0.0, 0.1 * f64::from(frame)],
            );
        }
        if frame >= 10 {
            writer.actor("BP_Player_0", [0.0, 1.0, 0.0]);
        }
        writer.end_frame(f64::from(frame) / 60.0);
    }
    let take = take_of(&writer);
    assert_eq!(take.scene().system().trail, "BP_Player_0.position");
    assert_eq!(take.search("bullet_17.position.x == 17").unwrap(), [17..=22]);
    assert_eq!(found(&take), []);
    for tick in [0, 20, 39] {
        let actors = take.explain(tick).actors;
        assert_eq!((actors.len(), &*actors[18].name), (31, "bullet_17"));
        assert_eq!(actors[18].is_present, tick == 20);
    }
    assert_near(take.explain_actor(20, 18).subject.center, vec3(17.0, 0.0, 2.0));
    assert_eq!(take.figure(39).marks.len(), 1);
}

#[test]
fn names_that_clash_or_are_no_words_each_get_a_channel_or_a_slider_of_their_own() {
    let mut writer = Writer::new();
    let keys =
        ["duration", "jump", "jump.height", "Max Speed", "Max-Speed", "重力", "", "a.b.c.d.e.f.g"];
    for key in keys {
        writer.slider(key, 0, [50.0, 10.0, 10.0]);
    }
    writer.slider("wild", 1, [f64::NAN, f64::INFINITY, f64::NEG_INFINITY]);
    for frame in 0..300 {
        writer.number("rope length", 1.0);
        writer.number("rope_length", 2.0);
        writer.state("rope length", &format!("state {frame}"));
        writer.number("position", 3.0);
        writer.number("frame_time", 4.0);
        writer.end_frame(f64::from(frame));
    }
    let take = take_of(&writer);
    assert_eq!(take.scene().system().params().leaves().len(), keys.len() + 1);
    assert_eq!(take.scene().value("duration_2"), 50.0);
    let names = ["rope_length", "rope_length_2", "position_2", "frame_time"];
    assert_eq!(names.map(|name| values(&take, name)[9]), [1.0, 2.0, 3.0, 4.0].map(Some));
    let states = take.channel("rope_length_3").unwrap();
    assert_eq!([9, 299].map(|tick| states.state_at(tick)), [Some("state 9"), Some("other")]);
    assert_eq!(take.stopped_by(), None);
}

#[test]
fn an_engines_places_turns_and_triangles_land_where_its_level_file_has_them() {
    // An actor at our (4, 1, 8) that faces our +Z, over a floor, as each engine would hold them.
    let quarter_about_z = [0.0, 0.0, 0.5_f32.sqrt(), 0.5_f32.sqrt()];
    let unreal_floor = [[0.0, 0.0, 0.0], [900.0, 0.0, 0.0], [900.0, 900.0, 0.0], [0.0, 900.0, 0.0]];
    let unity_floor = [[0.0, 0.0, 0.0], [-9.0, 0.0, 0.0], [-9.0, 0.0, 9.0], [0.0, 0.0, 9.0]];
    let engines = [
        (UNREAL, "unreal_level", [400.0, 800.0, 100.0], quarter_about_z, unreal_floor),
        (UNITY, "unity_level", [-4.0, 1.0, 8.0], [0.0, 0.0, 0.0, 1.0], unity_floor),
    ];
    for (axes, name, position, rotation, floor) in engines {
        for is_declared in [true, false] {
            let mut writer = Writer::new();
            if is_declared {
                writer.game(axes, "");
            }
            writer.quad(1, floor);
            writer.level(1, "Floor", UNTURNED, [0.0; 3]);
            writer.actor("hero", position);
            writer.add(19, &[&floats(&rotation)]);
            writer.end_frame(0.0);
            let setup = if is_declared { String::new() } else { format!("setup.axes = '{name}'") };
            let take = open("run.qrec", &writer.bytes, Some(&setup)).unwrap();

            let subject = take.explain(0).subject;
            assert_near(subject.center, vec3(4.0, 1.0, 8.0));
            assert_near(subject.rotation * Vec3::NEG_Z, Vec3::Z);
            assert_eq!(take.level().bounds(), (Vec3::ZERO, vec3(9.0, 0.0, 9.0)));
            for &[a, b, c] in take.level().triangles() {
                assert_near((b - a).cross(c - a).normalize(), Vec3::Y);
            }
        }
    }
}

#[test]
fn a_game_that_is_far_from_its_origin_keeps_its_millimetres() {
    let mut writer = Writer::new();
    for frame in 0..10 {
        writer.named(18, "", &doubles(&[400_000.0 + 0.001 * f64::from(frame), 0.0, 0.0]));
        writer.end_frame(f64::from(frame) / 60.0);
    }
    let take = take_of(&writer);
    assert!((take.column("position.x").unwrap().at(7) - 400_000.007).abs() < 1e-6);
}

#[test]
fn a_recording_is_packed_compared_and_checked_and_is_refused_where_it_would_have_to_run_again() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.qrec");
    std::fs::write(&file, fixture()).unwrap();
    let mut document = Document::open(&file).unwrap();
    let take = Take::simulate(document.scene()).unwrap();

    let preset = folder.path().join("feel.toml");
    document.scene().save_preset(&preset).unwrap();
    document.apply(Edit::remove("params")).unwrap();
    assert_eq!(document.scene().read_preset(&preset).unwrap(), [("walk.speed".into(), 7.5.into())]);

    let refusal = Hunt::new(document.scene(), 3).run(&Progress::default()).unwrap_err();
    assert_eq!(refusal.to_string(), "a recording cannot be run again with other values");
    let refusal = document.save_as(&file).unwrap_err().to_string();
    assert!(refusal.contains("the name of a recording"), "{refusal}");

    let pack = folder.path().join("bug.qstep");
    document.scene().pack(&pack).unwrap();
    std::fs::remove_file(&file).unwrap();
    let unpacked = Take::simulate(Document::open(&pack).unwrap().scene()).unwrap();
    assert_eq!(take.compare(&unpacked).first_divergence, None);
    assert_eq!(unpacked.explain(5), take.explain(5));
}

#[test]
fn a_file_too_large_for_memory_is_read_in_place_and_says_so_if_it_is_written_over() {
    let mut writer = Writer::new();
    for frame in 0..700 {
        writer.number("frame", frame as f32);
        writer.line([frame as f32, 0.0, 0.0, 0.0, 0.0, 0.0]);
        writer.add(200, &[&[0; 100_000]]);
        writer.end_frame(f64::from(frame) / 60.0);
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("long.qrec");
    std::fs::write(&file, &writer.bytes).unwrap();
    let take = Take::simulate(Document::open(&file).unwrap().scene()).unwrap();
    assert_eq!(take.measure("mean(frame)").unwrap(), 349.5);
    for tick in [699, 3, 350] {
        assert_eq!(
            take.explain(tick).marks[0].shape,
            Shape::Line(Vec3::X * tick as f32, Vec3::ZERO)
        );
    }
    std::fs::write(&file, fixture()).unwrap();
    let summary = &take.explain(600).steps[0].summary;
    assert!(summary.contains("the file has changed since it was opened"), "{summary}");
}
