"""Runs Bazel in scratch modules that depend on rules_formal, and reads what happened from its build events.

def test_a_broken_invariant_fails(workspace):
    workspace.write({"BUILD.bazel": ..., "Spec.tla": ...})
    check = workspace.test("//:check")["//:check"]
    assert check.status == "FAILED"
    assert check.result["verdict"] == "rejected"
"""

import json
import os
import shlex
import shutil
import subprocess
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Self
from urllib.parse import urlparse
from urllib.request import url2pathname

REPO = Path(__file__).resolve().parents[2]

Json = dict[str, Any]
# Changes to the caller's environment. None removes a variable.
Env = Mapping[str, str | None]


def raises(result: Json, caveat: str) -> bool:
    """Whether a `result.json` has a caveat of that name."""
    return any(each["name"] == caveat for each in result["caveats"])


def leaving_out(*patterns: str) -> Callable[[str, list[str]], set[str]]:
    """For `shutil.copytree`: skips what matches, and the links that Bazel leaves."""

    def ignored(directory: str, names: list[str]) -> set[str]:
        links = {name for name in names if name.startswith("bazel-") and Path(directory, name).is_symlink()}
        return links | shutil.ignore_patterns(*patterns)(directory, names)

    return ignored


def copy_checkout(directory: Path) -> Path:
    """Copies rules_formal into `directory`, with new file times."""
    leftovers = leaving_out(".git", ".*_cache", ".venv", "__pycache__", "target")
    return shutil.copytree(REPO, directory / "rules_formal", ignore=leftovers, copy_function=shutil.copy)


@dataclass(frozen=True)
class Completed:
    """A finished Bazel command."""

    exit_code: int
    stdout: str
    stderr: str

    @property
    def output(self) -> str:
        return self.stderr + self.stdout


@dataclass(frozen=True)
class Run:
    """One shard or repetition of a test. Its files are read at once, so later commands do not change them."""

    status: str
    cached: bool
    # Where it ran, in Bazel's words: "linux-sandbox", "remote", "remote cache hit", ...
    strategy: str
    seconds: float
    log: str
    xml: str = field(repr=False)
    # Undeclared outputs, by relative path. Files that Bazel did not download are absent.
    outputs: dict[str, bytes] = field(repr=False)

    @property
    def result(self) -> Json:
        assert "result.json" in self.outputs, f"the test left no result.json:\n{self.log}"
        result: Json = json.loads(self.outputs["result.json"])
        return result


@dataclass
class Outcome:
    """What became of one test target. `log`, `xml`, `outputs` and `result` are those of its only run."""

    # PASSED, FAILED, TIMEOUT, FLAKY, FAILED_TO_BUILD, SKIPPED, ...
    status: str = "FAILED_TO_BUILD"
    runs: list[Run] = field(default_factory=list)

    @property
    def cached(self) -> bool:
        """Every run came from a cache. A test that did not build neither is cached nor ran."""
        return bool(self.runs) and all(run.cached for run in self.runs)

    @property
    def ran(self) -> bool:
        """Every run was really executed."""
        return bool(self.runs) and not any(run.cached for run in self.runs)

    @property
    def run(self) -> Run:
        assert len(self.runs) == 1, f"expected one run, found {len(self.runs)} ({self.status})"
        return self.runs[0]

    @property
    def log(self) -> str:
        return self.run.log

    @property
    def xml(self) -> str:
        return self.run.xml

    @property
    def outputs(self) -> dict[str, bytes]:
        return self.run.outputs

    @property
    def result(self) -> Json:
        return self.run.result


@dataclass(frozen=True)
class Tested(Completed):
    """A finished `bazel test`. Index it by label, as in `tested["//pkg:name"]`."""

    __test__ = False

    tests: dict[str, Outcome]

    def __getitem__(self, label: str) -> Outcome:
        assert label in self.tests, f"{label} is not among {sorted(self.tests)}:\n{self.output}"
        return self.tests[label]


