// Joins the bridge and the modules that it loads into one file, so that a check stages one file and not thousands.
// Usage: node bundle.cjs QUINT_PACKAGE_JSON OUTPUT

const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");

const [manifest, output] = process.argv.slice(2);
const QUINT = "quint/";
const quintSources = path.resolve(path.dirname(manifest), "dist/src");

/** By file, the file that each of its requests leads to. */
const requests = new Map();
const resolve = Module._resolveFilename;
Module._resolveFilename = function (request, parent, ...rest) {
  const meant = request.startsWith(QUINT) ? path.join(quintSources, request.slice(QUINT.length)) : request;
  const file = resolve.call(this, meant, parent, ...rest);
  if (!Module.isBuiltin(file)) {
    if (!requests.has(file)) requests.set(file, new Map());
    // Node asks again with the path that it was given, which differs between machines.
    if (!path.isAbsolute(request)) requests.get(parent.filename)?.set(request, file);
  }
  return file;
};
const load = Module._load;
// Node would skip the resolver for a request that a sibling has made.
Module._load = function (request, parent, ...rest) {
  return load.call(this, Module._resolveFilename(request, parent), parent, ...rest);
};
require("./main.cjs");

const files = [...requests.keys()];
const entries = files.map((file) => {
  const text = fs.readFileSync(file, "utf8");
  const code = file.endsWith(".json") ? `module.exports = ${text}` : text.replace(/^#!.*/, "");
  const numbers = Object.fromEntries([...requests.get(file)].map(([request, to]) => [request, files.indexOf(to)]));
  return `[${JSON.stringify(numbers)}, function (module, exports, require) {\n${code}\n}]`;
});

function start(modules) {
  const loaded = [];
  function get(number) {
    if (!loaded[number]) {
      const [numbers, body] = modules[number];
      const module = { exports: {} };
      loaded[number] = module;
      const own = (request) => (Object.hasOwn(numbers, request) ? get(numbers[request]) : require(request));
      body.call(module.exports, module, module.exports, own);
    }
    return loaded[number].exports;
  }
  get(0).main();
}

fs.writeFileSync(output, `(${start})([\n${entries.join(",\n")}\n]);\n`);
