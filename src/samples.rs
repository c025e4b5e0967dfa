//! The scenes that are built into the binary.

use std::path::Path;
use std::sync::{LazyLock, OnceLock};

use quarterstep_sim::{Document, Error, Loading, Result};
use serde::Deserialize;

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub name: &'static str,
    pub text: &'static str,
    /// A PNG file, or nothing.
    pub thumbnail: &'static [u8],
}

const BUILT_IN: &[Sample] = include!(concat!(env!("OUT_DIR"), "/samples.rs"));

/// The name and the text of each script that they play.
const SCRIPTS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/scripts.rs"));

/// The name and the bytes of each recording. It is played by the sample of the same name.
const RECORDINGS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/recordings.rs"));

/// The sample that tests open when any will do.
#[cfg(test)]
pub const WELCOME: &str = "magboots_room";

/// How the built-in samples are offered.
#[derive(Default, Deserialize)]
#[serde(bound = "'de: 'static")]
pub struct Gallery {
    /// The views that a newcomer is shown, each as a caption and a sample's name.
    pub signatures: Vec<(&'static str, &'static str)>,
    /// Each title with its samples, in an order to learn them in.
    pub topics: Vec<(&'static str, Vec<&'static str>)>,
}

pub static GALLERY: LazyLock<Gallery> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../sample_scenes/gallery.json")).unwrap_or_default()
});

/// The program's own samples, and then the built-in ones.
static ALL: OnceLock<Vec<Sample>> = OnceLock::new();

pub fn all() -> &'static [Sample] {
    ALL.get().map_or(BUILT_IN, Vec::as_slice)
}

/// The name of the sample that plays when the app is started with no arguments.
pub fn welcome() -> &'static str {
    let first = GALLERY.signatures.first().filter(|_| !has_own());
    first.map_or(all()[0].name, |(_, name)| name)
}

/// How many of [`all`] the program has added.
pub fn own_count() -> usize {
    all().len() - BUILT_IN.len()
}

/// Whether the program has added any.
pub fn has_own() -> bool {
    own_count() > 0
}

pub fn add_own(own: Vec<Sample>) -> Result<()> {
    let all = [&own, BUILT_IN].concat();
    for sample in &own {
        let refuse = |cause: &str| {
            Err(Error::new(cause).in_source(format_args!("sample `{}`", sample.name)))
        };
        if !is_bare_word(Path::new(sample.name)) {
            return refuse(
                "a sample's name must have no dot or slash, which would make it a file's",
            );
        }
        if all.iter().filter(|other| other.name == sample.name).count() > 1 {
            return refuse("another sample has this name");
        }
    }
    ALL.set(all).map_err(|_| Error::new("a program can run only one `App`"))
}

fn is_bare_word(name: &Path) -> bool {
    name.extension().is_none() && name.components().count() == 1
}

/// What a list of samples says of one.
pub struct Heading {
    pub name: &'static str,
    pub title: String,
    pub about: String,
    system: String,
}

impl Heading {
    pub fn system_title(&self) -> &str {
        let system = quarterstep_sim::systems().iter().find(|it| it.name == self.system);
        system.map_or(&self.system, |system| system.title)
    }
}

impl Sample {
    /// It reads only the keys at the top of the text, and loads no script or recording.
    pub fn heading(&self) -> Heading {
        // A line of a long string may start with a bracket too. What comes before it is then no TOML.
        let ends = self.text.match_indices("\n[").map(|(end, _)| end).chain([self.text.len()]);
        let top =
            ends.filter_map(|end| self.text[..end].parse::<toml_edit::DocumentMut>().ok()).next();
        let text = |key: &str| Some(top.as_ref()?.get(key)?.as_str()?.trim().to_owned());
        Heading {
            name: self.name,
            title: text("title").filter(|it| !it.is_empty()).unwrap_or(self.name.to_owned()),
            about: text("about").unwrap_or_default(),
            system: text("system").unwrap_or_default(),
        }
    }

    pub fn open(&self) -> Result<Document> {
        // A program's own sample may name a file that is called like one of ours.
        let is_ours = BUILT_IN.iter().any(|ours| ours.name == self.name);
        let is_its_own = |(file, _): &&(&str, _)| file.strip_suffix(".qrec") == Some(self.name);
        if let Some((file, bytes)) = RECORDINGS.iter().find(is_its_own).filter(|_| is_ours) {
            return Document::with_recording(self.name, self.text, file, bytes);
        }
        Document::with_scripts(self.name, self.text, if is_ours { SCRIPTS } else { &[] })
    }
}

/// Opens a file or, if there is no such file, the sample with that name.
pub fn open_file_or_sample(name: &Path, loading: &Loading) -> Result<Document> {
    // A program is often named for its system, and so for that system's sample.
    let real = |path: &Path| std::fs::canonicalize(path).ok();
    let is_this_program = || real(name) == std::env::current_exe().ok().and_then(|own| real(&own));
    if name.is_file() && !is_this_program() || !is_bare_word(name) {
        return Document::open_watched(name, loading);
    }
    let name = name.to_string_lossy();
    let unknown =
        || Error::unknown("file or sample", &name, all().iter().map(|sample| sample.name));
    all().iter().find(|sample| sample.name == name).ok_or_else(unknown)?.open()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heading_says_what_the_whole_scene_does() -> Result<()> {
        let bracketed = "format = 1\nsystem = 'turret'\nabout = '''\n[a] b\n[c]'''\n[params]\n";
        for sample in
            BUILT_IN.iter().chain([&Sample { name: "own", text: bracketed, thumbnail: &[] }])
        {
            let document = sample.open()?;
            assert_eq!(sample.heading().title, document.scene().title());
            assert_eq!(sample.heading().about, document.scene().about());
        }
        Ok(())
    }

    #[test]
    fn the_gallery_lists_each_sample_once() {
        let mut listed: Vec<_> = GALLERY.topics.iter().flat_map(|it| it.1.clone()).collect();
        listed.sort_unstable();
        let mut names: Vec<_> = BUILT_IN.iter().map(|sample| sample.name).collect();
        names.sort_unstable();
        assert_eq!(listed, names);
        assert_eq!(GALLERY.signatures.iter().filter(|it| names.contains(&it.1)).count(), 6);
    }
}
