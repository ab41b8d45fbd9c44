//! Code for conditions, bindings, loops and steps.

use super::{Writer, calls};
use crate::machine::Machine;
use crate::tree::{Loop, Node, NodeId, Slot};
use crate::values::Value;
use crate::values::operators::Operator;
use crate::values::store::HEADER_BYTES;
use crate::values::word::TAG_MASK;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, Block, InstBuilder, StackSlotData, StackSlotKind, types};
use std::mem::offset_of;

/// Where to go if a condition holds, and where if not.
pub type Exits = [Block; 2];

/// A word in memory that must get its value back.
type Saved = Option<(ir::Value, ir::Value, usize)>;

fn place(slot: Slot) -> usize {
    slot as usize * size_of::<Value>()
}

impl Writer<'_, '_> {
    pub(super) fn constant(&self, id: NodeId) -> Option<Value> {
        match self.node(id) {
            Node::Constant(value) => Some(*value),
            Node::Unit(unit) => self.machine.units[*unit as usize].memo.constant(),
            _ => None,
        }
    }

    pub(super) fn value(&mut self, id: NodeId) -> ir::Value {
        if let Some(value) = self.constant(id) {
            return self.word(value);
        }
        match self.node(id) {
            Node::Read(slot) => self.read(*slot),
            Node::Fail(..) => self.call(calls::fail as _, &[]),
            Node::Emit => self.call(calls::emit as _, &[]),
            Node::Unit(unit) => self.enter(*unit),
            Node::Operate(operator, parts) if !operator.is_test() => self.operation(*operator, parts),
            Node::Build(_, parts) | Node::Call(_, parts) => {
                let room = StackSlotData::new(StackSlotKind::ExplicitSlot, place(parts.len() as u32 + 1) as u32, 2);
                let room = self.builder.create_sized_stack_slot(room);
                for (index, part) in parts.iter().enumerate() {
                    let value = self.value(*part);
                    self.builder.ins().stack_store(types::I64, value, room, place(index as u32) as i32);
                }
                let arguments = [self.number(id), self.builder.ins().stack_addr(types::I64, room, 0)];
                self.call(calls::combine as _, &arguments)
            }
            Node::If([condition, branches @ ..]) => {
                let (exits, end) = (self.exits(), self.meeting());
                self.branch(*condition, exits);
                for (block, branch) in exits.into_iter().zip(branches) {
                    self.builder.switch_to_block(block);
                    let value = self.value(*branch);
                    self.deliver(value, end);
                }
                self.meet(end)
            }
            Node::Bind(slot, [value, body]) => {
                let (value, saved) = (self.value(*value), self.save(*slot, *body));
                let result = self.within(*slot, value, saved, |writer| writer.value(*body));
                self.restore(saved);
                result
            }
            Node::Assign(slots, parts) => {
                self.assign(slots, parts);
                self.value(parts[slots.len()])
            }
            Node::Repeat([ways, then]) => {
                let (ways, never, end) = (self.value(*ways), self.word(Value::FALSE), self.meeting());
                let (is_never, some) = (self.is(ways, Value::small(0).0), self.builder.create_block());
                self.builder.ins().brif(is_never, end, &[never.into()], some, &[]);
                self.builder.switch_to_block(some);
                let outer = self.load(self.this, offset_of!(Machine, step.ways));
                self.call(calls::repeat as _, &[ways]);
                let value = self.value(*then);
                self.store(outer, self.this, offset_of!(Machine, step.ways));
                self.deliver(value, end);
                self.meet(end)
            }
            Node::Mark(bit, then) => {
                let (outer, bit) = (self.load(self.this, offset_of!(Machine, step.marks)), self.number(1 << bit));
                let marks = self.builder.ins().bor(outer, bit);
                self.store(marks, self.this, offset_of!(Machine, step.marks));
                let value = self.value(*then);
                self.store(outer, self.this, offset_of!(Machine, step.marks));
                value
            }
            Node::Named(_, body) => self.value(*body),
            Node::Loop(kind, slot, [set, body]) => self.over(*kind, *slot, *set, *body),
            Node::Constant(_) | Node::Operate(..) | Node::And(_) | Node::Or(_) => {
                let (exits, end) = (self.exits(), self.meeting());
                self.branch(id, exits);
                for (block, truth) in exits.into_iter().zip([Value::TRUE, Value::FALSE]) {
                    self.builder.switch_to_block(block);
                    let truth = self.word(truth);
                    self.deliver(truth, end);
                }
                self.meet(end)
            }
        }
    }

