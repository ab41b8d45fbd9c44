//! The traces of a check, and paths that are put together from their steps.

use anyhow::{Context, Result, bail};
use diagnostics::Diagnostic;
use diagnostics::text::{counted, did_you_mean};
use model_values::itf::ItfReader;
use replay_protocol::step::{Reading, Step, Steps};
use replay_protocol::trace_file::traces_in;
use serde::Deserialize;
use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::{fmt, iter};
use system::runfiles::Runfiles;

pub const STEPS_FLAG: &str = "--steps=";

#[derive(Deserialize)]
pub struct TraceInput {
    /// A file, or a directory of them.
    runfile: String,
    pub shown: String,
}

struct Trace {
    /// The input that it came from. Only within one are the traces known to be of one model.
    input: usize,
    /// Its name in that input, if that is a directory.
    name: Option<PathBuf>,
}

pub struct Library {
    inputs: Vec<(PathBuf, String)>,
    traces: Vec<Trace>,
    reading: Reading,
}

impl Library {
    pub fn list(inputs: &[TraceInput], runfiles: &Runfiles, reading: Reading) -> Result<Self> {
        let mut library = Self { inputs: Vec::new(), traces: Vec::new(), reading };
        for (input, TraceInput { runfile, shown }) in inputs.iter().enumerate() {
            let path = runfiles.path(runfile)?;
            if path.is_dir() {
                let names = traces_in(&path).with_context(|| format!("cannot list {shown}"))?;
                library.traces.extend(names.into_iter().map(|name| Trace { input, name: Some(name) }));
            } else {
                library.traces.push(Trace { input, name: None });
            }
            library.inputs.push((path, shown.clone()));
        }
        Ok(library)
    }

    pub fn len(&self) -> usize {
        self.traces.len()
    }

    pub fn is_empty(&self) -> bool {
        self.traces.is_empty()
    }

    pub fn input_of(&self, trace: usize) -> usize {
        self.traces[trace].input
    }

    pub fn traces_of(&self, input: usize) -> Range<usize> {
        let start = |input| self.traces.partition_point(|trace| trace.input < input);
        start(input)..start(input + 1)
    }

    /// With a misspelt name, a control would be met by the variable that the driver does not report.
    pub fn check_ignored_variables(&self) -> Result<()> {
        let (mut unknown, mut known) = (Vec::from_iter(&self.reading.ignore_vars), BTreeSet::new());
        for trace in 0..self.len() {
            if unknown.is_empty() {
                break;
            }
            let variables = self.open(trace)?.variables;
            known.extend(variables.iter().flat_map(|variable| [variable.name.clone(), variable.written.clone()]));
            unknown.retain(|name| !known.contains(*name));
        }
        let Some(name) = unknown.first() else { return Ok(()) };
        bail!("`ignore_vars` names {name}, which no trace has.{}", did_you_mean(name, known.iter().map(String::as_str)))
    }

    pub fn generated_set_of(&self, trace: usize) -> Option<usize> {
        self.traces[trace].name.as_ref().map(|_| self.input_of(trace))
    }

    /// Its path, and that path as people know it.
    pub fn file(&self, trace: usize) -> (PathBuf, String) {
        let (path, shown) = &self.inputs[self.input_of(trace)];
        match &self.traces[trace].name {
            Some(name) => (path.join(name), format!("{shown}/{}", name.display())),
            None => (path.clone(), shown.clone()),
        }
    }

    pub fn describe(&self, trace: usize) -> String {
        format!("trace {} ({})", trace + 1, self.file(trace).1)
    }

