//! Finds the locks that are certainly held at a statement, where locking and unlocking are calls.

use crate::code::Code;
use crate::dialect::Spelling;

const LOOPS: &str = "for_statement enhanced_for_statement while_statement do_statement";
const SWITCHES: &str = "expression_switch_statement type_switch_statement select_statement switch_expression";
const JUMPS: &str = "break_statement continue_statement yield_statement fallthrough_statement";

/// The names of a lock's methods, separated by spaces.
pub struct Locking {
    pub spelling: &'static Spelling,
    /// A method call's receiver and name.
    pub method_call: for<'a> fn(Code<'a>) -> Option<(Code<'a>, &'a str)>,
    pub acquire: &'static str,
    pub attempt: &'static str,
    pub release: &'static str,
}

impl Locking {
    /// Their expressions, in the calls that took them.
    pub fn held<'a>(&self, statement: Code<'a>) -> Vec<Code<'a>> {
        let Some(function) = statement.enclosing(self.spelling.functions) else { return Vec::new() };
        if function.descendants().any(|each| each.is("goto_statement")) {
            return Vec::new();
        }
        let mut released = self.releases(statement, |_| false);
        let mut held = Vec::new();
        let mut take = |lock: Option<Code<'a>>, released: &[String]| {
            held.extend(lock.filter(|lock| !released.contains(&lock.compact())));
        };
        let mut inner = statement;
        for outer in statement.ancestors().take_while(|each| *each != function) {
            // A `return` does not skip a `finally`.
            let can_leave = !outer.is("try_statement try_with_resources_statement");
            for earlier in inner.earlier() {
                if outer.is(self.spelling.statement_lists) {
                    take(self.acquired_by(earlier), &released);
                }
                released.extend(self.releases(earlier, |jump| can_leave && leaves(jump, Some(earlier))));
            }
            if outer.field("consequence") == Some(inner) {
                let condition = outer.field("condition");
                let call = condition
                    .and_then(|it| if it.is("parenthesized_expression") { it.first_child() } else { condition });
                take(call.and_then(|call| self.receiver(call, self.attempt)), &released);
            }
            if outer.is(LOOPS) {
                released.extend(self.releases(outer, |jump| leaves(jump, None)));
            }
            inner = outer;
        }
        held
    }

    /// Whether only the function's caller can hold a lock at the statement: the function does not take it, unless to
    /// take it back, and has not released it yet.
    pub fn may_be_callers(&self, statement: Code<'_>, is_lock: impl Fn(Code<'_>) -> bool) -> bool {
        let Some(function) = self.outermost_function(statement) else { return false };
        let uses = |call: Code<'_>, methods| self.receiver(call, methods).is_some_and(&is_lock);
        let is_use = |call: &Code<'_>| [self.acquire, self.attempt, self.release].iter().any(|it| uses(*call, it));
        let is_deferred = |call: &Code<'_>| {
            call.enclosing("defer_statement").and_then(|it| it.enclosing(self.spelling.functions)) == Some(function)
        };
        let comes_later = |call: Code<'_>| {
            call.start() >= statement.bytes().end
                && statement.enclosing(self.spelling.functions) == Some(function)
                && !statement.ancestors().any(|each| each.is(LOOPS) && each.contains(call))
                && !function.descendants().any(|each| each.is("goto_statement"))
        };
        let first = function.descendants().find(|call| is_use(call) && !is_deferred(call));
        statement.enclosing("go_statement").is_none()
            && first.is_none_or(|call| uses(call, self.release) && comes_later(call))
    }

    /// Of those around a statement, within its class.
    pub fn outermost_function<'a>(&self, statement: Code<'a>) -> Option<Code<'a>> {
        let within_class = statement.ancestors().take_while(|each| !each.is("class_body"));
        within_class.filter(|each| each.is(self.spelling.functions)).last()
    }

    fn receiver<'a>(&self, call: Code<'a>, methods: &str) -> Option<Code<'a>> {
        let (receiver, name) = (self.method_call)(call)?;
        methods.split(' ').any(|method| method == name).then_some(receiver)
    }

    fn acquired_by<'a>(&self, statement: Code<'a>) -> Option<Code<'a>> {
        self.receiver(statement.first_child().filter(|_| statement.is("expression_statement"))?, self.acquire)
    }

    /// The locks that `code` may leave released.
    fn releases(&self, code: Code<'_>, is_exit: impl Fn(Code<'_>) -> bool) -> Vec<String> {
        let is_harmless = |call: Code<'_>, lock: &str| {
            let statement = call.parent().filter(|each| each.is("expression_statement") && *each != code);
            let statement = statement.filter(|each| each.is_in(self.spelling.statement_lists));
            let is_nested = call.enclosing(self.spelling.functions).is_some_and(|function| code.contains(function));
            for later in statement.filter(|_| !is_nested).map(Code::later).unwrap_or_default() {
                if is_exit(later) || self.acquired_by(later).is_some_and(|again| again.compact() == lock) {
                    return true;
                }
                if later.descendants().any(|each| each.is(JUMPS)) {
                    return false;
                }
            }
            false
        };
        // A nested function's deferred calls run when that function ends.
        let is_deferred = |call: &Code<'_>| {
            let deferrals = call.ancestors().filter(|each| each.is("defer_statement") && code.contains(*each));
            deferrals.filter_map(|each| each.enclosing(self.spelling.functions)).any(|owner| !code.contains(owner))
        };
        let calls =
            code.descendants().filter(|each| self.receiver(*each, self.release).is_some() && !is_deferred(each));
        let releases = calls.filter_map(|call| Some((call, self.receiver(call, self.release)?.compact())));
        releases.filter(|(call, lock)| !is_harmless(*call, lock)).map(|(_, lock)| lock).collect()
    }
}

/// Whether a statement leaves the function, or else certainly leaves `part` and all that follows it in its block.
fn leaves(statement: Code<'_>, part: Option<Code<'_>>) -> bool {
    let escapes = |targets: &str| {
        let target = statement.enclosing(targets).filter(|_| statement.children().is_empty());
        target.zip(part).is_some_and(|(target, part)| !part.contains(target))
    };
    statement.is("return_statement")
        || (statement.is("continue_statement") && escapes(LOOPS))
        || (statement.is("break_statement") && escapes(&format!("{LOOPS} {SWITCHES}")))
}
