//! What the indexer needs to know about a language.

use source_index::tree::Flow;
use source_index::{DeclarationKind, Role};
use tree_sitter::Node;
use tree_sitter_language::LanguageFn;

/// Kinds of node, separated by spaces.
pub type Kinds = &'static str;

/// A kind of node, and the field that leads to one of its children. An empty field means every named child,
/// and "0" the first.
pub type Edge = (Kinds, &'static str);

pub struct Grammar {
    pub parser: LanguageFn,
    pub roles: &'static [(Role, Kinds)],
    /// Their named children are statements.
    pub statement_lists: Kinds,
    /// The parts of a string that hold an expression.
    pub interpolations: Kinds,
    /// A formatter may add or remove parentheses around a child of these.
    pub wrappers: Kinds,
    pub has_optional_semicolons: bool,
    /// The kinds that `declare` is called for.
    pub declarations: Kinds,
    pub declare: for<'a> fn(Node<'a>, &Context<'a, '_>) -> Vec<Declared<'a>>,
    /// `object.name`: the kind, and the fields of the two.
    pub members: &'static [(Kinds, &'static str, &'static str)],
    /// From a pattern to the names that it is made of.
    pub parts: &'static [Edge],
    /// What becomes of a child's value, if the node has one of these tokens or none is given. The first that fits counts.
    /// `members` and `calls` give their own.
    pub flows: &'static [(Flow, Edge, Kinds)],
    /// To what is called.
    pub calls: &'static [Edge],
    /// To the pattern that declares local variables.
    pub locals: &'static [Edge],
}

/// Where a node stands.
pub struct Context<'a, 'b> {
    pub text: &'a str,
    /// The root comes first.
    pub ancestors: &'b [Node<'a>],
    /// The innermost declaration, unless that is a namespace.
    pub inside: Option<DeclarationKind>,
}

impl<'a> Context<'a, '_> {
    pub fn text(&self, node: Node<'_>) -> &'a str {
        &self.text[node.byte_range()]
    }

    pub fn field(&self, node: Node<'_>, field: &str) -> Option<&'a str> {
        node.child_by_field_name(field).map(|child| self.text(child))
    }

    /// What `node` declares under the name in its field `name`.
    pub fn named(&self, node: Node<'a>, kind: DeclarationKind) -> Vec<Declared<'a>> {
        children(node, "name").into_iter().map(|name| Declared::new(kind, self.text(name))).collect()
    }

    /// The function that `node` declares, with what `parameter` gives for each child of its field `parameters`.
    pub fn function<P>(&self, node: Node<'a>, name: &str, parameter: impl Fn(Node<'a>) -> P) -> Declared<'a>
    where
        P: IntoIterator<Item: AsRef<str>>,
    {
        let list = node.child_by_field_name("parameters").map(|list| children(list, "")).unwrap_or_default();
        let on_one_line = |text: P::Item| text.as_ref().split_whitespace().collect::<Vec<_>>().join(" ");
        Declared {
            parameters: list.into_iter().flat_map(parameter).map(on_one_line).collect(),
            is_prototype: node.child_by_field_name("body").is_none(),
            ..Declared::new(DeclarationKind::Function, name)
        }
    }
}

/// A declaration, or a scope that only lends its name to those in it.
#[derive(Default)]
pub struct Declared<'a> {
    /// None for a scope.
    pub kind: Option<DeclarationKind>,
    /// What it adds to the path of enclosing declarations.
    pub path: Vec<String>,
    pub parameters: Vec<String>,
    pub is_prototype: bool,
    /// A method's name for its own object, in a language that has no keyword for it.
    pub receiver: Option<&'a str>,
    /// A scope that lasts to the end of the file.
    pub is_package: bool,
    /// A field that a method declares for its type.
    pub is_of_enclosing_type: bool,
    /// For a declaration that is an assignment: the name that it sets, which is no write if it is the first.
    pub initializes: Option<Node<'a>>,
    /// It counts only if nothing else declares the name.
    pub is_implicit: bool,
}

impl Declared<'_> {
    pub fn new(kind: DeclarationKind, name: &str) -> Self {
        Self { kind: Some(kind), path: vec![name.to_owned()], ..Self::default() }
    }

    /// `name` may have several parts, as in `a.b` or `a::b`.
    pub fn scope(name: &str) -> Self {
        let parts = name.split(['.', ':']).map(str::trim).filter(|part| !part.is_empty());
        Self { path: parts.map(str::to_owned).collect(), ..Self::default() }
    }
}

