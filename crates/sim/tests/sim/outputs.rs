//! What a file may be written over, and what a document knows of its own file.

use std::fs;

use quarterstep_sim::output::{Content, Destination};
use quarterstep_sim::{Document, Edit, Take};

use crate::{HEAD, simulate, try_scene};

const FLOOR: &str = "v -9 0 9\nv 9 0 9\nv 9 0 -9\nv -9 0 -9\nf 1 2 3 4\n";
const ON_FLOOR: &str = "duration = 0.1\n[[level.mesh]]\npath = 'floor.obj'\n";

#[test]
fn each_content_replaces_only_its_own_kind() {
    use Content::{Other, Pack, Preset, Scene};
    let folder = tempfile::tempdir().unwrap();
    let cases: [(&str, String, &[Content]); 8] = [
        ("scene.toml", format!("{HEAD}duration = 1"), &[Scene]),
        ("scene.txt", format!("{HEAD}duration = 1"), &[Scene]),
        ("slip.toml", format!("{HEAD}duration = = 1"), &[Scene]),
        ("preset.toml", format!("{HEAD}[params]\nwalk.speed = 1"), &[Scene, Preset]),
        ("bug.qstep", "PK".to_owned(), &[Pack]),
        ("floor.OBJ", FLOOR.to_owned(), &[]),
        ("table.csv", "tick,time\n".to_owned(), &[Scene, Preset, Pack, Other]),
        ("empty.toml", String::new(), &[Scene, Preset, Pack, Other]),
    ];
    for (name, text, expected) in cases {
        let path = folder.path().join(name);
        fs::write(&path, text).unwrap();
        let mut allowed = vec![Scene, Preset, Pack, Other];
        allowed.retain(|&content| Destination::new(&path, content, &[]).is_ok());
        assert_eq!(allowed, expected, "{name}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 8);
}

#[test]
fn a_scene_that_is_saved_there_during_the_work_is_not_replaced_either() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    let destination = Destination::new(&path, Content::Preset, &[]).unwrap();
    fs::write(&path, format!("{HEAD}duration = 1")).unwrap();
    assert!(destination.write(b"preset").unwrap_err().message.contains("replace a scene"));
}

#[test]
fn a_recovered_draft_knows_whether_its_file_changed_meanwhile() {
    let folder = tempfile::tempdir().unwrap();
    let [path, draft, older] =
        ["a.toml", "draft.json", "older.json"].map(|it| folder.path().join(it));
    fs::write(&path, HEAD).unwrap();
    let mut document = Document::open(&path).unwrap();
    document.apply(Edit::set("walk.speed", 1.5)).unwrap();
    document.save_draft(&draft).unwrap();
    assert!(!Document::recover(&draft).unwrap().has_changed_on_disk());

    // A draft as the first release wrote it does not say what it was based on, so it must ask.
    let fields = serde_json::json!({ "name": "a.toml", "folder": folder.path(), "path": path, "pack": null, "text": document.text() });
    fs::write(&older, fields.to_string()).unwrap();
    assert_eq!(Document::recover(&older).unwrap().text(), document.text());
    assert!(Document::recover(&older).unwrap().has_changed_on_disk());

    fs::write(&path, format!("{HEAD}duration = 3")).unwrap();
    let recovered = Document::recover(&draft).unwrap();
    assert!(recovered.has_changed_on_disk());
    assert!(recovered.is_dirty());
}

#[cfg(unix)]
#[test]
fn a_linked_scene_finds_its_mesh_beside_itself_and_is_saved_through_its_link() {
    let folder = tempfile::tempdir().unwrap();
    let real = folder.path().join("real");
    fs::create_dir(&real).unwrap();
    fs::write(real.join("floor.obj"), FLOOR).unwrap();
    fs::write(real.join("scene.toml"), format!("{HEAD}{ON_FLOOR}")).unwrap();
    let link = folder.path().join("link.toml");
    std::os::unix::fs::symlink("real/scene.toml", &link).unwrap();

    let mut document = Document::open(&link).unwrap();
    assert_eq!(simulate(&document).level().triangles().len(), 2);
    document.apply(Edit::set("seed", 2)).unwrap();
    document.save_as(&link).unwrap();
    assert!(link.is_symlink());
    let mut saved = Document::open(&real.join("scene.toml")).unwrap();
    assert_eq!(saved.scene().value("seed"), 2);

    saved.save_as(&link).unwrap();
    assert_eq!(saved.scene().value("level.mesh.0.path"), "floor.obj");
    saved.reload().unwrap();
    Take::simulate(saved.scene()).unwrap();
}

#[test]
fn a_start_far_from_the_level_is_refused_and_one_on_a_far_level_is_not() {
    let starting = |start: f64, level: f64| {
        try_scene(
            "locomotion",
            &format!(
                "duration = 0.1\nsetup.position = [{start}, 0, 0]\n[[level.box]]\ncenter = [{level}, -1, 0]"
            ),
        )
    };
    let error = starting(200_000.0, 0.0).err().unwrap();
    assert_eq!(
        error.to_string(),
        "test.toml:4: setup.position: the start is 200000 m from the level's middle, and the limit is 100000 m"
    );
    assert!(starting(0.0, 200_000.0).is_err());
    assert!(starting(200_000.0, 200_000.0).is_ok());
    assert!(starting(90_000.0, 0.0).is_ok());
    assert!(try_scene("drones", "[[setup.drone]]\nposition = [0, 0, 200000]").is_err());
}
