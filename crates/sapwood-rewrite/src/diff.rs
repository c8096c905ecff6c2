//! Unified diffs, as `git apply` and `patch -p1` read them.

use std::io::Write;
use std::ops::Range;

use memchr::{memchr, memchr_iter, memrchr, memrchr_iter};
use similar::{Algorithm, DiffTag, capture_diff_slices};

const CONTEXT: usize = 3;

/// How many lines of both sides together a change may have and still be found without a general algorithm.
const NEARBY: usize = 48;

/// Whole lines of the old and of the new contents, by their bytes.
type Change = (Range<usize>, Range<usize>);

/// Appends the difference between two contents of the file at `path`, in which `/` separates folders.
///
/// It works on bytes, and only LF ends a line, so it holds for any encoding and line ending.
pub fn write_diff(path: &[u8], old: &[u8], new: &[u8], out: &mut Vec<u8>) {
    let changes = changes(old, new);
    if !changes.is_empty() {
        write_name(b"--- ", &[b"a/", path].concat(), out);
        write_name(b"+++ ", &[b"b/", path].concat(), out);
    }
    let are_close = |a: &Change, b: &Change| lines(&old[a.0.end..b.0.start]).nth(2 * CONTEXT).is_none();
    let (mut counted, mut old_line, mut new_line) = (0, 0, 0);
    for hunk in changes.chunk_by(are_close) {
        let (first, last) = (&hunk[0], &hunk[hunk.len() - 1]);
        let start = memrchr_iter(b'\n', &old[..first.0.start]).nth(CONTEXT).map_or(0, |at| at + 1);
        let end = last.0.end + lines(&old[last.0.end..]).take(CONTEXT).map(<[u8]>::len).sum::<usize>();
        let passed = memchr_iter(b'\n', &old[std::mem::replace(&mut counted, end)..start]).count();
        let numbers = |line: &mut usize, text: &[u8]| {
            let (before, count) = (*line + passed, lines(text).count());
            *line = before + count;
            format!("{},{count}", before + usize::from(count > 0))
        };
        let in_new = first.1.start - (first.0.start - start)..last.1.end + (end - last.0.end);
        let (old_lines, new_lines) = (numbers(&mut old_line, &old[start..end]), numbers(&mut new_line, &new[in_new]));
        writeln!(out, "@@ -{old_lines} +{new_lines} @@").expect("memory can be written");
        let mut at = start;
        for (removed, added) in hunk {
            write_lines(b' ', &old[at..removed.start], out);
            write_lines(b'-', &old[removed.clone()], out);
            write_lines(b'+', &new[added.clone()], out);
            at = removed.end;
        }
        write_lines(b' ', &old[at..end], out);
    }
}

/// Rewriting makes few and small changes, so nearly all of a file is passed by comparing bytes.
fn changes(old: &[u8], new: &[u8]) -> Vec<Change> {
    let (mut changes, mut old_at, mut new_at) = (Vec::new(), 0, 0);
    loop {
        let (a, b) = (&old[old_at..], &new[new_at..]);
        let mut same = 64 * a.as_chunks::<64>().0.iter().zip(b.as_chunks().0).take_while(|(a, b)| a == b).count();
        same += a[same..].iter().zip(&b[same..]).take_while(|(a, b)| a == b).count();
        if same == a.len() && same == b.len() {
            return changes;
        }
        same = memrchr(b'\n', &a[..same]).map_or(0, |at| at + 1);
        (old_at, new_at) = (old_at + same, new_at + same);
        let Some((removed, added)) = meet_nearby(&old[old_at..], &new[new_at..]) else { break };
        changes.push((old_at..old_at + removed, new_at..new_at + added));
        (old_at, new_at) = (old_at + removed, new_at + added);
    }
    let (a, b): (Vec<_>, Vec<_>) = (lines(&old[old_at..]).collect(), lines(&new[new_at..]).collect());
    let pass = |at: &mut usize, lines: &[&[u8]]| {
        let start = *at;
        *at += lines.iter().map(|line| line.len()).sum::<usize>();
        start..*at
    };
    for step in capture_diff_slices(Algorithm::Myers, &a, &b) {
        let change = (pass(&mut old_at, &a[step.old_range()]), pass(&mut new_at, &b[step.new_range()]));
        changes.extend((step.tag() != DiffTag::Equal).then_some(change));
    }
    changes
}

/// How many bytes of each side come before the nearest lines at which the two agree again.
fn meet_nearby(old: &[u8], new: &[u8]) -> Option<(usize, usize)> {
    /// Agreement on less than this, such as one blank line, is chance.
    const TELLING: usize = 24;
    let agree = |a: &[u8], b: &[u8]| {
        let len = a.get(TELLING..).and_then(|rest| memchr(b'\n', rest)).map(|len| TELLING + len + 1);
        len.map_or_else(|| a == b, |len| b.starts_with(&a[..len]))
    };
    let (mut old_ends, mut new_ends) = ([0; NEARBY + 1], [0; NEARBY + 1]);
    (1..=NEARBY).find_map(|total| {
        for (ends, text) in [(&mut old_ends, old), (&mut new_ends, new)] {
            ends[total] = ends[total - 1] + lines(&text[ends[total - 1]..]).next().map_or(0, <[u8]>::len);
        }
        let mut pairs = (0..=total).map(|removed| (old_ends[removed], new_ends[total - removed]));
        pairs.find(|&(removed, added)| agree(&old[removed..], &new[added..]))
    })
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    let ends = memchr_iter(b'\n', text).map(|at| at + 1).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end)..end]).filter(|line| !line.is_empty())
}

fn write_lines(sign: u8, text: &[u8], out: &mut Vec<u8>) {
    for line in lines(text) {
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
