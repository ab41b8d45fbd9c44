//! The state of one search for a field's changes.

use super::library::{self, Library};
use super::shape::Shape;
use crate::tree::{Flow, Usage};
use crate::usage::Certainty;
use crate::{Language, Sources, Symbol, Syntax};
use std::collections::{HashMap, HashSet, VecDeque};

/// Deeper elements and wrappers are not told apart.
const MAX_DEPTH: u8 = 4;
/// The steps that are taken inside the calls of one place. Each place is followed apart, so this keeps the work linear.
const MAX_STEPS: usize = 1000;
/// A step with what may be another value counts as this many, since it can at most clear a doubt.
const GUESS_COST: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    Write,
    /// It cannot be decided, for this reason.
    Unknown(String),
    /// An object that the field holds gets to code that is not known.
    ElementLeaves,
}

pub struct Change<'a> {
    /// The name that stands for the field, in each call from the outermost to the place of the change.
    pub path: Vec<Syntax<'a>>,
    pub effect: Effect,
    /// That the first name is this field's.
    pub certainty: Certainty,
}

/// How an expression stands to the field.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Hold {
    /// An assignment to the expression changes the field.
    pub is_place: bool,
    /// A copy of its value can change the field.
    pub is_reference: bool,
    /// How many elements or members deep in the field it is. In Rust, how many guards.
    pub depth: u8,
    /// It is a member of the field, so the field's type says nothing of its methods.
    pub is_member: bool,
    /// In how many new lists, objects or closures it lies, and its position in the outermost.
    pub wraps: u8,
    pub slot: Option<usize>,
    /// It is the object that has the field, and only its replacement matters.
    pub is_whole: bool,
    /// That object is in a collection, which may only list objects that the model keeps elsewhere.
    pub is_listed: bool,
    /// Unset where the value may be another, such as any member of a wrapper.
    pub is_sure: bool,
    pub certainty: Certainty,
    /// The change that stands for the mutable reference from which it comes.
    pub loan: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub node: Syntax<'a>,
    /// The name at which this expression starts.
    pub token: Syntax<'a>,
    pub hold: Hold,
    /// An index into the walk's calls.
    pub call: Option<usize>,
}

impl<'a> Step<'a> {
    pub fn to(self, node: Syntax<'a>, hold: Hold) -> Self {
        Self { node, hold, ..self }
    }

    pub fn at_name(self, token: Syntax<'a>, hold: Hold) -> Self {
        Self { node: place_of(token), token, hold, ..self }
    }
}

impl Hold {
    pub fn value(self) -> Self {
        Self { is_place: false, ..self }
    }

    pub fn reference(self) -> Self {
        Self { is_place: false, is_reference: true, ..self }
    }

    pub fn wrapped(self, slot: Option<usize>) -> Self {
        Self { is_place: false, wraps: MAX_DEPTH.min(self.wraps + 1), slot, ..self }
    }

    pub fn unwrapped(self) -> Self {
        Self { wraps: self.wraps - 1, slot: None, ..self }
    }

    pub fn deeper(self) -> Self {
        Self { depth: MAX_DEPTH.min(self.depth + 1), ..self }
    }

    pub fn unsure(self) -> Self {
        Self { is_sure: false, ..self }
    }
}

