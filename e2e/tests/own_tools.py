"""Builds all of our binaries from source, as a module that depends on rules_formal does.

python own_tools.py DESTINATION DISK_CACHE
"""

import shutil
import sys
import tempfile
from pathlib import Path

from harness import Workspace

_TARGET = "@rules_formal_toolchains//bin:all_binaries"


def build(destination: Path, disk_cache: Path) -> Path:
    """Fills and returns `destination`, which can then be RULES_FORMAL_TOOLS_DIR."""
    destination.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as scratch,
        Workspace(Path(scratch), disk_cache=disk_cache, env={"RULES_FORMAL_TOOLS_DIR": None}) as workspace,
    ):
        extension = 'use_extension("@rules_formal//toolchains:extensions.bzl", "formal")'
        workspace.append("MODULE.bazel", f'use_repo({extension}, "rules_formal_toolchains")')
        workspace.bazel("build", "--noshow_progress", _TARGET)
        for path in workspace.bazel("cquery", "--noshow_progress", "--output=files", _TARGET).stdout.splitlines():
            shutil.copy(workspace.root / path, destination)
        # A user builds each binary from its own part of the lock file, which cargo must accept.
        alone = [f"@rules_formal_toolchains//bin:{binary.name}" for binary in destination.iterdir()]
        workspace.bazel("build", "--noshow_progress", "--nobuild", *alone)
    return destination


if __name__ == "__main__":
    build(Path(sys.argv[1]), Path(sys.argv[2]))
