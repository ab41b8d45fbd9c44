//! Puts cases to the checkers, judges the answers, and shrinks what nothing explains.

use crate::checkers::{Answer, Apalache, Checker, OutOfTime, Patience, Runtimes, Tlc};
use crate::finding::{self, Finding, Trial};
use crate::judge::{self, Judgement};
use crate::known::Known;
use crate::library::{Library, Link};
use crate::reproduction::Reproduction;
use crate::tally::Tally;
use anyhow::{Context, Result, ensure};
use formal_core::files;
use fuzz_terms::form::Form;
use fuzz_terms::generate::{Case, Generator};
use fuzz_terms::random::Random;
use fuzz_terms::reference::Stop;
use fuzz_terms::shrink;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// For each finding, the most candidates to put to a checker: to TLC as expressions, and in any slower way.
const SHRINK_BUDGETS: [usize; 2] = [20_000, 200];

#[derive(Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub seed: i64,
    /// Apalache is far slower, and gets this share of the cases.
    pub apalache_percent: u32,
    /// The run stops at this many.
    pub max_findings: usize,
    pub case_timeout: u64,
    pub shipped_differences: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { seed: 0, apalache_percent: 1, max_findings: 10, case_timeout: 60, shipped_differences: true }
    }
}

/// All that a session is made of.
pub struct Setup {
    pub runtimes: Runtimes,
    pub library: Library,
    /// The library's Java that this TLC can load.
    pub java: Vec<PathBuf>,
    pub generator: Generator,
    pub known: Known,
    pub options: Options,
    /// Findings go in a directory here.
    pub outputs: PathBuf,
}

pub struct Session<'a> {
    pub setup: &'a Setup,
    pub tlc: Tlc<'a>,
    apalache: Option<Apalache<'a>>,
    /// The operators with the link `instance` that have Java overrides.
    pub overridden: Vec<String>,
}

impl Setup {
    /// The paths of the library's Java, without what this TLC cannot load.
    pub fn java_of(
        library: &Library,
        runtimes: &Runtimes,
        find: impl Fn(&Path) -> Result<PathBuf>,
    ) -> Result<Vec<PathBuf>> {
        let is_old = runtimes.runtime.read_features()?.is_1_7_line();
        library.java.iter().filter(|java| !(is_old && java.needs_newer_tlc)).map(|java| find(&java.path)).collect()
    }

    /// How a command on a finding names them.
    pub fn java_names(&self) -> Vec<String> {
        self.java.iter().filter_map(|path| path.file_name()).map(|name| name.display().to_string()).collect()
    }

    pub fn case(&self, number: u64) -> Case {
        self.generator.case(self.options.seed as u64, number)
    }

    /// The cases between two reports of progress. Apalache gets about fifty of them at most.
    pub fn batch_size(&self) -> usize {
        let share = if self.runtimes.apalache.is_some() { self.options.apalache_percent as usize } else { 0 };
        (4800 / share.max(1)).min(1000)
    }
}

impl<'a> Session<'a> {
    pub fn start(setup: &'a Setup, scratch: &'a Path, deadline: Option<Instant>) -> Result<Self> {
        let Setup { runtimes, library, options, .. } = setup;
        ensure!(options.apalache_percent <= 100, "`apalache_percent` must be from 0 to 100.");
        ensure!(options.max_findings > 0, "`max_findings` must be at least 1.");
        ensure!((1..=86_400).contains(&options.case_timeout), "`case_timeout` must be from 1 to 86400 seconds.");
        let patience = Patience { for_a_case: Duration::from_secs(options.case_timeout), deadline };
        let mut tlc = Tlc::new(&runtimes.runtime, scratch, library, setup.java.clone(), patience)?;
        let apalache = runtimes.apalache.as_ref().filter(|_| options.apalache_percent > 0);
        let apalache = apalache.map(|runtime| Apalache::new(runtime, scratch, library, patience)).transpose()?;
        Ok(Self { setup, overridden: tlc.probe()?, tlc, apalache })
    }

    pub fn has_apalache(&self) -> bool {
        self.apalache.is_some()
    }

    pub fn is_done(&self, tally: &Tally) -> bool {
        tally.findings.len() >= self.setup.options.max_findings
    }

