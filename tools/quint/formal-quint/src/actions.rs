//! The build actions: reading files, checking their types, and translating a model.

use anyhow::{Context, Result, anyhow};
use quint::answers::{Answer, Declaration};
use quint::bridge::{Bridge, Runtime, Subject};
use quint::sources::{self, File, Sources};
use quint_to_tla::{Checker, Options};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::path::{Path, PathBuf};
use std::{env, fs, thread};
use system::files;
use verdicts::fingerprint::Part;

const HEAP_MEGABYTES: u64 = 4096;
/// The translation recurses through every chain of definitions.
const STACK_BYTES: usize = 512 << 20;

#[derive(Deserialize)]
struct InputFile {
    path: PathBuf,
    shown: String,
    key: String,
}

/// Gathers `srcs` and all that they import. The program's second argument lists the libraries.
#[derive(Deserialize)]
pub struct Read {
    srcs: Vec<InputFile>,
    /// Each text, and what replaces it.
    edits: Vec<(String, String)>,
    output: PathBuf,
}

/// With its parts, a stale result can name the file that changed.
#[derive(Serialize)]
struct Explained {
    #[serde(flatten)]
    sources: Sources,
    parts: Vec<Part>,
}

impl Read {
    pub fn build(self) -> Result<()> {
        let mut all = Sources::default();
        for library in fs::read_to_string(env::args_os().nth(2).context("the list of libraries is missing")?)?.lines() {
            all.files.extend(files::read_json::<Sources>(Path::new(library))?.files);
        }
        let roots: Vec<_> = self.srcs.iter().map(|src| src.key.clone()).collect();
        for InputFile { path, shown, key } in self.srcs {
            let code = sources::without_comments(&files::read_source(&path, &shown)?, &shown)?;
            all.files.insert(key, File { shown, code });
        }
        all.narrow_to(&roots);
        self.edits.iter().try_for_each(|(old, new)| all.edit(old, new))?;
        let parts = all
            .files
            .values()
            .map(|file| Part::new("file", &file.shown, files::sha256(file.code.as_bytes())))
            .collect();
        files::write_json(&self.output, &Explained { sources: all, parts })
    }
}

fn bridge<'a>(runtime: &'a Runtime, sources: &'a Sources, output: &'a Path) -> Bridge<'a> {
    Bridge { runtime, sources, scratch: harness::beside(output), heap_megabytes: HEAP_MEGABYTES, deadline: None }
}

/// Checks a library, and lists what it declares for bindings.
#[derive(Deserialize)]
pub struct Typecheck {
    runtime: Runtime,
    sources: PathBuf,
    /// Those of its own files.
    keys: Vec<String>,
    output: PathBuf,
}

impl Typecheck {
    pub fn build(self) -> Result<()> {
        let sources: Sources = files::read_json(&self.sources)?;
        let options = json!({"roots": roots(&sources, &self.keys)});
        let answers =
            bridge(&self.runtime, &sources, &self.output).ask("outline", &Subject::default(), options)?.whole()?;
        let declared: Vec<_> =
            answers.iter().flat_map(|each| if let Answer::Outline(own) = each { &own[..] } else { &[] }).collect();
        let outline = |key: &String| {
            let mut own: Vec<_> = declared.iter().filter(|each| each.place.source == *key).collect();
            own.sort_by_key(|each| each.place.start);
            own.dedup_by_key(|each| each.place.start);
            let is_shared = |name| own.iter().filter(|each| each.name == name).count() > 1;
            let declarations: Vec<_> =
                own.iter().map(|each| endpoint(each, &sources.files[key].code, is_shared(&*each.name))).collect();
            json!({"path": sources.files[key].shown, "declarations": declarations})
        };
        files::write_json(
            &self.output,
            &json!({"schema_version": 1, "files": Vec::from_iter(self.keys.iter().map(outline))}),
        )
    }
}

/// Quint checks what a file imports along with it, so these few cover all of `keys`.
fn roots(sources: &Sources, keys: &[String]) -> Vec<String> {
    let reached = |key: &String| {
        let mut own = Sources { files: sources.files.clone(), ..Sources::default() };
        own.narrow_to(std::slice::from_ref(key));
        (key.clone(), own.files)
    };
    let mut closures: Vec<_> = keys.iter().map(reached).collect();
    closures.sort_by_key(|(_, files)| std::cmp::Reverse(files.len()));
    let is_root = |at: &usize| closures[..*at].iter().all(|(_, files)| !files.contains_key(&closures[*at].0));
    (0..closures.len()).filter(is_root).map(|at| closures[at].0.clone()).collect()
}

fn endpoint(
    Declaration { module, name, kind, arity, place }: &Declaration,
    code: &str,
    is_shared: bool,
) -> serde_json::Value {
    let kind = match kind.as_str() {
        "var" => "variable",
        "action" | "run" => "action",
        "temporal" => "temporal",
        _ => "operator",
    };
    let name = if is_shared { format!("{module}.{name}") } else { name.clone() };
    let ((line, column), (last_line, last_column)) = (sources::start_of_declaration(code, place.start), place.end);
    json!({"name": name, "kind": kind, "arity": arity, "line": line, "column": column, "last_line": last_line, "last_column": last_column})
}

#[derive(Deserialize)]
pub struct Translate {
    runtime: Runtime,
    sources: PathBuf,
    subject: Subject,
    is_for_apalache: bool,
    ignore_layout: bool,
    module: PathBuf,
    config: PathBuf,
}

impl Translate {
    pub fn build(self) -> Result<()> {
        let sources: Sources = files::read_json(&self.sources)?;
        let answers =
            bridge(&self.runtime, &sources, &self.module).ask("compile", &self.subject, json!({}))?.whole()?;
        let program =
            answers.iter().find_map(|each| if let Answer::Compiled(program) = each { Some(program) } else { None });
        let program = program.context("Quint gave no typed tree")?;
        let options = Options {
            name: &self.module.file_stem().unwrap_or_default().to_string_lossy(),
            checker: if self.is_for_apalache { Checker::Apalache } else { Checker::Tlc },
            ignores_layout: self.ignore_layout,
        };
        let translated = thread::scope(|scope| {
            let work = || quint_to_tla::translate(program, &sources, &self.subject, &options);
            let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
            worker.join().map_err(|_| anyhow!("the translation failed. Please report this, with the message above."))?
        })?;
        files::write(&self.module, translated.module)?;
        files::write(&self.config, translated.config)
    }
}
