"""Finding and replacing Apalache, Dafny, Z3 and P. Their own tests run them, and test_upstream.py downloads them."""

import pytest

import checkers
from checkouts import borrowed, error, execution_platform, files_of, pack_names, pins, probe, repin, serve, sha256
from harness import copy_checkout

NOTHING = {"RULES_FORMAL_PROFILE": "packages", "RULES_FORMAL_MIRROR": None, "RULES_FORMAL_APALACHE_JAR": None}
NUGET_FILES = {"dafny": ["Dafny.dll", "Dafny.runtimeconfig.json"], "p": ["p.dll", "p.runtimeconfig.json"]}
RULES = """
load("@rules_formal//toolchains/shared:optional_apalache.bzl", "OPTIONAL_APALACHE", "apalache_jar")
def _impl(ctx):
    return [DefaultInfo(files = depset([apalache_jar(ctx, ctx.toolchains)]))]
needs_apalache = rule(_impl, toolchains = [OPTIONAL_APALACHE])
"""
BUILD = """
load(":rules.bzl", "needs_apalache")
needs_apalache(name = "needs_apalache")
HAS = "@rules_formal//toolchains:has_"
[filegroup(name = it, target_compatible_with = [HAS + it]) for it in ("apalache", "dafny", "p")]
"""


@pytest.fixture
def module(module_workspace):
    """A user of the packages profile who has no mirror."""
    with borrowed(module_workspace, env=NOTHING) as workspace:
        workspace.write({"rules.bzl": RULES, "BUILD": BUILD})
        yield workspace


def skipped(workspace, **env):
    done = workspace.bazel(
        "build", "--skip_incompatible_explicit_targets", "--show_result=3", "//:apalache", "//:dafny", "//:p", env=env
    )
    return [name for name in ("apalache", "dafny", "p") if f"//:{name} was skipped" in done.stderr]


def test_a_missing_checker_names_the_fix_and_skips_only_what_asks_to_be(module):
    message = error(module, "--keep_going", "//:needs_apalache", probe(module, "dafny"), probe(module, "p"))
    assert "//:needs_apalache needs Apalache" in message
    assert "Set RULES_FORMAL_APALACHE_JAR to" in message
    assert "needs dafny.4.11.0.nupkg in a mirror. Save the NuGet package Dafny@4.11.0" in message
    assert "restore --profile upstream --tool p@3.1.0" in message
    assert skipped(module) == ["apalache", "dafny", "p"]


def test_apalache_from_a_local_jar_or_turned_off(module, tmp_path):
    jar = tmp_path / "local.jar"
    assert f"is {jar}, which is not a file" in error(module, "//:needs_apalache", RULES_FORMAL_APALACHE_JAR=str(jar))
    for content in (b"\xff\x00first", b"rebuilt"):
        jar.write_bytes(content)
        env = {"RULES_FORMAL_APALACHE_JAR": str(jar)}
        [path] = module.bazel("cquery", "--output=files", "//:needs_apalache", env=env).stdout.split()
        assert (module.output_base / path).read_bytes() == content
    assert skipped(module, RULES_FORMAL_APALACHE_JAR=str(jar)) == ["dafny", "p"]
    upstream = "--repo_env=RULES_FORMAL_PROFILE=upstream"
    assert "needs Apalache" in error(module, "//:needs_apalache", upstream, RULES_FORMAL_APALACHE_JAR="none")


def test_apalache_appears_when_the_mirror_gets_it(module_workspace, tmp_path):
    [pin], rules, mirror = pins("apalache", "upstream"), copy_checkout(tmp_path), tmp_path / "mirror"
    mirror.mkdir()
    archive = tmp_path / pin["file"]
    pack_names(archive, [f"{pin['prefix']}/lib/apalache.jar"])
    repin(rules, lambda artifact: artifact["tool"] == "apalache" and artifact.update(sha256=sha256(archive)))
    with borrowed(module_workspace, rules, NOTHING | {"RULES_FORMAL_MIRROR": str(mirror)}) as workspace:
        workspace.write({"rules.bzl": RULES, "BUILD": BUILD})
        assert "apalache" in skipped(workspace)
        archive.rename(mirror / archive.name)
        assert files_of(workspace, "//:needs_apalache") == ["lib/apalache.jar"]


