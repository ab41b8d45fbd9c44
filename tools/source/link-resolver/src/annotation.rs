//! Reads the text of an `@link` comment, wherever it stands.

use link_table::annotation::{Annotation, Selector};
use source_index::select::check_selector;
use std::collections::BTreeSet;
use std::ops::Range;

const MARKER: &str = "@link";
const STABLE_ID: &str = "1 to 100 letters, digits, `.`, `_` and `-`";

/// `offset` is in the comment's text.
#[derive(Debug, PartialEq, Eq)]
pub struct Fault {
    pub offset: usize,
    pub message: String,
}

/// Reads a comment without its delimiters. None for an ordinary one. The range is that of the JSON.
pub fn read(comment: &str) -> Option<Result<(Annotation, Range<usize>), Fault>> {
    let (text, offset) = (comment.trim(), comment.len() - comment.trim_start().len());
    let after = |marker| text.strip_prefix(marker).filter(|rest: &&str| !rest.starts_with(char::is_alphanumeric));
    let fault = |message: &str| Some(Err(Fault { offset, message: message.to_owned() }));
    if after("@tla").is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t', '\n', '{'])) {
        return fault("`@tla` is an older marker. Write `@link` and a JSON object.");
    }
    let rest = after(MARKER)?;
    let json = rest.trim_start();
    if json.len() == rest.len() || !json.starts_with('{') {
        return fault(
            "`@link` must be followed by a space and a JSON object, such as {\"bind\":[{\"id\":\"pool::take\"}]}",
        );
    }
    let start = offset + text.len() - json.len();
    let parsed = serde_json::from_str(json).map_err(|error| json_fault(json, &error));
    let checked = parsed.and_then(|annotation| check(&annotation, json).map(|()| annotation));
    Some(match checked {
        Ok(annotation) => Ok((annotation, start..start + json.len())),
        Err(fault) => Err(Fault { offset: start + fault.offset, ..fault }),
    })
}

/// Where `text` has what was surely meant as a link: the marker in any case, and the start of a JSON object.
pub fn lookalikes(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices('@').map(|(at, _)| at).filter(|at| {
        let (marker, rest) = text[*at..].split_at_checked(MARKER.len()).unwrap_or_default();
        // A comment's frame may come between the lines.
        let skip = |rest| str::trim_start_matches(rest, |each: char| each.is_whitespace() || ":*\\/#".contains(each));
        let key = || skip(rest).strip_prefix('{').map(skip);
        marker.eq_ignore_ascii_case(MARKER)
            && key().is_some_and(|key| key.starts_with(['"', '\'', '“']) || key.starts_with("bind"))
    })
}

/// Where a comment that is no link has one. One in a nested comment was put there to turn it off.
pub fn stray(comment: &str) -> Option<usize> {
    let is_turned_off =
        |at: &usize| ["(*", "\\*", "/*", "//"].iter().any(|opener| comment[..*at].trim_end().ends_with(opener));
    lookalikes(comment).find(|at| !is_turned_off(at))
}

fn json_fault(json: &str, error: &serde_json::Error) -> Fault {
    let line_start: usize = json.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = json.floor_char_boundary(line_start + error.column().saturating_sub(1));
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause).replace(" field `", " key `");
    let advice = match error.is_eof() {
        true => {
            ". The comment ends here: write a comment's terminator inside a string with an escape, as in *\\u0029 or *\\/"
        }
        false => "",
    };
    Fault { offset, message: format!("in this @link comment: {cause}{advice}") }
}

pub fn is_stable_id(text: &str) -> bool {
    (1..=100).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
}

/// The first half of a well-formed link ID.
pub fn alias_of(id: &str) -> Option<&str> {
    id.split_once("::").filter(|(alias, name)| is_stable_id(alias) && is_stable_id(name)).map(|(alias, _)| alias)
}

