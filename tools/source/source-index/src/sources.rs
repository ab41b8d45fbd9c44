//! Several source sets, and the symbols that they declare.

use crate::{Declaration, DeclarationKind, SourceFile, SourceSet, Syntax, UnparsedPart};
use source_places::Language;
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub struct Sources<'a> {
    /// A file that is in two sets is here once.
    pub files: Vec<&'a SourceFile>,
    /// By simple name, and by documentation ID.
    by_name: HashMap<&'a str, Vec<Symbol<'a>>>,
    /// Answers that are asked for again and again as a value is followed.
    pub(crate) referents: RefCell<HashMap<Syntax<'a>, Vec<Symbol<'a>>>>,
    pub(crate) bases: RefCell<HashMap<&'a str, HashSet<&'a str>>>,
    pub(crate) scalars: RefCell<HashMap<*const Declaration, bool>>,
}

impl<'a> Sources<'a> {
    pub fn new(sets: &'a [SourceSet]) -> Self {
        let mut seen = HashSet::new();
        let files = sets.iter().flat_map(|set| &set.files).filter(|file| seen.insert(&file.path)).collect();
        let (mut sources, mut by_name) = (Self { files, ..Self::default() }, HashMap::<_, Vec<_>>::new());
        for symbol in sources.symbols() {
            for key in [Some(symbol.name()), symbol.declaration.id.as_deref()].into_iter().flatten() {
                by_name.entry(key).or_default().push(symbol);
            }
        }
        sources.by_name = by_name;
        sources
    }

    pub fn symbols(&self) -> impl Iterator<Item = Symbol<'a>> {
        self.files.iter().flat_map(|file| file.symbols())
    }

    /// Those with this simple name or documentation ID.
    pub fn named(&self, name: &str) -> &[Symbol<'a>] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn unparsed_parts(&self) -> impl Iterator<Item = &'a UnparsedPart> {
        self.files.iter().flat_map(|file| &file.unparsed)
    }

    pub fn nodes(&self) -> impl Iterator<Item = Syntax<'a>> {
        self.files.iter().flat_map(|file| file.nodes())
    }
}

/// A declaration, with its file.
#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    pub file: &'a SourceFile,
    pub declaration: &'a Declaration,
}

impl PartialEq for Symbol<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.declaration, other.declaration)
    }
}

/// `Pool`, for `<Pool as Display>`.
pub(crate) fn without_trait(segment: &str) -> &str {
    segment.strip_prefix('<').and_then(|rest| rest.split_once(" as ")).map_or(segment, |(name, _)| name)
}

impl<'a> Symbol<'a> {
    pub fn name(self) -> &'a str {
        self.declaration.path.last().map_or("", String::as_str)
    }

    /// The simple name of the declaration that holds it.
    pub fn owner(self) -> Option<&'a str> {
        self.declaration.path.iter().rev().nth(1).map(|segment| without_trait(segment))
    }

    pub fn kind(self) -> DeclarationKind {
        self.declaration.kind
    }

    pub fn syntax(self) -> Syntax<'a> {
        self.file.syntax(self.declaration.node)
    }

    pub fn separator(self) -> &'static str {
        if matches!(self.file.language, Language::Rust | Language::Cpp) { "::" } else { "." }
    }

    pub fn qualified_name(self) -> String {
        self.declaration.path.join(self.separator())
    }

    /// The documentation ID, or else the qualified name.
    pub fn id(self) -> String {
        self.declaration.id.clone().unwrap_or_else(|| self.qualified_name())
    }

    /// A function's parameters in parentheses, and otherwise nothing.
    pub fn parameter_list(self) -> String {
        match self.kind() {
            DeclarationKind::Function => format!("({})", self.declaration.parameters.join(", ")),
            _ => String::new(),
        }
    }
}

impl SourceFile {
    pub fn symbols(&self) -> impl Iterator<Item = Symbol<'_>> {
        self.declarations.iter().map(|declaration| Symbol { file: self, declaration })
    }
}

impl<'a> Syntax<'a> {
    /// What this very node declares. `int a, b;` declares two.
    pub fn declared(self) -> impl Iterator<Item = Symbol<'a>> {
        let all = &self.file.declarations;
        let here = all[all.partition_point(|each| each.node < self.index)..].iter();
        here.take_while(move |each| each.node == self.index)
            .map(move |declaration| Symbol { file: self.file, declaration })
    }

    /// The innermost declaration that is or holds this node.
    pub fn member(self) -> Option<Symbol<'a>> {
        let mut enclosing = self.ancestors().filter_map(|each| each.declared().next());
        let innermost = enclosing.next()?;
        // In Python, a statement of a method can declare a field.
        let method = enclosing.next().filter(|outer| outer.kind() == DeclarationKind::Function);
        Some(method.filter(|_| innermost.kind().is_state()).unwrap_or(innermost))
    }
}
