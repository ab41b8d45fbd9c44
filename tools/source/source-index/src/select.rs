//! Resolves selectors, and writes them.

use crate::sources::without_trait;
use crate::{DeclarationKind, Role, Sources, Symbol, Syntax, UnparsedPart, tokens};
use source_places::{Language, LinkKind, Selector, SourceEnd};

#[derive(Clone, Copy, PartialEq)]
pub struct Selection<'a> {
    pub symbol: Symbol<'a>,
    pub syntax: Syntax<'a>,
    pub kind: LinkKind,
}

pub enum Failure<'a> {
    NoSymbol,
    SeveralSymbols(Vec<Symbol<'a>>),
    /// In C#, a field that is declared together with another.
    SharedDeclaration(Symbol<'a>),
    /// The number of matches is not `expected_matches`.
    Matches(Symbol<'a>, Vec<Syntax<'a>>),
    /// The symbol, or another that fits as well, may lie in this part; or the part lies in the symbol.
    Unparsed(&'a UnparsedPart),
}

impl<'a> Selection<'a> {
    pub fn of_symbol(symbol: Symbol<'a>) -> Self {
        let kind = if symbol.kind().is_state() { LinkKind::State } else { LinkKind::Declaration };
        Self { symbol, syntax: symbol.syntax(), kind }
    }

    /// None outside every declaration.
    pub fn of_node(syntax: Syntax<'a>) -> Option<Self> {
        let is_step = syntax.node().is_statement || matches!(syntax.role(), Role::Call | Role::Assignment);
        match syntax.declared().next() {
            Some(symbol) if !is_step => Some(Self::of_symbol(symbol)),
            _ => {
                let kind = if is_step { LinkKind::Step } else { LinkKind::Declaration };
                Some(Self { symbol: syntax.member()?, syntax, kind })
            }
        }
    }

    pub fn describe(self) -> SourceEnd {
        let node = self.syntax.describe();
        SourceEnd {
            kind: self.kind,
            language: self.symbol.file.language,
            symbol: self.symbol.id(),
            name: self.symbol.name().to_owned(),
            member: if self.symbol.syntax() == self.syntax { node.clone() } else { self.symbol.syntax().describe() },
            node,
        }
    }
}

/// A `symbol` in a language other than C#, such as `Pool::take(usize)`.
pub struct SymbolPath<'a> {
    /// It starts with a separator, and so is a whole path and not a suffix.
    is_whole: bool,
    pub segments: Vec<&'a str>,
    parameters: Option<&'a str>,
}

fn same_but_for_spaces(one: &str, other: &str) -> bool {
    tokens::words(one) == tokens::words(other)
}

impl<'a> SymbolPath<'a> {
    pub fn parse(symbol: &'a str) -> Self {
        let symbol = symbol.trim();
        let starts_parameters = |at: &usize| !(symbol[..*at].ends_with("operator") && symbol[*at..].starts_with("()"));
        let open = symbol.match_indices('(').map(|(at, _)| at).find(starts_parameters);
        let (path, parameters) = match open.filter(|_| symbol.ends_with(')')) {
            Some(open) => (&symbol[..open], Some(&symbol[open + 1..symbol.len() - 1])),
            None => (symbol, None),
        };
        let (mut segments, mut rest) = (Vec::new(), path);
        loop {
            // The trait in `<Pool as From<a::B>>` has separators of its own.
            let skipped = if rest.starts_with('<') { rest.rfind(">::").unwrap_or(0) } else { 0 };
            let end = [rest[skipped..].find("::"), rest[skipped..].find('.')].into_iter().flatten().min();
            let Some(end) = end.map(|end| skipped + end) else { break };
            segments.push(rest[..end].trim());
            rest = &rest[end + if rest[end..].starts_with('.') { 1 } else { 2 }..];
        }
        segments.push(rest.trim());
        let is_whole = segments.len() > 1 && segments[0].is_empty();
        Self { is_whole, segments: segments.split_off(usize::from(is_whole)), parameters }
    }

    pub fn name(&self) -> &'a str {
        self.segments.last().copied().unwrap_or_default()
    }

    pub fn fits(&self, symbol: Symbol<'_>) -> bool {
        let path = &symbol.declaration.path;
        let is_same = |(wanted, actual): (&&str, &String)| {
            *wanted == without_trait(actual) || (wanted.starts_with('<') && same_but_for_spaces(wanted, actual))
        };
        (if self.is_whole { self.segments.len() == path.len() } else { self.segments.len() <= path.len() })
            && self.segments.iter().rev().zip(path.iter().rev()).all(is_same)
            && self.parameters.is_none_or(|list| same_but_for_spaces(&format!("({list})"), &symbol.parameter_list()))
    }
}

