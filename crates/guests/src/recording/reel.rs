//! A stream that can be played while it is still arriving.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use quarterstep_assets::files::read_text;
use quarterstep_assets::import::Model;
use quarterstep_sdk::{Error, Result};

use super::axes::Axes;
use super::index::{Event, Index};
use super::log;
use super::sliders::Slider;
use super::store::Store;
use super::wire::{self, Fields, Head};

/// A file up to this size is held in memory, and so still plays after the game has written over it.
const SMALL_FILE: u64 = 64 << 20;
const CHUNK: usize = 1 << 20;

/// A stream, and an index of its whole frames. One thread may append while others play it.
#[derive(Default)]
pub struct Reel {
    contents: Mutex<Contents>,
    grown: Condvar,
}

#[derive(Default)]
struct Contents {
    index: Index,
    store: Store,
    /// The bytes of whole records, and of the opening.
    scanned: u64,
    /// What has come after those.
    tail: Vec<u8>,
    is_finished: bool,
    /// The last level that was asked for, with its axes and its count of pieces.
    level: Option<(Axes, usize, Arc<Model>)>,
}

fn unreadable(error: std::io::Error) -> Error {
    Error::new(format!("cannot read the file: {error}"))
}

fn check_opening(bytes: &[u8]) -> Result<()> {
    if !wire::MAGIC.starts_with(&bytes[..bytes.len().min(wire::MAGIC.len())]) {
        return Err(Error::new("this is not a recording: it does not begin with `QREC`"));
    }
    let Some(version) = bytes.get(wire::MAGIC.len()..wire::OPENING_BYTES) else { return Ok(()) };
    let newest = wire::VERSION;
    match Fields(version).u32() {
        0 => Err(Error::new("the recording is damaged: its version is 0")),
        version if version > newest => Err(Error::new(format!(
            "a recording of version {version} needs a newer Quarterstep; this one reads up to {newest}"
        ))),
        _ => Ok(()),
    }
}

impl Contents {
    /// Indexes the whole records of the tail.
    fn scan(&mut self) -> Result<()> {
        let mut used = 0;
        if self.scanned == 0 {
            check_opening(&self.tail)?;
            if self.tail.len() < wire::OPENING_BYTES {
                return Ok(());
            }
            used = wire::OPENING_BYTES;
        }
        while let Some(head) = Head::of(&self.tail[used..]) {
            let start = self.scanned + used as u64;
            let added = if head.length > wire::MOST_RECORD_BYTES {
                Err(format!("a record is over the limit of {} MB", wire::MOST_RECORD_BYTES >> 20))
            } else if let Some(body) = self.tail[used + head.body..].get(..head.length) {
                self.index.add(head.tag, Fields(body), start + head.body as u64)
            } else {
                break;
            };
            if let Err(cause) = added {
                self.index.damage = Some(format!("cannot be read past byte {start}: {cause}"));
                break;
            }
            used += head.body + head.length;
        }
        self.tail.drain(..used);
        self.scanned += used as u64;
        match &self.index.damage {
            Some(damage) => Err(Error::new(format!("the recording {damage}"))),
            None => Ok(()),
        }
    }
}

impl Reel {
    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An empty one that is held in memory.
    pub fn in_memory() -> Self {
        Self::default()
    }

    /// An empty one that is kept in a file, which must be empty and open to read and to write.
    pub fn in_file(file: File) -> Self {
        let contents = Contents { store: Store::on(file), ..Contents::default() };
        Self { contents: Mutex::new(contents), grown: Condvar::new() }
    }

    /// A whole stream. It is an error only if it has no frame that can be played.
    pub fn of_bytes(bytes: &[u8]) -> Result<Self> {
        let reel = Self::in_memory();
        let appended = reel.append(bytes);
        reel.whole(appended)
    }

