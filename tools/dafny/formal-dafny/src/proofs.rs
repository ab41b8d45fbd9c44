//! The verifications that a test rests on. Build actions wrote them.

use anyhow::Result;
use dafny::judge::Evidence;
use dafny::sources::Sources;
use dafny::verification::Verification;
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use system::files;
use system::runfiles::Runfiles;
use verdicts::finding::Finding;
use verdicts::fingerprint::Fingerprint;
use verdicts::result::Tool;

/// Names runfiles.
#[derive(Deserialize)]
pub struct Proofs {
    libraries: Vec<String>,
    verifications: Vec<String>,
    reruns: Vec<String>,
    trusted: BTreeMap<String, String>,
}

impl Proofs {
    /// If all is proved, returns what that shows.
    pub fn judge(&self, runfiles: &Runfiles, finding: &mut Finding) -> Result<Option<String>> {
        let paths = |names: &[String]| names.iter().map(|name| runfiles.path(name)).collect::<Result<Vec<_>>>();
        let read =
            |names| paths(names)?.iter().map(|path| files::read_json(path)).collect::<Result<Vec<Verification>>>();
        let (sources, verifications) = (Sources::read(paths(&self.libraries)?)?, read(&self.verifications)?);

        let solver = verifications.iter().find_map(|file| file.solver_version.clone());
        let dafny = verifications.first().map(|file| file.dafny_version.clone());
        let own = Some(env!("CARGO_PKG_VERSION").to_owned());
        let fingerprint = Fingerprint::of_this_test();
        for (name, version) in [("dafny", dafny), ("z3", solver), ("formal-dafny", own)] {
            let mut parts = fingerprint.iter().flat_map(|fingerprint| &fingerprint.parts);
            let sha256 = parts.find(|part| part.kind == "tool" && part.name == name).map(|part| part.value.clone());
            finding.tools.push(Tool { name: name.to_owned(), version, sha256 });
        }
        finding.bounds.insert("resource_limit", json!(verifications.iter().map(|file| file.resource_limit).max()));
        let (reruns, trusted) = (&read(&self.reruns)?, &self.trusted);
        Ok(Evidence { sources: &sources, verifications: &verifications, reruns, trusted }.judge(finding))
    }
}
