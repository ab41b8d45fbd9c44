//! Finds test cases by their exact names. P itself takes prefixes, and passes when none matches.

use diagnostics::text::{did_you_mean, shortened};
use diagnostics::{Diagnostic, Diagnostics};
use p_model::Model;

pub struct Selection {
    /// What P runs, each once.
    pub instances: Vec<String>,
    /// Each name that the target gives or implies, with the instances that it stands for.
    pub named: Vec<(String, Vec<String>)>,
}

impl Selection {
    /// What a summary calls them.
    pub fn subject(&self) -> String {
        match &self.instances[..] {
            [only] => only.clone(),
            several => format!("each of {} test cases", several.len()),
        }
    }
}

/// No name means all.
pub fn select(model: &Model, names: &[String]) -> Result<Selection, Diagnostics> {
    let declared: Vec<_> = model.tests.iter().map(|test| &*test.name).collect();
    let wanted = if names.is_empty() { declared.clone() } else { names.iter().map(String::as_str).collect() };
    let (mut named, mut errors) = (Vec::new(), Vec::new());
    if declared.is_empty() {
        return Err(Diagnostics(vec![Diagnostic::error(
            "the model declares no `test`. Add the file that has them to `srcs`.",
        )]));
    }
    for name in wanted {
        let instance = || model.tests.iter().flat_map(|test| &test.instances).find(|instance| *instance == name);
        if let Some(test) = model.tests.iter().find(|test| test.name == name) {
            if test.instances.is_empty() {
                errors.push(
                    Diagnostic::error(format!("no choice of {name}'s parameters meets its `assume`"))
                        .at(test.location.clone()),
                );
            }
            named.push((name.to_owned(), test.instances.clone()));
        } else if let Some(instance) = instance() {
            named.push((name.to_owned(), vec![instance.clone()]));
        } else {
            let (hint, all) = (did_you_mean(name, declared.iter().copied()), shortened(&declared.join(", "), 1000));
            errors.push(Diagnostic::error(format!(
                "`test_cases` has `{name}`, but no test has exactly that name.{hint} There are: {all}."
            )));
        }
    }
    Diagnostics::check(errors)?;
    let mut seen = std::collections::BTreeSet::new();
    let instances = named.iter().flat_map(|(_, each)| each).filter(|name| seen.insert(*name)).cloned().collect();
    Ok(Selection { instances, named })
}
