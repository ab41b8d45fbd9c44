//! What `init` tells its user.

use std::fmt;

use diagnostics::Diagnostic;
use serde::Serialize;

use super::targets::Target;

#[derive(Serialize)]
pub struct Report {
    pub(super) build_file: String,
    pub(super) targets: Vec<Target>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Report {
    /// How many things the user must settle before the package covers all its files and builds.
    pub fn problems(&self) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count()
    }
}

fn count(number: usize, one: &str, several: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { several })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for diagnostic in &self.diagnostics {
            writeln!(f, "{diagnostic}")?;
        }
        for target in &self.targets {
            for (doubt, about) in &target.accept {
                writeln!(f, "warning: {} accepts the doubt `{doubt}`, so its pass may be false. {about}", target.name)?;
            }
        }
        if self.targets.iter().any(|target| !target.accept.is_empty()) {
            writeln!(f, "In each `accept`, replace the TODO with the reason why it is safe, or remove the cause.")?;
        }
        let checks = self.targets.iter().filter(|target| target.rule.is_check()).count();
        let libraries = count(self.targets.len() - checks, "library", "libraries");
        write!(f, "Wrote {}, with {libraries} and {}.", self.build_file, count(checks, "check", "checks"))?;
        if self.problems() > 0 {
            write!(f, " It is incomplete: see the {} above.", count(self.problems(), "problem", "problems"))?;
        }
        writeln!(f)
    }
}
