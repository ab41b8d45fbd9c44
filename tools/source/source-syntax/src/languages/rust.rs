use crate::grammar::{Context, Declared, Grammar, children};
use source_index::DeclarationKind::{Field, Global, Type};
use source_index::Role;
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
        ("unary_expression parenthesized_expression try_expression await_expression tuple_expression", ""),
        ("array_expression tuple_pattern mut_pattern reference_pattern closure_parameters", ""),
        ("index_expression", "0"),
        ("reference_expression", "value"),
    ],
    writes: &[
        (("assignment_expression compound_assignment_expr", "left"), ""),
        (("reference_expression", "value"), "mutable_specifier"),
    ],
    calls: &[("call_expression", "function"), ("macro_invocation", "macro")],
    locals: &[("let_declaration parameter for_expression", "pattern"), ("closure_expression", "parameters")],
    mutators: "append as_mut borrow_mut clear compare_exchange compare_exchange_weak drain entry extend fetch_add \
               fetch_and fetch_max fetch_min fetch_nand fetch_or fetch_sub fetch_update fetch_xor get_mut \
               get_or_insert get_or_insert_with insert iter_mut pop pop_back pop_front push push_back push_front \
               push_str remove replace resize retain set sort store swap swap_remove take truncate values_mut",
    mutating_functions: "",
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
