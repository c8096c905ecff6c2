//! Making users' text safe to show, and measuring it.

use std::borrow::Cow;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::Align;

/// `text` with an escape such as `\n` for each character that would steer a terminal or that XML forbids.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape(text, is_hidden)
}

/// As [`printable`], for text that is laid out with its own line feeds and tabs, which stay.
pub fn printable_lines(text: &str) -> Cow<'_, str> {
    escape(text, |character| is_hidden(character) && !matches!(character, '\n' | '\t'))
}

fn escape(text: &str, is_hidden: impl Fn(char) -> bool + Copy) -> Cow<'_, str> {
    if !text.contains(is_hidden) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        if is_hidden(character) { shown.extend(character.escape_default()) } else { shown.push(character) }
    }
    shown.into()
}

/// The terminal columns that `text` takes once it is [`printable`]. A Chinese character takes two.
pub fn columns(text: &str) -> usize {
    printable(text).width()
}

/// `text`, made [`printable`] and filled with spaces to `width` columns.
pub fn pad(text: &str, width: usize, align: Align) -> String {
    let text = printable(text);
    let room = width.saturating_sub(text.width());
    let before = match align {
        Align::Left => 0,
        Align::Centre => room / 2,
        Align::Right => room,
    };
    [&" ".repeat(before), &*text, &" ".repeat(room - before)].concat()
}

/// `text`, cut to `width` columns with an ellipsis if it is longer.
pub fn shorten(text: &str, width: usize) -> Cow<'_, str> {
    let (mut used, mut fits) = (0, 0);
    for (at, character) in text.char_indices() {
        if used < width {
            fits = at;
        }
        used += character.width().unwrap_or(1).max(1);
        if used > width {
            return format!("{}…", &text[..fits]).into();
        }
    }
    text.into()
}

/// Appends `text` as the content of an XML or HTML element or quoted attribute.
pub fn escape_xml(out: &mut String, text: &str) {
    for character in printable(text).chars() {
        match character {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' => out.push_str("&quot;"),
            '\'' => out.push_str("&#39;"),
            other => out.push(other),
        }
    }
}

fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_and_controls_stay_text() {
        let mut out = String::new();
        escape_xml(&mut out, "</text>&\"'\x1b[0m\n\u{202e}");
        assert_eq!(out, r"&lt;/text&gt;&amp;&quot;&#39;\u{1b}[0m\n\u{202e}");
    }

    #[test]
    fn lines_keep_their_layout() {
        assert_eq!(printable_lines("a\n\tb\x1b\u{202e}"), "a\n\tb\\u{1b}\\u{202e}");
    }

    #[test]
    fn chinese_takes_two_columns() {
        assert_eq!(pad("地址", 7, Align::Centre), " 地址  ");
        assert_eq!(
            [shorten("地址计算", 8), shorten("地址计算", 7), shorten("abcdef", 4)],
            ["地址计算", "地址计…", "abc…"]
        );
    }
}
