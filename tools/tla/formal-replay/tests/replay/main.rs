//! Runs the real binary, as Bazel would. The tests of generation, which need TLC, are in e2e/tests.

#![cfg(unix)]

mod bad_drivers;
mod check;
mod foreign_traces;
mod libraries;
mod scene;
mod shrinking;

#[path = "../../../../../drivers/formal_driver.rs"]
mod formal_driver;
