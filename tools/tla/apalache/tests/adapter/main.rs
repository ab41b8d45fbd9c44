//! The clients against mocks, and the readers against made-up input.

mod explorer;
#[cfg(unix)]
mod pipe;
mod readers;
