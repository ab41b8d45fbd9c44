//! Marks the names that are written, called, or declared as local variables.

use crate::grammar::{Grammar, KindFacts, KindTable, children, lists};
use source_index::tree::{self, Receiver, Usage};
use tree_sitter::Node;

const ASSIGNMENTS: &str = "= += -= *= /= %= &= |= ^= <<= >>=";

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
        let has_one_of = |tokens| node.children(&mut node.walk()).any(|child| lists(tokens, child.kind()));
        let write = facts.write.filter(|(_, tokens)| tokens.is_empty() || has_one_of(tokens));
        let is_write = write.is_some();
        if let Some((field, _)) = write {
            children(node, field).into_iter().for_each(|place| self.write(place));
        }
        if let Some((object, name)) = facts.member.and_then(|_| self.member(node)) {
            self.mark(name, Usage::Read, self.receiver_of(object));
        }
        if let Some(field) = facts.call {
            let callee = if facts.member.is_some() { Some(node) } else { node.child_by_field_name(field) };
            callee.into_iter().for_each(|callee| self.call(callee));
            let name = callee.and_then(|callee| self.text[callee.byte_range()].rsplit('.').next());
            if name.is_some_and(|name| lists(self.grammar.mutating_functions, name)) {
                let arguments = node.child_by_field_name("arguments").map(|list| children(list, "0"));
                arguments.into_iter().flatten().for_each(|first| self.write(first));
            }
        }
        if let Some(field) = facts.local.filter(|_| is_in_function && !(facts.name == "range_clause" && is_write)) {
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

    fn mark(&mut self, name: Node<'_>, usage: Usage, receiver: Receiver) {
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

    /// Writing `a.b[i].c` changes `c`, and also `b` and `a`.
    fn write(&mut self, place: Node<'a>) {
        let mut pending = vec![place];
        while let Some(node) = pending.pop() {
            let facts = self.table.of(node);
            if let Some((object, name)) = self.member(node) {
                if facts.call.is_none() {
                    self.mark(name, Usage::Write, self.receiver_of(object));
                }
                pending.extend(object);
            } else if let Some(field) = facts.call {
                // Through a method, such as `lock()` or `borrow_mut()`, to its object.
                pending.extend(node.child_by_field_name(field).and_then(|callee| self.member(callee)?.0));
            } else if let Some(field) = facts.part {
                pending.extend(children(node, field));
            } else if node.child_count() == 0 {
                self.mark(node, Usage::Write, Receiver::None);
            }
        }
    }

    fn call(&mut self, mut callee: Node<'a>) {
        loop {
            if let Some((object, name)) = self.member(callee) {
                self.mark(name, Usage::Call, self.receiver_of(object));
                let mutates = lists(self.grammar.mutators, &self.text[name.byte_range()]);
                return object.filter(|_| mutates).into_iter().for_each(|object| self.write(object));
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

    /// The arguments of a Rust macro are only tokens. Among them, `a.b = ...` and `a.b.push(...)` write `b`.
    fn macro_arguments(&mut self, tree: Node<'a>) {
        let tokens: Vec<_> = tree.children(&mut tree.walk()).filter(|token| !token.is_extra()).collect();
        let text = |index: usize| tokens.get(index).map_or("", |token| &self.text[token.byte_range()]);
        let mut found = Vec::new();
        for index in (0..tokens.len()).filter(|index| tokens[*index].kind() == "identifier") {
            let is_member = index >= 2 && text(index - 1) == ".";
            let receiver = self.receiver_of(is_member.then(|| tokens[index - 2]));
            let mut next = index + 1;
            let mut is_mutated = is_member && index >= 4 && (text(index - 4), text(index - 3)) == ("&", "mut");
            while text(next).starts_with(['[', '(']) || matches!(text(next), "." | "?") {
                is_mutated |= text(next) == "." && lists(self.grammar.mutators, text(next + 1));
                next += if text(next) == "." { 2 } else { 1 };
            }
            // A bare name before `=` is mostly a named argument.
            let is_assigned = lists(ASSIGNMENTS, text(next)) && (is_member || text(next) != "=");
            if text(index + 1).starts_with('(') {
                found.push((tokens[index], Usage::Call, receiver));
            } else if is_mutated || is_assigned {
                found.push((tokens[index], Usage::Write, receiver));
            }
        }
        found.into_iter().for_each(|(name, usage, receiver)| self.mark(name, usage, receiver));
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
