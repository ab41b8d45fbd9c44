"""Times indexing and resolving against the parser alone. docs/benchmarks.md has the command and the results.

Arguments such as `rust=DIRECTORY` name real code to measure. With none, it measures how indexing grows.
RULES_FORMAL_TOOLS_DIR must hold a release build of formal-source with its example. CSHARP_DEFINES may list symbols.
"""

import contextlib
import io
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness import Json, Workspace

LINES, LINKS, REPEATS = 100_000, 500, 3
# Each language's extensions, and five lines of code in which `N` stands for a number.
LANGUAGES = {
    "cpp": (".cc .h", "class PN {\nint free;\nvoid take(int n) {\nif (n > 0) { free -= g(n, 1); }\n} };\n"),
    "csharp": (".cs", "class PN {\nint free;\nvoid Take(int n) {\nif (n > 0) { free -= int.Min(n, 1); }\n} }\n"),
    "go": (".go", "type PN struct {\nfree int }\nfunc (p *PN) Take(n int) {\nif n > 0 { p.free -= g(n, 1) }\n}\n"),
    "java": (".java", "class PN {\nint free;\nvoid take(int n) {\nif (n > 0) { free -= g(n, 1); }\n} }\n"),
    "python": (".py", "class PN:\n free = 0\n def take(self, n):\n  if n > 0:\n   self.free -= g(n, 1)\n"),
    "rust": (
        ".rs",
        "struct PN {\nfree: u8 }\nimpl PN { fn take(&mut self) {\nif n > 0 { self.free -= g(n, 1); }\n} }\n",
    ),
    "typescript": (".ts", "class PN {\nfree = 0;\ntake(n: number) {\nif (n > 0) { this.free -= g(n, 1); }\n} }\n"),
}
BUILD = """load("@rules_formal//rules:defs.bzl", "source_set", "tla_binding")
load("@rules_formal//toolchains/shared:csharp.bzl", "csharp_program")
csharp_program(name = "parse", srcs = ["ParseOnly.cs"], roslyn = True)
source_set(name = "code", srcs = ["ParseOnly.cs"], language = "csharp")
tla_binding(name = "links", module = "M.tla", sources = [":code"])
"""


def model(selectors: Sequence[Json]) -> str:
    def comment(number: int) -> str:
        text = json.dumps({"bind": [{"id": f"m::n{number}", "source": selectors[number]}]})
        return "(* @link " + text.replace("(*", "(\\u002a").replace("*)", "*\\u0029") + " *)"

    actions = [f"{comment(n) if n < len(selectors) else ''}\nA{n} == x' = {n}\n" for n in range(LINKS)]
    return f"---- MODULE M ----\nVARIABLE x\n{''.join(actions)}====\n"


class Actions:
    """Runs the actions of a binding as Bazel would, on other files."""

    def __init__(self, workspace: Workspace, scratch: Path):
        parser = Path(__file__).with_name("ParseOnly.cs").read_text()
        workspace.write({"BUILD.bazel": BUILD, "M.tla": model([]), "ParseOnly.cs": parser})
        workspace.bazel("build", "//:links", "//:parse")
        self.root = Path(workspace.bazel("info", "execution_root").stdout.strip())
        self.bin, self.scratch = (workspace.root / "bazel-bin").resolve(), scratch
        self.tools = Path(os.environ["RULES_FORMAL_TOOLS_DIR"])
        self.roslyn = self.built("code.index.json")["index"]["roslyn"]
        self.roslyn["defines"] = os.environ.get("CSHARP_DEFINES", "").split()

    def built(self, name: str) -> Json:
        request: Json = json.loads((self.bin / name).read_text())
        return request

    def seconds(self, command: Sequence[str | Path], repeats: int) -> tuple[float, float]:
        """The wall time and the CPU time of the fastest run."""

        def once() -> tuple[float, float]:
            start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
            subprocess.run(command, cwd=self.root, env=self.roslyn["env"], check=True)
            after = resource.getrusage(resource.RUSAGE_CHILDREN)
            return time.perf_counter() - start, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

        return min(once() for _ in range(repeats))

    def run(self, request: Json, repeats: int) -> tuple[float, float]:
        (self.scratch / "request.json").write_text(json.dumps(request))
        return self.seconds([self.tools / "formal-source", self.scratch / "request.json"], repeats)

    def index(self, files: list[Path], repeats: int) -> tuple[float, float]:
        srcs = [{"path": str(file), "shown": str(file)} for file in files]
        return self.run(
            {"index": {"srcs": srcs, "roslyn": self.roslyn, "output": f"{self.scratch}/index.json"}}, repeats
        )

    def errors(self) -> list[Json]:
        errors: list[Json] = json.loads((self.scratch / "index.json").read_text())["errors"]
        return errors

    def refused(self, files: list[Path]) -> set[str]:
        command = [self.tools / "examples/benchmark", "refused", *files]
        return set(subprocess.check_output([str(each) for each in command], text=True).splitlines())

    def parse(self, files: list[Path]) -> tuple[float, float]:
        if files[0].suffix != ".cs":
            return self.seconds([self.tools / "examples/benchmark", "parse", *files], REPEATS)
        program = [self.root / self.roslyn["dotnet"], self.bin / "parse.dotnet/parse.dll"]
        return self.seconds([*program, ",".join(self.roslyn["defines"]), *files], REPEATS)

    def outline(self) -> tuple[float, float]:
        request = self.built("links.outline.json")
        request["outline"]["output"] = f"{self.scratch}/outline.json"
        return self.run(request, 1)

    def bind(self) -> tuple[float, float]:
        """Binds to a sample of the last index."""
        sample = [self.tools / "examples/benchmark", "sample", self.scratch / "index.json", str(LINKS)]
        (self.scratch / "M.tla").write_text(model(json.loads(subprocess.check_output([str(each) for each in sample]))))
        request = self.built("links.bind.json")
        request["bind"] |= {"links": f"{self.scratch}/links.json", "events": f"{self.scratch}/events.json"}
        request["bind"]["inputs"]["indexes"] = [f"{self.scratch}/index.json"]
        request["bind"]["inputs"]["files"][0]["path"] = f"{self.scratch}/M.tla"
        times = self.run(request, REPEATS)
        links = json.loads((self.scratch / "links.json").read_text())["links"]
        assert sum(link["source"] is not None for link in links) == LINKS
        return times


