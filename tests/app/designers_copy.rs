//! `pack --app`, and `check --junit`: what leaves the programmer's desk.

use std::process::Command;

use crate::{program, succeeded};

#[test]
fn a_copy_holds_the_program_and_each_scene_once_and_spares_a_folder_in_use() {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("a copy");
    let pack = |scenes: &[&str]| {
        program(&["pack", "--app", "--out"]).arg(&copy).args(scenes).output().unwrap()
    };
    succeeded(pack(&["script_jump", "magnet_gap"]));
    let its_program = succeeded(pack(&["magnet_gap", "puzzle_box"]));

    let entries = copy.join("to show").read_dir().unwrap();
    let mut packs: Vec<_> = entries.map(|it| it.unwrap().file_name()).collect();
    packs.sort();
    let names = [
        "01 A jump that forgives.qstep",
        "02 The gap - a jump that falls short.qstep",
        "03 Puzzle box.qstep",
    ];
    assert_eq!(packs, names);
    let mut run = Command::new(its_program.trim());
    let theirs =
        succeeded(run.arg("run").arg(copy.join("to show").join(names[0])).output().unwrap());
    assert_eq!(theirs, succeeded(program(&["run", "script_jump"]).output().unwrap()));

    let refused =
        program(&["pack", "magnet_gap", "--app", "--out"]).arg(folder.path()).output().unwrap();
    assert!(String::from_utf8_lossy(&refused.stderr).contains("holds other things"), "{refused:?}");
}

#[test]
fn junit_has_each_check_and_keeps_a_scenes_words_as_words() {
    let folder = tempfile::tempdir().unwrap();
    let report = folder.path().join("report.xml");
    let mut check = program(&["check", "magnet_gap", "magnet_basic", "--junit"]);
    let output = check
        .arg(&report)
        .args(["--set", "expect.0.name=\"<a & \\\"b\\\">\\u0001\""])
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    let text = std::fs::read_to_string(&report).unwrap();
    assert!(text.contains("tests=\"3\" failures=\"1\" errors=\"0\""), "{text}");
    assert!(text.contains("&lt;a &amp; &quot;b&quot;&gt; "), "{text}");

    let output = program(&["check", "absent.toml", "--junit"]).arg(&report).output().unwrap();
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    let text = std::fs::read_to_string(&report).unwrap();
    assert!(text.contains("tests=\"1\" failures=\"0\" errors=\"1\""), "{text}");
}
