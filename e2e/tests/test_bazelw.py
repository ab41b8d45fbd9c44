"""bazelw's promises. Where the test is not about Bazel itself, a script that reports its arguments stands in for it."""

import itertools
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from checkouts import SMOKE, Site, assert_smoke_passes, closed_url, copy_tla_tool, repin, serve, smoke_by_path
from harness import REPO, Json, Workspace

# micromamba cannot install conda-forge's Bazel 8 by name, since one of its dependencies is missing there.
BAZEL_7 = {
    "conda": "bazel=7.7.1=hb33958a_1",
    "file": "bazel-7.7.1-hb33958a_1.conda",
    "sha256": "39feb603a7d8ba32f89c090529905b8e17dbef75c72e84bf1e57c1ec874cbb91",
}
REPORTER = f"""#!{sys.executable}
import json, os, sys
rc = [open(arg.removeprefix("--bazelrc=")).read() for arg in sys.argv if arg.startswith("--bazelrc=")]
print(json.dumps(dict(args=sys.argv[1:], cwd=os.getcwd(), env=dict(os.environ), rc="".join(rc))))
sys.exit(int(os.environ.get("EXIT_CODE", 0)))
"""


class Machine:
    """A user with an empty cache, a workspace, and a checkout whose Bazel is pinned to a loopback site."""

    def __init__(self, directory: Path, site: Site):
        self.site = site
        self.rules = directory / "the rules"
        self.workspace = directory / "work space"
        self.cache = directory / "my cache"
        self.state = self.cache / "rules_formal"
        self.workspace.mkdir()
        (self.workspace / "MODULE.bazel").touch()
        shutil.copytree(REPO / "toolchains", self.rules / "toolchains")
        for name in ("bazelw", "MODULE.bazel"):
            shutil.copy(REPO / name, self.rules)
        self.bazelw = self.rules / "bazelw"
        (site.directory / "bazel").write_text(REPORTER)
        self.pin(**site.pin("bazel"))

    def pin(self, **fields: object) -> None:
        repin(self.rules, lambda a: (a["tool"], a["profile"]) == ("bazel", "upstream") and a.update(fields))

    def run(self, *args: str, **env: str) -> subprocess.CompletedProcess[str]:
        base = {name: value for name, value in os.environ.items() if not name.startswith("RULES_FORMAL_")}
        merged = {**base, "XDG_CACHE_HOME": str(self.cache), **env}
        return subprocess.run([self.bazelw, *args], cwd=self.workspace, env=merged, capture_output=True, text=True)

    def report(self, *args: str, **env: str) -> Json:
        done = self.run(*args, **env)
        assert (done.returncode, done.stderr) == (0, "")
        report: Json = json.loads(done.stdout)
        return report

    def refusal(self, **env: str) -> str:
        done = self.run("info", **env)
        assert (done.returncode, done.stdout) == (2, "")
        assert not (self.state / "profile").exists()
        assert not list(self.state.glob("bazel/*")), "a failed installation was left behind"
        return done.stderr


@pytest.fixture
def machine(tmp_path):
    with serve(tmp_path / "site") as site:
        yield Machine(tmp_path, site)
    shutil.rmtree(tmp_path, ignore_errors=True)


def users_arguments(report):
    return list(itertools.dropwhile(lambda argument: argument.startswith("--bazelrc="), report["args"]))


def test_a_checkout_under_tmp_is_shown_to_the_sandbox(machine):
    is_hidden = sys.platform == "linux" and machine.rules.resolve().is_relative_to("/tmp")
    assert (f"--sandbox_add_mount_pair='{machine.rules.resolve()}'" in machine.report("info")["rc"]) == is_hidden


