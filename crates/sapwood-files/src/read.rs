use std::fs::File;
use std::io::{self, Read};

use sapwood_syntax::MAX_SOURCE_LEN;

use crate::{FileError, SourceFile};

impl SourceFile {
    /// Reads the file into `buffer`, which a thread can reuse from file to file.
    pub fn read<'a>(&self, buffer: &'a mut Vec<u8>) -> Result<&'a [u8], FileError> {
        let result = File::open(&self.path).and_then(|file| read_limited(file, self.size, buffer));
        result.map(|()| &buffer[..]).map_err(|cause| FileError::new(&self.path, cause))
    }
}

/// Replaces the contents of `buffer` with all of `reader`, which is expected to hold `size` bytes.
///
/// More than [`MAX_SOURCE_LEN`] bytes are refused, without reading them if `size` already says so.
pub fn read_limited(mut reader: impl Read, size: u64, buffer: &mut Vec<u8>) -> io::Result<()> {
    const LIMIT: u64 = MAX_SOURCE_LEN as u64;
    buffer.clear();
    if size <= LIMIT {
        // `read_to_end` alone would feel its way, 8 KiB at first, with a system call each time.
        buffer.resize(size as usize, 0);
        let first = if size > 0 { reader.read(buffer)? } else { 0 };
        buffer.truncate(first);
        reader.take(LIMIT + 1 - first as u64).read_to_end(buffer)?;
        if buffer.len() <= MAX_SOURCE_LEN {
            return Ok(());
        }
    }
    Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("larger than the limit of {} MiB", LIMIT >> 20)))
}
