//! Turns a tree-sitter tree into the index's tree and declarations, in one pass.

use crate::grammar::{Context, Declared, Grammar, KindFacts, KindTable, children, lists};
use crate::names::Marks;
use diagnostics::text::shortened;
use source_index::tree::{self, Flow, Receiver, Tree, Usage};
use source_index::{Declaration, DeclarationKind, Kind, Role};
use std::collections::HashSet;
use std::ops::Range;
use tree_sitter::{Node, TreeCursor};

/// Far above what people write, and low enough that asking for a node's ancestors stays cheap.
pub const MAX_DEPTH: usize = 5_000;

pub struct Walked {
    pub kinds: Vec<Kind>,
    pub tree: Tree,
    pub declarations: Vec<Declaration>,
}

/// A node that the walk is inside.
struct Frame<'a> {
    facts: &'a KindFacts,
    index: usize,
    has_named_child: bool,
    /// These are restored on leaving.
    path_len: usize,
    inside: Option<DeclarationKind>,
    receiver: Option<&'a str>,
    globals_len: usize,
}

struct Walker<'a> {
    table: &'a KindTable,
    text: &'a str,
    ancestors: Vec<Node<'a>>,
    frames: Vec<Frame<'a>>,
    path: Vec<String>,
    inside: Option<DeclarationKind>,
    /// By the grammar's number for a kind.
    kind_indexes: Vec<Option<u16>>,
    kinds: Vec<Kind>,
    nodes: Vec<tree::Node>,
    /// For each string that the walk is in: its frame, and where its text resumes.
    literals: Vec<(usize, usize)>,
    declarations: Vec<Declaration>,
    implicit: Vec<(Declaration, Option<u32>)>,
    marks: Marks<'a>,
}

/// Fails with the offset at which the tree gets too deep.
pub fn walk(grammar: &Grammar, table: &KindTable, tree: &tree_sitter::Tree, text: &str) -> Result<Walked, usize> {
    let mut walker = Walker {
        table,
        text,
        ancestors: Vec::new(),
        frames: Vec::new(),
        path: Vec::new(),
        inside: None,
        kind_indexes: vec![None; table.len()],
        kinds: Vec::new(),
        nodes: Vec::with_capacity(tree.root_node().descendant_count()),
        literals: Vec::new(),
        declarations: Vec::new(),
        implicit: Vec::new(),
        marks: Marks { grammar, table, text, receiver: None, globals: Vec::new(), marked: Vec::new() },
    };
    let mut cursor = tree.walk();
    loop {
        let node = cursor.node();
        if walker.frames.len() > MAX_DEPTH {
            return Err(node.start_byte());
        }
        if walker.enter(&cursor) {
            if cursor.goto_first_child() {
                continue;
            }
            walker.leave();
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return Ok(walker.finish());
            }
            walker.leave();
        }
    }
}

impl<'a> Walker<'a> {
    fn push(&mut self, kind_id: u16, bytes: Range<usize>, is_statement: bool) {
        let kind = *self.kind_indexes[usize::from(kind_id)].get_or_insert_with(|| {
            let facts = self.table.get(kind_id);
            self.kinds.push(Kind { name: facts.name.clone(), role: facts.role });
            self.kinds.len() as u16 - 1
        });
        let parent = self.frames.last().map_or(0, |frame| frame.index as u32);
        let (start, end, after) = (bytes.start as u32, bytes.end as u32, self.nodes.len() as u32 + 1);
        self.nodes.push(tree::Node { kind, is_statement, start, end, after, parent, ..tree::Node::default() });
    }

    /// Adds the text of the innermost string up to `end`, as one token.
    fn push_literal_text(&mut self, end: usize) {
        let Some(&(frame, start)) = self.literals.last() else { return };
        let text = &self.text[start..end];
        let start = end - text.trim_start().len();
        self.push(self.ancestors[frame].kind_id(), start..start + text.trim().len(), false);
    }

    /// Whether the walk is directly in a string, or directly in one of its interpolations.
    fn is_in_literal_text(&self) -> bool {
        self.literals
            .last()
            .is_some_and(|(frame, _)| self.frames[frame + 1..].iter().all(|each| each.facts.is_interpolation))
    }

