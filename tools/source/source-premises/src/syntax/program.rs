//! The parsed files of one language, with their functions and fields.

use crate::Texts;
use anyhow::{Context, Result};
use diagnostics::Location;
use link_table::Language;
use source_syntax::tree_sitter::{Node, Tree};
use std::collections::HashMap;

pub struct Parsed<'a> {
    path: &'a str,
    text: &'a str,
    tree: Tree,
}

pub struct File<'a> {
    pub path: &'a str,
    text: &'a str,
    root: Node<'a>,
    /// By node ID. Tree-sitter itself searches from the root each time.
    parents: HashMap<usize, Node<'a>>,
}

impl<'a> File<'a> {
    pub fn new(parsed: &'a Parsed<'a>) -> Self {
        let root = parsed.tree.root_node();
        let (mut parents, mut pending, mut cursor) = (HashMap::new(), vec![root], root.walk());
        while let Some(parent) = pending.pop() {
            for child in parent.children(&mut cursor) {
                parents.insert(child.id(), parent);
                pending.push(child);
            }
        }
        Self { path: parsed.path, text: parsed.text, root, parents }
    }
}

pub fn parse<'a>(
    language: Language,
    paths: impl Iterator<Item = &'a str>,
    texts: &'a Texts,
) -> Result<Vec<Parsed<'a>>> {
    let parsed = |path| {
        let text = texts.get(path).with_context(|| format!("{path} is not among the inputs"))?;
        Ok(Parsed { path, text, tree: source_syntax::parse(language, path, text)? })
    };
    paths.map(parsed).collect()
}

/// A node, with its file.
#[derive(Clone, Copy)]
pub struct Syntax<'a> {
    pub file: &'a File<'a>,
    pub node: Node<'a>,
}

impl PartialEq for Syntax<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl<'a> Syntax<'a> {
    fn to(self, node: Node<'a>) -> Self {
        Self { node, ..self }
    }

    pub fn id(self) -> usize {
        self.node.id()
    }

    pub fn kind(self) -> &'a str {
        self.node.kind()
    }

    /// Whether its kind is one of those that spaces separate in `kinds`.
    pub fn is(self, kinds: &str) -> bool {
        among(self.kind(), kinds)
    }

    pub fn text(self) -> &'a str {
        &self.file.text[self.node.start_byte()..self.node.end_byte().min(self.file.text.len())]
    }

    /// The identifier, without Rust's mark of a raw one.
    pub fn name(self) -> &'a str {
        self.text().trim_start_matches("r#")
    }

    pub fn get(self, field: &str) -> Option<Self> {
        self.node.child_by_field_name(field).map(|node| self.to(node))
    }

    pub fn text_of(self, field: &str) -> &'a str {
        self.get(field).map_or("", Self::name)
    }

    pub fn all(self, field: &str) -> Vec<Self> {
        let mut cursor = self.node.walk();
        self.node.children_by_field_name(field, &mut cursor).filter(Node::is_named).map(|node| self.to(node)).collect()
    }

    /// The named children, without comments.
    pub fn parts(self) -> Vec<Self> {
        let mut cursor = self.node.walk();
        self.node.named_children(&mut cursor).filter(|node| !node.is_extra()).map(|node| self.to(node)).collect()
    }

    pub fn first(self) -> Option<Self> {
        self.parts().first().copied()
    }

    pub fn part(self, kinds: &str) -> Option<Self> {
        self.parts().into_iter().find(|part| part.is(kinds))
    }

    pub fn parent(self) -> Option<Self> {
        self.file.parents.get(&self.id()).map(|node| self.to(*node))
    }

    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |each| each.parent())
    }

    /// Whether it is that field of a parent of one of those kinds.
    pub fn fills(self, kinds: &str, field: &str) -> bool {
        self.parent().is_some_and(|parent| parent.is(kinds) && parent.get(field) == Some(self))
    }

    /// Itself and all below it, tokens too, in the order of the text.
    pub fn subtree(self) -> Vec<Self> {
        let (mut found, mut cursor) = (Vec::new(), self.node.walk());
        loop {
            found.push(self.to(cursor.node()));
            if !cursor.goto_first_child() {
                while !cursor.goto_next_sibling() {
                    if !cursor.goto_parent() {
                        return found;
                    }
                }
            }
        }
    }

    pub fn names(self) -> impl Iterator<Item = Self> {
        self.subtree().into_iter().filter(|each| each.is("identifier field_identifier shorthand_field_identifier"))
    }

    pub fn has_modifier(self, word: &str) -> bool {
        self.part("modifiers function_modifiers").is_some_and(|all| all.subtree().iter().any(|one| one.kind() == word))
    }

    pub fn location(self) -> Location {
        let start = self.node.start_byte();
        let before = &self.file.text[start - self.node.start_position().column..start];
        Location::new(self.file.path, self.node.start_position().row as u32 + 1, before.chars().count() as u32 + 1)
    }

    /// `Pool`, for the type `&a::Pool<T>` or `*Pool[T]`.
    pub fn base_type(self) -> &'a str {
        let plain = self.text().split(['<', '[', '(', '{']).next().unwrap_or_default().trim_end();
        plain.rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or_default()
    }

    /// The name of the type that declares this function or field. It is empty if there is none, or it has no name.
    pub fn owner(self) -> &'a str {
        if let Some(receiver) = self.get("receiver") {
            return receiver.first().and_then(|each| each.get("type")).map_or("", Self::base_type);
        }
        let lists = "declaration_list field_declaration_list struct_type class_body enum_body enum_body_declarations";
        match self.ancestors().find(|each| !each.is(lists)) {
            Some(holder) if holder.is("impl_item") => holder.get("type").map_or("", Self::base_type),
            Some(holder) if holder.is("struct_item type_spec class_declaration enum_declaration") => {
                holder.text_of("name")
            }
            _ => "",
        }
    }
}