class Workspace:
    """A scratch Bazel module at `root`, with its own output base. As a context manager, it cleans up after itself.

    Its settings are in its `.bazelrc`, so that they also reach a Bazel started by `formal`: add to that file and to
    `MODULE.bazel` with `append`.

    Args:
        directory: holds the module and Bazel's files.
        disk_cache: shares build actions, such as compiling our tools, between workspaces. Tests stay out of it.
        rules: the checkout of rules_formal to depend on, whose `bazelw` is used.
        env: applies to every command.
    """

    # For every workspace. Benchmarks leave Bazel as users have it.
    startup_options: ClassVar[list[str]] = []

    def __init__(self, directory: Path, *, disk_cache: Path | None = None, rules: Path = REPO, env: Env | None = None):
        self.root = directory / "workspace"
        self.output_base = directory / "output_base"
        self.rules = rules
        self.env = dict(env or {})
        self._events = directory / "events.json"
        self._started = False
        self._disk_cache = disk_cache
        self._write_module()

    def reset(self) -> None:
        """Empties the module, but keeps the Bazel server and what it has fetched and built."""
        # The server's working directory is `root` itself.
        for entry in self.root.glob("*"):
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
            else:
                entry.unlink()
        self._write_module()

    def _write_module(self) -> None:
        settings = [
            f"startup --output_base={shlex.quote(str(self.output_base))}",
            # A server that outlives a killed pytest soon leaves by itself.
            "startup --max_idle_secs=600",
            *(f"startup {option}" for option in self.startup_options),
            "common --color=no --curses=no",
        ]
        if repositories := self.environment().get("RULES_FORMAL_TEST_REPOSITORIES"):
            settings.append(f"common --repo_contents_cache={shlex.quote(repositories)}")
        if self._disk_cache:
            settings.append(f"build --disk_cache={shlex.quote(str(self._disk_cache))}")
            settings.append("build --modify_execution_info=TestRunner=+no-cache")
        module = [
            'module(name = "scratch")',
            'bazel_dep(name = "rules_formal")',
            f'local_path_override(module_name = "rules_formal", path = {json.dumps(str(self.rules))})',
        ]
        self.write({"MODULE.bazel": "\n".join(module) + "\n", ".bazelrc": "\n".join(settings) + "\n"})

    def write(self, files: Mapping[str, str | bytes]) -> None:
        """Creates or replaces files, byte for byte. One that starts with `#!` becomes executable."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            data = content.encode() if isinstance(content, str) else content
            path.write_bytes(data)
            if data.startswith(b"#!"):
                path.chmod(0o755)

    def read(self, name: str) -> str:
        return (self.root / name).read_bytes().decode()

    def append(self, name: str, text: str) -> None:
        self.write({name: self.read(name) + text + "\n"})

    def copy(self, source: Path, to: str = ".") -> None:
        """Copies a directory's files into the workspace, except those that define a module or that Bazel left."""
        shutil.copytree(source, self.root / to, ignore=leaving_out("MODULE.bazel*", ".bazelrc"), dirs_exist_ok=True)

    def environment(self, changes: Env | None = None) -> dict[str, str]:
        merged = {**os.environ, **self.env, **(changes or {})}
        return {name: value for name, value in merged.items() if value is not None}

    def bazel(self, *args: str, env: Env | None = None, check: bool = True) -> Completed:
        """Runs `bazelw`. With `check`, any exit code but 0 fails the calling test."""
        self._started = True
        process = subprocess.run(
            [self.rules / "bazelw", *args],
            cwd=self.root,
            env=self.environment(env),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        done = Completed(process.returncode, process.stdout, process.stderr)
        # pytest shows this when the test fails.
        print(f"$ bazel {shlex.join(args)}\n{done.output}")
        assert not check or done.exit_code == 0, f"bazel {shlex.join(args)} exited {done.exit_code}:\n{done.output}"
        return done

    def test(self, *args: str, env: Env | None = None, check: bool = False) -> Tested:
        """Runs `bazel test --keep_going` on targets and flags. Unless `check` is set, failures are for the caller."""
        self._events.unlink(missing_ok=True)
        done = self.bazel(
            "test",
            "--keep_going",
            "--test_output=errors",
            f"--build_event_json_file={self._events}",
            # Name local files even when a remote cache holds them too.
            "--nobuild_event_json_file_path_conversion",
            *args,
            env=env,
            check=check,
        )
        assert self._events.exists(), f"Bazel wrote no build events:\n{done.output}"
        events = [json.loads(line) for line in self._events.read_bytes().splitlines()]
        return Tested(done.exit_code, done.stdout, done.stderr, _outcomes(events))

    def close(self) -> None:
        """Stops the Bazel server and deletes the output base. The sources stay."""
        if self._started:
            self.bazel("shutdown", check=False)
            self._started = False
        # Bazel makes its output directories read-only.
        for directory, _, _ in os.walk(self.output_base):
            os.chmod(directory, 0o700)
        shutil.rmtree(self.output_base, ignore_errors=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _outcomes(events: list[Json]) -> dict[str, Outcome]:
    tests: dict[str, Outcome] = {}
    for event in events:
        if "testSize" in event.get("configured", {}):
            tests.setdefault(event["id"]["targetConfigured"]["label"], Outcome())
        elif "testSummary" in event:
            outcome = tests.setdefault(event["id"]["testSummary"]["label"], Outcome())
            outcome.status = event["testSummary"].get("overallStatus", "NO_STATUS")
        elif event.get("aborted", {}).get("reason") == "SKIPPED":
            label = event["id"].get("targetCompleted", {}).get("label")
            if label in tests:
                tests[label].status = "SKIPPED"
    results = [(event["id"]["testResult"], event["testResult"]) for event in events if "testResult" in event]
    for key, result in sorted(results, key=lambda pair: [pair[0].get(part, 0) for part in ("run", "shard", "attempt")]):
        tests[key["label"]].runs.append(_run(result))
    return tests


def _run(result: Json) -> Run:
    files: dict[str, bytes] = {}
    for file in result.get("testActionOutput", []):
        path = Path(url2pathname(urlparse(file["uri"]).path))
        # Bazel may send each byte of UTF-8 as a character of its own.
        with suppress(UnicodeError):
            path = Path(str(path).encode("latin-1").decode())
        if not path.is_file():
            continue
        if file["name"] == "test.outputs__outputs.zip":
            with zipfile.ZipFile(path) as archive:
                files |= {f"test.outputs/{name}": archive.read(name) for name in archive.namelist() if name[-1] != "/"}
        else:
            files[file["name"]] = path.read_bytes()
    execution = result.get("executionInfo", {})
    prefix = "test.outputs/"
    return Run(
        status=result.get("status", "NO_STATUS"),
        cached=result.get("cachedLocally", False) or execution.get("cachedRemotely", False),
        strategy=execution.get("strategy", ""),
        seconds=int(result.get("testAttemptDurationMillis", 0)) / 1000,
        log=files.get("test.log", b"").decode(errors="replace"),
        xml=files.get("test.xml", b"").decode(),
        outputs={name.removeprefix(prefix): data for name, data in files.items() if name.startswith(prefix)},
    )
