//! Asks SANY for the declarations and actions of a model. Its input has no comments, so editing a link skips it.

use anyhow::Result;
use diagnostics::Diagnostics;
use link_resolver::model::Action;
use link_resolver::tla::{Declaration, Outline, Translation};
use serde::Deserialize;
use std::path::PathBuf;
use system::files;
use tla_model::model::{Model, Source};
use tla_model::source_map::SourceMap;
use tlc::jvm::Jvm;
use tlc::runtime::Runtime;
use tlc::sany;

/// The model's caveats that bear on what a link is attached to. The others are about a search.
const OF_DECLARATIONS: [&str; 3] = ["ambiguous_name", "translation_not_compared", "untranslated_algorithm"];

#[derive(Deserialize)]
pub struct Request {
    runtime: Runtime,
    model: PathBuf,
    output: PathBuf,
}

/// A line of tools/source/formal-source/java.
#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Event {
    Endpoint(Declaration),
    Action {
        name: String,
        #[serde(flatten)]
        action: Action,
    },
}

impl Request {
    pub fn run(&self) -> Result<()> {
        let model: Model = files::read_json(&self.model)?;
        let jvm = Jvm::stage(&self.runtime, harness::beside(&self.output))?;
        let mut outline = of_module(&jvm, &model.root, &model.sources)?;
        outline.diagnostics = model.module_diagnostics;
        outline.caveats =
            model.caveats.into_iter().filter(|each| OF_DECLARATIONS.contains(&each.name.as_str())).collect();
        files::write_json(&self.output, &outline)
    }
}

pub fn of_module(jvm: &Jvm, root: &str, sources: &[Source]) -> Result<Outline> {
    jvm.write_sources(sources)?;
    let output = jvm.run_tool("formal.tlc.Outline", &[root])?.1;
    Diagnostics::check(sany::read_output(&output, &[root]).error_diagnostics(SourceMap::exact(sources)))?;
    let mut outline = Outline::default();
    for source in sources.iter().filter(|source| source.module == root) {
        outline.path.clone_from(&source.path);
        outline.translation = source.translation.as_ref().map(|added| Translation {
            lines: added.first_line..=added.last_line,
            next_source_line: added.next_source_line,
        });
    }
    for json in output.lines().filter_map(|line| line.strip_prefix("@!@!@FORMAL ")) {
        match serde_json::from_str(json) {
            Ok(Event::Endpoint(declaration)) => outline.declarations.push(declaration),
            Ok(Event::Action { name, action }) => drop(outline.actions.insert(name, action)),
            Err(_) if json.starts_with(r#"{"event":"parsed""#) => {}
            Err(error) => anyhow::bail!("cannot understand SANY's outline of {root}: {error}"),
        }
    }
    outline.declarations.sort_by_key(|declaration| (declaration.line, declaration.column));
    Ok(outline)
}
