//! Lets Dispatcher.tla drive the dispatcher.

use dispatcher::{Dispatcher, Phase};
use formal_driver::{Driver, Value};

struct Replay(Dispatcher);

impl Driver for Replay {
    fn reset(&mut self, initial: &Value) {
        self.0 = Dispatcher::new(initial["free"].int(), || {});
    }

    fn step(&mut self, action: &str, arguments: &Value) {
        match action {
            "Submit" => _ = self.0.submit(arguments["job"].int(), arguments["bytes"].int()),
            "Start" => _ = self.0.start(),
            "Withdraw" | "Interrupt" => self.0.cancel(arguments["job"].int()),
            "Finish" => self.0.finish(arguments["job"].int()),
            "Close" => self.0.close(),
            _ => panic!("the model has a new action, {action}"),
        }
    }

    fn state(&self) -> Value {
        let phase = |job| match self.0.phase(job) {
            None => "idle",
            Some(Phase::Queued) => "queued",
            Some(Phase::Running) => "running",
            Some(Phase::Cancelling) => "cancelling",
        };
        Value::record([
            ("free", self.0.free_credits().into()),
            ("open", self.0.is_open().into()),
            ("phase", Value::seq((1..=3).map(phase))),
        ])
    }
}

fn main() -> std::io::Result<()> {
    formal_driver::run(Replay(Dispatcher::new(0, || {})))
}
