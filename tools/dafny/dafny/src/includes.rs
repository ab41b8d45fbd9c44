//! What a file needs of other files: those that it includes, and the modules that it imports.

use crate::lexer::Token;

/// A qualified name, in parts.
pub type Name = Vec<String>;

#[derive(Default)]
pub struct Needs<'a> {
    /// The string of each `include`.
    pub includes: Vec<Token<'a>>,
    /// The modules that it declares at the top level.
    pub modules: Vec<Name>,
    /// For each import, the names that it may mean, nearest first.
    pub imports: Vec<Vec<Name>>,
}

pub fn needs<'a>(tokens: &[Token<'a>]) -> Needs<'a> {
    let word = |index: usize| tokens.get(index).map_or("", |token| token.text);
    let name_at = |mut index: usize| {
        let mut name = vec![word(index).to_owned()];
        while word(index + 1) == "." {
            index += 2;
            name.push(word(index).to_owned());
        }
        name
    };
    let (mut needs, mut depth, mut local, mut imports) = (Needs::default(), 0, Vec::new(), Vec::new());
    let mut awaits_module_name = None;
    for (index, token) in tokens.iter().enumerate() {
        let enclosing = needs.modules.last().filter(|_| depth > 0 || token.text != "import").cloned();
        match token.text {
            "{" => depth += 1,
            "}" => depth -= 1,
            "include" if word(index + 1).ends_with('"') => needs.includes.push(tokens[index + 1]),
            "module" => awaits_module_name = Some(depth),
            "refines" | "replaces" => imports.push((enclosing, name_at(index + 1))),
            "import" => {
                let start = index + 1 + usize::from(word(index + 1) == "opened");
                let is_renamed = matches!(word(start + 1), "=" | ":");
                let name = name_at(if is_renamed { start + 2 } else { start });
                local.extend(is_renamed.then(|| word(start)).filter(|alias| *alias != name[0]));
                imports.push((enclosing, name));
            }
            // Attributes come between the keyword and the name.
            name if awaits_module_name.take_if(|wanted| *wanted == depth).is_some() => match depth {
                0 => needs.modules.push(name_at(index)),
                _ => local.push(name),
            },
            _ => {}
        }
    }
    for (enclosing, name) in imports.into_iter().filter(|(_, name)| !local.contains(&&*name[0])) {
        let enclosing = enclosing.unwrap_or_default();
        needs.imports.push((0..=enclosing.len()).rev().map(|kept| [&enclosing[..kept], &name].concat()).collect());
    }
    needs
}

/// The workspace path that `include` with this string means in the file `from`, unless it leaves the workspace.
pub fn resolve(from: &str, literal: &str) -> Option<String> {
    let written = match literal.strip_prefix('@') {
        Some(verbatim) => verbatim[1..verbatim.len() - 1].replace("\"\"", "\""),
        None => literal[1..literal.len() - 1].replace("\\'", "'").replace("\\\"", "\"").replace("\\\\", "\\"),
    };
    let mut parts: Vec<_> = from.split('/').collect();
    parts.pop();
    for part in Some(&written).filter(|path| !path.starts_with('/'))?.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The string with which the file `from` includes `to`.
pub fn literal(from: &str, to: &str) -> String {
    let (from, to): (Vec<_>, Vec<_>) = (from.split('/').collect(), to.split('/').collect());
    let shared = from[..from.len() - 1].iter().zip(&to).take_while(|(one, other)| one == other).count();
    let path = "../".repeat(from.len() - 1 - shared) + &to[shared..].join("/");
    format!("\"{}\"", path.replace('\\', "\\\\").replace('"', "\\\""))
}
