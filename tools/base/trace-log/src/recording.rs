//! Finds this shard's traces: in files, or by running the user's program.

use crate::bound;
use crate::kinds::Format;
use crate::options::Options;
use crate::source::Source;
use anyhow::{Context, Result, bail};
use diagnostics::Diagnostic;
use diagnostics::text::counted;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use system::bazel_test::BazelTest;
use system::files;
use system::process::Ending;
use system::program;
use system::runfiles::Runfiles;

/// Where the traces of a run that failed are kept, among the test's outputs.
const KEPT: &str = "traces";

/// Where a target's traces come from. Files are named as runfiles.
#[derive(Deserialize)]
pub struct Sources {
    pub traces: Vec<TraceFile>,
    pub program: Option<Program>,
    pub merge: bool,
}

/// It may be a directory.
#[derive(Deserialize)]
pub struct TraceFile {
    pub runfile: String,
    pub shown: String,
}

#[derive(Deserialize)]
pub struct Program {
    pub label: String,
    pub runfile: String,
    pub args: Vec<String>,
    pub runs: u64,
    pub seed: i64,
}

/// The files of one trace.
pub struct Recording {
    pub files: Vec<Source>,
    pub format: Format,
    /// The seed of the run that wrote it.
    pub seed: Option<i64>,
}

impl Recording {
    /// Copies what a program wrote to the outputs, where messages already say that it is.
    pub fn keep(&self, test: &BazelTest) -> Result<()> {
        let written = self.files.iter().filter(|_| self.seed.is_some());
        written.into_iter().try_for_each(|file| files::copy(&file.path, &test.outputs.join(&file.shown)))
    }
}

/// `env` is the program's.
pub fn find(
    request: &Sources,
    reading: &Options,
    env: &BTreeMap<String, String>,
    test: &BazelTest,
    runfiles: &Runfiles,
) -> Result<Vec<Recording>> {
    let shard = test.accept_sharding()?;
    let is_mine = |index: u64| index % shard.count == shard.index;
    let require_enough = |count: u64, noun: &str| {
        if count < shard.count {
            let advice = if count == 0 { "" } else { " Lower `shard_count`." };
            bail!("there are {} to check, in {}.{advice}", counted(count, noun), counted(shard.count, "shard"));
        }
        Ok(())
    };
    if let Some(program) = &request.program {
        require_enough(program.runs, "run")?;
        let mut recordings = Vec::new();
        for run in (0..program.runs).filter(|run| is_mine(*run)) {
            let seed = program.seed + run as i64;
            let own = of_own_binding(record(program, env, seed, test, runfiles)?, reading)
                .map_err(|cause| Diagnostic::error(format!("With FORMAL_SEED={seed}, {} {cause}", program.label)))?;
            recordings.extend(group(own, request.merge, reading, Some(seed))?);
        }
        return Ok(recordings);
    }
    let mut sources = Vec::new();
    for file in &request.traces {
        list(&runfiles.path(&file.runfile)?, &file.shown, &mut sources)?;
    }
    let recordings = group(sources, request.merge, reading, None)?;
    require_enough(recordings.len() as u64, "trace")?;
    Ok((0..).zip(recordings).filter(|(index, _)| is_mine(*index)).map(|(_, recording)| recording).collect())
}

/// A program may record for several bindings, and each has its own check.
fn of_own_binding(mut sources: Vec<Source>, reading: &Options) -> Result<Vec<Source>, String> {
    let mut others = BTreeSet::new();
    sources.retain(|source| bound::other_alias(source, reading).map(|alias| others.insert(alias)).is_none());
    match &reading.table {
        Some(table) if sources.is_empty() => Err(format!(
            "recorded no event of {}, but only of: {}. Build it from that binding's copies, and have it reach a capture.",
            table.label,
            Vec::from_iter(others).join(", ")
        )),
        _ => Ok(sources),
    }
}

