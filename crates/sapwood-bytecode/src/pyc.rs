//! The header of a `.pyc` file, by which Python tells whether the code after it is still that of the source (PEP 552).

use siphasher::sip::SipHasher13;

use crate::ir::MAGIC_NUMBER;

/// The first bytes of a `.pyc` file. The marshalled code object follows.
pub type Header = [u8; 16];

/// How Python decides that a `.pyc` file is out of date.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Invalidation {
    /// When the source has another time of change or size.
    #[default]
    Timestamp,
    /// When the source has another hash.
    CheckedHash,
    /// Never. The hash is there for other tools.
    UncheckedHash,
}

/// The header for a source of `size` bytes that was last changed `modified` seconds after 1970 began.
pub fn timestamp_header(modified: i64, size: u64) -> Header {
    header(0, u64::from(modified as u32) | size << 32)
}

/// The header for a source with these bytes.
pub fn hash_header(source: &[u8], checked: bool) -> Header {
    let hash = SipHasher13::new_with_keys(u32::from_le_bytes(MAGIC_NUMBER).into(), 0).hash(source);
    header(1 | u8::from(checked) << 1, hash)
}

/// Whether the marshalled code in `pyc` has `filename` among its strings, as it must if that is its `co_filename`.
pub fn mentions(pyc: &[u8], filename: &[u8]) -> bool {
    let len = (filename.len() as u32).to_le_bytes();
    let len = if filename.is_ascii() && filename.len() < 256 { &len[..1] } else { &len };
    memchr::memmem::find(pyc, &[len, filename].concat()).is_some()
}

fn header(flags: u8, stamp: u64) -> Header {
    let mut header = [0; 16];
    header[..4].copy_from_slice(&MAGIC_NUMBER);
    header[4] = flags;
    header[8..].copy_from_slice(&stamp.to_le_bytes());
    header
}
