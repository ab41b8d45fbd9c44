//! Reads a type from its text.

use super::{Name, Row, Type};
use std::collections::BTreeMap;
use std::rc::Rc;

const MAX_DEPTH: usize = 100;
/// Aliases that use each other twice would otherwise grow without bound.
const MAX_EXPANSIONS: usize = 1000;

/// The text of each `@typeAlias`, by its name.
pub type Aliases = BTreeMap<String, String>;

/// An error is a clause that says what is wrong with the type.
pub fn parse(text: &str, aliases: &Aliases) -> Result<Type, String> {
    Reader { rest: text, aliases, expansions: &mut 0 }.whole(0)
}

struct Reader<'a> {
    rest: &'a str,
    aliases: &'a Aliases,
    expansions: &'a mut usize,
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
        only(left).ok_or_else(|| self.expected("`=>`"))
    }

    /// One type, or the parameters of an operator.
    fn operands(&mut self, depth: usize) -> Result<Vec<Type>, String> {
        if depth > MAX_DEPTH {
            return Err(format!("it is nested over {MAX_DEPTH} deep"));
        }
        let mut left = if self.accept("(") { self.list(")", depth)? } else { vec![self.primary(depth)?] };
        if left.len() != 1 || !self.accept("->") {
            return Ok(left);
        }
        let result = only(self.operands(depth + 1)?).ok_or_else(|| self.expected("one type after `->`"))?;
        Ok(vec![Type::Function(left.remove(0).into(), result.into())])
    }

    fn primary(&mut self, depth: usize) -> Result<Type, String> {
        if self.accept("<<") {
            return self.list(">>", depth).map(|items| Type::Tuple(items.into()));
        } else if self.accept("<|") {
            return Err("sparse tuples are not supported".to_owned());
        } else if self.accept("[") {
            return self.fields("]", depth).map(Type::OldRecord);
        } else if self.accept("{") {
            return self.fields("}", depth).map(Type::Record);
        }
        let is_alias = self.accept("$");
        let word = self.word("a type")?;
        if !is_alias && self.accept("(") {
            return self.applied(word, depth);
        }
        let is_upper = word.starts_with(|first: char| first.is_ascii_uppercase() || first == '_');
        if let Some(text) = self.aliases.get(word).filter(|_| is_alias || is_upper) {
            *self.expansions += 1;
            if *self.expansions > MAX_EXPANSIONS {
                return Err(format!("it uses aliases over {MAX_EXPANSIONS} times"));
            }
            return Reader { rest: text, aliases: self.aliases, expansions: self.expansions }.whole(depth + 1);
        }
        Ok(match word {
            _ if is_alias => return Err(format!("no @typeAlias defines `{word}`")),
            "Bool" => Type::Bool,
            "Int" => Type::Int,
            "Real" => Type::Real,
            "Str" => Type::Str,
            _ if is_upper && !word.contains(|each: char| each.is_ascii_lowercase()) => Type::Uninterpreted(word.into()),
            _ if is_variable(word) => Type::Variable(word.into()),
            _ => return Err(format!("`{word}` is no type")),
        })
    }

    fn applied(&mut self, word: &str, depth: usize) -> Result<Type, String> {
        let (mut entries, mut rest) = (Vec::new(), None);
        match (word, self.list(")", depth).map(|items| (items.is_empty(), only(items)))?) {
            ("Variant", (true, _)) => return Ok(Type::Variant(Row::new(entries, None))),
            ("Variant", (_, Some(Type::Variable(rest)))) => return Ok(Type::Variant(Row::new(entries, Some(rest)))),
            ("Set", (_, Some(element))) => return Ok(Type::Set(element.into())),
            ("Seq", (_, Some(element))) => return Ok(Type::Seq(element.into())),
            (tag, (_, Some(payload))) => add(&mut entries, tag, payload)?,
            (_, (_, None)) => return Err(format!("`{word}` takes one type")),
        }
        while rest.is_none() && self.accept("|") {
            let tag = self.word("a tag")?;
            if self.accept("(") {
                add(&mut entries, tag, self.ty(depth + 1)?)?;
                self.require(")")?;
            } else {
                rest = Some(self.rest_of_row(tag, "`(`")?);
            }
        }
        Ok(Type::Variant(Row::new(entries, rest)))
    }

    fn fields(&mut self, close: &str, depth: usize) -> Result<Rc<Row>, String> {
        let (mut entries, mut rest) = (Vec::new(), None);
        while !self.accept(close) {
            if rest.is_some() || (!entries.is_empty() && !self.accept(",")) {
                return Err(self.expected(&format!("`{close}`")));
            }
            let field = self.word("a field")?;
            if self.accept(":") {
                add(&mut entries, field, self.ty(depth + 1)?)?;
            } else {
                rest = Some(self.rest_of_row(field, "`:`")?);
            }
        }
        Ok(Row::new(entries, rest))
    }

    fn rest_of_row(&self, word: &str, otherwise: &str) -> Result<Name, String> {
        if is_variable(word) { Ok(word.into()) } else { Err(self.expected(otherwise)) }
    }
}

fn only(types: Vec<Type>) -> Option<Type> {
    <[Type; 1]>::try_from(types).ok().map(|[only]| only)
}

fn is_variable(word: &str) -> bool {
    matches!(word.as_bytes(), [b'a'..=b'z', digits @ ..] if digits.iter().all(u8::is_ascii_digit))
}

fn add(entries: &mut Vec<(Name, Type)>, name: &str, ty: Type) -> Result<(), String> {
    if entries.iter().any(|(earlier, _)| **earlier == *name) {
        return Err(format!("it has `{name}` twice"));
    }
    entries.push((name.into(), ty));
    Ok(())
}
