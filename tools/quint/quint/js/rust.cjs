// Tests and simulations on Quint's Rust evaluator, which is a program that reads and writes JSON.

const { spawnSync } = require("node:child_process");
const { seedOf, violationOf } = require("./evaluation.cjs");
const { Faults, faultOf } = require("./program.cjs");
const { inputOf } = require("./rust_input.cjs");

const ACTION = "mbt::actionTaken";
const MAX_OUTPUT_CHARS = 1000;

/** Small enough to stay exact in JSON while the evaluator counts on from it. */
const smallSeedOf = (...parts) => Number(seedOf(...parts) >> 12n);

function refuse(cause) {
  throw new Faults([{ code: "", message: `the \`evaluator\` ${cause}`, place: null }]);
}

function parsed(text) {
  try {
    // An integer of the model may be too large for a number of JavaScript.
    const isInexact = (value) => typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
    return JSON.parse(text, (_, value, context) => (isInexact(value) ? { "#bigint": context.source } : value));
  } catch {
    return null;
  }
}

/** Fails unless the evaluator ends well, with an answer that `isWhole` accepts. */
function ask(evaluator, command, request, isWhole) {
  const input = JSON.stringify({ ...request, verbosity: 0 });
  const done = spawnSync(evaluator, [command], { input, encoding: "utf8", maxBuffer: Number.POSITIVE_INFINITY });
  if (done.status !== 0) {
    const said = (done.stderr ?? "").replace(/^.*"type":\s*"progress".*\n/gm, "").slice(-MAX_OUTPUT_CHARS);
    refuse(`broke off (${done.signal ?? done.status ?? done.error.message}).\n${said}`.trim());
  }
  const answer = parsed(done.stdout.trim().split("\n").at(-1));
  if (Array.isArray(answer?.errors) && isWhole(answer)) return answer;
  return refuse(`gave an answer that is not understood: ${done.stdout.slice(0, MAX_OUTPUT_CHARS)}`);
}

function faultIn({ errors: [error] }, { sourceMap }) {
  return error ? faultOf({ ...error, reference: BigInt(error.trace?.[0] ?? 0) }, sourceMap) : null;
}

function stepsOf(trace) {
  const stepOf = (state) => {
    const variables = Object.entries(state).filter(([name]) => !/^(#|mbt::)/.test(name));
    const action = state[ACTION] ? { name: state[ACTION], arguments: [], place: null } : null;
    return { state: JSON.stringify(Object.fromEntries(variables)), action };
  };
  return (trace?.states.states ?? []).map(stepOf).filter(({ state }) => state !== "{}");
}

function runTestInRust(program, name, test, { evaluator, seed, samples }) {
  const input = inputOf(program, ({ definition }) => ({ test_def: definition(test) }));
  const request = { ...input, name, seed: smallSeedOf(seed, name), max_samples: samples };
  const answer = ask(evaluator, "test-from-stdin", request, ({ status, errors, nsamples }) =>
    errors.length > 0 ? status === "failed" : status === "passed" && [1, samples].includes(nsamples),
  );
  const fault = faultIn(answer, program);
  const failure = fault && { fault, steps: stepsOf(answer.traces?.[0]) };
  // It stops after one sample if that made no choice, so a single sample does not tell.
  return { name, samples: answer.nsamples, is_random: answer.nsamples > 1 || samples === 1, failure };
}

/** A shard is one run of the evaluator, since each run reads the whole model. */
function simulateInRust(program, { evaluator, first, end, stride, depth, seed }, say) {
  const [[init], [step], invariants, witnesses] = ["init", "step", "invariant", "witness"].map((role) =>
    program.goals.filter((goal) => goal.role === role),
  );
  const model = inputOf(program, ({ expression }) => {
    const all = (goals) => goals.map(({ expr }) => expression(expr));
    const [start, next] = all([init, step]);
    // Quint 0.35 calls a witness an observation.
    return {
      init: start,
      step: next,
      invariants: all(invariants),
      witnesses: all(witnesses),
      observations: all(witnesses),
    };
  });
  const reachedIn = (answer) => answer.witnessingTraces ?? answer.observingTraces;

  function draw(nruns, from, mbt) {
    const settings = { nruns, nsteps: depth, ntraces: 1, nthreads: 1, stopping_observations: [], seed: from, mbt };
    const isPass = (answer) =>
      answer.errors.length === 0 && answer.samples === nruns && reachedIn(answer)?.length === witnesses.length;
    return ask(evaluator, "simulate-from-stdin", { parsed: model, source: "", ...settings }, (answer) =>
      answer.status === "ok" ? isPass(answer) : ["violation", "error"].includes(answer.status),
    );
  }

  function failureOf(answer) {
    const violated = (answer.violatedInvariants ?? []).map((at) => violationOf(program, invariants[at]));
    const fault = faultIn(answer, program);
    if (violated.length === 0 && !fault)
      refuse("stops at an `init` that is false. Make it hold, or remove `evaluator`.");
    // Only a failure pays for the names of its steps.
    const [trace] = answer.bestTraces;
    const named = draw(1, trace.seed, true);
    const steps = stepsOf(named.status === answer.status ? named.bestTraces[0] : trace);
    return { behaviour: null, violated, fault, steps };
  }

  const totals = { traces: 0, started: 0, steps: null, longest: 0, failure: null };
  const reached = witnesses.map(() => 0);
  // The first shard answers for the witnesses, so it goes on to the others' behaviours until it has met them all.
  for (let shard = first; shard === first || (first === 0 && shard < stride && reached.includes(0)); shard++) {
    const answer = draw(Math.ceil((end - shard) / stride), smallSeedOf(seed, shard), false);
    totals.traces += answer.samples;
    totals.started += answer.samples;
    totals.longest = Math.max(totals.longest, answer.traceStatistics.maxTraceLength - 1);
    for (const [at, count] of reachedIn(answer).entries()) reached[at] += count;
    if (answer.status !== "ok") totals.failure = failureOf(answer);
    if (totals.failure) break;
  }
  const texts = invariants.map(({ text }) => text);
  say({ simulated: { ...totals, invariants: texts, witnesses: witnesses.map(({ text }, at) => [text, reached[at]]) } });
}

module.exports = { runTestInRust, simulateInRust };
