//! Finds where a symbol is read, written and called. C# knows for sure. The other languages go by names.

use crate::tree::{Receiver, Usage};
use crate::{DeclarationKind, Role, Sources, Symbol, Syntax};
use source_places::Language;
use std::collections::HashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Certainty {
    Certain,
    /// The name fits, but it takes types to tell whose it is.
    ByName,
}

impl<'a> Sources<'a> {
    /// Whether a token names `symbol`.
    pub fn refers_to(&self, token: Syntax<'a>, symbol: Symbol<'a>) -> Option<Certainty> {
        if let Some(id) = &symbol.declaration.id {
            return (token.target() == Some(id)).then_some(Certainty::Certain);
        }
        let (node, language) = (token.node(), symbol.file.language);
        if token.text() != symbol.name() || token.file.language != language || node.usage == Usage::Local {
            return None;
        }
        let is_alike = |other: &Symbol<'_>| other.kind().is_state() == symbol.kind().is_state();
        let namesakes = || self.named(symbol.name()).iter().copied().filter(is_alike);
        // The innermost enclosing declaration that has a member of this name.
        let holder = token.member().and_then(|member| {
            let enclosing = member.declaration.path.iter().rev().map(|each| crate::sources::without_trait(each));
            enclosing.into_iter().find(|name| namesakes().any(|each| each.owner() == Some(name)))
        });
        let has_rival = || {
            namesakes()
                .any(|each| each != symbol && each.owner() == symbol.owner() && each.file.path == token.file.path)
        };
        let in_own_type = || match holder {
            Some(other) if holder != symbol.owner() => {
                // In these, an attribute is one and the same in a class and in its subclasses.
                let is_shared = matches!(language, Language::Python | Language::Typescript);
                let is_related = |own| self.extends(other, own) || self.extends(own, other);
                (is_shared && symbol.owner().is_some_and(is_related)).then_some(Certainty::ByName)
            }
            // Two files can each have a type of one name.
            Some(_) if symbol.file.path != token.file.path && has_rival() => Some(Certainty::ByName),
            Some(_) => Some(Certainty::Certain),
            // It may be inherited, or embedded.
            None => Some(Certainty::ByName),
        };
        let is_global = symbol.kind() == DeclarationKind::Global;
        let has_implicit_this = matches!(language, Language::Java | Language::Cpp);
        match node.receiver {
            Receiver::Own if is_global => None,
            Receiver::Own => in_own_type(),
            Receiver::Other => Some(Certainty::ByName),
            Receiver::None if is_local(token) => None,
            Receiver::None if node.usage == Usage::None => Some(Certainty::ByName),
            Receiver::None if is_global && has_implicit_this && holder.is_some() && holder != symbol.owner() => None,
            Receiver::None if is_global && symbol.file.path == token.file.path => Some(Certainty::Certain),
            Receiver::None if has_implicit_this && !is_global => in_own_type(),
            Receiver::None if symbol.kind() == DeclarationKind::Field => None,
            Receiver::None => Some(Certainty::ByName),
        }
    }

    /// Whether the heading of a type names `base`, or names a type that extends it.
    pub(crate) fn extends(&self, name: &'a str, base: &str) -> bool {
        self.bases.borrow_mut().entry(name).or_insert_with(|| self.words_above(name)).contains(base)
    }

    fn words_above(&self, name: &'a str) -> HashSet<&'a str> {
        let (mut seen, mut pending) = (HashSet::from([name]), vec![name]);
        while let Some(name) = pending.pop() {
            for each in self.named(name).iter().filter(|each| each.kind() == DeclarationKind::Type) {
                let body = each.syntax().children().last().map_or(0, |body| body.index);
                let heading = each.syntax().tokens().take_while(|token| token.index < body);
                pending.extend(heading.map(Syntax::text).filter(|text| seen.insert(text)));
            }
        }
        seen
    }

    /// The tokens that name `symbol`, apart from its declaration.
    pub fn references(&self, symbol: Symbol<'a>) -> Vec<(Syntax<'a>, Certainty)> {
        let declares = |token: Syntax<'a>| {
            let is_its_name = |each: Symbol<'a>| {
                each.name() == token.text()
                    && each.syntax().tokens().find(|first| first.text() == token.text()) == Some(token)
            };
            token.node().usage == Usage::None && token.ancestors().flat_map(Syntax::declared).any(is_its_name)
        };
        let found =
            self.nodes().filter(|each| each.is_token()).filter_map(|each| Some((each, self.refers_to(each, symbol)?)));
        found.filter(|(token, _)| !declares(*token)).collect()
    }

    /// The declarations that a token may name.
    pub fn referents(&self, token: Syntax<'a>) -> Vec<Symbol<'a>> {
        let is_call = token.node().usage == Usage::Call;
        let fits = |each: &Symbol<'a>| {
            let is_of_kind = token.target().is_some() || is_call != each.kind().is_state();
            is_of_kind && self.refers_to(token, *each).is_some()
        };
        let named = self.named(token.target().unwrap_or(token.text())).iter().copied();
        self.referents.borrow_mut().entry(token).or_insert_with(|| named.filter(fits).collect()).clone()
    }
}

/// Whether a local variable or a parameter of this name is in scope.
pub(crate) fn is_local(token: Syntax<'_>) -> bool {
    let is_python = token.file.language == Language::Python;
    let is_scope = |each: &Syntax<'_>| {
        let is_function = each.declared().any(|symbol| symbol.kind() == DeclarationKind::Function);
        let is_inner = matches!(each.role(), Role::Block | Role::Loop | Role::Catch | Role::Branch | Role::Try);
        is_function || each.role() == Role::Closure || (is_inner && !is_python)
    };
    let Some(outermost) = token.ancestors().filter(is_scope).last() else { return false };
    (outermost.index..token.index).map(|index| token.file.syntax(index)).any(|earlier| {
        earlier.node().usage == Usage::Local
            && earlier.text() == token.text()
            && earlier.ancestors().find(is_scope).is_some_and(|scope| scope.holds(token))
    })
}

impl Syntax<'_> {
    /// For a call, the name that is called.
    pub fn callee(self) -> Option<Self> {
        let is_own = |token: &Self| token.ancestors().find(|each| each.role() == Role::Call) == Some(self);
        self.tokens().filter(|token| token.node().usage == Usage::Call).find(is_own)
    }
}
