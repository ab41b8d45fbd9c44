//! An ITF trace, as a start and then steps that each give the whole state.

use crate::encoder::Mode;
use crate::header::{Header, Spot};
use crate::options::Options;
use crate::packed::{Kind, Observation, Shape};
use crate::source::{Place, Source};
use crate::unpacked::Unpacked;
use anyhow::{Result, bail};
use diagnostics::{Diagnostic, Location};
use model_values::itf::ItfReader;
use model_values::trace::State;
use model_values::value::Value;
use std::collections::BTreeMap;

/// What Quint and Apalache add to a model's own variables.
const BOOKKEEPING: [&str; 4] = ["mbt::", "__InLoop", "__saved_", "__temporal_"];

pub fn read(source: &Source, options: &Options, trace: &mut Unpacked) -> Result<()> {
    let first_line = Location::new(&source.shown, 1, 1);
    if options.is_mapped {
        bail!(Diagnostic::error("an ITF trace has states, and no events for `mapping`").at(first_line));
    }
    let mut reader = ItfReader::open(&source.path, &source.shown)?;
    let vars = reader.header().vars.clone();
    let is_bookkeeping = |name: &String| BOOKKEEPING.iter().any(|start| name.starts_with(start));
    let is_variable = |name: &String| vars.contains(name) && !is_bookkeeping(name);
    let (mut first, mut unlisted) = (None, BTreeMap::new());
    while let Some(state) = reader.next().transpose()? {
        let location = reader.location_of(&state);
        let (variables, others): (State, State) = state.values.into_iter().partition(|(name, _)| is_variable(name));
        if variables.is_empty() {
            bail!(Diagnostic::error("this state has no variables, so it shows nothing").at(location));
        }
        for (name, _) in others.iter().filter(|(name, _)| !is_bookkeeping(name)) {
            unlisted.entry(name.clone()).or_insert_with(|| location.clone());
        }
        match first {
            None => first = Some((variables, others, location)),
            Some(_) => add_step(&variables, location, trace)?,
        }
    }
    if let Some((name, location)) = unlisted.into_iter().find(|(name, _)| !reader.header().params.contains(name)) {
        let cause = format!("this state has `{name}`, which would not be compared. List it in `vars` or `params`.");
        bail!(Diagnostic::error(cause).at(location));
    }
    let Some((init, mut constants, location)) = first else { return Ok(()) };
    constants.retain(|(name, _)| reader.header().params.contains(name));
    // Only now is `loop` known, so its state is read again.
    if let Some(start) = reader.header().loop_start {
        let beyond = || Diagnostic::error(format!("`loop` is {start}, but there is no such state")).at(first_line);
        let mut again = ItfReader::open(&source.path, &source.shown)?;
        let mut state = again.nth(start as usize).ok_or_else(beyond)??;
        state.values.retain(|(name, _)| is_variable(name));
        add_step(&state.values, again.location_of(&state), trace)?;
    } else if trace.part().origins.is_empty() {
        // One state is a behaviour too.
        add_step(&init, location.clone(), trace)?;
    }
    let raw = Value::Record(Vec::new());
    trace.header = Some(Header { location, raw, constants, is_free_form: false, init, has_end: false });
    Ok(())
}

fn add_step(state: &State, location: Location, trace: &mut Unpacked) -> Result<()> {
    let observation =
        |(name, _): &(String, Value)| Observation { name: name.clone(), is_before: false, has_argument: false };
    let (action, names, observations) = (String::new(), Vec::new(), state.iter().map(observation).collect());
    let shape = Shape { kind: Kind::AnyStep, action, names, argument_count: None, observations, is_optional: false };
    let fault = |cause| Diagnostic::error(cause).at(location.clone());
    trace
        .begin_event(shape, Spot::in_only_file(Place { line: location.line, column: 1 }), None, None)
        .map_err(fault)?;
    Ok(state.iter().try_for_each(|(name, value)| trace.encoder().write(name, value, Mode::Whole)).map_err(fault)?)
}
