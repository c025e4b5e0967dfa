//! Reloading, saving, packing and trusting.

use std::io::Write;

use quarterstep_sim::code::Language;
use quarterstep_sim::output::{Content, Destination};
use quarterstep_sim::{Document, Take, Variant};

use crate::{
    FLOOR, Folder, LIBRARY, assert_has, last, library_with, reload, script_with, set, take_of,
};

fn counting_by(amount: &str) -> String {
    let params = "params = { gain = { default = 1, min = 0, max = 9 } }, init";
    script_with("", &format!("state.x = state.n * {amount}")).replace("init", params)
}

#[test]
fn a_slider_reads_no_file_and_a_reload_keeps_the_edits_and_their_undo() {
    let folder = Folder::new();
    let mut document = folder.script(&counting_by("params.gain"), "").unwrap();
    folder.write("it.luau", counting_by("-params.gain"));
    set(&mut document, "gain=2");
    assert_eq!(last(&take_of(&document), "x"), 240.0);

    let first_version = document.scene().code().clone();
    reload(&mut document).unwrap();
    assert_eq!(last(&take_of(&document), "x"), -240.0);
    let ghost = document.scene().with_code(&first_version).unwrap();
    assert_eq!(last(&Take::simulate(&ghost).unwrap(), "x"), 240.0);
    assert_eq!(document.scene().differences(&ghost)[0].key, "code");

    folder.write("it.luau", "return {");
    assert_has(&reload(&mut document).unwrap_err(), "it.luau:1");
    document.undo();
    assert_eq!(last(&take_of(&document), "x"), -120.0);
    document.redo();
    assert_eq!(last(&take_of(&document), "x"), -240.0);
}

#[test]
fn values_that_the_code_no_longer_takes_are_removed_only_when_asked() {
    let folder = Folder::new();
    let scene = "[params]\ngain = 3\n[[change]]\nat = 1\ngain = 4\n[view]\nfeatured = ['gain']\n[[tune]]\nkey = 'gain'\nmin = 0\nmax = 1";
    let mut document = folder.script(&counting_by("params.gain"), scene).unwrap();
    folder.write("it.luau", script_with("", "state.x = 7"));
    let code = document.scene().reread_code(document.typed());
    assert_has(&document.use_code(&code).unwrap_err(), "params.gain");
    assert!(!document.is_dirty());
    assert_eq!(
        document.misfits(&code).unwrap(),
        ["params.gain", "change.0.gain", "view.featured", "tune.0"]
    );
    document.use_code_without_misfits(&code).unwrap();
    assert_eq!(last(&take_of(&document), "x"), 7.0);

    folder.write("it.luau", "return {");
    assert_eq!(document.misfits(&document.scene().reread_code(document.typed())), None);
}

#[test]
fn a_script_as_windows_saves_it_gives_the_same_take() {
    let folder = Folder::new();
    let clean = counting_by("2 -- é");
    let expected = take_of(&folder.script(&clean, "").unwrap()).hash();
    let wide: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(), wide] {
        folder.write("sub/It.LUAU", bytes);
        assert_eq!(
            take_of(&Document::open(&folder.scene("sub\\It.LUAU", "")).unwrap()).hash(),
            expected
        );
    }
}

#[test]
fn a_pack_carries_its_scripts_and_a_saved_scene_finds_them() {
    let folder = Folder::new();
    folder.write("lib/amount.luau", "return 3");
    folder.write("other.luau", counting_by("5"));
    let script = counting_by("amount").replace("-- two", "local amount = require('./lib/amount')");
    let mut document =
        folder.script(&script, "[[variant]]\nname = 'other'\nset = ['system=other.luau']").unwrap();
    let both = |document: &Document| {
        let variant: &Variant = &document.scene().variants()[0];
        let other = Take::simulate(&document.scene().varied(variant).unwrap()).unwrap();
        [last(&take_of(document), "x"), last(&other, "x")]
    };
    let elsewhere = Folder::new();
    document.scene().pack(&elsewhere.path("it.qstep")).unwrap();
    document.save_as(&elsewhere.path("moved.toml")).unwrap();
    assert_eq!(both(&Document::open(&elsewhere.path("moved.toml")).unwrap()), [360.0, 600.0]);
    for output in ["it.luau", "lib/amount.luau"] {
        assert!(Destination::new(&folder.path(output), Content::Other, &[]).is_err(), "{output}");
    }

    drop(folder);
    let mut unpacked = Document::open(&elsewhere.path("it.qstep")).unwrap();
    assert_eq!(both(&unpacked), [360.0, 600.0]);
    let amount = unpacked.scene().code().files().remove(1);
    unpacked.type_code(&amount, Some("return 4".to_owned()));
    unpacked.save_code().unwrap();
    assert!(unpacked.is_dirty(), "a pack's own folder is no place to save in");
    unpacked.save_as(&elsewhere.path("kept.toml")).unwrap();
    assert!(!unpacked.is_dirty());
    assert_eq!(both(&Document::open(&elsewhere.path("kept.toml")).unwrap()), [480.0, 600.0]);
}

