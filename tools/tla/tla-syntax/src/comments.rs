//! Finds the comments of a TLA+ module, and those inside its PlusCal algorithm.

use crate::lexer::{Kind, Lexer};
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

/// Where the first module starts.
pub fn header(text: &str) -> usize {
    Lexer::new(text).take_until_module().map_or(0, str::len)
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

fn scan_range(text: &str, range: Range<usize>, is_in_algorithm: bool) -> Vec<Comment> {
    let mut lexer = Lexer::new(&text[range.clone()]);
    let (mut comments, mut attached) = (Vec::<Comment>::new(), 0);
    loop {
        let (rest, at) = (lexer.rest(), range.end - lexer.rest().len());
        match lexer.next_token().map(|token| token.map(|token| (token.kind, at + token.text.len()))) {
            Ok(None) => return comments,
            Ok(Some((Kind::Space, _))) => {}
            Ok(Some((Kind::Comment, end))) => {
                let body = at + 2..if rest.starts_with('(') { end - 2 } else { end };
                comments.push(Comment { bytes: at..end, body, next_code: None, is_in_algorithm });
            }
            Ok(Some(_)) => {
                comments[attached..].iter_mut().for_each(|comment| comment.next_code = Some(at));
                attached = comments.len();
            }
            // Prose may follow a module or an algorithm.
            Err(_) if rest.starts_with("(*") => return comments,
            Err(_) => lexer = Lexer::new(&rest[rest.find('\n').unwrap_or(rest.len())..]),
        }
    }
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
