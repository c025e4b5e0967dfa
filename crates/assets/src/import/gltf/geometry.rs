//! The vertices and triangles of one primitive, compressed or not.

use super::draco::{DracoExtension, DracoMesh};
use super::reader::Reader;
use super::schema::{Primitive, item, missing};
use crate::Result;

const TRIANGLES: usize = 4;
const TRIANGLE_STRIP: usize = 5;
const TRIANGLE_FAN: usize = 6;

pub(super) struct Geometry<'a> {
    reader: &'a Reader<'a>,
    primitive: &'a Primitive,
    draco: Option<(DracoExtension, &'a DracoMesh)>,
}

impl<'a> Geometry<'a> {
    /// `None` for points and lines, which have no surface.
    pub fn of(reader: &'a Reader, primitive: &'a Primitive) -> Result<Option<Self>> {
        let Some(positions) = primitive.attributes.get("POSITION") else { return Ok(None) };
        if primitive.mode.is_some_and(|mode| !(TRIANGLES..=TRIANGLE_FAN).contains(&mode.0)) {
            return Ok(None);
        }
        // A file may hold plain data beside Draco's, and that has lost no precision.
        let is_plain = item("accessor", &reader.root.accessors, positions.0)?.buffer_view.is_some();
        let mut draco = None;
        if !is_plain && let Some(extension) = DracoExtension::of(primitive)? {
            let mesh = reader.draco_mesh(extension.buffer_view.0)?;
            draco = Some((extension, mesh));
        }
        Ok(Some(Self { reader, primitive, draco }))
    }

    /// The same for primitives that have the same positions: an accessor, and its Draco view.
    pub fn positions_key(&self) -> (usize, Option<usize>) {
        let view = self.draco.as_ref().map(|(extension, _)| extension.buffer_view.0);
        (self.primitive.attributes["POSITION"].0, view)
    }

    /// Its value at each vertex, or nothing if the primitive lacks it.
    pub fn attribute<const N: usize>(&self, name: &str) -> Result<Vec<[f64; N]>> {
        let Some(accessor) = self.primitive.attributes.get(name) else { return Ok(Vec::new()) };
        if let Some((extension, mesh)) = &self.draco
            && let Some(id) = extension.attributes.get(name)
        {
            return self.reader.read_draco(accessor.0, mesh, id.0);
        }
        self.reader.read(accessor.0)
    }

    /// The vertex at each corner of each triangle, given that there are `count` vertices.
    pub fn triangles(&self, count: usize) -> Result<Vec<[usize; 3]>> {
        if count == 0 {
            return Ok(Vec::new());
        }
        let mut mode = self.primitive.mode.map_or(TRIANGLES, |mode| mode.0);
        let corners: Vec<usize> = if let Some((_, mesh)) = &self.draco {
            self.reader.spend(mesh.corner_count())?;
            mode = TRIANGLES;
            mesh.corners()
        } else if let Some(indices) = self.primitive.indices {
            self.reader.read(indices.0)?.into_iter().map(|[index]| index as usize).collect()
        } else {
            (0..count).collect()
        };
        if let Some(&corner) = corners.iter().find(|&&corner| corner >= count) {
            return Err(missing("vertex", corner));
        }
        let runs = corners.windows(3);
        Ok(match mode {
            TRIANGLE_STRIP => {
                runs.enumerate().map(|(i, w)| [w[0], w[1 + i % 2], w[2 - i % 2]]).collect()
            }
            TRIANGLE_FAN => runs.map(|w| [corners[0], w[1], w[2]]).collect(),
            _ => corners.as_chunks().0.to_vec(),
        })
    }

    /// For each of `count` vertices, its weights and their places in a skin of `joints` joints.
    pub fn weights(&self, count: usize, joints: usize) -> Result<Vec<Vec<(usize, f32)>>> {
        self.reader.spend(3 * count)?;
        let mut vertices = vec![Vec::new(); count];
        for set in 0.. {
            let places = self.attribute::<4>(&format!("JOINTS_{set}"))?;
            let weights = self.attribute::<4>(&format!("WEIGHTS_{set}"))?;
            if places.is_empty() || weights.is_empty() {
                break;
            }
            for (vertex, (places, weights)) in vertices.iter_mut().zip(places.iter().zip(weights)) {
                for (&place, weight) in places.iter().zip(weights) {
                    if weight <= 0.0 || !weight.is_finite() {
                        continue;
                    }
                    if place as usize >= joints {
                        return Err(missing("skin joint", place as usize));
                    }
                    vertex.push((place as usize, weight as f32));
                }
            }
        }
        Ok(vertices)
    }
}