fn check(annotation: &Annotation, json: &str) -> Result<(), Fault> {
    let require = |holds: bool, id: &str, cause: &str| match holds {
        true => Ok(()),
        false => Err(Fault { offset: json.find(&format!("\"{id}\"")).unwrap_or(0), message: format!("{id}: {cause}") }),
    };
    let selector = |id: &str, selector: &Option<Selector>| {
        selector.iter().try_for_each(|selector| check_selector(selector).or_else(|cause| require(false, id, cause)))
    };
    let link_id =
        |id: &str| require(alias_of(id).is_some(), id, &format!("a link's ID is `alias::name`, each {STABLE_ID}"));
    let Annotation { bind, capture, exclude, instance } = annotation;
    if *annotation == Annotation::default() {
        return Err(Fault { offset: 0, message: "this @link comment has no entry".to_owned() });
    }
    for bind in bind {
        link_id(&bind.id)?;
        require(bind.reason.as_ref().is_none_or(|reason| !reason.trim().is_empty()), &bind.id, "`reason` is blank")?;
        selector(&bind.id, &bind.source)?;
    }
    for capture in capture {
        let is_bound = bind.iter().any(|bind| bind.id == capture.binding);
        require(is_bound, &capture.binding, "a capture's `binding` must be the ID of a `bind` in the same comment")?;
    }
    for exclude in exclude {
        let (id, aliases) = (&exclude.id, exclude.from.iter().filter(|alias| is_stable_id(alias)));
        require(is_stable_id(id), id, &format!("an exclusion's ID is {STABLE_ID}"))?;
        let is_sound = !exclude.from.is_empty() && aliases.collect::<BTreeSet<_>>().len() == exclude.from.len();
        require(is_sound, id, "`from` must list one or more different aliases")?;
        require(!exclude.reason.trim().is_empty(), id, "`reason` is blank")?;
        selector(id, &exclude.source)?;
    }
    for instance in instance {
        link_id(&instance.id)?;
        require(bind.is_empty() && exclude.is_empty(), &instance.id, "`instance` must be alone in its comment")?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    const GOOD: &str = r#" @link {"bind":[{"id":"a::b","source":{"symbol":"é","tokens":"x"}}],
        "capture":[{"binding":"a::b","point":"commit"}]} "#;

    #[test]
    fn other_comments_are_not_links() {
        assert!(["@linkage {}", "see @link {}", "@tlaplus", ""].iter().all(|text| read(text).is_none()));
    }

    #[test]
    fn each_fault_has_its_place_and_cause() {
        let source = |selector: &str| format!(r#"@link {{"bind":[{{"id":"a::b","source":{selector}}}]}}"#);
        let cases = [
            ("@link".to_owned(), "@link", "must be followed by"),
            ("@link{}".to_owned(), "@link", "must be followed by"),
            ("@tla {}".to_owned(), "@tla", "older marker"),
            ("@link {}".to_owned(), "{}", "no entry"),
            ("@link {\"bind\":[]} x".to_owned(), "x", "trailing characters"),
            ("@link {\n\"é\":[]}".to_owned(), "\":[]", "unknown key `é`"),
            (r#"@link {"bind":[],"bind":[]}"#.to_owned(), "\":[]}", "duplicate key `bind`"),
            (r#"@link {"capture":[{"parameters":{"w":"a","w":"b"}}]}"#.to_owned(), "}}]", "duplicate key `w`"),
            (r#"@link {"bind":[null]}"#.to_owned(), "l]", "invalid type: null"),
            (r#"@link {"bind":[{"id":"take"}]}"#.to_owned(), "\"take", "`alias::name`"),
            (r#"@link {"capture":[{"binding":"a::b"}]}"#.to_owned(), "\"a::b", "in the same comment"),
            (r#"@link {"exclude":[{"id":"x","from":[],"reason":"r"}]}"#.to_owned(), "\"x", "`from`"),
            (source(r#"{"symbol":"f","tokens":"/* */"}"#), "\"a::b", "no token"),
            (source(r#"{"symbol":"f","tokens":"x","match":2}"#), "\"a::b", "`match` must be"),
            (source(r#"{"symbol":"f","expected_matches":2}"#), "\"a::b", "need `tokens`"),
            (source(r#"{"symbol":"M:A.F","tokens":"x;"}"#), "\"a::b", "needs `syntax`"),
        ];
        for (text, place, cause) in cases {
            let fault = read(&text).unwrap().unwrap_err();
            assert!(text[fault.offset..].starts_with(place) && fault.message.contains(cause), "{text}: {fault:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn damage_to_the_json_never_hides_the_comment(at in 7..GOOD.len(), len in 0..4_usize, insert in "\\PC{0,2}") {
            let (start, end) = (GOOD.floor_char_boundary(at), GOOD.floor_char_boundary(at + len));
            let text = format!("{}{insert}{}", &GOOD[..start], &GOOD[end..]);
            match read(&text).expect("still a link") {
                Ok((annotation, json)) => prop_assert_eq!(annotation, serde_json::from_str(&text[json]).unwrap()),
                Err(fault) => prop_assert!(text.is_char_boundary(fault.offset)),
            }
        }
    }
}
