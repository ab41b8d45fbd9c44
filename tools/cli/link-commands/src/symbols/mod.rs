//! `formal symbols`: looks things up in the sources. It ignores the model.

mod answer;
mod describe;

use crate::output::Format;
use crate::project::Target;
use answer::{Answer, Entry, Site, Writes};
use anyhow::Result;
use diagnostics::Diagnostics;
use diagnostics::text::did_you_mean;
use link_table::annotation::Selector;
use source_index::select::{SymbolPath, explain_unparsed, is_documentation_id, path_ends_with};
use source_index::tree::Usage;
use source_index::usage::Certainty;
use source_index::{Sources, Symbol, Syntax, UnparsedPart};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the declarations that have a name.
    Find {
        /// A simple name, a qualified one, or one with its parameter types.
        #[arg(long)]
        name: String,
        #[command(flatten)]
        target: Target,
    },
    /// Show one symbol's code.
    Show(OfSymbol),
    /// Give the declaration at a position, and a selector for the statement there.
    Resolve {
        #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
        line: u32,
        /// In UTF-16 units, from 1.
        #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
        column: Option<u32>,
        /// The end of the file's path.
        #[arg(long)]
        file: Option<String>,
        #[command(flatten)]
        target: Target,
    },
    /// List where a symbol is read, written or called.
    References(OfSymbol),
    /// List the calls of a function.
    Callers(OfSymbol),
    /// List the calls in a function.
    Callees(OfSymbol),
    /// Show a member with its locks, awaits, throws, using regions and field accesses.
    Describe(OfSymbol),
}

#[derive(clap::Args)]
pub struct OfSymbol {
    /// As a selector's `symbol`.
    #[arg(long)]
    id: String,
    /// The end of the path of its file.
    #[arg(long)]
    file: Option<String>,
    #[command(flatten)]
    target: Target,
}

impl Command {
    pub fn run(&self, format: Format) -> Result<u8> {
        let project = match self {
            Self::Find { target, .. } | Self::Resolve { target, .. } => target,
            Self::Show(of) | Self::References(of) | Self::Callers(of) | Self::Callees(of) | Self::Describe(of) => {
                &of.target
            }
        }
        .sources()?;
        Diagnostics::check(project.source_errors())?;
        let sources = Sources::new(&project.sets);
        let unparsed = sources.unparsed_parts().map(|part| part.cause.clone()).collect();
        let answer = Answer { unparsed, ..self.answer(&sources).unwrap_or_else(|failed| *failed) };
        format.print(&answer, || answer.render())?;
        Ok(u8::from(answer.error.is_some()))
    }

    fn answer<'a>(&self, sources: &Sources<'a>) -> Result<Answer, Box<Answer>> {
        let sites = |sites| Answer { sites: Some(sites), ..Answer::default() };
        let with_source = |parts: &[Symbol<'a>]| parts.iter().map(|each| Entry::with_source(sources, *each)).collect();
        Ok(match self {
            Self::Find { name, .. } => find(sources, name)?,
            Self::Show(of) => Answer { symbols: with_source(&of.parts(sources)?), ..Answer::default() },
            Self::Resolve { line, column, file, .. } => resolve(sources, *line, *column, file.as_deref())?,
            Self::References(of) => sites(of.uses(sources, |_| true)?),
            Self::Callers(of) => sites(of.uses(sources, |token| token.node().usage == Usage::Call)?),
            Self::Callees(of) => {
                let writes = Writes::new(sources);
                let tokens = of.parts(sources)?.into_iter().flat_map(|part| part.syntax().tokens());
                sites(
                    tokens
                        .filter(|token| token.node().usage == Usage::Call)
                        .map(|token| Site::to_referents(&writes, token))
                        .collect(),
                )
            }
            Self::Describe(of) => {
                let parts = of.parts(sources)?;
                Answer { symbols: with_source(&parts), ..describe::describe(sources, &parts) }
            }
        })
    }
}

fn not_found(sources: &Sources<'_>, name: &str) -> Box<Answer> {
    if let Some(part) = sources.part_that_may_declare(&Selector { symbol: name.to_owned(), ..Selector::default() }) {
        return Answer::failed(explain_unparsed(name, part), Vec::new());
    }
    let hint = did_you_mean(SymbolPath::parse(name).name(), sources.symbols().map(Symbol::name));
    Answer::failed(format!("nothing in the sources is named {name}.{hint}"), Vec::new())
}

fn with_name<'a>(sources: &Sources<'a>, name: &str) -> Vec<Symbol<'a>> {
    let path = SymbolPath::parse(name);
    match is_documentation_id(name) {
        true => sources.named(name).to_vec(),
        false => sources.named(path.name()).iter().copied().filter(|each| path.fits(*each)).collect(),
    }
}

