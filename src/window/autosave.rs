//! Keeps a draft of unsaved work on disk, for the next start to offer after a crash.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use quarterstep_sim::code::Texts;
use quarterstep_sim::{Document, Error, Recording, Result, Scene};

use crate::home::files_in;
use crate::model::Session;

/// The longest that an edit waits for later ones before it is written.
const DELAY: Duration = Duration::from_secs(1);
/// How often a drive in progress is copied for the draft.
const DRIVE_INTERVAL: Duration = Duration::from_secs(2);

/// A draft's file. Its lock, which the system frees when a process dies, says that it has an owner.
pub struct Slot {
    pub path: PathBuf,
    lock: File,
}

impl Slot {
    fn claim(path: PathBuf) -> std::io::Result<Self> {
        let lock = File::create(path.with_extension("lock"))?;
        lock.try_lock()?;
        Ok(Self { path, lock })
    }

    fn new(folder: &Path) -> std::io::Result<Self> {
        std::fs::create_dir_all(folder)?;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        Self::claim(folder.join(format!("{now}-{}.json", std::process::id())))
    }

    pub fn discard(self) {
        _ = std::fs::remove_file(&self.path);
        drop(self.lock);
        _ = std::fs::remove_file(self.path.with_extension("lock"));
    }
}

/// The newest draft that no running window owns, and the name of its scene.
pub fn orphan(folder: &Path) -> Option<(Slot, String)> {
    let mut drafts = files_in(folder, "json");
    drafts.sort();
    let slot = drafts.into_iter().rev().find_map(|path| Slot::claim(path).ok())?;
    let name = Document::name_of_draft(&slot.path);
    Some((slot, name.unwrap_or_else(|_| "A scene".into())))
}

enum Order {
    Write(Box<Document>, Option<Box<Recording>>),
    Discard,
    /// Write to this slot from now on.
    Adopt(Slot),
}

pub struct Autosave {
    orders: Option<Sender<Order>>,
    writer: Option<JoinHandle<()>>,
    failures: Receiver<Error>,
    sent: Option<(Arc<Scene>, Instant)>,
    /// The unsaved code that went with it.
    sent_code: Texts,
}

impl Autosave {
    pub fn new(folder: PathBuf) -> Self {
        let ((orders, inbox), (complain, failures)) = (channel(), channel());
        let writer = std::thread::spawn(move || write(&folder, &inbox, &complain));
        Self {
            orders: Some(orders),
            writer: Some(writer),
            failures,
            sent: None,
            sent_code: Texts::new(),
        }
    }

    fn send(&self, order: Order) {
        self.orders.as_ref().map(|orders| orders.send(order));
    }

    /// Call it on every frame. It fails if an earlier draft could not be written.
    pub fn follow(&mut self, session: &Session) -> Result<()> {
        let is_sent = self.sent.as_ref().is_some_and(|(scene, when)| {
            Arc::ptr_eq(scene, session.scene())
                && self.sent_code == *session.document.typed()
                && !(session.is_driving() && when.elapsed() > DRIVE_INTERVAL)
        });
        if !session.document.is_dirty() && !session.is_driving() {
            self.discard();
        } else if !is_sent {
            let drive = session.recording().cloned().map(Box::new);
            self.send(Order::Write(Box::new(session.document.clone()), drive));
            self.sent = Some((session.scene().clone(), Instant::now()));
            self.sent_code.clone_from(session.document.typed());
        }
        self.failures.try_recv().map_or(Ok(()), Err)
    }

    pub fn discard(&mut self) {
        if self.sent.take().is_some() {
            self.send(Order::Discard);
        }
    }

    /// The slot's draft stays until the session that was recovered from it is saved or given up.
    pub fn adopt(&mut self, slot: Slot, session: &Session) {
        self.send(Order::Adopt(slot));
        self.sent = Some((session.scene().clone(), Instant::now()));
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        self.orders = None;
        self.writer.take().map(JoinHandle::join);
    }
}

fn write(folder: &Path, inbox: &Receiver<Order>, complain: &Sender<Error>) {
    let mut slot: Option<Slot> = None;
    while let Ok(first) = inbox.recv() {
        let (due, mut latest) = (Instant::now() + DELAY, None);
        let more = || inbox.recv_timeout(due.checked_duration_since(Instant::now())?).ok();
        for order in [first].into_iter().chain(std::iter::from_fn(more)) {
            let replacement = match order {
                Order::Write(document, drive) => {
                    latest = Some((document, drive));
                    continue;
                }
                Order::Discard => None,
                Order::Adopt(adopted) => Some(adopted),
            };
            latest = None;
            std::mem::replace(&mut slot, replacement).into_iter().for_each(Slot::discard);
        }
        let Some((mut document, drive)) = latest else { continue };
        if let Some(drive) = drive {
            // If the drive is refused, the edits before it are still worth keeping.
            _ = document.apply(drive.finish());
        }
        let written = match slot.take().map_or_else(|| Slot::new(folder), Ok) {
            Ok(own) => document.save_draft(&slot.insert(own).path),
            Err(error) => {
                Err(Error::new(format!("cannot autosave: {error}")).in_source(folder.display()))
            }
        };
        written.err().map(|error| complain.send(error));
    }
}
