//! Says why a selector failed, what it may have meant, and which command repairs it.

mod candidates;

use crate::{Binding, Paired};
use diagnostics::text::shortened;
use link_table::annotation::Selector;
use link_table::{Problem, ProblemKind};
use source_index::select::{Failure, explain_unparsed, is_documentation_id};
use source_index::{Sources, Syntax, tokens};

use candidates::Adviser;
pub use candidates::{Advice, Candidate};

/// Looking for candidates reads all the code, and nobody reads the advice for more links than this.
const MAX_ADVISED: usize = 25;

/// `text` as one word for a POSIX shell.
pub fn quoted(text: &str) -> String {
    let is_plain =
        !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-./:@".contains(&byte));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', "'\\''")) }
}

/// `target` is a label, or plain files that are already quoted.
pub fn command(verb: &str, target: &str) -> String {
    format!("bazel run @rules_formal//:formal -- links {verb} {target}")
}

/// The flags of `links set` that give `selector`.
pub fn flags(selector: &Selector) -> String {
    let number = |number: Option<usize>| number.map(|number| number.to_string());
    let flags = [
        ("symbol", Some(selector.symbol.clone())),
        ("file", selector.file.clone()),
        ("syntax", selector.syntax.clone()),
        ("tokens", selector.tokens.clone()),
        ("match", number(selector.position)),
        ("expected-matches", number(selector.expected_matches)),
    ];
    let given = flags.into_iter().filter_map(|(name, value)| Some(format!("--{name} {}", quoted(&value?))));
    given.collect::<Vec<_>>().join(" ")
}

fn excerpt(syntax: Syntax<'_>) -> String {
    shortened(&tokens::render(syntax), 100)
}

impl Candidate<'_> {
    pub fn describe(&self) -> String {
        let code = if self.selector.selects_inside() { format!(": {}", excerpt(self.syntax)) } else { String::new() };
        format!("{}: {}{code}", self.syntax.location(), self.selector.symbol)
    }
}

/// Why a selector failed.
pub fn cause(sources: &Sources<'_>, selector: &Selector, failure: &Failure<'_>) -> (ProblemKind, String) {
    let symbol = &selector.symbol;
    match failure {
        Failure::NoSymbol => {
            let is_csharp = |file: &&source_index::SourceFile| file.language == link_table::Language::Csharp;
            let hint = match !is_documentation_id(symbol)
                && !sources.files.is_empty()
                && sources.files.iter().all(is_csharp)
            {
                true => " In C#, `symbol` is a documentation ID, such as `M:Acme.Pool.Take(System.Int32)`.",
                false => "",
            };
            let file = selector.file.as_ref().map_or("the sources".to_owned(), |file| format!("a file `{file}`"));
            (ProblemKind::Missing, format!("`{symbol}` is not declared in {file}.{hint}"))
        }
        Failure::SeveralSymbols(symbols) => {
            let places: Vec<_> = symbols.iter().take(5).map(|each| each.syntax().location().to_string()).collect();
            (
                ProblemKind::Ambiguous,
                format!("`{symbol}` names {} declarations, at {}.", symbols.len(), places.join(", ")),
            )
        }
        Failure::SharedDeclaration(shared) => {
            let at = shared.syntax().location();
            (
                ProblemKind::Ambiguous,
                format!("`{symbol}` is declared together with another field, at {at}. Declare it alone."),
            )
        }
        Failure::Unparsed(part) => (ProblemKind::Input, explain_unparsed(symbol, part)),
        Failure::Matches(member, found) => {
            let kind = selector.syntax.as_deref().unwrap_or("statement");
            let wanted = selector
                .tokens
                .as_ref()
                .map_or(kind.to_owned(), |tokens| format!("{kind} `{}`", shortened(tokens, 200)));
            let (name, expected) = (member.qualified_name(), selector.expected_matches.unwrap_or(1));
            let place = format!("{name} ({})", member.syntax().location());
            match found.len() {
                0 => (ProblemKind::Missing, format!("{place} has no {wanted}.")),
                count => {
                    let kind = if count > expected { ProblemKind::Ambiguous } else { ProblemKind::Missing };
                    (kind, format!("{place} has the {wanted} {count} times, and `expected_matches` is {expected}."))
                }
            }
        }
    }
}

