//! Runs the real binary, as Bazel and a client would. The tests of generation, which need TLC, are in e2e/tests.

#![cfg(unix)]

mod bad_drivers;
mod check;
mod foreign_traces;
mod libraries;
mod mirror;
mod scene;
mod shrinking;

#[path = "../../../../../drivers/formal_driver.rs"]
mod formal_driver;
