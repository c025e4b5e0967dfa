//! Packs, exports and traces.

use std::io::Write;
use std::path::Path;

use glam::dvec3;
use quarterstep_mechanics::{companion, locomotion, magnets, turret};
use quarterstep_sim::export::Engine;
use quarterstep_sim::{Document, Edit, Take};
use serde_json::{Value, json};

use crate::{document, sample, simulate, vector_at};

const FLOOR: &str = "[[level.box]]\ncenter = [0, -0.5, 0]\nsize = [90, 1, 90]\n";

#[test]
fn a_pack_outlives_its_source_and_saves_with_its_files() {
    let (source, out) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let corners: [f32; 9] = [-9., 0., 9., 9., 0., 9., 0., 0., -30.];
    let model = json!({
        "asset": { "version": "2.0" }, "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "byteLength": 36, "uri": "../the%20data.bin" }],
    });
    let scene = "format = 1\nsystem = 'locomotion'\nlevel.mesh = [{ path = 'art/a.gltf' }, { path = 'art/a.gltf', center = [0, 0.1, -9] }]\ninput = [{ at = 0, move = [0, 1] }]";
    std::fs::create_dir(source.path().join("art")).unwrap();
    std::fs::write(source.path().join("art/a.gltf"), model.to_string()).unwrap();
    std::fs::write(source.path().join("the data.bin"), corners.map(f32::to_le_bytes).concat())
        .unwrap();
    std::fs::write(source.path().join("a.toml"), scene).unwrap();
    let (original, pack) =
        (Document::open(&source.path().join("a.toml")).unwrap(), out.path().join("a.qstep"));
    let hash = simulate(&original).hash();
    original.scene().pack(&pack).unwrap();
    source.close().unwrap();

    let mut opened = Document::open(&pack).unwrap();
    assert_eq!(simulate(&opened).hash(), hash);
    assert!(opened.save_as(&pack).unwrap_err().message.contains("ends in .toml"));
    opened.apply(Edit::set("title", "Mine")).unwrap();
    opened.save_as(&out.path().join("mine.toml")).unwrap();
    drop(opened);
    assert_eq!(simulate(&Document::open(&out.path().join("mine.toml")).unwrap()).hash(), hash);
}