fn find(sources: &Sources<'_>, name: &str) -> Result<Answer, Box<Answer>> {
    let symbols: Vec<_> = with_name(sources, name).into_iter().map(|each| Entry::new(sources, each)).collect();
    if symbols.is_empty() { Err(not_found(sources, name)) } else { Ok(Answer { symbols, ..Answer::default() }) }
}

impl OfSymbol {
    /// The one symbol. In C# it may be declared in several parts.
    fn parts<'a>(&self, sources: &Sources<'a>) -> Result<Vec<Symbol<'a>>, Box<Answer>> {
        let selector = Selector { symbol: self.id.clone(), file: self.file.clone(), ..Selector::default() };
        if let Some(part) = sources.part_that_may_declare(&selector) {
            return Err(Answer::failed(explain_unparsed(&self.id, part), Vec::new()));
        }
        let mut found = sources.lookup(&selector);
        if found.is_empty() {
            found = with_name(sources, &self.id);
            found.retain(|each| self.file.as_ref().is_none_or(|end| path_ends_with(&each.file.path, end)));
        }
        let first = found.first().ok_or_else(|| not_found(sources, &self.id))?.declaration;
        match found.len() == 1 || found.iter().all(|each| first.id.is_some() && each.declaration.id == first.id) {
            true => Ok(found),
            false => Err(Answer::failed(
                format!("{} is ambiguous.", self.id),
                found.iter().map(|each| Entry::new(sources, *each)).collect(),
            )),
        }
    }

    fn uses(&self, sources: &Sources<'_>, is_wanted: impl Fn(&Syntax<'_>) -> bool) -> Result<Vec<Site>, Box<Answer>> {
        let writes = Writes::new(sources);
        let of_library: Vec<_> = sources
            .nodes()
            .filter(|each| each.target() == Some(&self.id))
            .map(|each| (each, Certainty::Certain))
            .collect();
        let (id, uses) = match self.parts(sources) {
            Ok(parts) => (parts[0].id(), sources.references(parts[0])),
            Err(failed) if of_library.is_empty() => return Err(failed),
            Err(_) => (self.id.clone(), of_library),
        };
        Ok(uses
            .into_iter()
            .filter(|(token, _)| is_wanted(token))
            .map(|(token, certainty)| Site::new(&writes, token, vec![id.clone()], certainty))
            .collect())
    }
}

fn resolve(sources: &Sources<'_>, line: u32, column: Option<u32>, file: Option<&str>) -> Result<Answer, Box<Answer>> {
    let files: Vec<_> =
        sources.files.iter().filter(|each| file.is_none_or(|end| path_ends_with(&each.path, end))).collect();
    let [file] = files[..] else {
        return Err(Answer::failed(format!("{} files are meant. Name one with --file.", files.len()), Vec::new()));
    };
    let lines = |part: &UnparsedPart| file.line_of(part.bytes.start)..=file.line_of(part.bytes.end);
    if let Some(part) = file.unparsed.iter().find(|part| lines(part).contains(&line)) {
        let error = format!("{}:{line} has code that did not parse.\n{}", file.path, part.cause);
        return Err(Answer::failed(error, Vec::new()));
    }
    let covers = |each: &Syntax<'_>| {
        let position = |offset| Some(file.location(offset)).map(|at| (at.line, at.column));
        let (first, last) = each.lines();
        let has_column =
            |column| (position(each.bytes().start)..position(each.bytes().end)).contains(&Some((line, column)));
        (first..=last).contains(&line) && column.is_none_or(has_column)
    };
    let here: Vec<_> = file.symbols().filter(|each| covers(&each.syntax())).collect();
    let is_innermost = |one: &&Symbol<'_>| {
        !here.iter().any(|other| other.syntax() != one.syntax() && one.syntax().holds(other.syntax()))
    };
    let symbols: Vec<_> = here.iter().filter(is_innermost).map(|each| Entry::new(sources, *each)).collect();
    let statements: Vec<_> = file.nodes().filter(|each| each.node().is_statement && covers(each)).collect();
    let is_meant = |one: &&Syntax<'_>| {
        (column.is_some() || one.lines().0 == line)
            && !statements.iter().any(|other| other != *one && one.holds(*other))
    };
    let statements =
        statements.iter().filter(is_meant).filter_map(|each| sources.selector_for_node(*each, false)).collect();
    match symbols.len() {
        0 => Err(Answer::failed(format!("no declaration holds {}:{line}.", file.path), symbols)),
        1 => Ok(Answer { symbols, statements, ..Answer::default() }),
        _ => Err(Answer::failed(format!("{}:{line} is ambiguous. Give --column.", file.path), symbols)),
    }
}
