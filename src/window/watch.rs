//! Notices when the open scene's files change. It polls, which also works on network drives and
//! with editors that save by renaming.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, SystemTime};

use crate::model::Wake;

const INTERVAL: Duration = Duration::from_millis(300);

type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().and_then(|it| Some((it.modified().ok()?, it.len())))
}

pub struct Watch {
    pub files: Vec<PathBuf>,
    /// The index of each file that has changed, or whose sidecar has.
    changes: Receiver<usize>,
    /// The thread ends when this is dropped.
    _alive: Sender<()>,
}

impl Watch {
    pub fn new(wake: Wake, files: Vec<PathBuf>) -> Self {
        let (alive, ended) = channel();
        let (report, changes) = channel();
        let watched = |(index, path): (usize, PathBuf)| (index, stamp(&path), stamp(&path), path);
        let mut all: Vec<_> = files.iter().cloned().enumerate().map(watched).collect();
        std::thread::spawn(move || {
            for (index, .., path) in all.clone() {
                let sidecars = quarterstep_sim::import::sidecars(&path).unwrap_or_default();
                all.extend(sidecars.iter().map(|name| watched((index, path.with_file_name(name)))));
            }
            while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                for (index, reported, seen, path) in &mut all {
                    // A file that is still being written is left until it holds still.
                    let now = stamp(path);
                    if std::mem::replace(seen, now) == now
                        && std::mem::replace(reported, now) != now
                    {
                        _ = report.send(*index);
                        wake();
                    }
                }
            }
        });
        Self { files, changes, _alive: alive }
    }

    pub fn changed(&self) -> Vec<PathBuf> {
        self.changes.try_iter().map(|index| self.files[index].clone()).collect()
    }
}
