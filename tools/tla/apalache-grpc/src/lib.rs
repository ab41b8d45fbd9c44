//! A blocking client for Apalache's gRPC server, for work that takes many small queries.
//!
//! The server reports a solver's timeout, and executions that are too short, as plain success. So this client sets no
//! solver timeout and leaves the check for deadlocks on. Its own timeout ends the server.

mod protocol;
#[cfg(test)]
mod tests;

pub use protocol::Command;

use anyhow::Result;
use apalache::server::Host;
use diagnostics::text::shortened;
use hyper::client::conn::http2;
use hyper::http::uri::PathAndQuery;
use hyper_util::rt::{TokioExecutor, TokioIo};
use protocol::{PASS_FAILURE, RUN_METHOD, Request, Response};
use serde_json::{Value, json};
use std::net::SocketAddr;
use std::time::{Duration, Instant};
use tokio::net::TcpStream;
use tonic::{Code, Status};
use tonic_prost::ProstCodec;

const START_TIMEOUT: Duration = Duration::from_secs(120);
const MAX_RESPONSE_BYTES: usize = 256 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// The module as JSON, which `apalache::signatures` reads.
    Success(String),
    /// One of its passes said no. A violation has the code 12, and ITF in `data["counterexamples"]`.
    Failure { pass: String, exit_code: i64, data: Value },
    /// It threw an exception, or refused the request.
    Unexpected { message: String, stack_trace: Vec<String> },
    /// The server was stopped, and the next query starts another.
    TimedOut,
    /// The cause, and the server's last words. The next query starts another.
    Died(String),
}

/// Each formula is a definition of the root module.
pub struct Check<'a> {
    pub init: &'a str,
    pub next: &'a str,
    pub cinit: Option<&'a str>,
    pub invariants: &'a [&'a str],
    pub length: u32,
}

impl Answer {
    /// What it said, on one line.
    pub fn message(&self) -> String {
        fn strings(data: &serde_json::Value) -> Vec<&str> {
            match data {
                serde_json::Value::String(text) => vec![text],
                serde_json::Value::Array(items) => items.iter().flat_map(strings).collect(),
                serde_json::Value::Object(fields) => {
                    fields.get("checking_result").or(fields.get("msg")).map_or(Vec::new(), strings)
                }
                _ => Vec::new(),
            }
        }
        let text = match self {
            Self::Failure { pass, data, .. } => format!("{pass}: {}", strings(data).join(" ")),
            Self::Unexpected { message, stack_trace } => {
                format!("{message} {}", stack_trace.first().map_or("", |it| it))
            }
            Self::Died(cause) => format!("its process ended: {cause}"),
            Self::Success(_) => "it found no violation of FALSE".to_owned(),
            Self::TimedOut => "it timed out".to_owned(),
        };
        shortened(&text.split_whitespace().collect::<Vec<_>>().join(" "), 1500)
    }
}

pub struct Client {
    host: Box<dyn Host>,
    runtime: tokio::runtime::Runtime,
}

fn source(root: &str, others: &[String]) -> Value {
    json!({"kind": "string", "content": root, "aux": others, "format": "tla"})
}

impl Client {
    /// `host` is an `apalache::server::Server` of the kind `Checker`. The first query starts it.
    pub fn new(host: Box<dyn Host>) -> Result<Self> {
        Ok(Self { host, runtime: tokio::runtime::Builder::new_current_thread().enable_all().build()? })
    }

    pub fn typecheck(&mut self, root: &str, others: &[String], timeout: Duration) -> Result<Answer> {
        self.run(Command::Typecheck, &json!({"source": source(root, others)}), timeout)
    }

    pub fn check(&mut self, root: &str, others: &[String], check: &Check<'_>, timeout: Duration) -> Result<Answer> {
        let mut checker =
            json!({"init": check.init, "next": check.next, "inv": check.invariants, "length": check.length});
        check.cinit.iter().for_each(|cinit| checker["cinit"] = json!(cinit));
        self.run(Command::Check, &json!({"source": source(root, others), "checker": checker}), timeout)
    }

    /// `timeout` does not count the server's start. It is an error only if the server cannot be started.
    pub fn run(&mut self, command: Command, config: &Value, timeout: Duration) -> Result<Answer> {
        let address = self.host.address(Instant::now() + START_TIMEOUT)?;
        let request = Request { command: command as i32, config: config.to_string() };
        Ok(match self.runtime.block_on(async { tokio::time::timeout(timeout, call(address, request)).await }) {
            Ok(Ok(response)) => answer_of(response),
            Ok(Err(status)) if status.code() == Code::InvalidArgument => unexpected(status.message()),
            Ok(Err(status)) => Answer::Died(format!("{}\n{}", status.message(), self.host.stop()).trim().to_owned()),
            Err(_) => {
                // Nothing else stops the solver.
                self.host.stop();
                Answer::TimedOut
            }
        })
    }
}

/// On a connection of its own, since nothing answers the server between calls.
async fn call(address: SocketAddr, request: Request) -> Result<Response, Status> {
    let stream = TcpStream::connect(address).await?;
    stream.set_nodelay(true)?;
    let handshake = http2::handshake(TokioExecutor::new(), TokioIo::new(stream)).await;
    let (mut sender, connection) = handshake.map_err(|error| Status::unavailable(error.to_string()))?;
    tokio::spawn(connection);
    let origin = format!("http://{address}").parse().map_err(|_| Status::internal("the address is no URI"))?;
    let service = tower::service_fn(move |request| sender.send_request(request));
    let mut client = tonic::client::Grpc::with_origin(service, origin).max_decoding_message_size(MAX_RESPONSE_BYTES);
    let method = PathAndQuery::from_static(RUN_METHOD);
    Ok(client.unary(tonic::Request::new(request), method, ProstCodec::default()).await?.into_inner())
}

fn unexpected(message: &str) -> Answer {
    Answer::Unexpected { message: message.to_owned(), stack_trace: Vec::new() }
}

fn answer_of(response: Response) -> Answer {
    let failure = match response {
        Response { failure: Some(failure), .. } => failure,
        Response { success: Some(module), .. } => return Answer::Success(module),
        _ => return unexpected("the server's answer is empty"),
    };
    let Ok(mut data @ Value::Object(_)) = serde_json::from_str(&failure.data) else { return unexpected(&failure.data) };
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    match data["exit_code"].as_i64().filter(|_| failure.kind == PASS_FAILURE) {
        Some(exit_code) => {
            Answer::Failure { pass: text(&data["pass_name"]), exit_code, data: data["error_data"].take() }
        }
        None => {
            let stack_trace = data["stack_trace"].as_array().into_iter().flatten().map(text).collect();
            Answer::Unexpected { message: text(&data["msg"]), stack_trace }
        }
    }
}