/// The message for [`Failure::Unparsed`].
pub fn explain_unparsed(symbol: &str, part: &UnparsedPart) -> String {
    let relation = if part.may_declare(&SymbolPath::parse(symbol).segments) { "may be declared in" } else { "holds" };
    format!("`{symbol}` {relation} code that did not parse.\n{}", part.cause)
}

pub fn is_documentation_id(symbol: &str) -> bool {
    matches!(symbol.as_bytes(), [b'T' | b'M' | b'F' | b'P' | b'E', b':', next, ..] if *next != b':')
}

pub fn check_selector(selector: &Selector) -> Result<(), &'static str> {
    let (position, count) = (selector.position.unwrap_or(1), selector.expected_matches.unwrap_or(1));
    let is_blank = |text: &Option<String>| text.as_ref().is_some_and(|text| text.trim().is_empty());
    let is_only_trivia = |tokens: &String| tokens::skip_trivia(Language::Csharp, tokens).is_empty();
    Err(match () {
        () if selector.symbol.trim().is_empty() => "`symbol` is blank",
        () if is_blank(&selector.file) || is_blank(&selector.syntax) => "`file` and `syntax` cannot be blank",
        () if selector.tokens.as_ref().is_some_and(is_only_trivia) => "`tokens` has no token",
        () if !(1..=count).contains(&position) => "`match` must be from 1 to `expected_matches`",
        () if count > 1 && !selector.selects_inside() => "`match` and `expected_matches` need `tokens` or `syntax`",
        () if is_documentation_id(&selector.symbol) && selector.tokens.is_some() && selector.syntax.is_none() => {
            "in C#, `tokens` needs `syntax`, such as \"ExpressionStatement\""
        }
        () => return Ok(()),
    })
}

/// Whether `end` is `path`, or its last components.
pub fn path_ends_with(path: &str, end: &str) -> bool {
    path.strip_suffix(end.trim_start_matches("./")).is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

fn prefer<'a>(symbols: &mut Vec<Symbol<'a>>, is_better: impl Fn(&Symbol<'a>) -> bool) {
    if symbols.iter().any(&is_better) {
        symbols.retain(is_better);
    }
}

/// The nodes in `scope` that a selector's `syntax` and `tokens` describe, in pre-order.
pub fn matching_nodes<'a>(scope: Syntax<'a>, selector: &Selector) -> Vec<Syntax<'a>> {
    let fits = |each: &Syntax<'_>| {
        is_candidate(*each, selector) && selector.tokens.as_ref().is_none_or(|pattern| tokens::matches(*each, pattern))
    };
    scope.descendants().filter(fits).collect()
}

/// Whether a node is of the kind that a selector asks for.
pub fn is_candidate(syntax: Syntax<'_>, selector: &Selector) -> bool {
    selector.syntax.as_ref().map_or(syntax.node().is_statement, |kind| syntax.kind() == kind)
}

