//! A client's first message, in either of the protocol's shapes.

use model_values::itf::Scanner;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::ops::Range;
use std::path::PathBuf;

const DEFAULT_LENGTH: i64 = 10;

pub enum Registration {
    /// Generate traces, and replay them.
    Generate(Generation),
    /// Where whole ITF objects lie in the message.
    InlineTraces(Vec<Range<usize>>),
    TraceFiles {
        paths: Vec<PathBuf>,
        param_var: Option<String>,
    },
    OnlyGenerate {
        generation: Generation,
        destination: Option<PathBuf>,
    },
    Validate(Generation),
    Explore(Exploration),
}

pub struct Exploration {
    pub sources: Vec<String>,
    pub invariants: Vec<String>,
    pub exports: Vec<String>,
    /// None for a session, in which the client leads.
    pub max_steps: Option<u64>,
}

/// An empty string counts as absent, like null.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SpecOptions {
    #[serde(default)]
    pub spec_path: PathBuf,
    pub init_predicate: Option<String>,
    pub next_predicate: Option<String>,
    #[serde(alias = "cinit")]
    pub const_init: Option<String>,
    pub invariant: Option<String>,
    length_bound: Option<i64>,
    pub param_vars: Option<String>,
}

pub struct Generation {
    pub options: SpecOptions,
    pub sources: Option<Vec<String>>,
    pub length: i64,
    pub count: i64,
    pub view: Option<String>,
    /// In the older shape, a replay goes on after a mismatch.
    pub is_older_shape: bool,
}

impl Generation {
    /// The length, and `count`.
    pub fn limits(&self, count: i64) -> anyhow::Result<(u32, u32)> {
        let within = |name: &str, value: i64, least: i32| match i32::try_from(value) {
            Ok(value) if value >= least => Ok(value as u32),
            _ => Err(anyhow::anyhow!("`{name}` is {value}, but must be from {least} to {}", i32::MAX)),
        };
        Ok((within("lengthBound", self.length, 0)?, within("numTraces", count, 1)?))
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct TraceOptions {
    num_traces: Option<i64>,
    view: Option<String>,
}

#[derive(Deserialize)]
struct InlineSpec {
    sources: Vec<String>,
}

/// Each member's name, and where its value lies. Inline traces may hold what `serde_json` would round or refuse.
pub struct Message<'a> {
    line: &'a [u8],
    members: Vec<(String, Range<usize>)>,
}

fn extent(json: &mut Scanner<'_>) -> Result<Range<usize>, Box<model_values::itf::Error>> {
    json.peek()?;
    let start = json.offset() as usize;
    json.skip().map(|()| start..json.offset() as usize)
}

impl<'a> Message<'a> {
    pub fn read(line: &'a [u8]) -> Result<Self, String> {
        let (mut json, mut members) = (Scanner::over(line), Vec::new());
        json.skip_byte_order_mark()
            .and_then(|()| json.object(|json, key| extent(json).map(|range| members.push((key, range)))))
            .and_then(|()| json.end())
            .map_err(|error| format!("column {}: {}", error.column, error.cause))?;
        members.retain(|(_, range)| line[range.clone()] != *b"null");
        Ok(Self { line, members })
    }

    fn range(&self, name: &str) -> Option<Range<usize>> {
        self.members.iter().find(|(key, _)| key == name).map(|(_, range)| range.clone())
    }

    pub fn text(&self, name: &str) -> Option<&'a [u8]> {
        self.range(name).map(|range| &self.line[range])
    }

    fn optional<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, String> {
        let read = |range| serde_json::from_slice::<Value>(&self.line[range]).and_then(serde_json::from_value);
        self.range(name).map(read).transpose().map_err(|error| format!("in `{name}`: {error}"))
    }

    pub fn required<T: DeserializeOwned>(&self, name: &str) -> Result<T, String> {
        self.optional(name)?.ok_or_else(|| format!("the message has no `{name}`"))
    }

    fn spec_options(&self, member: &str) -> Result<SpecOptions, String> {
        let mut options: SpecOptions = self.required(member)?;
        let SpecOptions { init_predicate, next_predicate, const_init, invariant, param_vars, .. } = &mut options;
        for name in [init_predicate, next_predicate, const_init, invariant, param_vars] {
            name.take_if(|name| name.trim().is_empty());
        }
        Ok(options)
    }

    fn generation(&self, traces: TraceOptions) -> Result<Generation, String> {
        let is_older_shape = self.range("apalacheConfig").is_none() && self.range("specPath").is_some();
        let mut options = self.spec_options(if is_older_shape { "traceConfig" } else { "apalacheConfig" })?;
        if is_older_shape {
            options.spec_path = self.required("specPath")?;
        }
        let sources = self.optional::<InlineSpec>("spec")?.map(|spec| spec.sources);
        let (length, count) = (options.length_bound.unwrap_or(DEFAULT_LENGTH), traces.num_traces.unwrap_or(1));
        let view = traces.view.filter(|view| !view.trim().is_empty());
        Ok(Generation { options, sources, length, count, view, is_older_shape })
    }

    fn traces(&self) -> Result<Registration, String> {
        let Some(inline) = self.range("itfTraces").filter(|_| self.range("itfTracePaths").is_none()) else {
            let param_var = self.spec_options("apalacheConfig")?.param_vars;
            return Ok(Registration::TraceFiles { paths: self.required("itfTracePaths")?, param_var });
        };
        let ranges = Scanner::over(&self.line[inline.clone()]).array(extent);
        let ranges = ranges.map_err(|error| format!("in `itfTraces`: {}", error.cause))?;
        Ok(Registration::InlineTraces(
            ranges.into_iter().map(|each| inline.start + each.start..inline.start + each.end).collect(),
        ))
    }
}

/// The error is the text of a `protocol_error`.
pub fn read(line: &[u8]) -> Result<Registration, String> {
    let message = Message::read(line)?;
    let generation = || message.generation(message.required("traceConfig")?);
    let name: String = message.required("proto_step")?;
    Ok(match &*name {
        "register" => Registration::Generate(generation()?),
        "register_traces" => message.traces()?,
        "register_trace_gen" => {
            let destination = message.optional::<PathBuf>("destPath")?.filter(|path| !path.as_os_str().is_empty());
            Registration::OnlyGenerate { generation: generation()?, destination }
        }
        "register_validate" => Registration::Validate(Generation {
            length: message.required("bound")?,
            ..message.generation(TraceOptions::default())?
        }),
        "register_explore" | "register_explore_session" => Registration::Explore(Exploration {
            sources: message.required::<InlineSpec>("spec")?.sources,
            invariants: message.optional("invariants")?.unwrap_or_default(),
            exports: message.optional("exports")?.unwrap_or_default(),
            max_steps: Some(message.optional("maxSteps")?.unwrap_or(DEFAULT_LENGTH as u64))
                .filter(|_| name == "register_explore"),
        }),
        "report_state" => return Err("Expected Register message".to_owned()),
        other if other.starts_with("explore_") => return Err("Expected Register message".to_owned()),
        other => return Err(format!("Unknown ClientMessage tag: {}", diagnostics::text::shortened(other, 100))),
    })
}
