//! The clients against mocks, and the readers against made-up input.

mod explorer;
mod faults;
#[cfg(unix)]
mod pipe;
mod readers;
