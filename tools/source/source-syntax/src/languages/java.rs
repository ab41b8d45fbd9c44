use crate::grammar::{Context, Declared, Grammar, children};
use source_index::DeclarationKind::{Field, Type};
use source_index::Role;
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
    parts: &[
        ("parenthesized_expression inferred_parameters", ""),
        ("array_access", "array"),
        ("cast_expression", "value"),
        ("variable_declarator", "name"),
    ],
    writes: &[(("assignment_expression", "left"), ""), (("update_expression", ""), "")],
    calls: &[("method_invocation", "name"), ("object_creation_expression", "type")],
    locals: &[
        ("local_variable_declaration", "declarator"),
        ("formal_parameter catch_formal_parameter enhanced_for_statement resource", "name"),
        ("spread_parameter", ""),
        ("lambda_expression", "parameters"),
    ],
    mutators: "accumulateAndGet add addAll addAndGet addFirst addLast clear compareAndExchange compareAndSet compute \
               computeIfAbsent computeIfPresent decrement decrementAndGet getAndAdd getAndDecrement getAndIncrement \
               getAndSet getAndUpdate increment incrementAndGet lazySet merge offer offerFirst offerLast poll \
               pollFirst pollLast pop push put putAll putIfAbsent remove removeAll removeFirst removeIf removeLast \
               retainAll set take updateAndGet",
    mutating_functions: "",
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
