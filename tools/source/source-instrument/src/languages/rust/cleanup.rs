//! Makes sure that a variable is dropped where its block ends, so that its clean-up is never merely assumed.

use crate::code::Code;
use crate::dialect::{Checked, require};
use crate::edits::Edits;

/// Refuses each use that may move the variable that `declaration` makes, and returns its name.
///
/// Syntax cannot tell whether `x.f()` takes `x` by value. Written as `(*&x).f()`, such a call no longer compiles.
pub fn pin<'a>(declaration: Code<'a>, edits: &mut Edits) -> Checked<&'a str> {
    let pattern = declaration.field("pattern").filter(|pattern| pattern.is("identifier"));
    let name = pattern.ok_or("the `let` must make one named variable")?.text();
    require(declaration.field("value").is_some(), "the `let` must give its variable a value")?;
    let borrow = if declaration.part("mutable_specifier").is_some() { "&mut " } else { "&" };
    for statement in declaration.later() {
        let tokens: Vec<_> = statement.descendants().filter(|each| each.parts().is_empty()).collect();
        for (index, token) in tokens.iter().enumerate().filter(|(_, each)| each.is("identifier") && each.text() == name)
        {
            let text = |offset: isize| {
                index.checked_add_signed(offset).and_then(|at| tokens.get(at)).map_or("", |it| it.text())
            };
            if matches!(text(-1), "." | "::") {
                continue;
            }
            let is_borrowed = token.is_in("reference_expression token_tree")
                && (text(-1) == "&" || (text(-2), text(-1)) == ("&", "mut"));
            let is_reached_into = matches!(text(1), "." | "[") || text(-1) == "*";
            let mut closures = token.ancestors().take_while(|each| statement.contains(*each));
            let is_captured = closures.any(|each| each.part("move").is_some());
            if is_captured || !(is_borrowed || is_reached_into) {
                return Err(format!(
                    "line {} may move or hide `{name}`, and then it is not dropped where its block ends. Bind the \
                     statement that drops it.",
                    token.line()
                ));
            }
            if is_reached_into {
                edits.replace(token.bytes(), format!("(*{borrow}{name})"));
            }
        }
    }
    Ok(name)
}
