//! One tick's value of one channel, on its way to the take.

use glam::Vec3;

/// Keeps what a system writes during a tick.
#[doc(hidden)]
pub trait Recorder {
    fn channel(&mut self, entry: &Entry);
    fn finding(&mut self, kind: &'static str, channel: &str, message: &str);
}

#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Entry<'a> {
    pub name: &'a str,
    pub unit: &'a str,
    pub doc: &'a str,
    pub limit: Option<&'a str>,
    pub sample: Sample<'a>,
}

/// `None` is a gap.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Sample<'a> {
    Number(Option<f32>),
    Vector(Option<Vec3>),
    Position(Option<Vec3>),
    /// An index into a fixed list.
    State(&'static [&'static str], usize),
    /// A state of a channel that lists them as they come.
    Word(Option<&'a str>),
}

/// What a channel can hold: a number, a `bool`, a `Vec3`, a `&str`, or an `Option` of one of them.
pub trait ChannelValue<'a> {
    #[doc(hidden)]
    fn sample(self) -> Sample<'a>;
}

macro_rules! channel_values {
    ($($kind:ident: $type:ty => $convert:expr;)*) => {$(
        impl<'a> ChannelValue<'a> for Option<$type> {
            fn sample(self) -> Sample<'a> {
                Sample::$kind(self.map($convert))
            }
        }

        impl<'a> ChannelValue<'a> for $type {
            fn sample(self) -> Sample<'a> {
                Some(self).sample()
            }
        }
    )*};
}

channel_values! {
    Number: f32 => f32::from;
    Number: f64 => |number| number as f32;
    Number: i32 => |number| number as f32;
    Number: u32 => |number| number as f32;
    Number: usize => |number| number as f32;
    Number: bool => f32::from;
    Vector: Vec3 => Vec3::from;
    Word: &'a str => <&str>::from;
}

/// A value that is being written to a channel, and what there is to say of that channel. It is
/// written when this is dropped, at the end of the statement.
pub struct ChannelEntry<'a, 'tick> {
    recorder: Option<&'a mut (dyn Recorder + 'tick)>,
    entry: Entry<'a>,
}

impl<'a, 'tick> ChannelEntry<'a, 'tick> {
    pub(super) fn new(recorder: Option<&'a mut (dyn Recorder + 'tick)>, entry: Entry<'a>) -> Self {
        Self { recorder, entry }
    }

    /// Gives its unit, such as `m/s`.
    pub fn unit(&mut self, unit: &'static str) -> &mut Self {
        self.entry.unit = unit;
        self
    }

    /// Says what it measures.
    pub fn doc(&mut self, doc: &'static str) -> &mut Self {
        self.entry.doc = doc;
        self
    }

    /// Names the channel that it should stay under, which its plot then shows too.
    pub fn limit(&mut self, channel: &'a str) -> &mut Self {
        self.entry.limit = Some(channel);
        self
    }
}

impl Drop for ChannelEntry<'_, '_> {
    fn drop(&mut self) {
        if let Some(recorder) = &mut self.recorder {
            recorder.channel(&self.entry);
        }
    }
}
