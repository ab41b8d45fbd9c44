//! Lowers Rust.

use super::control::label_of;
use super::flow::Flow;
use super::program::{Syntax, among};

const INERT: &str = "self scoped_identifier unit_expression empty_statement mutable_specifier type_identifier \
                     scoped_type_identifier field_identifier label";
const SEQUENCES: &str = "expression_statement parenthesized_expression else_clause unsafe_block tuple_expression \
                         array_expression range_expression reference_expression struct_expression \
                         field_initializer_list field_initializer shorthand_field_initializer base_field_initializer";
/// The macros of `std` that hide no control flow but a panic.
const MACROS: &str = "assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne eprint eprintln format \
                      matches print println vec write writeln";
const PANICS: &str = "panic todo unimplemented unreachable";

impl<'a> Flow<'a, '_> {
    pub fn rust_function(&mut self) {
        for parameter in self.function.get("parameters").map(Syntax::parts).unwrap_or_default() {
            self.pattern(parameter.get("pattern"));
        }
        self.body(self.function.get("body"));
    }

    pub fn rust(&mut self, syntax: Syntax<'a>) {
        if self.rust_guard(syntax) {
            return;
        }
        match syntax.kind() {
            "block" => self.breakable(label_of(syntax), None, false, |flow, _| flow.lower_all(syntax.parts())),
            "identifier" => drop(self.mention(syntax)),
            "field_expression" => self.access(syntax),
            "call_expression" => self.call(syntax),
            "generic_function" => self.lower(syntax.get("function")),
            "type_cast_expression" => self.lower(syntax.get("value")),
            "binary_expression" => self.binary(syntax, "== != < <= > >= & | ^"),
            "unary_expression" if syntax.text().starts_with('!') => self.lower(syntax.first()),
            "unary_expression" | "index_expression" => self.fallible(syntax),
            "assignment_expression" | "compound_assignment_expr" => self.rust_assignment(syntax),
            "let_declaration" | "let_condition" => self.rust_let(syntax),
            "if_expression" => self.conditional(syntax),
            "match_expression" => self.rust_match(syntax),
            "while_expression" | "loop_expression" => {
                self.repeat(syntax, |flow| flow.only_if(syntax.get("condition")), |_| Vec::new());
            }
            "for_expression" => {
                self.lower(syntax.get("value"));
                let head = |flow: &mut Self| {
                    let done = flow.next_element(syntax);
                    flow.pattern(syntax.get("pattern"));
                    done
                };
                self.repeat(syntax, head, |_| Vec::new());
            }
            "break_expression" | "continue_expression" => {
                self.lower_all(syntax.parts());
                self.jump(syntax, syntax.part("label"));
            }
            "return_expression" => {
                self.lower(syntax.first());
                self.finish(syntax, "returns");
            }
            "try_expression" | "await_expression" => {
                self.lower(syntax.first());
                let note = if syntax.is("try_expression") { "returns at `?`" } else { "is dropped at `.await`" };
                self.aside(|flow| flow.finish(syntax, note));
            }
            "macro_invocation" => self.rust_macro(syntax),
            "closure_expression" | "async_block" => self.opaque(syntax),
            _ if syntax.is(SEQUENCES) => self.lower_all(syntax.parts()),
            kind if syntax.is(INERT) || kind.ends_with("_literal") => {}
            _ => self.unknown(syntax),
        }
    }

    pub fn pattern(&mut self, pattern: Option<Syntax<'a>>) {
        for part in pattern.map(Syntax::subtree).unwrap_or_default() {
            match part.kind() {
                "identifier" | "shorthand_field_identifier" => self.declare(part),
                "macro_invocation" => self.unknown(part),
                _ => {}
            }
        }
    }

    fn rust_let(&mut self, syntax: Syntax<'a>) {
        let (pattern, value) = (syntax.get("pattern"), syntax.get("value"));
        let is_plain = syntax.is("let_declaration") && syntax.get("alternative").is_none();
        match pattern.filter(|name| is_plain && name.is("identifier")).zip(value) {
            Some((name, value)) => self.assign(name, value, |flow| flow.declare(name)),
            None => {
                self.lower(value);
                // The `else` of a `let` never ends normally.
                self.aside(|flow| flow.lower(syntax.get("alternative")));
                self.pattern(pattern);
            }
        }
    }

    fn rust_assignment(&mut self, syntax: Syntax<'a>) {
        let (Some(left), Some(right)) = (syntax.get("left"), syntax.get("right")) else { return self.unknown(syntax) };
        if left.is("self") || (left.is("unary_expression") && left.first().is_some_and(|inner| inner.is("self"))) {
            return self.refuse(left, "an assignment to the receiver");
        }
        let is_plain = syntax.is("assignment_expression");
        if is_plain && left.is("identifier") && self.local(left).is_some_and(|(_, is_guard)| !is_guard) {
            return self.assign(left, right, |_| {});
        }
        self.lower_all([right, left]);
        if !is_plain {
            self.may_throw(syntax);
        }
    }

    fn rust_match(&mut self, syntax: Syntax<'a>) {
        self.lower(syntax.get("value"));
        let mut done = Vec::new();
        for arm in syntax.get("body").map(Syntax::parts).unwrap_or_default() {
            let Some(pattern) = arm.get("pattern") else { return self.unknown(arm) };
            let mut refused = Vec::new();
            done.extend(self.aside(|flow| {
                flow.note(arm, "takes this arm");
                flow.scoped(|flow| {
                    flow.pattern(pattern.first().filter(|first| Some(*first) != pattern.get("condition")));
                    refused = flow.only_if(pattern.get("condition"));
                    flow.lower(arm.get("value"));
                });
            }));
            self.ends.extend(refused);
        }
        self.ends = done;
    }

    fn rust_macro(&mut self, syntax: Syntax<'a>) {
        let name = syntax.text_of("macro");
        let is_redefined = self.program.occurrences(name).iter().any(|each| each.fills("macro_definition", "name"));
        let tokens = syntax.subtree();
        let is_call = |token: &Syntax<'a>| token.node.next_sibling().is_some_and(|next| next.kind() == "!");
        let is_known = |name: &str| among(name, MACROS) || among(name, PANICS);
        let jumps = tokens.iter().any(|token| {
            among(token.text(), "return break continue ? await") && !token.is("string_content")
                || (token.is("identifier") && is_call(token) && !is_known(token.text()))
        });
        if is_redefined || jumps || !is_known(name) {
            return self.refuse(syntax, &format!("the macro `{name}!`, which may hide control flow,"));
        }
        self.opaque(syntax);
        if among(name, PANICS) { self.throw(syntax) } else { self.may_throw(syntax) }
    }
}
