//! Terms as TLA+. Every compound operand is in parentheses, so that no rule of precedence matters.

use crate::form::{Form, Syntax};
use crate::literal::{collection, smallest};
use crate::term::Term;
use model_values::value::Value;
use std::fmt::{self, Write};
use tla_syntax::types::Type;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Tlc,
    /// With the annotations that its type checker needs, and with model values as strings.
    Apalache,
}

pub fn expression(term: &Term, dialect: Dialect) -> String {
    let mut printer = Printer { text: String::new(), dialect, helpers: 0 };
    printer.term(term);
    printer.text
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.form == Form::Machine {
            f.write_str(machine(self, Dialect::Tlc).trim_end())
        } else {
            f.write_str(&expression(self, Dialect::Tlc))
        }
    }
}

/// A machine's declarations, `Init` and `Next`. TLC also gets `Spec`, and `Property` if there is one.
pub fn machine(term: &Term, dialect: Dialect) -> String {
    let (initial, [action, fairness, property]) = term.machine_parts();
    let mut printer = Printer { text: String::new(), dialect, helpers: 0 };
    let types = initial.iter().filter_map(|set| set.ty.element());
    for (name, ty) in [("step", &Type::Int)].into_iter().chain(term.names.iter().map(|name| &**name).zip(types)) {
        printer.put("VARIABLE ").annotation(ty).put(name).put("\n");
    }
    printer.put(&format!("Tick == step < {} /\\ step' = step + 1\nInit == step = 0", term.number));
    for (name, set) in term.names.iter().zip(initial) {
        match &*set.operands {
            [only] if set.form == Form::EnumSet => printer.put(&format!(" /\\ {name} = ")).operand(only),
            _ => printer.put(&format!(" /\\ {name} \\in ")).operand(set),
        };
    }
    printer.put("\nNext == Tick /\\ ").operand(action).put("\n");
    if dialect == Dialect::Tlc {
        printer.put(&format!("vars == <<step, {}>>\nSpec == Init /\\ [][Next]_vars", term.names.join(", ")));
        if fairness.form != Form::Boolean {
            printer.put(" /\\ ").term(fairness);
        }
        printer.put("\n");
        if property.form != Form::Boolean {
            printer.put("Property == ").term(property).put("\n");
        }
    }
    printer.text
}

/// What is written for `term` but is no part of it: an empty function needs some value of the right type.
pub fn fillers(term: &Term) -> Vec<Term> {
    let own = term.subterms().filter_map(|term| match (term.form, &term.ty) {
        (Form::FunctionLiteral, Type::Function(_, value)) if term.operands.is_empty() => Some(smallest(value)),
        _ => None,
    });
    own.flat_map(|filler| [fillers(&filler), vec![filler]].concat()).collect()
}

struct Printer {
    text: String,
    dialect: Dialect,
    helpers: usize,
}

impl Printer {
    fn put(&mut self, text: &str) -> &mut Self {
        self.text += text;
        self
    }

    fn annotation(&mut self, ty: &Type) -> &mut Self {
        if self.dialect == Dialect::Apalache {
            let _ = write!(self.text, "(* @type: {ty}; *) ");
        }
        self
    }

    fn operand(&mut self, term: &Term) -> &mut Self {
        use Form::*;
        let is_closed = match term.form.syntax() {
            Syntax::Named(_) => true,
            Syntax::Infix(_) | Syntax::Prefix(_) => false,
            Syntax::Own if term.form == Integer => term.number >= 0,
            Syntax::Own => {
                term.form.is_literal()
                    || matches!(term.form, Name | Prime | Call | Apply | Filter | Map | Records)
                    || matches!(term.form, Function | Functions | Except | ExceptMany)
            }
        };
        if is_closed { self.term(term) } else { self.put("(").term(term).put(")") }
    }

    fn list(&mut self, [open, separator, close]: [&str; 3], terms: &[Term]) -> &mut Self {
        self.put(open);
        for (index, term) in terms.iter().enumerate() {
            self.put(if index == 0 { "" } else { separator });
            if term.form == Form::Lambda || (term.form == Form::Integer && separator == ", ") {
                self.term(term)
            } else {
                self.operand(term)
            };
        }
        self.put(close)
    }

