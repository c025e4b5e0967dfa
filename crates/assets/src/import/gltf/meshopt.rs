//! Buffer views that are compressed with `EXT_meshopt_compression` or its `KHR` successor.

use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde::Deserialize;
use serde_json::Value;

use super::buffers::Buffers;
use super::schema::{Buffer, View, Whole};
use crate::{Error, Result};

const NAMES: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
/// Data that claims to have shrunk by more than this is taken for damaged, and gets no memory.
const GREATEST_RATIO: usize = 4096;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Compressed {
    buffer: Whole,
    #[serde(default)]
    byte_offset: Whole,
    byte_length: Whole,
    byte_stride: Whole,
    count: Whole,
    mode: String,
    filter: Option<String>,
}

fn extension(all: &Value) -> Option<&Value> {
    NAMES.iter().find_map(|name| all.get(*name))
}

/// Whether a buffer is only there for readers that cannot decompress.
pub(super) fn is_fallback(buffer: &Buffer) -> bool {
    extension(&buffer.extensions).is_some_and(|it| it["fallback"] == true)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("its meshopt data cannot be read: {cause}"))
}

impl Compressed {
    pub fn of(view: &View) -> Result<Option<Self>> {
        extension(&view.extensions).map(Self::deserialize).transpose().map_err(damaged)
    }

    /// In bytes, once it is decoded.
    pub fn size(&self) -> usize {
        self.count.0.saturating_mul(self.byte_stride.0)
    }

    pub fn decode(&self, buffers: &Buffers) -> Result<Vec<u8>> {
        let count = self.count.0;
        let stride = self.byte_stride.0;
        let source = (buffers.get(self.buffer.0)?.get(self.byte_offset.0..))
            .and_then(|rest| rest.get(..self.byte_length.0))
            .filter(|source| self.size() <= source.len() * GREATEST_RATIO)
            .ok_or_else(|| damaged("it is too short; the file may be truncated"))?;
        let failed = |error: &dyn std::fmt::Debug| damaged(format_args!("{error:?}"));
        match (self.mode.as_str(), stride) {
            ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => {
                let mut bytes = vec![0; self.size()];
                vertexcodec::decode_vertex_buffer(&mut bytes, count, stride, source)
                    .map_err(|error| failed(&error))?;
                self.unfilter(&mut bytes).map(|()| bytes)
            }
            (mode @ ("TRIANGLES" | "INDICES"), 2 | 4) => {
                let mut indices = vec![0_u32; count];
                match mode {
                    "INDICES" => indexcodec::decode_index_sequence(&mut indices, source),
                    _ if count.is_multiple_of(3) => {
                        indexcodec::decode_index_buffer(&mut indices, source)
                    }
                    _ => return Err(damaged(format!("{count} indices are not whole triangles"))),
                }
                .map_err(|error| failed(&error))?;
                Ok(indices
                    .iter()
                    .flat_map(|it| it.to_le_bytes().into_iter().take(stride))
                    .collect())
            }
            (mode, _) => Err(damaged(format!("`{mode}` with a stride of {stride} is not defined"))),
        }
    }

    fn unfilter(&self, bytes: &mut [u8]) -> Result<()> {
        fn each<const N: usize, T: Copy>(
            bytes: &mut [u8],
            read: fn([u8; N]) -> T,
            write: fn(T) -> [u8; N],
            filter: fn(&mut [T]),
        ) {
            let (words, _) = bytes.as_chunks_mut();
            let mut numbers: Vec<_> = words.iter().map(|word| read(*word)).collect();
            filter(&mut numbers);
            words.iter_mut().zip(numbers).for_each(|(word, number)| *word = write(number));
        }
        use vertexfilter::{
            decode_filter_exp, decode_filter_oct8, decode_filter_oct16, decode_filter_quat,
        };
        match (self.filter.as_deref().unwrap_or("NONE"), self.byte_stride.0) {
            // Colours are never read.
            ("NONE" | "COLOR", _) => {}
            ("OCTAHEDRAL", 4) => {
                each(bytes, i8::from_le_bytes, i8::to_le_bytes, decode_filter_oct8)
            }
            ("OCTAHEDRAL", 8) => {
                each(bytes, i16::from_le_bytes, i16::to_le_bytes, decode_filter_oct16)
            }
            ("QUATERNION", 8) => {
                each(bytes, i16::from_le_bytes, i16::to_le_bytes, decode_filter_quat)
            }
            ("EXPONENTIAL", _) => {
                each(bytes, u32::from_le_bytes, u32::to_le_bytes, decode_filter_exp)
            }
            (filter, stride) => {
                return Err(damaged(format!(
                    "`{filter}` with a stride of {stride} is not defined"
                )));
            }
        }
        Ok(())
    }
}
