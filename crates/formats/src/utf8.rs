//! A file's text, validated in parallel and never copied.

use std::ops::Deref;

use polars_buffer::Buffer;
use rayon::prelude::*;

use crate::file::CHUNK_BYTES;

/// Text in bytes that columns can share.
#[derive(Debug, Default)]
pub struct Utf8(Buffer<u8>);

impl Utf8 {
    /// `None` if the bytes are not UTF-8. Each chunk ends before the first byte of a letter.
    pub fn new(bytes: &Buffer<u8>) -> Option<Utf8> {
        let starts_letter = |at: &usize| bytes[*at] & 0xc0 != 0x80;
        let cut = |chunk: usize| match chunk {
            0 => 0,
            _ => (chunk * CHUNK_BYTES..bytes.len())
                .take(4)
                .find(starts_letter)
                .unwrap_or(bytes.len().min(chunk * CHUNK_BYTES + 4)),
        };
        let is_valid = |chunk: usize| str::from_utf8(&bytes[cut(chunk)..cut(chunk + 1)]).is_ok();
        let chunks = (0..bytes.len().div_ceil(CHUNK_BYTES)).into_par_iter();
        chunks.all(is_valid).then(|| Utf8(bytes.clone()))
    }

    pub fn bytes(&self) -> Buffer<u8> {
        self.0.clone()
    }
}

impl From<String> for Utf8 {
    fn from(text: String) -> Utf8 {
        Utf8(text.into_bytes().into())
    }
}

impl Deref for Utf8 {
    type Target = str;

    #[inline]
    #[expect(unsafe_code, reason = "the bytes were checked once")]
    fn deref(&self) -> &str {
        // SAFETY: both ways to make a `Utf8` take only valid text.
        unsafe { str::from_utf8_unchecked(&self.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_letter_may_lie_across_two_chunks() {
        for before in 0..5 {
            let mut bytes = ("a".repeat(CHUNK_BYTES - before) + "😀").into_bytes();
            assert!(Utf8::new(&bytes.clone().into()).is_some());
            bytes.push(0x80);
            assert!(Utf8::new(&bytes.into()).is_none());
        }
    }
}
