//! Has the Roslyn program in `tools/source/source-instrument/csharp` check C# statements and write their edits.

use crate::edits::Edits;
use crate::plan::Site;
use anyhow::Result;
use diagnostics::Diagnostic;
use link_resolver::request::InputFile;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// One `source_set`, as it is compiled.
#[derive(Deserialize)]
pub struct Compilation {
    dotnet: PathBuf,
    instrumenter: PathBuf,
    env: BTreeMap<String, String>,
    srcs: Vec<InputFile>,
    referenced_srcs: Vec<InputFile>,
    references: Vec<PathBuf>,
    defines: Vec<String>,
}

#[derive(Serialize)]
struct Question<'a> {
    binding_id: &'a str,
    texts: BTreeMap<&'a str, String>,
    references: &'a [PathBuf],
    defines: &'a [String],
    sites: &'a [&'a Site<'a>],
}

#[derive(Deserialize)]
struct Answer {
    edits: BTreeMap<String, Edits>,
    /// The numbers of the site and of its event, and the cause.
    refusals: Vec<(usize, usize, String)>,
}

impl Compilation {
    pub fn owns(&self, path: &str) -> bool {
        self.srcs.iter().any(|file| file.shown == path)
    }

    /// Adds to `edits`, and returns the refusals.
    pub fn instrument(
        &self,
        binding_id: &str,
        sites: &[&Site<'_>],
        edits: &mut BTreeMap<String, Edits>,
    ) -> Result<Vec<Diagnostic>> {
        let mut texts = BTreeMap::new();
        for InputFile { shown, path } in self.srcs.iter().chain(&self.referenced_srcs) {
            texts.insert(shown.as_str(), system::files::read_source(path, shown)?);
        }
        let question = Question { binding_id, texts, references: &self.references, defines: &self.defines, sites };
        let answer: Answer = system::dotnet::ask(&self.dotnet, &self.env, &self.instrumenter, &question)?;
        edits.extend(answer.edits);
        let refusal =
            |(site, event, cause): (usize, usize, String)| sites[site].events[event].refusal(sites[site].node, &cause);
        Ok(answer.refusals.into_iter().map(refusal).collect())
    }
}