    fn is_linked(&self, case: &Case) -> bool {
        case.term.calls().any(|name| self.setup.library.link_of(name) != Link::Inline)
    }

    fn takes(&self, checker: Checker, number: u64, case: &Case) -> bool {
        let Options { seed, apalache_percent, .. } = self.setup.options;
        match checker {
            Checker::Tlc => true,
            Checker::TlcDefinitions => self.is_linked(case) && case.evaluation.outcome.is_ok(),
            // It gives every undefined term some value, so there is nothing to learn from those.
            Checker::Apalache => {
                self.has_apalache()
                    && matches!(case.evaluation.outcome, Ok(_) | Err(Stop::Unknown))
                    && Random::new(!seed as u64, number).percent(apalache_percent)
            }
        }
    }

    fn try_on(&mut self, checker: Checker, cases: &[&Case]) -> Result<Vec<Trial>> {
        let in_advance = |case: &Case| {
            let is_refused = checker == Checker::Apalache && self.apalache.iter().any(|it| !it.supports(&case.term));
            judge::in_advance(case).or(is_refused.then_some(Judgement::CheckerLimit))
        };
        let settled: Vec<_> = cases.iter().map(|case| in_advance(case)).collect();
        let asked: Vec<_> = cases.iter().zip(&settled).filter(|(_, it)| it.is_none()).map(|(case, _)| *case).collect();
        let has_opinion = checker == Checker::Apalache;
        let needs_tlc = |case: &Case| {
            case.evaluation.outcome == Err(Stop::Unknown) && (has_opinion || (checker == Checker::Tlc && self.is_linked(case)))
        };
        let needing: Vec<_> = asked.iter().map(|case| needs_tlc(case)).collect();
        let unknown: Vec<_> = asked.iter().zip(&needing).filter(|(_, it)| **it).map(|(case, _)| &case.term).collect();
        let mut opinions = self.tlc.evaluate(Checker::TlcDefinitions, &unknown)?.into_iter();
        let answers = match self.apalache.as_mut().filter(|_| checker == Checker::Apalache) {
            Some(apalache) => {
                apalache.evaluate(&asked.iter().map(|case| (&case.term, &case.evaluation.outcome)).collect::<Vec<_>>())?
            }
            None => self.tlc.evaluate(checker, &asked.iter().map(|case| &case.term).collect::<Vec<_>>())?,
        };
        let mut trials = asked.iter().zip(needing).zip(answers).map(|((case, needs_tlc), answer)| {
            let expected = match needs_tlc.then(|| opinions.next()).flatten() {
                Some(Answer::Value(value)) => Some(value),
                _ => case.evaluation.outcome.clone().ok(),
            };
            let judgement = judge::judge(checker, case, expected.as_ref(), &answer, &self.setup.generator.definitions);
            Trial { judgement, answer: Some(answer), expected }
        });
        let unasked = |judgement| Trial { judgement, answer: None, expected: None };
        settled.into_iter().map(|it| it.map(unasked).or_else(|| trials.next()).context("an answer is missing")).collect()
    }

    /// Adds the cases with these numbers to `tally`. If it fails, `tally` may have a part of them.
    pub fn run(&mut self, numbers: &[u64], tally: &mut Tally) -> Result<()> {
        let cases: Vec<_> = numbers.iter().map(|number| self.setup.case(*number)).collect();
        let mut is_compared = vec![false; cases.len()];
        for checker in [Checker::Tlc, Checker::TlcDefinitions, Checker::Apalache] {
            let taken: Vec<_> = (0..cases.len()).filter(|at| self.takes(checker, numbers[*at], &cases[*at])).collect();
            let trials = self.try_on(checker, &taken.iter().map(|at| &cases[*at]).collect::<Vec<_>>())?;
            for (at, trial) in taken.into_iter().zip(trials) {
                let mut judgement = trial.judgement;
                if judgement == Judgement::TimedOut && checker != Checker::Apalache {
                    tally.timed_out.get_or_insert_with(|| (numbers[at], cases[at].term.to_string()));
                } else if judgement.is_disagreement() {
                    judgement = self.explain(checker, numbers[at], &cases[at], trial, tally)?;
                }
                // The plain definitions say nothing of the override or the twin that is under test.
                is_compared[at] |= judgement.is_comparison() && checker != Checker::TlcDefinitions;
                tally.count(checker, judgement);
            }
        }
        for (case, _) in cases.iter().zip(is_compared).filter(|(_, is_compared)| *is_compared) {
            tally.compared += 1;
            case.evaluation.called.iter().for_each(|name| *tally.operators.entry(name.to_string()).or_default() += 1);
        }
        tally.machines += cases.iter().filter(|case| case.term.form == Form::Machine).count() as u64;
        tally.cases += cases.len() as u64;
        Ok(())
    }

