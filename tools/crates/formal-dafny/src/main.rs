//! The actions and tests behind the Dafny rules.

fn main() {}
