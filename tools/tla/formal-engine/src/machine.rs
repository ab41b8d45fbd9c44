//! The plain evaluator, which defines what a program means. It runs each unit until there is native code for it.

use crate::memo::Memo;
use crate::model::TermId;
use crate::program::Program;
use crate::tree::{Loop, Node, NodeId, Shape, Slot};
use crate::units::UnitId;
use crate::values::operators::Operator;
use crate::values::store::Store;
use crate::values::word::WIDE_INTEGER;
use crate::values::{Failure, Value, Values};

/// Each thread has this much. A recursion may take a quarter.
pub const STACK_BYTES: usize = 256 << 20;

/// Takes the machine, its slots and its units.
pub type NativeCode = unsafe extern "C" fn(*mut Machine<'_>, *mut Value, *mut UnitState) -> Value;

#[derive(Clone, Copy, Debug)]
pub struct Fault {
    pub failure: Failure,
    pub term: TermId,
}

#[derive(Clone, Copy, Default)]
pub struct Step {
    pub parent: u32,
    /// Its place among the steps from that state.
    pub ordinal: u32,
    pub action: u32,
    /// How many times TLC would generate it.
    pub ways: u32,
    /// The definitions of `must_fire` that it goes through.
    pub marks: u32,
}

/// Steps, and the state that each leads to.
#[derive(Default)]
pub struct Steps {
    pub steps: Vec<Step>,
    pub states: Vec<Value>,
}

impl Steps {
    pub fn truncate(&mut self, len: usize, variables: usize) {
        self.steps.truncate(len);
        self.states.truncate(len * variables);
    }
}

pub struct UnitState {
    pub code: Option<NativeCode>,
    /// How often the evaluator has run it, or a loop in it.
    pub heat: u32,
    /// Unused if the unit has no keys.
    pub memo: Memo,
}

pub struct Machine<'a> {
    pub values: Values<'a>,
    pub program: &'a Program,
    pub slots: Vec<Value>,
    pub units: Vec<UnitState>,
    /// What the loops under way have made so far.
    pub gathered: Vec<Value>,
    /// What the next `Emit` records.
    pub step: Step,
    pub emitted: Steps,
    max_emitted: usize,
    spare_memo_bytes: usize,
    running: UnitId,
    stack_floor: usize,
    avoids_native_code: bool,
    failed_term: Option<TermId>,
}

#[inline(always)]
fn stack_pointer() -> usize {
    let local = 0u8;
    &raw const local as usize
}

impl<'a> Machine<'a> {
    pub fn new(program: &'a Program, store: &'a Store, heap_bytes: usize, memo_bytes: usize) -> Box<Self> {
        let memos = program
            .units
            .iter()
            .map(|unit| unit.keys.clone().map(|keys| Memo::new(keys, unit.cost)).unwrap_or_default());
        Box::new(Self {
            values: Values::new(store, program.orders_by_domain),
            program,
            slots: vec![Value::FALSE; program.slots],
            units: memos.map(|memo| UnitState { code: None, heat: 0, memo }).collect(),
            gathered: Vec::new(),
            step: Step::default(),
            emitted: Steps::default(),
            max_emitted: heap_bytes / (size_of::<Step>() + size_of::<Value>() * program.variables),
            spare_memo_bytes: memo_bytes,
            running: 0,
            stack_floor: 0,
            avoids_native_code: false,
            failed_term: None,
        })
    }

    #[inline]
    pub fn run(&mut self, unit: UnitId) -> Result<Value, Fault> {
        self.stack_floor = stack_pointer().saturating_sub(STACK_BYTES / 4);
        let (step, emitted) = (self.step, self.emitted.steps.len());
        let value = self.enter(unit);
        if self.values.has_failed() { Err(self.explain(unit, step, emitted)) } else { Ok(value) }
    }

    /// Native code does not say where it failed, so the evaluator tries the same.
    #[cold]
    fn explain(&mut self, unit: UnitId, step: Step, emitted: usize) -> Fault {
        self.values.take_failure();
        self.emitted.truncate(emitted, self.program.variables);
        (self.step, self.failed_term, self.avoids_native_code) = (step, None, true);
        self.enter(unit);
        self.avoids_native_code = false;
        let failure = self.values.take_failure().unwrap_or(Failure::Unsupported("code that failed only once"));
        Fault { failure, term: self.failed_term.unwrap_or(0) }
    }

