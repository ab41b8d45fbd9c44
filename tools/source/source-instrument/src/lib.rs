//! Writes copies of source code that record events, or that hold declared defects. Every line keeps its number.

mod code;
mod csharp;
mod dialect;
mod edits;
mod languages;
mod locks;
pub mod mutate;
mod operand;
mod plan;
mod site;

use anyhow::{Context, Result, bail, ensure};
use code::Code;
use diagnostics::{Diagnostic, Diagnostics};
use dialect::Dialect;
use edits::Edits;
use link_table::{Language, LinkKind, LinkTable, SourceNode, Verdict};
use serde::Deserialize;
use site::Instrumenter;
use source_index::inputs::Compilation;
use std::collections::BTreeMap;
use std::path::PathBuf;
use system::files;

pub use plan::Binding;

/// A file, and where its copy goes.
#[derive(Deserialize)]
pub struct Copy {
    pub shown: String,
    pub path: PathBuf,
    pub output: PathBuf,
}

impl Copy {
    fn read(&self) -> Result<Vec<u8>> {
        std::fs::read(&self.path).with_context(|| format!("cannot read {}", self.shown))
    }
}

/// What `instrumented_sources` asks for.
#[derive(Deserialize)]
pub struct Request {
    /// The link table of each binding.
    links: Vec<PathBuf>,
    files: Vec<Copy>,
    go_importpath: String,
    csharp: Vec<Compilation>,
}

impl Request {
    pub fn run(&self) -> Result<()> {
        let tables = self.links.iter().map(|path| LinkTable::read(path)).collect::<Result<Vec<_>>>()?;
        for (index, table) in tables.iter().enumerate() {
            if table.verdict != Verdict::Passed {
                let heading =
                    Diagnostic::error(format!("{} does not pass, so nothing can be instrumented", table.label));
                return Err(Diagnostics([vec![heading], table.errors()].concat()).into());
            }
            if let Some(twin) = tables[..index].iter().find(|earlier| earlier.alias == table.alias) {
                let (first, second, alias) = (&twin.label, &table.label, &table.alias);
                bail!("{first} and {second} both have the alias `{alias}`, by which a program's traces are told apart");
            }
        }
        let mut stored = BTreeMap::new();
        for file in &self.files {
            stored.insert(file.shown.clone(), file.read()?);
        }
        let bindings: Vec<_> = tables
            .iter()
            .map(|table| Binding { label: &table.label, id: &table.binding_id, links: &table.links })
            .collect();
        let copies =
            instrument(&bindings, stored, &Options { go_importpath: &self.go_importpath, csharp: &self.csharp })?;
        self.files.iter().try_for_each(|file| files::write(&file.output, &copies[&file.shown]))
    }
}

pub struct Options<'a> {
    pub go_importpath: &'a str,
    pub csharp: &'a [Compilation],
}

/// Edits the files, which go by their shown paths.
pub fn instrument(
    bindings: &[Binding<'_>],
    mut stored: BTreeMap<String, Vec<u8>>,
    options: &Options<'_>,
) -> Result<BTreeMap<String, Vec<u8>>> {
    let sites = plan::sites(bindings)?;
    let ends = || bindings.iter().flat_map(|binding| binding.links).filter_map(|link| link.source.as_ref());
    let bound_fields: Vec<_> = ends().filter(|end| end.kind == LinkKind::State).map(|end| end.name.as_str()).collect();
    let (mut edits, mut refusals) = (BTreeMap::<String, Edits>::new(), Vec::new());
    let mut pending: Vec<_> = sites.iter().collect();

    // A source set may say which language its files are in.
    let language_of = |path: &str| {
        let linked = ends().find(|end| end.node.location.path == path);
        linked.map(|end| end.language).or(Language::of_path(path))
    };
    let go = languages::Go { recorder_path: options.go_importpath };
    let dialects: [(_, &dyn Dialect); 5] = [
        (Language::Go, &go),
        (Language::Java, &languages::Java),
        (Language::Python, &languages::Python),
        (Language::Rust, &languages::Rust),
        (Language::Typescript, &languages::Typescript),
    ];
    for (language, dialect) in dialects {
        let sites: Vec<_> = pending.extract_if(.., |site| site.language == language).collect();
        let mut parsed = BTreeMap::new();
        for (path, bytes) in stored.iter().filter(|(path, _)| !sites.is_empty() && language_of(path) == Some(language))
        {
            let text = files::decode_source(bytes);
            parsed.insert(path.as_str(), (source_syntax::parse(language, path, &text)?, text));
        }
        let roots: Vec<_> = parsed.values().map(|(tree, text)| Code::new(tree.root_node(), text)).collect();
        let find = |node: &SourceNode| {
            let (tree, text) = parsed.get(node.location.path.as_str())?;
            Some(Code::new(source_syntax::find(tree, node)?, text))
        };
        let instrumenter = Instrumenter { dialect, bound_fields: &bound_fields, files: &roots, find: &find };
        for site in sites {
            refusals.extend(instrumenter.instrument(site, edits.entry(site.node.location.path.clone()).or_default()));
        }
    }
    for compilation in options.csharp {
        let sites: Vec<_> = pending
            .extract_if(.., |site| compilation.srcs.iter().any(|file| file.shown == site.node.location.path))
            .collect();
        if !sites.is_empty() {
            refusals.extend(csharp::instrument(compilation, &sites, &mut edits)?);
        }
    }
    refusals.extend(pending.iter().map(|site| site.events[0].refusal(site.node, "its file is in no source set")));
    Diagnostics::check(refusals)?;

    for (path, edits) in edits {
        let original = stored.get_mut(&path).with_context(|| format!("{path} is in no source set"))?;
        let copy = edits.apply(original).with_context(|| format!("cannot instrument {path}"))?;
        let lines = |bytes: &[u8]| files::decode_source(bytes).lines().count();
        ensure!(lines(&copy) == lines(original), "instrumenting {path} would move its lines");
        *original = copy;
    }
    Ok(stored)
}
