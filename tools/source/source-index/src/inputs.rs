//! The files that a request gives to a front end.

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InputFile {
    pub path: PathBuf,
    /// As messages show it.
    pub shown: String,
}

impl InputFile {
    pub fn text(&self) -> Result<String> {
        system::files::read_source(&self.path, &self.shown)
    }
}

/// The C# of one `source_set` as it is compiled, and a Roslyn program that reads it.
#[derive(Deserialize)]
pub struct Compilation {
    pub dotnet: PathBuf,
    pub env: BTreeMap<String, String>,
    pub bridge: PathBuf,
    #[serde(default)]
    pub srcs: Vec<InputFile>,
    /// These are compiled too, but belong to other sets.
    pub referenced_srcs: Vec<InputFile>,
    /// Assemblies, .NET's own among them.
    pub references: Vec<PathBuf>,
    pub defines: Vec<String>,
}

impl Compilation {
    pub fn files(&self) -> impl Iterator<Item = &InputFile> {
        self.srcs.iter().chain(&self.referenced_srcs)
    }

    /// `question` is an object, to which this adds the code.
    pub fn ask<Answer: DeserializeOwned>(&self, mut question: Value) -> Result<Answer> {
        let texts = self.files().map(|file| Ok((&file.shown, file.text()?)));
        question["texts"] = json!(texts.collect::<Result<BTreeMap<_, _>>>()?);
        (question["references"], question["defines"]) = (json!(self.references), json!(self.defines));
        system::dotnet::ask(&self.dotnet, &self.env, &self.bridge, &question)
    }
}
