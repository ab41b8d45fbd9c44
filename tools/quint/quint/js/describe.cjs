// What a program declares, and its typed tree.

const { inlineTypeAliases } = require("quint/types/aliasInliner");
const { placeOf } = require("./program.cjs");

function outline({ modules, sourceMap }) {
  const declarations = modules.flatMap((module) => module.declarations.map((each) => [module.name, each]));
  return declarations
    .filter(([, { kind, id }]) => ["def", "var", "const"].includes(kind) && sourceMap.has(id))
    .filter(([, { expr }]) => (expr?.expr ?? expr)?.opcode !== "variant")
    .map(([module, { name, kind, qualifier, id, expr }]) => ({
      module,
      name,
      kind: qualifier ?? kind,
      arity: expr?.params?.length ?? 0,
      place: placeOf(sourceMap.get(id)),
    }));
}

function rowOf(row) {
  if (row.kind !== "row") return { fields: [], rest: row.name ?? null };
  const { fields, rest } = rowOf(row.other);
  return { fields: [...row.fields.map((field) => [field.fieldName, typeOf(field.fieldType)]), ...fields], rest };
}

function typeOf(type) {
  switch (type.kind) {
    case "set":
    case "list":
      return { [type.kind]: typeOf(type.elem) };
    case "fun":
      return { map: [typeOf(type.arg), typeOf(type.res)] };
    case "oper":
      return { operator: [type.args.map(typeOf), typeOf(type.res)] };
    case "tup":
    case "rec":
    case "sum":
      return { [{ tup: "tuple", rec: "record", sum: "sum" }[type.kind]]: rowOf(type.fields) };
    case "var":
      return { variable: type.name };
    case "const":
      return { opaque: type.name };
    default:
      return type.kind;
  }
}

function compiled(program) {
  const { table, sourceMap } = program;
  const analysis = { types: program.types, effects: new Map(), modes: new Map() };
  const { types } = inlineTypeAliases(program.modules, table, analysis).analysisOutput;
  // Types and expressions are listed once and named by index, so that the JSON is small and does not nest deeply.
  const typeIndexes = new Map();
  const expressions = [];
  function typeAt(id) {
    const text = JSON.stringify(types.has(id) ? typeOf(types.get(id).type) : { variable: `${id}` });
    if (!typeIndexes.has(text)) typeIndexes.set(text, typeIndexes.size);
    return typeIndexes.get(text);
  }
  const placeAt = (id) => placeOf(sourceMap.get(id));

  function formOf(node) {
    const meaning = table.get(node.id)?.id ?? null;
    switch (node.kind) {
      case "name":
        return { call: { name: node.name, meaning, arguments: [] } };
      case "app":
        return { call: { name: node.opcode, meaning, arguments: node.args.map(expression) } };
      case "lambda":
        return { lambda: [node.params.map(({ id, name }) => ({ id, name, type: typeAt(id) })), expression(node.expr)] };
      case "let":
        return { let: [definition(node.opdef), expression(node.expr)] };
      default:
        return { [node.kind]: node.kind === "int" ? `${node.value}` : node.value };
    }
  }

  function expression(node) {
    return expressions.push({ form: formOf(node), place: placeAt(node.id), type: typeAt(node.id) }) - 1;
  }

  function definition(node) {
    const { id, name } = node;
    const body = node.expr ?? node.assumption;
    const kind = node.isConstant ? "const" : node.qualifier === "nondet" ? "nondet" : node.kind;
    return { id, name, kind, type: typeAt(id), place: placeAt(id), body: body ? expression(body) : null };
  }

  function link(node) {
    const overrides = node.overrides?.map(([{ id }, value]) => [table.get(id).id, expression(value)]) ?? null;
    const only = node.kind === "instance" ? (node.qualifiedName ? null : "*") : (node.defName ?? null);
    return { id: node.id, module: node.protoName, alias: node.qualifiedName ?? null, only, overrides };
  }

  const among = ({ declarations }, ...kinds) => declarations.filter(({ kind }) => kinds.includes(kind));
  return {
    main: program.main,
    goals: program.goals.map(({ role, text, id }) => ({ role, text, id })),
    modules: program.modules.map((module) => ({
      name: module.name,
      definitions: among(module, "def", "var", "const", "assume").map(definition),
      imports: among(module, "import", "instance").map(link),
      exports: among(module, "export").map(link),
    })),
    expressions,
    types: [...typeIndexes.keys()].map((text) => JSON.parse(text)),
  };
}

module.exports = { compiled, outline };
