//! The table of caveats agrees with the manual and with the tests.

use std::fs;
use std::path::{Path, PathBuf};
use verdicts::caveat::{Class, TABLE};

fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..")
}

fn listed(class: Class) -> String {
    let rows = TABLE.iter().filter(|row| row.class == class);
    rows.map(|row| format!("| `{}` | {} |\n", row.name, row.meaning.trim().replace('|', "\\|"))).collect()
}

/// With `UPDATE_DOCS=1`, this rewrites the page.
#[test]
fn the_manual_lists_every_caveat() {
    let path = checkout().join("docs/what-evidence-shows.md");
    let page = fs::read_to_string(&path).unwrap();
    let mut wanted = page.clone();
    for (heading, class) in
        [("| Doubt | When |\n|---|---|\n", Class::Doubt), ("| Bound | When |\n|---|---|\n", Class::Bound)]
    {
        let start = wanted.find(heading).unwrap() + heading.len();
        let length: usize =
            wanted[start..].split_inclusive('\n').take_while(|line| line.starts_with('|')).map(str::len).sum();
        wanted.replace_range(start..start + length, &listed(class));
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &wanted).unwrap();
    }
    assert!(page == wanted, "the page is out of date. Run this test with UPDATE_DOCS=1.");
}

/// What follows each `raises(...)` or `raises=(...)` in a test, up to the end of its line, unless it is negated.
fn assertions_in(path: &Path, found: &mut Vec<String>) {
    if path.is_dir() && !path.ends_with("target") {
        fs::read_dir(path).unwrap().for_each(|entry| assertions_in(&entry.unwrap().path(), found));
    } else if path.extension().is_some_and(|extension| extension == "rs" || extension == "py") {
        let text = fs::read_to_string(path).unwrap();
        let is_negated = |before: &str| before.contains("assert not") || before.contains("assert!(!");
        let lines = text.lines().filter_map(|line| line.split_once("raises"));
        found.extend(lines.filter(|(before, _)| !is_negated(before)).map(|(_, rest)| rest.to_owned()));
    }
}

#[test]
fn some_test_raises_each_caveat() {
    let mut assertions = Vec::new();
    ["tools", "e2e/tests"].iter().for_each(|folder| assertions_in(&checkout().join(folder), &mut assertions));
    let is_raised = |name: &&str| assertions.iter().any(|text| text.contains(&format!("\"{name}\"")));
    let unraised: Vec<_> = TABLE.iter().map(|row| row.name).filter(|name| !is_raised(name)).collect();
    assert!(unraised.is_empty(), "no test asserts that a result raises {unraised:?}");
}
