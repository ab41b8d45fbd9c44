//! Reads types as `@type` annotations and Apalache's type checker write them.

use crate::term::Name;
use crate::types::{Row, Type};
use std::collections::BTreeMap;

const MAX_DEPTH: usize = 64;
/// Aliases that use each other twice would otherwise grow without bound.
const MAX_PARTS: usize = 2000;

/// The text of each `@typeAlias`, by its name.
pub type Aliases = BTreeMap<String, String>;

/// The type of a first-order operator.
#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub parameters: Vec<Type>,
    pub result: Type,
}

impl Signature {
    /// An error is a clause that says what is wrong with the type.
    pub fn parse(text: &str, aliases: &Aliases) -> Result<Self, String> {
        let signature = match parse_type(text, aliases)? {
            Type::Operator(parameters, result) => Self { parameters: parameters.to_vec(), result: (*result).clone() },
            result => Self { parameters: Vec::new(), result },
        };
        let mut pending: Vec<_> = signature.parameters.iter().chain([&signature.result]).collect();
        while let Some(ty) = pending.pop() {
            if !ty.is_data() {
                return Err(format!("it is not first-order: `{ty}` is an operator"));
            }
            pending.extend(ty.parts());
        }
        Ok(signature)
    }

    pub fn as_type(&self) -> Type {
        Type::Operator(self.parameters.clone().into(), self.result.clone().into())
    }
}

pub fn parse_type(text: &str, aliases: &Aliases) -> Result<Type, String> {
    Reader { rest: text, aliases, parts: &mut 0 }.whole(0)
}

struct Reader<'a> {
    rest: &'a str,
    aliases: &'a Aliases,
    parts: &'a mut usize,
}

impl<'a> Reader<'a> {
    fn whole(mut self, depth: usize) -> Result<Type, String> {
        let ty = self.ty(depth)?;
        self.skip();
        if self.rest.is_empty() { Ok(ty) } else { Err(self.expected("its end")) }
    }

    fn skip(&mut self) {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with("//") {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
        }
    }

    fn accept(&mut self, symbol: &str) -> bool {
        self.skip();
        self.rest.strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn expected(&self, what: &str) -> String {
        match self.rest.split_whitespace().next() {
            Some(found) => format!("expected {what}, but found `{found}`"),
            None => format!("expected {what}, but the type ends"),
        }
    }

    fn require(&mut self, symbol: &str) -> Result<(), String> {
        if self.accept(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    fn word(&mut self, what: &str) -> Result<&'a str, String> {
        self.skip();
        let end = self.rest.find(|each: char| !each.is_ascii_alphanumeric() && each != '_').unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(end);
        if word.is_empty() {
            return Err(self.expected(what));
        }
        self.rest = rest;
        Ok(word)
    }

    fn list(&mut self, close: &str, depth: usize) -> Result<Vec<Type>, String> {
        let mut items = Vec::new();
        while !self.accept(close) {
            if !items.is_empty() && !self.accept(",") {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
            items.push(self.ty(depth + 1)?);
        }
        Ok(items)
    }

    fn ty(&mut self, depth: usize) -> Result<Type, String> {
        let left = self.operands(depth)?;
        if self.accept("=>") {
            return Ok(Type::Operator(left.into(), self.ty(depth + 1)?.into()));
        }
        <[Type; 1]>::try_from(left).map(|[only]| only).map_err(|_| self.expected("`=>`"))
    }

    /// One type, or the parameters of an operator.
    fn operands(&mut self, depth: usize) -> Result<Vec<Type>, String> {
        *self.parts += 1;
        if depth > MAX_DEPTH || *self.parts > MAX_PARTS {
            return Err(format!("it is nested over {MAX_DEPTH} deep, or has over {MAX_PARTS} parts"));
        }
        let left = if self.accept("(") { self.list(")", depth)? } else { vec![self.primary(depth)?] };
        if left.len() != 1 || !self.accept("->") {
            return Ok(left);
        }
        match &*self.operands(depth + 1)? {
            [result] => Ok(vec![left[0].to(result)]),
            _ => Err(self.expected("one type after `->`")),
        }
    }

    fn primary(&mut self, depth: usize) -> Result<Type, String> {
        let unsupported = |what: &str| Err(format!("{what} are not supported"));
        if self.accept("<<") {
            let items = self.list(">>", depth)?;
            return if items.is_empty() { unsupported("empty tuples") } else { Ok(Type::Tuple(items.into())) };
        } else if self.accept("<|") {
            return unsupported("sparse tuples");
        } else if self.accept("[") {
            return unsupported("records in the old style, with square brackets,");
        } else if self.accept("{") {
            return self.record(depth);
        }
        let is_alias = self.accept("$");
        let word = self.word("a type")?;
        let is_upper = word.starts_with(|first: char| first.is_ascii_uppercase());
        if let Some(text) = self.aliases.get(word).filter(|_| is_alias || is_upper) {
            return Reader { rest: text, aliases: self.aliases, parts: self.parts }.whole(depth + 1);
        }
        Ok(match word {
            _ if is_alias => return Err(format!("no @typeAlias defines `{word}`")),
            "Bool" => Type::Bool,
            "Int" => Type::Int,
            "Str" => Type::Str,
            "Real" => return unsupported("real numbers"),
            _ if is_upper && self.accept("(") => return self.applied(word, depth),
            _ if is_upper && !word.contains(|each: char| each.is_ascii_lowercase()) => Type::Uninterpreted(word.into()),
            _ if is_variable(word) => Type::Variable(word.into()),
            _ => return Err(format!("`{word}` is no type")),
        })
    }

    fn applied(&mut self, word: &str, depth: usize) -> Result<Type, String> {
        let [inner] = <[Type; 1]>::try_from(self.list(")", depth)?).map_err(|_| format!("`{word}` takes one type"))?;
        let mut entries = match word {
            "Set" => return Ok(inner.set()),
            "Seq" => return Ok(inner.seq()),
            "Variant" => return Err("variants without a tag are not supported".to_owned()),
            tag => vec![(tag.into(), inner)],
        };
        while self.accept("|") {
            let tag = self.word("a tag")?;
            if is_variable(tag) {
                return row(entries, Some(tag.into())).map(Type::Variant);
            }
            self.require("(")?;
            entries.push((tag.into(), self.ty(depth + 1)?));
            self.require(")")?;
        }
        row(entries, None).map(Type::Variant)
    }

    fn record(&mut self, depth: usize) -> Result<Type, String> {
        let (mut entries, mut rest) = (Vec::new(), None);
        while !self.accept("}") {
            if rest.is_some() || (!entries.is_empty() && !self.accept(",")) {
                return Err(self.expected("`}`"));
            }
            let field = self.word("a field")?;
            match self.accept(":") {
                true => entries.push((field.into(), self.ty(depth + 1)?)),
                false if is_variable(field) => rest = Some(field.into()),
                false => return Err(self.expected("`:`")),
            }
        }
        row(entries, rest).map(Type::Record)
    }
}

fn is_variable(word: &str) -> bool {
    matches!(word.as_bytes(), [b'a'..=b'z', digits @ ..] if digits.iter().all(u8::is_ascii_digit))
}

fn row(entries: Vec<(Name, Type)>, rest: Option<Name>) -> Result<std::rc::Rc<Row>, String> {
    let row = Row::new(entries, rest);
    match row.entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some(pair) => Err(format!("it has `{}` twice", pair[0].0)),
        None if row.entries.is_empty() => Err("empty records are not supported".to_owned()),
        None => Ok(row),
    }
}
