//! Builds the graph of one function: its nodes, its scopes, and the clean-ups that run when control leaves them.

use super::program::{Program, Syntax};
use super::subject::Subject;
use crate::graph::{Event, Finding, Graph, Node};
use link_table::Language;
use std::collections::HashSet;

const MAX_NODES: usize = 200_000;
const MAX_DEPTH: usize = 200;

/// The nodes from which control reaches what is lowered next. There are none in dead code.
pub type Ends = Vec<usize>;

#[derive(Clone, Copy)]
pub enum Cleanup<'a> {
    Finally(Syntax<'a>),
    /// Leaves a `synchronized` on the guard.
    Unlock(Syntax<'a>),
    /// Closes a resource, which may throw.
    Close(Syntax<'a>),
    /// Drops this Rust guard, unless it has moved.
    Drop(Syntax<'a>),
}

#[derive(Clone, Copy)]
pub enum Frame<'a> {
    Local {
        name: Syntax<'a>,
        is_guard: bool,
    },
    /// Exceptions go to `landing`.
    Cleanup {
        action: Cleanup<'a>,
        landing: usize,
    },
    Catch {
        landing: usize,
    },
    /// What `break` leaves. Only a loop has `again`, and only a label leaves one that is not `is_implicit`.
    Target {
        label: &'a str,
        after: usize,
        again: Option<usize>,
        is_implicit: bool,
    },
}

pub struct Flow<'a, 's> {
    pub program: &'a Program<'a>,
    pub subject: &'s Subject<'a>,
    pub function: Syntax<'a>,
    pub graph: Graph,
    pub findings: Vec<Finding>,
    /// The identifiers whose meaning the graph has.
    pub understood: HashSet<usize>,
    pub ends: Ends,
    pub frames: Vec<Frame<'a>>,
    /// Where control goes when it leaves the function.
    pub way_out: usize,
    /// Go's `defer` statements, each with the locals that it sees.
    pub deferred: Vec<(Syntax<'a>, Vec<Frame<'a>>)>,
    /// The names of locals that can change unseen.
    pub escaped: HashSet<&'a str>,
    depth: usize,
}

impl<'a, 's> Flow<'a, 's> {
    pub fn lower_function(program: &'a Program<'a>, subject: &'s Subject<'a>, function: Syntax<'a>) -> Self {
        let graph = Graph {
            path: function.file.path.to_owned(),
            nodes: Vec::new(),
            is_bound: subject.function == Some(function),
            starts_held: subject.requires_guard(function.text_of("name")),
        };
        let mut flow = Self {
            program,
            subject,
            function,
            graph,
            findings: Vec::new(),
            understood: HashSet::new(),
            ends: Vec::new(),
            frames: Vec::new(),
            way_out: 0,
            deferred: Vec::new(),
            escaped: escaped(function),
            depth: 0,
        };
        flow.note(function.get("name").unwrap_or(function), "enters");
        flow.way_out = flow.join();
        match program.language {
            Language::Go => flow.go_function(),
            Language::Java => flow.java_function(),
            _ => flow.rust_function(),
        }
        flow.ends = vec![flow.way_out];
        flow.emit(function, Event::Exit);
        flow
    }

    /// Lowers a statement or an expression.
    pub fn lower(&mut self, syntax: impl Into<Option<Syntax<'a>>>) {
        let Some(syntax) = syntax.into() else { return };
        self.nested(syntax, |flow| match flow.program.language {
            Language::Go => flow.go(syntax),
            Language::Java => flow.java(syntax),
            _ => flow.rust(syntax),
        });
    }

    pub fn nested<T: Default>(&mut self, at: Syntax<'a>, lower: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth > MAX_DEPTH || self.graph.nodes.len() > MAX_NODES {
            if self.findings.is_empty() {
                self.refuse(at, "a function that is this deep or large");
            }
            return T::default();
        }
        self.depth += 1;
        let lowered = lower(self);
        self.depth -= 1;
        lowered
    }

    pub fn lower_all(&mut self, all: impl IntoIterator<Item = Syntax<'a>>) {
        all.into_iter().for_each(|each| self.lower(each));
    }

    /// Lowers an operation that evaluates its parts in order, and can then fail.
    pub fn fallible(&mut self, syntax: Syntax<'a>) {
        self.lower_all(syntax.parts());
        self.may_throw(syntax);
    }

    pub fn refuse(&mut self, at: Syntax<'a>, what: &str) {
        let finding = Finding::unsupported(at.location(), format!("{what} is outside the rule"));
        if self.findings.iter().all(|each| each.location != finding.location) {
            self.findings.push(finding);
        }
    }

    pub fn unknown(&mut self, syntax: Syntax<'a>) {
        self.refuse(syntax, &format!("the construct `{}`", syntax.kind()));
    }

    /// A node that nothing leads to yet.
    pub fn join(&mut self) -> usize {
        self.graph.nodes.push(Node { event: Event::Join, line: 0, column: 0, next: Vec::new() });
        self.graph.nodes.len() - 1
    }

    pub fn go_to(&mut self, target: usize) {
        std::mem::take(&mut self.ends).into_iter().for_each(|end| self.graph.nodes[end].next.push(target));
    }

    pub fn arrive(&mut self, target: usize) {
        self.go_to(target);
        self.ends = vec![target];
    }

    pub fn emit(&mut self, at: Syntax<'a>, event: Event) {
        let (node, location) = (self.join(), at.location());
        self.graph.nodes[node] = Node { event, line: location.line, column: location.column, next: Vec::new() };
        self.arrive(node);
    }

    pub fn note(&mut self, at: Syntax<'a>, note: &str) {
        self.emit(at, Event::Note(note.to_owned()));
    }

    /// Lowers a path that parts from here, and returns its ends.
    pub fn aside(&mut self, lower: impl FnOnce(&mut Self)) -> Ends {
        let here = self.ends.clone();
        lower(self);
        std::mem::replace(&mut self.ends, here)
    }

    pub fn unwind(&mut self) {
        let landing = self.frames.iter().rev().find_map(|frame| match frame {
            Frame::Cleanup { landing, .. } | Frame::Catch { landing } => Some(*landing),
            _ => None,
        });
        self.go_to(landing.unwrap_or(self.way_out));
    }

    pub fn throw(&mut self, at: Syntax<'a>) {
        self.note(at, if self.program.language == Language::Java { "throws" } else { "panics" });
        self.unwind();
    }

    pub fn may_throw(&mut self, at: Syntax<'a>) {
        self.aside(|flow| flow.throw(at));
    }

    pub fn protect(&mut self, action: Cleanup<'a>) {
        let landing = self.join();
        self.frames.push(Frame::Cleanup { action, landing });
    }

    fn clean_up(&mut self, action: Cleanup<'a>) {
        match action {
            Cleanup::Finally(block) => self.lower(block),
            Cleanup::Unlock(at) => self.emit(at, Event::Effect),
            Cleanup::Close(at) => self.may_throw(at),
            Cleanup::Drop(guard) => self.drop_guard(guard, guard),
        }
    }

    /// Ends the scopes that were opened since there were `depth` frames.
    pub fn close(&mut self, depth: usize) {
        while self.frames.len() > depth {
            if let Some(Frame::Cleanup { action, landing }) = self.frames.pop() {
                self.aside(|flow| {
                    flow.ends = vec![landing];
                    flow.clean_up(action);
                    flow.unwind();
                });
                self.clean_up(action);
            }
        }
    }

    pub fn scoped(&mut self, lower: impl FnOnce(&mut Self)) {
        let depth = self.frames.len();
        lower(self);
        self.close(depth);
    }

    /// Jumps out of all but `depth` frames, through their clean-ups.
    pub fn leave(&mut self, depth: usize, target: usize) {
        let frames = self.frames.clone();
        while self.frames.len() > depth {
            if let Some(Frame::Cleanup { action, .. }) = self.frames.pop() {
                self.clean_up(action);
            }
        }
        self.go_to(target);
        self.frames = frames;
    }

    pub fn finish(&mut self, at: Syntax<'a>, note: &str) {
        self.note(at, note);
        self.leave(0, self.way_out);
    }

    /// Lowers a function's body, and its return at the closing brace.
    pub fn body(&mut self, body: Option<Syntax<'a>>) {
        let Some(body) = body else { return };
        self.lower_all(body.parts());
        self.finish(body.subtree().pop().unwrap_or(body), "returns");
        self.close(0);
    }
}

/// The names that a closure, a macro or a pointer could change.
fn escaped(function: Syntax<'_>) -> HashSet<&str> {
    let is_deferred = |each: Syntax<'_>| {
        each.fills("call_expression", "function") && each.ancestors().nth(1).is_some_and(|up| up.is("defer_statement"))
    };
    let hides = |each: &Syntax<'_>| {
        each.is("closure_expression async_block reference_expression token_tree selector_expression")
            || (each.is("func_literal") && !is_deferred(*each))
            || (each.is("unary_expression") && each.text().starts_with('&'))
    };
    // A `return` assigns Go's named results.
    let holders = function.subtree().into_iter().filter(hides).chain(function.get("result"));
    holders.flat_map(Syntax::names).map(Syntax::name).collect()
}
