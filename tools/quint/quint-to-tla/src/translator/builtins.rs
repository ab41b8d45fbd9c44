//! The built-in operators that bind a name, or that may be actions.

use super::{Context, Translator};
use crate::annotations::exact_annotation;
use crate::code::Code;
use crate::facts::ABOUT_ACTIONS;
use crate::helpers::{self, Builtin, Checker};
use anyhow::Result;
use model_values::quint::Type;
use quint::tree::{Call, Form, Node};

impl<'a> Translator<'a> {
    pub(super) fn builtin(&mut self, node: Node, call: &'a Call, context: &Context<'a>) -> Result<Code<'a>> {
        let (name, arguments) = (call.name.as_str(), call.arguments.as_slice());
        Ok(match (name, arguments) {
            ("and" | "actionAll", []) => Code::plain("TRUE"),
            ("or" | "actionAny", []) => Code::plain("FALSE"),
            ("and" | "actionAll" | "or" | "actionAny", _) => {
                let parts =
                    arguments.iter().map(|each| self.part_of(node, *each, context)).collect::<Result<Vec<_>>>()?;
                Code::joined(&parts, if ["and", "actionAll"].contains(&name) { " /\\\n    " } else { " \\/\n    " })
                    .loose()
            }
            ("implies", &[premise, conclusion]) => {
                Code::filled("$0 => $1", &[self.value(premise, context)?, self.part_of(node, conclusion, context)?])
                    .loose()
            }
            ("ite", &[condition, then, otherwise]) => {
                let parts = [
                    self.value(condition, context)?,
                    self.part_of(node, then, context)?,
                    self.part_of(node, otherwise, context)?,
                ];
                Code::filled("IF $0\n    THEN $1\n    ELSE $2", &parts).loose()
            }
            // TLC refuses to compare a finite set with an infinite one.
            ("eq" | "neq", _)
                if self.checker == Checker::Tlc && arguments.iter().any(|each| self.is_infinite_set(*each)) =>
            {
                let sets = self.values(arguments, context)?;
                let same = self.helper("same_set", "a, b", "", r"IsFiniteSet(a) = IsFiniteSet(b) /\ a = b", &sets);
                if name == "eq" { same } else { Code::filled("~$0", &[same]).loose() }
            }
            ("assign", _) => {
                Code::filled(if context.is_initial { "$0 = $1" } else { "$0' = $1" }, &self.values(arguments, context)?)
                    .loose()
            }
            ("exists" | "forall" | "filter" | "map" | "mapBy", &[set, operator]) => {
                let (mut parts, body) = self.operator(operator, 1, context)?;
                // SANY holds the bound name to be declared within the set too.
                let mut inner = context.clone();
                inner.locals.push((None, parts[0].text.clone()));
                parts.extend([self.value(set, &inner)?, body]);
                match name {
                    "exists" => Code::filled(r"\E $0 \in $1 : $2", &parts).loose(),
                    "forall" => Code::filled(r"\A $0 \in $1 : $2", &parts).loose(),
                    "filter" => Code::filled(r"{$0 \in $1 : $2}", &parts),
                    "map" => Code::filled(r"{$2 : $0 \in $1}", &parts),
                    _ => Code::filled(r"[$0 \in $1 |-> $2]", &parts),
                }
            }
            ("select", &[list, test]) => {
                Code::call("SelectSeq", &[self.value(list, context)?, self.lambda(test, 1, context)?])
            }
            ("fold" | "foldl" | "foldr", &[items, start, step]) => {
                // Apalache stops at a step whose type it finds more general than the fold's.
                let of_step = exact_annotation(self.type_of(step))
                    .filter(|_| self.checker == Checker::Apalache && name != "foldr");
                let mut inner = context.clone();
                let typed = of_step.map(|of_step| (of_step, self.bind(None, "folded", &mut inner)));
                let ((mut names, body), mut items) = (self.operator(step, 2, &inner)?, self.value(items, &inner)?);
                if name == "foldr" {
                    names.reverse();
                    items = self.applied(node, "q::reversed", &[items])?;
                }
                let (names, start) = (Code::joined(&names, ", "), self.value(start, &inner)?);
                let fold = |step| {
                    Code::call(if name == "fold" { "ApaFoldSet" } else { "ApaFoldSeqLeft" }, &[step, start, items])
                };
                match typed {
                    Some((of_step, step)) => {
                        let parts = [Code::plain(of_step), step.clone(), names, body, fold(step)];
                        Code::filled("LET\n    \\* @type: $0;\n    $1($2) == $3 IN $4", &parts).loose()
                    }
                    None => fold(Code::filled("LAMBDA $0 : $1", &[names, body])),
                }
            }
            ("setBy", &[map, key, change]) => {
                let (names, new) = self.operator(change, 1, context)?;
                let mut inner = context.clone();
                inner.locals.push((None, names[0].text.clone()));
                let (map, key) = (self.value(map, &inner)?, self.value(key, &inner)?);
                let old = self.applied(node, "get", &[map.clone(), key.clone()])?;
                let changed = self.applied(node, "set", &[map, key, new])?;
                Code::filled("LET $0 == $1 IN $2", &[names[0].clone(), old, changed]).loose()
            }
            ("matchVariant", [subject, cases @ ..]) => self.match_variant(node, *subject, cases, context)?,
            ("apalache::generate", _) if self.checker == Checker::Apalache => {
                Code::call("Gen", &self.values(arguments, context)?)
            }
            _ if ABOUT_ACTIONS.contains(&name) => {
                let context = Context { is_initial: false, ..context.clone() };
                let values = match arguments {
                    &[action, variables] if name != "leadsTo" => {
                        vec![self.value(action, &context)?, self.subscript(variables, &context)?]
                    }
                    _ => self.values(arguments, &context)?,
                };
                self.applied(node, name, &values)?
            }
            _ => match self.data(node, call, context)? {
                Some(code) => code,
                None => {
                    let values = if helpers::builtin(name, self.checker).is_some() {
                        self.values(arguments, context)?
                    } else {
                        Vec::new()
                    };
                    self.applied(node, name, &values)?
                }
            },
        })
    }

    /// `Set(x, y)` means each of those variables. The set itself would not change when they swap their values.
    fn subscript(&mut self, node: Node, context: &Context<'a>) -> Result<Code<'a>> {
        let Form::Call(call) = &self.program.expressions[node].form else { return self.value(node, context) };
        let may_be_set = matches!(self.type_of(node), Type::Set(_) | Type::Variable(_));
        let (scope, definition) = match call.meaning {
            None if ["Set", "Tup", "union"].contains(&&*call.name) => {
                let parts = call.arguments.iter().map(|each| self.subscript(*each, context));
                let parts = parts.collect::<Result<Vec<_>>>()?;
                return Ok(self.tuple(&parts));
            }
            Some(id) if context.locals.iter().any(|(local, _)| *local == Some(id)) => {
                (context.scope, self.analysis.definition(id))
            }
            Some(_) => self.resolve(node, call, context.scope).map(|(scope, found)| (scope, Some(found)))?,
            None => (context.scope, None),
        };
        match definition.filter(|_| call.arguments.is_empty()).map(|definition| definition.body) {
            Some(Some(body)) => self.subscript(body, &Context { scope, ..context.clone() }),
            None if may_be_set => Err(self.error_at(
                node,
                "cannot tell which variables this means. Name them here, or give it the type of a tuple.",
            )),
            _ => self.value(node, context),
        }
    }

    fn is_infinite_set(&self, node: Node) -> bool {
        let form = &self.program.expressions[node].form;
        matches!(form, Form::Call(Call { name, meaning: None, .. }) if name == "Int" || name == "Nat")
    }

    fn match_variant(&mut self, node: Node, subject: Node, cases: &[Node], context: &Context<'a>) -> Result<Code<'a>> {
        let mut inner = context.clone();
        let matched = self.bind(None, "matched", &mut inner);
        let subject = self.value(subject, &inner)?;
        let (tag_of, content_of) = match self.checker {
            Checker::Tlc => ("$0.tag = $1", "$0.value"),
            Checker::Apalache => ("VariantTag($0) = $1", "VariantGetUnsafe($1, $0)"),
        };
        let mut arms = Vec::new();
        for case in cases.chunks_exact(2) {
            let (tag, (parameters, body)) = (self.label(case[0])?, self.parameters_of(case[1]));
            let (parts, mut arm) = ([matched.clone(), Code::string(tag)], inner.clone());
            let [parameter] = parameters else { return Err(self.error_at(node, "each case must be a lambda.")) };
            let name = self.bind(Some(parameter.id), &parameter.name, &mut arm);
            let mut result = self.part_of(node, body, &arm)?;
            if tag == "_" {
                let other = Code::filled("OTHER -> $0", &[result.clone()]);
                if arms.is_empty() {
                    return Ok(result);
                }
                arms.push(other);
                break;
            }
            if parameter.name != "_" {
                result = Code::filled("LET $0 == $1 IN $2", &[name, Code::filled(content_of, &parts), result]).loose();
            }
            arms.push(Code::filled("$0 -> $1", &[Code::filled(tag_of, &parts), result]));
        }
        Ok(Code::filled("LET $0 == $1 IN\n    CASE $2", &[matched, subject, Code::joined(&arms, "\n    [] ")]).loose())
    }

    /// One of [`helpers::builtin`].
    pub(super) fn applied(&mut self, node: Node, name: &str, arguments: &[Code<'a>]) -> Result<Code<'a>> {
        Ok(match helpers::builtin(name, self.checker) {
            Some(Builtin::Tight(template)) => Code::filled(template, arguments),
            Some(Builtin::Loose(template)) => Code::filled(template, arguments).loose(),
            Some(Builtin::Defined(parameters, of_type, body)) => {
                self.helper(name.trim_start_matches("q::"), parameters, of_type, body, arguments)
            }
            None => {
                let message = match name {
                    "then" | "reps" | "expect" | "fail" => {
                        format!("`{name}` belongs in a test, which `quint_test` runs.")
                    }
                    "apalache::generate" => "`apalache::generate` needs `engine = \"apalache\"`.".to_owned(),
                    _ => format!("`{name}` has no translation here for {:?}.", self.checker),
                };
                return Err(self.error_at(node, &message));
            }
        })
    }
}
