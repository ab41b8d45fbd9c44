//! What generated code calls for all that it does not do itself.

use crate::machine::Machine;
use crate::tree::{Loop, Node};
use crate::values::Value;
use crate::values::operators::Operator;

pub extern "C" fn execute(machine: &mut Machine<'_>, unit: u32) -> Value {
    machine.execute(unit)
}

pub extern "C" fn remember(machine: &mut Machine<'_>, unit: u32) -> Value {
    machine.remember(unit)
}

pub extern "C" fn operate(
    machine: &mut Machine<'_>,
    operator: Operator,
    first: Value,
    second: Value,
    third: Value,
) -> Value {
    machine.values.operate(operator, [first, second, third])
}

/// The evaluator is asked for the cause.
pub extern "C" fn fail(machine: &mut Machine<'_>) -> Value {
    machine.values.error("")
}

/// For a node with any number of parts, whose values are at `parts`.
pub unsafe extern "C" fn combine(machine: &mut Machine<'_>, node: u32, parts: *mut Value) -> Value {
    let node = &machine.program.nodes[node as usize];
    // SAFETY: the caller has written that many to its own stack.
    let parts = unsafe { std::slice::from_raw_parts_mut(parts, node.parts().len()) };
    match node {
        Node::Build(shape, _) => machine.build(*shape, parts),
        Node::Call(function, _) => machine.call(*function, parts),
        _ => fail(machine),
    }
}

pub extern "C" fn gathered(machine: &mut Machine<'_>) -> u32 {
    machine.gathered.len() as u32
}

pub extern "C" fn gather(machine: &mut Machine<'_>, item: Value) -> Value {
    machine.gathered.push(item);
    item
}

pub extern "C" fn collect(machine: &mut Machine<'_>, kind: Loop, set: Value, start: u32) -> Value {
    machine.collect(kind, set, start as usize)
}

pub extern "C" fn repeat(machine: &mut Machine<'_>, ways: Value) -> Value {
    machine.repeat(ways);
    ways
}

pub extern "C" fn emit(machine: &mut Machine<'_>) -> Value {
    machine.emit()
}
