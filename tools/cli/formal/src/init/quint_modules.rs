//! What each Quint module declares, as far as its tokens tell.

use quint::sources::{QUALIFIERS, tokens};

#[derive(Default)]
pub struct Module {
    pub name: String,
    pub has_constants: bool,
    /// Each qualifier and name.
    definitions: Vec<(String, String)>,
    pub imports: Vec<Import>,
}

pub struct Import {
    pub module: String,
    pub is_instance: bool,
    /// It ends with `.*`.
    pub is_unqualified: bool,
}

impl Module {
    pub fn has(&self, is_wanted: impl Fn(&str, &str) -> bool) -> bool {
        self.definitions.iter().any(|(qualifier, name)| is_wanted(qualifier, name))
    }
}

pub fn scan(code: &str) -> Vec<Module> {
    let (mut outer, mut depth) = (Vec::new(), 0);
    for token in tokens(code) {
        depth -= i32::from(["}", ")"].contains(&token));
        outer.extend((depth <= 1).then_some(token));
        depth += i32::from(["{", "("].contains(&token));
    }
    let mut modules: Vec<Module> = Vec::new();
    for at in 0..outer.len() {
        match (&outer[at..], modules.last_mut()) {
            (["module", name, ..], _) => modules.push(Module { name: (*name).to_owned(), ..Module::default() }),
            (["const", ..], Some(module)) => module.has_constants = true,
            (["import", name, rest @ ..], Some(module)) => {
                let after_values = rest.strip_prefix(&["(", ")"]);
                let is_unqualified = after_values.unwrap_or(rest).starts_with(&[".", "*"]);
                module.imports.push(Import {
                    module: (*name).to_owned(),
                    is_instance: after_values.is_some(),
                    is_unqualified,
                });
            }
            // `invariant` can be a name too.
            ([qualifier, name, "=" | ":" | "(", ..], Some(module))
                if QUALIFIERS.contains(qualifier) && *name != "=" =>
            {
                module.definitions.push(((*qualifier).to_owned(), (*name).to_owned()));
            }
            _ => {}
        }
    }
    modules
}