    pub(super) fn read(&mut self, slot: Slot) -> ir::Value {
        let bound = self.bound.iter().rfind(|(bound, _)| *bound == slot).map(|(_, value)| *value);
        bound.unwrap_or_else(|| self.load(self.slots, place(slot)))
    }

    pub(super) fn exits(&mut self) -> Exits {
        [self.builder.create_block(), self.builder.create_block()]
    }

    /// Ends the current block.
    pub(super) fn branch(&mut self, id: NodeId, [yes, no]: Exits) {
        if let Some(truth @ (Value::TRUE | Value::FALSE)) = self.constant(id) {
            self.builder.ins().jump(if truth == Value::TRUE { yes } else { no }, &[]);
            return;
        }
        match self.node(id) {
            whole @ (Node::And(parts) | Node::Or(parts)) => {
                let is_all = matches!(whole, Node::And(_));
                for part in parts {
                    let next = self.builder.create_block();
                    self.branch(*part, if is_all { [next, no] } else { [yes, next] });
                    self.builder.switch_to_block(next);
                }
                self.builder.ins().jump(if is_all { yes } else { no }, &[]);
            }
            Node::If([condition, branches @ ..]) => {
                let exits = self.exits();
                self.branch(*condition, exits);
                for (block, branch) in exits.into_iter().zip(branches) {
                    self.builder.switch_to_block(block);
                    self.branch(*branch, [yes, no]);
                }
            }
            Node::Assign(slots, parts) => {
                self.assign(slots, parts);
                self.branch(parts[slots.len()], [yes, no]);
            }
            Node::Operate(Operator::Not, parts) => self.branch(parts[0], [no, yes]),
            Node::Operate(operator, parts) if operator.is_test() => self.test(*operator, parts, [yes, no]),
            node => {
                let value = self.value(id);
                if matches!(
                    node,
                    Node::Emit | Node::Repeat(_) | Node::Mark(..) | Node::Loop(Loop::Exists | Loop::Forall, ..)
                ) {
                    return self.branch_on_boolean(value, [yes, no]);
                }
                let (other, wrong) = (self.builder.create_block(), self.cold_block());
                self.branch_on_boolean(value, [yes, other]);
                self.builder.switch_to_block(other);
                let is_false = self.is(value, Value::FALSE.0);
                self.builder.ins().brif(is_false, no, &[], wrong, &[]);
                self.builder.switch_to_block(wrong);
                self.call(calls::fail as _, &[]);
                self.builder.ins().jump(no, &[]);
            }
        }
    }

    pub(super) fn branch_on_boolean(&mut self, value: ir::Value, [yes, no]: Exits) {
        let is_true = self.is(value, Value::TRUE.0);
        self.builder.ins().brif(is_true, yes, &[], no, &[]);
    }

    fn assign(&mut self, slots: &[Slot], parts: &[NodeId]) {
        for (slot, part) in slots.iter().zip(parts) {
            let value = self.value(*part);
            self.store(value, self.slots, place(*slot));
        }
    }

    /// Whether it runs other code, which finds the slots in memory.
    fn leaves_unit(&self, id: NodeId) -> bool {
        let node = self.node(id);
        matches!(node, Node::Unit(_) | Node::Call(..) | Node::Emit)
            || node.parts().iter().any(|part| self.leaves_unit(*part))
    }

    fn save(&mut self, slot: Slot, body: NodeId) -> Saved {
        self.leaves_unit(body).then(|| (self.load(self.slots, place(slot)), self.slots, place(slot)))
    }

    fn restore(&mut self, saved: Saved) {
        saved.into_iter().for_each(|(value, base, offset)| self.store(value, base, offset));
    }

    fn within<T>(&mut self, slot: Slot, value: ir::Value, saved: Saved, write: impl FnOnce(&mut Self) -> T) -> T {
        saved.into_iter().for_each(|(_, base, offset)| self.store(value, base, offset));
        self.bound.push((slot, value));
        let written = write(self);
        self.bound.pop();
        written
    }

