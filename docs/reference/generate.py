#!/usr/bin/env python3
"""Writes docs/rules.md from the docstrings, as Bazel extracts them."""

import ast
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
PAGE = CHECKOUT / "docs" / "rules.md"
# Of every check. The page gives them once.
CLAIM = ("accept", "claim", "assumptions", "limits", "reviews")
# Macros set these, to pass on what a rule cannot see or take. A macro refuses the second group.
INTERNAL = (
    "configs_nearby",
    "deadlock_choice",
    "declared_as",
    "finds_config",
    "merge_choice",
    "survivor_names",
    "matrix_row",
    "swarm_size",
    "transition_groups",
    "engine_binary",
    "workers_choice",
    "distinct_states_band",
    "generated_states_band",
    "levels_band",
)
REFUSED = ("tla_traces.check_deadlock", "tla_traces.invariants", "tla_traces.properties", "tla_traces.symmetry")
# Their rules require them, but their macros take an alternative.
OPTIONAL = ("dafny_oracle_check.function",)
# Macros take these in other forms than their rules.
KINDS = {
    "cases": "list",
    "mutations": "dict list",
    "premises": "dict list",
    "merge": "boolean",
    "check_deadlock": "boolean",
}
# By rule, where the macro's own name ends with `_test`.
MACROS = {"quint_runs_test": "quint_test"}
LEAST_SHARERS = 3
# The last two stand for a number that is left out.
EMPTY = ("", '""', "[]", "{}", "None", "-1", "-2147483647")

HEAD = """# Rule reference

Generated from the docstrings by `docs/reference/generate.py`. Load the rules from `@rules_formal//rules:defs.bzl`.

Each check is a macro over a test rule, such as `tla_check_test`, and takes Bazel's common test attributes and these:
"""


class Message:
    """A protocol buffer in Bazel's text format, which has one field a line."""

    def __init__(self, lines: Iterator[str]):
        self.texts: dict[str, str] = defaultdict(str)
        self.lists: dict[str, list[Message]] = defaultdict(list)
        for line in lines:
            name, _, value = line.strip().partition(" ")
            if name == "}":
                return
            if value == "{":
                self.lists[name].append(Message(lines))
            else:
                self.texts[name[:-1]] = ast.literal_eval("b" + value).decode() if value.startswith('"') else value

    def named(self, field: str, key: str) -> dict[str, "Message"]:
        return {each.texts[key]: each for each in self.lists[field]}


@dataclass(frozen=True)
class Attribute:
    kind: str
    default: str
    doc: str


def attributes(owner: Message, field: str = "attribute") -> dict[str, Attribute]:
    def read(texts: dict[str, str]) -> Attribute:
        default = "" if texts["default_value"] in EMPTY else f"`{texts['default_value']}`"
        kind = texts["type"].lower().replace("_", " ")
        return Attribute(kind, "Required" if texts["mandatory"] else default, " ".join(texts["doc_string"].split()))

    return {
        name: read(each.texts) for name, each in owner.named(field, "name").items() if name not in ("name", *INTERNAL)
    }


def table(owner: str, rows: dict[str, Attribute]) -> str:
    if bare := [name for name, row in rows.items() if not row.doc]:
        raise ValueError(f"{owner} does not document {', '.join(bare)}")
    lines = ["| Attribute | Type | Default | Meaning |", "|---|---|---|---|"]
    for name in sorted(rows, key=lambda name: (rows[name].default != "Required", name)):
        cells = [f"`{name}`", rows[name].kind, rows[name].default, rows[name].doc]
        lines.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    return "\n".join(lines) + "\n"


@dataclass(frozen=True)
class Section:
    name: str
    doc: str
    rows: dict[str, Attribute]

    def render(self, shared: dict[str, Attribute]) -> str:
        own = {key: row for key, row in self.rows.items() if shared.get(key) != row}
        others = ", ".join(f"`{key}`" for key in sorted(self.rows.keys() - own.keys()))
        also = f"\n[Shared attributes](#shared-attributes): {others}.\n" if others else ""
        return f"### `{self.name}`\n\n{self.doc}\n" + (f"\n{table(self.name, own)}" if own else "") + also


