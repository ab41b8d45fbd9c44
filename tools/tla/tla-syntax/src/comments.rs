//! Finds the comments of a TLA+ module, and those inside its PlusCal algorithm.

use std::ops::Range;

#[derive(Debug, PartialEq, Eq)]
pub struct Comment {
    pub bytes: Range<usize>,
    /// Without its delimiters.
    pub body: Range<usize>,
    /// Where the next code starts, if any follows.
    pub next_code: Option<usize>,
    pub is_in_algorithm: bool,
}

pub fn header(text: &str) -> usize {
    let is_header = |at: &usize| text[*at..].trim_start_matches('-').trim_start_matches(' ').starts_with("MODULE");
    text.match_indices("----").map(|(at, _)| at).find(is_header).unwrap_or(0)
}

/// Also returns the algorithm's bytes. `algorithm` is an offset in the line where that starts.
pub fn scan(text: &str, algorithm: Option<usize>) -> (Vec<Comment>, Option<Range<usize>>) {
    let header = header(text);
    // What comes before the module is prose, but the algorithm may be there.
    let start = algorithm.filter(|at| *at < header).and_then(|at| text[..at].rfind("(*")).unwrap_or(header);
    let mut comments = scan_range(text, start..text.len(), false);
    let holder = comments.iter().position(|each| algorithm.is_some_and(|at| each.body.contains(&at)));
    let body = holder.map(|index| comments[index].body.clone());
    if let (Some(index), Some(body)) = (holder, &body) {
        comments.splice(index..=index, scan_range(text, body.clone(), true));
    }
    (comments, body)
}

fn block_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    let mut depth = 0_usize;
    loop {
        match bytes.get(at..at + 2)? {
            b"(*" => (depth, at) = (depth + 1, at + 2),
            b"*)" if depth == 1 => return Some(at + 2),
            b"*)" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}

fn string_end(bytes: &[u8], mut at: usize) -> usize {
    loop {
        at += if bytes.get(at) == Some(&b'\\') { 2 } else { 1 };
        if bytes.get(at).is_none_or(|byte| matches!(byte, b'"' | b'\n')) {
            return at + 1;
        }
    }
}

fn scan_range(text: &str, range: Range<usize>, is_in_algorithm: bool) -> Vec<Comment> {
    let (bytes, mut at) = (&text.as_bytes()[..range.end], range.start);
    let (mut comments, mut attached) = (Vec::<Comment>::new(), 0);
    while at < bytes.len() {
        let (end, body) = match bytes[at..] {
            [b'(', b'*', ..] => match block_end(bytes, at) {
                Some(end) => (end, Some(at + 2..end - 2)),
                None => break,
            },
            [b'\\', b'*', ..] => {
                let end = bytes[at..].iter().position(|byte| *byte == b'\n').map_or(bytes.len(), |len| at + len);
                (end, Some(at + 2..end))
            }
            [b'"', ..] => (string_end(bytes, at), None),
            [b'/', b'\\', ..] | [b'\\', b'/', ..] => (at + 2, None),
            _ => (at + 1, None),
        };
        if let Some(body) = body {
            comments.push(Comment { bytes: at..end, body, next_code: None, is_in_algorithm });
        } else if !bytes[at].is_ascii_whitespace() {
            comments[attached..].iter_mut().for_each(|comment| comment.next_code = Some(at));
            attached = comments.len();
        }
        at = end;
    }
    comments
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn comments_nest_and_strings_and_prose_hold_none() {
        let text = "(* prose\n---- MODULE M ----\nA == \"(* \\\" *)\" (*a (*b*)*) \\*c\nB (*--algorithm (*d*) L: *)";
        let found = scan(text, text.find("--alg")).0;
        let found: Vec<_> =
            found.iter().map(|each| (&text[each.body.clone()], &text[each.next_code.unwrap()..][..1])).collect();
        assert_eq!(found, [("a (*b*)", "B"), ("c", "B"), ("d", "L")]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_range_can_be_sliced(text in r#"(\(\*|\*\)|\\\*|["\\/é \nx]){0,30}"#, algorithm in 0..30_usize) {
            for comment in scan(&text, Some(text.floor_char_boundary(algorithm))).0 {
                prop_assert!(text.get(comment.body).is_some() && text.get(comment.next_code.unwrap_or(0)..).is_some());
            }
        }
    }
}
