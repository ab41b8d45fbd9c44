//! Finds where a field changes, by following its value from each place that names it.
//!
//! Front ends say what becomes of each node's value. The value is followed through members, locals, other fields and
//! the functions in the sources. [`library`] says what the rest does with it, and anything else is not decided.

mod follow;
mod functions;
mod library;
mod locals;
mod methods;
mod shape;
mod walk;

use crate::tree::{Flow, Receiver, Usage};
use crate::usage::Certainty;
use crate::{DeclarationKind, Language, Role, Sources, Symbol, Syntax, tokens};
use library::{REFLECTING, SETTING, lists};
use shape::Shape;
use std::collections::BTreeSet;
use walk::{Hold, Uses, Walk, is_static};

pub use walk::{Change, Effect};

pub struct Changes<'s, 'a> {
    sources: &'s Sources<'a>,
    uses: Uses<'a>,
}

impl<'s, 'a> Changes<'s, 'a> {
    pub fn new(sources: &'s Sources<'a>) -> Self {
        Self { sources, uses: Uses::new(sources) }
    }

    /// `field` may also be a global variable or a property.
    pub fn of(&self, field: Symbol<'a>) -> Vec<Change<'a>> {
        let mut walk = Walk::new(self.sources, &self.uses, field);
        let references = self.uses.of(self.sources, field);
        for &(token, certainty) in references.iter().filter(|(token, _)| token.node().usage != Usage::Call) {
            if !walk.is_frozen(token) {
                walk.go(walk.start(token, certainty));
            }
        }
        if field.kind() != DeclarationKind::Global {
            let named = self.uses.named(field.name()).filter(|token| token.file.language == field.file.language);
            named.for_each(|token| walk.start_at_indirect_name(token));
        }
        if field.kind() != DeclarationKind::Global && !is_static(field) {
            walk.start_at_owners(&references.iter().filter_map(|(token, _)| Some(token.member()?.owner())).collect());
        }
        while let Some(step) = walk.next_step() {
            walk.follow(step);
        }
        walk.changes.into_iter().flatten().collect()
    }
}

impl<'a> Walk<'_, 'a> {
    /// Whether the method that has `token` cannot change its own object.
    fn is_frozen(&self, token: Syntax<'a>) -> bool {
        let is_own = token.node().receiver != Receiver::Other && self.field.kind() == DeclarationKind::Field;
        let method = || token.member().filter(|_| is_own && !self.shape.is_reference_at(0)).map(Symbol::syntax);
        match self.language {
            Language::Cpp => {
                method().is_some_and(methods::is_const) && !lists("mutable static", first_word(self.field))
            }
            Language::Rust if !self.shape.has_foreign_type => method().is_some_and(|method| {
                method.descendants().find(|each| each.kind() == "self_parameter").is_some_and(|own| !own.has("mut"))
            }),
            _ => false,
        }
    }

    /// Where a pattern or a string names the field.
    fn start_at_indirect_name(&mut self, token: Syntax<'a>) {
        let step = self.start(token, Certainty::ByName);
        let Some(parent) = token.parent() else { return };
        if token.flow() == Flow::Key || token.kind() == "shorthand_property_identifier_pattern" {
            let pattern = if token.flow() == Flow::Key { parent.children().last().unwrap_or(token) } else { token };
            let owner = parent.parent().and_then(|whole| whole.tokens().next()).map(Syntax::text);
            let is_rust = self.language == Language::Rust;
            let may_lend =
                is_rust && token.member().is_some_and(|it| it.syntax().tokens().any(|each| each.text() == "mut"));
            if !is_rust
                || owner == Some("Self") && token.member().and_then(Symbol::owner) == self.field.owner()
                || owner == self.field.owner()
            {
                // In Rust it may be a copy, which only a write through it rules out.
                let hold = Hold { is_reference: step.hold.is_reference || may_lend, ..step.hold };
                self.give(step.to(step.node, hold), pattern);
            }
        } else if token.text().ends_with(['"', '\'']) {
            let argument = token.ancestors().take(3).find(|each| each.flow() == Flow::Argument);
            let call = argument.and_then(|each| each.parent()?.parent());
            let object = parent.child(Flow::Indexed).map(Syntax::text);
            match call.and_then(|call| Some((call, functions::callee(call)?.1))) {
                Some((call, name)) if lists(SETTING, &name) && methods::arguments(call).last() != argument.as_ref() => {
                    self.write(step)
                }
                Some((_, name)) if lists("delattr deleteProperty", &name) => self.write(step),
                Some((call, name)) if lists("getattr Reflect.get", &name) => self.go(step.to(call, step.hold.value())),
                Some((_, name)) if lists(REFLECTING, &name) => self.doubt(step, "it is reached by reflection"),
                _ if object.is_some_and(|it| {
                    self.language == Language::Typescript || it.ends_with("__dict__") || it.starts_with("vars(")
                }) =>
                {
                    self.go(step.to(parent, step.hold));
                }
                _ => {}
            }
        }
    }

    /// Where the object that has the field may be replaced as a whole. `users` are the types whose code names the field.
    fn start_at_owners(&mut self, users: &BTreeSet<Option<&'a str>>) {
        let (Some(owner), language) = (self.field.owner(), self.language) else { return };
        let whole = |walk: &Self, token, certainty, is_place| {
            let step = walk.start(token, certainty);
            step.to(step.node, Hold { is_whole: true, is_place, is_reference: !is_place, ..step.hold })
        };
        let mentions = |text: &str| text.contains(owner) && tokens::words(text).contains(&owner);
        let mut owners = BTreeSet::from([Some(owner)]);
        for symbol in Vec::from_iter(self.sources.symbols().filter(|each| each.file.language == language)) {
            let is_holder = symbol.declaration.value_type.as_deref().is_some_and(|text| {
                // A type may be quoted, but a string in a first value is no type.
                mentions(if text.starts_with('=') { text.split(['"', '\'']).next().unwrap_or(text) } else { text })
            });
            if is_holder && symbol.owner() != Some(owner) && users.contains(&symbol.owner()) {
                owners.insert(symbol.owner());
                let is_listed = Shape::of(self.sources, symbol, std::iter::empty()).has_collection;
                for (token, certainty) in self.uses.of(self.sources, symbol) {
                    let step = whole(self, token, certainty, true);
                    self.go(step.to(step.node, Hold { is_listed, ..step.hold }));
                }
            }
            let has_receiver =
                language == Language::Go && symbol.kind() == DeclarationKind::Function && symbol.owner() == Some(owner);
            if has_receiver || symbol.declaration.parameters.iter().any(|each| mentions(each)) {
                for parameter in methods::parameters(symbol.syntax()).into_iter().filter(|each| mentions(each.text())) {
                    self.give(whole(self, parameter, Certainty::Certain, false), parameter);
                }
            }
        }
        for token in Vec::from_iter(self.uses.named("self").chain(self.uses.named("this"))) {
            let place = walk::place_of(token);
            let is_member = place.flow() == Flow::Owner
                && !place.parent().is_some_and(|it| lists("*__dict__ *clone_from", it.text()));
            let is_own =
                || token.role() != Role::Literal && token.member().is_some_and(|it| owners.contains(&it.owner()));
            if !is_member && token.file.language == language && is_own() {
                let step = whole(self, token, Certainty::Certain, false);
                self.go(step.to(place, Hold { is_place: language == Language::Csharp, ..step.hold }));
            }
        }
    }
}

fn first_word(symbol: Symbol<'_>) -> &str {
    symbol.syntax().tokens().next().map_or("", Syntax::text)
}