    pub fn open(&self, trace: usize) -> Result<Steps<'static>, Diagnostic> {
        open(&self.file(trace), &self.reading)
    }

    pub fn has_a_step(&self) -> Result<bool, Diagnostic> {
        for trace in 0..self.len() {
            if self.open(trace)?.nth(1).is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn steps_of(&self, selection: &Selection) -> impl Iterator<Item = Result<Step, Diagnostic>> + use<> {
        let parts: Vec<_> = selection.0.iter().map(|(trace, range)| (self.file(*trace), range.clone())).collect();
        let reading = self.reading.clone();
        parts.into_iter().flat_map(move |(file, range)| -> Box<dyn Iterator<Item = _>> {
            let (first, count) = (*range.start(), (range.end() - range.start() + 1) as usize);
            match open(&file, &reading) {
                Ok(steps) => Box::new(
                    steps.skip_while(move |step| step.as_ref().is_ok_and(|step| step.index < first)).take(count),
                ),
                Err(error) => Box::new(iter::once(Err(error))),
            }
        })
    }

    /// Reads a selection, and makes sure that it is a behaviour of the model.
    pub fn select(&self, text: &str) -> Result<Selection> {
        let parts = text.split(',').map(parse_part).collect::<Option<Vec<_>>>();
        let parts = parts.with_context(|| format!("--steps takes ranges such as 3:1-5,7:12-14, and not `{text}`"))?;
        let mut reached = None;
        for (trace, range) in &parts {
            if *trace >= self.len() {
                bail!("--steps names trace {}, but this check has {}", trace + 1, counted(self.len() as u64, "trace"));
            }
            let state = |index: u64| -> Result<_> {
                let step = self.open(*trace)?.enumerate().find(|(at, step)| *at as u64 == index || step.is_err());
                let (_, step) = step.with_context(|| {
                    format!("--steps names step {} of trace {}, which is shorter", index + 1, trace + 1)
                })?;
                Ok((self.input_of(*trace), step?.state_digest()))
            };
            if range.start().checked_sub(1).map(state).transpose()? != reached {
                bail!(
                    "--steps is no behaviour: step {} of trace {} does not follow from what comes before it. If the \
                     model has changed, run the whole check again.",
                    range.start() + 1,
                    trace + 1
                );
            }
            reached = Some(state(*range.end())?);
        }
        Ok(Selection(parts))
    }
}

fn open((path, shown): &(PathBuf, String), reading: &Reading) -> Result<Steps<'static>, Diagnostic> {
    Steps::new(ItfReader::open(path, shown)?, reading)
}

/// Ranges of steps, by trace. Both count from 0 here, and from 1 in text.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Selection(Vec<(usize, RangeInclusive<u64>)>);

fn parse_part(text: &str) -> Option<(usize, RangeInclusive<u64>)> {
    let number = |text: &str| text.trim().parse::<u64>().ok()?.checked_sub(1);
    let (trace, range) = text.split_once(':')?;
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    Some((number(trace)? as usize, number(first)?..=number(last)?)).filter(|(_, range)| !range.is_empty())
}

impl Selection {
    pub fn prefix(trace: usize, last: u64) -> Self {
        Self(vec![(trace, 0..=last)])
    }

    /// From pairs of a trace and a step.
    pub fn of(steps: impl IntoIterator<Item = (usize, u64)>) -> Self {
        let mut parts: Vec<(usize, RangeInclusive<u64>)> = Vec::new();
        for (trace, index) in steps {
            match parts.last_mut() {
                Some((same, range)) if *same == trace && range.end() + 1 == index => *range = *range.start()..=index,
                _ => parts.push((trace, index..=index)),
            }
        }
        Self(parts)
    }

    fn places(&self) -> impl Iterator<Item = (usize, u64)> {
        self.0.iter().flat_map(|(trace, range)| range.clone().map(|index| (*trace, index)))
    }

    pub fn up_to(&self, place: u64) -> Self {
        Self::of(self.places().take(place as usize + 1))
    }

    pub fn first_trace(&self) -> usize {
        self.0[0].0
    }
}

impl fmt::Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (trace, range)) in self.0.iter().enumerate() {
            write!(f, "{}{}:{}", if index == 0 { "" } else { "," }, trace + 1, range.start() + 1)?;
            if range.start() != range.end() {
                write!(f, "-{}", range.end() + 1)?;
            }
        }
        Ok(())
    }
}
