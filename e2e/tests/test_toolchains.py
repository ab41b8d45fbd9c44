"""Choosing, replacing and building tools. test_upstream.py covers downloads from their makers."""

import json
import os
import shutil
import tarfile
from pathlib import Path

import pytest

from checkouts import (
    EXTENSION,
    FROM_SOURCE,
    closed_url,
    copy_tla_tool,
    fetched,
    jdk_contents,
    pack,
    pins,
    repin,
    repository,
    run_tla_tool,
    serve,
    sha256,
    tlc_jar,
    tool_hashes,
    use_toy_crates,
    variant,
)
from harness import REPO, Workspace, copy_checkout

PACKAGES = {"RULES_FORMAL_PROFILE": "packages", "RULES_FORMAL_MIRROR": None}


def check(name: str, tlc: str | None = None) -> str:
    attributes = f'name = "{name}", module = "Counter.tla", config = "Counter.cfg", size = "small"'
    return f"tla_check({attributes}{f', tlc = {json.dumps(tlc)}' if tlc else ''})\n"


@pytest.fixture(scope="module")
def shared(tmp_path_factory, disk_cache):
    """One Bazel server, which has fetched the default tools."""
    with Workspace(tmp_path_factory.mktemp("bazel"), disk_cache=disk_cache, env=PACKAGES) as workspace:
        workspace.copy(REPO / "e2e/smoke")
        workspace.write({"BUILD.bazel": 'load("@rules_formal//rules:defs.bzl", "tla_check")\n' + check("default")})
        workspace.append("MODULE.bazel", EXTENSION)
        workspace.test("//:default", check=True)
        yield workspace


@pytest.fixture
def module(shared):
    """That workspace, with its MODULE.bazel and BUILD.bazel put back afterwards."""
    before = {name: shared.read(name) for name in ("MODULE.bazel", "BUILD.bazel")}
    yield shared
    shared.write(before)


@pytest.fixture(scope="module")
def jar(shared, tmp_path_factory):
    return Path(shutil.copy(tlc_jar(shared), tmp_path_factory.mktemp("jar")))


def error(workspace: Workspace, *args: str, **env: str) -> str:
    done = workspace.bazel("build", "--nobuild", *args, env=env, check=False)
    assert done.exit_code != 0
    return done.stderr


def test_a_check_fetches_only_what_it_needs(shared):
    needed = {"toolchains", "jdk_linux_x86_64", "tlc_1.7.4"}
    from_source = {"formal_tla_source", "rust_linux_x86_64", "zig_linux_x86_64"}
    assert fetched(shared) == needed | ({"formal_tla_local"} if os.getenv("RULES_FORMAL_TOOLS_DIR") else from_source)
    shared.bazel("build", "@rules_formal//toolchains/...", "@rules_formal//:all")
    assert not fetched(shared) & {
        "tlc_1.8.0",
        "community_modules",
        "dotnet_linux_x86_64",
        "formal_source",
        "formal_local",
    }


def test_the_jdk_is_small_and_does_not_know_where_it_is(module):
    module.append("MODULE.bazel", 'use_repo(formal, "rules_formal_jdk_linux_x86_64")')
    files = module.bazel("cquery", "--output=files", "@rules_formal_jdk_linux_x86_64//:jdk").stdout.split()
    assert 10 < len(files) < 50
    assert [Path(file).name for file in files if "/bin/" in file] == ["java"]
    home = repository(module, "jdk_linux_x86_64")
    for file in files:
        content = (module.output_base / file).read_bytes()
        assert str(home.parent).encode() not in content
        assert b"/external/rules_formal" not in content


