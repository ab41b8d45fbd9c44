mod go;
mod java;
mod java_names;
mod rust;
mod rust_cleanup;
mod rust_locks;

pub use go::Go;
pub use java::Java;
pub use rust::Rust;
