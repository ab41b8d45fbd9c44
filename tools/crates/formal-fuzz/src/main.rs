//! Compares the TLA+ checkers on generated cases.

fn main() {}
