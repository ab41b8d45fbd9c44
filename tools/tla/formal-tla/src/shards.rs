//! What one shard of a target does.

use anyhow::{Result, ensure};
use diagnostics::Diagnostic;
use system::bazel_test::Shard;
use tla_model::model::Model;
use tla_syntax::config::Keyword;
use tlc::search::Search;
use tlc::simulation::{COMPILED_SUFFIX, Share};
use verdicts::finding::Finding;
use verdicts::policy::Terms;

/// `choice` names the one behaviour to draw.
pub fn of_simulation(
    shard: Shard,
    choice: Option<&str>,
    terms: &Terms,
    search: &mut Search,
    model: &mut Model,
) -> Result<()> {
    let Some(simulation) = &mut search.simulation else { return Ok(()) };
    if shard.count > 1 {
        simulation.shards = shard.count;
        // A control is met if any shard would meet it.
        simulation.share = if terms.expect == "pass" { Share::OfShard(shard.index) } else { Share::All };
    }
    let (shards, traces) = (simulation.shards, simulation.traces.unwrap_or(u64::MAX));
    ensure!(shards <= traces, "there are more shards ({shards}) than `traces` ({traces})");
    if let Some(name) = choice {
        let numbers = name.strip_suffix(COMPILED_SUFFIX);
        simulation.choose(numbers.unwrap_or(name))?;
        search.engine.take_if(|_| numbers.is_none());
        ensure!(
            numbers.is_none() || search.engine.is_some(),
            "the compiled engine drew behaviour {name}. Add --@rules_formal//rules:engine=compiled."
        );
        search.duration = None;
    }
    if !matches!(simulation.share, Share::All | Share::OfShard(0)) {
        forget_witnesses(model);
    }
    Ok(())
}

/// The first shard checks all but the properties, and the others share those. A control is not split, since it must
/// find its violation wherever that is.
pub fn of_search(
    shard: Shard,
    terms: &Terms,
    search: &mut Search,
    model: &mut Model,
    finding: &mut Finding,
) -> Result<()> {
    if shard.count == 1 || terms.expect != "pass" {
        return Ok(());
    }
    let has_safety = model.check_deadlock || !model.invariants.is_empty();
    let (first, properties) = (u64::from(has_safety), model.properties.len() as u64);
    ensure!(
        shard.count <= first + properties,
        "`shard_count` is {}, but this check has work for only {}: one for invariants and deadlock, and one for each \
         property. To use more cores, raise `workers`.",
        shard.count,
        (first + properties).max(1)
    );
    let is_own = |index: u64| first + index % (shard.count - first) == shard.index;
    let own = (0..).zip(std::mem::take(&mut model.properties)).filter(|(index, _)| is_own(*index));
    model.properties = own.map(|(_, goal)| goal).collect();
    let (sections, goals) = (&mut model.config.sections, &model.properties);
    sections.entry(Keyword::Property).or_default().retain(|name| goals.iter().any(|goal| goal.definition == name.text));
    // Symmetry is sound for invariants alone.
    if !goals.is_empty() && !search.accepts_liveness_with_symmetry && shard.index > 0 {
        sections.remove(&Keyword::Symmetry);
        model.symmetry = None;
    }
    if shard.index > 0 {
        sections.retain(|keyword, _| ![Keyword::Invariant, Keyword::Postcondition].contains(keyword));
        (model.check_deadlock, model.config.check_deadlock) = (false, Some(false));
        (model.invariants, model.postconditions, search.counts) = Default::default();
        forget_witnesses(model);
    }
    model.config.sections.retain(|_, names| !names.is_empty());
    let (number, count) = (shard.index + 1, shard.count);
    finding
        .diagnostics
        .push(Diagnostic::note(format!("This is shard {number} of {count}. The others check the rest.")));
    Ok(())
}

/// The first shard answers for them.
fn forget_witnesses(model: &mut Model) {
    (model.reachable, model.must_fire) = Default::default();
}
