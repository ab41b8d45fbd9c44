//! Names, calls and what binds a name.

use super::{Context, Translator};
use crate::code::Code;
use anyhow::Result;
use model_values::quint::Type;
use quint::tree::{Call, Definition, Form, Id, Kind, Node};

/// Every part of a literal must fit TLC's 32 bits, so that only evaluating the whole can overflow.
const DIGITS_IN_PART: usize = 9;

fn integer(decimal: &str) -> Code<'static> {
    if let Some(digits) = decimal.strip_prefix('-') {
        return Code::filled("-$0", &[integer(digits)]).loose();
    }
    if decimal.parse::<i32>().is_ok() {
        return Code::plain(decimal);
    }
    let (high, low) = decimal.split_at(decimal.len() - DIGITS_IN_PART);
    let low = low.parse::<u32>().unwrap_or_default();
    Code::filled(&format!("($0 * 1000000000) + {low}"), &[integer(high)]).loose()
}

impl<'a> Translator<'a> {
    pub(super) fn type_of(&self, node: Node) -> &'a Type {
        &self.program.types[self.program.expressions[node].of_type]
    }

    pub(super) fn bind(&self, id: Option<Id>, wanted: &str, context: &mut Context<'a>) -> Code<'a> {
        let name = self.names.free(wanted, |name| context.locals.iter().any(|(_, taken)| taken == name));
        context.locals.push((id, name.clone()));
        Code::plain(name)
    }

    pub(super) fn value(&mut self, node: Node, context: &Context<'a>) -> Result<Code<'a>> {
        let expression = &self.program.expressions[node];
        let code = match &expression.form {
            Form::Bool(value) => Code::plain(if *value { "TRUE" } else { "FALSE" }),
            Form::Int(decimal) => integer(decimal),
            Form::Str(text) => Code::string(text),
            Form::Call(call) if call.meaning.is_none() => self.builtin(node, call, context)?,
            Form::Call(call) => {
                let is_action = self.analysis.of(node).assigns;
                let arguments = call.arguments.iter().map(|each| self.argument(*each, is_action, context));
                let arguments = arguments.collect::<Result<Vec<_>>>()?;
                Code::call(&self.name_of(node, call, context)?, &arguments)
            }
            Form::Let(local, body) if local.kind == Kind::Nondet => self.choice(node, local, *body, context)?,
            Form::Let(local, body) => {
                let mut inner = context.clone();
                let name = self.bind(Some(local.id), &local.name, &mut inner);
                let definition = self.definition(&name.text, local.body.unwrap_or(*body), &inner)?;
                Code::filled("LET $0 IN\n    $1", &[definition, self.part_of(node, *body, &inner)?]).loose()
            }
            Form::Lambda(parameters, body) if parameters.is_empty() => self.value(*body, context)?,
            Form::Lambda(..) => return Err(self.error_at(node, "TLA+ cannot hold an operator as a value.")),
        };
        Ok(code.marked(expression.place.as_ref(), expression.of_type))
    }

    /// An operand of `whole`, which may be an action.
    pub(super) fn part_of(&mut self, whole: Node, part: Node, context: &Context<'a>) -> Result<Code<'a>> {
        if self.analysis.of(whole).assigns { self.guard(part, context) } else { self.value(part, context) }
    }

    /// As an operand of `=`, a condition is one value to TLC. It then stops at the first true disjunct, as Quint does.
    fn guard(&mut self, node: Node, context: &Context<'a>) -> Result<Code<'a>> {
        let (facts, code) = (self.analysis.of(node), self.value(node, context)?);
        if facts.assigns || facts.is_temporal || !facts.branches || *self.type_of(node) != Type::Bool {
            return Ok(code);
        }
        let expression = &self.program.expressions[node];
        Ok(Code::filled("$0 = TRUE", &[code]).loose().marked(expression.place.as_ref(), expression.of_type))
    }

    fn name_of(&mut self, node: Node, call: &Call, context: &Context<'a>) -> Result<String> {
        if let Some((_, name)) = context.locals.iter().rfind(|(id, _)| *id == call.meaning) {
            return Ok(name.clone());
        }
        let (scope, definition) = self.resolve(node, call, context.scope)?;
        self.global(scope, definition, context.is_initial)
    }

    fn argument(&mut self, node: Node, is_of_action: bool, context: &Context<'a>) -> Result<Code<'a>> {
        match self.type_of(node) {
            Type::Operator(parameters, _) if !parameters.is_empty() => self.lambda(node, parameters.len(), context),
            _ if is_of_action => self.guard(node, context),
            _ => self.value(node, context),
        }
    }

    pub(super) fn lambda(&mut self, node: Node, arity: usize, context: &Context<'a>) -> Result<Code<'a>> {
        let (names, body) = self.operator(node, arity, context)?;
        Ok(Code::filled("LAMBDA $0 : $1", &[Code::joined(&names, ", "), body]))
    }

    /// An operator that is an argument, as the names of its parameters and its body.
    pub(super) fn operator(
        &mut self,
        node: Node,
        arity: usize,
        context: &Context<'a>,
    ) -> Result<(Vec<Code<'a>>, Code<'a>)> {
        let mut inner = context.clone();
        match &self.program.expressions[node].form {
            Form::Lambda(parameters, body) if parameters.len() == arity => {
                let names = parameters.iter().map(|each| self.bind(Some(each.id), &each.name, &mut inner)).collect();
                Ok((names, self.value(*body, &inner)?))
            }
            Form::Call(call) if call.arguments.is_empty() => {
                let names: Vec<_> = (0..arity).map(|_| self.bind(None, "each", &mut inner)).collect();
                let body = match call.meaning {
                    Some(_) => Code::call(&self.name_of(node, call, context)?, &names),
                    None => self.applied(node, &call.name, &names)?,
                };
                Ok((names, body))
            }
            _ => {
                Err(self.error_at(node, "cannot translate this operator. Write a lambda, or the name of a definition."))
            }
        }
    }

    pub(super) fn definition(&mut self, name: &str, body: Node, context: &Context<'a>) -> Result<Code<'a>> {
        let (parameters, body) = self.parameters_of(body);
        let mut inner = context.clone();
        let mut declared = Vec::new();
        for parameter in parameters {
            let name = self.bind(Some(parameter.id), &parameter.name, &mut inner);
            let arity = if let Type::Operator(own, _) = &self.program.types[parameter.of_type] { own.len() } else { 0 };
            declared.push(Code::call(&name.text, &vec![Code::plain("_"); arity]));
        }
        let code = match self.type_of(body) {
            // It is another name for an operator.
            Type::Operator(own, _) if parameters.is_empty() && !own.is_empty() => {
                let (names, code) = self.operator(body, own.len(), &inner)?;
                declared = names;
                code
            }
            _ => self.value(body, &inner)?,
        };
        Ok(Code::filled("$0 == $1", &[Code::call(name, &declared), code]))
    }

    /// `nondet x = oneOf(S)`.
    fn choice(&mut self, node: Node, local: &'a Definition, body: Node, context: &Context<'a>) -> Result<Code<'a>> {
        let mut inner = context.clone();
        let name = self.bind(Some(local.id), &local.name, &mut inner);
        let source = local.body.unwrap_or(body);
        let (template, from) = match &self.program.expressions[source].form {
            Form::Call(call) if call.name == "oneOf" => ("\\E $0 \\in $1 :\n    $2", call.arguments[0]),
            // `apalache::generate`.
            _ => ("LET $0 == $1 IN\n    $2", source),
        };
        Ok(Code::filled(template, &[name, self.value(from, &inner)?, self.part_of(node, body, &inner)?]).loose())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_literal_is_built_from_parts_that_fit() {
        assert_eq!(integer("2147483647").text, "2147483647");
        assert_eq!(integer("-5000000007").text, "-((5 * 1000000000) + 7)");
    }
}
