"""Instruments marked sources in a workspace, and compiles the copies.

Java and C# use the examples' rules. The others use the machine's compilers, as a user's own rules would.
"""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

import marked_sources
from harness import REPO, Workspace

_BUILD = """
load("@rules_formal//examples/private:csharp.bzl", "csharp_binary")
load("@rules_formal//examples/private:java.bzl", "java_binary")
load("@rules_formal//rules:defs.bzl", "instrumented_sources", "source_set", "tla_binding")

package(default_visibility = ["//visibility:public"])

source_set(name = "code", srcs = ["{name}"])
tla_binding(name = "links", module = "Links.tla", sources = [":code"], alias = "t")
"""
_ONE_BINDING = 'instrumented_sources(name = "copies", binding = ":links")\n'
_TWO_BINDINGS = """
tla_binding(name = "other_links", module = "Links.tla", sources = [":code"], alias = "u")
instrumented_sources(name = "copies", bindings = [":links", ":other_links"])
"""
_PROGRAM = {
    ".cs": 'csharp_binary(name = "program", srcs = [":copies"])',
    ".java": 'java_binary(name = "program", srcs = [":copies"], main_class = "{stem}")',
}


def declare(workspace: Workspace, package: str, source: Path, content: bytes | None = None) -> None:
    """Writes a package whose target `program` is to be built."""
    copies = _TWO_BINDINGS if any(link.alias == "u" for link in marked_sources.links(source)) else _ONE_BINDING
    program = _PROGRAM.get(source.suffix, 'filegroup(name = "program", srcs = [":copies"])')
    build = (_BUILD + copies + program).format(name=source.name, stem=source.stem)
    files = {"BUILD.bazel": build, "Links.tla": marked_sources.model(source)}
    workspace.write({f"{package}/{name}": text for name, text in files.items()})
    workspace.write({f"{package}/{source.name}": content or source.read_bytes()})


def _compile(*command: str | Path, directory: Path, env: Mapping[str, str] | None = None) -> None:
    done = subprocess.run(command, cwd=directory, env={**os.environ, **(env or {})}, capture_output=True, text=True)
    if done.returncode != 0:
        raise ValueError(done.stderr + done.stdout)


def _write_script(path: Path, *command: str | Path) -> None:
    path.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
    path.chmod(0o755)


def _compile_typescript(copies: Path, source: Path, scratch: Path) -> None:
    """With all checks, since a copy must type-check if its original does."""
    main, recorder = source.relative_to(REPO), "recorders/typescript/formal_recorder.ts"
    for name, place in ((source.name, main), ("formal_recorder.ts", recorder)):
        (scratch / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(copies / name, scratch / place)
    tsc = Path(shutil.which("tsc") or "tsc")
    flags = ["--strict", "--noUnusedLocals", "--inlineSourceMap", "--target", "es2022", "--lib", "es2022"]
    # conda-forge's tsc is a script that needs this variable.
    _compile(tsc, *flags, "--module", "commonjs", main, directory=scratch, env={"CONDA_PREFIX": str(tsc.parents[1])})
    _write_script(scratch / "program", "node", "--enable-source-maps", scratch / main.with_suffix(".js"))


def compile_cpp(source: Path, program: Path, *flags: str) -> Path:
    strict = ["-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-pthread"]
    _compile("g++", *strict, *flags, "-I", REPO / "recorders/cpp", source, "-o", program, directory=program.parent)
    return program


def copy_of(workspace: Workspace, package: str, source: Path) -> Path:
    copies = workspace.root / "bazel-bin" / package / "copies"
    return copies / (package if source.suffix == ".py" else "") / source.name


def executable(workspace: Workspace, package: str, source: Path, *rustc_flags: str) -> Path:
    """The program, once Bazel has built the package. Raises `ValueError` with what a compiler said."""
    outputs = workspace.root / "bazel-bin" / package
    copy, scratch = copy_of(workspace, package, source), workspace.root.parent / "compiled" / package
    scratch.mkdir(parents=True, exist_ok=True)
    if source.suffix == ".rs":
        rustc = ["rustc", "-Dwarnings", "-L.", *rustc_flags]
        _compile(
            *rustc, "--edition=2021", "--crate-type=rlib", REPO / "recorders/rust/formal_recorder.rs", directory=scratch
        )
        _compile(*rustc, "--edition=2024", "--extern=formal_recorder", copy, "-o", "program", directory=scratch)
    elif source.suffix == ".go":
        shutil.copytree(REPO / "recorders/go", scratch / "recorder", dirs_exist_ok=True)
        shutil.copyfile(copy, scratch / source.name)
        (scratch / "go.mod").write_text("module rules_formal\n\ngo 1.22\n")
        _compile("go", "build", "-o", "program", directory=scratch, env={"CGO_ENABLED": "0", "GOTOOLCHAIN": "local"})
    elif source.suffix == ".py":
        _write_script(scratch / "program", "env", f"PYTHONPATH={outputs}/copies", sys.executable, "-B", "-Werror", copy)
    elif source.suffix == ".ts":
        _compile_typescript(outputs / "copies", source, scratch)
    else:
        return outputs / "program"
    return scratch / "program"


def killed(program: Path, directory: Path) -> bytes:
    """The trace that a program leaves in its mode `killed`, in which it records an event, says so and waits."""
    directory.mkdir()
    env = os.environ | {"FORMAL_TRACE_DIR": str(directory)}
    with subprocess.Popen([program, "killed"], env=env, stderr=subprocess.PIPE, process_group=0) as child:
        said = child.stderr and child.stderr.readline()
        # A launcher may stand before the program.
        os.killpg(child.pid, signal.SIGKILL)
    assert said == b"ready\n", said
    [trace] = directory.iterdir()
    return trace.read_bytes()
