//! Pictures and movies of a tick, a range or a tour. The window and `render` both make them here.

mod edits;
mod files;
mod gif;
mod mp4;

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use crate::model::Session;
use crate::model::order::{Format, Order, Part};
use crate::viewport::Studio;
pub use files::FilmFiles;
use gif::Gif;
use mp4::Mp4;
pub use mp4::has_ffmpeg;

pub const MAX_SIDE: u32 = 8192;
const MAX_FRAMES: f64 = 20_000.0;
/// How many frames of a range a GIF's palette is made from. A tour gives one for each stop.
const PALETTE_FRAMES: usize = 5;
/// A tour stays on a stop until its caption can have been read.
const LETTERS_A_SECOND: f64 = 22.0;
const LEAST_STAY: f64 = 2.5;

#[derive(Clone, Copy, PartialEq)]
struct Frame {
    tick: usize,
    stop: Option<usize>,
    /// How many edits have been made to the script.
    version: usize,
}

enum Sink {
    Pictures,
    /// The pixels that its palette will be made from, until there are enough to make the encoder.
    Gif(Vec<u8>, Option<Box<Gif>>),
    Mp4(Mp4),
}

pub struct Film {
    files: FilmFiles,
    size: [u32; 2],
    rate: u32,
    frames: Vec<Frame>,
    /// How many of the first frames are drawn only for a palette.
    samples: usize,
    done: usize,
    /// A tour holds still on a frame, which need not be drawn again.
    last: Option<(Frame, Vec<u8>)>,
    /// The stop of the tour that the studio has cut to.
    stop: Option<usize>,
    /// The script's texts, in a movie of edits, and which of them the session plays.
    versions: Vec<String>,
    version: Option<usize>,
    sink: Sink,
}

/// The tick of each frame of a range.
fn ticks(
    session: &Session,
    (from, to): (usize, usize),
    speed: f64,
    rate: u32,
) -> Result<Vec<usize>> {
    let last = session.last_tick();
    ensure!(
        from <= to && to <= last,
        "--from {from} --to {to} is not a range within the ticks 0 to {last}"
    );
    let scene = session.scene();
    let step = f64::from(scene.tick_rate()) * speed / f64::from(rate);
    let mut count = ((to - from) as f64 / step).floor() + 1.0;
    // A recording is shown at the game's own pace, hitches and all.
    let start = scene.seconds_at(from);
    let seconds_apart = speed / f64::from(rate);
    if scene.reel().is_some() {
        count = ((scene.seconds_at(to) - start) / seconds_apart).round() + 1.0;
    }
    ensure!(count <= MAX_FRAMES, "that is {count} frames, and the limit is {MAX_FRAMES}");
    let tick_of = |frame: usize| match scene.reel() {
        Some(_) => scene.tick_at(start + frame as f64 * seconds_apart).min(to),
        None => from + (frame as f64 * step) as usize,
    };
    Ok((0..count as usize).map(tick_of).collect())
}

/// The frames, in one list for each stop of a tour.
fn plan(order: &Order, session: &Session, rate: u32) -> Result<Vec<Vec<Frame>>> {
    ensure!(
        (0.01..=100.0).contains(&order.speed),
        "--speed {} is outside the range 0.01 to 100",
        order.speed
    );
    let frames = |ticks: Vec<usize>, stop| {
        ticks.into_iter().map(|tick| Frame { tick, stop, version: 0 }).collect()
    };
    match order.part {
        Part::Playhead => Ok(vec![frames(vec![session.tick()], None)]),
        Part::Range(from, to) => {
            Ok(vec![frames(ticks(session, (from, to), order.speed, rate)?, None)])
        }
        Part::Edits => {
            let moment = session.tick();
            let mut parts: Vec<Vec<Frame>> = Vec::new();
            for version in 0..order.versions.len() {
                let mut shown = vec![moment; (LEAST_STAY * f64::from(rate)) as usize];
                if version == 0 {
                    shown.truncate(shown.len() / 2);
                    shown.splice(..0, ticks(session, (0, moment), order.speed, rate)?);
                }
                if version + 1 == order.versions.len() {
                    shown.extend(ticks(session, (moment, session.last_tick()), order.speed, rate)?);
                }
                if order.format == Format::Png {
                    shown = vec![moment];
                }
                parts.push(
                    shown.into_iter().map(|tick| Frame { tick, stop: None, version }).collect(),
                );
            }
            Ok(parts)
        }
        Part::Tour if session.scene().bookmarks().is_empty() => {
            bail!("this scene has no tour: it has no bookmarks")
        }
        Part::Tour => {
            let (mut stops, mut total) = (Vec::new(), 0);
            for (index, stop) in session.scene().tour().into_iter().enumerate() {
                let mut ticks = ticks(
                    session,
                    session.ticks_of(stop),
                    order.speed * stop.speed.unwrap_or(1.0),
                    rate,
                )?;
                let reading = (stop.title.len() + stop.note.len()) as f64 / LETTERS_A_SECOND;
                let stay = (reading.max(LEAST_STAY) * f64::from(rate)).min(MAX_FRAMES) as usize;
                match order.format {
                    Format::Png => ticks = vec![ticks[ticks.len() / 2]],
                    _ => ticks.resize(ticks.len().max(stay), ticks[ticks.len() - 1]),
                }
                total += ticks.len();
                ensure!(
                    total as f64 <= MAX_FRAMES,
                    "the tour is over the limit of {MAX_FRAMES} frames"
                );
                stops.push(frames(ticks, Some(index)));
            }
            Ok(stops)
        }
    }
}

