//! The adapter on recorded output, from builds of TLC that CI cannot fetch.
//!
//! `recorded/<version>/<case>.log` is what `formal.tlc.Search -tool` printed for `recorded/Gate.tla`, less the machine's
//! paths and details. Both TLCs were built from source: tag v1.7.4, and commit cc6b616 of the 1.8.0 line.

mod sany;
mod search;

const VERSIONS: [&str; 2] = ["1.7.4", "1.8.0"];

fn recorded(path: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/recorded/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}
