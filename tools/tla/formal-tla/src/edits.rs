//! Changes to a model's text before it is checked.

use anyhow::{Result, bail};
use diagnostics::text::shortened;
use std::collections::BTreeSet;
use tla_model::model::Source;
use tla_model::uses::Definition;

/// Replaces each text, which must stand exactly once in all the modules. Returns the paths of those that changed.
pub fn apply(edits: &[(String, String)], sources: &mut [Source]) -> Result<BTreeSet<String>> {
    let mut changed = BTreeSet::new();
    for (old, new) in edits {
        let count: usize = sources.iter().map(|source| source.code.matches(old).count()).sum();
        let shown = shortened(old, 200);
        match sources.iter_mut().find(|source| source.code.contains(old)) {
            _ if old.split_whitespace().eq(new.split_whitespace()) => {
                bail!("`edits`: {shown:?} is replaced by itself.")
            }
            Some(source) if count == 1 => {
                source.code = source.code.replacen(old, new, 1);
                changed.insert(source.path.clone());
            }
            Some(_) => bail!("`edits`: {shown:?} stands {count} times in the model. Give more of the text around it."),
            None => bail!("`edits`: {shown:?} is not in the model. The spaces must match too, and a comment cannot."),
        }
    }
    Ok(changed)
}

/// Makes `TRUE` of each of `lemmas` that nothing evaluates, so that editing it leaves the model as it is.
pub fn forget_lemmas(lemmas: &[String], evaluated: &[&Definition], source: &mut Source) {
    let mut lines: Vec<_> = source.code.lines().map(str::to_owned).collect();
    let (extents, mut forgotten) = (source.definitions.clone(), false);
    for extent in &mut source.definitions {
        let (first, last) = extent.lines;
        let is_alone = extents.iter().filter(|other| other.lines.0 <= last && first <= other.lines.1).count() == 1;
        let is_unused = lemmas.contains(&extent.name) && evaluated.iter().all(|each| each.name != extent.name);
        let Some(own @ [_, ..]) = lines.get_mut(first as usize - 1..last as usize) else { continue };
        if is_unused && is_alone && own[0].starts_with(&extent.name) {
            own.fill(String::new());
            (own[0], extent.lines.1, forgotten) = (format!("{} == TRUE", extent.name), first, true);
        }
    }
    if forgotten {
        source.code = lines.join("\n") + "\n";
    }
}
