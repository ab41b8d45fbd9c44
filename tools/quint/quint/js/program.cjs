// Parses and type-checks a root file, with a definition added for each of the target's expressions.

const path = require("node:path").posix;
const { newIdGenerator } = require("quint/idGenerator");
const parser = require("quint/parsing/quintParserFrontend");
const { analyzeModules } = require("quint/quintAnalyzer");

class Faults extends Error {
  constructor(faults) {
    super("the model has errors");
    this.faults = faults;
  }
}

function refuse(message) {
  throw new Faults([{ code: "", message, place: null }]);
}

/** Lines and columns count from 1, and the end is the last character. */
function placeOf(location) {
  if (!location?.start) return null;
  const { source, start } = location;
  const end = location.end ?? start;
  return { source, start: [start.line + 1, start.col + 1], end: [end.line + 1, end.col + 1] };
}

function faultOf(error, sourceMap) {
  const place = placeOf(sourceMap.get(error.reference) ?? error.data?.loc);
  return {
    code: error.code,
    message: error.message.trim().replace(/operator `q::goal\d+`/g, "this expression"),
    place,
  };
}

function check(errors, sourceMap) {
  if (errors.length > 0) throw new Faults(errors.map((error) => faultOf(error, sourceMap)));
}

/**
 * Parses the root and what it imports, from the request's files alone. Quint's own loader would read the disk, and
 * drop the syntax errors of each file but the root.
 */
function parseFiles({ root, files }, ids) {
  const parsed = new Map([[root, null]]);
  for (const file of parsed.keys()) {
    const own = parser.parsePhase1fromText(ids, files[file], file);
    check(own.errors, own.sourceMap);
    parsed.set(file, own);
    for (const link of own.modules.flatMap((module) => module.declarations).filter((each) => each.fromSource)) {
      const imported = path.join(path.dirname(file), `${link.fromSource}.qnt`);
      const message = `import ... from '${link.fromSource}': could not load`;
      if (!Object.hasOwn(files, imported)) check([{ code: "QNT013", message, reference: link.id }], own.sourceMap);
      if (!parsed.has(imported)) parsed.set(imported, null);
      delete link.fromSource;
    }
  }
  const all = [...parsed.values()];
  const modules = all.flatMap((each) => each.modules);
  const sourceMap = new Map(all.flatMap((each) => [...each.sourceMap]));
  // With nothing left to load, this only sorts the modules.
  const sorted = parser.parsePhase2sourceResolution(
    ids,
    null,
    { normalizedPath: root },
    { modules, sourceMap, errors: [] },
  );
  check(sorted.errors, sourceMap);
  return [parsed.get(root), sorted];
}

function mainOf(request, own, all) {
  const name = request.main || (own.length === 1 ? own[0].name : path.basename(request.root, ".qnt"));
  const names = own.map((module) => module.name).join(", ");
  const advice = `Set \`main\` to one of: ${names}.`;
  return all.find((module) => module.name === name) ?? refuse(`there is no module ${name}. ${advice}`);
}

function expressionOf({ source, text }, ids, sourceMap) {
  const parsed = parser.parseExpressionOrDeclaration(text, source, ids, sourceMap);
  if (parsed.kind === "error") check(parsed.errors, sourceMap);
  return parsed.kind === "expr" ? parsed.expr : refuse(`${source} is no expression.`);
}

/** A module, and those that it imports without making an instance. */
function withImports(module, modules) {
  const imports = module.declarations.filter((each) => each.kind === "import");
  const named = (name) => modules.filter((other) => other.name === name);
  return [module, ...imports.flatMap((each) => named(each.protoName)).flatMap((each) => withImports(each, modules))];
}

function setConstant(constant, main, { modules, sourceMap }, ids) {
  for (const { declarations } of withImports(main, modules)) {
    const index = declarations.findIndex((each) => each.kind === "const" && each.name === constant.name);
    if (index < 0) continue;
    const expr = expressionOf(constant, ids, sourceMap);
    declarations[index] = { ...declarations[index], kind: "def", qualifier: "pureval", expr, isConstant: true };
    return;
  }
  refuse(`\`constants\` names ${constant.name}, but module ${main.name} has no such \`const\` without a value.`);
}

const QUALIFIERS = { init: "action", step: "action", property: "temporal" };

function addGoal(goal, index, main, sourceMap, ids) {
  const expr = expressionOf(goal, ids, sourceMap);
  const definition = { kind: "def", id: ids.nextId(), name: `q::goal${index}`, expr };
  definition.qualifier = QUALIFIERS[goal.role] ?? "val";
  if (goal.role !== "definition") definition.typeAnnotation = { kind: "bool", id: ids.nextId() };
  sourceMap.set(definition.id, sourceMap.get(expr.id));
  main.declarations.push(definition);
  return { role: goal.role, text: goal.text, id: definition.id, expr };
}

/** The `invariant` definitions that Quint checks when it is given none, less those that the target names. */
function declaredInvariants(request, main, parsed) {
  if (!request.adds_declared_invariants) return [];
  const { resolver } = parser.parsePhase3importAndNameResolution({ ...parsed, errors: [] });
  const isListed = (name) => request.goals.some(({ role, text }) => role === "invariant" && text === name);
  return [...resolver.collector.definitionsByModule.get(main.name)]
    .filter(([name, each]) => !name.includes("::") && each.some(({ qualifier }) => qualifier === "invariant"))
    .filter(([name]) => !isListed(name))
    .map(([name]) => ({ role: "invariant", text: name, source: `the invariant ${name}` }));
}

function load(request) {
  const ids = newIdGenerator();
  const [root, parsed] = parseFiles(request, ids);
  const { sourceMap } = parsed;
  const main = request.command === "outline" ? null : mainOf(request, root.modules, parsed.modules);
  for (const constant of request.constants) setConstant(constant, main, parsed, ids);
  const wanted = [...request.goals, ...declaredInvariants(request, main, parsed)];
  const goals = wanted.map((goal, index) => addGoal(goal, index, main, sourceMap, ids));
  const resolved = parser.parsePhase3importAndNameResolution(parsed);
  check(resolved.errors, sourceMap);
  const sorted = parser.parsePhase4toposort(resolved);
  check(sorted.errors, sourceMap);
  const [errors, { types }] = analyzeModules(sorted.table, sorted.modules);
  check(errors, sourceMap);
  return { ...sorted, main: main?.name, goals, types };
}

module.exports = { Faults, faultOf, load, placeOf };
