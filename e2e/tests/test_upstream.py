"""The upstream profile, from bazelw's download to a passing check, against a loopback site.

The site's archives are laid out as the makers' are. Bazel, the JDK and TLC are the programs that the packages profile
provides. The others have only its files' names. Only the URLs and hashes of the pins are changed, so their prefixes are
under test too.
"""

import json
import shlex
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from checkouts import (
    EXTENSION,
    HOST,
    NO_TOOLS_DIR,
    SMOKE,
    Site,
    borrowed,
    closed_url,
    copy_tla_tool,
    error,
    execution_platform,
    fetched,
    files_of,
    kept,
    pack,
    pack_names,
    pins,
    probe,
    repin,
    repository,
    serve,
    sha256,
    tla_tool,
    tlc_jar,
    tool_hashes,
    variant,
)
from harness import Json, Workspace, copy_checkout

RUST_TARGET = "x86_64-unknown-linux-gnu"
TEMURIN = "jdk-25.0.4.1+1"
# What conda-forge's programs bring along, and the makers' link statically or take from the machine.
CARRIED = ("lib/libgcc_s.so.1", "lib/libstdc++.so.6", "lib/libz.so.1")
NUGET_TOOLS = {"dafny": ("Dafny", "4.11.0", "Dafny"), "p": ("P", "3.1.0", "p")}


def compiler_files(workspace: Workspace) -> list[str]:
    """What an action that builds our tools gets of Rust and Zig."""
    tla_tool(workspace)
    query = 'filter("rules_formal_(rust|zig)_", kind("source file", deps(@rules_formal_toolchains//bin:rust_sdk)))'
    labels = [line.split()[0] for line in workspace.bazel("cquery", query).stdout.splitlines()]
    names = [("zig/" if "formal_zig_" in label else "") + label.partition("//:")[2] for label in labels]
    return sorted(name for name in names if name not in CARRIED)


def publish_runtimes(directory: Path, donor: Workspace, conda: Path) -> None:
    [base] = conda.glob("share/bazel/install/*/")
    command = [f"{conda}/bin/bazel-real", f"--install_base={base}", f"--server_javabase={conda}/lib/jvm"]
    (directory / pins("bazel", "upstream")[0]["file"]).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    for pin in pins("tlc", "upstream") + pins("community_modules", "upstream"):
        variant(tlc_jar(donor), directory / pin["file"])

    temurin, home = "OpenJDK25U-jdk_{}_hotspot_25.0.4.1_1.{}", repository(donor, "jdk_linux_x86_64")
    jdk = {f"{TEMURIN}/{name.removeprefix('lib/jvm/')}": home / name for name in files_of(donor, probe(donor, "jdk"))}
    pack(directory / temurin.format("x64_linux", "tar.gz"), jdk)
    mac = [f"{TEMURIN}/Contents/{name}" for name in ("Info.plist", "Home/bin/java", "Home/lib/libjli.dylib")]
    pack_names(directory / temurin.format("aarch64_mac", "tar.gz"), mac)
    windows = [f"{TEMURIN}/{name}" for name in ("bin/java.exe", "bin/server/jvm.dll", "lib/src.zip")]
    pack_names(directory / temurin.format("x64_windows", "zip"), windows)


def publish_compilers(directory: Path, files: list[str]) -> None:
    def component(name: str) -> tuple[str, str]:
        if name.startswith(f"lib/rustlib/{RUST_TARGET}/lib/"):
            return "rust-std", f"rust-std-{RUST_TARGET}"
        return ("cargo", "cargo") if name == "bin/cargo" else ("rustc", "rustc")

    rust = [name for name in files if not name.startswith("zig/")]
    for package, part in set(map(component, rust)):
        top = f"{package}-{pins('rust', 'upstream')[0]['version']}-{RUST_TARGET}"
        names = [f"{top}/{part}/{name}" for name in rust if component(name) == (package, part)]
        pack_names(directory / f"{top}.tar.xz", [*names, f"{top}/install.sh"])
    top = f"zig-x86_64-linux-{pins('zig', 'upstream')[0]['version']}"
    pack_names(directory / f"{top}.tar.xz", [top + name.removeprefix("zig") for name in files if name not in rust])


