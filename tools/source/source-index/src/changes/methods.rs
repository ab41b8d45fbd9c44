//! Follows a value into its members and methods.

use super::library::{OPENERS, SHARED_OPENERS, lists};
use super::shape::Shape;
use super::walk::{Hold, Step, Walk, is_bare, is_static};
use crate::tree::{Flow, Receiver, Usage};
use crate::{DeclarationKind, Language, Role, Symbol, Syntax};

pub fn arguments(call: Syntax<'_>) -> Vec<Syntax<'_>> {
    call.children().flat_map(Syntax::children).filter(|each| each.flow() == Flow::Argument).collect()
}

/// A function's or a closure's own, with its receiver if that is written as one.
pub fn parameters(function: Syntax<'_>) -> Vec<Syntax<'_>> {
    let body = function.children().filter(|each| each.text() != ";").last().filter(|each| each.role() == Role::Block);
    let heading = function.descendants().take_while(|each| Some(*each) != body);
    let mut own = Vec::<Syntax<'_>>::new();
    for each in heading.filter(|each| each.flow() == Flow::Parameter) {
        let is_inner = each.ancestors().take_while(|outer| *outer != function).any(|outer| {
            (outer.role() == Role::Closure && outer.flow() != Flow::Value)
                || (outer != each && outer.flow() == Flow::Parameter)
        });
        // In Go, `a, b int` is two.
        let names = each.children().filter(|name| name.node().usage == Usage::Local);
        match function.file.language {
            _ if is_inner => {}
            Language::Go if names.count() > 1 => {
                own.extend(each.children().filter(|name| name.node().usage == Usage::Local))
            }
            _ => own.push(each),
        }
    }
    own
}

/// The name of a member, or in C# its whole name.
pub fn full_name(token: Syntax<'_>) -> String {
    let Some(id) = token.target() else { return token.text().to_owned() };
    let parts = id[2..].split('(').next().unwrap_or_default().split('.');
    Vec::from_iter(parts.filter_map(|part| part.split('`').next())).join(".")
}

pub enum Method {
    Mutator,
    /// It gives a guard that can write, one that cannot, or a mutable reference.
    Opener,
    SharedOpener,
    Lender,
    View,
    Part,
    Copy,
    Reader,
}

impl<'a> Walk<'_, 'a> {
    pub fn known_method(&self, name: &str, argument_count: usize) -> Option<Method> {
        let (library, is_rust) = (self.library, self.language == Language::Rust);
        let is_query = name.starts_with("System.Linq.") || name.ends_with("SetEquals");
        Some(match (name, argument_count) {
            ("get", 0) | ("replace", 2) if is_rust => Method::Reader,
            ("read" | "write", 1..) if is_rust => Method::Mutator,
            ("get", _)
                if self.language == Language::Python && self.shape.words.iter().any(|each| each.ends_with("Queue")) =>
            {
                Method::Mutator
            }
            _ if is_rust && lists(OPENERS, name) => Method::Opener,
            _ if is_rust && lists(SHARED_OPENERS, name) => Method::SharedOpener,
            _ if is_rust && lists("*_mut as_mut_*", name) => Method::Lender,
            _ if lists(library.mutators, name) && !is_query => Method::Mutator,
            _ if lists(library.views, name) => Method::View,
            _ if lists(library.parts, name) => Method::Part,
            _ if lists(library.copies, name) => Method::Copy,
            _ if lists(library.readers, name) => Method::Reader,
            _ => return None,
        })
    }

    pub fn member(&mut self, step: Step<'a>, mut access: Syntax<'a>) {
        if access.kind() == "ConditionalAccessExpression" {
            let after = access.descendants().skip_while(|each| each.index < step.node.node().after);
            access = after.into_iter().find(|each| each.kind().ends_with("BindingExpression")).unwrap_or(access);
        }
        let hold = step.hold;
        let named = access.children().find(|each| matches!(each.flow(), Flow::Name | Flow::Callee));
        let Some(name) = named.and_then(|each| each.tokens().find(|token| token.text() != "template")) else {
            return self.go(step.to(access, self.part(hold)));
        };
        let callee =
            access.ancestors().find(|each| each.flow() != Flow::Same).filter(|each| each.flow() == Flow::Callee);
        let is_method_value =
            access.kind() == "method_reference" || name.target().is_some_and(|id| id.starts_with("M:"));
        let call = if name.flow() == Flow::Callee { Some(access) } else { callee.and_then(Syntax::parent) };
        match call.or(is_method_value.then_some(access)) {
            Some(call) if hold.is_whole => self.method_of_whole(step, name, call),
            Some(call) if hold.wraps > 0 => self.method_of_wrapper(step, name, call),
            Some(call) => self.method(step, name, call),
            None if hold.is_whole && name.text() == "__dict__" => self.go(step.to(access, hold.value())),
            None if hold.is_whole => {}
            None => self.data_member(step, name, access),
        }
    }

    fn data_member(&mut self, step: Step<'a>, name: Syntax<'a>, access: Syntax<'a>) {
        let (hold, is_script) =
            (step.hold, matches!(self.language, Language::Go | Language::Python | Language::Typescript));
        if is_script
            && hold.depth + hold.wraps == 0
            && self.shape.has_collection
            && lists(self.library.mutators, name.text())
        {
            return self.write(step);
        }
        let mut part = Hold { is_member: hold.wraps == 0, ..self.part(hold) };
        let fields = self.sources.referents(name);
        let is_plain = |field: &Symbol<'a>| {
            let is_scalar = || Shape::of(self.sources, *field, std::iter::empty()).is_scalar();
            *self.sources.scalars.borrow_mut().entry(field.declaration).or_insert_with(is_scalar)
        };
        if self.language != Language::Rust
            && (matches!(name.text(), "length" | "size") || !fields.is_empty() && fields.iter().all(is_plain))
        {
            part.is_reference = false;
        }
        self.go(step.to(access, part));
    }

    fn method_of_whole(&mut self, step: Step<'a>, name: Syntax<'a>, call: Syntax<'a>) {
        let is_own = self.sources.named(name.text()).iter().any(|each| each.owner() == self.field.owner());
        let is_dictionary = step.node.text().contains("__dict__") || step.node.text().starts_with("vars(");
        match self.known_method(name.text(), arguments(call).len()) {
            Some(Method::Mutator) if is_dictionary => self.doubt(step, "it sets members whose names are computed"),
            _ if self.language != Language::Rust || name.node().receiver == Receiver::Own && is_own => {}
            Some(Method::Opener | Method::Lender) => self.go(step.to(call, step.hold.reference())),
            Some(Method::View) => self.go(step.to(call, step.hold.value())),
            Some(Method::Mutator) if !is_own && lists("replace* set take swap clone_from", name.text()) => {
                self.write(step)
            }
            _ => {}
        }
    }

    fn method_of_wrapper(&mut self, step: Step<'a>, name: Syntax<'a>, call: Syntax<'a>) {
        let element = self.part(step.hold);
        self.give_closures(step.to(step.node, element), name, call);
        match self.known_method(&full_name(name), arguments(call).len()) {
            Some(Method::Part) => self.go(step.to(call, element)),
            Some(Method::Mutator) if lists("pop* poll* shift remove* Pop Dequeue", name.text()) => {
                self.go(step.to(call, element))
            }
            Some(Method::View | Method::Copy) => self.go(step.to(call, step.hold)),
            None if lists("filter sorted distinct limit skip find* toList collect min max", name.text()) => {
                self.go(step.to(call, step.hold))
            }
            None if step.hold.depth == 0 => {
                self.lose(step, format!("`{}` is called on an object that holds it", name.text()))
            }
            _ => {}
        }
    }

    fn method(&mut self, step: Step<'a>, name: Syntax<'a>, call: Syntax<'a>) {
        let hold = step.hold;
        let has_values = matches!(self.language, Language::Cpp | Language::Csharp | Language::Go | Language::Rust);
        if !has_values && !hold.is_reference {
            return;
        }
        let known = self.known_method(&full_name(name), arguments(call).len());
        let (declared, is_typed) = self.declared_methods(name);
        let is_exact = name.node().receiver != Receiver::Other || !(self.shape.has_collection || hold.is_member);
        let known = known.filter(|_| !(is_typed && is_exact));
        let element = self.element(hold);
        self.give_closures(step.to(step.node, element), name, call);
        let is_rust = self.language == Language::Rust;
        match known {
            // An iterator moves on.
            _ if name.text() == "next" && hold.is_place && declared.is_empty() => self.write(step),
            Some(Method::Mutator) => {
                self.write(step);
                if lists("entry get_or_*", name.text()) {
                    self.go(step.to(call, hold.reference()));
                } else if lists("computeIfAbsent setdefault GetOrAdd", name.text()) {
                    self.go(step.to(call, element));
                }
            }
            Some(Method::Opener) => self.go(step.to(call, hold.deeper().reference())),
            Some(Method::SharedOpener) if hold.depth + 1 < self.shape.cells => {
                self.go(step.to(call, hold.deeper().reference()))
            }
            Some(Method::Lender) => self.lend(step, call),
            Some(Method::View)
                if is_rust && lists("clone iter values keys get first last front back as_*", name.text()) =>
            {
                let is_shared = name.text() != "clone" || self.shape.has("Arc") || self.shape.has("Rc");
                self.go(
                    step.to(call, Hold { is_reference: is_shared && hold.depth < self.shape.cells, ..hold.value() })
                );
            }
            Some(Method::View) => self.go(step.to(call, if is_rust { hold.value() } else { hold.reference() })),
            Some(Method::Part) => self.go(step.to(call, element)),
            Some(Method::Copy) => self.go(step.to(call, element.wrapped(None))),
            Some(Method::Reader | Method::SharedOpener) => self.give_out_arguments(step.to(step.node, element), call),
            None if !declared.is_empty() => {
                let is_sure = hold.is_sure && (is_typed || declared.len() == 1);
                declared
                    .into_iter()
                    .for_each(|method| self.enter_method(step.to(step.node, Hold { is_sure, ..hold }), method, call));
            }
            None if self.shape.is_scalar() && hold.depth >= self.shape.cells && self.language != Language::Csharp => {}
            None => {
                self.lose(step, format!("it is not known whether `{}` changes it", name.text()));
                // What it gives may be a part.
                let is_assigned = |each: Syntax<'_>| each.flow() == Flow::Assigned;
                if call.ancestors().take_while(|each| each.flow() != Flow::Read).any(is_assigned) {
                    self.write(step);
                }
            }
        }
    }

    /// The methods in the sources that a call may run, and whether the field's type says so.
    fn declared_methods(&self, name: Syntax<'a>) -> (Vec<Symbol<'a>>, bool) {
        let is_method =
            |each: &Symbol<'_>| each.kind() == DeclarationKind::Function && each.file.language == self.language;
        let all: Vec<_> = self.sources.named(name.text()).iter().copied().filter(is_method).collect();
        let is_of_type = |each: &Symbol<'a>| {
            let owner = each.owner().unwrap_or_default();
            self.shape.words.iter().any(|word| self.sources.extends(owner, word) || self.sources.extends(word, owner))
        };
        let typed: Vec<_> = match self.language {
            Language::Csharp => self.sources.referents(name),
            _ if name.node().receiver == Receiver::Own => self.sources.referents(name),
            _ => all.iter().copied().filter(is_of_type).collect(),
        };
        let (is_typed, is_open) = (!typed.is_empty(), typed.iter().any(|each| each.declaration.is_prototype));
        let is_guessed = !is_typed
            && self.language != Language::Csharp
            && (!self.shape.is_known() || self.language == Language::Rust);
        let mut found = if is_guessed || (is_open && self.language != Language::Cpp) { all } else { typed };
        let has_body = |each: &Symbol<'_>| {
            each.syntax().children().any(|child| lists("*lock *body compound_statement Arrow* arrow_*", child.kind()))
        };
        found.retain(|each| has_body(each) || self.language == Language::Cpp && is_const(each.syntax()));
        let is_typed = is_typed && !found.is_empty();
        (found, is_typed)
    }

    fn enter_method(&mut self, step: Step<'a>, method: Symbol<'a>, call: Syntax<'a>) {
        let (syntax, hold) = (method.syntax(), step.hold);
        let first = parameters(syntax).into_iter().next();
        let has = |text| first.is_some_and(|first| first.tokens().any(|token| token.text() == text));
        let inside = self.enter(step, call);
        match self.language {
            Language::Cpp if is_const(syntax) => {}
            Language::Rust if !has("mut") && hold.depth >= self.shape.cells => {}
            Language::Csharp if has("this") => first.into_iter().for_each(|first| self.give(inside, first)),
            Language::Go => {
                let receiver = if has("*") { hold.reference() } else { hold.value() };
                first.into_iter().for_each(|first| self.give(inside.to(inside.node, receiver), first));
            }
            _ => {
                for token in syntax.tokens() {
                    if matches!(token.text(), "self" | "this" | "base" | "super") {
                        self.go(inside.at_name(token, hold.reference()));
                    } else if matches!(self.language, Language::Cpp | Language::Csharp | Language::Java)
                        && matches!(token.node().usage, Usage::Read | Usage::Call)
                        && is_bare(token)
                    {
                        self.implicit_member(inside.at_name(token, hold), method);
                    }
                }
            }
        }
    }

    /// A name in `method` that may be a member of its own object.
    fn implicit_member(&mut self, step: Step<'a>, method: Symbol<'a>) {
        let is_own = |each: &Symbol<'a>| {
            let is_inherited = |(own, other)| self.sources.extends(own, other);
            // Roslyn has already said whose member it is.
            !is_static(*each)
                && (self.language == Language::Csharp || method.owner().zip(each.owner()).is_some_and(is_inherited))
        };
        for member in Vec::from_iter(self.sources.referents(step.token).into_iter().filter(is_own)) {
            match (member.kind(), step.node.parent()) {
                (DeclarationKind::Function, Some(call)) if !self.is_entered(step, call) => {
                    self.enter_method(step, member, call)
                }
                (DeclarationKind::Field | DeclarationKind::Property, _) => {
                    self.data_member(step, step.token, step.node)
                }
                _ => {}
            }
        }
    }

    /// The closures among a method's arguments are given its receiver's elements.
    fn give_closures(&mut self, element: Step<'a>, name: Syntax<'a>, call: Syntax<'a>) {
        let closures = arguments(call)
            .into_iter()
            .filter_map(|each| each.descendants().take(2).find(|it| it.role() == Role::Closure));
        for closure in Vec::from_iter(closures) {
            let skipped = usize::from(lists("reduce* fold Aggregate collect", name.text()));
            let names = parameters(closure)
                .into_iter()
                .flat_map(Syntax::tokens)
                .filter(|each| each.node().usage == Usage::Local);
            let hold = if name.text().ends_with("borrow_mut") { element.hold.reference() } else { element.hold };
            names.skip(skipped).for_each(|name| self.give_local(element.to(element.node, hold), name));
        }
    }

    /// As in C#'s `TryGetValue(key, out var element)`.
    fn give_out_arguments(&mut self, element: Step<'a>, call: Syntax<'a>) {
        let targets =
            arguments(call).into_iter().filter(|each| each.has("out")).filter_map(|each| each.child(Flow::Lent));
        targets.for_each(|target| self.give(element, target));
    }
}

/// Whether a C++ method cannot change its object.
pub fn is_const(method: Syntax<'_>) -> bool {
    method.descendants().find(|each| each.kind() == "function_declarator").is_some_and(|each| each.has("const"))
}
