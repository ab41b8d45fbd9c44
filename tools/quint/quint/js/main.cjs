// Carries out one request on Quint's own parser, type checker and evaluator. It judges nothing.
// Usage: node BUNDLE REQUEST ANSWERS. Each answer is a line of JSON, written as soon as it is known.

const fs = require("node:fs");
const { version } = require("quint/version");
const { compiled, outline } = require("./describe.cjs");
const { Faults, load } = require("./program.cjs");
const { simulateInRust } = require("./rust.cjs");
const { simulate } = require("./simulate.cjs");
const { runTests } = require("./tests.cjs");

const COMMANDS = {
  outline: (request, say) => {
    for (const root of request.options.roots) say({ outline: outline(load({ ...request, root })) });
  },
  compile: (request, say) => say({ compiled: compiled(load(request)) }),
  test: (request, say) => runTests(load(request), request.options, say),
  simulate: (request, say) =>
    (request.options.evaluator ? simulateInRust : simulate)(load(request), request.options, say),
};

exports.main = () => {
  const request = JSON.parse(fs.readFileSync(process.argv[2], "utf8"));
  const answers = fs.openSync(process.argv[3], "w");
  const plain = (_, value) => (typeof value === "bigint" ? Number(value) : value);
  const say = (answer) => fs.writeFileSync(answers, `${JSON.stringify(answer, plain)}\n`);
  say({ versions: { quint: version, node: process.versions.node } });
  try {
    COMMANDS[request.command](request, say);
  } catch (error) {
    if (!(error instanceof Faults)) throw error;
    say({ faults: error.faults });
  }
  say("end");
};
