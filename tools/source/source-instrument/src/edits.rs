//! Changes to one file, which leave all its other bytes as they are.

use anyhow::{Result, ensure};
use serde::Deserialize;
use std::ops::Range;

/// Offsets are in the text that [`system::files::decode_source`] gives.
#[derive(Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Edits(Vec<Edit>);

#[derive(Debug, Deserialize)]
struct Edit {
    bytes: Range<usize>,
    order: Order,
    text: String,
}

/// Decides between edits at one offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Order {
    /// It ends something of this length. Inner things end first.
    Closes(usize),
    Prologue,
    Opens,
    Replaces,
}

impl Edits {
    pub fn before(&mut self, node: Range<usize>, text: String) {
        self.0.push(Edit { bytes: node.start..node.start, order: Order::Opens, text });
    }

    pub fn after(&mut self, node: Range<usize>, text: String) {
        self.0.push(Edit { bytes: node.end..node.end, order: Order::Closes(node.len()), text });
    }

    /// Inserts what several statements may ask for, once.
    pub fn prologue(&mut self, offset: usize, text: String) {
        if !self.0.iter().any(|edit| edit.bytes.start == offset && edit.text == text) {
            self.0.push(Edit { bytes: offset..offset, order: Order::Prologue, text });
        }
    }

    pub fn replace(&mut self, bytes: Range<usize>, text: impl Into<String>) {
        self.0.push(Edit { bytes, order: Order::Replaces, text: text.into() });
    }

    /// Edits a file as it is stored, with its byte-order mark and its line ends.
    pub fn apply(mut self, stored: &[u8]) -> Result<Vec<u8>> {
        self.0.sort_by_key(|edit| (edit.bytes.start, edit.order));
        let offsets = stored_offsets(stored);
        let (mut copy, mut done) = (Vec::new(), 0);
        for Edit { bytes, text, .. } in self.0 {
            ensure!(bytes.end < offsets.len() && offsets[bytes.start] >= done, "edits overlap at byte {}", bytes.start);
            copy.extend(&stored[done..offsets[bytes.start]]);
            copy.extend(text.bytes());
            done = offsets[bytes.end];
        }
        copy.extend(&stored[done..]);
        Ok(copy)
    }
}

/// Where each byte of the decoded text, and its end, lies in the stored file.
fn stored_offsets(stored: &[u8]) -> Vec<usize> {
    let mut at = if stored.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let mut offsets = Vec::with_capacity(stored.len() + 1);
    for chunk in stored[at..].utf8_chunks() {
        let end = at + chunk.valid().len();
        offsets.extend((at..end).filter(|&each| !stored[..=each].ends_with(b"\r\n")));
        if !chunk.invalid().is_empty() {
            offsets.extend([end; char::REPLACEMENT_CHARACTER.len_utf8()]);
        }
        at = end + chunk.invalid().len();
    }
    offsets.push(at);
    offsets
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use system::files::decode_source;

    #[test]
    fn edits_at_one_offset_nest() {
        let mut edits = Edits::default();
        edits.before(2..3, "<c".into());
        edits.after(0..2, "ab>".into());
        edits.after(1..2, "b>".into());
        edits.prologue(2, "!".into());
        edits.prologue(2, "!".into());
        assert_eq!(edits.apply(b"ABC").unwrap(), b"ABb>ab>!<cC");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn an_insertion_lands_where_the_decoded_text_says(
            parts in prop::collection::vec(
                prop::sample::select(vec![&b"a"[..], b"\r", b"\n", b"\r\n", b"\xef\xbb\xbf", b"\xe9", "é".as_bytes()]),
                0..12,
            ),
            choice: prop::sample::Index,
        ) {
            let stored = parts.concat();
            let mut text = decode_source(&stored);
            let offset = text.floor_char_boundary(choice.index(text.len() + 1));
            let mut edits = Edits::default();
            edits.prologue(offset, "#".into());
            let mut copy = edits.apply(&stored).unwrap();
            text.insert(offset, '#');
            prop_assert_eq!(decode_source(&copy), text);
            copy.retain(|&byte| byte != b'#');
            prop_assert_eq!(copy, stored);
        }
    }
}
