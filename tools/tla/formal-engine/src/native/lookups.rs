//! Code that looks in the machine's caches, and calls it only if they lack the answer.

use super::{Writer, calls};
use crate::machine::{Machine, UnitState};
use crate::units::UnitId;
use crate::values::word::{GOLDEN, weight};
use crate::values::{POSITION_BITS, Position, RESULT_BITS, Value};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, Block, InstBuilder, MemFlagsData, types};
use std::mem::offset_of;

const WORD: usize = size_of::<Value>();

impl Writer<'_, '_> {
    fn load_wide(&mut self, base: ir::Value, offset: usize) -> ir::Value {
        self.builder.ins().load(types::I64, MemFlagsData::trusted(), base, offset as i32)
    }

    fn hash(&mut self, keys: &[ir::Value]) -> ir::Value {
        let terms = Vec::from_iter(keys.iter().enumerate().map(|(index, key)| {
            let key = self.builder.ins().uextend(types::I64, *key);
            self.builder.ins().imul_imm_s(key, weight(index) as i64)
        }));
        let sum = terms.into_iter().reduce(|sum, term| self.builder.ins().iadd(sum, term));
        sum.unwrap_or_else(|| self.builder.ins().iconst(types::I64, 0))
    }

    /// The value of an entry that has it before its keys. Leaves for `otherwise` if it is empty or has other keys.
    fn entry(
        &mut self,
        table: (ir::Value, usize),
        place: ir::Value,
        keys: &[ir::Value],
        otherwise: Block,
    ) -> ir::Value {
        let offset = self.builder.ins().imul_imm_u(place, ((keys.len() + 1) * WORD) as i64);
        let entry = self.builder.ins().iadd(table.0, offset);
        let differences = Vec::from_iter(keys.iter().enumerate().map(|(index, key)| {
            let known = self.load(entry, table.1 + (index + 1) * WORD);
            self.builder.ins().bxor(known, *key)
        }));
        let difference = differences.into_iter().reduce(|all, one| self.builder.ins().bor(all, one));
        let value = self.load(entry, table.1);
        // The first key is never 0, so the keys of an empty entry differ.
        let is_found = difference.map_or(value, |difference| self.is(difference, 0));
        self.require(is_found, otherwise);
        value
    }

    /// As `Machine::enter`.
    pub(super) fn enter(&mut self, unit: UnitId) -> ir::Value {
        let Some(slots) = &self.machine.program.units[unit as usize].keys else {
            let unit = self.number(unit);
            return self.call(calls::execute as _, &[unit]);
        };
        let field = |offset| unit as usize * size_of::<UnitState>() + offset;
        let (missing, end) = (self.builder.create_block(), self.meeting());
        let keys = Vec::from_iter(slots.iter().map(|slot| self.read(*slot)));
        let (hash, shift) = (self.hash(&keys), self.load_wide(self.units, field(offset_of!(UnitState, memo.shift))));
        let (place, table) = (self.builder.ins().ushr(hash, shift), field(offset_of!(UnitState, memo.address)));
        let table = self.load_wide(self.units, table);
        let value = self.entry((table, 0), place, &keys, missing);
        let counter = field(offset_of!(UnitState, memo.hits));
        let hits = self.load_wide(self.units, counter);
        let hits = self.builder.ins().iadd_imm_u(hits, 1);
        self.store(hits, self.units, counter);
        self.deliver(value, end);
        self.builder.switch_to_block(missing);
        let unit = self.number(unit);
        let value = self.call(calls::remember as _, &[unit]);
        self.deliver(value, end);
        self.meet(end)
    }

    /// As `Values::remembered`, if that has been asked already.
    pub(super) fn remembered(&mut self, keys: [ir::Value; 3], otherwise: Block) -> ir::Value {
        let hash = self.hash(&keys);
        let place = self.builder.ins().ushr_imm_u(hash, i64::from(64 - RESULT_BITS));
        self.entry((self.this, offset_of!(Machine, values.results)), place, &keys, otherwise)
    }

    /// As `Values::position`, if that has been asked already.
    pub(super) fn position(&mut self, set: ir::Value, key: ir::Value, otherwise: Block) -> ir::Value {
        let [key, set] = [key, set].map(|word| self.builder.ins().uextend(types::I64, word));
        let high = self.builder.ins().ishl_imm_u(set, 32);
        let pair = self.builder.ins().bor(key, high);
        let hash = self.builder.ins().imul_imm_s(pair, GOLDEN as i64);
        let place = self.builder.ins().ushr_imm_u(hash, i64::from(64 - POSITION_BITS));
        let offset = self.builder.ins().ishl_imm_u(place, i64::from(size_of::<Position>().ilog2()));
        let (entry, table) = (self.builder.ins().iadd(self.this, offset), offset_of!(Machine, values.positions));
        let known = self.load_wide(entry, table);
        let is_known = self.builder.ins().icmp(IntCC::Equal, known, pair);
        self.require(is_known, otherwise);
        self.load(entry, table + offset_of!(Position, index))
    }
}
