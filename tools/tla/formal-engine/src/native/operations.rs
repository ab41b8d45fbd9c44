//! Code for operators. Each guesses the usual kinds of its operands, and leaves any others to `Values::operate`.

use super::control::Exits;
use super::{Writer, calls};
use crate::tree::NodeId;
use crate::values::operators::Operator::{self, *};
use crate::values::store::HEADER_BYTES;
use crate::values::word::{ATOM, FUNCTION, SET, SORT_MASK, TAG_MASK};
use crate::values::{ABSENT, Value, mark};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, Block, InstBuilder, types};

/// From a function's address, which includes its tag.
const DOMAIN_OFFSET: usize = size_of::<u32>() - FUNCTION as usize;
const ITEMS_OFFSET: usize = HEADER_BYTES - FUNCTION as usize;

impl Writer<'_, '_> {
    pub(super) fn operate(&mut self, operator: Operator, operands: &[ir::Value]) -> ir::Value {
        let mut arguments = [&[self.number(operator as u32)], operands].concat();
        while arguments.len() < 4 {
            arguments.push(self.word(Value::NONE));
        }
        self.call(calls::operate as _, &arguments)
    }

    /// `quick` may leave for the block that it is given.
    fn guessing(
        &mut self,
        operator: Operator,
        operands: &[ir::Value],
        quick: impl FnOnce(&mut Self, Block) -> ir::Value,
    ) -> ir::Value {
        let (slow, end) = (self.cold_block(), self.meeting());
        let value = quick(self, slow);
        self.deliver(value, end);
        self.builder.switch_to_block(slow);
        let value = self.operate(operator, operands);
        self.deliver(value, end);
        self.meet(end)
    }

    fn require_small(&mut self, operands: &[ir::Value], otherwise: Block) {
        let all = operands[1..].iter().fold(operands[0], |all, operand| self.builder.ins().band(all, *operand));
        let are_small = self.masked(all, 1);
        self.require(are_small, otherwise);
    }

    fn require_bits(&mut self, value: ir::Value, mask: u32, bits: u32, otherwise: Block) {
        let masked = self.masked(value, mask);
        let is_so = self.is(masked, bits);
        self.require(is_so, otherwise);
    }

    /// A function's address and its domain.
    fn function(&mut self, value: ir::Value, otherwise: Block) -> (ir::Value, ir::Value) {
        self.require_bits(value, TAG_MASK, FUNCTION, otherwise);
        let address = self.address(value);
        (address, self.load(address, DOMAIN_OFFSET))
    }

    fn is_present(&mut self, index: ir::Value) -> ir::Value {
        let absent = self.number(ABSENT);
        self.builder.ins().icmp(IntCC::NotEqual, index, absent)
    }

    pub(super) fn sum(&mut self, operator: Operator, left: ir::Value, right: ir::Value) -> ir::Value {
        self.guessing(operator, &[left, right], |writer, slow| {
            writer.require_small(&[left, right], slow);
            let untagged = writer.masked(right, !1);
            let (sum, overflows) = match operator {
                Add => writer.builder.ins().sadd_overflow(left, untagged),
                _ => writer.builder.ins().ssub_overflow(left, untagged),
            };
            let fits = writer.builder.create_block();
            writer.builder.ins().brif(overflows, slow, &[], fits, &[]);
            writer.builder.switch_to_block(fits);
            sum
        })
    }

    fn result(&mut self, operator: Operator, operands: &[ir::Value], otherwise: Block) -> ir::Value {
        let fillers = [Value::NONE, Value::NONE, mark(operator as u8)];
        let keys = [0, 1, 2].map(|at| operands.get(at).copied().unwrap_or_else(|| self.word(fillers[at])));
        self.remembered(keys, otherwise)
    }

    /// The length in a header, as an integer.
    fn length(&mut self, header: ir::Value) -> ir::Value {
        let len = self.load(header, 0);
        let doubled = self.builder.ins().iadd(len, len);
        self.builder.ins().iadd_imm_u(doubled, 1)
    }

