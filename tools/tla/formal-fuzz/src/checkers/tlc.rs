//! TLC, kept running under the bridge's `Evaluate.java`.

use super::modules::Imports;
use super::{Answer, Checker, Patience};
use crate::library::{Library, Link};
use crate::runtimes::Runtimes;
use anyhow::{Context, Result, bail};
use fuzz_terms::form::Form;
use fuzz_terms::print::{self, Dialect};
use fuzz_terms::term::Term;
use model_values::itf::Scanner;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use system::peer::{Fault, Peer};
use system::process::{self, Ending};
use tla_syntax::types::Type;
use tlc::jvm::Jvm;
use tlc::runtime::Runtime;
use tlc::settings::Settings;

const HEAP_MEGABYTES: u64 = 256;
const MODULE: &str = "Cases";
const LOAD_TIMEOUT: Duration = Duration::from_secs(300);

pub struct Tlc<'a> {
    peer: Option<Peer>,
    jvm: Jvm,
    runtime: &'a Runtime,
    scratch: &'a Path,
    library: &'a Library,
    java: Vec<PathBuf>,
    patience: Patience,
    /// The modules that are in the JVM's directory.
    written: Vec<String>,
    /// The module and the cfg that it has loaded.
    loaded: Option<(String, String)>,
    engine: Option<&'a Path>,
    /// Of Java and of TLC, once it has started.
    pub versions: Option<(String, String)>,
}

fn flags() -> Vec<String> {
    // SANY makes much garbage that dies with its batch. Its code is spread too thin to repay the optimising compiler.
    let fixed = ["-XX:+UseSerialGC", "-Xmn96m", "-XX:TieredStopAtLevel=1", "-Xss16m"].map(str::to_owned);
    [format!("-Xmx{HEAP_MEGABYTES}m")].into_iter().chain(fixed).collect()
}

/// What starts a request for the checker.
fn side(checker: Checker) -> &'static str {
    if checker == Checker::Compiled { "compiled_" } else { "" }
}

impl<'a> Tlc<'a> {
    pub fn new(
        runtimes: &'a Runtimes,
        scratch: &'a Path,
        library: &'a Library,
        java: Vec<PathBuf>,
        patience: Patience,
    ) -> Result<Self> {
        let (runtime, engine) = (&runtimes.runtime, runtimes.engine.as_deref());
        let jvm = Jvm::stage(runtime, scratch)?;
        Ok(Self {
            peer: None,
            loaded: None,
            engine,
            jvm,
            runtime,
            scratch,
            library,
            java,
            patience,
            written: Vec::new(),
            versions: None,
        })
    }

    /// The kind and the text of its next line, or what became of it.
    fn receive(&mut self, timeout: Duration) -> Result<Result<(String, String), Answer>> {
        let peer = self.peer.as_mut().context("TLC is not running")?;
        let fault = match peer.receive(Instant::now() + self.patience.limit(timeout)) {
            Ok(line) => {
                let line = String::from_utf8_lossy(line);
                let (kind, text) = line.split_once(' ').unwrap_or((&line, ""));
                return Ok(Ok((kind.to_owned(), text.trim().to_owned())));
            }
            Err(fault) => fault,
        };
        let last_words = peer.stop();
        self.peer = None;
        self.patience.check()?;
        Ok(Err(match fault {
            Fault::Silent => Answer::TimedOut,
            _ => Answer::Crash(format!("its process ended ({fault:?}) {last_words}").trim().to_owned()),
        }))
    }

    fn start(&mut self) -> Result<()> {
        let settings = Settings::default().list("engine", self.engine.map(Path::display)).write(&self.jvm)?;
        let command = self.jvm.command(&[flags(), vec![settings]].concat(), &self.java, "formal.tlc.Evaluate")?;
        self.loaded = None;
        self.peer = Some(Peer::start(command, None).context("cannot start Java")?);
        match self.receive(LOAD_TIMEOUT)? {
            Ok((kind, versions)) if kind == "ready" => {
                self.versions = versions.split_once(' ').map(|(java, tlc)| (java.to_owned(), tlc.to_owned()));
                Ok(())
            }
            other => bail!("TLC did not start: {other:?}"),
        }
    }

    /// The inner error is the answer for a module that TLC does not load.
    fn load(&mut self, imports: &Imports, body: &str, config: &str, request: &str) -> Result<Result<(), Answer>> {
        if self.peer.is_none() {
            self.start()?;
        }
        for (name, text) in &imports.modules {
            if !self.written.contains(name) {
                self.jvm.write(&format!("{name}.tla"), text)?;
                self.written.push(name.clone());
            }
        }
        let files = (imports.module(MODULE, body), format!("{}{config}", imports.constants));
        self.jvm.write(&format!("{MODULE}.tla"), &files.0)?;
        self.jvm.write(&format!("{MODULE}.cfg"), &files.1)?;
        let again = if self.loaded.take().as_ref() == Some(&files) { "again " } else { "" };
        self.peer.iter_mut().for_each(|peer| peer.send(format!("{again}{request}\n").as_bytes()));
        let reply = self.receive(LOAD_TIMEOUT)?;
        let reply = reply.and_then(|(kind, text)| if kind == "loaded" { Ok(()) } else { Err(Answer::Error(text)) });
        self.loaded = reply.is_ok().then_some(files);
        Ok(reply)
    }

