// What tests and simulations share: seeds, and behaviours as ITF with a name for each step.

const { createHash } = require("node:crypto");
const { zerog } = require("quint/idGenerator");
const { toItf } = require("quint/itf");
const { noExecutionListener } = require("quint/runtime/trace");
const { placeOf } = require("./program.cjs");

/** Quint's generator is a counter, so seeds that lie close would draw the same numbers. */
function seedOf(...parts) {
  return createHash("sha256").update(JSON.stringify(parts)).digest().readBigUInt64BE();
}

/** As text, since a value may nest more deeply than the answer that holds it may. */
function itfOf(value) {
  if (value.body) return JSON.stringify({ "#unserializable": "an operator" });
  const record = { kind: "app", opcode: "Rec", args: [{ kind: "str", value: "value" }, value.toQuintEx(zerog)] };
  const itf = toItf([], [record]);
  return JSON.stringify(itf.isRight() ? itf.value.states[0].value : { "#unserializable": itf.value });
}

/** Whether it only chooses among other actions, and so leaves the name of a step to them. */
function isChoice(node, hasChosen = false) {
  if (node.kind === "lambda") return isChoice(node.expr);
  if (node.kind === "let") return isChoice(node.expr, hasChosen || node.opdef.qualifier === "nondet");
  return node.opcode === "actionAny" || (hasChosen && node.opcode !== "actionAll" && node.opcode !== "ite");
}

/** Listens to the evaluator, and keeps the actions that were taken. */
function newStepNamer({ table, modules, sourceMap }) {
  const declared = new Map(modules.flatMap((module) => module.declarations).map((each) => [each.id, each]));
  let stack = [{ taken: [] }];
  const options = [];
  return {
    ...noExecutionListener,
    onUserOperatorCall: (call) => stack.push({ definition: table.get(call.id) ?? declared.get(call.id), taken: [] }),
    onUserOperatorReturn(_, values, result) {
      const call = stack.pop();
      const isTaken = call.definition?.qualifier === "action" && result.isRight() && result.value.value === true;
      if (isTaken) stack.at(-1).taken.push({ ...call, values });
    },
    onAnyOptionCall() {
      // Quint stops at the first option that holds, so what an earlier one took was undone.
      const { taken } = stack.at(-1);
      options[stack.length] ??= taken.length;
      taken.length = options[stack.length];
    },
    onAnyReturn: () => delete options[stack.length],
    /** Names the step since the last call. `isRelation` says that the outermost action is the whole `step`. */
    take(isRelation) {
      let [call] = stack[0].taken;
      stack = [{ taken: [] }];
      if (isRelation && call?.taken.length === 1) [call] = call.taken;
      while (call?.taken.length === 1 && isChoice(call.definition.expr)) [call] = call.taken;
      if (!call) return null;
      const { name, id } = call.definition;
      return { name, arguments: call.values.map(itfOf), place: placeOf(sourceMap.get(id)) };
    },
  };
}

/** Runs `behave` once more, and returns its steps. Only a failure pays for that. */
function recorded(program, evaluator, isRelation, behave) {
  const { ctx } = evaluator;
  const namer = newStepNamer(program);
  const actions = [];
  ctx.recorder = namer;
  ctx.shift = () => {
    actions[ctx.trace.get().length] = namer.take(isRelation) ?? actions[ctx.trace.get().length];
    Object.getPrototypeOf(ctx).shift.call(ctx);
  };
  behave();
  delete ctx.shift;
  ctx.recorder = noExecutionListener;
  const steps = ctx.trace.get().map((state, index) => ({ state: itfOf(state), action: actions[index] ?? null }));
  return steps.filter(({ state }) => state !== "{}");
}

/** An invariant's text, and the place of its definition if it is a name. */
function violationOf({ sourceMap, table }, { text, expr }) {
  return [text, expr.kind === "name" ? placeOf(sourceMap.get(table.get(expr.id)?.id)) : null];
}

module.exports = { recorded, seedOf, violationOf };