    pub(super) fn operation(&mut self, operator: Operator, parts: &[NodeId]) -> ir::Value {
        let operands = Vec::from_iter(parts.iter().map(|part| self.value(*part)));
        match (operator, &operands[..]) {
            (Add | Subtract, &[left, right]) => self.sum(operator, left, right),
            (Domain, &[function]) => {
                self.guessing(operator, &operands, |writer, slow| writer.function(function, slow).1)
            }
            (Cardinality, &[set]) => self.guessing(operator, &operands, |writer, slow| {
                writer.require_bits(set, TAG_MASK, SET, slow);
                let header = writer.address(set);
                writer.length(header)
            }),
            (Length, &[sequence]) => self.guessing(operator, &operands, |writer, slow| {
                let (_, domain) = writer.function(sequence, slow);
                let header = writer.address(domain);
                let counts_from_one = writer.load(header, size_of::<u32>());
                writer.require(counts_from_one, slow);
                writer.length(header)
            }),
            (Apply, &[function, key]) => self.guessing(operator, &operands, |writer, slow| {
                let (address, domain) = writer.function(function, slow);
                let index = writer.position(domain, key, slow);
                let is_present = writer.is_present(index);
                writer.require(is_present, slow);
                let index = writer.builder.ins().uextend(types::I64, index);
                let offset = writer.builder.ins().ishl_imm_u(index, 2);
                let item = writer.builder.ins().iadd(address, offset);
                writer.load(item, ITEMS_OFFSET)
            }),
            _ if operator.is_remembered() => {
                self.guessing(operator, &operands, |writer, slow| writer.result(operator, &operands, slow))
            }
            _ => self.operate(operator, &operands),
        }
    }

    pub(super) fn test(&mut self, operator: Operator, parts: &[NodeId], [yes, no]: Exits) {
        let operands = Vec::from_iter(parts.iter().map(|part| self.value(*part)));
        let slow = self.cold_block();
        let holds = match (operator, &operands[..]) {
            (Equal, &[left, right]) => {
                let (are_same, differ) =
                    (self.builder.ins().icmp(IntCC::Equal, left, right), self.builder.create_block());
                self.builder.ins().brif(are_same, yes, &[], differ, &[]);
                self.builder.switch_to_block(differ);
                let are_alike = self.are_plainly_alike(parts, [left, right]);
                self.builder.ins().brif(are_alike, no, &[], slow, &[]);
                None
            }
            (Less | AtMost, &[left, right]) => {
                self.require_small(&operands, slow);
                let order = if operator == Less { IntCC::SignedLessThan } else { IntCC::SignedLessThanOrEqual };
                Some(self.builder.ins().icmp(order, left, right))
            }
            (Between, &[value, low, high]) => {
                self.require_small(&operands, slow);
                let is_above = self.builder.ins().icmp(IntCC::SignedLessThanOrEqual, low, value);
                self.require(is_above, no);
                Some(self.builder.ins().icmp(IntCC::SignedLessThanOrEqual, value, high))
            }
            (HasKey, &[function, key]) => {
                let (_, domain) = self.function(function, slow);
                let index = self.position(domain, key, slow);
                Some(self.is_present(index))
            }
            (Member, &[item, set]) => {
                let index = self.position(set, item, slow);
                Some(self.is_present(index))
            }
            (Subset, _) => {
                let value = self.result(operator, &operands, slow);
                Some(self.is(value, Value::TRUE.0))
            }
            (IsInteger | IsFunction, &[value]) => {
                let (mask, bits) = if operator == IsInteger { (1, 1) } else { (TAG_MASK, FUNCTION) };
                self.require_bits(value, mask, bits, slow);
                self.builder.ins().jump(yes, &[]);
                None
            }
            _ => {
                self.builder.ins().jump(slow, &[]);
                None
            }
        };
        if let Some(holds) = holds {
            self.builder.ins().brif(holds, yes, &[], no, &[]);
        }
        self.builder.switch_to_block(slow);
        let value = self.operate(operator, &operands);
        self.branch_on_boolean(value, [yes, no]);
    }

    /// Whether two distinct words show that TLC could compare their values.
    fn are_plainly_alike(&mut self, parts: &[NodeId], [left, right]: [ir::Value; 2]) -> ir::Value {
        let known = self.constant(parts[1]).map(|it| (it, left)).or(self.constant(parts[0]).map(|it| (it, right)));
        let (word, mask, bits) = match known {
            Some((value, _)) if value.is_untyped_model_value() => return self.number(1),
            Some((value, other)) if value.is_small() => (other, 1, 1),
            Some((value, other)) if value.tag() == ATOM => (other, SORT_MASK, value.0 & SORT_MASK),
            Some((value, other)) if value.is_compound() && self.machine.values.store.items(value).is_empty() => {
                (other, TAG_MASK, value.tag())
            }
            _ => {
                let (both, differences) = (self.builder.ins().band(left, right), self.builder.ins().bxor(left, right));
                let (are_small, sort, tag) =
                    (self.masked(both, 1), self.masked(differences, SORT_MASK), self.masked(left, TAG_MASK));
                let (has_same_sort, is_atom) = (self.is(sort, 0), self.is(tag, ATOM));
                let are_like_atoms = self.builder.ins().band(has_same_sort, is_atom);
                let are_like_atoms = self.builder.ins().uextend(types::I32, are_like_atoms);
                return self.builder.ins().bor(are_small, are_like_atoms);
            }
        };
        let masked = self.masked(word, mask);
        self.is(masked, bits)
    }
}
