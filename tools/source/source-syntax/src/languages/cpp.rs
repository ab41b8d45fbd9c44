use crate::grammar::{Context, Declared, Grammar, children};
use source_index::DeclarationKind::{Field, Function, Global, Type};
use source_index::Role;
use source_index::tree::Flow;
use tree_sitter::Node;

pub static GRAMMAR: Grammar = Grammar {
    parser: tree_sitter_cpp::LANGUAGE,
    roles: &[
        (Role::Assignment, "assignment_expression update_expression"),
        (Role::Await, "co_await_expression"),
        (Role::Block, "compound_statement"),
        (Role::Branch, "if_statement else_clause switch_statement case_statement conditional_expression"),
        (Role::Call, "call_expression"),
        (Role::Catch, "catch_clause"),
        (Role::Closure, "lambda_expression"),
        (Role::Literal, "string_literal raw_string_literal char_literal"),
        (Role::Loop, "for_statement for_range_loop while_statement do_statement"),
        (Role::Throw, "throw_statement"),
        (Role::Try, "try_statement"),
    ],
    statement_lists: "compound_statement",
    interpolations: "",
    wrappers: "",
    has_optional_semicolons: false,
    declarations: "namespace_definition class_specifier struct_specifier union_specifier enum_specifier \
                   function_definition field_declaration declaration",
    declare,
    members: &[("field_expression", "argument", "field"), ("qualified_identifier", "scope", "name")],
    parts: &[
        ("reference_declarator structured_binding_declarator", ""),
        ("init_declarator pointer_declarator array_declarator function_declarator", "declarator"),
    ],
    flows: &[
        (Flow::Read, ("qualified_identifier", "scope"), ""),
        (Flow::Same, ("parenthesized_expression condition_clause", ""), ""),
        (Flow::Same, ("cast_expression", "value"), ""),
        (Flow::Same, ("comma_expression", "right"), ""),
        (Flow::Same, ("conditional_expression", "consequence"), ""),
        (Flow::Same, ("conditional_expression", "alternative"), ""),
        (Flow::Name, ("template_function template_method", "name"), ""),
        (Flow::Indexed, ("subscript_expression", "argument"), ""),
        (Flow::Lent, ("pointer_expression", "argument"), "&"),
        (Flow::Dereferenced, ("pointer_expression", "argument"), ""),
        (Flow::Wrapped, ("initializer_list", ""), ""),
        (Flow::Same, ("initializer_pair", "value"), ""),
        (Flow::Argument, ("argument_list", ""), ""),
        (Flow::Parameter, ("parameter_list", ""), ""),
        (Flow::Returned, ("return_statement co_return_statement", ""), ""),
        (Flow::Assigned, ("assignment_expression", "left"), ""),
        (Flow::Assigned, ("update_expression", "argument"), ""),
        (Flow::Value, ("assignment_expression", "right"), "="),
        (Flow::Value, ("init_declarator declaration", "value"), ""),
        (Flow::Iterated, ("for_range_loop", "right"), ""),
        (Flow::Declared, ("init_declarator for_range_loop", "declarator"), ""),
        (Flow::Declared, ("declaration", "declarator"), "="),
        (Flow::Lost, ("binary_expression", "right"), ">>"),
        (Flow::Lost, ("throw_statement co_yield_statement", ""), ""),
    ],
    calls: &[("call_expression", "function")],
    locals: &[("declaration parameter_declaration optional_parameter_declaration for_range_loop", "declarator")],
};

fn declare<'a>(node: Node<'a>, context: &Context<'a, '_>) -> Vec<Declared<'a>> {
    let name = node.child_by_field_name("name");
    match node.kind() {
        "namespace_definition" => vec![Declared::scope(name.map_or("", |name| context.text(name)))],
        "declaration" if context.inside == Some(Function) => Vec::new(),
        "function_definition" | "field_declaration" | "declaration" => {
            children(node, "declarator").into_iter().map(|each| declarator(node, each, context)).collect()
        }
        _ => {
            let name = name.filter(|_| node.child_by_field_name("body").is_some());
            name.map(|name| Declared { kind: Some(Type), path: path(name, context), ..Declared::default() })
                .into_iter()
                .collect()
        }
    }
}

/// The name inside a declarator such as `*f(int)`, and the function declarator that is directly around it.
fn unwrap(mut node: Node<'_>) -> (Node<'_>, Option<Node<'_>>) {
    let mut function = None;
    while node.kind().ends_with("_declarator") {
        let inner = node.child_by_field_name("declarator").or_else(|| node.named_child(0));
        let Some(inner) = inner.filter(|inner| inner.kind() != "parameter_list") else { break };
        (function, node) = (Some(node).filter(|node| node.kind() == "function_declarator"), inner);
    }
    (node, function)
}

/// `Pool` and `take`, for `Pool<T>::take`.
fn path<'a>(node: Node<'a>, context: &Context<'a, '_>) -> Vec<String> {
    let parts: Vec<_> = ["scope", "name"].iter().filter_map(|field| node.child_by_field_name(field)).collect();
    match node.kind() {
        "operator_cast" => vec![format!("operator {}", context.field(node, "type").unwrap_or_default())],
        _ if parts.is_empty() => vec![context.text(node).split_whitespace().collect()],
        _ => parts.into_iter().flat_map(|part| path(part, context)).collect(),
    }
}

fn declarator<'a>(declaration: Node<'a>, node: Node<'a>, context: &Context<'a, '_>) -> Declared<'a> {
    let ((name, function), is_definition) = (unwrap(node), declaration.kind() == "function_definition");
    let path = path(name, context);
    if function.is_some() || is_definition {
        let declared = context.function(function.unwrap_or(name), "", |each| Some(parameter_type(each, context)));
        return Declared { path, is_prototype: !is_definition, ..declared };
    }
    // `int Pool::count = 0;` and `extern int count;` repeat a declaration.
    let is_prototype = path.len() > 1 || context.text(declaration).starts_with("extern ");
    let kind = if context.inside == Some(Type) || path.len() > 1 { Field } else { Global };
    Declared { kind: Some(kind), path, is_prototype, ..Declared::default() }
}

fn parameter_type<'a>(parameter: Node<'a>, context: &Context<'a, '_>) -> String {
    let Some(declarator) = parameter.child_by_field_name("declarator") else {
        return context.text(parameter).split('=').next().unwrap_or_default().to_owned();
    };
    let name = Some(unwrap(declarator).0).filter(|name| name.kind() == "identifier");
    let name = name.map_or(declarator.end_byte()..declarator.end_byte(), |name| name.byte_range());
    [&context.text[parameter.start_byte()..name.start], &context.text[name.end..declarator.end_byte()]].concat()
}
