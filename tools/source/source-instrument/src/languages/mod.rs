mod go;
mod java;
mod java_names;
mod rust;

pub use go::Go;
pub use java::Java;
pub use rust::Rust;
