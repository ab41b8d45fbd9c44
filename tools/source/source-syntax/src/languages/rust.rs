use crate::grammar::{Context, Declared, Grammar, children};
use source_index::DeclarationKind::{Field, Global, Type};
use source_index::Role;
use source_index::tree::Flow;
use tree_sitter::Node;

pub static GRAMMAR: Grammar = Grammar {
    parser: tree_sitter_rust::LANGUAGE,
    roles: &[
        (Role::Assignment, "assignment_expression compound_assignment_expr"),
        (Role::Await, "await_expression"),
        (Role::Block, "block"),
        (Role::Branch, "if_expression else_clause match_expression match_arm"),
        (Role::Call, "call_expression macro_invocation"),
        (Role::Closure, "closure_expression async_block"),
        (Role::Literal, "string_literal raw_string_literal"),
        (Role::Loop, "for_expression loop_expression while_expression"),
    ],
    statement_lists: "block",
    interpolations: "",
    wrappers: "",
    has_optional_semicolons: false,
    declarations: "mod_item impl_item struct_item enum_item union_item trait_item type_item enum_variant \
                   function_item function_signature_item field_declaration ordered_field_declaration_list \
                   static_item const_item",
    declare,
    members: &[("field_expression", "value", "field"), ("scoped_identifier", "path", "name")],
    parts: &[
        ("tuple_pattern mut_pattern reference_pattern ref_pattern closure_parameters or_pattern slice_pattern", ""),
        ("tuple_struct_pattern struct_pattern field_pattern captured_pattern", ""),
        ("match_pattern", "0"),
    ],
    flows: &[
        (Flow::Read, ("scoped_identifier", "path"), ""),
        (
            Flow::Same,
            (
                "parenthesized_expression try_expression await_expression unsafe_block block expression_statement else_clause match_block",
                "",
            ),
            "",
        ),
        (Flow::Same, ("type_cast_expression match_arm field_initializer", "value"), ""),
        (Flow::Same, ("if_expression", "consequence"), ""),
        (Flow::Same, ("if_expression", "alternative"), ""),
        (Flow::Same, ("match_expression struct_expression", "body"), ""),
        (Flow::Same, ("shorthand_field_initializer", ""), ""),
        (Flow::Same, ("generic_function", "function"), ""),
        (Flow::Indexed, ("index_expression", "0"), ""),
        (Flow::Dereferenced, ("unary_expression", ""), "*"),
        (Flow::Lent, ("reference_expression", "value"), "mutable_specifier"),
        (Flow::Borrowed, ("reference_expression", "value"), ""),
        (Flow::Wrapped, ("tuple_expression array_expression field_initializer_list tuple_pattern", ""), ""),
        (Flow::Argument, ("arguments", ""), ""),
        (Flow::Parameter, ("parameters closure_parameters", ""), ""),
        (Flow::Returned, ("return_expression", ""), ""),
        (Flow::Returned, ("function_item closure_expression", "body"), ""),
        (Flow::Assigned, ("assignment_expression compound_assignment_expr", "left"), ""),
        (Flow::Value, ("assignment_expression", "right"), ""),
        (Flow::Declared, ("let_declaration let_condition for_expression match_arm", "pattern"), ""),
        (Flow::Value, ("let_declaration let_condition match_expression", "value"), ""),
        (Flow::Iterated, ("for_expression", "value"), ""),
        (Flow::Key, ("field_pattern", "name"), ""),
        (Flow::Lost, ("break_expression", ""), ""),
    ],
    calls: &[("call_expression", "function"), ("macro_invocation", "macro")],
    locals: &[
        ("let_declaration let_condition match_arm parameter for_expression", "pattern"),
        ("closure_expression", "parameters"),
    ],
};

/// `Pool`, for `&a::Pool<T>`.
fn base_name<'a>(mut node: Node<'a>, context: &Context<'a, '_>) -> &'a str {
    while let Some(inner) = ["type", "name"].iter().find_map(|field| node.child_by_field_name(field)) {
        node = inner;
    }
    context.text(node)
}

fn declare<'a>(node: Node<'a>, context: &Context<'a, '_>) -> Vec<Declared<'a>> {
    let name = context.field(node, "name").unwrap_or_default();
    match node.kind() {
        "mod_item" | "enum_variant" => vec![Declared::scope(name)],
        "impl_item" => {
            let own = node.child_by_field_name("type").map_or("", |own| base_name(own, context));
            let segment = node.child_by_field_name("trait").map_or(own.to_owned(), |implemented| {
                let arguments = context.field(implemented, "type_arguments").unwrap_or_default();
                format!("<{own} as {}{arguments}>", base_name(implemented, context))
            });
            vec![Declared { path: vec![segment], ..Declared::default() }]
        }
        "function_item" | "function_signature_item" => {
            vec![context.function(node, name, |parameter| context.field(parameter, "type"))]
        }
        "field_declaration" => context.named(node, Field),
        "ordered_field_declaration_list" => {
            (0..children(node, "type").len()).map(|position| Declared::new(Field, &position.to_string())).collect()
        }
        "static_item" | "const_item" => context.named(node, Global),
        _ => context.named(node, Type),
    }
}
