//! Unified diffs, as `git apply` and `patch -p1` read them.

use std::io::Write;
use std::ops::Range;

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices, group_diff_ops};

const CONTEXT: usize = 3;

/// Appends the difference between two contents of the file at `path`, in which `/` separates folders.
///
/// It works on bytes, and only LF ends a line, so it holds for any encoding and line ending.
pub fn write_diff(path: &[u8], old: &[u8], new: &[u8], out: &mut Vec<u8>) {
    let (old, new) = (lines(old), lines(new));
    let hunks = group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), CONTEXT);
    if !hunks.is_empty() {
        write_name(b"--- ", &[b"a/", path].concat(), out);
        write_name(b"+++ ", &[b"b/", path].concat(), out);
    }
    for hunk in hunks {
        let (first, last) = (&hunk[0], &hunk[hunk.len() - 1]);
        let whole = |side: fn(&DiffOp) -> Range<usize>| match side(first).start..side(last).end {
            lines if lines.is_empty() => format!("{},0", lines.start),
            lines => format!("{},{}", lines.start + 1, lines.len()),
        };
        writeln!(out, "@@ -{} +{} @@", whole(DiffOp::old_range), whole(DiffOp::new_range))
            .expect("memory can be written");
        for change in &hunk {
            let is_equal = change.tag() == DiffTag::Equal;
            write_lines(if is_equal { b' ' } else { b'-' }, &old[change.old_range()], out);
            write_lines(b'+', if is_equal { &[] } else { &new[change.new_range()] }, out);
        }
    }
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text).map(|at| at + 1).chain([text.len()]);
    ends.map(|end| &text[std::mem::replace(&mut start, end)..end]).filter(|line| !line.is_empty()).collect()
}

fn write_lines(sign: u8, lines: &[&[u8]], out: &mut Vec<u8>) {
    for line in lines {
        out.push(sign);
        out.extend_from_slice(line);
        if !line.ends_with(b"\n") {
            out.extend_from_slice(b"\n\\ No newline at end of file\n");
        }
    }
}

/// As git does: a name with a space ends in a tab, and one with a control character, quote or backslash is quoted.
fn write_name(marker: &[u8], name: &[u8], out: &mut Vec<u8>) {
    let is_special = |byte: &u8| byte.is_ascii_control() || b"\"\\".contains(byte);
    let quote = name.iter().any(is_special).then_some(b'"');
    out.extend(marker.iter().copied().chain(quote));
    for byte in name {
        if is_special(byte) { out.extend(format!("\\{byte:03o}").bytes()) } else { out.push(*byte) }
    }
    out.extend(quote.into_iter().chain(name.contains(&b' ').then_some(b'\t')).chain([b'\n']));
}
