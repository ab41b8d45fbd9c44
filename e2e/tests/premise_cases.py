"""Turns e2e/premises/<language>.cases into a package with one source file, one binding and one premise check.

A file starts with code that its cases share. Then each group has `## <premise as JSON>`, a line of code with the holes
BODY and MEMBERS, and cases: `<verdict> <part of the message>: <body> @@ <members>`.
"""

import json
import re
from dataclasses import dataclass

from harness import REPO, Json, Workspace

EXTENSIONS = {"csharp": "cs", "go": "go", "java": "java", "rust": "rs"}


@dataclass(frozen=True)
class Case:
    """`code` declares the type `Case` with the method `run`, or with the field `free`."""

    id: str
    premise: Json
    code: str
    verdict: str = ""
    message: str = ""

    def renamed(self, text: str) -> str:
        """All cases are one program, in which the front ends go by names."""
        return re.sub(r"\b(Case|Inner|run|gate|free|mu|helper)\b", rf"\1_{self.id}", text)


def read(language: str) -> tuple[str, list[Case]]:
    """The shared code, and the cases, whose IDs have their line numbers."""
    shared, premise, template = "", None, ""
    cases: list[Case] = []
    for number, line in enumerate((REPO / f"e2e/premises/{language}.cases").read_text().splitlines(), start=1):
        if line.startswith("## "):
            premise, template = json.loads(line[3:]), ""
        elif premise is None:
            shared += line + "\n"
        elif not template:
            template = line
        elif line:
            expected, code = line.split(": ", 1)
            verdict, _, message = expected.partition(" ")
            body, _, members = code.partition(" @@ ")
            code = template.replace("BODY", body).replace("MEMBERS", members)
            cases.append(Case(f"line{number}", premise, code, verdict, message))
    return shared, cases


def source(shared: str, cases: list[Case]) -> str:
    return shared + "".join(case.renamed(case.code) + "\n" for case in cases)


def declare(workspace: Workspace, language: str, shared: str, cases: list[Case], extra: str = "") -> None:
    """Writes `//<language>:check`."""
    model, premises = "---- MODULE Links ----\n", []
    for case in cases:
        is_field = case.premise["kind"] == "guarded-field"
        symbol = "free" if is_field else "run"
        if language == "csharp":
            parameters = {"reference-cas-gate": "(Case.Odd,Case.Odd)", "reference-cas-effect": "(System.Object)"}
            symbol = "F:Case.free" if is_field else "M:Case.run" + parameters.get(case.premise["kind"], "")
        link = json.dumps({"bind": [{"id": f"p::{case.id}", "source": {"symbol": case.renamed(symbol)}}]})
        model += f"VARIABLE (* @link {link} *) {case.id}\n" if is_field else f"(* @link {link} *)\n{case.id} == 1\n"
        named = {key: json.loads(case.renamed(json.dumps(value))) for key, value in case.premise.items()}
        premises.append({"id": case.id, "binding": f"p::{case.id}"} | named | {"kind": case.premise["kind"]})
    file = f"Cases.{EXTENSIONS[language]}"
    build = f"""
load("@rules_formal//rules:defs.bzl", "source_premise_check", "source_set", "tla_binding")
{extra}
source_set(name = "code", srcs = ["{file}"])
tla_binding(name = "links", module = "Links.tla", sources = [":code"])
source_premise_check(name = "check", binding = ":links", premises = {premises!r})
"""
    files = {"BUILD.bazel": build, "Links.tla": model + "====\n", file: source(shared, cases)}
    workspace.write({f"{language}/{name}": text for name, text in files.items()})
