// Draws behaviours with Quint's evaluator. Each is seeded by its number, so that shards change no outcome.

const { newRng } = require("quint/rng");
const { buildExpr } = require("quint/runtime/impl/builder");
const { Evaluator } = require("quint/runtime/impl/evaluator");
const { noExecutionListener } = require("quint/runtime/trace");
const { recorded, seedOf, violationOf } = require("./evaluation.cjs");
const { faultOf } = require("./program.cjs");

class Failed extends Error {
  constructor(error) {
    super(error.message);
    this.error = error;
  }
}

function simulate(program, options, say) {
  const rng = newRng(0n);
  const evaluator = new Evaluator(program.table, noExecutionListener, rng);
  const goals = program.goals.map((goal) => ({ ...goal, evaluate: buildExpr(evaluator.builder, goal.expr) }));
  const [[init], [step], invariants, witnesses] = ["init", "step", "invariant", "witness"].map((role) =>
    goals.filter((goal) => goal.role === role),
  );

  function holds(goal) {
    const result = goal.evaluate(evaluator.ctx);
    if (result.isLeft()) throw new Failed(result.value);
    return result.value.toBool();
  }

  function draw(number) {
    const drawn = { states: 0, reached: new Set(), violated: [], error: null };
    rng.setState(seedOf(options.seed, number));
    evaluator.reset();
    try {
      while (drawn.violated.length === 0 && drawn.states <= options.depth && holds(drawn.states ? step : init)) {
        evaluator.shift();
        drawn.states++;
        drawn.violated = invariants.filter((goal) => !holds(goal));
        for (const goal of witnesses) if (!drawn.reached.has(goal) && holds(goal)) drawn.reached.add(goal);
      }
    } catch (failed) {
      if (!(failed instanceof Failed)) throw failed;
      drawn.error = failed.error;
    }
    return drawn;
  }

  function failureOf(number, { violated, error }) {
    return {
      behaviour: number,
      violated: violated.map((goal) => violationOf(program, goal)),
      fault: error && violated.length === 0 ? faultOf(error, program.sourceMap) : null,
      steps: recorded(program, evaluator, true, () => draw(number)),
    };
  }

  const totals = { traces: 0, started: 0, steps: 0, longest: 0, failure: null };
  const reached = witnesses.map(() => 0);
  // The first shard answers for the witnesses, so it goes on to the others' behaviours until it has met them all.
  function* numbers() {
    const { first, end, stride } = options;
    for (let number = first; number < end; number += stride) yield number;
    for (let number = 0; first === 0 && number < end && reached.includes(0); number++)
      if (number % stride) yield number;
  }
  for (const number of numbers()) {
    if (totals.failure) break;
    const drawn = draw(number);
    const steps = Math.max(drawn.states - 1, 0);
    totals.traces++;
    totals.started += Math.min(drawn.states, 1);
    totals.steps += steps;
    totals.longest = Math.max(totals.longest, steps);
    for (const goal of drawn.reached) reached[witnesses.indexOf(goal)]++;
    if (drawn.error || drawn.violated.length > 0) totals.failure = failureOf(number, drawn);
  }
  const texts = invariants.map(({ text }) => text);
  say({ simulated: { ...totals, invariants: texts, witnesses: witnesses.map(({ text }, at) => [text, reached[at]]) } });
}

module.exports = { simulate };
