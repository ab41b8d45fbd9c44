//! Finds the module that each cfg is for.

use diagnostics::Diagnostic;
use tla_syntax::config::{Assigned, Config};
use tla_syntax::is_identifier;

use super::imports::Imports;
use super::sources::{Cfg, Sources};

pub struct Model<'a> {
    pub cfg: &'a Cfg,
    /// An index in [`Sources::modules`], unless no module could be chosen.
    pub module: Option<usize>,
}

pub fn pair<'a>(sources: &'a Sources, imports: &Imports, diagnostics: &mut Vec<Diagnostic>) -> Vec<Model<'a>> {
    let model = |cfg: &'a Cfg| {
        let (module, remark) = choose(sources, imports, cfg);
        diagnostics.extend(remark.map(|remark| remark.at(cfg.file.start())));
        Model { cfg, module }
    };
    sources.cfgs.iter().map(model).collect()
}

fn choose(sources: &Sources, imports: &Imports, cfg: &Cfg) -> (Option<usize>, Option<Diagnostic>) {
    let file = |module: usize| &sources.modules[module].file;
    let chosen = |module, reason: &str| {
        (Some(module), Some(Diagnostic::note(format!("paired with {}, {reason}.", file(module).shown))))
    };
    let unpaired = |cause: &str| {
        (None, Some(Diagnostic::error(format!("this has no check, since {cause}. Write its tla_check by hand."))))
    };

    // A directory of cfgs alone, such as `models`, belongs to the nearest one above that has modules.
    let modules_in =
        |directory| (0..sources.modules.len()).filter(|&each| file(each).directory() == directory).collect();
    let mut nearby = cfg.file.directory().ancestors().map(modules_in);
    let mut candidates: Vec<usize> = nearby.find(|modules: &Vec<_>| !modules.is_empty()).unwrap_or_default();
    if let Some(&namesake) = candidates.iter().find(|&&module| file(module).stem() == cfg.file.stem()) {
        return (Some(namesake), None);
    }
    let Some(config) = &cfg.config else { return unpaired("it cannot be read and no module has its name") };
    if candidates.is_empty() {
        return unpaired("there is no module in its directory or above");
    }

    candidates.retain(|&module| may_define(sources, imports, module, config));
    let prefixes = candidates.iter().copied().filter(|&module| starts_with_word(cfg.file.stem(), file(module).stem()));
    match (prefixes.max_by_key(|&module| file(module).stem().len()), &candidates[..]) {
        (Some(module), _) => chosen(module, "the module with the longest name that its own starts with"),
        (None, &[only]) => chosen(only, "the only module that has the names that it uses"),
        (None, []) => unpaired("no module near it has all the names that it uses"),
        (None, several) => {
            let choices: Vec<_> = several.iter().map(|&module| &*file(module).shown).collect();
            unpaired(&format!("it could be for {}", choices.join(" or ")))
        }
    }
}

/// `PaxosSmall` and `Paxos_small` start with the word `Paxos`, but `Paxosish` does not.
fn starts_with_word(name: &str, word: &str) -> bool {
    name.strip_prefix(word).is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}

/// False only when a definition that the cfg names is certainly not in the module or its imports.
fn may_define(sources: &Sources, imports: &Imports, module: usize, config: &Config) -> bool {
    let closure = imports.closure(module);
    let replacements = config.constants.iter().filter_map(|constant| match &constant.assigned {
        Assigned::Definition(name) => Some(name),
        Assigned::Value { .. } => None,
    });
    let names = config.sections.values().flatten().map(|name| &name.text).chain(replacements);
    let is_mentioned = |name: &String| closure.iter().any(|&each| sources.modules[each].words.contains(name));
    imports.has_unseen_code(sources, module) || names.filter(|name| is_identifier(name)).all(is_mentioned)
}
