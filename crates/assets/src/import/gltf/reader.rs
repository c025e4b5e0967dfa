//! Reads glTF accessors as `f64`, whatever their component type.

use std::cell::{Cell, OnceCell};

use super::buffers::Buffers;
use super::draco::DracoMesh;
use super::meshopt::Compressed;
use super::schema::{Root, Sparse, Whole, item};
use crate::import::limits::MAX_TRIANGLES;
use crate::{Error, Result};

/// How many numbers may be read in all. A small file can name the same data over and over.
const MAX_NUMBERS: usize = 16 * MAX_TRIANGLES;
/// How many of those may be zeros that the file does not store.
const MAX_ZEROS: usize = 30_000_000;

pub(super) struct Reader<'a> {
    pub root: &'a Root,
    buffers: Buffers<'a>,
    /// For each view that is compressed with meshopt and has been needed.
    meshopt_views: Vec<OnceCell<Result<Vec<u8>>>>,
    /// The same for Draco.
    draco_views: Vec<OnceCell<Result<Box<DracoMesh>>>>,
    spent: Cell<usize>,
}

#[derive(Clone, Copy)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(code: Whole) -> Result<Self> {
        match code.0 {
            5120 => Ok(Self::I8),
            5121 => Ok(Self::U8),
            5122 => Ok(Self::I16),
            5123 => Ok(Self::U16),
            5125 => Ok(Self::U32),
            5126 => Ok(Self::F32),
            _ => Err(Error::new("its type is not one that glTF defines")),
        }
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn decode(self, bytes: &[u8]) -> f64 {
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        match self {
            Self::F32 => f32::from_bits(bits).into(),
            Self::I8 => (bits as i8).into(),
            Self::I16 => (bits as i16).into(),
            Self::U8 | Self::U16 | Self::U32 => bits.into(),
        }
    }

    /// Brings integers into the range from -1 to 1.
    fn normalize(self, numbers: &mut [f64]) {
        let full_scale: f64 = match self {
            Self::F32 => return,
            Self::I8 => i8::MAX.into(),
            Self::I16 => i16::MAX.into(),
            Self::U8 => u8::MAX.into(),
            Self::U16 => u16::MAX.into(),
            Self::U32 => u32::MAX.into(),
        };
        for number in numbers {
            *number = (*number / full_scale).max(-1.0);
        }
    }
}

/// Where and how some elements are stored.
struct Layout {
    view: Whole,
    offset: Whole,
    count: usize,
    width: usize,
    component: Component,
}

impl<'a> Reader<'a> {
    pub fn new(root: &'a Root, buffers: Buffers<'a>) -> Self {
        let meshopt_views = root.buffer_views.iter().map(|_| OnceCell::new()).collect();
        let draco_views = root.buffer_views.iter().map(|_| OnceCell::new()).collect();
        Self { root, buffers, meshopt_views, draco_views, spent: Cell::new(0) }
    }