def section(name: str, doc: str, rows: dict[str, Attribute]) -> Section:
    if not doc:
        raise ValueError(f"{name} has no docstring")
    if "reviews" in rows:
        rows = {key: row for key, row in rows.items() if key not in CLAIM or row.default == "Required"}
    return Section(name, doc.strip(), rows)


def shared_attributes(among: list[Section]) -> dict[str, Attribute]:
    """The optional attributes that several rules have alike. Where a name has several meanings, its commonest."""
    counts = Counter(pair for each in among for pair in each.rows.items() if pair[1].default != "Required")
    return {key: row for (key, row), count in reversed(counts.most_common()) if count >= LEAST_SHARERS}


def macro_of(rule: str) -> str:
    return MACROS.get(rule) or rule.partition(".")[0].removesuffix("_test")


def macro_attributes(name: str, macro: Message, rules: dict[str, Message], private: set[str]) -> dict[str, Attribute]:
    """Those of the rules that it declares. The macro's own words come first, since it may take more forms."""
    declared = [rule for key, rule in rules.items() if macro_of(key) == name]
    if not declared and not name.endswith(("_toolchain", "_matrix")):
        raise ValueError(f"name the rule behind the macro {name} in rules/reference/wrapped.bzl")
    rows = {key: row for rule in declared for key, row in attributes(rule).items() if f"{name}.{key}" not in private}
    rows |= {key: replace(row, default="") for key, row in rows.items() if f"{name}.{key}" in OPTIONAL}
    for key, parameter in attributes(macro, "parameter").items():
        if key != "kwargs":
            known = rows.get(key, parameter)
            # Where the macro can do without it, it has an alternative to what its rule requires.
            default = parameter.default or known.default.replace("Required", "")
            rows[key] = Attribute(known.kind, default, parameter.doc or known.doc)
    return {
        key: replace(row, kind=KINDS.get(key, row.kind)) if "string" in row.kind else row for key, row in rows.items()
    }


def sections(module: Message, wrapped: Message) -> list[Section]:
    rules, macros = module.named("rule_info", "rule_name"), module.named("func_info", "function_name")
    private = {*wrapped.texts["module_docstring"].replace("`", " ").split(), *REFUSED}
    every_rule = rules | wrapped.named("rule_info", "rule_name")
    found = {
        name: section(name, rule.texts["doc_string"], attributes(rule))
        for name, rule in rules.items()
        if macro_of(name) not in macros
    }
    for name, macro in macros.items():
        found[name] = section(name, macro.texts["doc_string"], macro_attributes(name, macro, every_rule, private))
    return [found[name] for name in sorted(found)]


def render(extracts: Path) -> str:
    """Returns the page, given the directory of the files that this package builds."""
    modules = {path.stem: Message(iter(path.read_text().splitlines())) for path in extracts.glob("*.textproto")}
    defs, wrapped, extension = modules.pop("defs"), modules.pop("wrapped"), modules.pop("extensions")
    check = attributes(defs.named("rule_info", "rule_name")["tla_check_test"])
    rules, toolchains = sections(defs, wrapped), []
    for _, module in sorted(modules.items()):
        place = f"In `@rules_formal{module.texts['file'].removeprefix('@rules_formal')}`.\n\n"
        toolchains += [replace(each, doc=place + each.doc) for each in sections(module, wrapped)]
    classes = extension.lists["module_extension_info"][0].named("tag_class", "tag_name")
    tags = [
        section(f"formal.{name}", tag.texts["doc_string"], attributes(tag)) for name, tag in sorted(classes.items())
    ]
    shared = shared_attributes(rules + toolchains + tags)
    parts = [HEAD, table("every check", {name: check[name] for name in CLAIM})]
    for heading, group in {"Rules": rules, "Toolchains": toolchains, "Tags of the module extension": tags}.items():
        parts += [f"## {heading}\n", *(each.render(shared) for each in group)]
    return "\n".join([*parts, "## Shared attributes\n", table("a shared attribute", shared)])


if __name__ == "__main__":
    subprocess.run([CHECKOUT / "bazelw", "build", "//docs/reference"], cwd=CHECKOUT, check=True)
    PAGE.write_text(render(CHECKOUT / "bazel-bin" / "docs" / "reference"))