#[test]
fn a_pack_cannot_reach_outside_its_own_folder() {
    let folder = tempfile::tempdir().unwrap();
    let (path, victim) = (folder.path().join("a.qstep"), folder.path().join("victim"));
    let open = |mesh: &str, name: &str| {
        let mut zip = zip::ZipWriter::new(std::fs::File::create(&path).unwrap());
        let scene = format!("format = 1\nsystem = 'locomotion'\n[[level.mesh]]\npath = '{mesh}'");
        for (name, text) in [("scene.toml", scene.as_str()), (name, "v 0 0 0")] {
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        zip.finish().unwrap();
        Document::open(&path).map(drop)
    };
    assert_eq!(open("files/a.obj", "files/a.obj"), Ok(()));
    let climbing = format!("files/../../../..{}", victim.display());
    for name in [victim.to_str().unwrap(), &climbing, "files/..\\..\\victim", "files/C:victim"] {
        assert!(open("files/a.obj", name).unwrap_err().message.contains("outside"), "{name}");
        assert!(open(name, "files/a.obj").unwrap_err().message.contains("outside"), "{name}");
    }
    assert!(!victim.exists());
    std::fs::write(&path, "PK").unwrap();
    assert!(Document::open(&path).unwrap_err().message.contains("not a valid pack"));
}

fn exported(take: &Take, engine: Engine) -> impl Fn(&str) -> String + use<> {
    let folder = tempfile::tempdir().unwrap();
    take.export(engine, folder.path()).unwrap();
    move |name| std::fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn unreal_gets_centimetres_and_the_others_metres() {
    let variant =
        "[[variant]]\nname = 'slow one'\nset = ['force.strength=2', 'force.reading=unclamped']\n";
    let take =
        crate::try_scene("magnets", &format!("duration = 0\nparams.player.speed = 4.1\n{variant}"))
            .unwrap();
    let unreal = exported(&take, Engine::Unreal);
    let rows: Value = serde_json::from_str(&unreal("MagnetsParams.json")).unwrap();
    let members = [
        "Name",
        "PlayerSpeed",
        "ForceStrength",
        "ForceFalloff",
        "PlayerMaxSlope",
        "ForceReading",
        "bJumpRepelEnabled",
    ];
    assert_eq!(
        json!(members.map(|it| &rows[0][it])),
        json!(["Default", 410.0, 5500.0, 0.0008, 38.0, "Clamped", true])
    );
    assert_eq!(
        json!(members.map(|it| &rows[1][it])),
        json!(["SlowOne", 410.0, 200.0, 0.0008, 38.0, "Unclamped", true])
    );
    let (header, count) =
        (unreal("MagnetsParams.h"), take.scene().system().params().leaves().len());
    let keys = || rows[0].as_object().unwrap().keys();
    assert!(
        keys().count() == count + 2
            && keys().skip(1).all(|key| header.contains(&format!(" {key}")))
    );
    assert!(header.contains("float PlayerSpeed = 410.0f;") && header.contains("In 1/cm."));
    assert!(
        unreal("MagnetsParams.csv").starts_with(&keys().cloned().collect::<Vec<_>>().join(","))
    );

    let unity: Value =
        serde_json::from_str(&exported(&take, Engine::Unity)("MagnetsParams.slow_one.json"))
            .unwrap();
    assert_eq!(json!([unity["playerSpeed"], unity["forceReading"]]), json!([4.1, 1]));
    let godot = exported(&take, Engine::Godot)("magnets_slow_one.tres");
    assert!(
        godot.contains("\nforce_strength = 2.0\n")
            && godot.contains("\nforce_reading = \"unclamped\"\n")
    );
}

#[test]
fn the_mechanics_read_their_own_export() {
    let ron = |name: &str, system: &str| {
        let take =
            Take::simulate(&sample(name).scene().with(Edit::set("duration", 0)).unwrap()).unwrap();
        exported(&take, Engine::Bevy)(&format!("{system}_default.ron"))
    };
    let mut expected = locomotion::Params::default();
    (expected.walk.speed, expected.magboots.estimator) =
        (1.0, locomotion::magboots::Estimator::HipLocal);
    assert_eq!(ron::from_str(&ron("magboots_corner", "locomotion")), Ok(expected));
    assert_eq!(
        ron::from_str::<magnets::Params>(&ron("magnet_gap", "magnets")).unwrap().force.strength,
        22.0
    );
    assert_eq!(ron::from_str(&ron("turret_offset", "turret")), Ok(turret::Params::default()));
    ron::from_str::<companion::Params>(&ron("companion_events", "companion")).unwrap();
    ron::from_str::<quarterstep_mechanics::flight::Params>(&ron("forcefield_prototypes", "flight"))
        .unwrap();
    ron::from_str::<quarterstep_mechanics::drones::Params>(&ron("drones_obstacles", "drones"))
        .unwrap();
}

#[test]
fn a_users_words_stay_words_in_every_generated_file() {
    let words = "=cmd()\"*/ EVIL\\\nEVIL\u{2028}EVIL\\";
    let mut document = document("duration = 0");
    let variant = json!({ "name": words.replace('.', ""), "set": ["walk.speed=2"] });
    document
        .apply(Edit::all([Edit::set("title", words), Edit::append("variant", [variant])]))
        .unwrap();
    for &engine in Engine::ALL {
        let folder = tempfile::tempdir().unwrap();
        for path in simulate(&document).export(engine, folder.path()).unwrap() {
            let text = std::fs::read_to_string(&path).unwrap();
            assert_eq!(path.parent(), Some(folder.path()));
            match path.extension().unwrap().to_str().unwrap() {
                // These two hold no title.
                _ if path.ends_with("locomotion_setup.json") => {
                    _ = serde_json::from_str::<Value>(&text).unwrap()
                }
                "import" => assert!(!text.contains("EVIL")),
                "json" => assert!(
                    serde_json::from_str::<Value>(&text)
                        .unwrap()
                        .to_string()
                        .contains(&json!(words).to_string())
                ),
                "csv" => {
                    let rows: Vec<_> = csv::Reader::from_reader(text.as_bytes())
                        .into_records()
                        .map(Result::unwrap)
                        .collect();
                    assert!(rows.iter().flatten().all(|cell| !cell.starts_with('=')));
                }
                _ => {
                    let [line] =
                        text.lines().filter(|line| line.contains("EVIL")).collect::<Vec<_>>()[..]
                    else {
                        panic!("{path:?}")
                    };
                    let (before, quoted) = line.split_at(line.find('"').unwrap());
                    assert!(before.starts_with(['/', '#']) || before == "title = ");
                    assert!(!line.contains("*/") && line.is_ascii());
                    assert_eq!(
                        serde_json::from_str::<String>(quoted.trim_end_matches('.')).unwrap(),
                        words
                    );
                }
            }
        }
    }
}

fn read_trace(take: &Take, text: &str, engine: Engine) -> quarterstep_sim::Result<Take> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("log.csv"), text).unwrap();
    take.read_trace(Path::new(&folder.path().join("log.csv")), engine)
}

