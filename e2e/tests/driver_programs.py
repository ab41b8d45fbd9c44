"""Builds the programs in e2e/drivers, in a module that takes each library from its public target.

Java and C# use the examples' rules. The others use the machine's compilers, as a user's own rules would.
"""

import shlex
import shutil
import subprocess
from pathlib import Path

from tla_cases import target

LOADS = """
load("@rules_formal//examples/private:csharp.bzl", "csharp_binary")
load("@rules_formal//examples/private:java.bzl", "java_binary")
"""
LANGUAGES = ["csharp", "go", "java", "python", "rust", "typescript"]


def why_missing(language: str) -> str | None:
    """None if the machine can build and run a program in it."""
    programs = {"go": ["go"], "rust": ["rustc"], "typescript": ["node", "tsc"]}.get(language, [])
    return next((f"{program} is not on PATH" for program in programs if not shutil.which(program)), None)


def _library(name: str) -> str:
    return f"@rules_formal//drivers:{name}"


def _printed(*command: str) -> str:
    return shlex.quote(subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip())


def _compiled(language: str, srcs: list[str], *commands: str) -> str:
    """The commands find `$$scratch` empty, and write `$$program`."""
    script = ["program=$$PWD/$@", "scratch=$$(mktemp -d)", "trap 'rm -rf $$scratch' EXIT", *commands]
    outs = [f"{language}_program"]
    return target("genrule", language, srcs=srcs, outs=outs, cmd="\n".join(script), executable=True, local=True)


def _go() -> str:
    go = f"GOCACHE={_printed('go', 'env', 'GOCACHE')} {_printed('go', 'env', 'GOROOT')}/bin/go"
    return _compiled(
        "go",
        ["conformance.go", _library("go")],
        f"mkdir $$scratch/driver && cp $(locations {_library('go')}) $$scratch/driver",
        "cp $(location conformance.go) $$scratch && cd $$scratch",
        "printf 'module rules_formal\\ngo 1.22\\n' >go.mod",
        f"CGO_ENABLED=0 GOTOOLCHAIN=local GOPATH=$$scratch/path {go} build -trimpath -o $$program",
    )


def _rust() -> str:
    rustc = f"{_printed('rustc', '--print=sysroot')}/bin/rustc -Dwarnings --edition=2021 -L $$scratch"
    libraries = [_library("rust"), _library("rust_oracle")]
    return _compiled(
        "rust",
        ["conformance.rs", *libraries],
        *(f"{rustc} --crate-type=rlib --out-dir $$scratch $(location {library})" for library in libraries),
        f"{rustc} --extern=formal_driver --extern=formal_oracle $(location conformance.rs) -o $$program",
    )


def _typescript() -> str:
    node, tsc = (Path(shutil.which(program) or program) for program in ("node", "tsc"))
    # conda-forge's tsc is a script that needs this variable.
    env = f"CONDA_PREFIX={shlex.quote(str(tsc.parents[1]))} PATH={shlex.quote(str(node.parent))}:$$PATH"
    compile_both = f"{env} {shlex.quote(str(tsc))} --noCheck --target es2022 --module commonjs --outDir $(RULEDIR)"
    script = "\n".join(
        [
            f"install -D $(location {_library('typescript')}) $(RULEDIR)/src/drivers/typescript/formal_driver.ts",
            "install -D $(location conformance.ts) $(RULEDIR)/src/e2e/drivers/conformance.ts",
            f"{compile_both} $(RULEDIR)/src/e2e/drivers/conformance.ts",
            "main=$(location main.js)",
            f"printf '#!%s\\nrequire(\"./e2e/drivers/conformance.js\");\\n' {shlex.quote(str(node))} >$$main",
        ]
    )
    outs = ["main.js", "drivers/typescript/formal_driver.js", "e2e/drivers/conformance.js"]
    srcs = ["conformance.ts", _library("typescript")]
    return target("genrule", "typescript", srcs=srcs, outs=outs, cmd=script, local=True)


def declare(language: str) -> str:
    """The targets that `attributes` names."""
    if language == "csharp":
        return target("csharp_binary", language, srcs=["Conformance.cs", _library(language)])
    if language == "java":
        return target("java_binary", language, srcs=["Conformance.java", _library(language)], main_class="Conformance")
    return "" if language == "python" else {"go": _go, "rust": _rust, "typescript": _typescript}[language]()


def attributes(language: str, rule: str) -> dict[str, object]:
    """What makes the program the driver of a check."""
    if language == "python":
        return {"driver": "replayed.py" if rule == "tla_replay_check" else "compared.py"}
    if language == "typescript":
        return {"driver": "main.js", "data": [":typescript"]}
    return {"driver": f":{language}"}
