use crate::grammar::{Context, Declared, Grammar, children};
use source_index::DeclarationKind::{Field, Type};
use source_index::Role;
use source_index::tree::Flow;
use tree_sitter::Node;

pub static GRAMMAR: Grammar = Grammar {
    parser: tree_sitter_java::LANGUAGE,
    roles: &[
        (Role::Assignment, "assignment_expression update_expression"),
        (Role::Block, "block constructor_body"),
        (Role::Branch, "if_statement switch_expression switch_block_statement_group switch_rule ternary_expression"),
        (Role::Call, "method_invocation object_creation_expression"),
        (Role::Catch, "catch_clause"),
        (Role::Closure, "lambda_expression"),
        (Role::Finally, "finally_clause"),
        (Role::Literal, "string_literal"),
        (Role::Lock, "synchronized_statement"),
        (Role::Loop, "for_statement enhanced_for_statement while_statement do_statement"),
        (Role::Throw, "throw_statement"),
        (Role::Try, "try_statement"),
        (Role::Using, "try_with_resources_statement"),
    ],
    statement_lists: "block constructor_body switch_block_statement_group",
    interpolations: "",
    wrappers: "",
    has_optional_semicolons: false,
    declarations: "package_declaration class_declaration interface_declaration enum_declaration record_declaration \
                   annotation_type_declaration field_declaration constant_declaration method_declaration \
                   constructor_declaration compact_constructor_declaration",
    declare,
    members: &[("field_access", "object", "field"), ("method_invocation", "object", "name")],
    parts: &[("inferred_parameters", ""), ("variable_declarator", "name")],
    flows: &[
        (Flow::Same, ("parenthesized_expression", ""), ""),
        (Flow::Same, ("cast_expression array_creation_expression", "value"), ""),
        (Flow::Same, ("ternary_expression", "consequence"), ""),
        (Flow::Same, ("ternary_expression", "alternative"), ""),
        (Flow::Owner, ("method_reference", "0"), ""),
        (Flow::Name, ("method_reference", ""), ""),
        (Flow::Indexed, ("array_access", "array"), ""),
        (Flow::Wrapped, ("array_initializer", ""), ""),
        (Flow::Argument, ("argument_list", ""), ""),
        (Flow::Parameter, ("formal_parameters", ""), ""),
        (Flow::Parameter, ("lambda_expression", "parameters"), ""),
        (Flow::Returned, ("return_statement", ""), ""),
        (Flow::Returned, ("lambda_expression", "body"), ""),
        (Flow::Assigned, ("assignment_expression", "left"), ""),
        (Flow::Assigned, ("update_expression", ""), ""),
        (Flow::Value, ("assignment_expression", "right"), "="),
        (Flow::Declared, ("variable_declarator enhanced_for_statement resource instanceof_expression", "name"), ""),
        (Flow::Value, ("variable_declarator resource", "value"), ""),
        (Flow::Value, ("instanceof_expression", "left"), ""),
        (Flow::Iterated, ("enhanced_for_statement", "value"), ""),
        (Flow::Lost, ("yield_statement", ""), ""),
    ],
    calls: &[("method_invocation", "name"), ("object_creation_expression", "type")],
    locals: &[
        ("local_variable_declaration", "declarator"),
        ("formal_parameter catch_formal_parameter enhanced_for_statement resource", "name"),
        ("spread_parameter", ""),
        ("lambda_expression", "parameters"),
    ],
};

fn declare<'a>(node: Node<'a>, context: &Context<'a, '_>) -> Vec<Declared<'a>> {
    match node.kind() {
        "package_declaration" => {
            let name = children(node, "").pop().map_or("", |name| context.text(name));
            vec![Declared { is_package: true, ..Declared::scope(name) }]
        }
        "field_declaration" | "constant_declaration" => {
            children(node, "declarator").into_iter().flat_map(|each| context.named(each, Field)).collect()
        }
        "method_declaration" | "constructor_declaration" | "compact_constructor_declaration" => {
            let name = context.field(node, "name").unwrap_or_default();
            vec![context.function(node, name, |parameter| match parameter.kind() {
                "spread_parameter" => {
                    children(parameter, "").iter().rev().nth(1).map(|each| format!("{}...", context.text(*each)))
                }
                _ => context.field(parameter, "type").map(str::to_owned),
            })]
        }
        _ => context.named(node, Type),
    }
}
