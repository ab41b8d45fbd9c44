//! The facts in a search's output, gathered line by line in bounded memory.

use crate::compiled::{Compiled, Figures};
use crate::counterexample::{Counterexample, PrintedGraph};
use crate::culprit::Conjunct;
use crate::event::{Coverage, Event, Finished, Progress, Refutation, Simulated};
use crate::message::{Class, Framed, Framer, Message, code};
use diagnostics::text::{counted, grouped, shortened};
use std::collections::VecDeque;
use std::path::Path;

const MAX_MESSAGES_KEPT: usize = 20;
const MAX_MESSAGE_CHARS: usize = 20_000;
const MAX_LOOSE_LINES_KEPT: usize = 12;
const MAX_LOOSE_LINE_CHARS: usize = 500;

/// What a line turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line {
    Checker,
    /// Printed by the model, or by the JVM.
    Loose,
    Progress,
    /// A part of a state of a counterexample.
    State,
    /// A part of the state graph.
    Graph,
}

/// TLC's closing figures.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Statistics {
    pub generated: u64,
    pub distinct: u64,
    pub queued: u64,
}

pub(crate) struct FailedPredicate {
    pub definition: String,
    pub cause: String,
    pub state: String,
}

pub struct Transcript {
    framer: Framer,
    is_in_sany: bool,
    is_checking_liveness: bool,
    pub tlc_version: Option<String>,
    pub java_version: Option<String>,
    pub(crate) errors: Vec<Message>,
    pub(crate) warnings: Vec<Message>,
    pub(crate) warned_of_symmetry: bool,
    pub(crate) success: Option<String>,
    pub(crate) statistics: Option<Statistics>,
    pub(crate) depth: Option<u64>,
    pub(crate) progress: Option<Progress>,
    pub(crate) simulated: Option<Simulated>,
    pub(crate) coverage: Option<Coverage>,
    pub(crate) failed_predicate: Option<FailedPredicate>,
    pub(crate) violated_properties: Vec<String>,
    pub(crate) counterexample: Counterexample,
    pub(crate) culprits: Vec<Conjunct>,
    pub(crate) failed_behaviour: Option<String>,
    pub(crate) refutation: Option<Refutation>,
    pub(crate) graph: PrintedGraph,
    /// Why this output cannot be trusted, whatever else it says.
    pub(crate) fault: Option<String>,
    pub(crate) finished: Option<Finished>,
    pub compiled: Option<Compiled>,
    pub(crate) last_loose_lines: VecDeque<String>,
}

impl Transcript {
    /// A long counterexample overflows into `scratch`.
    pub fn new(scratch: &Path) -> Self {
        Self {
            framer: Framer::default(),
            is_in_sany: false,
            is_checking_liveness: false,
            tlc_version: None,
            java_version: None,
            errors: Vec::new(),
            warnings: Vec::new(),
            warned_of_symmetry: false,
            success: None,
            statistics: None,
            depth: None,
            progress: None,
            simulated: None,
            coverage: None,
            failed_predicate: None,
            violated_properties: Vec::new(),
            counterexample: Counterexample::new(scratch),
            culprits: Vec::new(),
            failed_behaviour: None,
            refutation: None,
            graph: PrintedGraph::new(scratch),
            fault: None,
            finished: None,
            compiled: None,
            last_loose_lines: VecDeque::new(),
        }
    }

    pub fn feed(&mut self, line: &str) -> Line {
        let kind = match Event::from_line(line) {
            Some(Ok(event)) => self.event(event),
            Some(Err(error)) => Err(error.into()),
            None => match self.framer.line(line) {
                Framed::Complete(message) => {
                    let kind = if message.class == Class::State { Line::State } else { Line::Checker };
                    self.message(message).map(|()| kind)
                }
                Framed::Inside => Ok(if self.framer.is_in_state() { Line::State } else { Line::Checker }),
                Framed::Outside => Ok(self.loose(line)),
            },
        };
        kind.unwrap_or_else(|error| {
            self.fault.get_or_insert(format!("cannot take in TLC's output: {error}"));
            Line::Checker
        })
    }

