//! Makes well-typed cases. A case depends only on the settings, the library, the seed and its number.

mod forms;
mod machine;
mod settings;
mod values;

use crate::definitions::Definitions;
use crate::form::Form;
use crate::random::Random;
use crate::reference::{self, Evaluation, Stop};
use crate::signature::Signature;
use crate::term::{Name, Term};
use tla_syntax::types::{Bindings, Row, Type};

pub use settings::Settings;

/// A case without a value can show only a crash, so most such are drawn again.
const ATTEMPTS: usize = 8;
const UNDEFINED_KEPT_PERCENT: u32 = 20;
/// With a library, this share of the cases is a call of one of its operators. The others may hold calls anywhere.
const CALL_PERCENT: u32 = 50;

pub struct Operator {
    /// `Module!Operator`
    pub name: Name,
    pub signature: Signature,
}

pub struct Generator {
    settings: Settings,
    form_weights: Vec<u32>,
    operators: Vec<(Operator, u32)>,
    pub definitions: Definitions,
}

pub struct Case {
    pub term: Term,
    pub evaluation: Evaluation,
}

impl Generator {
    pub fn new(settings: Settings, operators: Vec<Operator>, definitions: Definitions) -> Result<Self, String> {
        let form_weights = settings.form_weights(&operators.iter().map(|each| &*each.name).collect::<Vec<_>>())?;
        let weight = |operator: &Operator| settings.weights.get(&*operator.name).copied().unwrap_or(1);
        let operators = operators.into_iter().map(|each| (weight(&each), each)).map(|(a, b)| (b, a)).collect();
        Ok(Self { settings, form_weights, operators, definitions })
    }

    /// The library operators that have weight.
    pub fn operators(&self) -> impl Iterator<Item = &str> {
        self.operators.iter().filter(|(_, weight)| *weight > 0).map(|(operator, _)| &*operator.name)
    }

    pub fn evaluated(&self, term: Term) -> Case {
        Case { evaluation: reference::evaluate(&term, &self.definitions), term }
    }

    pub fn case(&self, seed: u64, number: u64) -> Case {
        let mut draw = Draw::new(self, Random::new(seed, number));
        let is_machine = draw.random.percent(self.settings.machine_percent);
        let operator = draw.random.weighted(&self.operators).filter(|_| draw.random.percent(CALL_PERCENT));
        let keeps_undefined = draw.random.percent(UNDEFINED_KEPT_PERCENT) && !is_machine;
        for attempt in 1.. {
            draw.names = 0;
            let size = 1 + draw.random.below(self.settings.max_nodes as usize);
            let case = self.evaluated(match operator {
                _ if is_machine => draw.machine(),
                Some(operator) => draw.call(operator, Bindings::new(), size),
                None => draw.expression(size),
            });
            let is_good = match case.evaluation.outcome {
                Ok(_) => !(is_machine && case.evaluation.has_choices),
                Err(Stop::Undefined(_)) => keeps_undefined,
                Err(stop) => stop == Stop::Unknown,
            };
            if is_good || attempt == ATTEMPTS {
                return case;
            }
        }
        unreachable!("the last attempt is kept")
    }

    /// Calls of one operator on small values of simple types, which shrinking an argument does not reach.
    pub fn small_calls(&self, name: &str, count: u64) -> Vec<Term> {
        let Some((operator, _)) = self.operators.iter().find(|(each, _)| *each.name == *name) else {
            return Vec::new();
        };
        let small = |number| Draw { max_type_depth: 0, ..Draw::new(self, Random::new(0, number)) };
        (0..count).map(|number| small(number).call(operator, Bindings::new(), 1)).collect()
    }
}

/// The making of one case.
struct Draw<'a> {
    generator: &'a Generator,
    random: Random,
    scope: Vec<(Name, Type)>,
    names: usize,
    max_type_depth: u32,
    /// Under a binder, SANY wants a label to list the bound names, and in an `EXCEPT` it takes none.
    allows_labels: bool,
}

#[derive(Clone, Copy)]
enum Pick<'a> {
    Form(Form),
    Operator(&'a Operator),
}

