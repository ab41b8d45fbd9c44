//! The test behind tla_trace_check.

fn main() {}
