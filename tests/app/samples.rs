use std::path::Path;

use quarterstep_sim::schema::Kind;
use quarterstep_sim::{Column, Document, Edit, Take};

use crate::{json, project, sample_names, succeeded};

fn simulate(document: &Document) -> Take {
    Take::simulate(document.scene()).unwrap()
}

#[test]
fn every_sample_is_a_pure_function_and_makes_its_point() {
    let names = sample_names();
    let files = std::fs::read_dir(project().join("sample_scenes")).unwrap();
    let scenes = files.filter(|file| file.as_ref().unwrap().path().extension().unwrap() == "toml");
    assert_eq!(names.len(), scenes.count());
    for name in names {
        let mut document =
            Document::open(&project().join(format!("sample_scenes/{name}.toml"))).unwrap();
        let (scene, take) = (document.scene().clone(), simulate(&document));
        let can_be_tuned = scene.system().why_not_rerun().is_none();
        assert!(scene.about().contains("Try"), "{name}");
        assert_eq!(scene.view().featured.is_empty(), !can_be_tuned, "{name}");
        assert!(scene.view().featured.iter().all(|key| scene.field(key).is_ok()), "{name}");
        assert!(project().join(format!("thumbnails/{name}.png")).is_file(), "{name}");
        let verdicts = take.check().unwrap();
        assert!(
            !verdicts.is_empty()
                && verdicts.iter().all(|verdict| verdict.passed != verdict.known_failure),
            "{name}: {verdicts:#?}"
        );
        for finding in take.findings() {
            let is_its_point =
                verdicts.iter().any(|v| v.claim.contains(&format!("count({}) >=", finding.kind)));
            assert!(is_its_point, "{name}: {finding:?}");
        }

        // Backwards, from keyframes and with the observer on, against played through and unobserved.
        for tick in (0..=take.ticks()).rev() {
            let played: Vec<_> = take.columns().map(|column| column.at(tick)).collect();
            assert_eq!(take.replay(tick), played, "{name} at tick {tick}");
        }
        for tick in (1..=take.ticks()).step_by(7) {
            let explanation = take.explain(tick);
            let is_declared =
                |layer| scene.system().layers.iter().any(|declared| declared.name == layer);
            assert!(
                !explanation.steps.is_empty()
                    && explanation.marks.iter().all(|mark| is_declared(mark.layer))
            );
        }

        if !can_be_tuned {
            continue;
        }
        let mut edits_that_mattered = 0;
        for (key, field) in scene.system().params().leaves() {
            let Kind::Number(range) = field.kind else { continue };
            let original = scene.value(&key).clone();
            document
                .apply(Edit::set(&key, if original == range.min { range.max } else { range.min }))
                .unwrap();
            if simulate(&document).hash() != take.hash() {
                edits_that_mattered += 1;
            }
            document.apply(Edit::set(&key, original)).unwrap();
            assert_eq!(
                simulate(&document).hash(),
                take.hash(),
                "{name} after {key} and its reverse"
            );
            if edits_that_mattered == 3 {
                break;
            }
        }
        assert_eq!(edits_that_mattered, 3, "{name}");
        while document.can_undo() {
            document.undo();
        }
        assert!(!document.is_dirty() && simulate(&document).hash() == take.hash(), "{name}");
    }
}

#[test]
fn saving_a_sample_changes_no_byte_and_changing_one_value_changes_one_line() {
    // A scene that is saved in another folder than its script must name that differently.
    let folder = tempfile::tempdir().unwrap();
    for file in std::fs::read_dir(project().join("sample_scenes")).unwrap().flatten() {
        std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    for name in sample_names() {
        let source = folder.path().join(format!("{name}.toml"));
        let copy = folder.path().join("a.toml");
        let (mut document, before) =
            (Document::open(&source).unwrap(), std::fs::read_to_string(&source).unwrap());
        document.save_as(&copy).unwrap();
        assert_eq!(std::fs::read_to_string(&copy).unwrap(), before, "{name}");
        document.apply(Edit::set("duration", 77)).unwrap();
        document.save_as(&copy).unwrap();
        let after = std::fs::read_to_string(&copy).unwrap();
        let changed = before.lines().zip(after.lines()).filter(|(a, b)| a != b);
        assert_eq!((changed.count(), before.lines().count()), (1, after.lines().count()), "{name}");
    }
}

#[test]
#[ignore = "needs a release build, which QUARTERSTEP_RELEASE names"]
fn a_release_build_runs_every_sample_from_any_folder_with_the_same_hash() {
    let release = std::env::var_os("QUARTERSTEP_RELEASE").unwrap();
    let elsewhere = tempfile::tempdir().unwrap();
    for name in sample_names() {
        let mut command = std::process::Command::new(&release);
        let output = command.args(["run", &name]).current_dir(elsewhere.path()).output().unwrap();
        assert!(
            succeeded(output).contains(json(&["run", &name])["hash"].as_str().unwrap()),
            "{name}"
        );
    }
}

fn sources(folder: &Path) -> Vec<(String, String)> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read =
        |path: &Path| vec![(path.display().to_string(), std::fs::read_to_string(path).unwrap())];
    paths
        .filter(|path| !path.ends_with("tests"))
        .flat_map(|path| if path.is_dir() { sources(&path) } else { read(&path) })
        .collect()
}

#[test]
fn the_app_names_no_system_and_none_of_their_keys() {
    for system in quarterstep_sim::systems() {
        let keys = system.params().leaves().into_iter().map(|(key, _)| format!("\"{key}\""));
        let forbidden: Vec<_> =
            keys.chain([format!("\"{}", system.name), format!("{}::", system.name)]).collect();
        for (path, text) in sources(&project().join("src")) {
            assert!(forbidden.iter().all(|word| !text.contains(word)), "{path}");
        }
    }
}

#[test]
fn every_sample_can_be_saved_from_its_middle_and_goes_on_the_same() {
    let value =
        |column: &Column, tick| if column.has_value(tick) { Some(column.at(tick)) } else { None };
    for name in sample_names() {
        let mut document =
            Document::open(&project().join(format!("sample_scenes/{name}.toml"))).unwrap();
        let whole = simulate(&document);
        if document.scene().reel().is_some() {
            assert!(!whole.can_start_from(), "{name}");
            continue;
        }
        let middle = whole.ticks() / 2;
        document.apply(whole.start_from(middle)).unwrap();
        let rest = simulate(&document);
        assert_eq!(rest.ticks(), whole.ticks() - middle, "{name}");
        for before in whole.columns() {
            // A channel that ended before the middle is never begun in the rest.
            let Some(after) = rest.column(before.name()) else {
                assert!((middle + 1..=whole.ticks()).all(|tick| !before.has_value(tick)), "{name}");
                continue;
            };
            let parts =
                (1..=rest.ticks()).find(|&tick| value(before, middle + tick) != value(after, tick));
            assert_eq!(parts, None, "{name}: {}", before.name());
        }
    }
}

#[test]
fn a_stored_start_hides_the_starting_pose_and_keeps_the_magnets_editable() {
    let mut document = Document::open(&project().join("sample_scenes/magnet_swing.toml")).unwrap();
    let has_handles = |document: &Document| {
        let handles = document.scene().handles(&Default::default());
        ["setup.position", "setup.magnet.0.center"]
            .map(|key| handles.iter().any(|handle| handle.key == key))
    };
    assert_eq!(has_handles(&document), [true, true]);
    document.apply(simulate(&document).start_from(60)).unwrap();
    assert_eq!(has_handles(&document), [false, true]);
}