impl<'a> Draw<'a> {
    fn new(generator: &'a Generator, random: Random) -> Self {
        let max_type_depth = generator.settings.max_type_depth;
        Self { generator, random, scope: Vec::new(), names: 0, max_type_depth, allows_labels: true }
    }

    fn weight(&self, form: Form) -> u32 {
        self.generator.form_weights[form as usize]
    }

    fn among(&mut self, forms: &[Form]) -> Option<Form> {
        let weighted: Vec<_> = forms.iter().map(|form| (*form, self.weight(*form))).collect();
        self.random.weighted(&weighted).copied()
    }

    fn fresh(&mut self, prefix: &str) -> Name {
        self.names += 1;
        format!("{prefix}{}", self.names).into()
    }

    fn within<T>(&mut self, bound: &[(Name, Type)], inner: impl FnOnce(&mut Self) -> T) -> T {
        let (length, allowed) = (self.scope.len(), std::mem::replace(&mut self.allows_labels, false));
        self.scope.extend_from_slice(bound);
        let made = inner(self);
        self.scope.truncate(length);
        self.allows_labels = allowed;
        made
    }

    fn expression(&mut self, size: usize) -> Term {
        let ty = if self.random.percent(25) { Type::Bool } else { self.ty(self.max_type_depth) };
        self.term(&ty, size)
    }

    /// A term with at most `size` operators. Where it `may_be_infinite`, checkers need only tell what is in it.
    fn term_where(&mut self, ty: &Type, size: usize, may_be_infinite: bool) -> Term {
        if size == 0 && !(may_be_infinite && self.random.percent(40)) {
            return self.terminal(ty);
        }
        let fitting = Form::ALL.iter().filter(|form| self.fits(**form, ty, may_be_infinite));
        let mut picks: Vec<_> = fitting.map(|form| (Pick::Form(*form), self.weight(*form))).collect();
        if size == 0 {
            picks.retain(|(pick, _)| matches!(pick, Pick::Form(form) if form.category() == "universe"));
        } else {
            let fits = |operator: &Operator| operator.signature.result.matches(ty, &mut Bindings::new());
            let operators = self.generator.operators.iter().filter(|(operator, _)| fits(operator));
            picks.extend(operators.map(|(operator, weight)| (Pick::Operator(operator), *weight)));
        }
        match self.random.weighted(&picks) {
            Some(Pick::Form(form)) => self.form(*form, ty, size.saturating_sub(1), may_be_infinite),
            Some(Pick::Operator(operator)) => {
                let mut bindings = Bindings::new();
                operator.signature.result.matches(ty, &mut bindings);
                self.call(operator, bindings, size)
            }
            None => self.terminal(ty),
        }
    }

    fn term(&mut self, ty: &Type, size: usize) -> Term {
        self.term_where(ty, size, false)
    }

    /// Divides `size` at random.
    fn shares(&mut self, size: usize, count: usize) -> Vec<usize> {
        let mut shares = vec![0; count];
        (0..size * count.min(1)).for_each(|_| shares[self.random.below(count)] += 1);
        shares
    }

    fn terms(&mut self, types: &[&Type], size: usize) -> Vec<Term> {
        types.iter().zip(self.shares(size, types.len())).map(|(ty, size)| self.term(ty, size)).collect()
    }

    fn instance(&mut self, ty: &Type, bindings: &mut Bindings) -> Type {
        ty.instance(bindings, &mut |is_row| match is_row {
            true if self.random.percent(50) => Type::Record(Row::new(Vec::new(), None)),
            true => Type::Record(Row::new(vec![("Extra".into(), self.ty(0))], None)),
            false => self.ty(self.max_type_depth.min(1)),
        })
    }

    /// Each call has its own instance of a polymorphic signature.
    fn call(&mut self, operator: &Operator, mut bindings: Bindings, size: usize) -> Term {
        let Signature { parameters, result } = &operator.signature;
        let result = self.instance(result, &mut bindings);
        let parameters: Vec<_> = parameters.iter().map(|ty| self.instance(ty, &mut bindings)).collect();
        let operands = self.terms(&parameters.iter().collect::<Vec<_>>(), size - 1);
        Term::named(Form::Call, &result, &operator.name, operands)
    }
}