impl Film {
    /// The session's take must be whole.
    pub fn new(order: &Order, session: &Session, files: FilmFiles) -> Result<Self> {
        let rate = match order.format {
            // Players slow down a GIF whose frames are shorter than a fiftieth of a second.
            Format::Gif => order.fps.unwrap_or(20).min(50),
            _ => order.fps.unwrap_or(30),
        };
        let parts = plan(order, session, rate)?;
        let (sink, mut frames) = match (order.format, &parts[..]) {
            (Format::Png, _) => (Sink::Pictures, Vec::new()),
            (Format::Mp4, _) => (Sink::Mp4(Mp4::new(order.size, rate)?), Vec::new()),
            (Format::Gif, [range]) => {
                let spread = range.iter().step_by(range.len().div_ceil(PALETTE_FRAMES));
                (Sink::Gif(Vec::new(), None), spread.copied().collect())
            }
            (Format::Gif, stops) => {
                let spread = stops.iter().step_by(stops.len().div_ceil(2 * PALETTE_FRAMES));
                (Sink::Gif(Vec::new(), None), spread.map(|it| it[it.len() / 2]).collect())
            }
        };
        let samples = frames.len();
        frames.extend(parts.concat());
        Ok(Self {
            files,
            size: order.size,
            rate,
            frames,
            samples,
            done: 0,
            last: None,
            stop: None,
            versions: order.versions.clone(),
            version: None,
            sink,
        })
    }

    pub fn path(&self) -> &Path {
        self.files.path()
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// How many frames are done, and how many there are.
    pub fn progress(&self) -> (usize, usize) {
        (self.done.saturating_sub(self.samples), self.frames.len() - self.samples)
    }

    /// Draws one more frame, unless its explanation takes longer than `patience`. After the last, it
    /// writes the file and returns true.
    pub fn advance(
        &mut self,
        studio: &mut Studio,
        session: &mut Session,
        patience: Duration,
    ) -> Result<bool> {
        let Some(&frame) = self.frames.get(self.done) else { return Ok(true) };
        if !self.versions.is_empty() && self.version.replace(frame.version) != Some(frame.version) {
            edits::show(&self.versions, frame.version, studio, session)?;
        }
        let is_new_stop = frame.stop.is_some() && frame.stop != self.stop;
        if is_new_stop {
            session.go_to_stop(frame.stop);
        }
        session.seek(frame.tick);
        if !session.wait_for_explanation(patience) {
            return Ok(false);
        }
        if is_new_stop {
            studio.show_stop(session);
            self.stop = frame.stop;
        }

        let before = self.last.take();
        let pixels = before
            .filter(|(last, _)| *last == frame)
            .map_or_else(|| studio.draw(session), |it| Ok(it.1))?;
        self.done += 1;
        let is_last = self.done == self.frames.len();
        let write = |bytes: &[u8]| -> Result<()> {
            Ok(self.files.destination(self.done, self.frames.len())?.write(bytes)?)
        };
        match &mut self.sink {
            Sink::Pictures => write(&png(&pixels, self.size)?)?,
            Sink::Gif(samples, gif @ None) => {
                samples.extend(&pixels);
                if self.done == self.samples {
                    *gif =
                        Some(Box::new(Gif::new(self.size, self.rate, &std::mem::take(samples))?));
                }
            }
            Sink::Gif(_, Some(gif)) => gif.add(&pixels)?,
            Sink::Mp4(mp4) => mp4.add(&pixels)?,
        }
        self.last = Some((frame, pixels));
        match is_last.then(|| std::mem::replace(&mut self.sink, Sink::Pictures)) {
            Some(Sink::Gif(_, Some(gif))) => write(&gif.finish()?)?,
            Some(Sink::Mp4(mp4)) => write(&mp4.finish()?)?,
            _ => {}
        }
        Ok(is_last)
    }
}

fn png(pixels: &[u8], [width, height]: [u32; 2]) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(pixels)?;
    Ok(file)
}
