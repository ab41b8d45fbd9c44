//! Has the Roslyn program in `tools/source/source-instrument/csharp` check C# statements and write their edits.

use crate::edits::Edits;
use crate::plan::Site;
use anyhow::Result;
use diagnostics::Diagnostic;
use serde::Deserialize;
use serde_json::json;
use source_index::inputs::Compilation;
use std::collections::BTreeMap;

#[derive(Deserialize)]
struct Answer {
    edits: BTreeMap<String, Edits>,
    /// The numbers of the site and of its event, and the cause.
    refusals: Vec<(usize, usize, String)>,
}

/// Adds to `edits`, and returns the refusals.
pub fn instrument(
    compilation: &Compilation,
    sites: &[&Site<'_>],
    edits: &mut BTreeMap<String, Edits>,
) -> Result<Vec<Diagnostic>> {
    let answer: Answer = compilation.ask(json!({"sites": sites}))?;
    edits.extend(answer.edits);
    let refusal =
        |(site, event, cause): (usize, usize, String)| sites[site].events[event].refusal(sites[site].node, &cause);
    Ok(answer.refusals.into_iter().map(refusal).collect())
}
