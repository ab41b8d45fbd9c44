//! What a name means in Java, as far as the sources show. Inherited fields are not found.

use crate::code::Code;
use crate::dialect::Place;

pub const TYPE_BODIES: &str = "class_body enum_body interface_body";

pub struct Field<'a> {
    declaration: Code<'a>,
    is_static: bool,
    pub is_final: bool,
}

impl Field<'_> {
    /// An expression that no local variable hides.
    pub fn qualified(&self, name: &str) -> String {
        match owner(self.declaration) {
            "" => format!("this.{name}"),
            owner if self.is_static => format!("{owner}.{name}"),
            owner => format!("{owner}.this.{name}"),
        }
    }
}

pub fn has_modifier(declaration: Code<'_>, modifier: &str) -> bool {
    declaration.part("modifiers").is_some_and(|modifiers| modifiers.part(modifier).is_some())
}

/// The name of the type that holds a member. It is empty for an anonymous class.
pub fn owner(member: Code<'_>) -> &str {
    let owner = member.enclosing(TYPE_BODIES).and_then(Code::parent);
    owner.filter(|owner| !owner.is("enum_constant")).map_or("", |owner| owner.field_text("name"))
}

fn member<'a>(body: Code<'a>, name: &str) -> Option<Field<'a>> {
    let is_named = |each: &Code<'_>| each.field_text("name") == name;
    let components = body.parent().and_then(|owner| owner.field("parameters")).map(Code::children);
    if components.is_some_and(|components| components.iter().any(is_named)) {
        return Some(Field { declaration: body.part("{")?, is_static: false, is_final: true });
    }
    let members =
        body.children().into_iter().chain(body.part("enum_body_declarations").into_iter().flat_map(Code::children));
    members.into_iter().find_map(|declaration| {
        let is_field =
            declaration.is("field_declaration constant_declaration") && declaration.children().iter().any(is_named);
        let is_constant = declaration.is("enum_constant constant_declaration");
        (is_field || (declaration.is("enum_constant") && is_named(&declaration))).then(|| Field {
            declaration,
            is_static: is_constant || has_modifier(declaration, "static"),
            is_final: is_constant || has_modifier(declaration, "final"),
        })
    })
}

/// The field behind `name`, `this.name` or `Type.name`.
pub fn field<'a>(place: Place<'a>, path: &[&str]) -> Option<Field<'a>> {
    let mut enclosing = place.statement.ancestors().filter(|each| each.is(TYPE_BODIES));
    match *path {
        [name] => enclosing.find_map(|body| member(body, name)),
        ["this", name] => member(enclosing.next()?, name),
        [owner, "this", name] => {
            member(enclosing.find(|body| body.parent().is_some_and(|it| it.field_text("name") == owner))?, name)
        }
        [owner, name] => {
            let is_owner = |body: &Code<'_>| body.parent().is_some_and(|each| each.field_text("name") == owner);
            let everywhere = place.files.iter().flat_map(|file| file.descendants()).filter(|each| each.is(TYPE_BODIES));
            member(enclosing.chain(everywhere).find(is_owner)?, name).filter(|field| field.is_static)
        }
        _ => None,
    }
}

pub fn scope_of(identifier: Code<'_>) -> Option<Code<'_>> {
    let parent = identifier.parent().filter(|_| identifier.is("identifier"))?;
    let is_name = parent.field("name") == Some(identifier);
    let outer = parent.parent()?;
    match parent {
        _ if parent.is("inferred_parameters") => Some(outer),
        _ if parent.field("parameters") == Some(identifier) => Some(parent),
        // Where a pattern's variable is in scope depends on control flow. The compiler refuses a wrong guess.
        _ if parent.is("type_pattern record_pattern_component") || (is_name && parent.is("instanceof_expression")) => {
            parent.enclosing("block constructor_body")
        }
        _ if !is_name => None,
        _ if parent.is("enhanced_for_statement") => Some(parent),
        _ if parent.is("catch_formal_parameter") => Some(outer),
        _ if parent.is("formal_parameter resource") => outer.parent().filter(|scope| !scope.is("record_declaration")),
        _ if outer.is("spread_parameter") => outer.parent()?.parent(),
        _ if outer.is("local_variable_declaration") => {
            outer.ancestors().find(|scope| !scope.is("switch_block_statement_group"))
        }
        _ => None,
    }
}
