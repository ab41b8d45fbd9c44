//! One indexed file.

use crate::UnparsedPart;
use crate::tree::{Flow, Node, Tree};
use diagnostics::Location;
use serde::{Deserialize, Serialize};
use source_places::{Language, SourceNode};
use std::ops::Range;
use std::sync::OnceLock;

#[derive(Debug, Serialize, Deserialize)]
pub struct SourceFile {
    /// As messages show it.
    pub path: String,
    pub language: Language,
    pub text: String,
    /// Of its tokens.
    #[serde(default)]
    pub sha256: String,
    pub kinds: Vec<Kind>,
    pub tree: Tree,
    /// In the order of their nodes.
    pub declarations: Vec<Declaration>,
    /// The documentation IDs that names in C# refer to.
    #[serde(default)]
    pub targets: Vec<String>,
    /// The comments in C# that mention a link.
    #[serde(default)]
    pub comments: Vec<Comment>,
    /// The parts of C++ that `tree` lacks, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unparsed: Vec<UnparsedPart>,
    #[serde(skip)]
    pub line_starts: OnceLock<Vec<usize>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Kind {
    pub name: String,
    pub role: Role,
}

/// What a kind of node means, in any language.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    #[default]
    Other,
    Assignment,
    Await,
    Block,
    Branch,
    Call,
    Catch,
    Closure,
    Finally,
    /// A string. Its tokens are the expressions in it, and the text around them.
    Literal,
    Lock,
    Loop,
    Throw,
    Try,
    Using,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Declaration {
    /// The documentation ID, in C#.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The names of the enclosing declarations, and its own.
    pub path: Vec<String>,
    pub kind: DeclarationKind,
    /// A function's parameter types; in Python, their names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<String>,
    /// A function without a body, or in C# a virtual one; or a field that is declared elsewhere too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_prototype: bool,
    /// A field's type as it is written, or else `=` and its first value. In C#, any integer is `int`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value_type: Option<String>,
    pub node: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DeclarationKind {
    Type,
    Function,
    Field,
    /// A variable outside any type.
    Global,
    /// A property, an indexer or an event.
    Property,
}

impl DeclarationKind {
    pub fn is_state(self) -> bool {
        matches!(self, Self::Field | Self::Global)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comment {
    /// Without its delimiters.
    pub body: Range<usize>,
    /// Where the token that follows it starts.
    pub next_token: usize,
}

impl SourceFile {
    /// None for a file without tokens.
    pub fn root(&self) -> Option<Syntax<'_>> {
        (!self.tree.0.is_empty()).then(|| self.syntax(0))
    }

    pub fn syntax(&self, index: u32) -> Syntax<'_> {
        Syntax { file: self, index }
    }

    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Syntax<'_>> {
        (0..self.tree.0.len() as u32).map(|index| self.syntax(index))
    }

    /// Sets `sha256`. A front end does this last.
    pub fn sealed(mut self) -> Self {
        let unparsed_text = || String::from_iter(self.unparsed.iter().map(|part| &self.text[part.bytes.clone()]));
        self.sha256 =
            self.root().map_or_else(|| system::files::sha256(unparsed_text().as_bytes()), crate::tokens::digest);
        self
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts
            .get_or_init(|| [0].into_iter().chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect())
    }

    pub fn line_of(&self, offset: usize) -> u32 {
        self.line_starts().partition_point(|start| *start <= offset) as u32
    }

    /// Columns count UTF-16 units, as editors do.
    pub fn location(&self, offset: usize) -> Location {
        let line = self.line_of(offset);
        let before = &self.text[self.line_starts()[line as usize - 1]..offset];
        Location::new(&self.path, line, before.encode_utf16().count() as u32 + 1)
    }
}

/// A node, with its file.
#[derive(Clone, Copy)]
pub struct Syntax<'a> {
    pub file: &'a SourceFile,
    pub index: u32,
}

impl PartialEq for Syntax<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.file, other.file) && self.index == other.index
    }
}

impl Eq for Syntax<'_> {}

impl std::hash::Hash for Syntax<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (std::ptr::from_ref(self.file), self.index).hash(state);
    }
}

impl<'a> Syntax<'a> {
    pub fn node(self) -> &'a Node {
        &self.file.tree.0[self.index as usize]
    }

    pub fn kind(self) -> &'a str {
        &self.file.kinds[usize::from(self.node().kind)].name
    }

    pub fn role(self) -> Role {
        self.file.kinds[usize::from(self.node().kind)].role
    }

    pub fn flow(self) -> Flow {
        self.node().flow
    }

    /// The first child whose value goes that way.
    pub fn child(self, flow: Flow) -> Option<Self> {
        self.children().find(|child| child.flow() == flow)
    }

    /// Whether one of its own tokens is `text`.
    pub fn has(self, text: &str) -> bool {
        self.children().any(|child| child.text() == text)
    }

    pub fn bytes(self) -> Range<usize> {
        self.node().start as usize..self.node().end as usize
    }

    pub fn text(self) -> &'a str {
        &self.file.text[self.bytes()]
    }

    pub fn location(self) -> Location {
        self.file.location(self.bytes().start)
    }

    /// The first and the last.
    pub fn lines(self) -> (u32, u32) {
        let bytes = self.bytes();
        (self.file.line_of(bytes.start), self.file.line_of(bytes.end.saturating_sub(1).max(bytes.start)))
    }

    pub fn is_token(self) -> bool {
        self.node().after == self.index + 1
    }

    /// The documentation ID of what this name refers to.
    pub fn target(self) -> Option<&'a str> {
        self.file.targets.get(self.node().target.checked_sub(1)? as usize).map(String::as_str)
    }

    pub fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| self.file.syntax(self.node().parent))
    }

    /// This node first, and the root last.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |each| each.parent())
    }

    /// In pre-order, so this node comes first.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> {
        (self.index..self.node().after).map(move |index| self.file.syntax(index))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let child_at = move |index| (index < self.node().after).then(|| self.file.syntax(index));
        std::iter::successors(child_at(self.index + 1), move |child| child_at(child.node().after))
    }

    pub fn tokens(self) -> impl DoubleEndedIterator<Item = Self> {
        self.descendants().filter(|each| each.is_token())
    }

    /// Whether `other` is this node or lies in it.
    pub fn holds(self, other: Self) -> bool {
        std::ptr::eq(self.file, other.file) && (self.index..self.node().after).contains(&other.index)
    }

    /// Those that lie in it. The root has all of the file's.
    pub fn unparsed_parts(self) -> impl Iterator<Item = &'a UnparsedPart> {
        self.file.unparsed.iter().filter(move |part| self.index == 0 || self.bytes().contains(&part.bytes.start))
    }

    pub fn describe(self) -> SourceNode {
        SourceNode {
            location: self.location(),
            last_line: self.lines().1,
            bytes: self.bytes(),
            syntax: self.kind().to_owned(),
            sha256: crate::tokens::digest(self),
        }
    }
}
