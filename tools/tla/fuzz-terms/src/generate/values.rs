//! Random types, and the terms without operators. Values come from few, so that they often meet again.

use super::Draw;
use crate::form::Form;
use crate::literal::{self, MAX_NUMERAL, MODEL, MODEL_NAMES};
use crate::term::{Name, Term};
use tla_syntax::types::{Bindings, Row, Type};

const STRINGS: [&str; 8] = ["a", "b", "c", "a", "b", "", "ab", "a \"b\"\\"];
const EDGES: [i64; 9] = [127, 255, 1000, 32_767, 46_340, 65_535, 1 << 24, 1 << 30, MAX_NUMERAL - 1];
pub const FIELDS: [&str; 3] = ["f", "g", "h"];
pub const TAGS: [&str; 3] = ["A", "B", "C"];

impl Draw<'_> {
    pub(super) fn ty(&mut self, depth: u32) -> Type {
        use Form::*;
        if depth > 0
            && self.random.percent(15)
            && let Some(operator) = self.random.weighted(&self.generator.operators)
        {
            return self.instance(&operator.signature.result, &mut Bindings::new());
        }
        let kinds = [(Integer, 12), (Boolean, 3), (Text, 3), (ModelValue, 1), (ParsedModelValue, 1)];
        let nested = [(EnumSet, 12), (Sequence, 7), (Function, 5), (Tuple, 2), (Record, 3), (Variant, 1)];
        // These forms fit only rare types, which a greater weight must therefore make common.
        let rare = [Functions, PowerSet, Product, Records].map(|form| (form, self.weight(form).saturating_sub(1)));
        let kinds = kinds.into_iter().chain(nested.into_iter().chain(rare).filter(|_| depth > 0));
        let kinds: Vec<_> = kinds.filter(|(form, _)| self.weight(*form) > 0).collect();
        let count = 1 + self.random.below(3);
        match self.random.weighted(&kinds) {
            Some(Boolean) => Type::Bool,
            Some(Text) => Type::Str,
            Some(ModelValue) => Type::Uninterpreted(MODEL.into()),
            Some(ParsedModelValue) => Type::Uninterpreted("NAME".into()),
            Some(EnumSet) => self.ty(depth - 1).set(),
            Some(Sequence) => self.ty(depth - 1).seq(),
            Some(Function) => self.ty(depth - 1).to(&self.ty(depth - 1)),
            Some(Tuple) => Type::Tuple((0..count).map(|_| self.ty(depth - 1)).collect()),
            Some(Record) => Type::Record(self.row(&FIELDS[..count], depth - 1, None)),
            Some(Variant) => Type::Variant(self.row(&TAGS[..count], depth - 1, None)),
            Some(Functions) => self.ty(0).to(&self.ty(0)).set(),
            Some(PowerSet) => self.ty(0).set().set(),
            Some(Product) => Type::Tuple([self.ty(0), self.ty(0)].into()).set(),
            Some(Records) => Type::Record(self.row(&FIELDS[..count], 0, None)).set(),
            _ => Type::Int,
        }
    }

    /// The first entry has the type `first`, if one is given.
    pub(super) fn row(&mut self, names: &[&str], depth: u32, mut first: Option<&Type>) -> std::rc::Rc<Row> {
        let entry = |name: &&str| (Name::from(*name), first.take().cloned().unwrap_or_else(|| self.ty(depth)));
        Row::new(names.iter().map(entry).collect(), None)
    }

    /// A type for an operand that the result does not determine. It is often that of a name, which can then be used.
    pub(super) fn side_type(&mut self) -> Type {
        if !self.scope.is_empty() && self.random.percent(40) {
            let ty = self.random.pick(&self.scope).1.clone();
            let inner = ty.element().filter(|_| self.random.percent(60)).cloned();
            if ty.is_data() {
                return inner.unwrap_or(ty);
            }
        }
        let depth = if self.random.percent(20) { self.max_type_depth } else { self.max_type_depth.min(1) };
        let depth = if self.random.percent(40) { 0 } else { depth };
        self.ty(depth)
    }

    /// The names in scope that have the type, or that give it when applied.
    pub(super) fn names_of(&self, ty: &Type) -> impl Iterator<Item = &(Name, Type)> {
        let innermost_at = self.scope.iter().rposition(|(name, _)| &**name == "@");
        let visible = self.scope.iter().enumerate();
        let visible = visible.filter(move |(index, (name, _))| &**name != "@" || Some(*index) == innermost_at);
        let gives = move |each: &Type| each == ty || matches!(each, Type::Operator(_, result) if **result == *ty);
        visible.map(|(_, entry)| entry).filter(move |(_, each)| gives(each))
    }

    pub(super) fn name(&mut self, ty: &Type, size: usize) -> Option<Term> {
        let weighted = |entry: &(Name, Type)| {
            (entry.clone(), self.weight(if entry.0.ends_with('\'') { Form::Prime } else { Form::Name }))
        };
        let names: Vec<_> = self.names_of(ty).map(weighted).collect();
        let (name, its_type) = self.random.weighted(&names)?;
        let operands = match its_type {
            // Without itself in scope, so that calls do not nest without end.
            Type::Operator(parameters, _) => {
                let outer = self.scope.clone();
                self.scope.retain(|(each, _)| each != name);
                let operands = self.terms(&parameters.iter().collect::<Vec<_>>(), size);
                self.scope = outer;
                operands
            }
            _ => Vec::new(),
        };
        Some(Term::named(if name.ends_with('\'') { Form::Prime } else { Form::Name }, ty, name, operands))
    }

    pub(super) fn terminal(&mut self, ty: &Type) -> Term {
        self.value(ty, 0, self.generator.settings.max_collection_size as usize, true)
    }

    pub(super) fn integer(&mut self) -> i64 {
        let sign = if self.random.percent(30) { -1 } else { 1 };
        match self.random.below(100) {
            0..70 => self.random.between(0, 3),
            70..92 => self.random.between(-4, 9),
            92..95 => self.random.between(-20, 100),
            95..99 => sign * (*self.random.pick(&EDGES) + self.random.between(-1, 1)),
            _ => sign * self.random.between(0, MAX_NUMERAL),
        }
    }

    /// A literal whose parts share `size` operators. Each collection within a collection has less `room`.
    pub(super) fn value(&mut self, ty: &Type, size: usize, room: usize, may_be_name: bool) -> Term {
        if may_be_name
            && self.random.percent(65)
            && let Some(name) = self.name(ty, 0)
        {
            return name;
        }
        let count = if self.random.percent(10) { 0 } else { 1 + self.random.below(room) };
        let count = if may_be_name { count } else { count.max(1) };
        let parts = |draw: &mut Self, types: Vec<&Type>| -> Vec<Term> {
            let shares = types.iter().zip(draw.shares(size, types.len()));
            let inner = room.div_ceil(2).max(room.min(2));
            shares
                .map(|(ty, size)| if size == 0 { draw.value(ty, 0, inner, true) } else { draw.term(ty, size) })
                .collect()
        };
        match ty {
            Type::Int => Term::integer(self.integer()),
            Type::Str => Term::text(self.random.pick::<&str>(&STRINGS)),
            Type::Uninterpreted(name) => literal::uninterpreted(ty, name, self.random.below(MODEL_NAMES.len())),
            Type::Set(element) | Type::Seq(element) => literal::collection(ty, parts(self, vec![element; count])),
            Type::Function(..) => Term::new(Form::FunctionLiteral, ty, parts(self, ty.parts().repeat(count))),
            Type::Tuple(_) | Type::Record(_) => literal::structure(ty, parts(self, ty.parts())),
            Type::Variant(row) => {
                let (tag, inner) = self.random.pick(&row.entries);
                literal::variant(ty, tag, parts(self, vec![inner]).remove(0))
            }
            _ => Term::boolean(self.random.percent(50)),
        }
    }
}
