//! Small state machines, with fairness and a temporal property.

use super::Draw;
use crate::form::Form::{self, *};
use crate::literal::{collection, smallest};
use crate::term::{Name, Term};
use tla_syntax::types::Type;

type Variables = [(Name, Type)];

fn primed(variables: &Variables) -> Vec<(Name, Type)> {
    variables.iter().map(|(name, ty)| (format!("{name}'").into(), ty.clone())).collect()
}

impl Draw<'_> {
    pub(super) fn machine(&mut self) -> Term {
        let numbers = 1..=1 + self.random.below(3);
        let variables: Vec<_> = numbers.map(|number| (Name::from(format!("v{number}")), self.side_type())).collect();
        let mut operands: Vec<_> = variables.iter().map(|(_, ty)| self.within(&[], |draw| draw.initial(ty))).collect();
        let scope = [&variables[..], &[("step".into(), Type::Int)]].concat();
        operands.extend(self.within(&scope, |draw| {
            let action = draw.action(&variables, 2);
            let fairness = draw.among(&[WeakFair, StrongFair]).filter(|_| draw.random.percent(60));
            let fairness = fairness.map(|form| Term::new(form, &Type::Temporal, vec![draw.part_of(&action)]));
            let property = match draw.among(&[Always, Eventually, LeadsTo, Stutter, NoStutter]) {
                Some(form @ (Stutter | NoStutter)) => {
                    let predicate = draw.within(&primed(&variables), |draw| draw.about(&primed(&variables)));
                    Some(Term::new(form, &Type::Temporal, vec![predicate]))
                }
                other => other.map(|_| draw.temporal(&scope, &action, 2)),
            };
            let or_none = |part: Option<Term>| part.unwrap_or_else(|| smallest(&Type::Temporal));
            [action, or_none(fairness), or_none(property)]
        }));
        let number = self.random.between(1, self.generator.settings.max_steps.into());
        let names = variables.into_iter().map(|(name, _)| name).collect();
        Term { names, number, ..Term::new(Machine, &Type::Fixed, operands) }
    }

    fn small(&mut self, ty: &Type) -> Term {
        let size = self.random.below(3);
        self.term(ty, size)
    }

    fn initial(&mut self, ty: &Type) -> Term {
        if self.random.percent(30) { self.small(&ty.set()) } else { collection(&ty.set(), vec![self.small(ty)]) }
    }

    fn condition(&mut self, percent: u32) -> Term {
        if self.random.percent(percent) { self.term(&Type::Bool, 2) } else { Term::boolean(true) }
    }

    fn action(&mut self, variables: &Variables, depth: usize) -> Term {
        let form = self.among(&[Or, Or, Exists, If, Case]).filter(|_| depth > 0 && self.random.percent(60));
        let operands = match form {
            Some(Or) => vec![self.action(variables, depth - 1), self.action(variables, depth - 1)],
            Some(If | Case) => {
                vec![self.condition(100), self.action(variables, depth - 1), self.action(variables, depth - 1)]
            }
            Some(_) => {
                let bound = [(self.fresh("x"), self.random.pick(variables).1.clone())];
                let set = self.small(&bound[0].1.set());
                let body = self.within(&bound, |draw| draw.action(variables, depth - 1));
                return Term::named(Exists, &Type::Action, &bound[0].0, vec![set, body]);
            }
            None => {
                let mut parts = vec![self.condition(40)];
                parts.extend(variables.iter().map(|(name, ty)| self.update(name, ty)));
                parts.push(self.within(&primed(variables), |draw| draw.condition(20)));
                parts
            }
        };
        Term::new(form.unwrap_or(Step), &Type::Action, operands)
    }

    fn update(&mut self, name: &str, ty: &Type) -> Term {
        let form = self.among(&[PrimeEqual, PrimeIn, Unchanged]).unwrap_or(Unchanged);
        let operands = match form {
            PrimeEqual => vec![self.small(ty)],
            PrimeIn => vec![self.small(&ty.set())],
            _ => Vec::new(),
        };
        Term::named(form, &Type::Fixed, name, operands)
    }

    /// The action, or one of its disjuncts.
    fn part_of(&mut self, action: &Term) -> Term {
        if action.form == Or && self.random.percent(50) { self.random.pick(&action.operands) } else { action }.clone()
    }

    /// A predicate that mentions one of `variables`. TLC refuses a constant as a property.
    fn about(&mut self, variables: &Variables) -> Term {
        let (name, ty) = self.random.pick(variables);
        let variable = Term::named(if name.ends_with('\'') { Prime } else { Form::Name }, ty, name, Vec::new());
        let forms: &[_] =
            if *ty == Type::Int { &[Equal, NotEqual, Less, GreaterEqual] } else { &[Equal, NotEqual, In] };
        let form = self.among(forms).unwrap_or(Equal);
        Term::new(form, &Type::Bool, vec![variable, self.small(&if form == In { ty.set() } else { ty.clone() })])
    }

    fn temporal(&mut self, variables: &Variables, action: &Term, depth: usize) -> Term {
        let forms = [Always, Eventually, LeadsTo, And, Or, Not, Implies];
        let form = self.among(&forms[..if depth > 1 { 7 } else { 3 }]).unwrap_or(Always);
        let count = if matches!(form, Always | Eventually | Not) { 1 } else { 2 };
        let operand = |_| match () {
            () if form.category() != "temporal" || (depth > 0 && self.random.percent(25)) => {
                self.temporal(variables, action, depth - 1)
            }
            () if self.among(&[Enabled, Equal, Equal]) == Some(Enabled) => {
                Term::new(Enabled, &Type::Bool, vec![self.part_of(action)])
            }
            () => self.about(variables),
        };
        Term::new(form, &Type::Temporal, (0..count).map(operand).collect())
    }
}
