//! TlaLink's older style: a comment in the C# marks the node that follows it, and the model gives only the ID.

use crate::annotation;
use diagnostics::{Diagnostic, Location};
use link_table::annotation::Annotation;
use source_index::select::Selection;
use source_index::{Comment, Language, Role, SourceFile, Sources};
use verdicts::caveat::{Caveat, Raised};

pub struct Mark<'a> {
    pub annotation: Annotation,
    pub selection: Selection<'a>,
    pub location: Location,
}

pub fn read<'a>(sources: &Sources<'a>) -> impl Iterator<Item = Result<Mark<'a>, Diagnostic>> {
    sources.files.iter().flat_map(|file| file.comments.iter().filter_map(|comment| read_one(file, comment)))
}

/// Links in the code that nothing reads.
pub fn strays(sources: &Sources<'_>) -> Vec<Raised> {
    let in_file = |file: &SourceFile| {
        let is_code = |at: usize| {
            let before = &file.tree.0[..file.tree.0.partition_point(|node| node.start as usize <= at)];
            before.last().is_some_and(|token| at < token.end as usize)
        };
        let stray = |at: usize| {
            let comment = file.comments.iter().find(|comment| comment.body.contains(&at));
            let cause = match comment.map(|comment| &file.text[comment.body.clone()]) {
                Some(text) if annotation::read(text).is_some() || annotation::stray(text).is_none() => return None,
                _ if is_code(at) => return None,
                _ if file.language == Language::Csharp => "it does not start a plain comment",
                _ => "only C# and the model can have one",
            };
            Some(Caveat::StrayLink { cause: cause.to_owned() }.at(file.location(at)))
        };
        Vec::from_iter(annotation::lookalikes(&file.text).filter_map(stray))
    };
    sources.files.iter().copied().flat_map(in_file).collect()
}

fn read_one<'a>(file: &'a SourceFile, comment: &Comment) -> Option<Result<Mark<'a>, Diagnostic>> {
    let location = file.location(comment.body.start.saturating_sub(2));
    let refuse = |cause: &str| Some(Err(Diagnostic::error(cause).at(location.clone())));
    let annotation = match annotation::read(&file.text[comment.body.clone()])? {
        Ok((annotation, _)) => annotation,
        Err(fault) => {
            return Some(Err(Diagnostic::error(fault.message).at(file.location(comment.body.start + fault.offset))));
        }
    };
    let Annotation { bind, exclude, instance, .. } = &annotation;
    if bind.iter().any(|each| each.source.is_some())
        || exclude.iter().any(|each| each.source.is_some())
        || !instance.is_empty()
    {
        return refuse(
            "an @link comment in C# marks the code that follows it, so it cannot have `source` or `instance`.",
        );
    }
    let first = file.tree.0.partition_point(|node| (node.start as usize) < comment.next_token);
    let marked = file
        .nodes()
        .skip(first)
        .take_while(|each| each.bytes().start == comment.next_token)
        .find(|each| each.node().is_statement || each.role() == Role::Call || each.declared().next().is_some());
    match marked.filter(|each| each.declared().count() <= 1).and_then(Selection::of_node) {
        Some(selection) => Some(Ok(Mark { annotation, selection, location })),
        None => {
            refuse("this @link comment must come right before a statement, a call, or the declaration of one name.")
        }
    }
}
