//! Asking the user's Bazel about their workspace.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use serde::Deserialize;

#[derive(clap::Args)]
pub struct Bazel {
    /// A flag for each Bazel command that this runs. May be repeated.
    #[arg(long = "bazel-flag", value_name = "FLAG", allow_hyphen_values = true)]
    flags: Vec<OsString>,
}

/// The parts of Bazel's `blaze_query.Target` message that we read.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Target {
    pub rule: Option<Rule>,
    pub package_group: Option<PackageGroup>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    pub name: String,
    pub rule_class: String,
    #[serde(default)]
    attribute: Vec<Attribute>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Attribute {
    name: String,
    string_value: Option<String>,
    #[serde(default)]
    string_list_value: Vec<String>,
    #[serde(default)]
    explicitly_specified: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PackageGroup {
    #[serde(default)]
    pub contained_package: Vec<String>,
    #[serde(default)]
    pub included_package_group: Vec<String>,
}

impl Rule {
    pub fn list(&self, name: &str) -> &[String] {
        self.attribute.iter().find(|each| each.name == name).map_or(&[], |each| &each.string_list_value)
    }

    /// The value that the BUILD file gives an attribute, as opposed to its default.
    pub fn given(&self, name: &str) -> Option<&str> {
        self.attribute.iter().find(|each| each.name == name && each.explicitly_specified)?.string_value.as_deref()
    }
}

impl Bazel {
    /// The targets that a label or a pattern names.
    pub fn targets(&self, workspace: &Path, pattern: &str) -> Result<Vec<Target>> {
        let program = std::env::var_os("FORMAL_BAZEL").unwrap_or_else(|| "bazel".into());
        let quote = if pattern.contains('"') { '\'' } else { '"' };
        let output = Command::new(&program)
            .args(["query", "--output=streamed_jsonproto"])
            .args(&self.flags)
            .arg(format!("{quote}{pattern}{quote}"))
            .current_dir(workspace)
            .stdin(Stdio::null())
            .output()
            .with_context(|| format!("cannot run {} (FORMAL_BAZEL can name another Bazel)", program.display()))?;
        if !output.status.success() {
            let log = String::from_utf8_lossy(&output.stderr);
            let cause = log.find("ERROR:").map_or(&*log, |start| &log[start..]);
            bail!("`bazel query {pattern}` failed ({}):\n{}", output.status, cause.trim());
        }
        let targets = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
        targets.collect::<Result<_, _>>().with_context(|| format!("cannot understand `bazel query {pattern}`"))
    }
}
