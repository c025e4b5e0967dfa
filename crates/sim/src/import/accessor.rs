//! Reads glTF accessors as `f64`, whatever their component type.
//!
//! The `gltf` crate's own readers take only float positions, and index without checking.

use gltf::json::accessor::{ComponentType, sparse::Sparse};
use gltf::json::buffer::View;
use gltf::json::validation::Checked;
use gltf::json::{Index, Root};

use super::MAX_TRIANGLES;
use crate::{Error, Result};

pub(super) struct Reader<'a> {
    pub root: &'a Root,
    pub buffers: Vec<Vec<u8>>,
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

impl Reader<'_> {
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
            None => vec![0.0; count * width],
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
                let slot = numbers.chunks_mut(width).nth(target as usize);
                slot.ok_or_else(|| Error::new("a sparse index is out of range"))?
                    .copy_from_slice(value);
            }
        }
        Ok(numbers)
    }

    fn decode(&self, layout: &Layout) -> Result<Vec<f64>> {
        let truncated =
            || Error::new("its data runs past the end of its buffer; the file may be truncated");
        let view = self
            .root
            .get(layout.view)
            .ok_or_else(|| Error::new("its buffer view does not exist"))?;
        let bytes = (self.buffers.get(view.buffer.value()))
            .and_then(|buffer| buffer.get(view.byte_offset.map_or(0, |offset| offset.0) as usize..))
            .and_then(|rest| rest.get(layout.offset as usize..view.byte_length.0 as usize))
            .ok_or_else(truncated)?;
        let size = layout.component.size();
        let stride = view.byte_stride.map_or(0, |stride| stride.0).max(size * layout.width);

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
