//! Hides C++ macros that the grammar cannot place, such as `GUARDED_BY(mutex)` after a field.

use std::borrow::Cow;

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The length of the parenthesized list at the start of `text`, or 0.
fn arguments_len(text: &str) -> usize {
    let mut depth = 0;
    for (index, byte) in text.bytes().enumerate() {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        if depth <= 0 {
            return if index == 0 { 0 } else { index + 1 };
        }
    }
    0
}

/// `text` with spaces for each use of one of `names`, so that every offset stays.
pub fn blank<'a>(text: &'a str, names: &[String]) -> Cow<'a, str> {
    let mut blanked = Cow::Borrowed(text);
    for (start, name) in names.iter().flat_map(|name| text.match_indices(name.as_str())) {
        let (before, after) = (&text[..start], &text[start + name.len()..]);
        let is_directive = before.rsplit('\n').next().is_some_and(|line| line.trim_start().starts_with('#'));
        if !before.ends_with(is_word) && !after.starts_with(is_word) && !is_directive {
            let range = start..start + name.len() + arguments_len(after);
            let spaces: String =
                text[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
            blanked.to_mut().replace_range(range, &spaces);
        }
    }
    blanked
}
