//! Each way in which a library can go wrong harms only its worker.

use quarterstep_sim::lab::{Check, Progress, verify};
use quarterstep_sim::{Document, Take};

use crate::{Folder, LIBRARY, assert_has, last, library_with, set, stop_of, take_of};

/// `fault` runs on tick 70, unless the gain is 2.
#[track_caller]
fn assert_stops(file: &str, before: &str, fault: &str, causes: &[&str]) {
    let step = format!("qsm_print(cx, \"before\"); if (s->n == 70 && gain != 2) {{ {fault} }}");
    let folder = Folder::new();
    let mut document = folder.library(file, &library_with(before, &step), "").unwrap();
    let take = take_of(&document);
    let stop = stop_of(&take);
    assert_eq!((stop.kind, stop.tick), ("crash", 70), "{}", stop.message);
    for cause in causes {
        assert_has(&stop.message, cause);
    }
    assert_eq!(take.column("n").unwrap().at(69), 69.0);
    let steps = take.explain(70).steps;
    assert_eq!([&steps[0].summary, &steps[steps.len() - 1].label], ["before", "Crash"]);

    set(&mut document, "gain=2");
    assert_eq!(last(&take_of(&document), "n"), 240.0);
}

#[test]
fn a_crash_is_a_finding_on_its_tick_with_its_signal() {
    let recursion = "static int deep(int n) { volatile char pad[999]; pad[0] = 1; return n < 0 ? 0 : deep(n + 1) + pad[0]; }";
    assert_stops("it.c", "", "s->n = *s->word;", &["SIGSEGV"]);
    assert_stops("it.c", recursion, "deep(0);", &["SIGSEGV"]);
    assert_stops("it.c", "", "assert(s->n < 70);", &["SIGABRT", "s->n < 70"]);
    assert_stops("it.c", "", "exit(3);", &["exit code 3"]);
    assert_stops("it.c", "", "_exit(0);", &["exit code 0"]);
    let throw = "throw std::runtime_error(\"out of cheese\");";
    assert_stops("it.cpp", "\n#include <stdexcept>", throw, &["SIGABRT", "out of cheese"]);
}

#[test]
fn a_hang_is_a_finding_on_its_tick() {
    assert_stops("it.c", "", "for (;;) {}", &["it hung"]);
    assert_stops(
        "it.c",
        "",
        "for (;;) qsm_ray(cx, cx->start, qsm_v3(0, 1, 0), 1, NULL);",
        &["it hung"],
    );
    // A process that it has started holds the pipes open too.
    assert_stops("it.c", "", "if (fork() == 0) sleep(100); abort();", &[]);
}

#[test]
fn a_misuse_of_the_header_names_its_line() {
    let nan = "qsm_ray(cx, qsm_v3(strtof(\"nan\", NULL), 0, 0), cx->start, 1, NULL);";
    assert_stops("it.c", "", nan, &["it.c:9: ", "not finite"]);
    assert_stops("it.c", "", "qsm_point(cx, cx->start, 99);", &["it.c:9: ", "not a color"]);
    assert_stops("it.c", "", "qsm_slide(cx, NULL, NULL, NULL);", &["it.c:9: ", "NULL"]);
    assert_stops("it.c", "", "qsm_finding(cx, \"stuk\", \"\", NULL);", &["did you mean `stuck`"]);
    let scribble =
        "for (int fd = 3; fd < 9; fd++) s->n += (int)write(fd, \"\\xff\\xff\\xff\\xff\", 4);";
    assert_stops("it.c", "", scribble, &["its worker's pipe"]);
}

#[test]
fn what_it_prints_and_reads_does_not_touch_the_protocol() {
    let at_load = "__attribute__((constructor)) static void greet(void) { puts(\"loaded\"); fflush(stdout); }";
    let step = "if (s->n == 9) { printf(\"\\3%c%c%c\\n\", 0, 0, 0); fflush(stdout); } assert(getchar() == EOF);";
    let folder = Folder::new();
    let take = take_of(&folder.library("it.c", &library_with(at_load, step), "").unwrap());
    assert_eq!(take.stopped_by(), None);
    assert_eq!(last(&take, "n"), 120.0);
}

