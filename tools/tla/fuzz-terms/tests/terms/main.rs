//! TLC's agreement with the reference evaluator is tested in e2e/tests/test_fuzz.py.

mod generating;
mod reading;
mod semantics;

use fuzz_terms::definitions::Definitions;
use fuzz_terms::generate::{Generator, Operator, Settings};
use fuzz_terms::signature::{Aliases, Signature};

fn generator(settings: Settings, operators: &[(&str, &str)]) -> Result<Generator, String> {
    let operator = |(name, ty): &(&str, &str)| Operator {
        name: (*name).into(),
        signature: Signature::parse(ty, &Aliases::new()).unwrap(),
    };
    Generator::new(settings, operators.iter().map(operator).collect(), Definitions::default())
}

fn standard() -> Generator {
    generator(Settings { machine_percent: 10, ..Settings::default() }, &[]).unwrap()
}
