//! The locks, branches, loops and handlers around a piece of code.

use diagnostics::Location;
use diagnostics::text::shortened;
use serde::Serialize;
use source_index::tree::Usage;
use source_index::{Role, Syntax, tokens};

const ACQUIRES: [&str; 9] =
    ["lock", "Lock", "RLock", "lockInterruptibly", "try_lock", "acquire", "read", "write", "Enter"];
const RELEASES: [&str; 6] = ["unlock", "Unlock", "RUnlock", "release", "drop", "Exit"];
const GUARD_TYPES: [&str; 5] = ["lock_guard", "unique_lock", "scoped_lock", "shared_lock", "MutexLock"];

#[derive(Clone, Serialize)]
pub struct Enclosure {
    pub role: Role,
    pub location: Location,
    /// Such as `while (full)`.
    pub text: String,
    /// A lock that is known only by the name of a call or a type.
    pub by_name: bool,
}

impl Enclosure {
    pub fn new(role: Role, syntax: Syntax<'_>, text: &str) -> Self {
        Self { role, location: syntax.location(), text: shortened(text, 120), by_name: false }
    }

    /// `syntax` up to its body, or to its child `inner`.
    pub fn heading(syntax: Syntax<'_>, inner: Option<Syntax<'_>>) -> Self {
        let is_body =
            |child: &Syntax<'_>| child.role() == Role::Block || Some(*child) == inner || child.text().starts_with('{');
        let end = syntax.children().skip(1).find(is_body).map_or(syntax.bytes().end, |body| body.bytes().start);
        let words: Vec<_> = syntax.file.text[syntax.bytes().start..end].split_whitespace().collect();
        Self::new(syntax.role(), syntax, &words.join(" "))
    }

    pub fn render(&self) -> String {
        let doubt = if self.by_name { " (by name)" } else { "" };
        format!("{}{doubt} at line {}: {}", crate::output::word(self.role), self.location.line, self.text)
    }
}

fn calls<'a>(statement: Syntax<'a>, names: &[&str]) -> Option<Syntax<'a>> {
    let is_compound = statement.descendants().any(|each| each.role() == Role::Block);
    let is_it = |token: &Syntax<'_>| token.node().usage == Usage::Call && names.contains(&token.text());
    statement.tokens().find(is_it).filter(|_| !is_compound && statement.role() != Role::Finally)
}

/// Whether a statement takes a lock that outlasts it.
pub fn takes_lock(statement: Syntax<'_>) -> Option<Enclosure> {
    let is_rust = statement.file.language == link_table::Language::Rust;
    let by_call = calls(statement, &ACQUIRES).is_some_and(|name| {
        let has_no_arguments = statement.file.text[name.bytes().end..].starts_with("()");
        let is_reader_or_writer = matches!(name.text(), "read" | "write");
        (!is_rust || statement.kind() == "let_declaration") && (!is_reader_or_writer || (is_rust && has_no_arguments))
    });
    let by_type =
        statement.kind() == "declaration" && statement.tokens().any(|token| GUARD_TYPES.contains(&token.text()));
    (statement.node().is_statement && (by_call || by_type))
        .then(|| Enclosure { by_name: true, ..Enclosure::new(Role::Lock, statement, &tokens::render(statement)) })
}

/// Java's `synchronized` on a method.
pub fn method_lock(member: Syntax<'_>) -> Option<Enclosure> {
    let modifiers = member.children().next().filter(|first| first.kind() == "modifiers")?;
    modifiers
        .tokens()
        .find(|token| token.text() == "synchronized")
        .map(|token| Enclosure::new(Role::Lock, token, "synchronized"))
}

/// From the outermost in its member to the innermost.
pub fn enclosures(syntax: Syntax<'_>) -> Vec<Enclosure> {
    let Some(member) = syntax.member().map(|member| member.syntax()) else { return Vec::new() };
    let mut path: Vec<_> = syntax.ancestors().take_while(|each| member.holds(*each)).collect();
    path.reverse();
    let mut found = Vec::from_iter(method_lock(member).filter(|_| member != syntax));
    for (&outer, &inner) in path.iter().zip(&path[1..]) {
        match outer.role() {
            Role::Closure => {
                // It may run after the lock is released.
                found.retain(|each| each.role != Role::Lock);
                found.push(Enclosure::heading(outer, Some(inner)));
            }
            Role::Branch | Role::Catch | Role::Finally | Role::Lock | Role::Loop | Role::Try | Role::Using => {
                found.push(Enclosure::heading(outer, Some(inner)));
            }
            _ => {}
        }
        let before: Vec<_> = outer.children().take_while(|each| *each != inner).collect();
        if let Some(keyword) = before.last().filter(|last| last.text() == "else" && last.index > outer.index + 1) {
            found.push(Enclosure::new(Role::Branch, *keyword, "else"));
        }
        for earlier in before.into_iter().filter(|each| each.node().is_statement) {
            if calls(earlier, &RELEASES).is_some()
                && let Some(last) = found.iter().rposition(|each| each.by_name)
            {
                found.remove(last);
            }
            found.extend(takes_lock(earlier));
        }
    }
    found
}
