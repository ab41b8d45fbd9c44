"""For a target that is started by `bazel run`."""

load("@rules_formal_toolchains//:versions.bzl", "HOST_CONSTRAINTS")
load(":claims.bzl", "TEST_PLATFORM")

def run_group(toolchains):
    """Returns the execution group `run`, whose tools suit the target platform even if the build runs on another.

    Before Bazel 9 nothing can ask for that platform, so they suit the host.
    """
    return {"run": exec_group(toolchains = toolchains + TEST_PLATFORM, exec_compatible_with = [] if TEST_PLATFORM else HOST_CONSTRAINTS)}
