//! The two programs that an oracle check talks to: the compiled Dafny function, and the user's driver.

use anyhow::{Context, Result, anyhow, bail};
use dafny_oracle::compare::{Answer, Sides};
use dafny_oracle::notation::{Notation, parse_json};
use dafny_oracle::signature::Signature;
use dafny_oracle::term::Term;
use diagnostics::text::{counted, shortened};
use model_values::value::Value;
use std::fs::File;
use std::process::Command;
use std::time::{Duration, Instant};
use system::bazel_test::BazelTest;
use system::peer::{Fault, Peer};
use system::process::Ending;

/// Beyond the time for one answer, the first has this long for its runtime to start.
const START_UP: Duration = Duration::from_secs(20);

pub struct Conversation {
    peer: Peer,
    name: &'static str,
    case_timeout: u64,
    allowance: Duration,
    deadline: Option<Instant>,
}

impl Conversation {
    /// What it prints to standard error goes to `<name>.log`.
    pub fn start(name: &'static str, command: Command, case_timeout: u64, test: &BazelTest) -> Result<Self> {
        let log = File::create(test.outputs.join(format!("{name}.log")))?;
        let peer = Peer::start(command, Some(log)).with_context(|| format!("cannot start the {name}"))?;
        Ok(Self { peer, name, case_timeout, allowance: START_UP, deadline: test.deadline() })
    }

    fn ask(&mut self, line: String) -> Result<Vec<u8>> {
        let name = self.name;
        if !self.peer.unread().is_empty() {
            bail!("the {name} printed more than one line in answer to the input before");
        }
        self.peer.send((line + "\n").as_bytes());
        let patience = Instant::now() + Duration::from_secs(self.case_timeout) + std::mem::take(&mut self.allowance);
        let deadline = self.deadline.map_or(patience, |deadline| deadline.min(patience));
        let cause = match self.peer.receive(deadline) {
            Ok(reply) => return Ok(reply.to_vec()),
            Err(Fault::Silent) if deadline < patience => {
                bail!("the test ran out of time. Lower `samples`, narrow `ranges`, or raise its `size` or `timeout`.")
            }
            Err(Fault::Silent) => format!("gave no answer within {}", counted(self.case_timeout, "second")),
            Err(Fault::Ended(Ending::Exited(code))) => format!("exited with {code}"),
            Err(Fault::Ended(Ending::Signalled(signal))) => format!("was killed by signal {signal}"),
            Err(Fault::LineTooLong) => "gave an answer that is too long".to_owned(),
            Err(_) => "closed its output".to_owned(),
        };
        let advice = match name {
            "oracle" => " If that input is too large to compute, narrow `ranges`.",
            _ if cause.starts_with("gave no") => " It must flush each answer. To wait longer, raise `case_timeout`.",
            _ => "",
        };
        bail!("{}", format!("the {name} {cause}.{advice}\n{}", shortened(&self.peer.stop(), 2000)).trim_end())
    }
}

pub struct Peers<'a> {
    pub signature: &'a Signature,
    pub oracle: Conversation,
    pub driver: Conversation,
}

impl Sides for Peers<'_> {
    fn oracle(&mut self, input: &[Term]) -> Result<Option<Vec<Term>>> {
        let reply = self.oracle.ask(Term::new(0, input.to_vec()).to_string())?;
        match Term::parse(&String::from_utf8_lossy(&reply)) {
            Some(term) if term == Term::leaf(0) => Ok(None),
            Some(term) if term.items.len() == self.signature.outputs.len() => Ok(Some(term.items)),
            _ => bail!("the oracle printed {}", shortened(&String::from_utf8_lossy(&reply), 200)),
        }
    }

    fn program(&mut self, input: &[Term]) -> Result<Answer> {
        let inputs = self.signature.write_fields(Notation::Json, &self.signature.inputs, input);
        let reply = self.driver.ask(format!("{{\"protocol\": 1, \"inputs\": {inputs}}}"))?;
        answer(self.signature, &reply).with_context(|| {
            format!("the driver answered `{}`", shortened(String::from_utf8_lossy(&reply).trim(), 200))
        })
    }
}

fn answer(signature: &Signature, reply: &[u8]) -> Result<Answer> {
    let value =
        parse_json(reply).map_err(|error| anyhow!("{error}. Anything but answers must go to standard error."))?;
    let members = if let Value::Record(members) = &value { &members[..] } else { &[] };
    match members {
        [(key, results)] if key == "result" => signature.read_results(results).map(Answer::Results),
        [(key, Value::Str(text))] if key == "error" => Ok(Answer::Error(shortened(text, 1000))),
        [(key, Value::Str(text))] if key == "skip" => Ok(Answer::Skip(shortened(text, 200))),
        _ => bail!("an answer is an object with one member: `result`, or a string `error` or `skip`"),
    }
}
