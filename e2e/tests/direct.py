"""Starts a built check without Bazel, as Bazel would, for tests and benchmarks that need its process."""

import json
from pathlib import Path

from harness import Workspace


class BuiltCheck:
    """The executable of `//package:name`, and the JDK and TLC in its runfiles."""

    def __init__(self, workspace: Workspace, package: str, name: str):
        workspace.bazel("build", f"//{package}:{name}")
        directory = (workspace.root / "bazel-bin" / package).resolve()
        self.executable = directory / name
        self.runfiles = directory / f"{name}.runfiles"
        self._request = f"_main/{package}/{name}.check.json"
        check = json.loads((self.runfiles / self._request).read_text())["check"]
        self.java: Path = self.runfiles / check["runtime"]["java"]
        self.jar: Path = self.runfiles / check["runtime"]["jar"]
        self.bridge: Path = self.runfiles / check["runtime"]["bridge"]
        self.model: Path = self.runfiles / check["model"]

    def environment(self, directory: Path) -> dict[str, str]:
        """Sends its outputs to `directory/outputs`, and its scratch files to `directory/tmp`."""
        return {
            "FORMAL_REQUEST": self._request,
            "TEST_SRCDIR": str(self.runfiles),
            "TEST_TMPDIR": str(directory / "tmp"),
            "TEST_UNDECLARED_OUTPUTS_DIR": str(directory / "outputs"),
            "XML_OUTPUT_FILE": str(directory / "test.xml"),
        }
