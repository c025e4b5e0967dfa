//! Every sample makes the same take on every machine. `hashes.txt` holds what x86 Linux makes, and
//! `QUARTERSTEP_RENEW=1 cargo test --test hashes` writes it again after a result is changed on purpose.

use std::path::Path;

use quarterstep_sim::{Document, Take};

#[test]
fn every_sample_has_its_known_hash() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = here.join("../../sample_scenes").read_dir().unwrap();
    let mut scenes: Vec<_> = files.map(|entry| entry.unwrap().path()).collect();
    scenes.retain(|path| path.extension().is_some_and(|it| it == "toml"));
    scenes.sort();
    let line = |path: &Path| {
        let take = Take::simulate(Document::open(path).unwrap().scene()).unwrap();
        format!("{} {:016x}", path.file_stem().unwrap().display(), take.hash())
    };
    let made: Vec<_> = scenes.iter().map(|path| line(path)).collect();

    let file = here.join("tests/hashes.txt");
    if std::env::var_os("QUARTERSTEP_RENEW").is_some() {
        std::fs::write(&file, made.join("\n") + "\n").unwrap();
    }
    let known = std::fs::read_to_string(file).unwrap();
    let differing: Vec<_> =
        made.iter().filter(|it| known.lines().all(|line| line != *it)).collect();
    assert!(differing.is_empty(), "these are not as in hashes.txt: {differing:#?}");
    assert_eq!(made.len(), known.lines().count());
}