def test_downloads_upstream_bazel_once_and_passes_everything_on(machine):
    args = ["--output_base=/some where", "test", "//...", "--test_arg=a  b", "", "*"]
    report = machine.report(*args)
    assert users_arguments(report) == args
    assert report["cwd"] == str(machine.workspace)
    assert report["env"]["FORMAL_BAZEL"] == str(machine.bazelw)
    assert "registry" not in report["rc"]
    assert machine.run("test", EXIT_CODE="3").returncode == 3
    assert machine.report("--version")["args"] == ["--version"]
    assert machine.site.requests == ["bazel"]
    assert [path.name for path in machine.workspace.iterdir()] == ["MODULE.bazel"]


def test_works_through_a_link_and_with_another_cache(machine, tmp_path):
    script = machine.bazelw
    machine.bazelw = tmp_path / "link"
    machine.bazelw.symlink_to(script.relative_to(tmp_path))
    assert machine.report("info", RULES_FORMAL_CACHE="../other")["env"]["FORMAL_BAZEL"] == str(script)
    assert (tmp_path / "other/bazel").is_dir()
    assert not machine.cache.exists()


def test_concurrent_first_runs_all_succeed_and_leave_one_installation(machine):
    with ThreadPoolExecutor(12) as pool:
        reports = list(pool.map(lambda n: machine.report(str(n)), range(12)))
    assert [report["args"][-1] for report in reports] == [str(n) for n in range(12)]
    assert len([path for path in machine.state.glob("bazel/*") if not path.is_symlink()]) == 1


def test_a_new_pin_is_installed(machine):
    machine.report("info")
    (machine.site.directory / "newer").write_text("#!/bin/sh\necho newer\n")
    machine.pin(**machine.site.pin("newer"))
    assert machine.run("info").stdout == "newer\n"


def test_tries_each_url(machine):
    machine.pin(urls=[f"{closed_url()}/bazel", f"{machine.site.url}/gone", f"{machine.site.url}/bazel"])
    machine.report("info")
    assert machine.site.requests == ["gone", "bazel"]


def test_a_wrong_hash_is_an_error_and_no_reason_to_change_profile(machine):
    (machine.site.directory / "bazel").write_text(REPORTER + "# changed")
    assert f"{machine.site.url}/bazel has SHA-256" in machine.refusal()


def test_the_mirror_comes_first_and_is_checked(machine, tmp_path):
    mirror = tmp_path / "mirror"
    mirror.mkdir()
    (mirror / "bazel").write_text(REPORTER + "# changed")
    assert f"{mirror}/bazel has SHA-256" in machine.refusal(RULES_FORMAL_MIRROR=str(mirror))

    (mirror / "bazel").write_text(REPORTER)
    report = machine.report("info", RULES_FORMAL_MIRROR="../mirror", RULES_FORMAL_PROFILE="upstream")
    assert machine.site.requests == []
    assert Path(report["env"]["RULES_FORMAL_MIRROR"]).resolve() == mirror
    assert "--repo_env=RULES_FORMAL_MIRROR\n" in report["rc"]
    assert "--repo_env=RULES_FORMAL_PROFILE\n" in report["rc"]


def test_bad_settings_are_named(machine):
    assert "set RULES_FORMAL_PROFILE to upstream or packages" in machine.refusal(RULES_FORMAL_PROFILE="pakages")
    assert "RULES_FORMAL_MIRROR is /no/such" in machine.refusal(RULES_FORMAL_MIRROR="/no/such")


def test_a_chosen_profile_is_never_changed(machine):
    machine.pin(urls=[f"{closed_url()}/bazel"])
    assert "set RULES_FORMAL_PROFILE=packages" in machine.refusal(RULES_FORMAL_PROFILE="upstream")


def test_a_machine_that_is_merely_offline_stays_on_upstream(machine, tmp_path):
    machine.pin(urls=[f"{closed_url()}/bazel"])
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/micromamba").write_text("#!/bin/sh\necho 'no route to the channel'; exit 1\n")
    (tmp_path / "bin/micromamba").chmod(0o755)
    message = machine.refusal(PATH=f"{tmp_path / 'bin'}:{os.environ['PATH']}")
    assert "micromamba could not install Bazel" in message
    assert "no route to the channel" in message


