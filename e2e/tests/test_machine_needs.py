"""What our tools and tests ask of a machine: a worker's libraries, and the disk."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import REPO

GLIBC = {"libc", "libdl", "libm", "libpthread", "librt", "libutil"}


@pytest.mark.skipif(not (shutil.which("rustup") and shutil.which("ldd")), reason="it needs rustup's Rust on Linux")
def test_the_manual_names_each_library_that_the_makers_rust_needs() -> None:
    rustc = Path(subprocess.check_output(["rustup", "which", "rustc"], text=True).strip())
    linked = subprocess.check_output(["ldd", rustc, rustc.with_name("cargo")], text=True)
    libraries = re.findall(r"(lib[\w+-]+)\.so\S* => (\S+)", linked)
    needed = {name for name, path in libraries if not Path(path).is_relative_to(rustc.parents[1])} - GLIBC
    [row] = re.findall(
        r"\| Building our tools with the `upstream` profile \|(.*)", (REPO / "docs/remote-execution.md").read_text()
    )
    assert needed == set(re.findall(r"`(\w+)`", row))


@pytest.mark.parametrize(("megabytes", "is_kept"), [(6000, True), (6001, False)])
def test_the_cache_of_unpacked_toolchains_is_bounded(tmp_path: Path, megabytes: int, is_kept: bool) -> None:
    [function] = re.findall(r"(?ms)^bound_repository_cache\(\) \{.*?^\}", (REPO / "tools/test-all").read_text())
    (toolchain := tmp_path / "test-repositories/jdk").mkdir(parents=True)
    script = f"state=$1; du() {{ echo {megabytes}; }}\n{function}\nbound_repository_cache"
    subprocess.run(["bash", "-ec", script, "test-all", tmp_path], check=True)
    assert toolchain.exists() == is_kept
