//! Marks the names that are read, called, or declared as local variables.

use crate::grammar::{Grammar, KindFacts, KindTable, children};
use source_index::tree::{self, Receiver, Usage};
use tree_sitter::Node;

pub struct Marks<'a> {
    pub grammar: &'a Grammar,
    pub table: &'a KindTable,
    pub text: &'a str,
    /// The name of the enclosing method's own object.
    pub receiver: Option<&'a str>,
    /// The names in a `global` statement of the enclosing Python function.
    pub globals: Vec<&'a str>,
    /// By where the name starts.
    pub marked: Vec<(u32, Usage, Receiver)>,
}

impl<'a> Marks<'a> {
    pub fn visit(&mut self, node: Node<'a>, facts: &KindFacts, is_in_function: bool) {
        if let Some((object, name)) = facts.member.and_then(|_| self.member(node)) {
            self.mark(name, Usage::Read, self.receiver_of(object));
        }
        if let Some(field) = facts.call {
            let callee = if facts.member.is_some() { Some(node) } else { node.child_by_field_name(field) };
            callee.into_iter().for_each(|callee| self.call(callee));
        }
        let assigns = || facts.name == "range_clause" && node.children(&mut node.walk()).any(|each| each.kind() == "=");
        if let Some(field) = facts.local.filter(|_| is_in_function && !assigns()) {
            children(node, field).into_iter().for_each(|pattern| self.declare(pattern));
        }
        match facts.name.as_str() {
            "global_statement" => {
                self.globals.extend(children(node, "").iter().map(|name| &self.text[name.byte_range()]))
            }
            "token_tree" => self.macro_arguments(node),
            _ => {}
        }
    }

    pub fn mark(&mut self, name: Node<'_>, usage: Usage, receiver: Receiver) {
        self.marked.push((name.start_byte() as u32, usage, receiver));
    }

    fn receiver_of(&self, mut object: Option<Node<'_>>) -> Receiver {
        while let Some(inner) = object.filter(|each| each.kind() == "parenthesized_expression") {
            object = inner.named_child(0);
        }
        match object.map(|object| self.text[object.byte_range()].trim_start_matches('*')) {
            None => Receiver::None,
            Some(text) if matches!(text, "self" | "this") || Some(text) == self.receiver => Receiver::Own,
            Some(_) => Receiver::Other,
        }
    }

    /// The object and the name, if `node` is a member.
    fn member(&self, node: Node<'a>) -> Option<(Option<Node<'a>>, Node<'a>)> {
        let (object, name) = self.table.of(node).member?;
        let mut name = node.child_by_field_name(name)?;
        while let Some(inner) = name.child_by_field_name("name") {
            name = inner;
        }
        Some((node.child_by_field_name(object), name))
    }

    fn call(&mut self, mut callee: Node<'a>) {
        loop {
            if let Some((object, name)) = self.member(callee) {
                return self.mark(name, Usage::Call, self.receiver_of(object));
            }
            // Past type arguments, but not into the call that gives the callee.
            let inner = ["function", "name"].iter().find_map(|field| callee.child_by_field_name(field));
            match inner.or_else(|| callee.named_child(0).filter(|_| callee.kind() == "generic_type")) {
                Some(inner) if self.table.of(callee).call.is_none() => callee = inner,
                _ if callee.child_count() == 0 => return self.mark(callee, Usage::Call, Receiver::None),
                _ => return,
            }
        }
    }

    fn declare(&mut self, pattern: Node<'a>) {
        let mut pending = vec![pattern];
        while let Some(node) = pending.pop() {
            let facts = self.table.of(node);
            let is_place = facts.member.is_some() || facts.name.starts_with("subscript");
            match facts.part {
                _ if is_place => {}
                Some(field) => pending.extend(children(node, field)),
                None if node.child_count() > 0 || self.globals.contains(&&self.text[node.byte_range()]) => {}
                None => self.mark(node, Usage::Local, Receiver::None),
            }
        }
    }

    /// The arguments of a Rust macro are only tokens.
    fn macro_arguments(&mut self, tree: Node<'a>) {
        let tokens: Vec<_> = tree.children(&mut tree.walk()).filter(|token| !token.is_extra()).collect();
        let all = self.text;
        let text = |index: usize| tokens.get(index).map_or("", |token| &all[token.byte_range()]);
        for index in (0..tokens.len()).filter(|index| matches!(tokens[*index].kind(), "identifier" | "integer_literal"))
        {
            let is_member = index >= 2 && matches!(text(index - 1), "." | "::");
            let usage = if text(index + 1).starts_with('(') { Usage::Call } else { Usage::Read };
            self.mark(tokens[index], usage, self.receiver_of(is_member.then(|| tokens[index - 2])));
        }
    }

    /// Gives each token its mark, but for those at `initialized`. Of two marks, the later kind of `Usage` wins.
    pub fn apply(mut self, nodes: &mut [tree::Node], mut initialized: Vec<u32>) {
        self.marked.sort_unstable();
        initialized.sort_unstable();
        let mut marks = self.marked.into_iter().filter(|mark| initialized.binary_search(&mark.0).is_err()).peekable();
        for (node, _) in nodes.iter_mut().zip(1..).filter(|(node, next)| node.after == *next) {
            while let Some((start, usage, receiver)) = marks.next_if(|mark| mark.0 <= node.start) {
                if start == node.start {
                    (node.usage, node.receiver) = (usage, receiver);
                }
            }
        }
    }
}