def publish_checkers(directory: Path) -> None:
    pack_names(
        directory / "apalache-0.62.4.zip", [f"apalache-0.62.4/{it}" for it in ("bin/apalache-mc", "lib/apalache.jar")]
    )
    for system, suffix in (("ubuntu-22.04", ""), ("windows-2022", ".exe")):
        solvers = [f"dafny/z3/bin/z3-{version}{suffix}" for version in ("4.12.1", "4.14.1")]
        pack_names(directory / f"dafny-4.11.0-x64-{system}.zip", ["dafny/Dafny.dll", *solvers])
    for tool, (name, version, entry) in NUGET_TOOLS.items():
        package = directory / f"{tool}.{version}.nupkg"
        pack_names(package, [f"tools/net8.0/any/{entry}.{end}" for end in ("dll", "pdb", "runtimeconfig.json")])
        fields = f"<id>{name}</id><version>{version}</version><authors>a</authors><description>d</description>"
        with zipfile.ZipFile(package, "a") as archive:
            archive.writestr(f"{name}.nuspec", f"<package><metadata>{fields}</metadata></package>")


@dataclass
class Upstream:
    """The smoke module on a checkout that is pinned to `site`, for a user who has set nothing and cached nothing."""

    workspace: Workspace
    site: Site
    # The environment that supplies `formal-tla`.
    tools: dict[str, str]
    compiler_files: list[str]
    real_dotnet: list[str]


@pytest.fixture(scope="module")
def upstream(tmp_path_factory, module_workspace):
    directory = tmp_path_factory.mktemp("upstream")
    with serve(directory / "site") as site:
        with borrowed(module_workspace) as donor:
            donor.copy(SMOKE)
            donor.bazel("build", "--nobuild", "//:safety", probe(donor, "dotnet"))
            conda = Path(donor.bazel("info", "install_base").stdout.strip()).parents[3]
            publish_runtimes(site.directory, donor, conda)
            publish_compilers(site.directory, compilers := compiler_files(donor))
            publish_checkers(site.directory)
            copy_tla_tool(donor, directory / "tools")
            real_dotnet = kept(donor, "dotnet_linux_x86_64")

        def point_at_site(artifact: Json) -> None:
            if artifact["profile"] == "upstream":
                name = artifact["file"]
                pin = site.pin(name) if (site.directory / name).exists() else {"urls": [f"{closed_url()}/{name}"]}
                artifact.update(pin | ({"urls": []} if "nuget" in artifact else {}))

        rules = copy_checkout(directory)
        repin(rules, point_at_site)
        unset = dict.fromkeys(("RULES_FORMAL_APALACHE_JAR", "RULES_FORMAL_MIRROR", "RULES_FORMAL_PROFILE"))
        env = NO_TOOLS_DIR | unset | {"RULES_FORMAL_CACHE": str(directory / "state")}
        with Workspace(directory, rules=rules, env=env) as workspace:
            workspace.copy(SMOKE)
            # The packages profile's registry stands in for the central one.
            workspace.append(".bazelrc", f"common --registry={(conda.parent / 'registry').as_uri()}")
            # The site's Bazel runs from there, which the sandbox would hide if it is under /tmp.
            workspace.append(".bazelrc", f"build --sandbox_add_mount_pair='{conda}'")
            workspace.append(".bazelrc", "common --repository_cache= --repo_contents_cache=")
            workspace.append("MODULE.bazel", EXTENSION)
            yield Upstream(
                workspace, site, {"RULES_FORMAL_TOOLS_DIR": str(directory / "tools")}, compilers, real_dotnet
            )
    shutil.rmtree(directory, ignore_errors=True)


def test_a_check_passes_on_the_makers_files_and_fetches_no_others(upstream):
    workspace, tools = upstream.workspace, upstream.tools
    check = workspace.test("//:safety", env=tools, check=True)["//:safety"]
    [bazel], [jdk], [tlc, newer_tlc] = (pins(tool, "upstream", workspace.rules) for tool in ("bazel", "jdk", "tlc"))
    assert tlc["sha256"] in tool_hashes(check)
    workspace.bazel("build", "--nobuild", "//...", "@rules_formal//toolchains/...", "@rules_formal//:all", env=tools)
    assert sorted(upstream.site.requests) == sorted(pin["file"] for pin in (bazel, jdk, tlc))
    assert fetched(workspace) == {"toolchains", "jdk_linux_x86_64", "tlc_1.7.4", "formal_tla_local"}

    workspace.append("MODULE.bazel", f'formal.default_tlc(version = "{newer_tlc["version"]}")')
    assert newer_tlc["file"] in workspace.bazel("cquery", "deps(//:safety)", env=tools).stdout


