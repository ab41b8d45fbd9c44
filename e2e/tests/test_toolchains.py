"""Choosing and replacing the JDK, TLC and .NET. test_upstream.py covers downloads from their makers."""

import json
from pathlib import Path

import pytest

from checkouts import (
    SMOKE,
    borrowed,
    closed_url,
    copy_tla_tool,
    error,
    files_of,
    pack_names,
    pins,
    probe,
    repository,
    serve,
    tlc_jar,
    tool_hashes,
    variant,
)

# What a test serves is different each time: keep it out of the user's caches.
UNCACHED = ("--repository_cache=", "--repo_contents_cache=")
VENDORED = """
load("@rules_formal//toolchains:tlc.bzl", "tlc_toolchain")
tlc_toolchain(name = "vendored", jar = "by_label.jar", visibility = ["//visibility:public"])
"""


def check(name: str, tlc: str | None = None) -> str:
    attributes = f'name = "{name}", module = "Counter.tla", config = "Counter.cfg", size = "small"'
    return f"tla_check({attributes}{f', tlc = {json.dumps(tlc)}' if tlc else ''})\n"


def dead_tag(tool: str) -> str:
    return f'formal.{tool}(platform = "linux-x86_64", urls = ["{closed_url()}/a.zip"], sha256 = "{"0" * 64}")'


@pytest.fixture
def module(module_workspace):
    """A workspace with one check."""
    with borrowed(module_workspace) as workspace:
        workspace.copy(SMOKE)
        workspace.write({"BUILD.bazel": 'load("@rules_formal//rules:defs.bzl", "tla_check")\n' + check("default")})
        yield workspace


def test_the_jdk_is_small_and_does_not_know_where_it_is(module):
    files = files_of(module, probe(module, "jdk"))
    assert 10 < len(files) < 50
    assert [Path(file).name for file in files if "/bin/" in file] == ["java"]
    home = repository(module, "jdk_linux_x86_64")
    for file in files:
        content = (home / file).read_bytes()
        assert str(home.parent).encode() not in content
        assert b"/external/rules_formal" not in content


def test_several_tlcs_in_one_workspace(module, tmp_path):
    def jars() -> dict[str, str]:
        flags = ["--output=jsonproto", "--include_file_write_contents"]
        graph = json.loads(module.bazel("aquery", *flags, 'outputs(".*[.]check[.]json", //:all)').stdout)
        requests = [json.loads(action["fileContents"])["check"] for action in graph["actions"]]
        return {request["label"]: Path(request["runtime"]["jar"]).name for request in requests}

    with serve(tmp_path) as site:
        (site.directory / "by_url.jar").write_text("a jar")
        module.write({"by_label.jar": "another"})
        module.append("MODULE.bazel", f'formal.tlc(name = "ours", {site.tag_attributes("by_url.jar")})')
        module.append("MODULE.bazel", 'use_repo(formal, "ours")')
        named = {"pinned": "@rules_formal//toolchains/tlc:1.7.4", "by_url": "@ours", "by_label": ":vendored"}
        module.append("BUILD.bazel", VENDORED + "".join(check(name, tlc) for name, tlc in named.items()))
        [pinned] = [artifact["file"] for artifact in pins("tlc", "packages")]
        expected = {"//:default": pinned, "//:pinned": pinned, "//:by_url": "ours.jar", "//:by_label": "by_label.jar"}

        assert jars() == expected
        assert (module.output_base / "external/rules_formal++formal+ours/ours.jar").read_text() == "a jar"
        module.append("MODULE.bazel", 'formal.default_tlc(toolchain = "//:vendored")')
        assert jars() == expected | {"//:default": "by_label.jar"}
        module.write({"MODULE.bazel": module.read("MODULE.bazel").replace("//:vendored", "@ours")})
        assert jars() == expected | {"//:default": "ours.jar"}


def test_own_jdk_and_dotnet_by_url(module, tmp_path):
    """test_upstream.py runs a JDK from such an archive."""
    jdk, sdk = ["bin/java", "lib/modules"], files_of(module, probe(module, "dotnet"))
    # As the maker lays it out: at the top of the archive, and without the machine's libraries.
    sdk = [name for name in sdk if name.startswith("lib/dotnet/")]
    with serve(tmp_path) as site:
        pack_names(site.directory / "jdk.tar.gz", [f"our-jdk/{name}" for name in jdk])
        pack_names(site.directory / "sdk.tar.gz", [name.replace("lib/dotnet", ".") for name in sdk])
        tag = f'formal.jdk(platform = "linux-x86_64", {site.tag_attributes("jdk.tar.gz")}, strip_prefix = "our-jdk")'
        module.append("MODULE.bazel", tag)
        module.append("MODULE.bazel", f'formal.dotnet(platform = "linux-x86_64", {site.tag_attributes("sdk.tar.gz")})')
        assert files_of(module, probe(module, "jdk"), *UNCACHED) == [f"lib/jvm/{name}" for name in jdk]
        assert files_of(module, probe(module, "dotnet"), *UNCACHED) == sdk


