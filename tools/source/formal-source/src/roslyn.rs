//! Has tools/source/formal-source/csharp compile and index C#.

use anyhow::{Context, Result, ensure};
use link_resolver::request::InputFile;
use serde::Deserialize;
use serde_json::json;
use source_index::{SourceFile, SourceSet};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf, absolute};
use system::files;
use system::process::{self, Ending};

#[derive(Deserialize)]
pub struct Roslyn {
    pub dotnet: PathBuf,
    pub env: BTreeMap<String, String>,
    pub bridge: PathBuf,
    /// Assemblies, .NET's own among them.
    pub references: Vec<PathBuf>,
    /// These are compiled too, but not indexed.
    pub referenced_srcs: Vec<InputFile>,
    pub defines: Vec<String>,
}

impl Roslyn {
    /// Adds to `set`. `sources` has each file's path and text.
    pub fn index(&self, sources: Vec<(String, String)>, scratch: &Path, set: &mut SourceSet) -> Result<()> {
        let directory = tempfile::tempdir_in(absolute(scratch)?).context("cannot create a scratch directory")?;
        let (directory, mut listed) = (directory.path(), Vec::new());
        for file in self.referenced_srcs.iter().filter(|file| sources.iter().all(|(path, _)| *path != file.shown)) {
            listed.push(
                json!({"path": file.shown, "text": files::read_source(&file.path, &file.shown)?, "indexed": false}),
            );
        }
        listed.extend(sources.into_iter().map(|(path, text)| json!({"path": path, "text": text, "indexed": true})));
        let references = self.references.iter().map(absolute).collect::<Result<Vec<_>, _>>()?;
        let request = json!({"files": listed, "references": references, "defines": self.defines});
        files::write(&directory.join("request.json"), request.to_string())?;

        let mut command = system::dotnet::command(&self.dotnet, &self.env, &self.bridge, directory)?;
        command.args(["request.json", "index.json"]);
        let (ending, output) = process::output_of(command)?;
        ensure!(ending == Ending::Exited(0), "Roslyn did not finish ({ending:?}):\n{output}");
        let indexed = SourceSet::read(&directory.join("index.json"))?;
        set.files.extend(indexed.files.into_iter().map(SourceFile::sealed));
        set.errors.extend(indexed.errors);
        Ok(())
    }
}