def test_several_tlcs_in_one_workspace(module, jar, tmp_path):
    with serve(tmp_path) as site:
        by_url = variant(jar, site.directory / "by_url.jar")
        by_label = variant(jar, module.root / "by_label.jar")
        module.append("MODULE.bazel", f'formal.tlc(name = "ours", {site.tag_attributes("by_url.jar")})')
        module.append("MODULE.bazel", 'use_repo(formal, "ours")')
        module.append(
            "BUILD.bazel",
            'load("@rules_formal//toolchains:tlc.bzl", "tlc_toolchain")\n'
            'tlc_toolchain(name = "vendored", jar = "by_label.jar", visibility = ["//visibility:public"])\n'
            + check("pinned", "@rules_formal//toolchains/tlc:1.7.4")
            + check("by_url", "@ours")
            + check("by_label", ":vendored"),
        )
        [pinned] = [artifact["sha256"] for artifact in pins("tlc", "packages")]
        expected = {"//:default": pinned, "//:pinned": pinned, "//:by_url": by_url, "//:by_label": by_label}

        def used() -> dict[str, str]:
            tests = module.test(*expected, check=True).tests
            return {label: " ".join(tool_hashes(test) & {pinned, by_url, by_label}) for label, test in tests.items()}

        assert used() == expected
        module.append("MODULE.bazel", 'formal.default_tlc(toolchain = "//:vendored")')
        assert used() == expected | {"//:default": by_label}
        module.write({"MODULE.bazel": module.read("MODULE.bazel").replace("//:vendored", "@ours")})
        assert used() == expected | {"//:default": by_url}


def test_own_jdk_by_url_and_by_label(module, tmp_path):
    with serve(tmp_path) as site:
        pack(site.directory / "jdk.tar.gz", jdk_contents(module, "our-jdk"))
        home = repository(module, "jdk_linux_x86_64")
        before = module.read("MODULE.bazel")
        tag = f'formal.jdk(platform = "linux-x86_64", {site.tag_attributes("jdk.tar.gz")}, strip_prefix = "our-jdk")'
        module.append("MODULE.bazel", tag)
        # The archive is large and different each time: keep it out of the user's caches.
        module.test("//:default", "--repository_cache=", "--repo_contents_cache=", check=True)
        assert "jdk.tar.gz" in site.requests
        assert not (repository(module, "jdk_linux_x86_64") / "lib/jvm/include").exists(), "this is the pinned JDK"

    (module.root / "jdk").symlink_to(home / "lib")
    dead = f'formal.jdk(platform = "linux-x86_64", urls = ["{closed_url()}/jdk.zip"], sha256 = "{"0" * 64}")\n'
    module.write({"MODULE.bazel": before + dead})
    assert "correct the tag in MODULE.bazel" in error(module, "//:default")
    # With the pinned JDK out of reach, only the registered one can make this pass.
    module.append("MODULE.bazel", 'register_toolchains("//:jdk_toolchain")')
    module.append(
        "BUILD.bazel",
        """
load("@rules_formal//toolchains:jdk.bzl", "jdk_toolchain")
jdk_toolchain(name = "our_jdk", java = "jdk/jvm/bin/java", srcs = glob(["jdk/*.so.*", "jdk/jvm/**"]))
toolchain(name = "jdk_toolchain", toolchain = ":our_jdk", toolchain_type = "@rules_formal//toolchains:jdk_type")
""",
    )
    module.test("//:default", check=True)
    (module.root / "jdk").unlink()


def test_own_dotnet_by_url_and_by_label(module, tmp_path):
    module.write({"Hello.cs": 'System.Console.Write("hello");'})
    program = 'csharp_binary(name = "hello", srcs = ["Hello.cs"])'
    module.append("BUILD.bazel", f'load("@rules_formal//examples/private:csharp.bzl", "csharp_binary")\n{program}')
    module.bazel("build", "--nobuild", "//:hello")
    before, sdk = module.read("MODULE.bazel"), repository(module, "dotnet_linux_x86_64") / "lib"

    # As the maker lays it out: at the top of the archive, and with the machine's libraries.
    parts = ["dotnet", "host", "shared", "sdk/*/Roslyn/bincore/*.*", "packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll"]
    home = sdk / "dotnet"
    with serve(tmp_path) as site:
        pack(
            site.directory / "sdk.tar.gz", {f"./{it.relative_to(home)}": it for part in parts for it in home.glob(part)}
        )
        module.append("MODULE.bazel", f'formal.dotnet(platform = "linux-x86_64", {site.tag_attributes("sdk.tar.gz")})')
        assert module.bazel("run", "--repository_cache=", "--repo_contents_cache=", "//:hello").stdout == "hello"
        assert "sdk.tar.gz" in site.requests

    (module.root / "sdk").symlink_to(sdk)
    dead = f'formal.dotnet(platform = "linux-x86_64", urls = ["{closed_url()}/sdk.zip"], sha256 = "{"0" * 64}")\n'
    module.write({"MODULE.bazel": before + dead + 'register_toolchains("//:dotnet_toolchain")\n'})
    module.append(
        "BUILD.bazel",
        """
load("@rules_formal//toolchains:dotnet.bzl", "dotnet_toolchain")
dotnet_toolchain(name = "ours", dotnet = "sdk/dotnet/dotnet", srcs = glob(["sdk/*.so.*", "sdk/dotnet/**"]))
dotnet_toolchain(name = "runtime", dotnet = "sdk/dotnet/dotnet", srcs = glob(["sdk/dotnet/shared/**"]))
toolchain(name = "dotnet_toolchain", toolchain = ":ours", toolchain_type = "@rules_formal//toolchains:dotnet_type")
""",
    )
    assert module.bazel("run", "//:hello").stdout == "hello"
    assert "a runtime alone will not do" in error(module, "//:runtime")
    (module.root / "sdk").unlink()


