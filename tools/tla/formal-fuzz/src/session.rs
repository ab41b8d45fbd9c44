//! Puts cases to the checkers, judges the answers, and shrinks what nothing explains.

use crate::checkers::{Answer, Apalache, Checker, OutOfTime, Patience, Tlc};
use crate::finding::{self, Finding, Trial};
use crate::judge::{self, Judgement};
use crate::library::Link;
use crate::reproduction::Reproduction;
use crate::setup::{Options, Setup};
use crate::tally::Tally;
use anyhow::{Context, Result, ensure};
use fuzz_terms::form::Form;
use fuzz_terms::generate::Case;
use fuzz_terms::random::Random;
use fuzz_terms::reference::Stop;
use fuzz_terms::shrink;
use std::path::Path;
use std::time::{Duration, Instant};
use system::files;

/// For each finding, the most candidates to put to a checker: to TLC as expressions, and in any slower way.
const SHRINK_BUDGETS: [usize; 2] = [20_000, 200];

pub struct Session<'a> {
    pub setup: &'a Setup,
    pub tlc: Tlc<'a>,
    apalache: Option<Apalache<'a>>,
    /// The operators with the link `instance` that have Java overrides.
    pub overridden: Vec<String>,
}

impl<'a> Session<'a> {
    pub fn start(setup: &'a Setup, scratch: &'a Path, deadline: Option<Instant>) -> Result<Self> {
        let Setup { runtimes, library, options, .. } = setup;
        ensure!(options.apalache_percent <= 100, "`apalache_percent` must be from 0 to 100.");
        ensure!(options.max_findings > 0, "`max_findings` must be at least 1.");
        ensure!((1..=86_400).contains(&options.case_timeout), "`case_timeout` must be from 1 to 86400 seconds.");
        let patience = Patience { for_a_case: Duration::from_secs(options.case_timeout), deadline };
        let mut tlc = Tlc::new(runtimes, scratch, library, setup.java.clone(), patience)?;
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
            Checker::Compiled => self.setup.runtimes.engine.is_some(),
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
            let is_unknown = case.evaluation.outcome == Err(Stop::Unknown);
            (is_unknown && (has_opinion || (checker == Checker::Tlc && self.is_linked(case))))
                || (checker == Checker::Compiled && case.term.form != Form::Machine)
        };
        let needing: Vec<_> = asked.iter().map(|case| needs_tlc(case)).collect();
        let unknown: Vec<_> = asked.iter().zip(&needing).filter(|(_, it)| **it).map(|(case, _)| &case.term).collect();
        let mut opinions = self.tlc.evaluate(Checker::TlcDefinitions, &unknown)?.into_iter();
        let answers = match self.apalache.as_mut().filter(|_| checker == Checker::Apalache) {
            Some(apalache) => apalache
                .evaluate(&asked.iter().map(|case| (&case.term, &case.evaluation.outcome)).collect::<Vec<_>>())?,
            None => self.tlc.evaluate(checker, &asked.iter().map(|case| &case.term).collect::<Vec<_>>())?,
        };
        let mut trials = asked.iter().zip(needing).zip(answers).map(|((case, needs_tlc), answer)| {
            let opinion = needs_tlc.then(|| opinions.next()).flatten();
            let expected = match &opinion {
                Some(Answer::Value(value)) => Some(value.clone()),
                _ => case.evaluation.outcome.clone().ok(),
            };
            let judgement = match opinion.filter(|_| checker == Checker::Compiled) {
                Some(of_tlc) => judge::against_tlc(case, &of_tlc, &answer, &self.setup.generator.definitions),
                None => judge::judge(checker, case, expected.as_ref(), &answer, &self.setup.generator.definitions),
            };
            Trial { judgement, answer: Some(answer), expected }
        });
        let unasked = |judgement| Trial { judgement, answer: None, expected: None };
        settled
            .into_iter()
            .map(|it| it.map(unasked).or_else(|| trials.next()).context("an answer is missing"))
            .collect()
    }

    /// Adds the cases with these numbers to `tally`. If it fails, `tally` may have a part of them.
    pub fn run(&mut self, numbers: &[u64], tally: &mut Tally) -> Result<()> {
        let cases: Vec<_> = numbers.iter().map(|number| self.setup.case(*number)).collect();
        let mut compared_on = vec![Vec::new(); cases.len()];
        for checker in [Checker::Tlc, Checker::TlcDefinitions, Checker::Compiled, Checker::Apalache] {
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
                if judgement.is_comparison() && checker != Checker::TlcDefinitions {
                    compared_on[at].push(checker);
                }
                tally.count(checker, judgement);
            }
        }
        for (case, checkers) in cases.iter().zip(compared_on).filter(|(_, checkers)| !checkers.is_empty()) {
            tally.compared += 1;
            for name in &case.evaluation.called {
                // Only TLC runs an override or a twin.
                if checkers.contains(&Checker::Tlc) || self.setup.library.link_of(name) == Link::Inline {
                    *tally.operators.entry(name.to_string()).or_default() += 1;
                }
            }
        }
        tally.machines += cases.iter().filter(|case| case.term.form == Form::Machine).count() as u64;
        tally.cases += cases.len() as u64;
        Ok(())
    }

    /// Counts a disagreement as known or as a repeat, and otherwise makes a finding of it.
    fn explain(
        &mut self,
        checker: Checker,
        number: u64,
        case: &Case,
        trial: Trial,
        tally: &mut Tally,
    ) -> Result<Judgement> {
        if let Some(id) = self.setup.known_as(checker, case, &trial) {
            *tally.known.entry(id.to_owned()).or_default() += 1;
            return Ok(Judgement::Known);
        }
        let kind = trial.judgement;
        if tally.count_as_repeat(checker, kind, &case.term) || self.is_done(tally) {
            return Ok(kind);
        }
        let (shrunk, trial) = self.shrink(checker, case, trial)?;
        if tally.count_as_repeat(checker, kind, &shrunk.term) {
            return Ok(kind);
        }
        let mut finding = Finding::new(number, checker, &case.term, &shrunk, &trial);
        let Setup { library, generator, outputs, .. } = self.setup;
        let files =
            Reproduction::new(&finding.name, checker, (&shrunk, Some(&trial)), library, &generator.definitions)?;
        for (name, text) in files.files(&finding.account(), &self.setup.java_names()) {
            files::write(&outputs.join(finding::DIRECTORY).join(&finding.name).join(name), text)?;
        }
        let shows = match self.apalache.as_mut().filter(|_| checker == Checker::Apalache) {
            // Only a check with `engine = "compiled"` can show it.
            _ if checker == Checker::Compiled => Ok(false),
            Some(apalache) => files.shows_on_apalache(&finding, apalache),
            None => files.shows_on_tlc(&finding, &self.tlc),
        };
        finding.is_reproduced = shows.as_ref().is_ok_and(|shows| *shows);
        tally.findings.push(finding);
        shows.map(|_| kind)
    }

    /// The simplest case found on which the checker goes wrong in the same way.
    fn shrink(&mut self, checker: Checker, case: &Case, trial: Trial) -> Result<(Case, Trial)> {
        let (setup, generator) = (self.setup, &self.setup.generator);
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
                // A new fault must not slip into a known one.
                let is_same = |(case, trial): &(Case, Trial)| {
                    trial.judgement == best.1.judgement && setup.known_as(checker, case, trial).is_none()
                };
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
