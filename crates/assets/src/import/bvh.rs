//! Reads BVH motion capture, with its channels in any order.

use std::path::Path;
use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};
use quarterstep_mechanics::math::turn_about;
use quarterstep_mechanics::skeleton::{Clip, Interpolation, Property, Skeleton, Track, Transform};

use super::limits::MAX_JOINTS;
use super::model::{self, Model};
use super::rig_file::{Names, RigFile};
use crate::files::{read_bytes, to_utf8};
use crate::{Error, Result};

const CHANNELS: [&str; 6] =
    ["Xposition", "Yposition", "Zposition", "Xrotation", "Yrotation", "Zrotation"];

/// The words of a file, and the line of the last one taken.
struct Words<'a> {
    rest: Box<dyn Iterator<Item = (usize, &'a str)> + 'a>,
    next: Option<(usize, &'a str)>,
    line: usize,
}

impl<'a> Words<'a> {
    fn new(text: &'a str) -> Self {
        let separator = if text.contains('\n') { '\n' } else { '\r' };
        let lines = text.trim_start_matches('\u{feff}').split(separator).zip(1..);
        let words = lines.flat_map(|(line, at)| line.split_whitespace().map(move |it| (at, it)));
        let mut rest = Box::new(words);
        Self { next: rest.next(), rest, line: 1 }
    }

    fn error(&self, message: String) -> Error {
        Error { line: Some(self.line), ..Error::new(message) }
    }

    fn take(&mut self, what: &str) -> Result<&'a str> {
        let taken = std::mem::replace(&mut self.next, self.rest.next());
        let (line, word) =
            taken.ok_or_else(|| self.error(format!("the file ends before {what}")))?;
        self.line = line;
        Ok(word)
    }

    fn expect(&mut self, wanted: &str) -> Result<()> {
        match self.take(&format!("`{wanted}`"))? {
            word if word.eq_ignore_ascii_case(wanted) => Ok(()),
            word => Err(self.error(format!("expected `{wanted}`, found `{word:.40}`"))),
        }
    }

    fn parsed<T: std::str::FromStr>(&mut self, what: &str, is_fit: fn(&T) -> bool) -> Result<T> {
        let word = self.take(what)?;
        let value = word.parse().ok().filter(is_fit);
        value.ok_or_else(|| self.error(format!("expected {what}, found `{word:.40}`")))
    }

    fn number(&mut self, what: &str) -> Result<f32> {
        self.parsed(what, |number: &f32| number.abs() < 1e9)
    }

    /// A name may have spaces, so it runs up to the brace.
    fn name(&mut self) -> Result<String> {
        let mut words = Vec::new();
        while self.next.is_some_and(|(line, word)| line == self.line && word != "{") {
            words.push(self.take("a name")?);
        }
        self.expect("{").map(|()| words.join(" "))
    }
}

pub(super) struct Capture {
    pub file: RigFile,
    /// Without the end sites.
    joints: usize,
}

pub(super) fn model(path: &Path) -> Result<Model> {
    let Capture { file, joints } = load(path)?;
    let mut model = Model { joints, warnings: file.warnings, ..Model::default() };
    for clip in file.clips {
        model.clips.push(model::Clip { name: clip.name, duration: clip.duration.into() });
    }
    Ok(model)
}

pub(super) fn load(path: &Path) -> Result<Capture> {
    let bytes = to_utf8(read_bytes(path)?);
    let text = String::from_utf8_lossy(&bytes);
    let mut words = Words::new(&text);
    let (skeleton, channels) = hierarchy(&mut words)?;

    words.expect("Frames:")?;
    let declared: usize = words.parsed("a number of frames", |_| true)?;
    ["Frame", "Time:"].into_iter().try_for_each(|word| words.expect(word))?;
    let step: f64 = words.parsed("a frame time above 0", |&step| step > 0.0 && step < 1e4)?;
    let width: usize = channels.iter().map(|(_, own)| own.len()).sum();
    if width == 0 {
        return Err(Error::new("no joint has any channels"));
    }
    let values = motion(&mut words, declared, width)?;
    let frames = values.len() / width;
    let mut warnings = Vec::new();
    if frames != declared {
        warnings.push(format!(
            "its header says `Frames: {declared}`, but it holds {frames}; all that it holds are played"
        ));
    }

    let times: Arc<[f32]> = (0..frames).map(|frame| (frame as f64 * step) as f32).collect();
    let (mut tracks, mut column) = (Vec::new(), 0);
    for (joint, own) in &channels {
        let offset = skeleton.joints()[*joint].rest.position;
        let key = |frame: &[f32]| key(offset, own, &frame[column..]);
        let (positions, rotations) = values.chunks(width).map(key).unzip();
        let moves =
            own.iter().any(|&channel| channel < 3).then_some((Property::Position, positions));
        for (property, keys) in moves.into_iter().chain([(Property::Rotation, rotations)]) {
            tracks.extend(Track::new(*joint, property, Interpolation::Linear, times.clone(), keys));
        }
        column += own.len();
    }
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let clips = vec![Clip::new(&name, times[frames - 1], tracks)];
    let is_bone = (0..skeleton.joints().len()).map(|joint| joint > 0).collect();
    let file = RigFile { skeleton, clips, is_bone, parts: Vec::new(), warnings };
    Ok(Capture { file, joints: channels.len() })
}