#[test]
fn a_trace_is_in_the_engines_axes_and_comes_back_as_it_went() {
    // It faces +X, which is a quarter turn to the right, and walks forward and to its left.
    let take = simulate(&document(&format!(
        "duration = 1\nsetup.forward = [1, 0, 0]\n{FLOOR}[[input]]\nat = 0\nmove = [-0.6, 0.8]"
    )));
    let half = 0.5_f64.sqrt();
    let cases = [
        (Engine::Unreal, [180.0, 240.0, 41.0, 0.0, 0.0, half, half]),
        (Engine::Unity, [2.4, 0.41, 1.8, 0.0, half, 0.0, half]),
        (Engine::Godot, [2.4, 0.41, -1.8, 0.0, -half, 0.0, half]),
    ];
    for (engine, expected) in cases {
        let text = exported(&take, engine)("locomotion_trace.csv");
        let last =
            text.lines().last().unwrap().split(',').skip(1).map(|it| it.parse::<f64>().unwrap());
        assert!(
            last.zip(expected).all(|(found, it)| (found - it).abs() < 1e-3 * it.abs().max(1.0)),
            "{engine:?}"
        );
        let back = read_trace(&take, &text, engine).unwrap();
        assert!(
            take.compare(&back).widest_gap < 1e-5
                && (back.measure("final(speed)").unwrap() - 3.0).abs() < 1e-3
        );
        let [ours, theirs] = [&take, &back].map(|it| it.figure(30).subject.rotation);
        assert!(ours.dot(theirs).abs() > 1.0 - 1e-6);
    }
}

#[test]
fn a_games_log_is_resampled_however_it_was_saved() {
    let take = simulate(&document(FLOOR));
    let logs = [
        "time,x,y,z,fps\n10,0,0,50,60\n10.5,100,0,50,60\n12,100,300,50,60\n",
        "\u{feff}Run 7\r\n\r\nX;Time;Y;Z\r\n0;10;0;50\r\n;;;\r\n100;10,5;0;50\r\n100,0;12;300;50\r\n",
    ];
    for text in logs {
        let trace = read_trace(&take, text, Engine::Unreal).unwrap();
        assert_eq!(trace.ticks(), 120);
        assert!(vector_at(&trace, "pivot", 15).distance(dvec3(0.0, 0.5, -0.5)) < 1e-6);
        assert!(vector_at(&trace, "pivot", 60).distance(dvec3(1.0, 0.5, -1.0)) < 1e-6);
    }
    let faults = [
        ("t,x,y,z\n0,0,0,0", "no line names the columns"),
        ("time,x,y\n0,0,0", "expected the columns"),
        ("time,x,y,z\n0,0,0,0\n1,0,nan,0", "log.csv:3: expected a number for `y`"),
        ("time,x,y,z\n1,0,0,0\n0,0,0,0", "log.csv:3: the time goes backwards"),
        ("time,x,y,z\n0,5,0,0,0", "more cells than"),
        ("time;x;y;z\n0;2,5;0;0\n1;1.200;0;0", "log.csv:3: `1.200` has a point"),
        ("time,x,y,z\n0,0,0,0\n9999,0,0,0", "outside the range"),
    ];
    for (text, message) in faults {
        let error = read_trace(&take, text, Engine::Unity).err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
}
