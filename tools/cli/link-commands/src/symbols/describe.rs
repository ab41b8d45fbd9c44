//! What matters in a member for a model of it: where it locks, waits, fails and touches state.

use super::answer::{Answer, Site, Writes};
use crate::context::{Enclosure, method_lock, takes_lock};
use source_index::tree::Usage;
use source_index::{Role, Sources, Symbol, Syntax, tokens};

fn region(syntax: Syntax<'_>) -> Option<Enclosure> {
    let is_using_declaration =
        syntax.kind() == "LocalDeclarationStatement" && syntax.children().any(|each| each.text() == "using");
    match syntax.role() {
        _ if is_using_declaration => Some(Enclosure::new(Role::Using, syntax, &tokens::render(syntax))),
        Role::Lock | Role::Using => Some(Enclosure::heading(syntax, None)),
        role @ (Role::Await | Role::Throw) => Some(Enclosure::new(role, syntax, &tokens::render(syntax))),
        _ => takes_lock(syntax).or_else(|| method_lock(syntax)),
    }
}

fn is_field_access<'a>(sources: &Sources<'a>, token: Syntax<'a>) -> bool {
    let node = token.node();
    match token.target() {
        Some(id) => id.starts_with("F:"),
        None if matches!(node.usage, Usage::Call | Usage::Local) => false,
        None => !sources.referents(token).is_empty(),
    }
}

pub fn describe<'a>(sources: &Sources<'a>, parts: &[Symbol<'a>]) -> Answer {
    let regions = parts.iter().flat_map(|part| part.syntax().descendants()).filter_map(region);
    let accesses =
        parts.iter().flat_map(|part| part.syntax().tokens()).filter(|token| is_field_access(sources, *token));
    let writes = Writes::new(sources);
    let sites = accesses.map(|token| Site::to_referents(&writes, token));
    Answer { regions: Some(regions.collect()), sites: Some(sites.collect()), ..Answer::default() }
}