def test_a_tool_that_no_registry_has_asks_for_a_mirror(module, tmp_path):
    [pin] = [artifact for artifact in pins("tlc", "upstream") if artifact["version"] == "1.8.0"]
    module.append("MODULE.bazel", 'formal.default_tlc(version = "1.8.0")')
    message = error(module, "//:default")
    assert f"The packages profile needs {pin['file']} in a mirror" in message
    assert "RULES_FORMAL_MIRROR" in message

    (tmp_path / pin["file"]).write_text("not the jar")
    flags = ["@rules_formal//toolchains/tlc:1.8.0", "--repository_cache=", "--repo_contents_cache="]
    assert f"does not have the pinned SHA-256 {pin['sha256']}" in error(
        module, *flags, RULES_FORMAL_MIRROR=str(tmp_path)
    )


@pytest.mark.parametrize(
    ("tags", "message"),
    [
        ('formal.default_tlc(version = "9.9")', "TLC 9.9 is not pinned. Choose one of 1.7.4, 1.8.0"),
        ("formal.default_tlc()", "give either `version` or `toolchain`"),
        ('formal.default_tlc(version = "1.7.4")\n' * 2, "only one of these tags"),
        ('formal.tlc(name = "a", urls = ["file:///a.jar"], sha256 = "")', "`sha256` must be 64"),
        (f'formal.community_modules(urls = [], sha256 = "{"0" * 64}")', "`urls` is empty"),
    ],
)
def test_a_bad_tag_is_explained_at_its_place(module, tags, message):
    module.append("MODULE.bazel", tags)
    [line, *_] = [line for line in error(module, "//:default").splitlines() if line.startswith("Error in fail")]
    assert message in line
    assert "MODULE.bazel:" in line


def test_the_lock_file_depends_on_neither_profile_nor_mirror(module, tmp_path):
    # Bazel writes no lock file until it has something to record.
    extension = """
empty = repository_rule(lambda ctx: ctx.file("BUILD"))
locked = module_extension(lambda _: empty(name = "empty"))
"""
    module.write({"locked.bzl": extension})
    module.append("MODULE.bazel", 'use_repo(use_extension("//:locked.bzl", "locked"), "empty")')
    module.test("//:default", "@empty//:all", "--lockfile_mode=update", check=True)
    lock = module.read("MODULE.bazel.lock")
    assert list(json.loads(lock)["moduleExtensions"]) == ["//:locked.bzl%locked"]
    assert module.test("//:default", "--lockfile_mode=error", check=True)["//:default"].cached
    other = ["--repo_env=RULES_FORMAL_PROFILE=upstream", f"--repo_env=RULES_FORMAL_MIRROR={tmp_path}"]
    module.bazel("query", "--lockfile_mode=error", *other, "@rules_formal//toolchains/tlc:all")
    assert module.read("MODULE.bazel.lock") == lock
    (module.root / "MODULE.bazel.lock").unlink()


