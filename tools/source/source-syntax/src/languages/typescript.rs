use crate::grammar::{Context, Declared, Grammar};
use source_index::DeclarationKind::{Field, Global, Type};
use source_index::Role;
use source_index::tree::Flow;
use tree_sitter::Node;

pub static TSX: Grammar = Grammar { parser: tree_sitter_typescript::LANGUAGE_TSX, ..GRAMMAR };

pub static GRAMMAR: Grammar = Grammar {
    parser: tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
    roles: &[
        (Role::Assignment, "assignment_expression augmented_assignment_expression update_expression"),
        (Role::Await, "await_expression"),
        (Role::Block, "statement_block"),
        (Role::Branch, "if_statement else_clause switch_statement switch_case switch_default ternary_expression"),
        (Role::Call, "call_expression new_expression"),
        (Role::Catch, "catch_clause"),
        (Role::Closure, "arrow_function function_expression generator_function"),
        (Role::Finally, "finally_clause"),
        (Role::Literal, "string template_string regex"),
        (Role::Loop, "for_statement for_in_statement while_statement do_statement"),
        (Role::Throw, "throw_statement"),
        (Role::Try, "try_statement"),
    ],
    statement_lists: "statement_block",
    interpolations: "template_substitution",
    wrappers: "assignment_expression augmented_assignment_expression variable_declarator return_statement",
    has_optional_semicolons: true,
    declarations: "internal_module module class_declaration abstract_class_declaration class interface_declaration \
                   enum_declaration type_alias_declaration function_declaration generator_function_declaration \
                   function_signature method_definition method_signature abstract_method_signature \
                   public_field_definition variable_declarator required_parameter optional_parameter",
    declare,
    members: &[("member_expression", "object", "property")],
    parts: &[
        ("array_pattern object_pattern rest_pattern", ""),
        ("pair_pattern", "value"),
        ("assignment_pattern object_assignment_pattern", "left"),
    ],
    flows: &[
        (
            Flow::Same,
            ("parenthesized_expression non_null_expression await_expression rest_pattern type_assertion", ""),
            "",
        ),
        (Flow::Same, ("as_expression satisfies_expression", "0"), ""),
        (Flow::Same, ("binary_expression", ""), "?? || &&"),
        (Flow::Same, ("ternary_expression", "consequence"), ""),
        (Flow::Same, ("ternary_expression", "alternative"), ""),
        (Flow::Same, ("pair pair_pattern", "value"), ""),
        (Flow::Same, ("assignment_pattern object_assignment_pattern", "left"), ""),
        (Flow::Key, ("pair_pattern", "key"), ""),
        (Flow::Indexed, ("subscript_expression", "object"), ""),
        (Flow::Wrapped, ("array object array_pattern object_pattern", ""), ""),
        (Flow::Argument, ("arguments", ""), ""),
        (Flow::Parameter, ("formal_parameters", ""), ""),
        (Flow::Parameter, ("arrow_function", "parameter"), ""),
        (Flow::Returned, ("return_statement", ""), ""),
        (Flow::Returned, ("arrow_function", "body"), ""),
        (Flow::Declared, ("for_in_statement", "left"), "const let var"),
        (Flow::Assigned, ("assignment_expression augmented_assignment_expression for_in_statement", "left"), ""),
        (Flow::Assigned, ("update_expression", "argument"), ""),
        (Flow::Assigned, ("unary_expression", "argument"), "delete"),
        (Flow::Declared, ("variable_declarator public_field_definition", "name"), ""),
        (Flow::Value, ("assignment_expression", "right"), ""),
        (Flow::Value, ("augmented_assignment_expression", "right"), "??= ||="),
        (Flow::Value, ("variable_declarator public_field_definition", "value"), ""),
        (Flow::Iterated, ("for_in_statement", "right"), "of"),
        (Flow::Lost, ("yield_expression throw_statement", ""), ""),
    ],
    calls: &[("call_expression", "function"), ("new_expression", "constructor")],
    locals: &[
        ("variable_declarator", "name"),
        ("required_parameter optional_parameter", "pattern"),
        ("arrow_function catch_clause", "parameter"),
    ],
};

fn declare<'a>(node: Node<'a>, context: &Context<'a, '_>) -> Vec<Declared<'a>> {
    let name = context.field(node, "name").unwrap_or_default();
    let function = |node| {
        let type_of = |parameter| context.field(parameter, "type").map_or("any", |text| text.trim_start_matches(':'));
        vec![context.function(node, name, |parameter| Some(type_of(parameter)))]
    };
    let value = node.child_by_field_name("value").filter(|value| value.kind().contains("function"));
    let is_simple = node.child_by_field_name("name").is_some_and(|name| name.child_count() == 0);
    match (node.kind(), value) {
        ("internal_module" | "module", _) => vec![Declared::scope(name.trim_matches(['"', '\'']))],
        ("required_parameter" | "optional_parameter", _) => {
            let is_modifier = |child: Node<'_>| matches!(child.kind(), "accessibility_modifier" | "readonly");
            let field = context.field(node, "pattern").filter(|_| node.children(&mut node.walk()).any(is_modifier));
            field
                .map(|name| Declared { is_of_enclosing_type: true, ..Declared::new(Field, name) })
                .into_iter()
                .collect()
        }
        ("public_field_definition" | "variable_declarator", Some(value)) => function(value),
        ("public_field_definition", None) => context.named(node, Field),
        ("variable_declarator", None) if context.inside.is_none() && is_simple => context.named(node, Global),
        ("variable_declarator", None) => Vec::new(),
        (kind, _) if kind.contains("function") || kind.contains("method") => function(node),
        _ => context.named(node, Type),
    }
}