#[test]
fn a_library_that_does_not_load_names_the_cause() {
    let sound = library_with("", "");
    let before = |statement: &str| sound.replace("qsm_number", &format!("{statement} qsm_number"));
    for (source, cause) in [
        ("int nothing;".to_owned(), "QSM_MECHANIC"),
        (
            sound.replace("\ntypedef", "\n#undef QSM_VERSION\n#define QSM_VERSION 2\ntypedef"),
            "version 2",
        ),
        (
            library_with("__attribute__((constructor)) static void die(void) { abort(); }", ""),
            "SIGABRT",
        ),
        (before("it->step = NULL;"), "`init` and `step`"),
        (before("it->state_size = 0;"), "`state_size`"),
        (before("it->save = step;"), "both `save` and `load`"),
        (
            before("float local; qsm_number(it, \"x\", &local, 0, 0, 1, NULL, NULL);"),
            "must be static",
        ),
        (before("qsm_number(it, \"gain\", &gain, 0, 0, 1, NULL, NULL);"), "declared twice"),
        (before("qsm_number(it, \"gain.x\", &gain, 0, 0, 1, NULL, NULL);"), "both a group"),
        (before("qsm_number(it, \"x\", &gain, 5, 0, 1, NULL, NULL);"), "outside the range"),
        (before("qsm_number(it, NULL, &gain, 0, 0, 1, NULL, NULL);"), "a key must be"),
    ] {
        assert_has(&Folder::new().library("it.c", &source, "").unwrap_err(), cause);
    }

    let folder = Folder::new();
    let in_init =
        folder.library("it.c", &sound.replace("(void)cx;", "(void)cx; abort();"), "").unwrap();
    assert_has(&Take::simulate(in_init.scene()).err().unwrap(), "tick 0: it crashed with signal 6");
    folder.write(LIBRARY, "not a library");
    for (build, cause) in [
        ("", "cannot be loaded"),
        ("[build]\ncommand = 'make all'", "as a list"),
        ("[build]\ncommand = ['no-such-compiler']", "`no-such-compiler` cannot be run"),
        ("[build]\ncommand = ['false']\nsources = ['gone']", "no file or folder"),
        ("[build]\ncomand = ['true']", "did you mean `command`"),
    ] {
        assert_has(&Document::open(&folder.scene(LIBRARY, build)).unwrap_err(), cause);
    }
}

#[test]
fn verify_catches_a_static_and_a_pointer_in_the_state() {
    let check_that_fails = |step: &str| {
        let folder = Folder::new();
        let document = folder.library("it.c", &library_with("", step), "").unwrap();
        let checks = verify(document.scene(), &Progress::default()).unwrap().checks;
        checks.into_iter().find(|(_, mismatch)| mismatch.is_some()).map(|(check, _)| check)
    };
    let counter = "static int calls; qsm_channel(cx, \"calls\", (float)++calls, NULL);";
    assert_eq!(check_that_fails(counter), Some(Check::SteppedTwice));
    let pointer = "if (!s->word) { char *own = malloc(9); *own = 7; s->word = own; } qsm_channel(cx, \"it\", *s->word, NULL);";
    assert_eq!(check_that_fails(pointer), Some(Check::Sought));
}

#[test]
fn a_worker_that_is_killed_while_idle_is_replaced() {
    let folder = Folder::new();
    let source = library_with("", "qsm_channel(cx, \"worker\", (float)getpid(), NULL);");
    let document = folder.library("it.c", &source, "").unwrap();
    let first = last(&take_of(&document), "worker");
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -9 {first}; sleep 0.5")])
            .status()
            .unwrap()
            .success()
    );
    let take = take_of(&document);
    assert_eq!(take.stopped_by(), None);
    assert_ne!(last(&take, "worker"), first);
}
