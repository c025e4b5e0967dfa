//! `--shard`, `--part` and `--join`.

use std::path::Path;

use crate::{program, succeeded};

const SWEEP: &[&str] = &[
    "sweep",
    "magnet_gap",
    "--vary",
    "force.strength=20:90:4",
    "--vary",
    "input.jump.at=0.8:1.2:3",
    "--metric",
    "passed",
    "--metric",
    "first(player.position.y > 3)",
];
const HUNT: &[&str] = &[
    "hunt",
    "magboots_corner",
    "--set",
    "magboots.estimator=hip_local",
    "--runs",
    "14",
    "--seconds",
    "8",
];

fn run(folder: &Path, job: &[&str], more: &[&str]) -> std::process::Output {
    program(job).args(more).current_dir(folder).output().unwrap()
}

/// Writes `1.json` and so on, and returns what each shard printed.
fn shards(folder: &Path, job: &[&str], count: usize) -> Vec<String> {
    let shard = |number| {
        succeeded(run(
            folder,
            job,
            &["--shard", &format!("{number}/{count}"), "--part", &format!("{number}.json")],
        ))
    };
    (1..=count).map(shard).collect()
}

#[test]
fn the_shards_of_a_sweep_have_each_row_once_and_join_into_the_whole() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let whole = succeeded(run(folder, SWEEP, &[]));
    let printed = shards(folder, SWEEP, 5);
    let mut rows: Vec<_> = printed.iter().flat_map(|csv| csv.lines().skip(1)).collect();
    let mut expected: Vec<_> = whole.lines().skip(1).collect();
    rows.sort_unstable();
    expected.sort_unstable();
    assert_eq!(rows, expected);
    assert_eq!(
        succeeded(run(
            folder,
            SWEEP,
            &["--join", "3.json", "1.json", "5.json", "2.json", "4.json"]
        )),
        whole
    );
}

#[test]
fn the_shards_of_a_hunt_join_into_the_same_catches_and_the_same_files() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let whole = succeeded(run(folder, HUNT, &["--out", "found"]));
    assert!(whole.lines().count() > 2, "{whole}");
    std::fs::rename(folder.join("found"), folder.join("whole")).unwrap();
    shards(folder, HUNT, 3);
    assert_eq!(
        succeeded(run(folder, HUNT, &["--out", "found", "--join", "2.json", "3.json", "1.json"])),
        whole
    );
    for file in folder.join("whole").read_dir().unwrap().flatten() {
        let joined = std::fs::read_to_string(folder.join("found").join(file.file_name())).unwrap();
        assert_eq!(joined, std::fs::read_to_string(file.path()).unwrap());
    }
}

#[test]
fn parts_that_are_missing_doubled_damaged_or_of_another_job_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    shards(folder, SWEEP, 2);
    succeeded(run(folder, SWEEP, &["--shard", "2/3", "--part", "third.json"]));
    let first = std::fs::read_to_string(folder.join("1.json")).unwrap();
    std::fs::write(folder.join("cut.json"), &first[..first.len() / 2]).unwrap();
    for (more, cause) in [
        (&["--join", "1.json"][..], "the first being shard 2/2"),
        (&["--join", "1.json", "2.json", "1.json"], "and so is 1.json"),
        (&["--join", "1.json", "third.json"], "this is shard 2/3"),
        (&["--join", "cut.json", "2.json"], "cut.json: this is not a whole file"),
        (&["--join", "1.json", "none.json"], "none.json: cannot read it"),
        (&["--set", "seed=9", "--join", "1.json", "2.json"], "another job"),
        (&["--csv", "1.json", "--join", "1.json", "2.json"], "1.json"),
        (&["--shard", "0/2"], "K from 1 to N"),
        (&["--shard", "3/2"], "K from 1 to N"),
        (&["--part", "x.json"], "--shard"),
    ] {
        let output = run(folder, SWEEP, more);
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{more:?}: {said}");
        assert!(said.contains(cause), "{more:?}: {said}");
    }
    assert_eq!(std::fs::read_to_string(folder.join("1.json")).unwrap(), first);
}
