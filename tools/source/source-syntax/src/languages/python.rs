use crate::grammar::{Context, Declared, Grammar, children};
use source_index::DeclarationKind::{Field, Function, Global, Type};
use source_index::Role;
use source_index::tree::Flow;
use tree_sitter::Node;

pub static GRAMMAR: Grammar = Grammar {
    parser: tree_sitter_python::LANGUAGE,
    roles: &[
        (Role::Await, "await"),
        (Role::Block, "block"),
        (Role::Branch, "if_statement elif_clause else_clause match_statement case_clause conditional_expression"),
        (Role::Call, "call"),
        (Role::Catch, "except_clause"),
        (Role::Closure, "lambda"),
        (Role::Finally, "finally_clause"),
        (Role::Literal, "string"),
        (Role::Loop, "for_statement while_statement"),
        (Role::Throw, "raise_statement"),
        (Role::Try, "try_statement"),
        (Role::Using, "with_statement"),
    ],
    statement_lists: "",
    interpolations: "interpolation",
    wrappers: "assignment augmented_assignment return_statement if_statement elif_clause while_statement",
    has_optional_semicolons: true,
    declarations: "class_definition function_definition assignment",
    declare,
    members: &[("attribute", "object", "attribute")],
    parts: &[
        ("pattern_list tuple_pattern list_pattern expression_list tuple list parenthesized_expression", ""),
        ("list_splat_pattern dictionary_splat_pattern typed_parameter parameters lambda_parameters", ""),
        ("default_parameter typed_default_parameter", "name"),
    ],
    flows: &[
        (
            Flow::Same,
            (
                "parenthesized_expression boolean_operator conditional_expression await as_pattern_target list_splat_pattern",
                "",
            ),
            "",
        ),
        (Flow::Same, ("keyword_argument pair", "value"), ""),
        (Flow::Indexed, ("subscript", "value"), ""),
        (Flow::Wrapped, ("pattern_list tuple_pattern list_pattern expression_list tuple list set dictionary", ""), ""),
        (
            Flow::Wrapped,
            ("list_comprehension set_comprehension dictionary_comprehension generator_expression", "body"),
            "",
        ),
        (Flow::Argument, ("argument_list", ""), ""),
        (Flow::Parameter, ("parameters lambda_parameters", ""), ""),
        (Flow::Returned, ("return_statement", ""), ""),
        (Flow::Returned, ("lambda", "body"), ""),
        (Flow::Assigned, ("assignment", "left"), "="),
        (Flow::Assigned, ("augmented_assignment for_statement", "left"), ""),
        (Flow::Assigned, ("delete_statement", ""), ""),
        (Flow::Assigned, ("named_expression", "name"), ""),
        (Flow::Assigned, ("as_pattern", "alias"), ""),
        (Flow::Declared, ("for_in_clause", "left"), ""),
        (Flow::Value, ("assignment", "right"), ""),
        (Flow::Value, ("named_expression", "value"), ""),
        (Flow::Value, ("as_pattern", "0"), ""),
        (Flow::Iterated, ("for_statement for_in_clause", "right"), ""),
        (Flow::Read, ("yield", ""), "from"),
        (Flow::Lost, ("yield", ""), ""),
    ],
    calls: &[("call", "function")],
    locals: &[
        ("assignment for_statement", "left"),
        ("function_definition lambda", "parameters"),
        ("as_pattern_target", ""),
        ("named_expression", "name"),
    ],
};

fn declare<'a>(node: Node<'a>, context: &Context<'a, '_>) -> Vec<Declared<'a>> {
    match node.kind() {
        "class_definition" => context.named(node, Type),
        "function_definition" => {
            let name = context.field(node, "name").unwrap_or_default();
            let mut function =
                context.function(node, name, |parameter| context.text(parameter).split([':', '=']).next());
            if context.inside == Some(Type) {
                let first = node.child_by_field_name("parameters").and_then(|list| list.named_child(0));
                function.receiver =
                    first.map(|first| context.text(first)).filter(|first| matches!(*first, "self" | "cls"));
            }
            vec![function]
        }
        _ => {
            let Some(left) = node.child_by_field_name("left") else { return Vec::new() };
            let targets = if left.kind().contains("pattern") { children(left, "") } else { vec![left] };
            targets.into_iter().filter_map(|target| assigned(target, context)).collect()
        }
    }
}

/// An assignment declares a global, a class attribute, or in a method an attribute of `self`.
fn assigned<'a>(target: Node<'a>, context: &Context<'a, '_>) -> Option<Declared<'a>> {
    let declared = |kind, name: Node<'a>| Declared {
        is_implicit: true,
        initializes: Some(name),
        ..Declared::new(kind, context.text(name))
    };
    match (target.kind(), context.inside) {
        ("identifier", None) => Some(declared(Global, target)),
        ("identifier", Some(Type)) => Some(declared(Field, target)),
        ("attribute", Some(Function)) if context.field(target, "object") == Some("self") => {
            let mut definitions =
                context.ancestors.iter().rev().filter(|each| each.child_by_field_name("name").is_some());
            let (method, class) = (definitions.next()?, definitions.next()?);
            let name = target.child_by_field_name("attribute").filter(|_| class.kind() == "class_definition")?;
            let initializes = Some(name).filter(|_| context.field(*method, "name") == Some("__init__"));
            Some(Declared { is_of_enclosing_type: true, initializes, ..declared(Field, name) })
        }
        _ => None,
    }
}
