//! What Apalache is to do with a model.

use serde::Deserialize;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Typecheck,
    Check,
    Traces,
}