    /// Counts a disagreement as known or as a repeat, and otherwise makes a finding of it.
    fn explain(&mut self, checker: Checker, number: u64, case: &Case, trial: Trial, tally: &mut Tally) -> Result<Judgement> {
        let known = &self.setup.known;
        let settle = |case: &Case, trial: &Trial, tally: &mut Tally| {
            if let Some(id) = known.explaining(checker, trial.judgement, &case.term, trial.answer.as_ref()?) {
                *tally.known.entry(id.to_owned()).or_default() += 1;
                return Some(Judgement::Known);
            }
            let is_repeated = |each: &&mut Finding| each.is_repeated_by(checker, trial.judgement, &case.term);
            tally.findings.iter_mut().find(is_repeated)?.occurrences += 1;
            Some(trial.judgement)
        };
        if let Some(judgement) = settle(case, &trial, tally).or(self.is_done(tally).then_some(trial.judgement)) {
            return Ok(judgement);
        }
        let (shrunk, trial) = self.shrink(checker, case, trial)?;
        if let Some(judgement) = settle(&shrunk, &trial, tally) {
            return Ok(judgement);
        }
        let mut finding = Finding::new(number, checker, &case.term, &shrunk, &trial);
        let Setup { library, generator, outputs, .. } = self.setup;
        let files = Reproduction::new(&finding.name, checker, (&shrunk, Some(&trial)), library, &generator.definitions)?;
        for (name, text) in files.files(&finding.account(), &self.setup.java_names()) {
            files::write(&outputs.join(finding::DIRECTORY).join(&finding.name).join(name), text)?;
        }
        let shows = match self.apalache.as_mut().filter(|_| checker == Checker::Apalache) {
            Some(apalache) => files.shows_on_apalache(&finding, apalache),
            None => files.shows_on_tlc(&finding, &self.tlc),
        };
        finding.is_reproduced = shows.as_ref().is_ok_and(|shows| *shows);
        tally.findings.push(finding);
        shows.map(|_| trial.judgement)
    }

    /// The simplest case found on which the checker goes wrong in the same way.
    fn shrink(&mut self, checker: Checker, case: &Case, trial: Trial) -> Result<(Case, Trial)> {
        let generator = &self.setup.generator;
        let mut best = (generator.evaluated(case.term.clone()), trial);
        let (mut failed, mut spent) = (std::collections::HashSet::new(), 0);
        'simpler: loop {
            let is_slow = checker == Checker::Apalache || best.0.term.form == Form::Machine;
            let (budget, width) = (SHRINK_BUDGETS[usize::from(is_slow)], if is_slow { 8 } else { 250 });
            let candidates = shrink::candidates(&best.0.term, generator).into_iter();
            let candidates: Vec<_> = candidates.filter(|term| !failed.contains(term)).collect();
            for chunk in candidates.chunks(width) {
                let cases: Vec<_> = chunk.iter().map(|term| generator.evaluated(term.clone())).collect();
                let trials = match self.try_on(checker, &Vec::from_iter(&cases)) {
                    Err(error) if error.is::<OutOfTime>() => break 'simpler,
                    trials => trials?,
                };
                spent += chunk.len();
                let is_same = |(_, trial): &(Case, Trial)| trial.judgement == best.1.judgement;
                if let Some(simpler) = cases.into_iter().zip(trials).find(is_same) {
                    best = simpler;
                    continue 'simpler;
                } else if spent > budget {
                    break 'simpler;
                }
                failed.extend(chunk.iter().cloned());
            }
            break;
        }
        Ok(best)
    }
}