    fn applied(&mut self, name: &str, operands: &[Term]) -> &mut Self {
        if operands.is_empty() { self.put(name) } else { self.put(name).list(["(", ", ", ")"], operands) }
    }

    /// Apalache takes annotations only on definitions, so what needs one gets a definition.
    fn term(&mut self, term: &Term) -> &mut Self {
        use Form::*;
        let lambda = term.operands.iter().position(|operand| operand.form == Lambda && term.form != LetOperator);
        let is_ambiguous = matches!(term.form, EmptySet | EmptySequence | Sequence | Tuple | Variant);
        if self.dialect == Dialect::Tlc || !(is_ambiguous || lambda.is_some()) {
            return self.plain(term);
        }
        self.helpers += 1;
        let name = format!("t{}", self.helpers);
        self.put("(LET ");
        let Some(index) = lambda else {
            let ty = Type::Operator([].into(), term.ty.clone().into());
            return self.annotation(&ty).put(&name).put(" == ").plain(term).put(&format!(" IN {name})"));
        };
        let mut call = term.clone();
        let lambda = std::mem::replace(&mut call.operands[index], Term::named(Name, &Type::Fixed, &name, Vec::new()));
        self.annotation(&lambda.ty).put(&format!("{name}({}) == ", lambda.names.join(", ")));
        self.operand(&lambda.operands[0]).put(" IN ").plain(&call).put(")")
    }

    fn plain(&mut self, term: &Term) -> &mut Self {
        match term.form.syntax() {
            Syntax::Infix(symbol) => self.list(["", &format!(" {symbol} "), ""], &term.operands),
            Syntax::Prefix(symbol) => self.put(symbol).operand(&term.operands[0]),
            Syntax::Named(name) => self.applied(name, &term.operands),
            Syntax::Own if term.form.is_literal() => self.literal(term),
            Syntax::Own if term.form.binds() => self.binder(term),
            Syntax::Own => self.other(term),
        }
    }

    fn literal(&mut self, term: &Term) -> &mut Self {
        match (term.form, &term.ty) {
            (Form::Boolean, _) => self.put(if term.number == 0 { "FALSE" } else { "TRUE" }),
            (Form::Integer, _) => self.put(&term.number.to_string()),
            (Form::ModelValue, _) if self.dialect == Dialect::Tlc => self.put(term.name()),
            (Form::Text | Form::ModelValue | Form::ParsedModelValue, _) => {
                self.put(&Value::Str(term.name().to_owned()).to_string())
            }
            (Form::EmptySet | Form::EnumSet, _) => self.list(["{", ", ", "}"], &term.operands),
            (Form::Record, _) => self.fields(term, " |-> "),
            (Form::FunctionLiteral, Type::Function(key, value)) if term.operands.is_empty() => {
                self.helpers += 1;
                self.put(&format!("[t{} \\in ", self.helpers)).term(&collection(&key.set(), Vec::new()));
                self.put(" |-> ").term(&smallest(value)).put("]")
            }
            (Form::FunctionLiteral, _) => {
                for (index, pair) in term.operands.chunks(2).enumerate() {
                    self.list([if index == 0 { "(" } else { " @@ " }, " :> ", ""], pair);
                }
                self.put(")")
            }
            _ => self.list(["<<", ", ", ">>"], &term.operands),
        }
    }

    fn fields(&mut self, term: &Term, separator: &str) -> &mut Self {
        for (index, (name, value)) in term.names.iter().zip(&term.operands).enumerate() {
            self.put(if index == 0 { "[" } else { ", " }).put(name).put(separator).operand(value);
        }
        self.put("]")
    }

    fn bounds(&mut self, term: &Term) -> &mut Self {
        for (index, (name, set)) in term.names.iter().zip(&term.operands).enumerate() {
            self.put(if index == 0 { "" } else { ", " }).put(name).put(" \\in ").operand(set);
        }
        self
    }

