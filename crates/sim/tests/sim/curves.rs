//! Curves as parameters: in a scene, in the mechanics, and in an engine's files.

use quarterstep_mechanics::curve::Curve;
use quarterstep_sim::export::Engine;
use quarterstep_sim::schema::{Kind, Value};
use quarterstep_sim::{Edit, Take};

use crate::{all_samples, sample, try_scene, values, vector_at};

const BENT: [[f32; 2]; 4] = [[0.0, 2.0], [0.25, 1.5], [0.6, 0.2], [1.0, 0.0]];

fn with(name: &str, assignments: &[&str]) -> Take {
    let scene = sample(name).scene().clone();
    let edits = assignments.iter().map(|it| Edit::parse(&scene, it).unwrap());
    Take::simulate(&scene.with(Edit::all(edits)).unwrap()).unwrap()
}

#[test]
fn a_bad_curve_is_refused_with_its_key_and_its_cause() {
    for (written, cause) in [
        ("1", "expected a curve, such as"),
        ("[[0, 1]]", "has 2 to 32 keys, and this has 1"),
        ("[0, 1]", "key 1 of the curve is not two finite numbers"),
        ("[[0, 1], [1, nan]]", "key 2 of the curve is not two finite numbers"),
        ("[[0, 1], [1.5, 1]]", "a curve runs from 0 to 1"),
        ("[[0.5, 1], [0.2, 1]]", "after the one at 0.5"),
        ("[[0.5, 1], [0.5, 2]]", "after the one at 0.5"),
        ("[[0, 1], [1, 3]]", "outside the range 0 to 2"),
    ] {
        let error =
            try_scene("magnets", &format!("params.force.falloff_shape = {written}")).err().unwrap();
        assert!(error.message.contains(cause), "{written}: {error}");
        assert_eq!(error.key.as_deref(), Some("params.force.falloff_shape"), "{error}");
    }
}

#[test]
fn a_flat_falloff_is_the_same_as_a_stronger_magnet() {
    let shaped = with("magnet_gap", &["force.strength=30", "force.falloff_shape=[[0, 2], [1, 2]]"]);
    let stronger = with("magnet_gap", &["force.strength=60"]);
    assert_eq!(values(&shaped, "player.position.z"), values(&stronger, "player.position.z"));
}

#[test]
fn a_half_pushed_stick_walks_at_the_curves_value() {
    let scene = "duration = 2\nsetup.mode = 'walk'\nparams.walk.speed = 4\n\
        params.walk.stick_response = [[0, 0], [0.5, 0.1], [1, 1]]\n\
        [[level.box]]\ncenter = [0, -0.5, 0]\nsize = [40, 1, 40]\n[[input]]\nat = 0\nmove = [0, 0.5]\n";
    let take = try_scene("locomotion", scene).unwrap();
    let speed = vector_at(&take, "feet", 120).distance(vector_at(&take, "feet", 60));
    assert!((speed - 0.4).abs() < 1e-3, "{speed}");
}

#[test]
fn every_built_in_curve_changes_some_sample() {
    let samples = all_samples();
    for system in quarterstep_sim::systems() {
        for (key, field) in system.params().leaves() {
            if !matches!(field.kind, Kind::Curve(_)) {
                continue;
            }
            let mut own =
                samples.iter().map(|it| it.scene()).filter(|it| it.system().name == system.name);
            let matters = own.any(|scene| {
                let edit = Edit::parse(scene, &format!("{key}=[[0, 0.9], [1, 0.3]]")).unwrap();
                Take::simulate(scene).unwrap().hash()
                    != Take::simulate(&scene.with(edit).unwrap()).unwrap().hash()
            });
            assert!(matters, "{key}");
        }
    }
}

/// What Unity and Unreal make of keys with a time, a value and two tangents: a cubic Bezier span.
fn engines_value(keys: &Value, names: [&str; 4], x: f64) -> f64 {
    let keys = keys.as_array().unwrap().iter();
    let keys: Vec<_> = keys.map(|key| names.map(|name| key[name].as_f64().unwrap())).collect();
    let pair = keys.windows(2).find(|pair| x <= pair[1][0]).unwrap();
    let [[x0, y0, _, leaving], [x1, y1, arriving, _]] = [pair[0], pair[1]];
    let t = (x - x0) / (x1 - x0);
    let mut points = vec![y0, y0 + leaving * (x1 - x0) / 3.0, y1 - arriving * (x1 - x0) / 3.0, y1];
    while points.len() > 1 {
        points = points.windows(2).map(|it| it[0] + (it[1] - it[0]) * t).collect();
    }
    points[0]
}

#[test]
fn each_engine_gets_the_same_shape() {
    let take =
        try_scene("magnets", &format!("duration = 0\nparams.force.falloff_shape = {BENT:?}"))
            .unwrap();
    let folder = tempfile::tempdir().unwrap();
    for engine in [Engine::Unity, Engine::Unreal, Engine::Bevy] {
        take.export(engine, folder.path()).unwrap();
    }
    let text = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    let unity: Value = serde_json::from_str(&text("MagnetsParams.default.json")).unwrap();
    let unreal: Value = serde_json::from_str(&text("MagnetsParams.json")).unwrap();
    for (keys, names) in [
        (&unity["forceFalloffShape"]["m_Curve"], ["time", "value", "inSlope", "outSlope"]),
        (
            &unreal[0]["ForceFalloffShape"]["EditorCurveData"]["Keys"],
            ["Time", "Value", "ArriveTangent", "LeaveTangent"],
        ),
    ] {
        for x in (0..=40_u8).map(|step| f32::from(step) / 40.0) {
            let theirs = engines_value(keys, names, x.into());
            assert!((theirs - f64::from(Curve::new(BENT).at(x))).abs() < 1e-5, "{theirs} at {x}");
        }
    }
    assert!(
        text("MagnetsParams.csv").contains("\"(EditorCurveData=(Keys=((InterpMode=RCIM_Cubic,")
    );
    let bevy: quarterstep_mechanics::magnets::Params =
        ron::from_str(&text("magnets_default.ron")).unwrap();
    assert_eq!(bevy.force.falloff_shape, Curve::new(BENT));
}
