//! The actions and tests behind the P rules.

fn main() {}
