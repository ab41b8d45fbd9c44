//! The actions and tests that bind models to source code.

fn main() {}
