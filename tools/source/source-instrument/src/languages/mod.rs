mod go;
mod java;
mod java_names;
mod python;
mod rust;
mod typescript;

pub use go::Go;
pub use java::Java;
pub use python::Python;
pub use rust::Rust;
pub use typescript::Typescript;
