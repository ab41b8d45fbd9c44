//! Lowers Java.

use super::control::label_of;
use super::flow::{Cleanup, Flow, Frame};
use super::program::{Syntax, among};
use crate::graph::Event;

const INERT: &str = "this super true false null_literal character_literal string_literal class_literal dimensions";
const SEQUENCES: &str = "expression_statement parenthesized_expression unary_expression update_expression \
                         argument_list array_initializer dimensions_expr";
const FALLIBLE: &str = "array_access array_creation_expression cast_expression object_creation_expression \
                        explicit_constructor_invocation";
const OPAQUE: &str = "lambda_expression method_reference class_body class_declaration record_declaration";
const QUIET_OPERATORS: &str = "== != < <= > >= - * & | ^ << >> >>> = -= *= &= |= ^=";

impl<'a> Flow<'a, '_> {
    pub fn java_function(&mut self) {
        for parameter in self.function.get("parameters").map(Syntax::parts).unwrap_or_default() {
            let name = parameter.part("variable_declarator").unwrap_or(parameter).get("name");
            name.into_iter().for_each(|name| self.declare(name));
        }
        let is_locked = self.function.has_modifier("synchronized") && !self.function.has_modifier("static");
        if is_locked && self.subject.is_monitor && self.subject.storage.is_empty() && self.is_in_owner() {
            self.emit(self.function, Event::Gate);
        }
        self.body(self.function.get("body"));
    }

    pub fn java(&mut self, syntax: Syntax<'a>) {
        let kind = syntax.kind();
        match kind {
            "block" => self.scoped(|flow| flow.lower_all(syntax.parts())),
            "identifier" if self.mention(syntax) => {}
            "identifier" | "field_access" => self.access(syntax),
            "method_invocation" => self.call(syntax),
            "binary_expression" => self.binary(syntax, QUIET_OPERATORS),
            "assignment_expression" => self.java_assignment(syntax),
            "local_variable_declaration" => syntax.all("declarator").into_iter().for_each(|each| self.java_local(each)),
            "instanceof_expression" if syntax.get("pattern").is_none() => self.lower(syntax.get("left")),
            "if_statement" | "ternary_expression" => self.conditional(syntax),
            "while_statement" => self.repeat(syntax, |flow| flow.only_if(syntax.get("condition")), |_| Vec::new()),
            "do_statement" => self.repeat(syntax, |_| Vec::new(), |flow| flow.only_if(syntax.get("condition"))),
            "for_statement" => self.scoped(|flow| {
                flow.lower_all(syntax.all("init"));
                let update = |flow: &mut Self| {
                    flow.lower_all(syntax.all("update"));
                    Vec::new()
                };
                flow.repeat(syntax, |flow| flow.only_if(syntax.get("condition")), update);
            }),
            "enhanced_for_statement" => {
                self.lower(syntax.get("value"));
                let head = |flow: &mut Self| {
                    let done = flow.next_element(syntax);
                    syntax.get("name").into_iter().for_each(|name| flow.declare(name));
                    done
                };
                self.repeat(syntax, head, |_| Vec::new());
            }
            "labeled_statement" => {
                let label = syntax.first().map_or("", Syntax::text);
                self.breakable(label, None, false, |flow, _| flow.lower_all(syntax.parts().into_iter().skip(1)));
            }
            "break_statement" | "continue_statement" => self.jump(syntax, syntax.first()),
            "return_statement" => {
                self.lower(syntax.first());
                self.finish(syntax, "returns");
            }
            "throw_statement" => {
                self.lower(syntax.first());
                self.throw(syntax);
            }
            // Assertions may be turned off.
            "assert_statement" => {
                let checked = self.aside(|flow| flow.fallible(syntax));
                self.ends.extend(checked);
            }
            "switch_expression" => self.java_switch(syntax),
            "synchronized_statement" => self.scoped(|flow| flow.java_synchronized(syntax)),
            "try_statement" | "try_with_resources_statement" => self.scoped(|flow| flow.java_try(syntax)),
            _ if syntax.is(SEQUENCES) => self.lower_all(syntax.parts()),
            _ if syntax.is(FALLIBLE) => self.fallible(syntax),
            _ if syntax.is(OPAQUE) => self.opaque(syntax),
            _ if syntax.is(INERT) || kind.ends_with("_literal") => {}
            _ if kind.ends_with("_type")
                || kind.ends_with("type_identifier")
                || matches!(kind, "type_arguments" | ";") => {}
            _ => self.unknown(syntax),
        }
    }

    fn java_local(&mut self, declarator: Syntax<'a>) {
        let Some(name) = declarator.get("name") else { return self.lower_all(declarator.parts()) };
        self.declare(name);
        declarator.get("value").into_iter().for_each(|value| self.assign(name, value, |_| {}));
    }

    fn java_assignment(&mut self, syntax: Syntax<'a>) {
        let (Some(left), Some(right)) = (syntax.get("left"), syntax.get("right")) else { return self.unknown(syntax) };
        let operator = syntax.text_of("operator");
        if operator == "=" && left.is("identifier") && self.local(left).is_some() {
            return self.assign(left, right, |_| {});
        }
        self.lower_all([left, right]);
        // The store comes last.
        if left.is("identifier") || self.own_field(left).is_some() {
            self.lower(left);
        } else {
            self.may_throw(syntax);
        }
        if !among(operator, QUIET_OPERATORS) {
            self.may_throw(syntax);
        }
    }

    fn java_synchronized(&mut self, syntax: Syntax<'a>) {
        let Some(monitor) = syntax.first().and_then(Syntax::first) else { return self.unknown(syntax) };
        let is_this = self.subject.storage.is_empty() && monitor.is("this") && self.is_in_owner();
        let name = self.storage_in(monitor);
        if self.subject.is_monitor && (is_this || name.is_some()) {
            self.understood.extend(name.map(Syntax::id));
            self.emit(syntax, Event::Gate);
            self.protect(Cleanup::Unlock(syntax.subtree().pop().unwrap_or(syntax)));
        } else {
            self.lower(monitor);
            self.may_throw(syntax);
        }
        self.lower(syntax.get("body"));
    }

    fn java_switch(&mut self, syntax: Syntax<'a>) {
        self.lower(syntax.get("condition"));
        self.may_throw(syntax);
        let start = std::mem::take(&mut self.ends);
        self.breakable(label_of(syntax), None, true, |flow, after| {
            let mut has_default = false;
            for case in syntax.get("body").map(Syntax::parts).unwrap_or_default() {
                let falling = std::mem::replace(&mut flow.ends, start.clone());
                flow.note(case, "takes this case");
                flow.ends.extend(falling);
                for part in case.parts() {
                    match part.part("pattern guard") {
                        _ if !part.is("switch_label") => flow.lower(part),
                        Some(pattern) => flow.unknown(pattern),
                        None => has_default |= part.text() == "default",
                    }
                }
                if case.is("switch_rule") {
                    flow.go_to(after);
                }
            }
            flow.ends.extend(start.iter().filter(|_| !has_default));
        });
    }

    fn java_try(&mut self, syntax: Syntax<'a>) {
        if let Some(block) = syntax.part("finally_clause").and_then(Syntax::first) {
            self.protect(Cleanup::Finally(block));
        }
        let landing = self.join();
        self.scoped(|flow| {
            flow.frames.push(Frame::Catch { landing });
            for resource in syntax.get("resources").map(Syntax::parts).unwrap_or_default() {
                flow.java_local(resource);
                flow.protect(Cleanup::Close(resource));
            }
            flow.lower(syntax.get("body"));
        });
        let (mut done, mut catches_all) = (std::mem::take(&mut self.ends), false);
        for clause in syntax.parts().into_iter().filter(|part| part.is("catch_clause")) {
            self.ends = vec![landing];
            self.note(clause, "catches");
            self.scoped(|flow| {
                let caught = clause.part("catch_formal_parameter");
                catches_all |=
                    caught.and_then(|each| each.part("catch_type")).is_some_and(|all| all.text() == "Throwable");
                caught.and_then(|each| each.get("name")).into_iter().for_each(|name| flow.declare(name));
                flow.lower(clause.get("body"));
            });
            done.append(&mut self.ends);
        }
        if !catches_all {
            self.ends = vec![landing];
            self.unwind();
        }
        self.ends = done;
    }
}
