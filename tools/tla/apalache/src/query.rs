//! One bounded search, as a command line.

use diagnostics::Diagnostic;
use serde::Deserialize;

/// The file for a specification's name, which no flag can give.
pub const CONFIG_FILE: &str = "formal.cfg";

const TUNING: &str = "--tuning-options=";
const ALLOWED_FLAGS: [&str; 5] = ["--algo", "--discard-disabled", "--smt-encoding", "--smt-solver", "--tuning-options"];
/// The other keys filter transitions or invariants, or turn the search into a simulation.
const ALLOWED_TUNING: [&str; 5] = ["cvc5.", "rewriter.", "search.invariant.mode=", "smt.", "z3."];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Behaviours {
    /// The definition that [`CONFIG_FILE`] names.
    Specification(String),
    Steps {
        init: String,
        next: String,
    },
}

/// Each formula is a definition of the module.
#[derive(Clone, Debug)]
pub struct Query {
    /// The file of the root module.
    pub input: String,
    pub behaviours: Behaviours,
    pub cinit: Option<String>,
    pub invariants: Vec<String>,
    pub properties: Vec<String>,
    pub length: u32,
    pub flags: Vec<String>,
    /// Which of the next-state relation's transitions to take. None is all.
    pub group: Option<Group>,
}

/// One of several groups, which share all the transitions by the last two digits of their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct Group {
    pub index: u64,
    pub count: u64,
}

impl Group {
    /// For a search of one step. Step 0 is the initial predicate's.
    fn filter(self) -> String {
        let endings = (self.index..100).step_by(self.count as usize);
        let (single, double) = (endings.clone().take_while(|ending| *ending < 10), endings);
        let single: String = single.map(|number| format!("{number}|")).collect();
        let double = Vec::from_iter(double.map(|ending| format!("{ending:02}"))).join("|");
        format!("search.transitionFilter=(0->.*|1->({single}[0-9]*({double})))")
    }
}

impl Query {
    pub fn arguments(&self) -> Vec<String> {
        let mut arguments = vec!["check".to_owned(), format!("--length={}", self.length), "--output-traces".to_owned()];
        match &self.behaviours {
            Behaviours::Specification(_) => arguments.push(format!("--config={CONFIG_FILE}")),
            Behaviours::Steps { init, next } => arguments.extend([format!("--init={init}"), format!("--next={next}")]),
        }
        for (flag, names) in
            [("cinit", self.cinit.as_slice()), ("inv", &self.invariants), ("temporal", &self.properties)]
        {
            arguments.extend((!names.is_empty()).then(|| format!("--{flag}={}", names.join(","))));
        }
        let (tuning, others): (Vec<_>, Vec<_>) = self.flags.iter().cloned().partition(|flag| flag.starts_with(TUNING));
        let options = tuning.iter().map(|flag| flag[TUNING.len()..].to_owned()).chain(self.group.map(Group::filter));
        arguments.extend(options.reduce(|all, one| all + ":" + &one).map(|all| format!("{TUNING}{all}")));
        arguments.extend(others);
        arguments.push(self.input.clone());
        arguments
    }
}

/// Refuses a user's flag unless it leaves the verdict sound.
pub fn check_flags(flags: &[String]) -> Result<(), Diagnostic> {
    for flag in flags {
        let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
        let is_allowed = |option: &str| ALLOWED_TUNING.iter().any(|start| option.starts_with(start));
        let reason = if !ALLOWED_FLAGS.contains(&name) {
            format!("only these are known to leave the verdict sound: {}", ALLOWED_FLAGS.join(" "))
        } else if value.is_empty() {
            format!("write it as {name}=VALUE")
        } else if name == "--tuning-options" && !value.split(':').all(is_allowed) {
            format!("only keys that start with these leave the verdict sound: {}", ALLOWED_TUNING.join(" "))
        } else if flag == "--algo=remote" {
            "that checks nothing".to_owned()
        } else {
            continue;
        };
        return Err(Diagnostic::error(format!("apalache_flags: `{flag}` is refused: {reason}.")));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_that_could_weaken_a_verdict_are_refused() {
        let is_allowed = |flag: &str| check_flags(&[flag.to_owned()]).is_ok();
        assert!(
            ["--smt-encoding=arrays", "--tuning-options=smt.randomSeed=3:z3.sat.phase=random"].map(is_allowed)
                == [true; 2]
        );
        let weakening = [
            "--length=0",
            "--inv=True",
            "--algo=remote",
            "--smt-encoding",
            "--tuning-options=smt.randomSeed=3:search.invariantFilter=0",
            "--tuning-options-file=f",
            "Other.tla",
        ];
        assert_eq!(weakening.map(is_allowed), [false; 7]);
    }
}
