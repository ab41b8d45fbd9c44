//! A client for Apalache's explorer, which takes a symbolic execution one step at a time over JSON-RPC.

use crate::server::Host;
use anyhow::{anyhow, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use diagnostics::text::shortened;
use model_values::itf::MAX_STATE_BYTES;
use serde_json::{Value, json};
use std::fmt;
use std::io::Read;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

#[derive(Debug, PartialEq, Eq)]
pub enum Error {
    /// The server said no, and the session goes on.
    Refused(String),
    /// The server died or hung. The next call starts another, and first repeats the calls that were answered.
    Lost(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(cause) => f.write_str(cause),
            Self::Lost(cause) => write!(f, "Apalache's explorer gave no answer: {cause}"),
        }
    }
}

impl std::error::Error for Error {}

pub struct Spec<'a> {
    /// The root module first.
    pub sources: &'a [String],
    pub init: &'a str,
    pub next: &'a str,
    pub invariants: &'a [String],
    pub exports: &'a [String],
}

/// How many of each a spec has. Invariants are counted by their conjuncts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loaded {
    pub init_transitions: usize,
    pub next_transitions: usize,
    pub state_invariants: usize,
    pub action_invariants: usize,
}

pub struct Explorer {
    host: Box<dyn Host>,
    /// For one call.
    patience: Duration,
    session: Option<(SocketAddr, Value)>,
    /// `loadSpec`, and each call since that was answered.
    journal: Vec<(String, Value)>,
}

impl Explorer {
    pub fn new(host: Box<dyn Host>, patience: Duration) -> Self {
        Self { host, patience, session: None, journal: Vec::new() }
    }

    pub fn load(&mut self, spec: &Spec<'_>) -> Result<Loaded, Error> {
        if self.session.is_some() {
            // A server that fails at this is replaced below.
            let _ = self.call("disposeSpec", json!({}));
        }
        self.journal.clear();
        let sources: Vec<_> = spec.sources.iter().map(|text| BASE64_STANDARD.encode(text)).collect();
        let Spec { init, next, invariants, exports, .. } = spec;
        let parameters =
            json!({"sources": sources, "init": init, "next": next, "invariants": invariants, "exports": exports});
        let result = self.open(&parameters)?;
        self.journal.push(("loadSpec".to_owned(), parameters));
        let count = |name: &str| match result["specParameters"][name].as_array() {
            Some(entries) => Ok(entries.len()),
            None => Err(Error::Refused(format!("the explorer's answer has no `{name}`"))),
        };
        Ok(Loaded {
            init_transitions: count("initTransitions")?,
            next_transitions: count("nextTransitions")?,
            state_invariants: count("stateInvariants")?,
            action_invariants: count("actionInvariants")?,
        })
    }

    fn open(&mut self, spec: &Value) -> Result<Value, Error> {
        self.session = None;
        let address = self.host.address(Instant::now() + self.patience);
        let address = address.map_err(|error| Error::Lost(format!("{error:#}")))?;
        let result = self.exchange(address, "loadSpec", spec)?;
        self.session = Some((address, result["sessionId"].clone()));
        Ok(result)
    }

    /// Calls any method of the loaded session, and returns its result.
    pub fn call(&mut self, method: &str, parameters: Value) -> Result<Value, Error> {
        if self.session.is_none()
            && let [(_, spec), calls @ ..] = &self.journal.clone()[..]
        {
            self.open(spec)?;
            let restored =
                calls.iter().try_for_each(|(method, parameters)| self.in_session(method, parameters).map(drop));
            restored.inspect_err(|_| self.session = None)?;
        }
        let result = self.in_session(method, &parameters)?;
        self.journal.push((method.to_owned(), parameters));
        Ok(result)
    }

    fn in_session(&mut self, method: &str, parameters: &Value) -> Result<Value, Error> {
        let (address, session) = self.session.clone().ok_or_else(|| Error::Refused("no spec is loaded".to_owned()))?;
        let mut parameters = parameters.clone();
        parameters["sessionId"] = session;
        self.exchange(address, method, &parameters)
    }

    /// Like [`Explorer::call`], for one member of the result.
    pub fn ask(&mut self, method: &str, parameters: Value, member: &str) -> Result<Value, Error> {
        let found = self.call(method, parameters)?.get_mut(member).map(Value::take).filter(|value| !value.is_null());
        found.ok_or_else(|| Error::Refused(format!("the explorer's answer to {method} has no `{member}`")))
    }

    fn exchange(&mut self, address: SocketAddr, method: &str, parameters: &Value) -> Result<Value, Error> {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters});
        match post(address, &request, self.patience) {
            Ok(mut response) if response["error"].is_null() => Ok(response["result"].take()),
            Ok(response) => {
                let message =
                    response["error"]["message"].as_str().unwrap_or("the explorer refused, and gave no cause");
                Err(Error::Refused(shortened(message, 4000)))
            }
            Err(error) => {
                self.session = None;
                let last_words = self.host.stop();
                Err(Error::Lost(format!("{error}\n{last_words}").trim_end().to_owned()))
            }
        }
    }
}

fn post(address: SocketAddr, body: &Value, patience: Duration) -> anyhow::Result<Value> {
    let request = minreq::post(format!("http://{address}/rpc")).with_header("Content-Type", "application/json");
    let request = request.with_follow_redirects(false).with_timeout(patience.as_secs().max(1));
    let response = request.with_body(body.to_string()).send_lazy()?;
    ensure!(response.status_code == 200, "its HTTP status is {} {}", response.status_code, response.reason_phrase);
    let mut answer = Vec::new();
    response.take(MAX_STATE_BYTES + 1).read_to_end(&mut answer)?;
    ensure!(answer.len() as u64 <= MAX_STATE_BYTES, "its answer is too long");
    serde_json::from_slice(&answer).map_err(|error| anyhow!("its answer is not JSON: {error}"))
}
