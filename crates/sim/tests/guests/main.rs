//! Scripts and libraries, as their authors use them.
#![allow(clippy::unwrap_used, reason = "a helper fails its test by panicking")]

mod agreement;
mod documents;
mod libraries;
#[cfg(unix)]
mod library_faults;
mod pulls;
mod runner;
mod script_context;
mod script_faults;
mod script_state;

use std::path::{Path, PathBuf};

use quarterstep_sim::lab::{Progress, verify};
use quarterstep_sim::{Document, Edit, Finding, Result, Take};

const FLOOR: &str = "[[level.box]]\ncenter = [0, -0.5, 0]\nsize = [400, 1, 400]\n";
const LIBRARY: &str = if cfg!(windows) { "it.dll" } else { "libit.so" };

/// A user's folder.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        path
    }

    /// Two seconds on a floor, with `more` lines in the scene.
    fn scene(&self, system: &str, more: &str) -> PathBuf {
        self.write(
            "scene.toml",
            format!("format = 1\nsystem = '{system}'\nduration = 2\n{more}\n{FLOOR}"),
        )
    }

    fn script(&self, code: &str, more: &str) -> Result<Document> {
        self.write("it.luau", code);
        Document::open(&self.scene("it.luau", more))
    }

    /// The scene of a library, in a folder that is not yet trusted. Any warning fails its build.
    fn library_scene(&self, file: &str, code: &str, more: &str) -> PathBuf {
        let header = Path::new(env!("CARGO_MANIFEST_DIR")).join("../guests/kit/c/quarterstep.h");
        self.write("quarterstep.h", std::fs::read(header).unwrap());
        self.write(file, code);
        let [compiler, standard] =
            if file.ends_with(".c") { ["cc", "-std=c99"] } else { ["c++", "-std=c++11"] };
        let command = [
            compiler,
            standard,
            "-shared",
            "-fPIC",
            "-g",
            "-Wall",
            "-Wextra",
            "-pedantic",
            "-Werror",
            file,
            "-o",
            LIBRARY,
        ];
        self.scene(LIBRARY, &format!("{more}\n[build]\ncommand = {command:?}\n"))
    }

    fn library(&self, file: &str, code: &str, more: &str) -> Result<Document> {
        quarterstep_sim::trust(self.0.path());
        Document::open(&self.library_scene(file, code, more))
    }
}

/// A script of six lines, whose third is `before` and whose fifth is the body of `step`. `state.n`
/// counts the ticks.
fn script_with(before: &str, step: &str) -> String {
    format!(
        "-- one\n-- two\n{before}\n\
         return {{ init = function(cx) return {{ position = cx.start, n = 0 }} end, step = function(state, params, input, cx) state.n += 1\n\
         {step}\nend }}\n"
    )
}

/// The same in C, with the body of `step` on line 9. `s->n` counts the ticks.
fn library_with(before: &str, step: &str) -> String {
    format!(
        "#include <assert.h>\n#include <stdlib.h>\n#include <unistd.h>\n#include \"quarterstep.h\"\n\
         typedef struct {{ int n; const char *word; }} State; static float gain; {before}\n\
         static void init(void *state, qsm_context *cx) {{ (void)state; (void)cx; }}\n\
         static void step(void *state, qsm_context *cx) {{ State *s = (State *)state;\n\
         s->n += 1; qsm_channel(cx, \"n\", gain * (float)s->n, NULL);\n\
         {step}\n}}\n\
         QSM_MECHANIC(it) {{ it->state_size = sizeof(State); it->init = init; it->step = step;\n\
         qsm_number(it, \"gain\", &gain, 1, 0, 10, NULL, NULL); }}\n"
    )
}

fn take_of(document: &Document) -> Take {
    Take::simulate(document.scene()).unwrap()
}

fn last(take: &Take, column: &str) -> f64 {
    take.column(column).unwrap_or_else(|| panic!("no column {column}")).at(take.ticks())
}

fn stop_of(take: &Take) -> &Finding {
    take.stopped_by().expect("the take did not stop")
}

#[track_caller]
fn assert_has(text: &(impl ToString + ?Sized), wanted: &str) {
    let text = text.to_string();
    assert!(text.contains(wanted), "`{wanted}` is not in: {text}");
}

#[track_caller]
fn assert_is_pure(document: &Document) {
    let verification = verify(document.scene(), &Progress::default()).unwrap();
    assert_eq!(verification.first_mismatch(), None);
    assert_eq!(verification.skipped, []);
    assert_eq!(verification.stop, None);
}

fn set(document: &mut Document, assignment: &str) {
    document.apply(Edit::parse(document.scene(), assignment).unwrap()).unwrap();
}

/// Reads the code again, as the window does when a file is saved.
fn reload(document: &mut Document) -> Result<()> {
    let code = document.scene().reread_code(document.typed());
    document.use_code(&code)
}
