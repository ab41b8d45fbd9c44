mod config;
mod module;
mod printed;
mod types;

use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Text made of the pieces that the readers treat specially.
const NOISE: &str = r#"(----|====| MODULE |\(\*|\*\)|\\\*|<<|>>|:>|@@|\|->|\.\.|CONSTANT |INIT |EXTENDS |--algorithm|<-|[-a1é𝔸 \t\n"\\/{}\[\](),=!:]){0,40}"#;