    /// The greatest value of [`Search::watched_variable`](crate::search::Search::watched_variable).
    pub fn greatest_watched(&self) -> Option<i64> {
        self.coverage.as_ref()?.greatest_watched
    }

    /// Whether TLC came to an end by itself.
    pub fn has_ended(&self) -> bool {
        self.finished.is_some()
    }

    /// Whether the search came to an end by itself, at a failure that other workers might not have met first.
    pub fn depends_on_order(&self) -> bool {
        self.finished.is_some_and(|end| end.depends_on_order)
    }

    /// In states.
    pub fn depth(&self) -> Option<u64> {
        self.depth
    }

    /// The last few lines that the model printed.
    pub fn last_printed(&self) -> String {
        Vec::from(self.last_loose_lines.clone()).join("\n")
    }

    /// How far the search has got, as a phrase.
    pub fn progress(&self) -> Option<String> {
        let simulated = self.simulated.map(|Simulated { traces, generated }| {
            format!("{} and {} generated", counted(traces, "behaviour"), counted(generated, "state"))
        });
        let phase = if self.is_checking_liveness { ", and a liveness check under way" } else { "" };
        simulated.or(self.progress.map(|Progress { depth, distinct, queued, .. }| {
            format!(
                "{} at depth {depth}, with {} still to explore{phase}",
                counted(distinct, "distinct state"),
                grouped(queued)
            )
        }))
    }

    fn loose(&mut self, line: &str) -> Line {
        if line.trim().is_empty() {
            return Line::Checker;
        }
        if self.last_loose_lines.len() == MAX_LOOSE_LINES_KEPT {
            self.last_loose_lines.pop_front();
        }
        self.last_loose_lines.push_back(shortened(line, MAX_LOOSE_LINE_CHARS));
        // After the checker's last word, the bridge evaluates steps again, and a model may print again.
        if self.is_in_sany || self.statistics.is_some() { Line::Checker } else { Line::Loose }
    }

    fn event(&mut self, event: Event) -> std::io::Result<Line> {
        match event {
            Event::Started { java } => self.java_version = Some(java),
            Event::Progress(progress) => {
                self.progress = Some(progress);
                return Ok(Line::Progress);
            }
            Event::Simulated(simulated) => {
                // A late heartbeat must not undo the final count.
                self.simulated = self.simulated.filter(|last| last.traces > simulated.traces).or(Some(simulated));
                return Ok(Line::Progress);
            }
            Event::GraphState { initial, text } => return self.graph.state(text, initial).map(|()| Line::Graph),
            Event::GraphEdge { from, to, action } => {
                self.graph.edge(from, to, action);
                return Ok(Line::Graph);
            }
            Event::GraphEnd { truncated } => self.graph.end(truncated),
            Event::Coverage(coverage) => self.coverage = Some(coverage),
            Event::PredicateFailed { name, cause, state } => {
                self.failed_predicate.get_or_insert(FailedPredicate { definition: name, cause, state });
            }
            Event::Step { index, action, location } => self.counterexample.name_step(index, action, &location),
            Event::Violates { property } => self.violated_properties.push(property),
            Event::Culprit { conjunct } => self.culprits.push(conjunct),
            Event::FailedBehaviour { name } => self.failed_behaviour = Some(name),
            Event::Refuted { because } => self.refutation = Some(because),
            Event::Crashed { cause } => self.fault = Some(cause),
            Event::Compiled(compiled) => self.compiled = Some(compiled),
            Event::Finished(finished) => self.finish(finished),
            Event::Symbol(_)
            | Event::Definition(_)
            | Event::Assumption { .. }
            | Event::Extent { .. }
            | Event::Path { .. }
            | Event::Part(_)
            | Event::Origins { .. }
            | Event::Meaning { .. }
            | Event::Parsed { .. } => {}
        }
        Ok(Line::Checker)
    }

