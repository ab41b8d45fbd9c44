#!/usr/bin/env python3
"""Writes the README's picture: the page of its counterexample, in Chromium. Run it with PYTHONPATH=e2e/tests."""

import subprocess
import tempfile
from pathlib import Path

from doc_pages import blocks
from harness import REPO, Workspace


def main(directory: Path) -> None:
    files = {block.file: block.text for page in ("docs/tutorial.md", "README.md") for block in blocks(REPO / page)}
    with Workspace(directory) as workspace:
        workspace.write({name: files[name] for name in ("Pool.tla", "BUILD.bazel")})
        page = directory / "trace.html"
        page.write_bytes(workspace.test("//:safety")["//:safety"].outputs["trace.html"])
    flags = ["--headless", "--no-sandbox", "--disable-background-networking", "--window-size=960,560"]
    picture = REPO / "docs/counterexample.png"
    subprocess.run(
        ["chromium", *flags, f"--user-data-dir={directory}", f"--screenshot={picture}", page.as_uri()], check=True
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