def test_a_program_that_bazel_runs_calls_back_with_the_same_startup_options(machine):
    inherited = machine.report("--output_base", "some where", "run", "//:formal")["env"]["RULES_FORMAL_STARTUP"]

    def call_back(workspace: Path) -> list[str]:
        report = machine.report("test", RULES_FORMAL_STARTUP=inherited, BUILD_WORKSPACE_DIRECTORY=str(workspace))
        return users_arguments(report)

    assert call_back(machine.workspace) == ["--output_base", "some where", "test"]
    assert call_back(machine.rules) == ["test"]


def test_a_jar_is_passed_on_by_its_full_path_unless_it_is_none(machine):
    for given, passed in (("a.jar", str(machine.workspace / "a.jar")), ("none", "none")):
        report = machine.report("info", RULES_FORMAL_APALACHE_JAR=given)
        assert report["env"]["RULES_FORMAL_APALACHE_JAR"] == passed
        assert "--repo_env=RULES_FORMAL_APALACHE_JAR\n" in report["rc"]


def test_the_real_bazel_runs_and_passes_the_profile_on_strictly(module_workspace):
    assert module_workspace.bazel("--version").stdout.startswith(
        "bazel " + (REPO / ".bazelversion").read_text().strip()
    )
    rule = 'profile = repository_rule(lambda ctx: ctx.file("BUILD", "# " + ctx.getenv("RULES_FORMAL_PROFILE")))'
    module_workspace.write({"BUILD": "", "profile.bzl": rule})
    module_workspace.append("MODULE.bazel", 'use_repo_rule("//:profile.bzl", "profile")(name = "profile")')
    env = {"RULES_FORMAL_PROFILE": "packages"}
    module_workspace.bazel("fetch", "--experimental_strict_repo_env", "--repo=@profile", env=env)
    [build] = module_workspace.output_base.glob("external/*profile/BUILD")
    assert build.read_text() == "# packages"


def test_falls_back_to_packages_in_one_line_and_remembers(machine, module_workspace, tmp_path):
    """With a real Bazel from conda-forge. To install only one, it is Bazel 7, on which the smoke module then runs."""
    copy_tla_tool(module_workspace, tmp_path / "tools")
    for name in ("rules", "tools"):
        shutil.copytree(REPO / name, machine.rules / name, ignore=shutil.ignore_patterns("target"), dirs_exist_ok=True)
    repin(machine.rules, lambda artifact: artifact.get("conda", "").startswith("bazel=") and artifact.update(BAZEL_7))
    machine.pin(urls=[f"{machine.site.url}/blocked"])
    done = machine.run("--version")
    assert done.stdout.startswith("bazel 7.7.1"), done.stderr
    [line] = done.stderr.splitlines()
    assert "cannot reach" in line
    assert "packages profile" in line

    env = dict.fromkeys(name for name in os.environ if name.startswith("RULES_FORMAL_"))
    env |= {"RULES_FORMAL_CACHE": str(machine.state), "RULES_FORMAL_TOOLS_DIR": str(tmp_path / "tools")}
    with Workspace(tmp_path, rules=machine.rules, env=env) as old:
        # These make up for what Bazel 7 would get from the central registry.
        old.append(".bazelrc", "common --noenable_workspace --repo_env=BAZEL_DO_NOT_DETECT_CPP_TOOLCHAIN=1")
        module = smoke_by_path(machine.rules) + 'single_version_override(module_name = "platforms", version = "0.0.10")'
        assert_smoke_passes(old, module, "--experimental_convenience_symlinks=ignore")
        assert "bazelw" not in old.bazel("info", "release").stderr
    assert machine.site.requests == ["blocked"]
    assert set(os.listdir(old.root)) <= {".bazelrc", *os.listdir(SMOKE)}, "bazelw writes nothing in a workspace"