def test_the_makers_rust_and_zig_give_the_files_that_build_our_tools(upstream):
    assert {"bin/cargo", "bin/rustc", "zig/zig"} < set(upstream.compiler_files)
    assert compiler_files(upstream.workspace) == upstream.compiler_files


@pytest.mark.parametrize(
    ("tool", "system", "cpu", "files"),
    [
        ("jdk", "macos", "aarch64", ["lib/jvm/bin/java", "lib/jvm/lib/libjli.dylib"]),
        ("jdk", "windows", "x86_64", ["lib/jvm/bin/java.exe", "lib/jvm/bin/server/jvm.dll"]),
        ("z3", "linux", "x86_64", ["z3-4.12.1"]),
        ("z3", "windows", "x86_64", ["z3-4.12.1.exe"]),
        ("apalache", "windows", "x86_64", ["lib/apalache.jar"]),
    ],
)
def test_the_execution_platform_chooses_the_files(upstream, tool, system, cpu, files):
    workspace = upstream.workspace
    assert files_of(workspace, probe(workspace, tool), execution_platform(workspace, system, cpu)) == files


def test_dafny_and_p_come_through_nugets_client(upstream, tmp_path):
    """The real client, whose only source is a directory."""
    workspace, feed, config = upstream.workspace, tmp_path / "feed", tmp_path / ".nuget/NuGet/NuGet.Config"
    feed.mkdir()
    config.parent.mkdir(parents=True)
    sources = f'<packageSources><clear/><add key="ours" value="{feed}"/></packageSources>'
    config.write_text(f"<configuration>{sources}</configuration>")
    flags = [*upstream.real_dotnet, f"--repo_env=HOME={tmp_path}", f"--repo_env=DOTNET_CLI_HOME={tmp_path}"]
    assert "dotnet could not get P@3.1.0" in error(workspace, probe(workspace, "p"), *flags)
    for tool, (_, version, entry) in NUGET_TOOLS.items():
        shutil.copy(upstream.site.directory / f"{tool}.{version}.nupkg", feed)
        expected = [f"{tool}.dotnet/{entry}.{end}" for end in ("dll", "runtimeconfig.json")]
        assert files_of(workspace, probe(workspace, tool), *flags) == expected


def test_a_failed_download_names_the_fix_and_a_mirror_is_one(upstream, tmp_path):
    workspace, site = upstream.workspace, upstream.site
    [pin] = pins("community_modules", "upstream", workspace.rules)
    workspace.append("MODULE.bazel", 'use_repo(formal, "rules_formal_community_modules")')
    target = "@rules_formal_community_modules//:jar"
    mirror = tmp_path / "a mirror"
    mirror.mkdir()
    shutil.move(site.directory / pin["file"], mirror)

    missing = workspace.bazel("build", target, check=False).stderr
    (site.directory / pin["file"]).write_text("tampered")
    tampered = workspace.bazel("build", target, check=False).stderr
    for message, cause in ((missing, "404"), (tampered, "Checksum was")):
        assert cause in message
        assert f"Could not get {pin['file']}" in message
        assert "RULES_FORMAL_MIRROR" in message

    site.requests.clear()
    workspace.bazel("build", target, env={"RULES_FORMAL_MIRROR": str(mirror)})
    assert sha256(repository(workspace, "community_modules") / pin["file"]) == pin["sha256"]
    assert site.requests == []


def test_the_packages_profile_prefers_a_makers_file_in_the_mirror(upstream):
    workspace, site = upstream.workspace, upstream.site
    flags = ["--repo_env=RULES_FORMAL_PROFILE=packages", f"--repo_env=RULES_FORMAL_MIRROR={site.directory}"]
    workspace.bazel("fetch", *flags, "--repo=@@rules_formal++formal+rules_formal_tlc_1.7.4")
    assert sha256(tlc_jar(workspace)) == pins("tlc", "upstream", workspace.rules)[0]["sha256"]


def test_a_release_downloads_its_binaries(upstream):
    workspace, site = upstream.workspace, upstream.site
    (site.directory / "formal-tla-prebuilt").write_text("#!/bin/sh\necho prebuilt\n")
    pin = {"tool": "formal-tla", "profile": "upstream", "platform": HOST, **site.pin("formal-tla-prebuilt")}
    prebuilt = workspace.rules / "toolchains/prebuilt.json"
    before = prebuilt.read_text()
    prebuilt.write_text(json.dumps({"schema": 1, "artifacts": [pin]}))
    try:
        assert workspace.bazel("run", tla_tool(workspace)).stdout == "prebuilt\n"
    finally:
        prebuilt.write_text(before)
