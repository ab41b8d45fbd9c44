//! `bazel run <library>.update`: writes fresh PlusCal translations into the source tree.

use anyhow::{Context, Result, bail};
use harness::report::say;
use serde::Deserialize;
use std::ops::Range;
use std::path::PathBuf;
use std::{env, fs};
use system::files;
use system::runfiles::Runfiles;
use tlc::jvm::Jvm;
use tlc::runtime::Runtime;
use tlc::translator;

#[derive(Deserialize)]
pub struct Request {
    runtime: Runtime,
    /// Relative to the workspace.
    srcs: Vec<String>,
    flags: Vec<String>,
}

pub fn run(request: &Request) -> Result<()> {
    let workspace = env::var_os("BUILD_WORKSPACE_DIRECTORY").context("use `bazel run` for this target")?;
    let jvm = Jvm::stage(&request.runtime.found_in(&Runfiles::locate()?)?, &env::temp_dir())?;
    // Nothing is written until every file has translated.
    let mut updates = Vec::new();
    for shown in &request.srcs {
        let path = PathBuf::from(&workspace).join(shown);
        let text = files::read_source(&path, shown)?;
        if let Some(algorithm) = tla_syntax::pluscal::find(&text) {
            let translated = translator::translate(&jvm, shown, &text, &algorithm, &request.flags)??;
            let old = fs::read(&path).with_context(|| format!("cannot read {shown}"))?;
            let new = with_translation(&old, translated.replaces, &translated.lines);
            updates.push((shown, path, Some(new).filter(|new| *new != old)));
        }
    }
    if updates.is_empty() {
        bail!("no source file of this target in the main repository holds a PlusCal algorithm");
    }
    for (shown, path, new) in updates {
        new.iter().try_for_each(|new| files::replace_atomically(&path, new))?;
        say(&format!("{shown}: {}", if new.is_some() { "translation updated" } else { "already up to date" }));
    }
    Ok(())
}

/// Keeps every byte outside the translation, and the file's kind of line end inside it.
fn with_translation(original: &[u8], replaces: Range<usize>, translation: &[String]) -> Vec<u8> {
    let mut lines = Vec::new();
    let mut start = 0;
    for (index, byte) in original.iter().enumerate() {
        if *byte == b'\n' || (*byte == b'\r' && original.get(index + 1) != Some(&b'\n')) || index + 1 == original.len()
        {
            lines.push(&original[start..=index]);
            start = index + 1;
        }
    }
    let line_end = ["\r\n", "\r"].into_iter().find(|end| lines[0].ends_with(end.as_bytes())).unwrap_or("\n");
    let fresh = translation.join(line_end) + line_end;
    lines.splice(replaces, [fresh.as_bytes()]);
    lines.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_translation_changes() {
        assert_eq!(
            with_translation(b"\xef\xbb\xbfa\t\xe9\r\nold\r\nz", 1..2, &["new".into(), "er".into()]),
            b"\xef\xbb\xbfa\t\xe9\r\nnew\r\ner\r\nz"
        );
    }
}
