//! What a model's text says of its actions and variables, without SANY.

use anyhow::{Result, bail};
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use system::files;
use tla_syntax::config::{self, Assigned};
use tla_syntax::module::{self, words};
use trace_log::unread;

pub struct Parameter {
    pub name: String,
    /// The set that the model takes it from.
    pub set: Option<String>,
}

#[derive(Default)]
pub struct Outline {
    pub actions: BTreeMap<String, Vec<Parameter>>,
    pub variables: Vec<String>,
    /// The members of each constant that the cfg lists.
    pub sets: BTreeMap<String, BTreeSet<String>>,
    code: String,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("it is valid")
}

/// Whether two names share a word, or the stem of one: `lease.released` and `Release`.
pub fn are_akin(one: &str, other: &str) -> bool {
    let is_stem = |short: &str, long: &str| {
        let stem = short.strip_suffix('e').unwrap_or(short);
        short == long || (stem.len() > 2 && long.starts_with(stem) && long.len() <= short.len() + 4)
    };
    let others = unread::words(other);
    unread::words(one).iter().any(|word| others.iter().any(|other| is_stem(word, other) || is_stem(other, word)))
}

impl Outline {
    /// With the modules and the cfg that lie beside it.
    pub fn read(root: &Path) -> Result<Self> {
        let (mut outline, mut waiting, mut seen) = (Self::default(), vec![root.to_owned()], BTreeSet::new());
        while let Some(path) = waiting.pop() {
            let shown = path.display().to_string();
            let scanned = module::scan(&files::read_source(&path, &shown)?).map_err(|error| error.in_file(&shown))?;
            let beside = scanned.imports.iter().map(|name| root.with_file_name(format!("{}.tla", name.text)));
            waiting.extend(beside.filter(|path| path.is_file() && seen.insert(path.clone())));
            outline.code = format!("{}\n{}", scanned.code, outline.code);
        }
        let declarations = pattern(r"\bVARIABLES?\s+((?:\w+\s*,\s*)*\w+)");
        let lists = declarations.captures_iter(&outline.code).filter_map(|groups| groups.get(1));
        outline.variables = lists.flat_map(|list| words(list.as_str())).map(String::from).collect();
        outline.actions = outline.find_actions();
        if outline.actions.is_empty() {
            bail!("{} has no actions, so no event could stand for one", root.display());
        }
        let cfg = root.with_extension("cfg");
        if cfg.is_file() {
            let shown = cfg.display().to_string();
            for constant in
                config::parse(&files::read_source(&cfg, &shown)?).map_err(|error| error.in_file(&shown))?.constants
            {
                if let Assigned::Value { value, .. } = constant.assigned
                    && let Some(list) = value.text.strip_prefix('{')
                {
                    let members = list.split(',').map(|member| member.trim_matches([' ', '"', '}']).to_owned());
                    outline.sets.insert(constant.name.text, members.collect());
                }
            }
        }
        Ok(outline)
    }

    fn find_actions(&self) -> BTreeMap<String, Vec<Parameter>> {
        let head = pattern(r"(?m)^ {0,3}(?:LOCAL +)?(\w+)(?:\(([^()]*)\))?\s*==[^=]");
        let (mut actions, mut stepping) = (BTreeMap::new(), BTreeSet::new());
        for (groups, body) in head.captures_iter(&self.code).zip(head.split(&self.code).skip(1)) {
            let name = groups[1].to_owned();
            let is_step = body.contains('\'') || words(body).any(|word| word == "UNCHANGED" || stepping.contains(word));
            let is_temporal = ["[][", "WF_", "SF_", "ENABLED"].iter().any(|sign| body.contains(sign));
            if is_step && !is_temporal && stepping.insert(name.clone()) && !name.contains("Next") {
                let parameters = words(groups.get(2).map_or("", |list| list.as_str())).enumerate();
                let parameter =
                    |(index, each): (_, &str)| Parameter { name: each.to_owned(), set: self.set_of(&name, index) };
                actions.insert(name.clone(), parameters.map(parameter).collect());
            }
        }
        actions
    }

    /// From the last `\E` that binds the argument before the action's last call.
    fn set_of(&self, action: &str, index: usize) -> Option<String> {
        let arguments = pattern(&format!(r"\b{action}\(([^()]*)\)")).captures_iter(&self.code).last()?.get(1)?;
        let argument = words(arguments.as_str().split(',').nth(index)?).next()?;
        let binding = pattern(&format!(r"\b{argument}\b(?:\s*,\s*\w+)*\s*\\in\s+([A-Za-z]\w*)"));
        Some(binding.captures_iter(&self.code[..arguments.start()]).last()?[1].to_owned())
    }

    /// The name or number that the variable is first said to equal, as in `Init`.
    pub fn first_value(&self, variable: &str) -> Option<String> {
        Some(pattern(&format!(r#"\b{variable}\s*=\s*"?(-?\w+)"#)).captures(&self.code)?[1].to_owned())
    }

    /// The only action that is most like an event's name.
    pub fn action_for(&self, event: &str) -> Option<&str> {
        let score = |action: &str| {
            let own = unread::words(action);
            let shared = own.iter().filter(|word| are_akin(word, event)).count();
            (action == event, shared, shared == own.len())
        };
        let best = self.actions.keys().map(|action| score(action)).max().filter(|(_, shared, _)| *shared > 0)?;
        let mut having = self.actions.keys().filter(|action| score(action) == best);
        having.next().filter(|_| having.next().is_none()).map(String::as_str)
    }
}
