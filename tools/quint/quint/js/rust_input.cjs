// A program as Quint's Rust evaluator reads it, written so that the evaluator's known faults change no result.

const PLAIN_QUALIFIERS = { invariant: "val", observation: "val" };
const WORD = 2n ** 32n;

/** `convert` gives the input's roots. The table then holds only what they reach. */
function inputOf({ table, sourceMap }, convert) {
  const reached = {};
  const definitions = new Map();
  // Above any id of Quint's.
  let lastId = 2 ** 40;

  function idBeside(node) {
    sourceMap.set(BigInt(++lastId), sourceMap.get(node.id));
    return lastId;
  }

  const call = (node, opcode, ...args) => ({ id: idBeside(node), kind: "app", opcode, args });
  const parameter = ({ id, name }) => ({ id: Number(id), name });

  /** In parts, so that a literal beyond 64 bits is an overflow, and only if it is evaluated. */
  function integer(node, value) {
    if (Number.isSafeInteger(Number(value))) return { id: idBeside(node), kind: "int", value: Number(value) };
    const high = call(node, "imul", integer(node, value / WORD), integer(node, WORD));
    return call(node, "iadd", high, integer(node, value % WORD));
  }

  /** The evaluator cuts an exponent to 32 bits. This is the same number, or else an overflow. */
  function exponent(node, value) {
    return call(node, "idiv", call(node, "imul", value, integer(node, WORD / 2n)), integer(node, WORD / 2n));
  }

  /** It would read the names in `value` as those of the variable's instance, so `value` becomes an argument. */
  function assignment(node, variable, value) {
    const given = { id: idBeside(node), name: "value" };
    const use = { id: idBeside(node), kind: "name", name: given.name };
    const expr = { id: idBeside(node), kind: "lambda", params: [given], expr: call(node, "assign", variable, use) };
    const applied = call(node, "q::assign", value);
    reached[use.id] = given;
    reached[applied.id] = { id: idBeside(node), kind: "def", name: applied.opcode, qualifier: "def", expr };
    return applied;
  }

  function note(node) {
    if (table.has(node.id)) reached[node.id] ??= definition(table.get(node.id));
  }

  function expression(node) {
    const { kind, opcode } = node;
    const id = Number(node.id);
    if (kind === "int") return integer(node, node.value);
    if (kind === "lambda") return { id, kind, params: node.params.map(parameter), expr: expression(node.expr) };
    if (kind === "let") return { id, kind, opdef: definition(node.opdef), expr: expression(node.expr) };
    note(node);
    if (kind !== "app") return { id, kind, name: node.name, value: node.value };
    const args = node.args.map(expression);
    if (opcode === "assign" && table.get(node.args[0].id).importedFrom?.kind === "instance")
      return assignment(node, ...args);
    return { id, kind, opcode, args: opcode === "ipow" ? [args[0], exponent(node, args[1])] : args };
  }

  function instance({ id, kind, overrides }) {
    for (const [constant] of overrides) note(constant);
    return { id: Number(id), kind, overrides: overrides.map(([each, value]) => [parameter(each), expression(value)]) };
  }

  function definition(node) {
    if (node.kind === "param") return parameter(node);
    if (!definitions.has(node)) {
      const { kind, namespaces, depth, qualifier, expr, importedFrom } = node;
      const converted = { ...parameter(node), kind, namespaces, depth };
      // An instance's values may name what it defines.
      definitions.set(node, converted);
      if (expr)
        Object.assign(converted, { qualifier: PLAIN_QUALIFIERS[qualifier] ?? qualifier, expr: expression(expr) });
      if (importedFrom?.kind === "instance") converted.importedFrom = instance(importedFrom);
    }
    return definitions.get(node);
  }

  return { ...convert({ expression, definition }), table: reached };
}

module.exports = { inputOf };
