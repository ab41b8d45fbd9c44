//! Decisions on a review, one a line.
//!
//! Each names those that it follows. So "latest" depends neither on clocks nor on the order of lines, and merging two
//! branches is keeping the lines of both.

use diagnostics::{Diagnostic, Location};
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use std::fmt;
use system::files::sha256;
use verdicts::fingerprint::Part;

pub const SCHEMA_VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Human,
    Agent,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Human { "human" } else { "agent" })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Disposition {
    Accepted,
    Rejected,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Decision {
    pub schema_version: u32,
    pub disposition: Disposition,
    pub origin: Origin,
    /// Empty if no name is known.
    pub reviewer: String,
    pub recorded_at: String,
    pub rationale: String,
    /// A digest of the other fields.
    pub id: String,
    /// The latest decisions when this one was made.
    pub follows: Vec<String>,
    pub covers: Vec<Part>,
}

impl Decision {
    fn digest(&self) -> String {
        let unnamed = Self { id: String::new(), ..self.clone() };
        sha256(unnamed.line().as_bytes())[..16].to_owned()
    }

    /// This decision, as the successor of all in `earlier`.
    pub fn after(mut self, earlier: &[Self]) -> Self {
        self.follows = latest(earlier, |_| true).iter().map(|decision| decision.id.clone()).collect();
        self.id = self.digest();
        self
    }

    pub fn line(&self) -> String {
        serde_json::to_string(self).expect("a decision holds only strings and numbers") + "\n"
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.disposition == Disposition::Accepted { "accepted" } else { "rejected" };
        let day = self.recorded_at.split('T').next().unwrap_or_default();
        match (self.reviewer.as_str(), self.origin) {
            ("", Origin::Human) => write!(f, "{verb} by a human on {day}"),
            ("", Origin::Agent) => write!(f, "{verb} by an agent on {day}"),
            (name, origin) => write!(f, "{verb} by {name} ({origin}) on {day}"),
        }
    }
}

/// Of the decisions that count, those that no other such decision follows. A merge can leave several.
pub fn latest(decisions: &[Decision], counts: impl Fn(&Decision) -> bool) -> Vec<&Decision> {
    let by_id: HashMap<_, _> = decisions.iter().map(|decision| (&decision.id, decision)).collect();
    let counted = || decisions.iter().filter(|decision| counts(decision));
    let mut pending: Vec<_> = counted().flat_map(|decision| &decision.follows).collect();
    let mut followed = HashSet::new();
    while let Some(id) = pending.pop() {
        if followed.insert(id) {
            pending.extend(by_id.get(id).into_iter().flat_map(|decision| &decision.follows));
        }
    }
    let mut latest: Vec<_> = counted().filter(|decision| !followed.contains(&decision.id)).collect();
    latest.sort_by_key(|decision| (&decision.recorded_at, &decision.id));
    latest
}

/// Errors call the text `path`. A line that a merge repeated counts once.
pub fn parse(text: &str, path: &str) -> Result<Vec<Decision>, Diagnostic> {
    let (mut decisions, mut seen) = (Vec::new(), HashSet::new());
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        let decision = parse_line(line).map_err(|(column, cause)| {
            Diagnostic::error(cause).at(Location::new(path, number, column.max(1) as u32))
        })?;
        if seen.insert(decision.id.clone()) {
            decisions.push((decision, number));
        }
    }
    // Across a gap, an acceptance that was overruled would be among the latest again.
    for (decision, number) in &decisions {
        if let Some(id) = decision.follows.iter().find(|id| !seen.contains(*id)) {
            let cause = format!(
                "this decision follows {id}, which is not in the file. Restore that line from version control, or \
                 delete the whole file and decide again."
            );
            return Err(Diagnostic::error(cause).at(Location::new(path, *number, 1)));
        }
    }
    Ok(decisions.into_iter().map(|(decision, _)| decision).collect())
}

fn parse_line(line: &str) -> Result<Decision, (usize, String)> {
    const RESTORE: &str = "Restore the line from version control. To change a decision, record a new one.";
    #[derive(Deserialize)]
    struct Versioned {
        schema_version: u32,
    }
    if ["<<<<<<<", "=======", ">>>>>>>", "|||||||"].iter().any(|marker| line.starts_with(marker)) {
        return Err((1, "a merge left a conflict here. Delete the markers, and keep the lines of both sides.".into()));
    }
    let malformed = |error: serde_json::Error| {
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        (error.column(), format!("this is not a decision: {cause}. {RESTORE}"))
    };
    let version = serde_json::from_str::<Versioned>(line).map_err(malformed)?.schema_version;
    if version != SCHEMA_VERSION {
        return Err((
            1,
            format!("this decision is of version {version}, and this rules_formal reads {SCHEMA_VERSION}."),
        ));
    }
    let decision: Decision = serde_json::from_str(line).map_err(malformed)?;
    if decision.id != decision.digest() {
        return Err((1, format!("this decision was edited after it was recorded. {RESTORE}")));
    }
    Ok(decision)
}
