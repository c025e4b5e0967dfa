//! The rules of docs/ARCHITECTURE.md that the compiler does not hold.
#![allow(clippy::unwrap_used, reason = "a helper fails its test by panicking")]

mod imports;

use std::fs;
use std::path::{Path, PathBuf};

use imports::{Crate, sources};

fn project() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Each line under a folder that has one of these words, outside comments and a closing test module.
fn lines_with(folder: &str, words: &[&str]) -> Vec<String> {
    let files = sources(&project().join(folder));
    assert!(!files.is_empty(), "{folder} has no source");
    let mut found = Vec::new();
    for file in files {
        let text = fs::read_to_string(&file).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code = lines.filter(|line| !line.trim_start().starts_with("//"));
        let guilty = code.filter(|line| words.iter().any(|word| line.contains(word)));
        found.extend(guilty.map(|line| format!("{}: {}", file.display(), line.trim())));
    }
    found
}

#[test]
fn no_two_folders_of_a_crate_import_each_other() {
    let mut roots = vec![project().join("src")];
    roots.extend(
        project().join("crates").read_dir().unwrap().map(|it| it.unwrap().path().join("src")),
    );
    roots.retain(|root| root.is_dir());
    assert!(roots.len() >= 6, "{roots:?}");
    let circles: Vec<_> = roots
        .iter()
        .map(|root| (root, Crate::read(root).circles()))
        .filter(|it| !it.1.is_empty())
        .collect();
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn the_check_finds_a_circle_however_it_is_written() {
    let circles_with = |way_back: &str| {
        let folder = tempfile::tempdir().unwrap();
        let files = [
            ("lib.rs", "mod a; mod b; mod c; pub use a::Thing;"),
            ("a/mod.rs", "mod inner; pub use inner::Thing;"),
            ("a/inner.rs", "use crate::b::{self, Other}; pub struct Thing;"),
            ("b/mod.rs", "pub struct Other; fn f() { crate::c::g() }"),
            ("c/mod.rs", "mod deep;"),
            ("c/deep.rs", way_back),
        ];
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Crate::read(folder.path()).circles()
    };
    for way_back in [
        "use crate::a::Thing;",
        "use crate::Thing;",
        "use crate::{c::g, a::{inner::Thing}};",
        "use super::super::a;",
        "fn f() { println!(\"{}\", crate::a::inner::NAME); }",
    ] {
        assert_eq!(circles_with(way_back), [["a", "b", "c"]], "{way_back}");
    }
    for harmless in ["", "// crate::a::Thing", "mod tests { use crate::Thing; }", "use super::g;"] {
        assert_eq!(circles_with(harmless), Vec::<Vec<String>>::new(), "{harmless}");
    }
}

#[test]
fn built_in_systems_and_examples_use_only_the_public_api() {
    let manifest = fs::read_to_string(project().join("crates/builtin/Cargo.toml")).unwrap();
    let ours: Vec<_> = manifest.lines().filter(|line| line.starts_with("quarterstep")).collect();
    assert_eq!(
        ours,
        ["quarterstep-mechanics.workspace = true", "quarterstep-sdk.workspace = true"]
    );
    // What the SDK hides from its pages.
    let hidden = ["host::", "::host", "Frame ", "frame_of", ".material()", ".sample()"];
    for folder in ["crates/builtin/src", "examples"] {
        assert_eq!(lines_with(folder, &hidden), [""; 0]);
    }
    assert_eq!(lines_with("examples", &["quarterstep_sim", "quarterstep_sdk"]), [""; 0]);
}

#[test]
fn the_core_names_the_built_in_systems_in_one_file_and_none_of_their_mechanics() {
    for line in lines_with("crates/sim/src", &["quarterstep_builtin"]) {
        assert!(line.contains("registry.rs"), "{line}");
    }
    let general = ["collision", "curve", "math", "noise", "skeleton", "slide"]
        .map(|it| format!("quarterstep_mechanics::{it}"));
    for folder in ["crates/sim/src", "crates/sdk/src", "src"] {
        for line in lines_with(folder, &["quarterstep_mechanics::"]) {
            assert!(general.iter().any(|path| line.contains(path)), "{line}");
        }
    }
}

#[test]
fn panels_open_no_dialog_write_no_file_and_start_no_thread() {
    let effects = [
        "choose::",
        "rfd::",
        "std::fs",
        "fs::",
        "std::thread",
        "thread::",
        "Task::spawn",
        "write_atomically",
        ".save_as(",
        ".save_preset(",
        ".save_in(",
        ".pack(",
        ".export(",
    ];
    for folder in ["src/panels", "src/viewport"] {
        assert_eq!(lines_with(folder, &effects), [""; 0]);
    }
}

#[test]
fn a_mechanic_takes_as_few_lines_as_the_manual_says() {
    for (file, most) in [
        ("examples/follower.rs", 60),
        ("examples/grapple.rs", 200),
        ("crates/builtin/src/turret/mod.rs", 99),
    ] {
        let lines = fs::read_to_string(project().join(file)).unwrap().lines().count();
        assert!(lines <= most, "{file} has {lines} lines");
    }
}

#[test]
fn the_manual_opens_with_the_example_that_the_tests_run() {
    let page = fs::read_to_string(project().join("docs/your-own-mechanic.md")).unwrap();
    let first_block = page.split("```").nth(1).unwrap().split_once('\n').unwrap().1;
    assert_eq!(first_block, fs::read_to_string(project().join("examples/follower.rs")).unwrap());
}