fn list(path: &Path, shown: &str, found: &mut Vec<Source>) -> Result<()> {
    if !path.is_dir() {
        found.push(Source { path: path.to_owned(), shown: shown.to_owned() });
        return Ok(());
    }
    let names = fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
    let mut names: Vec<_> = names.with_context(|| format!("cannot list {shown}"))?;
    names.sort();
    names.iter().try_for_each(|name| list(&path.join(name), &format!("{shown}/{}", name.display()), found))
}

fn group(mut sources: Vec<Source>, merge: bool, reading: &Options, seed: Option<i64>) -> Result<Vec<Recording>> {
    let is_rotated = reading.form.rotated;
    if is_rotated {
        sources.sort_by_cached_key(Source::before_rotation);
        if let Some([one, other]) =
            sources.array_windows().find(|[one, other]| one.before_rotation() == other.before_rotation())
        {
            bail!("{} and {} are the same part of a rotated log. Leave one out.", one.shown, other.shown);
        }
    }
    let (mut recordings, mut merged) = (Vec::new(), Vec::new());
    for files in sources.chunk_by(|one, next| is_rotated && one.before_rotation().0 == next.before_rotation().0) {
        match Format::of(&files[0], reading) {
            Format::Log if merge => merged.extend_from_slice(files),
            format if format == Format::Log || files.len() == 1 => {
                recordings.push(Recording { files: files.to_vec(), format, seed })
            }
            _ => bail!("{} is no log, so it cannot be `rotated`", files[0].shown),
        }
    }
    recordings.extend((!merged.is_empty()).then_some(Recording { files: merged, format: Format::Log, seed }));
    if let (Some(attribute), Some(first)) = (reading.one_for_logs(), recordings.first())
        && recordings.iter().all(|recording| recording.format != Format::Log)
    {
        bail!("`{attribute}` has no effect on {}, which is no log and says that for itself", first.files[0].shown);
    }
    Ok(recordings)
}

fn record(
    program: &Program,
    env: &BTreeMap<String, String>,
    seed: i64,
    test: &BazelTest,
    runfiles: &Runfiles,
) -> Result<Vec<Source>> {
    let run = test.scratch.join(format!("seed_{seed}"));
    let (directory, temp, stdout, stderr) =
        (run.join("traces"), run.join("tmp"), run.join("stdout"), run.join("stderr"));
    [&directory, &temp].into_iter().try_for_each(fs::create_dir_all).context("cannot create a scratch directory")?;
    let mut command = program::command(&runfiles.path(&program.runfile)?, runfiles);
    command.args(&program.args).args(std::env::args_os().skip(1)).envs(env);
    command.env("FORMAL_TRACE_DIR", &directory).env("FORMAL_SEED", seed.to_string()).env("TEST_TMPDIR", &temp);
    let ending = program::run(command, test.deadline(), &stdout, &stderr)?;

    let (shown, mut sources) = (format!("{KEPT}/seed_{seed}"), Vec::new());
    list(&directory, &shown, &mut sources)?;
    let has_printed = fs::metadata(&stdout)?.len() > 0;
    let problem = match ending {
        Ending::Exited(0) if !sources.is_empty() => return Ok(sources),
        Ending::Exited(0) if has_printed => return Ok(vec![Source { path: stdout, shown: format!("{shown}/stdout") }]),
        Ending::Exited(0) => "wrote no trace, in $FORMAL_TRACE_DIR or on standard output".to_owned(),
        Ending::Exited(code) => format!("exited with code {code}, so its trace may be unfinished"),
        Ending::Signalled(signal) => format!("was killed by signal {signal}, so its trace may be unfinished"),
        Ending::TimedOut | Ending::Stopped => "ran out of time. Look for a deadlock, or raise `timeout`".to_owned(),
    };
    let mut message = format!("With FORMAL_SEED={seed}, {} {problem}.", program.label);
    for (name, path) in [("standard output", &stdout), ("standard error", &stderr)] {
        let tail = program::tail(path)?;
        if !tail.is_empty() {
            message += &format!("\nThe end of its {name}:\n  {}", tail.replace('\n', "\n  "));
        }
    }
    Recording { files: sources, format: Format::Log, seed: Some(seed) }.keep(test)?;
    bail!(Diagnostic::error(message))
}
