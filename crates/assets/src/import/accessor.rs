//! Reads glTF accessors as `f64`, whatever their component type.
//!
//! The `gltf` crate's own readers take only float positions, and index without checking.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

use gltf::json::accessor::{ComponentType, sparse::Sparse};
use gltf::json::buffer::View;
use gltf::json::validation::Checked;
use gltf::json::{Index, Root};

use super::MAX_TRIANGLES;
use super::meshopt::Compressed;
use crate::{Error, Result};

/// How many numbers may be read in all. A small file can name the same data over and over.
const MAX_NUMBERS: usize = 16 * MAX_TRIANGLES;
/// How many of those may be zeros that the file does not store.
const MAX_ZEROS: usize = 30_000_000;

pub(super) struct Reader<'a> {
    pub root: &'a Root,
    buffers: Vec<Cow<'a, [u8]>>,
    /// For each view that is compressed and has been needed.
    decompressed: Vec<OnceCell<Result<Vec<u8>>>>,
    spent: Cell<usize>,
}

/// Where and how some elements are stored.
struct Layout {
    view: Index<View>,
    offset: u64,
    count: usize,
    width: usize,
    component: ComponentType,
    normalized: bool,
}

impl<'a> Reader<'a> {
    pub fn new(root: &'a Root, buffers: Vec<Cow<'a, [u8]>>) -> Self {
        let decompressed = vec![OnceCell::new(); root.buffer_views.len()];
        Self { root, buffers, decompressed, spent: Cell::new(0) }
    }

    fn spend(&self, numbers: usize) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(numbers));
        match self.spent.get() > MAX_NUMBERS {
            true => Err(Error::new("it takes the file over the limit on the size of its data")),
            false => Ok(()),
        }
    }

    /// The elements of an accessor that has `N` numbers in each.
    pub fn read<const N: usize>(&self, index: usize) -> Result<Vec<[f64; N]>> {
        let numbers = self.numbers(index, N);
        let named = |error: Error| Error::new(format!("accessor {index}: {}", error.message));
        Ok(numbers.map_err(named)?.as_chunks().0.to_vec())
    }

    fn numbers(&self, index: usize, width: usize) -> Result<Vec<f64>> {
        let accessor =
            self.root.accessors.get(index).ok_or_else(|| Error::new("it does not exist"))?;
        if valid(accessor.type_)?.multiplicity() != width {
            return Err(Error::new(format!("expected {width} numbers in each element")));
        }
        let count = checked_count(accessor.count.0)?;
        let (component, normalized) = (valid(accessor.component_type)?.0, accessor.normalized);
        let layout =
            |view, offset, count| Layout { view, offset, count, width, component, normalized };
        let mut numbers = match accessor.buffer_view {
            Some(view) => {
                self.decode(&layout(view, accessor.byte_offset.map_or(0, |o| o.0), count))?
            }
            None => {
                self.spend(count * width * (MAX_NUMBERS / MAX_ZEROS))?;
                vec![0.0; count * width]
            }
        };
        if let Some(Sparse { count, indices, values, .. }) = &accessor.sparse {
            let count = checked_count(count.0)?;
            let values = self.decode(&layout(values.buffer_view, values.byte_offset.0, count))?;
            let targets = self.decode(&Layout {
                width: 1,
                component: valid(indices.component_type)?.0,
                normalized: false,
                ..layout(indices.buffer_view, indices.byte_offset.0, count)
            })?;
            for (target, value) in targets.into_iter().zip(values.chunks(width)) {
                let slot = numbers.chunks_exact_mut(width).nth(target as usize);
                slot.ok_or_else(|| Error::new("a sparse index is out of range"))?
                    .copy_from_slice(value);
            }
        }
        Ok(numbers)
    }

    /// The data from the start of a view on, decompressed if need be. `None` if it is not there.
    fn bytes_of(&self, view: &View, index: usize) -> Result<Option<&[u8]>> {
        let Some(compressed) = Compressed::of(view)? else {
            let start = view.byte_offset.map_or(0, |offset| offset.0) as usize;
            return Ok(self
                .buffers
                .get(view.buffer.value())
                .and_then(|buffer| buffer.get(start..)));
        };
        let decode = || {
            self.spend(compressed.size() / 4)?;
            compressed.decode(&self.buffers)
        };
        self.decompressed[index].get_or_init(decode).as_deref().map(Some).map_err(Error::clone)
    }

    fn decode(&self, layout: &Layout) -> Result<Vec<f64>> {
        let truncated =
            || Error::new("its data runs past the end of its buffer; the file may be truncated");
        let view = self
            .root
            .get(layout.view)
            .ok_or_else(|| Error::new("its buffer view does not exist"))?;
        let bytes = self
            .bytes_of(view, layout.view.value())?
            .and_then(|rest| rest.get(layout.offset as usize..view.byte_length.0 as usize))
            .ok_or_else(truncated)?;
        let size = layout.component.size();
        let stride = view.byte_stride.map_or(0, |stride| stride.0).max(size * layout.width);

        self.spend(layout.count * layout.width)?;
        let mut numbers = Vec::new();
        for element in 0..layout.count {
            let rest = element.checked_mul(stride).and_then(|start| bytes.get(start..));
            let element =
                rest.and_then(|rest| rest.get(..size * layout.width)).ok_or_else(truncated)?;
            numbers.extend(element.chunks(size).map(|bytes| number(bytes, layout)));
        }
        Ok(numbers)
    }
}

fn number(bytes: &[u8], layout: &Layout) -> f64 {
    let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
    let (value, full_scale): (f64, f64) = match layout.component {
        ComponentType::F32 => return f32::from_bits(bits).into(),
        ComponentType::I8 => ((bits as i8).into(), i8::MAX.into()),
        ComponentType::I16 => ((bits as i16).into(), i16::MAX.into()),
        ComponentType::U8 => (bits.into(), u8::MAX.into()),
        ComponentType::U16 => (bits.into(), u16::MAX.into()),
        ComponentType::U32 => (bits.into(), u32::MAX.into()),
    };
    if layout.normalized { (value / full_scale).max(-1.0) } else { value }
}

fn checked_count(count: u64) -> Result<usize> {
    let within = usize::try_from(count).ok().filter(|&count| count <= 3 * MAX_TRIANGLES);
    within.ok_or_else(|| Error::new(format!("{count} elements is over the limit")))
}

fn valid<T>(checked: Checked<T>) -> Result<T> {
    match checked {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(Error::new("its type is not one that glTF defines")),
    }
}
