"""The platforms that tools are pinned for, by their names in pins.json."""

def _platform(os, cpu, rust_target = None, zig_target = None):
    return struct(
        constraints = [str(Label("@platforms//os:" + os)), str(Label("@platforms//cpu:" + cpu))],
        exe = ".exe" if os == "windows" else "",
        # Without one, our tools cannot be built from source there.
        rust_target = rust_target,
        # Without one, that build uses the system's C compiler. The suffix is the oldest glibc that the result runs on.
        zig_target = zig_target,
    )

PLATFORMS = {
    "linux-aarch64": _platform("linux", "aarch64", "aarch64-unknown-linux-gnu", "aarch64-linux-gnu.2.17"),
    "linux-x86_64": _platform("linux", "x86_64", "x86_64-unknown-linux-gnu", "x86_64-linux-gnu.2.17"),
    "macos-aarch64": _platform("osx", "aarch64", "aarch64-apple-darwin"),
    "macos-x86_64": _platform("osx", "x86_64", "x86_64-apple-darwin"),
    "windows-x86_64": _platform("windows", "x86_64"),
}

def host_platform(os):
    """Names the machine that Bazel runs on, given a `repository_os`. The name need not be in PLATFORMS."""
    return "%s-%s" % (
        "macos" if os.name.startswith("mac") else os.name.split(" ")[0],
        {"amd64": "x86_64", "arm64": "aarch64"}.get(os.arch, os.arch),
    )