    fn binder(&mut self, term: &Term) -> &mut Self {
        let (first, last) = (&term.operands[0], &term.operands[term.operands.len() - 1]);
        match term.form {
            Form::Forall => self.put("\\A ").bounds(term).put(" : ").operand(last),
            Form::Exists => self.put("\\E ").bounds(term).put(" : ").operand(last),
            Form::Choose => self.put("CHOOSE ").bounds(term).put(" : ").operand(last),
            Form::Filter => self.put("{").bounds(term).put(" : ").operand(last).put("}"),
            Form::Map => self.put("{").operand(last).put(" : ").bounds(term).put("}"),
            Form::Function => self.put("[").bounds(term).put(" |-> ").operand(last).put("]"),
            Form::Lambda => self.put(&format!("LAMBDA {} : ", term.names.join(", "))).operand(last),
            Form::Let => {
                self.put("LET ").annotation(&Type::Operator([].into(), first.ty.clone().into())).put(term.name());
                self.put(" == ").operand(first).put(" IN ").operand(last)
            }
            Form::LetOperator => {
                self.put("LET ").annotation(&first.ty).put(&format!("{}({}) == ", term.name(), first.names.join(", ")));
                self.operand(&first.operands[0]).put(" IN ").operand(last)
            }
            _ => {
                self.put("[").operand(first).put(" EXCEPT ");
                for (index, update) in term.operands[1..].chunks(2).enumerate() {
                    self.put(if index == 0 { "!" } else { ", !" });
                    for key in &update[0].operands {
                        self.selector(key);
                    }
                    self.put(" = ").operand(&update[1]);
                }
                self.put("]")
            }
        }
    }

    fn selector(&mut self, key: &Term) -> &mut Self {
        if key.form == Form::Text && key.ty == Type::Fixed {
            self.put(".").put(key.name())
        } else if key.form == Form::In {
            // SANY would take `[<<0>> \in S]` for the start of a function's constructor.
            self.put("[").operand(key).put("]")
        } else {
            self.put("[").term(key).put("]")
        }
    }

    fn other(&mut self, term: &Term) -> &mut Self {
        let operands = &term.operands;
        match term.form {
            Form::If => {
                self.put("IF ").operand(&operands[0]).put(" THEN ").operand(&operands[1]);
                self.put(" ELSE ").operand(&operands[2])
            }
            Form::Case => {
                for (index, arm) in operands.chunks(2).enumerate() {
                    self.put(if index == 0 { "CASE " } else { " [] " });
                    self.list([if arm.len() == 1 { "OTHER -> " } else { "" }, " -> ", ""], arm);
                }
                self
            }
            Form::Label => self.put(term.name()).put(" :: ").operand(&operands[0]),
            Form::Apply => self.operand(&operands[0]).selector(&operands[1]),
            Form::Functions => self.list(["[", " -> ", "]"], operands),
            Form::Records => self.fields(term, " : "),
            Form::PrimeEqual => self.put(term.name()).put("' = ").operand(&operands[0]),
            Form::PrimeIn => self.put(term.name()).put("' \\in ").operand(&operands[0]),
            Form::Unchanged => self.put("UNCHANGED ").put(term.name()),
            Form::Stutter => self.list(["[][", "", "]_vars"], operands),
            Form::NoStutter => self.list(["[]<><<", "", ">>_vars"], operands),
            Form::Enabled => self.list(["ENABLED (Tick /\\ ", "", ")"], operands),
            Form::WeakFair => self.list(["WF_vars(Tick /\\ ", "", ")"], operands),
            Form::StrongFair => self.list(["SF_vars(Tick /\\ ", "", ")"], operands),
            _ => self.applied(term.name(), operands),
        }
    }
}

/// The predicate that a machine is in `state`, which is a tuple.
pub fn is_in_state(machine: &Term, state: &Term, dialect: Dialect) -> String {
    let names = ["step"].into_iter().chain(machine.names.iter().map(|name| &**name));
    let equal = |(name, value)| format!("{name} = ({})", expression(value, dialect));
    format!("({})", names.zip(&state.operands).map(equal).collect::<Vec<_>>().join(" /\\ "))
}