pub fn among(word: &str, words: &str) -> bool {
    words.contains(word) && words.split(' ').any(|each| each == word) && !word.is_empty()
}

pub const FUNCTIONS: &str = "function_item function_declaration method_declaration constructor_declaration";

#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub name: &'a str,
    pub owner: &'a str,
    pub declaration: Syntax<'a>,
}

pub struct Program<'a> {
    pub language: Language,
    /// Those that have a body.
    pub functions: Vec<Syntax<'a>>,
    pub fields: Vec<Field<'a>>,
    /// Every identifier, by its text.
    names: HashMap<&'a str, Vec<Syntax<'a>>>,
    /// The function that holds each identifier, by node ID.
    holders: HashMap<usize, Syntax<'a>>,
}

impl<'a> Program<'a> {
    pub fn new(language: Language, files: &'a [File<'a>]) -> Self {
        let mut program = Self {
            language,
            functions: Vec::new(),
            fields: Vec::new(),
            names: HashMap::new(),
            holders: HashMap::new(),
        };
        for root in files.iter().map(|file| Syntax { file, node: file.root }) {
            root.names().for_each(|name| program.names.entry(name.name()).or_default().push(name));
            for each in root.subtree() {
                if each.is(FUNCTIONS) && each.get("body").is_some() {
                    program.functions.push(each);
                    let own = each.get("name");
                    program
                        .holders
                        .extend(each.names().filter(|name| Some(*name) != own).map(|name| (name.id(), each)));
                } else if each.is("field_declaration") {
                    let declared = each.all("declarator").into_iter().filter_map(|one| one.get("name"));
                    let field = |name: Syntax<'a>| Field { name: name.name(), owner: each.owner(), declaration: each };
                    program.fields.extend(declared.chain(each.all("name")).map(field));
                }
            }
        }
        program
    }

    pub fn occurrences(&self, name: &str) -> &[Syntax<'a>] {
        self.names.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn function_of(&self, name: Syntax<'a>) -> Option<Syntax<'a>> {
        self.holders.get(&name.id()).copied()
    }

    pub fn functions_named(&self, name: &str) -> impl Iterator<Item = Syntax<'a>> {
        let declared = self.occurrences(name).iter().filter(|each| each.fills(FUNCTIONS, "name"));
        declared.filter_map(|each| each.parent()).filter(|function| function.get("body").is_some())
    }

    pub fn declares(&self, owner: &str, name: &str) -> bool {
        !owner.is_empty() && self.fields.iter().any(|field| field.owner == owner && field.name == name)
    }
}
