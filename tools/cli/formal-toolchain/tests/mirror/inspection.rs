use serde_json::json;

use crate::server::{Reply, Server, body};
use crate::site::{CONTENT, Site, pin, run, sha256, with};

/// As long as the pinned bytes, so that only a hash tells them apart.
const DAMAGED: &[u8] = b"the pinned bytes of a fool";

fn mixed_mirror(server: &Server) -> Site {
    let site = Site::new(&["damaged.bin", "intact.bin", "missing.bin"].map(|file| pin(file, CONTENT, server)));
    site.write("mirror/damaged.bin", DAMAGED);
    site.write("mirror/intact.bin", CONTENT);
    site.write("mirror/unpinned.bin", DAMAGED);
    site
}

#[test]
fn verify_and_doctor_only_look() {
    let server = Server::start([body(CONTENT)]);
    let site = mixed_mirror(&server);
    for command in ["verify", "doctor"] {
        let output = site.run(&format!("{command} --format json"), 1);
        assert_eq!(output.statuses(), ["damaged.bin damaged", "intact.bin intact", "missing.bin missing"]);
        let text = site.run(command, 1);
        text.says(&sha256(DAMAGED)).says("verify --repair").says("Files: 1 intact, 1 missing, 1 damaged.");
    }
    assert!(server.requests().is_empty());
    assert_eq!(site.read("mirror/damaged.bin"), DAMAGED);
}

#[test]
fn repair_replaces_only_damaged_pinned_files() {
    let server = Server::start([body(CONTENT)]);
    let site = mixed_mirror(&server);
    let output = site.run("verify --repair --format json", 1);
    assert_eq!(output.statuses(), ["damaged.bin repaired", "intact.bin intact", "missing.bin missing"]);
    assert_eq!(server.requests().len(), 1);
    assert_eq!(site.read("mirror/damaged.bin"), CONTENT);
    assert_eq!(site.read("mirror/unpinned.bin"), DAMAGED);
}

#[test]
fn restore_overwrites_only_when_told_to() {
    let site = mixed_mirror(&Server::start([body(CONTENT)]));
    site.run("restore", 1).says("--repair");
    assert_eq!(site.read("mirror/damaged.bin"), DAMAGED);
    site.run("restore --repair", 0);
    assert_eq!(site.read("mirror/damaged.bin"), CONTENT);
    assert_eq!(site.mirror(), ["damaged.bin", "intact.bin", "missing.bin", "unpinned.bin"]);
}

#[test]
fn a_failed_repair_keeps_the_old_file() {
    let site = mixed_mirror(&Server::start([Reply::Truncated(CONTENT.into())]));
    site.run("verify --repair --retries 0", 2);
    assert_eq!(site.read("mirror/damaged.bin"), DAMAGED);
}

#[cfg(unix)]
#[test]
fn repair_does_not_write_through_a_link() {
    let site = mixed_mirror(&Server::start([body(CONTENT)]));
    std::os::unix::fs::symlink("unpinned.bin", site.path("mirror/missing.bin")).unwrap();
    site.run("verify --repair", 0);
    assert_eq!(site.read("mirror/unpinned.bin"), DAMAGED);
}

#[test]
fn repair_does_not_delete_a_directory() {
    let site = mixed_mirror(&Server::start([body(CONTENT)]));
    site.write("mirror/missing.bin/precious", "kept");
    site.run("verify", 1).says("not a regular file");
    site.run("verify --repair", 2).says("cannot write");
    assert_eq!(site.read("mirror/missing.bin/precious"), b"kept");
}

#[test]
fn verify_sees_damage_to_pinned_files_that_were_not_chosen() {
    let server = Server::start([body(CONTENT)]);
    let newer = with(pin("tool.2.bin", CONTENT, &server), json!({"version": "2"}));
    let site = Site::new(&[pin("tool.bin", CONTENT, &server), newer]);
    site.run("restore", 0);
    site.run("verify", 0);
    site.write("mirror/tool.2.bin", DAMAGED);
    assert_eq!(site.run("verify --format json", 1).statuses(), ["tool.bin intact", "tool.2.bin damaged"]);
}

#[test]
fn verify_needs_a_mirror() {
    let site = Site::new(&[pin("tool.bin", CONTENT, &Server::start([body(CONTENT)]))]);
    run(&mut site.bare("verify --pins pins.json"), 2).says("--directory or RULES_FORMAL_MIRROR");
    site.run("verify", 2).says("is not a directory");
    assert!(!site.path("mirror").exists());
}

#[test]
fn paths_are_relative_to_where_bazel_run_was_typed() {
    let site = Site::new(&[pin("tool.bin", CONTENT, &Server::start([body(CONTENT)]))]);
    site.write("runfiles/file", "");
    run(site.command("restore").current_dir(site.path("runfiles")).env("BUILD_WORKING_DIRECTORY", site.path("")), 0);
    run(site.bare("verify --pins pins.json").env("RULES_FORMAL_MIRROR", site.path("mirror")), 0);
}

#[test]
fn doctor_says_what_a_mirror_does_not_cover() {
    let site = mixed_mirror(&Server::start([body(CONTENT)]));
    site.run("doctor --tool intact", 0).says("no Bazel modules").says("set RULES_FORMAL_MIRROR to");
    site.run("doctor --tool missing", 1).says("would need the network, to get it from 127.0.0.1");
    site.run("doctor --tool missing --profile packages", 1).says("only from a mirror");
}

#[test]
fn doctor_says_that_a_mirrored_conda_bazel_still_needs_micromamba() {
    let site = Site::new(&[pin("bazel.conda", CONTENT, &Server::start([body(CONTENT)]))]);
    site.write("mirror/bazel.conda", CONTENT);
    site.run("doctor", 0).says("bazelw needs `micromamba`");
}

#[test]
fn doctor_without_a_mirror_looks_for_package_clients() {
    let server = Server::start([body(CONTENT)]);
    let maven = json!({"profile": "packages", "urls": [], "maven": "group:tool:1"});
    let site = Site::new(&[pin("tool.bin", CONTENT, &server), with(pin("tool.1.bin", CONTENT, &server), maven)]);
    let doctor = || site.bare("doctor --pins pins.json");
    run(&mut doctor(), 0).says("Profile: upstream").says("was not tested");

    site.write("state/profile", "packages\n");
    run(&mut doctor(), 1).says("`mvn`, which is not on PATH");
    run(doctor().env("RULES_FORMAL_PROFILE", "upstream"), 0);
    run(doctor().env("RULES_FORMAL_PROFILE", "other"), 2).says("RULES_FORMAL_PROFILE: the profile is \"other\"");

    site.write(if cfg!(windows) { "bin/mvn.cmd" } else { "bin/mvn" }, "");
    run(&mut doctor(), 0).says("Bazel gets it with `mvn`");
    assert!(server.requests().is_empty());
}
