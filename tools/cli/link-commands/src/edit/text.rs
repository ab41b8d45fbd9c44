//! Puts comments into a model's text, and that text into its file. No code changes its column, which TLA+ reads.

use anyhow::{Context, Result, ensure};
use diagnostics::Location;
use similar::{DiffTag, TextDiff};
use std::ops::Range;
use std::path::Path;
use system::files;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

/// Space that reaches as far as `offset` does in its line.
fn indent(text: &str, offset: usize) -> String {
    let blank = |each: char| if each == '\t' { "\t".to_owned() } else { " ".repeat(each.len_utf16()) };
    text[line_start(text, offset)..offset].chars().map(blank).collect()
}

pub fn insert_before(text: &mut String, place: &Location, comment: &str) {
    let start: usize = text.split_inclusive('\n').take(place.line as usize - 1).map(str::len).sum();
    let mut units = 1;
    let is_there = |each: char| {
        units += each.len_utf16();
        units > place.column as usize
    };
    let offset = start + text[start..].find(is_there).unwrap_or(0);
    text.insert_str(offset, &format!("{comment}\n{}", indent(text, offset)));
}

/// An empty `comment` removes the old one, and its line if it had that to itself.
pub fn replace(text: &mut String, old: Range<usize>, comment: &str) {
    let (start, rest) = (line_start(text, old.start), text[old.end..].split('\n').next().unwrap_or_default());
    let line_end = old.end + rest.len();
    if !rest.trim().is_empty() {
        let column = indent(text, old.end);
        text.replace_range(old.clone(), comment);
        let end = old.start + comment.len();
        let padding = column.strip_prefix(&indent(text, end)).map_or_else(|| format!("\n{column}"), str::to_owned);
        text.insert_str(end, &padding);
    } else if !comment.is_empty() {
        text.replace_range(old, comment);
    } else if text[start..old.start].trim().is_empty() {
        text.replace_range(start..text.len().min(line_end + 1), "");
    } else {
        text.replace_range(text[..old.start].trim_end().len()..line_end, "");
    }
}

pub fn diff(path: &str, old: &str, new: &str) -> String {
    TextDiff::from_lines(old, new)
        .unified_diff()
        .context_radius(2)
        .header(&format!("a/{path}"), &format!("b/{path}"))
        .to_string()
}

/// The lines of a file with their ends, as `read_source` counts them.
fn raw_lines(mut bytes: &[u8]) -> Vec<&[u8]> {
    let mut lines = Vec::new();
    while !bytes.is_empty() {
        let end = bytes.iter().position(|byte| b"\r\n".contains(byte));
        let len = end.map_or(bytes.len(), |at| at + if bytes[at..].starts_with(b"\r\n") { 2 } else { 1 });
        lines.push(&bytes[..len]);
        bytes = &bytes[len..];
    }
    lines
}

/// Lines that did not change keep their bytes, whatever their encoding and ends.
pub fn save(path: &Path, old: &str, new: &str) -> Result<()> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(files::decode_source(&bytes) == old, "{} changed while this ran. Nothing was written.", path.display());
    let body = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes);
    let (lines, new_lines) = (raw_lines(body), Vec::from_iter(new.split_inclusive('\n')));
    let mut saved = bytes[..bytes.len() - body.len()].to_vec();
    for (tag, from, to) in TextDiff::from_lines(old, new).ops().iter().map(|each| each.as_tag_tuple()) {
        if tag == DiffTag::Equal {
            saved.extend(lines[from].concat());
            continue;
        }
        let is_utf8 = str::from_utf8(&lines[from.clone()].concat()).is_ok();
        ensure!(is_utf8, "line {} of {} is not UTF-8. Nothing was written.", from.start + 1, path.display());
        let nearby = lines[from.start.min(lines.len().saturating_sub(2))];
        let end = ["\r\n", "\r"].into_iter().find(|end| nearby.ends_with(end.as_bytes())).unwrap_or("\n");
        saved.extend(new_lines[to].concat().replace('\n', end).bytes());
    }
    files::replace_atomically(path, &saved)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replaced(text: &str, comment: &str) -> String {
        let mut edited = text.to_owned();
        replace(&mut edited, text.find("(*").unwrap()..text.find("*)").unwrap() + 2, comment);
        edited
    }

    #[test]
    fn code_after_a_comment_keeps_its_column() {
        assert_eq!(replaced("(* ab *) A\n", "(* a *)"), "(* a *)  A\n");
        assert_eq!(replaced("(* ab *) A\n", "(* abc *)"), "(* abc *)\n         A\n");
        assert_eq!(replaced("(* ab *) A\n", ""), "         A\n");
        let mut text = "X\nVARIABLES é, y\n".to_owned();
        insert_before(&mut text, &Location::new("", 2, 14), "(**)");
        assert_eq!(text, "X\nVARIABLES é, (**)\n             y\n");
    }

    #[test]
    fn a_removed_comment_leaves_no_trace() {
        assert_eq!(replaced("A\n  (* a\n b *) \nB\n", ""), "A\nB\n");
        assert_eq!(replaced("A (* a *)\nB\n", ""), "A\nB\n");
    }

    #[test]
    fn saving_keeps_the_mark_the_line_ends_and_other_encodings() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let bytes = b"\xef\xbb\xbfa\r\n\\* \xe9\r\nold\r\nz";
        std::fs::write(file.path(), bytes).unwrap();
        let old = files::decode_source(bytes);
        assert!(save(file.path(), &old, &old.replace("\\*", "(*")).unwrap_err().to_string().contains("line 2"));
        save(file.path(), &old, &old.replace("old", "new\nnewer")).unwrap();
        assert_eq!(std::fs::read(file.path()).unwrap(), b"\xef\xbb\xbfa\r\n\\* \xe9\r\nnew\r\nnewer\r\nz");
        assert!(save(file.path(), &old, &old).unwrap_err().to_string().contains("changed while this ran"));
    }
}
