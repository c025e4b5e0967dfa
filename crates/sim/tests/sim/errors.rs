//! Bad input gets file, line, key and cause.

use quarterstep_sim::{Document, Edit, Take};

use crate::{HEAD, document, simulate};

fn refusal(text: &str) -> String {
    let take =
        Document::from_text("a.toml", text).and_then(|document| Take::simulate(document.scene()));
    take.err().expect(text).to_string()
}

#[test]
fn a_bad_scene_is_told_where_and_why() {
    for (body, expected) in [
        (
            "[params]\nwalk.sped = 2",
            "a.toml:4: params.walk.sped: unknown key `sped`; did you mean `speed`?",
        ),
        ("[params]\nestimator = 'x'", "did you mean `magboots.estimator`?"),
        (
            "[params]\n\nmagboots.estimator = 'feetshell'",
            "a.toml:5: params.magboots.estimator: unknown choice `feetshell`; did you mean `feet_shell`?",
        ),
        (
            "[params.walk]\nspeed = 99",
            "a.toml:4: params.walk.speed: 99 is outside the range 0 to 20 m/s",
        ),
        ("[params.walk]\nspeed = nan", "expected a number, found a value that is not finite"),
        ("[params.walk]\nspeed = '2'", "expected a number, found the text \"2\""),
        (
            "[[level.box]]\n[[level.box]]\nsize = [1, 2]",
            "a.toml:5: level.box.1.size: expected a list of 3 numbers",
        ),
        ("[[level.boxes]]", "did you mean `box`?"),
        ("[level.box]\nsize = [1, 1, 1]", "double brackets"),
        (
            "[[level.box]]\nname = 'a'\n[[level.box]]\nname = 'a'",
            "a.toml:6: level.box.1.name: the name `a` is used twice",
        ),
        (
            "[[level.mesh]]\npath = 'gone.obj'",
            "a.toml:4: level.mesh.0.path: gone.obj: cannot read the file",
        ),
        ("[[level.mesh]]\npath = 'a.dae'", "import it into Blender"),
        ("[[level.box]]\n[[level.box]]\ncenter = [9e6, 0, 0]", "the limit is 100000 m"),
        ("\n[[input]]\nmove = [0, 1]", "a.toml:4: input.0: `at` is missing"),
        ("[[input]]\nat = 1\nmove = [0, 2]", "input.0.move: 2 is outside the range -1 to 1"),
        ("[setup]\nup = [0, 0, 0]", "a direction cannot be zero"),
        ("tick_rate = 60.5", "expected a whole number"),
        ("tick_rate = 1000\nduration = 3000", "a.toml:4: duration: that is 3000000 ticks"),
        (
            "view.plots = ['sped']",
            "a.toml:3: view.plots: unknown channel `sped`; did you mean `speed`?",
        ),
        ("view.hide = ['figur']", "did you mean `figure`?"),
        (
            "[[expect]]\nmetric = 'max(penetraton)'\nmax = 1",
            "a.toml:4: expect.0.metric: unknown channel `penetraton`; did you mean `penetration`?",
        ),
        ("[[expect]]\nmetric = 'max(speed)'", "needs a `min`, a `max` or both"),
        (
            "[start]\nstate.character.rotation = [0, 0, 0, 0]",
            "a.toml:4: start.state.character.rotation: this is not a unit quaternion",
        ),
        ("[start]\nstate.foot = 1", "unknown field `foot`"),
        ("title = \"open", "a.toml:3: not valid TOML"),
        (
            "seed =\u{a0}1",
            "a.toml:3: not valid TOML: the line has the typographic character U+00A0",
        ),
    ] {
        let refusal = refusal(&format!("{HEAD}{body}"));
        assert!(refusal.contains(expected), "{refusal}");
    }
}

#[test]
fn the_format_and_the_system_are_checked_first() {
    assert!(refusal("").contains("must begin with `format = 1`"));
    assert!(
        refusal("format = 2\nnew_key = 1")
            .contains("a.toml:1: format: format 2 needs a newer Quarterstep")
    );
    assert!(refusal("format = 1\nsystem = 'locomoton'").contains("did you mean `locomotion`?"));
}

#[test]
fn assignments_are_read_as_people_type_them() {
    let mut document = document("");
    for assignment in [
        "walk.speed=.5",
        "magboots.estimator = Hip_Local",
        "setup.position=1,2,3",
        "title=7",
        "ledge_guard.enabled=False",
    ] {
        document.apply(Edit::parse(document.scene(), assignment).unwrap()).unwrap();
    }
    let scene = document.scene();
    assert_eq!(
        (scene.value("walk.speed"), scene.value("setup.position.z")),
        (&0.5.into(), &3.into())
    );
    assert_eq!((scene.value("magboots.estimator"), scene.title()), (&"hip_local".into(), "7"));
    assert_eq!(scene.value("ledge_guard.enabled"), false);

    for (assignment, expected) in [
        ("wlk.speed=1", "did you mean `walk.speed`?"),
        ("speed=1", "did you mean `walk.speed`?"),
        ("tickrate=1", "did you mean `tick_rate`?"),
        ("walk.speed=fast", "expected a number"),
        ("walk.speed=nan", "expected a number"),
        ("walk=1", "expected a table"),
        ("level=1", "expected a table"),
        ("input.3.at=1", "there is no item 3"),
        ("walk.speed", "expected KEY=VALUE"),
    ] {
        let error = Edit::parse(document.scene(), assignment)
            .and_then(|edit| document.apply(edit))
            .unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn files_as_windows_saves_them_give_the_same_take() {
    let text = format!(
        "{HEAD}tick_rate = 60.0\n[[level.box]]\n[setup]\nposition = [0, 3, 0]\nmode = 'Magboots'\n"
    );
    let clean =
        simulate(&document("[[level.box]]\n[setup]\nposition = [0, 3, 0]\nmode = 'magboots'"))
            .hash();
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let folder = tempfile::tempdir().unwrap();
    for bytes in
        [marked.clone().into_bytes(), marked.encode_utf16().flat_map(u16::to_le_bytes).collect()]
    {
        std::fs::write(folder.path().join("a.toml"), bytes).unwrap();
        assert_eq!(simulate(&Document::open(&folder.path().join("a.toml")).unwrap()).hash(), clean);
    }
}