/// The whole expression that a name ends, such as `self.free`.
pub fn place_of(token: Syntax<'_>) -> Syntax<'_> {
    token.ancestors().find(|each| each.flow() != Flow::Name).unwrap_or(token)
}

/// Whether a name has no object or qualifier before it.
pub fn is_bare(token: Syntax<'_>) -> bool {
    place_of(token).bytes().start == token.bytes().start && token.node().receiver == crate::tree::Receiver::None
}

pub fn is_static(member: Symbol<'_>) -> bool {
    member.syntax().tokens().take(4).any(|token| token.text() == "static")
}

/// The tokens that may stand for something, by their documentation ID or else their text without quotes.
pub struct Uses<'a>(HashMap<&'a str, Vec<Syntax<'a>>>);

impl<'a> Uses<'a> {
    pub fn new(sources: &Sources<'a>) -> Self {
        let mut uses = HashMap::<_, Vec<_>>::new();
        for token in sources.nodes().filter(|each| each.is_token()) {
            if token.node().usage != Usage::None || token.flow() != Flow::Read || token.text().ends_with(['"', '\'']) {
                uses.entry(token.target().unwrap_or(token.text().trim_matches(['"', '\'']))).or_default().push(token);
            }
        }
        Self(uses)
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = Syntax<'a>> + use<'_, 'a> {
        self.0.get(name).into_iter().flatten().copied()
    }

    pub fn of(&self, sources: &Sources<'a>, symbol: Symbol<'a>) -> Vec<(Syntax<'a>, Certainty)> {
        let named = self.named(symbol.declaration.id.as_deref().unwrap_or(symbol.name()));
        let used = named.filter(|token| token.node().usage != Usage::None);
        used.filter_map(|token| Some((token, sources.refers_to(token, symbol)?))).collect()
    }
}

pub struct Walk<'w, 'a> {
    pub sources: &'w Sources<'a>,
    pub uses: &'w Uses<'a>,
    pub field: Symbol<'a>,
    pub language: Language,
    pub library: &'static Library,
    pub shape: Shape<'a>,
    pending: VecDeque<Step<'a>>,
    /// The steps that each outermost name has taken.
    spent: HashMap<Syntax<'a>, usize>,
    /// The fields and functions to whose uses a value has gone.
    spread: HashSet<(Syntax<'a>, &'a str, Hold)>,
    seen: HashSet<(Syntax<'a>, Hold, Option<usize>)>,
    /// For each call that was entered, the step at it. Those with one outermost call are entered once.
    pub calls: Vec<Step<'a>>,
    entered: HashMap<(Syntax<'a>, Syntax<'a>), usize>,
    /// A loan is taken out once the write through it is found.
    pub changes: Vec<Option<Change<'a>>>,
}

impl<'w, 'a> Walk<'w, 'a> {
    pub fn new(sources: &'w Sources<'a>, uses: &'w Uses<'a>, field: Symbol<'a>) -> Self {
        let language = field.file.language;
        let places = uses.of(sources, field).into_iter().map(|(token, _)| place_of(token));
        let (library, shape) = (library::of(language), Shape::of(sources, field, places));
        let (pending, spent, spread, seen, calls, entered, changes) = Default::default();
        Self { sources, uses, field, language, library, shape, pending, spent, spread, seen, calls, entered, changes }
    }

    pub fn start(&self, token: Syntax<'a>, certainty: Certainty) -> Step<'a> {
        let is_reference = self.shape.is_reference_at(0);
        let (depth, wraps, slot, loan) = Default::default();
        let hold = Hold {
            is_place: true,
            is_reference,
            depth,
            wraps,
            slot,
            is_member: false,
            is_whole: false,
            is_listed: false,
            is_sure: true,
            certainty,
            loan,
        };
        Step { node: place_of(token), token, hold, call: None }
    }

    pub fn go(&mut self, step: Step<'a>) {
        if (step.hold.is_place || step.hold.is_reference) && self.seen.insert((step.node, step.hold, step.call)) {
            self.pending.push_back(step);
        }
    }

    /// The nearest step that is left.
    pub fn next_step(&mut self) -> Option<Step<'a>> {
        loop {
            let step = self.pending.pop_front()?;
            let outermost = self.callers(step).last()?;
            let spent = self.spent.entry(outermost.token).or_default();
            let was_left = *spent < MAX_STEPS;
            *spent += step.call.map_or(0, |_| if step.hold.is_sure { 1 } else { GUESS_COST });
            if step.call.is_none() || *spent < MAX_STEPS {
                return Some(step);
            }
            if was_left {
                self.doubt(outermost, "it gets to more code than is followed");
            }
        }
    }

    /// The uses of a field that is given the value, or of a function that returns it, unless they already have it.
    /// What may be another value is lost here, since guesses that follow guesses reach the whole program.
    pub fn spread(&mut self, step: Step<'a>, symbol: Symbol<'a>) -> Vec<(Syntax<'a>, Certainty)> {
        if !step.hold.is_sure {
            self.lose(step, format!("it may be handed on through `{}`", symbol.name()));
        } else if self.spread.insert((symbol.syntax(), symbol.name(), step.hold)) {
            return self.uses.of(self.sources, symbol);
        }
        Vec::new()
    }

    /// The step as it goes on inside the function that `call` calls.
    pub fn enter(&mut self, step: Step<'a>, call: Syntax<'a>) -> Step<'a> {
        let key = (call, self.path(step)[0]);
        let index = *self.entered.entry(key).or_insert(self.calls.len());
        self.calls.extend((index == self.calls.len()).then_some(step.to(call, step.hold)));
        Step { call: Some(index), ..step }
    }

    pub fn is_entered(&self, step: Step<'a>, call: Syntax<'a>) -> bool {
        self.entered.contains_key(&(call, self.path(step)[0]))
    }

    /// The step, and then those at the calls that it is in.
    fn callers(&self, step: Step<'a>) -> impl Iterator<Item = Step<'a>> {
        std::iter::successors(Some(step), |each| each.call.map(|index| self.calls[index]))
    }

    fn path(&self, step: Step<'a>) -> Vec<Syntax<'a>> {
        let mut path: Vec<_> = self.callers(step).map(|each| each.token).collect();
        path.reverse();
        path
    }

    /// An element or a member.
    pub fn part(&self, hold: Hold) -> Hold {
        match hold.wraps {
            0 if hold.is_whole => Hold { is_place: true, is_reference: false, ..hold },
            0 => {
                let part = if self.language == Language::Rust { hold } else { hold.deeper() };
                let is_reference = self.shape.is_reference_at(part.depth) && (part.depth > 0 || self.shape.cells > 0);
                Hold { is_place: true, is_reference, ..part }
            }
            _ => Hold { is_sure: hold.is_sure && hold.slot.is_none(), ..hold.unwrapped() },
        }
    }

    /// What a loop over it, or a method that picks from it, gives.
    pub fn element(&self, hold: Hold) -> Hold {
        if self.language == Language::Rust && hold.wraps == 0 { hold.value() } else { self.part(hold) }
    }

    fn record(&mut self, step: Step<'a>, effect: Effect) {
        self.changes.push(Some(Change { path: self.path(step), effect, certainty: step.hold.certainty }));
    }

    pub fn repay(&mut self, hold: Hold) {
        hold.loan.into_iter().for_each(|loan| self.changes[loan] = None);
    }

    pub fn write(&mut self, step: Step<'a>) {
        if step.hold.is_listed {
            return self.doubt(step, "it changes which objects a collection holds, and they have that field");
        }
        if step.hold.is_sure {
            self.repay(step.hold);
            return self.record(step, Effect::Write);
        }
        self.doubt(step, "it changes something that may be that field");
    }

    /// Taking a mutable reference is a write, unless a write through it is found.
    pub fn lend(&mut self, step: Step<'a>, reference: Syntax<'a>) {
        let mut hold = step.hold;
        if !hold.is_whole && hold.wraps == 0 && hold.is_sure && hold.loan.is_none() {
            hold.loan = Some(self.changes.len());
            self.record(step, Effect::Write);
        }
        // C#'s `ref` gives the place itself.
        self.go(step.to(reference, Hold { is_place: self.language == Language::Csharp, ..hold.reference() }));
    }

    pub fn doubt(&mut self, step: Step<'a>, cause: impl Into<String>) {
        self.record(step, Effect::Unknown(cause.into()));
    }

    /// The value gets to where it cannot be followed.
    pub fn lose(&mut self, step: Step<'a>, cause: impl Into<String>) {
        let is_element = step.hold.depth > 0 && !self.shape.is_known() && self.language != Language::Rust;
        match step.hold {
            Hold { is_whole: true, .. } => {}
            Hold { loan: Some(_), wraps: 0, .. } => self.write(step),
            _ if is_element => self.record(step, Effect::ElementLeaves),
            _ => self.doubt(step, cause),
        }
    }
}
