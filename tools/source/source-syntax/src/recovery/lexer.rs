//! Splits C++ into tokens with no grammar, and says how deep in brackets each lies.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Word,
    Literal,
    Mark,
    If,
    Else,
    Endif,
    OtherDirective,
}

pub struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub start: usize,
    /// A bracket has the depth of what is around it.
    pub depth: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_code(&self) -> bool {
        matches!(self.class, Class::Word | Class::Literal | Class::Mark)
    }

    /// By convention, since definitions are not read.
    pub fn is_macro(&self) -> bool {
        self.class == Class::Word && !self.text.contains(char::is_lowercase)
    }
}

pub fn bytes(tokens: &[Token<'_>]) -> Range<usize> {
    tokens.first().map_or(0, |first| first.start)..tokens.last().map_or(0, Token::end)
}

pub fn is_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

fn line_len(text: &str) -> usize {
    let is_end = |at: &usize| !text[..*at].trim_end_matches('\r').ends_with('\\');
    text.match_indices('\n').map(|(at, _)| at).find(is_end).unwrap_or(text.len())
}

fn quoted_len(text: &str) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), 1);
    while *bytes.get(at)? != bytes[0] {
        at += match bytes[at..] {
            [b'\n', ..] => return None,
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', ..] => 2,
            _ => 1,
        };
    }
    Some(at + 1)
}

fn block_comment_len(text: &str) -> Option<usize> {
    Some(text[2..].find("*/")? + 4)
}

fn directive_len(text: &str) -> Option<usize> {
    let mut at = 0;
    loop {
        let rest = &text[at..];
        at += match rest.as_bytes() {
            [] | [b'\n', ..] => return Some(at),
            [b'/', b'/', ..] => line_len(rest),
            [b'/', b'*', ..] => block_comment_len(rest)?,
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', b'\n', ..] => 2,
            [b'"' | b'\'', ..] => quoted_len(rest).unwrap_or(1),
            _ => rest.chars().next()?.len_utf8(),
        };
    }
}

/// The class and length of the token that starts `text`.
fn token(text: &str) -> Option<(Class, usize)> {
    let word_len = |text: &str| text.find(|each| !is_word(each)).unwrap_or(text.len());
    let (word, after) = text.split_at(word_len(text));
    Some(match text.as_bytes() {
        [b'#', ..] => {
            let name = text[1..].trim_start_matches([' ', '\t']);
            let class = match &name[..word_len(name)] {
                "if" | "ifdef" | "ifndef" => Class::If,
                "else" | "elif" | "elifdef" | "elifndef" => Class::Else,
                "endif" => Class::Endif,
                "" => return None,
                _ => Class::OtherDirective,
            };
            (class, directive_len(text)?)
        }
        [b'"' | b'\'', ..] => (Class::Literal, quoted_len(text)?),
        [b'0'..=b'9', ..] => (Class::Literal, text.find(|each| !is_word(each) && each != '\'').unwrap_or(text.len())),
        [b':', b':', ..] => (Class::Mark, 2),
        // A digraph would hide a brace, and a joined line a name.
        [b'<', b'%', ..] | [b'%', b'>' | b':', ..] | [b'\\', ..] => return None,
        _ if word.is_empty() => (Class::Mark, text.chars().next()?.len_utf8()),
        _ if matches!(word, "R" | "LR" | "uR" | "UR" | "u8R") && after.starts_with('"') => {
            let closing = format!("){}\"", &after[1..after.find('(')?]);
            (Class::Literal, word.len() + after.find(&closing)? + closing.len())
        }
        _ => (Class::Word, word.len()),
    })
}

/// An `#if` that has not ended. Each list has the closing brackets that are awaited.
struct Conditional {
    at_start: Vec<u8>,
    after_branches: Option<Vec<u8>>,
    has_else: bool,
}

/// None unless the brackets pair up in the same way whichever branch each `#if` takes.
pub fn tokens(text: &str) -> Option<Vec<Token<'_>>> {
    let (mut tokens, mut awaited, mut conditionals) = (Vec::new(), Vec::new(), Vec::<Conditional>::new());
    let mut rest = text.trim_start_matches('\u{feff}').trim_start();
    while !rest.is_empty() {
        let len = match rest.as_bytes() {
            [b'/', b'/', ..] => line_len(rest),
            [b'/', b'*', ..] => block_comment_len(rest)?,
            [b'\\', b'\r' | b'\n', ..] if text[..text.len() - rest.len()].ends_with([' ', '\t']) => 1,
            _ => {
                let (class, len) = token(rest)?;
                let depth_before = awaited.len();
                follow(class, &rest[..len], &mut awaited, &mut conditionals)?;
                let depth = depth_before.min(awaited.len());
                tokens.push(Token { class, text: &rest[..len], start: text.len() - rest.len(), depth });
                len
            }
        };
        rest = rest[len..].trim_start();
    }
    (awaited.is_empty() && conditionals.is_empty()).then_some(tokens)
}

fn follow(class: Class, text: &str, awaited: &mut Vec<u8>, conditionals: &mut Vec<Conditional>) -> Option<()> {
    match (class, text) {
        (Class::If, _) => {
            conditionals.push(Conditional { at_start: awaited.clone(), after_branches: None, has_else: false })
        }
        (Class::Else | Class::Endif, _) => {
            let mut open = conditionals.pop()?;
            let agrees = open.after_branches.get_or_insert_with(|| awaited.clone()) == awaited;
            if !agrees || (class == Class::Endif && !open.has_else && open.at_start != *awaited) {
                return None;
            }
            if class == Class::Else {
                open.has_else = text[1..].trim_start().starts_with("else");
                awaited.clone_from(&open.at_start);
                conditionals.push(open);
            }
        }
        (_, "(") => awaited.push(b')'),
        (_, "[") => awaited.push(b']'),
        (_, "{") => awaited.push(b'}'),
        (_, ")" | "]" | "}") => return awaited.pop_if(|last| *last == text.as_bytes()[0]).map(drop),
        _ => {}
    }
    Some(())
}
