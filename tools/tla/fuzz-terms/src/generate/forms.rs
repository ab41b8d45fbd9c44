//! Which forms give a type, and the operands of each.

use super::Draw;
use super::values::{FIELDS, TAGS};
use crate::form::Form::{self, *};
use crate::literal::{collection, literal};
use crate::reference::{self, functions::pairs};
use crate::term::Term;
use tla_syntax::types::Type;
use tla_syntax::types::Type::{Bool, Int};

impl Draw<'_> {
    pub(super) fn fits(&self, form: Form, ty: &Type, may_be_infinite: bool) -> bool {
        let element = if let Type::Set(element) = ty { Some(&**element) } else { None };
        match form {
            Name => self.names_of(ty).next().is_some(),
            Label => self.allows_labels,
            Terminal | If | Case | Choose | Head | Apply | Let | LetOperator | FoldSet | FoldSequence => true,
            VariantGetOrElse | VariantGetUnsafe => true,
            Boolean | Equal | NotEqual | Not | And | Or | Implies | Equivalent | Forall | Exists => *ty == Bool,
            Less | Greater | LessEqual | GreaterEqual | In | NotIn | SubsetEqual | IsFiniteSet => *ty == Bool,
            Integer | Plus | Minus | Negate | Multiply | Divide | Modulo | Exponent | Cardinality | Length => {
                *ty == Int
            }
            Text | VariantTag => *ty == Type::Str,
            EmptySet | EnumSet | Union | Intersection | Difference | UnionAll | Filter | Map => element.is_some(),
            Domain | VariantFilter => element.is_some(),
            Interval => element == Some(&Int),
            Booleans => element == Some(&Bool),
            Integers | Naturals => may_be_infinite && element == Some(&Int),
            Strings => may_be_infinite && element == Some(&Type::Str),
            Sequences => may_be_infinite && matches!(element, Some(Type::Seq(_))),
            PowerSet => matches!(element, Some(Type::Set(_))),
            Functions => matches!(element, Some(Type::Function(..))),
            Product => matches!(element, Some(Type::Tuple(items)) if items.len() > 1),
            Records => matches!(element, Some(Type::Record(_))),
            EmptySequence | Sequence | Append | Concatenate | Tail | Subsequence | SelectSequence => {
                matches!(ty, Type::Seq(_))
            }
            Function | FunctionLiteral => matches!(ty, Type::Function(..)),
            Except | ExceptMany => matches!(ty, Type::Function(..) | Type::Seq(_) | Type::Tuple(_) | Type::Record(_)),
            Tuple => matches!(ty, Type::Tuple(_)),
            Record => matches!(ty, Type::Record(_)),
            Variant => matches!(ty, Type::Variant(_)),
            _ => false,
        }
    }

    /// A term of a form that fits. Its operands share `size`.
    pub(super) fn form(&mut self, form: Form, ty: &Type, size: usize, may_be_infinite: bool) -> Term {
        let element = ty.element().unwrap_or(ty);
        let (left, right) = self.halves(size);
        let operands = match form {
            Terminal => return self.terminal(ty),
            Name => return self.name(ty, size).unwrap_or_else(|| self.terminal(ty)),
            EmptySet | EmptySequence => return collection(ty, Vec::new()),
            _ if form.is_literal() => {
                return self.value(ty, size, self.generator.settings.max_collection_size as usize, false);
            }
            Label => return Term::named(form, ty, &self.fresh("label"), vec![self.term(ty, size)]),
            Except | ExceptMany => return self.within(&[], |draw| draw.except(form, ty, size)),
            _ if form.binds() => return self.within(&[], |draw| draw.binder(form, ty, size)),
            Not | Negate | Tail => self.terms(&[ty], size),
            Implies | Equivalent | Plus | Minus | Multiply | Divide | Modulo | Exponent | Concatenate => {
                self.terms(&[ty, ty], size)
            }
            And | Or => {
                let count = 2 + self.random.below(2);
                self.terms(&vec![ty; count], size)
            }
            Less | Greater | LessEqual | GreaterEqual | Interval => self.terms(&[&Int, &Int], size),
            Equal | NotEqual => {
                let side = self.side_type();
                // A term equals itself, however a checker holds its value.
                let one = self.within(&[], |draw| draw.term(&side, left.max(right)));
                vec![if self.random.percent(20) { one.clone() } else { self.term(&side, left.min(right)) }, one]
            }
            If => self.terms(&[&Bool, ty, ty], size),
            Case => {
                let mut types = [&Bool, ty].repeat(1 + self.random.below(3));
                types.extend(self.random.percent(70).then_some(ty));
                self.terms(&types, size)
            }
            In | NotIn | SubsetEqual => {
                let side = self.side_type();
                let one = self.term(&if form == SubsetEqual { side.set() } else { side.clone() }, left.min(right));
                vec![one, self.term_where(&side.set(), left.max(right), true)]
            }
            Cardinality | IsFiniteSet | Length => {
                let side = self.side_type();
                vec![self.term_where(&if form == Length { side.seq() } else { side.set() }, size, form == IsFiniteSet)]
            }
            Union | Intersection | Difference => {
                vec![self.term_where(ty, left, may_be_infinite), self.term_where(ty, right, may_be_infinite)]
            }
            UnionAll => self.terms(&[&ty.set()], size),
            PowerSet | Sequences | Functions | Product | Records => {
                let parts = element.parts();
                let shares = parts.iter().zip(self.shares(size, parts.len())).enumerate();
                let is_open = |index| may_be_infinite && (form != Functions || index == 1);
                let sets = shares.map(|(index, (part, size))| self.term_where(&part.set(), size, is_open(index)));
                let names = crate::literal::structure(element, Vec::new()).names;
                return Term { names, ..Term::new(form, ty, sets.collect()) };
            }
            Append => self.terms(&[ty, element], size),
            Head => self.terms(&[&ty.seq()], size),
            Subsequence => self.terms(&[ty, &Int, &Int], size),
            SelectSequence => vec![self.term(ty, left), self.lambda(std::slice::from_ref(element), &Bool, right)],
            FoldSet | FoldSequence => {
                let side = self.side_type();
                let mut operands = vec![self.lambda(&[ty.clone(), side.clone()], ty, left.max(right))];
                let items = if form == FoldSet { side.set() } else { side.seq() };
                operands.extend(self.terms(&[ty, &items], left.min(right)));
                operands
            }
            Domain => {
                let side = self.side_type();
                let function = if *element == Int && self.random.percent(40) { side.seq() } else { element.to(&side) };
                vec![self.function(&function, size, may_be_infinite)]
            }
            Apply => self.application(ty, left.max(right), left.min(right)),
            VariantTag | VariantFilter | VariantGetOrElse | VariantGetUnsafe => self.of_variant(form, ty, size),
            _ => Vec::new(),
        };
        Term::new(form, ty, operands)
    }

    pub(super) fn halves(&mut self, size: usize) -> (usize, usize) {
        let left = self.random.below(size + 1);
        (left, size - left)
    }

    fn lambda(&mut self, parameters: &[Type], result: &Type, size: usize) -> Term {
        let bound: Vec<_> = parameters.iter().map(|ty| (self.fresh("x"), ty.clone())).collect();
        let body = self.within(&bound, |draw| draw.term(result, size));
        let ty = Type::Operator(parameters.into(), result.clone().into());
        Term { names: bound.into_iter().map(|(name, _)| name).collect(), ..Term::new(Lambda, &ty, vec![body]) }
    }

    fn binder(&mut self, form: Form, ty: &Type, size: usize) -> Term {
        let (left, right) = self.halves(size);
        let (outer, inner) = (left.min(right), left.max(right));
        let (mut bound, body) = match (form, ty) {
            (Let | LetOperator, _) => {
                let side = if self.random.percent(50) { ty.clone() } else { self.side_type() };
                let parameters: Vec<_> = (0..=self.random.below(2)).map(|_| self.side_type()).collect();
                let meaning = if form == Let { self.term(&side, left) } else { self.lambda(&parameters, &side, left) };
                let name = self.fresh("d");
                let body = self.within(&[(name.clone(), meaning.ty.clone())], |draw| draw.term(ty, right));
                return Term::named(form, ty, &name, vec![meaning, body]);
            }
            (Function, Type::Function(key, value)) => match &**key {
                Type::Tuple(items) if items.len() > 1 && self.random.percent(50) => (items.to_vec(), &**value),
                key => (vec![key.clone()], &**value),
            },
            (Filter, Type::Set(element)) => (vec![(**element).clone()], &Bool),
            (Map, Type::Set(element)) => (vec![self.side_type()], &**element),
            (Choose, _) => (vec![ty.clone()], &Bool),
            _ => (vec![self.side_type()], &Bool),
        };
        if matches!(form, Forall | Exists | Map) && self.random.percent(20) {
            bound.push(self.side_type());
        }
        let sets: Vec<_> = bound.iter().map(Type::set).collect();
        let mut operands = self.terms(&sets.iter().collect::<Vec<_>>(), outer);
        let bound: Vec<_> = bound.into_iter().map(|ty| (self.fresh("x"), ty)).collect();
        operands.push(self.within(&bound, |draw| draw.term(body, inner + usize::from(*body == Bool && inner == 0))));
        Term { names: bound.into_iter().map(|(name, _)| name).collect(), ..Term::new(form, ty, operands) }
    }

    fn function(&mut self, ty: &Type, size: usize, may_be_infinite: bool) -> Term {
        if let Type::Function(key, value) = ty
            && **key == Int
            && may_be_infinite
            && self.weight(Function) > 0
            && self.random.percent(15)
            && let Some(universe) = self.among(&[Integers, Naturals])
        {
            let name = self.fresh("x");
            let body = self.within(&[(name.clone(), Int)], |draw| draw.term(value, size));
            return Term::named(Function, ty, &name, vec![Term::new(universe, &Int.set(), Vec::new()), body]);
        }
        self.term(ty, size)
    }

    fn application(&mut self, ty: &Type, function_size: usize, key_size: usize) -> Vec<Term> {
        let gives = |each: &Type| match each {
            Type::Function(_, value) | Type::Seq(value) => **value == *ty,
            Type::Tuple(_) | Type::Record(_) => each.parts().contains(&ty),
            _ => false,
        };
        let in_scope = self.scope.iter().rev().map(|(_, each)| each).find(|each| gives(each)).cloned();
        let container = match self.among(&[Function, Function, Sequence, Tuple, Record]) {
            _ if in_scope.is_some() && self.random.percent(70) => in_scope.unwrap_or(Int),
            Some(Sequence) => ty.seq(),
            Some(Tuple) => Type::Tuple([self.ty(0), ty.clone()].into()),
            Some(Record) => Type::Record(self.row(&FIELDS[..2], 0, Some(ty))),
            _ => self.side_type().to(ty),
        };
        let function = self.function(&container, function_size, true);
        let (key, _) = self.key(&container, Some(&function), Some(ty), key_size);
        vec![function, key]
    }

    /// A key for a function of the type, mostly one in the domain of `function`; and the type of the value there.
    fn key(&mut self, ty: &Type, function: Option<&Term>, wanted: Option<&Type>, size: usize) -> (Term, Type) {
        let (key, value) = match ty {
            Type::Function(key, value) => (&**key, &**value),
            Type::Seq(element) => (&Int, &**element),
            _ => {
                let parts = ty.parts();
                let fitting: Vec<_> = (0..parts.len()).filter(|at| wanted.is_none_or(|ty| parts[*at] == ty)).collect();
                let index = *self.random.pick(&fitting);
                let key = match ty {
                    Type::Record(row) => Term::text(&row.entries[index].0),
                    _ => Term::integer(index as i64 + 1),
                };
                return (key.fixed(), parts[index].clone());
            }
        };
        let known = function
            .filter(|_| self.random.percent(75))
            .and_then(|function| pairs(reference::evaluate(function, &self.generator.definitions).outcome.ok()?).ok());
        let present =
            known.filter(|pairs| !pairs.is_empty()).and_then(|pairs| literal(&self.random.pick(&pairs).0, key));
        (present.unwrap_or_else(|| self.term(key, size)), value.clone())
    }

    fn except(&mut self, form: Form, ty: &Type, size: usize) -> Term {
        let count = if form == Except { 1 } else { 2 + self.random.below(2) };
        let shares = self.shares(size, count + 1);
        let mut operands = vec![self.term(ty, shares[0])];
        for size in &shares[1..] {
            let hidden = [("@".into(), Type::Fixed)];
            let (key, mut inner) = self.within(&hidden, |draw| draw.key(ty, Some(&operands[0]), None, 0));
            let mut path = vec![key];
            while self.fits(Except, &inner, false) && self.random.percent(50) {
                let (key, deeper) = self.within(&hidden, |draw| draw.key(&inner, None, None, 0));
                path.push(key);
                inner = deeper;
            }
            let value = self.within(&[("@".into(), inner.clone())], |draw| draw.term(&inner, *size));
            operands.extend([Term::new(Path, &Type::Fixed, path), value]);
        }
        Term::named(form, ty, "@", operands)
    }

    fn of_variant(&mut self, form: Form, ty: &Type, size: usize) -> Vec<Term> {
        let content = if form == VariantFilter { ty.element() } else { Some(ty) };
        let count = 1 + self.random.below(2);
        let variant = Type::Variant(self.row(&TAGS[..count], 0, content));
        let mut operands = match form {
            VariantTag => return self.terms(&[&variant], size),
            VariantFilter => self.terms(&[&variant.set()], size),
            VariantGetOrElse => self.terms(&[&variant, ty], size),
            _ => self.terms(&[&variant], size),
        };
        operands.insert(0, Term::text(TAGS[0]).fixed());
        operands
    }
}
