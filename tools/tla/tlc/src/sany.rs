//! Parses modules with SANY.

use crate::USE_NEWER_TLC;
use crate::event::Event;
use crate::jvm::Jvm;
use anyhow::Result;
use diagnostics::{Diagnostic, Severity};
use std::collections::BTreeMap;
use tla_model::model::Extent;
use tla_model::source_map::{SourceMap, Span, numbers_between, spans};
use tla_model::uses::{Symbol, Uses};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub span: Option<Span>,
    pub message: String,
}

impl Problem {
    /// The name or operator that this says is undefined.
    pub fn unknown_symbol(&self) -> Option<&str> {
        let openings = ["Unknown operator: `", "Could not find declaration or definition of symbol '"];
        openings.iter().find_map(|opening| self.message.strip_prefix(opening)?.strip_suffix("'."))
    }

    /// The name that this says has two definitions.
    pub fn twice_defined(&self) -> Option<&str> {
        let repeated = self.message.split_once("Multiple declarations or definitions for symbol ");
        let repeated = repeated.and_then(|(_, rest)| rest.split_whitespace().next()?.strip_suffix('.'));
        repeated.or_else(|| Some(self.message.split_once(" of '")?.1.split_once("' conflicts with")?.0))
    }

    pub fn diagnostic(&self, map: SourceMap<'_>) -> Diagnostic {
        match &self.span {
            Some(span) => map.error_at(span, &self.message),
            None => Diagnostic::error(map.rewrite(&self.message)),
        }
    }
}

#[derive(Debug, Default)]
pub struct Parsed {
    /// Empty exactly when every module was confirmed as parsed.
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
    /// What the modules asked for can see.
    pub symbols: BTreeMap<String, Symbol>,
    /// By module.
    pub definitions: BTreeMap<String, Vec<Extent>>,
    pub uses: Uses,
}

impl Parsed {
    pub fn error_diagnostics(&self, map: SourceMap<'_>) -> Vec<Diagnostic> {
        self.errors.iter().map(|error| error.diagnostic(map)).collect()
    }

    pub fn warning_diagnostics(&self, map: SourceMap<'_>) -> impl Iterator<Item = Diagnostic> {
        self.warnings.iter().map(move |warning| Diagnostic { severity: Severity::Warning, ..warning.diagnostic(map) })
    }
}

/// Parses modules that are in the JVM's working directory.
pub fn parse(jvm: &Jvm, modules: &[&str]) -> Result<Parsed> {
    Ok(read_output(&jvm.run_tool("formal.tlc.Parse", modules)?.1, modules))
}

pub fn read_output(output: &str, modules: &[&str]) -> Parsed {
    let mut parsed = Parsed::default();
    let mut unconfirmed = modules.to_vec();
    let mut text = Vec::new();
    for line in output.lines() {
        match Event::from_line(line) {
            Some(Ok(Event::Symbol(symbol))) => drop(parsed.symbols.insert(symbol.name.clone(), symbol)),
            Some(Ok(Event::Definition(each))) => drop(parsed.uses.definitions.insert(each.id, each)),
            Some(Ok(Event::Assumption { uses })) => parsed.uses.assumptions.push(uses),
            Some(Ok(Event::Extent { module, name, lines })) => {
                parsed.definitions.entry(module).or_default().push(Extent { name, lines });
            }
            Some(Ok(Event::Parsed { module })) => unconfirmed.retain(|name| *name != module),
            _ => text.push(line.trim()),
        }
    }
    parsed.definitions.values_mut().for_each(|extents| extents.sort_by_key(|each| (each.lines, each.name.clone())));
    read_problems(&text, &mut parsed);
    if unconfirmed.is_empty() {
        // The linter of SANY 1.8 gives its remarks no heading.
        parsed.warnings.append(&mut parsed.errors);
    } else if parsed.errors.is_empty() {
        let message = format!("SANY did not parse {}. It printed:\n{}", unconfirmed.join(", "), text.join("\n"));
        parsed.errors.push(Problem { span: None, message });
    }
    parsed
}

fn read_problems(lines: &[&str], parsed: &mut Parsed) {
    let (mut module, mut is_warning) = ("", false);
    for (index, line) in lines.iter().enumerate() {
        let paragraph = || {
            let following = lines[index + 1..].iter().copied().skip_while(|line| line.is_empty());
            following.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
        };
        let problem = if let Some(path) = line.strip_prefix("Parsing file ") {
            module = path.rsplit(['/', '\\']).next().and_then(|file| file.split('.').next()).unwrap_or(path);
            is_warning = false;
            continue;
        } else if line.starts_with("*** ") {
            is_warning = line.starts_with("*** Warnings");
            continue;
        } else if line.starts_with("***Parse Error***") {
            syntax_error(module, &paragraph(), &lines[index..])
        } else if line.starts_with("Lexical error") {
            lexical_error(module, line)
        } else if let Some((span, _)) = spans(line).next().filter(|(_, range)| *range == (0..line.len())) {
            Problem { span: Some(span), message: paragraph() }
        } else if *line == "Unknown location" {
            Problem { span: None, message: with_advice(paragraph()) }
        } else {
            continue;
        };
        let list = if is_warning { &mut parsed.warnings } else { &mut parsed.errors };
        // SANY reports an undefined infix operator twice, and repeats all errors after each module.
        let is_echo =
            problem.message.starts_with("Couldn't resolve ") && list.iter().any(|e| e.unknown_symbol().is_some());
        if !is_echo && !list.contains(&problem) {
            list.push(problem);
        }
    }
}

/// Imports are resolved before SANY runs, so the only module that it can miss is a file's second one.
fn with_advice(message: String) -> String {
    match message.starts_with("Cannot find source file for module ") {
        true => format!("{message} Only TLC 1.8.0 finds a module after another's end in one file. {USE_NEWER_TLC}"),
        false => message,
    }
}

/// The first ` at line 3, column 5` in `text`, and `text` without it.
fn take_position(module: &str, text: &str) -> Option<(Span, String)> {
    text.match_indices(" at line ").find_map(|(start, _)| {
        let ([line, column], rest) = numbers_between(&text[start..], [" at line ", ", column "])?;
        Some((Span { module: module.to_owned(), line, column }, format!("{}{rest}", &text[..start])))
    })
}

fn syntax_error(module: &str, text: &str, following: &[&str]) -> Problem {
    let (span, text) = match take_position(module, text) {
        Some((span, text)) => (Some(span), text.replace("\" and token \"", "\" after \"")),
        None => {
            let from_stack = || following.iter().find_map(|line| take_position(module, line)).map(|(span, _)| span);
            (spans(text).next().map(|(span, _)| span).or_else(from_stack), text.to_owned())
        }
    };
    Problem { span, message: format!("syntax error. {text}") }
}

fn lexical_error(module: &str, line: &str) -> Problem {
    let (span, text) = take_position(module, line).map_or((None, line.to_owned()), |(span, text)| (Some(span), text));
    let escape = text.split_once("\"\\u").and_then(|(_, rest)| u32::from_str_radix(rest.get(..4)?, 16).ok());
    let message = match escape.and_then(char::from_u32) {
        Some(character) => format!(
            "this TLC cannot read `{character}` ({}) here. Outside comments, write ASCII. Unicode operators and \
             strings need TLC 1.8.0: see the `tlc` attribute.",
            character.escape_unicode()
        ),
        None => text.replace(", after : \"\"", "").replace("  ", " "),
    };
    Problem { span, message }
}