    /// The same, from a `.qrec` or a `.csv` file.
    pub fn open(path: &Path) -> Result<Self> {
        if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv")) {
            return Self::of_bytes(&log::to_stream(&read_text(path)?)?);
        }
        let metadata = path.metadata().map_err(unreadable)?;
        if !metadata.is_file() {
            return Err(Error::new("this is not a file"));
        }
        if metadata.len() <= SMALL_FILE {
            return Self::of_bytes(&std::fs::read(path).map_err(unreadable)?);
        }
        let mut file = File::open(path).map_err(unreadable)?.take(metadata.len());
        let mut contents = Contents::default();
        let mut scanned = Ok(());
        while scanned.is_ok() {
            contents.tail.reserve(CHUNK);
            let mut chunk = file.by_ref().take(CHUNK as u64);
            if chunk.read_to_end(&mut contents.tail).map_err(unreadable)? == 0 {
                break;
            }
            scanned = contents.scan();
        }
        contents.store = Store::on(file.into_inner());
        Self { contents: Mutex::new(contents), grown: Condvar::new() }.whole(scanned)
    }

    fn whole(self, scanned: Result<()>) -> Result<Self> {
        if self.frames() == 0 {
            scanned?;
            return Err(Error::new("the recording has no whole frame"));
        }
        self.contents().index.fit();
        self.finish();
        Ok(self)
    }

    /// Adds the next bytes of the stream. After an error the frames so far stay, and no more come.
    pub fn append(&self, bytes: &[u8]) -> Result<()> {
        let mut contents = self.contents();
        if contents.is_finished {
            return Err(Error::new("the recording has ended"));
        }
        let unwritten = |error| Error::new(format!("cannot write the recording: {error}"));
        let mut result = contents.store.append(bytes).map_err(unwritten);
        if result.is_ok() {
            contents.tail.extend_from_slice(bytes);
            result = contents.scan();
        }
        contents.is_finished = result.is_err();
        self.grown.notify_all();
        result
    }

    /// Says that no more will come.
    pub fn finish(&self) {
        self.contents().is_finished = true;
        self.grown.notify_all();
    }

    pub fn is_finished(&self) -> bool {
        self.contents().is_finished
    }

    /// Blocks until it has this frame, has finished, or runs out of patience. Returns whether it has it.
    pub fn wait_for(&self, frame: usize, patience: Duration) -> bool {
        let is_awaited = |it: &mut Contents| it.index.frames.len() <= frame && !it.is_finished;
        let waited = self.grown.wait_timeout_while(self.contents(), patience, is_awaited);
        waited.unwrap_or_else(PoisonError::into_inner).0.index.frames.len() > frame
    }

    /// How many whole frames it has.
    pub fn frames(&self) -> usize {
        self.contents().index.frames.len()
    }

    /// How many bytes those and their definitions take.
    pub fn bytes(&self) -> u64 {
        self.contents().scanned
    }

    /// The usual frames in a second.
    pub fn rate(&self) -> f64 {
        1.0 / self.contents().index.usual_step()
    }

    /// The seconds from the first frame to this one. Past the last, it goes on at the usual rate.
    pub fn seconds_at(&self, frame: usize) -> f64 {
        let index = &self.contents().index;
        let known = frame.min(index.frames.len().saturating_sub(1));
        let seconds = index.frames.get(known).map_or(0.0, |it| it.seconds);
        seconds + (frame - known) as f64 * index.usual_step()
    }

    /// The frame that is nearest to a time, counted in the same way.
    pub fn frame_at(&self, seconds: f64) -> usize {
        let index = &self.contents().index;
        let next = index.frames.partition_point(|frame| frame.seconds <= seconds);
        let Some(before) = next.checked_sub(1) else { return 0 };
        let since = seconds - index.frames[before].seconds;
        match index.frames.get(next) {
            Some(frame) if frame.seconds - seconds < since => next,
            Some(_) => before,
            None => before.saturating_add((since / index.usual_step()).round() as usize),
        }
    }

    /// What the game calls itself. It may be empty.
    pub fn title(&self) -> String {
        self.contents().index.title.clone()
    }

    /// The channel of the main actor's position.
    pub fn trail(&self) -> String {
        self.contents().index.roster.trail().to_owned()
    }

    pub fn axes(&self) -> Axes {
        self.contents().index.axes
    }

    pub fn sliders(&self) -> Vec<Slider> {
        self.contents().index.sliders.0.clone()
    }

    /// Its log lines and changes of sliders, in order.
    pub fn with_events<T>(&self, look: impl FnOnce(&[Event]) -> T) -> T {
        look(&self.contents().index.events)
    }

    /// Its sliders, its pieces of level and its trail. A system that was made from it is out of
    /// date once this changes.
    pub fn outline(&self) -> (usize, usize, String) {
        let index = &self.contents().index;
        (index.sliders.0.len(), index.meshes.pieces(), index.roster.trail().to_owned())
    }

    /// Its `LEVEL` records, if it has any. It is the same `Arc` for as long as they and the axes are.
    pub fn level(&self, axes: Axes) -> Option<Arc<Model>> {
        let mut contents = self.contents();
        let pieces = contents.index.meshes.pieces();
        if contents.level.as_ref().is_none_or(|kept| kept.0 != axes || kept.1 != pieces) {
            contents.level = Some((axes, pieces, Arc::new(contents.index.meshes.level(axes))));
        }
        let (.., model) = contents.level.as_ref()?;
        if model.triangles.is_empty() { None } else { Some(model.clone()) }
    }

    /// What a take of it leaves out, each in a sentence.
    pub fn omissions(&self) -> Vec<String> {
        let contents = self.contents();
        let index = &contents.index;
        let mut omissions = Vec::new();
        if index.roster.placed.is_empty() {
            omissions.push("Motion is not checked: no actor has a position.".to_owned());
        }
        if index.roster.is_full {
            let count = index.roster.charted().len();
            omissions.push(format!(
                "Only the first {count} channels are plotted and checked; a take has no room for more."
            ));
        }
        if index.unknown_records > 0 {
            let count = index.unknown_records;
            omissions.push(format!("Records of unknown kinds are skipped: {count} of them."));
        }
        if contents.is_finished && index.damage.is_none() && !contents.tail.is_empty() {
            let count = contents.tail.len();
            omissions.push(format!(
                "The recording was cut short: its last {count} bytes are no whole frame."
            ));
        }
        omissions
    }

    /// Writes the stream as far as it is whole.
    pub fn write_to(&self, out: &mut impl Write) -> std::io::Result<()> {
        let end = self.bytes();
        for offset in (0..end).step_by(CHUNK) {
            let length = (end - offset).min(CHUNK as u64) as usize;
            out.write_all(self.contents().store.read(offset, length)?)?;
        }
        Ok(())
    }

    pub(super) fn with_index<T>(&self, look: impl FnOnce(&Index) -> T) -> T {
        look(&self.contents().index)
    }

    /// Gives `look` the records of a frame. It must not call the reel.
    pub(super) fn with_frame(&self, frame: usize, look: impl FnOnce(&Index, Fields)) -> Result<()> {
        let contents = &mut *self.contents();
        let own = contents.index.frames.get(frame);
        let own = own.ok_or_else(|| Error::new(format!("the recording has no frame {frame}")))?;
        let mut records = Fields(&[]);
        if own.length > 0 {
            records = Fields(contents.store.read(own.offset, own.length as usize).unwrap_or(&[]));
            if records.0.is_empty() || records.f64() != own.clock {
                return Err(Error::new("the file has changed since it was opened"));
            }
        }
        look(&contents.index, records);
        Ok(())
    }
}
