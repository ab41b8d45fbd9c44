//! Lays modules out with `libtlafmt`, and keeps a layout only if nothing but the layout has changed.

use anyhow::{Context, Result, ensure};
use std::path::Path;
use system::files;
use tla_syntax::{comments, pluscal};
use tlc::jvm::Jvm;

const TREE_MARKER: &str = "@!@!@TREE ";
const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Debug, PartialEq, Eq)]
pub enum Outcome {
    Formatted,
    /// The file's new bytes, and the first line that differs.
    Differs(String, u32),
    /// The translator lays its translation out.
    HasAlgorithm,
    /// Why it must stay as it is.
    Refused(String),
}

/// Each file is a path, and how messages show it.
pub fn of_files(jvm: &Jvm, files: &[(&Path, &str)]) -> Result<Vec<Outcome>> {
    let mut outcomes = Vec::new();
    let mut compared = Vec::new();
    for (index, (path, shown)) in files.iter().enumerate() {
        let text = files::read_source(path, shown)?;
        let outcome = match String::from_utf8(std::fs::read(path)?) {
            _ if pluscal::find(&text).is_some() => Outcome::HasAlgorithm,
            Err(_) => Outcome::Refused("it is not UTF-8".to_owned()),
            Ok(saved) => match laid_out(&text) {
                Err(cause) => Outcome::Refused(cause),
                Ok(new) if new == text => Outcome::Formatted,
                Ok(new) => {
                    jvm.write(&format!("{}.tla", 2 * compared.len()), &text)?;
                    jvm.write(&format!("{}.tla", 2 * compared.len() + 1), &new)?;
                    compared.push(index);
                    let same = text.lines().zip(new.lines()).take_while(|(old, new)| old == new).count();
                    Outcome::Differs(saved_like(&saved, &new), same as u32 + 1)
                }
            },
        };
        outcomes.push(outcome);
    }
    for (index, [old, new]) in compared.iter().zip(trees(jvm, 2 * compared.len())?.as_chunks().0) {
        if old.is_empty() || old != new {
            let cause = if old.is_empty() { "SANY cannot parse it" } else { "the formatter would change SANY's tree" };
            outcomes[*index] = Outcome::Refused(cause.to_owned());
        }
    }
    Ok(outcomes)
}

fn trees(jvm: &Jvm, count: usize) -> Result<Vec<String>> {
    if count == 0 {
        return Ok(Vec::new());
    }
    let (_, output) = jvm.run_tool("formal.tlc.SyntaxTrees", &[count.to_string()]).context("cannot run SANY")?;
    let trees: Vec<_> = output.lines().filter_map(|line| line.strip_prefix(TREE_MARKER)).map(str::to_owned).collect();
    ensure!(trees.len() == count, "SANY did not read every module:\n{output}");
    Ok(trees)
}

/// The prose before and after the module stays as it is.
fn laid_out(text: &str) -> Result<String, String> {
    let code = tla_syntax::module::scan(text).map_err(|error| format!("it has an error: {}", error.message))?.code;
    let (start, lines) = (comments::header(text), code.trim_end().lines().count());
    let end = text.split_inclusive('\n').take(lines).map(str::len).sum::<usize>().max(start);
    let new = once(&text[start..end])?;
    if comments_of(&new) != comments_of(&text[start..end]) {
        return Err("the formatter would change a comment".to_owned());
    } else if once(&new)? != new {
        return Err("the formatter would change its own layout again".to_owned());
    }
    Ok(format!("{}{new}{}", &text[..start], &text[end..]))
}

fn once(module: &str) -> Result<String, String> {
    let mut bytes = Vec::new();
    let parsed = libtlafmt::ParsedFile::new(module);
    parsed
        .and_then(|parsed| parsed.format(&mut bytes))
        .map_err(|error| format!("the formatter fails on it: {error}"))?;
    Ok(String::from_utf8_lossy(&bytes).trim().to_owned() + "\n")
}

/// A comment may move sideways, as the code around it does.
fn comments_of(text: &str) -> Vec<Vec<&str>> {
    let (comments, _) = comments::scan(text, None);
    comments.into_iter().map(|comment| text[comment.bytes].lines().map(str::trim).collect()).collect()
}

fn saved_like(saved: &str, text: &str) -> String {
    let mark = if saved.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
    mark.to_owned() + &text.replace('\n', if saved.contains("\r\n") { "\r\n" } else { "\n" })
}
