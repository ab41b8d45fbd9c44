//! Finds the parts of a BUILD file, and edits them. Every other byte stays as it is.

use crate::init::build_file::{RULES, label_list, label_order, quote};
use anyhow::{Result, bail};
use diagnostics::{Diagnostic, Location};
use std::ops::Range;
use tree_sitter::{Node, Parser, Tree};

pub struct BuildText {
    /// With `\n` alone at the end of each line.
    pub text: String,
    shown: String,
    tree: Tree,
}

/// The strings of a list that is written out.
pub struct Item {
    pub value: String,
    pub is_kept: bool,
    bytes: Range<usize>,
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

impl BuildText {
    pub fn parse(text: String, shown: &str) -> Result<Self> {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_python::LANGUAGE.into()).map_err(anyhow::Error::msg)?;
        match parser.parse(&text, None).filter(|tree| !tree.root_node().has_error()) {
            Some(tree) => Ok(Self { text, shown: shown.to_owned(), tree }),
            None => bail!(Diagnostic::error("this file has a syntax error").at(Location::new(shown, 1, 1))),
        }
    }

    fn replace(&mut self, bytes: Range<usize>, new: &str) -> Result<()> {
        let mut text = std::mem::take(&mut self.text);
        text.replace_range(bytes, new);
        *self = Self::parse(text, &self.shown)?;
        Ok(())
    }

    fn source(&self, node: Node<'_>) -> &str {
        &self.text[node.byte_range()]
    }

    fn string(&self, node: Node<'_>) -> Option<String> {
        let is_plain = node.kind() == "string" && !self.source(node).contains('\\');
        is_plain.then(|| self.source(node).trim_matches(['"', '\'']).to_owned())
    }

    /// The calls at the top level, each with the name of its function and its arguments.
    fn calls(&self) -> impl Iterator<Item = (Node<'_>, &str, Vec<Node<'_>>)> {
        let calls = children(self.tree.root_node()).into_iter().filter_map(|statement| statement.named_child(0));
        calls.filter_map(|call| {
            Some((
                call,
                self.source(call.child_by_field_name("function")?),
                children(call.child_by_field_name("arguments")?),
            ))
        })
    }