def test_own_checkers_by_url(module, tmp_path):
    with serve(tmp_path) as site:
        (tmp_path / "ours.jar").write_text("a jar")
        pack_names(tmp_path / "z3.zip", ["z3-9/bin/z3", "z3-9/bin/libz3.so"])
        tags = [
            f"formal.apalache({site.tag_attributes('ours.jar')})",
            f'formal.z3(platform = "linux-aarch64", {site.tag_attributes("z3.zip")}, strip_prefix = "z3-9")',
        ]
        for tool, files in NUGET_FILES.items():
            pack_names(tmp_path / f"{tool}.nupkg", [f"tools/net8.0/any/{name}" for name in [*files, "de/unused.dll"]])
            tags.append(f"formal.{tool}({site.tag_attributes(f'{tool}.nupkg')})")
        arm = execution_platform(module, "linux", "aarch64")
        assert "Dafny has no release for linux-aarch64" in error(module, probe(module, "z3"), arm)

        module.append("MODULE.bazel", "\n".join(tags))
        probes = " + ".join(probe(module, tool) for tool in ("apalache", "dafny", "p", "z3"))
        expected = [f"{tool}.dotnet/{name}" for tool, files in NUGET_FILES.items() for name in files]
        assert files_of(module, probes, arm) == sorted([*expected, "bin/z3", "lib/apalache.jar"])
        assert skipped(module) == []

        module.write(
            {"MODULE.bazel": module.read("MODULE.bazel").replace("formal.p(", 'formal.p(strip_prefix = "tools", ')}
        )
        assert "has no p.dll. Set the `p` tag's `strip_prefix`" in error(module, probe(module, "p"))


def test_own_checkers_by_label(module):
    build = """
load("@rules_formal//toolchains:apalache.bzl", "apalache_toolchain")
load("@rules_formal//toolchains:dafny.bzl", "dafny_toolchain", "z3_toolchain")
load("@rules_formal//toolchains:p.bzl", "p_toolchain")
apalache_toolchain(name = "our_apalache", jar = "a.jar")
dafny_toolchain(name = "our_dafny", entry = "Dafny.dll", srcs = glob(["Dafny.*"]))
p_toolchain(name = "our_p", entry = "p.dll", srcs = glob(["p.*"]))
z3_toolchain(name = "our_z3", z3 = "solver")
[
    toolchain(name = it, toolchain = ":our_" + it, toolchain_type = "@rules_formal//toolchains:%s_type" % it)
    for it in ("apalache", "dafny", "p", "z3")
]
dafny_toolchain(name = "lone", entry = "Dafny.dll", srcs = [])
dafny_toolchain(name = "release", entry = "Dafny.dll", srcs = glob(["Dafny.*"]) + ["System.Private.CoreLib.dll"])
"""
    files = [f"own/{name}" for name in ("a.jar", "solver", *NUGET_FILES["dafny"], *NUGET_FILES["p"])]
    module.write({"own/BUILD": build, **dict.fromkeys(files, "")})
    module.append("MODULE.bazel", 'register_toolchains("//own:all")')
    probes = " + ".join(["//:needs_apalache", *(probe(module, tool) for tool in ("dafny", "p", "z3"))])
    assert files_of(module, probes) == sorted(files)
    message = error(module, "--keep_going", "//own:lone", "//own:release")
    assert "lacks Dafny.runtimeconfig.json" in message
    assert "Give the files of the NuGet package instead" in message


@checkers.needs("dafny", "p")
def test_actions_stage_only_what_the_checkers_load(module_workspace):
    with borrowed(module_workspace) as workspace:
        files = files_of(workspace, " + ".join(probe(workspace, tool) for tool in ("dafny", "p", "z3")))
    assert {"bin/z3", "dafny.dotnet/DafnyPrelude.bpl", "lib/libstdc++.so.6", "p.dotnet/PCheckerCore.dll"} < set(files)
    assert len(files) < 120
    assert not [name for name in files if name.count("/") > 1 or name.endswith((".pdb", ".xml", "libz3.so"))]
