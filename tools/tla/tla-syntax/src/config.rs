//! TLC's `.cfg` files.
//!
//! TLC silently stops reading a cfg at a character that it cannot lex, and so can skip invariants. It is therefore only
//! ever given what [`Config`] prints.

use crate::lexer::{Kind, Lexer, Token};
use crate::{Name, Position, SyntaxError};
use diagnostics::text::did_you_mean;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

const MAX_SET_NESTING: usize = 100;

/// The keywords that take names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Keyword {
    Specification,
    Init,
    Next,
    Invariant,
    Property,
    Constraint,
    ActionConstraint,
    View,
    Symmetry,
    Alias,
    Postcondition,
    Periodic,
    Reward,
    Possible,
}

/// The first spelling of each keyword is the one that is printed.
const SPELLINGS: [(&str, Keyword); 19] = [
    ("SPECIFICATION", Keyword::Specification),
    ("INIT", Keyword::Init),
    ("NEXT", Keyword::Next),
    ("INVARIANT", Keyword::Invariant),
    ("INVARIANTS", Keyword::Invariant),
    ("PROPERTY", Keyword::Property),
    ("PROPERTIES", Keyword::Property),
    ("CONSTRAINT", Keyword::Constraint),
    ("CONSTRAINTS", Keyword::Constraint),
    ("ACTION_CONSTRAINT", Keyword::ActionConstraint),
    ("ACTION_CONSTRAINTS", Keyword::ActionConstraint),
    ("VIEW", Keyword::View),
    ("SYMMETRY", Keyword::Symmetry),
    ("ALIAS", Keyword::Alias),
    ("POSTCONDITION", Keyword::Postcondition),
    ("POSTCONDITIONS", Keyword::Postcondition),
    ("_PERIODIC", Keyword::Periodic),
    ("_RL_REWARD", Keyword::Reward),
    ("_POSSIBLE", Keyword::Possible),
];

/// Every word that starts a section.
pub fn keywords() -> impl Iterator<Item = &'static str> {
    SPELLINGS.iter().map(|(spelling, _)| *spelling).chain(["CONSTANT", "CONSTANTS", "CHECK_DEADLOCK"])
}

impl Keyword {
    pub fn spelling(self) -> &'static str {
        SPELLINGS.iter().find(|(_, keyword)| *keyword == self).map_or("", |(spelling, _)| spelling)
    }

    fn takes_several(self) -> bool {
        use Keyword::*;
        matches!(self, Invariant | Property | Constraint | ActionConstraint | Postcondition | Possible)
    }
}

