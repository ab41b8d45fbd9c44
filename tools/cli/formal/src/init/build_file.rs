//! Prints targets as Buildifier would.

use std::collections::BTreeSet;

use super::doubts::REASON;
use super::targets::{Rule, Target};

pub const RULES: &str = "@rules_formal//rules:defs.bzl";

pub fn render(targets: &[Target]) -> String {
    let rules: BTreeSet<_> = targets.iter().map(|target| quote(rule_name(target.rule))).collect();
    let load = format!("load(\"{RULES}\", {})\n", Vec::from_iter(rules).join(", "));
    // So that a directory that is set up later can import these modules.
    let package = "package(default_visibility = [\"//:__subpackages__\"])\n".to_owned();
    [load, package].into_iter().chain(targets.iter().map(render_target)).collect::<Vec<_>>().join("\n")
}

pub fn rule_name(rule: Rule) -> &'static str {
    match rule {
        Rule::PluscalLibrary => "pluscal_library",
        Rule::QuintLibrary => "quint_library",
        Rule::QuintSimulate => "quint_simulate",
        Rule::QuintTest => "quint_test",
        Rule::TlaCheck => "tla_check",
        Rule::TlaLibrary => "tla_library",
    }
}

pub fn render_target(target: &Target) -> String {
    let module = file_label(&target.module);
    let is_check = target.rule.is_check();
    let accepted: String =
        target.accept.keys().map(|name| format!("        {}: {},\n", quote(name), quote(REASON))).collect();
    let attributes = [
        ("name", Some(quote(&target.name))),
        ("srcs", (!is_check).then(|| format!("[{module}]"))),
        ("accept", (!accepted.is_empty()).then(|| format!("{{\n{accepted}    }}"))),
        ("config", target.config.as_deref().map(file_label)),
        ("main", target.main.as_deref().map(quote)),
        ("module", is_check.then_some(module)),
        ("tlc", target.tlc.as_deref().map(quote)),
        ("deps", label_list(&target.deps)),
    ];
    let reminders =
        target.missing_imports.iter().map(|name| format!("# TODO: add the library of module {name} to deps.\n"));
    let lines = attributes.into_iter().filter_map(|(name, value)| Some(format!("    {name} = {},\n", value?)));
    format!("{}{}(\n{})\n", String::from_iter(reminders), rule_name(target.rule), String::from_iter(lines))
}

pub fn label_list(labels: &[String]) -> Option<String> {
    let mut labels: Vec<_> = labels.iter().collect();
    labels.sort_by_key(|label| label_order(label));
    match labels[..] {
        [] => None,
        [only] => Some(format!("[{}]", quote(only))),
        _ => Some(format!(
            "[\n{}    ]",
            String::from_iter(labels.iter().map(|each| format!("        {},\n", quote(each))))
        )),
    }
}

/// This package, then this repository, then others; and within each, part by part.
pub fn label_order(label: &str) -> (bool, bool, Vec<&str>) {
    (!label.starts_with(':'), label.starts_with('@'), label.split([':', '.']).collect())
}

/// A leading `@` would name a repository.
fn file_label(path: &str) -> String {
    quote(&format!("{}{path}", if path.starts_with('@') { ":" } else { "" }))
}

/// No label holds a backslash or a control character, so only quotes need escaping.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\\\""))
}