    pub fn holds(&mut self, unit: UnitId) -> Result<bool, Fault> {
        let value = self.run(unit)?;
        let holds = self.values.truth(value);
        self.check(self.program.units[unit as usize].body).map(|()| holds)
    }

    /// For work on values outside any unit.
    pub fn check(&self, blamed: NodeId) -> Result<(), Fault> {
        let fault = |failure| Fault { failure, term: self.program.origins[blamed as usize] };
        self.values.take_failure().map(fault).map_or(Ok(()), Err)
    }

    #[inline]
    pub fn enter(&mut self, unit: UnitId) -> Value {
        if self.program.units[unit as usize].keys.is_none() {
            return self.execute(unit);
        }
        self.units[unit as usize].memo.look_up(&self.slots).unwrap_or_else(|| self.remember(unit))
    }

    /// After a lookup has missed.
    pub fn remember(&mut self, unit: UnitId) -> Value {
        let value = self.execute(unit);
        if !self.values.has_failed() {
            self.units[unit as usize].memo.store(&self.slots, value, &mut self.spare_memo_bytes);
        }
        value
    }

    #[inline]
    pub fn execute(&mut self, unit: UnitId) -> Value {
        if let Some(code) = self.units[unit as usize].code.filter(|_| !self.avoids_native_code) {
            let (slots, units) = (self.slots.as_mut_ptr(), self.units.as_mut_ptr());
            // SAFETY: the code was compiled for this program and this store, and its compiler outlives the machine.
            return unsafe { code(self, slots, units) };
        }
        self.interpret(unit)
    }

    #[inline(never)]
    fn interpret(&mut self, unit: UnitId) -> Value {
        let outer = std::mem::replace(&mut self.running, unit);
        self.warm();
        let value = self.evaluate(self.program.units[unit as usize].body);
        self.running = outer;
        value
    }

    fn warm(&mut self) {
        let heat = &mut self.units[self.running as usize].heat;
        *heat = heat.saturating_add(1);
    }

    /// Leaves other values in `arguments`.
    pub fn call(&mut self, function: u32, arguments: &mut [Value]) -> Value {
        if self.values.has_failed() || stack_pointer() < self.stack_floor {
            return self.values.error("a recursion that goes too deep");
        }
        let function = &self.program.functions[function as usize];
        let mut swap = |slots: &mut [Value]| {
            let pairs = function.parameters.iter().zip(&mut *arguments);
            pairs.for_each(|(slot, argument)| std::mem::swap(&mut slots[*slot as usize], argument));
        };
        swap(&mut self.slots);
        let value = self.enter(function.unit);
        swap(&mut self.slots);
        value
    }

    /// True ends the search for steps, which is only right after a failure.
    pub fn emit(&mut self) -> Value {
        if self.emitted.steps.len() >= self.max_emitted {
            self.values.fail(Failure::OutOfMemory);
        }
        if self.values.has_failed() {
            return Value::TRUE;
        }
        let variables = self.program.variables;
        self.emitted.states.extend_from_slice(&self.slots[variables..2 * variables]);
        self.emitted.steps.push(self.step);
        self.step.ordinal += 1;
        Value::FALSE
    }

    pub fn repeat(&mut self, ways: Value) {
        self.step.ways = self.step.ways.saturating_mul(self.values.number(ways) as u32);
    }

    pub fn build(&mut self, shape: Shape, items: &mut [Value]) -> Value {
        match shape {
            Shape::Set => self.values.set(items),
            Shape::Function(domain) if let [first, second] = *items => {
                // With that tag it is no value, and so the operand of no operator.
                let key = [Value(domain.0 | WIDE_INTEGER), first, second];
                self.values.remembered(key, |values| values.function(domain, items))
            }
            Shape::Function(domain) => self.values.function(domain, items),
            Shape::Product(domain) => self.values.product(domain, items),
        }
    }

    /// Makes a loop's value of what it has gathered since `start`.
    pub fn collect(&mut self, kind: Loop, set: Value, start: usize) -> Value {
        let items = &mut self.gathered[start..];
        let value = match kind {
            Loop::Filter => self.values.sorted_set(items),
            Loop::Image => self.values.set(items),
            _ => self.values.function(set, items),
        };
        self.gathered.truncate(start);
        value
    }

