//! Reads plain files for `formal links` and `formal symbols`, which have neither parsers nor a JVM of their own.

use crate::{index, outline};
use anyhow::{Context, Result};
use link_resolver::request::PlainFiles;
use link_resolver::tla::Outline;
use serde::Deserialize;
use source_index::inputs::{Compilation, InputFile};
use std::path::{Path, PathBuf};
use system::files;
use system::runfiles::Runfiles;
use tla_model::model::{Source, Translation};
use tla_syntax::{module, pluscal};
use tlc::jvm::Jvm;
use tlc::runtime::Runtime;
use verdicts::caveat::Caveat;

/// The request of a `bazel run` target, so its paths are runfiles.
#[derive(Deserialize)]
pub struct Tools {
    runtime: Runtime,
    roslyn: Option<Compilation>,
}

impl Tools {
    /// The program's argument is a file of [`PlainFiles`].
    pub fn run(mut self) -> Result<()> {
        let asked: PlainFiles = files::read_json(std::env::args_os().nth(1).context("no files were given")?.as_ref())?;
        let runfiles = Runfiles::locate()?;
        if let Some(roslyn) = &mut self.roslyn {
            let sources = roslyn.referenced_srcs.iter_mut().map(|file| &mut file.path);
            for path in
                [&mut roslyn.dotnet, &mut roslyn.bridge].into_iter().chain(&mut roslyn.references).chain(sources)
            {
                *path = runfiles.path(&path.to_string_lossy())?;
            }
            roslyn.references.extend(asked.references);
            roslyn.defines = asked.defines;
        }
        if let Some(module) = &asked.module {
            let jvm = Jvm::stage(&self.runtime.found_in(&runfiles)?, harness::beside(&asked.outline))?;
            files::write_json(&asked.outline, &read_model(&jvm, module, &asked.imports)?)?;
        }
        let (srcs, ignored_macros, output) = (asked.srcs, asked.ignored_macros, asked.index);
        index::Request { srcs, language: None, ignored_macros, roslyn: self.roslyn, output }.run()
    }
}

/// Imports are looked for among `imports`, and then beside the root.
fn read_model(jvm: &Jvm, root: &InputFile, imports: &[InputFile]) -> Result<Outline> {
    let (mut sources, mut pending, mut caveats) = (Vec::<Source>::new(), vec![root.clone()], Vec::new());
    while let Some(file) = pending.pop() {
        if sources.iter().any(|source| source.path == file.shown) {
            continue;
        }
        let (mut text, mut translation) = (file.text()?, None);
        match pluscal::find(&text) {
            Some(algorithm) if algorithm.translation.is_none() => {
                let translated = tlc::translator::translate(jvm, &file.shown, &text, &algorithm, &[])??;
                translation = Some(Translation {
                    generated_path: file.shown.clone(),
                    first_line: translated.replaces.start as u32 + 1,
                    last_line: (translated.replaces.start + translated.lines.len()) as u32,
                    next_source_line: translated.replaces.end as u32 + 1,
                    labels: Vec::new(),
                });
                text = translated.text;
            }
            Some(_) => caveats.push(Caveat::TranslationTrusted { file: file.shown.clone() }.into()),
            None => {}
        }
        let scanned = module::scan(&text).map_err(|error| error.in_file(&file.shown))?;
        for name in scanned.imports.iter().map(|import| PathBuf::from(format!("{}.tla", import.text))) {
            let beside = |path: &Path| path.with_file_name(&name);
            let sibling =
                InputFile { path: beside(&root.path), shown: beside(root.shown.as_ref()).display().to_string() };
            let given = imports.iter().find(|each| each.path.ends_with(&name)).cloned();
            pending.extend(given.or(Some(sibling).filter(|sibling| sibling.path.is_file())));
        }
        sources.push(Source {
            module: scanned.name.text,
            path: file.shown,
            code: scanned.code,
            translation,
            ..Source::default()
        });
    }
    Ok(Outline { caveats, ..outline::of_module(jvm, &sources[0].module, &sources)? })
}
