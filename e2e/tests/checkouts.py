"""For tests of the toolchains: copies of rules_formal with other pins, and a loopback server to pin them to."""

import hashlib
import json
import os
import shutil
import socket
import tarfile
import threading
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from harness import REPO, Env, Json, Outcome, Workspace

HOST = "linux-x86_64"
_USE_EXTENSION = 'use_extension("@rules_formal//toolchains:extensions.bzl", "formal")'
EXTENSION = f"formal = {_USE_EXTENSION}"
PACKAGES = {"RULES_FORMAL_PROFILE": "packages"}
# For a workspace's `env`: whatever the caller has set, build our tools from source or take a release's.
NO_TOOLS_DIR = {"RULES_FORMAL_TOOLS_DIR": None}
SMOKE = REPO / "e2e/smoke"
SMOKE_VERDICTS = {
    "//:safety": "passed",
    "//:overflow_is_caught": "rejected",
    "//:simulation": "passed",
    "//:pluscal": "passed",
}
# The fields of each toolchain type that hold all of its files.
_FILES = {
    "apalache": "depset([it.jar])",
    "dotnet": "depset(it.references + it.roslyn, transitive = [it.compiler_files])",
}


@contextmanager
def borrowed(workspace: Workspace, rules: Path = REPO, env: Env = PACKAGES) -> Iterator[Workspace]:
    """Empties a workspace and puts it on another checkout or environment, which is cheaper than another server."""
    before = workspace.rules, workspace.env
    workspace.rules, workspace.env = rules, {**workspace.env, **env}
    try:
        workspace.reset()
        workspace.append("MODULE.bazel", EXTENSION)
        yield workspace
    finally:
        workspace.rules, workspace.env = before
        workspace.reset()


def error(workspace: Workspace, *args: str, **env: str | None) -> str:
    """What Bazel says when analysis fails."""
    done = workspace.bazel("build", "--nobuild", *args, env=env, check=False)
    assert done.exit_code != 0
    return done.stderr


def probe(workspace: Workspace, tool: str) -> str:
    """Declares a target whose files are those of the toolchain that Bazel chooses for `tool`."""
    rule = f"""
TYPE = "@rules_formal//toolchains:{tool}_type"
def _impl(ctx):
    it = ctx.toolchains[TYPE]
    return [DefaultInfo(files = {_FILES.get(tool, "it.files")})]
probe = rule(_impl, toolchains = [TYPE])
"""
    build = 'load(":probe.bzl", "probe")\nprobe(name = "probe", tags = ["manual"])\n'
    workspace.write({f"probes/{tool}/probe.bzl": rule, f"probes/{tool}/BUILD": build})
    return f"//probes/{tool}:probe"


def files_of(workspace: Workspace, target: str, *flags: str, env: Env | None = None) -> list[str]:
    """A target's source files, each by its path within its repository."""
    paths = workspace.bazel("cquery", "--output=files", *flags, target, env=env).stdout.splitlines()
    return sorted(path.split("/", 2)[2] if path.startswith("external/") else path for path in paths)


def execution_platform(workspace: Workspace, system: str, cpu: str) -> str:
    """The flag that makes another machine the first to run actions."""
    if '"platforms"' not in workspace.read("MODULE.bazel"):
        workspace.append("MODULE.bazel", 'bazel_dep(name = "platforms", version = "0.0.10")')
    constraints = [f"@platforms//os:{system}", f"@platforms//cpu:{cpu}"]
    workspace.write({f"{system}/BUILD": f'platform(name = "{cpu}", constraint_values = {constraints})'})
    return f"--extra_execution_platforms=//{system}:{cpu}"


def assert_smoke_passes(workspace: Workspace, module: str, *flags: str) -> None:
    workspace.copy(SMOKE)
    workspace.write({"MODULE.bazel": module})
    tests = workspace.test("//...", *flags, check=True).tests
    assert {label: test.result["verdict"] for label, test in tests.items()} == SMOKE_VERDICTS


def smoke_by_path(rules: Path) -> str:
    return (SMOKE / "MODULE.bazel").read_text().replace('"../.."', json.dumps(str(rules)))


def pins(tool: str, profile: str, rules: Path = REPO) -> list[Json]:
    """A tool's artifacts for this machine."""
    artifacts = json.loads((rules / "toolchains/pins.json").read_text())["artifacts"]
    return [a for a in artifacts if (a["tool"], a["profile"]) == (tool, profile) and a["platform"] in (HOST, "any")]


def repin(rules: Path, change: Callable[[Json], object]) -> None:
    """Lets `change` edit each artifact of a copied checkout."""
    path = rules / "toolchains/pins.json"
    document = json.loads(path.read_text())
    for artifact in document["artifacts"]:
        change(artifact)
    path.write_text(json.dumps(document, indent=2))


