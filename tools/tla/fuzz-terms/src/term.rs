//! One tree for generated cases and for the definitions of a library.

use crate::form::Form;
use tla_syntax::types::Type;

pub use tla_syntax::types::Name;

/// What `names` and `operands` hold:
///
/// | Form | `names` | `operands` |
/// |---|---|---|
/// | Quantifiers, `Filter`, `Map`, `Function` | The bound names | A set for each, then the body |
/// | `Let`, `LetOperator` | The definition | Its body, or a `Lambda` if it has parameters; then what follows `IN` |
/// | `Name`, `Call` | What is used | Its arguments |
/// | `Case` | | Guards and values in turn, then the value of `OTHER` if there is one |
/// | `Except`, `ExceptMany` | `@` | The function, then a `Path` and a value in turn |
/// | `Record`, `Records` | The fields | Their values or sets |
/// | `FunctionLiteral` | | Keys and values in turn |
/// | `Machine` | The variables | A set of initial values for each, the action, the fairness and the property |
/// | `Step` | | A guard, an update for each variable, and a condition on the result |
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    pub form: Form,
    pub names: Vec<Name>,
    pub operands: Vec<Term>,
    /// The value of a Boolean or an integer, or the most steps of a machine.
    pub number: i64,
    pub ty: Type,
}

impl Term {
    pub fn new(form: Form, ty: &Type, operands: Vec<Self>) -> Self {
        Self { form, names: Vec::new(), operands, number: 0, ty: ty.clone() }
    }

    pub fn named(form: Form, ty: &Type, name: &str, operands: Vec<Self>) -> Self {
        Self { names: vec![name.into()], ..Self::new(form, ty, operands) }
    }

    pub fn boolean(value: bool) -> Self {
        Self { number: value.into(), ..Self::new(Form::Boolean, &Type::Bool, Vec::new()) }
    }

    pub fn integer(number: i64) -> Self {
        Self { number, ..Self::new(Form::Integer, &Type::Int, Vec::new()) }
    }

    pub fn text(text: &str) -> Self {
        Self::named(Form::Text, &Type::Str, text, Vec::new())
    }

    /// Marks a tag, a field or a tuple's index, which cannot be replaced by another of its type.
    pub fn fixed(self) -> Self {
        Self { ty: Type::Fixed, ..self }
    }

    pub fn name(&self) -> &str {
        &self.names[0]
    }

    /// This term and all that are in it, parents first.
    pub fn subterms(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|term| pending.extend(term.operands.iter().rev())))
    }

    pub fn nodes(&self) -> usize {
        1 + self.operands.iter().map(Self::nodes).sum::<usize>()
    }

    /// The library operators that it calls, with repeats.
    pub fn calls(&self) -> impl Iterator<Item = &str> {
        self.subterms().filter(|term| term.form == Form::Call).map(Self::name)
    }

    /// The name of the library operator, or else of the form.
    pub fn head(&self) -> &str {
        if self.form == Form::Call { self.name() } else { self.form.name() }
    }

    /// A machine's initial sets, and its action, fairness and property. The last two are `TRUE` if it has none.
    pub fn machine_parts(&self) -> (&[Self], [&Self; 3]) {
        let (initial, rest) = self.operands.split_at(self.names.len());
        (initial, [&rest[0], &rest[1], &rest[2]])
    }

    /// The type of a machine's states, as tuples of the step's number and the variables.
    pub fn state_type(&self) -> Type {
        let variables = self.machine_parts().0.iter().filter_map(|set| set.ty.element());
        Type::Tuple([&Type::Int].into_iter().chain(variables).cloned().collect())
    }

    /// The names that it binds within its operand at `index`. Generated names are unique, apart from `@`.
    pub fn bound_in(&self, index: usize) -> &[Name] {
        let is_excepted = matches!(self.form, Form::Except | Form::ExceptMany) && index == 0;
        if self.form.binds() && !is_excepted { &self.names } else { &[] }
    }

    pub fn free_names(&self) -> Vec<&str> {
        let mut free = Vec::new();
        if matches!(self.form, Form::Name | Form::Prime | Form::PrimeEqual | Form::PrimeIn | Form::Unchanged) {
            free.push(self.name().trim_end_matches('\''));
        }
        for (index, operand) in self.operands.iter().enumerate() {
            let bound = self.bound_in(index);
            free.extend(operand.free_names().into_iter().filter(|name| !bound.iter().any(|each| **each == **name)));
        }
        free
    }
}
