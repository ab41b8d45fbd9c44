//! Compiles the units that the evaluator finds hot. So a small search compiles nothing, and a large one no cold code.

mod calls;
mod control;
mod lookups;
mod operations;

use crate::machine::{Machine, NativeCode};
use crate::tree::{NodeId, Slot};
use crate::units::UnitId;
use crate::values::Value;
use anyhow::Result;
use cranelift_codegen::ir::{self, AbiParam, Block, InstBuilder, MemFlagsData, Signature, types};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};
use rustc_hash::FxHashMap;

/// It owns the code, so it must outlive each machine that has some.
pub struct Compiler(Option<JITModule>);

impl Compiler {
    pub fn new() -> Result<Self> {
        let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
        let flags = [("opt_level", "none"), ("enable_verifier", verifies)];
        Ok(Self(Some(JITModule::new(JITBuilder::with_flags(&flags, default_libcall_names())?))))
    }

    /// `machine` lends the constants that it has evaluated.
    pub fn compile(&mut self, units: &[UnitId], machine: &Machine<'_>) -> Result<Vec<NativeCode>> {
        let Some(module) = &mut self.0 else { return Ok(Vec::new()) };
        let (mut context, mut scratch, mut ids) = (module.make_context(), FunctionBuilderContext::new(), Vec::new());
        for unit in units {
            context.func.signature.params = vec![AbiParam::new(types::I64); 3];
            context.func.signature.returns = vec![AbiParam::new(types::I32)];
            let id = module.declare_anonymous_function(&context.func.signature)?;
            let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
            let entry = builder.create_block();
            builder.append_block_params_for_function_params(entry);
            builder.switch_to_block(entry);
            let [this, slots, units] = [0, 1, 2].map(|index| builder.block_params(entry)[index]);
            let mut writer =
                Writer { builder, machine, this, slots, units, bound: Vec::new(), signatures: FxHashMap::default() };
            let value = writer.value(machine.program.units[*unit as usize].body);
            writer.builder.ins().return_(&[value]);
            writer.builder.seal_all_blocks();
            writer.builder.finalize(module.target_config());
            module.define_function(id, &mut context)?;
            module.clear_context(&mut context);
            ids.push(id);
        }
        module.finalize_definitions()?;
        // SAFETY: each was defined above with that signature, in the system's calling convention.
        let callable = |address| unsafe { std::mem::transmute::<*const u8, NativeCode>(address) };
        Ok(ids.into_iter().map(|id| callable(module.get_finalized_function(id))).collect())
    }
}

impl Drop for Compiler {
    fn drop(&mut self) {
        // SAFETY: no machine runs any more.
        self.0.take().into_iter().for_each(|module| unsafe { module.free_memory() });
    }
}

/// Writes one unit. It follows `Machine::evaluate`, node for node.
struct Writer<'w, 'a> {
    builder: FunctionBuilder<'w>,
    machine: &'w Machine<'a>,
    this: ir::Value,
    slots: ir::Value,
    units: ir::Value,
    /// The slots that this unit has bound, innermost last.
    bound: Vec<(Slot, ir::Value)>,
    signatures: FxHashMap<Vec<ir::Type>, ir::SigRef>,
}

impl<'a> Writer<'_, 'a> {
    fn node(&self, id: NodeId) -> &'a crate::tree::Node {
        &self.machine.program.nodes[id as usize]
    }

    fn number(&mut self, number: u32) -> ir::Value {
        self.builder.ins().iconst(types::I32, i64::from(number))
    }

    fn word(&mut self, value: Value) -> ir::Value {
        self.number(value.0)
    }

    fn load(&mut self, base: ir::Value, offset: usize) -> ir::Value {
        self.builder.ins().load(types::I32, MemFlagsData::trusted(), base, offset as i32)
    }

    fn store(&mut self, value: ir::Value, base: ir::Value, offset: usize) {
        self.builder.ins().store(MemFlagsData::trusted(), value, base, offset as i32);
    }

    fn is(&mut self, value: ir::Value, bits: u32) -> ir::Value {
        let bits = self.number(bits);
        self.builder.ins().icmp(ir::condcodes::IntCC::Equal, value, bits)
    }

    fn masked(&mut self, value: ir::Value, mask: u32) -> ir::Value {
        let mask = self.number(mask);
        self.builder.ins().band(value, mask)
    }

    fn cold_block(&mut self) -> Block {
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        block
    }

    /// A block that takes one word.
    fn meeting(&mut self) -> Block {
        let block = self.builder.create_block();
        self.builder.append_block_param(block, types::I32);
        block
    }

    fn deliver(&mut self, value: ir::Value, meeting: Block) {
        self.builder.ins().jump(meeting, &[value.into()]);
    }

    fn meet(&mut self, meeting: Block) -> ir::Value {
        self.builder.switch_to_block(meeting);
        self.builder.block_params(meeting)[0]
    }

    /// Goes on only if `condition` holds.
    fn require(&mut self, condition: ir::Value, otherwise: Block) {
        let next = self.builder.create_block();
        self.builder.ins().brif(condition, next, &[], otherwise, &[]);
        self.builder.switch_to_block(next);
    }

    /// Calls one of [`calls`], with the machine before `arguments`.
    fn call(&mut self, function: *const (), arguments: &[ir::Value]) -> ir::Value {
        let arguments = [&[self.this], arguments].concat();
        let kinds = Vec::from_iter(arguments.iter().map(|value| self.builder.func.dfg.value_type(*value)));
        let signature = *self.signatures.entry(kinds).or_insert_with_key(|kinds| {
            let mut signature = Signature::new(self.builder.func.signature.call_conv);
            signature.params.extend(kinds.iter().map(|kind| AbiParam::new(*kind)));
            signature.returns.push(AbiParam::new(types::I32));
            self.builder.import_signature(signature)
        });
        let address = self.builder.ins().iconst(types::I64, function as i64);
        let call = self.builder.ins().call_indirect(signature, address, &arguments);
        self.builder.inst_results(call)[0]
    }

    /// The address of a compound value, plus its tag.
    fn address(&mut self, value: ir::Value) -> ir::Value {
        let base = self.builder.ins().iconst(types::I64, self.machine.values.store.address() as i64);
        let offset = self.builder.ins().uextend(types::I64, value);
        self.builder.ins().iadd(base, offset)
    }
}
