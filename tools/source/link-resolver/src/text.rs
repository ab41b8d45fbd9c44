//! A model's file, and the `@link` comments in it.

use crate::annotation;
use crate::model::{LinkComment, Model, advance};
use diagnostics::{Diagnostic, Location};
use link_table::Endpoint;
use std::ops::Range;
use verdicts::caveat::{Caveat, Raised};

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

    /// Adds a comment to `model`, unless it is an ordinary one. `bytes` has its delimiters, and `attach` finds its
    /// endpoint or says why not.
    pub fn add_comment<'e>(
        &self,
        model: &mut Model,
        (bytes, body): (&Range<usize>, &Range<usize>),
        attach: impl FnOnce() -> Result<&'e Endpoint, &'static str>,
    ) {
        let (text, location) = (&self.text[body.clone()], self.location(bytes.start));
        match annotation::read(text) {
            None => model
                .caveats
                .extend(annotation::stray(text).map(|at| self.stray(body.start + at, "it does not start its comment"))),
            Some(Err(fault)) => {
                model.diagnostics.push(Diagnostic::error(fault.message).at(self.location(body.start + fault.offset)))
            }
            Some(Ok((annotation, json))) => match attach() {
                Ok(endpoint) => {
                    let json = body.start + json.start..body.start + json.end;
                    model.comments.push(LinkComment {
                        annotation,
                        endpoint: endpoint.clone(),
                        bytes: bytes.clone(),
                        json,
                        location,
                    });
                }
                Err(cause) => model.diagnostics.push(Diagnostic::error(cause).at(location)),
            },
        }
    }

    pub fn stray(&self, offset: usize, cause: &str) -> Raised {
        Caveat::StrayLink { cause: cause.to_owned() }.at(self.location(offset))
    }
}