def real(actions: Actions, language: str, directory: Path) -> str:
    """Takes files in the order of their paths, up to LINES lines, and leaves out those that do not parse whole."""
    files: list[Path] = []
    lines, refused = 0, 0
    pending = sorted(
        each for each in directory.rglob("*") if each.suffix in LANGUAGES[language][0].split() and each.is_file()
    )
    while pending and lines < LINES:
        batch, room = [], LINES - lines
        while pending and room > 0:
            batch.append(pending.pop(0))
            room -= batch[-1].read_bytes().count(b"\n")
        if language != "csharp":
            faulty = actions.refused(batch)
            batch, refused = [file for file in batch if str(file) not in faulty], refused + len(faulty)
        files += batch
        lines += sum(file.read_bytes().count(b"\n") for file in batch)
    parse, index = actions.parse(files), actions.index(files, 1 if language == "csharp" else REPEATS)
    assert not actions.errors(), actions.errors()
    bind = actions.bind()
    wall, cpu = ((index[clock] + bind[clock]) / parse[clock] for clock in (0, 1))
    return (
        f"{lines:,} lines in {len(files)} files ({refused} more do not parse): parser {parse[0]:.2f} s, "
        f"index {index[0]:.2f} s, bind {bind[0]:.2f} s; ratio {wall:.1f}, in CPU time {cpu:.1f}"
    )


def growth(actions: Actions, language: str) -> str:
    """All lines are in one file, so that work which grows faster than a file would show."""
    extensions, code = LANGUAGES[language]
    file, times = actions.scratch / f"code{extensions.split()[0]}", []
    for lines in (LINES // 4, LINES):
        file.write_text("".join(code.replace("PN", f"P{number}") for number in range(lines // 5)))
        times.append(actions.index([file], 1 if language == "csharp" else 2))
        assert not actions.errors(), actions.errors()
    wall, cpu = (times[1][clock] / times[0][clock] for clock in (0, 1))
    return f"4 times the lines take {wall:.1f} times as long to index, in CPU time {cpu:.1f}"


def measure(actions: Actions, arguments: list[str]) -> Iterator[str]:
    for language, _, directory in (argument.partition("=") for argument in arguments or LANGUAGES):
        figures = real(actions, language, Path(directory).resolve()) if directory else growth(actions, language)
        yield f"{language}: {figures}"
    yield f"SANY's outline of {LINKS} actions: {actions.outline()[0]:.2f} s"


def main() -> None:
    report = sys.stdout
    # The harness prints each Bazel command's output.
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.redirect_stdout(io.StringIO()),
        Workspace(Path(scratch)) as workspace,
    ):
        for line in measure(Actions(workspace, Path(scratch)), sys.argv[1:]):
            print(line, file=report, flush=True)


if __name__ == "__main__":
    main()
