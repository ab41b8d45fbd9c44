//! A syntax node together with its text.

use source_syntax::tree_sitter::Node;
use std::iter;
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Code<'a> {
    node: Node<'a>,
    source: &'a str,
}

impl PartialEq for Code<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

impl<'a> Code<'a> {
    pub fn new(node: Node<'a>, source: &'a str) -> Self {
        Self { node, source }
    }

    fn with(self, node: Node<'a>) -> Self {
        Self { node, ..self }
    }

    /// `kinds` are separated by spaces.
    pub fn is(self, kinds: &str) -> bool {
        kinds.split(' ').any(|kind| kind == self.node.kind())
    }

    pub fn bytes(self) -> Range<usize> {
        self.node.byte_range()
    }

    pub fn start(self) -> usize {
        self.node.start_byte()
    }

    /// Without the comments that some grammars count as a statement's end.
    pub fn token_bytes(self) -> Range<usize> {
        let last = iter::successors(Some(self), |each| each.parts().into_iter().rfind(|it| !it.bytes().is_empty()));
        self.start()..last.last().unwrap_or(self).bytes().end
    }

    /// What its first line has before it.
    pub fn line_before(self) -> &'a str {
        self.source[..self.start()].rsplit('\n').next().unwrap_or_default()
    }

    /// The root of its file.
    pub fn root(self) -> Self {
        self.ancestors().last().unwrap_or(self)
    }

    pub fn line(self) -> usize {
        self.node.start_position().row + 1
    }

    pub fn text(self) -> &'a str {
        &self.source[self.bytes()]
    }

    /// Its tokens, with nothing between them.
    pub fn compact(self) -> String {
        self.descendants().filter(|each| each.node.child_count() == 0).map(Self::text).collect()
    }

    pub fn contains(self, other: Self) -> bool {
        self.start() <= other.start() && other.bytes().end <= self.bytes().end
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.node.child_by_field_name(name).map(|node| self.with(node))
    }

    pub fn field_text(self, name: &str) -> &'a str {
        self.field(name).map_or("", Self::text)
    }

    pub fn parent(self) -> Option<Self> {
        self.node.parent().map(|node| self.with(node))
    }

    pub fn is_in(self, kinds: &str) -> bool {
        self.parent().is_some_and(|parent| parent.is(kinds))
    }

    /// From the parent outwards.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        iter::successors(self.parent(), |each| each.parent())
    }

    pub fn enclosing(self, kinds: &str) -> Option<Self> {
        self.ancestors().find(|each| each.is(kinds))
    }

    /// With punctuation and keywords, but no comments.
    pub fn parts(self) -> Vec<Self> {
        self.node.children(&mut self.node.walk()).filter(|node| !node.is_extra()).map(|node| self.with(node)).collect()
    }

    pub fn part(self, kinds: &str) -> Option<Self> {
        self.parts().into_iter().find(|part| part.is(kinds))
    }

    pub fn children(self) -> Vec<Self> {
        self.parts().into_iter().filter(|part| part.node.is_named()).collect()
    }

    pub fn first_child(self) -> Option<Self> {
        self.children().first().copied()
    }

    /// The parent's children before it, nearest first.
    pub fn earlier(self) -> Vec<Self> {
        let siblings = self.parent().map(Self::children).unwrap_or_default();
        siblings.into_iter().rev().filter(|each| each.bytes().end <= self.start()).collect()
    }

    pub fn later(self) -> Vec<Self> {
        let siblings = self.parent().map(Self::children).unwrap_or_default();
        siblings.into_iter().filter(|each| each.start() >= self.bytes().end).collect()
    }

    /// It and all below it, in the order of the text.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.descendants_outside("")
    }

    /// The same, without what is inside nodes of these kinds.
    pub fn descendants_outside(self, kinds: &str) -> impl Iterator<Item = Self> {
        let mut pending = vec![self];
        iter::from_fn(move || {
            let next = pending.pop()?;
            if !next.is(kinds) {
                pending.extend(next.parts().into_iter().rev());
            }
            Some(next)
        })
    }
}
