//! The adapter's pure functions. tests/recorded has what the bridge printed for Sample.dfy on Dafny 4.11.0, and for its
//! first line alone.

mod judging;
mod sources;

use dafny::sources::{Sources, Written};

fn add(sources: &mut Sources, files: &[(&str, &str)]) -> Result<(), String> {
    let written = |(path, text): &(&str, &str)| {
        let (path, shown) = (path.trim_start_matches("bazel-bin/").to_owned(), (*path).to_owned());
        Written { path, shown, text: (*text).to_owned() }
    };
    sources.add(&files.iter().map(written).collect::<Vec<_>>()).map_err(|errors| errors.to_string())
}

fn library(files: &[(&str, &str)]) -> Result<Sources, String> {
    let mut sources = Sources::default();
    add(&mut sources, files).map(|()| sources)
}
