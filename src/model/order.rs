//! What to render: a picture or a movie, of which part of the take.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Png,
    Gif,
    Mp4,
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Png, Self::Gif, Self::Mp4];

    pub fn extension(self) -> &'static str {
        ["png", "gif", "mp4"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The tick and step that the session is at.
    Playhead,
    Range(usize, usize),
    Tour,
    /// Plays up to the playhead, makes each edit to the script there, and plays on.
    Edits,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    pub format: Format,
    pub part: Part,
    pub size: [u32; 2],
    pub fps: Option<u32>,
    pub speed: f64,
    /// For [`Part::Edits`]: the script's whole text, at first and after each edit.
    pub versions: Vec<String>,
}
