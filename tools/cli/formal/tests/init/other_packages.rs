//! Imports from other packages, with a script in Bazel's place. `e2e/tests/test_init.py` asks the real one.
#![cfg(unix)]

use std::process::Command;

use serde_json::{Value, json};

use crate::workspace::{NEWER_TLC, Workspace};

/// Prints the file that the query's target names, or fails as Bazel does.
const FAKE_BAZEL: &str = r#"for last; do :; done
echo "$@" >> calls
cat "answers/$(echo "$last" | tr -dc a-z)" || { echo "ERROR: no such package" >&2; exit 7; }"#;

/// A workspace where `specs/pool` imports a module from the package `common`.
fn workspace() -> Workspace {
    let workspace = Workspace::new();
    workspace.module("specs/pool/Pool", "EXTENDS Queue").module("common/sub/Queue", "").write("common/BUILD", "");
    // A file that this process has open for writing can be inherited by another test's child, and then cannot be run.
    workspace.write("script", format!("#!/bin/sh\n{FAKE_BAZEL}\n"));
    let installed = Command::new("install").args(["script", "fake-bazel"].map(|name| workspace.path(name))).status();
    assert!(installed.unwrap().success());
    workspace
}

fn library(name: &str, visibility: &str) -> Value {
    json!({"type": "RULE", "rule": {"name": format!("//common:{name}"), "ruleClass": "tla_library", "attribute": [
        {"name": "srcs", "stringListValue": ["//common:sub/Queue.tla"]},
        {"name": "visibility", "stringListValue": [visibility]},
        {"name": "tlc", "stringValue": NEWER_TLC, "explicitlySpecified": name == "newer"},
    ]}})
}

fn answer(workspace: &Workspace, query: &str, targets: &[Value]) {
    workspace.write(&format!("answers/{query}"), String::from_iter(targets.iter().map(|each| format!("{each}\n"))));
}

#[test]
fn takes_the_visible_library_and_its_tlc() {
    let workspace = workspace();
    answer(
        &workspace,
        "commonall",
        &[library("hidden", "//visibility:private"), library("newer", "//visibility:public")],
    );
    let report = workspace.init("specs/pool", 0);
    assert_eq!(report.deps("Pool"), ["//common:newer"]);
    assert_eq!(report.target("Pool")["tlc"], NEWER_TLC);
}

#[test]
fn minds_every_form_of_visibility() {
    let cases = [
        ("//specs/pool:__pkg__", true),
        ("//specs:__pkg__", false),
        ("//specs:__subpackages__", true),
        ("//spec:__subpackages__", false),
        ("//:__subpackages__", true),
        ("@other//:__subpackages__", false),
        ("//common:friends", true),
        ("//common:outer", true),
        ("//common:except", false),
    ];
    for (visibility, is_visible) in cases {
        let workspace = workspace();
        answer(&workspace, "commonall", &[library("common", visibility)]);
        answer(&workspace, "commonfriends", &[json!({"packageGroup": {"containedPackage": ["//specs/..."]}})]);
        answer(&workspace, "commonouter", &[json!({"packageGroup": {"includedPackageGroup": ["//common:friends"]}})]);
        answer(
            &workspace,
            "commonexcept",
            &[json!({"packageGroup": {"containedPackage": ["//...", "-//specs/pool"]}})],
        );
        let report = workspace.init("specs/pool", i32::from(!is_visible));
        assert_eq!(report.deps("Pool"), ["//common"], "{visibility}");
        assert!(report.target("Pool")["tlc"].is_null());
        if !is_visible {
            report.assert_says("error specs/pool/Pool.tla:2:9", "Add \"//specs/pool:__pkg__\" to its `visibility`");
        }
    }
}

#[test]
fn does_not_choose_between_two_libraries() {
    let workspace = workspace();
    answer(&workspace, "commonall", &[library("a", "//visibility:public"), library("b", "//visibility:public")]);
    let report = workspace.init("specs/pool", 1);
    assert!(report.deps("Pool").is_empty());
    report.assert_says("error", "//common:a or //common:b");
}

#[test]
fn names_the_file_that_no_library_holds() {
    let workspace = workspace();
    answer(&workspace, "commonall", &[]);
    workspace.init("specs/pool", 1).assert_says("error", "common/sub/Queue.tla, which no library has");
}

#[test]
fn says_why_bazel_failed() {
    workspace().init("specs/pool", 1).assert_says("error specs/pool/Pool.tla:2:9", "ERROR: no such package");
}

#[test]
fn asks_once_for_a_package_and_forwards_flags() {
    let workspace = workspace();
    workspace.module("specs/pool/Second", "EXTENDS Queue");
    answer(&workspace, "commonall", &[library("queue", "//visibility:public")]);
    let output = workspace.formal(&["init", "specs/pool", "--bazel-flag", "--config=ci"]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(workspace.read("calls"), "query --config=ci --output=streamed_jsonproto -- \"//common:all\"\n");
}
