//! `formal ide`: tells the TLA+ extension for VS Code where the modules and the tools are.

use anyhow::{Context, Result, ensure};
use bazel_client::Bazel;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fmt, fs};
use system::files;

const ASPECT: &str = "--aspects=@rules_formal//rules:ide.bzl%editor";
const GROUP: &str = "formal_editor";
const SETTINGS: &str = ".vscode/settings.json";
const JAVA_OPTIONS: &str = "tlaplus.java.options";

#[derive(clap::Args)]
pub struct Arguments {
    /// Target patterns, from the workspace's root. By default, //...
    patterns: Vec<String>,
    #[command(flatten)]
    bazel: Bazel,
}

/// Of one target. Paths are from the execution root.
#[derive(Deserialize)]
struct Description {
    java: PathBuf,
    tlc: PathBuf,
    features: PathBuf,
    modules: Vec<PathBuf>,
    jars: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Features {
    writes_trace_specs: bool,
}

#[derive(Default, Serialize)]
pub struct Report {
    settings: PathBuf,
    java_home: PathBuf,
    /// None if the extension cannot run the workspace's TLC.
    tlc: Option<PathBuf>,
    jars: BTreeSet<PathBuf>,
    module_directories: BTreeSet<PathBuf>,
}

pub fn run(Arguments { patterns, bazel }: Arguments) -> Result<Report> {
    let workspace = bazel_client::workspace()?;
    let patterns = if patterns.is_empty() { vec!["//..."] } else { patterns.iter().map(String::as_str).collect() };
    let build = bazel.with_flag(ASPECT).build(&workspace, &patterns, GROUP)?;
    ensure!(build.errors.is_none(), "Bazel could not build the libraries:\n{}", build.errors.unwrap_or_default());
    let root = &build.invocation.exec_root;
    // Bazel makes the links in its execution root anew for each command.
    let directory_of = |path: &Path| {
        let directory = root.join(path.parent().unwrap_or(path));
        let source = workspace.join(path).parent().filter(|_| workspace.join(path).is_file()).map(Path::to_owned);
        source.unwrap_or(directory).canonicalize().with_context(|| format!("cannot find {}", path.display()))
    };
    let lasting = |path: &Path| anyhow::Ok(directory_of(path)?.join(path.file_name().unwrap_or_default()));

    let mut report = Report { settings: workspace.join(SETTINGS), ..Report::default() };
    let paths = build.invocation.targets.values().flat_map(|target| build.invocation.paths(target, GROUP));
    for path in paths.filter(|path| path.to_string_lossy().ends_with(".editor.formal.json")) {
        let Description { java, tlc, features, modules, jars } = files::read_json(&path)?;
        report.java_home = directory_of(&java)?.parent().context("the JDK has no home")?.to_owned();
        // The extension passes -dumpTrace, which the 1.7 line refuses.
        report.tlc = files::read_json::<Features>(&root.join(features))?
            .writes_trace_specs
            .then(|| lasting(&tlc))
            .transpose()?;
        report.jars.extend(jars.iter().map(|jar| lasting(jar)).collect::<Result<Vec<_>>>()?);
        report
            .module_directories
            .extend(modules.iter().map(|module| directory_of(module)).collect::<Result<Vec<_>>>()?);
    }
    ensure!(report.java_home.is_dir(), "{} has no TLA+ library or check", patterns.join(" "));
    let old = if report.settings.exists() { fs::read_to_string(&report.settings)? } else { "{}\n".to_owned() };
    let new = report.merged_into(&old).with_context(|| format!("cannot update {SETTINGS}"))?;
    if report.settings.exists() {
        files::replace_atomically(&report.settings, new.as_bytes())?;
    } else {
        files::write(&report.settings, new)?;
    }
    Ok(report)
}

impl Report {
    /// Keeps the other settings, the comments, and the user's own Java options.
    fn merged_into(&self, text: &str) -> Result<String> {
        let (mark, text) = text.split_at(if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 });
        let file = CstRootNode::parse(text, &ParseOptions::default())?;
        let settings = file.object_value_or_create().context("it does not hold an object")?;
        let old_options =
            settings.get(JAVA_OPTIONS).and_then(|each| each.value()?.as_string_lit()?.decoded_value().ok());
        let class_path = regex::Regex::new(r#"(^|\s)-(cp|classpath)\s+("[^"]*"|'[^']*'|\S+)"#)?;
        let mut options = class_path.replace_all(&old_options.unwrap_or_default(), "").into_owned();
        let jars = env::join_paths(self.tlc.iter().chain(&self.jars))?;
        options.extend((!jars.is_empty()).then(|| format!(" -cp \"{}\"", jars.display())));
        let shown = |path: &PathBuf| CstInputValue::from(path.display().to_string());
        for (name, value) in [
            ("tlaplus.java.home", shown(&self.java_home)),
            (JAVA_OPTIONS, options.trim().into()),
            ("tlaplus.moduleSearchPaths", CstInputValue::Array(self.module_directories.iter().map(shown).collect())),
        ] {
            match settings.get(name) {
                Some(setting) => setting.set_value(value),
                None => drop(settings.append(name, value)),
            }
        }
        Ok(format!("{mark}{file}"))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Wrote {SETTINGS}. Its paths are this machine's, so keep it out of version control.")?;
        if self.tlc.is_none() {
            writeln!(f, "The extension needs TLC 1.8.0 and the workspace's default is older, so it will use its own.")?;
        }
        Ok(())
    }
}