    fn value_among<'a>(&self, arguments: &[Node<'a>], attribute: &str) -> Option<Node<'a>> {
        let is_it =
            |each: &&Node<'_>| each.child_by_field_name("name").is_some_and(|name| self.source(name) == attribute);
        arguments.iter().find(is_it)?.child_by_field_name("value")
    }

    fn call_of(&self, target: &str) -> Option<(Node<'_>, Vec<Node<'_>>)> {
        let has_name = |arguments: &[Node<'_>]| {
            self.value_among(arguments, "name").and_then(|name| self.string(name)).as_deref() == Some(target)
        };
        self.calls().find(|(.., arguments)| has_name(arguments)).map(|(call, _, arguments)| (call, arguments))
    }

    fn value(&self, target: &str, attribute: &str) -> Option<Node<'_>> {
        self.value_among(&self.call_of(target)?.1, attribute)
    }

    fn line_of(&self, offset: usize) -> Range<usize> {
        let start = self.text[..offset].rfind('\n').map_or(0, |end| end + 1);
        start..self.text[offset..].find('\n').map_or(self.text.len(), |length| offset + length + 1)
    }

    /// The lines of `bytes`, and the comment lines right above them.
    fn with_comments(&self, bytes: Range<usize>) -> Range<usize> {
        let mut start = self.line_of(bytes.start).start;
        while start > 0 && self.text[self.line_of(start - 1)].trim_start().starts_with('#') {
            start = self.line_of(start - 1).start;
        }
        start..self.line_of(bytes.end).end
    }

    /// Whether `# keep` stands above it, or at the end of its first or last line.
    fn is_kept(&self, bytes: Range<usize>) -> bool {
        let above = self.with_comments(bytes.start..bytes.start);
        let lines = self.text[above].lines().chain(self.text[self.line_of(bytes.end)].lines());
        let mut comments = lines.filter_map(|line| Some(line.rsplit_once('#')?.1.trim()));
        comments.any(|comment| comment == "keep" || comment.starts_with("keep:"))
    }

    pub fn place_of(&self, target: &str) -> Location {
        Location::new(&self.shown, self.call_of(target).map_or(0, |(call, _)| call.start_position().row as u32) + 1, 1)
    }

    pub fn is_target_kept(&self, target: &str) -> bool {
        self.call_of(target).is_some_and(|(call, _)| self.is_kept(call.byte_range()))
    }

    pub fn is_attribute_kept(&self, target: &str, attribute: &str) -> bool {
        self.is_target_kept(target)
            || self.value(target, attribute).is_some_and(|value| self.is_kept(value.byte_range()))
    }

    /// None if a macro or a loop declares the target. `**` stands for those of a dict.
    pub fn attributes_of(&self, target: &str) -> Option<Vec<&str>> {
        let name = |argument: &Node<'_>| argument.child_by_field_name("name").map_or("**", |name| self.source(name));
        Some(self.call_of(target)?.1.iter().map(name).collect())
    }

    /// The list that an attribute is, or that is a term of it, as in `[...] + select(...)`.
    fn list(&self, target: &str, attribute: &str) -> Option<Node<'_>> {
        let mut terms = vec![self.value(target, attribute)?];
        while let Some(term) = terms.pop() {
            match term.kind() {
                "list" => return Some(term),
                "binary_operator" => terms.extend(children(term).into_iter().rev()),
                _ => {}
            }
        }
        None
    }

    pub fn items(&self, target: &str, attribute: &str) -> Vec<Item> {
        let item = |node: Node<'_>| {
            Some(Item { value: self.string(node)?, is_kept: self.is_kept(node.byte_range()), bytes: node.byte_range() })
        };
        self.list(target, attribute).map(children).into_iter().flatten().filter_map(item).collect()
    }

    /// Removes an item or an argument, with its comma, and with its line if it has one to itself.
    fn remove_part(&mut self, bytes: Range<usize>) -> Result<()> {
        let after = &self.text[bytes.end..];
        let end = self.text.len()
            - after.trim_start_matches(' ').strip_prefix(',').unwrap_or(after).trim_start_matches(' ').len();
        let (before, rest) =
            (&self.text[self.line_of(bytes.start).start..bytes.start], &self.text[end..self.line_of(end).end]);
        if before.trim().is_empty() && (rest.trim().is_empty() || rest.starts_with('#')) {
            return self.replace(bytes.start - before.len()..self.line_of(end).end, "");
        }
        let is_last = rest.starts_with([']', ')']);
        let start = if is_last { self.text[..bytes.start].trim_end_matches([' ', ',']).len() } else { bytes.start };
        self.replace(start..end, "")
    }

    pub fn remove_item(&mut self, target: &str, attribute: &str, value: &str) -> Result<()> {
        let Some(item) = self.items(target, attribute).into_iter().find(|item| item.value == value) else {
            return Ok(());
        };
        self.remove_part(item.bytes)?;
        let emptied =
            self.value(target, attribute).filter(|list| list.kind() == "list" && list.named_child_count() == 0);
        match emptied.and_then(|list| list.parent()).map(|argument| argument.byte_range()) {
            Some(bytes) => self.remove_part(bytes),
            None => Ok(()),
        }
    }

    /// Adds `part` before `next`, or else at the end of the brackets. It gets a line of its own if the others have.
    fn insert_part(
        &mut self,
        brackets: Range<usize>,
        last: Option<Range<usize>>,
        next: Option<usize>,
        part: &str,
    ) -> Result<()> {
        let Some(last) = last else { return self.replace(brackets.start + 1..brackets.start + 1, part) };
        let neighbour = next.unwrap_or(last.start);
        let indent = self.text[self.line_of(neighbour).start..neighbour].to_owned();
        let closes_alone = self.line_of(last.end).end < brackets.end;
        match next {
            Some(next) if indent.trim().is_empty() => {
                let start = self.with_comments(next..next).start;
                self.replace(start..start, &format!("{indent}{part},\n"))
            }
            Some(next) => self.replace(next..next, &format!("{part}, ")),
            None if indent.trim().is_empty() && closes_alone => {
                let (rest, end) = (&self.text[last.end..self.line_of(last.end).end], self.line_of(last.end).end);
                let comma = if rest.trim_start().starts_with(',') { "" } else { "," };
                self.replace(last.end..end, &format!("{comma}{rest}{indent}{part},\n"))
            }
            None => self.replace(last.end..last.end, &format!(", {part}")),
        }
    }

    /// False if the attribute is not written so that it can be changed.
    pub fn add_item(&mut self, target: &str, attribute: &str, value: &str) -> Result<bool> {
        let Some(list) = self.list(target, attribute) else {
            return self.add_attribute(target, attribute, &format!("[{}]", quote(value)));
        };
        let (items, parts, bytes) = (self.items(target, attribute), children(list), list.byte_range());
        let is_call_tall = self.call_of(target).is_some_and(|(call, _)| self.source(call).contains("(\n"));
        if is_call_tall && items.len() == parts.len() && !self.source(list).contains('\n') {
            let labels: Vec<_> = items.into_iter().map(|item| item.value).chain([value.to_owned()]).collect();
            return self.replace(bytes, &label_list(&labels).unwrap_or_default()).map(|()| true);
        }
        let next = items.iter().find(|item| label_order(&item.value) > label_order(value)).map(|item| item.bytes.start);
        self.insert_part(bytes, parts.last().map(Node::byte_range), next, &quote(value)).map(|()| true)
    }

    /// False if the target has it already, or may have it through `**`, or is not written out.
    pub fn add_attribute(&mut self, target: &str, attribute: &str, value: &str) -> Result<bool> {
        let is_open =
            self.attributes_of(target).is_some_and(|names| !names.contains(&attribute) && !names.contains(&"**"));
        let Some((call, arguments)) = self.call_of(target).filter(|_| is_open) else { return Ok(false) };
        // Buildifier puts `deps` last.
        let next = self.value_among(&arguments, "deps").and_then(|deps| deps.parent()).map(|deps| deps.start_byte());
        let (bytes, last) = (call.byte_range(), arguments.last().map(Node::byte_range));
        self.insert_part(bytes, last, next, &format!("{attribute} = {value}")).map(|()| true)
    }

    /// With the comments above it, and the empty line before those.
    pub fn remove_target(&mut self, target: &str) -> Result<()> {
        let Some(lines) = self.call_of(target).map(|(call, _)| self.with_comments(call.byte_range())) else {
            return Ok(());
        };
        self.replace(lines.start - usize::from(self.text[..lines.start].ends_with("\n\n"))..lines.end, "")
    }

    pub fn append(&mut self, text: &str) -> Result<()> {
        let end = self.text.trim_end().len();
        self.replace(end..self.text.len(), &format!("{}{text}", if end == 0 { "" } else { "\n\n" }))
    }

    /// Loads `symbol` if the file calls it, and no longer if nothing else in the file names it.
    pub fn settle_load(&mut self, symbol: &str) -> Result<()> {
        let loads: Vec<_> = self.calls().filter(|(_, function, _)| *function == "load").collect();
        let is_it = |node: &&Node<'_>| self.string(**node).as_deref() == Some(symbol);
        let loaded =
            loads.iter().find_map(|(call, _, arguments)| Some((call, arguments.iter().find(is_it)?, arguments.len())));
        let mentions =
            self.text.split(|each: char| !each.is_alphanumeric() && each != '_').filter(|word| *word == symbol).count();
        if let Some((call, node, count)) = loaded {
            return match (mentions, count) {
                (1, 2) => self.replace(call.start_byte()..self.line_of(call.end_byte()).end, ""),
                (1, _) => self.remove_part(node.byte_range()),
                _ => Ok(()),
            };
        } else if self.calls().all(|(_, function, _)| function != symbol) {
            return Ok(());
        }
        let family = if symbol.starts_with("quint_") { "//rules:quint.bzl" } else { "//rules:tla.bzl" };
        let is_ours = |file: &Node<'_>| {
            self.string(*file).is_some_and(|file| file.ends_with("//rules:defs.bzl") || file.ends_with(family))
        };
        if let Some((call, _, arguments)) = loads.iter().find(|(.., arguments)| arguments.first().is_some_and(is_ours))
        {
            let next = arguments[1..].iter().find(|other| self.string(**other).is_some_and(|other| *other > *symbol));
            let (bytes, last) = (call.byte_range(), arguments.last().map(Node::byte_range));
            return self.insert_part(bytes, last, next.map(Node::start_byte), &quote(symbol));
        }
        // After a docstring or a licence.
        let first = children(self.tree.root_node())
            .into_iter()
            .find(|each| each.named_child(0).is_none_or(|inner| inner.kind() != "string"));
        let start = first.map_or(self.text.len(), |first| self.with_comments(first.byte_range()).start);
        let gap = if loads.is_empty() { "\n" } else { "" };
        self.replace(start..start, &format!("load(\"{RULES}\", \"{symbol}\")\n{gap}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    const LAYOUTS: [&str; 7] = [
        "f(name = \"t\")\n",
        "f(name = 't', deps = [':b', ':d'],)",
        "f(\n    name = \"t\"  # why\n)\n",
        "f(\n    name = \"t\",\n    deps = [\":b\"],\n)\n",
        "f(\n  name = \"t\",\n  deps = [\n    # why\n    \":b\",\n    \":d\"\n  ] + MORE,\n)\n",
        "f(name = \"t\",\n  deps = [\":b\",\n          \":d\"])\n",
        "f(deps = [], name = \"t\")\n",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_layout_takes_any_edits(layout in 0..LAYOUTS.len(), toggled in prop::collection::vec(":[a-e]", 0..8)) {
            let mut file = BuildText::parse(format!("# Mine.\ng(name = \"u\")\n\n{}", LAYOUTS[layout]), "BUILD").unwrap();
            let listed = |file: &BuildText| Vec::from_iter(file.items("t", "deps").into_iter().map(|item| item.value));
            for label in toggled {
                let mut expected = listed(&file);
                if expected.contains(&label) {
                    expected.retain(|other| *other != label);
                    file.remove_item("t", "deps", &label).unwrap();
                } else {
                    prop_assert!(file.add_item("t", "deps", &label).unwrap());
                    expected.push(label);
                    expected.sort();
                }
                prop_assert_eq!(listed(&file), expected, "{}", file.text);
            }
            prop_assert!(file.text.starts_with("# Mine.\ng(name = \"u\")\n\nf("));
        }
    }
}
