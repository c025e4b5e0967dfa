//! Primitives that are compressed with `KHR_draco_mesh_compression`.

use std::collections::BTreeMap;

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use serde::Deserialize;

use super::schema::{Primitive, Whole, parse};
use crate::import::limits::MAX_TRIANGLES;
use crate::{Error, Result};

const MAX_DECODED_BYTES: u64 = 1 << 30;

/// Where a primitive's compressed data is.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct DracoExtension {
    pub buffer_view: Whole,
    /// Draco's id for each of glTF's attributes.
    pub attributes: BTreeMap<String, Whole>,
}

impl DracoExtension {
    pub fn of(primitive: &Primitive) -> Result<Option<Self>> {
        parse("a Draco extension", &primitive.extensions["KHR_draco_mesh_compression"])
    }
}

pub(super) struct DracoMesh(Mesh);

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("its Draco data cannot be read: {cause}"))
}

impl DracoMesh {
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let limits = DecodeLimits::default()
            .with_max_faces(MAX_TRIANGLES as u64)
            .with_max_points(3 * MAX_TRIANGLES as u64)
            .with_max_decoded_bytes(MAX_DECODED_BYTES);
        let mut buffer = DecoderBuffer::new(bytes).with_limits(limits);
        let mut mesh = Mesh::new();
        MeshDecoder::new().decode(&mut buffer, &mut mesh).map_err(damaged)?;
        Ok(Self(mesh))
    }

    pub fn vertex_count(&self) -> usize {
        self.0.num_points()
    }

    pub fn corner_count(&self) -> usize {
        3 * self.0.num_faces()
    }

    /// About how many numbers it holds.
    pub fn size(&self) -> usize {
        self.corner_count() + self.vertex_count() * self.0.num_attributes() as usize
    }

    /// The vertex at each corner of each triangle.
    pub fn corners(&self) -> Vec<usize> {
        self.0.faces().iter().flatten().map(|point| point.0 as usize).collect()
    }

    /// An attribute's `width` numbers for each vertex.
    pub fn numbers(&self, id: usize, width: usize) -> Result<Vec<f64>> {
        let attribute = u32::try_from(id).ok().and_then(|id| self.0.attribute_by_unique_id(id));
        let attribute = attribute.ok_or_else(|| damaged(format!("it has no attribute {id}")))?;
        if usize::from(attribute.num_components()) != width {
            return Err(damaged(format!("expected {width} numbers in each element")));
        }
        Ok(attribute.read_f32s(self.vertex_count(), width).into_iter().map(f64::from).collect())
    }
}
