"""Building our own tools, on a checkout whose crates are toys. Each link takes Zig many seconds, so there is one."""

import re
import shutil
import tarfile
from pathlib import Path

import pytest

from checkouts import NO_TOOLS_DIR, PACKAGES, borrowed, error, kept, pins, repin, repository, sha256, tla_tool
from harness import REPO, copy_checkout

MAIN = 'fn main() { print!("{} from {}", greeting::TEXT, mirrored::FILE) }'


def write(directory: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)


def manifest(name: str) -> str:
    return f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "2024"\n'


def write_toys(tools: Path, mirror: Path) -> None:
    """`formal-tla` depends on `greeting`, and on a crate that exists only in `mirror`."""
    crate = mirror / "mirrored-0.1.0.crate"
    write(mirror / "source", {"Cargo.toml": manifest("mirrored"), "src/lib.rs": "pub const FILE: &str = file!();"})
    with tarfile.open(crate, "w:gz") as archive:
        archive.add(mirror / "source", crate.stem)
    [registry, *_] = [line for line in (REPO / "tools/Cargo.lock").read_text().splitlines() if line[:8] == "source ="]
    locked = {
        "formal": "",
        "formal-tla": 'dependencies = [\n "greeting",\n "mirrored",\n]\n',
        "greeting": "",
        "mirrored": f'{registry}\nchecksum = "{sha256(crate)}"\n',
    }
    lock = "".join(f'\n[[package]]\nname = "{name}"\nversion = "0.1.0"\n{rest}' for name, rest in locked.items())
    dependencies = '[dependencies]\ngreeting.path = "../../base/greeting"\nmirrored = "0.1"\n'
    files = {
        "Cargo.toml": '[workspace]\nmembers = ["*/*"]\nresolver = "3"\n[profile.release]\nstrip = true\n',
        "Cargo.lock": "version = 4\n" + lock,
        "cli/formal/Cargo.toml": manifest("formal"),
        "cli/formal/src/main.rs": "fn main() {}",
        "tla/formal-tla/Cargo.toml": manifest("formal-tla") + dependencies,
        "tla/formal-tla/src/main.rs": MAIN,
        "base/greeting/Cargo.toml": manifest("greeting"),
        "base/greeting/src/lib.rs": 'pub const TEXT: &str = include_str!("text.txt");',
        "base/greeting/src/text.txt": "hello",
    }
    # The other sources stay, for the globs of tools/BUILD.bazel.
    for path in tools.glob("*/*/Cargo.toml"):
        path.unlink()
    shutil.rmtree(tools / "tla/formal-tla")
    write(tools, files)


@pytest.fixture(scope="module")
def toy(module_workspace, tmp_path_factory):
    with borrowed(module_workspace, copy_checkout(tmp_path_factory.mktemp("toy")), PACKAGES | NO_TOOLS_DIR) as it:
        yield it


def test_a_search_is_built_from_no_report_and_no_other_family(toy):
    """This is the real checkout still. What is no input of the binary cannot repeat its searches."""
    query = f"mnemonic(FormalCargoBuild, deps({tla_tool(toy)}))"
    crates = set(re.findall(r"rules_formal\+/tools/(\w+/[\w-]+)/", toy.bazel("aquery", query).stdout))
    own = {"tla/formal-tla", "tla/tla-model", "tla/tla-syntax", "tla/tlc"}
    assert {crate for crate in crates if not crate.startswith("base/")} == own
    assert "base/trace-log" not in crates


def test_a_binary_is_built_from_its_own_locked_crates_alone(toy, tmp_path):
    tools, target = toy.rules / "tools", tla_tool(toy)
    write_toys(tools, tmp_path)
    toy.bazel("build", "--nobuild", "@rules_formal_toolchains//bin:rust_sdk")
    flags = [*kept(toy, "rust_linux_x86_64", "zig_linux_x86_64"), target]
    env = {"RULES_FORMAL_MIRROR": str(tmp_path), "CARGO_NET_OFFLINE": "true"}

    def compiles(*more: str) -> bool:
        log = tmp_path / "execution.json"
        printed = toy.bazel("run", f"--execution_log_json_file={log}", *more, *flags, env=env).stdout
        assert printed == "hello from /build/vendor/mirrored-0.1.0/src/lib.rs"
        return "FormalCargoBuild" in log.read_text()

    assert compiles()
    write(tools, {"cli/formal/src/main.rs": "this does not compile", "base/greeting/tests/new.rs": "nor this"})
    for path in (tools / "cli/formal/Cargo.toml", tools / "Cargo.lock"):
        path.write_text(path.read_text().replace('"formal"\nversion = "0.1.0"', '"formal"\nversion = "0.2.0"'))
    assert not compiles()
    assert not compiles("-c", "opt")

    (tools / "base/greeting/src/text.txt").write_bytes(b"\xff")
    assert "text.txt` wasn't a utf-8 file" in toy.bazel("build", *flags, env=env, check=False).stderr

    own = tools / "tla/formal-tla/Cargo.toml"
    own.write_text(own.read_text().replace('version = "0.1.0"', 'version = "0.3.0"'))
    assert "Cargo.lock is out of date" in error(toy, *flags, **env)


def test_a_directory_of_binaries_stands_in(toy, tmp_path):
    env = {"RULES_FORMAL_TOOLS_DIR": str(tmp_path)}
    assert "cargo build --package formal`" in error(toy, "@rules_formal//:formal", **env)
    for text in ("first", "rebuilt"):
        (tmp_path / "formal").write_text(f"#!/bin/sh\necho {text}\n")
        (tmp_path / "formal").chmod(0o755)
        assert toy.bazel("run", "@rules_formal//:formal", env=env).stdout == f"{text}\n"
    assert not (repository(toy, "formal_local") / "formal").is_symlink(), "a sandbox may hide what a link points to"


def test_the_packages_profile_distrusts_its_clients(toy, tmp_path):
    """`mvn` is a script here, and the pin is one that no cache can hold."""
    repin(toy.rules, lambda artifact: "maven" in artifact and artifact.update(sha256="0" * 64))
    target = ["@rules_formal//toolchains/tlc:1.7.4", f"--repo_env=PATH={tmp_path}"]
    assert "with mvn, which is not on PATH" in error(toy, *target)

    mvn = tmp_path / "mvn"
    mvn.write_text("#!/bin/sh\necho 'the proxy said no'; exit 1\n")
    mvn.chmod(0o755)
    assert "the proxy said no" in error(toy, *target)

    [pin] = pins("tlc", "packages")
    mvn.write_text(f'#!/bin/sh\nfor last; do :; done\necho tampered > "${{last#*=}}/{pin["file"]}"\n')
    assert f"The registry's {pin['file']} does not have the pinned SHA-256" in error(toy, *target)
