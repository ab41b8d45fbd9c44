//! The tests of bindings and premises. The build has found what there is to find, and these have it judged.

use anyhow::Result;
use harness::{Check, Context, Exhibit};
use link_table::LinkTable;
use serde::Deserialize;
use source_premises::Judgement;
use system::files;
use verdicts::finding::Finding;
use verdicts::result::Tool;

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Request {
    Binding { links: String },
    Premises { judgement: String },
}

impl Check for Request {
    fn run(self, context: &Context, finding: &mut Finding) -> Result<Exhibit> {
        let version = Some(env!("CARGO_PKG_VERSION").to_owned());
        finding.tools.push(Tool { name: "formal-source".to_owned(), version, sha256: None });
        match self {
            Self::Binding { links } => LinkTable::read(&context.runfiles.path(&links)?)?.report(finding),
            Self::Premises { judgement } => {
                files::read_json::<Judgement>(&context.runfiles.path(&judgement)?)?.report(finding);
            }
        }
        Ok(Exhibit::default())
    }
}
