//! Which of a user's flags and variables may reach TLC. One that could weaken a verdict may not.

use diagnostics::Diagnostic;
use std::collections::BTreeMap;

/// Flags that change how TLC works or what else it writes, and not what it concludes. Each has its count of values.
const ALLOWED: [(&str, usize); 16] = [
    ("-aril", 1),
    ("-cleanup", 0),
    ("-coverage", 1),
    ("-difftrace", 0),
    ("-dump", 1),
    ("-dumpTrace", 2),
    ("-fp", 1),
    ("-fpbits", 1),
    ("-fpmem", 1),
    ("-gzip", 0),
    ("-lncheck", 1),
    ("-maxSetSize", 1),
    ("-noGenerateSpecTE", 0),
    ("-postCondition", 1),
    ("-seed", 1),
    ("-userFile", 1),
];

/// What these ask for is always done. TLC's way of doing it would leave states partial, or is unknown to TLC 1.7.
const REDUNDANT: [&str; 3] = ["-cleanup", "-difftrace", "-noGenerateSpecTE"];

fn why_not(flag: &str) -> String {
    let reason = match flag {
        "-continue" => "TLC would report success after a violation",
        "-deadlock" => "set `check_deadlock = False`, so that the result says so",
        "-simulate" => "use tla_simulate",
        "-generate" => "use tla_simulate, with `jvm_flags = [\"-Dtlc2.tool.impl.Tool.probabilistic=true\"]`",
        "-depth" | "-dfid" => "set `max_depth`, or `depth` on tla_simulate, so that the result states the bound",
        "-workers" => "set `workers`, so that Bazel's scheduler knows",
        "-config" => "set `config`",
        "-recover" | "-checkpoint" => "a resumed search can skip its liveness check, so checkpoints are off",
        "-nowarning" | "-suppressMessages" => "some of TLC's warnings change the verdict",
        _ => {
            return format!(
                "only these are known to leave the verdict sound: {}",
                ALLOWED.map(|each| each.0).join(" ")
            );
        }
    };
    reason.to_owned()
}

/// The arguments to pass for `flags`.
pub fn tlc_arguments(flags: &[String]) -> Result<Vec<String>, Diagnostic> {
    let mut arguments = Vec::new();
    let mut rest = flags;
    while let [flag, following @ ..] = rest {
        let refuse = |reason: &str| Diagnostic::error(format!("tlc_flags: `{flag}` is refused: {reason}."));
        if flag.contains(' ') {
            return Err(refuse("give a flag and its value as separate strings"));
        }
        let (_, mut count) = *ALLOWED.iter().find(|(name, _)| name == flag).ok_or_else(|| refuse(&why_not(flag)))?;
        // As in `-dump dot,colorize FILE`.
        let has_format =
            |format: &String| format.starts_with("dot") && following.get(1).is_some_and(|f| !f.starts_with('-'));
        count += usize::from(flag == "-dump" && following.first().is_some_and(has_format));
        let is_value = |value: &String| !value.starts_with('-') || value.parse::<i64>().is_ok();
        let values = following.get(..count).filter(|values| values.iter().all(is_value));
        let values = values.ok_or_else(|| refuse("it lacks a value"))?;
        if !REDUNDANT.contains(&flag.as_str()) {
            arguments.extend([flag].into_iter().chain(values).cloned());
        }
        rest = &following[count..];
    }
    Ok(arguments)
}

fn is_deque(flag: &str) -> bool {
    flag.starts_with("-Dtlc2.tool.queue.IStateQueue") && flag.ends_with("Deque")
}

pub fn is_depth_first(jvm_flags: &[String]) -> bool {
    jvm_flags.iter().any(|flag| is_deque(flag))
}

pub fn check_jvm_flags(flags: &[String], needs_levels: bool, is_simulation: bool) -> Result<(), Diagnostic> {
    system::jvm::check_flags(flags, |flag| {
        if !is_simulation && flag.starts_with("-Dtlc2.tool.impl.Tool.probabilistic") {
            return Some("TLC would skip successor states and still report a complete search");
        }
        (needs_levels && is_deque(flag)).then_some("`max_depth` and `duration` need a breadth-first search")
    })
}

pub fn check_environment(environment: &BTreeMap<String, String>) -> Result<(), Diagnostic> {
    match ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"]
        .iter()
        .find(|name| environment.contains_key(**name))
    {
        Some(name) => Err(Diagnostic::error(format!("env: {name} is refused: use `jvm_flags`."))),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<String> {
        text.split(' ').map(str::to_owned).collect()
    }

    #[test]
    fn harmless_flags_pass_with_their_values() {
        let flags = words("-dump dot,colorize g.dot -seed -3 -dump dots -lncheck final");
        assert_eq!(tlc_arguments(&flags).unwrap(), flags);
    }

    #[test]
    fn a_weakening_flag_cannot_hide_as_a_value() {
        for flags in ["-continue", "-fp 1 -deadlock", "-dump dot -continue", "-userFile -continue", "-fp", "-view", "M"]
        {
            assert!(tlc_arguments(&words(flags)).is_err(), "{flags}");
        }
    }

    #[test]
    fn jvm_flags_that_change_the_search_are_refused() {
        let deque = words("-Dtlc2.tool.queue.IStateQueue=StateDeque");
        assert!(check_jvm_flags(&deque, false, false).is_ok());
        assert!(check_jvm_flags(&deque, true, false).is_err());
        for flags in ["-Xss8m -Xmx2g", "-Dtlc2.tool.impl.Tool.probabilistic=true", "@more", "-Dformal.maxDepth=1"] {
            assert!(check_jvm_flags(&words(flags), false, false).is_err(), "{flags}");
        }
    }
}
