//! Reads OBJ.

mod materials;
mod mtl;

use std::io::{BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use glam::DVec3;

use super::limits::{check_corner_count, check_triangle_count};
use super::model::Model;
use crate::files::{read_bytes, to_utf8};
use crate::materials::Draft;
use crate::{Error, Result};
use materials::Coverings;

/// Reports the share of some text that has been read.
struct Watched<'a, F> {
    text: &'a [u8],
    at: usize,
    report: F,
}

impl<F: Fn(f32)> Read for Watched<'_, F> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        (self.report)(0.25 + 0.5 * self.at as f32 / self.text.len().max(1) as f32);
        (&self.text[self.at..]).read(buffer).inspect(|count| self.at += count)
    }
}

fn read_text(path: &Path) -> Result<String> {
    // Names and comments come in any encoding, and only the numbers matter.
    let bytes = to_utf8(read_bytes(path)?);
    let mut text = String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    if !text.contains('\n') {
        text = text.replace('\r', "\n");
    }
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    Ok(text)
}

pub(super) fn sidecars(path: &Path) -> Result<Vec<String>> {
    Ok(materials::sidecars(&read_text(path)?, path))
}

pub(super) fn load(path: &Path, report: impl Fn(f32), draft: &mut Option<Draft>) -> Result<Model> {
    let text = read_text(path)?;
    let (geometry, labels) = geometry_lines(&text);
    let mut covered = draft.as_mut().map(|draft| (Coverings::read(&text, draft), draft));

    check_triangle_count(geometry.lines().filter(|line| line.starts_with('f')).count())?;

    let mut unread = BufReader::new(Watched { text: geometry.as_bytes(), at: 0, report });
    let options =
        tobj::LoadOptions { ignore_lines: true, ignore_points: true, ..Default::default() };
    let loaded = tobj::load_obj_buf(&mut unread, &options, |_| Ok(Default::default()));
    let (objects, _) = loaded.map_err(|cause| {
        let error = Error::new(format!("not a valid OBJ file: {cause}"));
        match cause {
            tobj::LoadError::FaceVertexOutOfBounds => error,
            _ => error.at_offset(
                &geometry,
                (unread.get_ref().at - unread.buffer().len()).saturating_sub(1),
            ),
        }
    })?;

    let mut model = Model::default();
    let mut labels = labels.ended.iter().peekable();
    let mut faces = 0;
    for tobj::Model { mesh, .. } in objects {
        let (positions, _) = mesh.positions.as_chunks::<3>();
        let mut corners = mesh.indices.iter().map(|&index| positions[index as usize]);
        let all_triangles =
            vec![3; if mesh.face_arities.is_empty() { mesh.indices.len() / 3 } else { 0 }];
        for &arity in mesh.face_arities.iter().chain(&all_triangles) {
            check_corner_count(arity)?;
            let polygon: Vec<_> = corners.by_ref().take(arity as usize).collect();
            for &corners in triangulate(&polygon).as_chunks::<3>().0 {
                model.triangles.push(corners.map(|corner| DVec3::from(polygon[corner])));
                if let Some((coverings, draft)) = &mut covered {
                    let material = labels.peek().map_or("", |label| &label.material);
                    coverings.coat(draft, material, faces, corners);
                }
            }
            check_triangle_count(model.triangles.len())?;
            faces += usize::from(arity >= 3);
            if let Some(label) = labels.next_if(|label| label.faces == faces) {
                model.end_section(&label.object, &label.material);
            }
        }
    }
    Ok(model)
}

/// The names that are in force, and how many faces the file has had so far.
#[derive(Clone, Default)]
struct Label {
    object: Arc<str>,
    material: Arc<str>,
    faces: usize,
}

#[derive(Default)]
struct Labels {
    current: Label,
    /// The label at the end of each run of faces.
    ended: Vec<Label>,
    has_objects: bool,
}

impl Labels {
    fn read(&mut self, line: &str) {
        // A name may have spaces, or a `#` that does not follow one.
        let line = line.split(" #").next().unwrap_or_default().trim();
        let (keyword, name) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        self.has_objects |= keyword == "o";
        // Maya writes each object as a group. Where there are objects, groups are parts of them.
        if keyword == "o" || (keyword == "g" && !self.has_objects) {
            self.end_run();
            self.current.object = name.trim().into();
        } else if keyword == "usemtl" {
            self.end_run();
            self.current.material = name.trim().into();
        }
    }

    fn end_run(&mut self) {
        if self.current.faces > self.ended.last().map_or(0, |last| last.faces) {
            self.ended.push(self.current.clone());
        }
    }
}

/// Keeps the vertices' positions and the faces' vertex numbers, each on its own line number, so
/// that a fault in materials, colours, normals or texture coordinates cannot refuse a level.
fn geometry_lines(text: &str) -> (String, Labels) {
    let mut labels = Labels::default();
    let mut kept = String::with_capacity(text.len());
    let mut continued = false;
    let mut wanted_words = 0;
    let mut swallowed_lines = 0;
    for line in text.lines() {
        let content = line.split('#').next().unwrap_or_default().trim();
        let mut words = content.trim_end_matches('\\').split_whitespace().peekable();
        if !continued {
            wanted_words = match words.peek() {
                // After x, y and z comes a colour, or a weight that only curves use.
                Some(&"v") => 4,
                Some(&"f") => usize::MAX,
                _ => 0,
            };
        }
        let is_geometry = continued || wanted_words > 0;
        if !is_geometry {
            labels.read(line);
        }
        for word in words.take(wanted_words) {
            wanted_words -= 1;
            // A face counts once it has its `f` and three corners.
            labels.current.faces += usize::from(wanted_words == usize::MAX - 4);
            kept.extend([word.split('/').next().unwrap_or_default(), " "]);
        }
        continued = is_geometry && content.ends_with('\\');
        swallowed_lines += 1;
        if !continued {
            kept.extend(std::iter::repeat_n('\n', std::mem::take(&mut swallowed_lines)));
        }
    }
    labels.end_run();
    (kept, labels)
}

/// Ear clipping, because a fan would fill the notches of a concave polygon. Returns three of its
/// corners for each triangle.
fn triangulate(polygon: &[[f64; 3]]) -> Vec<usize> {
    let mut flat = Vec::new();
    let mut indices = Vec::<usize>::new();
    let is_finite = polygon.as_flattened().iter().all(|number| number.is_finite());
    if polygon.len() > 3
        && is_finite
        && earcut::utils3d::project3d_to_2d(polygon, polygon.len(), &mut flat)
    {
        earcut::Earcut::new().earcut(flat, &[], &mut indices);
    }
    if indices.is_empty() {
        indices = (2..polygon.len()).flat_map(|last| [0, last - 1, last]).collect();
    }
    indices
}
