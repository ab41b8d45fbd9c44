//! Checks the code that is declared to lie outside the model: exclusions, and omitted calls.

use crate::Binding;
use crate::coverage::BoundChange;
use link_table::annotation::Selector;
use link_table::{LinkKind, Problem, ProblemKind};
use source_index::changes::Effect;
use source_index::select::{SymbolPath, explain_unparsed, is_documentation_id};
use source_index::tree::Usage;
use source_index::usage::Certainty;
use source_index::{DeclarationKind, Role, Symbol, Syntax, tokens};
use std::collections::{HashMap, HashSet, VecDeque};
use verdicts::caveat::{Caveat, Raised};

const MAX_CALLEES: usize = 1000;

/// The writes to bound fields, by the outermost name that each goes through.
type Writes<'b, 'a> = HashMap<Syntax<'a>, &'b BoundChange<'a>>;

fn writes<'b, 'a>(changes: &'b [BoundChange<'a>]) -> Writes<'b, 'a> {
    changes.iter().filter(|each| each.change.effect == Effect::Write).map(|each| (each.change.path[0], each)).collect()
}

impl<'a> Binding<'a> {
    pub(crate) fn check_exclusions(&mut self, changes: &[BoundChange<'a>]) {
        let (writes, mut findings) = (writes(changes), Findings::default());
        for (index, exclusion) in self.exclusions.iter().enumerate() {
            let Some(excluded) = exclusion.selection.map(|selection| selection.syntax) else { continue };
            let others = self.exclusions.iter().enumerate().filter(|(other, _)| *other != index).map(|(_, each)| each);
            for inner in self
                .links
                .iter()
                .chain(others)
                .filter(|each| each.selection.is_some_and(|it| excluded.holds(it.syntax)))
            {
                let cause = format!("the code that it excludes holds that of {}.", inner.id);
                findings.problems.push(exclusion.problem(ProblemKind::Conflict, cause));
            }
            self.scan(&writes, &exclusion.id, vec![excluded], &mut findings);
        }
        findings.add_to(self);
    }

    pub(crate) fn check_omissions(&mut self, changes: &[BoundChange<'a>]) {
        let (writes, mut findings) = (writes(changes), Findings::default());
        let mut taken: Vec<(Syntax<'a>, &str)> = Vec::new();
        for name in self.settings.omissions.keys() {
            let mut report = |kind, at, cause: String| {
                findings.problems.push(Problem::new(kind, name, at, format!("the omission {name} {cause}")))
            };
            let selector = Selector { symbol: name.clone(), ..Selector::default() };
            if let Some(part) = self.sources.part_that_may_declare(&selector) {
                report(ProblemKind::Input, None, format!("is not known: {}", explain_unparsed(name, part)));
                continue;
            }
            let declared = self.sources.lookup(&selector);
            let calls: Vec<_> =
                self.sources.nodes().filter(|each| self.is_call_of(*each, name, declared.first())).collect();
            if declared.len() > 1 {
                report(ProblemKind::Ambiguous, None, format!("names {} declarations.", declared.len()));
            } else if declared.is_empty() && calls.is_empty() {
                report(ProblemKind::Missing, None, "names no function that the sources declare or call.".to_owned());
            }
            for call in &calls {
                let holds_it = |link: &&crate::Paired<'a>| {
                    link.is(LinkKind::Step) && link.selection.is_some_and(|each| each.syntax.holds(*call))
                };
                if let Some(link) = self.links.iter().find(holds_it) {
                    report(
                        ProblemKind::Conflict,
                        Some(call.location()),
                        format!("covers this call, which is in the step {}.", link.id),
                    );
                } else if let Some((_, other)) = taken.iter().find(|(earlier, _)| earlier == call) {
                    report(
                        ProblemKind::Conflict,
                        Some(call.location()),
                        format!("covers this call, and so does {other}."),
                    );
                }
            }
            taken.extend(calls.iter().map(|call| (*call, name.as_str())));
            self.scan(&writes, name, calls, &mut findings);
        }
        findings.add_to(self);
    }

    /// Whether `statement` is nothing but a call of `name`, which may be a library's.
    fn is_call_of(&self, statement: Syntax<'a>, name: &str, declared: Option<&Symbol<'a>>) -> bool {
        let is_call = |each: &Syntax<'_>| each.role() == Role::Call;
        let call = Some(statement).filter(|each| each.node().is_statement);
        let call = call.and_then(|each| Some(each).filter(is_call).or(each.children().next().filter(is_call)));
        let Some((call, callee)) = call.and_then(|call| Some((call, call.callee()?))) else { return false };
        match declared {
            Some(symbol) => self.sources.refers_to(callee, *symbol).is_some(),
            None if is_documentation_id(name) => callee.target() == Some(name),
            None => {
                let written = &call.file.text[call.bytes().start..callee.bytes().end];
                let names: Vec<_> =
                    tokens::words(written).into_iter().filter(|each| !matches!(*each, "." | ":" | "-" | ">")).collect();
                names.ends_with(&SymbolPath::parse(name.trim_end_matches('!')).segments)
            }
        }
    }

    /// A virtual member of C# may be any of its name.
    fn callees(&self, token: Syntax<'a>) -> Vec<Symbol<'a>> {
        let named = self.sources.referents(token);
        let is_virtual = named.iter().any(|each| each.declaration.is_prototype && each.declaration.id.is_some());
        if is_virtual { self.sources.named(token.text()).to_vec() } else { named }
    }

    /// Looks for writes to bound fields in `roots`, and in all that they call.
    fn scan(&self, writes: &Writes<'_, 'a>, id: &str, roots: Vec<Syntax<'a>>, findings: &mut Findings) {
        let mut pending: VecDeque<_> = roots.into_iter().map(|root| (root, Certainty::Certain)).collect();
        let mut seen = HashSet::new();
        while let Some((code, reached)) = pending.pop_front() {
            for token in code.tokens() {
                match writes.get(&token) {
                    Some(BoundChange { link, field, change })
                        if [reached, change.certainty] == [Certainty::Certain; 2] =>
                    {
                        let cause = format!(
                            "{id} is outside the model, but it gets here and writes {}, which {link} binds.",
                            field.name()
                        );
                        findings.problems.push(Problem::new(ProblemKind::UnboundWrite, link, token.location(), cause));
                    }
                    Some(BoundChange { link, .. }) => {
                        findings
                            .doubts
                            .push(Caveat::ExcludedWrite { id: id.to_owned(), link: link.clone() }.at(token.location()));
                    }
                    None => {}
                }
                let is_used =
                    token.node().usage == Usage::Call || token.target().is_some_and(|target| target.starts_with("P:"));
                for callee in if is_used { self.callees(token) } else { Vec::new() } {
                    if !matches!(callee.kind(), DeclarationKind::Function | DeclarationKind::Property) {
                        continue;
                    }
                    let certainty = self.sources.refers_to(token, callee).filter(|_| reached == Certainty::Certain);
                    let certainty = certainty.unwrap_or(Certainty::ByName);
                    if !seen.insert((std::ptr::from_ref(callee.declaration), certainty == Certainty::Certain)) {
                        continue;
                    }
                    if seen.len() > MAX_CALLEES {
                        let cause =
                            format!("{id} reaches more than {MAX_CALLEES} functions, so its writes are not known.");
                        return findings.problems.push(Problem::new(ProblemKind::Input, id, token.location(), cause));
                    }
                    pending.push_back((callee.syntax(), certainty));
                }
            }
        }
    }
}

#[derive(Default)]
struct Findings {
    problems: Vec<Problem>,
    doubts: Vec<Raised>,
}

impl Findings {
    fn add_to(self, binding: &mut Binding<'_>) {
        binding.problems.extend(self.problems);
        binding.caveats.extend(self.doubts);
    }
}
