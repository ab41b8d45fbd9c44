//! Imports from the same package, and from the modules that come with the tools.

use std::path::Path;

use crate::workspace::{CFG, COMMUNITY, NEWER_TLC, Workspace};

#[test]
fn every_proof_library_is_known() {
    let workspace = Workspace::new();
    let stand_ins =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tla/tla-model/src/proof_library").read_dir().unwrap();
    let names: Vec<_> =
        stand_ins.map(|entry| entry.unwrap().file_name().into_string().unwrap().replace(".tla", "")).collect();
    for name in &names {
        workspace.module(&format!("s/Uses{name}"), &format!("EXTENDS Naturals, {name}"));
    }
    let report = workspace.init("s", 0);
    let needing_deps: Vec<_> = report.names().into_iter().filter(|name| !report.deps(name).is_empty()).collect();
    assert_eq!(needing_deps, ["UsesFiniteSetsExtTheorems", "UsesFolds", "UsesFunctions", "UsesSequencesExtTheorems"]);
    assert_eq!(report.deps("UsesSequencesExtTheorems"), [COMMUNITY]);
}

#[test]
fn a_source_hides_the_module_of_a_jar() {
    let workspace = Workspace::new();
    workspace.module("s/A", "EXTENDS Graphs, Json").module("s/Graphs", "").module("s/Json", "");
    let report = workspace.init("s", 0);
    assert_eq!(report.deps("A"), [":Graphs", ":Json"]);
    assert!(report.target("A")["tlc"].is_null());
}

#[test]
fn a_distant_namesake_of_a_community_module_is_mentioned() {
    let workspace = Workspace::new();
    workspace.module("s/A", "EXTENDS Graphs").module("other/Graphs", "");
    let report = workspace.init("s", 0);
    assert_eq!(report.deps("A"), [COMMUNITY]);
    report.assert_says("warning s/A.tla:2:9", "other/Graphs.tla");
}

#[test]
fn the_need_for_a_newer_tlc_spreads_to_importers() {
    let workspace = Workspace::new();
    workspace.module("s/Log", "EXTENDS Json").module("s/Top", "EXTENDS Log").write("s/Top.cfg", CFG);
    workspace
        .module("s/Plain", "")
        .write("s/Plain.cfg", "ALIAS Shown")
        .module("s/End", "")
        .write("s/End.cfg", "POSTCONDITION P");
    let report = workspace.init("s", 0);
    let newer: Vec<_> = report.names().into_iter().filter(|name| report.target(name)["tlc"] == NEWER_TLC).collect();
    assert_eq!(newer, ["End_check", "Log", "Plain_check", "Top", "Top_check"]);
}

#[test]
fn a_toolbox_model_uses_its_own_copies() {
    let workspace = Workspace::new();
    workspace.module("s/Pool", "N == 2").module("s/more/User", "EXTENDS Pool");
    workspace.module("s/Pool.toolbox/Old/Pool", "N == 1").module("s/Pool.toolbox/Old/MC", "EXTENDS Pool");
    workspace.write("s/Pool.toolbox/Old/MC.cfg", CFG);
    let report = workspace.init("s", 0);
    assert_eq!(report.deps("Pool_Old_MC"), [":Pool_Old_Pool"]);
    assert_eq!(report.deps("more_User"), [":Pool"]);
    assert_eq!(report.target("Pool_Old_MC_check")["module"], "Pool.toolbox/Old/MC.tla");
    report.assert_says("warning s/Pool.toolbox/Old/Pool.tla", "differs from s/Pool.tla");
}

#[test]
fn another_directory_supplies_a_module_only_when_it_alone_has_it() {
    let workspace = Workspace::new();
    workspace.module("s/a/Top", "EXTENDS Once, Twice").module("s/b/Once", "");
    workspace.module("s/b/Twice", "").module("s/c/Twice", "");
    let report = workspace.init("s", 1);
    assert_eq!(report.deps("a_Top"), [":b_Once"]);
    report.assert_says("error s/a/Top.tla:2:15", "s/b/Twice.tla or s/c/Twice.tla");
}

#[test]
fn an_import_that_is_nowhere_is_reported_and_marked() {
    let workspace = Workspace::new();
    workspace.module("s/A", "\\* EXTENDS Commented\nEXTENDS Absent");
    let report = workspace.init("s", 1);
    report.assert_says("error s/A.tla:3:9", "module Absent is not in this workspace");
    assert_eq!(report.target("A")["missing_imports"], serde_json::json!(["Absent"]));
    assert!(
        workspace.read("s/BUILD.bazel").contains("# TODO: add the library of module Absent to deps.\ntla_library(")
    );
}

#[test]
fn imports_that_cannot_work_together_are_reported() {
    let workspace = Workspace::new();
    workspace.module("cycle/A", "EXTENDS B").module("cycle/B", "EXTENDS A");
    workspace.init("cycle", 1).assert_says("error cycle/A.tla", "imports itself, by way of cycle/B.tla");

    workspace.module("s/Base", "EXTENDS Util").module("s/Util", "");
    workspace.module("s/sub/Top", "EXTENDS Base, Util").module("s/sub/Util", "");
    workspace.init("s", 1).assert_says("error s/sub/Top.tla", "both s/Util.tla and s/sub/Util.tla");
}

#[test]
fn every_community_module_that_the_rules_keep_from_the_default_tlc_gets_the_newer() {
    let rules = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../rules/lib/BUILD.bazel");
    let rules = std::fs::read_to_string(rules).unwrap();
    let list = rules.split_once("java_only_modules = [").unwrap().1.split_once(']').unwrap().0;
    let workspace = Workspace::new();
    for name in list.split('"').skip(1).step_by(2) {
        workspace.module(&format!("s/Uses{name}"), &format!("EXTENDS {name}"));
    }
    let report = workspace.init("s", 0);
    for name in report.names() {
        assert_eq!(report.target(name)["tlc"], NEWER_TLC, "{name}");
    }
}

#[test]
fn importing_a_module_that_follows_in_the_same_file_needs_the_newer_tlc() {
    let workspace = Workspace::new();
    workspace.module("s/Uses", "EXTENDS Tail\n====\n---- MODULE Tail ----");
    workspace.module("s/Ignores", "EXTENDS Naturals\n====\n---- MODULE Tail ----");
    workspace.module("s/Nests", "---- MODULE Inner ----\n====\nINSTANCE Inner");
    let report = workspace.init("s", 0);
    let newer: Vec<_> = report.names().into_iter().filter(|name| report.target(name)["tlc"] == NEWER_TLC).collect();
    assert_eq!(newer, ["Uses"]);
}