/// The named children in a field, or with an empty `field` all of them.
pub fn children<'a>(node: Node<'a>, field: &str) -> Vec<Node<'a>> {
    let (mut cursor, is_code) = (node.walk(), |child: &Node<'_>| child.is_named() && !child.is_extra());
    match field {
        "" => node.children(&mut cursor).filter(is_code).collect(),
        "0" => node.children(&mut cursor).filter(is_code).take(1).collect(),
        _ => node.children_by_field_name(field, &mut cursor).filter(is_code).collect(),
    }
}

pub fn lists(kinds: Kinds, kind: &str) -> bool {
    kinds.split_ascii_whitespace().any(|each| each == kind)
}

/// A grammar's lists by kind, so that the walk compares no names.
pub struct KindTable(Vec<KindFacts>);

#[derive(Default)]
pub struct KindFacts {
    pub name: String,
    pub role: Role,
    pub is_named: bool,
    pub is_statement: bool,
    pub holds_statements: bool,
    pub is_interpolation: bool,
    pub is_wrapper: bool,
    pub declares: bool,
    pub member: Option<(&'static str, &'static str)>,
    pub part: Option<&'static str>,
    pub flows: Vec<(Flow, &'static str, Kinds)>,
    pub call: Option<&'static str>,
    pub local: Option<&'static str>,
}

impl KindTable {
    pub fn new(grammar: &Grammar) -> Self {
        let language = tree_sitter::Language::from(grammar.parser);
        let facts = |id: u16| {
            let name = language.node_kind_for_id(id).unwrap_or_default().to_owned();
            if !language.node_kind_is_named(id) {
                return KindFacts { name, ..KindFacts::default() };
            }
            let is_in = |kinds: Kinds| lists(kinds, &name);
            let field = |edges: &[Edge]| edges.iter().find(|(kinds, _)| is_in(kinds)).map(|(_, field)| *field);
            let member = grammar.members.iter().find(|each| is_in(each.0)).map(|each| (each.1, each.2));
            let call = field(grammar.calls);
            let of_member = member.into_iter().flat_map(|(object, name)| [(Flow::Owner, object), (Flow::Name, name)]);
            let implied = call.map(|callee| (Flow::Callee, callee)).into_iter().chain(of_member);
            let listed = grammar.flows.iter().filter(|each| is_in(each.1.0)).map(|each| (each.0, each.1.1, each.2));
            KindFacts {
                role: grammar.roles.iter().find(|(_, kinds)| is_in(kinds)).map(|(role, _)| *role).unwrap_or_default(),
                is_named: true,
                is_statement: name.ends_with("_statement"),
                holds_statements: is_in(grammar.statement_lists),
                is_interpolation: is_in(grammar.interpolations),
                is_wrapper: is_in(grammar.wrappers),
                declares: is_in(grammar.declarations),
                member,
                part: field(grammar.parts),
                flows: listed.chain(implied.map(|(flow, field)| (flow, field, ""))).collect(),
                call,
                local: field(grammar.locals),
                name,
            }
        };
        Self((0..language.node_kind_count() as u16).map(facts).collect())
    }

    pub fn of(&self, node: Node<'_>) -> &KindFacts {
        self.get(node.kind_id())
    }

    pub fn get(&self, id: u16) -> &KindFacts {
        &self.0[usize::from(id)]
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

#[cfg(test)]
mod tests {
    use crate::languages::{ALL, grammar};

    /// A misspelt kind or field would silently hide writes.
    #[test]
    fn every_kind_and_field_is_in_its_grammar() {
        let tsx = grammar(source_places::Language::Typescript, "a.tsx").unwrap();
        for grammar in ALL {
            let language = tree_sitter::Language::from(grammar.parser);
            let flows = grammar.flows.iter().map(|each| each.1);
            let members = grammar.members.iter().flat_map(|each| [(each.0, each.1), (each.0, each.2)]);
            let lists = [grammar.statement_lists, grammar.interpolations, grammar.wrappers, grammar.declarations];
            let plain = grammar.roles.iter().map(|each| each.1).chain(lists).map(|kinds| (kinds, ""));
            let edges = [grammar.parts, grammar.calls, grammar.locals].concat();
            for (kinds, field) in edges.into_iter().chain(flows).chain(members).chain(plain) {
                assert!(matches!(field, "" | "0") || language.field_id_for_name(field).is_some(), "{field} of {kinds}");
                for kind in kinds.split_whitespace() {
                    // TSX shares TypeScript's lists, and reads `<T>x` as an element.
                    let is_lacking = std::ptr::eq(grammar, tsx) && kind == "type_assertion";
                    assert_eq!(language.id_for_node_kind(kind, true) == 0, is_lacking, "{kind}, in {kinds}");
                }
            }
        }
    }
}