    /// Returns whether to visit its children, and then leave it.
    fn enter(&mut self, cursor: &TreeCursor<'a>) -> bool {
        let node = cursor.node();
        let (kind_id, bytes) = (node.kind_id(), node.byte_range());
        let (facts, parent) = (self.table.get(kind_id), self.frames.last().map(|frame| frame.facts));
        if bytes.is_empty() || (facts.is_named && node.is_extra()) {
            return false;
        }
        if self.is_in_literal_text() {
            if facts.is_interpolation {
                self.open(node, facts, self.frames.last().map_or(0, |frame| frame.index));
                return true;
            }
            let is_expression = parent.is_some_and(|parent| parent.is_interpolation)
                && self.ancestors.last().and_then(|parent| parent.named_child(0)) == Some(node);
            if !is_expression {
                return false;
            }
            self.push_literal_text(bytes.start);
            self.literals.last_mut().into_iter().for_each(|literal| literal.1 = bytes.end);
        }
        if !facts.is_named && node.child_count() == 0 {
            if !self.is_optional(node, &facts.name) {
                self.push(kind_id, bytes, false);
            }
            return false;
        }
        let is_listed =
            parent.is_some_and(|parent| parent.holds_statements) && facts.is_named && !facts.holds_statements;
        let index = self.nodes.len();
        self.push(kind_id, bytes.clone(), facts.is_statement || is_listed);
        let flow = self.flow(cursor);
        self.nodes[index].flow = flow;
        if !matches!(flow, Flow::Read | Flow::Name | Flow::Declared | Flow::Key) && facts.name == "identifier" {
            self.marks.mark(node, Usage::Read, Receiver::None);
        }
        let declared = match facts.declares {
            true => (self.marks.grammar.declare)(
                node,
                &Context { text: self.text, ancestors: &self.ancestors, inside: self.inside },
            ),
            false => Vec::new(),
        };
        self.open(node, facts, index);
        self.declare(declared, node, index);
        if facts.name == "number_literal" && self.text[bytes.clone()].starts_with(['-', '+']) {
            // C++'s grammar takes a sign into the number, unless a space follows it.
            self.push(kind_id, bytes.start..bytes.start + 1, false);
            self.push(kind_id, bytes.start + 1..bytes.end, false);
        }
        if facts.role == Role::Closure {
            self.inside = Some(DeclarationKind::Function);
        }
        self.marks.visit(node, facts, self.inside == Some(DeclarationKind::Function));
        if facts.role == Role::Literal {
            self.literals.push((self.frames.len() - 1, bytes.start));
        }
        true
    }

    fn flow(&mut self, cursor: &TreeCursor<'a>) -> Flow {
        let (Some(parent), Some(frame)) = (self.ancestors.last(), self.frames.last_mut()) else { return Flow::Read };
        let is_first = !std::mem::replace(&mut frame.has_named_child, true);
        let field = if frame.facts.flows.is_empty() { None } else { cursor.field_name() };
        let fits = |(_, wanted, tokens): &&(Flow, &'static str, &'static str)| {
            (wanted.is_empty() || (*wanted == "0" && is_first) || field == Some(wanted))
                && (tokens.is_empty() || parent.children(&mut parent.walk()).any(|child| lists(tokens, child.kind())))
        };
        match frame.facts.flows.iter().find(fits) {
            // Only its last expression is the value of a block.
            Some((Flow::Same, ..)) if frame.facts.holds_statements => {
                let node = cursor.node();
                let is_last =
                    !self.text[node.byte_range()].ends_with(';') && next_code(node).is_none_or(|next| !next.is_named());
                if is_last { Flow::Same } else { Flow::Read }
            }
            found => found.map_or(Flow::Read, |each| each.0),
        }
    }

    /// See [`Declaration::value_type`].
    fn value_type(&self, node: Node<'a>) -> Option<String> {
        let text = |each: Node<'_>| &self.text[each.byte_range()];
        let types: Vec<_> = children(node, "type").into_iter().map(text).collect();
        let declarators = children(node, "declarator").into_iter().flat_map(|each| text(each).split(['=', '{']).next());
        let marks: String = declarators.flat_map(|each| each.matches(['*', '&', '['])).collect();
        if types.is_empty() {
            let value = ["value", "right"].iter().find_map(|field| node.child_by_field_name(field))?;
            return Some(format!("= {}", shortened(text(value), 100)));
        }
        Some(types.join(", ") + &marks)
    }

    fn open(&mut self, node: Node<'a>, facts: &'a KindFacts, index: usize) {
        let (path_len, globals_len) = (self.path.len(), self.marks.globals.len());
        self.frames.push(Frame {
            facts,
            index,
            has_named_child: false,
            path_len,
            inside: self.inside,
            receiver: self.marks.receiver,
            globals_len,
        });
        self.ancestors.push(node);
    }

