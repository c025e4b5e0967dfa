//! Notices when the open scene's files change. It polls, which also works on network drives and
//! with editors that save by renaming.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, SystemTime};

use crate::model::Wake;

/// For a scene and its meshes, which may take long to write.
pub const SLOW: Duration = Duration::from_millis(300);
/// For code, whose change should be on screen before the eye has moved there.
pub const QUICK: Duration = Duration::from_millis(15);
/// With very many files it looks less often, so that looking stays a small share of a core.
const TIME_FOR_A_FILE: Duration = Duration::from_micros(300);

type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().and_then(|it| Some((it.modified().ok()?, it.len())))
}

struct Watched {
    /// The file that it is reported as: itself, or the model whose sidecar it is.
    owner: PathBuf,
    reported: Stamp,
    seen: Stamp,
}

pub struct Watch {
    files: Vec<PathBuf>,
    /// The thread ends when this is dropped.
    orders: Sender<Vec<(PathBuf, Stamp)>>,
    changes: Receiver<PathBuf>,
}

impl Watch {
    pub fn new(wake: Wake, interval: Duration) -> Self {
        let (orders, inbox) = channel();
        let (report, changes) = channel();
        std::thread::spawn(move || {
            work(&inbox, interval, &|file| {
                _ = report.send(file.to_owned());
                wake();
            });
        });
        Self { files: Vec::new(), orders, changes }
    }

    /// Watches these from now on, and returns those that have changed. One that was watched already
    /// keeps its history, so no change to it is missed.
    pub fn changed(&mut self, files: Vec<PathBuf>) -> Vec<PathBuf> {
        if self.files != files {
            _ = self.orders.send(files.iter().map(|file| (file.clone(), stamp(file))).collect());
            self.files = files;
        }
        self.changes.try_iter().filter(|file| self.files.contains(file)).collect()
    }
}

fn work(inbox: &Receiver<Vec<(PathBuf, Stamp)>>, interval: Duration, report: &dyn Fn(&Path)) {
    let mut all = BTreeMap::<PathBuf, Watched>::new();
    loop {
        let pause = if all.is_empty() {
            Duration::MAX
        } else {
            interval.max(TIME_FOR_A_FILE * all.len() as u32)
        };
        match inbox.recv_timeout(pause) {
            Ok(files) => all = with_sidecars(files, all),
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                for (path, watched) in &mut all {
                    // A file that is still being written is left until it holds still.
                    let now = stamp(path);
                    let is_still = std::mem::replace(&mut watched.seen, now) == now;
                    if is_still && std::mem::replace(&mut watched.reported, now) != now {
                        report(&watched.owner);
                    }
                }
            }
        }
    }
}

fn with_sidecars(
    files: Vec<(PathBuf, Stamp)>,
    mut before: BTreeMap<PathBuf, Watched>,
) -> BTreeMap<PathBuf, Watched> {
    let mut all = BTreeMap::new();
    for (owner, first) in files {
        let sidecars = quarterstep_sim::import::sidecars(&owner).unwrap_or_default();
        let sidecars = sidecars.iter().map(|name| owner.with_file_name(name));
        for (path, now) in
            sidecars.map(|path| (path.clone(), stamp(&path))).chain([(owner.clone(), first)])
        {
            let fresh = Watched { owner: owner.clone(), reported: now, seen: now };
            let watched = before.remove(&path).unwrap_or(fresh);
            all.insert(path, watched);
        }
    }
    all
}
