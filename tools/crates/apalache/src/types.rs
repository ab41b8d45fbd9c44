//! The types that Apalache prints, and that annotations give.

use std::collections::BTreeMap;
use std::fmt;

const MAX_DEPTH: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    Bool,
    Int,
    Real,
    Str,
    /// A name in capitals.
    Uninterpreted(String),
    Variable(String),
    Set(Box<Type>),
    Seq(Box<Type>),
    Function(Box<Type>, Box<Type>),
    Tuple(Vec<Type>),
    Record(Row),
    Variant(Row),
    Operator(Vec<Type>, Box<Type>),
}

/// A record's fields, or a variant's tags.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Row {
    pub members: BTreeMap<String, Type>,
    /// The variable that stands for any further members.
    pub rest: Option<String>,
}

/// The error gives the column and the cause.
pub fn parse(text: &str) -> Result<Type, String> {
    let mut parser = Parser { rest: text };
    let parsed =
        parser.whole(0).and_then(|whole| if parser.rest.trim().is_empty() { Ok(whole) } else { Err("the end") });
    let column = text[..text.len() - parser.rest.trim_start().len()].chars().count() + 1;
    parsed.map_err(|expected| format!("in the type `{text}`, at column {column}: expected {expected}"))
}

struct Parser<'a> {
    rest: &'a str,
}

type Parsed<T> = Result<T, &'static str>;

impl<'a> Parser<'a> {
    fn accept(&mut self, symbol: &str) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn require(&mut self, symbol: &'static str) -> Parsed<()> {
        if self.accept(symbol) { Ok(()) } else { Err(symbol) }
    }

    fn name(&mut self) -> Parsed<&'a str> {
        let text = self.rest.trim_start();
        let (name, rest) =
            text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len()));
        if !name.starts_with(|c: char| !c.is_ascii_digit()) {
            return Err("a type or a name");
        }
        self.rest = rest;
        Ok(name)
    }

    fn whole(&mut self, depth: usize) -> Parsed<Type> {
        if depth > MAX_DEPTH {
            return Err("less nesting");
        }
        let mut left = if self.accept("(") { self.list(")", depth)? } else { vec![self.atom(depth)?] };
        if self.accept("=>") {
            return Ok(Type::Operator(left, self.whole(depth + 1)?.into()));
        }
        let only = left.pop().filter(|_| left.is_empty()).ok_or("=>")?;
        Ok(if self.accept("->") { Type::Function(only.into(), self.whole(depth + 1)?.into()) } else { only })
    }

    fn list(&mut self, close: &'static str, depth: usize) -> Parsed<Vec<Type>> {
        let mut items = Vec::new();
        while !self.accept(close) {
            if !items.is_empty() {
                self.require(",")?;
            }
            items.push(self.whole(depth + 1)?);
        }
        Ok(items)
    }

    fn argument(&mut self, depth: usize) -> Parsed<Type> {
        let argument = self.whole(depth + 1)?;
        self.require(")").map(|()| argument)
    }

    fn atom(&mut self, depth: usize) -> Parsed<Type> {
        if self.accept("<<") {
            return self.list(">>", depth).map(Type::Tuple);
        } else if self.accept("{") {
            return self.record("}", depth);
        } else if self.accept("[") {
            return self.record("]", depth);
        }
        let name = self.name()?;
        Ok(match (name, self.accept("(")) {
            ("Set", true) => Type::Set(self.argument(depth)?.into()),
            ("Seq", true) => Type::Seq(self.argument(depth)?.into()),
            ("Variant", true) => {
                let rest = self.name().ok().map(str::to_owned);
                self.require(")").map(|()| Type::Variant(Row { rest, ..Row::default() }))?
            }
            (tag, true) => self.variant(tag, depth)?,
            ("Bool", _) => Type::Bool,
            ("Int", _) => Type::Int,
            ("Real", _) => Type::Real,
            ("Str", _) => Type::Str,
            _ if name.starts_with(char::is_lowercase) => Type::Variable(name.to_owned()),
            _ if name.contains(char::is_lowercase) => return Err("a type that exists"),
            _ => Type::Uninterpreted(name.to_owned()),
        })
    }

    fn record(&mut self, close: &'static str, depth: usize) -> Parsed<Type> {
        let mut row = Row::default();
        while !self.accept(close) {
            if !row.members.is_empty() {
                self.require(",")?;
            }
            let name = self.name()?.to_owned();
            if !self.accept(":") {
                row.rest = Some(name);
                self.require(close)?;
                break;
            }
            row.members.insert(name, self.whole(depth + 1)?);
        }
        Ok(Type::Record(row))
    }

    fn variant(&mut self, mut tag: &'a str, depth: usize) -> Parsed<Type> {
        let mut row = Row::default();
        loop {
            row.members.insert(tag.to_owned(), self.argument(depth)?);
            if !self.accept("|") {
                return Ok(Type::Variant(row));
            }
            tag = self.name()?;
            if !self.accept("(") {
                return Ok(Type::Variant(Row { rest: Some(tag.to_owned()), ..row }));
            }
        }
    }
}

impl Row {
    fn joined(&self, separator: &str, member: fn((&String, &Type)) -> String) -> String {
        self.members.iter().map(member).chain(self.rest.clone()).collect::<Vec<_>>().join(separator)
    }
}

/// As an annotation takes it.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |items: &[Self]| items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ");
        match self {
            Self::Bool | Self::Int | Self::Real | Self::Str => write!(f, "{self:?}"),
            Self::Uninterpreted(name) | Self::Variable(name) => f.write_str(name),
            Self::Set(element) => write!(f, "Set({element})"),
            Self::Seq(element) => write!(f, "Seq({element})"),
            Self::Function(from, to) => write!(f, "({from} -> {to})"),
            Self::Tuple(items) => write!(f, "<<{}>>", list(items)),
            Self::Record(row) => write!(f, "{{ {} }}", row.joined(", ", |(name, of)| format!("{name}: {of}"))),
            Self::Variant(row) if row.members.is_empty() => write!(f, "Variant({})", row.rest.as_deref().unwrap_or("")),
            Self::Variant(row) => f.write_str(&row.joined(" | ", |(tag, of)| format!("{tag}({of})"))),
            Self::Operator(parameters, result) => write!(f, "(({}) => {result})", list(parameters)),
        }
    }
}