    fn answer(&mut self) -> Result<Answer> {
        Ok(match self.receive(self.patience.for_a_case)? {
            Ok((kind, text)) if kind == "value" => {
                let value = Scanner::over(text.as_bytes()).value().map_err(|error| error.in_file("TLC's answer"))?;
                Answer::Value(value.canonical())
            }
            Ok((kind, text)) if kind == "error" => Answer::Error(text),
            Ok((kind, text)) if kind == "crash" => Answer::Crash(text),
            Ok((kind, text)) => bail!("cannot understand TLC's answer: {kind} {text}"),
            Err(answer) => answer,
        })
    }

    /// Fails if TLC cannot load the library. Returns the operators with the link `instance` that Java overrides.
    pub fn probe(&mut self) -> Result<Vec<String>> {
        let call = |name: &String| Term::named(Form::Call, &Type::Fixed, name, Vec::new());
        let calls: Vec<_> = self.library.operators.keys().map(call).collect();
        let linked = self.library.operators.keys().filter(|name| self.library.link_of(name) == Link::Instance);
        let linked: Vec<_> = linked.cloned().collect();
        let imports = Imports::of(&Vec::from_iter(&calls), Checker::Tlc, self.library, &["TLC"])?;
        if let Err(answer) = self.load(&imports, "", "", format!("overridden {}", linked.join(" ")).trim_end())? {
            let (Answer::Error(cause) | Answer::Crash(cause)) = answer else {
                bail!("TLC did not load the library in time")
            };
            let is_for_newer = ["NoClassDefFound", "NoSuchMethod"].iter().any(|error| cause.contains(error));
            let hint = if is_for_newer { "\nIts Java seems to be for another version of TLC." } else { "" };
            bail!("TLC cannot load the library: {cause}{hint}");
        }
        let mut overridden = Vec::new();
        for name in linked {
            if self.answer()? == Answer::Value(model_values::value::Value::Bool(true)) {
                overridden.push(name);
            }
        }
        Ok(overridden)
    }

    pub fn evaluate(&mut self, checker: Checker, terms: &[&Term]) -> Result<Vec<Answer>> {
        let (machines, expressions): (Vec<_>, Vec<_>) = terms.iter().partition(|term| term.form == Form::Machine);
        // In this order the compiled engine finds the expressions still loaded.
        let early = (checker == Checker::Compiled).then(|| self.expressions(checker, &expressions)).transpose()?;
        let of_machines = machines.iter().map(|term| self.machine(checker, term)).collect::<Result<Vec<_>>>()?;
        let of_expressions = early.map_or_else(|| self.expressions(checker, &expressions), Ok)?;
        let mut answers = [of_expressions, of_machines].map(Vec::into_iter);
        let mut answer = |term: &Term| answers[usize::from(term.form == Form::Machine)].next();
        terms.iter().map(|term| answer(term).context("an answer is missing")).collect()
    }

    fn expressions(&mut self, checker: Checker, terms: &[&Term]) -> Result<Vec<Answer>> {
        let mut answers = Vec::with_capacity(terms.len());
        while let rest @ [_, ..] = &terms[answers.len()..] {
            // With a parameter, since TLC evaluates a constant definition as it loads it.
            let body: String = rest.iter().enumerate().map(|(at, term)| format!("Case{at}(u_) == {term}\n")).collect();
            let imports = Imports::of(rest, checker, self.library, &[])?;
            match self.load(&imports, &body, "", &format!("{}terms {}", side(checker), rest.len()))? {
                Ok(()) => {
                    while answers.len() < terms.len() && self.peer.is_some() {
                        answers.push(self.answer()?);
                    }
                }
                Err(refusal) if rest.len() == 1 => answers.push(refusal),
                Err(_) => answers.extend(self.expressions(checker, &rest[..rest.len() / 2])?),
            }
        }
        Ok(answers)
    }

    fn machine(&mut self, checker: Checker, term: &Term) -> Result<Answer> {
        let (_, [.., property]) = term.machine_parts();
        let config =
            format!("SPECIFICATION Spec\n{}", if property.form == Form::Boolean { "" } else { "PROPERTY Property" });
        let imports = Imports::of(&[term], checker, self.library, &[])?;
        match self.load(&imports, &print::machine(term, Dialect::Tlc), &config, &format!("{}machine", side(checker)))? {
            Ok(()) => self.answer(),
            Err(refusal) => Ok(refusal),
        }
    }

    /// Runs TLC's own main class on some files, in a JVM of its own. Returns its ending and what it printed.
    pub fn run_bare(&self, root: &str, files: &BTreeMap<String, String>) -> Result<(Ending, String)> {
        let jvm = Jvm::stage(self.runtime, self.scratch)?;
        files.iter().try_for_each(|(name, text)| jvm.write(name, text))?;
        let mut command = jvm.command(&flags(), &self.java, "formal.tlc.Search")?;
        command.args(["-fp", "0", "-seed", "0", "-metadir", "../../states", root]);
        let (deadline, mut output) = (Instant::now() + self.patience.limit(LOAD_TIMEOUT), String::new());
        let ending = process::run(command, Some(deadline), |line| {
            output.extend([line, "\n"]);
            ControlFlow::Continue(())
        })?;
        Ok((ending, output))
    }
}