def fetched(workspace: Workspace) -> set[str]:
    """The extension's repositories that Bazel has fetched, less their prefix: "jdk_linux_x86_64", "tlc_1.7.4", ..."""
    paths = (workspace.output_base / "external").glob("rules_formal?*formal?rules_formal_*")
    return {path.name.rpartition("rules_formal_")[2] for path in paths if path.is_dir()}


def repository(workspace: Workspace, name: str) -> Path:
    """The directory of one of those."""
    [path] = (workspace.output_base / "external").glob(f"rules_formal?*formal?rules_formal_{name}")
    return path.resolve()


def kept(workspace: Workspace, *names: str) -> list[str]:
    """Flags that keep fetched repositories as they are. A change of mirror would otherwise unpack them again."""
    paths = {name: repository(workspace, name) for name in names}
    assert not any(path.is_relative_to(workspace.output_base) for path in paths.values()), "Bazel would delete them"
    return [replaced(name, path) for name, path in paths.items()]


def replaced(name: str, directory: Path) -> str:
    return f"--override_repository=rules_formal++formal+rules_formal_{name}={directory}"


def tla_tool(workspace: Workspace) -> str:
    if "rules_formal_toolchains" not in workspace.read("MODULE.bazel"):
        workspace.append("MODULE.bazel", f'use_repo({_USE_EXTENSION}, "rules_formal_toolchains")')
    return "@rules_formal_toolchains//bin:formal-tla"


def copy_tla_tool(workspace: Workspace, directory: Path) -> None:
    """Fills a RULES_FORMAL_TOOLS_DIR, from the caller's own if there is one."""
    directory.mkdir()
    if given := os.getenv("RULES_FORMAL_TOOLS_DIR"):
        shutil.copy(Path(given, "formal-tla"), directory)
        return
    workspace.bazel("build", tla_tool(workspace))
    path = workspace.bazel("cquery", "--output=files", tla_tool(workspace)).stdout.strip()
    shutil.copy(workspace.root / path, directory)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def closed_url() -> str:
    """A loopback address at which nothing listens."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{probe.getsockname()[1]}"


class Site:
    """The files of `directory` at `url`, and the names that were asked for."""

    def __init__(self, directory: Path, url: str, requests: list[str]):
        self.directory, self.url, self.requests = directory, url, requests

    def pin(self, name: str) -> Json:
        return {"file": name, "urls": [f"{self.url}/{name}"], "sha256": sha256(self.directory / name)}

    def tag_attributes(self, name: str) -> str:
        """For a tag in MODULE.bazel. The first URL is dead, so the second must be tried."""
        return f'urls = ["{self.url}/gone/{name}", "{self.url}/{name}"], sha256 = "{sha256(self.directory / name)}"'


@contextmanager
def serve(directory: Path) -> Iterator[Site]:
    requests: list[str] = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_: object) -> None:
            requests.append(self.path.lstrip("/"))

    directory.mkdir(parents=True, exist_ok=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(directory))) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}).start()
        try:
            yield Site(directory, f"http://127.0.0.1:{server.server_port}", requests)
        finally:
            server.shutdown()


def pack(archive: Path, contents: Mapping[str, Path]) -> None:
    """Writes a .zip, .nupkg, .tar.gz or .tar.xz with each file or directory at the given name, barely compressed."""
    if archive.suffix in (".nupkg", ".zip"):
        with zipfile.ZipFile(archive, "w") as zipped:
            for name, source in contents.items():
                for path in [source, *source.rglob("*")]:
                    zipped.write(path, name / path.relative_to(source))
        return
    level: Any = {"preset": 0} if archive.suffix == ".xz" else {"compresslevel": 0}
    mode: Any = f"w:{archive.suffix[1:]}"
    with tarfile.open(archive, mode, dereference=True, **level) as tarred:
        for name, source in contents.items():
            tarred.add(source, name)


def pack_names(archive: Path, names: Iterable[str]) -> None:
    """Writes an archive with a layout and next to no contents, for tests that run nothing from it."""
    pack(archive, dict.fromkeys(names, REPO / ".bazelversion"))


def tlc_jar(workspace: Workspace) -> Path:
    """The default TLC, which `workspace` has fetched."""
    [jar] = repository(workspace, "tlc_1.7.4").glob("*.jar")
    return jar


def variant(jar: Path, destination: Path) -> str:
    """Copies a jar so that it works the same and has a hash of its own, which is returned."""
    shutil.copyfile(jar, destination)
    with zipfile.ZipFile(destination, "a") as archive:
        archive.comment = destination.name.encode()
    return sha256(destination)


def tool_hashes(check: Outcome) -> set[str]:
    """The hashes of the tools that a passed check says it ran."""
    assert check.status == "PASSED", check.runs
    return {tool["sha256"] for tool in check.result["tools"] if "sha256" in tool}
