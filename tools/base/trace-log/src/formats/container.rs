//! Lines that a container runtime has wrapped, and may have split.

use super::Fault;
use crate::source::Place;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runtime {
    /// Its `json-file` driver.
    Docker,
    /// The CRI's format, which containerd and CRI-O write.
    Kubernetes,
}

impl Runtime {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "docker" => Some(Self::Docker),
            "kubernetes" => Some(Self::Kubernetes),
            _ => None,
        }
    }
}

#[derive(Deserialize)]
struct Piece {
    log: String,
    #[serde(default)]
    stream: String,
    time: Option<String>,
}

/// What the program wrote, with the place and the time of its first piece.
pub struct Line {
    pub text: String,
    pub place: Place,
    pub time: Option<String>,
}

pub struct Container {
    runtime: Runtime,
    /// By stream.
    unfinished: BTreeMap<String, Line>,
}

impl Container {
    pub fn new(runtime: Runtime) -> Self {
        Self { runtime, unfinished: BTreeMap::new() }
    }

    /// None if the line goes on.
    pub fn unwrap(&mut self, wrapped: &str, place: Place) -> Result<Option<Line>, Fault> {
        let Piece { log, stream, time } = self.piece(wrapped).map_err(|cause| (place, cause.to_owned()))?;
        let mut line = self.unfinished.remove(&stream).unwrap_or(Line { text: String::new(), place, time });
        line.text += &log;
        if line.text.len() as u64 > model_values::itf::MAX_STATE_BYTES {
            return Err((line.place, "the pieces of this line are longer than the limit for a line".to_owned()));
        }
        if log.ends_with('\n') {
            line.text.truncate(line.text.trim_end().len());
            return Ok(Some(line));
        }
        self.unfinished.insert(stream, line);
        Ok(None)
    }

    /// A program's last line may lack its end.
    pub fn take_unfinished(&mut self) -> Option<Line> {
        self.unfinished.pop_first().map(|(_, line)| line)
    }

    fn piece(&self, wrapped: &str) -> Result<Piece, &'static str> {
        if self.runtime == Runtime::Docker {
            return serde_json::from_str(wrapped).or(Err(
                "this is no line of Docker's, such as {\"log\": \"...\\n\", \"stream\": \"stdout\"}. What `docker logs` \
                 prints is not wrapped, and needs no such `format`.",
            ));
        }
        let mut parts = wrapped.splitn(4, ' ');
        let (Some(time), Some(stream @ ("stdout" | "stderr")), Some(tag)) = (parts.next(), parts.next(), parts.next())
        else {
            return Err(
                "this is no line of Kubernetes's, such as `TIME stdout F ...`. What `kubectl logs` prints is not \
                 wrapped, and needs no such `format`.",
            );
        };
        let log = [parts.next().unwrap_or_default(), if tag.starts_with('P') { "" } else { "\n" }].concat();
        Ok(Piece { log, stream: stream.to_owned(), time: Some(time.to_owned()) })
    }
}
