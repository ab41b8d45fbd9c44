//! Follows a value into the functions and macros that are given it.

use super::library::{READING, READING_MACROS, SETTING, fits, lists};
use super::methods::{Method, arguments, full_name, parameters};
use super::walk::{Step, Walk, is_bare};
use crate::tree::{Flow, Receiver, Usage};
use crate::{DeclarationKind, Language, Role, Symbol, Syntax};

const ASSIGNMENTS: &str = "= += -= /= %= &= |= ^= <<= >>=";

/// The name that a call calls, and that name with the qualifiers that it is written with.
pub fn callee(call: Syntax<'_>) -> Option<(Syntax<'_>, String)> {
    let callee = call.child(Flow::Callee)?;
    let name = callee.tokens().rfind(|each| each.node().usage == Usage::Call).or(callee.tokens().next())?;
    let before = call.tokens().take_while(|each| *each != name).map(Syntax::text);
    let qualifier = before.filter(|text| !matches!(*text, "." | "::" | "ranges" | "new")).last();
    Some((
        name,
        if name.target().is_some() { full_name(name) } else { format!("{}.{}", qualifier.unwrap_or(""), name.text()) },
    ))
}

/// The positions of the arguments for which `names` lists a function.
fn positions(names: &'static str, function: &str) -> Option<&'static str> {
    let mut entries = names.split_ascii_whitespace().map(|each| each.split_once('#').unwrap_or((each, "0")));
    entries.find(|(pattern, _)| fits(pattern, function)).map(|(_, positions)| positions)
}

impl<'a> Walk<'_, 'a> {
    pub fn argument(&mut self, step: Step<'a>, list: Syntax<'a>) {
        let (hold, library) = (step.hold, self.library);
        let Some(call) = list.parent().filter(|_| hold.is_reference || self.language == Language::Cpp) else { return };
        let Some((name, function)) = callee(call) else {
            // In C++, it initializes a variable.
            return match call.child(Flow::Declared) {
                Some(_) => self.stored(step, call),
                None if hold.is_reference => self.lose(step, "it is given to a constructor"),
                None => {}
            };
        };
        let given = arguments(call);
        let position = given.iter().position(|each| *each == step.node).unwrap_or_default();
        let is_at = |names| positions(names, &function).map(|all| all.contains(&position.to_string()));
        let declared = self.declared_functions(name);
        let is_named =
            |each: &Symbol<'_>| each.owner().is_some_and(|owner| function.split('.').any(|part| part == owner));
        let is_declared =
            !declared.is_empty() && (name.node().receiver != Receiver::Other || declared.iter().any(is_named));
        let writes = is_at(library.writing).filter(|_| !is_declared);
        if hold.is_whole {
            return self.argument_of_whole(step, &function, call, writes == Some(true));
        }
        let is_moved_scalar = function == "std.move" && self.shape.is_scalar();
        let is_overwritten = name.text() == "append" && step.node.kind() == "slice_expression";
        match () {
            () if is_declared && hold.loan.is_none() => self.enter_functions(step, &declared, name, call, position),
            () if hold.wraps > 0 && writes.is_some() || is_moved_scalar => {}
            () if writes == Some(true) || (is_overwritten && position == 0) => self.write(step),
            () if is_declared => self.write(step),
            () if is_at(library.viewing) == Some(true) => self.go(step.to(call, hold)),
            () if lists(library.copying, &function) => self.go(step.to(call, self.element(hold).wrapped(None))),
            () if writes.is_some() || is_at(library.viewing).is_some() => {}
            () if lists(library.reading, &function) || lists(READING, &function) => self.repay(hold),
            () if hold.loan.is_some() && hold.wraps == 0 => self.write(step),
            () if !declared.is_empty() => {
                let step = if declared.len() > 1 { step.to(step.node, hold.unsure()) } else { step };
                self.enter_functions(step, &declared, name, call, position);
            }
            // In Rust, it is a variant or a tuple struct.
            () if self.language == Language::Rust && name.text().starts_with(char::is_uppercase) => {
                self.go(step.to(call, hold))
            }
            // A C++ container copies what it is given.
            () if !hold.is_reference && lists(library.mutators, &function) => {}
            () => self.lose(step, format!("it is given to `{}`, which is not in the sources", name.text())),
        }
    }

    fn argument_of_whole(&mut self, step: Step<'a>, function: &str, call: Syntax<'a>, is_written: bool) {
        let given = arguments(call);
        let is_first = given.first() == Some(&step.node);
        let may_name_it = |source: &Syntax<'_>| {
            source.kind() != "object" || source.tokens().any(|each| each.text() == "..." || each.text() == "[")
        };
        let names_it = |source: &Syntax<'_>| {
            source.tokens().any(|each| each.text().trim_matches(['"', '\'']) == self.field.name())
        };
        let is_computed = is_first && given.get(1).is_some_and(|name| name.role() != Role::Literal);
        match self.language {
            _ if lists(SETTING, function) && is_computed => self.doubt(step, "it sets a member whose name is computed"),
            _ if lists(SETTING, function) => {}
            Language::Python if fits("vars", function) => self.go(step.to(call, step.hold)),
            Language::Typescript
                if is_written && given[1..].iter().any(|each| each.kind() == "object" && names_it(each)) =>
            {
                self.write(step)
            }
            Language::Typescript if is_written && given[1..].iter().any(may_name_it) => {
                self.doubt(step, "it sets whichever members another object has")
            }
            Language::Cpp | Language::Go | Language::Rust
                if is_written && lists("swap replace take exchange mem* Unmarshal Decode", function) =>
            {
                self.write(step)
            }
            _ => {}
        }
    }

    /// The functions in the sources that a call may run.
    fn declared_functions(&self, name: Syntax<'a>) -> Vec<Symbol<'a>> {
        let constructors =
            ["constructor", "__init__", name.text()].into_iter().flat_map(|each| self.sources.named(each)).copied();
        let mut found = self.sources.referents(name);
        if found.iter().any(|each| each.declaration.is_prototype) && self.language == Language::Csharp {
            found = self.sources.named(name.text()).to_vec();
        }
        let is_type = |name| self.sources.named(name).iter().any(|each| each.kind() == DeclarationKind::Type);
        // Only C++, C# and Java call a method by its bare name, so Go's `len(x)` is no method `len`.
        if is_bare(name) && !matches!(self.language, Language::Cpp | Language::Csharp | Language::Java) {
            found.retain(|each| !each.owner().is_some_and(is_type));
        }
        found.extend(Vec::from_iter(
            constructors.filter(|each| each.owner() == Some(name.text()) && !found.contains(each)),
        ));
        found.retain(|each| each.kind() == DeclarationKind::Function);
        if found.iter().any(|each| !each.declaration.is_prototype) && self.language != Language::Csharp {
            found.retain(|each| !each.declaration.is_prototype);
        }
        found
    }

    fn enter_functions(
        &mut self,
        step: Step<'a>,
        declared: &[Symbol<'a>],
        name: Syntax<'a>,
        call: Syntax<'a>,
        position: usize,
    ) {
        let keyword = step
            .node
            .children()
            .next()
            .filter(|first| first.kind() == "NameColon" || step.node.kind() == "keyword_argument");
        let keyword = keyword.and_then(|each| each.tokens().next()).map(Syntax::text);
        let (inside, mut is_followed) = (self.enter(step, call), false);
        for function in declared.iter().map(|each| each.syntax()) {
            let all = parameters(function);
            let is_receiver = all.first().is_some_and(|first| {
                let is_marked = first.tokens().any(|token| matches!(token.text(), "self" | "cls" | "this"));
                let is_passed = call.child(Flow::Callee).is_some_and(|it| it.text().contains("::")) && !is_marked;
                (is_marked || (self.language == Language::Go && function.kind() == "method_declaration")) && !is_passed
            });
            let is_its = |each: &&Syntax<'a>| {
                each.tokens().any(|token| token.node().usage == Usage::Local && Some(token.text()) == keyword)
            };
            let parameter =
                if keyword.is_some() { all.iter().find(is_its) } else { all.get(position + usize::from(is_receiver)) };
            let Some(parameter) = parameter else { continue };
            let has = |text| parameter.tokens().any(|token| token.text() == text);
            let has_body = function.descendants().any(|each| {
                matches!(each.role(), Role::Block | Role::Closure) || each.kind() == "ArrowExpressionClause"
            });
            if self.language == Language::Cpp && (has("const") || !(has("&") || has("&&") || step.hold.is_reference)) {
                is_followed = true;
            } else if has_body {
                is_followed = true;
                self.give(inside, *parameter);
            }
        }
        if !is_followed {
            self.lose(step, format!("it is given to `{}`, whose body is not in the sources", name.text()));
        }
    }

    /// The arguments of a Rust macro are only tokens, so this goes by what is written around the name.
    pub fn in_macro(&mut self, step: Step<'a>) {
        let Some(tree) = step.node.parent().filter(|_| !step.hold.is_whole && step.hold.wraps == 0) else { return };
        let tokens: Vec<_> = tree.children().map(Syntax::text).collect();
        let text = |index: usize| tokens.get(index).copied().unwrap_or_default();
        let at = tree.children().position(|each| each == step.node).unwrap_or_default();
        let (mut start, mut end, mut is_read) = (at, at + 1, false);
        while start >= 2 && matches!(text(start - 1), "." | "::") {
            start -= 2;
        }
        while !is_read && (text(end).starts_with('[') || matches!(text(end), "." | "?")) {
            let is_call = text(end) == "." && text(end + 2).starts_with('(');
            match is_call.then(|| self.known_method(text(end + 1), usize::from(text(end + 2) != "()"))) {
                Some(Some(Method::Mutator | Method::Lender)) => return self.write(step),
                Some(Some(Method::Reader | Method::SharedOpener)) => is_read = true,
                Some(Some(Method::View)) => is_read = !lists("unwrap* expect", text(end + 1)),
                Some(None) if !self.shape.is_scalar() => {
                    return self.lose(step, format!("it is not known whether `{}` changes it", text(end + 1)));
                }
                _ => {}
            }
            end += if is_call { 3 } else { 1 + usize::from(text(end) == ".") };
        }
        let name =
            tree.ancestors().find(|each| each.role() == Role::Call).and_then(Syntax::callee).map_or("", Syntax::text);
        let before = &tokens[..start];
        // A bare name before `=` is a named argument, or gets a new value.
        let is_place =
            end > at + 1 || before.ends_with(&["*"]) || (step.hold.is_place && (start < at || text(end) != "="));
        let is_assigned = is_place && (lists(ASSIGNMENTS, text(end)) || text(end) == "*=");
        let is_whole_argument =
            matches!(before.last(), Some(&("(" | "[" | "{" | "," | "&"))) && lists(", ) ] }", text(end));
        let is_output =
            lists("write writeln", name) && start == 1 && tree.parent().is_some_and(|each| each.role() == Role::Call);
        if is_assigned || is_output || before.ends_with(&["&", "mut"]) || before.ends_with(&["&", "mut", "*"]) {
            self.write(step);
        } else if !is_read
            && !lists(READING_MACROS, name)
            && (is_whole_argument || step.hold.is_reference && !before.ends_with(&["*"]))
        {
            self.lose(step, format!("it is given to the macro `{name}!`"));
        }
    }
}
