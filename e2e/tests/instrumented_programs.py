"""Instruments marked sources in a workspace, and compiles the copies.

Java and C# use the examples' rules. Rust and Go use the machine's compilers, as a user's own rules would.
"""

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

import marked_sources
from harness import REPO, Workspace

_BUILD = """
load("@rules_formal//examples/private:csharp.bzl", "csharp_binary")
load("@rules_formal//examples/private:java.bzl", "java_binary")
load("@rules_formal//rules:defs.bzl", "instrumented_sources", "source_set", "tla_binding")

source_set(name = "code", srcs = ["{name}"])
tla_binding(name = "links", module = "Links.tla", sources = [":code"])
instrumented_sources(name = "copies", binding = ":links")
"""
_PROGRAM = {
    ".cs": 'csharp_binary(name = "program", srcs = [":copies"])',
    ".go": 'filegroup(name = "program", srcs = [":copies"])',
    ".java": 'java_binary(name = "program", srcs = [":copies"], main_class = "{stem}")',
    ".rs": 'filegroup(name = "program", srcs = [":copies"])',
}


def declare(workspace: Workspace, package: str, source: Path, content: bytes | None = None) -> None:
    """Writes a package whose target `program` is to be built."""
    build = (_BUILD + _PROGRAM[source.suffix]).format(name=source.name, stem=source.stem)
    files = {"BUILD.bazel": build, "Links.tla": marked_sources.model(source)}
    workspace.write({f"{package}/{name}": text for name, text in files.items()})
    workspace.write({f"{package}/{source.name}": content or source.read_bytes()})


def _compile(*command: str | Path, directory: Path, env: Mapping[str, str] | None = None) -> None:
    done = subprocess.run(command, cwd=directory, env={**os.environ, **(env or {})}, capture_output=True, text=True)
    if done.returncode != 0:
        raise ValueError(done.stderr)


def executable(workspace: Workspace, package: str, source: Path, *rustc_flags: str) -> Path:
    """The program, once Bazel has built the package. Raises `ValueError` with what a compiler said."""
    outputs = workspace.root / "bazel-bin" / package
    copy, scratch = outputs / "copies" / source.name, workspace.root.parent / "compiled" / package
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
    else:
        return outputs / "program"
    return scratch / "program"
