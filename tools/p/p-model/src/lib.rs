//! A compiled P model's declarations, types and values. tools/p/p-model/csharp writes the description.

mod datum;
mod from_json;
mod model;

pub use datum::Datum;
pub use model::{Declaration, Machine, Model, Test, Type, declared_name};