    fn leave(&mut self) {
        let depth = self.frames.len().saturating_sub(1);
        let (Some(&node), Some(frame)) = (self.ancestors.last(), self.frames.last()) else { return };
        let (index, is_own_node) = (frame.index, !frame.facts.is_interpolation || !self.is_in_literal_text());
        let is_empty = self.nodes.len() == index + 1;
        if self.literals.last().is_some_and(|(frame, _)| *frame == depth) {
            if !is_empty {
                self.push_literal_text(node.end_byte());
            }
            self.literals.pop();
        } else if is_own_node && is_empty && (node.child_count() > 0 || depth == 0) {
            // All its tokens were optional, or comments.
            self.nodes.pop();
        }
        let after = self.nodes.len() as u32;
        self.nodes.get_mut(index).into_iter().for_each(|node| node.after = after);
        self.ancestors.pop();
        if let Some(frame) = self.frames.pop() {
            if frame.facts.declares
                && self.inside == Some(DeclarationKind::Function)
                && self.path.len() > frame.path_len
            {
                self.marks.globals.truncate(frame.globals_len);
            }
            self.path.truncate(frame.path_len);
            (self.inside, self.marks.receiver) = (frame.inside, frame.receiver);
        }
    }

    /// Whether a formatter may add or remove this token.
    fn is_optional(&self, token: Node<'a>, text: &str) -> bool {
        let (Some(parent), Some(frame)) = (self.ancestors.last(), self.frames.last()) else { return false };
        let parent_kind = frame.facts.name.as_str();
        match text {
            "," => {
                let rest = &self.text[token.end_byte()..];
                let is_last = match rest.trim_start().as_bytes().first() {
                    Some(b'/' | b'#') => {
                        next_code(token).is_none_or(|next| matches!(next.kind(), ")" | "]" | "}" | ">"))
                    }
                    next => matches!(next, Some(b')' | b']' | b'}' | b'>')),
                };
                let needs_two = parent_kind.starts_with("tuple") || parent_kind == "subscript";
                let commas = || parent.children(&mut parent.walk()).filter(|each| each.kind() == ",").count();
                let leaves_hole =
                    self.nodes.last().is_some_and(|previous| self.text[..previous.end as usize].ends_with([',', '[']));
                is_last && !leaves_hole && !(needs_two && commas() == 1)
            }
            ";" => self.marks.grammar.has_optional_semicolons && !parent_kind.starts_with("for_"),
            "(" | ")" if parent_kind == "parenthesized_expression" => {
                self.frames.iter().rev().nth(1).is_some_and(|outer| outer.facts.is_wrapper)
            }
            _ => text.trim().is_empty(),
        }
    }

    fn declare(&mut self, declared: Vec<Declared<'a>>, node: Node<'a>, index: usize) {
        let is_alone = declared.len() == 1;
        for each in declared {
            let outer = &self.path[..self.path.len().saturating_sub(usize::from(each.is_of_enclosing_type))];
            if let Some(kind) = each.kind {
                let declaration = Declaration {
                    id: None,
                    path: [outer, &each.path].concat(),
                    kind,
                    parameters: each.parameters,
                    is_prototype: each.is_prototype,
                    value_type: kind.is_state().then(|| self.value_type(node)).flatten(),
                    node: index as u32,
                };
                match each.is_implicit {
                    true => self.implicit.push((declaration, each.initializes.map(|name| name.start_byte() as u32))),
                    false => self.declarations.push(declaration),
                }
            }
            if is_alone && !each.kind.is_some_and(DeclarationKind::is_state) {
                self.path.extend(each.path);
                (self.inside, self.marks.receiver) = (each.kind, each.receiver.or(self.marks.receiver));
                if each.is_package {
                    self.frames.iter_mut().for_each(|frame| frame.path_len = self.path.len());
                }
            }
        }
    }

    fn finish(mut self) -> Walked {
        // Of the assignments to one field, an initializer declares it, or else the first.
        self.implicit.sort_by_key(|(_, initializes)| initializes.is_none());
        let (mut seen, mut initialized) = (HashSet::new(), Vec::new());
        for (declaration, initializes) in self.implicit {
            if seen.insert(declaration.path.clone()) {
                self.declarations.push(declaration);
                initialized.extend(initializes);
            }
        }
        self.declarations.sort_by_key(|declaration| declaration.node);
        self.marks.apply(&mut self.nodes, initialized);
        Walked { kinds: self.kinds, tree: Tree(self.nodes), declarations: self.declarations }
    }
}

fn next_code(node: Node<'_>) -> Option<Node<'_>> {
    std::iter::successors(node.next_sibling(), Node::next_sibling).find(|next| !next.is_extra())
}