def test_own_jdk_and_tlc_by_label_on_two_execution_platforms(module, tmp_path):
    """Build actions go to the first platform and the test to the second, so both need the tools."""
    module.bazel("build", "--nobuild", "//:default")
    copy_tla_tool(module, tmp_path / "tools")
    own_tlc = variant(tlc_jar(module), module.root / "by_label.jar")
    (module.root / "jdk").symlink_to(repository(module, "jdk_linux_x86_64") / "lib")
    module.append("MODULE.bazel", dead_tag("jdk"))
    assert "correct the tag in MODULE.bazel" in error(module, "//:default")

    # With the pinned JDK out of reach, only the registered one can make this pass.
    module.append("MODULE.bazel", 'register_toolchains("//:jdk_toolchain")')
    build = """
load("@rules_formal//toolchains:jdk.bzl", "jdk_toolchain")
jdk_toolchain(name = "our_jdk", java = "jdk/jvm/bin/java", srcs = FILES)
toolchain(name = "jdk_toolchain", toolchain = ":our_jdk", toolchain_type = "@rules_formal//toolchains:jdk_type")
constraint_setting(name = "size")
constraint_value(name = "big", constraint_setting = ":size")
platform(name = "first", parents = ["@bazel_tools//tools:host_platform"])
platform(name = "second", parents = ["@bazel_tools//tools:host_platform"], constraint_values = [":big"])
tla_check(
    name = "on_second",
    module = "Counter.tla",
    config = "Counter.cfg",
    exec_group_compatible_with = {"test": [":big"]},
    tlc = ":vendored",
)
"""
    files = 'glob(["jdk/*.so.*", "jdk/jvm/conf/**", "jdk/jvm/lib/**", "jdk/jvm/release"])'
    module.append("BUILD.bazel", VENDORED + build.replace("FILES", files))
    platforms = "--extra_execution_platforms=//:first,//:second"
    tested = module.test(platforms, "//:on_second", env={"RULES_FORMAL_TOOLS_DIR": str(tmp_path / "tools")}, check=True)
    assert own_tlc in tool_hashes(tested["//:on_second"])

    # Analysis finds any conflict between the two source builds. Running them would compile the tools twice.
    query = ["aquery", "--output=jsonproto", platforms, 'mnemonic("TestRunner", //:default + //:on_second)']
    graph = json.loads(module.bazel(*query, env={"RULES_FORMAL_TOOLS_DIR": None}).stdout)
    assert {action["executionPlatform"].split(":")[1] for action in graph["actions"]} == {"first", "second"}


def test_own_dotnet_by_label(module):
    files = files_of(module, probe(module, "dotnet"))
    (module.root / "lib").symlink_to(repository(module, "dotnet_linux_x86_64") / "lib")
    module.append("MODULE.bazel", f'{dead_tag("dotnet")}\nregister_toolchains("//:dotnet_toolchain")')
    build = f"""
load("@rules_formal//examples/private:csharp.bzl", "csharp_binary")
load("@rules_formal//toolchains:dotnet.bzl", "dotnet_toolchain")
csharp_binary(name = "hello", srcs = ["Hello.cs"])
dotnet_toolchain(name = "ours", dotnet = "lib/dotnet/dotnet", srcs = {files})
dotnet_toolchain(name = "runtime", dotnet = "lib/dotnet/dotnet", srcs = glob(["lib/dotnet/shared/**"]))
toolchain(name = "dotnet_toolchain", toolchain = ":ours", toolchain_type = "@rules_formal//toolchains:dotnet_type")
"""
    module.write({"BUILD.bazel": build, "Hello.cs": 'System.Console.Write("hello");'})
    assert module.bazel("run", "//:hello").stdout == "hello"
    assert "a runtime alone will not do" in error(module, "//:runtime")


def test_a_tool_that_no_registry_has_asks_for_a_mirror(module, tmp_path):
    [pin] = [artifact for artifact in pins("tlc", "upstream") if artifact["version"] == "1.8.0"]
    module.append("MODULE.bazel", 'formal.default_tlc(version = "1.8.0")')
    message = error(module, "//:default")
    assert f"The packages profile needs {pin['file']} in a mirror" in message
    assert "RULES_FORMAL_MIRROR" in message

    (tmp_path / pin["file"]).write_text("not the jar")
    flags = ["@rules_formal//toolchains/tlc:1.8.0", *UNCACHED]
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
