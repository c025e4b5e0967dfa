//! Materials as a reader gathers them, before any image is decoded.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::coat::{Coat, Corner, Finish, Materials, Sampler, srgb};
use super::picture::{MAX_IMAGE_BYTES, Picture, side_for};
use crate::files::read_at_most;
use crate::{Error, Result};

const MAX_IMAGES: usize = 2048;
/// How many bytes of embedded images are held in all. A small file can name one over and over.
const MAX_EMBEDDED_BYTES: usize = 2 << 30;

pub(crate) enum Image {
    /// Relative to the model's folder.
    File(String),
    Embedded(Vec<u8>),
}

/// A material as its file has it.
#[derive(Default)]
pub(crate) struct Paint {
    /// The base colour, which is linear.
    pub color: [f32; 3],
    /// What [`Draft::image`] gave for its texture.
    pub image: Option<usize>,
    /// Whether the texture is multiplied by the colour, and does not take its place.
    pub is_tinted: bool,
    pub sampler: Sampler,
    pub cutoff: f32,
}

pub(crate) struct Draft {
    /// The model's file.
    pub path: PathBuf,
    pub coats: Vec<Coat>,
    paints: Vec<Paint>,
    images: Vec<(String, Image)>,
    known_images: BTreeMap<String, Option<usize>>,
    embedded_bytes: usize,
    warnings: Vec<String>,
}

impl Draft {
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            coats: Vec::new(),
            paints: Vec::new(),
            images: Vec::new(),
            known_images: BTreeMap::new(),
            embedded_bytes: 0,
            warnings: Vec::new(),
        }
    }

    /// Adds a warning, up to as many as anyone would read.
    pub fn warn(&mut self, warning: String) {
        if self.warnings.len() < 100 && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Returns the index that coats know it by.
    pub fn add_paint(&mut self, paint: Paint) -> usize {
        self.paints.push(paint);
        self.paints.len() - 1
    }

    /// Covers the next triangle. One that was mirrored has its corners in the other order.
    pub fn add_coat(&mut self, finish: Option<usize>, [a, b, c]: [Corner; 3], is_mirrored: bool) {
        let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
        self.coats.push(Coat { finish, corners });
    }

    /// The index of the image with this name, which `find` is asked for only once.
    pub fn image(
        &mut self,
        name: &str,
        find: impl FnOnce(&Path) -> Result<Image>,
    ) -> Option<usize> {
        if let Some(&known) = self.known_images.get(name) {
            return known;
        }
        let mut index = None;
        if self.images.len() >= MAX_IMAGES || self.embedded_bytes > MAX_EMBEDDED_BYTES {
            let size = MAX_EMBEDDED_BYTES >> 20;
            self.warn(format!(
                "textures past the limit of {MAX_IMAGES}, or {size} MiB, are not shown"
            ));
            return None;
        }
        match find(&self.path) {
            Ok(image) => {
                if let Image::Embedded(bytes) = &image {
                    self.embedded_bytes += bytes.len();
                }
                index = Some(self.images.len());
                self.images.push((name.to_owned(), image));
            }
            Err(error) => self.warn_of_image(name, &error),
        }
        self.known_images.insert(name.to_owned(), index);
        index
    }

    fn warn_of_image(&mut self, name: &str, error: &Error) {
        self.warn(format!("the texture `{name}` is not shown: {}", error.message));
    }

    /// Decodes the images.
    pub fn finish(mut self) -> Materials {
        let side = side_for(self.images.len());
        let mut pictures = Vec::new();
        for (name, image) in std::mem::take(&mut self.images) {
            let bytes = match image {
                Image::File(name) => read_at_most(&self.path.with_file_name(name), MAX_IMAGE_BYTES),
                Image::Embedded(bytes) => Ok(bytes),
            };
            let picture = bytes.and_then(|bytes| Picture::decode(&bytes, side));
            if let Err(error) = &picture {
                self.warn_of_image(&name, error);
            }
            pictures.push(picture.ok().map(Arc::new));
        }

        let mut finishes = Vec::new();
        for paint in self.paints {
            let picture = paint.image.and_then(|index| pictures[index].clone());
            let mut color = paint.color.map(srgb);
            if picture.is_some() && !paint.is_tinted {
                color = [1.0; 3];
            }
            let cutoff = if picture.is_some() { paint.cutoff } else { 0.0 };
            finishes.push(Finish { color, picture, sampler: paint.sampler, cutoff });
        }
        let mut corners = self.coats.iter().flat_map(|coat| &coat.corners);
        let has_any = !finishes.is_empty() || corners.any(|it| it.tint != Corner::PLAIN.tint);
        Materials { coats: self.coats, finishes, has_any, warnings: self.warnings }
    }
}

/// Finds a file that `model` names, and returns its path from the model's folder. `within` is empty,
/// or the folder that the name starts from, with its slash.
///
/// Exporters write paths that held only on the artist's machine, so the bare name is also tried in
/// the usual places. An absolute path is never followed, since no pack could carry it.
pub(crate) fn find_file(model: &Path, within: &str, written: &str) -> Result<String> {
    let written = written.replace('\\', "/");
    let bare = written.rsplit('/').next().unwrap_or_default();
    let stem = model.file_stem().unwrap_or_default().to_string_lossy();
    let places = [
        format!("{within}{written}"),
        format!("{within}{bare}"),
        bare.to_owned(),
        format!("textures/{bare}"),
        format!("Textures/{bare}"),
        format!("{stem}.fbm/{bare}"),
    ];
    for name in places {
        let is_relative = !name.contains(':') && !name.starts_with('/');
        if is_relative && model.with_file_name(&name).is_file() {
            return Ok(name);
        }
    }
    Err(Error::new("it is not beside the model"))
}
