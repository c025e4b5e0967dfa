//! Where a stream's bytes are kept, so that any frame can be read again.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

/// A take reads its frames in order, so a file is read this many bytes at a time.
const BLOCK: usize = 256 << 10;

#[derive(Default)]
pub struct Store {
    /// Without one, `block` is the whole stream.
    file: Option<File>,
    block: Vec<u8>,
    block_offset: u64,
}

impl Store {
    pub fn on(file: File) -> Self {
        Self { file: Some(file), ..Self::default() }
    }

    pub fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        let Some(file) = &mut self.file else {
            self.block.extend_from_slice(bytes);
            return Ok(());
        };
        file.seek(SeekFrom::End(0))?;
        file.write_all(bytes)
    }

    pub fn read(&mut self, offset: u64, length: usize) -> io::Result<&[u8]> {
        let block_end = self.block_offset + self.block.len() as u64;
        let is_in_block = offset >= self.block_offset && offset + length as u64 <= block_end;
        if !is_in_block && let Some(file) = &mut self.file {
            let wanted = length.max(BLOCK);
            self.block.clear();
            self.block.reserve(wanted);
            self.block_offset = offset;
            file.seek(SeekFrom::Start(offset))?;
            file.take(wanted as u64).read_to_end(&mut self.block)?;
        }
        let start = (offset - self.block_offset) as usize;
        self.block.get(start..start + length).ok_or(io::ErrorKind::UnexpectedEof.into())
    }
}
