//! Trace generation, replay and the mirror.

fn main() {}