/// A value in the few forms that a cfg allows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Literal {
    pub text: String,
    pub model_values: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Assigned {
    /// `Name = value`, or `Name(arguments) = value`
    Value { arguments: Vec<Literal>, value: Literal },
    /// `Name <- Definition`
    Definition(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Constant {
    pub name: Name,
    /// The `M` of `Name <- [M] Definition`.
    pub module: Option<String>,
    pub assigned: Assigned,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Config {
    pub constants: Vec<Constant>,
    pub sections: BTreeMap<Keyword, Vec<Name>>,
    pub check_deadlock: Option<bool>,
}

impl Config {
    pub fn names(&self, keyword: Keyword) -> &[Name] {
        self.sections.get(&keyword).map_or(&[], Vec::as_slice)
    }

    /// Makes cfgs that differ only in layout and comments equal.
    pub fn without_positions(mut self) -> Self {
        let names = self.sections.values_mut().flatten().chain(self.constants.iter_mut().map(|each| &mut each.name));
        names.for_each(|name| name.position = Position { line: 1, column: 1 });
        self
    }
}

impl fmt::Display for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Constant { name, module, assigned } in &self.constants {
            let module = module.as_ref().map_or_else(String::new, |module| format!("[{module}] "));
            write!(f, "CONSTANT {}", name.text)?;
            match assigned {
                Assigned::Definition(definition) => writeln!(f, " <- {module}{definition}")?,
                Assigned::Value { arguments, value } => {
                    if !arguments.is_empty() {
                        write!(f, "({})", arguments.iter().map(|each| &*each.text).collect::<Vec<_>>().join(", "))?;
                    }
                    writeln!(f, " = {module}{}", value.text)?;
                }
            }
        }
        for (keyword, names) in &self.sections {
            names.iter().try_for_each(|name| writeln!(f, "{} {}", keyword.spelling(), name.text))?;
        }
        let mut deadlock = self.check_deadlock.iter();
        deadlock.try_for_each(|&check| writeln!(f, "CHECK_DEADLOCK {}", if check { "TRUE" } else { "FALSE" }))
    }
}

pub fn parse(text: &str) -> Result<Config, SyntaxError> {
    parse_with(Parser::new(text)?)
}

/// Like [`parse`], but integers may be negative, and of any size.
pub fn parse_for_apalache(text: &str) -> Result<Config, SyntaxError> {
    parse_with(Parser { takes_any_integer: true, ..Parser::new(text)? })
}

fn parse_with(mut parser: Parser<'_>) -> Result<Config, SyntaxError> {
    let mut config = Config::default();
    while let Some(token) = parser.next {
        parser.section(token, &mut config)?;
    }
    Ok(config)
}

/// Reads `text` as one literal, if that is all it is.
pub fn parse_literal(text: &str) -> Option<Literal> {
    let mut parser = Parser::new(text).ok()?;
    parser.literal().ok().filter(|_| parser.next.is_none())
}

/// The `---- CONFIG Name ----` part of a `.tla` file, on its own lines, with the others emptied.
pub fn embedded_in(module_text: &str) -> Option<String> {
    let is_header = |line: &str| line.starts_with("----") && line.trim_start_matches(['-', ' ']).starts_with("CONFIG ");
    let header = module_text.lines().position(is_header)?;
    let lines = module_text.lines().skip(header + 1).take_while(|line| !line.starts_with("===="));
    Some("\n".repeat(header + 1) + &lines.collect::<Vec<_>>().join("\n"))
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    next: Option<Token<'a>>,
    takes_any_integer: bool,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Result<Self, SyntaxError> {
        let mut lexer = Lexer::new(text);
        Ok(Self { next: lexer.next_code()?, lexer, takes_any_integer: false })
    }

    fn advance(&mut self) -> Result<(), SyntaxError> {
        self.next = self.lexer.next_code()?;
        Ok(())
    }

    fn position(&self) -> Position {
        self.next.map_or(self.lexer.position(), |token| token.position)
    }

    fn accept(&mut self, text: &str) -> Result<bool, SyntaxError> {
        let found = self.next.is_some_and(|token| token.text == text);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    fn expected(&self, what: &str, advice: &str) -> SyntaxError {
        let found = match self.next {
            None => "the end of the file".to_owned(),
            Some(token) if token.text.is_ascii() => format!("`{}`", token.text.escape_debug()),
            Some(token) => format!("`{}` ({})", token.text, token.text.escape_default()),
        };
        SyntaxError::new(self.position(), format!("expected {what}, and found {found}.{advice}"))
    }

    fn require(&mut self, text: &str) -> Result<(), SyntaxError> {
        if self.accept(text)? { Ok(()) } else { Err(self.expected(&format!("`{text}`"), "")) }
    }

    fn at_section_end(&self) -> bool {
        self.next.is_none_or(|token| keywords().any(|keyword| keyword == token.text))
    }

    fn name(&mut self, what: &str) -> Result<Name, SyntaxError> {
        match self.next {
            Some(token) if token.kind == Kind::Word && !self.at_section_end() => self.advance().map(|()| token.name()),
            Some(token) if token.text == "," => Err(self.expected(what, " Separate names with spaces, not commas.")),
            _ => Err(self.expected(what, " A cfg holds only names here; define the expression in the module.")),
        }
    }

    fn section(&mut self, token: Token<'a>, config: &mut Config) -> Result<(), SyntaxError> {
        if !self.at_section_end() {
            return Err(self.expected("a keyword such as INVARIANT", &did_you_mean(token.text, keywords())));
        }
        self.advance()?;
        let twice = || SyntaxError::new(token.position, format!("{} may appear only once", token.text));
        if let Some(&(_, keyword)) = SPELLINGS.iter().find(|(spelling, _)| *spelling == token.text) {
            let what = format!("a name after {}", token.text);
            if !keyword.takes_several() {
                let earlier = config.sections.insert(keyword, vec![self.name(&what)?]);
                return earlier.map_or(Ok(()), |_| Err(twice()));
            }
            while !self.at_section_end() {
                config.sections.entry(keyword).or_default().push(self.name(&what)?);
            }
        } else if token.text == "CHECK_DEADLOCK" {
            let check = self.accept("TRUE")?;
            if !check && !self.accept("FALSE")? {
                return Err(self.expected("TRUE or FALSE", ""));
            }
            return config.check_deadlock.replace(check).map_or(Ok(()), |_| Err(twice()));
        } else {
            while !self.at_section_end() {
                config.constants.push(self.constant()?);
            }
        }
        Ok(())
    }

    /// A name such as `Send`, `Net!Send`, `\prec` or `++`.
    fn operator(&mut self) -> Result<Name, SyntaxError> {
        let is_operator_part = |token: &Token<'_>| {
            token.kind == Kind::Symbol
                && token.text.is_ascii()
                && !"= <- << ( ) [ ] { } , ; . \" '".contains(token.text)
        };
        let Some(first) = self.next.filter(|token| is_operator_part(token) || ["-", "<"].contains(&token.text)) else {
            let mut name = self.name("the name of a constant or definition")?;
            while self.accept("!")? {
                name.text = format!("{}!{}", name.text, self.name("a name after `!`")?.text);
            }
            return Ok(name);
        };
        let mut name = first.name();
        self.advance()?;
        let touches = |name: &Name, token: &Token<'_>| {
            token.position == Position { column: name.position.column + name.text.len() as u32, ..name.position }
        };
        while let Some(part) =
            self.next.filter(|part| part.kind == Kind::Symbol && part.text != "<-" && touches(&name, part))
        {
            name.text.push_str(part.text);
            self.advance()?;
        }
        Ok(name)
    }

    fn constant(&mut self) -> Result<Constant, SyntaxError> {
        let name = self.operator()?;
        if self.accept("<-")? {
            let module = self.module_scope()?;
            return Ok(Constant { name, module, assigned: Assigned::Definition(self.operator()?.text) });
        }
        let mut arguments = Vec::new();
        if self.accept("(")? {
            arguments.push(self.literal()?);
            while self.accept(",")? {
                arguments.push(self.literal()?);
            }
            self.require(")")?;
        }
        if !self.accept("=")? {
            let advice = did_you_mean(&name.text, keywords());
            return Err(self.expected(&format!("`=` or `<-` after {}", name.text), &advice));
        }
        let start = self.position();
        let module = self.module_scope().map_err(|_| not_a_literal(start, "a record or a function"))?;
        let value = self.literal()?;
        // An operator here continues the value, as in `1..3`. The next constant would start a line, or be a name.
        if self
            .next
            .is_some_and(|next| next.kind == Kind::Symbol && next.text != "," && next.position.line == start.line)
        {
            return Err(not_a_literal(start, "an expression"));
        }
        Ok(Constant { name, module, assigned: Assigned::Value { arguments, value } })
    }

    fn module_scope(&mut self) -> Result<Option<String>, SyntaxError> {
        if !self.accept("[")? {
            return Ok(None);
        }
        let module = self.name("a module's name")?;
        self.require("]").map(|()| Some(module.text))
    }

    fn literal(&mut self) -> Result<Literal, SyntaxError> {
        let mut literal = Literal { text: String::new(), model_values: Vec::new() };
        self.literal_part(&mut literal, 0).map(|()| literal)
    }

    fn literal_part(&mut self, literal: &mut Literal, depth: usize) -> Result<(), SyntaxError> {
        let Some(token) = self.next else { return Err(self.expected("a value", "")) };
        let error = |message: String| Err(SyntaxError::new(token.position, message));
        match (token.kind, token.text) {
            (_, "{") if depth == MAX_SET_NESTING => {
                return error(format!("sets nest more than {MAX_SET_NESTING} deep"));
            }
            (_, "{") => return self.set(literal, depth),
            (_, "-") if self.takes_any_integer => {
                self.advance()?;
                let digits = self.next.filter(|next| next.text.bytes().all(|byte| byte.is_ascii_digit()));
                literal.text.extend(["-", digits.ok_or_else(|| self.expected("a number", ""))?.text]);
                return self.advance();
            }
            (_, "-") => return Err(not_a_literal(token.position, "a negative number")),
            (_, "<<") => return Err(not_a_literal(token.position, "a tuple")),
            (_, "[") => return Err(not_a_literal(token.position, "a record or a function")),
            (Kind::Str, _) | (_, "TRUE" | "FALSE") => {}
            (Kind::Word, digits) if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                if digits.parse::<i32>().is_err() && !self.takes_any_integer {
                    return error(format!("{digits} is too large. TLC's integers end at {}.", i32::MAX));
                }
            }
            (Kind::Word, name) if crate::is_identifier(name) && !self.at_section_end() => {
                literal.model_values.push(name.to_owned());
            }
            _ => return Err(self.expected("a value", "")),
        }
        literal.text.push_str(token.text);
        self.advance()
    }

    fn set(&mut self, literal: &mut Literal, depth: usize) -> Result<(), SyntaxError> {
        self.require("{")?;
        literal.text.push('{');
        if !self.accept("}")? {
            self.literal_part(literal, depth + 1)?;
            while self.accept(",")? {
                literal.text.push_str(", ");
                self.literal_part(literal, depth + 1)?;
            }
            self.require("}")?;
        }
        literal.text.push('}');
        Ok(())
    }
}

fn not_a_literal(position: Position, what: &str) -> SyntaxError {
    SyntaxError::new(
        position,
        format!(
            "a cfg cannot hold {what}, only natural numbers, strings, TRUE, FALSE, model values and sets of them. \
             Give the value in the target's `constants`, which takes any expression, or define it in the module and \
             write `Name <- Definition`."
        ),
    )
}
