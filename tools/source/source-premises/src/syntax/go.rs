//! Lowers Go.

use super::control::label_of;
use super::flow::{Flow, Frame};
use super::program::{Syntax, among};
use crate::graph::Event;

const INERT: &str = "true false nil iota int_literal float_literal imaginary_literal rune_literal raw_string_literal \
                     interpreted_string_literal empty_statement type_identifier type_arguments field_identifier";
const SEQUENCES: &str = "statement_list expression_statement expression_list parenthesized_expression inc_statement \
                         dec_statement composite_literal literal_value literal_element keyed_element var_declaration \
                         const_declaration var_spec_list variadic_argument";
const FALLIBLE: &str = "index_expression slice_expression type_assertion_expression type_conversion_expression \
                        type_instantiation_expression send_statement";
const SCOPES: &str = "block if_statement for_statement expression_switch_statement type_switch_statement \
                      expression_case type_case communication_case default_case";
const QUIET_OPERATORS: &str = "== != < <= > >= + - * & | ^ &^ = := += -= *= &= |= ^= &^=";

impl<'a> Flow<'a, '_> {
    pub fn go_function(&mut self) {
        let receiver = self.function.get("receiver").and_then(|list| list.first()?.get("type"));
        if let Some(copied) = receiver.filter(|each| !each.is("pointer_type") && self.is_in_owner()) {
            self.refuse(copied, "a receiver that is a copy");
        }
        for list in ["parameters", "result"].map(|field| self.function.get(field)).into_iter().flatten() {
            list.parts().into_iter().flat_map(|each| each.all("name")).for_each(|name| self.declare(name));
        }
        for statement in self.function.subtree().into_iter().filter(|each| each.is("defer_statement")) {
            self.emit(statement, Event::Set(statement.id(), Some(false)));
        }
        self.body(self.function.get("body"));
        // With no `goto` and none in a loop, they are deferred in the order of the text.
        while let Some((statement, locals)) = self.deferred.pop() {
            self.ends = vec![self.way_out];
            self.way_out = self.join();
            let (pending, absent) = self.fork(statement, |value| Event::Assume(statement.id(), value));
            (self.ends, self.frames) = (pending, locals);
            self.note(statement, "runs what was deferred");
            if let Some(call) = statement.first() {
                match call.get("function").filter(|function| function.is("func_literal")) {
                    Some(literal) => self.body(literal.get("body")),
                    None => self.invoke(call, self.meaning(call).map(|(meaning, _)| meaning)),
                }
            }
            self.ends.extend(absent);
            self.go_to(self.way_out);
        }
    }

    pub fn go(&mut self, syntax: Syntax<'a>) {
        match syntax.kind() {
            "block" => self.scoped(|flow| flow.lower_all(syntax.parts())),
            "identifier" => drop(self.mention(syntax)),
            "selector_expression" => self.access(syntax),
            "call_expression" => {
                self.call(syntax);
                let panics =
                    syntax.get("function").filter(|name| name.text() == "panic" && self.local(*name).is_none());
                if panics.is_some() && self.program.functions_named("panic").next().is_none() {
                    self.ends.clear();
                }
            }
            "unary_expression" => match (syntax.text_of("operator"), syntax.get("operand")) {
                ("*" | "&", Some(operand)) if self.is_receiver(operand) => {
                    self.refuse(syntax, "a copy or alias of the receiver")
                }
                ("*", _) => self.fallible(syntax),
                (_, operand) => self.lower(operand),
            },
            "binary_expression" => self.binary(syntax, QUIET_OPERATORS),
            "assignment_statement" | "short_var_declaration" | "receive_statement" => self.go_assignment(syntax),
            "var_spec" | "const_spec" => match (&syntax.all("name")[..], syntax.get("value").and_then(Syntax::first)) {
                (&[name], Some(value)) => self.assign(name, value, |flow| flow.declare(name)),
                (names, _) => {
                    self.lower(syntax.get("value"));
                    names.iter().for_each(|name| self.declare(*name));
                }
            },
            "if_statement" => self.scoped(|flow| {
                flow.lower(syntax.get("initializer"));
                flow.conditional(syntax);
            }),
            "for_statement" => self.scoped(|flow| flow.go_loop(syntax)),
            "expression_switch_statement" | "type_switch_statement" | "select_statement" => {
                self.breakable(label_of(syntax), None, true, |flow, after| flow.go_switch(syntax, after));
            }
            "labeled_statement" => self.lower_all(syntax.parts().into_iter().skip(1)),
            "break_statement" | "continue_statement" => self.jump(syntax, syntax.first()),
            "return_statement" => {
                self.lower(syntax.first());
                self.finish(syntax, "returns");
            }
            "defer_statement" => self.go_defer(syntax),
            "go_statement" => {
                syntax.first().and_then(|call| call.get("function")).into_iter().for_each(|each| self.opaque(each));
                self.lower_all(
                    syntax.first().and_then(|call| call.get("arguments")).map(Syntax::parts).unwrap_or_default(),
                );
            }
            "func_literal" => self.go_closure(syntax),
            _ if syntax.is(SEQUENCES) => self.lower_all(syntax.parts()),
            _ if syntax.is(FALLIBLE) => self.fallible(syntax),
            kind if syntax.is(INERT) || kind.ends_with("_type") => {}
            _ => self.unknown(syntax),
        }
    }

    fn go_closure(&mut self, literal: Syntax<'a>) {
        let is_assigned =
            |name: &Syntax<'a>| name.parent().is_some_and(|list| list.fills("assignment_statement", "left"));
        if let Some(name) = literal.names().filter(is_assigned).find(|name| self.is_receiver(*name)) {
            self.refuse(name, "an assignment to the receiver");
        }
        self.opaque(literal);
    }

    /// Whether `:=` declares `name` anew, rather than assigning a variable of its own block.
    fn is_new(&self, name: Syntax<'a>) -> bool {
        self.local(name).is_none_or(|(declared, _)| self.scope(declared) != self.scope(name))
    }

    fn scope(&self, name: Syntax<'a>) -> Option<Syntax<'a>> {
        name.ancestors().find(|up| up.is(SCOPES)).or(self.function.get("body"))
    }

    fn go_bind(&mut self, target: Syntax<'a>, declares: bool) {
        let is_outermost = || self.scope(target) == self.function.get("body");
        if self.is_receiver(target) && (!declares || is_outermost()) {
            self.refuse(target, "an assignment to the receiver");
        } else if declares && self.is_new(target) {
            self.declare(target);
        } else {
            self.lower(target);
        }
    }

    fn go_assignment(&mut self, syntax: Syntax<'a>) {
        let (targets, declares) = targets(syntax);
        let operator = syntax.get("operator").map_or("=", Syntax::text);
        let values = syntax.get("right").filter(|right| right.is("expression_list")).map(Syntax::parts);
        match (&targets[..], values.as_deref()) {
            (&[name], Some(&[value]))
                if operator == "=" && name.is("identifier") && (declares || self.local(name).is_some()) =>
            {
                self.assign(name, value, |flow| flow.go_bind(name, declares));
            }
            _ => {
                self.lower(syntax.get("right"));
                targets.into_iter().for_each(|target| self.go_bind(target, declares));
                if !among(operator, QUIET_OPERATORS) {
                    self.may_throw(syntax);
                }
            }
        }
    }

    fn go_loop(&mut self, syntax: Syntax<'a>) {
        match syntax.first().filter(|head| !head.is("block")) {
            Some(range) if range.is("range_clause") => {
                self.lower(range.get("right"));
                let head = |flow: &mut Self| {
                    let done = flow.next_element(range);
                    // The loop reads a map or a slice on each round.
                    flow.lower(range.get("right").filter(|right| flow.own_field(*right).is_some()));
                    let (targets, declares) = targets(range);
                    targets.into_iter().for_each(|target| flow.go_bind(target, declares));
                    done
                };
                self.repeat(syntax, head, |_| Vec::new());
            }
            Some(clause) if clause.is("for_clause") => {
                self.lower(clause.get("initializer"));
                let update = |flow: &mut Self| {
                    flow.lower(clause.get("update"));
                    Vec::new()
                };
                self.repeat(syntax, |flow| flow.only_if(clause.get("condition")), update);
            }
            condition => self.repeat(syntax, |flow| flow.only_if(condition), |_| Vec::new()),
        }
    }

    fn go_switch(&mut self, syntax: Syntax<'a>, after: usize) {
        self.lower_all(["initializer", "value"].into_iter().filter_map(|field| syntax.get(field)));
        syntax.get("alias").map(Syntax::parts).unwrap_or_default().into_iter().for_each(|name| self.declare(name));
        let cases = syntax.parts().into_iter().filter(|part| part.kind().ends_with("_case"));
        let (defaults, cases): (Vec<_>, Vec<_>) = cases.partition(|case| case.is("default_case"));
        // A `select` evaluates the operands of all its cases first.
        for communication in cases.iter().filter_map(|case| case.get("communication")) {
            self.lower(communication.get("right").unwrap_or(communication));
        }
        for case in cases.iter().chain(&defaults) {
            let mut taken = Vec::new();
            for value in case.get("value").map(Syntax::parts).unwrap_or_default() {
                let (yes, no) = match syntax.get("value") {
                    None => self.test(value),
                    Some(_) => {
                        self.lower(value);
                        self.either(value)
                    }
                };
                taken.extend(yes);
                self.ends = no;
            }
            self.aside(|flow| {
                if case.is("expression_case") {
                    flow.ends = taken;
                }
                flow.note(*case, "takes this case");
                flow.scoped(|flow| {
                    let received = case.get("communication").filter(|each| each.is("receive_statement"));
                    let (targets, declares) = received.map(targets).unwrap_or_default();
                    targets.into_iter().for_each(|target| flow.go_bind(target, declares));
                    flow.lower(case.part("statement_list"));
                });
                flow.go_to(after);
            });
        }
        if !defaults.is_empty() || syntax.is("select_statement") {
            self.ends.clear();
        }
    }

    fn go_defer(&mut self, statement: Syntax<'a>) {
        let Some(call) = statement.first().filter(|call| call.is("call_expression")) else {
            return self.unknown(statement);
        };
        let literal = call.get("function").filter(|function| function.is("func_literal"));
        match literal.and_then(|literal| literal.get("parameters")?.first().or(literal.get("result"))) {
            Some(parameter) => return self.refuse(parameter, "a deferred closure with parameters or results"),
            None if literal.is_none() && self.operands(call).is_none() => return,
            None if statement.ancestors().any(|up| up.is("for_statement func_literal")) => {
                return self.refuse(statement, "`defer` in a loop or in a deferred closure");
            }
            None => {}
        }
        self.note(statement, "defers");
        self.emit(statement, Event::Set(statement.id(), Some(true)));
        let locals = self.frames.iter().copied().filter(|frame| matches!(frame, Frame::Local { .. }));
        self.deferred.push((statement, locals.collect()));
    }
}

/// What a statement assigns, and whether with `:=`.
fn targets(syntax: Syntax<'_>) -> (Vec<Syntax<'_>>, bool) {
    let declares = syntax.node.children(&mut syntax.node.walk()).any(|token| token.kind() == ":=");
    (syntax.get("left").map(Syntax::parts).unwrap_or_default(), declares)
}
