//! Follows a value from an expression to the one around it.

use super::library::lists;
use super::walk::{Hold, Step, Walk};
use crate::tree::{Flow, Usage};
use crate::usage::Certainty;
use crate::{DeclarationKind, Language, Role, Symbol, Syntax};

/// The assignment whose target is or lists `place`.
fn assignment_of(place: Syntax<'_>) -> Option<Syntax<'_>> {
    let target = place.ancestors().find(|each| !matches!(each.flow(), Flow::Same | Flow::Wrapped))?;
    target.parent().filter(|_| target.flow() == Flow::Assigned)
}

fn is_constructor(member: Symbol<'_>) -> bool {
    member.owner() == Some(member.name()) || matches!(member.name(), "constructor" | "__init__")
}

impl<'a> Walk<'_, 'a> {
    pub fn follow(&mut self, step: Step<'a>) {
        let Step { node, hold, .. } = step;
        let Some(parent) = node.parent() else { return };
        if parent.kind() == "token_tree" {
            return self.in_macro(step);
        }
        if let Some(assignment) = assignment_of(node) {
            return self.assigned(step, assignment);
        }
        match node.flow() {
            Flow::Same => self.go(step.to(parent, hold)),
            Flow::Owner => self.member(step, parent),
            Flow::Indexed => self.indexed(step, parent),
            Flow::Dereferenced => self.go(step.to(parent, self.part(hold))),
            Flow::Lent if hold.is_place || self.language == Language::Rust => self.lend(step, parent),
            Flow::Lent => self.go(step.to(parent, hold)),
            Flow::Borrowed if hold.depth < self.shape.cells || hold.is_whole => {
                self.go(step.to(parent, hold.reference()))
            }
            Flow::Wrapped => {
                let mut items = parent.children().filter(|each| each.flow() == Flow::Wrapped);
                let is_alone = parent.bytes() == node.bytes();
                let is_listed = !parent.kind().ends_with("comprehension") && parent.kind() != "generator_expression";
                let slot = items.position(|each| each == node).filter(|_| is_listed);
                self.go(step.to(parent, if is_alone { hold } else { hold.wrapped(slot) }));
            }
            Flow::Callee if hold.wraps > 0 => self.go(step.to(parent, hold.unwrapped())),
            Flow::Argument => self.argument(step, parent),
            Flow::Returned => self.returned(step),
            Flow::Value => self.stored(step, parent),
            Flow::Iterated if self.language == Language::Go && self.shape.has("chan") && hold.depth == 0 => {
                self.write(step)
            }
            Flow::Iterated if !hold.is_whole => self.iterated(step, parent),
            Flow::Lost if parent.has(">>") => self.streamed(step, parent),
            Flow::Lost if hold.is_reference => self.lose(step, "it is handed on to code that is not followed"),
            _ => {}
        }
    }

    fn assigned(&mut self, step: Step<'a>, assignment: Syntax<'a>) {
        let hold = step.hold;
        // These operators change a list or a set where it is. So do sending and receiving.
        let changes_value = match self.language {
            Language::Python => {
                assignment.kind() == "augmented_assignment" && (hold.depth == 0 || self.shape.is_known())
            }
            Language::Go => assignment.has("<-") && step.node.parent() == Some(assignment),
            _ => false,
        };
        match hold {
            Hold { wraps: 1.., .. } => {}
            Hold { is_whole: true, .. } if step.token.member().is_some_and(is_constructor) => {}
            Hold { is_place: true, .. } => self.write(step),
            _ if changes_value && self.shape.has_collection => self.write(step),
            _ if changes_value && self.language == Language::Go => self.doubt(step, "it uses a channel that it holds"),
            _ if changes_value => {
                self.doubt(step, "this operator changes a list or a set in place, and the type is not declared")
            }
            _ => {}
        }
    }

    fn indexed(&mut self, step: Step<'a>, element: Syntax<'a>) {
        let (hold, key) = (step.hold, element.children().filter(|each| !lists("[ ] ?.", each.text())).nth(1));
        if hold.is_whole {
            match self.language {
                Language::Cpp | Language::Go | Language::Rust => self.go(step.to(element, self.part(hold))),
                _ if hold.is_listed => self.go(step.to(element, self.part(hold))),
                Language::Typescript if hold.is_place => {}
                Language::Python
                    if !step.node.text().contains("__dict__") && !step.node.text().starts_with("vars(") => {}
                Language::Python | Language::Typescript
                    if assignment_of(element).is_some() && key.is_some_and(|key| key.role() != Role::Literal) =>
                {
                    self.doubt(step, "it sets a member whose name is computed");
                }
                _ => {}
            }
            return;
        }
        let is_slice = key.is_some_and(|key| key.kind() == "slice") && assignment_of(element).is_none();
        let is_map = self.shape.has("defaultdict")
            || (self.language == Language::Cpp && lists("map unordered_map", self.shape.words[0]));
        if is_map && hold.depth + hold.wraps == 0 && assignment_of(element).is_none() {
            self.doubt(step, "looking up a key that this map lacks adds it");
        }
        let part = self.part(hold);
        self.go(step.to(element, if is_slice { part.wrapped(None) } else { part }));
    }

    /// In C++, `>>` is a shift or a stream's input.
    fn streamed(&mut self, step: Step<'a>, operation: Syntax<'a>) {
        let left = operation.children().next().unwrap_or(operation);
        if left.tokens().any(|token| token.text() == "cin") {
            self.write(step);
        } else if step.hold.is_place && !left.text().starts_with(|first: char| first.is_ascii_digit() || first == '(') {
            self.lose(step, "`>>` may read into it from a stream");
        }
    }

    fn returned(&mut self, step: Step<'a>) {
        let is_function =
            |each: &Syntax<'_>| each.declared().any(|it| !it.kind().is_state()) || each.role() == Role::Closure;
        let Some(function) = step.node.ancestors().skip(1).find(is_function) else { return };
        // In TypeScript, a variable declares the closure that it is given.
        let named =
            function.parent().filter(|_| function.flow() == Flow::Value).and_then(|each| each.declared().next());
        let Some(symbol) = function.declared().next().or(named.filter(|each| each.kind() == DeclarationKind::Function))
        else {
            if function.kind() == "LocalFunctionStatement" && step.hold.is_reference {
                self.lose(step, "a local function returns it");
            }
            return self.go(step.to(function, step.hold.wrapped(None)));
        };
        let heading = || function.tokens().map(Syntax::text).take_while(|text| *text != "(" && *text != "=>");
        let hold = match self.language {
            Language::Cpp if heading().any(|text| text == "const") => return self.repay(step.hold),
            Language::Cpp if heading().any(|text| text == "&") => step.hold,
            Language::Csharp => Hold { is_place: step.hold.is_place && step.hold.loan.is_some(), ..step.hold },
            _ => step.hold.value(),
        };
        match step.call {
            _ if !hold.is_place && !hold.is_reference => {}
            Some(index) => self.go(Step { hold, ..self.calls[index] }),
            None => self.return_to_callers(step.to(step.node, hold), symbol),
        }
    }

    fn return_to_callers(&mut self, returned: Step<'a>, function: Symbol<'a>) {
        let hold = returned.hold;
        // A call may name what this function implements.
        let is_open = |each: &&Symbol<'_>| each.declaration.is_prototype && each.declaration.id.is_some();
        let namesakes = self.sources.named(function.name());
        let has_rival =
            namesakes.iter().filter(|each| !each.declaration.is_prototype && !each.kind().is_state()).count() > 1;
        let is_getter = function.kind() == DeclarationKind::Property
            || function.syntax().has("get")
            || function.syntax().parent().is_some_and(|outer| outer.text().starts_with("@property"));
        let is_of_library = self.known_method(function.name(), 0).is_some();
        for symbol in namesakes.iter().filter(is_open).copied().chain([function]) {
            for (token, certainty) in self.spread(returned, symbol) {
                let is_guess = certainty == Certainty::ByName || symbol != function;
                if is_guess && is_of_library && !self.names_its_type(token, function) {
                    continue;
                }
                let step = self.start(token, certainty);
                let hold = if is_guess && has_rival { hold.unsure() } else { hold };
                match step.node.parent() {
                    Some(call) if token.node().usage == Usage::Call => self.go(step.to(call, hold)),
                    _ if is_getter => self.go(step.to(step.node, hold)),
                    _ => {}
                }
            }
        }
    }

    /// Whether the member that has `token` mentions the type that declares `function`.
    fn names_its_type(&self, token: Syntax<'a>, function: Symbol<'a>) -> bool {
        token.member().is_some_and(|member| member.syntax().tokens().any(|each| Some(each.text()) == function.owner()))
    }
}
