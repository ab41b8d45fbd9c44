//! The declarations in the JSON that `typecheck` writes.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use tla_syntax::types::{self, Aliases, Type};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub name: String,
    pub parameter_names: Vec<String>,
    /// The types of the parameters and of the result, or why they cannot be read, as for a sparse tuple.
    pub types: Result<(Vec<Type>, Type), String>,
}

#[derive(Deserialize)]
struct Root {
    version: String,
    modules: Vec<Module>,
}

#[derive(Deserialize)]
struct Module {
    declarations: Vec<Declaration>,
}

/// The bodies are skipped, however deep they nest.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Declaration {
    kind: String,
    name: String,
    r#type: String,
    formal_params: Vec<Declaration>,
}

fn declarations(json: &str, kind: &'static str) -> Result<impl Iterator<Item = Declaration>> {
    let root: Root = serde_json::from_str(json).context("cannot understand the module that Apalache wrote")?;
    ensure!(root.version.starts_with("1."), "Apalache wrote version {} of its JSON, and we read 1", root.version);
    Ok(root.modules.into_iter().flat_map(|module| module.declarations).filter(move |each| each.kind == kind))
}

pub fn variables(json: &str) -> Result<Vec<String>> {
    Ok(declarations(json, "TlaVarDecl")?.map(|variable| variable.name).collect())
}

/// Every operator that the module defines or imports, `LOCAL` ones included, sorted by name.
pub fn of_operators(json: &str) -> Result<Vec<Signature>> {
    let signature = |operator: Declaration| Signature {
        name: operator.name,
        parameter_names: operator.formal_params.into_iter().map(|parameter| parameter.name).collect(),
        types: types::parse(&operator.r#type, &Aliases::new()).map(|whole| match whole {
            Type::Operator(parameters, result) => (parameters.to_vec(), (*result).clone()),
            result => (Vec::new(), result),
        }),
    };
    let mut signatures: Vec<_> = declarations(json, "TlaOperDecl")?.map(signature).collect();
    signatures.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(signatures)
}
