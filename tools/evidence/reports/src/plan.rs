//! What the BUILD files ask for: the contents of the `formal_plan` output group.

use crate::delivered::Delivered;
use anyhow::{Context, Result, ensure};
use bazel_client::{Bazel, Build, BuiltTarget, Invocation};
use link_table::LinkTable;
use reviews::review::{Link, Review};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use verdicts::fingerprint::Fingerprint;

pub const GROUP: &str = "formal_plan";

/// What a check's target says of itself.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Claim {
    pub label: String,
    /// The rule.
    pub check: String,
    pub claim: String,
    pub assumptions: Vec<String>,
    pub limits: Vec<String>,
    pub expect: String,
    /// The reason for each doubt that it accepts.
    #[serde(default)]
    pub accept: BTreeMap<String, String>,
    pub models: Vec<String>,
    pub build_file: String,
    pub shards: u32,
    /// `short`, `moderate`, `long` or `eternal`.
    pub timeout: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub matrix: Option<MatrixRow>,
}

/// A check's place in a `tla_matrix`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MatrixRow {
    /// The matrix's.
    pub label: String,
    pub row: String,
    pub index: usize,
    pub tier: String,
    /// All of the matrix's, from the quickest.
    pub tiers: Vec<String>,
    /// The constants and the like that this row sets.
    pub settings: BTreeMap<String, String>,
}

/// `<name>.plan.formal.json`. It names other files of its output group by their paths from the execution root.
#[derive(Deserialize)]
struct PlanFile {
    schema_version: u32,
    #[serde(flatten)]
    claim: Claim,
    fingerprint: String,
    reviews: Vec<String>,
    bindings: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Plan {
    #[serde(flatten)]
    pub claim: Claim,
    /// None if the check does not build.
    pub fingerprint: Option<Fingerprint>,
    /// Labels, of summaries too.
    pub reviews: Vec<String>,
    pub bindings: Vec<String>,
    #[serde(skip)]
    pub test_logs: Option<PathBuf>,
}

/// All by label.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Plans {
    pub checks: BTreeMap<String, Plan>,
    pub reviews: BTreeMap<String, Review>,
    pub bindings: BTreeMap<String, Vec<Link>>,
    /// Why some may be missing.
    pub gaps: Vec<String>,
    /// The label of each review that was read, by its file.
    #[serde(skip)]
    review_files: HashMap<String, String>,
}

impl Plans {
    /// Has Bazel build today's. Patterns are relative to `directory`.
    pub fn build(bazel: &Bazel, directory: &Path, patterns: &[&str]) -> Result<Self> {
        let mut plans = Self::default();
        plans.add_built(bazel, directory, patterns)?;
        Ok(plans)
    }

    pub fn add_built(&mut self, bazel: &Bazel, directory: &Path, patterns: &[&str]) -> Result<()> {
        let Build { invocation, errors } = bazel.build(directory, patterns, GROUP)?;
        for (label, target) in &invocation.targets {
            self.add(&invocation, target, Delivered::just_built)
                .with_context(|| format!("cannot read the plan of {label}"))?;
        }
        self.gaps.extend(errors.map(|errors| format!("Bazel could not build every plan:\n{}", causes(&errors))));
        Ok(())
    }

    /// Leaves out the rows of the tiers after this one.
    pub fn keep_tier(&mut self, tier: &str) -> Result<()> {
        let rank = |row: &MatrixRow, name: &str| row.tiers.iter().position(|each| each == name);
        let mut rows = self.checks.values().filter_map(|plan| plan.claim.matrix.as_ref());
        ensure!(rows.any(|row| rank(row, tier).is_some()), "no tla_matrix among these targets has a tier `{tier}`");
        let is_later = |row: &MatrixRow| rank(row, tier).is_some_and(|last| rank(row, &row.tier) > Some(last));
        self.checks.retain(|_, plan| !plan.claim.matrix.as_ref().is_some_and(is_later));
        Ok(())
    }

    /// Adds what one target's output group holds.
    pub fn add(&mut self, invocation: &Invocation, target: &BuiltTarget, locate: Locate) -> Result<()> {
        let files =
            invocation.files(target, GROUP).into_iter().map(|file| (file.exec_path(), locate(invocation, file)));
        let files: HashMap<_, _> = files.collect();
        for (path, file) in files.iter().filter(|(path, _)| path.ends_with(".review.formal.json")) {
            if !self.review_files.contains_key(path) {
                let review: Review = read(file)?;
                self.review_files.insert(path.clone(), review.obligation.label.clone());
                self.reviews.insert(review.obligation.label.clone(), review);
            }
        }
        for (_, file) in files.iter().filter(|(path, _)| path.ends_with(".plan.formal.json")) {
            let PlanFile { schema_version, claim, fingerprint, reviews, bindings } = read(file)?;
            ensure!(schema_version == 1, "it is from another version of rules_formal than this command");
            for (label, file) in bindings.iter().filter_map(|(label, path)| Some((label, files.get(path)?))) {
                if !self.bindings.contains_key(label) {
                    self.bindings
                        .insert(label.clone(), read::<LinkTable>(file)?.links.iter().map(Link::from).collect());
                }
            }
            // A review that did not build is missing, and then so is the fingerprint, lest the check seem to cite none.
            let cited: Vec<_> = reviews.iter().filter_map(|path| self.review_files.get(path).cloned()).collect();
            let is_built = !target.has_failed && cited.len() == reviews.len();
            let plan = Plan {
                fingerprint: files.get(&fingerprint).filter(|_| is_built).map(read).transpose()?,
                reviews: cited,
                bindings: bindings.into_keys().collect(),
                test_logs: invocation.test_logs(target),
                claim,
            };
            self.checks.insert(plan.claim.label.clone(), plan);
        }
        Ok(())
    }
}

pub type Locate = fn(&Invocation, &bazel_client::events::File) -> Delivered;

fn read<T: DeserializeOwned>(file: &Delivered) -> Result<T> {
    serde_json::from_slice(&file.read()?).with_context(|| format!("cannot understand {}", file.path.display()))
}

/// Bazel's messages, without its progress.
fn causes(log: &str) -> String {
    const NOISE: [&str; 9] =
        ["INFO:", "[", "Loading:", "Analyzing:", "Computing ", "Use --", "FAILED:", "Target ", "WARNING: errors"];
    let lines =
        log.lines().filter(|line| !line.trim().is_empty() && !NOISE.iter().any(|noise| line.starts_with(noise)));
    lines.take(40).map(|line| diagnostics::text::shortened(line, 400)).collect::<Vec<_>>().join("\n")
}
