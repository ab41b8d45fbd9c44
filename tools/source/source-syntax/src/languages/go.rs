use crate::grammar::{Context, Declared, Grammar, children};
use source_index::DeclarationKind::{Field, Global, Type};
use source_index::Role;
use source_index::tree::Flow;
use tree_sitter::Node;

pub static GRAMMAR: Grammar = Grammar {
    parser: tree_sitter_go::LANGUAGE,
    roles: &[
        (Role::Block, "block"),
        (Role::Branch, "if_statement expression_switch_statement type_switch_statement select_statement"),
        (Role::Branch, "expression_case type_case communication_case default_case"),
        (Role::Call, "call_expression"),
        (Role::Closure, "func_literal"),
        (Role::Finally, "defer_statement"),
        (Role::Literal, "interpreted_string_literal raw_string_literal"),
        (Role::Loop, "for_statement"),
    ],
    statement_lists: "statement_list",
    interpolations: "",
    wrappers: "",
    has_optional_semicolons: true,
    declarations: "package_clause type_spec type_alias field_declaration var_spec const_spec function_declaration \
                   method_declaration method_elem",
    declare,
    members: &[("selector_expression", "operand", "field")],
    parts: &[("expression_list", "")],
    flows: &[
        (Flow::Same, ("parenthesized_expression literal_element variadic_argument", ""), ""),
        (Flow::Same, ("slice_expression type_assertion_expression type_conversion_expression", "operand"), ""),
        (Flow::Indexed, ("index_expression", "operand"), ""),
        (Flow::Lent, ("unary_expression", "operand"), "&"),
        (Flow::Dereferenced, ("unary_expression", "operand"), "*"),
        (Flow::Assigned, ("unary_expression", "operand"), "<-"),
        (Flow::Assigned, ("send_statement", "channel"), ""),
        (Flow::Lost, ("send_statement", "value"), ""),
        (Flow::Wrapped, ("expression_list literal_value", ""), ""),
        (Flow::Same, ("keyed_element", "value"), ""),
        (Flow::Same, ("composite_literal", "body"), ""),
        (Flow::Argument, ("argument_list", ""), ""),
        (Flow::Parameter, ("parameter_list", ""), ""),
        (Flow::Returned, ("return_statement", ""), ""),
        (Flow::Assigned, ("assignment_statement", "left"), ""),
        (Flow::Assigned, ("range_clause receive_statement", "left"), "="),
        (Flow::Assigned, ("inc_statement dec_statement", ""), ""),
        (Flow::Declared, ("short_var_declaration range_clause", "left"), ""),
        (Flow::Declared, ("var_spec", "name"), ""),
        (Flow::Declared, ("type_switch_statement", "alias"), ""),
        (Flow::Value, ("assignment_statement short_var_declaration", "right"), "= :="),
        (Flow::Value, ("var_spec type_switch_statement", "value"), ""),
        (Flow::Iterated, ("range_clause", "right"), ""),
    ],
    calls: &[("call_expression", "function")],
    locals: &[
        ("short_var_declaration range_clause", "left"),
        ("var_spec parameter_declaration variadic_parameter_declaration", "name"),
    ],
};

fn declare<'a>(node: Node<'a>, context: &Context<'a, '_>) -> Vec<Declared<'a>> {
    match node.kind() {
        "package_clause" => {
            let name = node.named_child(0).map_or("", |name| context.text(name));
            vec![Declared { is_package: true, ..Declared::scope(name) }]
        }
        "type_spec" | "type_alias" => context.named(node, Type),
        "field_declaration" if context.inside == Some(Type) => context.named(node, Field),
        "var_spec" | "const_spec" if context.inside.is_none() => context.named(node, Global),
        "function_declaration" | "method_declaration" | "method_elem" => vec![function(node, context)],
        _ => Vec::new(),
    }
}

fn function<'a>(node: Node<'a>, context: &Context<'a, '_>) -> Declared<'a> {
    let mut declared = context.function(node, context.field(node, "name").unwrap_or_default(), |parameter| {
        let dots = if parameter.kind() == "parameter_declaration" { "" } else { "..." };
        let text = format!("{dots}{}", context.field(parameter, "type").unwrap_or_default());
        vec![text; children(parameter, "name").len().max(1)]
    });
    if let Some(receiver) = node.child_by_field_name("receiver").and_then(|list| children(list, "").pop()) {
        let own_type = context.field(receiver, "type").unwrap_or_default().split('[').next().unwrap_or_default();
        declared.path.insert(0, own_type.trim_matches(['*', ' ', '(', ')']).to_owned());
        declared.receiver = context.field(receiver, "name");
    }
    declared
}
