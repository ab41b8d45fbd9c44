"""The upstream profile, from bazelw's download to a passing check, against a loopback site.

The site's archives are laid out as the makers' are, and filled with the programs that the packages profile provides.
Only the URLs and hashes of the pins are changed, so their prefixes are under test too.
"""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from checkouts import (
    EXTENSION,
    FROM_SOURCE,
    HOST,
    Site,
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
from harness import REPO, Json, Workspace, copy_checkout

RUST_TARGET = "x86_64-unknown-linux-gnu"
TEMURIN = "jdk-25.0.4.1+1"


def publish(site: Site, donor: Workspace, conda: Path) -> None:
    """Writes a file for each upstream pin that the tests use, under the pin's name."""
    directory = site.directory
    [base] = conda.glob("share/bazel/install/*/")
    command = [f"{conda}/bin/bazel-real", f"--install_base={base}", f"--server_javabase={conda}/lib/jvm"]
    (directory / pins("bazel", "upstream")[0]["file"]).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    for pin in pins("tlc", "upstream") + pins("community_modules", "upstream"):
        variant(tlc_jar(donor), directory / pin["file"])

    temurin = "OpenJDK25U-jdk_{}_hotspot_25.0.4.1_1.{}"
    pack(directory / temurin.format("x64_linux", "tar.gz"), jdk_contents(donor, TEMURIN))
    filler = REPO / ".bazelversion"
    mac = {f"{TEMURIN}/Contents/{name}": filler for name in ("Info.plist", "Home/bin/java", "Home/lib/libjli.dylib")}
    pack(directory / temurin.format("aarch64_mac", "tar.gz"), mac)
    windows = {f"{TEMURIN}/{name}": filler for name in ("bin/java.exe", "bin/server/jvm.dll", "lib/src.zip")}
    pack(directory / temurin.format("x64_windows", "zip"), windows)

    rust, std = repository(donor, "rust_linux_x86_64"), f"lib/rustlib/{RUST_TARGET}"
    components = {
        ("cargo", "cargo"): ["bin/cargo"],
        ("rustc", "rustc"): ["bin/rustc", "lib/libLLVM*", "lib/librustc_driver*", f"{std}/bin/gcc-ld"],
        ("rust-std", f"rust-std-{RUST_TARGET}"): [f"{std}/lib/*.rlib", f"{std}/lib/*.rmeta"],
    }
    version = pins("rust", "upstream")[0]["version"]
    for (package, component), patterns in components.items():
        top = f"{package}-{version}-{RUST_TARGET}"
        paths = [path for pattern in patterns for path in rust.glob(pattern)]
        contents = {f"{top}/{component}/{path.relative_to(rust)}": path for path in paths}
        # Packing and unpacking all of Rust and Zig with xz takes minutes.
        suffix = "xz" if package == "cargo" else "gz"
        pack(directory / f"{top}.tar.{suffix}", contents | {f"{top}/install.sh": filler})
    zig, top = repository(donor, "zig_linux_x86_64"), f"zig-x86_64-linux-{pins('zig', 'upstream')[0]['version']}"
    needed = donor.bazel("cquery", "--output=files", "@rules_formal_zig_linux_x86_64//:files").stdout.split()
    names = ["zig", *(path.split("/", 2)[2] for path in needed)]
    pack(directory / f"{top}.tar.gz", {f"{top}/{name}": zig / name for name in names})


@pytest.fixture(scope="module")
def upstream(tmp_path_factory, disk_cache):
    """A site, and the smoke module on a checkout pinned to it, for a user who has set nothing and cached nothing."""
    directory = tmp_path_factory.mktemp("upstream")
    with serve(directory / "site") as site:
        env = FROM_SOURCE | {"RULES_FORMAL_PROFILE": "packages"}
        with Workspace(directory / "donor", disk_cache=disk_cache, env=env) as donor:
            donor.copy(REPO / "e2e/smoke")
            donor.append("MODULE.bazel", f'{EXTENSION}\nuse_repo(formal, "rules_formal_zig_linux_x86_64")')
            donor.bazel("build", "--nobuild", "//:safety")
            conda = Path(donor.bazel("info", "install_base").stdout.strip()).parents[3]
            publish(site, donor, conda)
            copy_tla_tool(donor, directory / "tools")

        def point_at_site(artifact: Json) -> None:
            if artifact["profile"] == "upstream":
                artifact["urls"] = [f"{closed_url()}/{artifact['file']}"]
                for name in (artifact["file"], artifact["file"].replace(".xz", ".gz")):
                    if (site.directory / name).exists():
                        artifact.update(site.pin(name))

        rules = copy_checkout(directory)
        repin(rules, point_at_site)
        use_toy_crates(rules)
        env = FROM_SOURCE | {"RULES_FORMAL_PROFILE": None, "RULES_FORMAL_CACHE": str(directory / "state")}
        with Workspace(directory, rules=rules, env=env) as workspace:
            workspace.copy(REPO / "e2e/smoke")
            # The packages profile's registry stands in for the central one.
            workspace.append(".bazelrc", f"common --registry={(conda.parent / 'registry').as_uri()}")
            # The site's Bazel runs from there, which the sandbox would hide if it is under /tmp.
            workspace.append(".bazelrc", f"build --sandbox_add_mount_pair='{conda}'")
            workspace.append(".bazelrc", "common --repository_cache= --repo_contents_cache=")
            workspace.append("MODULE.bazel", f'{EXTENSION}\nuse_repo(formal, "rules_formal_toolchains")')
            yield workspace, site, {"RULES_FORMAL_TOOLS_DIR": str(directory / "tools")}
    shutil.rmtree(directory, ignore_errors=True)


def test_checks_pass_on_the_makers_files(upstream):
    workspace, site, tools = upstream
    tested = workspace.test("//...", env=tools, check=True)
    [bazel], [jdk], [tlc, newer_tlc] = (pins(tool, "upstream", workspace.rules) for tool in ("bazel", "jdk", "tlc"))
    assert tlc["sha256"] in tool_hashes(tested["//:safety"])
    assert sorted(site.requests) == sorted(pin["file"] for pin in (bazel, jdk, tlc))

    workspace.append("MODULE.bazel", f'formal.default_tlc(version = "{newer_tlc["version"]}")')
    assert newer_tlc["sha256"] in tool_hashes(workspace.test("//:safety", env=tools)["//:safety"])


def test_our_tools_build_with_the_makers_rust_and_zig(upstream):
    workspace, site, _ = upstream
    assert run_tla_tool(workspace) == "hello"
    compilers = pins("rust", "upstream", workspace.rules) + pins("zig", "upstream", workspace.rules)
    assert {pin["file"] for pin in compilers} <= set(site.requests)


@pytest.mark.parametrize(
    ("os", "cpu", "files"),
    [
        ("macos", "aarch64", ["bin/java", "lib/libjli.dylib"]),
        ("windows", "x86_64", ["bin/java.exe", "bin/server/jvm.dll"]),
    ],
)
def test_the_execution_platform_chooses_the_jdk(upstream, os, cpu, files):
    workspace, _, _ = upstream
    probe = """
JDK = "@rules_formal//toolchains:jdk_type"
probe = rule(lambda ctx: [DefaultInfo(files = ctx.toolchains[JDK].files)], toolchains = [JDK])
"""
    build = f"""
load(":probe.bzl", "probe")
probe(name = "probe", tags = ["manual"])
platform(name = "{os}", constraint_values = ["@platforms//os:{os}", "@platforms//cpu:{cpu}"])
"""
    workspace.write({f"{os}/probe.bzl": probe, f"{os}/BUILD": build})
    if '"platforms"' not in workspace.read("MODULE.bazel"):
        workspace.append("MODULE.bazel", 'bazel_dep(name = "platforms", version = "0.0.10")')
    listed = workspace.bazel("cquery", "--output=files", f"--extra_execution_platforms=//{os}", f"//{os}:probe").stdout
    assert sorted(path.split("lib/jvm/")[1] for path in listed.split()) == files
    assert f"jdk_{os}_{cpu}" in fetched(workspace)


def test_a_failed_download_names_the_fix_and_a_mirror_is_one(upstream, tmp_path):
    workspace, site, _ = upstream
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
    workspace, site, _ = upstream
    flags = ["--repo_env=RULES_FORMAL_PROFILE=packages", f"--repo_env=RULES_FORMAL_MIRROR={site.directory}"]
    workspace.bazel("fetch", *flags, "--repo=@@rules_formal++formal+rules_formal_tlc_1.7.4")
    assert sha256(tlc_jar(workspace)) == pins("tlc", "upstream", workspace.rules)[0]["sha256"]


def test_a_release_downloads_its_binaries(upstream):
    workspace, site, _ = upstream
    (site.directory / "formal-tla-prebuilt").write_text("#!/bin/sh\necho prebuilt\n")
    pin = {"tool": "formal-tla", "profile": "upstream", "platform": HOST, **site.pin("formal-tla-prebuilt")}
    prebuilt = workspace.rules / "toolchains/prebuilt.json"
    before = prebuilt.read_text()
    prebuilt.write_text(json.dumps({"schema": 1, "artifacts": [pin]}))
    try:
        assert run_tla_tool(workspace) == "prebuilt\n"
    finally:
        prebuilt.write_text(before)
