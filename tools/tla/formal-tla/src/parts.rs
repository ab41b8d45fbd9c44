//! Says what went into a prepared model, so that a stale result can name the definition or setting that changed.

use serde::Serialize;
use system::files::sha256;
use tla_model::model::{Goal, Model, Source};
use verdicts::fingerprint::Part;

#[derive(Serialize)]
pub struct Explained<'a> {
    #[serde(flatten)]
    model: &'a Model,
    parts: Vec<Part>,
}

impl<'a> Explained<'a> {
    pub fn new(model: &'a Model) -> Self {
        let names = |goals: &[Goal]| goals.iter().map(|goal| &*goal.name).collect::<Vec<_>>().join(", ");
        let is_behaviour = |line: &&str| ["SPECIFICATION ", "INIT ", "NEXT "].iter().any(|word| line.starts_with(word));
        let symbolic = model.symbolic.clone().unwrap_or_default();
        let options = [
            ("cinit", names(symbolic.cinit.as_slice())),
            ("inductive_invariant", names(symbolic.inductive_invariant.as_slice())),
            ("spec", model.config.to_string().lines().filter(is_behaviour).collect::<Vec<_>>().join(" ")),
            ("invariants", names(&model.invariants)),
            ("properties", names(&model.properties)),
            ("postconditions", names(&model.postconditions)),
            ("reachable", names(&model.reachable)),
            ("must_fire", model.must_fire.join(", ")),
            ("constraints", model.constraints.join(", ")),
            ("symmetry", model.symmetry.clone().unwrap_or_default()),
            ("view", model.view.clone().unwrap_or_default()),
            ("check_deadlock", model.check_deadlock.to_string()),
            ("ignore_layout", model.ignores_layout.to_string()),
        ];
        let options = options.into_iter().filter(|(_, value)| !value.is_empty());
        let mut parts: Vec<_> = model.sources.iter().map(module).collect();
        parts.extend(model.constants.iter().map(|(name, value)| Part::new("constant", name, value)));
        parts.extend(options.map(|(name, value)| Part::new("option", name, value)));
        Self { model, parts }
    }
}

fn module(source: &Source) -> Part {
    // What was added for the target's attributes is no edit of the file.
    let (body, end) = source.code.split_at(tla_syntax::module::end_of_first_module(&source.code));
    let own_lines = source.additions.first().map_or(usize::MAX, |first| first.lines.0 as usize - 1);
    let lines: Vec<_> = body.lines().take(own_lines).collect();
    let symbols = source.definitions.iter().filter_map(|definition| {
        let text = lines.get((definition.lines.0 as usize).checked_sub(1)?..definition.lines.1 as usize)?;
        let text: Vec<_> = text.iter().map(|line| line.trim_end()).filter(|line| !line.is_empty()).collect();
        // Short, as there are many, and the file's digest decides.
        Some(Part::new("symbol", &definition.name, &sha256(text.join("\n").as_bytes())[..12]))
    });
    let digest = sha256(format!("{}\n{end}", lines.join("\n").trim_end()).as_bytes());
    Part { parts: symbols.collect(), ..Part::new("file", &source.path, digest) }
}
