//! `formal init --agents`: copies the guidance for coding agents into a workspace.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Context, Result};
use serde::Serialize;
use system::files;

use super::tree;

macro_rules! skills {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../../../agents/", $name, "/SKILL.md")))),*]
    };
}

const SKILLS: [(&str, &str); 4] =
    skills!["formal-checks", "formal-link-inspection", "formal-link-maintenance", "formal-source-navigation"];

#[derive(Default, Serialize)]
pub struct Report {
    written: Vec<PathBuf>,
    current: Vec<PathBuf>,
    /// Edited, or from another version. They are left as they are.
    different: Vec<PathBuf>,
}

impl Report {
    pub fn problems(&self) -> usize {
        self.different.len()
    }
}

pub fn run(directory: Option<&Path>) -> Result<Report> {
    let directory = directory.map_or_else(default_directory, |given| Ok(given.to_owned()))?;
    let mut report = Report::default();
    for (name, text) in SKILLS {
        let folder = directory.join(name);
        let path = folder.join("SKILL.md");
        match fs::read(&path) {
            Ok(bytes) if files::decode_source(&bytes).trim_end() == text.trim_end() => report.current.push(path),
            Ok(_) => report.different.push(path),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
                super::create(&path, text)?;
                report.written.push(path);
            }
            Err(error) => return Err(error).with_context(|| format!("cannot read {}", path.display())),
        }
    }
    Ok(report)
}

fn default_directory() -> Result<PathBuf> {
    let here = std::env::current_dir().context("cannot tell the current directory")?;
    let root = tree::workspace_of(&here);
    Ok(root.context("this is not in a Bazel workspace. Name the directory for the skills.")?.join(".agents/skills"))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for path in &self.written {
            writeln!(f, "Wrote {}.", path.display())?;
        }
        for path in &self.current {
            writeln!(f, "{} is current.", path.display())?;
        }
        for path in &self.different {
            writeln!(f, "error: {} differs, and is kept. Delete it to get this version's.", path.display())?;
        }
        Ok(())
    }
}
