"""Compiles and runs the Java beside TLC with neither Bazel nor Rust, so that an edit there is checked in seconds."""

import json
import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

import pytest

from checkouts import pins
from harness import REPO, Json

SOURCES = REPO / "tools/tla/tlc/java"
MARKER = "@!@!@FORMAL "
QUICK = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]


def find_tlc() -> Path | None:
    """The jar under test, or a pinned 1.7 that is in the mirror, in Maven's repository or in Bazel's."""
    if given := os.environ.get("RULES_FORMAL_TEST_TLC"):
        return Path(given)
    places = []
    for pin in (pin for profile in ("upstream", "packages") for pin in pins("tlc", profile)):
        if pin["version"].startswith("1.7"):
            places.append(Path(os.getenv("RULES_FORMAL_MIRROR", os.devnull), pin["file"]))
            cached = f".cache/bazel/*/cache/repos/v1/content_addressable/sha256/{pin['sha256']}/file"
            places += Path.home().glob(cached)
            if "maven" in pin:
                group, artifact, version = pin["maven"].split(":")
                places.append(Path.home().joinpath(".m2/repository", *group.split("."), artifact, version, pin["file"]))
    return next((place for place in places if place.is_file()), None)


class Bridge:
    """The bridge, built into `directory`. Skips the test if there is no JDK or no TLC."""

    def __init__(self, directory: Path):
        tlc = find_tlc()
        if not (tlc and shutil.which("javac")):
            pytest.skip("it needs javac, and TLC: set RULES_FORMAL_TEST_TLC, or run a test that fetches it")
        self._directory = directory
        self._jars = [directory / "bridge.jar", tlc]
        self._build(tlc, SOURCES, self._jars[0])

    def _build(self, *arguments: str | Path) -> None:
        command = ["java", *QUICK, f"-Djava.io.tmpdir={self._directory}", SOURCES / "BuildBridge.java", *arguments]
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr

    def _extension(self, crate: str) -> Path:
        jar = self._directory / f"{Path(crate).name}.jar"
        if not jar.exists():
            crates = [crate, "tla/formal-engine"] if crate == "tla/formal-mutation" else [crate]
            sources = sorted(path for each in crates for path in (REPO / "tools" / each / "java").rglob("*.java"))
            self._build("--extension", self._jars[1], self._jars[0], jar, *sources)
        return jar

    def run(
        self, directory: Path, main: str, *arguments: str, crate: str = "", settings: Mapping[str, object] | None = None
    ) -> list[Json]:
        """Runs a program on the modules in `directory`, and returns its events. `crate` has the extension, if any."""
        (directory / ".tlaplus").mkdir(exist_ok=True)
        (directory / ".tlaplus/esc.txt").write_text("NO_STATISTICS\n")
        flags = [*QUICK, "-Xmx256m", f"-Duser.home={directory}", f"-Djava.io.tmpdir={directory}"]
        for name, value in (settings or {}).items():
            values = value if isinstance(value, list) else [value]
            flags.append(f"-Dformal.{name}={','.join(quote(str(each), safe='') for each in values)}")
        offline = ["unshare", "--map-root-user", "--net"] if "RULES_FORMAL_TEST_TLC" in os.environ else []
        jars = os.pathsep.join(map(str, self._jars + ([self._extension(crate)] if crate else [])))
        command = [*offline, "java", *flags, "-cp", jars, f"formal.tlc.{main}", *arguments]
        done = subprocess.run(command, cwd=directory, capture_output=True, encoding="utf-8", check=False)
        # pytest shows this when the test fails.
        print(done.stdout, done.stderr)
        return [json.loads(line.removeprefix(MARKER)) for line in done.stdout.splitlines() if line.startswith(MARKER)]


_built: list[Bridge] = []


@pytest.fixture(scope="session")
def bridge(tmp_path_factory: pytest.TempPathFactory) -> Bridge:
    """Each file that imports this fixture has its own copy of it, and they share one build."""
    if not _built:
        _built.append(Bridge(tmp_path_factory.mktemp("bridge")))
    return _built[0]


def of_kind(events: list[Json], kind: str) -> list[Json]:
    return [event for event in events if event["event"] == kind]
