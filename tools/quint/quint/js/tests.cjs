// Runs a module's tests. Each has its own seed, so that a filter or a shard changes no outcome.

const { newRng } = require("quint/rng");
const { buildDef } = require("quint/runtime/impl/builder");
const { Evaluator, isTrue } = require("quint/runtime/impl/evaluator");
const { noExecutionListener } = require("quint/runtime/trace");
const { recorded, seedOf } = require("./evaluation.cjs");
const { Faults, faultOf } = require("./program.cjs");
const { runTestInRust } = require("./rust.cjs");

function patternOf(attribute, text) {
  try {
    return new RegExp(text);
  } catch (error) {
    throw new Faults([{ code: "", message: `${attribute} is wrong: ${error.message}`, place: null }]);
  }
}

function runTest(program, name, definition, options) {
  const rng = newRng(seedOf(options.seed, name));
  const evaluator = new Evaluator(program.table, noExecutionListener, rng);
  const test = buildDef(evaluator.builder, definition);
  const sample = () => {
    evaluator.reset();
    const result = test(evaluator.ctx);
    evaluator.shift();
    return result;
  };
  for (let samples = 1; ; samples++) {
    const seed = rng.getState();
    const result = sample();
    const is_random = rng.getState() !== seed;
    if (!isTrue(result)) {
      rng.setState(seed);
      const error = result.isLeft() ? result.value : { code: "QNT511", message: "false", reference: definition.id };
      const failure = { fault: faultOf(error, program.sourceMap), steps: recorded(program, evaluator, false, sample) };
      return { name, samples, is_random, failure };
    }
    if (!is_random || samples >= options.samples) return { name, samples, is_random, failure: null };
  }
}

function runTests(program, options, say) {
  const [match, filter] = [patternOf("`match`", options.match), patternOf("--test_filter", options.filter)];
  const visible = [...program.resolver.collector.definitionsByModule.get(program.main)];
  const isBoolean = ({ id, expr }) => expr.kind !== "lambda" && program.types.get(id)?.type.kind === "bool";
  const definitions = visible
    .map(([name, [definition]]) => [name, definition])
    .filter(([, definition]) => definition?.kind === "def")
    .sort(([one], [other]) => (one < other ? -1 : 1));
  const tests = definitions.filter(([, each]) => isBoolean(each) && match.test(each.name));
  const chosen = tests.filter(([name]) => filter.test(name));
  const own = chosen.filter((_, index) => index % options.shard_count === options.shard_index);
  const used = new Set([...program.table].filter(([id, meant]) => id !== meant.id).map(([, meant]) => meant.id));
  const looksLikeTest = (each) => each.qualifier === "run" || match.test(each.name);
  const idle = definitions.filter((each) => !tests.includes(each) && looksLikeTest(each[1]) && !used.has(each[1].id));
  const names = (entries) => entries.map(([name]) => name);
  say({ plan: { tests: names(tests), chosen: names(chosen), own: names(own), idle_runs: names(idle) } });
  const run = options.evaluator ? runTestInRust : runTest;
  for (const [name, definition] of own) say({ tested: run(program, name, definition, options) });
}

module.exports = { runTests };