    /// The addresses of a set's first element and of its end, and the set.
    fn extent(&mut self, id: NodeId) -> [ir::Value; 3] {
        let (set, wrong, checked) = (self.value(id), self.cold_block(), self.meeting());
        let tag = self.masked(set, TAG_MASK);
        self.builder.ins().brif(tag, wrong, &[], checked, &[set.into()]);
        self.builder.switch_to_block(wrong);
        self.call(calls::fail as _, &[]);
        let empty = self.word(self.machine.values.empty_set);
        self.deliver(empty, checked);
        let set = self.meet(checked);
        let header = self.address(set);
        let len = self.load(header, 0);
        let len = self.builder.ins().uextend(types::I64, len);
        let bytes = self.builder.ins().ishl_imm_u(len, 2);
        let first = self.builder.ins().iadd_imm_u(header, HEADER_BYTES as i64);
        [first, self.builder.ins().iadd(first, bytes), set]
    }

    fn over(&mut self, kind: Loop, slot: Slot, set: NodeId, body: NodeId) -> ir::Value {
        let ([first, end, set], saved) = (self.extent(set), self.save(slot, body));
        let start = match kind {
            Loop::Filter | Loop::Image | Loop::Function => self.call(calls::gathered as _, &[]),
            _ => self.word(Value::small((kind == Loop::Product).into())),
        };
        let ([head, turn], [found, exhausted]) = (self.exits(), self.exits());
        let (next, done) = (self.builder.create_block(), self.meeting());
        let [cursor, carried] = [types::I64, types::I32].map(|kind| self.builder.append_block_param(head, kind));
        self.builder.ins().jump(head, &[first.into(), start.into()]);
        self.builder.switch_to_block(head);
        let has_more = self.builder.ins().icmp(IntCC::UnsignedLessThan, cursor, end);
        self.builder.ins().brif(has_more, turn, &[], exhausted, &[]);

        self.builder.switch_to_block(turn);
        let element = self.load(cursor, 0);
        let carried_on = self.within(slot, element, saved, |writer| writer.turn(kind, body, carried, [found, next]));
        self.builder.switch_to_block(next);
        let cursor = self.builder.ins().iadd_imm_u(cursor, size_of::<Value>() as i64);
        self.builder.ins().jump(head, &[cursor.into(), carried_on.into()]);

        if !matches!(kind, Loop::Image | Loop::Function | Loop::Sum) {
            self.builder.switch_to_block(found);
            let value = match kind {
                Loop::Filter => self.call(calls::gather as _, &[element]),
                Loop::Choose => element,
                Loop::Product => self.word(Value::small(0)),
                _ => self.word(Value::of(kind == Loop::Exists)),
            };
            if kind == Loop::Filter {
                self.builder.ins().jump(next, &[]);
            } else {
                self.deliver(value, done);
            }
        }
        self.builder.switch_to_block(exhausted);
        let value = match kind {
            Loop::Exists | Loop::Forall => self.word(Value::of(kind == Loop::Forall)),
            Loop::Choose => self.call(calls::fail as _, &[]),
            Loop::Sum | Loop::Product => carried,
            Loop::Filter | Loop::Image | Loop::Function => {
                let kind = self.number(kind as u32);
                self.call(calls::collect as _, &[kind, set, carried])
            }
        };
        self.deliver(value, done);
        let value = self.meet(done);
        self.restore(saved);
        value
    }

    /// One turn of a loop. Returns the total that it carries to the next.
    fn turn(&mut self, kind: Loop, body: NodeId, total: ir::Value, [found, next]: Exits) -> ir::Value {
        if matches!(kind, Loop::Exists | Loop::Choose | Loop::Filter | Loop::Forall) {
            self.branch(body, if kind == Loop::Forall { [next, found] } else { [found, next] });
            return total;
        }
        let value = self.value(body);
        if kind == Loop::Product {
            let (is_zero, other) = (self.is(value, Value::small(0).0), self.builder.create_block());
            self.builder.ins().brif(is_zero, found, &[], other, &[]);
            self.builder.switch_to_block(other);
        }
        let total = match kind {
            Loop::Sum => self.sum(Operator::Add, total, value),
            Loop::Product => self.operate(Operator::Multiply, &[total, value]),
            _ => {
                self.call(calls::gather as _, &[value]);
                total
            }
        };
        self.builder.ins().jump(next, &[]);
        total
    }
}
