//! The actions and tests behind reviews and summaries.

fn main() {}