#[test]
fn typed_code_outlives_a_crash_and_is_saved_even_if_it_is_broken() {
    let text = format!("format = 1\nsystem = 'own.luau'\nduration = 2\n{FLOOR}");
    let mut sample =
        Document::with_scripts("sample", &text, &[("own.luau", &counting_by("1"))]).unwrap();
    let file = sample.scene().code().files().remove(0);
    sample.type_code(&file, Some(counting_by("2")));
    reload(&mut sample).unwrap();
    sample.type_code(&file, Some("return {".to_owned()));

    let folder = Folder::new();
    sample.save_draft(&folder.path("draft.json")).unwrap();
    let mut recovered = Document::recover(&folder.path("draft.json")).unwrap();
    assert_eq!(last(&take_of(&recovered), "x"), 240.0);
    assert_eq!(recovered.typed(), sample.typed());

    folder.write("taken/own.luau", "-- somebody's work");
    assert_has(
        &recovered.save_as(&folder.path("taken/scene.toml")).unwrap_err(),
        "would replace own.luau",
    );
    recovered.save_as(&folder.path("scene.toml")).unwrap();
    assert_eq!(std::fs::read_to_string(folder.path("own.luau")).unwrap(), "return {");
    assert_eq!(last(&take_of(&recovered), "x"), 240.0);
    assert!(!recovered.is_dirty());
}

#[test]
fn a_new_mechanic_replaces_nothing() {
    let folder = Folder::new();
    folder.write("hop/hop.c", "mine");
    assert_has(
        &Document::write_new_mechanic(&folder.path("hop"), Language::C).unwrap_err(),
        "there already",
    );
    assert_eq!(folder.path("hop").read_dir().unwrap().count(), 1);
}

/// A library that leaves a file behind as soon as it is loaded.
fn telltale(folder: &Folder) -> String {
    let mark = folder.path("loaded");
    library_with(
        &format!(
            "__attribute__((constructor)) static void mark(void) {{ fclose(fopen({mark:?}, \"w\")); }}"
        ),
        "",
    )
}

#[test]
fn nothing_native_starts_until_the_folder_is_trusted() {
    let folder = Folder::new();
    let scene = folder.library_scene("it.c", &telltale(&folder), "");
    assert_has(&Document::open(&scene).unwrap_err(), "--trust");
    assert!(!folder.path(LIBRARY).exists(), "the build ran");
    assert_eq!(Document::trust_needed(&scene).unwrap().command[0], "cc");

    // Nor does it from a folder that only begins with the same letters, or from one inside it.
    let mut alike = folder.path("").into_os_string().into_string().unwrap();
    alike.truncate(alike.len() - 2);
    quarterstep_sim::trust(alike.as_ref());
    quarterstep_sim::trust(&folder.path("inner"));
    assert_has(&Document::open(&scene).unwrap_err(), "--trust");

    quarterstep_sim::trust(&folder.path(""));
    assert_eq!(Document::trust_needed(&scene), None);
    Document::open(&scene).unwrap();
    std::fs::remove_file(folder.path("loaded")).unwrap();

    // It is built now. Another folder still cannot reach it: by name, by a variant, or by itself.
    let other = Folder::new();
    std::fs::copy(folder.path(LIBRARY), other.path(LIBRARY)).unwrap();
    assert_has(
        &Document::open(&other.scene(folder.path(LIBRARY).to_str().unwrap(), "")).unwrap_err(),
        "--trust",
    );
    assert_has(&Document::open(&other.path(LIBRARY)).unwrap_err(), "--trust");
    let script = other.script(&script_with("", ""), "").unwrap();
    let variant = Variant::new("native", vec![format!("system={LIBRARY}")]);
    assert_has(&script.scene().varied(&variant).unwrap_err(), "--trust");
    assert!(!folder.path("loaded").exists());
}

#[test]
fn nothing_native_starts_from_a_pack_even_in_a_trusted_folder() {
    let folder = Folder::new();
    let document = folder.library("it.c", &telltale(&folder), "").unwrap();
    assert_has(&document.scene().pack(&folder.path("it.qstep")).unwrap_err(), "nothing native");
    std::fs::remove_file(folder.path("loaded")).unwrap();

    let script = folder.write("outside.luau", script_with("", ""));
    for (scene, cause) in [
        (format!("system = 'files/{LIBRARY}'"), "nothing native"),
        (
            format!(
                "system = 'files/it.luau'\n[[variant]]\nname = 'a'\nset = ['system=files/{LIBRARY}']"
            ),
            "nothing native",
        ),
        ("system = 'files/it.luau'\n[build]\ncommand = ['true']".to_owned(), "nothing native"),
        (format!("system = '{}'", script.display()), "outside it"),
        ("system = 'files/../../outside.luau'".to_owned(), "outside it"),
    ] {
        let mut zip =
            zip::ZipWriter::new(std::fs::File::create(folder.path("made.qstep")).unwrap());
        for (name, bytes) in [
            ("scene.toml".to_owned(), format!("format = 1\n{scene}").into_bytes()),
            ("files/it.luau".to_owned(), script_with("", "").into_bytes()),
            (format!("files/{LIBRARY}"), std::fs::read(folder.path(LIBRARY)).unwrap()),
        ] {
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(&bytes).unwrap();
        }
        zip.finish().unwrap();
        assert_has(&Document::open(&folder.path("made.qstep")).unwrap_err(), cause);
    }
    assert!(!folder.path("loaded").exists());
}
