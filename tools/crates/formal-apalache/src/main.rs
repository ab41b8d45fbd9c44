//! The actions and tests behind apalache_check.

fn main() {}
