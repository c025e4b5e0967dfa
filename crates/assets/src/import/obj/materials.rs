//! An OBJ's texture coordinates and vertex colours, and the MTL files that it names.

use std::collections::BTreeMap;
use std::path::Path;

use glam::DVec2;

use super::mtl::{self, Material};
use crate::materials::{Corner, Draft, Image, Paint, Sampler, Wrap, find_file};

/// What the file's faces are covered with. A line that cannot be read counts as a plain one.
#[derive(Default)]
pub(super) struct Coverings {
    library: BTreeMap<String, Material>,
    /// The draft's index for each material that is in use, with its texture and without.
    finishes: BTreeMap<(String, bool), usize>,
    uvs: Vec<DVec2>,
    colors: Vec<[f64; 3]>,
    /// For each corner of each face, the index of its vertex and of its texture coordinate.
    corners: Vec<(Option<usize>, Option<usize>)>,
    /// Where each face's corners start.
    faces: Vec<usize>,
}

impl Coverings {
    pub fn read(text: &str, draft: &mut Draft) -> Self {
        let mut it = Self::default();
        let (libraries, missing) = mtl::libraries(text, &draft.path);
        for name in missing {
            draft.warn(format!(
                "the materials in `{name}` are not shown: it is not beside the model"
            ));
        }
        for name in libraries {
            match mtl::read(&draft.path, &name) {
                Ok(materials) => it.library.extend(materials),
                Err(error) => {
                    draft.warn(format!("the materials in `{name}` are not shown: {error}"))
                }
            }
        }

        let mut statement = String::new();
        for line in text.lines() {
            let content = line.split('#').next().unwrap_or_default().trim();
            statement.extend([content.trim_end_matches('\\'), " "]);
            let is_geometry = statement.starts_with(['v', 'f']);
            if !(is_geometry && content.ends_with('\\')) {
                it.read_statement(&statement);
                statement.clear();
            }
        }
        it
    }

    fn read_statement(&mut self, statement: &str) {
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v") => self.colors.push(mtl::color(words.skip(3)).unwrap_or([1.0; 3])),
            Some("vt") => {
                let mut number = || words.next().and_then(|it| it.parse().ok()).unwrap_or(0.0);
                self.uvs.push(DVec2::new(number(), number()));
            }
            Some("f") if words.clone().count() >= 3 => {
                self.faces.push(self.corners.len());
                for word in words {
                    let mut numbers = word.split('/');
                    let vertex = index(numbers.next(), self.colors.len());
                    self.corners.push((vertex, index(numbers.next(), self.uvs.len())));
                }
            }
            _ => {}
        }
    }

    /// Covers the next triangle, which has these corners of the face with this index.
    pub fn coat(&mut self, draft: &mut Draft, material: &str, face: usize, corners: [usize; 3]) {
        let first = self.faces.get(face).copied().unwrap_or(self.corners.len());
        let corners = corners.map(|at| self.corners.get(first + at).copied().unwrap_or_default());
        let uvs = corners.map(|(_, uv)| uv.and_then(|at| self.uvs.get(at).copied()));
        let mut colors = [[1.0; 3]; 3];
        for (color, (vertex, _)) in colors.iter_mut().zip(corners) {
            *color = vertex.and_then(|at| self.colors.get(at).copied()).unwrap_or(*color);
        }

        let listed = self.library.get(material);
        let is_mapped = uvs.iter().all(Option::is_some);
        let finish = listed.map(|listed| {
            *self.finishes.entry((material.to_owned(), is_mapped)).or_insert_with(|| {
                let paint = paint(listed, is_mapped, draft);
                draft.add_paint(paint)
            })
        });
        if listed.is_none() && !material.is_empty() && !self.library.is_empty() {
            draft.warn(format!("the material `{material}` is in none of its MTL files"));
        }
        let map = listed.and_then(|listed| listed.map.as_ref());
        let corner = |at: usize| {
            let uv = uvs[at].unwrap_or_default();
            let uv = map.map_or(uv, |map| uv * map.scale + map.offset);
            // OBJ's v runs up the picture, and its vertex colours are already in sRGB.
            let tint = colors[at].map(|channel| (255.0 * channel).round() as u8);
            Corner { uv: [uv.x as f32, (1.0 - uv.y) as f32], tint }
        };
        draft.add_coat(finish, [0, 1, 2].map(corner), false);
    }
}

/// The MTL files and their textures that exist.
pub(super) fn sidecars(text: &str, path: &Path) -> Vec<String> {
    let (libraries, _) = mtl::libraries(text, path);
    let mut names = Vec::new();
    for library in libraries {
        for material in mtl::read(path, &library).unwrap_or_default().into_values() {
            names.extend(material.map.and_then(|map| find_file(path, &map.folder, &map.file).ok()));
        }
        names.push(library);
    }
    names
}

/// Indices count from 1, or back from the last of the `count` so far.
fn index(written: Option<&str>, count: usize) -> Option<usize> {
    let number: isize = written?.parse().ok()?;
    if number < 0 { count.checked_add_signed(number) } else { number.unsigned_abs().checked_sub(1) }
}

fn paint(material: &Material, is_mapped: bool, draft: &mut Draft) -> Paint {
    let mut paint = Paint { color: material.base_color(), ..Paint::default() };
    if is_mapped && let Some(map) = &material.map {
        let find = |path: &Path| find_file(path, &map.folder, &map.file).map(Image::File);
        paint.image = draft.image(&format!("{}{}", map.folder, map.file), find);
        let wrap = if map.is_clamped { Wrap::Clamp } else { Wrap::Repeat };
        paint.sampler = Sampler { wrap: [wrap; 2], is_pixelated: false };
        paint.cutoff = if material.has_mask { 0.5 } else { 0.0 };
    }
    paint
}
