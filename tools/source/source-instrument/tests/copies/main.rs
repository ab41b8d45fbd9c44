//! What is refused, and why. e2e/tests/test_instrumentation.py compiles and runs what is accepted.

mod debug_text;
mod go;
mod java;
mod mutations;
mod python;
mod rust;
mod snippet;
mod typescript;
