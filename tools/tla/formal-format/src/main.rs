//! `tla_format_test` and `formal fmt`.

mod layout;

use anyhow::{Context as _, Result};
use diagnostics::text::counted;
use diagnostics::{Diagnostic, Location};
use harness::report::say;
use harness::{Check, Context, Exhibit};
use layout::Outcome;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use system::files;
use system::runfiles::Runfiles;
use tlc::jvm::Jvm;
use tlc::runtime::Runtime;
use verdicts::caveat::Caveat;
use verdicts::finding::{Finding, Scope};
use verdicts::result::Property;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Check(Test),
    Rewrite { runtime: Runtime },
}

#[derive(Deserialize)]
struct Test {
    runtime: Runtime,
    /// Runfiles, by their paths in the workspace.
    srcs: BTreeMap<String, String>,
}

/// What `formal fmt` hands over, as its one argument.
#[derive(Deserialize)]
struct Invocation {
    directory: PathBuf,
    files: Vec<String>,
    only_checks: bool,
}

fn main() -> ExitCode {
    harness::main(|request| match request {
        Request::Check(test) => harness::test(test),
        Request::Rewrite { runtime } => rewrite(&runtime),
    })
}

fn remark(shown: &str, outcome: &Outcome) -> Option<Diagnostic> {
    Some(match outcome {
        Outcome::Formatted => return None,
        Outcome::Differs(_, line) => Diagnostic::error("this is not formatted.").at(Location::new(shown, *line, 1)),
        Outcome::HasAlgorithm => {
            Diagnostic::note(format!("{shown} is left as it is, since it has a PlusCal algorithm."))
        }
        Outcome::Refused(cause) => {
            Diagnostic::error(format!("this cannot be formatted: {cause}.")).at(Location::new(shown, 1, 1))
        }
    })
}

impl Check for Test {
    fn run(self, Context { test, runfiles, .. }: &Context, finding: &mut Finding) -> Result<Exhibit> {
        let jvm = Jvm::stage(&self.runtime.found_in(runfiles)?, &test.scratch)?;
        let paths = self.srcs.values().map(|name| runfiles.path(name)).collect::<Result<Vec<_>>>()?;
        let files: Vec<_> = paths.iter().zip(self.srcs.keys()).map(|(path, shown)| (&**path, &**shown)).collect();
        let outcomes = layout::of_files(&jvm, &files)?;
        let named = || self.srcs.keys().map(String::as_str).zip(&outcomes);
        let those = |is_wanted: fn(&Outcome) -> bool| {
            Vec::from_iter(named().filter(|each| is_wanted(each.1)).map(|each| each.0))
        };
        finding
            .diagnostics
            .extend(named().filter_map(|(shown, outcome)| remark(shown, outcome)).filter(Diagnostic::is_error));
        let (differing, skipped) =
            (those(|each| matches!(each, Outcome::Differs(..))), those(|each| *each == Outcome::HasAlgorithm));
        finding
            .caveats
            .extend((!skipped.is_empty()).then(|| Caveat::AlgorithmNotFormatted { paths: skipped.join(", ") }.into()));
        let formatted = those(|each| *each == Outcome::Formatted).len();
        if !differing.is_empty() {
            let command =
                format!("bazel run @rules_formal//:formal -- fmt {}", shlex::try_join(differing.iter().copied())?);
            let summary =
                format!("The layout of {} differs. To format: {command}", counted(differing.len() as u64, "module"));
            finding.violate([Property::unnamed("layout")], summary);
        } else if formatted + skipped.len() < outcomes.len() {
            finding.stop("Some modules cannot be formatted. Leave them out of `srcs`.");
        } else if formatted == 0 {
            finding.stop("`srcs` has no module that can be formatted, so nothing was checked.");
        } else {
            finding.finish(Scope::Layout, format!("Checked the layout of {}.", counted(formatted as u64, "module")));
        }
        Ok(Exhibit::default())
    }
}

/// Returns 1 if a file needs formatting and was not to be written, and 2 if one cannot be formatted.
fn rewrite(runtime: &Runtime) -> Result<u8> {
    let argument = env::args().nth(1).context("this program is run by `formal fmt`")?;
    let Invocation { directory, files: names, only_checks } = serde_json::from_str(&argument)?;
    let jvm = Jvm::stage(&runtime.found_in(&Runfiles::locate()?)?, &env::temp_dir())?;
    let paths: Vec<_> = names.iter().map(|name| directory.join(name)).collect();
    let files: Vec<(&Path, &str)> = paths.iter().zip(&names).map(|(path, shown)| (&**path, &**shown)).collect();
    let mut code = 0;
    for ((path, shown), outcome) in files.iter().zip(layout::of_files(&jvm, &files)?) {
        match &outcome {
            Outcome::Differs(text, _) if !only_checks => {
                files::replace_atomically(path, text.as_bytes())?;
                say(&format!("Formatted {shown}."));
                continue;
            }
            Outcome::Differs(..) => code = code.max(1),
            Outcome::Refused(_) => code = 2,
            Outcome::Formatted | Outcome::HasAlgorithm => {}
        }
        remark(shown, &outcome).iter().for_each(|remark| say(&remark.to_string()));
    }
    Ok(code)
}
