//! Reads the base colours of an MTL file. tobj would refuse them all for one line that it does not
//! know, and takes a texture's options for part of its name.

use std::collections::BTreeMap;
use std::path::Path;

use glam::DVec2;

use crate::Result;
use crate::files::{read_at_most, to_utf8};
use crate::import::rig_file::NO_COLOR;
use crate::materials::find_file;

const MAX_MTL_BYTES: u64 = 16 << 20;
const MAX_LIBRARIES: usize = 256;

#[derive(Default)]
pub(super) struct Material {
    color: Option<[f64; 3]>,
    pub map: Option<Map>,
    /// Whether it has `map_d`. The holes are taken from the alpha of `map_Kd`.
    pub has_mask: bool,
}

impl Material {
    pub fn base_color(&self) -> [f32; 3] {
        match self.color {
            // Under a texture, Maya writes black.
            Some(color) if self.map.is_none() || color != [0.0; 3] => color.map(|it| it as f32),
            _ => NO_COLOR,
        }
    }
}

/// A texture.
pub(super) struct Map {
    /// The MTL file's folder, from the model's.
    pub folder: String,
    pub file: String,
    pub scale: DVec2,
    pub offset: DVec2,
    pub is_clamped: bool,
}

/// The MTL files that an OBJ's text names: those that exist, and those that do not.
pub(super) fn libraries(text: &str, model: &Path) -> (Vec<String>, Vec<String>) {
    let mut found = Vec::new();
    let mut missing = Vec::new();
    let named = text.lines().filter_map(|line| line.trim_start().strip_prefix("mtllib"));
    for rest in named.take(MAX_LIBRARIES) {
        // It is one name with spaces, or several names.
        let whole = rest.split(" #").next().unwrap_or_default().trim().trim_matches('"');
        let mut names = Vec::from_iter(find_file(model, "", whole));
        if names.is_empty() {
            let words = whole.split_whitespace().take(MAX_LIBRARIES);
            names.extend(words.filter_map(|name| find_file(model, "", name).ok()));
        }
        if names.is_empty() {
            missing.push(whole.to_owned());
        }
        for name in names {
            if !found.contains(&name) {
                found.push(name);
            }
        }
    }
    (found, missing)
}

pub(super) fn read(model: &Path, library: &str) -> Result<BTreeMap<String, Material>> {
    let bytes = to_utf8(read_at_most(&model.with_file_name(library), MAX_MTL_BYTES)?);
    let text = String::from_utf8_lossy(&bytes);
    let folder = library.trim_end_matches(|letter| letter != '/');
    let mut materials: Vec<(String, Material)> = Vec::new();
    for line in text.trim_start_matches('\u{feff}').split(['\n', '\r']) {
        let (keyword, rest) = first_word(line.split(" #").next().unwrap_or_default().trim());
        match (keyword.to_lowercase().as_str(), materials.last_mut()) {
            ("newmtl", _) => materials.push((rest.to_owned(), Material::default())),
            ("kd", Some((_, material))) => material.color = color(rest.split_whitespace()),
            ("map_kd", Some((_, material))) => material.map = Some(map(folder, rest)),
            ("map_d", Some((_, material))) => material.has_mask = true,
            _ => {}
        }
    }
    if materials.is_empty() {
        return Err(crate::Error::new("it has no `newmtl` line"));
    }
    Ok(materials.into_iter().collect())
}

pub(super) fn color<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<[f64; 3]> {
    let mut channel = || words.next()?.parse().ok();
    Some([channel()?, channel()?, channel()?])
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

/// Options come first, and the rest of the line is the file's name.
fn map(folder: &str, mut rest: &str) -> Map {
    let mut scale = DVec2::ONE;
    let mut offset = DVec2::ZERO;
    let mut is_clamped = false;
    while rest.starts_with('-') {
        let (option, after) = first_word(rest);
        let (value, after) = first_word(after);
        rest = after;
        let mut numbers = Vec::from_iter(value.parse::<f64>());
        while let Ok(number) = first_word(rest).0.parse() {
            numbers.push(number);
            rest = first_word(rest).1;
        }
        let pair = |default| [0, 1].map(|at| numbers.get(at).copied().unwrap_or(default)).into();
        match option {
            "-s" => scale = pair(1.0),
            "-o" => offset = pair(0.0),
            "-clamp" => is_clamped = value == "on",
            _ => {}
        }
    }
    let file = rest.trim_matches('"').to_owned();
    Map { folder: folder.to_owned(), file, scale, offset, is_clamped }
}
