"""For tests of the toolchains: copies of rules_formal with other pins, and a loopback server to pin them to."""

import hashlib
import json
import os
import shutil
import socket
import tarfile
import threading
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from harness import REPO, Env, Json, Outcome, Workspace

HOST = "linux-x86_64"
_USE_EXTENSION = 'use_extension("@rules_formal//toolchains:extensions.bzl", "formal")'
EXTENSION = f"formal = {_USE_EXTENSION}"
# For a workspace's `env`: whatever the caller has set, use the pins and build our tools from source.
FROM_SOURCE = {"RULES_FORMAL_TOOLS_DIR": None, "RULES_FORMAL_MIRROR": None}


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


def use_toy_crates(rules: Path) -> None:
    """Replaces our crates by ones that compile at once. `formal-tla` prints the text of its dependency `greeting`."""
    shutil.rmtree(rules / "tools/crates")

    def manifest(name: str) -> str:
        return f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "2024"\n'

    def locked(name: str) -> str:
        return f'\n[[package]]\nname = "{name}"\nversion = "0.1.0"\n'

    lock = locked("formal") + locked("formal-tla") + 'dependencies = [\n "greeting",\n]\n' + locked("greeting")
    files = {
        "Cargo.toml": '[workspace]\nmembers = ["crates/*"]\nresolver = "3"\n[profile.release]\nstrip = true\n',
        "Cargo.lock": "version = 4\n" + lock,
        "crates/formal/Cargo.toml": manifest("formal"),
        "crates/formal/src/main.rs": "fn main() {}",
        "crates/formal-tla/Cargo.toml": manifest("formal-tla") + '[dependencies]\ngreeting.path = "../greeting"\n',
        "crates/formal-tla/src/main.rs": 'fn main() { print!("{}", greeting::TEXT) }',
        "crates/greeting/Cargo.toml": manifest("greeting"),
        "crates/greeting/src/lib.rs": 'pub const TEXT: &str = include_str!("text.txt");',
        "crates/greeting/src/text.txt": "hello",
    }
    for name, text in files.items():
        (rules / "tools" / name).parent.mkdir(parents=True, exist_ok=True)
        (rules / "tools" / name).write_text(text)


def fetched(workspace: Workspace) -> set[str]:
    """The extension's repositories that Bazel has fetched, less their prefix: "jdk_linux_x86_64", "tlc_1.7.4", ..."""
    paths = (workspace.output_base / "external").glob("rules_formal?*formal?rules_formal_*")
    return {path.name.rpartition("rules_formal_")[2] for path in paths if path.is_dir()}


def repository(workspace: Workspace, name: str) -> Path:
    """The directory of one of those."""
    [path] = (workspace.output_base / "external").glob(f"rules_formal?*formal?rules_formal_{name}")
    return path.resolve()


def _tla_tool(workspace: Workspace) -> str:
    if "rules_formal_toolchains" not in workspace.read("MODULE.bazel"):
        workspace.append("MODULE.bazel", f'use_repo({_USE_EXTENSION}, "rules_formal_toolchains")')
    return "@rules_formal_toolchains//bin:formal-tla"


def run_tla_tool(workspace: Workspace, *flags: str, env: Env | None = None) -> str:
    """Builds `formal-tla` and returns what it prints."""
    return workspace.bazel("run", *flags, _tla_tool(workspace), env=env).stdout


def copy_tla_tool(workspace: Workspace, directory: Path) -> None:
    """Fills a RULES_FORMAL_TOOLS_DIR, from the caller's own if there is one."""
    env = {"RULES_FORMAL_TOOLS_DIR": os.getenv("RULES_FORMAL_TOOLS_DIR")}
    workspace.bazel("build", _tla_tool(workspace), env=env)
    path = workspace.bazel("cquery", "--output=files", _tla_tool(workspace), env=env).stdout.strip()
    directory.mkdir()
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
    """Writes a .zip, .tar.gz or .tar.xz with each file or directory at the given name, compressing next to nothing."""
    if archive.suffix == ".zip":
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


def jdk_contents(workspace: Workspace, prefix: str) -> dict[str, Path]:
    """For `pack`: the JDK that `workspace` has fetched, laid out as a maker's is."""
    lib = repository(workspace, "jdk_linux_x86_64") / "lib"
    contents = {f"{prefix}/{name}": lib / "jvm" / name for name in ("bin", "conf", "legal", "lib", "release")}
    # A maker links these statically.
    carried = [lib / name for name in ("libgcc_s.so.1", "libstdc++.so.6", "libz.so.1")]
    return contents | {f"{prefix}/lib/{path.name}": path for path in carried if path.exists()}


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
