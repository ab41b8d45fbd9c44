//! Operators' types, from Apalache's type checker.

use super::Library;
use anyhow::{Result, bail};
use apalache_grpc::{Answer, Client};
use std::collections::BTreeMap;
use std::time::Duration;
use tla_syntax::types::Type;

/// A build action is bounded by work, never by time.
const NO_TIMEOUT: Duration = Duration::from_secs(24 * 3600);

/// By the operator's name. An error is a clause that says why it has none.
pub type Inferred = BTreeMap<String, Result<String, String>>;

pub fn infer(client: &mut Client, library: &Library, module: &str, operators: &[String]) -> Result<Inferred> {
    // Apalache replaces some modules with its own, but only where they are imported.
    let root = format!("---- MODULE FuzzTypes ----\nEXTENDS {module}\n====\n");
    let others: Vec<_> = library.closure([module]).values().map(|each| each.text.clone()).collect();
    let signatures = match client.typecheck(&root, &others, NO_TIMEOUT)? {
        Answer::Success(json) => apalache::signatures::of_operators(&json)?,
        Answer::Died(cause) => bail!("Apalache ended while it typed module {module}: {cause}"),
        failure => {
            let said = failure.message();
            let cause = format!("Apalache cannot type the chosen operators of {module}: {said}");
            return Ok(operators.iter().map(|name| (name.clone(), Err(cause.clone()))).collect());
        }
    };
    let signature = |name: &String| {
        let missing = || format!("Apalache has its own module {module}, which lacks it");
        let (parameters, result) =
            signatures.iter().find(|each| each.name == *name).ok_or_else(missing)?.types.clone()?;
        Ok(Type::Operator(parameters.into(), result.into()).to_string())
    };
    Ok(operators.iter().map(|name| (name.clone(), signature(name))).collect())
}
