//! The code points of a `str`, which is UTF-8 that may hold surrogates.

use unicode_general_category::{GeneralCategory, get_general_category};

/// The code points of a [`Value::Str`](crate::Value::Str).
pub fn code_points(mut text: &[u8]) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let (point, len) = (!text.is_empty()).then(|| first_code_point(text))?;
        text = &text[len..];
        Some(point)
    })
}

/// Appends a code point, which may be a surrogate, to the bytes of a [`Value::Str`](crate::Value::Str).
pub fn push_code_point(text: &mut Vec<u8>, point: u32) {
    match char::from_u32(point) {
        Some(character) => text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        None => text.extend([0xED, 0x80 | (point >> 6 & 0x3F) as u8, 0x80 | (point & 0x3F) as u8]),
    }
}

/// Whether `repr` shows a code point as it is: `str.isprintable`.
pub fn is_printable(point: u32) -> bool {
    use GeneralCategory::*;
    point == 0x20
        || char::from_u32(point).is_some_and(|character| {
            !matches!(
                get_general_category(character),
                Control | Format | PrivateUse | Unassigned | LineSeparator | ParagraphSeparator | SpaceSeparator
            )
        })
}

/// The first code point of a text that is not empty, and its length in bytes.
#[inline]
pub(crate) fn first_code_point(text: &[u8]) -> (u32, usize) {
    let lead = text[0];
    if lead.is_ascii() {
        return (lead.into(), 1);
    }
    let len = (lead.leading_ones() as usize).min(text.len()).min(4);
    let point =
        text[1..len].iter().fold(u32::from(lead) & 0x7F >> len, |point, &byte| point << 6 | u32::from(byte & 0x3F));
    (point, len)
}

/// The number of characters in a `str`.
#[inline]
pub fn count_code_points(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

pub(crate) fn from_code_points(points: impl IntoIterator<Item = u32>) -> Box<[u8]> {
    let mut text = Vec::new();
    points.into_iter().for_each(|point| push_code_point(&mut text, point));
    text.into()
}