    /// Counts numbers against the limit, before they are given memory.
    pub fn spend(&self, numbers: usize) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(numbers));
        if self.spent.get() > MAX_NUMBERS {
            return Err(Error::new("it takes the file over the limit on the size of its data"));
        }
        Ok(())
    }

    /// The elements of an accessor that has `N` numbers in each.
    pub fn read<const N: usize>(&self, index: usize) -> Result<Vec<[f64; N]>> {
        self.elements(index, self.numbers(index, N))
    }

    /// The same, for an accessor whose data is an attribute of a Draco mesh.
    pub fn read_draco<const N: usize>(
        &self,
        index: usize,
        mesh: &DracoMesh,
        attribute: usize,
    ) -> Result<Vec<[f64; N]>> {
        self.spend(mesh.vertex_count() * N)?;
        self.elements(index, mesh.numbers(attribute, N))
    }

    pub fn draco_mesh(&self, view: usize) -> Result<&DracoMesh> {
        let decode = || {
            let mesh = DracoMesh::decode(self.bytes_of(view)?)?;
            self.spend(mesh.size())?;
            Ok(Box::new(mesh))
        };
        let decoded = item("buffer view", &self.draco_views, view)?;
        decoded.get_or_init(decode).as_deref().map_err(Error::clone)
    }

    fn elements<const N: usize>(
        &self,
        index: usize,
        numbers: Result<Vec<f64>>,
    ) -> Result<Vec<[f64; N]>> {
        let named = |error: Error| Error::new(format!("accessor {index}: {}", error.message));
        let accessor = item("accessor", &self.root.accessors, index)?;
        let mut numbers = numbers.map_err(named)?;
        if accessor.normalized {
            Component::of(accessor.component_type).map_err(named)?.normalize(&mut numbers);
        }
        Ok(numbers.as_chunks().0.to_vec())
    }

    fn numbers(&self, index: usize, width: usize) -> Result<Vec<f64>> {
        let accessor = item("accessor", &self.root.accessors, index)?;
        let kind = match width {
            1 => "SCALAR",
            2 => "VEC2",
            3 => "VEC3",
            4 => "VEC4",
            _ => "MAT4",
        };
        if accessor.kind != kind {
            return Err(Error::new(format!("expected {width} numbers in each element")));
        }
        let count = checked_count(accessor.count)?;
        let component = Component::of(accessor.component_type)?;
        let mut numbers = match accessor.buffer_view {
            Some(view) => {
                let offset = accessor.byte_offset.unwrap_or_default();
                self.decode(&Layout { view, offset, count, width, component })?
            }
            None => {
                self.spend(count * width * (MAX_NUMBERS / MAX_ZEROS))?;
                vec![0.0; count * width]
            }
        };

        // A sparse accessor replaces some of its elements.
        if let Some(Sparse { count, indices, values }) = &accessor.sparse {
            let count = checked_count(*count)?;
            let values = self.decode(&Layout {
                view: values.buffer_view,
                offset: values.byte_offset,
                count,
                width,
                component,
            })?;
            let targets = self.decode(&Layout {
                view: indices.buffer_view,
                offset: indices.byte_offset,
                count,
                width: 1,
                component: Component::of(indices.component_type)?,
            })?;
            for (target, value) in targets.into_iter().zip(values.chunks(width)) {
                let slot = numbers.chunks_exact_mut(width).nth(target as usize);
                slot.ok_or_else(|| Error::new("a sparse index is out of range"))?
                    .copy_from_slice(value);
            }
        }
        Ok(numbers)
    }

    /// The data of a view, with meshopt's compression undone.
    pub fn bytes_of(&self, index: usize) -> Result<&[u8]> {
        let view = item("buffer view", &self.root.buffer_views, index)?;
        let mut start = view.byte_offset.unwrap_or_default().0;
        let buffer = match Compressed::of(view)? {
            None => self.buffers.get(view.buffer.0)?,
            Some(compressed) => {
                let decode = || {
                    self.spend(compressed.size() / 4)?;
                    compressed.decode(&self.buffers)
                };
                start = 0;
                self.meshopt_views[index].get_or_init(decode).as_deref().map_err(Error::clone)?
            }
        };
        buffer.get(start..).and_then(|rest| rest.get(..view.byte_length.0)).ok_or_else(truncated)
    }

    fn decode(&self, layout: &Layout) -> Result<Vec<f64>> {
        let bytes = self.bytes_of(layout.view.0)?.get(layout.offset.0..).ok_or_else(truncated)?;
        let size = layout.component.size();
        let stride = self.root.buffer_views[layout.view.0].byte_stride.unwrap_or_default().0;
        let stride = stride.max(size * layout.width);

        self.spend(layout.count * layout.width)?;
        let mut numbers = Vec::new();
        for element in 0..layout.count {
            let rest = element.checked_mul(stride).and_then(|start| bytes.get(start..));
            let element =
                rest.and_then(|rest| rest.get(..size * layout.width)).ok_or_else(truncated)?;
            numbers.extend(element.chunks(size).map(|bytes| layout.component.decode(bytes)));
        }
        Ok(numbers)
    }
}

fn truncated() -> Error {
    Error::new("its data runs past the end of its buffer; the file may be truncated")
}

fn checked_count(Whole(count): Whole) -> Result<usize> {
    if count > 3 * MAX_TRIANGLES {
        return Err(Error::new(format!("{count} elements is over the limit")));
    }
    Ok(count)
}
