//! A model's file, and the `@link` comments in it.

use crate::annotation;
use crate::model::{LinkComment, advance};
use diagnostics::{Diagnostic, Location};
use link_table::Endpoint;
use std::ops::Range;

pub(crate) struct Text<'a> {
    pub path: &'a str,
    pub text: &'a str,
    pub line_starts: Vec<usize>,
}

impl<'a> Text<'a> {
    pub fn new(path: &'a str, text: &'a str) -> Self {
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { path, text, line_starts }
    }

    pub fn location(&self, offset: usize) -> Location {
        let line = self.line_starts.partition_point(|start| *start <= offset);
        advance(&Location::new(self.path, line as u32, 1), &self.text[self.line_starts[line - 1]..offset])
    }

    /// None for an ordinary comment. `bytes` has its delimiters, and `attach` finds its endpoint or says why not.
    pub fn link_comment<'e>(
        &self,
        bytes: &Range<usize>,
        body: &Range<usize>,
        attach: impl FnOnce() -> Result<&'e Endpoint, &'static str>,
    ) -> Option<Result<LinkComment, Diagnostic>> {
        let (text, location) = (&self.text[body.clone()], self.location(bytes.start));
        Some(match annotation::read(text) {
            None if has_stray_link(text) => {
                Err(Diagnostic::warning("this is no link, because `@link` does not start the comment.").at(location))
            }
            None => return None,
            Some(Err(fault)) => Err(Diagnostic::error(fault.message).at(self.location(body.start + fault.offset))),
            Some(Ok((annotation, json))) => match attach() {
                Ok(endpoint) => {
                    let json = body.start + json.start..body.start + json.end;
                    Ok(LinkComment { annotation, endpoint: endpoint.clone(), bytes: bytes.clone(), json, location })
                }
                Err(cause) => Err(Diagnostic::error(cause).at(location)),
            },
        })
    }
}

/// One in a nested comment was put there to turn it off.
fn has_stray_link(comment: &str) -> bool {
    let is_nested = |before: &str| ["(*", "\\*", "/*", "//"].iter().any(|opener| before.contains(opener));
    comment.split_once("@link {\"").is_some_and(|(before, _)| !is_nested(before))
}