    /// If the compiled engine searched, TLC has seen few states, and its figures give way to the engine's.
    fn finish(&mut self, finished: Finished) {
        self.finished = Some(finished);
        let Some(figures) = self.compiled.as_ref().and_then(Compiled::own_figures).cloned() else { return };
        let Figures { generated, distinct, queued, depth, depth_limited, state_limited, steps_in_time, .. } = figures;
        self.finished =
            Some(Finished { depth_limited, state_limited, steps_in_time, depends_on_order: false, ..finished });
        self.success = self.success.as_ref().map(|_| String::new());
        self.failed_behaviour = figures.failed_behaviour;
        self.simulated = figures.traces.map(|traces| Simulated { traces, generated });
        let is_search = self.simulated.is_none();
        self.statistics = is_search.then_some(Statistics { generated, distinct, queued });
        self.progress = is_search.then_some(Progress { depth, generated, distinct, queued });
        self.depth = is_search.then_some(depth);
        if let Some(coverage) = &mut self.coverage {
            (coverage.transitions, coverage.cut_steps) = (figures.transitions, Some(figures.cut_steps));
        }
    }

    /// Whether TLC came to an end with no failure of its own.
    pub fn ended_well(&self) -> bool {
        self.finished.is_some_and(|end| end.status == 0)
    }

    fn message(&mut self, message: Message) -> std::io::Result<()> {
        let text = &message.text;
        match message.code {
            code::VERSION => self.tlc_version = Some(text.trim_start_matches("TLC2 Version ").to_owned()),
            code::SANY_START => self.is_in_sany = true,
            code::SANY_END => self.is_in_sany = false,
            code::LIVENESS_START | code::LIVENESS_END => {
                self.is_checking_liveness = message.code == code::LIVENESS_START
            }
            code::SUCCESS => self.success = Some(message.text.clone()),
            code::STATISTICS => {
                if let [generated, distinct, queued] = numbers(text)[..] {
                    self.statistics = Some(Statistics { generated, distinct, queued });
                }
            }
            code::DEPTH => self.depth = numbers(text).first().copied(),
            code::LIVENESS_WITH_SYMMETRY => self.warned_of_symmetry = true,
            code::BEHAVIOUR_FOLLOWS | code::LASSO_FOLLOWS | code::ERROR_STATE => {}
            code::STATE | code::BARE_STATE | code::STUTTERING | code::BACK_TO_STATE => {
                self.counterexample.message(&message)?;
            }
            code::INVARIANT_VIOLATED_INITIALLY | code::PROPERTY_VIOLATED_INITIALLY => {
                let (headline, state) = text.split_once('\n').unwrap_or((text, ""));
                self.counterexample.only_state(state)?;
                self.keep(Message { text: headline.to_owned(), class: Class::Error, ..message });
            }
            _ => self.keep(message),
        }
        Ok(())
    }

    fn keep(&mut self, mut message: Message) {
        let list = match message.class {
            Class::Information => return,
            Class::Warning => &mut self.warnings,
            Class::Error | Class::State => &mut self.errors,
        };
        // However many warnings come first, one of a new kind may be a doubt.
        let is_new_warning = message.class == Class::Warning && list.iter().all(|kept| kept.code != message.code);
        if list.len() < MAX_MESSAGES_KEPT || is_new_warning {
            message.text = match message.is_evaluation_stack() {
                true => {
                    let start = message.text.len().saturating_sub(MAX_MESSAGE_CHARS);
                    message.text[message.text.ceil_char_boundary(start)..].to_owned()
                }
                false => shortened(&message.text, MAX_MESSAGE_CHARS),
            };
            list.push(message);
        }
    }
}

fn numbers(text: &str) -> Vec<u64> {
    text.split(' ').filter_map(|word| word.replace([',', '.'], "").parse().ok()).collect()
}
