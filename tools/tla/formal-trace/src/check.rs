//! The course of a test: find the traces, read them, search, and report what was found.

use crate::judge::Judge;
use crate::request::Check;
use crate::session::{Packed, Runner};
use crate::setup::{Constants, Reads, Setup};
use crate::trace_spec;
use anyhow::{Result, bail};
use diagnostics::{Diagnostic, Diagnostics};
use event_table::EventTable;
use harness::{Context, Exhibit};
use model_values::value::Value;
use std::collections::{BTreeMap, BTreeSet};
use system::files;
use system::runfiles::Runfiles;
use tla_model::model::Model;
use tlc::jvm::Jvm;
use tlc::live_output::LiveOutput;
use tlc::run::Setting;
use trace_log::recording::{self, Recording};
use verdicts::finding::Finding;
use verdicts::policy::Terms;
use verdicts::result::Input;

impl harness::Check for Check {
    fn run(mut self, Context { test, runfiles, terms, .. }: &Context, finding: &mut Finding) -> Result<Exhibit> {
        test.accept_sharding()?;
        let model: Model = files::read_json(&runfiles.path(&self.model)?)?;
        take_binding(&mut self, runfiles)?;
        let (runtime, data) = (self.runtime.found_in(runfiles)?, &self.data);
        let setting = Setting { test, runfiles, runtime, model: &model, data, program: "formal-trace" };
        setting.introduce(finding)?;
        check_model(&self, &model)?;

        let recordings = recording::find(&self.sources, &self.reading, &self.search.env, test, runfiles)?;
        for file in recordings.iter().filter(|each| each.seed.is_none()).flat_map(|each| &each.files) {
            finding.inputs.push(Input { path: file.shown.clone(), sha256: files::sha256_of_file(&file.path)? });
        }
        let exhibit = match &self.trace_spec {
            Some(spec) => trace_spec::check(&self, spec, &setting, terms, &recordings, finding),
            None => follow(&self, &setting, terms, &recordings, finding),
        }?;
        tlc::lcov::publish(test, &model).map(|()| exhibit)
    }
}

fn take_binding(request: &mut Check, runfiles: &Runfiles) -> Result<()> {
    let Some(events) = &request.event_table else { return Ok(()) };
    let table: EventTable = files::read_json(&runfiles.path(events)?)?;
    if !table.errors.is_empty() {
        let headline =
            Diagnostic::error(format!("the binding {} does not hold, so its events mean nothing:", table.label));
        bail!(Diagnostics([headline].into_iter().chain(table.errors).collect()));
    }
    let hidden = &mut request.following.hidden_actions;
    let more: Vec<_> = table.hidden_actions.iter().filter(|action| !hidden.contains(action)).cloned().collect();
    hidden.extend(more);
    request.reading.table = Some(EventTable { hidden_actions: hidden.clone(), ..table });
    Ok(())
}

fn check_model(request: &Check, model: &Model) -> Result<()> {
    match &request.module {
        Some(module) if !model.sources.iter().any(|source| source.module == *module) => {
            bail!("module {} must extend the model. Add `EXTENDS {module}` to it.", model.root)
        }
        _ => Ok(()),
    }
}

/// TLC evaluates constants once, so only traces that agree on all that these can read share a JVM.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Sharing {
    constants: Constants,
    header: Option<Value>,
    alone: Option<usize>,
}

fn follow(
    request: &Check,
    setting: &Setting,
    terms: &Terms,
    recordings: &[Recording],
    finding: &mut Finding,
) -> Result<Exhibit> {
    let mut setup = Setup::new(setting.model, &request.following, &request.reading, terms)?;
    let jvm = Jvm::stage(&setting.runtime, &setting.test.scratch)?;
    let mut judge = Judge::new(request, setting, setup.has_obligations, finding);
    let (mut groups, mut notes) = (BTreeMap::<Sharing, Vec<Packed>>::new(), BTreeSet::new());
    for (index, recording) in recordings.iter().enumerate() {
        let path = setting.test.scratch.join(format!("{index}.packed"));
        let mut read = || -> Result<_> {
            let unpacked = trace_log::read(&recording.files, recording.format, &request.reading, &path)?;
            let header = unpacked.header.as_ref();
            let sharing = Sharing {
                constants: header
                    .map(|header| setup.constants_of(header, &jvm, &mut notes))
                    .transpose()?
                    .unwrap_or_default(),
                header: header.filter(|_| setup.reads == Reads::Header).map(|header| header.raw.clone()),
                alone: Some(index).filter(|_| setup.reads == Reads::Events),
            };
            Ok((unpacked.finish(&sharing.constants)?, sharing))
        };
        match read() {
            Ok((traces, sharing)) => groups.entry(sharing).or_default().push(Packed { recording, traces, path }),
            Err(error) => judge.unreadable(recording, error)?,
        }
    }

    let mut runner =
        Runner { setting, search: &request.search, jvm: &jvm, output: LiveOutput::new(&setting.test.outputs)? };
    for (sharing, logs) in &groups {
        judge.session(runner.run(&setup, &sharing.constants, logs)?, &sharing.constants, logs)?;
    }
    runner.output.finish()?;
    let exhibit = judge.conclude(&setup);
    finding.diagnostics.extend(notes.into_iter().map(Diagnostic::note));
    Ok(exhibit)
}