fn advice_text(binding: &Binding<'_>, broken: &Paired<'_>, advice: &Advice<'_>) -> String {
    let label = &binding.settings.label;
    let list: String = advice.candidates.iter().map(|each| format!("\n  {}", each.describe())).collect();
    let id = format!("--binding {}", broken.id);
    let has_twins = matches!(broken.failure, Some(Failure::SeveralSymbols(_)));
    let dead_end = if has_twins { "No selector fits just one of them." } else { "Nothing in the code is like it." };
    match advice.candidates.first() {
        None => format!(
            "\n{dead_end}\nTo point it elsewhere: {} {id} --symbol SYMBOL\nTo drop it: {} {id}",
            command("set", label),
            command("remove", label)
        ),
        Some(_) if advice.is_certain => {
            format!("\nIt was renamed or moved:{list}\nTo repair it: {} --write", command("fix", label))
        }
        Some(first) => format!(
            "\nThe nearest in the code:{list}\nIf the model describes the first: {} {id} {}",
            command("set", label),
            flags(&first.selector)
        ),
    }
}

fn broken<'b, 'a>(binding: &'b Binding<'a>) -> impl Iterator<Item = &'b Paired<'a>> {
    binding.links.iter().chain(&binding.exclusions).filter(|each| each.failure.is_some())
}

/// Advice for the first `limit` of the broken links and exclusions.
pub fn advise<'b, 'a>(binding: &'b Binding<'a>, limit: usize) -> Vec<(&'b Paired<'a>, Advice<'a>)> {
    let adviser = Adviser::new(binding);
    let mut advised: Vec<_> = broken(binding).take(limit).map(|each| (each, adviser.advise(each))).collect();
    let certain = advised.iter().filter(|(_, advice)| advice.is_certain);
    let claims: Vec<_> = certain.map(|(each, advice)| (&each.selector, advice.candidates[0].syntax)).collect();
    // Code that did not parse may hold a candidate that is as good.
    let is_all_parsed = binding.sources.unparsed_parts().next().is_none();
    // Of two different pieces of code, only one can have become the candidate.
    for (each, advice) in advised.iter_mut().filter(|(_, advice)| advice.is_certain) {
        let claimed = advice.candidates[0].syntax;
        advice.is_certain =
            is_all_parsed && claims.iter().all(|(selector, syntax)| *syntax != claimed || **selector == each.selector);
    }
    advised
}

pub(crate) fn explain_failures(binding: &Binding<'_>) -> Vec<Problem> {
    let advised = advise(binding, MAX_ADVISED);
    let explain = |(index, broken): (usize, &Paired<'_>)| {
        let (kind, mut message) = cause(binding.sources, broken.selector.as_ref()?, broken.failure.as_ref()?);
        if let Some(at) = broken.endpoint().map(|endpoint| &endpoint.location) {
            let line = binding.model.text_at(at).lines().nth(at.line as usize - 1).unwrap_or_default();
            message += &format!("\nIn the model, line {}: {}", at.line, shortened(line.trim(), 100));
        }
        match advised.get(index) {
            _ if matches!(broken.failure, Some(Failure::SharedDeclaration(_) | Failure::Unparsed(_))) => {}
            Some((_, advice)) => message += &advice_text(binding, broken, advice),
            None => message += &format!("\nTo see what it may mean: {}", command("fix", &binding.settings.label)),
        }
        Some(broken.problem(kind, message))
    };
    broken(binding).enumerate().filter_map(explain).collect()
}
