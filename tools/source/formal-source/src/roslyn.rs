//! Has tools/source/formal-source/csharp compile and index C#.

use anyhow::{Context, Result, ensure};
use serde_json::json;
use source_index::inputs::Compilation;
use source_index::{SourceFile, SourceSet};
use std::path::{Path, absolute};
use system::files;
use system::process::{self, Ending};

/// Roslyn's libraries are precompiled, and most of what they allocate lives to the end. So compiling them again costs
/// more than it saves, and so do frequent collections. The size is 256 MiB, in hexadecimal.
const RUNTIME_SETTINGS: [(&str, &str); 3] =
    [("DOTNET_TieredCompilation", "0"), ("DOTNET_gcConcurrent", "0"), ("DOTNET_GCgen0size", "10000000")];

/// Adds to `set`. `sources` has each file's path and text.
pub fn index(csharp: &Compilation, sources: Vec<(String, String)>, scratch: &Path, set: &mut SourceSet) -> Result<()> {
    let directory = tempfile::tempdir_in(absolute(scratch)?).context("cannot create a scratch directory")?;
    let (directory, mut listed) = (directory.path(), Vec::new());
    for file in csharp.referenced_srcs.iter().filter(|file| sources.iter().all(|(path, _)| *path != file.shown)) {
        listed.push(json!({"path": file.shown, "text": file.text()?, "indexed": false}));
    }
    listed.extend(sources.into_iter().map(|(path, text)| json!({"path": path, "text": text, "indexed": true})));
    let references = csharp.references.iter().map(absolute).collect::<Result<Vec<_>, _>>()?;
    let request = json!({"files": listed, "references": references, "defines": csharp.defines});
    files::write(&directory.join("request.json"), request.to_string())?;

    let mut command = system::dotnet::command(&csharp.dotnet, &csharp.env, &csharp.bridge, directory)?;
    command.envs(RUNTIME_SETTINGS).args(["request.json", "index.json"]);
    let (ending, output) = process::output_of(command)?;
    ensure!(ending == Ending::Exited(0), "Roslyn did not finish ({ending:?}):\n{output}");
    let indexed = SourceSet::read(&directory.join("index.json"))?;
    set.files.extend(indexed.files.into_iter().map(SourceFile::sealed));
    set.errors.extend(indexed.errors);
    Ok(())
}
