//! Terms as JSON, for drivers and listed cases, and in Dafny's notation, for people.

use crate::signature::{Field, Shape, Signature};
use crate::term::Term;
use anyhow::{Context, Result, anyhow, bail};
use diagnostics::text::{did_you_mean, shortened};
use model_values::itf::Scanner;
use model_values::value::Value;
use serde_json::json;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Json,
    /// JSON, but for `True` and `False`.
    Starlark,
    Dafny,
}

/// Reads JSON whose integers have any size.
pub fn parse_json(text: &[u8]) -> Result<Value> {
    let mut scanner = Scanner::over(text).accepting_null();
    let value = scanner.skip_byte_order_mark().and_then(|()| scanner.value());
    value.and_then(|value| scanner.end().map(|()| value)).map_err(|error| anyhow!("{}", error.cause))
}

fn character(term: &Term) -> char {
    term.number.parse().ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

impl Signature {
    pub fn write(&self, notation: Notation, shape: usize, term: &Term) -> String {
        let listed = || {
            let items = self.item_shapes(shape, term).into_iter().zip(&term.items);
            items.map(|(shape, item)| self.write(notation, shape, item)).collect::<Vec<_>>().join(", ")
        };
        match (&self.types[shape], notation) {
            (Shape::Bool, Notation::Starlark) => if term.number == "0" { "False" } else { "True" }.to_owned(),
            (Shape::Bool, _) => (term.number != "0").to_string(),
            (Shape::Int(_), _) => term.number.clone(),
            (Shape::Char, Notation::Dafny) => format!("{:?}", character(term)),
            (Shape::Char, _) => json!(character(term)).to_string(),
            _ if self.is_string(shape) => json!(term.items.iter().map(character).collect::<String>()).to_string(),
            (Shape::Tuple { .. }, Notation::Dafny) => format!("({})", listed()),
            (Shape::Seq { .. } | Shape::Tuple { .. }, _) => format!("[{}]", listed()),
            (Shape::Datatype { constructors }, _) => {
                let (name, fields) = (&constructors[term.index()].name, &constructors[term.index()].fields);
                match notation {
                    Notation::Dafny if fields.is_empty() => name.clone(),
                    Notation::Dafny => format!("{name}({})", listed()),
                    _ if fields.is_empty() => json!(name).to_string(),
                    _ => format!("{{{}: {}}}", json!(name), self.write_fields(notation, fields, &term.items)),
                }
            }
        }
    }

    pub fn write_fields(&self, notation: Notation, fields: &[Field], terms: &[Term]) -> String {
        let written = fields.iter().zip(terms).map(|(field, term)| match self.write(notation, field.shape, term) {
            text if notation == Notation::Dafny => format!("{} := {text}", field.name),
            text => format!("{}: {text}", json!(field.name)),
        });
        let written = written.collect::<Vec<_>>().join(", ");
        if notation == Notation::Dafny { written } else { format!("{{{written}}}") }
    }

    /// One result stands for itself. Several are fields.
    pub fn write_results(&self, notation: Notation, terms: &[Term]) -> String {
        match &*self.outputs {
            [only] => self.write(notation, only.shape, &terms[0]),
            several => self.write_fields(notation, several, terms),
        }
    }

    pub fn read_results(&self, value: &Value) -> Result<Vec<Term>> {
        match &*self.outputs {
            [only] => Ok(vec![self.read(only.shape, value)?]),
            several => self.read_fields(several, value),
        }
    }

    /// From an object by name, or from an array in order.
    pub fn read_fields(&self, fields: &[Field], value: &Value) -> Result<Vec<Term>> {
        let names = || fields.iter().map(|field| &*field.name);
        let values: Vec<_> = match value {
            Value::Seq(items) | Value::Tuple(items) if items.len() == fields.len() => items.iter().collect(),
            Value::Record(given) => {
                if let Some((name, _)) = given.iter().find(|(name, _)| names().all(|known| known != name)) {
                    let known = names().collect::<Vec<_>>().join(", ");
                    bail!("there is no `{name}`, only: {known}.{}", did_you_mean(name, names()));
                }
                let find = |wanted| given.iter().find(|(name, _)| name == wanted).map(|(_, value)| value);
                names().map(|name| find(name).with_context(|| format!("`{name}` is missing"))).collect::<Result<_>>()?
            }
            _ => bail!("expected {}, but found {}", names().collect::<Vec<_>>().join(" and "), described(value)),
        };
        let read = |(field, value): (&Field, _)| self.read(field.shape, value).context(format!("in `{}`", field.name));
        fields.iter().zip(values).map(read).collect()
    }

    pub fn read(&self, shape: usize, value: &Value) -> Result<Term> {
        let characters = |text: &str| text.chars().map(|each| Term::leaf(u32::from(each))).collect::<Vec<_>>();
        let wanted = match (&self.types[shape], value) {
            (Shape::Bool, Value::Bool(truth)) => return Ok(Term::leaf(u8::from(*truth))),
            (Shape::Int(_), Value::Int(_) | Value::BigInt(_)) => return Ok(Term::leaf(value)),
            (Shape::Char, Value::Str(text)) if text.chars().count() == 1 => return Ok(characters(text).remove(0)),
            (_, Value::Str(text)) if self.is_string(shape) => return Ok(Term::new(0, characters(text))),
            (Shape::Seq { item }, Value::Seq(items)) => {
                return Ok(Term::new(0, items.iter().map(|each| self.read(*item, each)).collect::<Result<_>>()?));
            }
            (Shape::Tuple { constructors }, Value::Seq(_) | Value::Tuple(_)) => {
                return Ok(Term::new(0, self.read_fields(&constructors[0].fields, value)?));
            }
            (Shape::Datatype { .. }, _) => return self.read_datatype(shape, value),
            (Shape::Bool, _) => "true or false",
            (Shape::Int(_), _) => "an integer",
            (Shape::Char, _) => "a string of one character",
            _ if self.is_string(shape) => "a string",
            _ => "an array",
        };
        bail!("expected {wanted}, but found {}", described(value))
    }

    fn read_datatype(&self, shape: usize, value: &Value) -> Result<Term> {
        let (constructors, nothing) = (self.constructors(shape), Value::Record(Vec::new()));
        let named = |name: &String| constructors.iter().position(|constructor| constructor.name == *name);
        let with_arity = |arity| constructors.iter().position(|constructor| constructor.fields.len() == arity);
        let (index, fields) = match value {
            Value::Str(name) if let Some(index) = named(name).filter(|at| constructors[*at].fields.is_empty()) => {
                (index, &nothing)
            }
            Value::Record(members)
                if let [(name, fields)] = &**members
                    && let Some(index) = named(name) =>
            {
                (index, fields)
            }
            // Other languages write an Option as null or the bare value.
            _ if let (2, Some(none), Some(some)) = (constructors.len(), with_arity(0), with_arity(1)) => {
                return Ok(match value {
                    Value::Unserializable(_) => Term::leaf(none),
                    _ => Term::new(some, vec![self.read(constructors[some].fields[0].shape, value)?]),
                });
            }
            Value::Record(_) if constructors.len() == 1 => (0, value),
            _ => {
                let names = constructors.iter().map(|constructor| &*constructor.name).collect::<Vec<_>>().join(", ");
                bail!(
                    "expected \"Name\" or {{\"Name\": {{fields}}}} for one of {names}, but found {}",
                    described(value)
                )
            }
        };
        Ok(Term::new(index, self.read_fields(&constructors[index].fields, fields)?))
    }
}

fn described(value: &Value) -> String {
    match value {
        Value::Bool(truth) => truth.to_string(),
        Value::Seq(items) => format!("an array of {}", items.len()),
        Value::Record(fields) => {
            format!("an object with {:?}", fields.iter().map(|(name, _)| name).take(5).collect::<Vec<_>>())
        }
        _ => shortened(&value.to_string(), 60),
    }
}