impl<'a> Sources<'a> {
    /// The declarations that a selector's `symbol` and `file` name.
    pub fn lookup(&self, selector: &Selector) -> Vec<Symbol<'a>> {
        let is_in_file =
            |each: &Symbol<'_>| selector.file.as_ref().is_none_or(|end| path_ends_with(&each.file.path, end));
        if is_documentation_id(&selector.symbol) {
            return self.named(&selector.symbol).iter().copied().filter(is_in_file).collect();
        }
        let path = SymbolPath::parse(&selector.symbol);
        let fits = |each: &Symbol<'_>| each.file.language != Language::Csharp && path.fits(*each) && is_in_file(each);
        let mut found: Vec<_> = self.named(path.name()).iter().copied().filter(fits).collect();
        // A prototype yields to its own definition, and to no other twin.
        let definitions: Vec<_> = found.iter().copied().filter(|each| !each.declaration.is_prototype).collect();
        found.retain(|each| !each.declaration.is_prototype || !definitions.iter().any(|other| defines(*other, *each)));
        // A field and its getter, or a type and its constructor, share a name.
        let is_function = |each: &Symbol<'_>| each.kind() == DeclarationKind::Function;
        if found.iter().filter(|each| !is_function(each)).count() == 1 {
            prefer(&mut found, |each| is_function(each) == selector.selects_inside());
        }
        found
    }

    /// A part that did not parse, and that may declare what a selector's `symbol` and `file` name.
    pub fn part_that_may_declare(&self, selector: &Selector) -> Option<&'a UnparsedPart> {
        let path = SymbolPath::parse(&selector.symbol);
        let files =
            self.files.iter().filter(|file| !file.unparsed.is_empty() && !is_documentation_id(&selector.symbol));
        let files = files.filter(|file| selector.file.as_ref().is_none_or(|end| path_ends_with(&file.path, end)));
        files.flat_map(|file| &file.unparsed).find(|part| part.may_declare(&path.segments))
    }

    pub fn select(&self, selector: &Selector) -> Result<Selection<'a>, Failure<'a>> {
        if let Some(part) = self.part_that_may_declare(selector) {
            return Err(Failure::Unparsed(part));
        }
        let symbols = self.lookup(selector);
        let symbol = match symbols[..] {
            [] => return Err(Failure::NoSymbol),
            [only] => only,
            _ => return Err(Failure::SeveralSymbols(symbols)),
        };
        if symbol.file.language == Language::Csharp && symbol.syntax().declared().count() > 1 {
            return Err(Failure::SharedDeclaration(symbol));
        }
        // A type exists whatever its members are, and its digest covers them.
        let needs_all_code = symbol.kind() != DeclarationKind::Type || selector.selects_inside();
        if let Some(part) = symbol.syntax().unparsed_parts().next().filter(|_| needs_all_code) {
            return Err(Failure::Unparsed(part));
        }
        if !selector.selects_inside() {
            return Ok(Selection::of_symbol(symbol));
        }
        let found = matching_nodes(symbol.syntax(), selector);
        let chosen = found.get(selector.position.unwrap_or(1).wrapping_sub(1));
        let chosen = chosen.filter(|_| found.len() == selector.expected_matches.unwrap_or(1));
        chosen.and_then(|syntax| Selection::of_node(*syntax)).ok_or(Failure::Matches(symbol, found))
    }

    /// The plainest selector that names just `symbol`, if there is one. `inside` has its `syntax` and `tokens`.
    pub fn selector_for(&self, symbol: Symbol<'a>, inside: &Selector) -> Option<Selector> {
        let (path, separator) = (&symbol.declaration.path, symbol.separator());
        let short = symbol.owner().into_iter().chain([symbol.name()]).collect::<Vec<_>>().join(separator);
        let with_trait = path[path.len().saturating_sub(2)..].join(separator);
        let names = match &symbol.declaration.id {
            Some(id) => vec![id.clone()],
            None => [short, with_trait, symbol.qualified_name(), format!("{separator}{}", symbol.qualified_name())]
                .into_iter()
                .flat_map(|name| [name.clone(), name + &symbol.parameter_list()])
                .collect(),
        };
        let file = &symbol.file.path;
        let files = [None, file.rsplit('/').next(), Some(file.as_str())];
        files
            .into_iter()
            .flat_map(|file| names.iter().map(move |name| (name, file)))
            .map(|(name, file)| Selector { symbol: name.clone(), file: file.map(str::to_owned), ..inside.clone() })
            .find(|selector| self.lookup(selector) == [symbol] && self.part_that_may_declare(selector).is_none())
    }

    /// A selector for a node inside a member. It gives `syntax` if `with_syntax`, or if the node needs it.
    pub fn selector_for_node(&self, syntax: Syntax<'a>, with_syntax: bool) -> Option<Selector> {
        let member = syntax.member()?;
        let needs_syntax = with_syntax || syntax.file.language == Language::Csharp || !syntax.node().is_statement;
        let mut inside = Selector {
            syntax: needs_syntax.then(|| syntax.kind().to_owned()),
            tokens: Some(tokens::render(syntax)),
            ..Selector::default()
        };
        let twins = matching_nodes(member.syntax(), &inside);
        let position = twins.iter().position(|each| *each == syntax)?;
        if twins.len() > 1 {
            (inside.position, inside.expected_matches) = (Some(position + 1), Some(twins.len()));
        }
        self.selector_for(member, &inside)
    }
}

fn defines(definition: Symbol<'_>, prototype: Symbol<'_>) -> bool {
    definition.kind() == prototype.kind() && definition.owner() == prototype.owner()
}
