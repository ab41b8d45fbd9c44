//! A module's text, to cut and to search at the lines and columns that SANY gives.

use diagnostics::Diagnostic;
use serde::Deserialize;
use std::ops::Range;
use tla_syntax::Name;
use tla_syntax::annotations::{self, Annotation};

const SPACE: u16 = b' ' as u16;
const NEW_LINE: u16 = b'\n' as u16;

/// A line and a column.
pub type Place = (usize, usize);

/// A statement at the top level of a module.
#[derive(Debug, Deserialize)]
pub struct Unit {
    pub start: Place,
    pub end: Place,
    #[serde(flatten)]
    pub kind: UnitKind,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum UnitKind {
    Instance,
    Needed,
    Unneeded { replacement: String },
}

/// In UTF-16, as SANY counts columns.
pub struct Text {
    whole: Vec<u16>,
    /// The same with spaces in place of comments.
    code: Vec<u16>,
    line_starts: Vec<usize>,
    pub name: Name,
    pub imports: Vec<Name>,
}

fn without_tabs(text: &str) -> String {
    let (mut plain, mut column) = (String::with_capacity(text.len()), 0);
    for character in text.chars() {
        let after = tla_syntax::columns_after(column, character);
        match character {
            '\t' => plain.extend((column..after).map(|_| ' ')),
            _ => plain.push(character),
        }
        column = if character == '\n' { 0 } else { after };
    }
    plain
}

fn is_blank(unit: &u16) -> bool {
    [SPACE, NEW_LINE].contains(unit)
}

fn is_word(unit: &u16) -> bool {
    u8::try_from(*unit).is_ok_and(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

impl Text {
    pub fn new(text: &str, shown: &str) -> Result<Self, Diagnostic> {
        let text = without_tabs(text);
        let module = tla_syntax::module::scan(&text).map_err(|error| error.in_file(shown))?;
        let (mut whole, mut code, mut line_starts) = (Vec::new(), Vec::new(), Vec::new());
        for (line, its_code) in text.lines().zip(module.code.lines()) {
            line_starts.push(whole.len());
            whole.extend(line.encode_utf16());
            code.extend(its_code.encode_utf16());
            code.resize(whole.len(), SPACE);
            whole.push(NEW_LINE);
            code.push(NEW_LINE);
        }
        Ok(Self { whole, code, line_starts, name: module.name, imports: module.imports })
    }

    pub fn code(&self) -> String {
        String::from_utf16_lossy(&self.code)
    }

    fn offset(&self, (line, column): Place) -> usize {
        let start = self.line_starts.get(line.saturating_sub(1)).copied().unwrap_or(self.code.len());
        (start + column.saturating_sub(1)).min(self.code.len())
    }

    /// Each stretch of spaces and comments.
    fn gaps(&self) -> impl Iterator<Item = Range<usize>> {
        self.runs(is_blank)
    }

    fn runs(&self, belongs: fn(&u16) -> bool) -> impl Iterator<Item = Range<usize>> {
        let ends = self.code.chunk_by(move |one, other| belongs(one) == belongs(other)).scan(0, |end, run| {
            *end += run.len();
            Some(*end - run.len()..*end)
        });
        ends.filter(move |run| belongs(&self.code[run.start]))
    }

    fn string(&self, range: Range<usize>) -> String {
        String::from_utf16_lossy(&self.whole[range])
    }

    /// The `@type` of the definition at `start`. It stands before the definition, or after its `LOCAL`.
    pub fn annotation(&self, start: Place) -> Option<String> {
        let start = self.offset(start);
        self.type_in(self.gaps().find(|gap| gap.end == start)?)
    }

    fn type_in(&self, gap: Range<usize>) -> Option<String> {
        annotations::in_gap(&self.string(gap))
            .filter_map(|each| if let Annotation::Type(ty) = each { Some(ty) } else { None })
            .last()
    }

    /// Each `@typeAlias`, as its name and its type.
    pub fn aliases(&self) -> Vec<(String, String)> {
        let all = self.gaps().flat_map(|gap| annotations::in_gap(&self.string(gap)).collect::<Vec<_>>());
        all.filter_map(|each| if let Annotation::Alias(name, ty) = each { Some((name, ty)) } else { None }).collect()
    }

    /// The module with only the needed units. It then has no constants or variables, so no `WITH` either.
    pub fn cut(&self, units: &[Unit]) -> String {
        let mut kept = self.code.clone();
        // Every annotation goes on one line, in the place of the comments that held it.
        let mut insertions: Vec<_> = self
            .gaps()
            .filter_map(|gap| Some((gap.end, self.type_in(gap)?)))
            .map(|(at, ty)| (at, format!("\n\\* @type: {ty};\n")))
            .collect();
        for unit in units {
            let (start, end) = (self.offset(unit.start), (self.offset(unit.end) + 1).min(kept.len()));
            let (from, replacement) = match &unit.kind {
                UnitKind::Needed => continue,
                UnitKind::Unneeded { replacement } => (start, replacement.as_str()),
                UnitKind::Instance => {
                    let is_with = |word: &Range<usize>| self.string(word.clone()) == "WITH";
                    let words = self.runs(is_word).filter(|word| (start..end).contains(&word.start));
                    ({ words }.find(is_with).map_or(end, |with| with.start), "")
                }
            };
            kept[from..end].iter_mut().filter(|unit| **unit != NEW_LINE).for_each(|unit| *unit = SPACE);
            insertions.retain(|(at, _)| !(from..end).contains(at));
            insertions.extend((!replacement.is_empty()).then(|| (from, format!("\n{replacement}\n"))));
        }
        insertions.sort();
        let (mut text, mut done) = (String::new(), 0);
        for (at, insertion) in insertions {
            // What follows keeps its column, which may align it with a list's bullets.
            let column = kept[..at].iter().rev().take_while(|unit| **unit != NEW_LINE).count();
            text.extend([String::from_utf16_lossy(&kept[done..at]), insertion, " ".repeat(column)]);
            done = at;
        }
        text += &String::from_utf16_lossy(&kept[done..]);
        self.finished(&text)
    }

    fn finished(&self, text: &str) -> String {
        let lines = text.lines().map(str::trim_end).filter(|line| !line.is_empty());
        let mut text: String = lines.flat_map(|line| [line, "\n"]).collect();
        let aliases: String =
            self.aliases().iter().map(|(name, ty)| format!("\\* @typeAlias: {name} = {ty};\n")).collect();
        if !aliases.is_empty() {
            let end = tla_syntax::module::end_of_first_module(&text);
            text.insert_str(end, &format!("\n{aliases}{}_TypeAliases == TRUE\n", self.name.text));
        }
        text
    }

    /// The text with `suffix` on its own name, and on that of each import for which `is_renamed` holds.
    pub fn renamed(&self, suffix: &str, is_renamed: impl Fn(&str) -> bool) -> String {
        let (mut text, mut done, mut names_a_module, mut is_list) = (String::new(), 0, false, false);
        for range in self.runs(is_word) {
            let word = String::from_utf16_lossy(&self.code[range.clone()]);
            text += &self.string(done..range.end);
            done = range.end;
            if names_a_module && is_renamed(&word) {
                text += suffix;
            }
            let next = self.code[done..].iter().find(|unit| !is_blank(unit));
            is_list = word == "EXTENDS" || (is_list && next == Some(&u16::from(b',')));
            names_a_module = is_list || word == "MODULE" || word == "INSTANCE";
        }
        text + &self.string(done..self.whole.len())
    }
}