def test_two_execution_platforms(module, tmp_path):
    """Build actions go to the first platform and the test to the second, so both need the tools."""
    module.append(
        "BUILD.bazel",
        """
constraint_setting(name = "size")
constraint_value(name = "big", constraint_setting = ":size")
platform(name = "first", parents = ["@bazel_tools//tools:host_platform"])
platform(name = "second", parents = ["@bazel_tools//tools:host_platform"], constraint_values = [":big"])
tla_check(
    name = "on_second",
    module = "Counter.tla",
    config = "Counter.cfg",
    exec_group_compatible_with = {"test": [":big"]},
)
""",
    )
    flags = ["--extra_execution_platforms=//:first,//:second", "//:default", "//:on_second"]
    # Analysis finds any conflict between the two source builds. Running them would compile the tools twice more.
    module.bazel("build", "--nobuild", *flags)
    copy_tla_tool(module, tmp_path / "tools")
    env = {"RULES_FORMAL_TOOLS_DIR": str(tmp_path / "tools")}
    module.test(*flags, env=env, check=True)
    graph = json.loads(module.bazel("aquery", "--output=jsonproto", flags[0], "//:default + //:on_second").stdout)
    platforms = {action["executionPlatform"] for action in graph["actions"] if action["mnemonic"] == "TestRunner"}
    assert {platform.split(":")[1] for platform in platforms} == {"first", "second"}


@pytest.fixture(scope="module")
def toy(tmp_path_factory, disk_cache):
    """A workspace on a checkout with toy crates."""
    directory = tmp_path_factory.mktemp("toy")
    rules = copy_checkout(directory)
    use_toy_crates(rules)
    with Workspace(directory, rules=rules, disk_cache=disk_cache, env=FROM_SOURCE | PACKAGES) as workspace:
        yield workspace


def test_only_a_binarys_own_sources_rebuild_it(toy, tmp_path):
    tools = toy.rules / "tools"

    def compiles(*flags: str) -> bool:
        log = tmp_path / "execution.json"
        run_tla_tool(toy, f"--execution_log_json_file={log}", *flags)
        return "FormalCargoBuild" in log.read_text()

    assert compiles()
    (tools / "crates/formal/src/main.rs").write_text("this does not compile")
    for name in ("crates/formal/Cargo.toml", "Cargo.lock"):
        path = tools / name
        path.write_text(path.read_text().replace('"formal"\nversion = "0.1.0"', '"formal"\nversion = "0.2.0"'))
    (tools / "crates/greeting/tests").mkdir()
    (tools / "crates/greeting/tests/new.rs").write_text("nor does this")
    assert not compiles()
    assert not compiles("-c", "opt")

    (tools / "crates/greeting/src/text.txt").write_text("edited")
    assert run_tla_tool(toy) == "edited"


def test_crates_come_from_the_mirror_and_must_be_locked(toy, tmp_path):
    """The crate exists nowhere else, and cargo is kept from the network."""
    source = tmp_path / "source"
    (source / "src").mkdir(parents=True)
    (source / "Cargo.toml").write_text('[package]\nname = "mirrored"\nversion = "1.0.0"\n')
    (source / "src/lib.rs").write_text("pub const FILE: &str = file!();")
    crate = tmp_path / "mirrored-1.0.0.crate"
    with tarfile.open(crate, "w:gz") as archive:
        archive.add(source, crate.stem)

    tools = toy.rules / "tools"
    [registry, *_] = [line for line in (REPO / "tools/Cargo.lock").read_text().splitlines() if line[:8] == "source ="]
    manifest, lock = tools / "crates/formal-tla/Cargo.toml", tools / "Cargo.lock"
    before = {path: path.read_text() for path in (manifest, lock, tools / "crates/formal-tla/src/main.rs")}
    env = {"RULES_FORMAL_MIRROR": str(tmp_path), "CARGO_NET_OFFLINE": "true"}
    try:
        manifest.write_text(before[manifest] + 'mirrored = "1"\n')
        (tools / "crates/formal-tla/src/main.rs").write_text('fn main() { print!("{}", mirrored::FILE) }')
        lock.write_text(
            before[lock].replace(' "greeting",\n', ' "greeting",\n "mirrored",\n')
            + f'\n[[package]]\nname = "mirrored"\nversion = "1.0.0"\n{registry}\nchecksum = "{sha256(crate)}"\n'
        )
        assert run_tla_tool(toy, env=env) == "/build/vendor/mirrored-1.0.0/src/lib.rs"

        manifest.write_text(manifest.read_text().replace('version = "0.1.0"', 'version = "0.3.0"'))
        assert "Cargo.lock is out of date" in error(toy, "@rules_formal_toolchains//bin:formal-tla", **env)
    finally:
        for path, text in before.items():
            path.write_text(text)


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