    fn truth(&mut self, node: NodeId) -> bool {
        let value = self.evaluate(node);
        self.values.truth(value)
    }

    fn evaluate(&mut self, id: NodeId) -> Value {
        let value = match &self.program.nodes[id as usize] {
            Node::Constant(value) => return *value,
            Node::Read(slot) => return self.slots[*slot as usize],
            Node::Fail(failure, _) => self.values.fail(*failure),
            Node::Operate(operator, parts) => {
                let operands = [0, 1, 2].map(|at| parts.get(at).map_or(Value::NONE, |part| self.evaluate(*part)));
                self.values.operate(*operator, operands)
            }
            Node::Build(shape, parts) => {
                let mut items = Vec::from_iter(parts.iter().map(|part| self.evaluate(*part)));
                self.build(*shape, &mut items)
            }
            Node::And(parts) => Value::of(parts.iter().all(|part| self.truth(*part))),
            Node::Or(parts) => Value::of(parts.iter().any(|part| self.truth(*part))),
            Node::If([condition, then, otherwise]) => {
                let branch = if self.truth(*condition) { then } else { otherwise };
                self.evaluate(*branch)
            }
            Node::Bind(slot, [value, body]) => {
                let value = self.evaluate(*value);
                self.within(*slot, value, *body)
            }
            Node::Loop(kind, slot, [set, body]) => {
                let set = self.evaluate(*set);
                self.over(*kind, *slot, set, *body)
            }
            Node::Call(function, parts) => {
                let mut arguments = Vec::from_iter(parts.iter().map(|part| self.evaluate(*part)));
                self.call(*function, &mut arguments)
            }
            Node::Assign(slots, parts) => {
                for (slot, part) in slots.iter().zip(parts) {
                    self.slots[*slot as usize] = self.evaluate(*part);
                }
                self.evaluate(parts[slots.len()])
            }
            Node::Repeat([ways, then]) => {
                let (ways, outer) = (self.evaluate(*ways), self.step.ways);
                self.repeat(ways);
                let value = if ways == Value::small(0) { Value::FALSE } else { self.evaluate(*then) };
                self.step.ways = outer;
                value
            }
            Node::Mark(bit, then) => {
                let outer = self.step.marks;
                self.step.marks |= 1 << bit;
                let value = self.evaluate(*then);
                self.step.marks = outer;
                value
            }
            Node::Named(_, body) => self.evaluate(*body),
            Node::Emit => self.emit(),
            Node::Unit(unit) => self.enter(*unit),
        };
        if self.values.has_failed() {
            self.failed_term.get_or_insert(self.program.origins[id as usize]);
        }
        value
    }

    fn within(&mut self, slot: Slot, value: Value, body: NodeId) -> Value {
        let outer = std::mem::replace(&mut self.slots[slot as usize], value);
        let result = self.evaluate(body);
        self.slots[slot as usize] = outer;
        result
    }

    fn over(&mut self, kind: Loop, slot: Slot, set: Value, body: NodeId) -> Value {
        let (start, mut total) = (self.gathered.len(), Value::small((kind == Loop::Product).into()));
        for element in self.values.elements(set) {
            self.warm();
            let value = self.within(slot, *element, body);
            match kind {
                Loop::Exists if self.values.truth(value) => return Value::TRUE,
                Loop::Forall if !self.values.truth(value) => return Value::FALSE,
                Loop::Choose if self.values.truth(value) => return *element,
                Loop::Filter if self.values.truth(value) => self.gathered.push(*element),
                Loop::Image | Loop::Function => self.gathered.push(value),
                Loop::Sum => total = self.values.operate(Operator::Add, [total, value, Value::NONE]),
                Loop::Product if value == Value::small(0) => return value,
                Loop::Product => total = self.values.operate(Operator::Multiply, [total, value, Value::NONE]),
                _ => {}
            }
        }
        match kind {
            Loop::Exists | Loop::Forall => Value::of(kind == Loop::Forall),
            Loop::Choose => self.values.error("a CHOOSE that nothing satisfies"),
            Loop::Sum | Loop::Product => total,
            Loop::Filter | Loop::Image | Loop::Function => self.collect(kind, set, start),
        }
    }
}