/// The numbers of one or more whole frames, of `width` numbers each.
fn motion(words: &mut Words, declared: usize, width: usize) -> Result<Vec<f32>> {
    let mut values = Vec::new();
    let mut first_odd_row = None;
    while let Some((line, _)) = words.next {
        let before = values.len();
        while words.next.is_some_and(|(next_line, _)| next_line == line) {
            values.push(words.number("a number")?);
        }
        let found = values.len() - before;
        if found != width && first_odd_row.is_none() {
            first_odd_row = Some(words.error(format!(
                "a frame needs {width} numbers, one for each channel, and this row has {found}"
            )));
        }
    }
    if values.is_empty() {
        return Err(words.error("the file ends before its first frame".to_owned()));
    }
    // If the count agrees, the rows may be wrapped in any way. If not, only they tell the frames.
    let count_agrees = Some(values.len()) == declared.checked_mul(width);
    match first_odd_row {
        Some(error) if !count_agrees => Err(error),
        _ => Ok(values),
    }
}

/// Position channels replace the offset. Rotations are multiplied in the order that they are listed.
fn key(mut position: Vec3, channels: &[usize], values: &[f32]) -> (Vec4, Vec4) {
    let mut rotation = Quat::IDENTITY;
    for (&channel, &value) in channels.iter().zip(values) {
        match channel.checked_sub(3) {
            None => position[channel] = value,
            Some(axis) => rotation *= turn_about(Vec3::AXES[axis], value.to_radians()),
        }
    }
    (position.extend(0.0), rotation.into())
}

/// Each joint but the end sites, with its channels as indices into [`CHANNELS`].
type Channels = Vec<(usize, Vec<usize>)>;

fn hierarchy(words: &mut Words) -> Result<(Skeleton, Channels)> {
    words.expect("HIERARCHY")?;
    let (mut names, mut skeleton) = Names::with_origin();
    let (mut open, mut channels) = (Vec::<usize>::new(), Channels::new());
    loop {
        let word = words.take("`MOTION`")?;
        let parent = open.last().copied();
        match (word.to_ascii_uppercase().as_str(), parent) {
            (kind @ "ROOT", None) | (kind @ ("JOINT" | "END"), Some(_)) => {
                let (parent, given) = (parent.unwrap_or(0), words.name()?);
                let end = || format!("{}_end", skeleton.joints()[parent].name);
                let name = names.unique(&if kind == "END" { end() } else { given });
                words.expect("OFFSET")?;
                let [x, y, z] = [(); 3].map(|()| words.number("an offset"));
                let rest = Transform::new(Vec3::new(x?, y?, z?), Quat::IDENTITY);
                let joint = skeleton.add(&name, Some(parent), rest);
                open.push(joint);
                channels.extend((kind != "END").then_some((joint, Vec::new())));
                if joint > MAX_JOINTS {
                    return Err(words.error(format!("the file has over {MAX_JOINTS} joints")));
                }
            }
            ("CHANNELS", Some(joint)) if channels.last() == Some(&(joint, Vec::new())) => {
                let count: usize = words.parsed("up to 6 channels", |&count| count <= 6)?;
                let own = (0..count).map(|_| channel(words)).collect::<Result<_>>()?;
                channels.pop();
                channels.push((joint, own));
            }
            ("}", Some(_)) => _ = open.pop(),
            ("MOTION", None) => return Ok((skeleton, channels)),
            _ => return Err(words.error(format!("`{word:.40}` does not belong here"))),
        }
    }
}

fn channel(words: &mut Words) -> Result<usize> {
    let word = words.take("a channel")?;
    let found = CHANNELS.iter().position(|name| name.eq_ignore_ascii_case(word));
    found.ok_or_else(|| Error {
        line: Some(words.line),
        ..Error::unknown("channel", word, CHANNELS)
    })
}
